//! A growing list of lines to pick from, filtered as dmenu and rofi do.

mod fuzzy;
mod pattern;
mod store;

use std::thread;

use pattern::{Class, Pattern};
use store::Store;

use crate::text::cell::letters_of;

/// The bytes of a query that count.
const MAX_QUERY: usize = 1024;
/// Fewer lines than this are not worth a thread.
const LINES_PER_THREAD: usize = 16_384;

/// How each space-separated word of a query must occur in a line. The words may come in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Matching {
    /// Anywhere. Lines equal to the query come first, then those that start with its first word,
    /// then the rest, each in input order.
    #[default]
    Words,
    /// As letters in order. The best match comes first, and of equals the shortest line.
    Fuzzy,
    /// At the start of a word. Lines keep their input order.
    Prefix,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Case {
    #[default]
    Sensitive,
    /// Ignores accents and width too.
    Insensitive,
}

/// Lines are bytes, and come back as they went in. Input past 1 GiB is dropped.
#[derive(Debug)]
pub struct Lines {
    store: Store,
    matching: Matching,
    threads: usize,
    /// The last query, and how many lines there were then.
    query: Vec<u8>,
    searched: usize,
    /// Its matches, in input order.
    hits: Vec<Hit>,
    ranked: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Hit {
    line: u32,
    class: Class,
}

impl Lines {
    pub fn new(matching: Matching, case: Case) -> Self {
        Self {
            store: Store::new(case),
            matching,
            threads: thread::available_parallelism().map_or(1, usize::from),
            query: Vec::new(),
            searched: 0,
            hits: Vec::new(),
            ranked: Vec::new(),
        }
    }

    /// Adds input, which may stop anywhere in a line or a character.
    pub fn extend(&mut self, chunk: &[u8]) {
        self.store.extend(chunk);
    }

    /// Ends the input: a last line with no newline becomes a line.
    pub fn finish(&mut self) {
        self.store.finish();
    }

    pub fn len(&self) -> usize {
        self.store.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A line without its newline. `index` must be below [`len`](Self::len).
    pub fn get(&self, index: usize) -> &[u8] {
        self.store.get(index)
    }

    /// The indices of the lines that match, best first; for a blank query, all in input order.
    ///
    /// The same query again searches only new lines, and a longer one only those and the last
    /// matches.
    pub fn filter(&mut self, query: &str) -> &[u32] {
        let query = self.store.key_of(&query[..query.floor_char_boundary(MAX_QUERY)]);
        if query == self.query && self.searched == self.len() {
            return &self.ranked;
        }
        if !query.starts_with(&self.query) {
            self.hits.clear();
            self.searched = 0;
        }
        let settled = if query == self.query { self.hits.len() } else { 0 };
        let new_lines = self.searched as u32..self.len() as u32;
        self.hits.extend(new_lines.map(|line| Hit { line, class: 0 }));
        if query.iter().any(|&byte| byte != b' ') {
            self.classify(settled, &query);
        }
        self.query = query;
        self.searched = self.len();
        self.rank();
        &self.ranked
    }

    /// Gives the hits from `first` on their class, and drops those that do not match.
    fn classify(&mut self, first: usize, query: &[u8]) {
        const MISS: Class = Class::MAX;
        let (pattern, letters) = (Pattern::new(query, self.matching), letters_of(query));
        let store = &self.store;
        let classify = |hits: &mut [Hit]| {
            for hit in hits {
                let key = store.key_with(hit.line, letters);
                hit.class = key.and_then(|key| pattern.classify(key)).unwrap_or(MISS);
            }
        };
        let hits = &mut self.hits[first..];
        let helpers = (hits.len() / LINES_PER_THREAD).clamp(1, self.threads) - 1;
        // Threads take small shares in turn, so a busy core holds up no more than one of them.
        let shares = std::sync::Mutex::new(hits.chunks_mut(LINES_PER_THREAD / 4));
        let next_share = || shares.lock().ok()?.next();
        let work = || std::iter::from_fn(next_share).for_each(classify);
        thread::scope(|scope| {
            for _ in 0..helpers {
                // The share of a thread that cannot start is left to the others.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        self.hits.retain(|hit| hit.class != MISS);
    }

    /// A counting sort, which keeps input order within a class.
    fn rank(&mut self) {
        let classes = self.hits.iter().map(|hit| usize::from(hit.class) + 1).max().unwrap_or(0);
        let mut starts = vec![0u32; classes];
        self.hits.iter().for_each(|hit| starts[usize::from(hit.class)] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        self.ranked.resize(self.hits.len(), 0);
        for hit in &self.hits {
            let start = &mut starts[usize::from(hit.class)];
            self.ranked[*start as usize] = hit.line;
            *start += 1;
        }
    }
}
