//! The keyboard as a remapper meets it: a device that can be grabbed, and that has a light.

use super::Session;
use crate::{
    OrFail,
    keyboard::{name_of, parse_events},
};

impl Session {
    /// Plays events on the physical keyboard with no pause: `+CapsLock J -CapsLock`.
    ///
    /// `+` is a press, `-` a release and a bare name both. Names go by the key's place on a US
    /// keyboard, whatever the layout, and `#N` is any evdev code. Headless sway has no physical
    /// keyboard, so there the virtual one plays.
    #[track_caller]
    pub fn play(&self, events: &str) {
        self.act("play keys", |seat| seat.display.play(&parse_events(events)?));
    }

    /// The keys that programs see as held, in the order of their codes. X11 only.
    #[track_caller]
    pub fn keys_down(&self) -> Vec<String> {
        let codes = self.seat().display.keys_down().or_fail("ask which keys are down");
        codes.into_iter().map(name_of).collect()
    }

    /// Whether a program has taken the physical keyboard for itself.
    #[track_caller]
    pub fn is_keyboard_grabbed(&self) -> bool {
        self.seat().display.is_keyboard_grabbed().or_fail("ask whether the keyboard is grabbed")
    }

    /// The light on the physical keyboard, which can differ from the lock that programs see.
    #[track_caller]
    pub fn caps_lock_light(&self) -> bool {
        self.seat().display.caps_lock_light().or_fail("read the Caps Lock light")
    }

    /// X11 only. On sway, ask [`crate::KeyRecorder::pointer_position`].
    #[track_caller]
    pub fn pointer_position(&self) -> (i32, i32) {
        self.seat().display.pointer_position().or_fail("find the pointer")
    }
}
