//! The chords that mean the same on every screen.

use deskhand_desktop::{Chord, Key, Modifiers};

pub const fn plain(key: Key) -> Chord {
    Chord::new(Modifiers::empty(), key)
}

pub const fn shift(key: Key) -> Chord {
    Chord::new(Modifiers::SHIFT, key)
}

pub const fn ctrl(key: Key) -> Chord {
    Chord::new(Modifiers::CTRL, key)
}

pub const fn alt(key: Key) -> Chord {
    Chord::new(Modifiers::ALT, key)
}

pub const fn ctrl_shift(key: Key) -> Chord {
    Chord::new(Modifiers::CTRL.union(Modifiers::SHIFT), key)
}

pub const PRIMARY: Chord = plain(Key::Enter);
pub const SECONDARY: Chord = ctrl(Key::Enter);
pub const ACTIONS: Chord = ctrl(Key::Char('k'));
pub const FILTER: Chord = ctrl(Key::Char('f'));
pub const PIN: Chord = alt(Key::Char('p'));
pub const MOVE_UP: Chord = alt(Key::Up);
pub const MOVE_DOWN: Chord = alt(Key::Down);
pub const NEW: Chord = alt(Key::Char('n'));
pub const EDIT: Chord = ctrl(Key::Char('e'));
pub const DELETE: Chord = ctrl(Key::Char('d'));
pub const DELETE_ALL: Chord = ctrl_shift(Key::Char('d'));
pub const REVEAL: Chord = ctrl(Key::Char('o'));
pub const COPY_PATH: Chord = alt(Key::Char('c'));
pub const COPY_DEEPLINK: Chord = ctrl(Key::Char('l'));
pub const HIDE: Chord = ctrl_shift(Key::Char('h'));
pub const CLOSE_APP: Chord = ctrl(Key::Char('q'));

/// The number row from left to right.
const SLOT_KEYS: [char; 10] = ['1', '2', '3', '4', '5', '6', '7', '8', '9', '0'];

/// The chord of a slot, counted from 0.
pub fn of_slot(slot: usize) -> Option<Chord> {
    SLOT_KEYS.get(slot).map(|digit| ctrl(Key::Char(*digit)))
}

pub fn slot_of(chord: Chord) -> Option<usize> {
    (0..SLOT_KEYS.len()).find(|slot| of_slot(*slot) == Some(chord))
}
