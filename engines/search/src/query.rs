//! What the user typed, prepared once for a whole search.

use crate::text::align::{Alignment, MAX_NEEDLE, Needle};
use crate::text::cell::Cell;
use crate::text::fold::fold_cells;

/// More words than this are matched only in the order typed.
const MAX_WORDS: usize = 8;
/// Layouts past this many are not tried.
const MAX_LAYOUTS: usize = 4;

/// How well a row must match to be shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sensitivity {
    /// The letters occur in order.
    Low,
    /// Letters scattered through the middle of words are not enough.
    #[default]
    Medium,
    /// The match leans on word starts.
    High,
}

impl Sensitivity {
    pub(crate) fn admits(self, alignment: Alignment) -> bool {
        let (score, length) = (u32::from(alignment.score), u32::from(alignment.length));
        match self {
            Self::Low => true,
            // score >= 1.5 (length - 2) + 4, in whole numbers.
            Self::Medium => 2 * score >= 3 * length + 2,
            Self::High => score > 2 * length,
        }
    }
}

/// A search text. Only its first 64 characters count, after folding.
#[derive(Clone, Debug)]
pub struct Query {
    /// Lower case but not folded: an accented letter has a key of its own.
    keys: Vec<char>,
    pub(crate) typed: Pattern,
    /// What the same keys give under the user's other layouts.
    pub(crate) retyped: Vec<Pattern>,
    pub(crate) sensitivity: Sensitivity,
}

impl Query {
    pub fn new(text: &str) -> Self {
        Self {
            keys: text.trim_start().chars().take(MAX_NEEDLE).flat_map(char::to_lowercase).collect(),
            typed: Pattern::new(text),
            retyped: Vec::new(),
            sensitivity: Sensitivity::default(),
        }
    }

    #[must_use]
    pub fn sensitivity(self, sensitivity: Sensitivity) -> Self {
        Self { sensitivity, ..self }
    }

    /// Forgives typing under the wrong one of `layouts`. Each lists the unshifted character of
    /// every key, in one order of keys, with `'\0'` for none.
    #[must_use]
    pub fn layouts(mut self, layouts: &[Vec<char>]) -> Self {
        let layouts = &layouts[..layouts.len().min(MAX_LAYOUTS)];
        let mut texts: Vec<Vec<char>> = layouts
            .iter()
            .flat_map(|active| layouts.iter().filter_map(|meant| retype(&self.keys, active, meant)))
            .filter(|text| *text != self.keys)
            .collect();
        texts.sort_unstable();
        texts.dedup();
        self.retyped = texts.iter().map(|text| Pattern::new(&String::from_iter(text))).collect();
        self.retyped.retain(|pattern| !pattern.is_empty());
        self
    }
}

/// `None` if `active` cannot have typed the letters of `keys`.
fn retype(keys: &[char], active: &[char], meant: &[char]) -> Option<Vec<char>> {
    let on_meant = |&c: &char| match active.iter().position(|&key| key == c) {
        Some(key) => meant.get(key).copied().filter(|&c| c != '\0'),
        None => (!c.is_alphabetic()).then_some(c),
    };
    keys.iter().map(on_meant).collect()
}

/// One reading of the query.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub whole: Needle,
    /// Empty unless there are several.
    pub words: Vec<Needle>,
}

impl Pattern {
    fn new(text: &str) -> Self {
        let chars = folded(text);
        let words = chars.split(|&c| c == ' ');
        let several = (2..=MAX_WORDS).contains(&words.clone().count());
        Self {
            whole: Needle::new(&chars),
            words: if several { words.map(Needle::new).collect() } else { Vec::new() },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.whole.chars().is_empty()
    }
}

/// The part of a query that counts.
pub(crate) fn folded(text: &str) -> Vec<char> {
    let mut cells = Vec::new();
    fold_cells(text, MAX_NEEDLE, &mut cells);
    cells.iter().map(|cell| cell.letter()).collect()
}
