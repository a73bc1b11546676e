//! The commands that exist while the mode is on.

use std::rc::Weak;

use deskhand_core::{
    Error, Result,
    command::{Arg, ArgType, Call, Caller, Command, Effects},
    icon::Symbol,
    provider::Provider,
    screen::Row,
};
use deskhand_spatial_engine::{Command as Order, Outcome, RowCommand};
use serde_json::Value;

use crate::{
    Mode,
    actions::{self, Action, Deed, SET_LAYOUT},
    overview, wire,
};

pub const EDIT_LAYOUT: &str = "layout.edit";

pub fn all() -> Vec<Command> {
    let set_layout = Command::new(SET_LAYOUT, "Set Layout", Effects::CHANGES, async |call| {
        let (mode, id) = (Mode::ready(&call.host).await?, call.args.text("id").trim().to_owned());
        wire::answer(&mode, mode.run(Order::Row(None, RowCommand::SetLayout(id))).await?)
    });
    let edit_layout =
        Command::new(EDIT_LAYOUT, "Draw Layout", Effects::OPENS_SCREEN, async |call| {
            call.host.palette().hide();
            Mode::ready(&call.host).await?.edit_layout(call.args.text("name").trim())
        });
    let mut all: Vec<_> = actions::all().into_iter().map(of_action).collect();
    all.push(
        set_layout.arg(Arg::required("id", "Layout", ArgType::Text)).icon(Symbol::LayoutDashboard),
    );
    all.push(
        edit_layout
            .arg(Arg::required("name", "Name", ArgType::Text))
            .icon(Symbol::PencilRuler)
            .keywords(&["zones", "edit"]),
    );
    all.extend(wire::commands());
    all
}

fn of_action(Action { id, title, deed, symbol, .. }: Action) -> Command {
    let effects =
        if matches!(deed, Deed::Overview) { Effects::OPENS_SCREEN } else { Effects::CHANGES };
    let command =
        Command::new(id, title, effects, async move |call| perform(call, deed.clone()).await);
    match symbol {
        Some(symbol) => command.icon(symbol).keywords(&["spatial"]),
        None => command.unlisted(),
    }
}

async fn perform(call: Call, deed: Deed) -> Result<Value> {
    let (mode, palette) = (Mode::ready(&call.host).await?, call.host.palette());
    let outcome = match deed {
        Deed::Run(order) => {
            if matches!(call.caller, Caller::Key) && palette.is_visible() {
                palette.hide();
            }
            mode.run(order).await?
        }
        Deed::Overview => overview::open(&mode, &call),
        Deed::StepApp(step) => overview::step_app(&mode, &call, step).await?,
        Deed::Map => {
            mode.with_shell(|shell| shell.shows_map ^= true);
            Outcome::Done
        }
        Deed::CheatSheet => {
            mode.with_shell(|shell| shell.shows_sheet ^= true);
            Outcome::Done
        }
    };
    wire::answer(&mode, outcome)
}

pub fn unknown_layout(known: &[deskhand_spatial_engine::Layout]) -> Error {
    let ids: Vec<_> = known.iter().map(|layout| layout.id.as_str()).collect();
    Error::failed(format!("There is no such layout. Use one of `{}`", ids.join("`, `")))
}

/// Shows each command's key in the root search.
pub struct KeysOnRows(pub Weak<Mode>);

impl Provider for KeysOnRows {
    fn decorate(&self, command: &Command, row: &mut Row) {
        let own = || Some(self.0.upgrade()?.keymap().chord_of(&command.id)?.to_string());
        row.key = row.key.take().or_else(own);
    }
}
