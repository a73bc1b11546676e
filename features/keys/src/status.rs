//! How the engine is doing, for scripts, the console and `deskhand doctor`.

use deskhand_core::Host;
use deskhand_desktop::{Finding, Hold};
use deskhand_key_engine::{Mode, focus_path};
use serde_json::{Value, json};

use crate::{KeySettings, Keys, key_thread::State};

const FREE_IT: &str = "Stop the other remapper and run `deskhand run keys.resume`";

pub struct Health {
    /// One word.
    pub state: &'static str,
    pub detail: String,
    pub fix: Option<String>,
}

impl Keys {
    pub fn health(&self) -> Health {
        let state = self.state.borrow();
        let grabbed = self.devices.borrow().iter().filter(|it| it.1 == Hold::Grabbed).count();
        let remapped =
            format!("{grabbed} keyboard{} remapped", if grabbed == 1 { " is" } else { "s are" });
        let paused = (
            "paused",
            "Remapping is paused; hotkeys still work",
            Some("Run `deskhand run keys.resume`"),
        );
        let (state, detail, fix) = match &*state {
            Some(State::Running(Mode::Paused)) => paused,
            None if self.is_paused.get() => paused,
            None if self.host.config.get::<KeySettings>().enabled => {
                ("off", "Nothing needs remapping, so the keyboards are left alone", None)
            }
            None => {
                ("off", "The config has switched it off", Some("Set `enabled = true` under [keys]"))
            }
            Some(State::Running(Mode::Active)) => ("active", remapped.as_str(), None),
            Some(State::Running(Mode::Locked)) => {
                ("locked", "The screen is locked, so only `replace` applies", None)
            }
            Some(State::Away) => ("away", "Another login has the keyboards", None),
            Some(State::Unavailable(reason)) => {
                let (cause, fix) = reason.rsplit_once(". ").unwrap_or((reason, "Try again"));
                ("unavailable", cause, Some(fix))
            }
        };
        Health { state, detail: detail.into(), fix: fix.map(String::from) }
    }

    pub fn status(&self) -> Value {
        let (Health { state, detail, fix }, situation) = (self.health(), self.situation());
        let devices = self.devices.borrow();
        let devices = devices.iter().map(|(device, hold)| {
            let id = format!("{:04x}:{:04x}", device.vendor, device.product);
            json!({ "name": device.name, "id": id, "state": hold })
        });
        json!({
            "state": state,
            "detail": detail,
            "fix": fix,
            "devices": devices.collect::<Vec<_>>(),
            "app": situation.focus.as_ref().map(|focus| &focus.names),
            "path": situation.focus.as_ref().map(|focus| focus_path(focus, &situation.controls)),
            "ime": situation.ime,
            "recording": self.goings.borrow().is_recording,
        })
    }
}

pub fn diagnose(host: &Host) -> Vec<Finding> {
    let keys = host.service::<Keys>();
    let (Health { detail, fix, .. }, devices) = (keys.health(), keys.devices.borrow());
    let taken = devices.iter().filter(|(_, hold)| *hold == Hold::Taken).map(|(device, _)| {
        let detail = format!("another program has grabbed “{}”", device.name);
        Finding::fails("Keyboard", detail, FREE_IT)
    });
    [Finding { subject: "Key engine".into(), detail, fix }].into_iter().chain(taken).collect()
}
