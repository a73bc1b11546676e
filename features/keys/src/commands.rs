use std::{path::Path, time::Duration};

use deskhand_core::{
    Error, Result,
    command::{Arg, ArgType, Call, Caller, Command, Effects},
    icon::Symbol,
    palette::Notice,
    tasks::on_worker,
};
use deskhand_key_engine::Control;
use serde_json::{Value, to_value};

use crate::{
    Keymap, Keys, RESUME, Simulation, inspector,
    key_thread::{Order, State},
    listing,
    screens::{Bindings, Console},
};

/// Making a device and waiting for the desktop to take it up can be slow.
const START_PATIENCE: Duration = Duration::from_secs(5);

pub fn all() -> Vec<Command> {
    let text = |name, title| Arg::optional(name, title, ArgType::Text);
    let looks = Effects::OPENS_SCREEN;
    let mut commands = vec![
        Command::new("console.show", Console::TITLE, looks, async |call| {
            call.open(Console::new(call.host.service()), "");
            Ok(())
        })
        .icon(Symbol::SquareTerminal)
        .keywords(&["log", "debug"]),
        Command::new("keys.list", Bindings::TITLE, looks, list).icon(Symbol::Keyboard).keywords(&[
            "shortcuts",
            "hotkeys",
            "keymap",
        ]),
        Command::new("keys.inspect", "Inspect Keys", Effects::READS_PRIVATE, inspector::inspect)
            .unlinkable()
            .icon(Symbol::Eye),
        Command::new(RESUME, "Resume Key Remapping", Effects::CHANGES, resume).icon(Symbol::Play),
        Command::new("keys.status", "Key Engine Status", Effects::READS_PRIVATE, async |call| {
            let keys = call.host.service::<Keys>();
            keys.catch_up().await;
            Ok(keys.status())
        })
        .for_scripts(),
        Command::new("keys.simulate", "Simulate Keys", Effects::READS_PRIVATE, simulate)
            .arg(Arg::required("input", "Input", ArgType::Text))
            .arg(text("app", "App"))
            .arg(text("config", "Config File"))
            .arg(Arg::optional("times", "Show Times", ArgType::Boolean))
            .for_scripts(),
    ];
    commands.extend(Control::ALL.map(|(control, id)| {
        let (title, icon, effects) = match control {
            Control::StartMacro => {
                ("Start Recording Macro", Symbol::CircleDot, Effects::READS_PRIVATE)
            }
            Control::StopMacro => ("Stop Recording Macro", Symbol::CircleStop, Effects::CHANGES),
            Control::ToggleMacro => {
                ("Toggle Macro Recording", Symbol::CircleDot, Effects::READS_PRIVATE)
            }
            Control::PlayMacro => ("Play Macro", Symbol::CirclePlay, Effects::TYPES),
            Control::ClearMacro => ("Clear Macro", Symbol::Eraser, Effects::CHANGES),
            Control::Pause => ("Pause Key Remapping", Symbol::Pause, Effects::CHANGES),
        };
        let command = Command::new(id, title, effects, async move |call| obey(call, control).await);
        command.icon(icon).unlinkable()
    }));
    commands
}

impl Keys {
    /// Waits for an engine that is just starting, and fails if it does not come to work.
    pub async fn require_engine(&self) -> Result<()> {
        self.until(START_PATIENCE, |keys| *keys.state.borrow() != Some(State::Away)).await;
        self.catch_up().await;
        let health = self.health();
        match (health.state, health.fix) {
            ("active", _) => Ok(()),
            (_, Some(fix)) => Err(Error::failed(format!("{}. {fix}", health.detail))),
            (_, None) => Err(Error::failed(health.detail)),
        }
    }
}

async fn obey(call: Call, control: Control) -> Result<()> {
    let keys = call.host.service::<Keys>();
    match control {
        Control::StartMacro | Control::ToggleMacro => {
            keys.has_macro.set(true);
            keys.switch();
            keys.require_engine().await.inspect_err(|_| keys.has_macro.set(false))?;
        }
        Control::Pause => keys.is_paused.set(true),
        Control::ClearMacro => keys.has_macro.set(false),
        Control::PlayMacro if keys.state.borrow().is_none() => {
            return Err(Error::failed("No macro has been recorded"));
        }
        _ => {}
    }
    // The palette has just been told to go, and the macro is for the window behind it.
    keys.follow_context();
    if matches!(call.caller, Caller::Palette) {
        keys.order(Order::UnrecordPalette);
    }
    keys.order(Order::Control(control));
    keys.catch_up().await;
    keys.switch();
    Ok(())
}

async fn resume(call: Call) -> Result<()> {
    let keys = call.host.service::<Keys>();
    keys.set_paused(false);
    keys.switch();
    keys.catch_up().await;
    if keys.state.borrow().is_some() {
        keys.require_engine().await?;
    }
    call.host.palette().notify(Notice::success(keys.health().detail));
    Ok(())
}

async fn list(call: Call) -> Result<Value> {
    let keys = call.host.service::<Keys>();
    // Of the window that the user was in, rather than of the palette.
    let focus = call.host.desktop.display.remapping.context().focus;
    let situation = keys.situation_with(focus, keys.controls());
    let tables = listing::list(&keys.keymap(), &situation, &call.host.config.lines());
    if matches!(call.caller, Caller::Client(_)) {
        return Ok(to_value(tables)?);
    }
    call.open(Bindings::new(&keys, tables), "");
    Ok(Value::Null)
}

async fn simulate(call: Call) -> Result<String> {
    let keymap = match call.args.text("config") {
        "" => call.host.service::<Keys>().keymap(),
        file => Keymap::of_file(&call.host.config.blank(), Path::new(file))?.0.into(),
    };
    let (rules, ignored) = (keymap.rules.clone(), keymap.ignored_devices.clone());
    let args = call.args;
    on_worker(move || {
        let app = Some(args.text("app")).filter(|app| !app.is_empty());
        let mut simulation =
            Simulation::new(&rules, &ignored, app, args.boolean("times") == Some(true));
        let output = simulation.play(args.text("input"))? + " " + &simulation.finish();
        Ok(output.trim().to_owned())
    })
    .await?
}
