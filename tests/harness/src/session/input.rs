//! The keyboard and the pointer. Each call returns when the display server has handled it, which
//! is before the program in focus has: wait for the effect.

use super::{Seat, Session};
use crate::{Button, Result, keyboard::Layout, sandbox::Sandbox};

/// Programs tell a drag from a click by the motion in between.
const DRAG_STEPS: i32 = 8;

impl Seat {
    fn hold(&mut self, keys: &[u32]) -> Result<()> {
        keys.iter().try_for_each(|&code| self.display.key(code, true))
    }

    fn release(&mut self, keys: &[u32]) -> Result<()> {
        keys.iter().rev().try_for_each(|&code| self.display.key(code, false))
    }

    fn tap(&mut self, keys: &[u32]) -> Result<()> {
        self.hold(keys)?;
        self.release(keys)
    }

    fn tap_chord(&mut self, chord: &str) -> Result<()> {
        self.tap(&self.layout.keys_for_chord(chord)?)
    }

    fn tap_text(&mut self, text: &str) -> Result<()> {
        text.chars().try_for_each(|character| self.tap(&self.layout.keys_for_character(character)?))
    }

    fn switch_layout(&mut self, sandbox: &Sandbox, index: u32) -> Result<()> {
        self.layout = Layout::new(&self.layouts, index)?;
        self.display.lock_group(sandbox, index)
    }
}

impl Session {
    /// Presses and releases a chord: `Enter`, `Alt-Space`, `Ctrl-Shift-K`, `Ctrl-,`.
    ///
    /// A letter is the key that carries it, or the key in its US place if the layout lacks it. A
    /// digit is a key of the number row. Keysym names (`Down`, `F5`, `dead_circumflex`) and evdev
    /// codes (`#30`) work too.
    #[track_caller]
    pub fn press(&self, chord: &str) {
        self.act("press a chord", |seat| seat.tap_chord(chord));
    }

    /// Holds a key or chord until [`Self::key_up`].
    #[track_caller]
    pub fn key_down(&self, chord: &str) {
        self.act("hold a key", |seat| seat.hold(&seat.layout.keys_for_chord(chord)?));
    }

    #[track_caller]
    pub fn key_up(&self, chord: &str) {
        self.act("release a key", |seat| seat.release(&seat.layout.keys_for_chord(chord)?));
    }

    /// Types with the keys of the present layout, one after the other. `\n` is Enter.
    #[track_caller]
    pub fn type_text(&self, text: &str) {
        for character in text.chars() {
            self.burst(&character.to_string());
        }
    }

    /// Types with no pause at all.
    #[track_caller]
    pub fn burst(&self, text: &str) {
        self.act("type", |seat| seat.tap_text(text));
    }

    /// Presses a chord and types, all with no pause.
    #[track_caller]
    pub fn burst_after(&self, chord: &str, text: &str) {
        self.act("type", |seat| seat.tap_chord(chord).and_then(|()| seat.tap_text(text)));
    }

    /// Loads layouts, such as `fr`, `us(dvorak)` or `us,ru`, and makes the first one active.
    #[track_caller]
    pub fn set_layout(&self, layouts: &str) {
        self.act("set the keyboard layout", |seat| {
            seat.display.set_layouts(&self.sandbox, layouts)?;
            seat.layouts = layouts.into();
            seat.switch_layout(&self.sandbox, 0)
        });
    }

    /// Makes another of the loaded layouts active, counting from 0.
    #[track_caller]
    pub fn switch_layout(&self, index: u32) {
        self.act("switch the keyboard layout", |seat| seat.switch_layout(&self.sandbox, index));
    }

    #[track_caller]
    pub fn move_pointer(&self, (x, y): (i32, i32)) {
        self.act("move the pointer", |seat| seat.display.move_pointer(&self.sandbox, x, y));
    }

    #[track_caller]
    pub fn button_down(&self, button: Button) {
        self.act("press a button", |seat| seat.display.button(button, true));
    }

    #[track_caller]
    pub fn button_up(&self, button: Button) {
        self.act("release a button", |seat| seat.display.button(button, false));
    }

    #[track_caller]
    pub fn click(&self, button: Button, at: (i32, i32)) {
        self.move_pointer(at);
        self.button_down(button);
        self.button_up(button);
    }

    /// Turns the wheel where the pointer is; positive is down.
    #[track_caller]
    pub fn scroll(&self, notches: i32) {
        self.act("scroll", |seat| {
            (0..notches.abs()).try_for_each(|_| seat.display.scroll_one_notch(notches > 0))
        });
    }

    /// Drags with the left button, and lets go.
    #[track_caller]
    pub fn drag(&self, from: (i32, i32), to: (i32, i32)) {
        self.move_pointer(from);
        self.button_down(Button::Left);
        for step in 1..=DRAG_STEPS {
            let between = |from, to| from + (to - from) * step / DRAG_STEPS;
            self.move_pointer((between(from.0, to.0), between(from.1, to.1)));
        }
        self.button_up(Button::Left);
    }
}
