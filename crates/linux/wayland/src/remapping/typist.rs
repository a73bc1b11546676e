//! A port that only types, through the compositor's virtual keyboard. It needs no access to devices,
//! and has modifiers of its own, so those that the user holds do not count.

use std::{os::fd::AsFd, path::PathBuf, sync::Arc, task::Waker, time::Duration};

use deskhand_desktop::{Error, KeyPort, Output, PortEvent, Result, TextRoute, Wishes};
use deskhand_kernel::Sleeper;

use super::{backlog::Backlog, compositor::Compositor};

pub struct Typist {
    socket: PathBuf,
    sleeper: Sleeper,
    session: Option<(Compositor, Backlog)>,
    failure: Option<Error>,
}

impl Typist {
    pub fn new(socket: PathBuf, sleeper: Sleeper) -> Self {
        Self { socket, sleeper, session: None, failure: None }
    }
}

impl KeyPort for Typist {
    fn waker(&self) -> Waker {
        self.sleeper.waker()
    }

    fn open(&mut self, _: Wishes) -> Result<()> {
        let compositor = Compositor::connect(&self.socket)?;
        let backlog = Backlog::of(compositor.as_fd());
        self.session = Some((compositor, backlog));
        Ok(())
    }

    /// The compositor does it when the keyboard goes, even if we die.
    fn release_all(&mut self) {}

    fn close(&mut self) {
        self.session = None;
    }

    /// Chromium drops keys for a moment whenever a device goes.
    fn is_best_left_open(&self) -> bool {
        true
    }

    fn wait(&mut self, timeout: Option<Duration>, input: &mut Vec<PortEvent>) -> Result<()> {
        let Some((compositor, backlog)) = &mut self.session else { return Ok(()) };
        self.failure.take().map_or_else(|| compositor.flush(), Err)?;
        self.sleeper.sleep(&[compositor.as_fd()], timeout, &[backlog.deadline()]);
        input.extend(backlog.follow().err().map(|_| PortEvent::Stalled));
        compositor.hear()
    }

    fn send(&mut self, output: Output) {
        let Some((compositor, backlog)) = &mut self.session else { return };
        let sent = match output {
            Output::Key(code, motion) => compositor.press(code, motion),
            Output::Character(character) => compositor.type_character(character),
            _ => return,
        };
        backlog.count_event();
        if let Err(error) = sent {
            self.failure = Some(Error::Failed(format!("Cannot send a key: {error}")));
        }
    }

    fn has_room(&self) -> bool {
        self.session.as_ref().is_none_or(|(_, backlog)| backlog.deadline().is_none())
    }

    fn start_text(&mut self, text: &Arc<str>, _: bool) -> TextRoute {
        self.session.iter_mut().for_each(|(compositor, _)| compositor.expect(text.clone()));
        TextRoute::Characters
    }
}
