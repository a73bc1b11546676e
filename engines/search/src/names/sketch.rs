//! A few bits for each name, by which a search passes over most without reading them.

use bytemuck::{Pod, Zeroable};

use crate::text::cell::{Letters, letters_of};

/// Each set may hold too many, but never too few.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Sketch {
    /// Two bits for each pair of neighbouring bytes.
    pairs: u64,
    letters: Letters,
    /// The letters that start a word.
    starts: Letters,
}

impl Sketch {
    pub fn of(text: &[u8]) -> Self {
        let (mut sketch, mut before) = (Self::default(), None);
        for &byte in text {
            let letter = letters_of(&[byte]);
            sketch.letters |= letter;
            sketch.starts |= if starts_word(before, byte) { letter } else { 0 };
            sketch.pairs |= before.map_or(0, |before| pair_bits(before, byte));
            before = Some(byte);
        }
        sketch
    }

    pub fn with(self, other: Self) -> Self {
        Self { pairs: self.pairs | other.pairs, letters: self.letters | other.letters, ..self }
    }

    #[inline]
    pub fn may_hold(self, words: Self) -> bool {
        (words.pairs & !self.pairs) | u64::from(words.letters & !self.letters) == 0
    }

    #[inline]
    pub fn may_start_word(self, letter: Letters) -> bool {
        letter & !self.starts == 0
    }
}

#[inline]
fn pair_bits(first: u8, second: u8) -> u64 {
    const GOLDEN_RATIO: u32 = 0x9E37_79B1;
    // It makes the two cases of a letter one.
    const CASE: u8 = 0x20;
    let hash = u32::from_le_bytes([first | CASE, second | CASE, 0, 0]).wrapping_mul(GOLDEN_RATIO);
    1 << (hash >> 26) | 1 << (hash >> 20 & 63)
}

#[inline]
pub fn starts_word(before: Option<u8>, byte: u8) -> bool {
    before.is_none_or(|before| {
        (before.is_ascii() & !before.is_ascii_alphanumeric())
            | (before.is_ascii_lowercase() & byte.is_ascii_uppercase())
            | (before.is_ascii_digit() & byte.is_ascii_alphabetic())
    })
}
