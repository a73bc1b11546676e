//! What must hold on every desktop, written once.

mod clipboard;
mod helpers;
mod other_compositors;
mod palette;
mod windows;

use deskhand_harness::{Deskhand, Desktop, Rect, Session, wait_for_eq, wait_until};

use crate::{desks::*, keep_picture, open_screen, signal};

/// KDE and GNOME have a use for the other tests' key.
const HOTKEY: &str = "Ctrl-Alt-P";

/// Makes a test for each desktop, with one monitor or as many as are given.
macro_rules! on_every_desktop {
    ($name:ident, $body:expr) => {
        on_every_desktop!($name, 1, $body);
    };
    ($name:ident, $monitors:literal, $body:expr) => {
        on_desktops!($name, $monitors, [openbox: Openbox, xfwm4: Xfwm4, sway: Sway, kwin: Kwin, gnome: Gnome], $body);
    };
}
use on_every_desktop;

fn started<'a>(session: &'a Session, more_config: &str) -> Deskhand<'a> {
    let deskhand = crate::deskhand(session);
    deskhand.write_config(&format!("[palette]\nhotkey = '{HOTKEY}'\n{more_config}\n"));
    deskhand.set_up();
    // An X11 window manager binds its keys again at the first that is pressed.
    session.press("Shift_L");
    deskhand.start();
    deskhand.run(&["commands"]).success();
    deskhand
}

fn open_palette(session: &Session, deskhand: &Deskhand) {
    session.press(HOTKEY);
    deskhand.wait_for_state(|state| state.visible && state.has_keyboard);
}

/// What the desktop's own panel leaves of the first monitor.
fn work_area(session: &Session) -> Rect {
    let top = match session.desktop() {
        Desktop::Gnome => session.evaluate("return Main.panel.height").as_u64().expect("a height"),
        _ => 0,
    };
    Rect { x: 0, y: top as i32, width: 1280, height: 800 - top as u32 }
}
