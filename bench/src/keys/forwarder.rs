//! The floor for any remapper: it grabs the keyboard, sends each key on, and does nothing else.

use std::error::Error;

use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::{
        Event,
        xinput::{ConnectionExt as _, GrabOwner, XIEventMask},
        xproto::{GrabMode, KEY_PRESS_EVENT, KEY_RELEASE_EVENT},
        xtest::ConnectionExt as _,
    },
    rust_connection::RustConnection,
};

pub const FLAG: &str = "--forward";

pub fn forward() -> Result<(), Box<dyn Error>> {
    let (connection, screen) = RustConnection::connect(None)?;
    let (root, keyboard) =
        (connection.setup().roots[screen].root, super::typist::physical_keyboard(&connection));
    let (keys, mode) =
        ([(XIEventMask::KEY_PRESS | XIEventMask::KEY_RELEASE).into()], GrabMode::ASYNC);
    connection
        .xinput_xi_grab_device(
            root,
            CURRENT_TIME,
            NONE,
            keyboard,
            mode,
            mode,
            GrabOwner::NO_OWNER,
            &keys,
        )?
        .reply()?;
    loop {
        let (kind, key) = match connection.wait_for_event()? {
            Event::XinputKeyPress(key) => (KEY_PRESS_EVENT, key),
            Event::XinputKeyRelease(key) => (KEY_RELEASE_EVENT, key),
            _ => continue,
        };
        connection.xtest_fake_input(kind, key.detail as u8, CURRENT_TIME, NONE, 0, 0, 0)?;
        connection.flush()?;
    }
}
