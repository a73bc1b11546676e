//! For tests that judge windows by where the window manager says they are.

use deskhand_harness::{Deskhand, Desktop, Rect, Session, wait_for, wait_for_eq};
use serde_json::Value;

/// Makes a test of the body on each of these desktops.
macro_rules! on_desktops {
    ($name:ident, $monitors:literal, [$($test:ident: $desktop:ident),*], $body:expr) => {
        mod $name {
            use super::*;

            const BODY: fn(&Session) = $body;

            $(#[test]
            fn $test() {
                BODY(&Session::builder(Desktop::$desktop).monitors($monitors).start());
            })*
        }
    };
}
pub(crate) use on_desktops;

/// Makes the tests `NAME::openbox`, `NAME::xfwm4` and `NAME::sway`, with one monitor or as many as
/// are given.
macro_rules! on_three_desktops {
    ($name:ident, $body:expr) => {
        on_three_desktops!($name, 1, $body);
    };
    ($name:ident, $monitors:literal, $body:expr) => {
        on_desktops!($name, $monitors, [openbox: Openbox, xfwm4: Xfwm4, sway: Sway], $body);
    };
}
pub(crate) use on_three_desktops;

#[track_caller]
pub fn command(deskhand: &Deskhand, call: &str) -> Value {
    let arguments: Vec<_> = ["run", "--json"].into_iter().chain(call.split(' ')).collect();
    deskhand.run(&arguments).json()
}

/// Waits until just these are in view, and the one with a star has the keyboard.
#[track_caller]
pub fn sees(session: &Session, titles: &str) {
    let in_view = || {
        let shown = session.windows().into_iter().filter(|window| window.visible);
        let mut titles: Vec<_> =
            shown.map(|it| it.title + if it.focused { "*" } else { "" }).collect();
        titles.sort();
        titles.join(" ")
    };
    wait_for_eq(in_view, titles);
}

/// A terminal may round its size down by a cell, and is then in the middle.
#[track_caller]
pub fn fills(session: &Session, title: &str, tile: Rect) {
    let frame = || {
        session.windows().into_iter().find(|it| it.title == title && it.visible).map(|it| it.frame)
    };
    let is_tile = |it: &Rect| {
        let is_centred =
            it.center().0.abs_diff(tile.center().0).max(it.center().1.abs_diff(tile.center().1))
                <= 1;
        is_centred
            && [tile.width.checked_sub(it.width), tile.height.checked_sub(it.height)]
                .iter()
                .all(|it| it.is_some_and(|it| it < 20))
    };
    wait_for_eq(|| frame().map(|frame| if is_tile(&frame) { tile } else { frame }), Some(tile));
}

pub fn pid(deskhand: &Deskhand) -> u32 {
    wait_for("the daemon", || deskhand.status())["pid"].as_u64().expect("a number") as u32
}

/// As another program, or a key of the desktop's, would do it.
pub fn desktop_does(session: &Session, window: u64, wmctrl: &str, sway: &str) {
    match session.desktop() {
        Desktop::Sway => session.run("swaymsg", &[&format!("[con_id={window}] {sway}")]),
        _ => session.run(
            "wmctrl",
            &["-i"]
                .into_iter()
                .chain(wmctrl.replace("ID", &window.to_string()).split(' '))
                .collect::<Vec<_>>(),
        ),
    };
}

/// One that has just this title comes before one that has it as a part.
pub fn titled(session: &Session, title: &str) -> deskhand_harness::WindowInfo {
    let matching = || session.windows().into_iter().filter(|window| window.title.contains(title));
    wait_for(title, || matching().min_by_key(|window| window.title != title))
}
