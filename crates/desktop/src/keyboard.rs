use crate::{Chord, Key, Modifiers, Result};

/// Global keys, and the user's layouts.
pub trait Keyboard {
    /// Whether this desktop lets Deskhand bind global keys at all.
    fn can_bind(&self) -> bool;

    /// Makes `chord` send [`Event::Hotkey`](crate::Event::Hotkey) whichever window has focus,
    /// whatever the lock keys and the active layout, until it is unbound or the connection is
    /// dropped. It never succeeds for a chord that would then do nothing.
    fn bind(&self, chord: Chord) -> Result<()>;

    fn unbind(&self, chord: Chord);

    /// For each of the user's layouts, the unshifted character on each typing key. The lists have
    /// one length and one order of keys; a key with no character holds `'\0'`.
    fn layouts(&self) -> Vec<Vec<char>>;
}

/// A key going down, or repeating, on one of our surfaces. Modifier keys send none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyPress {
    /// For matching chords. A letter is the active layout's if that is Latin, else the one at the
    /// same place on a US keyboard. The number row is always its digits. The keypad's Enter and,
    /// with NumLock off, its arrows are the ordinary keys.
    pub key: Option<Key>,
    /// AltGr is not among them.
    pub modifiers: Modifiers,
    /// What it types, after dead keys and Compose; empty under Ctrl, Alt or Super, and never a
    /// control character.
    pub text: String,
    pub repeat: bool,
}

impl KeyPress {
    pub fn chord(&self) -> Option<Chord> {
        self.key.map(|key| Chord::new(self.modifiers, key))
    }
}
