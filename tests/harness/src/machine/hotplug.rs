//! Keyboards that come and go.

use std::{os::unix::net::UnixStream, process::Command};

use serde_json::{Value, json};
use wayland_client::Connection;

use super::{Machine, evdev::Device, keyboard::Keyboard};
use crate::{OrFail, Result, keyboard::parse_events, process::output_of, require, wait::poll};

const NAME: &str = "QEMU Virtio Keyboard";

/// It stays plugged in until [`Self::unplug`].
pub struct PluggedKeyboard<'a> {
    machine: &'a Machine,
    keyboard: Keyboard,
    socket: &'static str,
    serial: String,
}

impl PluggedKeyboard<'_> {
    /// Like [`crate::Session::play`].
    #[track_caller]
    pub fn play(&self, events: &str) {
        let play = |events: Vec<_>| self.keyboard.play(&events, || self.machine.catch_up());
        parse_events(events).and_then(play).or_fail("play keys");
    }

    /// Like [`Machine::is_keyboard_grabbed`].
    #[track_caller]
    pub fn is_grabbed(&self) -> bool {
        self.keyboard.is_grabbed().or_fail("ask whether the keyboard is grabbed")
    }

    /// Returns when the device is gone, for sway too.
    #[track_caller]
    pub fn unplug(self) {
        self.try_unplug().or_fail("unplug a keyboard");
    }

    fn try_unplug(&self) -> Result<()> {
        let listed = self.machine.listed_keyboards();
        self.machine.monitor.execute("device_del", json!({ "id": self.serial }))?;
        let is_gone = || {
            Device::find("uniq", &self.serial).is_none()
                && (listed.is_none() || self.machine.listed_keyboards() < listed)
        };
        poll(|| is_gone().then_some(())).ok_or("it never went away")?;
        self.machine.free_sockets.borrow_mut().push(self.socket);
        Ok(())
    }
}

impl Machine {
    /// Plugs in another keyboard, and returns when sway, if it runs, lists it.
    #[track_caller]
    pub fn plug_keyboard(&self) -> PluggedKeyboard<'_> {
        self.try_plug_keyboard().or_fail("plug in a keyboard")
    }

    fn try_plug_keyboard(&self) -> Result<PluggedKeyboard<'_>> {
        let socket = self.free_sockets.borrow_mut().pop().ok_or("every socket is taken")?;
        let serial = format!("keyboard-{}", self.plugged.replace(self.plugged.get() + 1));
        let listed = self.listed_keyboards();
        let device = json!({
            "driver": "virtio-keyboard-pci", "id": serial, "serial": serial, "display": socket,
        });
        self.monitor.execute("device_add", device)?;
        let keyboard = Keyboard::plugged(&self.monitor, socket, &serial)?;
        poll(|| (listed.is_none() || self.listed_keyboards() > listed).then_some(()))
            .ok_or("sway never listed it")?;
        Ok(PluggedKeyboard { machine: self, keyboard, socket, serial })
    }

    /// How many plugged keyboards sway has, if it runs.
    fn listed_keyboards(&self) -> Option<usize> {
        let mut swaymsg = Command::new(require("swaymsg"));
        swaymsg.arg("--socket").arg(&self.sway.borrow().as_ref()?.ipc);
        let answer = output_of(swaymsg.args(["--raw", "--type", "get_inputs"]), b"").ok()?;
        let inputs: Vec<Value> = serde_json::from_slice(&answer).ok()?;
        Some(inputs.iter().filter(|it| it["name"] == NAME && it["type"] == "keyboard").count())
    }

    /// Returns when sway, if it runs, has read what its devices have sent.
    pub(super) fn catch_up(&self) -> Result<()> {
        if let Some(sway) = &*self.sway.borrow()
            && let Ok(socket) = UnixStream::connect(&sway.wayland)
        {
            Connection::from_socket(socket)?.roundtrip()?;
        }
        Ok(())
    }
}
