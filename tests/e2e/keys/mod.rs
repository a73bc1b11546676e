//! The key engine between a physical keyboard and real programs. Most checks are functions of a
//! session: each runs alone on Xvfb, and in a group on sway in a virtual machine, which is slow to
//! start.

mod commands;
mod devices;
mod input_method;
mod keywords;
mod remapping;
mod safety;
mod text;
mod x11_server;

use std::process::Command;

use deskhand_harness::{Deskhand, KeyRecorder, Machine, Session, run, wait_for_eq, wait_until};
use serde_json::Value;

use crate::{BINARY, editor::Editor, is_x11, signal, started};

/// Makes the tests `CHECK::x11`, and one test `GROUP::vm` that runs them all.
macro_rules! on_real_keyboards {
    ($group:ident: $($check:ident),+ $(,)?) => {
        $(mod $check {
            #[test]
            fn x11() {
                super::$check(&deskhand_harness::Session::x11());
            }
        })+

        deskhand_harness::in_virtual_machine!($group, |machine| {
            let session = crate::keys::sway_with_access(machine);
            $(
                eprintln!("{}", stringify!($check));
                $check(&session);
            )+
        });
    };
}
use on_real_keyboards;

/// As `sudo` would run it for the session's user.
fn setup_as_root(arguments: &[&str]) -> String {
    let mut command = Command::new(BINARY);
    command.args(["setup", "keyboard", "--yes"]).args(arguments).env("SUDO_UID", "65534");
    run(command.env("HOME", "/root")).success()
}

fn sway_with_access(machine: &Machine) -> Session {
    setup_as_root(&[]);
    machine.sway()
}

fn status(deskhand: &Deskhand) -> Value {
    deskhand.run(&["run", "keys.status", "--json"]).json()
}

#[track_caller]
pub fn wait_for_engine(deskhand: &Deskhand, state: &str) {
    wait_for_eq(|| status(deskhand)["state"].clone(), state);
}

/// A daemon that has the keyboard. `keys` continues the `[keys]` table.
fn remapping<'a>(session: &'a Session, keys: &str) -> Deskhand<'a> {
    wait_until("the last daemon's watchdog to let go", || !session.is_keyboard_grabbed());
    let deskhand = started(session, &format!("[keys]\n{keys}"));
    wait_for_engine(&deskhand, "active");
    wait_until("the grab", || session.is_keyboard_grabbed());
    deskhand
}

fn bound(bindings: &str) -> String {
    format!("[[keys.table]]\n[keys.table.bind]\n{bindings}\n")
}

/// Plays keys, and waits until the window has received just that.
#[track_caller]
fn gives(session: &Session, window: &KeyRecorder, played: &str, received: &str) {
    session.play(played);
    wait_for_eq(|| window.events(), received);
    window.take();
}

/// For where the keys that a window gets cannot be told in advance.
#[track_caller]
fn eventually_gives(session: &Session, window: &KeyRecorder, played: &str, received: &str) {
    wait_until(&format!("{played} to give {received}"), || {
        session.play(played);
        window.take().contains(received)
    });
    session.play("Apps");
    wait_until("the keys to end", || window.take().ends_with("-Apps"));
}
