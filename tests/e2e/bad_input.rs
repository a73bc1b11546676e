//! What can go wrong around Deskhand.

use std::{fs, os::unix::fs::PermissionsExt};

use deskhand_harness::{Session, on_both_desktops};

use crate::*;

#[test]
fn a_broken_entry_costs_only_itself() {
    let session = Session::x11();
    let good = session.install_app("good", "Good");
    let folder = session.dir("XDG_DATA_HOME").join("applications");
    session.write(folder.join("binary.desktop"), b"\xff\xfe\0\x01[Desktop Entry]");
    session.write(folder.join("nameless.desktop"), "[Desktop Entry]\nType=Application\nExec=true");
    session.write(folder.join("odd.desktop"), "[Desktop Entry]\nType=Application # mine\nName=A");
    session.write(folder.join("huge.desktop"), "Name=a\n".repeat(3_000_000));
    session.run("mkfifo", &[folder.join("pipe.desktop").to_str().unwrap()]);
    std::os::unix::fs::symlink(&folder, folder.join("loop")).unwrap();

    let deskhand = started(&session, "");
    assert_eq!(ids(&deskhand, "good"), ["app.good"]);
    session.burst_after(HOTKEY, "good\n");
    good.wait_for_launch();
    let said = deskhand.run(&["doctor"]).success();
    assert!(said.contains("nameless.desktop is left out") && said.contains("Type=Application"));
}

#[test]
fn a_second_daemon_is_refused_and_a_stale_socket_is_not() {
    let session = Session::x11();
    let deskhand = started(&session, "");
    let second = deskhand.run(&["daemon"]);
    assert!(second.code == Some(1) && second.stderr.contains("already running"), "{second:?}");
    search(&session, &deskhand, "first");

    deskhand.kill();
    assert_eq!(deskhand.status(), None);
    deskhand.run(&[]).success();
    assert!(deskhand.state().visible);
}

#[test]
fn damaged_state_is_set_aside_and_a_damaged_cache_is_rebuilt() {
    let session = Session::x11();
    session.install_app_with("notes", "Notes", "Icon=firefox");
    let deskhand = deskhand(&session);
    let state = deskhand.dir("XDG_STATE_HOME");
    session.write(state.join("ranking.json"), "{\"version\": 1, \"da");
    for name in ["apps.v1", "surroundings.v1.json"] {
        session.write(deskhand.dir("XDG_CACHE_HOME").join(name), [0xff; 300]);
    }
    let deskhand = started(&session, "");
    assert_eq!(ids(&deskhand, "notes"), ["app.notes"]);
    assert!(deskhand.log().contains("ranking.json was damaged"));
    let mut files = state.read_dir().unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
    assert!(files.any(|content| content == b"{\"version\": 1, \"da"));
}

#[test]
fn a_read_only_home_still_launches_and_says_what_is_not_saved() {
    let session = Session::x11();
    let app = session.install_app_with("notes", "Notes", "Icon=firefox");
    let deskhand = deskhand(&session);
    deskhand.write_config(&config(""));
    session.run("chmod", &["-R", "a-w", "."]);
    deskhand.start();
    session.burst_after(HOTKEY, "notes\n");
    app.wait_for_launch();
    deskhand.wait_for_state(|_| deskhand.log().contains("Cannot save"));
    assert!(deskhand.run(&["doctor"]).success().contains("is read-only"));

    search(&session, &deskhand, "notes");
    session.press("Alt-P");
    deskhand
        .wait_for_state(|state| state.notice.as_ref().is_some_and(|it| it.contains("read-only")));
    fs::set_permissions(session.dir("HOME"), fs::Permissions::from_mode(0o700)).unwrap();
    session.run("chmod", &["-R", "u+w", "."]);
}

#[test]
fn with_no_display_each_call_says_so() {
    let session = Session::bus_only();
    let deskhand = deskhand(&session);
    for call in [&[][..], &["daemon"], &["dmenu"], &["status"]] {
        let output = deskhand.run(call);
        assert!(output.code == Some(1) && output.stderr.contains("no display"), "{output:?}");
    }
    let mut gone = deskhand.command(&[]);
    let output = deskhand_harness::run(gone.env("WAYLAND_DISPLAY", "wayland-gone"));
    assert!(
        output.code == Some(1) && output.stderr.contains("Check WAYLAND_DISPLAY"),
        "{output:?}"
    );
    assert_eq!(deskhand.run(&["doctor"]).code, Some(1));
}

on_both_desktops!(a_lost_display_ends_the_daemon_with_its_state_saved, |session| {
    let (app, deskhand) = (session.install_app("notes", "Notes"), started(session, ""));
    session.burst_after(HOTKEY, "notes\n");
    app.wait_for_launch();
    session.end_display();
    let output = deskhand.wait_for_exit();
    assert_eq!(output.code, Some(1));
    assert!(
        output.stderr.contains("deskhand: ") && !output.stderr.contains("panicked"),
        "{output:?}"
    );
    let ranking = fs::read_to_string(deskhand.dir("XDG_STATE_HOME").join("ranking.json"));
    assert!(ranking.unwrap().contains("app.notes"));
});
