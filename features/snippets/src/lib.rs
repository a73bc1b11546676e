//! Snippets: a Markdown file each, pasted from the palette or by typing a keyword.

mod espanso;
mod file;
mod folder;
mod form;
mod inserting;
mod library;
#[cfg(test)]
mod tests;

use deskhand_core::{
    Feature, Host, Scope,
    command::{Arg, ArgType, Command, Effects},
    config::{Declaration, Settings},
    icon::Symbol,
};
use deskhand_desktop::Finding;
use deskhand_services::{AppList, Delivery, collection};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::library::Library;

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<SnippetSettings>()],
    enabled: |config| config.get::<SnippetSettings>().enabled,
    commands,
    id_prefixes: &[PREFIX],
    start,
    ..Feature::named("snippets")
};

const PREFIX: &str = "snippet.";

/// Snippets.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct SnippetSettings {
    /// Whether they have rows and keys.
    enabled: bool,
    /// Where their files are; `""` for `snippets` beside this file.
    folder: String,
    /// Replace a keyword as it is typed, in any app.
    expand: bool,
    /// Apps in which keywords do nothing, as globs for their id, class or executable.
    excluded_apps: AppList,
}

impl Default for SnippetSettings {
    fn default() -> Self {
        let prompts = "pinentry*|*askpass*|gcr-prompter|*polkit*|*policykit*";
        let excluded_apps = AppList::of(&[AppList::PASSWORD_MANAGERS, prompts]);
        Self { enabled: true, folder: String::new(), expand: false, excluded_apps }
    }
}

impl Settings for SnippetSettings {
    const TABLE: &str = "snippets";
}

fn start(scope: &Scope) {
    scope.keep(scope.service::<Delivery>());
    scope.provide(collection::root_rows(scope.service::<Library>()));
}

fn commands() -> Vec<Command> {
    let mut all = collection::commands::<Library>("snippets.search");
    all.extend([Command::new(
        "import.espanso",
        "Import from Espanso",
        Effects::CHANGES,
        espanso::import,
    )
    .arg(Arg::optional("path", "File or folder", ArgType::Text))
    .icon(Symbol::Import)
    .keywords(&["snippets"])
    .unlinkable()]);
    all
}

pub fn diagnose(host: &Host) -> Vec<Finding> {
    let library = host.config.get::<SnippetSettings>().enabled.then(|| host.service::<Library>());
    let problems = library.iter().flat_map(|library| library.problems());
    problems
        .map(|problem| {
            Finding::fails("Snippet", problem.cause_and_fix().0, problem.cause_and_fix().1)
        })
        .collect()
}
