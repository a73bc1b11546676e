//! What differs between display servers.

mod clients;
mod dummy;
mod gnome;
mod kwin;
mod phoc;
mod sway;
mod virtual_input;
mod x11;
mod x11_keyboard;

use std::process::Command;

pub(crate) use gnome::Gnome;
pub(crate) use kwin::Kwin;
pub(crate) use phoc::Phoc;
pub(crate) use sway::Sway;
pub(crate) use x11::X11;

use crate::{Result, Screenshot, WindowInfo, sandbox::Sandbox};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// Input is queued; the server has handled it when `sync` returns.
pub(crate) trait Display: Send {
    /// `code` is an evdev key code.
    fn key(&mut self, code: u32, down: bool) -> Result<()>;
    fn move_pointer(&mut self, sandbox: &Sandbox, x: i32, y: i32) -> Result<()>;
    fn button(&mut self, button: Button, down: bool) -> Result<()>;
    fn scroll_one_notch(&mut self, down: bool) -> Result<()>;
    fn sync(&mut self) -> Result<()>;

    /// Like `key`, for a run of events on the physical keyboard.
    fn play(&mut self, events: &[(u32, bool)]) -> Result<()> {
        events.iter().try_for_each(|&(code, down)| self.key(code, down))
    }
    fn is_keyboard_grabbed(&mut self) -> Result<bool> {
        cannot()
    }
    fn caps_lock_light(&mut self) -> Result<bool> {
        cannot()
    }
    fn keys_down(&mut self) -> Result<Vec<u32>> {
        cannot()
    }
    fn pointer_position(&mut self) -> Result<(i32, i32)> {
        cannot()
    }

    fn plug(&mut self, _: &Sandbox, _monitor: u32, _is_in: bool) -> Result<()> {
        cannot()
    }
    fn end(&mut self) -> Result<()>;
    fn set_layouts(&mut self, sandbox: &Sandbox, layouts: &str) -> Result<()>;
    fn lock_group(&mut self, sandbox: &Sandbox, group: u32) -> Result<()>;
    fn set_scale(&mut self, _: &Sandbox, _scale: f64) -> Result<()> {
        cannot()
    }
    fn screenshot(&mut self, sandbox: &Sandbox) -> Result<Screenshot>;
    fn windows(&mut self, _: &Sandbox) -> Result<Vec<WindowInfo>> {
        cannot()
    }

    /// Runs the body of a JavaScript function in the compositor.
    fn evaluate(&mut self, _: &Sandbox, _body: &str) -> Result<serde_json::Value> {
        cannot()
    }
    /// Says whether all that the user has installed are running.
    fn load_extensions(&mut self) -> Result<bool> {
        Ok(true)
    }

    /// A terminal that runs the program in the arguments still to be added.
    fn terminal(&self, sandbox: &Sandbox, app_id: &str, title: &str) -> Command {
        clients::terminal(sandbox, app_id, title)
    }
    /// Puts its input on the clipboard.
    fn copy(&self, sandbox: &Sandbox) -> Command {
        clients::copy(sandbox)
    }
    /// Prints the clipboard.
    fn paste(&self, sandbox: &Sandbox) -> Command {
        clients::paste(sandbox)
    }
}

fn cannot<T>() -> Result<T> {
    Err("this desktop has no way to".into())
}

/// A key of the window manager's own.
pub(crate) struct Binding {
    /// A keysym name.
    pub key: String,
    pub command: String,
}
