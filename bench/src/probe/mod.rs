//! Presses a key, and times the changes on screen that follow.

mod sway;
mod x11;

use std::{
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use deskhand_harness::{Desktop, Session};

/// A smaller change, such as a blinking caret, does not count.
const MIN_AREA: u32 = 400;
/// The screen has settled when it has been still for this long.
const QUIET: Duration = Duration::from_millis(250);
const GIVE_UP: Duration = Duration::from_secs(2);

type Outcome = Result<(), Box<dyn std::error::Error>>;

pub struct Probe<'a> {
    pub session: &'a Session,
    changes: Receiver<Instant>,
    moves: Receiver<Instant>,
}

/// Counted from just before the key was sent.
pub struct Change {
    pub first: Duration,
    pub settled: Duration,
    /// Until a window has another frame. sway does not tell, so there it is `first`.
    pub moved: Duration,
}

impl<'a> Probe<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self::seeing(session, MIN_AREA)
    }

    /// For changes of so many pixels or more.
    pub fn seeing(session: &'a Session, least_area: u32) -> Self {
        let [(sender, changes), (mover, moves)] = [(); 2].map(|()| mpsc::channel());
        let changed = move |area: u32| {
            if area >= least_area {
                let _probe_gone = sender.send(Instant::now());
            }
        };
        // Each watcher ends with its display.
        if session.desktop() == Desktop::Sway {
            let socket = session.wayland_socket();
            thread::spawn(move || sway::watch(&socket, changed).is_ok());
        } else {
            let display = session.var("DISPLAY");
            thread::spawn(move || {
                x11::watch(&display, changed, || _ = mover.send(Instant::now())).is_ok()
            });
        }
        Self { session, changes, moves }
    }

    /// `None` if nothing changes.
    pub fn press(&self, chord: &str) -> Option<Change> {
        self.changes.try_iter().for_each(drop);
        let sent = Instant::now();
        self.session.press(chord);
        self.settle(sent)
    }

    pub fn settle(&self, since: Instant) -> Option<Change> {
        let first = self.changes.recv_timeout(GIVE_UP).ok()?;
        let last = std::iter::from_fn(|| self.changes.recv_timeout(QUIET).ok()).last();
        let moved = self.moves.try_iter().find(|at| *at > since).unwrap_or(first) - since;
        Some(Change { moved, first: first - since, settled: last.unwrap_or(first) - since })
    }
}
