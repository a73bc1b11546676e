//! The best in-order alignment of a query with a text.
//!
//! A matched character earns 4 on the text's first character, 3 on a word start and 2 elsewhere;
//! a separator on a different separator earns 1. Each loses 1 after a gap. A separator of the query
//! may stay unmatched, and then does not count in the query's length.

use super::cell::{Cell, Letters, letter_bit};
use super::fold::is_separator;

/// A query's characters each have a bit in a `u64`.
pub const MAX_NEEDLE: usize = 64;

pub const FIRST: u8 = 4;
pub const WORD_START: u8 = 3;
pub const ELSEWHERE: u8 = 2;
const OTHER_SEPARATOR: u8 = 1;

/// A partial alignment is worth `score * POINT - matched separators`, so that of two with one
/// score the shorter wins.
const POINT: i16 = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Alignment {
    pub score: u8,
    /// How many of the query's characters were matched.
    pub length: u8,
    /// The query is the whole text.
    pub equal: bool,
}

impl Alignment {
    /// The alignment of an unbroken run whose first character earned `first`.
    pub fn run(first: u8, length: u8) -> Self {
        Self { score: first + ELSEWHERE * (length - 1), length, equal: false }
    }

    /// As good as a run of letters inside a word, and so unlikely to be chance.
    pub fn is_solid(self) -> bool {
        self.score >= ELSEWHERE * self.length
    }
}

/// What a character earns at `at`.
pub fn gain(at: usize, starts_word: bool) -> u8 {
    match (at, starts_word) {
        (0, _) => FIRST,
        (_, true) => WORD_START,
        _ => ELSEWHERE,
    }
}

/// Folded text to look for, prepared for matching against many texts.
#[derive(Clone, Debug)]
pub struct Needle {
    chars: Vec<char>,
    pub letters: Letters,
    /// For each ASCII character, the places of the needle that it can match.
    places: [u64; 128],
    /// The separators, unless there is nothing else.
    optional: u64,
    /// For each place, the places that can be matched directly after it.
    after: Vec<u64>,
    /// For each place, the places that can be matched directly before it.
    before: Vec<u64>,
    opening: u64,
    closing: u64,
}

impl Needle {
    pub fn new(chars: &[char]) -> Self {
        let chars = &chars[..chars.len().min(MAX_NEEDLE)];
        let separators = places_where(chars, is_separator);
        let optional = if chars.iter().all(|&c| is_separator(c)) { 0 } else { separators };
        let mut places = [0; 128];
        for (c, places) in ('\0'..).zip(&mut places) {
            if is_separator(c) {
                *places = optional;
            }
        }
        for (place, &c) in chars.iter().enumerate().filter(|(_, c)| c.is_ascii()) {
            places[c as usize] |= 1 << place;
        }
        let len = chars.len();
        Self {
            chars: chars.to_vec(),
            letters: chars.iter().fold(0, |letters, &c| letters | letter_bit(c)),
            places,
            optional,
            after: (0..len).map(|place| up_to_required(place + 1..len, optional)).collect(),
            before: (0..len).map(|place| up_to_required((0..place).rev(), optional)).collect(),
            opening: up_to_required(0..len, optional),
            closing: up_to_required((0..len).rev(), optional),
        }
    }

    pub fn chars(&self) -> &[char] {
        &self.chars
    }

    /// How many characters every alignment matches.
    pub fn required(&self) -> u8 {
        self.chars.len() as u8 - self.optional.count_ones() as u8
    }

    pub fn is_prefix_of(&self, text: &[impl Cell]) -> bool {
        text.len() >= self.chars.len() && self.chars.iter().zip(text).all(|(&c, t)| c == t.letter())
    }

    #[inline]
    fn places_of(&self, c: char) -> u64 {
        match self.places.get(c as usize) {
            Some(&places) => places,
            None => places_where(&self.chars, |own| own == c),
        }
    }

    /// One pass over `text`, which does work only where a character continues some alignment.
    pub fn align(&self, text: &[impl Cell], scratch: &mut Scratch) -> Option<Alignment> {
        let (mut open, mut matched) = (self.opening, 0u64);
        for (at, cell) in text.iter().enumerate() {
            let mut places = self.places_of(cell.letter()) & open;
            // Later places first: each builds on what earlier characters of the text reached.
            while places != 0 {
                let place = places.ilog2() as usize;
                let bit = 1 << place;
                places ^= bit;
                let mut from = if self.opening & bit != 0 { 0 } else { i16::MIN };
                for earlier in ones(self.before[place] & matched) {
                    from = from.max(scratch.0[earlier].continued_at(at));
                }
                let same = self.chars[place] == cell.letter();
                let gain = if same { gain(at, cell.starts_word()) } else { OTHER_SEPARATOR };
                let worth = from + i16::from(gain) * POINT - i16::from(self.optional & bit != 0);
                let reached = &mut scratch.0[place];
                let best = if matched & bit != 0 { reached.best.max(worth) } else { worth };
                *reached = Reached { best, latest: worth, next: at as u32 + 1 };
                matched |= bit;
                open |= self.after[place];
            }
        }
        let worth = ones(self.closing & matched).map(|place| scratch.0[place].best).max()?;
        let score = (worth + POINT - 1) / POINT;
        Some(Alignment {
            score: score as u8,
            length: self.required() + (score * POINT - worth) as u8,
            equal: text.len() == self.chars.len() && self.is_prefix_of(text),
        })
    }
}

/// Working memory for [`Needle::align`], which never needs it cleared.
pub struct Scratch([Reached; MAX_NEEDLE]);

impl Default for Scratch {
    fn default() -> Self {
        Self([Reached::default(); MAX_NEEDLE])
    }
}

/// The alignments so far that end on one place of the needle.
#[derive(Clone, Copy, Default)]
struct Reached {
    best: i16,
    latest: i16,
    /// Where in the text the latest one continues without a gap.
    next: u32,
}

impl Reached {
    fn continued_at(self, at: usize) -> i16 {
        let unbroken = if self.next as usize == at { self.latest } else { i16::MIN };
        unbroken.max(self.best - POINT)
    }
}

fn places_where(chars: &[char], wanted: impl Fn(char) -> bool) -> u64 {
    chars.iter().enumerate().fold(0, |places, (place, &c)| places | u64::from(wanted(c)) << place)
}

/// The optional places that `places` starts with, and the one after them.
fn up_to_required(places: impl Iterator<Item = usize>, optional: u64) -> u64 {
    let mut reachable = 0;
    for place in places {
        reachable |= 1 << place;
        if optional >> place & 1 == 0 {
            break;
        }
    }
    reachable
}

/// The positions of the set bits, lowest first.
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{query::folded, text::fold::fold_cells};

    fn score(query: &str, text: &str) -> Option<u8> {
        let mut cells = Vec::new();
        fold_cells(text, 255, &mut cells);
        Needle::new(&folded(query)).align(&cells, &mut Scratch::default()).map(|it| it.score)
    }

    #[test]
    fn scores_follow_starts_and_gaps() {
        assert_eq!(score("vsc", "Visual Studio Code"), Some(8));
        let terms = ["Terminal", "XTerm", "lxterminal", "Metro"].map(|text| score("term", text));
        assert_eq!(terms, [Some(10), Some(9), Some(8), None]);
        assert_eq!(score("a b", "a-b"), Some(4 + 1 + 3));
        assert_eq!(score("a b", "ab"), Some(4 + 2));
    }
}
