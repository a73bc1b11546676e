//! Spatial mode. The engine decides where windows go; `mode` connects it to the desktop, the keys,
//! the socket and the `shell` of panels.

mod actions;
mod apps;
mod commands;
mod import;
mod keymap;
mod memory;
mod mode;
mod overview;
mod pointer_focus;
mod settings;
mod shell;
mod switch;
#[cfg(test)]
mod tests;
mod wire;

use deskhand_core::{Feature, config::Declaration};
use mode::Mode;
use settings::SpatialSettings;
pub use switch::{SUSPEND, diagnose, recover};

/// What is there while the mode is off too.
pub const SWITCH: Feature = Feature {
    settings: &[Declaration::of::<SpatialSettings>()],
    commands: switch::commands,
    start: |scope| {
        if !(MODE.enabled)(&scope.config) {
            recover(&scope.desktop.display, &scope.paths, &scope.config);
        }
    },
    ..Feature::named("spatial-switch")
};

pub const MODE: Feature = Feature {
    enabled: |config| config.get::<SpatialSettings>().enabled,
    commands: commands::all,
    start: |scope| {
        let mode = scope.service::<Mode>();
        scope.provide(std::rc::Rc::new(commands::KeysOnRows(std::rc::Rc::downgrade(&mode))));
        scope.keep(mode);
    },
    ..Feature::named("spatial")
};
