//! Custom commands, in real shells.

use std::{fs, path::Path};

use deskhand_harness::{wait_for_eq, wait_until};

use crate::*;

const HOSTILE: &str = "$(touch pwned) `touch pwned` '\"; &\n*";

fn read(session: &Session, name: &str) -> String {
    fs::read_to_string(session.dir("HOME").join(name)).unwrap_or_default()
}

fn wait_for_preview(deskhand: &Deskhand, wanted: &str) -> String {
    let has_it =
        |state: &PaletteState| state.preview.as_ref().is_some_and(|it| it.contains(wanted));
    deskhand.wait_for_state(has_it).preview.expect("a preview")
}

#[test]
fn values_arrive_as_arguments_whatever_runs_them() {
    let session = &Session::x11();
    let app = session.install_recorder("app");
    let record = |id: &str, run: &str, more: &str| {
        let args = "[{ name = 'a', optional = true }, { name = 'b' }]";
        format!(
            "[[command]]\nname = '{id}'\nrun = '''{run}{} \"$@\"'''\nargs = {args}\n{more}\n",
            app.program().display()
        )
    };
    session.write(".bash_profile", "export FROM_PROFILE=1");
    let folder = session.create_dir("some folder");
    let config = [
        record("line", "cat; ", "cwd = '~/some folder'"),
        record("script", "\n#!/bin/sh\n", ""),
        record("own-shell", "", "load_shell_env = true"),
        record("lost", "", "cwd = 'nowhere'"),
    ];
    let deskhand = started(session, &config.concat());
    for id in ["custom.line", "custom.script", "custom.own-shell"] {
        deskhand.run(&["run", id, &format!("b={HOSTILE}")]).success();
    }
    let launches = app.launches();
    assert_eq!(Vec::from_iter(launches.iter().map(|it| &it.arguments)), [&["", HOSTILE]; 3]);
    assert_eq!((&launches[0].cwd, &*launches[0].env["DESKHAND"]), (&folder, "1"));
    assert_eq!(
        Vec::from_iter(launches.iter().map(|it| it.env.contains_key("FROM_PROFILE"))),
        [false, false, true]
    );
    assert!(!session.dir("HOME").join("pwned").exists() && !folder.join("pwned").exists());
    assert_eq!(deskhand.dir("XDG_CACHE_HOME").join("scripts").read_dir().unwrap().count(), 0);
    assert!(deskhand.run(&["run", "custom.lost", "b=1"]).stderr.contains("nowhere does not exist"));
}

#[test]
fn it_asks_after_its_arguments_and_tells_how_it_ended() {
    let session = &Session::x11();
    let deskhand = started(
        session,
        "[[command]]\nname = 'Greet'\nrun = 'echo first; echo hi \"$1\" | tee greeted; sleep 100 &'\n\
        args = [{ name = 'Who' }]\nconfirm = true\nnotify = true\n\
        [[command]]\nname = 'Typo'\nrun = 'confidential-program'\n\
        [[command]]\nname = 'Noisy'\nrun = 'seq 5000 >&2; exit 3'",
    );
    for answer in ["Esc", "Enter"] {
        assert_eq!(read(session, "greeted"), "");
        search(session, &deskhand, "greet");
        session.type_text("\tyou\n");
        deskhand.wait_for_state(|state| state.dialog.as_deref() == Some("Run “Greet”?"));
        session.press(answer);
        deskhand.wait_for_state(|state| state.dialog.is_none());
    }
    deskhand.wait_for_state(|state| state.notice.as_deref() == Some("hi you"));

    assert_eq!(ids(&deskhand, "confidential"), [""; 0]);
    search(session, &deskhand, "typo");
    session.press("Enter");
    assert!(wait_for_notice(&deskhand, "load_shell_env").notice.unwrap().contains("not found"));
    assert!(!deskhand.log().contains("confidential"));

    let failure = deskhand.run(&["run", "custom.Noisy"]);
    assert!(
        failure.code == Some(1)
            && failure.stderr.contains("status 3")
            && failure.stderr.ends_with("\n5000\n")
    );
    assert!((8000..8300).contains(&failure.stderr.len()), "{}", failure.stderr.len());
}

#[test]
fn output_streams_from_a_terminal_and_stop_ends_the_whole_group() {
    let session = &Session::x11();
    let run = r"test -t 1 && printf '\033[31mred\033[0m 10%%\rall done\n'; (trap '' TERM; exec sleep 100) & echo $! > child; echo >> runs; wait";
    let deskhand = started(
        session,
        &format!("[[command]]\nname = 'Long'\nrun = '''{run}'''\nshow_output = true"),
    );
    search(session, &deskhand, "long");
    session.press("Enter");
    assert!(wait_for_preview(&deskhand, "all done").starts_with("all done\n\nStatus: Running"));
    wait_for_eq(|| read(session, "runs"), "\n");
    let child = read(session, "child");
    let lives = || {
        fs::read_to_string(Path::new("/proc").join(child.trim()).join("stat"))
            .is_ok_and(|it| !it.contains(") Z"))
    };

    session.press("Esc");
    deskhand.wait_for_state(|state| state.screen == "root");
    deskhand.run(&["run", "custom.last-output"]).success();
    assert!(wait_for_preview(&deskhand, "all done").contains("Running") && lives());
    session.press("Ctrl-C");
    wait_for_preview(&deskhand, "Stopped");
    wait_until("the child to end", || !lives());
    session.press("Ctrl-R");
    wait_for_eq(|| read(session, "runs"), "\n\n");
}

#[test]
fn stop_does_not_let_an_interactive_shell_go_on() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    deskhand
        .run(&["run", "shell.run", "command=echo logged in; sleep 100; echo on > went"])
        .success();
    wait_for_preview(&deskhand, "logged in");
    session.press("Ctrl-C");
    wait_for_preview(&deskhand, "Stopped");
    assert_eq!(read(session, "went"), "");
}

#[test]
fn a_flood_of_output_keeps_its_end_and_the_palette_alive() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    deskhand.run(&["run", "shell.run", "command=seq 150000"]).success();
    let shown = wait_for_preview(&deskhand, "Done");
    assert!(
        shown.contains("\n150000\n") && (250_000..270_000).contains(&shown.len()),
        "{}",
        shown.len()
    );
    deskhand.run(&["run", "shell.run", "command=yes"]).success();
    wait_for_preview(&deskhand, "y\ny\n");
    session.press("Ctrl-C");
    wait_for_preview(&deskhand, "Stopped");
    assert!(
        deskhand
            .run(&["open", "deskhand://command/shell.run?fallbackText=id"])
            .stderr
            .contains("cannot run")
    );
}

#[test]
fn a_command_that_writes_on_outlives_deskhand() {
    let session = &Session::x11();
    let record = |name: &str, flag: &str| {
        let run = format!(
            ": > {name}; until [ -e go ]; do sleep .05; done; seq 100000 && seq 100000 >&2 && echo done > {name}"
        );
        format!("[[command]]\nname = '{name}'\nrun = '{run}'\n{flag} = true\n")
    };
    let deskhand = started(session, &(record("piped", "notify") + &record("shown", "show_output")));
    let _calls = ["custom.piped", "custom.shown"].map(|id| deskhand.spawn(&["run", id], ""));
    wait_until("both to start", || {
        ["piped", "shown"].iter().all(|it| session.dir("HOME").join(it).exists())
    });
    deskhand.kill();
    session.write("go", "");
    wait_for_eq(|| [read(session, "piped"), read(session, "shown")], ["done\n"; 2]);
}

#[test]
fn raycasts_scripts_are_imported_from_a_relative_path_and_run() {
    let session = &Session::x11();
    let script = "#!/usr/bin/env sh\n# @raycast.title Note\n# @raycast.mode silent\n\
        # @raycast.argument1 {\"type\": \"text\", \"placeholder\": \"Text\"}\nprintf %s \"$1\" > noted\n";
    session.write("mine/it's $HOME/note.sh", script);
    let deskhand = started(session, "");
    let mut import =
        deskhand.command(&["run", "custom.import-raycast", "path=it's $HOME", "--yes"]);
    deskhand_harness::run(import.current_dir(session.dir("HOME").join("mine"))).success();
    deskhand.run(&["run", "custom.note", &format!("Text={HOSTILE}")]).success();
    assert_eq!(read(session, "mine/it's $HOME/noted"), HOSTILE);
}
