//! The frame's own commands and settings.

use serde_json::json;

use crate::{
    Error, Feature,
    command::{Arg, ArgType, Call, Command, Effects, Grants},
    config::{CommandSettings, Declaration, PaletteSettings},
    icon::Symbol,
    link,
    palette::Notice,
};

pub const TOGGLE: &str = "palette.toggle";
pub const SEARCH: &str = "palette.search";
pub const LIST_COMMANDS: &str = "deskhand.commands";
pub const STREAM_EVENTS: &str = "deskhand.events";
pub const OPEN_LINK: &str = "link.open";

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<PaletteSettings>(), Declaration::of::<CommandSettings>()],
    commands,
    start: |scope| scope.keep(scope.service::<Grants>()),
    ..Feature::named("palette")
};

fn commands() -> Vec<Command> {
    vec![
        Command::new(TOGGLE, "Toggle Palette", Effects::OPENS_SCREEN, async |call| {
            call.host.palette().toggle();
            Ok(())
        })
        .unlisted(),
        Command::new(SEARCH, "Search", Effects::OPENS_SCREEN, async |call| {
            call.host.palette().search(call.args.text("query"));
            Ok(())
        })
        .arg(Arg::optional("query", "Query", ArgType::Text))
        .unlisted(),
        Command::new("palette.hide", "Hide Palette", Effects::CHANGES, async |call| {
            call.host.palette().hide();
            Ok(())
        })
        .unlisted(),
        Command::new("palette.state", "Describe Palette", Effects::READS_PRIVATE, async |call| {
            let mut state = call.host.palette().state();
            let context = call.host.desktop.display.remapping.context();
            state["has_keyboard"] = context.palette_has_keyboard.into();
            Ok(state)
        })
        .for_scripts(),
        Command::new(LIST_COMMANDS, "List Commands", Effects::empty(), async |call| {
            call.host.loaded().await;
            let mut commands = call.host.commands.all();
            commands.sort_unstable_by(|a, b| a.id.cmp(&b.id));
            let described = commands.iter().map(
                |command| json!({ "id": command.id, "title": command.title, "args": command.args }),
            );
            Ok(described.collect::<Vec<_>>())
        })
        .for_scripts(),
        Command::new(STREAM_EVENTS, "Stream Events", Effects::READS_PRIVATE, stream_events)
            .for_scripts(),
        Command::new(OPEN_LINK, "Open Link", Effects::RUNS_ANYTHING, async |call| {
            link::follow(&call.host, call.args.text("url")).await
        })
        .arg(Arg::required("url", "Link", ArgType::Text))
        .for_scripts(),
        Command::new("link.revoke-all", "Forget Allowed Links", Effects::CHANGES, async |call| {
            call.host.service::<Grants>().revoke_all();
            call.host.palette().notify(Notice::success("Links will ask again"));
            Ok(())
        })
        .icon(Symbol::Unlink)
        .keywords(&["deeplink", "revoke"]),
    ]
}

async fn stream_events(call: Call) -> crate::Result<()> {
    let events = call.host.events.listen();
    let forward = async {
        call.stream(json!({ "event": "ready" })).await?;
        while let Ok(event) = events.recv().await {
            call.stream(event).await?;
        }
        Err(Error::failed("Events came faster than they were read"))
    };
    call.unless_cancelled(forward).await
}
