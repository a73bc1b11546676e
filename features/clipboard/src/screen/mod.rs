//! The history in the palette: its rows, and the preview beside them.

mod listing;
mod looks;

use std::{cell::RefCell, rc::Rc, time::Duration};

use deskhand_core::{
    Host,
    icon::Symbol,
    preview::Preview,
    screen::{Action, Input, Layout, Row, Screen, Section, Traits},
    tasks::Task,
};
use deskhand_desktop::Offer;
use deskhand_services::Delivery;

use self::{
    listing::{Listing, Rows},
    looks::Looks,
};
use crate::{
    actions,
    entry::{Entry, Kind},
    history::History,
    store::Search,
};

pub const TITLE: &str = "Clipboard History";

/// Each with what it lists, and what it says when there is none of that.
const FILTERS: [(&str, Option<Kind>, &str); 7] = [
    ("All Types", None, "What you copy will be here"),
    ("Text", Some(Kind::Text), "No Text"),
    ("Images", Some(Kind::Image), "No Images"),
    ("Files", Some(Kind::File), "No Files"),
    ("Links", Some(Kind::Link), "No Links"),
    ("Emails", Some(Kind::Email), "No Email Addresses"),
    ("Colors", Some(Kind::Color), "No Colors"),
];

const SLOTS: usize = 10;
const PREVIEW_BYTES: u64 = 256 * 1024;
/// A drag has to start while the button is down, so it cannot wait for long.
const TIME_TO_DRAG: Duration = Duration::from_millis(250);

pub struct HistoryScreen {
    history: Rc<History>,
    listing: Rc<Listing>,
    looks: Looks,
    paste_title: std::cell::OnceCell<String>,
    filter: usize,
    rows: Rows,
    hindrance: Option<String>,
    /// The entry whose text is being read for its preview, and that text once it is in.
    long_text: RefCell<Option<LongText>>,
}

struct LongText {
    id: i64,
    text: Rc<RefCell<Option<Rc<str>>>>,
    _reading: Task,
}

impl HistoryScreen {
    pub fn new(host: &Host) -> Self {
        let history = host.service::<History>();
        Self {
            listing: Listing::of(&history),
            looks: Looks::new(&history),
            hindrance: history.hindrance(),
            rows: Rows::default(),
            history,
            paste_title: Default::default(),
            filter: 0,
            long_text: RefCell::default(),
        }
    }

    fn entry(&self, index: Option<usize>) -> Option<&Entry> {
        self.rows.entries.get(index?)
    }

    /// As much as has been read.
    fn text_of(&self, entry: &Entry) -> Rc<str> {
        let mut long = self.long_text.borrow_mut();
        if entry.bytes > entry.head.len() as i64 && long.as_ref().is_none_or(|it| it.id != entry.id)
        {
            let (position, text, host) =
                (entry.position, Rc::<RefCell<_>>::default(), self.history.host.clone());
            let (reading, filled) =
                (self.history.read(move |store| store.text(position, PREVIEW_BYTES)), text.clone());
            let _reading = self.history.host.tasks.spawn(async move {
                filled.replace(
                    reading.await.ok().map(|bytes| String::from_utf8_lossy(&bytes).into()),
                );
                host.palette().redraw();
            });
            *long = Some(LongText { id: entry.id, text, _reading });
        }
        let read =
            long.as_ref().filter(|it| it.id == entry.id).and_then(|it| it.text.borrow().clone());
        read.unwrap_or_else(|| String::from_utf8_lossy(&entry.head).into())
    }
}

impl Screen for HistoryScreen {
    fn traits(&self) -> Traits {
        let (_, kind, nothing) = FILTERS[self.filter];
        let nothing = if kind.is_none() && !self.rows.search.query.is_empty() {
            "No Results"
        } else {
            nothing
        };
        Traits {
            title: TITLE.into(),
            icon: Some(Symbol::Clipboard.into()),
            layout: Layout::Split,
            placeholder: "Search what you have copied…".into(),
            empty: self
                .rows
                .failure
                .clone()
                .or_else(|| self.hindrance.clone())
                .unwrap_or_else(|| nothing.into()),
            filters: FILTERS.map(|(title, ..)| title.into()).into(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, filter: usize) -> Vec<Section> {
        let in_pictures = self.history.settings().ocr_search;
        self.filter = filter;
        self.listing.ask(Search {
            query: query.into(),
            kind: FILTERS[filter].1,
            in_pictures,
            ignores_pins: false,
        });
        self.listing.update(&mut self.rows);
        let Rows { entries, from_pictures, .. } = &self.rows;
        let (by_text, by_picture) = entries.split_at(entries.len() - from_pictures);
        let group = |entry: &Entry| self.looks.group(entry);
        let groups = by_text.chunk_by(|a, b| group(a) == group(b));
        let mut sections: Vec<_> =
            groups.map(|run| Section::titled(group(&run[0]), run.len())).collect();
        sections.push(Section::titled("Text in Images", by_picture.len()));
        // The rows would hide it.
        if let (Some(first), Some(_)) = (sections.first_mut(), &self.hindrance) {
            first.title = Some("Not recording. Run `deskhand doctor`".into());
        }
        sections
    }

    fn row(&self, index: usize) -> Row {
        self.listing.show(index);
        let entry = &self.rows.entries[index];
        Row {
            slot: Some(index).filter(|_| index < self.rows.pins().min(SLOTS)),
            ..self.looks.row(entry)
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        let id: i64 = id.parse().ok()?;
        self.rows.entries.iter().position(|entry| entry.id == id)
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let title =
            self.paste_title.get_or_init(|| self.history.host.service::<Delivery>().paste_title());
        self.entry(index)
            .map(|entry| actions::of_entry(&self.history, entry, title))
            .unwrap_or_default()
    }

    fn preselected(&self) -> usize {
        Some(self.rows.pins())
            .filter(|pins| *pins + self.rows.from_pictures < self.rows.entries.len())
            .unwrap_or(0)
    }

    fn slot(&self, slot: usize) -> Option<Action> {
        self.actions(Some(slot).filter(|_| slot < self.rows.pins())).into_iter().next()
    }

    fn drag(&self, index: usize) -> Option<Offer> {
        let entry = self.entry(Some(index)).filter(|entry| entry.kind != Kind::Skipped)?;
        let id = entry.id;
        let Offer(forms) =
            self.history.read_within(TIME_TO_DRAG, move |store| store.content(id))??.offer(false);
        // Most apps take a picture only as a file.
        let file =
            (entry.kind == Kind::Image).then(|| Offer::files(&[self.history.image_file(id)]).0);
        Some(Offer([forms, file.unwrap_or_default()].concat()))
    }

    fn preview(&self, index: Option<usize>) -> Option<Preview> {
        self.entry(index).map(|entry| self.looks.preview(entry, || self.text_of(entry)))
    }

    fn is_searching(&self) -> bool {
        self.history.is_busy() || !self.listing.is_shown()
    }

    fn flip(&self) -> Option<Action> {
        Some(Action::new("Search", async |Input { host, query, .. }| {
            host.palette().search(&query);
            Ok(())
        }))
    }
}
