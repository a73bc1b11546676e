//! What other features want of windows. It becomes the model's own wish, so nothing snaps back.

use deskhand_desktop::{Rect, WindowId, WindowState, Write};

use super::{World, entry::Perch};
use crate::{Command, TabCommand, Zone};

impl World {
    /// False if the model has no say in it.
    pub fn absorb(&mut self, write: &Write) -> bool {
        let (Write::Show { window, .. }
        | Write::Focus(window)
        | Write::Raise(window)
        | Write::SetState(window, WindowState::Tiled, _)) = *write
        else {
            return false;
        };
        let Some((tab, floats)) = self.model.tab(window).map(|tab| (tab.id, tab.is_floating))
        else {
            return false;
        };
        let run = |world: &mut Self, command| drop(world.run(Command::Tab(Some(tab), command)));
        match write {
            Write::Show { monitor, frame, .. } => {
                let Some(screen) = self.model.screen_of(monitor) else { return true };
                let (row, follows) = (
                    self.model.screens[screen].active().id,
                    self.model.focus.window == Some(window),
                );
                run(self, TabCommand::MoveTo { row, follows });
                if let Some(frame) = frame {
                    if !floats {
                        run(self, TabCommand::Float);
                    }
                    self.perch(window, screen, *frame);
                }
            }
            Write::SetState(.., is_tiled) if *is_tiled == floats => run(self, TabCommand::Float),
            Write::SetState(..) => {}
            _ => run(self, TabCommand::Focus),
        }
        true
    }

    /// The members' frames lie in the screen's [room](crate::Model::room), a gap from its edges.
    pub fn enter_room(
        &mut self,
        name: &str,
        monitor: &str,
        members: &[(WindowId, Rect)],
        is_free: bool,
    ) {
        let Some(screen) = self.model.screen_of(monitor) else { return };
        let has_row = |(window, _): &&(WindowId, Rect)| {
            self.model.rows().any(|row| row.tab(*window).is_some())
        };
        let members = Vec::from_iter(members.iter().filter(has_row).copied());
        let gap = self.model.units(screen, self.model.options.gap);
        let canvas = self.model.room(screen).inset(gap as i32);
        // Each zone ends in a gap.
        let [across, down] = [canvas.width, canvas.height].map(|it| f64::from((it + gap).max(1)));
        let zone = |(_, frame): &(WindowId, Rect)| {
            let (x, y) = (f64::from(frame.x - canvas.x), f64::from(frame.y - canvas.y));
            Zone::new(
                x / across,
                y / down,
                f64::from(frame.width + gap) / across,
                f64::from(frame.height + gap) / down,
            )
        };
        let zones: Option<Vec<_>> =
            members.iter().map(zone).collect::<Option<_>>().filter(|_| !is_free);
        if zones.is_none() {
            members.iter().for_each(|(window, frame)| self.perch(*window, screen, *frame));
        }
        self.model.enter_room(name, screen, &Vec::from_iter(members.iter().map(|it| it.0)), zones);
        self.focus.insists = true;
    }

    pub fn leave_room(&mut self) {
        self.model.leave_room();
    }

    fn perch(&mut self, window: WindowId, screen: usize, frame: Rect) {
        let lies_on_owner = self.model.tab(window).is_some_and(|tab| !tab.is_listed());
        if let Some(entry) = self.entries.get_mut(&window) {
            // A drag that has only just been noticed is over, and where it ended no longer counts.
            (entry.is_dragged, entry.asked) = (false, None);
            entry.perch = Some(Perch {
                frame,
                base: if lies_on_owner { entry.shown_on } else { self.model.area(screen) },
            });
        }
    }
}
