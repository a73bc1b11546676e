//! Which rows the root search has, and in what order.

use std::{collections::HashSet, rc::Rc};

use deskhand_core::{
    command::Command,
    config::CommandSettings,
    icon::Symbol,
    provider::Offered,
    screen::{Action, Row, Screen, Section, Traits},
    storage::now,
};
use deskhand_desktop::Offer;
use deskhand_search::Query;
use serde_json::{Value, json};

use crate::{
    LauncherSettings, Sensitivity, actions, fallbacks,
    launcher::{Catalogue, Launcher},
};

const FAVORITES: &str = "Favorites";
const MAX_SUGGESTIONS: usize = 5;
const MAX_NEWCOMERS: usize = 2;

pub struct Root {
    launcher: Rc<Launcher>,
    catalogue: Rc<Catalogue>,
    /// Positions in the catalogue, as are those of `ranked` and `fallbacks`.
    favorites: Vec<usize>,
    cards: Vec<Offered>,
    ranked: Vec<usize>,
    fallbacks: Vec<usize>,
}

enum Found<'a> {
    Command(&'a Rc<Command>),
    Offered(&'a Offered),
    /// With its place among the fallbacks.
    Fallback(&'a Rc<Command>, usize),
}

/// A command may be among the results too, and the selection must not jump between the two.
fn fallback_id(command: &Command) -> String {
    format!("fallback.{}", command.id)
}

impl Root {
    pub fn new(launcher: Rc<Launcher>) -> Self {
        Self {
            launcher,
            catalogue: Rc::default(),
            favorites: Vec::new(),
            cards: Vec::new(),
            ranked: Vec::new(),
            fallbacks: Vec::new(),
        }
    }

    /// Every row for `query`, as `deskhand query` prints them.
    pub fn describe(mut self, query: &str) -> Vec<Value> {
        self.search(query, 0);
        let described = self.all().map(|found| match found {
            Found::Command(it) => json!({ "id": it.id, "title": it.title, "kind": it.kind.id }),
            Found::Fallback(it, _) => json!({ "id": it.id, "title": it.title, "kind": "fallback" }),
            Found::Offered(it) => {
                json!({ "id": it.row.id, "title": it.row.title, "kind": it.kind })
            }
        });
        described.collect()
    }

    fn all(&self) -> impl Iterator<Item = Found<'_>> {
        (0..self.cards.len() + self.ranked.len() + self.fallbacks.len()).map(|at| self.at(at))
    }

    fn at(&self, index: usize) -> Found<'_> {
        match index.checked_sub(self.cards.len()) {
            None => Found::Offered(&self.cards[index]),
            Some(index) => match self.ranked.get(index) {
                Some(position) => Found::Command(&self.catalogue.commands[*position]),
                None => {
                    let place = index - self.ranked.len();
                    Found::Fallback(&self.catalogue.commands[self.fallbacks[place]], place)
                }
            },
        }
    }

    fn browse(&mut self, settings: &LauncherSettings) -> Vec<Section> {
        let suggestions = if settings.suggestions { self.suggestions() } else { Vec::new() };
        let mut sections = vec![
            Section::titled(FAVORITES, self.favorites.len()),
            Section::titled("Suggestions", suggestions.len()),
        ];
        self.ranked = [&self.favorites[..], &suggestions].concat();

        let kind = |position: &usize| self.catalogue.commands[*position].kind;
        let mut rest = self.catalogue.index.browse(&self.launcher.learned(), now());
        rest.retain(|position| !self.ranked.contains(position));
        rest.sort_by_key(|position| kind(position).section_order);
        let kinds = rest.chunk_by(|a, b| kind(a).section_order == kind(b).section_order);
        sections.extend(kinds.map(|run| Section::titled(kind(&run[0]).section, run.len())));
        self.ranked.extend(rest);
        sections
    }

    fn suggestions(&self) -> Vec<usize> {
        let (launcher, catalogue) = (&self.launcher, &self.catalogue);
        let learned = launcher.learned();
        let eligible = |id: &str| catalogue.position(id).filter(|it| !self.favorites.contains(it));
        let has_no_key = |id: &&str| launcher.hotkeys.key_of(id).is_none();

        let providers = launcher.host.providers();
        let newcomers = providers.iter().flat_map(|provider| provider.newcomers());
        let newcomers = newcomers.filter(|id| !learned.knows(id)).filter_map(|id| eligible(&id));
        let stock = catalogue.commands.iter().filter(|it| it.suggested && !learned.knows(&it.id));
        let others = learned.most_used(now()).into_iter().chain(stock.map(|it| it.id.as_str()));
        let others = others.filter(has_no_key).filter_map(eligible);
        newcomers.take(MAX_NEWCOMERS).chain(others).take(MAX_SUGGESTIONS).collect()
    }

    fn rank(&mut self, text: &str, settings: &LauncherSettings) -> Vec<Section> {
        let (host, catalogue) = (&self.launcher.host, &self.catalogue);
        let query = Query::new(text).layouts(&host.desktop.display.keyboard.layouts()).sensitivity(
            match settings.sensitivity {
                Sensitivity::Low => deskhand_search::Sensitivity::Low,
                Sensitivity::Medium => deskhand_search::Sensitivity::Medium,
                Sensitivity::High => deskhand_search::Sensitivity::High,
            },
        );
        // Its alias, typed in full, still finds a hidden entry.
        let (choices, typed) = (host.config.get::<CommandSettings>(), text.trim().to_lowercase());
        let hidden = (catalogue.shown..catalogue.commands.len()).filter(|at| {
            choices.alias(&catalogue.commands[*at].id).is_some_and(|it| it.to_lowercase() == typed)
        });
        let found = catalogue.index.search(&query, &self.launcher.learned(), now());
        let (section, members) = self.section_named(&typed).unwrap_or_default();
        let (listed, is_listed) = (members.len(), HashSet::<_>::from_iter(members.clone()));
        let others = hidden.chain(found).filter(|at| listed == 0 || !is_listed.contains(at));
        self.ranked = members.into_iter().chain(others).collect();

        let providers = host.providers();
        self.cards = providers.iter().flat_map(|provider| provider.cards(text)).collect();
        self.cards.sort_by_key(|it| it.row.card.is_none());
        let cards = self.cards.partition_point(|it| it.row.card.is_some());
        self.fallbacks = catalogue.fallbacks.clone();
        vec![
            Section::of_cards(cards),
            Section::untitled(self.cards.len() - cards),
            Section::titled(section, listed),
            Section::titled("Results", self.ranked.len() - listed),
            Section::titled("Use with…", self.fallbacks.len()),
        ]
    }

    /// Its title and its rows, as they are before anything is typed.
    fn section_named(&self, name: &str) -> Option<(&'static str, Vec<usize>)> {
        if name.eq_ignore_ascii_case(FAVORITES) {
            return Some((FAVORITES, self.favorites.clone()));
        }
        let mut sections = self.catalogue.kinds.iter().map(|kind| kind.section);
        let section = sections.find(|section| section.eq_ignore_ascii_case(name))?;
        let mut members = self.catalogue.index.browse(&self.launcher.learned(), now());
        members.retain(|at| self.catalogue.commands[*at].kind.section == section);
        Some((section, members))
    }

    fn favorite(&self, place: usize) -> Option<&Rc<Command>> {
        self.favorites.get(place).map(|position| &self.catalogue.commands[*position])
    }

    fn place_among_favorites(&self, command: &Command) -> Option<usize> {
        self.favorites.iter().position(|at| self.catalogue.commands[*at].id == command.id)
    }
}

impl Screen for Root {
    fn traits(&self) -> Traits {
        Traits {
            title: "Deskhand".into(),
            icon: Some(Symbol::Hand.into()),
            placeholder: "Search for apps and commands…".into(),
            empty: "No Results".into(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let settings = self.launcher.host.config.get::<LauncherSettings>();
        *self = Self { catalogue: self.launcher.catalogue(), ..Self::new(self.launcher.clone()) };
        for position in settings.favorites.iter().filter_map(|id| self.catalogue.position(id)) {
            if !self.favorites.contains(&position) {
                self.favorites.push(position);
            }
        }
        let mut sections = match query.trim() {
            "" => self.browse(&settings),
            _ => self.rank(query, &settings),
        };
        sections.retain(|section| section.rows > 0);
        sections
    }

    fn row(&self, index: usize) -> Row {
        let command = match self.at(index) {
            Found::Command(command) => command,
            Found::Offered(offered) => return offered.row.clone(),
            Found::Fallback(it, _) => {
                return Row { id: fallback_id(it), fields: Vec::new(), ..it.row() };
            }
        };
        let host = &self.launcher.host;
        let mut row = Row {
            alias: host.config.get::<CommandSettings>().alias(&command.id).map(String::from),
            key: self.launcher.hotkeys.key_of(&command.id).map(|key| key.to_string()),
            slot: self.place_among_favorites(command),
            ..command.row()
        };
        host.providers().iter().for_each(|provider| provider.decorate(command, &mut row));
        row
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.all().position(|found| match found {
            Found::Command(command) => command.id == id,
            Found::Offered(offered) => offered.row.id == id,
            Found::Fallback(command, _) => fallback_id(command) == id,
        })
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        match index.map(|index| self.at(index)) {
            None => Vec::new(),
            Some(Found::Offered(offered)) => offered.actions.clone(),
            Some(Found::Fallback(_, place)) => {
                let shown = self.fallbacks.iter().map(|at| &self.catalogue.commands[*at]);
                fallbacks::actions(&Vec::from_iter(shown), place)
            }
            Some(Found::Command(command)) => {
                let place = self.place_among_favorites(command);
                let neighbours = [-1, 1].map(|step| {
                    self.favorite(place?.checked_add_signed(step)?).map(|it| it.id.as_str())
                });
                actions::of_command(&self.launcher, command, neighbours)
            }
        }
    }

    fn slot(&self, slot: usize) -> Option<Action> {
        self.favorite(slot).map(|command| actions::pick(&self.launcher, command, false))
    }

    fn flip(&self) -> Option<Action> {
        self.launcher.host.providers().iter().find_map(|provider| provider.flip())
    }

    fn drag(&self, index: usize) -> Option<Offer> {
        let Found::Command(command) = self.at(index) else { return None };
        self.launcher.host.providers().iter().find_map(|provider| provider.drag(command))
    }
}
