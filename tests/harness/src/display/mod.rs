//! What differs between display servers.

mod dummy;
mod sway;
mod virtual_input;
mod x11;
mod x11_keyboard;

use std::process::Command;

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
    fn play(&mut self, events: &[(u32, bool)]) -> Result<()>;
    fn is_keyboard_grabbed(&mut self) -> Result<bool>;
    fn caps_lock_light(&mut self) -> Result<bool>;
    fn keys_down(&mut self) -> Result<Vec<u32>>;
    fn pointer_position(&mut self) -> Result<(i32, i32)>;

    fn plug(&mut self, sandbox: &Sandbox, monitor: u32, is_in: bool) -> Result<()>;
    fn end(&mut self) -> Result<()>;
    fn set_layouts(&mut self, sandbox: &Sandbox, layouts: &str) -> Result<()>;
    fn lock_group(&mut self, sandbox: &Sandbox, group: u32) -> Result<()>;
    fn set_scale(&mut self, sandbox: &Sandbox, scale: f64) -> Result<()>;
    fn screenshot(&mut self, sandbox: &Sandbox) -> Result<Screenshot>;
    fn windows(&mut self, sandbox: &Sandbox) -> Result<Vec<WindowInfo>>;

    /// A terminal that runs the program in the arguments still to be added.
    fn terminal(&self, sandbox: &Sandbox, app_id: &str, title: &str) -> Command;
    /// Puts its input on the clipboard.
    fn copy(&self, sandbox: &Sandbox) -> Command;
    /// Prints the clipboard.
    fn paste(&self, sandbox: &Sandbox) -> Command;
}

/// A key of the window manager's own.
pub(crate) struct Binding {
    /// A keysym name.
    pub key: String,
    pub command: String,
}
