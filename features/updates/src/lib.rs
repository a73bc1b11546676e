//! Tells of a newer release, and of the command that installs it. Deskhand never replaces itself.

mod checker;
mod origin;
mod release;

use deskhand_core::{
    Feature,
    command::{Call, Command, Effects},
    config::{Declaration, Settings},
    icon::Symbol,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::checker::Checker;

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<UpdateSettings>()],
    commands,
    start: |scope| {
        let checker = scope.service::<Checker>();
        if !cfg!(debug_assertions) {
            scope.keep(checker.keep_schedule(checker::USUAL_PACE));
        }
        scope.keep(checker);
    },
    ..Feature::named("updates")
};

/// The notice of a newer release.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct UpdateSettings {
    /// Whether to look for one each day.
    check: bool,
    /// The list of releases, in the format of GitHub's API.
    url: String,
}

impl Settings for UpdateSettings {
    const TABLE: &str = "updates";
}

fn commands() -> Vec<Command> {
    let check = async |call: Call| call.host.service::<Checker>().check_now(&call).await;
    let mut check = Command::new("updates.check-now", "Check for Updates", Effects::CHANGES, check);
    check.shown = |config| !config.get::<UpdateSettings>().url.trim().is_empty();
    vec![check.icon(Symbol::Download).keywords(&["upgrade", "version"])]
}
