//! Sleeps on the compositor's socket, and on sway's.

use std::{io::ErrorKind, task::Waker, time::Duration};

use deskhand_desktop::{Connection, Error, Event, Finding, Result, Windows};
use wayland_client::backend::WaylandError;

use crate::Wayland;

fn lost(cause: impl std::fmt::Display) -> Error {
    Error::Disconnected(format!("The connection to the compositor broke: {cause}"))
}

fn unless_busy<T>(outcome: Result<T, WaylandError>) -> Result<()> {
    match outcome {
        Err(WaylandError::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(()),
        outcome => outcome.map(drop).map_err(lost),
    }
}

impl Connection for Wayland {
    fn name(&self) -> &'static str {
        if self.state.borrow().sway.is_some() { "sway" } else { "wayland" }
    }

    fn wait(&self, timeout: Option<Duration>) -> Result<Vec<Event>> {
        let (state, mut queue) = (&mut *self.state.borrow_mut(), self.queue.borrow_mut());
        if state.events.is_empty() {
            state.settle_catch();
        }
        if state.events.is_empty() {
            unless_busy(queue.flush())?;
            if let Some(reading) = queue.prepare_read() {
                let sway = state.sway.as_ref().map(|sway| sway.event_source());
                let sources: Vec<_> = [reading.connection_fd()].into_iter().chain(sway).collect();
                self.sleeper.sleep(&sources, timeout, &state.keys.deadlines());
                unless_busy(reading.read())?;
            }
            state.hear_sway()?;
            queue.dispatch_pending(state).map_err(lost)?;
            state.settle_keyboard();
        }
        Ok(std::mem::take(&mut state.events))
    }

    fn waker(&self) -> Waker {
        self.sleeper.waker()
    }

    fn diagnose(&self) -> Vec<Finding> {
        let windows = match self.can_list() {
            true => Finding::works("Windows", self.list().len().to_string()),
            false => Finding::fails(
                "Windows",
                "this compositor does not list its windows",
                "Use one with wlr-foreign-toplevel-management to switch windows",
            ),
        };
        let state = self.state.borrow();
        let keys = match &state.sway {
            Some(_) => Finding::works("Global keys", "bound through sway"),
            None => Finding::fails(
                "Global keys",
                "this compositor does not let Deskhand bind keys",
                "Bind a key to the command `deskhand` in its settings",
            ),
        };
        let input_method = match &state.text_input.object {
            Some(_) => Finding::works("Input method", "through text-input-v3"),
            None => Finding::fails(
                "Input method",
                "this compositor lacks text-input-v3",
                "Upgrade it to type through an input method",
            ),
        };
        vec![Finding::works("Display", "Wayland, with layer-shell"), keys, windows, input_method]
    }
}
