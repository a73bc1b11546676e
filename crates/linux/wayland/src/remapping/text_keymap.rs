//! A keymap made up for the next characters of a text.

use std::{fmt::Write, sync::Arc};

use deskhand_desktop::KeyCode;
use deskhand_xkb::{OFFSET, keysym_of};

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
        let (mut keycodes, mut symbols) = (String::new(), String::new());
        for (character, place) in &self.keys {
            let keycode = u32::from(place.0) + OFFSET;
            let _infallible = write!(keycodes, "<K{keycode}> = {keycode};");
            let _infallible =
                write!(symbols, "key <K{keycode}> {{[{:#x}]}};", keysym_of(*character));
        }
        format!(
            "xkb_keymap {{ xkb_keycodes {{ minimum = 8; maximum = 255; {keycodes} }}; \
             xkb_types {{ include \"basic\" }}; xkb_compat {{ include \"basic\" }}; \
             xkb_symbols {{ {symbols} }}; }};\n\0"
        )
    }
}
