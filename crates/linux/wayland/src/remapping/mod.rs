//! The key engine on Wayland. No protocol gives a client the keys, so they are taken from the
//! kernel and written back to it. The compositor adds what a keyboard cannot send: characters that
//! the layout lacks, and the pointer.

mod backlog;
mod compositor;
mod context;
mod outbox;
mod repeater;
mod text_keymap;
mod typist;

use std::{
    os::fd::AsFd,
    path::PathBuf,
    sync::Arc,
    task::Waker,
    time::{Duration, Instant},
};

use deskhand_desktop::{Error, KeyPort, Output, PortEvent, Result, TextRoute, Wishes};
use deskhand_evdev::{Keyboards, OwnKeyboard};
use deskhand_kernel::{Sleeper, watchdog::Duty};

use self::{compositor::Compositor, outbox::Outbox, repeater::Repeater};
use crate::sway;

const UPTAKE_PATIENCE: Duration = Duration::from_secs(10);
/// From udev's word to a compositor that cannot be asked.
const UPTAKE_TIME: Duration = Duration::from_millis(300);

struct Port {
    socket: PathBuf,
    sway_socket: Option<PathBuf>,
    sleeper: Sleeper,
    session: Option<Session>,
}

struct Session {
    keyboards: Keyboards,
    outbox: Outbox,
    repeater: Repeater,
}

impl Port {
    fn start(&self, wishes: Wishes) -> Result<Session> {
        // udev gives a new keyboard to the first seat.
        if let Some(seat) = std::env::var("XDG_SEAT").ok().filter(|seat| seat != "seat0") {
            return Err(Error::Unsupported(format!(
                "This session is on {seat}, and keys can only be remapped on seat0. Log in there"
            )));
        }
        let (own, compositor) = (OwnKeyboard::create()?, Compositor::connect(&self.socket)?);
        self.await_uptake(&own)?;
        let outbox = Outbox::new(own, compositor, self.sway_socket.is_some());
        Ok(Session { keyboards: Keyboards::open(wishes)?, outbox, repeater: Repeater::default() })
    }

    /// Keys would be lost if the keyboards were grabbed before the desktop reads ours. Until then
    /// we hold nothing, so this may block.
    fn await_uptake(&self, own: &OwnKeyboard) -> Result<()> {
        let deadline = Instant::now() + UPTAKE_PATIENCE;
        let is_known = || match &self.sway_socket {
            Some(socket) => sway::reads_own_keyboard(socket),
            None => own.udev_record().is_some_and(|record| record.exists()),
        };
        while !is_known() {
            if Instant::now() > deadline {
                return Err(Error::Unsupported(
                    "The compositor does not read this machine's keyboards. Run Deskhand in one that is not nested or remote"
                        .into(),
                ));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        if self.sway_socket.is_none() {
            std::thread::sleep(UPTAKE_TIME);
        }
        Ok(())
    }
}

impl KeyPort for Port {
    fn waker(&self) -> Waker {
        self.sleeper.waker()
    }

    fn open(&mut self, wishes: Wishes) -> Result<()> {
        match &mut self.session {
            Some(session) => session.keyboards.wish(wishes),
            None => self.session = Some(self.start(wishes)?),
        }
        Ok(())
    }

    fn release_all(&mut self) {
        self.session.iter_mut().for_each(|session| session.outbox.release_all());
    }

    fn close(&mut self) {
        self.release_all();
        if self.session.take().is_some() {
            self.sleeper.dismiss_watchdog();
        }
    }

    fn wait(&mut self, timeout: Option<Duration>, input: &mut Vec<PortEvent>) -> Result<()> {
        let Some(Session { keyboards, outbox, repeater }) = &mut self.session else {
            self.sleeper.sleep(&[], timeout, &[]);
            return Ok(());
        };
        outbox.flush(input)?;
        let (own, compositor) = (outbox.own.as_fd(), outbox.compositor.as_fd());
        if let Some(news) = keyboards.news() {
            let inputs = Vec::from_iter([own, compositor].into_iter().chain(keyboards.grabbed()));
            self.sleeper.entrust(&Duty::WaylandKeys, &inputs);
            input.push(news);
            repeater.stop();
        }
        if !input.is_empty() {
            return Ok(());
        }
        self.sleeper.sleep(
            &[keyboards.as_fd(), own, compositor],
            timeout,
            &[outbox.backlog.deadline(), repeater.deadline()],
        );
        // If the watchdog has cut us off, this fails before any stale key is read.
        outbox.hear(input)?;
        if outbox.own.follow_lights() {
            keyboards.show(outbox.own.lights);
        }
        keyboards.read(input, &mut |output| outbox.send(output));
        repeater.follow(input, outbox.compositor.repeat_timing(), Instant::now());
        Ok(())
    }

    fn send(&mut self, output: Output) {
        self.session.iter_mut().for_each(|session| session.outbox.send(output));
    }

    fn has_room(&self) -> bool {
        self.session.as_ref().is_none_or(|session| session.outbox.has_room())
    }

    fn start_text(&mut self, text: &Arc<str>, is_in_layout: bool) -> TextRoute {
        self.session.as_mut().map_or(TextRoute::None, |it| it.outbox.start_text(text, is_in_layout))
    }
}
