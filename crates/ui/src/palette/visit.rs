//! One screen, and what the user has done on it.

use std::{panic::AssertUnwindSafe, rc::Rc};

use deskhand_core::{
    Error, Host,
    command::{Arg, Args},
    preview::Preview,
    screen::{Action, Layout, Row, Screen, Traits},
};

use super::{form::Filling, list::List};
use crate::{editor::Editor, widgets::Scroller};

pub struct Visit {
    /// The command that opened it; `None` for the root search.
    pub origin: Option<String>,
    pub traits: Traits,
    pub query: Editor,
    pub filter: usize,
    pub list: List,
    pub fields: Vec<(Arg, Editor)>,
    /// The field that has the keyboard, instead of the query.
    pub in_field: Option<usize>,
    pub form: Option<Filling>,
    /// How far the preview has scrolled.
    pub reading: Rc<Scroller>,
    /// The screen's data has changed.
    pub stale: bool,
    /// The id of the row whose first action is running, for as long as it does.
    pub acting_on: std::rc::Weak<Option<String>>,
    host: Host,
    screen: Box<dyn Screen>,
    searched: Option<(String, usize)>,
    selected_id: Option<String>,
    /// The user has chosen a row, which a refresh must not take from them.
    chosen: bool,
}

impl Visit {
    pub fn new(host: &Host, origin: Option<String>, screen: Box<dyn Screen>) -> Self {
        Self {
            origin,
            traits: guarded(host, || screen.traits()),
            query: Editor::default(),
            filter: 0,
            list: List::default(),
            fields: Vec::new(),
            in_field: None,
            form: Filling::of(guarded(host, || screen.fields())),
            reading: Rc::default(),
            stale: false,
            acting_on: Default::default(),
            host: host.clone(),
            screen,
            searched: None,
            selected_id: None,
            chosen: false,
        }
    }

    /// Brings the rows in line with the query. It is put off until they are needed, so a burst of
    /// letters costs one search.
    pub fn settle(&mut self) {
        let (query, filter) = (self.query.text(), self.filter);
        let is_new =
            self.searched.as_ref().is_none_or(|last| (&*last.0, last.1) != (query, filter));
        if !is_new && !std::mem::take(&mut self.stale) {
            return;
        }
        let sections = guarded(&self.host, || self.screen.search(query, filter));
        self.traits = self.ask(|screen| screen.traits());
        self.list.set_columns(if let Layout::Grid(columns) = self.traits.layout {
            Some(columns)
        } else {
            None
        });
        let preselected = self.ask(|screen| screen.preselected());
        if is_new {
            self.searched = Some((query.into(), filter));
            (self.stale, self.chosen) = (false, false);
            self.list.reset(sections, preselected);
        } else if let Some(id) = self.selected_id.as_ref().filter(|_| self.chosen) {
            let moved_to = self.ask(|screen| screen.position(id));
            self.list.update(sections, moved_to.or(self.list.selected()).unwrap_or(0));
        } else {
            self.list.update(sections, preselected);
        }
        self.follow_selection();
    }

    /// Changes the selection as the user's own choice.
    pub fn choose(&mut self, change: impl FnOnce(&mut List)) {
        self.settle();
        change(&mut self.list);
        self.chosen = true;
        self.follow_selection();
    }

    pub fn ask<T: Default>(&self, question: impl FnOnce(&dyn Screen) -> T) -> T {
        guarded(&self.host, || question(self.screen.as_ref()))
    }

    pub fn row(&self, index: usize) -> Row {
        self.ask(|screen| screen.row(index))
    }

    pub fn actions(&mut self) -> Vec<Action> {
        self.settle();
        self.ask(|screen| screen.actions(self.list.selected()))
    }

    pub fn selected_id(&self) -> Option<&str> {
        self.selected_id.as_deref()
    }

    pub fn preview(&self) -> Option<Preview> {
        self.ask(|screen| match &self.form {
            Some(form) => screen.sketch(&form.values()),
            None => screen.preview(self.list.selected()),
        })
    }

    /// Whether it has rows, and a query to find them by.
    pub fn has_list(&self) -> bool {
        self.form.is_none() && self.traits.layout != Layout::Detail
    }

    pub fn editor(&mut self) -> Option<&mut Editor> {
        if !self.has_list() {
            return self.form.as_mut()?.slot().editor.as_mut();
        }
        let field = self.in_field.and_then(|at| self.fields.get_mut(at));
        Some(field.map_or(&mut self.query, |(_, editor)| editor))
    }

    /// Goes from the query through the fields and round again. False if the row has none.
    pub fn walk_fields(&mut self, forward: bool) -> bool {
        self.choose(|_| {});
        let stops = self.fields.len() + 1;
        let at = self.in_field.map_or(0, |field| field + 1);
        self.in_field = ((at + if forward { 1 } else { stops - 1 }) % stops).checked_sub(1);
        stops > 1
    }

    /// Gives the keyboard to the first required field that is empty, if there is one.
    pub fn focus_missing_field(&mut self) -> bool {
        self.choose(|_| {});
        let is_missing = |(arg, editor): &(Arg, Editor)| arg.required && editor.text().is_empty();
        let missing = self.fields.iter().position(is_missing);
        self.in_field = missing.or(self.in_field);
        missing.is_some()
    }

    pub fn args(&self) -> Args {
        if let Some(form) = &self.form {
            return form.values();
        }
        let filled = self.fields.iter().filter(|(_, editor)| !editor.text().is_empty());
        filled.fold(Args::default(), |args, (arg, editor)| args.with(&arg.name, editor.text()))
    }

    fn follow_selection(&mut self) {
        self.ask(|screen| screen.selected(self.list.selected()));
        let row = self.list.selected().map(|index| self.row(index));
        let (id, fields) = row.map(|row| (row.id, row.fields)).unzip();
        if id != self.selected_id {
            self.fields =
                fields.into_iter().flatten().map(|arg| (arg, Editor::default())).collect();
            (self.selected_id, self.in_field, self.reading) = (id, None, Rc::default());
        }
    }
}

/// A feature's panic costs one answer, not the palette.
pub fn guarded<T: Default>(host: &Host, call: impl FnOnce() -> T) -> T {
    std::panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| {
        host.report(&Error::fault("This screen"));
        T::default()
    })
}
