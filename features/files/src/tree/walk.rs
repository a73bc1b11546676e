//! Goes down from the root to each folder that is new or in doubt, and lists it if it has changed.
//! No link is followed.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsStr,
    fs::{self, Metadata},
    ops::Bound,
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::Path,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Instant,
};

use deskhand_core::storage::now;
use deskhand_desktop::{FileKind, FileTypes, Files, FolderWatcher, WatchId};
use deskhand_search::{Folder, Listing, Stamp};

use super::{rules::Rules, snapshot::Reading};

const MOST_THREADS: usize = 8;

/// Progress is told within a folder too, so that a huge one is not taken for one that has stalled.
const NAMES_PER_REPORT: usize = 256;

/// The coarsest clock of a file system, in seconds. A folder that has changed within it may change
/// again and keep its times.
const TICK: u64 = 2;

/// A [`Stamp::change`] that proves nothing.
const UNSURE: u64 = 0;

#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// Its stamp tells.
    Unwatched,
    Changed,
    /// The watches below it may be on other folders than their paths lead to.
    Displaced,
}

pub struct Errand {
    pub path: Vec<u8>,
    /// All below it is in doubt too.
    pub doubts_all: bool,
}

/// What has changed about a folder.
pub struct Visit {
    pub path: Vec<u8>,
    pub watch: Option<WatchId>,
    pub listing: Option<Listing>,
    /// The paths of the folders that it no longer has.
    pub gone: Vec<Vec<u8>>,
}

pub struct Walk<'a> {
    pub root: &'a Path,
    pub rules: &'a Rules,
    pub files: &'a dyn Files,
    pub borders: &'a BTreeMap<Vec<u8>, bool>,
    pub doubts: BTreeMap<Vec<u8>, Doubt>,
    pub watcher: Option<&'a dyn FolderWatcher>,
    pub spare_watches: AtomicUsize,
    pub progress: &'a AtomicUsize,
    pub types: OnceLock<FileTypes>,
}

impl Walk<'_> {
    /// Works level by level until there is no errand left, or no time.
    pub fn run(&self, errands: &mut Vec<Errand>, known: &Reading, deadline: Instant) -> Vec<Visit> {
        let mut visits = Vec::new();
        while !errands.is_empty() && Instant::now() < deadline {
            let taken = AtomicUsize::new(0);
            let work = || {
                let (mut visits, mut below) = (Vec::new(), Vec::new());
                while Instant::now() < deadline
                    && let Some(errand) = errands.get(taken.fetch_add(1, Relaxed))
                {
                    visits.extend(self.visit(errand, known, &mut below));
                }
                (visits, below)
            };
            let shares = on_threads(errands.len(), work);
            errands.drain(..taken.into_inner().min(errands.len()));
            for (own, below) in shares {
                visits.extend(own);
                errands.extend(below);
            }
        }
        visits
    }

    fn visit(&self, errand: &Errand, known: &Reading, below: &mut Vec<Errand>) -> Option<Visit> {
        let (path, doubt) = (&errand.path[..], self.doubts.get(&errand.path).copied());
        let (before, old_watch) = known.find(path).unzip();
        let (watch, listing) = match self.borders.get(path) {
            Some(false) => (None, Some(Listing::default())),
            _ => {
                let folder = self.root.join(OsStr::from_bytes(path));
                // The watch comes first, so that no change falls between it and the listing.
                let watch = self.watch(&folder, old_watch.flatten().is_some());
                let stamp = folder.metadata().as_ref().map(stamp_of).unwrap_or_default();
                let is_same = before.is_some_and(|it| it.stamp == stamp)
                    && { stamp.change } != UNSURE
                    && doubt.is_none_or(|it| it == Doubt::Unwatched);
                self.progress.fetch_add(
                    before.filter(|_| is_same).map_or(0, |it| it.entries().len()),
                    Relaxed,
                );
                let listing = (!is_same).then(|| self.list(&folder, stamp));
                // One that could not be read is tried again next time.
                let is_read = !matches!(listing, Some(Err(_)));
                (watch.filter(|_| is_read), listing.map(Result::unwrap_or_default))
            }
        };
        let listing = listing.filter(|it| Some(it.at(path)) != before);
        let folder = listing.as_ref().map(|it| it.at(path)).or(before)?;

        let is_another = before.is_none_or(|it| it.stamp.identity != folder.stamp.identity);
        let doubts_all = errand.doubts_all || is_another || doubt == Some(Doubt::Displaced);
        // A folder that is deleted while something has it open tells nothing, but its parent does.
        let looks_at_all = doubts_all || doubt.is_some();
        let wanted = subfolders(folder)
            .filter(|it| looks_at_all || self.has_doubts_under(it) || known.find(it).is_none());
        below.extend(wanted.map(|path| Errand { path, doubts_all }));

        let mut gone = HashSet::new();
        if let (Some(before), Some(_)) = (before, &listing) {
            gone.extend(subfolders(before));
            subfolders(folder).for_each(|kept| _ = gone.remove(&kept));
        }
        (listing.is_some() || old_watch != Some(watch)).then(|| Visit {
            path: path.into(),
            watch,
            listing,
            gone: Vec::from_iter(gone),
        })
    }

    fn watch(&self, folder: &Path, has_one: bool) -> Option<WatchId> {
        let take_one =
            || self.spare_watches.try_update(Relaxed, Relaxed, |it| it.checked_sub(1)).is_ok();
        self.watcher.filter(|_| has_one || take_one())?.add(folder)
    }

    fn list(&self, folder: &Path, stamp: Stamp) -> std::io::Result<Listing> {
        let (types, mut listing) =
            (self.types.get_or_init(|| self.files.types()), Listing::default());
        listing.stamp = stamp;
        let mut unreported = 0;
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name();
            if !self.rules.leaves_out(folder, name.as_bytes()) {
                let kind = match entry.file_type().is_ok_and(|it| it.is_dir()) {
                    true => FileKind::Folder,
                    false => types.of(name.as_bytes()).map_or(FileKind::Other, |it| it.kind),
                };
                listing.push(name.as_bytes(), kind as u8);
            }
            unreported += 1;
            if unreported == NAMES_PER_REPORT {
                self.progress.fetch_add(std::mem::take(&mut unreported), Relaxed);
            }
        }
        self.progress.fetch_add(unreported, Relaxed);
        Ok(listing)
    }

    fn has_doubts_under(&self, path: &[u8]) -> bool {
        let mut from_here = self.doubts.range::<[u8], _>((Bound::Included(path), Bound::Unbounded));
        from_here.next().is_some_and(|(first, _)| first.starts_with(path))
    }
}

fn subfolders(folder: Folder) -> impl Iterator<Item = Vec<u8>> {
    let names = folder.entries().filter(|(_, kind)| *kind == FileKind::Folder as u8);
    names.map(move |(name, _)| [folder.path, name, b"/"].concat())
}

/// Unpacking an archive sets a folder's time of modification back, but nothing can set its `ctime`.
fn stamp_of(folder: &Metadata) -> Stamp {
    let times = (folder.ctime(), folder.ctime_nsec(), folder.mtime(), folder.mtime_nsec());
    // The root of a FAT disk has no times.
    let is_settled = folder.ctime() != 0 && folder.ctime().cast_unsigned().abs_diff(now()) > TICK;
    let change = if is_settled { deskhand_services::digest(&times) } else { UNSURE };
    Stamp { identity: folder.ino(), change }
}

/// Runs `work` on this thread, and on more if there are enough `jobs`.
fn on_threads<T: Send>(jobs: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    static CORES: OnceLock<usize> = OnceLock::new();
    let cores = *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        // The share of a thread that cannot start is left to the others.
        let helpers = (1..jobs.min(cores).min(MOST_THREADS))
            .flat_map(|_| thread::Builder::new().spawn_scoped(scope, &work));
        let (helpers, own) = (Vec::from_iter(helpers), work());
        let others = helpers
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
        others.chain([own]).collect()
    })
}
