//! A tree's names at one moment, in two tables: the saved one, and a small one of the folders that
//! have been listed since. So a change costs no write, and a restart finds it again by the stamps.

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
    sync::Arc,
};

use deskhand_desktop::WatchId;
use deskhand_search::{Folder, Table};

use super::{
    shelf::{Bytes, Shelf},
    walk::Visit,
};

/// The small table joins the saved one at an eighth of its size.
const UNSAVED_SHARE: u64 = 8;
const LEAST_WORTH_SAVING: u64 = 64 * 1024;

#[derive(Clone, Default)]
pub struct Snapshot {
    parts: [Part; 2],
}

#[derive(Clone, Default)]
struct Part {
    shelf: Arc<Shelf>,
    /// One for each folder of its table.
    marks: Arc<Vec<Mark>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// It is gone, or has been listed again.
    Outdated,
    Current(Option<WatchId>),
}

impl Mark {
    fn watch(self) -> Option<WatchId> {
        if let Self::Current(watch) = self { watch } else { None }
    }
}

pub type Watched<'a> = (Folder<'a>, Option<WatchId>);

impl Part {
    fn of(mut folders: Vec<Watched>) -> Self {
        folders.sort_by_key(|(folder, _)| folder.path);
        let (folders, marks): (Vec<_>, Vec<_>) =
            folders.into_iter().map(|(folder, watch)| (folder, Mark::Current(watch))).unzip();
        Self { shelf: Shelf::Memory(Table::write(&folders)).into(), marks: marks.into() }
    }
}

fn current<'a>(table: Table<'a>, marks: &'a [Mark]) -> impl Iterator<Item = Watched<'a>> {
    let marks = marks.iter().enumerate().filter(|(_, mark)| **mark != Mark::Outdated);
    marks.map(move |(at, mark)| (table.folder(at), mark.watch()))
}

impl Snapshot {
    pub fn of(saved: Shelf) -> Self {
        let folders = saved.open().map_or(0, |bytes| bytes.table().folder_count());
        let saved = Part { shelf: saved.into(), marks: vec![Mark::Current(None); folders].into() };
        Self { parts: [saved, Part::default()] }
    }

    /// `None` if its file has been damaged.
    pub fn open(&self) -> Option<Reading<'_>> {
        let [saved, unsaved] = &self.parts;
        Some(Reading { snapshot: self, bytes: [saved.shelf.open()?, unsaved.shelf.open()?] })
    }

    pub fn watches(&self) -> impl Iterator<Item = WatchId> {
        self.parts.iter().flat_map(|part| part.marks.iter()).filter_map(|mark| mark.watch())
    }

    /// Where the file cannot be written, the names stay in memory.
    pub fn save_if_due(&self, file: &Path, digest: u64) -> Option<Self> {
        let [saved, unsaved] = &self.parts;
        let is_large =
            unsaved.shelf.size() > (saved.shelf.size() / UNSAVED_SHARE).max(LEAST_WORTH_SAVING);
        if !is_large && !saved.marks.is_empty() {
            return None;
        }
        let mut all = match saved.marks.is_empty() && !unsaved.marks.contains(&Mark::Outdated) {
            true => unsaved.clone(),
            false => Part::of(self.open()?.folders().collect()),
        };
        if let Shelf::Memory(table) = &*all.shelf {
            match Shelf::save(file, table, digest) {
                Ok(saved) => all.shelf = saved.into(),
                Err(error) => tracing::warn!("Cannot save {}: {error}", file.display()),
            }
        }
        Some(Self { parts: [all, Part::default()] })
    }
}

pub struct Reading<'a> {
    snapshot: &'a Snapshot,
    bytes: [Bytes<'a>; 2],
}

impl Reading<'_> {
    fn parts(&self) -> [(Table<'_>, &[Mark]); 2] {
        [0, 1].map(|at| (self.bytes[at].table(), &self.snapshot.parts[at].marks[..]))
    }

    pub fn folders(&self) -> impl Iterator<Item = Watched<'_>> {
        self.parts().into_iter().flat_map(|(table, marks)| current(table, marks))
    }

    pub fn find(&self, path: &[u8]) -> Option<Watched<'_>> {
        self.parts().into_iter().find_map(|(table, marks)| {
            let at = table.position(path).filter(|at| marks[*at] != Mark::Outdated)?;
            Some((table.folder(at), marks[at].watch()))
        })
    }

    /// The folders of whose watch `judge` has something to say.
    pub fn paths_where<T>(
        &self,
        judge: impl Fn(Option<WatchId>) -> Option<T>,
    ) -> BTreeMap<Vec<u8>, T> {
        let mut paths = BTreeMap::new();
        for (table, marks) in self.parts() {
            for (at, mark) in marks.iter().enumerate().filter(|(_, mark)| **mark != Mark::Outdated)
            {
                paths.extend(judge(mark.watch()).map(|it| (table.folder(at).path.to_vec(), it)));
            }
        }
        paths
    }

    /// The snapshot that has these, and the watches that were taken from a path. `None` for no visit.
    pub fn after(&self, visits: Vec<Visit>) -> Option<(Snapshot, HashSet<WatchId>)> {
        visits.first()?;
        let (mut next, mut dropped) = (self.snapshot.clone(), HashSet::new());
        for (part, bytes) in next.parts.iter_mut().zip(&self.bytes) {
            let (table, marks) = (bytes.table(), Arc::make_mut(&mut part.marks));
            for visit in &visits {
                let own = if visit.listing.is_some() {
                    Mark::Outdated
                } else {
                    Mark::Current(visit.watch)
                };
                let gone = visit
                    .gone
                    .iter()
                    .flat_map(|path| table.under(path))
                    .map(|at| (at, Mark::Outdated));
                for (at, mark) in
                    table.position(&visit.path).map(|at| (at, own)).into_iter().chain(gone)
                {
                    if marks[at] != Mark::Outdated {
                        dropped.extend(std::mem::replace(&mut marks[at], mark).watch());
                    }
                }
            }
        }
        let listed =
            visits.iter().filter_map(|it| Some((it.listing.as_ref()?.at(&it.path), it.watch)));
        next.parts[1] =
            Part::of(current(self.bytes[1].table(), &next.parts[1].marks).chain(listed).collect());
        Some((next, dropped))
    }
}
