//! Window commands, layouts and rooms with real windows.

mod commands;
mod layouts;
mod rooms;
mod with_spatial;

use deskhand_harness::{
    Deskhand, Desktop, Process, Rect, Session, wait_for, wait_for_eq, wait_until,
};
use serde_json::json;

use crate::{desks::*, is_x11, open_screen, signal, started, wait_for_notice};

const fn rect(x: i32, y: i32, width: u32, height: u32) -> Rect {
    Rect { x, y, width, height }
}

const SCREEN: Rect = rect(0, 0, 1280, 800);
const LEFT: Rect = rect(0, 0, 640, 800);
const RIGHT: Rect = rect(640, 0, 640, 800);

/// Takes its title, and statements about `window`.
const GTK_WINDOW: &str = "import sys, gi
gi.require_version('Gtk', '3.0')
from gi.repository import GLib
GLib.set_prgname('app-' + sys.argv[1])
from gi.repository import Gtk
window = Gtk.Window(title=sys.argv[1], default_width=400, default_height=300)
exec(sys.argv[2])
window.show_all()
Gtk.main()";

/// It takes any size to the pixel, unless `setup` says otherwise.
fn gtk_window(session: &Session, title: &str, setup: &str) -> Process {
    let window = session
        .spawn(title, session.command("/usr/bin/python3").args(["-c", GTK_WINDOW, title, setup]));
    wait_until("the window to have the focus", || titled(session, title).focused);
    window
}

/// An app whose windows are terminals, titled with what they are given to open, or else with `id`.
fn install_terminal(session: &Session, id: &str) {
    let terminal = match is_x11(session) {
        true => format!("xterm -class app-{id} -name app-{id} -T \"${{1:-{id}}}\" -e"),
        false => format!("foot --config=/dev/null --app-id app-{id} --title \"${{1:-{id}}}\""),
    };
    let program = session
        .install_program(&format!("start-{id}"), &format!("#!/bin/sh\nexec {terminal} cat\n"));
    session.install_app_with(
        &format!("app-{id}"),
        &id.to_uppercase(),
        &format!("Exec=\"{}\" %u", program.display()),
    );
}

fn frame(session: &Session, title: &str) -> Rect {
    let all = session.windows();
    all.iter().find(|it| it.title == title).unwrap_or_else(|| panic!("no {title} in {all:?}")).frame
}

#[track_caller]
fn lies_at(session: &Session, title: &str, wanted: Rect) {
    wait_for_eq(|| frame(session, title), wanted);
}

/// For a terminal, which may be short by a cell.
#[track_caller]
fn lies_in(session: &Session, title: &str, tile: Rect) {
    let is_inside = |it: &Rect| {
        let spare = |from: i32, length: u32, start: i32, room: u32| {
            from >= start && (from - start) as u32 + length <= room && room - length < 20
        };
        spare(it.x, it.width, tile.x, tile.width) && spare(it.y, it.height, tile.y, tile.height)
    };
    wait_for_eq(|| Some(frame(session, title)).filter(|it| !is_inside(it)).unwrap_or(tile), tile);
}

/// As the user would. On sway it floats afterwards.
fn put(session: &Session, title: &str, (x, y): (i32, i32)) -> Rect {
    let (id, before) = (titled(session, title).id, frame(session, title));
    let sway = format!("floating enable, resize set 500 400, move absolute position {x} {y}");
    desktop_does(session, id, &format!("-r ID -e 1,{x},{y},-1,-1"), &sway);
    wait_for("it to move", || {
        Some(frame(session, title))
            .filter(|it| *it != before && (is_x11(session) || it.width == 500))
    })
}

/// The second of two monitors becomes 1024 by 768. Gives its name.
fn shrink_second_monitor(session: &Session) -> &'static str {
    if is_x11(session) {
        session.run("xrandr", &["--output", "DUMMY1", "--mode", "1024x768", "--pos", "1280x0"]);
        return "DUMMY1";
    }
    session.run("swaymsg", &["output X11-2 mode 1024x768; focus output X11-1"]);
    wait_until("the new mode", || session.run("swaymsg", &["-t", "get_outputs"]).contains("1024"));
    "X11-2"
}

fn frames(session: &Session) -> Vec<(String, Rect, bool)> {
    let mut all =
        Vec::from_iter(session.windows().into_iter().map(|it| (it.title, it.frame, it.visible)));
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}

fn config_text(deskhand: &Deskhand) -> String {
    std::fs::read_to_string(deskhand.dir("XDG_CONFIG_HOME").join("config.toml"))
        .expect("the config")
}
