//! Lists that a feature adds to, and that forget it when it is switched off.

use std::{
    any::Any,
    cell::RefCell,
    rc::{Rc, Weak},
};

/// Keeps something registered until it is dropped.
#[must_use = "dropping a registration ends it"]
pub struct Registration {
    _kept: Box<dyn Any>,
}

impl Registration {
    pub fn keeping(value: impl Any) -> Self {
        Self { _kept: Box::new(value) }
    }

    pub fn on_drop(undo: impl FnOnce() + 'static) -> Self {
        struct Undo(Option<Box<dyn FnOnce()>>);
        impl Drop for Undo {
            fn drop(&mut self) {
                if let Some(undo) = self.0.take() {
                    undo();
                }
            }
        }
        Self::keeping(Undo(Some(Box::new(undo))))
    }
}

/// Members in the order that they were added.
pub(crate) struct Roster<T: ?Sized>(RefCell<Vec<Weak<T>>>);

impl<T: ?Sized> Default for Roster<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: ?Sized + 'static> Roster<T> {
    pub fn add(&self, member: Rc<T>) -> Registration {
        let mut members = self.0.borrow_mut();
        members.retain(|member| member.strong_count() > 0);
        members.push(Rc::downgrade(&member));
        Registration::keeping(member)
    }

    /// A copy, so that a member may add or remove others while it is called.
    pub fn members(&self) -> Vec<Rc<T>> {
        self.0.borrow().iter().filter_map(Weak::upgrade).collect()
    }
}

/// As a [`Signal`], with the news itself.
pub struct Broadcast<T>(Roster<dyn Fn(&T)>);

impl<T> Default for Broadcast<T> {
    fn default() -> Self {
        Self(Roster::default())
    }
}

impl<T: 'static> Broadcast<T> {
    pub fn subscribe(&self, hear: impl Fn(&T) + 'static) -> Registration {
        self.0.add(Rc::new(hear))
    }

    /// All news from now on, for as long as the registration is kept.
    pub fn listen(&self) -> (async_channel::Receiver<T>, Registration)
    where
        T: Clone,
    {
        let (tell, heard) = async_channel::unbounded();
        (heard, self.subscribe(move |news| drop(tell.try_send(news.clone()))))
    }

    pub fn send(&self, news: &T) {
        self.0.members().iter().for_each(|hear| hear(news));
    }
}

/// Tells subscribers on the main thread that something has changed.
#[derive(Default)]
pub struct Signal(Roster<dyn Fn()>);

impl Signal {
    pub fn subscribe(&self, changed: impl Fn() + 'static) -> Registration {
        self.0.add(Rc::new(changed))
    }

    /// For a subscriber that holds the registration itself.
    pub fn call<S: 'static>(&self, me: &Weak<S>, changed: fn(&S)) -> Registration {
        let me = me.clone();
        self.subscribe(move || me.upgrade().iter().for_each(|me| changed(me)))
    }

    pub fn notify(&self) {
        self.0.members().iter().for_each(|changed| changed());
    }
}
