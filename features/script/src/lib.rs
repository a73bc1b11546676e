//! Runs the user's `config.py` in a Python of its own, with Keyhac's API from `runtimes/python`.
//!
//! Each load is a new `process`, which replaces the last only once `configure` has returned. Its `tables`
//! become rules of the key engine, which decides every key alone and calls the script afterwards. Most of
//! what the script asks for is a command of some other feature.

mod chooser;
mod commands;
mod import;
mod judging;
mod notation;
mod process;
mod python;
mod requests;
mod runs;
mod service;
mod simulation;
mod tables;
mod wire;

use deskhand_core::{
    Feature,
    config::{Declaration, Settings},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use service::diagnose;
pub use simulation::simulated;

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<ScriptSettings>()],
    enabled: |config| config.get::<ScriptSettings>().enabled,
    commands: commands::all,
    start: |scope| scope.keep(scope.service::<service::Script>()),
    ..Feature::named("script")
};

/// The Python script `config.py`.
#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct ScriptSettings {
    /// Whether it runs, if there is one.
    enabled: bool,
    /// What `keymap.platform` says.
    platform: Platform,
    /// The program that runs it, such as that of a virtual environment.
    python: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Platform {
    Windows,
    Mac,
    Linux,
}

impl Default for ScriptSettings {
    fn default() -> Self {
        // Keyhac's own config defines its modifier only for this one.
        Self { enabled: true, platform: Platform::Windows, python: "python3".into() }
    }
}

impl Settings for ScriptSettings {
    const TABLE: &str = "script";
}
