//! A room is a workspace that has the room's name, and only its members.

use deskhand_desktop::WindowId;

use super::{Model, Tab};
use crate::{Layout, Zone};

impl Model {
    /// The first member gets the focus. Without zones they float.
    pub(crate) fn enter_room(
        &mut self,
        name: &str,
        screen: usize,
        members: &[WindowId],
        zones: Option<Vec<Zone>>,
    ) {
        let here = self.screen().active().id;
        let from = self.room_visit.filter(|(room, _)| *room == here).map_or(here, |(_, from)| from);
        let named =
            self.screens[screen].rows.iter().position(|row| row.name.as_deref() == Some(name));
        let mut at = named.unwrap_or_else(|| {
            let row = self.new_row();
            self.screens[screen].add_above_last(row)
        });

        let is_stranger = |tab: &mut Tab| tab.family().is_none_or(|it| !members.contains(&it));
        let mut strangers =
            Vec::from_iter(self.row_mut((screen, at)).tabs.extract_if(.., is_stranger));
        strangers.retain(|tab| tab.window.is_some() || tab.is_pinned);
        if !strangers.is_empty() {
            if at == 0 {
                let top = self.new_row();
                self.screens[screen].rows.insert(0, top);
                at = 1;
            }
            self.row_mut((screen, at - 1)).tabs.append(&mut strangers);
        }
        for window in members {
            if let Some((row, own)) = self.find_window(*window) {
                let tab = &mut self.row_mut(row).tabs[own];
                (tab.is_floating, tab.is_decided, tab.is_minimized) =
                    (zones.is_none(), true, false);
                self.transfer((row, own), (screen, at), None, false);
            }
        }
        let row = self.row_mut((screen, at));
        (row.name, row.room, row.sizes) =
            (Some(name.into()), zones.map(Layout::of_room), Vec::new());
        self.room_visit = Some((row.id, from));
        members.iter().rev().for_each(|window| self.give_focus(*window));
        self.tidy();
    }

    /// The workspace stays. If the one before it is gone or not known, the first other one stands in.
    pub(crate) fn leave_room(&mut self) {
        let from = self.room_visit.take().and_then(|(_, from)| self.find_row(|row| row.id == from));
        let other = self
            .screen()
            .rows
            .iter()
            .position(|row| row.id != self.screen().active().id && !row.is_spare());
        from.or(other.map(|row| (self.focus.screen, row)))
            .into_iter()
            .for_each(|row| self.enter(row));
        self.tidy();
    }
}
