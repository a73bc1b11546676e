//! The scopes of the config, each with a tree that a worker of its own refreshes, so that one which
//! stalls holds up no other. Nothing is read or watched before the first search.

mod scope;
mod view;

use std::{
    cell::RefCell,
    fs,
    io::ErrorKind,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use deskhand_core::{Host, Result, Service, paths::from_home};
use deskhand_services::{digest, words};
use futures_lite::{FutureExt, future};

use self::scope::{Scope, State};
pub use self::view::{Found, View};
use crate::{FileSettings, tree::Rules};

/// A burst of changes is taken in at once.
const BURST: Duration = Duration::from_millis(150);

/// The ending of its files.
const FORMAT: &str = "v1";

pub struct Index {
    host: Host,
    scopes: RefCell<Vec<Rc<Scope>>>,
    rules: RefCell<Option<Arc<Rules>>>,
}

impl Service for Index {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new(Self { host: host.clone(), scopes: RefCell::default(), rules: RefCell::default() })
    }
}

impl Index {
    /// Starts to take in what has changed, in the config too. The palette is told as that goes on.
    pub fn refresh(&self) {
        let (settings, mut roots) = (self.host.config.get::<FileSettings>(), Vec::<PathBuf>::new());
        let written = settings.scopes.iter().map(|it| it.trim()).filter(|it| !it.is_empty());
        roots.extend(written.flat_map(from_home).map(|root| root.components().collect()));
        roots.sort();
        roots.dedup();
        let before = self.scopes.take();
        if self.rules.borrow().as_ref().is_none_or(|it| it.scopes != roots) {
            self.delete_files_but(&roots);
            self.host.palette().refresh();
        }
        let scope = |root: &PathBuf| {
            let kept = before.iter().find(|it| it.root == *root).cloned();
            kept.unwrap_or_else(|| Scope::new(&self.host, root.clone(), self.file_of(root)))
        };
        self.scopes.replace(roots.iter().map(scope).collect());
        let rules = Arc::new(Rules::new(roots, &settings.ignore));
        self.scopes.borrow().iter().for_each(|scope| scope.refresh(&rules));
        self.rules.replace(Some(rules));
    }

    /// Ends when all that has happened until now is in, but for scopes that have stalled.
    pub async fn catch_up(&self) -> Result<()> {
        self.refresh();
        let waits = Vec::from_iter(self.scopes.borrow().iter().map(Scope::caught_up));
        for wait in waits {
            wait.await;
        }
        Ok(())
    }

    /// Keeps it up to date while the palette shows, for as long as this is awaited.
    pub async fn follow(&self) {
        let (tell, cues) = async_channel::bounded(1);
        let cue = move || _ = tell.try_send(());
        let _following = [&self.host.config.changed, &self.host.palette_shown]
            .map(|it| it.subscribe(cue.clone()));
        for turn in 0.. {
            let mut scopes = self.scopes.borrow().clone();
            scopes.retain(|_| self.host.palette().is_visible());
            // A busy one does not keep the others waiting.
            let first = turn % scopes.len().max(1);
            scopes.rotate_left(first);
            let of_all = async { cues.recv().await.ok().and(None) }.boxed_local();
            let news = scopes.iter().map(|scope| async move {
                scope.has_news().await;
                Some(scope)
            });
            match news.fold(of_all, |any, news| future::or(any, news).boxed_local()).await {
                Some(scope) => {
                    self.host.tasks.sleep(BURST).await;
                    self.rules.borrow().iter().for_each(|rules| scope.refresh(rules));
                }
                None => self.refresh(),
            }
        }
    }

    pub fn view(&self) -> View {
        let scopes = self.scopes.borrow();
        let trees = scopes.iter().map(|it| (it.root.clone(), it.snapshot())).collect();
        View { trees, files: self.host.desktop.files.clone() }
    }

    /// It differs whenever the view does.
    pub fn version(&self) -> u64 {
        digest(&Vec::from_iter(self.scopes.borrow().iter().map(|it| (&it.root, it.version()))))
    }

    /// Rows that are about to change should not be acted on.
    pub fn is_settling(&self) -> bool {
        self.scopes.borrow().iter().any(|it| it.state() == State::Settling)
    }

    /// Why some files may not be found.
    pub fn remark(&self) -> Option<String> {
        let scopes = self.scopes.borrow();
        let progress = scopes.iter().filter_map(|it| {
            if let State::Reading(names) = it.state() { Some(names) } else { None }
        });
        let progress = progress
            .reduce(|a, b| a + b)
            .map(|names| format!("Indexing… {}", words::count(names, "name")));
        match Vec::from_iter(progress.into_iter().chain(self.faults())) {
            _ if scopes.is_empty() => {
                Some("No folders to search. Name some in `scopes` under [files]".into())
            }
            remarks => Some(remarks.join(". ")).filter(|it| !it.is_empty()),
        }
    }

    pub fn faults(&self) -> Vec<String> {
        let fault = |scope: &Rc<Scope>| {
            let fault = match scope.state() {
                State::Ready | State::Settling | State::Reading(_) => return None,
                State::Stalled => "does not answer".into(),
                State::Unreadable(ErrorKind::NotFound) => "is missing".into(),
                State::Unreadable(cause) => format!("cannot be read: {cause}"),
            };
            Some(format!("{} {fault}", words::place(&scope.root)))
        };
        self.scopes.borrow().iter().filter_map(fault).collect()
    }

    fn folder(&self) -> PathBuf {
        self.host.paths.cache.join("files")
    }

    fn file_of(&self, root: &Path) -> PathBuf {
        self.folder().join(format!("{:016x}.{FORMAT}", digest(root.as_os_str().as_bytes())))
    }

    /// The names in a folder that the user has taken out are not kept.
    fn delete_files_but(&self, roots: &[PathBuf]) {
        let (folder, kept) =
            (self.folder(), Vec::from_iter(roots.iter().map(|it| self.file_of(it))));
        drop(self.host.storage.in_order(move || {
            let files = fs::read_dir(folder).into_iter().flatten().flatten();
            // One that is being written is young, and has no ending yet.
            let is_left_over = |file: &fs::DirEntry| {
                let age = file.metadata().and_then(|it| it.modified()).map(|it| it.elapsed());
                file.path()
                    .extension()
                    .map_or(matches!(age, Ok(Ok(age)) if age.as_secs() > 60), |it| it == FORMAT)
            };
            let unwanted = files.filter(|it| !kept.contains(&it.path()) && is_left_over(it));
            unwanted.for_each(|file| drop(fs::remove_file(file.path())));
        }));
    }
}
