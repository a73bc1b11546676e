//! The list of all bindings.

use deskhand_core::{
    icon::Symbol,
    screen::{Action, Row, Screen, Section, Traits},
};

use super::has_words;
use crate::{Keys, listing::ListedTable};

pub struct Bindings {
    /// Each with its heading, and whether it is active.
    tables: Vec<(String, bool, Vec<Row>)>,
    rows: Vec<Row>,
}

impl Bindings {
    pub const TITLE: &str = "Show Key Bindings";

    pub fn new(keys: &Keys, tables: Vec<ListedTable>) -> Self {
        let mut ids = 0..;
        let tables = tables.into_iter().map(|ListedTable { when, active, bindings }| {
            let when: Vec<_> =
                when.iter().map(|(name, value)| format!("{name} = {value}")).collect();
            let when = if when.is_empty() { "Everywhere".into() } else { when.join(", ") };
            let rows = bindings.into_iter().map(|binding| {
                let place = binding.line.map(|line| format!("{}, line {line}", binding.file));
                let notes = place.into_iter().chain(binding.shadowed.then(|| "overridden".into()));
                let icon = if binding.shadowed || !active {
                    Symbol::KeyboardOff
                } else {
                    Symbol::Keyboard
                };
                Row {
                    id: ids.next().unwrap_or(0usize).to_string(),
                    title: keys.caption(&binding.action),
                    subtitle: Some(notes.collect::<Vec<_>>().join(", ")),
                    icon: Some(icon.into()),
                    key: Some(binding.keys),
                    ..Row::default()
                }
            });
            (if active { when } else { format!("{when} (not here)") }, active, rows.collect())
        });
        let mut tables: Vec<(String, bool, Vec<Row>)> = tables.collect();
        tables.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.2.append(&mut later.2);
            }
            is_same
        });
        Self { tables, rows: Vec::new() }
    }
}

impl Screen for Bindings {
    fn traits(&self) -> Traits {
        Traits {
            title: "Key Bindings".into(),
            icon: Some(Symbol::Keyboard.into()),
            placeholder: "Search bindings…".into(),
            empty: "No Bindings".into(),
            filters: vec!["All Tables".into(), "Active Tables".into()],
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, filter: usize) -> Vec<Section> {
        self.rows.clear();
        let tables = self.tables.iter().filter(|(_, active, _)| *active || filter == 0);
        let sections = tables.map(|(heading, _, rows)| {
            let before = self.rows.len();
            let fits = |row: &&Row| {
                has_words(query, &[heading, &row.title, row.key.as_deref().unwrap_or_default()])
            };
            self.rows.extend(rows.iter().filter(fits).cloned());
            Section::titled(heading, self.rows.len() - before)
        });
        sections.collect()
    }

    fn row(&self, index: usize) -> Row {
        self.rows[index].clone()
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.rows.iter().position(|row| row.id == id)
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let keys = index.and_then(|index| self.rows[index].key.clone());
        Vec::from_iter(keys.map(|keys| Action::copy("Copy Keys", keys).icon(Symbol::Copy)))
    }
}
