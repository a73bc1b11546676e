//! The keys on their way to apps: adding our own, and hearing of keywords among the user's.
//!
//! While the key engine runs, it attaches itself here and ours join its stream, so that remapping and
//! typing never fight. At other times a `typist` sends them.

mod script;
mod typist;

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::{Rc, Weak},
    sync::Arc,
    time::Duration,
};

use async_channel::Sender;
use deskhand_core::{Error, Host, Registration, Result, Service, Signal};
use deskhand_desktop::Focus;
use deskhand_key_engine::{Found, Keywords, Step, Stroke};

pub use self::script::{KeyScript, ScriptDeed, ScriptRules, SimulatedScript};
use self::typist::Typist;
use crate::AppList;

/// Only an engine that has died takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) fn untypable() -> Error {
    Error::failed("The keyboard layout has no keys for that text")
}

/// The key engine, as this service sees it.
pub trait RunningEngine {
    /// Whether it takes keys to send now. An error if nothing may be typed at all.
    fn takes_keys(&self) -> Result<bool>;
    /// [`KeyStream::inserted`] is to be called with `number`.
    fn insert(&self, steps: Vec<Step>, turn: Option<u32>, number: u32);
    fn end_turn(&self, turn: u32);
    /// Sends keys through the tables.
    fn replay(&self, steps: Vec<Step>);
    fn send_late(&self, stroke: Stroke);
}

pub struct Listener {
    pub keywords: Arc<Keywords>,
    pub excluded_apps: AppList,
    pub heard: Box<dyn Fn(Found, Turn)>,
}

pub struct KeyStream {
    host: Host,
    me: Weak<Self>,
    engine: RefCell<Option<Weak<dyn RunningEngine>>>,
    listener: RefCell<Weak<Listener>>,
    /// There are other keywords to listen for, or none.
    pub listener_changed: Signal,
    script: RefCell<Option<Weak<dyn KeyScript>>>,
    /// It has other rules, or would judge the situation otherwise.
    pub script_changed: Signal,
    awaited: RefCell<HashMap<u32, Sender<Option<Turn>>>>,
    insertions: Cell<u32>,
    typist: RefCell<Option<Typist>>,
    /// What lets go of the keys that it holds, of which the engine knows nothing.
    typists_releases: RefCell<Vec<Step>>,
}

/// A place in the stream at which more can be sent. The user's typing waits a moment behind it, or
/// until it is dropped.
pub struct Turn {
    stream: Weak<KeyStream>,
    ticket: u32,
}

impl Drop for Turn {
    fn drop(&mut self) {
        if let Some(engine) = self.stream.upgrade().and_then(|stream| stream.engine()) {
            engine.end_turn(self.ticket);
        }
    }
}

impl Service for KeyStream {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new_cyclic(|me| Self {
            host: host.clone(),
            me: me.clone(),
            engine: RefCell::default(),
            listener: RefCell::default(),
            listener_changed: Signal::default(),
            script: RefCell::default(),
            script_changed: Signal::default(),
            awaited: RefCell::default(),
            insertions: Cell::new(0),
            typist: RefCell::default(),
            typists_releases: RefCell::default(),
        })
    }
}

impl KeyStream {
    /// Returns once the keys are out. It fails as cancelled if the user has gone on since `turn`.
    pub async fn send(&self, steps: Vec<Step>, turn: Option<Turn>) -> Result<Option<Turn>> {
        let engine = self.engine();
        let takes_keys = engine.as_ref().map_or(Ok(false), |engine| engine.takes_keys())?;
        let Some(engine) = engine.filter(|_| takes_keys) else {
            if turn.is_some() {
                return Err(Error::cancelled());
            }
            steps.iter().for_each(|step| step.note_in(&mut self.typists_releases.borrow_mut()));
            return Typist::send(&self.host, &self.typist, steps).await.map(|()| None);
        };
        if let Some(releases) = Some(self.typists_releases.take()).filter(|it| !it.is_empty()) {
            Typist::send(&self.host, &self.typist, releases).await?;
        }
        let (number, (reply, answer)) = (self.insertions.get(), async_channel::bounded(1));
        self.insertions.set(number.wrapping_add(1));
        self.awaited.borrow_mut().insert(number, reply);
        engine.insert(steps, turn.as_ref().map(|turn| turn.ticket), number);
        let next = self.host.tasks.within(PATIENCE, answer.recv()).await.and_then(|it| it.ok()?);
        self.awaited.borrow_mut().remove(&number);
        next.map(Some).ok_or_else(Error::cancelled)
    }

    /// Replaces the last listener.
    pub fn listen(&self, listener: Listener) -> Registration {
        let (listener, me) = (Rc::new(listener), self.me.clone());
        self.listener.replace(Rc::downgrade(&listener));
        self.listener_changed.notify();
        Registration::on_drop(move || {
            drop(listener);
            me.upgrade().iter().for_each(|stream| stream.listener_changed.notify());
        })
    }

    fn engine(&self) -> Option<Rc<dyn RunningEngine>> {
        self.engine.borrow().as_ref()?.upgrade()
    }
}

/// The key engine's side.
impl KeyStream {
    pub fn attach(&self, engine: Weak<dyn RunningEngine>) {
        self.engine.replace(Some(engine));
    }

    pub fn has_listener(&self) -> bool {
        self.listener.borrow().strong_count() > 0
    }

    pub fn keywords_for(&self, focus: &Focus) -> Option<Arc<Keywords>> {
        let listener = self.listener.borrow().upgrade()?;
        (!listener.excluded_apps.has(focus)).then(|| listener.keywords.clone())
    }

    pub fn turn(&self, ticket: u32) -> Turn {
        Turn { stream: self.me.clone(), ticket }
    }

    pub fn keyword_typed(&self, found: Found, turn: Turn) {
        let listener = self.listener.borrow().upgrade();
        if let Some(listener) = listener {
            (listener.heard)(found, turn);
        }
    }

    /// With no turn if it was overtaken.
    pub fn inserted(&self, number: u32, turn: Option<Turn>) {
        let reply = self.awaited.borrow_mut().remove(&number);
        let _asker_gone = reply.map(|reply| reply.try_send(turn));
    }
}
