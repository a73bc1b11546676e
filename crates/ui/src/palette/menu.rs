//! The menu of a row's actions, or of a screen's filters.

use deskhand_core::{
    chords::{PRIMARY, SECONDARY},
    form::{Control, Field},
    icon::{Icon, Symbol},
    screen::{Action, Section},
};
use deskhand_desktop::Chord;
use deskhand_search::{Entry, Index, Query};

use super::list::List;
use crate::editor::Editor;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuKind {
    Actions,
    Filters,
    /// The options of a form's field.
    Choices,
}

pub struct MenuItem {
    /// Among the row's actions, or the screen's filters.
    pub position: usize,
    pub title: String,
    pub icon: Option<Icon>,
    pub chord: Option<Chord>,
}

pub struct Menu {
    pub kind: MenuKind,
    pub title: String,
    pub query: Editor,
    pub list: List,
    /// As they were when it opened, so that a refresh cannot change what an item does.
    pub actions: Vec<Action>,
    items: Vec<MenuItem>,
    matching: Vec<usize>,
    searched: Option<String>,
}

/// The chord that runs one of a row's actions.
pub fn chord_of(actions: &[Action], position: usize) -> Option<Chord> {
    let is_free = |chord: &Chord| actions.iter().all(|action| action.chord != Some(*chord));
    let by_position = [PRIMARY, SECONDARY].get(position).copied().filter(is_free);
    actions[position].chord.or(by_position.filter(|_| actions[position].listed))
}

/// The position of the action that `chord` runs. The first two answer to their own chords too.
pub fn position_of(actions: &[Action], chord: Chord) -> Option<usize> {
    let by_position = || {
        let position = [PRIMARY, SECONDARY].iter().position(|it| *it == chord)?;
        actions.get(position).is_some_and(|action| action.listed).then_some(position)
    };
    actions.iter().position(|action| action.chord == Some(chord)).or_else(by_position)
}

impl Menu {
    /// `None` if there is nothing to list.
    pub fn of_actions(title: String, actions: Vec<Action>) -> Option<Self> {
        let listed = actions.iter().enumerate().filter(|(_, action)| action.listed);
        let items = listed.map(|(position, action)| MenuItem {
            position,
            title: action.title.clone(),
            icon: action.icon.clone(),
            chord: chord_of(&actions, position),
        });
        let menu = Self::new(MenuKind::Actions, title, items.collect())?;
        Some(Self { actions, ..menu })
    }

    pub fn of_filters(filters: &[String], current: usize) -> Option<Self> {
        Self::of_one_among(MenuKind::Filters, "Show", filters.iter(), current)
    }

    pub fn of_choices(field: &Field) -> Option<Self> {
        let Control::Choice(options, at) = &field.control else { return None };
        Self::of_one_among(MenuKind::Choices, &field.title, options.iter().map(|it| &it.1), *at)
    }

    fn of_one_among<'a>(
        kind: MenuKind,
        title: &str,
        all: impl Iterator<Item = &'a String>,
        current: usize,
    ) -> Option<Self> {
        let items = all.enumerate().map(|(position, title)| MenuItem {
            position,
            title: title.clone(),
            icon: (position == current).then_some(Symbol::Check.into()),
            chord: None,
        });
        let mut menu = Self::new(kind, title.into(), items.collect())?;
        menu.list.select(current);
        Some(menu)
    }

    fn new(kind: MenuKind, title: String, items: Vec<MenuItem>) -> Option<Self> {
        let mut menu = Self {
            kind,
            title,
            query: Editor::default(),
            list: List::default(),
            actions: Vec::new(),
            items,
            matching: Vec::new(),
            searched: None,
        };
        menu.settle();
        (!menu.items.is_empty()).then_some(menu)
    }

    pub fn settle(&mut self) {
        let query = self.query.text();
        if self.searched.as_deref() != Some(query) {
            let entries =
                self.items.iter().map(|it| Entry { title: &it.title, ..Entry::default() });
            self.matching = Index::new(entries).filter(&Query::new(query));
            self.list.reset(vec![Section::untitled(self.matching.len())], 0);
            self.searched = Some(query.into());
        }
    }

    /// `row` counts the items that match the menu's query.
    pub fn item(&self, row: usize) -> Option<&MenuItem> {
        self.matching.get(row).map(|at| &self.items[*at])
    }

    pub fn items(&self) -> impl Iterator<Item = &MenuItem> {
        self.matching.iter().map(|at| &self.items[*at])
    }
}
