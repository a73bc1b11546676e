//! Installed applications, each as the command `app.<id>`.

mod by_name;
mod launch;
mod rows;

use std::rc::Rc;

use deskhand_core::{
    Feature, Scope,
    command::{Arg, ArgType, Command, Effects, Kind},
    config::{Declaration, Settings},
    icon::Icon,
};
use deskhand_desktop::App;
use deskhand_services::{AppIndex, Icons};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<AppSettings>()],
    enabled: |config| config.get::<AppSettings>().enabled,
    commands: by_name::commands,
    id_prefixes: &[PREFIX],
    start,
    name: "apps",
};

const PREFIX: &str = "app.";

const APPLICATION: &Kind = &Kind {
    id: "app",
    label: "Application",
    verb: "Open Application",
    section: "Applications",
    section_order: 10,
    tie_order: 10,
};

const SYSTEM_SETTINGS: &Kind = &Kind {
    id: "settings",
    label: "System Settings",
    verb: "Open Settings",
    section: "System Settings",
    section_order: 20,
    tie_order: 40,
};

/// Installed applications.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct AppSettings {
    /// Whether they have rows and keys.
    enabled: bool,
    /// What runs a terminal program, as in `["foot", "-e"]`; empty to find a terminal.
    terminal: Vec<String>,
}

impl Default for AppSettings {
    fn default() -> Self {
        Self { enabled: true, terminal: Vec::new() }
    }
}

impl Settings for AppSettings {
    const TABLE: &str = "apps";
}

fn start(scope: &Scope) {
    let (index, icons) = (scope.service::<AppIndex>(), scope.service::<Icons>());
    let (group, apps) = (scope.command_group(), Rc::downgrade(&index));
    let register = move || {
        let apps = apps.upgrade().map(|index| index.all()).unwrap_or_default();
        group.replace(apps.iter().map(command).collect());
    };
    register();
    scope.keep(index.changed.subscribe(register));
    scope.keep(icons.keep_ready(&index));
    scope.keep(icons);
    scope.keep(scope.service::<by_name::Walk>());
    scope.provide(rows::AppRows::new(scope, index));
}

fn command(app: &App) -> Command {
    let id = [PREFIX, &app.id].concat();
    let mut command = Command::new(id, &app.name, Effects::CHANGES, launch::run);
    command.subtitle = app.generic_name.clone().filter(|generic| *generic != app.name);
    command.alternates = app.english_name.iter().cloned().collect();
    command.keywords = app.keywords.clone();
    command.icon = Some(app.icon.as_deref().map_or(Icon::Initial, |it| Icon::Themed(it.into())));
    command.kind = if app.is_settings { SYSTEM_SETTINGS } else { APPLICATION };
    if !app.actions.is_empty() {
        command.args = vec![Arg::optional("action", "Action", ArgType::Text).without_field()];
    }
    command
}

fn app_of(index: &AppIndex, command: &Command) -> Option<App> {
    index.get(command.id.strip_prefix(PREFIX)?)
}
