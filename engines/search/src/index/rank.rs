//! The order of results, packed into one number a row so that sorting is cheap.

use super::matcher::Match;
use crate::learned::MAX_ENTRIES;

const PLACE_BITS: u32 = 24;
const FRECENCY_BITS: u32 = MAX_ENTRIES.ilog2() + 1;
/// How many rows a key can tell apart.
pub const MAX_ROWS: usize = 1 << PLACE_BITS;

/// A learned query counts for a longer one if it has this many characters,
const MIN_STEM: usize = 3;
/// and the longer one adds no more than this many.
const MAX_EXTENSION: usize = 3;

/// What the user's habits say of one entry, for one query.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    /// 0 if unused, and higher the more it is used.
    pub frecency: u16,
    exact_term: bool,
    starts_term: bool,
    extends_term: bool,
}

impl Standing {
    pub fn new(frecency: u16, terms: &[String], query: &str) -> Self {
        let extends = |term: &String| {
            query.strip_prefix(term).is_some_and(|added| {
                term.chars().count() >= MIN_STEM && added.chars().count() <= MAX_EXTENSION
            })
        };
        let exact_term = terms.iter().any(|term| term == query);
        let starts_term = terms.iter().any(|term| term.starts_with(query));
        let extends_term = !starts_term && terms.iter().any(extends);
        Self { frecency, exact_term, starts_term, extends_term }
    }
}

/// Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    /// For a typed query. The first difference wins.
    #[inline]
    pub fn matched(found: Match, standing: Standing, place: u32) -> Self {
        let key = Self(0)
            .prefer(found.exact_alias)
            .prefer(found.exact_name)
            .prefer(standing.exact_term)
            .prefer(found.exact_short_name)
            .prefer(found.exact_subtitle)
            .prefer(found.alias_prefix)
            .prefer(standing.starts_term)
            .prefer(standing.extends_term);
        // Of two entries that were both picked for this query, the usual one is wanted, even if
        // the other's name fits better.
        let key = if standing.starts_term || standing.extends_term {
            key.most_used(standing).higher(found.score)
        } else {
            key.higher(found.score).most_used(standing)
        };
        key.higher(found.title_score).prefer(found.title_prefix).then(place, PLACE_BITS)
    }

    /// For the empty query.
    pub fn browsed(standing: Standing, has_alias: bool, place: u32) -> Self {
        Self(0).most_used(standing).prefer(has_alias).then(place, PLACE_BITS)
    }

    /// The last tie-break, which also says whose key this is.
    pub fn place(self) -> usize {
        self.0 as usize % MAX_ROWS
    }

    fn prefer(self, holds: bool) -> Self {
        self.then(u32::from(!holds), 1)
    }

    fn higher(self, score: u8) -> Self {
        self.then(u32::from(!score), u8::BITS)
    }

    fn most_used(self, standing: Standing) -> Self {
        self.then(MAX_ENTRIES as u32 - u32::from(standing.frecency), FRECENCY_BITS)
    }

    fn then(self, value: u32, bits: u32) -> Self {
        Self(self.0 << bits | u64::from(value))
    }
}
