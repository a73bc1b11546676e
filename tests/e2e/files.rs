//! File search, on the session's own home folder.

use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt};

use deskhand_harness::{on_both_desktops, wait_for_eq, wait_until};
use serde_json::Value;

use crate::{pointer::drag_into_editor, *};

/// The paths from the home folder.
fn found(session: &Session, deskhand: &Deskhand, arguments: &[&str]) -> Vec<String> {
    let rows: Vec<Value> =
        deskhand.run(&[&["run", "files.find", "--json"], arguments].concat()).json();
    let home = session.var("HOME") + "/";
    rows.iter().map(|row| row["path"].as_str().unwrap_or_default().replace(&home, "")).collect()
}

fn shell(session: &Session, script: &str) -> String {
    session.run("sh", &["-ec", script])
}

fn select(session: &Session, deskhand: &Deskhand, query: &str, name: &str) -> PaletteState {
    open_screen(deskhand, "files.search");
    session.type_text(query);
    deskhand.wait_for_state(|state| {
        state.query == query
            && state.titles().first() == Some(&name)
            && state.preview.as_ref().is_some_and(|it| !it.contains("Size: \n"))
    })
}

on_both_desktops!(a_query_with_no_result_falls_back_to_files_and_enter_opens_one, |session| {
    let (opener, deskhand) = (session.install_recorder("xdg-open"), started(session, ""));
    let file = session.write("Papers/2026-Tax $(id).pdf", "");
    session.burst_after(HOTKEY, "tax 2026\n\n");
    assert_eq!(opener.wait_for_launch().arguments, [file.to_str().unwrap()]);
    deskhand.wait_for_state(|state| !state.visible);
});

on_both_desktops!(a_file_is_previewed_copied_revealed_and_trashed, |session| {
    let (opener, deskhand) = (session.install_recorder("xdg-open"), started(session, ""));
    let file = session.write("Notes/to do.txt", "Buy milk");
    let preview = select(session, &deskhand, "do to", "to do.txt").preview.unwrap();
    assert!(
        preview.starts_with("Buy milk\nWhere: ~/Notes\nType: Plain text document\nSize: 8 bytes"),
        "{preview}"
    );

    session.press("Alt-C");
    wait_for_eq(|| session.clipboard(), file.to_str().unwrap());
    assert!(deskhand.state().visible);
    session.press("Ctrl-Shift-C");
    deskhand.wait_for_state(|state| !state.visible);
    let paste = if is_x11(session) { "xclip -selection clipboard -o -t" } else { "wl-paste -t" };
    assert!(shell(session, &format!("{paste} text/uri-list")).contains("/Notes/to%20do.txt\r\n"));

    select(session, &deskhand, "do", "to do.txt");
    session.press("Ctrl-Enter");
    assert_eq!(opener.wait_for_launch().arguments, [file.parent().unwrap().to_str().unwrap()]);

    select(session, &deskhand, "do", "to do.txt");
    session.press("Ctrl-D");
    deskhand.wait_for_state(|state| state.visible && state.rows.is_empty());
    let trash = shell(session, "cd .local/share/Trash; cat files/* info/*.trashinfo");
    assert!(
        trash.starts_with("Buy milk[Trash Info]")
            && trash.contains("/Notes/to%20do.txt\nDeletionDate=20")
    );

    // The open screen follows the disk.
    shell(session, "mkdir -p New/Deep; touch New/Deep/done");
    deskhand.wait_for_state(|state| state.titles() == ["done"]);
});

on_both_desktops!(a_file_drags_into_another_app, |session| {
    session.write("letter.txt", "Dear all");
    let deskhand = started(session, "theme = 'dark'");
    let _editor = session.spawn("editor", session.command("mousepad").arg("--disable-server"));
    wait_for("the editor", || session.focused_window());
    drag_into_editor(session, (450, 252), || {
        drop(select(session, &deskhand, "letter", "letter.txt"))
    });
    wait_until("the file to open", || session.windows()[0].title.contains("letter.txt"));
});

#[test]
fn a_file_that_an_app_has_opened_is_recent() {
    let session = &Session::x11();
    let (deskhand, file) = (started(session, ""), session.write("My Notes/é.txt", "text"));
    session.write("other.txt", "");
    let _editor =
        session.spawn("editor", session.command("mousepad").arg("--disable-server").arg(&file));
    wait_for_eq(|| found(session, &deskhand, &[]), ["My Notes/é.txt"]);
    assert!(found(session, &deskhand, &["type=images"]).is_empty());
    fs::remove_file(file).unwrap();
    assert!(found(session, &deskhand, &[]).is_empty());
}

#[test]
fn the_index_equals_find_after_changes_while_running_and_while_not() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    let check = || {
        let mut walked =
            Vec::from_iter(shell(session, "find * -name '*x*'").lines().map(String::from));
        let mut indexed = found(session, &deskhand, &["query=x"]);
        walked.sort();
        indexed.sort();
        assert_eq!(indexed, walked);
    };
    shell(session, "for n in $(seq 40); do mkdir -p a$n/x; touch a$n/x/x$n; done");
    check();
    shell(
        session,
        "for n in $(seq 30); do mv a$n b$n; mkdir a$n; mv b$n/x a$n/y; touch a$n/y/xx; rmdir b$n; done",
    );
    check();
    deskhand.kill();
    shell(session, "rm -r a1*; mv a2 x2; mkdir -p a2/y; touch a3/y/xxx");
    deskhand.start();
    check();
}

#[test]
fn odd_names_links_pipes_and_closed_folders_leave_it_working() {
    let session = &Session::x11();
    let (opener, deskhand) = (session.install_recorder("xdg-open"), started(session, ""));
    session.write(OsStr::from_bytes(b"odd caf\xe9"), "");
    shell(
        session,
        "mkdir odd-closed .odd; touch odd-closed/odd .odd/odd; chmod 0 odd-closed; ln -s . odd-loop; mkfifo odd-pipe",
    );
    assert_eq!(
        found(session, &deskhand, &["query=odd"]),
        ["odd caf\u{fffd}", "odd-closed", "odd-loop", "odd-pipe"]
    );
    shell(session, "chmod 700 odd-closed");
    assert_eq!(found(session, &deskhand, &["query=odd"])[0], "odd-closed/odd");

    select(session, &deskhand, "pipe", "odd-pipe");
    select(session, &deskhand, "loop", "odd-loop");
    session.press("Ctrl-D");
    deskhand.wait_for_state(|state| state.rows.is_empty());
    session.write(OsStr::from_bytes(b"odd caf\xe8"), "first");
    select(session, &deskhand, "caf", "odd caf\u{fffd}");
    session.press("Down");
    session.write("odd xcaf", "");
    deskhand.wait_for_state(|state| state.rows.len() == 3);
    session.press("Enter");
    assert_eq!(
        opener.wait_for_launch().arguments,
        [format!("file://{}/odd%20caf%E9", session.var("HOME"))]
    );
}

#[test]
fn scopes_patterns_and_types_apply_on_the_next_query() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    shell(
        session,
        "mkdir -p a/node_modules b .c; touch a/node_modules/x a/x.BAK b/x.png .c/x; for n in $(seq 300); do touch a/n$n; done; touch b/nz.pdf",
    );
    assert_eq!(found(session, &deskhand, &["query=n"]).len(), 200);
    assert_eq!(found(session, &deskhand, &["query=n", "type=documents"]), ["b/nz.pdf"]);
    let with = |settings: &str, wanted: &[&str]| {
        deskhand.write_config(&config(&format!("[files]\n{settings}")));
        wait_for_eq(|| found(session, &deskhand, &["query=x"]), wanted);
    };
    with("", &["a/x.BAK", "b/x.png"]);
    with("ignore = ['*.bak']", &["b/x.png"]);
    with("ignore = ['~/B/']", &["a/x.BAK"]);
    with("scopes = ['~', '~/a/', '~/.c', '~/gone', '~/']", &[".c/x", "a/x.BAK", "b/x.png"]);
    assert!(deskhand.run(&["doctor"]).stdout.contains("~/gone is missing"));
    with("scopes = []", &[]);
    wait_until("the index to go", || {
        deskhand.dir("XDG_CACHE_HOME").join("files").read_dir().unwrap().count() == 0
    });
}

#[test]
fn full_a_mount_that_never_answers_holds_up_nothing_else() {
    // Nobody reads the device, so whatever touches the mount waits for ever.
    const STALLED: &str = r#"exec 9<>/dev/fuse
        mount -i -t fuse.sshfs -o fd=9,rootmode=40000,user_id=0,group_id=0 server remote
        exec "$0" daemon"#;
    let session = &Session::x11();
    let deskhand = deskhand(session);
    shell(session, "mkdir remote; touch report");
    deskhand.write_config(&config(""));
    let mut daemon = session.command("unshare");
    let _daemon =
        session.spawn("deskhand", daemon.args(["-Urm", "sh", "-ec", STALLED, &deskhand.program()]));
    wait_for("the daemon", || deskhand.status());
    assert_eq!(found(session, &deskhand, &["query=re"]), ["remote", "report"]);
    assert!(!deskhand.run(&["doctor"]).stdout.contains("does not answer"));

    deskhand.write_config(&config("[files]\nscopes = ['~', '~/remote']"));
    wait_until("the mount to be named", || {
        assert_eq!(found(session, &deskhand, &["query=re"]), ["remote", "report"]);
        deskhand.run(&["doctor"]).stdout.contains("~/remote does not answer")
    });
    open_screen(&deskhand, "files.search");
    session.type_text("re");
    deskhand.wait_for_state(|state| {
        state.preview.as_ref().is_some_and(|it| it.contains("Mounted folder"))
    });
    session.type_text("p");
    deskhand
        .wait_for_state(|state| state.preview.as_ref().is_some_and(|it| it.contains("0 bytes")));
    deskhand.run(&["quit"]).success();
}
