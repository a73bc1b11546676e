//! What must leave no trace.

use std::os::unix::fs::PermissionsExt;

use deskhand_harness::{on_both_desktops, wait_until};

use super::*;

const NONE: [PathBuf; 0] = [];

on_both_desktops!(a_marked_password_is_never_read, |session| {
    let deskhand = started(session, "");
    let owner = session.offer(&[(TEXT, Some(b"Hunter2Hunter2")), (SECRET, Some(b"secret"))]);
    // The daemon has seen the offer by the time that it has answered twice.
    assert!(listed(&deskhand).is_empty() && listed(&deskhand).is_empty());
    copy(session, &deskhand, "ordinary");
    assert_eq!((listed(&deskhand), owner.asked()), (vec!["ordinary".into()], vec![]));
    assert_eq!(traces(session, &deskhand, "hunter2"), NONE);
    assert_ne!(traces(session, &deskhand, "ordinary"), NONE);
});

on_both_desktops!(a_copy_that_is_cleared_soon_is_deleted_and_not_served_again, |session| {
    let (deskhand, _window) = (started(session, ""), session.open_window("vault", "Vault"));
    copy(session, &deskhand, "ordinary");
    for nothing in [None, Some(&b""[..]), Some(b"\0"), Some(b" ")] {
        let owner = session.offer(&[(TEXT, Some(b"Hunter2Hunter2"))]);
        wait_for_eq(|| listed(&deskhand).len(), 2);
        let _empty = nothing.map(|bytes| session.offer(&[(TEXT, Some(bytes))])).or_else(|| {
            owner.clear();
            None
        });
        wait_for_eq(|| listed(&deskhand), ["ordinary"]);
        assert_eq!(
            (traces(session, &deskhand, "hunter2"), session.clipboard().len() < 2),
            (vec![], true)
        );
    }
});

on_both_desktops!(a_password_is_deleted_though_its_picker_has_closed, |session| {
    let (deskhand, picker) = (started(session, ""), session.open_window("picker", "Picker"));
    let owner = session.offer(&[(TEXT, Some(b"Hunter2Hunter2"))]);
    wait_for_eq(|| listed(&deskhand).len(), 1);
    drop(picker);
    // A timer that clears it sooner could not be told from the picker's quitting.
    std::thread::sleep(std::time::Duration::from_secs(3));
    owner.clear();
    wait_for_eq(|| listed(&deskhand).len(), 0);
    assert_eq!(session.clipboard(), "");
});

on_both_desktops!(full_what_pass_has_copied_goes_when_it_puts_the_clipboard_back, |session| {
    let deskhand = started(session, "");
    session.run(
        "gpg",
        &["--batch", "--passphrase=", "--quick-gen-key", "store", "future-default", "default"],
    );
    session.run("pass", &["init", "store"]);
    copy(session, &deskhand, "ordinary");
    let _pass = session.spawn("pass", session.command("pass").args(["generate", "--clip", "site"]));
    wait_for_eq(|| listed(&deskhand).len(), 2);
    // Most of its 45 seconds, which is longer than any wait lasts.
    std::thread::sleep(std::time::Duration::from_secs(35));
    wait_for_eq(|| listed(&deskhand), ["ordinary"]);
    session.run("gpgconf", &["--kill", "gpg-agent"]);
});

#[test]
fn a_password_manager_that_shows_no_window_is_known_too() {
    let session = &Session::x11();
    let (deskhand, _editor) = (started(session, ""), session.open_window("editor", "Editor"));
    let owner = session.offer_from_the_tray("KeePassXC", &[(TEXT, Some(b"Hunter2Hunter2"))]);
    assert!(listed(&deskhand).is_empty() && listed(&deskhand).is_empty());
    copy(session, &deskhand, "ordinary");
    assert_eq!((listed(&deskhand), owner.asked()), (vec!["ordinary".into()], vec![]));
}

on_both_desktops!(a_password_managers_copy_is_not_read, |session| {
    let (deskhand, vault) = (started(session, ""), session.open_window("KeePassXC", "Vault"));
    let owner = session.offer(&[(TEXT, Some(b"Hunter2Hunter2"))]);
    assert!(listed(&deskhand).is_empty() && listed(&deskhand).is_empty());
    drop(vault);
    let _window = session.open_window("editor", "Editor");
    copy(session, &deskhand, "ordinary");
    assert_eq!((listed(&deskhand), owner.asked()), (vec!["ordinary".into()], vec![]));
});

#[test]
fn deleted_entries_are_in_no_file_and_the_files_are_private() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    session.copy_as("image/png", &png(9, 9));
    wait_for_eq(|| listed(&deskhand), ["image"]);
    for text in ["Cleared é", "Pinned é", &"Deleted é ".repeat(5000)] {
        copy(session, &deskhand, text);
    }
    for file in files_under(&deskhand.dir("XDG_DATA_HOME")) {
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(&file), mode(file.parent().unwrap())), (0o600, 0o700), "{file:?}");
    }
    open_history(&deskhand);
    for chord in ["Ctrl-D", "Alt-P", "Ctrl-Shift-D"] {
        session.press(chord);
    }
    deskhand.wait_for_state(|state| state.dialog.is_some());
    assert_eq!(traces(session, &deskhand, "deleted "), NONE);
    session.press("Esc");
    deskhand.wait_for_state(|state| state.dialog.is_none() && state.rows.len() == 3);
    session.press("Ctrl-Shift-D");
    deskhand.wait_for_state(|state| state.dialog.is_some());
    session.press("Enter");
    deskhand.wait_for_state(|state| state.titles() == ["Pinned é"]);
    assert_eq!(
        [traces(session, &deskhand, "cleared "), traces(session, &deskhand, "IHDR")],
        [NONE; 2]
    );
}

#[test]
fn switched_off_it_records_nothing_and_keeps_what_it_has() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    copy(session, &deskhand, "before");
    let switch = |is_on: bool| {
        deskhand.write_config(&config(&format!("[clipboard]\nenabled = {is_on}")));
        wait_until("the switch", || ids(&deskhand, "clipboard").is_empty() != is_on);
    };
    switch(false);
    let owner = session.offer(&[(TEXT, Some(b"while off"))]);
    search(session, &deskhand, "x");
    session.press("Tab");
    session.type_text("y");
    assert_eq!(deskhand.wait_for_state(|state| state.query == "xy").screen, "root");
    switch(true);
    assert_eq!((listed(&deskhand), owner.asked()), (vec!["before".into()], vec![]));
    switch(false);
    deskhand.run(&["run", "clipboard.clear", "--yes"]).success();
    assert_eq!(traces(session, &deskhand, "before"), NONE);
}
