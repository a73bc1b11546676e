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

use crate::{deskhand, desks::*, signal};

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
