//! Finds entries by reading through them, the newest first. An index would be one more place to keep
//! deleted text in, and would not serve queries of one or two letters.

use std::{
    io::Read,
    time::{Duration, Instant},
};

use deskhand_search::Substring;
use rusqlite::{MAIN_DB, params};

use super::{Outcome, Store};
use crate::entry::{Entry, Kind};

/// More than a preview shows before it is scrolled, and than a path can be.
const HEAD: u64 = 4096;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    pub query: String,
    pub kind: Option<Kind>,
    /// Go on to the entries that have it in their recognized text.
    pub in_pictures: bool,
    /// Pins take their place by age, like the rest.
    pub ignores_pins: bool,
}

/// How far a search has got. The number is the position that it goes on below.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cursor {
    Start,
    Text(i64),
    Pictures(i64),
}

#[derive(Debug, Default)]
pub struct Page {
    pub entries: Vec<Entry>,
    /// `None` at the end.
    pub next: Option<Cursor>,
    /// Its entries were found by their recognized text.
    pub is_from_pictures: bool,
}

impl Store {
    /// The next entries: no more than `count` besides the pins, and only those found within `time`.
    pub fn search(
        &self,
        search: &Search,
        from: Cursor,
        count: usize,
        time: Duration,
    ) -> Outcome<Page> {
        let _one_snapshot = self.db.unchecked_transaction()?;
        let mut scan = Scan {
            store: self,
            search,
            query: Substring::new(&search.query),
            start: Instant::now(),
        };
        let mut page =
            Page { is_from_pictures: matches!(from, Cursor::Pictures(_)), ..Page::default() };
        if from == Cursor::Start && !search.ignores_pins {
            page.entries = scan.pins()?;
        }
        let (mut below, wanted) = match from {
            Cursor::Start => (i64::MAX, count.saturating_add(page.entries.len())),
            Cursor::Text(below) | Cursor::Pictures(below) => (below, count),
        };
        let has_more = match scan.run(&mut page, &mut below, wanted, time) {
            // A damaged page costs only the entries on it, which are stepped over one by one.
            Err(fault) if fault.is_damage() && (2..i64::MAX).contains(&below) => {
                below -= 1;
                true
            }
            outcome => outcome?,
        };
        let has_pictures = search.in_pictures && scan.query.is_some();
        page.next = match page.is_from_pictures {
            true => has_more.then_some(Cursor::Pictures(below)),
            false if has_more => Some(Cursor::Text(below)),
            false => has_pictures.then_some(Cursor::Pictures(i64::MAX)),
        };
        Ok(page)
    }

    /// So much of the text of the entry at that position.
    pub fn text(&self, position: i64, limit: u64) -> Outcome<Vec<u8>> {
        let mut text = Vec::new();
        self.db
            .blob_open(MAIN_DB, "contents", "text", position, true)?
            .take(limit)
            .read_to_end(&mut text)?;
        Ok(text)
    }

    /// `None` if there is none, or it is damaged.
    fn entry_at(&self, position: i64) -> Option<Entry> {
        let select = "SELECT id, kind, copied, source, bytes, width, height, pinned IS NOT NULL FROM entries WHERE position = ?";
        let row = self
            .db
            .prepare_cached(select)
            .ok()?
            .query_row([position], |row| row.try_into())
            .ok()?;
        let (id, kind, copied, source, bytes, width, height, is_pinned): (
            _,
            String,
            _,
            _,
            _,
            _,
            _,
            _,
        ) = row;
        let (kind, head) =
            (Kind::ALL.into_iter().find(|it| it.name() == kind)?, self.text(position, HEAD).ok()?);
        Some(Entry {
            id,
            position,
            kind,
            copied,
            source,
            bytes,
            pixels: (width, height),
            is_pinned,
            head,
        })
    }
}

struct Scan<'a> {
    store: &'a Store,
    search: &'a Search,
    query: Option<Substring>,
    start: Instant,
}

const KEY: &str = "iif(length(key), key, text)";
const OF_KIND: &str = "(?2 IS NULL OR kind = ?2)";

impl Scan<'_> {
    fn matches(&mut self, row: &rusqlite::Row<'_>, column: usize) -> bool {
        let key = || row.get_ref(column).ok()?.as_bytes().ok();
        self.query.as_mut().is_none_or(|query| key().is_some_and(|key| query.is_in(key)))
    }

    fn pins(&mut self) -> Outcome<Vec<Entry>> {
        let store = self.store;
        let positions = store
            .numbers("SELECT position FROM entries WHERE pinned IS NOT NULL ORDER BY pinned", [])?;
        let mut key =
            store.db.prepare_cached(&format!("SELECT {KEY} FROM contents WHERE position = ?"))?;
        let mut pins: Vec<_> =
            positions.into_iter().filter_map(|position| store.entry_at(position)).collect();
        pins.retain(|pin| {
            self.search.kind.is_none_or(|kind| kind == pin.kind)
                && (self.query.is_none()
                    || key.query_row([pin.position], |row| Ok(self.matches(row, 0))) == Ok(true))
        });
        Ok(pins)
    }

    /// Whether it stopped before the end.
    fn run(
        &mut self,
        page: &mut Page,
        below: &mut i64,
        wanted: usize,
        time: Duration,
    ) -> Outcome<bool> {
        let (store, kind) = (self.store, self.search.kind.map(Kind::name));
        let rows = match (&self.query, kind) {
            _ if page.is_from_pictures => format!(
                "(SELECT {KEY} FROM contents WHERE position = recognized), \
                (SELECT {KEY} FROM contents WHERE position = entries.position) \
                FROM entries WHERE kind IN ('image', 'file') AND recognized > 0 AND {OF_KIND}"
            ),
            (None, _) => format!("NULL FROM entries WHERE {OF_KIND}"),
            // Blank rows match nothing, so only a match has to be looked up.
            (Some(_), None) => format!("{KEY} FROM contents WHERE ?2 IS NULL"),
            (Some(_), Some(_)) => {
                format!("{KEY} FROM entries CROSS JOIN contents USING (position) WHERE {OF_KIND}")
            }
        };
        let select = format!("SELECT position, {rows} AND position < ?1 ORDER BY position DESC");
        let mut select = store.db.prepare_cached(&select)?;
        let mut rows = select.query(params![*below, kind])?;
        let mut seen = 0u32;
        while let Some(row) = rows.next()? {
            (*below, seen) = (row.get(0)?, seen + 1);
            if self.matches(row, 1) && !(page.is_from_pictures && self.matches(row, 2)) {
                let is_listed =
                    |it: &Entry| !it.is_pinned || page.is_from_pictures || self.search.ignores_pins;
                page.entries.extend(store.entry_at(*below).filter(is_listed));
            }
            if page.entries.len() >= wanted
                || seen.is_multiple_of(64) && self.start.elapsed() > time
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
