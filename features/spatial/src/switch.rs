//! Switching the mode on and off, and what is asked of it from outside.

use deskhand_core::{
    Host, Result,
    command::{Arg, ArgType, Call, Command, Effects},
    config::{Config, LiveConfig, Settings},
    icon::Symbol,
    palette::Notice,
    paths::Paths,
};
use deskhand_desktop::{Claim, Display, Finding, Purpose};
use deskhand_services::{Placement, recover_windows};
use serde_json::{Value, json};

use crate::{Mode, SpatialSettings, import, keymap::Keymap};

pub const SUSPEND: &str = "spatial.suspend";
const SUBJECT: &str = "Spatial mode";

pub fn commands() -> Vec<Command> {
    let toggle = Command::new("spatial.toggle", "Toggle Spatial Mode", Effects::CHANGES, toggle)
        .arg(Arg::optional("enabled", "Enabled", ArgType::Boolean).without_field())
        .icon(Symbol::LayoutDashboard)
        .keywords(&["tiling", "workspaces", "windows"])
        .served_if(|desktop| desktop.display.arranging.can_arrange());
    let suspend = Command::new(SUSPEND, "Suspend Spatial Mode", Effects::CHANGES, async |call| {
        let was_on = call.host.config.get::<SpatialSettings>().enabled;
        call.host.config.hold(SpatialSettings::TABLE, "enabled", false.into());
        Ok(was_on)
    });
    vec![toggle, suspend.for_scripts(), import::command()]
}

async fn toggle(Call { host, args, .. }: Call) -> Result<Value> {
    let is_on = args.boolean("enabled").unwrap_or(!host.config.get::<SpatialSettings>().enabled);
    // Where it cannot work, the config is left as it is.
    let _hold = is_on.then(|| host.service::<Placement>().hold(Purpose::Tiling)).transpose()?;
    let edited = host
        .service::<LiveConfig>()
        .edit(&[SpatialSettings::TABLE, "enabled"], move |_| Some(is_on.into()))
        .await;
    host.config.hold(SpatialSettings::TABLE, "enabled", is_on.into());
    let mut news = format!("Spatial mode is {}", if is_on { "on" } else { "off" });
    if let Err(error) = edited {
        news += &format!(" until Deskhand ends. {error}");
    }
    if is_on {
        let mode = Mode::ready(&host).await?;
        news.extend(
            mode.keymap()
                .chord_of("spatial.keys")
                .map(|it| format!(". {} shows its keys", it.to_string().replace("Slash", "/"))),
        );
    }
    host.palette().notify(Notice::success(news));
    Ok(json!({ "enabled": is_on }))
}

/// Undoes what a daemon has left that ended with its watchdog. Says whether there was any.
pub fn recover(display: &Display, paths: &Paths, config: &Config) -> bool {
    let was_needed = recover_windows(paths, display.arranging.as_ref());
    if was_needed {
        // sway keeps a client's bindings, and only a claim knows how to undo them.
        display
            .keyboard
            .claim(&Claim { chords: Keymap::of(&config.get()).chords(), swipes: false });
        display.keyboard.claim(&Claim::default());
    }
    was_needed
}

pub async fn diagnose(host: &Host) -> Vec<Finding> {
    if !host.desktop.display.arranging.can_arrange() {
        return vec![Finding::fails(
            SUBJECT,
            "this compositor does not let Deskhand place windows",
            "Use GNOME, KDE, sway or an X11 session",
        )];
    }
    if !host.config.get::<SpatialSettings>().enabled {
        return vec![Finding::works(SUBJECT, "off; `deskhand run spatial.toggle` switches it on")];
    }
    match Mode::ready(host).await {
        Ok(mode) => {
            let taken: Vec<_> = mode
                .clashes()
                .iter()
                .filter(|it| it.is_won)
                .map(|it| it.chord.to_string())
                .collect();
            let taken = (!taken.is_empty())
                .then(|| format!("taken from the desktop while it is on: {}", taken.join(", ")));
            let mut findings = vec![Finding::works(SUBJECT, "on")];
            findings.extend(taken.map(|taken| Finding::works("Spatial keys", taken)));
            findings.extend(
                mode.problems().into_iter().map(|(cause, fix)| Finding::fails(SUBJECT, cause, fix)),
            );
            findings
        }
        Err(error) => {
            let (cause, fix) = error.cause_and_fix();
            vec![Finding::fails(SUBJECT, cause, fix)]
        }
    }
}
