//! Fetches the rows of a search in the background, and more of them as the list scrolls.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
    time::Duration,
};

use deskhand_core::{Registration, tasks::Task};

use crate::{
    entry::Entry,
    history::History,
    store::{Cursor, Page, Search},
};

/// So many are kept ready beyond the last that has been in view.
const AHEAD: usize = 24;
/// Most searches fill the screen at once. Waiting for those saves drawing a frame of old rows.
const FIRST_SLICE: Duration = Duration::from_micros(800);
const FIRST_WAIT: Duration = Duration::from_micros(1500);
/// A search leaves the store to others this often, and ends there if it is no longer wanted.
const SLICE: Duration = Duration::from_millis(5);

#[derive(Default)]
pub struct Rows {
    pub search: Search,
    pub entries: Vec<Entry>,
    /// How many of the last were found by their recognized text.
    pub from_pictures: usize,
    pub failure: Option<String>,
}

impl Rows {
    pub fn pins(&self) -> usize {
        self.entries[..self.entries.len() - self.from_pictures]
            .partition_point(|entry| entry.is_pinned)
    }
}

pub struct Listing {
    history: Rc<History>,
    me: Weak<Self>,
    state: RefCell<State>,
    /// How many rows there should be.
    wanted: Cell<usize>,
    fetching: RefCell<Option<Task>>,
    _following: Registration,
}

#[derive(Default)]
struct State {
    search: Option<Search>,
    next: Option<Cursor>,
    /// What has come in since the screen last took it.
    news: Rows,
    found: usize,
    /// The screen's rows stay until so many new ones are in. `None` once they have been replaced.
    replaces_at: Option<usize>,
}

impl Listing {
    pub fn of(history: &Rc<History>) -> Rc<Self> {
        Rc::new_cyclic(|me| Self {
            history: history.clone(),
            me: me.clone(),
            state: RefCell::default(),
            wanted: Cell::new(AHEAD),
            fetching: RefCell::default(),
            _following: history.changed.call(me, Self::reload),
        })
    }

    pub fn ask(&self, search: Search) {
        if self.state.borrow().search.as_ref() == Some(&search) {
            return;
        }
        self.wanted.set(AHEAD);
        self.restart(search.clone(), 1);
        let first = move |store: &crate::store::Store| {
            store.search(&search, Cursor::Start, AHEAD, FIRST_SLICE)
        };
        if let Some(page) = self.history.read_within(FIRST_WAIT, first) {
            self.take(page);
        }
        self.fetch();
    }

    /// The row at `index` is in view.
    pub fn show(&self, index: usize) {
        if index + AHEAD / 2 > self.wanted.get() {
            self.wanted.set(index + 3 * AHEAD);
            self.fetch();
        }
    }

    /// The screen has the rows of the last search.
    pub fn is_shown(&self) -> bool {
        self.state.borrow().replaces_at.is_none()
    }

    pub fn update(&self, rows: &mut Rows) {
        let state = &mut *self.state.borrow_mut();
        match state.replaces_at {
            Some(enough) if state.found < enough && state.next.is_some() => return,
            Some(_) => {
                *rows = Rows { search: state.search.clone().unwrap_or_default(), ..Rows::default() }
            }
            None => {}
        }
        let news = std::mem::take(&mut state.news);
        rows.entries.extend(news.entries);
        rows.from_pictures += news.from_pictures;
        (rows.failure, state.replaces_at) = (news.failure.or(rows.failure.take()), None);
    }

    /// As many as before, so that the selected one is among them.
    fn reload(&self) {
        let (search, enough) = {
            let state = self.state.borrow();
            (state.search.clone(), state.replaces_at.unwrap_or(state.found + 1))
        };
        if let Some(search) = search {
            self.wanted.update(|wanted| wanted.max(enough));
            self.restart(search, enough);
            self.fetch();
        }
    }

    fn restart(&self, search: Search, enough: usize) {
        self.fetching.take();
        let (search, next, replaces_at) = (Some(search), Some(Cursor::Start), Some(enough));
        self.state.replace(State { search, next, replaces_at, ..State::default() });
    }

    fn take(&self, page: Page) {
        let state = &mut *self.state.borrow_mut();
        state.found += page.entries.len();
        state.news.from_pictures += if page.is_from_pictures { page.entries.len() } else { 0 };
        state.news.entries.extend(page.entries);
        state.next = page.next;
    }

    /// What to read next, if more is wanted.
    fn errand(&self) -> Option<(Search, Cursor, usize)> {
        let state = self.state.borrow();
        let count = self.wanted.get().checked_sub(state.found).filter(|count| *count > 0)?;
        Some((state.search.clone()?, state.next?, count))
    }

    fn fetch(&self) {
        if self.errand().is_none()
            || self.fetching.borrow().as_ref().is_some_and(|it| !it.is_finished())
        {
            return;
        }
        let (me, history) = (self.me.clone(), self.history.clone());
        self.fetching.replace(Some(self.history.host.tasks.spawn(async move {
            while let Some((search, from, count)) = me.upgrade().and_then(|me| me.errand()) {
                let page =
                    history.read(move |store| store.search(&search, from, count, SLICE)).await;
                let Some(me) = me.upgrade() else { return };
                me.state.borrow_mut().news.failure =
                    page.as_ref().err().map(|error| error.message.clone());
                let page = page.unwrap_or_default();
                if !page.entries.is_empty() || page.next.is_none() {
                    history.host.palette().refresh();
                }
                me.take(page);
            }
        })));
    }
}
