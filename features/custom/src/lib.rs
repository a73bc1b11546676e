//! The user's own shell commands, each as `custom.<id>`, and other programs' `automations`.

mod automations;
mod form;
mod library;
mod output;
mod raycast;
mod run;
mod shell;
mod terminal;
#[cfg(test)]
mod tests;

use deskhand_core::{
    Error, Feature, Scope,
    command::{Arg, ArgType, Command, Effects},
    config::{Declaration, Flaw, Records, Review, Settings, record_id},
    icon::Symbol,
};
use deskhand_services::collection::{self, Collection};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use crate::automations::AUTOMATIONS;
use crate::{library::Library, output::OutputScreen};

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<CustomCommands>()],
    commands,
    id_prefixes: &[RECORDS.prefix],
    start,
    ..Feature::named("custom")
};

const RECORDS: Records =
    Records { table: CustomCommands::TABLE, prefix: "custom.", id_of_name: str::to_owned };
const MOST_ARGUMENTS: usize = 3;

/// Shell commands that run from the palette.
#[derive(Default, Deserialize, JsonSchema)]
struct CustomCommands(Vec<Custom>);

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Custom {
    /// Its command is `custom.` and this; its name, if it has none.
    #[serde(default)]
    id: String,
    /// What it is found by.
    name: String,
    /// A line for the shell, or a script that starts with `#!`.
    run: String,
    /// Up to three values to ask for, which arrive as `$1` to `$3`.
    #[serde(default)]
    #[schemars(with = "Vec<Argument>")]
    args: Arguments,
    /// The folder that it runs in, in place of the home folder.
    #[serde(default)]
    cwd: String,
    /// A name in the icon theme, or a file.
    #[serde(default)]
    icon: String,
    /// Whether it has a row and a key.
    #[serde(default = "yes")]
    enabled: bool,
    /// Show it, and ask before it runs.
    #[serde(default)]
    confirm: bool,
    /// Show its output as it comes.
    #[serde(default)]
    show_output: bool,
    /// Show its last line when it has ended.
    #[serde(default)]
    notify: bool,
    /// Run it in your bash or zsh, with their aliases and `PATH`.
    #[serde(default)]
    load_shell_env: bool,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Vec<Argument>")]
struct Arguments(Vec<Argument>);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Argument {
    name: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    optional: bool,
}

impl TryFrom<Vec<Argument>> for Arguments {
    type Error = &'static str;

    fn try_from(all: Vec<Argument>) -> Result<Self, Self::Error> {
        if all.len() > MOST_ARGUMENTS {
            return Err("there are too many arguments; use three at most");
        }
        let is_unnamed = |at: usize| {
            all[at].name.trim().is_empty() || all[..at].iter().any(|it| it.name == all[at].name)
        };
        if (0..all.len()).any(is_unnamed) {
            return Err("an argument has no name of its own; give each another");
        }
        Ok(Self(all))
    }
}

impl Custom {
    fn id(&self) -> &str {
        record_id(&self.id, &self.name)
    }
}

impl Settings for CustomCommands {
    const TABLE: &str = "command";

    fn review(config: &Review) -> Vec<Flaw> {
        RECORDS.flaws(config, config.get::<Self>().0.iter().map(Custom::id))
    }
}

fn start(scope: &Scope) {
    scope.provide(collection::root_rows(scope.service::<Library>()));
}

fn commands() -> Vec<Command> {
    let mut all = collection::commands::<Library>("custom.search");
    all.extend([
        Command::new(
            "shell.run",
            "Run Shell Command",
            Effects::CHANGES | Effects::OPENS_SCREEN | Effects::RUNS_ANYTHING,
            async |call| {
                let run = call.args.text("command").to_owned();
                let custom = Custom {
                    name: run.clone(),
                    run,
                    show_output: true,
                    load_shell_env: true,
                    ..Custom::default()
                };
                run::run(call, &custom).await
            },
        )
        .arg(Arg::required("command", "Command", ArgType::Text))
        .fallback()
        .icon(Library::SYMBOL)
        .unlinkable(),
        Command::new(
            "custom.last-output",
            "Show Last Output",
            Effects::OPENS_SCREEN,
            async |call| {
                let last = call.host.service::<Library>().last_run.borrow().clone();
                call.open(
                    OutputScreen::of(
                        last.ok_or_else(|| Error::failed("No command has had output to show yet"))?,
                    ),
                    "",
                );
                Ok(())
            },
        )
        .icon(Library::SYMBOL),
        Command::new(
            "custom.import-raycast",
            "Import Raycast Script Commands",
            Effects::CHANGES,
            raycast::import,
        )
        .arg(Arg::required("path", "Folder", ArgType::Text))
        .icon(Symbol::Import)
        .unlinkable(),
    ]);
    all
}
