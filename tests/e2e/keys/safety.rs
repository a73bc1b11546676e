//! Whatever happens, the keyboard comes back with no key held.

use deskhand_harness::{Session, on_both_desktops, wait_for, wait_for_eq, wait_until};

use super::*;
use crate::{HOTKEY, search};

on_real_keyboards!(full_crashes:
    a_killed_daemon_leaves_no_key_held,
    a_stopped_daemon_loses_the_keyboard_and_takes_it_again,
    quitting_leaves_no_key_held,
    recover_ends_a_daemon_that_does_not_answer,
);

on_real_keyboards!(full_escapes:
    a_config_that_swallows_everything_can_be_escaped,
    only_replacements_apply_on_a_locked_screen,
    the_grab_waits_until_the_keys_are_up,
);

pub fn daemon(deskhand: &Deskhand) -> u32 {
    deskhand.status().and_then(|status| status["pid"].as_u64()).expect("a daemon") as u32
}

pub fn watchdog(deskhand: &Deskhand) -> u32 {
    let daemon = daemon(deskhand).to_string();
    wait_for("the watchdog", || {
        let mut processes = std::fs::read_dir("/proc").ok()?.flatten();
        processes.find_map(|process| {
            let stat = std::fs::read_to_string(process.path().join("stat")).ok()?;
            let [id, "(dh-watchdog)", "S" | "R", parent, ..] = Vec::from_iter(stat.split(' '))[..]
            else {
                return None;
            };
            id.parse().ok().filter(|_| parent == daemon)
        })
    })
}

fn log_file(deskhand: &Deskhand) -> String {
    std::fs::read_to_string(deskhand.dir("XDG_STATE_HOME").join("deskhand.log")).unwrap_or_default()
}

/// A window that has Ctrl down through CapsLock, and Shift through a step.
fn with_modifiers_down(session: &Session) -> (Deskhand<'_>, KeyRecorder<'_>) {
    let keys = "replace = { CapsLock = 'LCtrl' }\n".to_owned() + &bound("A = 'B'\nF1 = 'D-RShift'");
    let (deskhand, window) = (remapping(session, &keys), session.open_recorder("editor", "Editor"));
    gives(session, &window, "F1 +CapsLock", "+RShift +LCtrl");
    (deskhand, window)
}

#[track_caller]
fn has_none_down(session: &Session, window: &KeyRecorder) {
    wait_until("both releases", || {
        ["-LCtrl", "-RShift"].iter().all(|it| window.events().contains(it))
    });
    wait_until("the release of the grab", || !session.is_keyboard_grabbed());
    session.play("-CapsLock");
    eventually_gives(session, window, "A", "+A -A");
    assert!(!is_x11(session) || session.keys_down().is_empty());
}

fn a_killed_daemon_leaves_no_key_held(session: &Session) {
    let (deskhand, window) = with_modifiers_down(session);
    deskhand.kill();
    has_none_down(session, &window);
    wait_until("the reason", || log_file(&deskhand).contains("Deskhand ended while it held it"));
}

fn quitting_leaves_no_key_held(session: &Session) {
    let (deskhand, window) = with_modifiers_down(session);
    // So that it is the daemon's own doing.
    signal(session, "KILL", watchdog(&deskhand));
    wait_until("doctor to tell", || deskhand.run(&["doctor"]).stdout.contains("✗ Watchdog"));
    deskhand.quit();
    has_none_down(session, &window);
}

fn a_stopped_daemon_loses_the_keyboard_and_takes_it_again(session: &Session) {
    let (deskhand, window) = with_modifiers_down(session);
    let process = daemon(&deskhand);
    signal(session, "STOP", process);
    session.play("Q");
    has_none_down(session, &window);
    wait_until("the reason", || log_file(&deskhand).contains("left input unanswered"));

    // What was typed meanwhile does not come out again.
    signal(session, "CONT", process);
    wait_until("the grab", || session.is_keyboard_grabbed());
    wait_for_engine(&deskhand, "active");
    gives(session, &window, "A", "+B -B");
    assert_eq!(daemon(&deskhand), process);
}

fn recover_ends_a_daemon_that_does_not_answer(session: &Session) {
    let (deskhand, window) = with_modifiers_down(session);
    assert!(deskhand.run(&["recover"]).success().contains("paused"));
    session.play("-CapsLock");
    has_none_down(session, &window);
    drop((deskhand, window));

    let (deskhand, window) = with_modifiers_down(session);
    let processes = [("KILL", watchdog(&deskhand)), ("STOP", daemon(&deskhand))];
    processes.into_iter().for_each(|(name, process)| signal(session, name, process));
    assert!(deskhand.run(&["recover"]).success().contains("did not answer"));
    has_none_down(session, &window);
}

fn a_config_that_swallows_everything_can_be_escaped(session: &Session) {
    let keys =
        "replace = { Back = 'A', Escape = 'A', Return = 'A' }\n".to_owned() + &bound("A = []");
    let (deskhand, window) = (remapping(session, &keys), session.open_recorder("editor", "Editor"));
    session.play("A +Back +Escape +Return -Back -Return -Escape");
    wait_until("the release of the grab", || !session.is_keyboard_grabbed());
    gives(session, &window, "A", "+A -A");
    assert!(deskhand.run(&["doctor"]).success().contains("Run `deskhand run keys.resume`"));
    deskhand.run(&["run", "keys.resume"]).success();
    wait_until("the grab", || session.is_keyboard_grabbed());
    gives(session, &window, "A B", "+B -B");
}

fn only_replacements_apply_on_a_locked_screen(session: &Session) {
    let marker = session.install_recorder("marker");
    let keys = "replace = { Q = 'W' }\n".to_owned()
        + &bound(
            "A = { run = ['marker'] }\nF1 = 'D-RShift'\nF9 = 'keys.macro.toggle'\nF10 = 'keys.macro.play'",
        );
    let (deskhand, window) = (remapping(session, &keys), session.open_recorder("editor", "Editor"));
    gives(session, &window, "F1 F9 B", "+RShift +B -B");
    deskhand.wait_for_state(|state| state.banner.as_deref() == Some("Recording keys"));
    let (locker, flags): (_, &[_]) =
        if is_x11(session) { ("i3lock", &["--nofork"]) } else { ("swaylock", &[]) };
    let locker = session.spawn(locker, session.command(locker).args(flags));
    wait_for_engine(&deskhand, "locked");
    deskhand.wait_for_state(|state| state.banner.is_none());
    assert!(!is_x11(session) || session.keys_down().is_empty());
    session.play("S E C R E T A");
    if is_x11(session) {
        session.play("+Q");
        wait_for_eq(|| session.keys_down(), ["W"]);
        session.play("-Q");
    }
    status(&deskhand);
    locker.terminate();
    wait_for_engine(&deskhand, "active");
    wait_until("the focus to come back", || window.is_focused());
    session.play("F9");
    eventually_gives(session, &window, "D", "+D -D");
    gives(session, &window, "F10 C", "+B -B +C -C");
    assert!(marker.launches().is_empty());
}

fn the_grab_waits_until_the_keys_are_up(session: &Session) {
    wait_until("the last daemon's watchdog to let go", || !session.is_keyboard_grabbed());
    let window = session.open_recorder("editor", "Editor");
    gives(session, &window, "+LShift", "+LShift");
    let deskhand = started(session, &bound("A = 'B'"));
    wait_until("it to wait", || status(&deskhand)["devices"].to_string().contains("waiting"));
    gives(session, &window, "-LShift", "-LShift");
    wait_until("the grab", || session.is_keyboard_grabbed());
    gives(session, &window, "A", "+B -B");
}

#[test]
fn a_pause_outlasts_the_engine_and_a_restart() {
    let session = Session::x11();
    let deskhand = started(&session, "");
    deskhand.run(&["recover"]).success();
    deskhand.write_config(&crate::config(&bound("A = []")));
    wait_until("the new config", || {
        deskhand.run(&["run", "keys.list"]).success().contains("nothing")
    });
    assert_eq!(status(&deskhand)["state"], "paused");

    let (process, window) = (daemon(&deskhand), session.open_window("editor", "Editor"));
    search(&session, &deskhand, "x");
    signal(&session, "STOP", process);
    wait_until("keys to reach the window", || {
        session.play("A");
        window.text().contains('a')
    });
    signal(&session, "CONT", process);
    wait_until("the fresh start", || log_file(&deskhand).matches("started on").count() == 2);
    assert_eq!(status(&deskhand)["state"], "paused");
    assert_eq!(std::fs::read_to_string(format!("/proc/{process}/comm")).unwrap(), "deskhand\n");
}

on_both_desktops!(a_stopped_palette_gives_the_keyboard_back, |session| {
    let (deskhand, window) = (started(session, ""), session.open_window("editor", "Editor"));
    search(session, &deskhand, "a");
    let process = daemon(&deskhand);
    signal(session, "STOP", process);
    wait_until("keys to reach the window", || {
        session.press("X");
        window.text().contains('x')
    });
    signal(session, "CONT", process);
    wait_until("the fresh start", || log_file(&deskhand).matches("started on").count() == 2);
    assert_eq!(daemon(&deskhand), process);
    search(session, &deskhand, "again");
});

on_both_desktops!(a_stopped_daemons_hotkey_does_not_hold_up_the_keyboard, |session| {
    let (deskhand, window) = (started(session, ""), session.open_window("editor", "Editor"));
    signal(session, "STOP", daemon(&deskhand));
    session.press(HOTKEY);
    wait_until("keys to reach the window", || {
        session.press("X");
        window.text().contains('x')
    });
});

#[test]
fn a_palette_whose_key_needs_the_engine_has_a_spare_while_that_is_paused() {
    let session = Session::x11();
    let deskhand = crate::deskhand(&session);
    deskhand.write_config("palette.hotkey = 'double-shift'");
    deskhand.start();
    wait_until("the grab", || session.is_keyboard_grabbed());
    assert_eq!(deskhand.status().unwrap()["hotkey"], "Double-Shift");
    session.play("LShift RShift");
    deskhand.wait_for_state(|state| state.visible);
    deskhand.run(&["recover"]).success();
    wait_for_eq(|| deskhand.status().unwrap()["hotkey"].clone(), "Super-Space");
    search(&session, &deskhand, "resume key");
    session.press("Enter");
    wait_for_eq(|| deskhand.status().unwrap()["hotkey"].clone(), "Double-Shift");
}
