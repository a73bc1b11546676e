//! `deskhand://` links, and the set-up that lets the desktop open them.

use std::fs;

use deskhand_harness::{Session, wait_for_eq};

use crate::*;

#[test]
fn a_link_asks_and_an_allowed_one_asks_no_more() {
    let session = Session::x11();
    let app = session.install_app("notes", "Notes");
    let deskhand = started(&session, "[commands.\"app.notes\"]\nhidden = true");
    let follow = |keys: &[&str]| {
        let link = deskhand.spawn(&["open", "deskhand://command/app.notes"], "");
        deskhand.wait_for_state(|state| state.dialog.is_some());
        assert_eq!(deskhand.run(&["open", "deskhand://search"]).code, Some(1), "it is dropped");
        keys.iter().for_each(|key| session.press(key));
        link.wait().code
    };
    assert_eq!(follow(&["Enter"]), Some(1), "Cancel is the default");
    assert_eq!(follow(&["Right", "Enter"]), Some(0));
    assert_eq!(follow(&["Right", "Right", "Enter"]), Some(0));
    deskhand.restart();
    deskhand.run(&["open", "deskhand://command/app.notes"]).success();
    wait_for_eq(|| app.launches().len(), 3);
}

#[test]
fn the_desktop_opens_links_after_setup_and_undo_takes_it_back() {
    let session = Session::x11();
    let deskhand = deskhand(&session);
    let theirs = "# mine\n[Default Applications]\ntext/plain=kate.desktop\n";
    let list = session.write(".config/mimeapps.list", theirs);
    assert_eq!(deskhand.run_with_input(&["setup"], "n\n").code, Some(1));
    assert_eq!(fs::read_to_string(&list).unwrap(), theirs);

    deskhand.run_with_input(&["setup"], "y\n").success();
    let entries = [".local/share/applications", ".config/autostart"]
        .map(|folder| session.dir("HOME").join(folder).join(format!("{FOLDER}.desktop")));
    for entry in &entries {
        assert_eq!(session.run("desktop-file-validate", &[entry.to_str().unwrap()]), "");
    }
    session.run("gio", &["open", "deskhand://command/window.switch"]);
    wait_for("the daemon", || deskhand.status());
    deskhand.wait_for_state(|state| state.screen == "window.switch");

    deskhand.run(&["setup", "--undo", "--yes"]).success();
    assert_eq!(fs::read_to_string(&list).unwrap(), theirs);
    assert!(entries.iter().all(|entry| !entry.exists()));
}
