//! The seam on X11, under any window manager that speaks EWMH, or none.
//!
//! One [`X11`] value holds the connection. Each module adds the part of the seam that it is named
//! for, and `dispatch` hands it the server's events.

mod arranging;
mod canvas;
mod claims;
mod clipboard;
mod dispatch;
mod drag;
mod input_method;
mod keyboard;
mod monitors;
mod pointer;
mod remapping;
mod server;
mod surfaces;
mod windows;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use deskhand_desktop::{Display, Event, Result, SurfaceEvent};
use deskhand_kernel::{
    Sleeper,
    watchdog::{Ward, Watchdog},
};
pub use remapping::{is_keyboard_held, release_keys};

use crate::server::{Server, failed};

/// `name` is as in `DISPLAY`.
pub fn connect(name: &str, watchdog: &Watchdog) -> Result<Display> {
    let server = Server::connect(name)?;
    let x11 = Rc::new(X11 {
        display: name.into(),
        sleeper: Sleeper::new(watchdog, Ward::MainThread)?,
        entrusted: Cell::new(None),
        following: RefCell::default(),
        desk: RefCell::default(),
        claims: RefCell::default(),
        keys: keyboard::Keys::new(&server)?.into(),
        server,
        events: RefCell::default(),
        surfaces: RefCell::default(),
        pointer: RefCell::default(),
        recent: RefCell::default(),
        selections: RefCell::default(),
        drag: RefCell::default(),
        input_method: RefCell::default(),
    });
    x11.follow_active_window().map_err(failed)?;
    Ok(Display {
        connection: x11.clone(),
        surfaces: x11.clone(),
        keyboard: x11.clone(),
        remapping: x11.clone(),
        windows: x11.clone(),
        arranging: x11.clone(),
        clipboard: x11,
    })
}

struct X11 {
    server: Server,
    display: String,
    sleeper: Sleeper,
    /// Whether the watchdog takes the palette to be open, and windows to be arranged.
    entrusted: Cell<Option<(bool, bool)>>,
    desk: RefCell<Option<arranging::Desk>>,
    claims: RefCell<claims::Claims>,
    following: RefCell<remapping::Following>,
    /// For the next `wait` to return.
    events: RefCell<Vec<Event>>,
    keys: RefCell<keyboard::Keys>,
    surfaces: RefCell<Vec<surfaces::Surface>>,
    pointer: RefCell<pointer::Pointer>,
    recent: RefCell<windows::Recent>,
    selections: RefCell<clipboard::Selections>,
    drag: RefCell<Option<drag::Drag>>,
    input_method: RefCell<input_method::InputMethod>,
}

impl X11 {
    fn emit(&self, event: Event) {
        self.events.borrow_mut().push(event);
    }

    fn emit_once(&self, event: Event) {
        if !self.events.borrow().contains(&event) {
            self.emit(event);
        }
    }

    /// Input belongs to the palette, and is dropped while there is none.
    fn tell_palette(&self, event: SurfaceEvent) {
        if let Some(palette) = self.palette() {
            self.emit(Event::Surface(palette.id, event));
        }
    }
}
