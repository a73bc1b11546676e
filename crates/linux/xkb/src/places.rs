//! The typing keys by their place on the keyboard, named as on a US one.

/// The first keycode of each run of keys, and what the run types.
const ROWS: [(u32, &str); 4] =
    [(10, "1234567890-="), (24, "qwertyuiop[]"), (38, "asdfghjkl;'`"), (51, "\\zxcvbnm,./")];

pub const SPACE_BAR: u32 = 65;

pub fn typing_keys() -> impl Iterator<Item = (u32, char)> {
    ROWS.into_iter().flat_map(|(first, characters)| (first..).zip(characters.chars()))
}

pub fn us_character(keycode: u32) -> Option<char> {
    typing_keys().find(|(place, _)| *place == keycode).map(|(_, character)| character)
}
