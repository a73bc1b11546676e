//! Whether the user is at the screen.

use std::{cell::Cell, rc::Rc};

use deskhand_core::{Host, Service, Signal, tasks::Task};
use deskhand_desktop::Presence;

pub struct Attendance {
    presence: Cell<Presence>,
    pub changed: Signal,
    _following: Task,
}

impl Service for Attendance {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new_cyclic(|me: &std::rc::Weak<Self>| {
            let me = me.clone();
            let hear = move |presence| {
                if let Some(me) = me.upgrade() {
                    me.presence.set(presence);
                    me.changed.notify();
                }
            };
            let _following = host.tasks.follow(|changed| host.desktop.login.watch(changed), hear);
            Self { presence: Cell::new(Presence::Away), changed: Signal::default(), _following }
        })
    }
}

impl Attendance {
    /// `Away` until the session has answered.
    pub fn presence(&self) -> Presence {
        self.presence.get()
    }
}
