//! The store as the main thread uses it: changes go to a worker in order, and it tells of each.

use std::{
    cell::{Cell, RefCell},
    path::PathBuf,
    rc::{Rc, Weak},
    sync::{Arc, Mutex, PoisonError, mpsc},
    time::Duration,
};

use deskhand_core::{
    Error, Host, Registration, Result, Service, Signal,
    storage::{Storage, now},
    tasks::on_worker,
};

use crate::{
    ClipboardSettings, NO_CAPTURE,
    entry::{Content, Entry, Kind},
    store::{self, Outcome, Recorded, Shelf, Store},
};

pub struct History {
    pub host: Host,
    /// Entries have changed.
    pub changed: Signal,
    /// The user has copied something.
    pub copied: Signal,
    shelf: Arc<Mutex<Shelf>>,
    queue: Storage,
    unfinished: Cell<usize>,
    /// Why the last copy could not be kept.
    trouble: RefCell<Option<Error>>,
    _flushing: Registration,
}

impl Service for History {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new_cyclic(|me: &Weak<Self>| Self {
            host: host.clone(),
            changed: Signal::default(),
            copied: Signal::default(),
            shelf: Arc::new(Shelf::at(folder(host)).into()),
            queue: Storage::default(),
            unfinished: Cell::new(0),
            trouble: RefCell::default(),
            _flushing: host.ending.call(me, |history| history.queue.flush()),
        })
    }
}

fn folder(host: &Host) -> PathBuf {
    host.paths.data.join("clipboard")
}

pub fn seconds() -> i64 {
    now() as i64
}

impl History {
    pub fn settings(&self) -> Rc<ClipboardSettings> {
        self.host.config.get()
    }

    /// The config has an error, and the defaults may record or delete what the user meant not to.
    pub fn is_held_back(&self) -> bool {
        self.host.config.is_in_doubt::<ClipboardSettings>()
    }

    /// Why copies are not being recorded, and what to do.
    pub fn hindrance(&self) -> Option<String> {
        if !self.host.desktop.display.clipboard.can_follow() {
            return Some(format!("{NO_CAPTURE}. Use one that has XFixes or data-control"));
        }
        if self.is_held_back() {
            return Some(
                "Nothing is recorded while config.toml has an error. Run `deskhand check`".into(),
            );
        }
        self.trouble.borrow().as_ref().map(|error| error.message.clone())
    }

    /// A change is on its way to the disk.
    pub fn is_busy(&self) -> bool {
        self.unfinished.get() > 0
    }

    /// The file that shows it, or that it is.
    pub fn file_of(&self, entry: &Entry) -> Option<PathBuf> {
        let image = (entry.kind == Kind::Image).then(|| self.image_file(entry.id));
        image.or_else(|| entry.file().map(Into::into))
    }

    pub fn image_file(&self, id: i64) -> PathBuf {
        store::image_file(&folder(&self.host), id)
    }

    /// It does not wait for the changes that are queued.
    pub fn read<T: Default + Send + 'static, F: FnOnce(&Store) -> Outcome<T> + Send + 'static>(
        &self,
        work: F,
    ) -> impl Future<Output = Result<T>> + use<T, F> {
        let shelf = self.shelf.clone();
        let reading =
            on_worker(move || shelf.lock().unwrap_or_else(PoisonError::into_inner).with(work));
        async { reading.await? }
    }

    /// The same, blocking. It is `None` if that would take longer than `patience`.
    pub fn read_within<T: Default + Send + 'static>(
        &self,
        patience: Duration,
        work: impl FnOnce(&Store) -> Outcome<T> + Send + 'static,
    ) -> Option<T> {
        let (shelf, (tell, outcome)) = (self.shelf.clone(), mpsc::channel());
        drop(on_worker(move || {
            tell.send(shelf.lock().unwrap_or_else(PoisonError::into_inner).with(work))
        }));
        outcome.recv_timeout(patience).ok()?.ok()
    }

    pub async fn content(&self, id: i64) -> Result<Content> {
        self.read(move |store| store.content(id))
            .await?
            .ok_or_else(|| Error::failed("That entry has been deleted"))
    }

    pub async fn change<T: Default + Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Outcome<T> + Send + 'static,
    ) -> Result<T> {
        let outcome = self.in_order(|shelf| shelf.with(work)).await;
        self.changed.notify();
        outcome
    }

    /// Empty if it could not be kept, which the user is told once.
    pub async fn record(&self, contents: Vec<Content>, source: String) -> Vec<Recorded> {
        let record =
            move |shelf: &mut Shelf| shelf.add(|store| store.record(&contents, &source, seconds()));
        let outcome = self.in_order(record).await;
        let trouble = outcome.as_ref().err();
        if self.trouble.replace(trouble.cloned()).as_ref() != trouble {
            trouble.into_iter().for_each(|error| self.host.report(error));
        }
        self.changed.notify();
        self.copied.notify();
        outcome.unwrap_or_default()
    }

    /// For work that tells of its changes itself, if it makes any.
    pub async fn in_order<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Shelf) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        struct Unfinished<'a>(&'a Cell<usize>);
        impl Drop for Unfinished<'_> {
            fn drop(&mut self) {
                self.0.update(|count| count - 1);
            }
        }
        self.unfinished.update(|count| count + 1);
        let (_unfinished, shelf) = (Unfinished(&self.unfinished), self.shelf.clone());
        let done = self.queue.in_order(move || {
            let mut shelf = shelf.lock().unwrap_or_else(PoisonError::into_inner);
            (work(&mut shelf), shelf.news.take())
        });
        let (outcome, news) = done.await?;
        news.into_iter().for_each(|news| self.host.report(&Error::failed(news)));
        outcome
    }

    /// Gives the space of what has been deleted back, when that is worth it.
    pub fn compact(&self) {
        let shelf = self.shelf.clone();
        drop(self.queue.in_order(move || {
            let compacted =
                shelf.lock().unwrap_or_else(PoisonError::into_inner).with(Store::compact);
            compacted.unwrap_or_else(|error| tracing::warn!("{error}"));
        }));
    }
}
