//! The seam on Wayland. What the protocols lack comes from sway's IPC, or from a helper of ours inside
//! KWin or GNOME Shell.
//!
//! The compositor's events change one [`State`]. Each module adds the part of the seam that it is
//! named for, and handles that part's events.

mod arranging;
mod bus;
mod catch;
mod clipboard;
mod connection;
mod globals;
mod helper;
mod idle;
mod keyboard;
mod layer;
mod outputs;
mod pointer;
mod portal;
mod remapping;
mod surfaces;
mod sway;
mod text_input;
mod toplevels;
mod windows;

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    rc::Rc,
    time::Instant,
};

use deskhand_desktop::{Display, Event, Interest, Pending, Result, SurfaceEvent};
use deskhand_kernel::{
    Sleeper,
    watchdog::{Ward, Watchdog},
};
pub use helper::{Shell, free_kde, install};
pub use sway::free_sway;
use wayland_client::{Connection, EventQueue, QueueHandle};

use crate::{
    globals::Globals,
    helper::{Helper, gnome::Gnome},
    sway::Sway,
};

/// It fails with [`Unsupported`](deskhand_desktop::Error::Unsupported) on a compositor that lacks a protocol that we need.
pub fn connect(socket: &Path, sway_socket: Option<&Path>, watchdog: &Watchdog) -> Result<Display> {
    let (connection, list, mut queue) = connection::open(socket)?;
    let shell = globals::shell_behind(&list);
    let mut state = State {
        globals: Globals::bind(&list, &queue.handle(), shell)?,
        helper: shell.map(|shell| Helper::connect(shell, socket)),
        queue: queue.handle(),
        connection,
        sway: sway_socket.filter(|_| shell.is_none()).and_then(|socket| {
            Sway::connect(socket).inspect_err(|error| tracing::warn!("{error}")).ok()
        }),
        portal: None,
        events: Vec::new(),
        surfaces: Vec::new(),
        outputs: Vec::new(),
        keys: keyboard::Keys::default(),
        pointer: pointer::Pointer::default(),
        text_input: text_input::TextInput::default(),
        selection: clipboard::Selection::default(),
        toplevels: None,
        interest: Interest::Nothing,
        last_serial: 0,
        reserved_token: None,
    };
    state.bind_the_rest(&list);
    queue.roundtrip(&mut state).map_err(connection::lost)?;
    let sleeper = Sleeper::new(watchdog, Ward::MainThread)?;
    state.portal = (!state.has_manager()).then(|| portal::Portal::look_for(sleeper.waker()));
    let wayland = Rc::new(Wayland {
        state: state.into(),
        queue: queue.into(),
        socket: socket.into(),
        sleeper,
        entrusted: RefCell::default(),
    });
    let mut display = Display {
        connection: wayland.clone(),
        surfaces: wayland.clone(),
        keyboard: wayland.clone(),
        remapping: wayland.clone(),
        windows: wayland.clone(),
        arranging: wayland.clone(),
        clipboard: wayland.clone(),
    };
    if shell == Some(Shell::Gnome) {
        let gnome = Rc::new(Gnome(wayland));
        (display.surfaces, display.clipboard) = (gnome.clone(), gnome);
    }
    Ok(display)
}

struct Wayland {
    state: RefCell<State>,
    queue: RefCell<EventQueue<State>>,
    socket: PathBuf,
    sleeper: Sleeper,
    entrusted: RefCell<Option<connection::Entrusted>>,
}

struct State {
    connection: Connection,
    queue: QueueHandle<Self>,
    globals: Globals,
    sway: Option<Sway>,
    helper: Option<Helper>,
    /// Only where there is neither.
    portal: Option<portal::Portal>,
    /// For the next `wait` to return.
    events: Vec<Event>,
    surfaces: Vec<surfaces::Surface>,
    outputs: Vec<outputs::Output>,
    keys: keyboard::Keys,
    pointer: pointer::Pointer,
    text_input: text_input::TextInput,
    selection: clipboard::Selection,
    /// Only where there is no sway and no helper to ask.
    toplevels: Option<toplevels::Toplevels>,
    interest: Interest,
    /// Of the user's last key or click, which entitles us to the clipboard and to the focus.
    last_serial: u32,
    reserved_token: Option<(Pending<Option<String>>, Instant)>,
}

impl State {
    /// Input belongs to the palette, and is dropped while there is none.
    fn tell_palette(&mut self, event: SurfaceEvent) {
        if let Some(id) = self.palette_id() {
            self.events.push(Event::Surface(id, event));
        }
    }

    /// Whether something binds keys and places windows for us.
    fn has_manager(&self) -> bool {
        self.sway.is_some() || self.helper.is_some()
    }

    fn shell(&self) -> Option<Shell> {
        self.helper.as_ref().map(|helper| helper.shell)
    }

    fn flush(&self) {
        // The next `wait` reports a lost display.
        let _ = self.connection.flush();
    }
}

/// Handles the events of a kind of object with a method of [`State`].
macro_rules! on_event {
    ($object:ty, $data:ty, $method:ident $(, $children:item)?) => {
        impl wayland_client::Dispatch<$object, $data> for $crate::State {
            fn event(
                state: &mut Self,
                object: &$object,
                event: <$object as wayland_client::Proxy>::Event,
                data: &$data,
                _: &wayland_client::Connection,
                _: &wayland_client::QueueHandle<Self>,
            ) {
                state.$method(object, event, data);
            }

            $($children)?
        }
    };
}
use on_event;
