//! Dead keys and the Compose key.

use std::sync::LazyLock;

use kbvm::{
    Keysym, syms,
    xkb::{
        Context,
        compose::{ComposeTable, FeedResult, State},
    },
};

use crate::LogDiagnostics;

/// Thousands of rules, so they are not read until a sequence starts.
static TABLE: LazyLock<Option<ComposeTable>> = LazyLock::new(|| {
    let context = Context::default();
    context.compose_table_builder().build(LogDiagnostics).or_else(|| {
        // The locale has no table of its own. Those that have one mostly include this.
        let mut builder = context.compose_table_builder();
        builder.locale("en_US.UTF-8");
        builder.build(LogDiagnostics)
    })
});

pub enum Composed {
    /// The key is no part of a sequence, and means what it always does.
    Untouched,
    /// The key continued or cancelled a sequence.
    Swallowed,
    Text(String),
}

#[derive(Default)]
pub struct Composer {
    sequence: Option<State>,
}

impl Composer {
    pub fn feed(&mut self, keysym: Keysym) -> Composed {
        if self.sequence.is_none() && !starts_sequence(keysym) {
            return Composed::Untouched;
        }
        let Some(table) = &*TABLE else { return Composed::Untouched };
        let mut sequence = self.sequence.take().unwrap_or_else(|| table.create_state());
        match table.feed(&mut sequence, keysym) {
            Some(FeedResult::Pending) => {
                self.sequence = Some(sequence);
                Composed::Swallowed
            }
            Some(FeedResult::Composed { string, keysym }) => {
                let text = string.map(String::from).or_else(|| Some(keysym?.char()?.into()));
                Composed::Text(text.unwrap_or_default())
            }
            Some(FeedResult::Aborted) if [syms::BackSpace, syms::Escape].contains(&keysym) => {
                Composed::Swallowed
            }
            Some(FeedResult::Aborted) => self.feed(keysym),
            None => Composed::Untouched,
        }
    }
}

fn starts_sequence(keysym: Keysym) -> bool {
    keysym == syms::Multi_key || keysym.name().is_some_and(|name| name.starts_with("dead_"))
}
