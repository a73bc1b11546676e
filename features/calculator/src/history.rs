//! The answers that have been copied, and the screen that lists them.

use std::rc::Rc;

use deskhand_core::{
    chords::{DELETE, DELETE_ALL, EDIT},
    command::{Arg, ArgType, Args, Command, Effects},
    icon::{Icon, Symbol},
    provider::Offered,
    screen::{Action, Input, Row, Screen, Section, Traits},
    storage::Stored,
};
use serde::{Deserialize, Serialize};

use crate::card::Calculator;

const TITLE: &str = "Calculator History";
const CLEAR: &str = "calc.clear";
const MOST_KEPT: usize = 1000;

/// The latest first.
#[derive(Default, Serialize, Deserialize)]
pub struct History(Vec<Past>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Past {
    /// As it was typed, and as it was tidied.
    pub query: String,
    pub input: String,
    pub shown: String,
    pub copied: String,
}

impl Stored for History {
    const NAME: &str = "calculations";
    const VERSION: u32 = 1;
}

impl Past {
    fn id(&self) -> String {
        format!("{} = {}", self.input, self.shown)
    }
}

impl History {
    pub fn add(&mut self, past: Past) {
        self.remove(&past);
        self.0.insert(0, past);
        self.0.truncate(MOST_KEPT);
    }

    fn remove(&mut self, past: &Past) {
        self.0.retain(|it| (&it.input, &it.shown) != (&past.input, &past.shown));
    }
}

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("calc.history", TITLE, Effects::OPENS_SCREEN, async |call| {
            call.open(
                HistoryScreen { calculator: call.host.service(), card: None, found: Vec::new() },
                call.args.text("query"),
            );
            Ok(())
        })
        .arg(Arg::optional("query", "Query", ArgType::Text).without_field())
        .icon(Symbol::Calculator),
        Command::new(
            CLEAR,
            "Clear Calculator History",
            Effects::DESTROYS | Effects::OPENS_SCREEN,
            async |call| {
                call.host.service::<Calculator>().history().update(|history| history.0.clear());
                call.host.palette().refresh();
                Ok(())
            },
        )
        .unlisted(),
    ]
}

struct HistoryScreen {
    calculator: Rc<Calculator>,
    card: Option<Offered>,
    found: Vec<Past>,
}

impl HistoryScreen {
    /// `None` for the card.
    fn past(&self, index: usize) -> Option<&Past> {
        self.found.get(index.checked_sub(self.card.iter().len())?)
    }
}

impl Screen for HistoryScreen {
    fn traits(&self) -> Traits {
        let is_empty = self.calculator.history().get().0.is_empty();
        Traits {
            title: TITLE.into(),
            icon: Some(Symbol::Calculator.into()),
            placeholder: "Calculate, or search past answers…".into(),
            empty: if is_empty { "The answers that you copy will be here" } else { "No Results" }
                .into(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let bare = |text: &str| text.to_lowercase().replace(char::is_whitespace, "");
        let (wanted, history) = (bare(query), self.calculator.history().get());
        let has_it = |it: &&Past| {
            [&it.query, &it.input, &it.shown, &it.copied]
                .iter()
                .any(|text| bare(text).contains(&wanted))
        };
        (self.card, self.found) =
            (self.calculator.card(query), history.0.iter().filter(has_it).cloned().collect());
        vec![
            Section::of_cards(self.card.iter().len()),
            Section::titled("History", self.found.len()),
        ]
    }

    fn row(&self, index: usize) -> Row {
        let of_past = |past: &Past| Row {
            id: past.id(),
            title: past.shown.clone(),
            subtitle: Some(past.input.clone()),
            icon: Some(Icon::Plain(Symbol::Equal)),
            ..Row::default()
        };
        self.past(index)
            .map(of_past)
            .or_else(|| Some(self.card.as_ref()?.row.clone()))
            .unwrap_or_default()
    }

    fn position(&self, id: &str) -> Option<usize> {
        let cards = self.card.iter().map(|it| it.row.id.clone());
        cards.chain(self.found.iter().map(Past::id)).position(|own| own == id)
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let Some(past) = index.and_then(|index| self.past(index)) else {
            return self.card.as_ref().map(|card| card.actions.clone()).unwrap_or_default();
        };
        let (query, calculator, own) = (past.query.clone(), self.calculator.clone(), past.clone());
        let edit = Action::new("Edit", async move |Input { host, .. }| {
            host.palette().set_query(&query);
            Ok(())
        });
        let delete = Action::new("Delete", async move |Input { host, .. }| {
            calculator.history().update(|history| history.remove(&own));
            host.palette().refresh();
            Ok(())
        });
        let clear = Action::command("Delete All", CLEAR, Args::default());
        let own = [
            edit.icon(Symbol::Pencil).chord(EDIT),
            delete.icon(Symbol::Trash2).chord(DELETE),
            clear.icon(Symbol::ListX).chord(DELETE_ALL),
        ];
        self.calculator.copying(past).into_iter().chain(own).collect()
    }
}
