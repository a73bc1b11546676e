//! The subcommands, and the socket behind them.

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::{fs::PermissionsExt, net::UnixStream},
};

use deskhand_harness::{Desktop, Session, on_both_desktops, wait_until};
use serde_json::{Value, json};

use crate::*;

on_both_desktops!(the_bare_command_starts_the_daemon_and_toggles, |session| {
    let deskhand = deskhand(session);
    assert_eq!(deskhand.run(&["status", "--json"]).code, Some(1));
    deskhand.run(&[]).success();
    let status = deskhand.status().unwrap();
    assert_eq!(status["palette_visible"], true);
    assert_eq!(status["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(status["backend"], if session.desktop() == Desktop::Sway { "sway" } else { "x11" });
    deskhand.run(&[]).success();
    assert_eq!(deskhand.status().unwrap()["palette_visible"], false);
    deskhand.run(&["quit"]).success();
    assert_eq!(deskhand.status(), None);
});

#[test]
fn calls_that_race_to_start_the_daemon_share_one() {
    let session = Session::x11();
    let deskhand = deskhand(&session);
    let calls = [(); 3].map(|()| deskhand.spawn(&[], ""));
    calls.into_iter().for_each(|call| drop(call.wait().success()));
    assert!(deskhand.state().visible);
}

#[test]
fn commands_are_listed_run_and_heard_of() {
    let session = Session::x11();
    let (app, deskhand) = (session.install_app("notes", "Notes"), started(&session, ""));
    let all: Vec<Value> = deskhand.run(&["commands", "--json"]).json();
    assert!(all.contains(&json!({ "id": "app.notes", "title": "Notes", "args": [] })));

    let events = deskhand.spawn(&["events"], "");
    wait_until("the stream", || events.stdout().contains("ready"));
    assert_eq!(deskhand.run(&["run", "app.notes"]).success(), "");
    app.wait_for_launch();
    wait_until("the event", || {
        events.stdout().contains(r#"{"event":"command.run","id":"app.notes""#)
    });
}

#[test]
fn exit_codes_tell_no_result_from_a_wrong_call() {
    let session = Session::x11();
    let deskhand = started(&session, "[launcher]\nfallbacks = []");
    let nothing = deskhand.run(&["query", "qqqqqq", "--json"]);
    assert_eq!((nothing.code, nothing.stdout.as_str()), (Some(1), "[]\n"));
    for (call, complaint) in [
        (&["run", "window.swich"][..], "did you mean `window.switch`?"),
        (&["run", "palette.search", "qery=a"], "did you mean `query`?"),
        (&["run", "palette.search", "query"], "NAME=VALUE"),
        (&["stats"], "status"),
    ] {
        let output = deskhand.run(call);
        assert_eq!((output.code, output.stdout.as_str()), (Some(2), ""), "{call:?}");
        assert!(output.stderr.contains(complaint), "{output:?}");
    }
}

#[test]
fn a_destructive_command_asks_on_screen() {
    let session = Session::x11();
    let deskhand = started(&session, "");
    for (key, code) in [("Esc", 1), ("Enter", 0)] {
        let call = deskhand.spawn(&["run", "launcher.reset-ranking"], "");
        deskhand.wait_for_state(|state| state.dialog.is_some());
        session.press(key);
        assert_eq!(call.wait().code, Some(code));
    }
}

#[test]
fn the_socket_is_private_and_answers_each_line() {
    let session = Session::x11();
    let deskhand = started(&session, "");
    let folder = deskhand.dir("XDG_RUNTIME_DIR");
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    let mut files = folder.read_dir().unwrap().map(|file| file.unwrap().path());
    let socket = files.find(|file| file.extension().is_some_and(|it| it == "sock")).unwrap();

    let mut stream = UnixStream::connect(socket).unwrap();
    let mut replies = BufReader::new(stream.try_clone().unwrap()).lines();
    let mut call = |line: &str| {
        writeln!(stream, "{line}").unwrap();
        serde_json::from_str::<Value>(&replies.next().unwrap().unwrap()).unwrap()
    };
    assert_eq!(call("not json")["ok"], false);
    let reply = call(r#"{"id": 7, "cmd": "palette.search", "args": {"query": "hi"}}"#);
    assert_eq!(reply, json!({ "id": 7, "v": 1, "ok": true, "data": null }));
    assert_eq!(deskhand.state().query, "hi");
}

#[test]
fn help_completions_and_the_man_page_need_no_display() {
    let session = Session::bus_only();
    let deskhand = deskhand(&session);
    assert!(deskhand.run(&["--help"]).success().contains("doctor"));
    assert!(deskhand.run(&["dmenu", "--help"]).success().contains("-selected-row"));
    session.write("deskhand.1", deskhand.run(&["man"]).success());
    assert!(session.run("man", &["--warnings", "-l", "deskhand.1"]).contains("NAME=VALUE"));
    session.write("complete.bash", deskhand.run(&["completions", "bash"]).success());
    let complete = "source complete.bash; COMP_WORDS=(deskhand doc); COMP_CWORD=1; \
        _deskhand deskhand doc deskhand; echo ${COMPREPLY[@]}";
    assert_eq!(session.run("bash", &["-c", complete]), "doctor\n");
}

deskhand_harness::on_both_desktops!(
    a_restart_runs_the_program_again_and_its_key_works,
    |session| {
        let deskhand = started(session, "");
        deskhand.run(&["run", "deskhand.restart"]).success();
        wait_for("the second start", || {
            (deskhand.log().matches("started on").count() == 2).then_some(())
        });
        search(session, &deskhand, "again");
        deskhand.quit();
    }
);
