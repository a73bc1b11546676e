//! A keyboard of the machine: QEMU presses its keys, and the kernel's own driver reports them.

use serde_json::json;

use super::{evdev::Device, monitor::Monitor};
use crate::{Result, keyboard::name_of, wait::poll};

const BUILT_IN: &str = "isa0060/serio0/input0";
const PAUSE: u32 = 119;
/// The kernel keeps about 20 key events for a reader, and then drops them all.
const MOST_UNREAD_EVENTS: usize = 8;

/// QEMU's number for each key whose evdev code is another.
#[rustfmt::skip]
const NUMBERS: &[(u32, u32)] = &[
    (89, 0x73), (92, 0x79), (93, 0x70), (94, 0x7b), (96, 0x9c), (97, 0x9d), (98, 0xb5), (99, 0xb7),
    (100, 0xb8), (102, 0xc7), (103, 0xc8), (104, 0xc9), (105, 0xcb), (106, 0xcd), (107, 0xcf),
    (108, 0xd0), (109, 0xd1), (110, 0xd2), (111, 0xd3), (113, 0xa0), (114, 0xae), (115, 0xb0),
    (PAUSE, 0xc6), (124, 0x7d), (125, 0xdb), (126, 0xdc), (127, 0xdd), (163, 0x99), (164, 0xa2),
    (165, 0x90), (166, 0xa4),
];

pub(crate) struct Keyboard {
    monitor: Monitor,
    /// `None` for the built-in one.
    socket: Option<&'static str>,
    device: Device,
}

impl Keyboard {
    pub(super) fn built_in(monitor: &Monitor) -> Result<Self> {
        let device = poll(|| Device::find("phys", BUILT_IN)).ok_or("there is no PS/2 keyboard")?;
        Ok(Self { monitor: monitor.clone(), socket: None, device })
    }

    pub(super) fn plugged(monitor: &Monitor, socket: &'static str, serial: &str) -> Result<Self> {
        let device = poll(|| Device::find("uniq", serial)).ok_or("the kernel never found it")?;
        Ok(Self { monitor: monitor.clone(), socket: Some(socket), device })
    }

    /// `catch_up` returns when the compositor has read what was played so far.
    pub fn play(
        &self,
        events: &[(u32, bool)],
        mut catch_up: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        events.chunks(MOST_UNREAD_EVENTS).try_for_each(|events| {
            events.iter().try_for_each(|&(code, down)| self.key(code, down))?;
            catch_up()
        })
    }

    pub fn is_grabbed(&self) -> Result<bool> {
        self.device.is_grabbed()
    }

    pub fn caps_lock_light(&self) -> Result<bool> {
        self.device.caps_lock_light()
    }

    /// Waits until the kernel has the event, since QEMU drops what overflows its queue of 16 bytes.
    fn key(&self, code: u32, down: bool) -> Result<()> {
        let key = json!({ "down": down, "key": { "type": "number", "data": number_of(code)? } });
        self.monitor.send_input(self.socket, "key", key)?;
        // On PS/2, Pause sends its release along with its press.
        let down = down && !(code == PAUSE && self.socket.is_none());
        poll(|| (self.device.is_down(code).ok()? == down).then_some(()))
            .ok_or_else(|| format!("{} never reached the kernel", name_of(code)).into())
    }
}

fn number_of(code: u32) -> Result<u32> {
    if matches!(code, 1..=83 | 86..=88) {
        return Ok(code);
    }
    let found = NUMBERS.iter().find(|(known, _)| *known == code);
    Ok(found.ok_or_else(|| format!("QEMU's keyboards have no key {}", name_of(code)))?.1)
}
