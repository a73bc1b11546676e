//! The key engine on X11, with no privilege: each keyboard is grabbed through XInput 2, and the
//! output goes through XTEST. `context` and `locker` run on the main thread, and the rest on the
//! key thread, with a connection of its own.

mod context;
mod held_keys;
mod keyboards;
mod keymaps;
pub mod locker;
mod output;
mod rescue;
mod spare_keys;
mod state;

use std::{os::fd::AsFd, sync::Arc, task::Waker, time::Duration};

pub use context::Following;
use deskhand_desktop::{KeyPort, Output, PortEvent, Result, TextRoute, Wishes};
use deskhand_kernel::{Sleeper, watchdog::Duty};
pub use rescue::{is_keyboard_held, release_keys};
use x11rb::{
    connection::Connection,
    errors::ReplyOrIdError,
    protocol::{
        Event, xinput::ConnectionExt as _, xkb::ConnectionExt as _, xproto::Window,
        xtest::ConnectionExt as _,
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use self::{keyboards::Keyboards, output::Outbox, spare_keys::SpareKeys};
use crate::server::{XResult, connect, failed};

struct Port {
    display: String,
    sleeper: Sleeper,
    session: Option<Session>,
}

struct Session {
    connection: RustConnection,
    root: Window,
    keyboards: Keyboards,
    outbox: Outbox,
    spare_keys: SpareKeys,
    /// Modifiers that we hold for the user, until their fingers let go.
    pressed_again: Vec<u8>,
    /// For the next `wait` to return.
    news: Vec<PortEvent>,
    /// The first request that could not be sent.
    failure: Option<ReplyOrIdError>,
}

impl Port {
    fn start(&self, wishes: Wishes) -> Result<Session> {
        let (connection, screen) = connect(&self.display)?;
        let root = connection.setup().roots[screen].root;
        let start = || {
            connection.xinput_xi_query_version(2, 2)?.reply()?;
            connection.xkb_use_extension(1, 0)?.reply()?;
            // Keys must flow while a window manager has the server to itself, as in Alt-Tab.
            connection.xtest_grab_control(true)?;
            rescue::release_faked_keys(&connection)?;
            Ok((Keyboards::new(&connection, root, wishes)?, SpareKeys::find(&connection)?))
        };
        let (keyboards, spare_keys) = start().map_err(|error: ReplyOrIdError| failed(error))?;
        let duty =
            Duty::X11Keys { display: self.display.clone(), spare_keycodes: spare_keys.keycodes() };
        self.sleeper.entrust(&duty, &[connection.stream().as_fd()]);
        let outbox = Outbox::default();
        Ok(Session {
            connection,
            root,
            keyboards,
            outbox,
            spare_keys,
            pressed_again: Vec::new(),
            news: Vec::new(),
            failure: None,
        })
    }

    fn with(&mut self, work: impl FnOnce(&mut Session) -> XResult<()>) {
        if let Some(session) = &mut self.session
            && let Err(failure) = work(session)
        {
            session.failure.get_or_insert(failure);
        }
    }
}

impl KeyPort for Port {
    fn waker(&self) -> Waker {
        self.sleeper.waker()
    }

    fn open(&mut self, wishes: Wishes) -> Result<()> {
        if self.session.is_none() {
            self.session = Some(self.start(wishes.clone())?);
        }
        self.with(|session| session.wish(wishes));
        Ok(())
    }

    fn release_all(&mut self) {
        self.with(Session::release_all);
    }

    fn close(&mut self) {
        let Some(mut session) = self.session.take() else { return };
        let tidied = session.release_all().and_then(|()| {
            session.let_go_of_all()?;
            spare_keys::clear(&session.connection, &session.spare_keys.keycodes())?;
            Ok(session.connection.sync()?)
        });
        // If the connection broke with a key down, only another one can release it.
        if tidied.is_err() {
            release_keys(&self.display, &session.spare_keys.keycodes());
        }
        self.sleeper.dismiss_watchdog();
    }

    fn wait(&mut self, timeout: Option<Duration>, input: &mut Vec<PortEvent>) -> Result<()> {
        match &mut self.session {
            Some(session) => session.wait(&self.sleeper, timeout, input).map_err(failed)?,
            None => self.sleeper.sleep(&[], timeout, &[]),
        }
        Ok(())
    }

    fn send(&mut self, output: Output) {
        self.with(|session| session.send(output));
    }

    fn catch_up(&mut self) {
        self.with(|session| Ok(session.connection.sync()?));
    }

    fn has_room(&self) -> bool {
        self.session.as_ref().is_none_or(|session| session.outbox.is_empty())
    }

    fn start_text(&mut self, text: &Arc<str>, is_in_layout: bool) -> TextRoute {
        if !is_in_layout
            && self.session.as_ref().is_some_and(|it| it.spare_keys.keycodes().is_empty())
        {
            return TextRoute::None;
        }
        self.with(|session| session.start_text(text));
        TextRoute::KeysFirst
    }

    fn set_aside_held_keys(&mut self, are_aside: bool) {
        self.with(if are_aside {
            Session::lift_held_keys
        } else {
            Session::restore_held_modifiers
        });
    }
}

impl Session {
    fn wait(
        &mut self,
        sleeper: &Sleeper,
        timeout: Option<Duration>,
        input: &mut Vec<PortEvent>,
    ) -> XResult<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        self.connection.flush()?;
        let mut next = self.connection.poll_for_event()?;
        if next.is_none() && self.news.is_empty() {
            sleeper.sleep(
                &[self.connection.stream().as_fd()],
                timeout,
                &[self.spare_keys.deadline()],
            );
            next = self.connection.poll_for_event()?;
        } else {
            sleeper.show_life();
        }
        while let Some(event) = next {
            match self.handle(event) {
                // It was about a device that has just gone.
                Err(ReplyOrIdError::X11Error(_)) => {}
                outcome => outcome?,
            }
            // A key goes out before the next look for more.
            if !self.news.is_empty() {
                break;
            }
            next = self.connection.poll_for_event()?;
        }
        self.drain()?;
        input.append(&mut self.news);
        Ok(())
    }

    fn handle(&mut self, event: Event) -> XResult<()> {
        match event {
            Event::XinputKeyPress(key) => self.key(&key, true)?,
            Event::XinputKeyRelease(key) => self.key(&key, false)?,
            Event::XinputRawButtonPress(_) => self.news.push(PortEvent::PointerUsed),
            Event::XinputRawKeyRelease(release) => self.follow_release(&release)?,
            Event::XinputHierarchy(change) => self.follow_hotplug(&change)?,
            Event::XkbStateNotify(_) => self.share_locks()?,
            Event::XkbNewKeyboardNotify(change) => self.follow_keymap(change.device_id.into())?,
            Event::XkbMapNotify(change) if !self.spare_keys.explains(&change) => {
                self.follow_keymap(change.device_id.into())?
            }
            Event::XkbControlsNotify(_) => self.share_repeat_rate()?,
            Event::ClientMessage(message) => self.spare_keys.hear(&self.connection, &message)?,
            _ => {}
        }
        Ok(())
    }
}
