//! The config file while the daemon runs.

use std::fs;

use deskhand_harness::{Session, wait_for_eq, wait_until};

use crate::*;

#[test]
fn a_saved_change_applies_at_once() {
    let session = Session::x11();
    session.install_app("notes", "Notes");
    let deskhand = started(&session, "");
    let edited = "[palette]\nhotkey = \"Ctrl-Alt-P\"\n[commands.\"app.notes\"]\nalias = \"qq\"";
    let draft = session.write(deskhand.dir("XDG_CONFIG_HOME").join("draft"), edited);
    fs::rename(&draft, draft.with_file_name("config.toml")).unwrap();
    wait_for_eq(|| ids(&deskhand, "qq"), ["app.notes"]);
    session.press("Ctrl-Alt-P");
    deskhand.wait_for_state(|state| state.visible);

    deskhand.write_config("[apps]\nenabled = false");
    wait_until("the apps to go", || ids(&deskhand, "notes").is_empty());
}

#[test]
fn broken_syntax_keeps_the_last_good_config_across_a_restart() {
    let session = Session::x11();
    let deskhand = started(&session, "");
    deskhand.write_config("# mine\n[palette\nhotkey = \"F8\"");
    let notice = deskhand.wait_for_state(|state| state.notice.is_some()).notice.unwrap();
    assert!(notice.starts_with("config.toml:2: "), "{notice}");
    deskhand.restart();
    search(&session, &deskhand, "still mine");
}

#[test]
fn choices_made_in_the_palette_keep_comments_and_a_symlink() {
    let session = Session::x11();
    let (a, _b) = (session.install_app("a", "Alpha"), session.install_app("b", "Beta"));
    let deskhand = deskhand(&session);
    let real = session.write("dotfiles/deskhand.toml", config("compact = false # as I like it"));
    let link = session.create_dir(deskhand.dir("XDG_CONFIG_HOME")).join("config.toml");
    std::os::unix::fs::symlink(&real, &link).unwrap();
    deskhand.start();
    deskhand.run(&["commands"]).success();

    search(&session, &deskhand, "alpha");
    session.press("Alt-P");
    session.burst_after("Ctrl-E", "zz\n");
    deskhand.wait_for_state(|state| state.screen == "root" && ids(&deskhand, "zz") == ["app.a"]);
    session.burst_after("Shift-Esc", "beta");
    session.press("Ctrl-Shift-H");
    let written = "compact = false # as I like it\n\n[launcher]\nfavorites = [\"app.a\"]\n\n\
        [commands.\"app.a\"]\nalias = \"zz\"\n\n[commands.\"app.b\"]\nhidden = true";
    wait_for_eq(|| fs::read_to_string(&real).unwrap(), config(written));
    assert!(link.is_symlink());
    session.press("Ctrl-1");
    a.wait_for_launch();
}

#[test]
fn check_names_file_line_and_suggestion_without_a_display() {
    let session = Session::bus_only();
    let deskhand = deskhand(&session);
    assert_eq!(deskhand.run(&["check"]).code, Some(0));
    assert_eq!(deskhand.run(&["check", "missing.toml"]).code, Some(1));
    session.write("bad.toml", "[palette]\nhotky = \"F8\"\ntheme = \"drak\"\n");
    let output = deskhand.run(&["check", "bad.toml"]);
    assert_eq!(output.code, Some(1));
    assert_eq!(
        output.stderr,
        "bad.toml:2: `palette.hotky` is not a setting; did you mean `hotkey`?\n\
         bad.toml:3: `palette.theme` cannot be \"drak\"; did you mean `dark`?\n"
    );
}
