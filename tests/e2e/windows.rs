//! The window switcher.

use deskhand_harness::{Desktop, on_both_desktops, wait_for_eq, wait_until};

use crate::*;

const SWITCH_KEY: &str = "[commands.\"window.switch\"]\nkey = \"Super-W\"";

on_both_desktops!(it_lists_by_last_use_and_goes_to_another_workspace, |session| {
    let deskhand = started(session, SWITCH_KEY);
    let far = session.open_window("reader", "Далёкое окно — 1");
    match session.desktop() {
        Desktop::Sway => session.run("swaymsg", &["workspace 2"]),
        _ => session.run("wmctrl", &["-s", "1"]),
    };
    wait_until("the other workspace", || !far.info().unwrap().visible);
    // X11 tells only which window is active now, so the daemon must have seen each.
    let _near = ["Older", "Newer"].map(|title| (session.open_window("a", title), deskhand.state()));

    session.press("Super-W");
    deskhand.wait_for_state(|state| state.titles() == ["Newer", "Older", "Далёкое окно — 1"]);
    session.type_text("reader\n");
    wait_until("the switch", || far.is_focused() && far.info().unwrap().visible);
    session.type_text("here");
    wait_for_eq(|| far.text(), "here");
    session.press("Super-W");
    deskhand.wait_for_state(|state| state.titles() == ["Далёкое окно — 1", "Newer", "Older"]);
});

on_both_desktops!(a_window_that_closes_leaves_the_open_list, |session| {
    let deskhand = started(session, SWITCH_KEY);
    let (closing, _stays) =
        (session.open_window("a", "Closing"), session.open_window("b", "Stays"));
    session.press("Super-W");
    deskhand.wait_for_state(|state| state.rows.len() == 2);
    drop(closing);
    deskhand.wait_for_state(|state| state.titles() == ["Stays"]);
    deskhand.run(&["run", "window.switch", "query=sta"]).success();
    assert_eq!(deskhand.state().query, "sta");
});

on_both_desktops!(opened_from_the_palette_it_goes_back_to_the_query, |session| {
    let deskhand = started(session, "");
    session.burst_after(HOTKEY, "switch\n");
    deskhand.wait_for_state(|state| state.screen == "window.switch");
    session.press("Backspace");
    deskhand.wait_for_state(|state| state.screen == "root" && state.query == "switch");
});
