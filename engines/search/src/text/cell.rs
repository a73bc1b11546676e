//! A folded character and whether it starts a word. ASCII names, which are most, take a byte each.

pub trait Cell: Copy {
    fn letter(self) -> char;
    fn starts_word(self) -> bool;
}

#[derive(Clone, Copy, Debug)]
pub struct Narrow(u8);

#[derive(Clone, Copy, Debug)]
pub struct Wide(u32);

impl Narrow {
    /// `letter` must be ASCII.
    pub fn new(letter: char, starts_word: bool) -> Self {
        Self(letter as u8 | u8::from(starts_word) << 7)
    }
}

impl Cell for Narrow {
    fn letter(self) -> char {
        char::from(self.0 & 0x7F)
    }

    fn starts_word(self) -> bool {
        self.0 >> 7 != 0
    }
}

impl Wide {
    pub fn new(letter: char, starts_word: bool) -> Self {
        Self(u32::from(letter) << 1 | u32::from(starts_word))
    }
}

impl Cell for Wide {
    fn letter(self) -> char {
        char::from_u32(self.0 >> 1).unwrap_or_default()
    }

    fn starts_word(self) -> bool {
        self.0 & 1 != 0
    }
}

/// A set of characters that may hold too many but never too few: a text that lacks a bit of the
/// query cannot match and is not read.
pub type Letters = u32;

/// Each Latin letter has a bit, digits share two and other scripts four. Punctuation has none.
pub const fn letter_bit(c: char) -> Letters {
    match c {
        'a'..='z' => 1 << (c as u32 - 'a' as u32),
        '0'..='9' => 1 << (26 + c as u32 % 2),
        _ if c.is_ascii() => 0,
        _ => 1 << (28 + c as u32 % 4),
    }
}

/// Of text in bytes, whatever the case of its ASCII letters.
#[inline]
pub fn letters_of(key: &[u8]) -> Letters {
    const OF_BYTE: [Letters; 256] = {
        let mut table = [0; 256];
        let mut byte = 0;
        while byte < table.len() {
            table[byte] = letter_bit((byte as u8).to_ascii_lowercase() as char);
            byte += 1;
        }
        table
    };
    key.iter().fold(0, |letters, &byte| letters | OF_BYTE[usize::from(byte)])
}
