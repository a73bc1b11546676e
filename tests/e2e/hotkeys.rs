//! Global keys, beside the desktop's own.

use deskhand_harness::{Desktop, Session, on_both_desktops, wait_for_eq, wait_until};

use crate::*;

#[test]
fn the_first_start_shows_a_key_that_works_on_each_desktop() {
    for desktop in [Desktop::Openbox, Desktop::Xfwm4, Desktop::Sway] {
        let session = Session::start(desktop);
        let deskhand = deskhand(&session);
        deskhand.start();
        let hotkey = deskhand.status().unwrap()["hotkey"].as_str().unwrap().to_owned();
        assert!(deskhand.state().notice.unwrap().contains(&hotkey));
        session.press(&hotkey);
        deskhand.wait_for_state(|state| state.visible);

        deskhand.restart();
        // Openbox lets go of its keys for a moment after each change of keyboard.
        let now = deskhand.status().unwrap()["hotkey"].as_str().unwrap().to_owned();
        let news = (now != hotkey).then(|| format!("Press {now} to open Deskhand"));
        assert_eq!(deskhand.state().notice, news, "{desktop:?}");
    }
}

#[test]
fn a_key_that_the_desktop_uses_stays_its_own() {
    for desktop in [Desktop::Openbox, Desktop::Sway] {
        let session = Session::builder(desktop).bind("F9", "theirs").start();
        let theirs = session.install_recorder("theirs");
        let deskhand = started(&session, "[commands.\"window.switch\"]\nkey = \"F9\"");
        assert!(deskhand.run(&["doctor"]).success().contains("another program uses F9"));
        session.press("F9");
        theirs.wait_for_launch();
        assert!(!deskhand.state().visible);
    }
}

on_both_desktops!(the_hotkey_works_under_the_lock_keys, |session| {
    let deskhand = started(session, "");
    session.press("NumLock");
    session.press("CapsLock");
    session.burst_after(HOTKEY, "ab");
    deskhand.wait_for_state(|state| state.query == "AB");
});

on_both_desktops!(a_letter_key_follows_a_change_of_layout, |session| {
    let deskhand = started(session, "[commands.\"window.switch\"]\nkey = \"Ctrl-Alt-W\"");
    for layout in ["fr", "us,ru"] {
        session.set_layout(layout);
        session.switch_layout(layout.contains(',').into());
        // The change reaches Deskhand before this call does.
        deskhand.state();
        session.press("Ctrl-Alt-W");
        deskhand.wait_for_state(|state| state.screen == "window.switch");
        session.press("Ctrl-Alt-W");
        deskhand.wait_for_state(|state| !state.visible);
    }
});

on_both_desktops!(the_keyboard_is_the_users_again_after_a_crash, |session| {
    let deskhand = started(session, "[commands.\"window.switch\"]\nkey = \"Ctrl-G\"");
    let window = session.open_window("editor", "Editor");
    search(session, &deskhand, "a");
    deskhand.kill();
    wait_until("the focus to go back", || window.is_focused());
    wait_until("the key to reach the window", || {
        session.press("Ctrl-G");
        window.text().contains('\x07')
    });
    session.type_text("free");
    wait_for_eq(|| window.text().replace('\x07', ""), "free");
    deskhand.start();
    search(session, &deskhand, "again");
});

#[test]
fn keys_come_back_after_sway_reloads() {
    let session = Session::sway();
    let deskhand = started(&session, "");
    session.run("swaymsg", &["reload"]);
    wait_until("the mode", || {
        session.run("swaymsg", &["-t", "get_binding_modes"]).contains("deskhand")
    });
    deskhand.state();
    search(&session, &deskhand, "still here");
}

on_both_desktops!(overlapping_global_keys_each_run_and_leave_the_keyboard_free, |session| {
    let [one, two] = ["one", "two"].map(|name| session.install_app(name, name));
    let keys =
        "[commands.\"app.one\"]\nkey = \"Super-1\"\n[commands.\"app.two\"]\nkey = \"Super-2\"";
    let (deskhand, window) = (started(session, keys), session.open_window("editor", "Editor"));
    for (round, releases) in (1..).zip([["2", "1"], ["1", "2"]]) {
        ["Super", "1", "2"].iter().for_each(|key| session.key_down(key));
        releases.iter().chain(&["Super"]).for_each(|key| session.key_up(key));
        session.press("Super-2");
        wait_for_eq(|| [one.launches().len(), two.launches().len()], [round, 2 * round]);
        deskhand.state();
        session.type_text("x");
        wait_for_eq(|| window.text(), "x".repeat(round));
    }
});

#[test]
fn a_start_in_another_of_sways_modes_binds_the_default_one() {
    let session = Session::sway();
    session.run("swaymsg", &["mode resize bindsym F1 nop; mode resize"]);
    let deskhand = started(&session, "");
    assert!(session.run("swaymsg", &["-t", "get_binding_state"]).contains("resize"));
    session.run("swaymsg", &["mode default"]);
    search(&session, &deskhand, "bound");
}

#[test]
fn ctrl_z_does_not_leave_a_stopped_daemon_holding_the_hotkey() {
    let session = Session::x11();
    let deskhand = started(&session, "");
    let pid = deskhand.status().unwrap()["pid"].to_string();
    session.run("sh", &["-c", "kill -TSTP $0", &pid]);
    wait_until("the refusal", || deskhand.log().contains("not suspending"));
    search(&session, &deskhand, "awake");
}

#[test]
fn quitting_frees_the_keys_for_the_next_daemon_and_leaves_no_litter() {
    let session = Session::x11();
    let deskhand = deskhand(&session);
    let program = deskhand.program();
    let script = r#"for _ in 1 2 3 4 5 6; do "$0"; "$0" status; "$0" quit; done"#;
    let said = session.run("sh", &["-c", script, &program]);
    assert_eq!(said.matches("Super-Space opens").count(), 6, "{said}");
    let mut files = deskhand.dir("XDG_STATE_HOME").read_dir().unwrap();
    assert!(files.all(|file| !file.unwrap().file_name().to_string_lossy().starts_with(".tmp")));
}
