//! A virtual machine, for tests that need the kernel's own input devices.
//!
//! The test's body runs inside it, as root: the machine starts the same test program again, from a
//! view of the host's files in which changes stay in memory. Only `target/test-failures/` is shared
//! for writing. There is no network.

mod evdev;
mod host;
mod hotplug;
mod keyboard;
mod monitor;
mod services;

use std::{
    cell::{Cell, RefCell},
    env,
    path::PathBuf,
};

use serde_json::json;

pub use hotplug::PluggedKeyboard;
pub(crate) use keyboard::Keyboard;

use crate::{Builder, Desktop, OrFail, Result, Session};
use monitor::Monitor;
use services::Services;

/// The variable that tells the test program where it is.
const INSIDE: &str = "HARNESS_IN_MACHINE";
/// Where keyboards plug in. Each is an unused screen, which is all that QEMU can address keys to.
const SOCKETS: [&str; 3] = ["socket-a", "socket-b", "socket-c"];

pub(crate) fn is_inside() -> bool {
    env::var_os(INSIDE).is_some()
}

/// A PC with a PS/2 keyboard, a mouse, udev and uinput. See [`crate::in_virtual_machine`].
///
/// The input devices are root's, until a udev rule tags them `uaccess`: the sessions' user counts
/// as logged in at the seat. QEMU's keyboards lack F13 to F24.
pub struct Machine {
    monitor: Monitor,
    keyboard: Keyboard,
    sway: RefCell<Option<SwaySockets>>,
    free_sockets: RefCell<Vec<&'static str>>,
    plugged: Cell<u32>,
    _services: Services,
}

struct SwaySockets {
    ipc: PathBuf,
    wayland: PathBuf,
}

impl Machine {
    /// `path` is the test's, with its crate.
    #[doc(hidden)]
    #[track_caller]
    pub fn run_test(path: &str, body: fn(&Self)) {
        if is_inside() {
            return body(&Self::start().or_fail("set up the virtual machine"));
        }
        let test = path.split_once("::").map_or(path, |(_, test)| test);
        let passed = host::run_in_guest(test).or_fail("run the virtual machine");
        assert!(passed, "the test failed in the virtual machine, whose console is above");
    }

    fn start() -> Result<Self> {
        let services = Services::start()?;
        let monitor = Monitor::connect()?;
        Ok(Self {
            keyboard: Keyboard::built_in(&monitor)?,
            monitor,
            sway: RefCell::new(None),
            free_sockets: RefCell::new(SOCKETS.into()),
            plugged: Cell::new(0),
            _services: services,
        })
    }

    /// Sway on the machine's devices, one at a time. All of the session's keys are pressed on the
    /// built-in keyboard. Its pointer is a virtual one, beside the mouse.
    #[track_caller]
    pub fn sway(&self) -> Session {
        self.sway_with(Session::builder(Desktop::Sway))
    }

    /// Like [`Self::sway`], with bindings, variables or a size.
    #[track_caller]
    pub fn sway_with(&self, builder: Builder) -> Session {
        let keyboard = Keyboard::built_in(&self.monitor).or_fail("open the keyboard");
        let session = builder.env("XDG_SEAT", "seat0").keyboard(keyboard).start();
        let sockets =
            SwaySockets { ipc: session.dir("SWAYSOCK"), wayland: session.wayland_socket() };
        self.sway.replace(Some(sockets));
        session
    }

    /// Clicks the mouse's left button, wherever the pointer is. Wait for the effect before the next
    /// click, or libinput may take that for a bouncing contact.
    #[track_caller]
    pub fn click(&self) {
        for down in [true, false] {
            let button = json!({ "down": down, "button": "left" });
            let sent = self.monitor.send_input(None, "btn", button);
            sent.and_then(|()| self.catch_up()).or_fail("click");
        }
    }

    /// Whether a program has grabbed the built-in keyboard. Asking steals no key and hinders no
    /// grab, but the keyboard's readers get a `SYN_CONFIG` event, which means nothing.
    #[track_caller]
    pub fn is_keyboard_grabbed(&self) -> bool {
        self.keyboard.is_grabbed().or_fail("ask whether the keyboard is grabbed")
    }

    /// The light on the built-in keyboard.
    #[track_caller]
    pub fn caps_lock_light(&self) -> bool {
        self.keyboard.caps_lock_light().or_fail("read the Caps Lock light")
    }
}

/// Makes the test `NAME::vm` from a body that gets a `&Machine` and runs inside it. Start the name
/// with `full_`, since the machine is slow and needs what `scripts/setup full` installs.
#[macro_export]
macro_rules! in_virtual_machine {
    ($name:ident, $body:expr) => {
        #[cfg(test)]
        mod $name {
            #[allow(unused_imports)]
            use super::*;

            #[test]
            fn vm() {
                $crate::Machine::run_test(concat!(module_path!(), "::vm"), $body);
            }
        }
    };
}
