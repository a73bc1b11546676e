//! The focus and the layout, for the key engine. Lockers are found by their process instead.

use std::sync::Arc;

use deskhand_desktop::{Event, Interest, KeyContext, KeyPort, Layout, Remapping, Result, Windows};
use deskhand_kernel::{Sleeper, focus_on, watchdog::Ward};

use super::{Port, typist::Typist};
use crate::{State, Wayland, helper};

impl Remapping for Wayland {
    fn port(&self) -> Result<Box<dyn KeyPort>> {
        self.kernel_port(Ward::KeyThread)
    }

    fn typist(&self) -> Result<Box<dyn KeyPort>> {
        let (state, socket) = (self.state.borrow(), self.socket.clone());
        let sleeper = || Sleeper::new(self.sleeper.watchdog(), Ward::Typist);
        match state.shell() {
            _ if state.globals.has_virtual_keyboards => {
                Ok(Box::new(Typist::new(socket, sleeper()?)))
            }
            Some(shell) => Ok(Box::new(helper::Typist::new(shell, socket, sleeper()?))),
            None => self.kernel_port(Ward::Typist),
        }
    }

    fn make_way(&self) -> Arc<Layout> {
        self.state.borrow_mut().settle_catch();
        let has_own_keymap = self.state.borrow().globals.has_virtual_keyboards;
        if has_own_keymap { Arc::default() } else { self.context().layout }
    }

    fn follow(&self, interest: Interest) {
        self.state.borrow_mut().interest = interest;
    }

    fn context(&self) -> KeyContext {
        let focus = self.list().into_iter().find(|window| Some(window.id) == self.focused());
        let state = &mut *self.state.borrow_mut();
        // A client is told of the active layout only while it has the keyboard.
        let group = state.sway.as_mut().map(|sway| sway.active_layout());
        let group = group.or(state.helper.as_ref().map(|helper| helper.layout)).unwrap_or(0);
        KeyContext {
            focus: focus.map(focus_on),
            palette_has_keyboard: state.keys.has_focus,
            looks_locked: false,
            layout: state.keys.real_layouts.get(group).cloned().unwrap_or_default(),
        }
    }
}

impl Wayland {
    fn kernel_port(&self, ward: Ward) -> Result<Box<dyn KeyPort>> {
        Ok(Box::new(Port {
            socket: self.socket.clone(),
            sway_socket: self.state.borrow().sway.as_ref().map(|sway| sway.socket.clone()),
            sleeper: Sleeper::new(self.sleeper.watchdog(), ward)?,
            session: None,
        }))
    }
}

impl State {
    /// `is_for` is the least interest that wants to hear of it.
    pub fn key_context_changed(&mut self, is_for: Interest) {
        if self.interest >= is_for && !self.events.contains(&Event::KeyContextChanged) {
            self.events.push(Event::KeyContextChanged);
        }
    }
}
