//! Sleeps on the compositor's socket, and on sway's or the helper's.

use std::{
    collections::HashSet,
    io::ErrorKind,
    os::{fd::AsFd, unix::net::UnixStream},
    path::Path,
    task::Waker,
    time::Duration,
};

use deskhand_desktop::{Chord, Claim, Connection, Error, Event, Finding, Result, Windows};
use deskhand_kernel::watchdog::Duty;
use wayland_client::{
    Dispatch, EventQueue,
    backend::WaylandError,
    globals::{GlobalList, GlobalListContents, registry_queue_init},
    protocol::wl_registry::WlRegistry,
};

use crate::{Shell, State, Wayland, helper::Helper, portal::Portal};

pub fn open<S>(socket: &Path) -> Result<(wayland_client::Connection, GlobalList, EventQueue<S>)>
where
    S: Dispatch<WlRegistry, GlobalListContents> + 'static,
{
    let unreachable = |cause: &dyn std::fmt::Display| {
        let socket = socket.display();
        Error::Disconnected(format!("Cannot open {socket}: {cause}. Check WAYLAND_DISPLAY"))
    };
    let stream = UnixStream::connect(socket).map_err(|error| unreachable(&error))?;
    let connection =
        wayland_client::Connection::from_socket(stream).map_err(|error| unreachable(&error))?;
    let (list, queue) = registry_queue_init(&connection).map_err(|error| unreachable(&error))?;
    Ok((connection, list, queue))
}

pub fn lost(cause: impl std::fmt::Display) -> Error {
    Error::Disconnected(format!("The connection to the compositor broke: {cause}"))
}

pub fn unless_busy<T>(outcome: Result<T, WaylandError>) -> Result<()> {
    match outcome {
        Err(WaylandError::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(()),
        outcome => outcome.map(drop).map_err(lost),
    }
}

/// What the watchdog knows.
#[derive(PartialEq)]
pub struct Entrusted {
    is_open: bool,
    arranges: bool,
    links: u64,
    keys: Option<(HashSet<Chord>, Claim)>,
}

impl Wayland {
    /// sway's bindings outlive the client that made them.
    pub fn brief_watchdog(&self, state: &State) {
        let (is_open, arranges) = (state.palette_id().is_some(), state.is_arranging());
        let keys =
            state.sway.as_ref().map(|sway| (sway.bound().clone(), sway.claims().wanted.clone()));
        let links = state.helper.as_ref().map_or(0, |helper| helper.relinks);
        let now = Some(Entrusted { is_open, arranges, links, keys });
        if *self.entrusted.borrow() != now {
            self.entrusted.replace(now);
            let sway = state.sway.as_ref().map(|sway| (sway.socket.clone(), sway.unbinding_all()));
            let events = state.sway.as_ref().map(|sway| sway.event_source());
            let lifeline = state.helper.as_ref().and_then(Helper::lifeline);
            let inputs = Vec::from_iter(
                [lifeline, Some(state.connection.as_fd()), events].into_iter().flatten(),
            );
            self.sleeper.entrust(&Duty::WaylandPalette { is_open, arranges, sway }, &inputs);
        }
    }
}

impl Connection for Wayland {
    fn name(&self) -> &'static str {
        let state = self.state.borrow();
        match state.shell() {
            Some(Shell::Kde) => "kde",
            Some(Shell::Gnome) => "gnome",
            None if state.sway.is_some() => "sway",
            None => "wayland",
        }
    }

    fn wait(&self, timeout: Option<Duration>) -> Result<Vec<Event>> {
        let (state, mut queue) = (&mut *self.state.borrow_mut(), self.queue.borrow_mut());
        if state.events.is_empty() {
            state.settle_catch();
            state.hear_helper();
            state.events.extend(state.portal.iter_mut().flat_map(Portal::exchange));
        }
        if state.events.is_empty() {
            unless_busy(queue.flush())?;
            self.brief_watchdog(state);
            if let Some(reading) = queue.prepare_read() {
                let sway = state.sway.as_ref().map(|sway| sway.event_source());
                let helper = state.helper.as_ref().and_then(Helper::source);
                let sources =
                    Vec::from_iter([reading.connection_fd()].into_iter().chain(sway).chain(helper));
                let has_news = state.helper.as_ref().is_some_and(Helper::has_news);
                let timeout = has_news.then_some(Duration::ZERO).or(timeout);
                self.sleeper.sleep(&sources, timeout, &state.keys.deadlines());
                unless_busy(reading.read())?;
            }
            state.hear_sway()?;
            queue.dispatch_pending(state).map_err(lost)?;
            state.hear_helper();
            state.settle_keyboard();
        }
        Ok(std::mem::take(&mut state.events))
    }

    fn waker(&self) -> Waker {
        self.sleeper.waker()
    }

    fn diagnose(&self) -> Vec<Finding> {
        if let Some(helper) = &mut self.state.borrow_mut().helper {
            return helper.diagnose();
        }
        let windows = match self.can_list() {
            true => Finding::works("Windows", self.list().len().to_string()),
            false => Finding::fails(
                "Windows",
                "this compositor does not list its windows",
                "Use one with wlr-foreign-toplevel-management to switch windows",
            ),
        };
        let state = self.state.borrow();
        let keys = state
            .portal
            .as_ref()
            .map_or_else(|| Finding::works("Global keys", "bound through sway"), Portal::diagnose);
        let input_method = match &state.text_input.object {
            Some(_) => Finding::works("Input method", "through text-input-v3"),
            None => Finding::fails(
                "Input method",
                "this compositor lacks text-input-v3",
                "Upgrade it to type through an input method",
            ),
        };
        vec![
            Finding::works("Display", "Wayland, with layer-shell"),
            keys,
            deskhand_evdev::diagnose_access(),
            windows,
            input_method,
        ]
    }
}
