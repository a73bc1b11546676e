//! What the user means. After every public change:
//!
//! - A window is in one row, or a visitor, or unknown here.
//! - A dialog stands just after its owner.
//! - Each stack ends in an empty row that is not pinned. No other is empty unless active or pinned.
//! - The focus is on nothing, a visitor, or an unminimized window of its display's active row.

mod command;
mod displays;
mod moves;
mod plan;
mod rooms;
mod routing;
mod row;
mod saved;
mod windows;

use std::rc::Rc;

pub use command::{Command, Outcome, RowCommand, TabCommand, Toward};
use deskhand_desktop::{Category, Monitor, WindowId};
pub use plan::{Spot, Tiling};
pub use routing::Arrival;
pub use row::{Row, RowId, Tab, TabId};
use rustc_hash::FxHashMap;
pub use saved::Saved;

use crate::Options;

#[derive(Clone, Debug)]
pub struct Model {
    /// From left to right. There is always one.
    pub screens: Vec<Screen>,
    pub visitors: Vec<Tab>,
    pub focus: Focus,
    /// The panels are hidden.
    pub is_zen: bool,
    pub options: Options,
    /// The latest first.
    pub used: Vec<WindowId>,
    /// The row that each app was last put in.
    homes: FxHashMap<Rc<str>, Home>,
    ids_made: u64,
    /// The row of the room that was last entered, and the row that it was entered from.
    room_visit: Option<(RowId, RowId)>,
}

#[derive(Clone, Debug)]
pub struct Screen {
    pub monitor: Monitor,
    pub rows: Vec<Row>,
    active: RowId,
    previous: Option<RowId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    pub screen: usize,
    pub window: Option<WindowId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct App {
    /// The installed app's id, else what its windows call themselves.
    pub key: Rc<str>,
    pub name: String,
    pub icon: String,
    pub category: Option<Category>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Home {
    row: RowId,
    /// The user moved the whole app there, which outranks its category.
    is_chosen: bool,
}

/// Positions of a screen and of a row on it. They last until the next change.
type RowAt = (usize, usize);

impl Screen {
    pub fn active_index(&self) -> usize {
        self.rows.iter().position(|row| row.id == self.active).unwrap_or(0)
    }

    pub fn active(&self) -> &Row {
        &self.rows[self.active_index()]
    }

    fn activate(&mut self, row: RowId) {
        if self.active != row {
            self.previous = Some(std::mem::replace(&mut self.active, row));
        }
    }

    /// If the row was active, the one above takes over.
    fn take_row(&mut self, at: usize) -> Row {
        let row = self.rows.remove(at);
        if let Some(above) = self.rows.get(at.saturating_sub(1)).filter(|_| self.active == row.id) {
            self.active = above.id;
        }
        row
    }

    fn add_above_last(&mut self, row: Row) -> usize {
        let at = self.rows.len() - 1;
        self.rows.insert(at, row);
        at
    }
}

impl Model {
    pub fn screen(&self) -> &Screen {
        &self.screens[self.focus.screen]
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.screens.iter().flat_map(|screen| &screen.rows)
    }

    /// Visitors too.
    pub fn tabs(&self) -> impl Iterator<Item = &Tab> {
        self.rows().flat_map(|row| &row.tabs).chain(&self.visitors)
    }

    pub fn tab(&self, window: WindowId) -> Option<&Tab> {
        self.tabs().find(|tab| tab.window == Some(window))
    }

    pub fn focused_tab(&self) -> Option<&Tab> {
        self.tab(self.focus.window?)
    }

    /// The positions of its screen and its row.
    pub fn find_row(&self, is_it: impl Fn(&Row) -> bool) -> Option<RowAt> {
        let mut screens = self.screens.iter().enumerate();
        screens.find_map(|(at, screen)| Some((at, screen.rows.iter().position(&is_it)?)))
    }

    pub fn set_options(&mut self, options: Options) {
        self.options = options;
        self.sow();
        self.tidy();
    }

    fn find_tab(&self, is_it: impl Fn(&Tab) -> bool) -> Option<(RowAt, usize)> {
        let row = self.find_row(|row| row.tabs.iter().any(&is_it))?;
        Some((row, self.row(row).tabs.iter().position(is_it)?))
    }

    fn find_window(&self, window: WindowId) -> Option<(RowAt, usize)> {
        self.find_tab(|tab| tab.window == Some(window))
    }

    fn tab_mut(&mut self, is_it: impl Fn(&Tab) -> bool) -> Option<&mut Tab> {
        let rows = self.screens.iter_mut().flat_map(|screen| &mut screen.rows);
        rows.flat_map(|row| &mut row.tabs).chain(&mut self.visitors).find(|tab| is_it(tab))
    }

    fn row(&self, (screen, row): RowAt) -> &Row {
        &self.screens[screen].rows[row]
    }

    fn row_mut(&mut self, (screen, row): RowAt) -> &mut Row {
        &mut self.screens[screen].rows[row]
    }

    fn active_on(&self, screen: usize) -> RowAt {
        (screen, self.screens[screen].active_index())
    }

    fn here(&self) -> RowAt {
        self.active_on(self.focus.screen)
    }

    fn new_id(&mut self) -> u64 {
        self.ids_made += 1;
        self.ids_made
    }

    fn new_row(&mut self) -> Row {
        Row::new(RowId(self.new_id()), self.options.default_layout.clone())
    }

    /// Goes to a row, and to the window that was last used in it.
    fn enter(&mut self, (screen, row): RowAt) {
        let (id, window) = (self.row((screen, row)).id, self.row((screen, row)).current());
        self.screens[screen].activate(id);
        self.focus = Focus { screen, window: None };
        window.into_iter().for_each(|window| self.give_focus(window));
    }

    /// Restores the window and goes to its row. A modal dialog of it gets the focus instead.
    fn give_focus(&mut self, mut window: WindowId) {
        if let Some((at, _)) = self.find_window(window) {
            window = self.row_mut(at).note_focus(window);
            let id = self.row(at).id;
            self.screens[at.0].activate(id);
            self.focus.screen = at.0;
        } else if let Some(visitor) = self.visitors.iter_mut().find(|it| it.window == Some(window))
        {
            visitor.is_minimized = false;
        } else {
            return;
        }
        self.focus.window = Some(window);
        self.used.retain(|used| *used != window);
        self.used.insert(0, window);
    }

    /// Makes the promises above true again.
    fn tidy(&mut self) {
        for at in 0..self.screens.len() {
            let Screen { rows, active, .. } = &mut self.screens[at];
            let last = rows.last().map(|row| row.id);
            rows.retain(|row| !row.is_spare() || row.id == *active || Some(row.id) == last);
            // Of two empty rows at the end, the one that the user is on stays.
            if let [.., own, last] = &mut rows[..]
                && own.is_spare()
                && last.is_spare()
            {
                *own = Row::new(own.id, std::mem::take(&mut own.layout));
                rows.pop();
            }
            rows.iter_mut().for_each(Row::tidy);
            if !rows.last().is_some_and(Row::is_spare) {
                let row = self.new_row();
                self.screens[at].rows.push(row);
            }
        }
        let can_have = |window| {
            let mut tabs = self.screen().active().tabs.iter().chain(&self.visitors);
            tabs.any(|tab| tab.window == Some(window) && !tab.is_minimized)
        };
        if self.focus.window.is_some_and(|window| !can_have(window)) {
            self.enter(self.here());
        }
    }
}
