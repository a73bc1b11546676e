//! Moving tabs and rows. A window's dialogs go wherever it goes.

use std::rc::Rc;

use deskhand_desktop::Direction;

use super::{
    Home, Model, Outcome, RowAt, Tab, TabId, Toward,
    command::{NO_DISPLAY, NO_WINDOW},
};
use crate::Pattern;

type TabAt = (RowAt, usize);

const IS_THERE: Outcome = Outcome::Noop("It is there already");

impl Model {
    /// Puts a tab in a row, before another or at the end. With `follows` it gets the focus.
    pub(super) fn transfer(
        &mut self,
        (from, at): TabAt,
        to: RowAt,
        before: Option<TabId>,
        follows: bool,
    ) {
        let (window, recent) = (self.row(from).tabs[at].window, self.row(from).recent.clone());
        let family = self.row_mut(from).take_family(at);
        let (app, row) = (family[0].app.key.clone(), self.row_mut(to));
        let before =
            row.tabs.iter().position(|tab| Some(tab.id) == before).unwrap_or(row.tabs.len());
        row.tabs.splice(before..before, family);
        if from == to {
            row.recent = recent;
        } else {
            let row = row.id;
            if !self.homes.get(&app).is_some_and(|home| home.is_chosen) {
                self.homes.insert(app, Home { row, is_chosen: false });
            }
        }
        window.filter(|_| follows).into_iter().for_each(|window| self.give_focus(window));
    }

    pub(super) fn send(&mut self, tab: TabAt, to: RowAt, follows: bool) -> Outcome {
        if tab.0 == to {
            return IS_THERE;
        }
        self.transfer(tab, to, None, follows);
        Outcome::Done
    }

    pub(super) fn send_focused(&mut self, to: RowAt) -> Outcome {
        self.focused_at().map_or(NO_WINDOW, |tab| self.send(tab, to, true))
    }

    pub(super) fn send_app(&mut self, app: Rc<str>, to: RowAt) -> Outcome {
        let heads = self
            .rows()
            .flat_map(|row| &row.tabs)
            .filter(|it| it.app.key == app && it.owner.is_none());
        for id in heads.map(|tab| tab.id).collect::<Vec<_>>() {
            self.find_tab(|tab| tab.id == id).map(|tab| self.send(tab, to, false));
        }
        self.homes.insert(app, Home { row: self.row(to).id, is_chosen: true });
        Outcome::Done
    }

    pub(super) fn move_vertically(&mut self, step: isize, is_whole_app: bool) -> Outcome {
        let Some(((screen, row), at)) = self.focused_at() else { return NO_WINDOW };
        let rows = &self.screens[screen].rows;
        let own = rows[row].tabs[at].clone();
        let goes_along =
            |tab: &Tab| tab.family() == own.family() || is_whole_app && tab.app.key == own.app.key;
        let needs_new_row = if step < 0 { row == 0 } else { row + 2 == rows.len() };
        if needs_new_row
            && !is_whole_app
            && !rows[row].is_pinned
            && rows[row].tabs.iter().all(goes_along)
        {
            return Outcome::Noop("It has this workspace to itself already");
        }
        let to = row.checked_add_signed(step).unwrap_or_else(|| {
            let top = self.new_row();
            self.screens[screen].rows.insert(0, top);
            0
        });
        if !is_whole_app {
            return self.send_focused((screen, to));
        }
        self.send_app(own.app.key.clone(), (screen, to));
        own.window.into_iter().for_each(|window| self.give_focus(window));
        Outcome::Done
    }

    pub(super) fn move_sideways(&mut self, side: Direction) -> Outcome {
        let Some((row, at)) = self.focused_at() else { return NO_WINDOW };
        let (tabs, own) = (&self.row(row).tabs, self.head_of((row, at)));
        let is_stop = |at: &usize| tabs[*at].usable().is_some() && tabs[*at].owner.is_none();
        let neighbour = match side {
            Direction::Left => (0..own).rev().find(is_stop),
            _ => (own + 1..tabs.len()).find(is_stop),
        };
        if let Some(neighbour) = neighbour {
            let is_single = match &self.layout_of(self.row(row)).pattern {
                Pattern::Drawn(zones) => zones.len() == 1,
                pattern => *pattern == Pattern::Maximize,
            };
            let row = self.row_mut(row);
            row.tabs.swap(own, neighbour);
            // Otherwise nothing would seem to have happened.
            if is_single {
                (row.layout, row.room) = ("split".into(), None);
                row.first_column =
                    row.tabs[..own.min(neighbour)].iter().filter_map(Tab::tile).count();
            }
            return Outcome::Done;
        }
        let Some(screen) = self.screen_toward(Toward::Side(side)) else {
            return Outcome::Noop("It is at the end of its row");
        };
        let to = self.active_on(screen);
        let near_end = self.row(to).tabs.first().filter(|_| side == Direction::Right);
        self.transfer((row, at), to, near_end.map(|tab| tab.id), true);
        Outcome::Done
    }

    pub(super) fn move_before(&mut self, tab: TabAt, other: Option<TabId>) -> Outcome {
        let Some(other) = other else {
            self.transfer(tab, tab.0, None, false);
            return Outcome::Done;
        };
        self.relative_to(tab, other, |model, (row, other)| {
            model.transfer(tab, row, Some(model.row(row).tabs[other].id), false);
        })
    }

    /// Within a row the two change places. In another, it takes the other's place and pushes it on.
    pub(super) fn swap(&mut self, tab: TabAt, other: TabId) -> Outcome {
        self.relative_to(tab, other, |model, (row, other)| match model.head_of(tab) {
            own if row == tab.0 => model.row_mut(row).tabs.swap(own, other),
            _ => model.transfer(tab, row, Some(model.row(row).tabs[other].id), true),
        })
    }

    /// Calls `change` with the head of the other tab's family, if that is another family.
    fn relative_to(
        &mut self,
        tab: TabAt,
        other: TabId,
        change: impl FnOnce(&mut Self, TabAt),
    ) -> Outcome {
        let Some(other) = self.find_tab(|tab| tab.id == other) else { return Outcome::UnknownTab };
        let other = (other.0, self.head_of(other));
        if other == (tab.0, self.head_of(tab)) {
            return IS_THERE;
        }
        change(self, other);
        Outcome::Done
    }

    pub(super) fn row_to_display(&mut self, side: Direction) -> Outcome {
        let Some(to) = self.screen_toward(Toward::Side(side)) else { return NO_DISPLAY };
        let (screen, at) = self.here();
        if self.row((screen, at)).is_spare() {
            return Outcome::Noop("The workspace is empty");
        }
        let mut row = self.screens[screen].take_row(at);
        row.exile = None;
        let at = self.place_of(to, row.category);
        self.screens[to].rows.insert(at, row);
        self.enter((to, at));
        Outcome::Done
    }

    /// Its tabs join the row above, or the one below the top row.
    pub(super) fn remove_row(&mut self, (screen, at): RowAt) {
        let (was_here, mut row) = (self.here() == (screen, at), self.screens[screen].take_row(at));
        row.tabs.retain(|tab| tab.window.is_some() || tab.is_pinned);
        self.row_mut((screen, at.saturating_sub(1))).tabs.append(&mut row.tabs);
        match self.focus.window {
            Some(window) => self.give_focus(window),
            None if was_here => self.enter(self.here()),
            None => {}
        }
    }

    fn focused_at(&self) -> Option<TabAt> {
        self.find_window(self.focus.window?)
    }

    /// The position of a dialog's owner, or else its own.
    fn head_of(&self, (row, at): TabAt) -> usize {
        self.row(row).tabs[..=at].iter().rposition(|tab| tab.owner.is_none()).unwrap_or(at)
    }
}
