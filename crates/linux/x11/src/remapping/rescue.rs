//! What the watchdog and `deskhand recover` do, each time on a new connection.

use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::{
        xinput::ConnectionExt as _,
        xproto::{self, ConnectionExt as _, CreateWindowAux, WindowClass},
        xtest::ConnectionExt as _,
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use super::{held_keys::keycodes, keyboards::XTEST_KEYBOARD, locker::is_grabbed, spare_keys};
use crate::server::{XResult, connect};

fn on_display<T>(
    display: &str,
    work: impl FnOnce(&RustConnection, xproto::Window) -> XResult<T>,
) -> Option<T> {
    let (connection, screen) = connect(display).ok()?;
    work(&connection, connection.setup().roots[screen].root).ok()
}

/// What was pressed through XTEST stays down when its client goes.
pub(super) fn release_faked_keys(connection: &RustConnection) -> XResult<()> {
    let state = connection.xinput_query_device_state(XTEST_KEYBOARD as u8)?.reply()?;
    for down in state.classes.iter().filter_map(|class| class.data.as_key()) {
        for keycode in keycodes(&down.keys) {
            connection.xtest_fake_input(
                xproto::KEY_RELEASE_EVENT,
                keycode,
                CURRENT_TIME,
                NONE,
                0,
                0,
                0,
            )?;
        }
    }
    Ok(())
}

pub fn release_keys(display: &str, spare_keycodes: &[u8]) {
    on_display(display, |connection, root| {
        release_faked_keys(connection)?;
        let buttons = u16::from(connection.query_pointer(root)?.reply()?.mask) >> 7;
        for button in (1..=3).filter(|button| buttons & 1 << button != 0) {
            connection.xtest_fake_input(
                xproto::BUTTON_RELEASE_EVENT,
                button,
                CURRENT_TIME,
                NONE,
                0,
                0,
                0,
            )?;
        }
        spare_keys::clear(connection, spare_keycodes)?;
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
