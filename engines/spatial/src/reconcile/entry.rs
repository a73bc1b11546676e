//! What was asked of one window, and what came of it.

use std::{rc::Rc, time::Duration};

use deskhand_desktop::{Client, Rect, Size, Whereabouts};

use crate::{Spot, Verdict};

const MOST_ATTEMPTS: u8 = 3;
/// Of a terminal's characters, to which it rounds its size.
const LARGEST_CELL: u32 = 48;
/// A window that moves again within this time of a write is answering it.
const REFLEX: Duration = Duration::from_millis(100);
/// One that has stayed put this long starts afresh, even if it goes back to where it was.
const PEACE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Parked,
    Tile(Rect),
    Floating(Rect),
    /// It keeps whatever frame it has, if that is on this monitor.
    Within(Rect),
}

/// A floating window's frame, and what it lay on: a screen's area, or a modal dialog's owner.
#[derive(Clone, Copy)]
pub struct Perch {
    pub frame: Rect,
    pub base: Rect,
}

pub struct Entry {
    pub client: Rc<Client>,
    pub verdict: Verdict,
    pub is_judged: bool,
    /// Its frame before it was ours.
    pub first_frame: Rect,
    pub perch: Option<Perch>,
    /// What it lies on now, which is not its perch's base while its display is unplugged.
    pub shown_on: Rect,
    /// The user is dragging it, or has just let go.
    pub is_dragged: bool,
    pub is_left_alone: bool,
    pub is_detached: bool,
    pub spot: Option<Spot>,
    pub asked: Option<Goal>,
    /// No settled survey has come since the last write.
    is_in_flight: bool,
    /// A tile's size, and what the window made of it.
    fit: Option<(Size, Size)>,
    /// The size of the tile that it had before this one.
    earlier_size: Option<Size>,
    /// The last size that it took as asked.
    accepted_size: Option<Size>,
    /// The desktop has tiled or maximized it since. A slow app stays at that size for a while.
    was_stretched: bool,
    offset: (i32, i32),
    attempts: u8,
    written_at: Duration,
    has_obeyed: bool,
    /// If it is minimized now, no settled survey has shown that yet.
    has_been_up: bool,
    /// It has left a place that it had taken.
    has_strayed: bool,
    /// The next write only centres it, and is made even as a fourth.
    is_centring: bool,
    /// Where it last was instead.
    offence: Option<(Rect, Whereabouts)>,
}

/// A window manager may be a pixel off.
fn is_near(one: Rect, other: Rect) -> bool {
    one.x.abs_diff(other.x).max(one.y.abs_diff(other.y)) <= 1 && is_as_large(one, other)
}

fn is_as_large(one: Rect, other: Rect) -> bool {
    one.width.abs_diff(other.width).max(one.height.abs_diff(other.height)) <= 1
}

impl Perch {
    /// The same size, with its centre in the same part of another base.
    pub fn on(self, base: Rect, room: Rect) -> Rect {
        if base == self.base {
            return self.frame;
        }
        let along = |at: i32, from: (i32, u32), to: (i32, u32)| {
            let offset = i64::from(at - from.0) * i64::from(to.1) / i64::from(from.1.max(1));
            to.0.saturating_add(offset as i32) - at
        };
        let centre = self.frame.centre();
        let x = along(centre.x, (self.base.x, self.base.width), (base.x, base.width));
        let y = along(centre.y, (self.base.y, self.base.height), (base.y, base.height));
        self.frame.moved(x, y).kept_in(room)
    }
}

impl Entry {
    pub fn new(client: Rc<Client>) -> Self {
        Self {
            first_frame: client.frame,
            client,
            verdict: Verdict::Ignore,
            is_judged: false,
            perch: None,
            shown_on: Rect::default(),
            is_dragged: false,
            is_left_alone: false,
            is_detached: false,
            spot: None,
            asked: None,
            is_in_flight: false,
            fit: None,
            earlier_size: None,
            accepted_size: None,
            was_stretched: false,
            offset: (0, 0),
            attempts: 0,
            written_at: Duration::ZERO,
            has_obeyed: false,
            has_been_up: false,
            has_strayed: false,
            is_centring: false,
            offence: None,
        }
    }

    /// A window that cannot fill its tile is centred in it, and one too large stays on `area`.
    pub fn frame_in(&self, tile: Rect, area: Rect) -> Rect {
        match self.fit {
            Some((offered, taken)) if offered == tile.size() => tile.centred(taken).kept_in(area),
            _ => tile,
        }
    }

    pub fn let_be(&mut self) {
        (self.spot, self.asked, self.has_been_up) = (None, None, false);
    }

    pub fn forgive(&mut self) {
        (self.attempts, self.is_left_alone, self.has_strayed, self.offence) =
            (0, false, false, None);
    }

    /// A step of a slide is no failed attempt.
    pub fn glide(&mut self, offset: (i32, i32)) {
        if std::mem::replace(&mut self.offset, offset) != offset {
            self.forgive();
        }
    }

    fn has_reached(&self, goal: Goal) -> bool {
        let Client { frame, whereabouts, is_maximized, .. } = *self.client;
        let is_shown = whereabouts == Whereabouts::Shown;
        match goal {
            Goal::Parked => whereabouts == Whereabouts::Parked,
            Goal::Tile(asked) | Goal::Floating(asked) => {
                is_shown && !is_maximized && is_near(frame, asked)
            }
            Goal::Within(monitor) => is_shown && monitor.holds(frame.centre()),
        }
    }

    /// Draws conclusions from a survey that is not busy.
    pub fn review(&mut self, is_held: bool, now: Duration) {
        let was_written = std::mem::take(&mut self.is_in_flight);
        self.has_been_up &= self.client.whereabouts != Whereabouts::Minimized;
        let Some(asked) = self.asked else { return };
        if self.has_reached(asked) {
            (self.has_obeyed, self.is_left_alone) = (true, false);
            if let Goal::Tile(frame) = asked {
                (self.accepted_size, self.was_stretched) = (Some(frame.size()), false);
            }
            // What it took to get here does not count against a window that has never strayed.
            self.attempts *= u8::from(self.has_strayed);
            return;
        }
        let Client { frame, whereabouts, is_maximized, is_fullscreen, .. } = *self.client;
        let is_plain = whereabouts == Whereabouts::Shown && !is_maximized && !is_fullscreen;
        self.is_dragged |= is_plain && is_held && !was_written && asked != Goal::Parked;
        match (asked, self.spot, &mut self.perch) {
            (Goal::Tile(asked), Some(Spot::Tile(tile)), _)
                if is_plain && !is_as_large(asked, frame) =>
            {
                // What is not plainly rounding may be a late answer to an earlier size, so it takes two.
                let short =
                    [tile.width.checked_sub(frame.width), tile.height.checked_sub(frame.height)];
                let is_rounded = short.iter().all(|by| by.is_some_and(|by| by <= LARGEST_CELL))
                    && self.earlier_size != Some(frame.size());
                let is_repeated =
                    self.offence.is_some_and(|(earlier, _)| earlier.size() == frame.size())
                        && !(self.was_stretched && self.accepted_size == Some(tile.size()));
                let fit = (was_written && (is_rounded || is_repeated))
                    .then_some((tile.size(), frame.size()));
                self.is_centring = self.fit.is_none() && fit.is_some();
                self.fit = fit;
            }
            // A floating window is where it is.
            (Goal::Floating(_), _, Some(perch)) if is_plain && !was_written => {
                (*perch, self.asked) =
                    (Perch { frame, base: self.shown_on }, Some(Goal::Floating(frame)));
                return self.forgive();
            }
            (Goal::Floating(_), _, Some(perch)) if is_plain => {
                perch.frame = perch.frame.centred(frame.size());
            }
            _ => {}
        }
        let (offence, quiet) = (Some((frame, whereabouts)), now.saturating_sub(self.written_at));
        let is_new = self.offence != offence && quiet > REFLEX || self.has_obeyed && quiet > PEACE;
        if self.is_dragged || is_new && !was_written {
            // What a window that would not move made of its tile says nothing.
            self.fit = self.fit.filter(|_| !self.is_left_alone);
            self.forgive();
        }
        self.has_strayed |= !was_written;
        (self.offence, self.has_obeyed) = (offence, false);
    }

    /// Whether `goal` is to be written now, which is then taken as done.
    pub fn pursue(&mut self, spot: Spot, goal: Goal, now: Duration) -> bool {
        let is_minimized = self.client.whereabouts == Whereabouts::Minimized;
        self.has_been_up |= !is_minimized;
        // The user has minimized it, and the model has yet to hear.
        if is_minimized && self.has_been_up {
            return false;
        }
        self.was_stretched |=
            self.client.is_tiled || self.client.is_maximized || self.client.is_fullscreen;
        // A tile's goal also changes with what the window makes of it, which is no fresh start.
        let is_new = !matches!(goal, Goal::Tile(_)) && self.asked != Some(goal) && !self.is_dragged;
        if let Some(Spot::Tile(earlier)) = self.spot.filter(|earlier| *earlier != spot) {
            self.earlier_size = Some(earlier.size());
        }
        if self.spot.replace(spot) != Some(spot) || is_new {
            self.forgive();
        } else if self.is_dragged
            || self.asked == Some(goal) && (self.is_in_flight || self.has_reached(goal))
        {
            return false;
        }
        let is_free = std::mem::take(&mut self.is_centring) && self.attempts <= MOST_ATTEMPTS;
        self.is_left_alone = self.attempts >= MOST_ATTEMPTS && !is_free;
        if !self.is_left_alone {
            (self.asked, self.is_in_flight, self.written_at) = (Some(goal), true, now);
            (self.attempts, self.has_obeyed) = (self.attempts + 1, false);
        }
        !self.is_left_alone
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_that_the_desktop_gave_a_slow_app_is_not_taken_for_its_least() {
        let (screen, now) = (Rect { x: 0, y: 0, width: 1280, height: 800 }, Duration::ZERO);
        let tile = Rect { width: 600, ..screen };
        for (is_tiled, aim) in [(true, tile), (false, screen)] {
            let stuck =
                Client { frame: screen, whereabouts: Whereabouts::Shown, ..Client::default() };
            let mut entry = Entry::new(Client { frame: tile, ..stuck.clone() }.into());
            entry.pursue(Spot::Tile(tile), Goal::Tile(tile), now);
            entry.review(false, now);
            entry.client = Client { is_tiled, ..stuck.clone() }.into();
            for _ in 0..2 {
                entry.pursue(Spot::Tile(tile), Goal::Tile(tile), now);
                entry.client = stuck.clone().into();
                entry.review(false, now);
            }
            assert_eq!(entry.frame_in(tile, screen), aim);
        }
    }
}
