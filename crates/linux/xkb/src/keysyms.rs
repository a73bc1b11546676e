//! Between XKB's keysyms and the seam's keys.

use deskhand_desktop::{Key, KeyPress, Modifiers};
use kbvm::{Keysym, syms};

/// A key's first keysym is the one that it is named by.
const NAMED: &[(Key, &[Keysym])] = &[
    (Key::Left, &[syms::Left, syms::KP_Left]),
    (Key::Right, &[syms::Right, syms::KP_Right]),
    (Key::Up, &[syms::Up, syms::KP_Up]),
    (Key::Down, &[syms::Down, syms::KP_Down]),
    (Key::Home, &[syms::Home, syms::KP_Home]),
    (Key::End, &[syms::End, syms::KP_End]),
    (Key::PageUp, &[syms::Prior, syms::KP_Prior]),
    (Key::PageDown, &[syms::Next, syms::KP_Next]),
    (Key::Insert, &[syms::Insert, syms::KP_Insert]),
    (Key::Delete, &[syms::Delete, syms::KP_Delete]),
    (Key::Backspace, &[syms::BackSpace]),
    (Key::Tab, &[syms::Tab, syms::ISO_Left_Tab, syms::KP_Tab]),
    (Key::Space, &[syms::space, syms::KP_Space]),
    (Key::Enter, &[syms::Return, syms::KP_Enter]),
    (Key::Escape, &[syms::Escape]),
    (Key::CapsLock, &[syms::Caps_Lock]),
    (Key::Menu, &[syms::Menu]),
    (Key::PrintScreen, &[syms::Print]),
    (Key::ScrollLock, &[syms::Scroll_Lock]),
    (Key::Pause, &[syms::Pause]),
    (Key::NumLock, &[syms::Num_Lock]),
    (Key::Kana, &[syms::Hiragana_Katakana]),
    (Key::Eisu, &[syms::Eisu_toggle]),
    (Key::Kanji, &[syms::Zenkaku_Hankaku, syms::Kanji]),
    (Key::Henkan, &[syms::Henkan_Mode]),
    (Key::Muhenkan, &[syms::Muhenkan]),
    (Key::Keypad('+'), &[syms::KP_Add]),
    (Key::Keypad('-'), &[syms::KP_Subtract]),
    (Key::Keypad('*'), &[syms::KP_Multiply]),
    (Key::Keypad('/'), &[syms::KP_Divide]),
    (Key::Keypad('.'), &[syms::KP_Decimal, syms::KP_Separator]),
];

/// The key that `keysym` stands for, unless it is a character's.
pub fn named_key(keysym: Keysym) -> Option<Key> {
    let past = |first: Keysym, count| keysym.0.checked_sub(first.0).filter(|step| *step < count);
    let named = NAMED.iter().find(|(_, keysyms)| keysyms.contains(&keysym)).map(|(key, _)| *key);
    named
        .or_else(|| past(syms::F1, 24).map(|step| Key::F(step as u8 + 1)))
        .or_else(|| char::from_digit(past(syms::KP_0, 10)?, 10).map(Key::Keypad))
}

/// XKB's name for the key's keysym, as in `space` or `Return`.
pub fn keysym_name(key: Key) -> Option<&'static str> {
    let keysym = match (NAMED.iter().find(|(named, _)| *named == key), key) {
        (Some((_, keysyms)), _) => keysyms[0],
        (None, Key::Char(character)) => Keysym::from_char(character),
        (None, Key::F(number @ 1..)) => Keysym(syms::F1.0 + u32::from(number) - 1),
        (None, Key::Keypad(digit)) => Keysym(syms::KP_0.0 + digit.to_digit(10)?),
        (None, _) => return None,
    };
    keysym.name()
}

/// A press that only types the keysym's character.
pub fn typed_keysym(keysym: u32) -> Option<KeyPress> {
    let text = Keysym(keysym).char().filter(|character| !character.is_control())?.into();
    Some(KeyPress { key: None, modifiers: Modifiers::empty(), text, repeat: false })
}
