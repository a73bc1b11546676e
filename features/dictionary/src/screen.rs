//! The words in the palette, with the selected one's entry beside them.

use std::{
    cell::RefCell,
    sync::{Arc, OnceLock},
    time::Duration,
};

use deskhand_core::{
    Host,
    icon::{Icon, Symbol},
    latest::Latest,
    preview::{Body, Preview},
    screen::{Action, Input, Layout, Row, Screen, Section, Traits},
    tasks::on_worker,
};
use deskhand_desktop::{Files, Offer};

use crate::{
    NONE_INSTALLED, layout,
    shelf::{Found, Shelf},
    unknown,
};

pub const TITLE: &str = "Define Word";

const PATIENCE: Duration = Duration::from_millis(4);

pub struct DictionaryScreen {
    files: Arc<dyn Files>,
    shelf: Arc<OnceLock<Shelf>>,
    rows: Latest<String, Vec<Found>>,
    /// By the id of its row: the text, and the pronunciation.
    entry: RefCell<Latest<String, (String, Option<String>)>>,
}

impl DictionaryScreen {
    pub fn new(host: &Host) -> Self {
        let (rows, entry) = (Latest::new(host, PATIENCE), Latest::new(host, PATIENCE).into());
        Self { files: host.desktop.files.clone(), shelf: Arc::default(), rows, entry }
    }

    fn rows(&self) -> &[Found] {
        self.rows.answered().map_or(&[], |(_, rows)| rows)
    }
}

fn id_of(found: &Found) -> String {
    format!("{}: {}", found.book.title, found.word)
}

impl Screen for DictionaryScreen {
    fn traits(&self) -> Traits {
        let empty = match self.rows.answered() {
            _ if self.shelf.get().is_some_and(Shelf::is_empty) => NONE_INSTALLED.into(),
            Some((word, _)) if !word.trim().is_empty() => unknown(word),
            _ => "Type a word".into(),
        };
        Traits {
            title: TITLE.into(),
            icon: Some(Symbol::BookOpen.into()),
            layout: Layout::Split,
            placeholder: "Look up a word…".into(),
            empty,
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let (files, shelf, word) = (self.files.clone(), self.shelf.clone(), query.to_owned());
        self.rows.ask(query.into(), move || {
            shelf.get_or_init(|| Shelf::of(&files.data_folders())).search(&word)
        });
        let exact = self.rows().partition_point(|found| found.is_exact);
        vec![
            Section::titled("Definitions", exact),
            Section::titled("Similar Words", self.rows().len() - exact),
        ]
    }

    fn row(&self, index: usize) -> Row {
        let found = &self.rows()[index];
        let (title, subtitle) = (found.word.clone(), Some(found.book.title.clone()));
        Row {
            id: id_of(found),
            title,
            subtitle,
            icon: Some(Icon::Plain(Symbol::BookOpen)),
            ..Row::default()
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.rows().iter().position(|found| id_of(found) == id)
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let Some(found) = index.map(|at| self.rows()[at].clone()) else { return Vec::new() };
        let word = Action::copy("Copy Word", found.word.clone());
        let entry = Action::new("Copy Definition", async move |Input { host, .. }| {
            let found = found.clone();
            host.copy(Offer::text(&on_worker(move || found.text()).await??))
        });
        vec![entry.icon(Symbol::Copy), word.icon(Symbol::Type)]
    }

    fn preview(&self, index: Option<usize>) -> Option<Preview> {
        let (found, mut entry) = (self.rows().get(index?)?.clone(), self.entry.borrow_mut());
        let (id, title) = (id_of(&found), found.book.title.clone());
        entry.ask(id.clone(), move || match found.text() {
            Ok(text) => (layout::reflowed(&text), layout::pronunciation(&text).map(String::from)),
            Err(error) => (error.message, None),
        });
        let (text, sound) =
            entry.answered().filter(|it| it.0 == id).map(|it| it.1.clone()).unwrap_or_default();
        let facts =
            sound.map(|it| ("Pronunciation", it)).into_iter().chain([("Dictionary", title)]);
        Some(Preview { body: Body::text(text), facts: facts.collect() })
    }

    fn is_searching(&self) -> bool {
        self.rows.is_waiting()
    }
}
