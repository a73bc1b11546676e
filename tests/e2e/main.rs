//! The built program on real desktops, driven by real keys, and judged by what other programs get.

mod answers;
mod appearance;
mod apps;
mod assistive;
mod automation;
mod automations;
mod bad_input;
mod calculator;
mod clipboard;
mod command_line;
mod config;
mod conformance;
mod custom;
mod desks;
mod dmenu;
mod editor;
mod files;
mod hotkeys;
mod keys;
mod layering;
mod links;
mod mcp;
mod packages;
mod palette;
mod placing;
mod pointer;
mod quicklinks;
mod script;
mod snippets;
mod spatial;
mod system;
mod windows;

use deskhand_harness::{Deskhand, PaletteState, Rect, Screenshot, Session, wait_for};

const BINARY: &str = env!("CARGO_BIN_EXE_deskhand");
const FOLDER: &str = if cfg!(debug_assertions) { "deskhand-dev" } else { "deskhand" };
/// Free on every desktop that the tests start.
const HOTKEY: &str = "Super-Space";

fn deskhand(session: &Session) -> Deskhand<'_> {
    session.deskhand(BINARY, FOLDER)
}

/// `more` continues the `[palette]` table, and may go on to others.
fn config(more: &str) -> String {
    format!("[palette]\nhotkey = \"{HOTKEY}\"\n{more}\n")
}

/// A running daemon that has found its apps.
fn started<'a>(session: &'a Session, more_config: &str) -> Deskhand<'a> {
    let deskhand = deskhand(session);
    deskhand.write_config(&config(more_config));
    deskhand.set_up();
    deskhand.start();
    deskhand.run(&["commands"]).success();
    deskhand
}

/// Opens the palette by its key, and types.
fn search(session: &Session, deskhand: &Deskhand, text: &str) -> PaletteState {
    session.burst_after(HOTKEY, text);
    deskhand.wait_for_state(|state| state.visible && state.query == text)
}

/// Runs a command that shows a screen, and returns once keys go to it.
#[track_caller]
fn open_screen(deskhand: &Deskhand, command: &str) -> PaletteState {
    deskhand.run(&["run", command]).success();
    deskhand.wait_for_state(|state| state.screen == command && state.has_keyboard)
}

#[track_caller]
fn wait_for_notice(deskhand: &Deskhand, part: &str) -> PaletteState {
    deskhand.wait_for_state(|state| state.notice.as_ref().is_some_and(|it| it.contains(part)))
}

fn is_x11(session: &Session) -> bool {
    !session.desktop().is_wayland()
}

fn signal(session: &Session, name: &str, process: u32) {
    session.run("sh", &["-c", "kill -$0 $1", name, &process.to_string()]);
    // Its threads go on for a moment after `kill` has returned.
    if name == "STOP" {
        deskhand_harness::wait_until("it to stop", || {
            session
                .run("ps", &["-L", "-o", "state=", "-p", &process.to_string()])
                .lines()
                .all(|it| it == "T")
        });
    }
}

/// Of the results, without the fallbacks.
fn ids(deskhand: &Deskhand, query: &str) -> Vec<String> {
    let printed = deskhand.run(&["query", query, "--json"]).stdout;
    let rows: Vec<serde_json::Value> = serde_json::from_str(&printed).unwrap_or_default();
    let results = rows.iter().filter(|row| row["kind"] != "fallback");
    results.filter_map(|row| Some(row["id"].as_str()?.into())).collect()
}

/// Waits for a light panel on a screen that is otherwise dark, and gives its place.
fn light_panel(session: &Session) -> Rect {
    wait_for("the panel", || {
        let Screenshot { width, height, pixels } = session.screenshot();
        // The pointer is light too, but narrower than this.
        const WIDE: usize = 50;
        let is_lit = |at: usize| pixels.get(at).is_some_and(|pixel| pixel[0] > 150);
        let in_panel =
            |at: usize| is_lit(at) && (is_lit(at + WIDE) || is_lit(at.wrapping_sub(WIDE)));
        let lit = (0..pixels.len()).map(|at| [in_panel(at).into(); 3]).collect();
        let dark = Screenshot { width, height, pixels: vec![[0; 3]; pixels.len()] };
        Screenshot { width, height, pixels: lit }.changed_since(&dark)
    })
}

/// Allows for the border, and for rounding.
#[track_caller]
fn assert_near(found: Rect, (x, y, width, height): (i32, i32, u32, u32)) {
    let misses = [found.x.abs_diff(x), found.y.abs_diff(y)];
    let misses = [misses, [found.width.abs_diff(width), found.height.abs_diff(height)]].concat();
    assert!(misses.iter().all(|miss| *miss <= 4), "{found:?} is not {width}x{height} at {x},{y}");
}

fn chromium(session: &Session, page: &str) -> deskhand_harness::Process {
    let mut command = session.command("chromium");
    command.args([
        "--no-sandbox",
        "--no-first-run",
        "--disable-gpu",
        "--password-store=basic",
        "--force-renderer-accessibility",
    ]);
    // It is to reach nothing but its page.
    command.args([
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]);
    command.arg(if is_x11(session) { "--ozone-platform=x11" } else { "--ozone-platform=wayland" });
    command.env("ACCESSIBILITY_ENABLED", "1");
    session.spawn("chromium", command.arg(page))
}

/// For a person to look at, if `DESKHAND_PICTURES` names a folder.
fn keep_picture(session: &Session, name: &str) {
    if let Some(folder) = std::env::var_os("DESKHAND_PICTURES") {
        session.screenshot().save(
            std::path::Path::new(&folder).join(format!("{name}-{:?}.png", session.desktop())),
        );
    }
}
