//! Spatial mode with real windows, judged by where the window manager says they are.

mod displays;
mod keys;
mod panels;
mod recovery;
mod scripts;
mod windows;

use deskhand_harness::{
    Deskhand, Desktop, Rect, Session, TestWindow, wait_for, wait_for_eq, wait_until,
};
use serde_json::Value;

use crate::deskhand;

/// Makes the tests `NAME::openbox`, `NAME::xfwm4` and `NAME::sway`, with one monitor or as many as
/// are given.
macro_rules! on_three_desktops {
    ($name:ident, $body:expr) => {
        on_three_desktops!($name, 1, $body);
    };
    ($name:ident, $monitors:literal, $body:expr) => {
        mod $name {
            use super::*;

            const BODY: fn(&Session) = $body;

            #[test]
            fn openbox() {
                BODY(&Session::builder(Desktop::Openbox).monitors($monitors).start());
            }

            #[test]
            fn xfwm4() {
                BODY(&Session::builder(Desktop::Xfwm4).monitors($monitors).start());
            }

            #[test]
            fn sway() {
                BODY(&Session::builder(Desktop::Sway).monitors($monitors).start());
            }
        }
    };
}
use on_three_desktops;

/// What the panels and the gaps leave of the first monitor, and its halves.
const WHOLE: Rect = Rect { x: 56, y: 42, width: 1216, height: 750 };
const LEFT: Rect = Rect { width: 604, ..WHOLE };
const RIGHT: Rect = Rect { x: 668, ..LEFT };

/// New windows join the active row. `more` continues the `[spatial]` table.
fn config(more: &str) -> String {
    let routing = if more.contains("category_order") { "" } else { "category_order = []" };
    format!("[palette]\nhotkey = 'Ctrl-Alt-P'\n[spatial]\nenabled = true\n{routing}\n{more}\n")
}

fn arranging<'a>(session: &'a Session, more: &str) -> Deskhand<'a> {
    let deskhand = deskhand(session);
    // The first key changes the keymap, upon which an X11 window manager has its own keys back for
    // a moment that no hand is quick enough to hit.
    session.press("Shift_L");
    deskhand.write_config(&config(more));
    deskhand.start();
    state(&deskhand);
    deskhand
}

fn state(deskhand: &Deskhand) -> Value {
    deskhand.run(&["run", "spatial.state", "--json"]).json()
}

#[track_caller]
fn command(deskhand: &Deskhand, call: &str) -> Value {
    let arguments: Vec<_> = ["run", "--json"].into_iter().chain(call.split(' ')).collect();
    deskhand.run(&arguments).json()
}

fn list<'a>(of: &'a Value, name: &str) -> &'a [Value] {
    of[name].as_array().expect("a list")
}

/// Titles by row, with the active row in square brackets, a star on the focus, a question mark for
/// a placeholder, and a bar between displays.
fn picture(deskhand: &Deskhand) -> String {
    let tab = |it: &Value| {
        format!(
            "{}{}",
            it["title"].as_str().unwrap_or_default(),
            if it["isFocused"] == true { "*" } else { "" }
        )
    };
    let row = |it: &Value| {
        let tabs = list(it, "windows")
            .iter()
            .map(tab)
            .chain(list(it, "placeholders").iter().map(|_| "?".into()));
        let tabs = tabs.collect::<Vec<_>>().join(" ");
        if it["isActive"] == true { format!("[{tabs}]") } else { format!("({tabs})") }
    };
    let screen = |it: &Value| list(it, "workspaces").iter().map(row).collect::<Vec<_>>().join(" ");
    list(&state(deskhand), "screens").iter().map(screen).collect::<Vec<_>>().join(" | ")
}

/// Each is of an app of its own.
fn open<'a, const N: usize>(
    session: &'a Session,
    deskhand: &Deskhand,
    titles: [&str; N],
) -> [TestWindow<'a>; N] {
    titles.map(|title| {
        let window = session.open_window(&format!("app-{title}"), title);
        wait_until("its tab", || picture(deskhand).contains(&format!("{title}*")));
        window
    })
}

/// Waits until just these are in view, and the one with a star has the keyboard.
#[track_caller]
fn sees(session: &Session, titles: &str) {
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
fn fills(session: &Session, title: &str, tile: Rect) {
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

fn pid(deskhand: &Deskhand) -> u32 {
    wait_for("the daemon", || deskhand.status())["pid"].as_u64().expect("a number") as u32
}

fn signal(session: &Session, name: &str, process: u32) {
    session.run("sh", &["-c", &format!("kill -{name} {process}")]);
}

/// As another program, or a key of the desktop's, would do it.
fn desktop_does(session: &Session, window: u64, wmctrl: &str, sway: &str) {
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
