//! Window commands, custom sizes, saved layouts and rooms. `deskhand-frames` says where windows go, and
//! a `Desk` takes them there.

mod apps;
mod desk;
mod layouts;
mod moves;
mod named;
mod presets;
mod rooms;
mod sizes;
#[cfg(test)]
mod tests;

use deskhand_core::{
    Feature, Scope,
    command::{Call, Caller, Command, Kind},
    config::{Declaration, Flaw, Review, Settings},
    palette::Notice,
};
use deskhand_frames::Cycle;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

pub use crate::rooms::LEAVE as LEAVE_ROOM;
use crate::{layouts::SavedLayout, named::Named, rooms::Room, sizes::CustomSize};

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<WindowSettings>()],
    enabled: |config| config.get::<WindowSettings>().enabled,
    commands,
    id_prefixes: &[CustomSize::RECORDS.prefix, SavedLayout::RECORDS.prefix, Room::RECORDS.prefix],
    start,
    ..Feature::named(WindowSettings::TABLE)
};

const KIND: &Kind = &Kind {
    id: "window",
    label: "Window Management",
    verb: "Run Command",
    section: "Window Management",
    section_order: 95,
    tie_order: 25,
};

/// Window commands, saved layouts and rooms.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct WindowSettings {
    /// Whether they have rows and keys, and can be run at all.
    enabled: bool,
    /// Pixels between windows, and around them. Spatial mode uses its own.
    gap: f64,
    /// What repeating the command of a half does.
    cycle: Cycle,
    /// Without it they keep their keys, and have no rows.
    show_in_palette: bool,
    /// Sizes of your own.
    sizes: Vec<CustomSize>,
    /// Places for several apps at once.
    layouts: Vec<SavedLayout>,
    /// Sets of windows, each shown with all others put away.
    rooms: Vec<Room>,
}

impl Default for WindowSettings {
    fn default() -> Self {
        let (cycle, sizes, layouts, rooms) = Default::default();
        Self { enabled: true, gap: 0.0, cycle, show_in_palette: true, sizes, layouts, rooms }
    }
}

impl Settings for WindowSettings {
    const TABLE: &str = "windows";

    fn review(config: &Review) -> Vec<Flaw> {
        let Self { sizes, layouts, rooms, .. } = config.get::<Self>();
        [named::flaws(config, &sizes), named::flaws(config, &layouts), named::flaws(config, &rooms)]
            .concat()
    }
}

fn commands() -> Vec<Command> {
    let all = [
        moves::commands(),
        vec![presets::command()],
        sizes::commands(),
        layouts::commands(),
        rooms::commands(),
    ];
    all.into_iter().flatten().map(|command| of_feature(command, KIND)).collect()
}

fn of_feature(mut command: Command, kind: &'static Kind) -> Command {
    command.kind = kind;
    command.shown = |config| config.get::<WindowSettings>().show_in_palette;
    command.served_if(|desktop| desktop.display.arranging.can_arrange())
}

fn start(scope: &Scope) {
    if scope.desktop.display.arranging.can_arrange() {
        scope.keep(scope.service::<moves::Mover>());
        scope.keep(scope.service::<desk::Refusals>());
        sizes::start(scope);
        layouts::start(scope);
        rooms::start(scope);
    }
}

/// Why nothing was done, if so.
type Outcome = Result<(), &'static str>;

/// Somebody at the keyboard is told the reason, and a script gets it.
fn answer(call: &Call, outcome: Outcome) -> Value {
    let Err(reason) = outcome else { return json!({ "outcome": "ok" }) };
    if !matches!(call.caller, Caller::Client(_)) {
        call.host.palette().notify(Notice::neutral(reason));
    }
    json!({ "outcome": "noop", "reason": reason })
}
