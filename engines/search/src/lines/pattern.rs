//! Whether a line matches, and in which class of results it belongs.

use memchr::memmem::Finder;

use super::Matching;
use super::fuzzy::Fuzzy;

/// Lines are listed by class, the lowest first, and within one in input order.
pub type Class = u16;

pub enum Pattern<'a> {
    Words { whole: &'a [u8], words: Vec<Finder<'a>> },
    Fuzzy(Vec<Fuzzy<'a>>),
    Prefix(Vec<Finder<'a>>),
}

impl<'a> Pattern<'a> {
    pub fn new(query: &'a [u8], matching: Matching) -> Self {
        let words = query.split(|&byte| byte == b' ').filter(|word| !word.is_empty());
        match matching {
            Matching::Words => {
                Self::Words { whole: query, words: words.map(Finder::new).collect() }
            }
            Matching::Fuzzy => Self::Fuzzy(words.map(Fuzzy::new).collect()),
            Matching::Prefix => Self::Prefix(words.map(Finder::new).collect()),
        }
    }

    #[inline]
    pub fn classify(&self, line: &[u8]) -> Option<Class> {
        match self {
            Self::Words { whole, words } => {
                words.iter().all(|word| word.find(line).is_some()).then(|| match words.first() {
                    _ if line == *whole => 0,
                    Some(first) if line.starts_with(first.needle()) => 1,
                    _ => 2,
                })
            }
            Self::Fuzzy(words) => super::fuzzy::classify(words, line),
            Self::Prefix(words) => words.iter().all(|word| starts_a_word(word, line)).then_some(0),
        }
    }
}

fn starts_a_word(word: &Finder, line: &[u8]) -> bool {
    let mut from = 0;
    // Not `find_iter`, which misses an occurrence that overlaps the one before.
    while let Some(found) = word.find(&line[from..]) {
        let at = from + found;
        if !is_word_byte(line[at]) || !ends_in_word(&line[..at]) {
            return true;
        }
        from = at + 1;
    }
    false
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn ends_in_word(text: &[u8]) -> bool {
    match text.last() {
        None => false,
        Some(&byte) if byte.is_ascii() => is_word_byte(byte),
        Some(_) => {
            let tail = String::from_utf8_lossy(&text[text.len().saturating_sub(4)..]);
            tail.ends_with(char::is_alphanumeric)
        }
    }
}
