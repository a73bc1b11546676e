//! The answer as the first row of a search.

use std::{cell::OnceCell, rc::Rc};

use deskhand_calc_engine::{Card, may_be_calculation};
use deskhand_core::{
    Host, Service,
    icon::Symbol,
    provider::{Offered, Provider},
    screen::{self, Action, Input, Row},
    storage::Store,
};
use deskhand_desktop::Offer;

use crate::{
    CalculatorSettings,
    conventions::Conventions,
    history::{History, Past},
    rates::Rates,
};

/// Each part is made when it is first used.
pub struct Calculator {
    host: Host,
    conventions: OnceCell<Conventions>,
    rates: Rc<Rates>,
    history: OnceCell<Rc<Store<History>>>,
}

impl Service for Calculator {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new(Self {
            host: host.clone(),
            conventions: OnceCell::new(),
            rates: Rc::default(),
            history: OnceCell::new(),
        })
    }
}

impl Calculator {
    pub fn history(&self) -> &Store<History> {
        self.history.get_or_init(|| Store::open(&self.host))
    }

    pub fn card(self: &Rc<Self>, query: &str) -> Option<Offered> {
        if !may_be_calculation(query) {
            return None;
        }
        let (conventions, decimal) = (
            self.conventions.get_or_init(Conventions::of_environment),
            self.host.config.get::<CalculatorSettings>().decimal,
        );
        let Card { input, input_badge, answer } =
            conventions.evaluate(query, decimal, &|code| self.rates.worth_of(&self.host, code))?;
        let card = screen::Card {
            input: input.clone(),
            input_badge,
            badge: answer.as_ref().ok().map(|it| it.badge),
        };
        let actions = answer.iter().flat_map(|answer| {
            let past = Past {
                query: query.trim().into(),
                input: input.clone(),
                shown: answer.shown.clone(),
                copied: answer.copied.clone(),
            };
            self.copying(&past)
        });
        let actions = actions.collect();
        let title = answer.map_or_else(|mistake| mistake, |answer| answer.shown);
        Some(Offered {
            kind: "calculation",
            row: Row { id: "calc.answer".into(), title, card: Some(card), ..Row::default() },
            actions,
        })
    }

    pub fn copying(self: &Rc<Self>, past: &Past) -> [Action; 2] {
        let both = format!("{} = {}", past.input, past.copied);
        [("Copy Answer", past.copied.clone()), ("Copy Question and Answer", both)].map(
            |(title, text)| {
                let (calculator, past) = (self.clone(), past.clone());
                let copy = Action::new(title, async move |Input { host, .. }| {
                    calculator.history().update(|history| history.add(past.clone()));
                    host.copy(Offer::text(&text))
                });
                copy.icon(Symbol::Copy)
            },
        )
    }
}

pub struct Cards(pub Rc<Calculator>);

impl Provider for Cards {
    fn cards(&self, query: &str) -> Vec<Offered> {
        Vec::from_iter(self.0.card(query))
    }
}
