//! Keeps the best names of any number of folders. A name is only read if its sketch allows a match
//! that would be among them.

use std::{cmp::Ordering, collections::BinaryHeap};

use super::{
    listing::{Folder, Record},
    sketch::{Sketch, starts_word},
};
use crate::{
    folded,
    text::{
        align::{ELSEWHERE, FIRST, WORD_START, gain},
        cell::{Letters, letters_of},
    },
};

/// For a name that is the query, with or without an ending.
const WHOLE: u32 = 1;

struct Word {
    bytes: Vec<u8>,
    initial: u8,
    first_letter: Letters,
}

pub struct NameSearch<'a> {
    words: Vec<Word>,
    whole: Vec<u8>,
    sketch: Sketch,
    kind: Option<u8>,
    limit: usize,
    /// The worst on top.
    best: BinaryHeap<Hit<'a>>,
}

/// They sort with the best first: by score, name, root and folder.
#[derive(PartialEq, Eq)]
pub struct Hit<'a> {
    score: u32,
    key: &'a [u8],
    pub root: &'a [u8],
    pub folder: &'a [u8],
    pub name: &'a [u8],
    pub kind: u8,
}

impl Ord for Hit<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let place = |hit: &Self| (hit.root, hit.folder, hit.name);
        (other.score.cmp(&self.score))
            .then_with(|| by_name(self.key, other.key))
            .then_with(|| place(self).cmp(&place(other)))
    }
}

impl PartialOrd for Hit<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[inline]
fn by_name(a: &[u8], b: &[u8]) -> Ordering {
    a.iter().map(u8::to_ascii_lowercase).cmp(b.iter().map(u8::to_ascii_lowercase))
}

impl<'a> NameSearch<'a> {
    /// Each word must occur in a name, ignoring case and accents. `None` if there is no word.
    pub fn new(query: &str, kind: Option<u8>, limit: usize) -> Option<Self> {
        let query = folded(query.as_bytes());
        let mut words: Vec<_> =
            query.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()).collect();
        let whole = words.join(&b' ');
        let sketch = words.iter().map(|word| Sketch::of(word)).reduce(Sketch::with)?;
        words.sort();
        words.dedup();
        let word = |it: &[u8]| Word {
            bytes: it.into(),
            initial: it[0],
            first_letter: letters_of(&it[..1]),
        };
        let words = words.into_iter().map(word).collect();
        Some(Self { words, whole, sketch, kind, limit, best: BinaryHeap::new() })
    }

    pub fn look_in(&mut self, root: &'a [u8], folder: Folder<'a>) {
        let (sketch, kind, mut start) = (self.sketch, self.kind, 0);
        for record in folder.records {
            if record.sketch.may_hold(sketch) && kind.is_none_or(|it| it == record.kind) {
                self.consider(root, folder.path, record, &folder.text[start..]);
            }
            start += record.text_length();
        }
    }

    pub fn finish(self) -> Vec<Hit<'a>> {
        self.best.into_sorted_vec()
    }

    #[inline]
    fn consider(&mut self, root: &'a [u8], folder: &'a [u8], record: &Record, text: &'a [u8]) {
        let key = record.key(text);
        let may_be_whole = record.initial == self.whole[0]
            && key.get(self.whole.len()).is_none_or(|it| *it == b'.');
        let worst = self.best.peek().filter(|_| self.best.len() >= self.limit);
        if let Some(worst) = worst {
            let hope: u32 = self.words.iter().map(|word| u32::from(word.hope(record))).sum();
            let rank = worst.score.cmp(&(hope + WHOLE * u32::from(may_be_whole)));
            if rank.then_with(|| by_name(key, worst.key)).is_gt() {
                return;
            }
        }
        let gains = self.words.iter().map(|word| word.gain_in(key).map(u32::from));
        let Some(gains) = gains.sum::<Option<u32>>() else { return };
        let is_whole = may_be_whole
            && key.get(..self.whole.len()).is_some_and(|it| it.eq_ignore_ascii_case(&self.whole));
        let score = gains + WHOLE * u32::from(is_whole);
        let hit = Hit { score, key, root, folder, name: record.name(text), kind: record.kind };
        if worst.is_none() {
            self.best.push(hit);
        } else if let Some(mut worst) = self.best.peek_mut().filter(|worst| hit < **worst) {
            *worst = hit;
        }
    }
}

impl Word {
    /// The most that it can gain in a name.
    #[inline]
    fn hope(&self, record: &Record) -> u8 {
        match record.sketch.may_start_word(self.first_letter) {
            _ if record.initial == self.initial => FIRST,
            true => WORD_START,
            false => ELSEWHERE,
        }
    }

    /// That of its best place. The rest of a run earns the same anywhere.
    #[inline]
    fn gain_in(&self, key: &[u8]) -> Option<u8> {
        let mut best = None;
        for (at, run) in key.windows(self.bytes.len()).enumerate() {
            if run[0].to_ascii_lowercase() == self.initial && run.eq_ignore_ascii_case(&self.bytes)
            {
                best = Some(gain(at, starts_word(key[..at].last().copied(), run[0])));
                if best > Some(ELSEWHERE) {
                    break;
                }
            }
        }
        best
    }
}
