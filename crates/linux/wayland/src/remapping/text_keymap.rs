//! Keymaps made up for the next characters of a text, or for chords.

use std::{fmt::Write, sync::Arc};

use deskhand_desktop::{Key, KeyCode};
use deskhand_xkb::{OFFSET, keysym_name, keysym_of};

#[derive(Default)]
pub struct TextKeymap {
    text: Arc<str>,
    /// How far the text has got.
    done: usize,
    keys: Vec<(char, KeyCode)>,
}

impl TextKeymap {
    pub fn new(text: Arc<str>) -> Self {
        Self { text, ..Self::default() }
    }

    /// The character's key, and the keymap to load first if the last one lacks it.
    pub fn next(&mut self, character: char) -> (KeyCode, Option<String>) {
        let key =
            |keys: &[(char, KeyCode)]| keys.iter().find(|it| it.0 == character).map(|it| it.1);
        let keymap = key(&self.keys).is_none().then(|| self.plan(character));
        self.done +=
            self.text[self.done..].find(character).map_or(0, |at| at + character.len_utf8());
        (key(&self.keys).unwrap_or_default(), keymap)
    }

    /// Only typing keys are used, since some programs go by the place of a key such as Esc.
    fn plan(&mut self, first: char) -> String {
        self.keys = vec![('\n', KeyCode::ENTER), ('\t', KeyCode::TAB)];
        let mut places = KeyCode::us_typing_keys();
        for character in [first].into_iter().chain(self.text[self.done..].chars()) {
            if self.keys.iter().all(|(known, _)| *known != character) {
                let Some((place, ..)) = places.next() else { break };
                self.keys.push((character, place));
            }
        }
        let keys = self.keys.iter().map(|(it, place)| (*place, format!("{:#x}", keysym_of(*it))));
        keymap(keys, "")
    }
}

/// Each with its keysym, the modifier that it is, and that one's bit.
const MODIFIERS: [(KeyCode, &str, &str, u32); 4] = [
    (KeyCode::LEFT_SHIFT, "Shift_L", "Shift", 1),
    (KeyCode::LEFT_CTRL, "Control_L", "Control", 4),
    (KeyCode::LEFT_ALT, "Alt_L", "Mod1", 8),
    (KeyCode::LEFT_SUPER, "Super_L", "Mod4", 64),
];

pub fn modifier_mask(key: KeyCode) -> u32 {
    MODIFIERS.iter().find(|it| it.0 == key).map_or(0, |it| it.3)
}

/// The keys of a US keyboard. It is small, since every program on the desktop has to load it. Its space
/// bar is the keypad's, by which we tell it from a real layout.
pub fn chord_keymap() -> String {
    let named = KeyCode::named().filter_map(|(name, _)| Key::named(name));
    let named = named.chain((1..=24).map(Key::F)).filter_map(|key| {
        let keysym = if key == Key::Space { "KP_Space" } else { keysym_name(key)? };
        Some((KeyCode::of(key)?, keysym.into()))
    });
    let typing = KeyCode::us_typing_keys().map(|(code, plain, shifted)| {
        (code, format!("{:#x}, {:#x}", keysym_of(plain), keysym_of(shifted)))
    });
    let modifiers = MODIFIERS.map(|(code, keysym, ..)| (code, keysym.into()));
    let map = MODIFIERS.map(|(_, keysym, name, _)| format!("modifier_map {name} {{ {keysym} }};"));
    keymap(named.chain(typing).chain(modifiers), &map.concat())
}

/// Each key comes with its keysyms.
fn keymap(keys: impl Iterator<Item = (KeyCode, String)>, more_symbols: &str) -> String {
    let (mut keycodes, mut symbols) = (String::new(), String::new());
    for (place, keysyms) in keys {
        let keycode = u32::from(place.0) + OFFSET;
        let _infallible = write!(keycodes, "<K{keycode}> = {keycode};");
        let _infallible = write!(symbols, "key <K{keycode}> {{[{keysyms}]}};");
    }
    format!(
        "xkb_keymap {{ xkb_keycodes {{ minimum = 8; maximum = 255; {keycodes} }}; \
         xkb_types {{ include \"basic\" }}; xkb_compat {{ include \"basic\" }}; \
         xkb_symbols {{ {symbols}{more_symbols} }}; }};\n\0"
    )
}

#[cfg(test)]
mod tests {
    use deskhand_xkb::Keymap;

    use super::*;

    #[test]
    fn the_keymap_for_chords_has_every_named_key() {
        let mut keymap = Keymap::from_text(chord_keymap().as_bytes()).unwrap();
        for key in [Key::Tab, Key::Space, Key::End, Key::Escape, Key::F(13), Key::Keypad('+')] {
            let keycode = u32::from(KeyCode::of(key).unwrap().0) + OFFSET;
            assert_eq!(keymap.press(keycode, false).unwrap().key, Some(key));
        }
    }
}
