//! `config.toml`: each feature declares a typed table, and parsing, errors and the JSON Schema
//! follow from that.

mod advice;
mod comments;
mod edit;
mod global_key;
mod live;
mod parse;
mod records;
mod review;
mod settings;

use std::{
    any::{Any, TypeId},
    cell::RefCell,
    collections::HashMap,
    fmt,
    path::Path,
    rc::Rc,
};

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

pub use edit::Edit;
pub use global_key::{GlobalKey, Hotkey};
pub use live::{LiveConfig, Loaded};
pub use parse::read_values;
pub use records::{Records, free_id, record_id, slug, unless_default, unless_on};
pub use review::{Flaw, Lines, Review};
pub use settings::*;

use crate::{Feature, Signal};

/// One table of the config. Give it `#[serde(default, deny_unknown_fields)]`, and a doc comment on
/// each field: users read those.
pub trait Settings: DeserializeOwned + JsonSchema + Default + 'static {
    const TABLE: &str;

    /// Finds what has the right type and still cannot be meant. Nothing is dropped for it.
    fn review(_config: &Review) -> Vec<Flaw> {
        Vec::new()
    }
}

/// A [`Settings`] type without its type.
#[derive(Clone, Copy)]
pub struct Declaration {
    table: &'static str,
    read: fn(&Value) -> serde_json::Result<Rc<dyn Any>>,
    review: fn(&Review) -> Vec<Flaw>,
    schema: fn() -> Value,
}

impl Declaration {
    pub const fn of<S: Settings>() -> Self {
        Self {
            table: S::TABLE,
            read: |value| Ok(Rc::new(S::deserialize(value)?)),
            review: S::review,
            schema: || {
                let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
                settings.into_generator().subschema_for::<S>().to_value()
            },
        }
    }
}

/// Something wrong in a config file. The rest of the file still applies, unless it is the syntax.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// From 1; `None` when it is about the whole file.
    pub line: Option<usize>,
    pub cause: String,
    pub advice: String,
}

impl Problem {
    /// As compilers print it, which editors can follow.
    pub fn in_file(&self, file: &Path) -> String {
        format!("{}: {self}", self.place(file))
    }

    pub fn place(&self, file: &Path) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}", file.display())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}; {}", self.cause, self.advice)
    }
}

/// The settings in force.
pub struct Config {
    features: Vec<Feature>,
    values: RefCell<Map<String, Value>>,
    /// Of the last file that was TOML.
    text: RefCell<String>,
    tables: RefCell<HashMap<TypeId, Rc<dyn Any>>>,
    /// The tables that have an error with nothing to stand in for it.
    in_doubt: RefCell<Vec<String>>,
    pub changed: Signal,
}

impl Config {
    /// Every setting has its default.
    pub fn new(features: &[Feature]) -> Self {
        Self {
            features: features.into(),
            values: RefCell::default(),
            text: RefCell::default(),
            tables: RefCell::default(),
            in_doubt: RefCell::default(),
            changed: Signal::default(),
        }
    }

    /// `S` may also be a view of a few keys of a table that a feature declares.
    pub fn get<S: Settings>(&self) -> Rc<S> {
        let mut tables = self.tables.borrow_mut();
        let table = tables.entry(TypeId::of::<S>()).or_insert_with(|| {
            let values = self.values.borrow();
            let read = values.get(S::TABLE).and_then(|table| S::deserialize(table).ok());
            Rc::new(read.unwrap_or_default())
        });
        table.clone().downcast().unwrap_or_default()
    }

    /// Whether the user may mean something other than the defaults that now stand in this table.
    pub fn is_in_doubt<S: Settings>(&self) -> bool {
        self.in_doubt.borrow().iter().any(|table| table == S::TABLE)
    }

    /// Where the values in force are written. It parses the file again.
    pub fn lines(&self) -> Lines {
        Lines::new(&self.text.borrow())
    }

    /// The problems of a file, without applying it.
    pub fn check(&self, file: &Path) -> Vec<Problem> {
        match parse::read(file) {
            Ok(text) => parse::parse(self, &text.unwrap_or_default(), &Map::new()).problems,
            Err(problem) => vec![problem],
        }
    }

    /// Describes every setting, for editors and the reference.
    pub fn schema(&self) -> Value {
        let tables = self.declarations().map(|it| (it.table.to_owned(), (it.schema)()));
        json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "Deskhand config.toml",
            "type": "object",
            "additionalProperties": false,
            "properties": tables.collect::<Map<_, _>>(),
        })
    }

    /// The name of the one that has this command, or this verb.
    pub fn feature_that_is_off(&self, id: &str) -> Option<&'static str> {
        let has_it = |it: &&Feature| {
            it.id_prefixes.iter().any(|prefix| id.starts_with(prefix))
                || (it.commands)().iter().any(|it| it.id == id || it.verb == Some(id))
        };
        self.features
            .iter()
            .filter(|it| !(it.enabled)(self))
            .find(has_it)
            .map(|feature| feature.name)
    }

    /// Changes a setting but not the file, so it lasts until that is next changed.
    pub fn hold(&self, table: &str, key: &str, value: Value) {
        let mut values = self.values.borrow().clone();
        values.entry(table).or_insert(json!({}))[key] = value;
        self.apply(&values);
    }

    /// Every setting at its default, for trying another file.
    pub fn blank(&self) -> Self {
        Self::new(&self.features)
    }

    fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.features.iter().flat_map(|feature| feature.settings)
    }

    /// Whether anything changed.
    fn apply(&self, values: &Map<String, Value>) -> bool {
        // Order counts, since the later of two commands with one key wins.
        let text = |values: &Map<_, _>| serde_json::to_string(values).unwrap_or_default();
        if text(&self.values.replace(values.clone())) == text(values) {
            return false;
        }
        self.tables.borrow_mut().clear();
        self.changed.notify();
        true
    }
}
