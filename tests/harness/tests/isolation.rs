//! A session sees nothing of the machine and leaves nothing on it.

use std::{
    env, fs,
    panic::{self, AssertUnwindSafe},
    path::Path,
    process::Command,
    thread,
};

use deskhand_harness::{Process, Session, run, wait_for, wait_until};

/// Leaves a process that has no parent, has its own session and ignores SIGTERM; gives its id.
fn leave_a_daemon(session: &Session) -> String {
    session.run("sh", &["-c", "trap '' TERM; setsid sleep 600 & echo $!"]).trim().to_owned()
}

/// An ended process that nothing has reaped yet has an empty command line.
fn is_running(pid: &str) -> bool {
    fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|line| !line.is_empty())
}

#[test]
fn dropping_a_session_ends_its_processes_and_no_others() {
    let (session, other) = (Session::bus_only(), Session::bus_only());
    let (daemon, bystander) = (leave_a_daemon(&session), leave_a_daemon(&other));
    let home = session.dir("HOME");
    wait_until("the daemons to run", || is_running(&daemon) && is_running(&bystander));
    drop(session);
    assert!(!is_running(&daemon) && !home.exists());
    assert!(is_running(&bystander));
}

#[test]
fn a_killed_test_leaves_nothing() {
    const VICTIM: &str = "HARNESS_TEST_VICTIM";
    if env::var_os(VICTIM).is_some() {
        let session = Session::x11();
        eprintln!("{} {}", leave_a_daemon(&session), session.var("HOME"));
        loop {
            thread::park();
        }
    }
    let mut this_test = Command::new(env::current_exe().unwrap());
    this_test.args(["--exact", "a_killed_test_leaves_nothing", "--nocapture"]).env(VICTIM, "1");
    let victim = Process::spawn(&mut this_test, "");
    let line =
        wait_for("the session", || Some(victim.stderr()).filter(|text| text.ends_with('\n')));
    let (daemon, home) = line.trim().split_once(' ').unwrap();
    wait_until("the daemon to run", || is_running(daemon));
    drop(victim);
    wait_until("the clean-up", || !is_running(daemon) && !Path::new(home).exists());
}

#[test]
fn a_failure_keeps_the_screen_and_the_logs() {
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../test-failures/on-purpose.Openbox");
    let failing = thread::Builder::new().name("on-purpose".into()).spawn(|| {
        let _session = Session::x11();
        panic!("on purpose");
    });
    failing.unwrap().join().unwrap_err();
    assert!(fs::read(kept.join("screen.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(kept.join("xvfb.log").exists());
    fs::remove_dir_all(kept).unwrap();
}

#[test]
fn a_missing_program_is_named() {
    let session = Session::bus_only();
    let failure = panic::catch_unwind(AssertUnwindSafe(|| session.command("no-such-tool")));
    let message = failure.unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains("Debian package no-such-tool"), "{message}");
}

#[test]
fn an_app_records_its_arguments_folder_and_clean_environment() {
    let session = Session::bus_only();
    let app = session.install_app_with("notes", "Notes", "Exec={program} \"a b\" \"\"\nPath=/usr");
    let entry = session.dir("XDG_DATA_HOME").join("applications/notes.desktop");
    session.run("gio", &["launch", entry.to_str().unwrap()]);
    let launch = app.wait_for_launch();
    assert_eq!(launch.arguments, ["a b", ""]);
    assert_eq!(launch.cwd, Path::new("/usr"));
    assert_eq!(launch.env["HOME"], session.var("HOME"));
    assert!(!launch.env.contains_key("CARGO_MANIFEST_DIR") && !launch.env.contains_key("DISPLAY"));
    assert!(!Path::new(&launch.env["XDG_DATA_DIRS"]).join("applications").exists());
}

#[test]
fn a_program_in_a_private_folder_runs_but_never_as_root() {
    let session = Session::bus_only();
    let private = tempfile::tempdir().unwrap();
    let program = private.path().join("id");
    run(Command::new("cp").arg("/usr/bin/id").arg(&program)).success();
    run(Command::new("chmod").arg("700").arg(private.path())).success();
    assert_ne!(run(session.command(program).arg("-u")).success(), "0\n");
}

#[test]
fn the_test_process_reaches_both_buses() {
    let session = Session::x11();
    let buses = [
        (session.var("DBUS_SESSION_BUS_ADDRESS"), "org.freedesktop.DBus"),
        (session.accessibility_bus().to_owned(), "org.a11y.atspi.Registry"),
    ];
    for (address, name) in buses {
        let mut ping = Command::new(deskhand_harness::require("dbus-send"));
        ping.args([format!("--bus={address}"), format!("--dest={name}")]);
        run(ping.args(["--print-reply", "/", "org.freedesktop.DBus.Peer.Ping"])).success();
    }
}
