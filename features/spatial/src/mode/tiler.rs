//! Window commands, saved layouts and rooms, while the mode owns the frames.

use std::time::Duration;

use deskhand_core::{Error, Result};
use deskhand_desktop::{Rect, WindowId, Write};
use deskhand_services::{RoomOrder, Tiler};
use deskhand_spatial_engine::{Command, Outcome, World};

use super::Mode;

impl Mode {
    /// `None` while it has no say.
    fn change_world<T>(&self, change: impl FnOnce(&mut World) -> T) -> Option<T> {
        let outcome = change(&mut self.world.get().filter(|_| !self.is_locked())?.borrow_mut());
        self.write();
        Some(outcome)
    }
}

impl Tiler for Mode {
    fn refresh_interval(&self) -> Duration {
        self.settings().refresh_interval()
    }

    fn area_of(&self, monitor: &str) -> Option<(Rect, u32)> {
        let world = self.world.get()?.borrow();
        let (model, screen) = (world.model(), world.model().screen_of(monitor)?);
        (!model.screens[screen].monitor.is_away).then(|| (model.room(screen), model.options.gap))
    }

    fn tiles(&self, window: WindowId) -> bool {
        self.world
            .get()
            .is_some_and(|it| it.borrow().model().tab(window).is_some_and(|tab| !tab.is_floating))
    }

    fn absorb(&self, mut writes: Vec<Write>) -> Vec<Write> {
        self.change_world(|world| writes.retain(|write| !world.absorb(write)));
        writes
    }

    fn step_workspace(&self, step: isize) -> Option<bool> {
        let is_paused = self.world.get()?.borrow().model().screen().monitor.is_away;
        (!is_paused).then(|| self.apply(Command::StepRow(step), World::run) == Outcome::Done)
    }

    fn enter_room(&self, RoomOrder { name, monitor, members, is_free }: RoomOrder) -> Result<()> {
        let entered = self
            .area_of(monitor)
            .and_then(|_| self.change_world(|it| it.enter_room(name, monitor, members, is_free)));
        entered.ok_or_else(|| Error::failed("Spatial mode is paused here. Go back to its desktop"))
    }

    fn workspace_name(&self) -> Option<String> {
        self.world.get()?.borrow().model().screen().active().name.clone()
    }

    fn leave_room(&self) {
        self.change_world(World::leave_room);
    }
}
