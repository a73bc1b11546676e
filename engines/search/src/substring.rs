//! Finds a query as it is typed anywhere in a long text, ignoring case and accents.

use memchr::memmem::Finder;

use crate::text::{
    cell::Wide,
    fold::{fold_bytes, fold_cells},
    reading::Spelling,
};

/// Trying the readings of other scripts is slow, so only this many bytes are read that way.
const READ_ALOUD: usize = 1024;

pub struct Substring {
    finder: Finder<'static>,
    spelling: Option<Spelling>,
    lower_case: Vec<u8>,
    cells: Vec<Wide>,
}

impl Substring {
    /// `None` for a query that everything matches.
    pub fn new(query: &str) -> Option<Self> {
        let folded = folded(query.as_bytes());
        let letters: Vec<char> = String::from_utf8_lossy(&folded).chars().collect();
        let is_words = letters.iter().all(|it| it.is_ascii_alphanumeric() || *it == ' ');
        (!folded.trim_ascii().is_empty()).then(|| Self {
            finder: Finder::new(&folded).into_owned(),
            spelling: Spelling::of(&letters).filter(|_| is_words),
            lower_case: Vec::new(),
            cells: Vec::new(),
        })
    }

    /// What to search in place of `text`; `None` if the text itself will do.
    pub fn key_of(text: &[u8]) -> Option<Vec<u8>> {
        (!text.is_ascii()).then(|| folded(text))
    }

    /// `key` is what [`key_of`](Self::key_of) gave, or else the text.
    pub fn is_in(&mut self, key: &[u8]) -> bool {
        self.lower_case.clear();
        self.lower_case.extend(key.iter().map(u8::to_ascii_lowercase));
        self.finder.find(&self.lower_case).is_some()
            || self.is_read_in(&key[..key.len().min(READ_ALOUD)])
    }

    fn is_read_in(&mut self, key: &[u8]) -> bool {
        // The first bytes of Cyrillic, and of kana and Han.
        let has_readings = |byte: &u8| matches!(byte, 0xd0..=0xd2 | 0xe3..=0xe9);
        let Some(spelling) = self.spelling.as_ref().filter(|_| !key.is_ascii()) else {
            return false;
        };
        let Some(first) = key.iter().position(has_readings) else { return false };
        self.cells.clear();
        fold_cells(&String::from_utf8_lossy(&key[first..]), READ_ALOUD, &mut self.cells);
        spelling.is_in_other_script(&self.cells)
    }
}

/// Without case, accents, width and invisible marks.
pub fn folded(text: &[u8]) -> Vec<u8> {
    let mut folded = Vec::with_capacity(text.len());
    fold_bytes(text, &mut folded);
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_literal_but_for_case_accents_and_script() {
        let is_in = |query, text: &str| {
            let key = Substring::key_of(text.as_bytes()).unwrap_or(text.into());
            Substring::new(query).unwrap().is_in(&key)
        };
        for (query, text) in [
            ("voic", "Invoice 12"),
            ("CAFE au", "un café au lait"),
            ("é", "THE"),
            ("\"5%*", "a \"5%*\" b"),
            ("kensaku", "the 検索 field"),
            ("privet", "Привет, мир"),
            ("索", "検索"),
        ] {
            assert!(is_in(query, text), "{query} in {text}");
        }
        for (query, text) in [("ab", "a b"), ("a%", "abc"), ("a*c", "abc"), ("ab", "検索 a b")] {
            assert!(!is_in(query, text), "{query} in {text}");
        }
    }
}
