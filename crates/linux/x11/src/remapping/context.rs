//! The focus, the layout and the lock, followed only while the key engine runs.

use std::time::Instant;

use deskhand_desktop::{Event, Interest, KeyContext, KeyPort, Remapping, Result};
use deskhand_kernel::{Sleeper, focus_on, watchdog::Ward};
use x11rb::protocol::{
    Event as XEvent,
    xkb::StatePart,
    xproto::{AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, EventMask, Window},
};

use super::{Port, locker::Locker};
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
        let sleeper = Sleeper::new(self.sleeper.watchdog(), Ward::KeyThread)?;
        Ok(Box::new(Port { display: self.display.clone(), sleeper, session: None }))
    }

    fn follow(&self, interest: Interest) {
        self.following.borrow_mut().interest = interest;
        let windows = if interest == Interest::Nothing {
            EventMask::NO_EVENT
        } else {
            EventMask::SUBSTRUCTURE_NOTIFY | EventMask::FOCUS_CHANGE
        };
        // The next `wait` reports a lost display.
        let _ = self.listen(self.server.root, EventMask::PROPERTY_CHANGE | windows);
        let _ = self.follow_state(self.palette().is_some()).and(self.follow_title());
        self.following.borrow_mut().locker = Locker::default();
        if interest != Interest::Nothing {
            self.following.borrow_mut().locker.look(&self.server);
        }
    }

    /// Its round trip also shows that the server has moved the focus as we last asked.
    fn context(&self) -> KeyContext {
        KeyContext {
            focus: self.active_window().map(focus_on),
            palette_has_keyboard: self.palette().is_some_and(|palette| palette.is_mapped),
            looks_locked: self.following.borrow().locker.is_there,
            layout: self.layout().unwrap_or_default().into(),
        }
    }
}

impl X11 {
    pub fn key_context_changed(&self) {
        let is_told = self.events.borrow().contains(&Event::KeyContextChanged);
        if self.following.borrow().interest != Interest::Nothing && !is_told {
            self.emit(Event::KeyContextChanged);
        }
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
        if following.interest == Interest::Nothing {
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
            XEvent::PropertyNotify(it) if it.window != server.root && titles.contains(&it.atom) => {
            }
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
        if before != wanted {
            before.map_or(Ok(()), |window| self.listen(window, EventMask::NO_EVENT))?;
            wanted.map_or(Ok(()), |window| self.listen(window, EventMask::PROPERTY_CHANGE))?;
        }
        Ok(())
    }

    fn listen(&self, window: Window, events: EventMask) -> XResult<()> {
        let wishes = ChangeWindowAttributesAux::new().event_mask(events);
        self.server.connection.change_window_attributes(window, &wishes)?;
        Ok(())
    }
}
