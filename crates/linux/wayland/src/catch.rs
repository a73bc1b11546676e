//! The keys that sway catches between a global key and the palette getting the keyboard.

use std::time::{Duration, Instant};

use deskhand_desktop::{Modifiers, SurfaceEvent};

use crate::{State, helper::Helper};

/// sway is told to stop after this long, even if the palette never got the keyboard.
const LONGEST: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Catch {
    /// `None` once sway has been told to stop.
    pub deadline: Option<Instant>,
    /// sway has said that it has stopped, which comes after the last key that it caught.
    has_ended: bool,
    caught: Vec<(u32, Modifiers)>,
    /// Typed after those, but sent over the other socket.
    pub later: Vec<SurfaceEvent>,
}

impl State {
    pub fn catch_started(&mut self) {
        let catch = self.keys.catch.get_or_insert_default();
        (catch.deadline, catch.has_ended) = (Some(Instant::now() + LONGEST), false);
    }

    pub fn key_caught(&mut self, keycode: u32, modifiers: Modifiers) {
        self.keys.catch.iter_mut().for_each(|catch| catch.caught.push((keycode, modifiers)));
    }

    pub fn catch_ended(&mut self) {
        self.keys.catch.iter_mut().for_each(|catch| catch.has_ended = true);
    }

    /// Called before each sleep, so once a global key has had its effect.
    pub fn settle_catch(&mut self) {
        self.helper.iter_mut().for_each(Helper::stop_catching);
        if let Some(Catch { caught, later, .. }) = self.keys.catch.take_if(|it| it.has_ended) {
            caught.into_iter().for_each(|(keycode, held)| self.type_caught_key(keycode, held));
            later.into_iter().for_each(|event| self.tell_palette(event));
        }
        let awaits_focus =
            self.palette().is_some() && self.keys.is_plugged_in() && !self.keys.has_focus;
        let is_over = |deadline: &mut Instant| !awaits_focus || *deadline <= Instant::now();
        if self.keys.catch.as_mut().and_then(|catch| catch.deadline.take_if(is_over)).is_some() {
            self.sway.iter_mut().for_each(|sway| sway.stop_catching());
        }
    }
}
