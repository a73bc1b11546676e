//! Private desktops for tests and benchmarks: real servers, real keys, real other programs.
//!
//! ```text
//! on_both_desktops!(enter_starts_the_app, |session| {
//!     let app = session.install_app("notes", "Notes");
//!     let deskhand = session.deskhand(BINARY, "deskhand-dev");
//!     deskhand.write_config("palette.hotkey = 'Super-Space'");
//!     deskhand.start();
//!     session.press("Super-Space");
//!     session.type_text("notes\n");
//!     assert!(app.wait_for_launch().arguments.is_empty());
//! });
//! ```
//!
//! The harness knows Deskhand only as a program, so that a fault cannot hide by being on both
//! sides. Whatever goes wrong panics with the reason, and a session that is dropped by a panic
//! leaves a screenshot and its logs in `target/test-failures/`.
//!
//! Positions and sizes are physical pixels, as in a screenshot, at any scale.

mod apps;
mod bus;
mod deskhand;
mod display;
mod input_method;
mod keyboard;
mod machine;
mod owner;
mod process;
mod recorder;
mod sandbox;
mod screenshot;
mod session;
mod usage;
mod wait;
mod windows;

pub use apps::{App, Launch};
pub use deskhand::{Deskhand, PaletteState, Row};
pub use display::Button;
pub use input_method::InputMethod;
pub use machine::{Machine, PluggedKeyboard};
pub use owner::Owner;
pub use process::{Output, Process, run, run_with_input};
pub use recorder::KeyRecorder;
pub use sandbox::require;
pub use screenshot::{Rect, Screenshot};
pub use session::{Builder, Desktop, Session};
pub use usage::{resident_memory, wake_ups};
pub use wait::{wait_for, wait_for_eq, wait_until};
pub use windows::{TestWindow, WindowInfo};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Fails the test, saying what the harness was doing.
trait OrFail<T> {
    fn or_fail(self, doing: &str) -> T;
}

impl<T, E: std::fmt::Display> OrFail<T> for std::result::Result<T, E> {
    #[track_caller]
    fn or_fail(self, doing: &str) -> T {
        match self {
            Ok(value) => value,
            Err(error) => panic!("could not {doing}: {error}"),
        }
    }
}

/// Lets a Wayland client's state start a queue, and ignore the globals that come later.
#[macro_export]
macro_rules! ignore_registry {
    ($state:ty) => {
        impl
            wayland_client::Dispatch<
                wayland_client::protocol::wl_registry::WlRegistry,
                wayland_client::globals::GlobalListContents,
            > for $state
        {
            fn event(
                _: &mut Self,
                _: &wayland_client::protocol::wl_registry::WlRegistry,
                _: wayland_client::protocol::wl_registry::Event,
                _: &wayland_client::globals::GlobalListContents,
                _: &wayland_client::Connection,
                _: &wayland_client::QueueHandle<Self>,
            ) {
            }
        }
    };
}

/// Makes the tests `NAME::x11` (Openbox) and `NAME::sway` from one body, which gets a `&Session`.
#[macro_export]
macro_rules! on_both_desktops {
    ($name:ident, $body:expr) => {
        #[cfg(test)]
        mod $name {
            #[allow(unused_imports)]
            use super::*;

            const BODY: fn(&$crate::Session) = $body;

            #[test]
            fn x11() {
                BODY(&$crate::Session::x11());
            }

            #[test]
            fn sway() {
                BODY(&$crate::Session::sway());
            }
        }
    };
}
