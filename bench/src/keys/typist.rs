//! One client that both plays the physical keyboard and has the focus.

use std::{
    thread,
    time::{Duration, Instant},
};

use deskhand_harness::{Session, wait_until};
use x11rb::{
    CURRENT_TIME, NONE,
    connection::{Connection, RequestConnection},
    protocol::{
        Event,
        xinput::{self, ConnectionExt as _},
        xproto::{ConnectionExt as _, CreateWindowAux, EventMask, WindowClass},
        xtest::ConnectionExt as _,
    },
    rust_connection::RustConnection,
};

/// Long enough for everything to go back to sleep.
const BETWEEN_PRESSES: Duration = Duration::from_millis(3);

pub struct Typist {
    connection: RustConnection,
    keyboard: u8,
    first_event: u8,
}

pub fn physical_keyboard(connection: &RustConnection) -> u16 {
    connection.xinput_xi_query_version(2, 2).expect("XInput");
    let devices = connection.xinput_xi_query_device(xinput::Device::ALL).expect("XInput").reply();
    let found =
        devices.expect("the devices").infos.into_iter().find(|it| it.name == b"Xvfb keyboard");
    found.expect("Xvfb's keyboard").deviceid
}

impl Typist {
    pub fn new(session: &Session) -> Self {
        let (connection, screen) =
            RustConnection::connect(Some(&session.var("DISPLAY"))).expect("the display");
        let (root, window) =
            (connection.setup().roots[screen].root, connection.generate_id().expect("an id"));
        let keys = CreateWindowAux::new().event_mask(EventMask::KEY_PRESS | EventMask::KEY_RELEASE);
        connection
            .create_window(0, window, root, 0, 0, 300, 200, 0, WindowClass::INPUT_OUTPUT, 0, &keys)
            .expect("a window");
        connection.map_window(window).expect("a window");
        let keyboard = physical_keyboard(&connection) as u8;
        wait_until("the focus", || session.focused_window().is_some());
        let extension = connection.extension_information(xinput::X11_EXTENSION_NAME).ok().flatten();
        Self { first_event: extension.expect("XInput").first_event, connection, keyboard }
    }

    pub fn time(&self, keycode: u8) -> Duration {
        thread::sleep(BETWEEN_PRESSES);
        let start = Instant::now();
        self.send(xinput::DEVICE_KEY_PRESS_EVENT, keycode);
        while !matches!(self.next(), Event::KeyPress(_)) {}
        let time = start.elapsed();
        self.send(xinput::DEVICE_KEY_RELEASE_EVENT, keycode);
        while !matches!(self.next(), Event::KeyRelease(_)) {}
        time
    }

    fn send(&self, kind: u8, keycode: u8) {
        let (kind, connection) = (self.first_event + kind, &self.connection);
        connection
            .xtest_fake_input(kind, keycode, CURRENT_TIME, NONE, 0, 0, self.keyboard)
            .expect("XTEST");
        connection.flush().expect("the display");
    }

    fn next(&self) -> Event {
        self.connection.wait_for_event().expect("the display")
    }
}
