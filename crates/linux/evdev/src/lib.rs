//! The kernel's keyboards through evdev, and one of our own through uinput.

mod access;
mod keyboards;
mod node;
mod output;

use std::os::fd::OwnedFd;

pub use access::{SystemFile, diagnose_access, system_files};
use input_linux::{EvdevHandle, InputEvent, UInputHandle, sys};
pub use keyboards::Keyboards;
pub use output::OwnKeyboard;

/// What programs see our keyboard as.
pub const NAME: &str = "Deskhand keyboard";

/// For the watchdog. Revoking ends a grab, and keeps a daemon that comes back from reading what
/// was typed meanwhile.
pub fn take_back(own: &OwnedFd, keyboards: &[OwnedFd]) {
    use std::os::fd::AsFd;
    // The kernel releases the keys of a device that goes.
    let _already_gone = UInputHandle::new(own.as_fd()).dev_destroy();
    for keyboard in keyboards {
        let _unplugged = EvdevHandle::new(keyboard.as_fd()).revoke();
    }
}

fn event(kind: i32, code: u16, value: i32) -> sys::input_event {
    let mut event = InputEvent::zeroed().into_raw();
    (event.type_, event.code, event.value) = (kind as u16, code, value);
    event
}

fn end_of_report() -> sys::input_event {
    event(sys::EV_SYN, sys::SYN_REPORT as u16, 0)
}
