//! A keyboard and a pointer that stay plugged into a Wayland compositor.
//!
//! A tool that plugs one in for each call loses its first key, because clients have not yet heard
//! of the new device.

use std::{
    io::Write,
    os::{fd::AsFd, unix::net::UnixStream},
    path::Path,
    time::Instant,
};

use wayland_client::{
    Connection, EventQueue, delegate_noop,
    globals::registry_queue_init,
    protocol::{
        wl_keyboard::KeymapFormat,
        wl_pointer::{Axis, AxisSource, ButtonState},
        wl_seat::WlSeat,
    },
};
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::{
    zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1,
    zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1,
};
use wayland_protocols_wlr::virtual_pointer::v1::client::{
    zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1,
    zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1,
};

use super::Button;
use crate::{
    Result,
    keyboard::{Keymap, Modifiers},
};

/// libinput's distance for one notch of a wheel.
const NOTCH: f64 = 15.0;
/// A longer queue could fill the socket, which Wayland treats as fatal.
const MOST_QUEUED_KEYS: u32 = 128;

struct Deaf;

crate::ignore_registry!(Deaf);
delegate_noop!(Deaf: ignore WlSeat);
delegate_noop!(Deaf: ZwpVirtualKeyboardManagerV1);
delegate_noop!(Deaf: ZwpVirtualKeyboardV1);
delegate_noop!(Deaf: ZwlrVirtualPointerManagerV1);
delegate_noop!(Deaf: ZwlrVirtualPointerV1);

pub(super) struct VirtualInput {
    queue: EventQueue<Deaf>,
    keyboard: Option<ZwpVirtualKeyboardV1>,
    pointer: ZwlrVirtualPointerV1,
    keymap: Keymap,
    plugged_in: Instant,
    queued_keys: u32,
}

impl VirtualInput {
    /// Beside real keyboards a virtual one is left out, since its keymap would replace theirs.
    pub fn connect(socket: &Path, with_keyboard: bool) -> Result<Self> {
        let connection = Connection::from_socket(UnixStream::connect(socket)?)?;
        let (globals, queue) = registry_queue_init(&connection)?;
        let handle = queue.handle();
        let seat: WlSeat = globals.bind(&handle, 1..=1, ())?;
        let keyboards: ZwpVirtualKeyboardManagerV1 = globals.bind(&handle, 1..=1, ())?;
        let pointers: ZwlrVirtualPointerManagerV1 = globals.bind(&handle, 1..=1, ())?;
        let mut input = Self {
            keyboard: with_keyboard.then(|| keyboards.create_virtual_keyboard(&seat, &handle, ())),
            pointer: pointers.create_virtual_pointer(Some(&seat), &handle, ()),
            queue,
            keymap: Keymap::new("us")?,
            plugged_in: Instant::now(),
            queued_keys: 0,
        };
        if with_keyboard {
            input.send_keymap()?;
        }
        input.sync()?;
        Ok(input)
    }

    pub fn set_layouts(&mut self, layouts: &str) -> Result<()> {
        self.keymap = Keymap::new(layouts)?;
        self.send_keymap()
    }

    pub fn lock_group(&mut self, group: u32) -> Result<()> {
        self.keymap.lock_group(group);
        self.send_modifiers()
    }

    pub fn key(&mut self, code: u32, down: bool) -> Result<()> {
        self.keyboard()?.key(self.now(), code, down.into());
        // The compositor does not work out a virtual keyboard's modifiers from its keys.
        let before = self.keymap.modifiers();
        self.keymap.update(code, down);
        if self.keymap.modifiers() != before {
            self.send_modifiers()?;
        }
        self.queued_keys += 1;
        if self.queued_keys >= MOST_QUEUED_KEYS {
            self.sync()?;
        }
        Ok(())
    }

    /// Moves to a place in a rectangle of that size, which stands for all outputs together.
    pub fn move_pointer(&self, (x, y): (u32, u32), (width, height): (u32, u32)) {
        self.pointer.motion_absolute(self.now(), x, y, width, height);
        self.pointer.frame();
    }

    pub fn button(&self, button: Button, down: bool) {
        let code = match button {
            Button::Left => 0x110,
            Button::Right => 0x111,
            Button::Middle => 0x112,
        };
        let state = if down { ButtonState::Pressed } else { ButtonState::Released };
        self.pointer.button(self.now(), code, state);
        self.pointer.frame();
    }

    pub fn scroll_one_notch(&self, down: bool) {
        let notches = if down { 1 } else { -1 };
        self.pointer.axis_source(AxisSource::Wheel);
        self.pointer.axis_discrete(
            self.now(),
            Axis::VerticalScroll,
            NOTCH * f64::from(notches),
            notches,
        );
        self.pointer.frame();
    }

    pub fn sync(&mut self) -> Result<()> {
        self.queued_keys = 0;
        self.queue.roundtrip(&mut Deaf)?;
        Ok(())
    }

    fn send_keymap(&mut self) -> Result<()> {
        let text = self.keymap.text();
        let mut file = tempfile::tempfile()?;
        file.write_all(&text)?;
        self.keyboard()?.keymap(KeymapFormat::XkbV1.into(), file.as_fd(), text.len().try_into()?);
        self.sync()
    }

    fn send_modifiers(&self) -> Result<()> {
        let Modifiers { depressed, latched, locked, group } = self.keymap.modifiers();
        self.keyboard()?.modifiers(depressed, latched, locked, group);
        Ok(())
    }

    fn keyboard(&self) -> Result<&ZwpVirtualKeyboardV1> {
        Ok(self.keyboard.as_ref().ok_or("there is no virtual keyboard")?)
    }

    fn now(&self) -> u32 {
        self.plugged_in.elapsed().as_millis() as u32
    }
}
