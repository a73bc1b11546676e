//! Chords, and how the config writes them: `Ctrl-Shift-K`.

use std::{fmt, str::FromStr};

use crate::closest;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u8 {
        const CTRL = 1;
        const ALT = 2;
        const SHIFT = 4;
        const SUPER = 8;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// The key that carries this ASCII character: a lower-case letter, a digit or a symbol.
    Char(char),
    /// F1 to F24.
    F(u8),
    /// A digit or one of `+-*/.` on the keypad.
    Keypad(char),
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
    Insert,
    Delete,
    Backspace,
    Tab,
    Space,
    Enter,
    Escape,
    CapsLock,
    Menu,
    PrintScreen,
    ScrollLock,
    Pause,
    NumLock,
    Kana,
    Eisu,
    Kanji,
    Henkan,
    Muhenkan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chord {
    pub modifiers: Modifiers,
    pub key: Key,
}

/// The first name of each is the one that is printed.
const MODIFIER_NAMES: &[(Modifiers, &[&str])] = &[
    (Modifiers::CTRL, &["Ctrl", "C", "Control"]),
    (Modifiers::ALT, &["Alt", "A"]),
    (Modifiers::SHIFT, &["Shift", "S"]),
    (Modifiers::SUPER, &["Super", "Win", "W"]),
];

const KEY_NAMES: &[(Key, &[&str])] = &[
    (Key::Left, &["Left"]),
    (Key::Right, &["Right"]),
    (Key::Up, &["Up"]),
    (Key::Down, &["Down"]),
    (Key::Home, &["Home"]),
    (Key::End, &["End"]),
    (Key::PageUp, &["PageUp"]),
    (Key::PageDown, &["PageDown"]),
    (Key::Insert, &["Insert"]),
    (Key::Delete, &["Delete"]),
    (Key::Backspace, &["Back", "Backspace"]),
    (Key::Tab, &["Tab"]),
    (Key::Space, &["Space"]),
    (Key::Enter, &["Enter", "Return"]),
    (Key::Escape, &["Escape", "Esc"]),
    (Key::CapsLock, &["CapsLock", "Caps", "Capital"]),
    (Key::Menu, &["Menu", "Apps"]),
    (Key::PrintScreen, &["PrintScreen"]),
    (Key::ScrollLock, &["ScrollLock"]),
    (Key::Pause, &["Pause"]),
    (Key::NumLock, &["NumLock"]),
    (Key::Kana, &["Kana"]),
    (Key::Eisu, &["Eisu"]),
    (Key::Kanji, &["Kanji"]),
    (Key::Henkan, &["Henkan"]),
    (Key::Muhenkan, &["Muhenkan"]),
    (Key::Keypad('+'), &["Add"]),
    (Key::Keypad('-'), &["Subtract"]),
    (Key::Keypad('*'), &["Multiply"]),
    (Key::Keypad('/'), &["Divide"]),
    (Key::Keypad('.'), &["Decimal"]),
    (Key::Char('-'), &["Minus"]),
    (Key::Char('='), &["Equal", "Plus"]),
    (Key::Char(','), &["Comma"]),
    (Key::Char('.'), &["Period"]),
    (Key::Char(';'), &["Semicolon"]),
    (Key::Char('/'), &["Slash"]),
    (Key::Char('`'), &["BackQuote"]),
    (Key::Char('['), &["OpenBracket"]),
    (Key::Char(']'), &["CloseBracket"]),
    (Key::Char('\\'), &["BackSlash", "Yen"]),
    (Key::Char('\''), &["Quote"]),
    (Key::Char(':'), &["Colon"]),
    (Key::Char('~'), &["Tilde"]),
    (Key::Char('"'), &["DoubleQuote"]),
    (Key::Char('_'), &["Underscore"]),
    (Key::Char('*'), &["Asterisk"]),
    (Key::Char('@'), &["Atmark"]),
    (Key::Char('^'), &["Caret"]),
];

fn named<T: Copy>(table: &[(T, &[&str])], word: &str) -> Option<T> {
    let is_word = |name: &&str| name.eq_ignore_ascii_case(word);
    table.iter().find(|(_, names)| names.iter().any(is_word)).map(|(value, _)| *value)
}

fn suggestion<T>(table: &[(T, &[&str])], word: &str, otherwise: &str) -> String {
    closest(word, table.iter().flat_map(|(_, names)| names.iter().copied()))
        .map_or_else(|| otherwise.into(), |name| format!("did you mean `{name}`?"))
}

impl Chord {
    pub const fn new(modifiers: Modifiers, key: Key) -> Self {
        Self { modifiers, key }
    }

    /// The names of its modifiers, in the order that they are written.
    pub fn modifier_names(self) -> impl Iterator<Item = &'static str> {
        MODIFIER_NAMES
            .iter()
            .filter(move |(modifier, _)| self.modifiers.contains(*modifier))
            .map(|(_, names)| names[0])
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {advice}")]
pub struct BadChord {
    pub cause: String,
    pub advice: String,
}

impl FromStr for Key {
    type Err = BadChord;

    fn from_str(word: &str) -> Result<Self, BadChord> {
        Self::named(word).ok_or_else(|| {
            if word.is_empty() || named(MODIFIER_NAMES, word).is_some() {
                let advice = "end it with one, as in `Alt-Space`".into();
                return BadChord { cause: "the chord has no key".into(), advice };
            }
            let advice =
                suggestion(KEY_NAMES, word, "use a letter, a digit or a name like `Space`");
            BadChord { cause: format!("`{word}` is not a key"), advice }
        })
    }
}

impl Key {
    /// Every name but those of letters, digits, function keys and the keypad's digits.
    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        KEY_NAMES.iter().flat_map(|(_, names)| names.iter().copied())
    }

    pub fn named(word: &str) -> Option<Self> {
        let lower = word.to_ascii_lowercase();
        let number = |prefix| lower.strip_prefix(prefix)?.parse::<u8>().ok();
        let function = || number("f").filter(|n| (1..=24).contains(n)).map(Key::F);
        let keypad = || char::from_digit(number("num")?.into(), 10).map(Key::Keypad);
        let character = || {
            let key = Key::Char(lower.parse().ok()?);
            let has_name = KEY_NAMES.iter().any(|(named, _)| *named == key);
            (has_name || lower.bytes().all(|byte| byte.is_ascii_alphanumeric())).then_some(key)
        };
        named(KEY_NAMES, word).or_else(character).or_else(function).or_else(keypad)
    }
}

impl FromStr for Chord {
    type Err = BadChord;

    fn from_str(text: &str) -> Result<Self, BadChord> {
        // `+` between the parts is how most other programs write a chord.
        let mut words: Vec<&str> = text.split(['-', '+']).map(str::trim).collect();
        let key = words.pop().unwrap_or_default().parse()?;
        // `D-` says "on the press", which is when a chord fires anyway.
        let words = words.strip_prefix(&["D"]).or(words.strip_prefix(&["d"])).unwrap_or(&words);
        let modifiers = words.iter().map(|word| {
            named(MODIFIER_NAMES, word).ok_or_else(|| BadChord {
                cause: format!("`{word}` is not a modifier"),
                advice: suggestion(MODIFIER_NAMES, word, "use `Ctrl`, `Alt`, `Shift` or `Super`"),
            })
        });
        Ok(Self::new(modifiers.collect::<Result<_, _>>()?, key))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (KEY_NAMES.iter().find(|(key, _)| key == self), self) {
            (Some((_, names)), _) => out.write_str(names[0]),
            (None, Key::Char(character)) => write!(out, "{}", character.to_ascii_uppercase()),
            (None, Key::Keypad(digit)) => write!(out, "Num{digit}"),
            (None, Key::F(number)) => write!(out, "F{number}"),
            (None, other) => write!(out, "{other:?}"),
        }
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.modifier_names().try_for_each(|name| write!(out, "{name}-"))?;
        self.key.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> String {
        text.parse::<Chord>().map_or_else(|error| error.to_string(), |chord| chord.to_string())
    }

    #[test]
    fn case_order_blanks_and_short_names_do_not_matter() {
        for text in ["Ctrl-Shift-K", "shift - CTRL - k", "S-C-K", "ctrl+shift+k", "D-C-S-k"] {
            assert_eq!(parsed(text), "Ctrl-Shift-K");
        }
        assert_eq!(parsed("Win-Return"), "Super-Enter");
        assert_eq!(parsed("A-D"), "Alt-D");
        assert_eq!(parsed("Ctrl-,"), "Ctrl-Comma");
        assert_eq!(parsed("f24"), "F24");
        assert_eq!(parsed("alt-num7"), "Alt-Num7");
    }

    #[test]
    fn every_named_key_reads_back_as_printed() {
        for (key, _) in KEY_NAMES {
            assert_eq!(key.to_string().parse(), Ok(*key));
        }
    }

    #[test]
    fn a_mistake_is_named_with_the_closest_word() {
        assert_eq!(parsed("Alt-Spcae"), "`Spcae` is not a key; did you mean `Space`?");
        assert_eq!(parsed("Crtl-K"), "`Crtl` is not a modifier; did you mean `Ctrl`?");
        for text in ["", "Ctrl-", "Ctrl-Shift"] {
            assert!(parsed(text).starts_with("the chord has no key"), "{text}");
        }
        for text in ["F25", "Num10", "é"] {
            assert!(parsed(text).contains("is not a key"), "{text}");
        }
    }
}
