//! The root search: every listed command as a row, ranked by the query and the user's habits.

mod actions;
mod alias;
mod fallbacks;
mod hidden;
mod launcher;
mod root;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use deskhand_core::{
    Feature, Scope,
    command::{Arg, ArgType, Command, Effects},
    config::{Declaration, Settings},
    icon::Symbol,
    palette::Notice,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{launcher::Launcher, root::Root};

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<LauncherSettings>()],
    commands,
    start,
    ..Feature::named("launcher")
};

/// The command behind `deskhand query`.
pub const QUERY: &str = "launcher.query";

/// The search that the palette opens on.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct LauncherSettings {
    /// Command ids, in the order shown. Ctrl and a digit run the first ten.
    favorites: Vec<String>,
    /// How closely a row must match: `low` shows the most rows.
    sensitivity: Sensitivity,
    /// Suggest new and often used entries before anything is typed.
    suggestions: bool,
    /// The commands offered for any query, in order. `*` stands for all others that can take one.
    fallbacks: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Sensitivity {
    Low,
    Medium,
    High,
}

impl Default for LauncherSettings {
    fn default() -> Self {
        let fallbacks = ["files.search", "shell.run", "dictionary.define", fallbacks::OTHERS]
            .map(String::from)
            .into();
        Self {
            favorites: Vec::new(),
            sensitivity: Sensitivity::Medium,
            suggestions: true,
            fallbacks,
        }
    }
}

impl Settings for LauncherSettings {
    const TABLE: &str = "launcher";
}

fn start(scope: &Scope) {
    let launcher = scope.service::<Launcher>();
    scope.palette().set_root(Rc::new(move || Box::new(Root::new(launcher.clone()))));
}

fn commands() -> Vec<Command> {
    vec![
        Command::new(QUERY, "Query", Effects::READS_PRIVATE, async |call| {
            call.host.loaded().await;
            Ok(Root::new(call.host.service()).describe(call.args.text("text")))
        })
        .arg(Arg::optional("text", "Text", ArgType::Text))
        .for_scripts(),
        Command::new("launcher.reset-ranking", "Reset Ranking", Effects::DESTROYS, async |call| {
            call.host.service::<Launcher>().change_habits(|learned| learned.clear());
            call.host.palette().notify(Notice::success("The ranking has been reset"));
            Ok(())
        })
        .icon(Symbol::RotateCcw)
        .keywords(&["history", "forget"]),
        hidden::command(),
    ]
}
