//! The recorder as an X11 client.

use std::{sync::Arc, thread};

use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{
        Event,
        xkb::{self, BoolCtrl, ConnectionExt as _, PerClientFlag},
        xproto::{
            AtomEnum, ConnectionExt as _, CreateWindowAux, EventMask, InputFocus, PropMode,
            WindowClass,
        },
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use super::{Client, Log};
use crate::{Result, keyboard::XKB_OFFSET};

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_WM_NAME,
        UTF8_STRING,
    }
}

pub(super) struct Window {
    connection: Arc<RustConnection>,
    id: u32,
    atoms: Atoms,
}

impl Window {
    pub fn open(display: &str, app_id: &str, title: &str, log: Arc<Log>) -> Result<Self> {
        let (connection, screen) = RustConnection::connect(Some(display))?;
        make_repeats_detectable(&connection)?;
        let screen = &connection.setup().roots[screen];
        let events = EventMask::KEY_PRESS
            | EventMask::KEY_RELEASE
            | EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::ENTER_WINDOW
            | EventMask::POINTER_MOTION
            | EventMask::STRUCTURE_NOTIFY;
        let values = CreateWindowAux::new().background_pixel(screen.white_pixel).event_mask(events);
        let (id, kind) = (connection.generate_id()?, WindowClass::INPUT_OUTPUT);
        connection.create_window(0, id, screen.root, 0, 0, 400, 300, 0, kind, 0, &values)?;
        let atoms = Atoms::new(&connection)?.reply()?;

        let window = Self { connection: Arc::new(connection), id, atoms };
        window.set(AtomEnum::WM_CLASS, AtomEnum::STRING, &format!("{app_id}\0{app_id}\0"))?;
        window.set_title(title)?;
        window.connection.map_window(id)?.check()?;
        let connection = window.connection.clone();
        thread::spawn(move || record(&connection, &log));
        Ok(window)
    }

    /// For a desktop with no window manager to give it.
    pub fn take_focus(&self) -> Result<()> {
        let revert = InputFocus::POINTER_ROOT;
        Ok(self.connection.set_input_focus(revert, self.id, CURRENT_TIME)?.check()?)
    }

    fn set(&self, name: impl Into<u32>, kind: impl Into<u32>, text: &str) -> Result<()> {
        let (mode, bytes) = (PropMode::REPLACE, text.as_bytes());
        Ok(self.connection.change_property8(mode, self.id, name, kind, bytes)?.check()?)
    }
}

/// Otherwise a repeat looks like a release and a press.
fn make_repeats_detectable(connection: &RustConnection) -> Result<()> {
    connection.xkb_use_extension(1, 0)?.reply()?;
    let (device, flag) = (xkb::ID::USE_CORE_KBD.into(), PerClientFlag::DETECTABLE_AUTO_REPEAT);
    let none = BoolCtrl::default();
    connection.xkb_per_client_flags(device, flag, flag, none, none, none)?.reply()?;
    Ok(())
}

fn record(connection: &RustConnection, log: &Log) {
    while let Ok(event) = connection.wait_for_event() {
        match event {
            Event::KeyPress(key) => log.key(u32::from(key.detail) - XKB_OFFSET, true),
            Event::KeyRelease(key) => log.key(u32::from(key.detail) - XKB_OFFSET, false),
            Event::ButtonPress(button) => log.button(button.detail.into(), true),
            Event::ButtonRelease(button) => log.button(button.detail.into(), false),
            Event::EnterNotify(at) => log.motion(at.event_x.into(), at.event_y.into()),
            Event::MotionNotify(at) => log.motion(at.event_x.into(), at.event_y.into()),
            Event::DestroyNotify(_) => return,
            _ => {}
        }
    }
}

impl Client for Window {
    fn set_title(&self, title: &str) -> Result<()> {
        self.set(self.atoms._NET_WM_NAME, self.atoms.UTF8_STRING, title)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // This also ends the thread. The server may be gone already.
        let _ = self.connection.destroy_window(self.id);
        let _ = self.connection.flush();
    }
}
