//! Checks that go deeper than a setting's type, and the lines that they point to.

use deskhand_desktop::closest;
use serde::Deserialize;
use serde_json::{Map, Value};
use toml_edit::Document;

use super::{Problem, Settings};
use crate::{Feature, command::Command};

/// What [`Settings::review`] has to go on.
pub struct Review<'a> {
    values: &'a Map<String, Value>,
    features: &'a [Feature],
    fixed_commands: Vec<Command>,
}

/// A [`Problem`] that has yet to be given its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// Keys from the top of the file. A position in a list is written as its number.
    pub path: Vec<String>,
    pub cause: String,
    pub advice: String,
}

impl Flaw {
    pub fn at(path: &[&str], cause: impl Into<String>, advice: impl Into<String>) -> Self {
        let path = path.iter().map(|key| (*key).into()).collect();
        Self { path, cause: cause.into(), advice: advice.into() }
    }
}

impl<'a> Review<'a> {
    pub(super) fn new(values: &'a Map<String, Value>, features: &'a [Feature]) -> Self {
        let fixed_commands = features.iter().flat_map(|feature| (feature.commands)()).collect();
        Self { values, features, fixed_commands }
    }

    pub fn get<S: Settings>(&self) -> S {
        let table = self.values.get(S::TABLE);
        table.and_then(|table| Deserialize::deserialize(table).ok()).unwrap_or_default()
    }

    pub fn has_fixed_command(&self, id: &str) -> bool {
        self.fixed_commands.iter().any(|command| command.id == id)
    }

    /// The flaw of naming this command at `path`, if there can be no such command.
    pub fn unknown_command(&self, id: &str, path: &[&str]) -> Option<Flaw> {
        let fixed = || self.fixed_commands.iter().map(|command| command.id.as_str());
        let mut prefixes = self.features.iter().flat_map(|feature| feature.id_prefixes);
        if self.has_fixed_command(id) || prefixes.any(|prefix| id.starts_with(prefix)) {
            return None;
        }
        let advice = closest(id, fixed())
            .map_or("`deskhand commands` lists them".into(), |id| format!("did you mean `{id}`?"));
        Some(Flaw::at(path, format!("there is no command `{id:.80}`"), advice))
    }
}

/// Finds the line on which a value is written.
pub struct Lines {
    document: Option<Document<String>>,
    line_ends: Vec<usize>,
}

impl Lines {
    pub(super) fn new(text: &str) -> Self {
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        Self { document: Document::parse(text.to_owned()).ok(), line_ends }
    }

    /// `path` is as in a [`Flaw`]. It is followed as far as the file has it.
    pub fn of(&self, path: &[impl AsRef<str>]) -> Option<usize> {
        let (mut item, mut span) = (self.document.as_ref()?.as_item(), None);
        for step in path.iter().map(AsRef::as_ref) {
            let inner = match item.as_table_like() {
                Some(table) => table.get_key_value(step).map(|(key, item)| (key.span(), item)),
                None => step.parse::<usize>().ok().and_then(|at| Some((None, item.get(at)?))),
            };
            let Some((key_span, inner)) = inner else { continue };
            (item, span) = (inner, key_span.or_else(|| inner.span()).or(span));
        }
        let start = span?.start;
        Some(self.line_ends.partition_point(|end| *end < start) + 1)
    }

    pub(super) fn problem(&self, Flaw { path, cause, advice }: Flaw) -> Problem {
        Problem { line: self.of(&path), cause, advice }
    }
}
