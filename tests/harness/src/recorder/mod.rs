//! A window that records keys and buttons as events, where a terminal would give only text.

mod log;
mod wayland;
mod x11;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use crate::{Desktop, OrFail, Result, Session, WindowInfo, wait_for};
use log::Log;

/// A client with its own connection, and a thread that fills the log. It closes on drop.
trait Client: Send + Sync {
    fn set_title(&self, title: &str) -> Result<()>;
}

/// Events are in the notation of [`Session::play`]. Buttons have X11's numbers, `+Mouse1 -Mouse1`,
/// and a notch of the wheel is a click of 4 (up), 5 (down), 6 (left) or 7 (right).
///
/// On X11 a repeat is one more press. Wayland leaves repeating to the client, so there is none.
pub struct KeyRecorder<'a> {
    session: &'a Session,
    id: u64,
    log: Arc<Log>,
    client: Box<dyn Client>,
}

impl KeyRecorder<'_> {
    pub fn id(&self) -> u64 {
        self.id
    }

    /// All that it has received and that has not been taken.
    pub fn events(&self) -> String {
        self.log.text()
    }

    /// Like [`Self::events`], and forgets them.
    pub fn take(&self) -> String {
        self.log.take()
    }

    /// Takes the oldest event, with the time at which it arrived. Waits for one if there is none.
    pub fn next_event(&self, timeout: Duration) -> Option<(String, Instant)> {
        self.log.next(timeout)
    }

    /// Where it last saw the pointer, from its own corner. On sway these are logical pixels.
    pub fn pointer_position(&self) -> Option<(i32, i32)> {
        self.log.pointer()
    }

    /// Returns when the window manager lists the new title.
    #[track_caller]
    pub fn set_title(&self, title: &str) {
        self.client.set_title(title).or_fail("set the title");
        wait_for("the new title", || self.info().filter(|window| window.title == title));
    }

    /// `None` once it has closed.
    #[track_caller]
    pub fn info(&self) -> Option<WindowInfo> {
        self.session.window(self.id)
    }

    #[track_caller]
    pub fn is_focused(&self) -> bool {
        self.info().is_some_and(|window| window.focused)
    }
}

impl Session {
    /// Opens a recorder, and waits until it has the focus.
    #[track_caller]
    pub fn open_recorder(&self, app_id: &str, title: &str) -> KeyRecorder<'_> {
        let earlier: Vec<u64> = self.windows().iter().map(|window| window.id).collect();
        let log = Arc::new(Log::default());
        let client = self.open_client(app_id, title, log.clone()).or_fail("open a recorder");
        let window = wait_for("the recorder to have the focus", || {
            self.focused_window()
                .filter(|window| window.app_id == app_id && !earlier.contains(&window.id))
        });
        KeyRecorder { session: self, id: window.id, log, client }
    }

    fn open_client(&self, app_id: &str, title: &str, log: Arc<Log>) -> Result<Box<dyn Client>> {
        if self.desktop().is_wayland() {
            return Ok(Box::new(wayland::Window::open(
                &self.wayland_socket(),
                app_id,
                title,
                log,
            )?));
        }
        let window = x11::Window::open(&self.var("DISPLAY"), app_id, title, log)?;
        if self.desktop() == Desktop::BareX11 {
            window.take_focus()?;
        }
        Ok(Box::new(window))
    }
}
