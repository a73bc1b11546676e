//! One tree, as the main thread sees it while a worker refreshes it.

use std::{
    cell::{Cell, RefCell},
    io,
    path::PathBuf,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use deskhand_core::{Broadcast, Host, tasks::on_worker};
use deskhand_desktop::FolderWatcher;

use crate::tree::{Audience, Rules, Snapshot, Tree};

/// How often the progress of a refresh is shown. One that takes less has none.
const TICK: Duration = Duration::from_millis(200);

/// Nobody waits for a refresh that has read no name for this long.
const STALL: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Ready,
    /// A refresh has just begun.
    Settling,
    /// With the number of names so far.
    Reading(usize),
    Stalled,
    Unreadable(io::ErrorKind),
}

pub struct Scope {
    host: Host,
    pub root: PathBuf,
    file: PathBuf,
    /// `None` while a worker has it.
    tree: RefCell<Option<Tree>>,
    /// The rules of a refresh that has been asked for and not begun.
    wanted: Cell<Option<Arc<Rules>>>,
    /// How many refreshes have begun, and how many have ended.
    rounds: Cell<(u64, u64)>,
    state: Cell<State>,
    changed: Broadcast<()>,
    watcher: RefCell<Option<Arc<dyn FolderWatcher>>>,
    snapshot: RefCell<(u64, Snapshot)>,
}

/// Taking down many watches takes a while.
impl Drop for Scope {
    fn drop(&mut self) {
        let parts = (self.watcher.take(), self.tree.take());
        drop(on_worker(move || drop(parts)));
    }
}

impl Scope {
    pub fn new(host: &Host, root: PathBuf, file: PathBuf) -> Rc<Self> {
        let (tree, wanted, rounds, changed, watcher, snapshot) = Default::default();
        let (host, state) = (host.clone(), Cell::new(State::Ready));
        Rc::new(Self { host, root, file, tree, wanted, rounds, state, changed, watcher, snapshot })
    }

    pub fn state(&self) -> State {
        self.state.get()
    }

    pub fn snapshot(&self) -> Snapshot {
        self.snapshot.borrow().1.clone()
    }

    pub fn version(&self) -> u64 {
        self.snapshot.borrow().0
    }

    pub fn refresh(self: &Rc<Self>, rules: &Arc<Rules>) {
        self.wanted.set(Some(rules.clone()));
        if !self.is_busy() {
            self.begin();
        }
    }

    /// Ends with the last refresh that has been asked for, or when one stalls.
    pub fn caught_up(self: &Rc<Self>) -> impl Future<Output = ()> + use<> {
        let wanted = self.wanted.take();
        let (me, last) = (self.clone(), self.rounds.get().0 + u64::from(wanted.is_some()));
        self.wanted.set(wanted);
        async move { me.until(|| me.rounds.get().1 >= last || me.state() == State::Stalled).await }
    }

    /// Ends once a refresh would have something to do.
    pub async fn has_news(&self) {
        self.until(|| !self.is_busy()).await;
        let watcher = self.watcher.borrow().clone();
        match watcher {
            Some(watcher) => watcher.has_news().await,
            None => std::future::pending().await,
        }
    }

    async fn until(&self, is_done: impl Fn() -> bool) {
        let (changes, _listening) = self.changed.listen();
        while !is_done() && changes.recv().await.is_ok() {}
    }

    fn is_busy(&self) -> bool {
        let (begun, ended) = self.rounds.get();
        begun > ended
    }

    fn begin(self: &Rc<Self>) {
        let Some(rules) = self.wanted.take() else { return };
        // The tree may want another, and the old one must then give its watches back.
        self.watcher.take();
        let files = self.host.desktop.files.clone();
        let mut tree = self
            .tree
            .take()
            .unwrap_or_else(|| Tree::new(self.root.clone(), self.file.clone(), files));
        let (progress, (publish, published)) =
            (Arc::new(AtomicUsize::new(0)), async_channel::unbounded());
        let counted = progress.clone();
        let done = on_worker(move || {
            let publish = move |snapshot: &Snapshot| _ = publish.try_send(snapshot.clone());
            (tree.refresh(&rules, &Audience { progress: &counted, publish: &publish }), tree)
        });
        self.rounds.update(|(begun, ended)| (begun + 1, ended));
        self.state.update(|state| if state == State::Ready { State::Settling } else { state });
        let me = self.clone();
        let follow = async move {
            let (mut names, mut moved) = (0, Instant::now());
            loop {
                let snapshot = match me.state() {
                    State::Stalled => Some(published.recv().await),
                    _ => me.host.tasks.within(TICK, published.recv()).await,
                };
                if std::mem::replace(&mut names, progress.load(Relaxed)) != names {
                    moved = Instant::now();
                }
                if snapshot.is_none() || me.state() == State::Stalled {
                    me.state.set(if moved.elapsed() < STALL {
                        State::Reading(names)
                    } else {
                        State::Stalled
                    });
                }
                match snapshot {
                    Some(Ok(snapshot)) => {
                        drop(me.snapshot.replace_with(|(version, _)| (*version + 1, snapshot)))
                    }
                    Some(Err(_)) => break,
                    None => {}
                }
                me.tell();
            }
            me.end(done.await.inspect_err(|error| me.host.report(error)).ok());
        };
        self.host.tasks.spawn(follow).detach();
    }

    /// With nothing after a panic, so that the next refresh starts anew.
    fn end(self: &Rc<Self>, outcome: Option<(io::Result<()>, Tree)>) {
        let (outcome, tree) = outcome.unzip();
        self.state.set(
            outcome.and_then(Result::err).map_or(State::Ready, |it| State::Unreadable(it.kind())),
        );
        self.watcher.replace(tree.as_ref().and_then(Tree::watcher));
        self.tree.replace(tree);
        self.rounds.update(|(begun, ended)| (begun, ended + 1));
        self.begin();
        self.tell();
    }

    fn tell(&self) {
        self.changed.send(&());
        if self.host.palette().is_visible() {
            self.host.palette().refresh();
        }
    }
}
