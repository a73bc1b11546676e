//! In-order letters, scored as names are. A list can be a hundred times longer than an index, so
//! only a few likely alignments are tried instead of all.

use memchr::memmem::Finder;
use memchr::{memchr, memrchr};

use super::pattern::Class;
use crate::text::align::{ELSEWHERE, FIRST, WORD_START};

/// Classes tell this many lengths of line apart, and this many scores.
const LENGTHS: usize = 256;
const SCORES: usize = 64;
/// How many unbroken occurrences of a word are compared.
const MAX_RUNS: usize = 4;

pub struct Fuzzy<'a> {
    word: Finder<'a>,
    letters: Vec<&'a [u8]>,
}

/// The best score first, and of equals the shortest line.
#[inline]
pub fn classify(words: &[Fuzzy], line: &[u8]) -> Option<Class> {
    let mut loss = 0;
    for word in words {
        loss += word.loss(line)?;
    }
    Some((loss.min(SCORES - 1) * LENGTHS + line.len().min(LENGTHS - 1)) as Class)
}

impl<'a> Fuzzy<'a> {
    pub fn new(word: &'a [u8]) -> Self {
        let letters = word.chunk_by(|_, next| next & 0xC0 == 0x80).collect();
        Self { word: Finder::new(word), letters }
    }

    /// How far the match falls short of a run from the line's start.
    #[inline]
    fn loss(&self, line: &[u8]) -> Option<usize> {
        let mut runs = self.word.find_iter(line).take(MAX_RUNS);
        if let Some(at) = runs.next() {
            let first = gain(line, at);
            let later = first == ELSEWHERE && runs.any(|at| gain(line, at) == WORD_START);
            return Some(usize::from(FIRST - first - u8::from(later)));
        }
        // From the right, since a path's last part is the one that tells it from its neighbours.
        let mut start = line.len();
        for letter in self.letters.iter().rev() {
            start = rfind(letter, &line[..start])?;
        }
        let mut loss = usize::from(FIRST - gain(line, start));
        let mut next = start;
        for letter in &self.letters {
            let at = next + find(letter, &line[next..])?;
            if at > next {
                loss += usize::from(1 + WORD_START - gain(line, at));
            }
            next = at + letter.len();
        }
        Some(loss)
    }
}

#[inline]
fn gain(line: &[u8], at: usize) -> u8 {
    let after_punctuation =
        line[..at].last().is_some_and(|b| b.is_ascii() && !b.is_ascii_alphanumeric());
    crate::text::align::gain(at, after_punctuation)
}

#[inline]
fn find(letter: &[u8], text: &[u8]) -> Option<usize> {
    match *letter {
        [byte] => memchr(byte, text),
        _ => text.windows(letter.len()).position(|window| window == letter),
    }
}

#[inline]
fn rfind(letter: &[u8], text: &[u8]) -> Option<usize> {
    match *letter {
        [byte] => memrchr(byte, text),
        _ => text.windows(letter.len()).rposition(|window| window == letter),
    }
}
