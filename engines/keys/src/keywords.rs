//! Finds the keyword that typed text ends with.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// A tree of the keywords written backwards, so a key costs the same however many there are.
#[derive(Debug)]
pub struct Keywords {
    /// From a node and the character before it to the next node.
    edges: FxHashMap<(u32, char), u32>,
    /// For each node, the keyword that starts there.
    starts: Vec<Option<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    /// Its position among those given.
    pub keyword: usize,
    /// In characters.
    pub length: usize,
}

/// One character for one, so that lengths stay as they were typed.
fn folded(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

impl Keywords {
    /// No more than this is remembered of what was typed.
    pub const LONGEST: usize = 256;

    /// Of two that are the same, the first counts.
    pub fn new<'a>(keywords: impl IntoIterator<Item = &'a str>) -> Self {
        let mut tree = Self { edges: FxHashMap::default(), starts: vec![None] };
        for (position, keyword) in keywords.into_iter().enumerate() {
            let node =
                Vec::from_iter(keyword.nfc()).into_iter().rev().fold(0, |node, character| {
                    *tree.edges.entry((node, folded(character))).or_insert_with(|| {
                        tree.starts.push(None);
                        tree.starts.len() as u32 - 1
                    })
                });
            tree.starts[node as usize].get_or_insert(position);
        }
        tree
    }

    /// The longest, ignoring case.
    pub fn ending(&self, typed: impl DoubleEndedIterator<Item = char>) -> Option<Found> {
        let (mut node, mut found) = (0, None);
        for (length, character) in (1..).zip(typed.rev()) {
            let Some(next) = self.edges.get(&(node, folded(character))) else { break };
            node = *next;
            found = self.starts[node as usize].map(|keyword| Found { keyword, length }).or(found);
        }
        found
    }
}
