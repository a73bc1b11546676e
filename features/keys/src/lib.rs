//! Key remapping: the `[keys]` settings, the thread that runs the engine, and its commands.

mod banner;
mod commands;
mod inner_focus;
mod inspector;
mod key_thread;
mod keymap;
mod listing;
mod reports;
mod screens;
mod service;
mod settings;
mod simulation;
mod status;
mod stream;
mod trace;

use deskhand_core::{Feature, Host, config::Declaration};
pub use keymap::Keymap;
use service::Keys;
use settings::KeySettings;
pub use simulation::Simulation;
pub use status::diagnose;

pub const PAUSE: &str = "keys.pause";
pub const RESUME: &str = "keys.resume";

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<KeySettings>()],
    commands: commands::all,
    start: |scope| scope.keep(scope.service::<Keys>()),
    ..Feature::named("keys")
};

/// For a daemon that restarts itself.
pub fn is_paused(host: &Host) -> bool {
    host.service::<Keys>().is_paused.get()
}

pub fn pause(host: &Host) {
    host.service::<Keys>().set_paused(true);
}
