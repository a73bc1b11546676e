//! The names of single keys.

use std::{fmt, str::FromStr};

use deskhand_desktop::{BadChord, Key, KeyCode, closest};

use super::{bad, virtual_keys};
use crate::{Held, Pattern};

/// Linux's names in the order of their numbers; `=N` says that the next has the number N.
const EVDEV_NAMES: &str = include_str!("evdev_names.txt");

/// A key as the user names it. [`Places`](crate::Places) finds it under a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KeyName {
    /// The key that carries this ASCII character.
    Character(u8),
    Yen,
    Kanji,
    Modifier(Held),
    /// Both keys of a kind on the left of a binding, and the left key elsewhere.
    EitherModifier(Held),
    /// One from [`KeyCode::COUNT`] up is on no keyboard: it can be bound, and is never sent.
    Place(KeyCode),
}

impl KeyName {
    pub const NONE: Self = Self::Place(KeyCode(0));
    pub const KANA: Self = Self::Place(KeyCode(93));
    pub const EISU: Self = Self::Place(KeyCode(123));

    pub fn of(key: Key) -> Option<Self> {
        match key {
            Key::Char(character) => Some(Self::Character(character as u8)),
            Key::Kanji => Some(Self::Kanji),
            _ => KeyCode::of(key).map(Self::Place),
        }
    }
}

fn evdev_names() -> impl Iterator<Item = (&'static str, KeyCode)> {
    let mut next = 0;
    EVDEV_NAMES.split_ascii_whitespace().filter_map(move |word| {
        if let Some(number) = word.strip_prefix('=') {
            next = number.parse().ok()?;
            return None;
        }
        next += 1;
        Some((word, KeyCode(next - 1)))
    })
}

fn evdev_place(word: &str) -> Option<KeyName> {
    let found = evdev_names().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|(_, code)| KeyName::Place(code))
}

/// A name that means this place under every layout.
pub fn name_of_place(code: KeyCode) -> String {
    if let Some((name, _)) = KeyCode::named().find(|(_, place)| *place == code) {
        return name.into();
    }
    match evdev_names().find(|(_, place)| *place == code) {
        Some((name, _)) if matches!(Key::named(name), Some(Key::F(_))) => name.into(),
        Some((name, _)) => format!("KEY_{name}"),
        None if code.0 >= KeyCode::COUNT => format!("({})", code.0 - KeyCode::COUNT),
        None => format!("KEY_{}", code.0),
    }
}

impl FromStr for KeyName {
    type Err = BadChord;

    fn from_str(word: &str) -> Result<Self, BadChord> {
        let upper = word.to_ascii_uppercase();
        let number = word.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let number = number.or(Some(word).filter(|_| word.len() > 1));
        if let Some(number) = number.and_then(|digits| digits.parse::<u64>().ok()) {
            return match u8::try_from(number) {
                Ok(number) => Ok(virtual_keys::key(number)),
                Err(_) => bad(format!("there is no virtual key {number}"), "they end at 255"),
            };
        }
        let modifier = Pattern::named(word, Held::NONE).filter(|_| word.len() > 2);
        let special = match (upper.strip_prefix("KEY_"), modifier) {
            (Some(name), _) => evdev_place(name).or_else(|| {
                name.parse().ok().filter(|it| *it < KeyCode::COUNT).map(KeyCode).map(Self::Place)
            }),
            (_, Some(it)) if it.sided.overlaps(Held::REAL) => Some(Self::Modifier(it.sided)),
            (_, Some(it)) if it.either.overlaps(Held::REAL) => {
                Some(Self::EitherModifier(it.either))
            }
            (_, Some(_)) => {
                return bad(format!("`{word}` is no key of its own"), "name the key that makes it");
            }
            _ if upper == "YEN" => Some(Self::Yen),
            _ if word == "+" => Some(Self::Character(b'=')),
            _ => None,
        };
        if let Some(key) = special.or_else(|| Self::of(Key::named(word)?)) {
            return Ok(key);
        }
        let plain = word.parse::<Key>().err().map(|mistake| mistake.advice).unwrap_or_default();
        if word.is_empty() {
            return bad("the key is missing", "end it with one, as in `Alt-Space`");
        }
        let others = evdev_names().map(|(name, _)| format!("KEY_{name}"));
        let others: Vec<_> = others.chain(Held::REAL.each().map(Held::sided_name)).collect();
        let names = others.iter().map(String::as_str).chain(Key::names());
        let advice = closest(word, names).map_or(plain, |name| format!("did you mean `{name}`?"));
        bad(format!("`{word:.40}` is not a key"), advice)
    }
}

impl fmt::Display for KeyName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Character(b'=') => out.write_str("Plus"),
            Self::Character(character) => Key::Char(character.into()).fmt(out),
            Self::Yen => out.write_str("Yen"),
            Self::Kanji => Key::Kanji.fmt(out),
            Self::Modifier(one) => out.write_str(&one.sided_name()),
            Self::EitherModifier(kind) => out.write_str(kind.kind_name()),
            Self::Place(code) => out.write_str(&name_of_place(code)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_reads_back_from_its_name() {
        for code in (10..KeyCode::COUNT).map(KeyCode) {
            assert_eq!(name_of_place(code).parse(), Ok(KeyName::Place(code)));
        }
        assert_eq!("KEY_MICMUTE".parse(), Ok(KeyName::Place(KeyCode(248))));
        assert_eq!("F24".parse(), Ok(KeyName::Place(KeyCode(194))));
    }

    #[test]
    fn every_key_that_a_hotkey_can_have_can_be_bound() {
        assert_eq!(Key::names().find(|name| name.parse::<KeyName>().is_err()), None);
    }
}
