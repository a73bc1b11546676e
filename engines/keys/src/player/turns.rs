//! Lets the rest of the program add keys at one exact place in the stream.
//!
//! A turn is such a place. Later output waits a moment behind it, and the turn is over as soon as
//! any goes out, or the user clicks or turns to another window.

use std::{sync::Arc, time::Duration};

use deskhand_desktop::Motion;

use super::{News, Op, Player, Sink};
use crate::{Found, Time};

/// How long typing waits behind a turn.
const PATIENCE: Duration = Duration::from_millis(500);

/// Why there is a turn.
#[derive(Clone, Debug, PartialEq)]
pub enum Occasion {
    Keyword(Found),
    /// The port cannot type this text, so it has to be pasted.
    Untypable(Arc<str>),
    /// The insertion of this number has gone out.
    Inserted(u32),
}

impl Player {
    pub fn open_turn(&mut self, occasion: Occasion, now: Time, sink: &mut impl Sink) {
        self.tickets = self.tickets.wrapping_add(1);
        (self.turn, self.pause) = (Some(self.tickets), Some((now + PATIENCE, Some(self.tickets))));
        sink.tell(News::Turn(self.tickets, occasion));
    }

    /// The caret may be anywhere now.
    pub fn lose_place(&mut self) {
        self.typed.forget();
        if let Some(turn) = self.turn.take() {
            self.answer(turn);
        }
    }

    /// Whether it is still that turn, which is then over.
    pub fn take_turn(&mut self, turn: u32) -> bool {
        self.answer(turn);
        self.turn.take_if(|open| *open == turn).is_some()
    }

    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    /// Moves all that was queued behind the first `earlier` ahead of them.
    pub fn jump_queue(&mut self, earlier: usize) {
        self.queue.rotate_left(earlier);
    }

    /// Follows what `op` is about to do to the app's text. Only what the user types can be a keyword.
    pub(super) fn follow(&mut self, op: &Op, is_batch: bool, now: Time) -> Option<Found> {
        let (code, held) = match *op {
            Op::Pass(code, Motion::Press) if !is_batch => (code, self.keyboard.down()),
            Op::Tap(held, code) if !is_batch => (code, held),
            // The app repeats a key by itself, so how often is not known.
            Op::Pass(_, Motion::Press | Motion::Repeat)
            | Op::Tap(..)
            | Op::Press(..)
            | Op::Button(_, true) => {
                self.lose_place();
                return None;
            }
            _ => return None,
        };
        self.turn = None;
        self.typed.press(now, code, held, &self.keyboard.places.layout)
    }
}
