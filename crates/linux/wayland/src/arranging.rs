//! No protocol lets a client place other programs' windows. sway's IPC does, and so do our helpers.

use deskhand_desktop::{
    Arranging, Change, Error, Event, Manner, Point, Purpose, Result, Survey, WindowId, Write,
};

use crate::{
    State, Wayland,
    helper::Helper,
    sway::{Desk, Sway},
};

fn unsupported() -> Error {
    Error::Unsupported(
        "This compositor does not let Deskhand place windows. Use GNOME, KDE, sway or an X11 session".into(),
    )
}

impl Wayland {
    fn manage<T>(
        &self,
        on_sway: impl FnOnce(&mut Sway) -> Result<T>,
        by_helper: impl FnOnce(&mut Helper) -> Result<T>,
    ) -> Result<T> {
        let state = &mut *self.state.borrow_mut();
        match (&mut state.sway, &mut state.helper) {
            (Some(sway), _) => on_sway(sway),
            (_, Some(helper)) => by_helper(helper),
            _ => Err(unsupported()),
        }
    }
}

/// A desktop that is gone is reported by the next `wait`.
fn or_nothing<T: Default>(outcome: Result<T>) -> T {
    outcome.inspect_err(|error| tracing::debug!("{error}")).unwrap_or_default()
}

impl Arranging for Wayland {
    fn can_arrange(&self) -> bool {
        self.state.borrow().has_manager()
    }

    fn display_name(&self) -> String {
        self.socket.file_name().unwrap_or_default().to_string_lossy().into()
    }

    fn begin(&self, purpose: Purpose) -> Result<()> {
        let on_sway = |sway: &mut Sway| {
            sway.desk = Some(Desk::new(purpose));
            Ok(())
        };
        self.manage(on_sway, |helper| helper.begin(purpose))
    }

    fn has_leftovers(&self) -> bool {
        or_nothing(self.manage(Sway::has_parked_windows, Helper::has_leftovers))
    }

    fn reports_moves(&self) -> bool {
        self.state.borrow().helper.is_some()
    }

    fn survey(&self) -> Result<Survey> {
        let state = &mut *self.state.borrow_mut();
        match &mut state.helper {
            Some(helper) => helper.survey(&state.outputs),
            None => state.sway.as_mut().map_or(Ok(Survey::default()), Sway::survey),
        }
    }

    /// sway answers a command when it has run it.
    fn settle(&self) {
        self.state.borrow_mut().helper.iter_mut().for_each(Helper::settle);
    }

    fn write(&self, writes: &[Write]) {
        or_nothing(self.manage(|sway| sway.write(writes), |helper| helper.write(writes)));
        self.state.borrow_mut().desk_changed(Change::Any);
    }

    fn end(&self, manners: &[(WindowId, Manner)]) {
        or_nothing(self.manage(|sway| sway.give_back(manners), |helper| helper.end(manners)));
    }

    fn step_workspace(&self, step: isize) -> Result<bool> {
        self.manage(|sway| sway.step_workspace(step), |helper| helper.step_workspace(step))
    }

    fn pointer(&self) -> Option<Point> {
        self.state.borrow_mut().helper.as_mut()?.pointer()
    }

    /// Each of these desktops has a setting of its own for that, whose result we follow.
    fn follow_pointer(&self, _: bool) {}
}

impl State {
    pub fn is_arranging(&self) -> bool {
        self.purpose() > Some(Purpose::Moving)
    }

    fn purpose(&self) -> Option<Purpose> {
        match &self.helper {
            Some(helper) => Some(helper.desk.as_ref()?.purpose),
            None => Some(self.sway.as_ref()?.desk.as_ref()?.purpose),
        }
    }

    pub fn desk_changed(&mut self, change: Change) {
        if self.purpose().is_some() && !self.events.contains(&Event::DeskChanged(change)) {
            self.events.push(Event::DeskChanged(change));
        }
    }
}
