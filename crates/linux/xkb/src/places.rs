//! The typing keys by their place on the keyboard, named as on a US one.

use deskhand_desktop::KeyCode;

use crate::OFFSET;

pub const SPACE_BAR: u32 = 65;

pub fn typing_keys() -> impl Iterator<Item = (u32, char)> {
    KeyCode::us_typing_keys().map(|(code, plain, _)| (u32::from(code.0) + OFFSET, plain))
}

pub fn us_character(keycode: u32) -> Option<char> {
    typing_keys().find(|(place, _)| *place == keycode).map(|(_, character)| character)
}
