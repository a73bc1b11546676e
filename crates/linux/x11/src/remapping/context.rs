//! The focus and the layout, followed only while the key engine runs, and the lock, which
//! arranging minds too.

use std::{sync::Arc, time::Instant};

use deskhand_desktop::{Change, Event, Interest, KeyContext, KeyPort, Layout, Remapping, Result};
use deskhand_kernel::{Sleeper, focus_on, watchdog::Ward};
use x11rb::protocol::{
    Event as XEvent,
    xkb::StatePart,
    xproto::{AtomEnum, ConnectionExt as _, EventMask, Window},
};

use super::{
    Port,
    locker::{Locker, is_grabbed},
};
use crate::{X11, server::XResult};

#[derive(Default)]
pub struct Following {
    pub interest: Interest,
    /// The window whose title we hear of.
    titled: Option<Window>,
    locker: Locker,
}

impl Remapping for X11 {
    fn port(&self) -> Result<Box<dyn KeyPort>> {
        self.port_for(Ward::KeyThread)
    }

    fn typist(&self) -> Result<Box<dyn KeyPort>> {
        self.port_for(Ward::Typist)
    }

    fn make_way(&self) -> Arc<Layout> {
        // The next `wait` reports a lost display.
        let _ = self.thaw_keyboard();
        self.layout().unwrap_or_default().into()
    }

    fn finds_locker(&self) -> bool {
        let (server, mut locker) = (&self.server, Locker::default());
        locker.look(server);
        locker.is_there && is_grabbed(&server.connection, server.helper).unwrap_or(false)
    }

    fn follow(&self, interest: Interest) {
        self.following.borrow_mut().interest = interest;
        // The next `wait` reports a lost display.
        let _ = self.listen_to_root();
        let _ = self.follow_state(self.palette().is_some()).and(self.follow_title());
    }

    /// Its round trip also shows that the server has moved the focus as we last asked.
    fn context(&self) -> KeyContext {
        KeyContext {
            focus: self.active_window().map(focus_on),
            palette_has_keyboard: self.palette().is_some_and(|palette| palette.is_mapped),
            looks_locked: self.looks_locked(),
            layout: self.layout().unwrap_or_default().into(),
        }
    }
}

impl X11 {
    fn port_for(&self, ward: Ward) -> Result<Box<dyn KeyPort>> {
        let sleeper = Sleeper::new(self.sleeper.watchdog(), ward)?;
        Ok(Box::new(Port { display: self.display.clone(), sleeper, session: None }))
    }

    pub fn key_context_changed(&self) {
        if self.following.borrow().interest != Interest::Nothing {
            self.emit_once(Event::KeyContextChanged);
        }
    }

    fn minds_lockers(&self) -> bool {
        self.following.borrow().interest != Interest::Nothing || self.is_arranging()
    }

    /// Hears of other programs' windows only while someone has a use for that.
    pub fn listen_to_root(&self) -> XResult<()> {
        let (mut events, mut locker) = (EventMask::PROPERTY_CHANGE, Locker::default());
        let minds_lockers = self.minds_lockers();
        if minds_lockers {
            events |= EventMask::SUBSTRUCTURE_NOTIFY | EventMask::FOCUS_CHANGE;
        }
        self.server.listen(self.server.root, events)?;
        if minds_lockers {
            locker.look(&self.server);
        }
        self.following.borrow_mut().locker = locker;
        Ok(())
    }

    /// The window whose title is followed.
    pub fn titled(&self) -> Option<Window> {
        self.following.borrow().titled
    }

    pub fn looks_locked(&self) -> bool {
        self.following.borrow().locker.is_there
    }

    pub fn locker_deadline(&self) -> Option<Instant> {
        self.following.borrow().locker.deadline()
    }

    pub fn expire_locker(&self) {
        if self.locker_deadline().is_some_and(|at| at <= Instant::now()) {
            self.look_for_locker();
        }
    }

    /// Sees each event after the module that it is for.
    pub fn follow_key_context(&self, event: &XEvent) -> XResult<()> {
        let (server, following) = (&self.server, self.following.borrow());
        if !self.minds_lockers() {
            return Ok(());
        }
        let size_of = |window| {
            let size = server.connection.get_geometry(window).ok()?.reply().ok()?;
            Some((size.width, size.height))
        };
        let may_be_locker = match event {
            XEvent::MapNotify(it) => {
                following.locker.minds(|| it.override_redirect.then(|| size_of(it.window))?)
            }
            XEvent::ConfigureNotify(it) => {
                following.locker.minds(|| it.override_redirect.then_some((it.width, it.height)))
            }
            XEvent::UnmapNotify(_) | XEvent::FocusIn(_) | XEvent::FocusOut(_) => {
                following.locker.minds(|| None)
            }
            _ => false,
        };
        let titled = following.titled;
        drop(following);
        if may_be_locker {
            self.look_for_locker();
        }
        let titles =
            [server.atoms._NET_WM_NAME, AtomEnum::WM_NAME.into(), AtomEnum::WM_CLASS.into()];
        match event {
            XEvent::PropertyNotify(it) if it.atom == server.atoms._NET_ACTIVE_WINDOW => {
                self.follow_title()?
            }
            XEvent::PropertyNotify(it)
                if Some(it.window) == titled && titles.contains(&it.atom) => {}
            XEvent::XkbStateNotify(it) if it.changed.contains(StatePart::GROUP_STATE) => {}
            XEvent::XkbNewKeyboardNotify(_) | XEvent::XkbMapNotify(_) => {}
            _ => return Ok(()),
        }
        self.key_context_changed();
        Ok(())
    }

    fn look_for_locker(&self) {
        let mut following = self.following.borrow_mut();
        let before = following.locker.is_there;
        following.locker.look(&self.server);
        let has_changed = following.locker.is_there != before;
        drop(following);
        if has_changed {
            self.key_context_changed();
            self.emit_once(Event::DeskChanged(Change::Any));
        }
    }

    fn follow_title(&self) -> XResult<()> {
        let mut following = self.following.borrow_mut();
        let wanted = self
            .recent
            .borrow()
            .active
            .filter(|_| following.interest == Interest::ContextAndTitles);
        let before = std::mem::replace(&mut following.titled, wanted);
        // A window that is arranged tells of its title already, and of more.
        let listen = |window: Option<Window>, events| {
            let window = window.filter(|it| before != wanted && !self.is_tracked(*it));
            window.map_or(Ok(()), |window| self.server.listen(window, events))
        };
        listen(before, EventMask::NO_EVENT).and(listen(wanted, EventMask::PROPERTY_CHANGE))
    }
}
