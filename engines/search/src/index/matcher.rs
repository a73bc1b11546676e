//! How well each entry matches a query, before anything is known of the user's habits.

use super::store::{Field, Role, Store, Text, with_cells};
use crate::query::{Pattern, Query, Sensitivity};
use crate::text::align::{self, Alignment, Needle, Scratch};
use crate::text::{reading::Spelling, typo};

/// The score of equal text, above that of any alignment.
const EQUAL: u8 = u8::MAX;
/// A name this short is also the start of many others, so it does not overrule a habit.
const SHORT_NAME: u8 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Match {
    pub exact_alias: bool,
    pub exact_name: bool,
    pub exact_short_name: bool,
    pub exact_subtitle: bool,
    pub alias_prefix: bool,
    /// The best score of any field but the keywords.
    pub score: u8,
    pub title_score: u8,
    pub title_prefix: bool,
    /// Some field, perhaps a keyword, matched too well for chance.
    solid: bool,
}

/// Calls `found` with the position of each entry that `query` admits. An entry can be found again
/// by a correction of the query, which is tried only if what was typed has no solid match.
pub fn find(store: &Store, query: &Query, mut found: impl FnMut(usize, Match)) {
    let mut matcher =
        Matcher { store, sensitivity: query.sensitivity, scratch: Scratch::default() };
    if matcher.find(&query.typed, &mut found)
        | matcher.find_by_reading(&query.typed.whole, &mut found)
    {
        return;
    }
    let mut solid = false;
    for pattern in &query.retyped {
        solid |= matcher.find(pattern, &mut found);
    }
    if !solid {
        matcher.find_misspelled(&query.typed.whole, &mut found);
    }
}

struct Matcher<'a> {
    store: &'a Store,
    sensitivity: Sensitivity,
    scratch: Scratch,
}

impl Matcher<'_> {
    /// Returns whether any match was solid.
    fn find(&mut self, pattern: &Pattern, found: &mut impl FnMut(usize, Match)) -> bool {
        let mut solid = false;
        for (entry, letters) in self.store.letters.iter().enumerate() {
            if pattern.whole.letters & !letters != 0 {
                continue;
            }
            let fields = self.store.fields(entry);
            let mut best = self.in_order(&pattern.whole, fields);
            if !pattern.words.is_empty()
                && best.is_none_or(|best| !best.solid || best.score == 0)
                && let Some(spread) = self.in_any_order(&pattern.words, fields)
                && best.is_none_or(|best| best.score <= spread.score)
            {
                best = Some(spread);
            }
            if let Some(best) = best {
                solid |= best.solid;
                found(entry, best);
            }
        }
        solid
    }

    /// The whole query in one field.
    #[inline]
    fn in_order(&mut self, needle: &Needle, fields: &[Field]) -> Option<Match> {
        let mut best: Option<Match> = None;
        for field in fields {
            if field.role == Role::Keyword && best.is_some_and(|best| best.solid) {
                break;
            }
            let Some(alignment) = self.align(needle, field) else { continue };
            if !alignment.equal && !self.sensitivity.admits(alignment) {
                continue;
            }
            let best = best.get_or_insert_default();
            best.add(field.role, alignment);
            // Only a match from the first character, with no gap, can score this much.
            let from_start =
                alignment.score >= Alignment::run(align::FIRST, alignment.length).score;
            let is_prefix =
                || with_cells!(self.store.text(field), |text| needle.is_prefix_of(text));
            match field.role {
                Role::Title => best.title_prefix = from_start && is_prefix(),
                Role::Alias => best.alias_prefix = is_prefix(),
                _ => {}
            }
        }
        best
    }

    /// Each word in some field. Order no longer vouches for the match, so each must be solid.
    fn in_any_order(&mut self, words: &[Needle], fields: &[Field]) -> Option<Match> {
        let mut all = Match { solid: true, ..Match::default() };
        for word in words {
            let mut best: Option<Match> = None;
            for field in fields {
                if let Some(alignment) = self.align(word, field)
                    && alignment.is_solid()
                    && self.sensitivity.admits(alignment)
                {
                    let alignment = Alignment { equal: false, ..alignment };
                    best.get_or_insert_default().add(field.role, alignment);
                }
            }
            let best = best?;
            all.score = all.score.saturating_add(best.score);
            all.title_score = all.title_score.saturating_add(best.title_score);
        }
        Some(all)
    }

    /// Returns whether there was any match.
    fn find_by_reading(&self, needle: &Needle, found: &mut impl FnMut(usize, Match)) -> bool {
        let Some(spelling) = Spelling::of(needle.chars()) else { return false };
        let mut any = false;
        for &entry in &self.store.in_other_scripts {
            let mut best: Option<Match> = None;
            for field in self.store.fields(entry) {
                if let Text::Wide(text) = self.store.text(field)
                    && let Some(alignment) = spelling.align(text)
                    && self.sensitivity.admits(alignment)
                {
                    best.get_or_insert_default().add(field.role, alignment);
                }
            }
            any |= best.is_some();
            best.into_iter().for_each(|best| found(entry, best));
        }
        any
    }

    fn find_misspelled(&self, needle: &Needle, found: &mut impl FnMut(usize, Match)) {
        if needle.required() < typo::MIN_LENGTH {
            return;
        }
        let lacks_one_at_most = |letters: u32| {
            let lacking = needle.letters & !letters;
            lacking & lacking.wrapping_sub(1) == 0
        };
        for (entry, &letters) in self.store.letters.iter().enumerate() {
            if !lacks_one_at_most(letters) {
                continue;
            }
            let mut best: Option<Match> = None;
            for field in self.store.fields(entry) {
                if lacks_one_at_most(field.letters)
                    && let Some(alignment) =
                        with_cells!(self.store.text(field), |text| typo::align(needle, text))
                {
                    best.get_or_insert_default().add(field.role, alignment);
                }
            }
            if let Some(best) = best {
                found(entry, best);
            }
        }
    }

    #[inline]
    fn align(&mut self, needle: &Needle, field: &Field) -> Option<Alignment> {
        if needle.letters & !field.letters != 0 {
            return None;
        }
        // One letter matches most entries, and what is known of a field settles its score.
        if let (&[letter @ 'a'..='z'], Some(first)) = (needle.chars(), field.first) {
            let at = usize::from(letter != char::from(first));
            let score = align::gain(at, field.initials & needle.letters != 0);
            return Some(Alignment { score, length: 1, equal: field.len == 1 });
        }
        with_cells!(self.store.text(field), |text| needle.align(text, &mut self.scratch))
    }
}

impl Match {
    #[inline]
    fn add(&mut self, role: Role, alignment: Alignment) {
        self.solid |= alignment.is_solid();
        if role == Role::Keyword {
            return;
        }
        let score = if alignment.equal { EQUAL } else { alignment.score };
        self.score = self.score.max(score);
        if role == Role::Title {
            self.title_score = score;
        }
        if alignment.equal {
            match role {
                Role::Alias => self.exact_alias = true,
                Role::Subtitle => self.exact_subtitle = true,
                _ if alignment.length <= SHORT_NAME => self.exact_short_name = true,
                _ => self.exact_name = true,
            }
        }
    }
}
