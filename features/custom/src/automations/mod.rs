//! Automations that other programs own, each as `automation.<source>.<id>`.

mod catalogue;
mod running;
mod source;

use deskhand_core::{
    Feature,
    command::{Command, Effects},
    config::{Declaration, Flaw, Review, Settings},
    icon::Symbol,
    palette::Notice,
};
use deskhand_services::Delivery;
use schemars::JsonSchema;
use serde::Deserialize;

use self::{catalogue::Catalogue, source::Source};

pub const AUTOMATIONS: Feature = Feature {
    name: "automations",
    settings: &[Declaration::of::<AutomationSettings>()],
    enabled: |config| config.get::<AutomationSettings>().enabled,
    commands,
    id_prefixes: &[PREFIX],
    start: |scope| scope.keep((scope.service::<Catalogue>(), scope.service::<Delivery>())),
};

const PREFIX: &str = "automation.";

/// Automations that other programs own.
#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct AutomationSettings {
    /// Whether they have rows and keys.
    enabled: bool,
    /// Each program in these folders is one.
    folders: Vec<String>,
    /// Programs that list and run their own.
    sources: Vec<Program>,
}

#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Program {
    /// The middle of its automations' ids.
    name: String,
    /// A command that prints a line for each: an id, a tab and a name.
    list: Vec<String>,
    /// A command that runs the one whose id stands in place of `{id}`.
    run: Vec<String>,
}

impl Default for AutomationSettings {
    fn default() -> Self {
        let folders = vec!["~/.local/share/nautilus/scripts".into()];
        Self { enabled: false, folders, sources: Vec::new() }
    }
}

impl AutomationSettings {
    /// The key that is wrong in the source at that position, how, and what to do.
    fn fault_of(&self, at: usize) -> Option<(&'static str, &'static str, &'static str)> {
        let Program { name, list, run } = &self.sources[at];
        let is_word = |it: char| it.is_alphanumeric() || "-_".contains(it);
        let is_taken = Source::OWN_NAMES.contains(&name.as_str())
            || self.sources[..at].iter().any(|it| it.name == *name);
        if name.is_empty() || !name.chars().all(is_word) {
            Some(("name", "the name is not one word", "use letters, digits and hyphens"))
        } else if is_taken {
            Some(("name", "another source has this name", "choose another"))
        } else if list.is_empty() {
            Some(("list", "there is no command", "name the program and its arguments"))
        } else if !run.iter().any(|it| it.contains(source::ID)) {
            Some(("run", "the command has no `{id}`", "put that where the id belongs"))
        } else {
            None
        }
    }

    fn all_sources(&self) -> Vec<Source> {
        let sound = (0..self.sources.len()).filter(|at| self.fault_of(*at).is_none());
        let programs = sound.map(|at| Source::Program(self.sources[at].clone()));
        let folders = self.folders.iter().map(|it| it.trim()).filter(|it| !it.is_empty());
        folders.map(|it| Source::Folder(it.into())).chain([Source::Units]).chain(programs).collect()
    }
}

impl Settings for AutomationSettings {
    const TABLE: &str = "automations";

    fn review(config: &Review) -> Vec<Flaw> {
        let settings = config.get::<Self>();
        let flaw = |at: usize| {
            let (key, cause, advice) = settings.fault_of(at)?;
            Some(Flaw::at(&[Self::TABLE, "sources", &at.to_string(), key], cause, advice))
        };
        (0..settings.sources.len()).filter_map(flaw).collect()
    }
}

fn commands() -> Vec<Command> {
    let reload =
        Command::new("automations.reload", "Reload Automations", Effects::CHANGES, async |call| {
            call.host.service::<Catalogue>().reload().await?;
            call.host.palette().notify(Notice::success("The automations are up to date"));
            Ok(())
        });
    vec![reload.icon(Symbol::RotateCw)]
}
