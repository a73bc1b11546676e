//! What the watchdog and `deskhand recover` do, each time on a new connection.

use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::{
        xproto::{self, ConnectionExt as _, CreateWindowAux, WindowClass},
        xtest::ConnectionExt as _,
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use super::{locker::is_grabbed, spare_keys::assign};
use crate::server::{XResult, connect};

fn on_display<T>(
    display: &str,
    work: impl FnOnce(&RustConnection, xproto::Window) -> XResult<T>,
) -> Option<T> {
    let (connection, screen) = connect(display).ok()?;
    work(&connection, connection.setup().roots[screen].root).ok()
}

/// What was pressed through XTEST stays down when its client goes.
pub fn release_keys(display: &str, spare_keycodes: &[u8]) {
    on_display(display, |connection, root| {
        let release =
            |kind, detail| connection.xtest_fake_input(kind, detail, CURRENT_TIME, NONE, 0, 0, 0);
        let keys = connection.query_keymap()?.reply()?.keys;
        for keycode in (0..=u8::MAX).filter(|it| keys[usize::from(it / 8)] & 1 << (it % 8) != 0) {
            release(xproto::KEY_RELEASE_EVENT, keycode)?;
        }
        let buttons = u16::from(connection.query_pointer(root)?.reply()?.mask) >> 7;
        for button in (1..=3).filter(|button| buttons & 1 << button != 0) {
            release(xproto::BUTTON_RELEASE_EVENT, button)?;
        }
        for keycode in spare_keycodes {
            if connection
                .get_keyboard_mapping(*keycode, 1)?
                .reply()?
                .keysyms
                .iter()
                .any(|it| *it != 0)
            {
                assign(connection, *keycode, 0)?;
            }
        }
        Ok(connection.sync()?)
    });
}

/// As it is from a hotkey's press until the daemon has answered it.
pub fn is_keyboard_held(display: &str) -> bool {
    let ask = |connection: &RustConnection, root| {
        let (window, plain) = (connection.generate_id()?, CreateWindowAux::new());
        connection.create_window(
            0,
            window,
            root,
            0,
            0,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &plain,
        )?;
        is_grabbed(connection, window)
    };
    on_display(display, ask).unwrap_or_default()
}
