//! Only sway lets a client place other programs' windows.

use deskhand_desktop::{
    Arranging, Change, Error, Event, Manner, Point, Purpose, Result, Survey, WindowId, Write,
};

use crate::{
    State, Wayland,
    sway::{Desk, Sway},
};

fn unsupported() -> Error {
    Error::Unsupported(
        "This compositor does not let Deskhand place windows. Use sway or an X11 session".into(),
    )
}

impl Wayland {
    /// A sway that is gone is reported by the next `wait`.
    fn with_sway<T: Default>(&self, work: impl FnOnce(&mut Sway) -> Result<T>) -> T {
        let done = self.state.borrow_mut().sway.as_mut().map(work);
        done.and_then(|done| done.inspect_err(|error| tracing::debug!("{error}")).ok())
            .unwrap_or_default()
    }
}

impl Arranging for Wayland {
    fn can_arrange(&self) -> bool {
        self.state.borrow().sway.is_some()
    }

    fn display_name(&self) -> String {
        self.socket.file_name().unwrap_or_default().to_string_lossy().into()
    }

    fn begin(&self, purpose: Purpose) -> Result<()> {
        self.state.borrow_mut().sway.as_mut().ok_or_else(unsupported)?.desk =
            Some(Desk::new(purpose));
        Ok(())
    }

    fn has_leftovers(&self) -> bool {
        self.with_sway(Sway::has_parked_windows)
    }

    fn reports_moves(&self) -> bool {
        false
    }

    fn survey(&self) -> Result<Survey> {
        self.state.borrow_mut().sway.as_mut().map_or(Ok(Survey::default()), Sway::survey)
    }

    /// sway answers a command when it has run it.
    fn settle(&self) {}

    fn write(&self, writes: &[Write]) {
        self.with_sway(|sway| sway.write(writes));
        self.state.borrow_mut().desk_changed(Change::Any);
    }

    fn end(&self, manners: &[(WindowId, Manner)]) {
        self.with_sway(|sway| sway.give_back(manners));
    }

    fn step_workspace(&self, step: isize) -> Result<bool> {
        self.state.borrow_mut().sway.as_mut().ok_or_else(unsupported)?.step_workspace(step)
    }

    fn pointer(&self) -> Option<Point> {
        None
    }

    /// sway has a `focus_follows_mouse` of its own, whose result we follow.
    fn follow_pointer(&self, _: bool) {}
}

impl State {
    pub fn is_arranging(&self) -> bool {
        self.purpose() > Some(Purpose::Moving)
    }

    fn purpose(&self) -> Option<Purpose> {
        Some(self.sway.as_ref()?.desk.as_ref()?.purpose)
    }

    pub fn desk_changed(&mut self, change: Change) {
        if self.purpose().is_some() && !self.events.contains(&Event::DeskChanged(change)) {
            self.events.push(Event::DeskChanged(change));
        }
    }
}
