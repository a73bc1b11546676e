//! The names of all scopes at one moment, for a worker to search. It touches no file but our own.

use std::{
    ffi::{OsStr, OsString},
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::{Path, PathBuf},
    sync::Arc,
};

use deskhand_desktop::{FileKind, Files};
use deskhand_search::NameSearch;

use crate::tree::Snapshot;

const MOST_ROWS: usize = 200;
const MOST_RECENT: usize = 20;

pub struct View {
    pub trees: Vec<(PathBuf, Snapshot)>,
    pub files: Arc<dyn Files>,
}

#[derive(Clone, PartialEq)]
pub struct Found {
    pub path: PathBuf,
    pub kind: FileKind,
}

fn kind_of(stored: u8) -> FileKind {
    FileKind::ALL.get(usize::from(stored)).copied().unwrap_or(FileKind::Other)
}

impl View {
    /// The recent files, if the query has no word.
    pub fn search(&self, query: &str, kind: Option<FileKind>) -> Vec<Found> {
        let trees =
            Vec::from_iter(self.trees.iter().filter_map(|(root, it)| Some((root, it.open()?))));
        let Some(mut search) = NameSearch::new(query, kind.map(|it| it as u8), MOST_ROWS) else {
            // The index knows which are still there, and which are hidden or ignored.
            let indexed = |path: PathBuf| {
                let kind = trees.iter().find_map(|(root, names)| {
                    let folder = path.parent()?.strip_prefix(root).ok()?.join("");
                    let mut entries = names.find(folder.as_os_str().as_bytes())?.0.entries();
                    entries.find(|(name, _)| Some(OsStr::from_bytes(name)) == path.file_name())
                });
                Some(Found { kind: kind_of(kind?.1), path })
            };
            let recent = self.files.recent().into_iter().filter_map(indexed);
            return recent
                .filter(|it| kind.is_none_or(|kind| kind == it.kind))
                .take(MOST_RECENT)
                .collect();
        };
        for (root, names) in &trees {
            names
                .folders()
                .for_each(|(folder, _)| search.look_in(root.as_os_str().as_bytes(), folder));
        }
        let found = search.finish().into_iter().map(|hit| Found {
            path: Path::new(OsStr::from_bytes(hit.root))
                .join(OsString::from_vec([hit.folder, hit.name].concat())),
            kind: kind_of(hit.kind),
        });
        found.collect()
    }
}
