use std::time::Duration;

use crate::{Chord, Direction, Key, Modifiers, Result};

/// Global keys, and the user's layouts.
pub trait Keyboard {
    /// Whether this desktop lets Deskhand bind global keys at all.
    fn can_bind(&self) -> bool;

    /// Makes `chord` send [`Event::Hotkey`](crate::Event::Hotkey) whichever window has focus,
    /// whatever the lock keys and the active layout, until it is unbound or the connection is
    /// dropped. It never succeeds for a chord that would then do nothing.
    fn bind(&self, chord: Chord) -> Result<()>;

    fn unbind(&self, chord: Chord);

    /// Replaces the last claim. Unlike bound chords, claimed ones win over the desktop's own for
    /// as long as the claim lasts, and a character stands for its place on a US keyboard.
    fn claim(&self, claim: &Claim) -> Vec<Clash>;

    /// For each of the user's layouts, the unshifted character on each typing key. The lists have
    /// one length and one order of keys; a key with no character holds `'\0'`.
    fn layouts(&self) -> Vec<Vec<char>>;

    /// Tells whether the keyboard and the pointer have been left alone for `time`; `None` where
    /// the desktop does not say.
    fn idle_gauge(&self, time: Duration) -> Option<Box<dyn Fn() -> bool>>;
}

/// The input that a mode takes for itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claim {
    pub chords: Vec<Chord>,
    /// Those of three and four fingers, where the desktop reads them.
    pub swipes: bool,
}

/// A claimed chord that the desktop or another program has a use for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clash {
    pub chord: Chord,
    /// If not, the other keeps it.
    pub is_won: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claimed {
    /// Holding it down does not repeat this.
    Chord(Chord),
    /// Those that are held now, where the desktop tells.
    Modifiers(Modifiers),
    Swipe {
        fingers: u8,
        direction: Direction,
    },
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
