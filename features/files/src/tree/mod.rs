//! The names under one folder. It is brought up to date when asked, and sleeps in between while the
//! watcher collects which folders have changed. Every call blocks.

mod rules;
mod shelf;
mod snapshot;
#[cfg(test)]
mod tests;
mod walk;

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use deskhand_desktop::{Files, FolderNews, FolderWatcher};

pub use self::{rules::Rules, snapshot::Snapshot};
use self::{
    shelf::Shelf,
    walk::{Doubt, Errand, Walk},
};

/// A long walk shows what it has after this time, and then after twice as long each time.
const FIRST_SLICE: Duration = Duration::from_millis(400);

pub struct Tree {
    root: PathBuf,
    /// Where the index is kept.
    file: PathBuf,
    files: Arc<dyn Files>,
    /// `None` until the first refresh.
    rules: Option<Arc<Rules>>,
    watcher: Option<Arc<dyn FolderWatcher>>,
    /// Folders below the root where another mount or scope begins, and whether they are entered.
    borders: BTreeMap<Vec<u8>, bool>,
    snapshot: Snapshot,
}

/// Who hears how a refresh goes.
pub struct Audience<'a> {
    /// It counts up with each name that is read or confirmed.
    pub progress: &'a AtomicUsize,
    pub publish: &'a dyn Fn(&Snapshot),
}

impl Tree {
    pub fn new(root: PathBuf, file: PathBuf, files: Arc<dyn Files>) -> Self {
        let (rules, watcher, borders, snapshot) = Default::default();
        Self { root, file, files, rules, watcher, borders, snapshot }
    }

    pub fn watcher(&self) -> Option<Arc<dyn FolderWatcher>> {
        self.watcher.clone()
    }

    /// It fails, and holds nothing, if the root cannot be read.
    pub fn refresh(&mut self, rules: &Arc<Rules>, audience: &Audience) -> std::io::Result<()> {
        let real_root =
            fs::read_dir(&self.root).and_then(|_| self.root.canonicalize()).inspect_err(|_| {
                // Its file stays, for when a disk is plugged in again.
                (self.rules, self.watcher) = (None, None);
                (audience.publish)(&Snapshot::default());
            })?;
        let is_new =
            self.rules.as_ref().is_none_or(|own| {
                (own.digest, own.scopes.len()) != (rules.digest, rules.scopes.len())
            }) || self.snapshot.open().is_none();
        if is_new {
            self.watcher = None;
            self.watcher = self.files.watcher();
            self.snapshot =
                Shelf::load(&self.file, rules.digest).map(Snapshot::of).unwrap_or_default();
            self.rules = Some(rules.clone());
            (audience.publish)(&self.snapshot);
        }
        let (borders, is_local) = self.find_borders(&real_root, rules);
        let news = self.watcher.as_ref().map(|it| it.take_news()).unwrap_or_default();
        let doubts_all = is_new || news.is_incomplete || borders != self.borders;
        let doubts = if doubts_all { BTreeMap::new() } else { self.doubts(&news) };
        self.borders = borders;

        // The other half of the watches is left to other programs.
        let watcher = self.watcher.as_deref().filter(|_| is_local);
        let allowance = watcher.map_or(0, |it| it.limit() / 2 / rules.scopes.len().max(1));
        let walk = Walk {
            root: &self.root,
            rules,
            files: &*self.files,
            borders: &self.borders,
            doubts,
            watcher,
            spare_watches: AtomicUsize::new(0),
            progress: audience.progress,
            types: Default::default(),
        };
        let (mut errands, mut slice) = (vec![Errand { path: Vec::new(), doubts_all }], FIRST_SLICE);
        while !errands.is_empty() {
            let Some(known) = self.snapshot.open() else { break };
            walk.spare_watches
                .store(allowance.saturating_sub(self.snapshot.watches().count()), Relaxed);
            let visits = walk.run(&mut errands, &known, Instant::now() + slice);
            let Some((next, mut dropped)) = known.after(visits) else { continue };
            drop(known);
            // A folder that has moved has the same watch at its new place.
            if let Some(watcher) = self.watcher.as_ref().filter(|_| !dropped.is_empty()) {
                next.watches().for_each(|id| _ = dropped.remove(&id));
                dropped.into_iter().for_each(|id| watcher.remove(id));
            }
            (self.snapshot, slice) = (next, slice * 2);
            (audience.publish)(&self.snapshot);
        }
        if let Some(saved) = self.snapshot.save_if_due(&self.file, rules.digest) {
            self.snapshot = saved;
            (audience.publish)(&self.snapshot);
        }
        Ok(())
    }

    /// And whether the root itself is on a local disk.
    fn find_borders(&self, real_root: &Path, rules: &Rules) -> (BTreeMap<Vec<u8>, bool>, bool) {
        let mounts = self.files.mounts();
        let own = mounts
            .iter()
            .filter(|it| real_root.starts_with(&it.point))
            .max_by_key(|it| it.point.as_os_str().len());
        let below = |path: &Path, root: &Path| {
            let rest = path.strip_prefix(root).ok().filter(|it| !it.as_os_str().is_empty())?;
            Some([rest.as_os_str().as_bytes(), b"/"].concat())
        };
        let of_mounts =
            mounts.iter().filter_map(|it| Some((below(&it.point, real_root)?, it.is_local)));
        let of_scopes = rules.scopes.iter().filter_map(|it| Some((below(it, &self.root)?, false)));
        (of_mounts.chain(of_scopes).collect(), own.is_none_or(|it| it.is_local))
    }

    fn doubts(&self, news: &FolderNews) -> BTreeMap<Vec<u8>, Doubt> {
        let has = |ids: &HashSet<_>, id| !ids.is_empty() && ids.contains(&id);
        let Some(known) = self.snapshot.open() else { return BTreeMap::new() };
        known.paths_where(|watch| match watch {
            None => Some(Doubt::Unwatched),
            Some(id) if has(&news.displaced, id) => Some(Doubt::Displaced),
            Some(id) => has(&news.changed, id).then_some(Doubt::Changed),
        })
    }
}
