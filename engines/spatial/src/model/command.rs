//! What the user can ask for.

use std::rc::Rc;

use deskhand_desktop::{Category, Direction, Point, WindowId};

use super::{App, Model, RowAt, RowId, Tab, TabId};
use crate::{Edge, Pattern};

pub(super) const SPLIT_COLUMNS: std::ops::RangeInclusive<usize> = 2..=6;
pub(super) const NO_WINDOW: Outcome = Outcome::Noop("No window in a row has the focus");
pub(super) const NO_DISPLAY: Outcome = Outcome::Noop("There is no display that way");
const NO_CHANGE: Outcome = Outcome::Noop("It is like that already");

/// Positions count from 0, and one that is too high means the last.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    StepRow(isize),
    GoToRow(usize),
    RowToDisplay(Direction),
    StepTab(isize),
    GoToTab(usize),
    PreviousTab,
    Move(Direction),
    MoveToRow(usize),
    MoveApp(isize),
    MoveToDisplay(Toward),
    GoToDisplay(Toward),
    StepLayout(isize),
    /// Right or down grows the tile that way, and left or up shrinks it.
    Resize(Direction),
    Balance,
    StepColumns(isize),
    Zen,
    /// `None` is the focused one.
    Tab(Option<TabId>, TabCommand),
    Row(Option<RowId>, RowCommand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toward {
    Side(Direction),
    /// From left to right, and round again.
    Next(isize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TabCommand {
    Focus,
    Close,
    Float,
    Pin,
    MoveTo {
        row: RowId,
        follows: bool,
    },
    /// `None` is the end of its row.
    MoveBefore(Option<TabId>),
    MoveAppTo(RowId),
    Swap(TabId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum RowCommand {
    Focus,
    MoveTo(usize),
    Remove,
    SetSymbol(Option<String>),
    SetCategory(Option<Category>),
    SetColumns(usize),
    SetLayout(String),
    DragEdge(Edge, Point),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Done,
    /// With the reason.
    Noop(&'static str),
    /// The caller is to ask the window to close.
    Close(WindowId),
    /// The caller is to start a placeholder's app.
    Launch(Rc<App>),
    UnknownTab,
    UnknownRow,
    UnknownLayout,
}

pub(super) fn wrapped(from: usize, step: isize, count: usize) -> usize {
    (from as isize + step).rem_euclid(count.max(1) as isize) as usize
}

fn set<T: PartialEq>(field: &mut T, value: T) -> Outcome {
    if *field == value {
        return NO_CHANGE;
    }
    *field = value;
    Outcome::Done
}

impl Model {
    pub fn run(&mut self, command: Command) -> Outcome {
        let outcome = self.carry_out(command);
        self.tidy();
        outcome
    }

    fn carry_out(&mut self, command: Command) -> Outcome {
        let (screen, row) = self.here();
        let last_row = self.screen().rows.len() - 1;
        match command {
            Command::StepRow(step) => self.step_row(step),
            Command::GoToRow(wanted) if wanted.min(last_row) == row => {
                let previous = self.screen().previous;
                let previous = self.screen().rows.iter().position(|it| Some(it.id) == previous);
                self.go_to_row(previous.unwrap_or(row))
            }
            Command::GoToRow(wanted) => self.go_to_row(wanted.min(last_row)),
            Command::RowToDisplay(side) => self.row_to_display(side),
            Command::StepTab(step) => self.step_tab(step),
            Command::GoToTab(wanted) => {
                let tab = self.screen().active().listed().take(wanted.saturating_add(1)).last();
                let tab = tab.map(|tab| tab.id);
                tab.map_or(Outcome::Noop("The workspace is empty"), |tab| self.focus_tab(tab))
            }
            Command::PreviousTab => {
                let row = self.screen().active();
                let shown = |window| row.tab_showing(window).map(|tab| tab.id);
                let own = self.focus.window.and_then(shown);
                let previous =
                    row.recent.iter().copied().filter_map(shown).find(|it| Some(*it) != own);
                previous
                    .map_or(Outcome::Noop("No other window was used here"), |it| self.focus_tab(it))
            }
            Command::Move(side) if side.is_horizontal() => self.move_sideways(side),
            Command::Move(side) => self.move_vertically(side.sign() as isize, false),
            Command::MoveApp(step) => self.move_vertically(step, true),
            Command::MoveToRow(wanted) => self.send_focused((screen, wanted.min(last_row))),
            Command::MoveToDisplay(toward) => self
                .screen_toward(toward)
                .map_or(NO_DISPLAY, |to| self.send_focused(self.active_on(to))),
            Command::GoToDisplay(toward) => self
                .screen_toward(toward)
                .map_or(NO_DISPLAY, |to| self.on_row(self.active_on(to), RowCommand::Focus)),
            Command::StepLayout(step) => {
                let next = self
                    .options
                    .layout_after(&self.screen().active().layout, step)
                    .map(String::from);
                next.map_or(NO_CHANGE, |id| self.on_row((screen, row), RowCommand::SetLayout(id)))
            }
            Command::Resize(way) => {
                let trailing = if way.sign() > 0 { way } else { way.opposite() };
                let moved = self.resize(trailing, way == trailing);
                moved.map_or(Outcome::Noop("No edge can move that way"), |()| Outcome::Done)
            }
            Command::Balance => set(&mut self.row_mut((screen, row)).sizes, Vec::new()),
            Command::StepColumns(step) => {
                let active = self.screen().active();
                if self.layout_of(active).pattern != Pattern::Split {
                    return Outcome::Noop("Only the split layout has a number of columns");
                }
                self.on_row(
                    (screen, row),
                    RowCommand::SetColumns(active.columns.saturating_add_signed(step)),
                )
            }
            Command::Zen => {
                self.is_zen ^= true;
                Outcome::Done
            }
            Command::Tab(Some(tab), command) => self.on_tab(tab, command),
            Command::Tab(None, command) => self
                .focused_tab()
                .map(|tab| tab.id)
                .map_or(NO_WINDOW, |tab| self.on_tab(tab, command)),
            Command::Row(id, command) => {
                let at = id.map_or(Some((screen, row)), |id| self.find_row(|row| row.id == id));
                at.map_or(Outcome::UnknownRow, |at| self.on_row(at, command))
            }
        }
    }

    fn go_to_row(&mut self, row: usize) -> Outcome {
        if (self.focus.screen, row) == self.here() {
            return Outcome::Noop("There is no other workspace that way");
        }
        self.on_row((self.focus.screen, row), RowCommand::Focus)
    }

    fn step_row(&mut self, step: isize) -> Outcome {
        let (own, last) = (self.here().1, self.screen().rows.len() - 1);
        self.go_to_row(match self.options.wraps {
            true if own == last && step > 0 => 0,
            true => wrapped(own, step, last),
            false => own.saturating_add_signed(step).min(last),
        })
    }

    fn step_tab(&mut self, step: isize) -> Outcome {
        let row = self.screen().active();
        let stops: Vec<_> = row.listed().filter_map(Tab::usable).collect();
        let own = self.focus.window.and_then(|window| row.tab_showing(window)?.window);
        let next = match stops.iter().position(|stop| Some(*stop) == own) {
            Some(own) => Some(stops[wrapped(own, step, stops.len())]),
            None => row.current(),
        };
        let Some(next) = next.filter(|next| Some(*next) != own) else {
            return Outcome::Noop("There is no other window here");
        };
        self.give_focus(next);
        Outcome::Done
    }

    fn focus_tab(&mut self, id: TabId) -> Outcome {
        let Some(tab) = self.tab_mut(|tab| tab.id == id) else { return Outcome::UnknownTab };
        tab.is_awaited = tab.window.is_none();
        let Some(window) = tab.window else { return Outcome::Launch(tab.app.clone()) };
        self.give_focus(window);
        Outcome::Done
    }

    fn on_tab(&mut self, id: TabId, command: TabCommand) -> Outcome {
        let Some(window) = self.tabs().find(|tab| tab.id == id).map(|tab| tab.window) else {
            return Outcome::UnknownTab;
        };
        let (row, at) = match (command, window, self.find_tab(|tab| tab.id == id)) {
            (TabCommand::Focus, ..) => return self.focus_tab(id),
            (TabCommand::Close, Some(window), _) => return Outcome::Close(window),
            (.., None) => return Outcome::Noop("A visitor is in no workspace"),
            (.., Some(found)) => found,
        };
        let tab = &mut self.row_mut(row).tabs[at];
        match command {
            TabCommand::Close if tab.is_pinned => {
                return Outcome::Noop("Unpin the tab to remove it");
            }
            TabCommand::Focus | TabCommand::Close => drop(self.row_mut(row).tabs.remove(at)),
            TabCommand::Float | TabCommand::Pin if !tab.is_listed() => {
                return Outcome::Noop("A modal dialog has no tab");
            }
            TabCommand::Float => {
                (tab.is_floating, tab.is_decided, tab.owner) = (!tab.is_floating, true, None)
            }
            TabCommand::Pin => tab.is_pinned ^= true,
            TabCommand::MoveTo { row: to, follows } => {
                let to = self.find_row(|row| row.id == to);
                return to.map_or(Outcome::UnknownRow, |to| self.send((row, at), to, follows));
            }
            TabCommand::MoveAppTo(to) => {
                let (app, to) = (tab.app.key.clone(), self.find_row(|row| row.id == to));
                return to.map_or(Outcome::UnknownRow, |to| self.send_app(app, to));
            }
            TabCommand::MoveBefore(other) => return self.move_before((row, at), other),
            TabCommand::Swap(other) => return self.swap((row, at), other),
        }
        Outcome::Done
    }

    fn on_row(&mut self, at: RowAt, command: RowCommand) -> Outcome {
        let is_last = at.1 + 1 == self.screens[at.0].rows.len();
        match command {
            RowCommand::Focus => self.enter(at),
            RowCommand::SetLayout(id) if self.options.layout(&id).is_none() => {
                return Outcome::UnknownLayout;
            }
            RowCommand::SetLayout(id) if self.row_mut(at).room.take().is_some() => {
                self.row_mut(at).layout = id
            }
            RowCommand::SetLayout(id) => return set(&mut self.row_mut(at).layout, id),
            RowCommand::SetColumns(count) => {
                let count = count.clamp(*SPLIT_COLUMNS.start(), *SPLIT_COLUMNS.end());
                return set(&mut self.row_mut(at).columns, count);
            }
            RowCommand::DragEdge(edge, to) => {
                return self.drag_edge(at, edge, to).map_or(NO_CHANGE, |()| Outcome::Done);
            }
            _ if is_last => return Outcome::Noop("The empty workspace at the end stays as it is"),
            RowCommand::SetSymbol(symbol) => return set(&mut self.row_mut(at).symbol, symbol),
            RowCommand::SetCategory(category) => {
                return set(&mut self.row_mut(at).category, category);
            }
            RowCommand::MoveTo(to) => {
                let rows = &mut self.screens[at.0].rows;
                let (to, row) = (to.min(rows.len() - 2), rows.remove(at.1));
                rows.insert(to, row);
                return if to == at.1 { NO_CHANGE } else { Outcome::Done };
            }
            RowCommand::Remove => self.remove_row(at),
        }
        Outcome::Done
    }
}
