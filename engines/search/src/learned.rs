//! What the user picked, how often, how lately and for which queries.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::query::folded;

const DAY: u64 = 24 * 60 * 60;
const UNUSED: f64 = 1.0;
const PER_PICK: f64 = 100.0;
const HALF_LIFE: u64 = 10 * DAY;
/// What 700 picks a day would settle at.
const MAX_FRECENCY: f64 = 1e6;
const MAX_TERMS: usize = 3;
const TERM_LIFE: u64 = 17 * DAY;
/// Past this many entries, the least used is forgotten.
pub(crate) const MAX_ENTRIES: usize = 1000;
const MAX_ID_BYTES: usize = 1024;
/// The year 2200. A later pick is damage, and would never fade.
const LAST_DATE: u64 = 7_258_118_400;

/// The user's habits. Times are seconds since 1970.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Learned {
    entries: BTreeMap<String, Habit>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Habit {
    /// As it was just after the last pick.
    frecency: f64,
    last_pick: u64,
    /// Folded queries, the latest first.
    terms: Vec<String>,
}

impl Habit {
    /// A pick that the clock has gone back past counts as just made.
    fn age(&self, now: u64) -> u64 {
        now.saturating_sub(self.last_pick)
    }

    /// `None` if it has faded to that of an entry never used.
    pub fn frecency(&self, now: u64) -> Option<f64> {
        let faded = self.frecency * (-(self.age(now) as f64) / HALF_LIFE as f64).exp2();
        (faded > UNUSED).then_some(faded)
    }

    pub fn terms(&self, now: u64) -> &[String] {
        if self.age(now) <= TERM_LIFE { &self.terms } else { &[] }
    }
}

impl Learned {
    /// Notes that `id` was picked while the search field held `query`, which may be empty.
    pub fn record(&mut self, id: &str, query: &str, now: u64) {
        if id.len() > MAX_ID_BYTES {
            return;
        }
        let habit = self.entries.remove(id).unwrap_or_default();
        let term = String::from_iter(folded(query));
        let older = habit.terms(now).iter().filter(|&older| *older != term);
        let terms = [&term].into_iter().chain(older).filter(|term| !term.is_empty());
        let habit = Habit {
            frecency: (habit.frecency(now).unwrap_or(UNUSED) + PER_PICK).min(MAX_FRECENCY),
            last_pick: now.min(LAST_DATE),
            terms: terms.take(MAX_TERMS).cloned().collect(),
        };
        self.keep_most_used(MAX_ENTRIES - 1, now);
        self.entries.insert(id.to_owned(), habit);
    }

    pub fn forget(&mut self, id: &str) {
        self.entries.remove(id);
    }

    /// Takes back what has been learned of `id` since `earlier`.
    pub fn restore(&mut self, id: &str, earlier: &Self) {
        self.forget(id);
        self.entries.extend(earlier.entries.get(id).map(|habit| (id.into(), habit.clone())));
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// Whether [`forget`](Self::forget) has anything to forget.
    pub fn knows(&self, id: &str) -> bool {
        self.entries.contains_key(id)
    }

    /// Every known id, by frecency and then by the latest pick.
    pub fn most_used(&self, now: u64) -> Vec<&str> {
        let mut used: Vec<_> = self
            .habits()
            .map(|(id, habit)| (habit.frecency(now).unwrap_or(UNUSED), habit.last_pick, id))
            .collect();
        used.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        used.into_iter().map(|(_, _, id)| id).collect()
    }

    pub(crate) fn habits(&self) -> impl Iterator<Item = (&str, &Habit)> {
        self.entries.iter().map(|(id, habit)| (id.as_str(), habit))
    }

    fn keep_most_used(&mut self, count: usize, now: u64) {
        if self.entries.len() > count {
            let rest = self.most_used(now).into_iter().skip(count);
            for id in rest.map(str::to_owned).collect::<Vec<_>>() {
                self.entries.remove(&id);
            }
        }
    }
}

/// [`Learned`] as a file holds it, before it is brought within the limits.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    entries: BTreeMap<String, Habit>,
}

impl From<Stored> for Learned {
    fn from(Stored { mut entries }: Stored) -> Self {
        entries.retain(|id, habit| {
            id.len() <= MAX_ID_BYTES
                && habit.last_pick <= LAST_DATE
                && (UNUSED..=MAX_FRECENCY).contains(&habit.frecency)
        });
        for habit in entries.values_mut() {
            let terms = habit.terms.iter().take(MAX_TERMS);
            habit.terms = terms.map(|term| String::from_iter(folded(term))).collect();
        }
        let latest = entries.values().map(|habit| habit.last_pick).max().unwrap_or(0);
        let mut learned = Self { entries };
        learned.keep_most_used(MAX_ENTRIES, latest);
        learned
    }
}
