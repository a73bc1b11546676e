//! Named things, folded once and then searched on every keystroke.

mod matcher;
mod order;
mod rank;
mod store;

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::{Learned, Query};
use rank::{Key, MAX_ROWS, Standing};
use store::Store;

/// One thing to find. The first 255 characters of each text are searched, and the first 64
/// alternates and keywords.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry<'a> {
    /// What [`Learned`] knows it by. [`Index::filter`] has no use for it.
    pub id: &'a str,
    pub title: &'a str,
    /// Other names that are as good as the title, such as the English one.
    pub alternates: &'a [String],
    pub subtitle: Option<&'a str>,
    /// These admit a row but earn it no rank.
    pub keywords: &'a [String],
    pub alias: Option<&'a str>,
    /// The lower wins a tie.
    pub kind: u8,
}

/// Results are positions in the order given to [`Index::new`], best first.
#[derive(Clone, Debug, Default)]
pub struct Index {
    store: Store,
    /// Positions by kind and name.
    order: Vec<u32>,
    /// For each position, where `order` has it.
    places: Vec<u32>,
    /// Positions by the fingerprint of their id.
    ids: HashMap<u64, u32>,
}

impl Index {
    pub fn new<'a>(entries: impl IntoIterator<Item = Entry<'a>>) -> Self {
        let entries: Vec<Entry> = entries.into_iter().take(MAX_ROWS).collect();
        let mut store = Store::default();
        entries.iter().for_each(|entry| store.push(entry));
        store.shrink_to_fit();
        let order = order::by_kind_and_name(&entries, &store);
        let mut places = vec![0; order.len()];
        for (place, &position) in (0..).zip(&order) {
            places[position as usize] = place;
        }
        let ids = entries.iter().map(|entry| fingerprint(entry.id)).zip(0..).collect();
        Self { store, order, places, ids }
    }

    /// The entries that match, by how well they do and by the user's habits at `now`, in seconds
    /// since 1970. An empty query gives [`browse`](Self::browse).
    pub fn search(&self, query: &Query, learned: &Learned, now: u64) -> Vec<usize> {
        if query.typed.is_empty() {
            return self.browse(learned, now);
        }
        let standings = self.standings(learned, &String::from_iter(query.typed.whole.chars()), now);
        let mut keys = Vec::new();
        matcher::find(&self.store, query, |position, found| {
            keys.push(Key::matched(found, standings[position], self.places[position]));
        });
        self.sorted(keys, |place| self.order[place] as usize)
    }

    /// Every entry: by frecency, then those with an alias, then by kind and name.
    pub fn browse(&self, learned: &Learned, now: u64) -> Vec<usize> {
        let standings = self.standings(learned, "", now);
        let keys = self.order.iter().zip(0..).map(|(&position, place)| {
            let position = position as usize;
            Key::browsed(standings[position], self.store.has_alias(position), place)
        });
        self.sorted(keys.collect(), |place| self.order[place] as usize)
    }

    /// The entries that match, by how well they do alone. Ties keep the given order, and an empty
    /// query keeps all.
    pub fn filter(&self, query: &Query) -> Vec<usize> {
        if query.typed.is_empty() {
            return (0..self.order.len()).collect();
        }
        let mut keys = Vec::new();
        matcher::find(&self.store, query, |position, found| {
            keys.push(Key::matched(found, Standing::default(), position as u32));
        });
        self.sorted(keys, |position| position)
    }

    /// One for each position.
    fn standings(&self, learned: &Learned, query: &str, now: u64) -> Vec<Standing> {
        let mut used: Vec<_> = learned
            .habits()
            .filter_map(|(id, habit)| {
                Some((habit.frecency(now)?, *self.ids.get(&fingerprint(id))?, habit.terms(now)))
            })
            .collect();
        used.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut standings = vec![Standing::default(); self.order.len()];
        for (equals, frecency) in used.chunk_by(|a, b| a.0 == b.0).zip(1..) {
            for &(_, position, terms) in equals {
                standings[position as usize] = Standing::new(frecency, terms, query);
            }
        }
        standings
    }

    /// The positions of `keys`, each once, at its best key.
    fn sorted(&self, mut keys: Vec<Key>, position_at: impl Fn(usize) -> usize) -> Vec<usize> {
        keys.sort_unstable();
        let mut listed = vec![false; self.order.len()];
        keys.retain(|key| !std::mem::replace(&mut listed[key.place()], true));
        keys.into_iter().map(|key| position_at(key.place())).collect()
    }
}

/// Stands in for an id, which is then not kept. A collision would only lend one entry another's
/// habits.
fn fingerprint(id: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(id)
}
