//! Other apps' controls: reading and working them from scripts, click hints, and search of their menus.

mod balloons;
mod commands;
mod control;
mod criteria;
mod filling;
mod focusing;
mod hints;
mod menus;
mod report;
mod signs;
mod site;

use deskhand_core::{
    Feature,
    config::{Declaration, Settings},
};
use deskhand_services::AppList;
use schemars::JsonSchema;
use serde::Deserialize;

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<AutomationSettings>()],
    enabled: |config| config.get::<AutomationSettings>().enabled,
    commands: || {
        [commands::all(), menus::commands(), vec![hints::command(), balloons::command()]].concat()
    },
    start: |scope| {
        scope.keep(scope.service::<signs::Spares>());
        scope.keep(scope.service::<hints::Showing>());
        scope.keep(scope.service::<balloons::Balloons>());
    },
    ..Feature::named("ui")
};

/// Reading and working other apps' controls.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct AutomationSettings {
    /// Whether there are click hints, menu search and the `ui.` commands.
    enabled: bool,
    /// Apps whose controls and menus are never read.
    ignored_apps: AppList,
}

impl Default for AutomationSettings {
    fn default() -> Self {
        Self { enabled: true, ignored_apps: AppList::of(&[AppList::PASSWORD_MANAGERS]) }
    }
}

impl Settings for AutomationSettings {
    const TABLE: &str = "ui";
}
