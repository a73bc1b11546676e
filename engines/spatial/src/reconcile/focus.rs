//! The keyboard follows the model, and the model follows the user's clicks.

use std::{rc::Rc, time::Duration};

use deskhand_desktop::{Monitor, Survey, Whereabouts, WindowId, Write};

use super::World;
use crate::Model;

/// Some programs take the focus themselves once they are told to, and some never do.
const PATIENCE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct FocusKeeper {
    /// What was last written, or taken over from the desktop.
    agreed: Option<(Option<WindowId>, Rc<str>)>,
    /// Write it even if it is agreed.
    pub insists: bool,
    /// Until then, a focus that is not ours is only on its way.
    expected_by: Option<Duration>,
    has_asked_again: bool,
    /// As the desktop last told.
    seen: Option<WindowId>,
    /// It had the keyboard before the last write, so its still having it is no wish of the user's.
    left_behind: Option<WindowId>,
}

fn of(model: &Model) -> Option<(Option<WindowId>, Rc<str>)> {
    Some((model.focus.window, model.screen().monitor.id.clone()))
}

impl FocusKeeper {
    pub fn deadline(&self) -> Option<Duration> {
        self.expected_by
    }

    pub fn write(&mut self, model: &Model, now: Duration) -> Option<Write> {
        if !std::mem::take(&mut self.insists) && self.agreed == of(model) {
            return None;
        }
        (self.agreed, self.expected_by, self.left_behind) =
            (of(model), Some(now + PATIENCE), self.seen);
        let nowhere = || Write::FocusMonitor(model.screen().monitor.id.clone());
        Some(model.focus.window.map_or_else(nowhere, Write::Focus))
    }
}

impl World {
    pub(super) fn observe_focus(&mut self, survey: &Survey, now: Duration) {
        let (keeper, model) = (&mut self.focus, &mut self.model);
        if let Some(window) = survey.summoned.filter(|window| model.tab(*window).is_some()) {
            model.follow_focus(Some(window), model.focus.screen);
        }
        if survey.is_busy {
            return;
        }
        keeper.seen = survey.focused;
        keeper.left_behind = keeper.left_behind.filter(|it| Some(*it) == survey.focused);
        let has_arrived = survey.focused == model.focus.window;
        let is_over =
            keeper.expected_by.take_if(|deadline| has_arrived || *deadline <= now).is_some();
        // The keyboard is where it was, or with nobody, as when a window closed just as it was to
        // get it.
        if is_over && !has_arrived && survey.focused == keeper.left_behind {
            keeper.has_asked_again ^= true;
            keeper.insists |= keeper.has_asked_again;
        } else if is_over {
            keeper.has_asked_again = false;
        }
        let is_ours_to_write = self.has_observed && (keeper.insists || keeper.agreed != of(model));
        if is_ours_to_write || keeper.expected_by.is_some() || keeper.left_behind.is_some() {
            return;
        }
        let client =
            survey.focused.and_then(|window| self.entries.get(&window)).map(|it| &it.client);
        let on_monitor = survey.focused_monitor.as_ref().and_then(|id| model.screen_of(id));
        match client {
            Some(client) if client.whereabouts == Whereabouts::Parked || has_arrived => return,
            Some(client) => {
                let holding =
                    Monitor::holding(model.screens.iter().map(|it| &it.monitor), client.frame);
                model.follow_focus(
                    Some(client.id),
                    on_monitor.or(holding).unwrap_or(model.focus.screen),
                );
                // A modal dialog may have taken it, and must then be given the keyboard too.
                keeper.insists = model.focus.window.is_some_and(|window| window != client.id);
            }
            None => match on_monitor.filter(|screen| *screen != model.focus.screen) {
                Some(screen) => model.follow_focus(None, screen),
                None => return,
            },
        }
        keeper.agreed = of(model);
    }
}
