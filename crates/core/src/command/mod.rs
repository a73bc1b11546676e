//! Everything is a command. The palette, a key, the command line and a link all come to
//! [`Host::run`](crate::Host::run), which alone decides what is allowed, asked or refused.

mod args;
mod call;
mod consent;
pub(crate) mod prompt;
mod registry;

use std::rc::Rc;

use deskhand_desktop::Desktop;
use futures_lite::FutureExt;
use serde_json::Value;

pub use args::{Arg, ArgType, Args};
pub use call::{Call, Caller, Client};
pub(crate) use consent::Grants;
pub use registry::{CommandGroup, Registry};

use crate::{Result, config::Config, icon::Icon, screen::Row, tasks::LocalFuture};

bitflags::bitflags! {
    /// What a command does besides returning a result.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u8 {
        const OPENS_SCREEN = 1;
        const READS_PRIVATE = 2;
        const CHANGES = 4;
        const TYPES = 8;
        /// Loses something for good, so the user is asked first.
        const DESTROYS = 16;
        /// Starts a program or a command that may do any of these.
        const RUNS_ANYTHING = 32;
    }
}

/// A family of commands, and its place in the root search.
#[derive(Debug, PartialEq, Eq)]
pub struct Kind {
    /// As `deskhand query` prints it.
    pub id: &'static str,
    /// At the right of a row.
    pub label: &'static str,
    /// What Enter does to one.
    pub verb: &'static str,
    pub section: &'static str,
    /// Lower comes first under an empty query: applications 10, settings 20, commands 90.
    pub section_order: u8,
    /// Lower wins a tie: applications 10, commands 20, settings 40.
    pub tie_order: u8,
}

impl Kind {
    pub const COMMAND: &Kind = &Kind {
        id: "command",
        label: "Command",
        verb: "Run Command",
        section: "Commands",
        section_order: 90,
        tie_order: 20,
    };
}

type Handler = Rc<dyn Fn(Call) -> LocalFuture<Result<Value>>>;

#[derive(Clone)]
pub struct Command {
    /// Stable, dotted, with words joined by hyphens: `window.left-half`.
    pub id: String,
    pub title: String,
    pub subtitle: Option<String>,
    /// Other names, which rank as the title does.
    pub alternates: Vec<String>,
    /// Words that find it without ranking it.
    pub keywords: Vec<String>,
    pub icon: Option<Icon>,
    pub kind: &'static Kind,
    pub args: Vec<Arg>,
    pub effects: Effects,
    /// Whether the root search has a row for it.
    pub listed: bool,
    /// A setting can take that row away.
    pub shown: fn(&Config) -> bool,
    /// Whether a link may run it at all.
    pub linkable: bool,
    /// Whether it fills up the suggestions of a new user.
    pub suggested: bool,
    /// Whether it is offered below the results of any query, which becomes its first argument.
    pub is_fallback: bool,
    /// What the question says, if it [destroys](Effects::DESTROYS) something.
    pub warning: &'static str,
    /// What SpacialShell's socket calls it, so that scripts for that one work.
    pub verb: Option<&'static str>,
    /// A feature's fixed command exists only on a desktop that can serve it.
    pub served: fn(&Desktop) -> bool,
    handler: Handler,
}

impl Command {
    /// A listed, linkable command with no arguments. `()` is the result of one that has none.
    pub fn new<T: serde::Serialize>(
        id: impl Into<String>,
        title: impl Into<String>,
        effects: Effects,
        handler: impl AsyncFn(Call) -> Result<T> + 'static,
    ) -> Self {
        let handler = Rc::new(handler);
        Self {
            id: id.into(),
            title: title.into(),
            subtitle: None,
            alternates: Vec::new(),
            keywords: Vec::new(),
            icon: None,
            kind: Kind::COMMAND,
            args: Vec::new(),
            effects,
            listed: true,
            shown: |_| true,
            linkable: true,
            suggested: false,
            is_fallback: false,
            warning: "This cannot be undone.",
            verb: None,
            served: |_| true,
            handler: Rc::new(move |call| {
                let handler = handler.clone();
                async move { Ok(serde_json::to_value(handler(call).await?)?) }.boxed_local()
            }),
        }
    }

    pub fn icon(self, icon: impl Into<Icon>) -> Self {
        Self { icon: Some(icon.into()), ..self }
    }

    pub fn keywords(self, words: &[&str]) -> Self {
        Self { keywords: words.iter().map(|word| (*word).into()).collect(), ..self }
    }

    pub fn also(mut self, name: &str) -> Self {
        self.alternates.push(name.into());
        self
    }

    pub fn arg(mut self, arg: Arg) -> Self {
        self.args.push(arg);
        self
    }

    pub fn unlisted(self) -> Self {
        Self { listed: false, ..self }
    }

    pub fn unlinkable(self) -> Self {
        Self { linkable: false, ..self }
    }

    /// For what only a program at the control socket has a use for.
    pub fn for_scripts(self) -> Self {
        Self { listed: false, linkable: false, ..self }
    }

    pub fn verb(self, verb: &'static str) -> Self {
        Self { verb: Some(verb), ..self }
    }

    pub fn suggested(self) -> Self {
        Self { suggested: true, ..self }
    }

    pub fn fallback(self) -> Self {
        Self { is_fallback: true, ..self }
    }

    pub fn destroys(self, warning: &'static str) -> Self {
        Self { effects: self.effects | Effects::DESTROYS, warning, ..self }
    }

    pub fn served_if(self, served: fn(&Desktop) -> bool) -> Self {
        Self { served, ..self }
    }

    fn fields(&self) -> impl Iterator<Item = &Arg> {
        self.args.iter().filter(|arg| arg.has_field)
    }

    /// Its arguments do not fit beside the query.
    pub(crate) fn needs_form(&self) -> bool {
        const MOST_BESIDE_QUERY: usize = 3;
        self.fields().count() > MOST_BESIDE_QUERY
            || self.fields().any(|arg| !arg.options.is_empty())
    }

    pub fn row(&self) -> Row {
        Row {
            id: self.id.clone(),
            title: self.title.clone(),
            subtitle: self.subtitle.clone(),
            icon: self.icon.clone(),
            detail: Some(self.kind.label.into()),
            fields: if self.needs_form() { Vec::new() } else { self.fields().cloned().collect() },
            ..Row::default()
        }
    }
}
