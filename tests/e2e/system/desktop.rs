//! The screen, its windows, its colour scheme and the Trash.

use deskhand_harness::{Desktop, on_both_desktops, wait_for_eq, wait_until};
use serde_json::json;

use super::*;

on_both_desktops!(windows_make_way_for_the_desktop_come_back_and_close, |session| {
    let deskhand = started(session, "");
    let _windows = ["One", "Two"].map(|title| session.open_window("shell", title));
    for shown in [0, 2] {
        act(&deskhand, "show-desktop");
        wait_for_eq(|| session.windows().iter().filter(|window| window.visible).count(), shown);
    }
    assert_eq!(act(&deskhand, "close-all"), json!({ "windows": 2 }));
    wait_until("the windows to close", || session.windows().is_empty());
});

on_both_desktops!(where_nobody_hears_logind_a_locker_is_started_and_its_failure_told, |session| {
    let (deskhand, window) = (started(session, ""), session.open_window("shell", "Shell"));
    let locker = if is_x11(session) { "i3lock" } else { "swaylock" };
    let broken = session.install_program(locker, "#!/bin/sh\nsleep 0.3");
    assert!(refusal(&deskhand, "lock").contains("The screen is not locked"));
    std::fs::remove_file(broken).unwrap();
    act(&deskhand, "lock");
    let is_ours = |process: &str| {
        std::fs::read(format!("/proc/{process}/environ"))
            .is_ok_and(|it| String::from_utf8_lossy(&it).contains(&session.var("HOME")))
    };
    assert!(session.run("pgrep", &["-x", locker]).lines().any(is_ours));
    if is_x11(session) {
        session.type_text("password");
        deskhand.state();
        assert_eq!(window.text(), "");
    }
});

#[test]
fn on_sway_the_screen_goes_off_until_the_next_key() {
    let session = &Session::sway();
    let (deskhand, _) = (started(session, ""), deskhand_harness::require("swayidle"));
    // A headless output cannot be switched off, so this notes what sway is told.
    let swaymsg = session.install_recorder("swaymsg");
    let told = || Vec::from_iter(swaymsg.launches().into_iter().flat_map(|it| it.arguments));
    act(&deskhand, "screen-off");
    wait_for_eq(told, ["output * dpms off"]);
    session.press("A");
    wait_for_eq(told, ["output * dpms off", "output * dpms on"]);
}

#[test]
fn an_x_server_that_has_no_dpms_blanks_its_screen_until_the_next_key() {
    use x11rb::{
        connection::Connection,
        protocol::screensaver::{ConnectionExt, State},
    };
    let session = &Session::x11();
    let (deskhand, (client, _)) =
        (started(session, ""), x11rb::connect(Some(&session.var("DISPLAY"))).unwrap());
    let root = client.setup().roots[0].root;
    let is_blank = || {
        State::from(client.screensaver_query_info(root).unwrap().reply().unwrap().state)
            == State::ON
    };
    act(&deskhand, "screen-off");
    assert!(is_blank());
    session.press("A");
    wait_until("the screen to come on", || !is_blank());
}

#[test]
fn dark_mode_is_what_gsettings_says() {
    let session = &Session::builder(Desktop::Openbox).env("GSETTINGS_BACKEND", "keyfile").start();
    let deskhand = started(session, "");
    for (is_dark, scheme) in [(true, "'prefer-dark'\n"), (false, "'default'\n")] {
        assert_eq!(act(&deskhand, "dark-mode"), json!({ "dark": is_dark }));
        assert_eq!(
            session.run("gsettings", &["get", "org.gnome.desktop.interface", "color-scheme"]),
            scheme
        );
    }
}

/// Each disk has a Trash, so the daemon sees all but the session's folder as read-only.
#[test]
fn full_what_gio_has_trashed_is_shown_and_emptied_once_the_user_agrees() {
    let session = &Session::x11();
    let (opener, deskhand, root) =
        (session.install_recorder("xdg-open"), deskhand(session), session.var("HARNESS_SESSION"));
    session.run("sh", &["-ec", "mkdir -p a/b; touch a/b/c d; gio trash a d"]);
    deskhand.write_config(&config(""));
    let confined =
        ["--ro-bind", "/", "/", "--dev", "/dev", "--bind", &root, &root, "--die-with-parent"];
    let _daemon = session.spawn(
        "deskhand",
        session.command("bwrap").args(confined).args([&deskhand.program(), "daemon"]),
    );
    wait_for("the daemon", || deskhand.status());
    let trash = session.dir("XDG_DATA_HOME").join("Trash");
    let left = || ["files", "info"].map(|name| trash.join(name).read_dir().unwrap().count());

    act(&deskhand, "open-trash");
    assert_eq!(opener.wait_for_launch().arguments, [trash.join("files").to_str().unwrap()]);
    session.burst_after(HOTKEY, "empty trash\n");
    deskhand.wait_for_state(|state| state.dialog.is_some());
    assert_eq!(left(), [2, 2]);
    session.press("Enter");
    wait_for_eq(left, [0, 0]);
}
