//! Where named keys are under one layout.

use std::sync::Arc;

use deskhand_desktop::{KeyCode, Layout, Level};

use crate::{Held, KeyName};

/// Real keys, and then the phantom ones.
pub(crate) const CODES: usize = KeyCode::COUNT as usize + 256;

/// In the order of [`Held`]'s bits.
const USUAL_MODIFIERS: [KeyCode; 8] = [
    KeyCode::LEFT_CTRL,
    KeyCode::RIGHT_CTRL,
    KeyCode::LEFT_SHIFT,
    KeyCode::RIGHT_SHIFT,
    KeyCode::LEFT_ALT,
    KeyCode::RIGHT_ALT,
    KeyCode::LEFT_SUPER,
    KeyCode::RIGHT_SUPER,
];

const ZENKAKU_HANKAKU: KeyCode = KeyCode(85);

pub struct Places {
    pub(crate) layout: Arc<Layout>,
    characters: [KeyCode; 128],
    modifiers: [KeyCode; 8],
    /// For each place, the bits of the modifier that it is.
    modifier_at: [u8; CODES],
}

impl Default for Places {
    fn default() -> Self {
        Self::new(Arc::default())
    }
}

impl Places {
    pub fn new(layout: Arc<Layout>) -> Self {
        let us = Layout::default();
        let carrying = |character, highest| {
            layout.key_for(character).filter(|(_, level)| *level <= highest).map(|(code, _)| code)
        };
        let characters = std::array::from_fn(|character| {
            let character = char::from(character as u8);
            // `Plus` and `Equal` are one name, and many layouts have a key for only one of them.
            let plus = || carrying('+', Level::Plain).filter(|_| character == '=');
            let own = carrying(character, Level::Plain).or_else(plus);
            own.or_else(|| carrying(character, Level::Shift))
                .or_else(|| Some(us.key_for(character)?.0))
                .unwrap_or_default()
        });

        let moved = &layout.moved_modifiers;
        let is_moved = |code| moved.iter().any(|(from, _)| *from == code);
        let mut modifier_at = [0; CODES];
        let mut modifiers = USUAL_MODIFIERS;
        for (position, usual) in USUAL_MODIFIERS.into_iter().enumerate() {
            let stand_ins = moved.iter().filter(|(_, to)| *to == usual).map(|(from, _)| *from);
            for code in stand_ins.chain(Some(usual).filter(|it| !is_moved(*it))) {
                modifier_at[usize::from(code.0)] = 1 << position;
                modifiers[position] = code;
            }
        }
        Self { layout, characters, modifiers, modifier_at }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn code(&self, key: KeyName) -> KeyCode {
        match key {
            KeyName::Character(character) => self.characters[usize::from(character & 127)],
            KeyName::Yen if self.layout.types_with(KeyCode::YEN) => KeyCode::YEN,
            KeyName::Yen => self.code(KeyName::Character(b'\\')),
            KeyName::Kanji => self.layout.kanji_key.unwrap_or(ZENKAKU_HANKAKU),
            KeyName::Modifier(one) | KeyName::EitherModifier(one) => self.modifiers[one.position()],
            KeyName::Place(code) => code,
        }
    }

    /// The keys that it stands for on the left of a binding.
    pub(crate) fn codes(&self, key: KeyName) -> impl Iterator<Item = KeyCode> {
        let right = match key {
            KeyName::EitherModifier(kind) => Some(self.modifiers[kind.position() + 1]),
            _ => None,
        };
        [self.code(key)].into_iter().chain(right)
    }

    /// What to write in a config to mean this key.
    pub fn name(&self, code: KeyCode) -> KeyName {
        // Letters come before the symbols that they may share a key with.
        let plain = KeyCode::us_typing_keys().map(|(_, plain, _)| plain as u8);
        let characters = (b'a'..=b'z').chain(plain).chain(*b":~\"_*@^").map(KeyName::Character);
        let mut names = characters.chain(Held::REAL.each().map(KeyName::Modifier));
        names.find(|name| self.code(*name) == code).unwrap_or(KeyName::Place(code))
    }

    /// The modifier that programs take this key for.
    pub(crate) fn modifier_at(&self, code: KeyCode) -> Held {
        Held(self.modifier_at[usize::from(code.0)].into())
    }
}
