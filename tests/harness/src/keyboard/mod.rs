//! From chords and text to the physical keys that a person would press, as evdev codes.

mod keymap;
mod places;

pub(crate) use keymap::{Keymap, Modifiers, XKB_OFFSET};
use keymap::{character_of, keysym_named};
pub(crate) use places::{name_of, parse_events};

use crate::Result;

const KEY_1: u32 = 2;
const SHIFT: u32 = 42;
const KEYPAD_STAR: u32 = 55;
const SPACE_BAR: u32 = 57;
const ALT_GR: u32 = 100;
/// X11 has room for no higher code.
const LAST_CODE: u32 = 255 - XKB_OFFSET;

/// Keys named by place. Any other goes by its keysym name: `Down`, `F5`, `dead_circumflex`.
const NAMED_KEYS: &[(&str, u32)] = &[
    ("Alt", 56),
    ("AltGr", ALT_GR),
    ("Backspace", 14),
    ("CapsLock", 58),
    ("Ctrl", 29),
    ("Enter", 28),
    ("Esc", 1),
    ("NumLock", 69),
    ("PageDown", 109),
    ("PageUp", 104),
    ("Shift", SHIFT),
    ("Space", SPACE_BAR),
    ("Super", 125),
];

/// The keys to hold together for each keysym of one layout, easiest first.
pub(crate) struct Layout {
    strokes: Vec<(u32, Vec<u32>)>,
}

impl Layout {
    pub fn new(layouts: &str, group: u32) -> Result<Self> {
        let mut keymap = Keymap::new(layouts)?;
        keymap.lock_group(group);
        let mut strokes = Vec::new();
        for held in [&[][..], &[SHIFT], &[ALT_GR], &[ALT_GR, SHIFT]] {
            held.iter().for_each(|&code| keymap.update(code, true));
            strokes.extend(
                (1..=LAST_CODE).map(|code| (keymap.keysym(code), [held, &[code]].concat())),
            );
            held.iter().for_each(|&code| keymap.update(code, false));
        }
        // The main block comes first: evdev has keys for `(` and `€` that no keyboard carries.
        strokes.sort_by_key(|(_, keys)| {
            keys.last() > Some(&SPACE_BAR) || keys.last() == Some(&KEYPAD_STAR)
        });
        Ok(Self { strokes })
    }

    pub fn keys_for_character(&self, character: char) -> Result<Vec<u32>> {
        let wanted = if character == '\n' { '\r' } else { character };
        self.find(|keysym| character_of(keysym) == Some(wanted))
            .ok_or_else(|| format!("the keyboard layout has no key for {character:?}").into())
    }

    /// The keys of a chord, in the order in which they go down.
    pub fn keys_for_chord(&self, chord: &str) -> Result<Vec<u32>> {
        let mut keys = Vec::new();
        let mut rest = chord;
        while let Some((name, tail)) = rest.split_once('-').filter(|(name, _)| !name.is_empty()) {
            keys.extend(self.keys_for_name(name)?);
            rest = tail;
        }
        keys.extend(self.keys_for_name(rest)?);
        Ok(keys)
    }

    fn keys_for_name(&self, name: &str) -> Result<Vec<u32>> {
        if let Some(&(_, code)) = NAMED_KEYS.iter().find(|(known, _)| *known == name) {
            return Ok(vec![code]);
        }
        if let Some(code) = name.strip_prefix('#').and_then(|digits| digits.parse().ok()) {
            return Ok(vec![code]);
        }
        match Vec::from_iter(name.to_lowercase().chars())[..] {
            [digit @ '1'..='9'] => Ok(vec![digit as u32 - '1' as u32 + KEY_1]),
            ['0'] => Ok(vec![KEY_1 + 9]),
            [character] => self
                .keys_for_character(character)
                .or_else(|_| Self::new("us", 0)?.keys_for_character(character)),
            _ => keysym_named(name)
                .and_then(|wanted| self.find(|keysym| keysym == wanted))
                .ok_or_else(|| format!("there is no key called {name:?}").into()),
        }
    }

    fn find(&self, wanted: impl Fn(u32) -> bool) -> Option<Vec<u32>> {
        self.strokes.iter().find(|(keysym, _)| wanted(*keysym)).map(|(_, keys)| keys.clone())
    }
}
