//! Tells when the window manager has handled all that it was asked.
//!
//! It gets the request to move any window, even one that is never shown, and handles its requests
//! in order. So once such a window of ours has moved, everything before that is done.

use std::time::{Duration, Instant};

use x11rb::{
    connection::Connection as _,
    protocol::xproto::{
        ConfigureWindowAux, ConnectionExt as _, CreateWindowAux, EventMask, Window,
    },
};

use crate::server::{Server, XResult};

/// Less than the watchdog's, even twice over.
const PATIENCE: Duration = Duration::from_millis(400);

pub struct Barrier {
    pub window: Window,
    /// Where it was last sent.
    position: i16,
    rounds_left: u8,
}

impl Barrier {
    pub fn new(server: &Server) -> XResult<Self> {
        let window = server
            .create_invisible(&CreateWindowAux::new().event_mask(EventMask::STRUCTURE_NOTIFY))?;
        Ok(Self { window, position: 0, rounds_left: 0 })
    }

    pub fn is_waiting(&self) -> bool {
        self.rounds_left > 0
    }

    /// Twice round, since the window manager learns from an event that it has moved the focus.
    pub fn send(&mut self, server: &Server) -> XResult<()> {
        self.rounds_left = 2;
        self.go_round(server)
    }

    /// Says whether the wait is over.
    pub fn returned(&mut self, server: &Server, position: i16) -> XResult<bool> {
        if position != self.position || !self.is_waiting() {
            return Ok(false);
        }
        self.rounds_left -= 1;
        if self.is_waiting() {
            self.go_round(server)?;
        }
        Ok(!self.is_waiting())
    }

    /// For the start and the end, where no event loop can wait.
    pub fn wait(&mut self, server: &Server) -> XResult<()> {
        self.rounds_left = 0;
        self.go_round(server)?;
        let start = Instant::now();
        while server.connection.get_geometry(self.window)?.reply()?.x != self.position
            && start.elapsed() < PATIENCE
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    fn go_round(&mut self, server: &Server) -> XResult<()> {
        self.position = self.position % 10_000 + 1;
        server.connection.configure_window(
            self.window,
            &ConfigureWindowAux::new().x(i32::from(self.position)),
        )?;
        Ok(server.connection.flush()?)
    }
}
