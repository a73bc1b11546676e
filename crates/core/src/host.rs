use std::{
    any::{Any, TypeId},
    cell::{OnceCell, RefCell},
    collections::HashMap,
    ops::Deref,
    panic::AssertUnwindSafe,
    rc::{Rc, Weak},
};

use async_channel::{Receiver, WeakSender};
use deskhand_desktop::{Desktop, Event, Look, Offer};
use futures_lite::FutureExt;

use crate::{
    Broadcast, Error, ErrorKind, Events, Registration, Result, Signal,
    command::Registry,
    config::Config,
    palette::{Notice, Palette, Question},
    paths::Paths,
    provider::Provider,
    signal::Roster,
    storage::Storage,
    tasks::Tasks,
};

/// A feature's handle on the running program. It is cheap to clone, and stays on the main thread.
#[derive(Clone)]
pub struct Host(Rc<Shared>);

pub struct Shared {
    pub desktop: Desktop,
    pub paths: Paths,
    pub config: Config,
    pub commands: Registry,
    pub storage: Storage,
    pub tasks: Tasks,
    pub events: Events,
    /// Other programs' windows have changed while the palette is open.
    pub windows_changed: Signal,
    /// The palette is opening, and has not drawn yet.
    pub palette_shown: Signal,
    pub look_changed: Signal,
    pub key_context_changed: Signal,
    /// Each event, for what has surfaces or windows of its own to look after.
    pub desktop_events: Broadcast<Event>,
    /// All events so far are handled, so it is time to draw.
    pub resting: Signal,
    /// The program is about to exit.
    pub ending: Signal,
    look: RefCell<Look>,
    pub(crate) providers: Roster<dyn Provider>,
    palette: OnceCell<Rc<dyn Palette>>,
    services: RefCell<HashMap<TypeId, Weak<dyn Any>>>,
    /// Each holder of a [`Host::loading`] keeps this channel open.
    loading: RefCell<Option<(WeakSender<()>, Receiver<()>)>>,
}

/// Something that features share. It starts with its first user and ends with its last.
pub trait Service: 'static {
    fn start(host: &Host) -> Rc<Self>;
}

impl Deref for Host {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Host {
    /// Nothing is loaded or started yet. [`attach`](Self::attach) comes next.
    pub fn new(desktop: Desktop, paths: Paths, config: Config) -> Self {
        Self(Rc::new(Shared {
            tasks: Tasks::new(desktop.display.connection.waker()),
            desktop,
            paths,
            config,
            commands: Registry::default(),
            storage: Storage::default(),
            events: Events::default(),
            windows_changed: Signal::default(),
            palette_shown: Signal::default(),
            look_changed: Signal::default(),
            key_context_changed: Signal::default(),
            desktop_events: Broadcast::default(),
            resting: Signal::default(),
            ending: Signal::default(),
            look: RefCell::default(),
            providers: Roster::default(),
            palette: OnceCell::new(),
            services: RefCell::default(),
            loading: RefCell::default(),
        }))
    }

    pub fn attach(&self, palette: Rc<dyn Palette>) {
        self.palette.get_or_init(|| palette);
    }

    pub fn palette(&self) -> &dyn Palette {
        self.palette.get().expect("the palette is attached before any feature starts").as_ref()
    }

    /// The desktop's colour scheme and icon theme.
    pub fn look(&self) -> Look {
        self.look.borrow().clone()
    }

    pub fn set_look(&self, look: Look) {
        if self.look.replace(look.clone()) != look {
            self.look_changed.notify();
        }
    }

    pub fn service<S: Service>(&self) -> Rc<S> {
        let running = self.services.borrow().get(&TypeId::of::<S>()).and_then(Weak::upgrade);
        running.and_then(|service| service.downcast().ok()).unwrap_or_else(|| {
            let service = S::start(self);
            let weak: Weak<S> = Rc::downgrade(&service);
            self.services.borrow_mut().insert(TypeId::of::<S>(), weak);
            service
        })
    }

    pub fn providers(&self) -> Vec<Rc<dyn Provider>> {
        self.providers.members()
    }

    /// Says that commands are still on their way. Calls that need them wait until it is dropped.
    pub fn loading(&self) -> Registration {
        let mut loading = self.0.loading.borrow_mut();
        let open = loading.as_ref().and_then(|(sender, _)| sender.upgrade());
        Registration::keeping(open.unwrap_or_else(|| {
            let (sender, receiver) = async_channel::bounded(1);
            *loading = Some((sender.downgrade(), receiver));
            sender
        }))
    }

    pub fn is_loading(&self) -> bool {
        self.0.loading.borrow().as_ref().is_some_and(|(_, receiver)| !receiver.is_closed())
    }

    pub async fn loaded(&self) {
        let receiver = self.0.loading.borrow().as_ref().map(|(_, receiver)| receiver.clone());
        if let Some(receiver) = receiver {
            let _closed = receiver.recv().await;
        }
    }

    /// Runs something that the user asked for and nobody awaits. A failure is shown on screen.
    pub fn perform<T>(&self, work: impl Future<Output = Result<T>> + 'static) {
        let host = self.clone();
        let task = self.tasks.spawn(async move {
            let outcome = AssertUnwindSafe(work).catch_unwind().await;
            if let Err(error) = outcome.unwrap_or_else(|_| Err(Error::fault("The action"))) {
                host.report(&error);
            }
        });
        task.detach();
    }

    /// Puts `offer` on the clipboard, hides the palette and says so.
    pub fn copy(&self, offer: Offer) -> Result<()> {
        self.desktop.display.clipboard.set(offer)?;
        self.palette().hide();
        self.palette().notify(Notice::success("Copied"));
        Ok(())
    }

    /// Asks before something that cannot be taken back, and fails as cancelled unless told to go on.
    pub async fn confirm(&self, title: String, body: &str, verb: &str) -> Result<()> {
        let answers = vec!["Cancel".into(), verb.into()];
        let answer = self.palette().ask(Question { title, body: body.into(), answers, default: 1 });
        (answer.await == Some(1)).then_some(()).ok_or_else(Error::cancelled)
    }

    pub fn report(&self, error: &Error) {
        if error.kind != ErrorKind::Cancelled {
            tracing::warn!("{error}");
            self.palette().notify(Notice::failure(&error.message));
        }
    }
}
