//! Displays come, go, and lie beside each other.

use deskhand_desktop::{Direction, Monitor};

use super::{Model, Row, Screen, Toward, row::Exile};

impl Model {
    /// With no monitor at all, everything stays as it is until there is one.
    pub fn set_monitors(&mut self, monitors: &[Monitor]) {
        let Some(first) = monitors.first() else { return };
        let focused = self.screens.get(self.focus.screen).map(|screen| screen.monitor.id.clone());
        let mut gone = std::mem::take(&mut self.screens);
        let mut has_newcomer = false;
        for monitor in monitors.iter().cloned() {
            let screen = match gone.iter().position(|screen| screen.monitor.id == monitor.id) {
                Some(known) => Screen { monitor, ..gone.remove(known) },
                None => {
                    has_newcomer = true;
                    let row = self.new_row();
                    Screen { monitor, active: row.id, previous: None, rows: vec![row] }
                }
            };
            self.screens.push(screen);
        }
        self.screens.sort_by_key(|screen| (screen.monitor.frame.x, screen.monitor.frame.y));

        let primary = monitors.iter().find(|monitor| monitor.is_primary).unwrap_or(first);
        let primary = self.screen_of(&primary.id).unwrap_or(0);
        for Screen { monitor, rows, active, .. } in gone {
            for mut row in rows.into_iter().filter(|row| !row.tabs.is_empty()) {
                let exile = Exile { display: monitor.id.clone(), was_active: row.id == active };
                row.exile.get_or_insert(exile);
                self.screens[primary].add_above_last(row);
            }
        }
        self.end_exiles();
        let stays = focused.and_then(|id| self.screen_of(&id));
        self.focus.screen = stays.unwrap_or(primary);
        if has_newcomer {
            self.sow();
        }
        // The row in use may have gone home.
        let followed = self.focus.window.filter(|_| stays.is_some());
        followed.into_iter().for_each(|window| self.give_focus(window));
        self.tidy();
    }

    pub fn screen_of(&self, monitor: &str) -> Option<usize> {
        self.screens.iter().position(|screen| *screen.monitor.id == *monitor)
    }

    pub(super) fn end_exiles(&mut self) {
        let home = |model: &Self, row: &Row| model.screen_of(&row.exile.as_ref()?.display);
        while let Some((screen, at)) = self.find_row(|row| home(self, row).is_some()) {
            let mut row = self.screens[screen].take_row(at);
            let home = home(self, &row).unwrap_or(screen);
            if row.exile.take().is_some_and(|exile| exile.was_active) {
                self.screens[home].active = row.id;
            }
            self.screens[home].add_above_last(row);
        }
    }

    /// The screen in some direction from the focused one.
    pub(super) fn screen_toward(&self, toward: Toward) -> Option<usize> {
        let own = self.focus.screen;
        match toward {
            Toward::Next(step) => Some(super::command::wrapped(own, step, self.screens.len())),
            Toward::Side(side) => self.screen_beside(side),
        }
        .filter(|screen| *screen != own)
    }

    fn screen_beside(&self, side: Direction) -> Option<usize> {
        let from = self.screen().monitor.frame.centre();
        let ranked = self.screens.iter().enumerate().filter_map(|(at, screen)| {
            let to = screen.monitor.frame.centre();
            let (x, y) = (i64::from(to.x - from.x), i64::from(to.y - from.y));
            let (along, across) = if side.is_horizontal() { (x, y) } else { (y, x) };
            let along = along * i64::from(side.sign());
            // Any within 45 degrees comes before all that are not.
            (along > 0).then_some((across.abs() > along, x * x + y * y, at))
        });
        ranked.min().map(|(.., at)| at)
    }
}
