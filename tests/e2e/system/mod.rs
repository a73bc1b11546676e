//! The system actions. The session has no system bus, sound server or player but those started here.

mod desktop;
mod services;
mod sound;

use serde_json::Value;

use crate::*;

#[track_caller]
fn act(deskhand: &Deskhand, action: &str) -> Value {
    deskhand.run(&["run", &format!("system.{action}"), "--json", "--yes"]).json()
}

#[track_caller]
fn refusal(deskhand: &Deskhand, action: &str) -> String {
    let output = deskhand.run(&["run", &format!("system.{action}"), "--yes"]);
    assert_eq!(output.code, Some(1), "{output:?}");
    output.stderr
}

#[test]
fn a_missing_service_is_named_and_nothing_to_do_is_no_failure() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    for (action, named) in [
        ("suspend", "logind is not running"),
        ("eject-all", "UDisks is not running"),
        ("bluetooth", "BlueZ is not running"),
        ("mute", "No sound server"),
        ("dark-mode", "dconf"),
    ] {
        assert!(refusal(&deskhand, action).contains(named), "{action}");
    }
    for (action, notice) in [("play-pause", "No player"), ("close-all", "No window")] {
        act(&deskhand, action);
        wait_for_notice(&deskhand, notice);
    }
}
