//! The files in the palette, with a preview beside them.

use std::{
    cell::RefCell,
    rc::Rc,
    time::{Duration, Instant},
};

use deskhand_core::{
    Host,
    icon::{Icon, Symbol},
    latest::Latest,
    preview::Preview,
    screen::{Action, Layout, Row, Screen, Section, Traits},
    tasks::Task,
};
use deskhand_desktop::Offer;
use deskhand_services::{opener, words};

use crate::{
    FILTERS, actions,
    index::{Found, Index},
    preview::{Previews, symbol},
};

pub const TITLE: &str = "Search Files";

/// Half a frame.
const PATIENCE: Duration = Duration::from_millis(6);

/// A key that comes sooner after the opening was typed ahead.
const TIME_TO_SEE: Duration = Duration::from_millis(250);

#[derive(PartialEq)]
struct Question {
    query: String,
    filter: usize,
    version: u64,
}

pub struct FileScreen {
    index: Rc<Index>,
    rows: Latest<Question, Vec<Found>>,
    /// The query and the filter.
    asked: (String, usize),
    opened: Instant,
    previews: RefCell<Previews>,
    _following: Task,
}

impl FileScreen {
    pub fn new(host: &Host) -> Self {
        let index = host.service::<Index>();
        index.refresh();
        let followed = index.clone();
        Self {
            index,
            rows: Latest::new(host, PATIENCE),
            asked: Default::default(),
            opened: Instant::now(),
            previews: Previews::new(host).into(),
            _following: host.tasks.spawn(async move { followed.follow().await }),
        }
    }

    fn rows(&self) -> &[Found] {
        self.rows.answered().map_or(&[], |(_, rows)| rows)
    }

    fn shows_recent(&self) -> bool {
        self.rows.answered().is_none_or(|(question, _)| question.query.trim().is_empty())
    }
}

impl Screen for FileScreen {
    fn traits(&self) -> Traits {
        let nothing = match self.shows_recent() {
            _ if self.is_searching() => "Searching…",
            true => "Type part of a name",
            false => "No Results",
        };
        Traits {
            title: TITLE.into(),
            icon: Some(Symbol::FileSearch.into()),
            layout: Layout::Split,
            placeholder: "Search files by name…".into(),
            empty: self.index.remark().unwrap_or_else(|| nothing.into()),
            filters: FILTERS.map(|(title, _)| title.into()).into(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, filter: usize) -> Vec<Section> {
        let question = Question { query: query.into(), filter, version: self.index.version() };
        self.asked = (query.into(), filter);
        let (view, query) = (self.index.view(), query.to_owned());
        self.rows.ask(question, move || view.search(&query, FILTERS[filter].1));
        let title = if self.shows_recent() { "Recent Files" } else { "Files" };
        vec![Section::titled(
            self.index.remark().unwrap_or_else(|| title.into()),
            self.rows().len(),
        )]
    }

    fn row(&self, index: usize) -> Row {
        let Found { path, kind } = &self.rows()[index];
        let folder = path.parent().map(words::place).unwrap_or_default();
        Row {
            id: opener::address(path),
            title: path.file_name().unwrap_or_default().to_string_lossy().into(),
            // Enough to tell namesakes apart. The preview has the rest.
            subtitle: folder.rsplit('/').next().map(String::from),
            icon: Some(Icon::Plain(symbol(*kind))),
            ..Row::default()
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.rows().iter().position(|found| opener::address(&found.path) == id)
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        index.map(|at| actions::of_file(&self.rows()[at].path)).unwrap_or_default()
    }

    fn drag(&self, index: usize) -> Option<Offer> {
        Some(Offer::files(&[&self.rows().get(index)?.path]))
    }

    fn preview(&self, index: Option<usize>) -> Option<Preview> {
        Some(self.previews.borrow_mut().of(self.rows().get(index?)?))
    }

    /// Later on, a key acts on the row that the user sees, whatever the disk is doing.
    fn is_searching(&self) -> bool {
        let Some((answered, _)) = self.rows.answered() else { return true };
        let may_change = self.index.is_settling() || answered.version != self.index.version();
        (&answered.query, answered.filter) != (&self.asked.0, self.asked.1)
            || may_change && self.opened.elapsed() < TIME_TO_SEE
    }
}
