//! A window manager that is as awkward as real ones: it may be late, refuse, round sizes, keep
//! dialogs with their owners, and pick a focus of its own.

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, VecDeque},
    rc::Rc,
};

use crate::*;

#[derive(Default)]
pub struct FakeDesk {
    /// Change it through [`change`](Self::change), so that there is news of it.
    pub now: RefCell<Survey>,
    pub tempers: RefCell<HashMap<WindowId, Temper>>,
    /// Writes wait for [`carry_out`](Self::carry_out).
    pub is_slow: Cell<bool>,
    /// Every write so far.
    pub written: RefCell<Vec<Write>>,
    pub has_begun: Cell<bool>,
    /// Each with the windows that were minimized when it was written. It restores no others.
    waiting: RefCell<VecDeque<(Write, Vec<WindowId>)>>,
    has_news: Cell<bool>,
}

/// What a window makes of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Temper {
    #[default]
    Obliging,
    /// As a terminal does, to cells of this size.
    Rounds(u32),
    AtLeast(u32),
    AtMost(u32),
    Immovable,
}

impl FakeDesk {
    pub fn change<T>(&self, change: impl FnOnce(&mut Survey) -> T) -> T {
        self.has_news.set(true);
        change(&mut self.now.borrow_mut())
    }

    pub fn change_client(&self, id: WindowId, change: impl FnOnce(&mut Client)) {
        self.change(|now| {
            let client = now.clients.iter_mut().find(|client| client.id == id);
            if let Some(client) = client {
                change(Rc::make_mut(client));
            }
            refocus(now);
        });
    }

    pub fn client(&self, id: WindowId) -> Option<Rc<Client>> {
        self.now.borrow().clients.iter().find(|client| client.id == id).cloned()
    }

    /// A dialog opens where its owner is, and only what is shown gets the focus.
    pub fn open(&self, mut client: Client) {
        let owner = client.owner.and_then(|owner| self.client(owner));
        if owner.is_some_and(|it| it.whereabouts == Whereabouts::Parked) && client.is_attached {
            client.whereabouts = Whereabouts::Parked;
        }
        self.change(|now| {
            if client.whereabouts == Whereabouts::Shown {
                now.focused = Some(client.id);
            }
            now.clients.push(client.into());
        });
    }

    pub fn close(&self, id: WindowId) {
        self.change(|now| {
            now.clients.retain(|client| client.id != id);
            for orphan in now.clients.iter_mut().filter(|client| client.owner == Some(id)) {
                let orphan = Rc::make_mut(orphan);
                (orphan.owner, orphan.is_attached) = (None, false);
            }
            refocus(now);
        });
    }

    pub fn take_news(&self) -> bool {
        self.has_news.take() && self.has_begun.get()
    }

    /// Handles up to so many of the writes that wait.
    pub fn carry_out(&self, count: usize) {
        for _ in 0..count {
            let Some((write, minimized)) = self.waiting.borrow_mut().pop_front() else { return };
            match write {
                Write::Show { window, frame, .. } => {
                    self.send_family(window, Whereabouts::Shown);
                    let temper = self.tempers.borrow().get(&window).copied().unwrap_or_default();
                    self.change_client(window, |client| {
                        if minimized.contains(&window) {
                            client.whereabouts = Whereabouts::Shown;
                        }
                        let temper = if client.is_fullscreen { Temper::Obliging } else { temper };
                        if let Some(frame) = frame.and_then(|frame| temper.makes_of(frame)) {
                            (client.frame, client.is_maximized) = (frame, false);
                        }
                    });
                }
                Write::Park(window) => self.send_family(window, Whereabouts::Parked),
                Write::SetState(window, state, is_on) => {
                    self.change_client(window, |it| match state {
                        WindowState::Tiled => {}
                        WindowState::Minimized => it.whereabouts = Whereabouts::Minimized,
                        WindowState::Maximized => it.is_maximized = is_on,
                        WindowState::Fullscreen => it.is_fullscreen = is_on,
                    })
                }
                Write::Detach(window) => self.change_client(window, |it| it.is_attached = false),
                Write::Focus(window) => {
                    let is_shown = self.client(window).is_some_and(|it| is_shown(&it));
                    self.change(|now| now.focused = is_shown.then_some(window).or(now.focused));
                }
                Write::Lift(_) | Write::Raise(_) => self.has_news.set(true),
                Write::FocusMonitor(_) => self.change(|now| now.focused = None),
                Write::WarpPointer(point) => self.change(|now| now.pointer = Some(point)),
            }
        }
    }

    fn send_family(&self, member: WindowId, to: Whereabouts) {
        let head = |mut id| {
            while let Some(owner) =
                self.client(id).filter(|it| it.is_attached).and_then(|it| it.owner)
            {
                id = owner;
            }
            id
        };
        let clients = self.now.borrow().clients.clone();
        for client in clients.iter().filter(|client| head(client.id) == head(member)) {
            if matches!(client.whereabouts, Whereabouts::Shown | Whereabouts::Parked) {
                self.change_client(client.id, |client| client.whereabouts = to);
            }
        }
        self.has_news.set(true);
    }
}

fn is_shown(client: &Client) -> bool {
    client.whereabouts == Whereabouts::Shown
}

/// When the focused window goes, the oldest one that is left gets the keyboard.
fn refocus(now: &mut Survey) {
    let mut shown = now.clients.iter().filter(|client| is_shown(client)).map(|client| client.id);
    if now.focused.is_some_and(|focused| !shown.clone().any(|id| id == focused)) {
        now.focused = shown.next();
    }
}

impl Temper {
    fn makes_of(self, frame: Rect) -> Option<Rect> {
        let side = |asked: u32| match self {
            Self::Obliging => Some(asked),
            Self::Rounds(cell) => Some((asked - asked % cell).max(cell)),
            Self::AtLeast(least) => Some(asked.max(least)),
            Self::AtMost(most) => Some(asked.min(most)),
            Self::Immovable => None,
        };
        Some(Rect { width: side(frame.width)?, height: side(frame.height)?, ..frame })
    }
}

impl Arranging for FakeDesk {
    fn can_arrange(&self) -> bool {
        true
    }

    fn display_name(&self) -> String {
        "fake".into()
    }

    fn begin(&self, _: Purpose) -> Result<()> {
        self.has_begun.set(true);
        Ok(())
    }

    fn has_leftovers(&self) -> bool {
        self.has_begun.get()
    }

    fn reports_moves(&self) -> bool {
        true
    }

    fn survey(&self) -> Result<Survey> {
        let mut now = self.now.borrow_mut();
        let summoned = now.summoned.take();
        Ok(Survey { is_busy: !self.waiting.borrow().is_empty(), summoned, ..now.clone() })
    }

    fn settle(&self) {
        self.carry_out(usize::MAX);
    }

    fn write(&self, writes: &[Write]) {
        self.written.borrow_mut().extend_from_slice(writes);
        let clients = self.now.borrow().clients.clone();
        let minimized =
            clients.iter().filter(|client| client.whereabouts == Whereabouts::Minimized);
        let minimized: Vec<_> = minimized.map(|client| client.id).collect();
        self.waiting.borrow_mut().extend(writes.iter().map(|it| (it.clone(), minimized.clone())));
        if !self.is_slow.get() {
            self.carry_out(usize::MAX);
        }
    }

    fn end(&self, _: &[(WindowId, Manner)]) {
        self.carry_out(usize::MAX);
        let clients = self.now.borrow().clients.clone();
        clients.iter().for_each(|client| self.send_family(client.id, Whereabouts::Shown));
        self.has_begun.set(false);
    }

    fn step_workspace(&self, _: isize) -> Result<bool> {
        Ok(false)
    }

    fn pointer(&self) -> Option<Point> {
        self.now.borrow().pointer
    }

    fn follow_pointer(&self, _: bool) {}
}
