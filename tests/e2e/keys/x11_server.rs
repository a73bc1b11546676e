//! What other clients and the X server itself can do to the engine.

use deskhand_harness::{Desktop, Session, wait_for_eq, wait_until};
use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{
        xinput::{ConnectionExt as _, XIChangePropertyAux},
        xkb::ConnectionExt as _,
        xproto::{AtomEnum, ConnectionExt as _, CreateWindowAux, GrabMode, PropMode, WindowClass},
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use super::{safety::*, *};

const KEYBOARD: u16 = 7;

struct Client(RustConnection, u32);

type Outcome = Result<(), Box<dyn std::error::Error>>;

impl Client {
    fn of(session: &Session) -> Self {
        let (connection, screen) =
            RustConnection::connect(Some(&session.var("DISPLAY"))).expect("the display");
        let root = connection.setup().roots[screen].root;
        Self(connection, root)
    }

    fn enable_keyboard(&self, is_on: bool) -> Outcome {
        let name = self.0.intern_atom(false, b"Device Enabled")?.reply()?.atom;
        let (kind, value) =
            (AtomEnum::INTEGER.into(), XIChangePropertyAux::Data8(vec![is_on.into()]));
        Ok(self
            .0
            .xinput_xi_change_property(KEYBOARD, PropMode::REPLACE, name, kind, 1, &value)?
            .check()?)
    }

    /// As a locker with no name does.
    fn cover_screen(&self) -> Outcome {
        let (window, unmanaged) =
            (self.0.generate_id()?, CreateWindowAux::new().override_redirect(1));
        self.0.create_window(
            0,
            window,
            self.1,
            0,
            0,
            1280,
            800,
            0,
            WindowClass::INPUT_OUTPUT,
            0,
            &unmanaged,
        )?;
        Ok(self.0.map_window(window)?.check()?)
    }

    fn grab_keyboard(&self) -> Outcome {
        self.0
            .grab_keyboard(false, self.1, CURRENT_TIME, GrabMode::ASYNC, GrabMode::ASYNC)?
            .reply()?;
        Ok(())
    }
}

/// A switch to another terminal disables every keyboard.
#[test]
fn the_server_survives_losing_us_while_a_keyboard_is_disabled() -> Outcome {
    let session = Session::x11();
    let (client, window) = (Client::of(&session), session.open_recorder("editor", "Editor"));
    for is_paused_first in [false, true] {
        let deskhand = remapping(&session, &bound("A = 'B'"));
        if is_paused_first {
            deskhand.run(&["run", "keys.pause"]).success();
        }
        let processes = [watchdog(&deskhand), daemon(&deskhand)];
        processes.iter().for_each(|process| signal(&session, "STOP", *process));
        client.enable_keyboard(false)?;
        deskhand.kill();
        signal(&session, "CONT", processes[0]);
        wait_until("the watchdog's end", || {
            std::fs::read_link(format!("/proc/{}/exe", processes[0])).is_err()
        });
        client.0.sync()?;
        client.enable_keyboard(true)?;
        gives(&session, &window, "A", "+A -A");
    }
    Ok(())
}

#[test]
fn a_window_that_opens_above_the_locker_does_not_unlock() {
    let session = Session::start(Desktop::Xfwm4);
    let deskhand = remapping(&session, &bound("A = 'B'"));
    let _locker = session.spawn("i3lock", session.command("i3lock").arg("--nofork"));
    wait_for_engine(&deskhand, "locked");
    let _reminder = session.spawn("xterm", &mut session.command("xterm"));
    wait_until("the window", || session.windows().iter().any(|window| window.visible));
    assert_eq!(status(&deskhand)["state"], "locked");
}

#[test]
fn a_nameless_cover_is_a_lock_while_the_keyboard_is_grabbed() -> Outcome {
    let session = Session::x11();
    let (deskhand, client) = (remapping(&session, &bound("A = 'B'")), Client::of(&session));
    // With the server to itself, as some lockers have it.
    client.0.grab_server()?;
    client.cover_screen()?;
    wait_for_engine(&deskhand, "locked");
    client.0.ungrab_server()?.check()?;
    wait_for_engine(&deskhand, "active");
    client.grab_keyboard()?;
    wait_for_engine(&deskhand, "locked");
    client.0.ungrab_keyboard(CURRENT_TIME)?.check()?;
    wait_for_engine(&deskhand, "active");
    Ok(())
}

#[test]
fn keys_are_remapped_while_another_client_has_the_keyboard() -> Outcome {
    let session = Session::x11();
    let (_deskhand, client) = (remapping(&session, &bound("A = 'D-B'")), Client::of(&session));
    client.grab_keyboard()?;
    session.play("A");
    wait_for_eq(|| session.keys_down(), ["B"]);
    Ok(())
}

#[test]
fn a_new_rate_of_repeat_reaches_the_grabbed_keyboard() -> Outcome {
    let session = Session::x11();
    let (_deskhand, client) = (remapping(&session, &bound("A = 'B'")), Client::of(&session));
    client.0.xkb_use_extension(1, 0)?.reply()?;
    session.run("xset", &["r", "rate", "210", "50"]);
    wait_for_eq(
        || Some(client.0.xkb_get_controls(KEYBOARD).ok()?.reply().ok()?.repeat_delay),
        Some(210),
    );
    Ok(())
}
