//! Lists the files under one `applications` folder, and gives each its desktop id.

use std::{
    collections::VecDeque,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use foldhash::HashSet;

/// Wine nests its entries five deep. The limits stop a stray link to a large tree.
const MAX_DEPTH: usize = 12;
const MAX_SUBFOLDERS: usize = 2_000;

pub struct EntryFile {
    pub id: String,
    pub path: PathBuf,
    pub is_link: bool,
}

#[derive(Default)]
pub struct Listing {
    /// Shallow ones first, then by name.
    pub files: Vec<EntryFile>,
    pub subfolders: Vec<PathBuf>,
}

impl Listing {
    pub fn of(root: &Path) -> Self {
        let mut listing = Self::default();
        let mut visited = HashSet::default();
        let mut queue = VecDeque::from([(root.to_owned(), String::new(), 0)]);
        while let Some((folder, prefix, depth)) = queue.pop_front() {
            if !folder.metadata().is_ok_and(|it| visited.insert((it.dev(), it.ino()))) {
                continue;
            }
            let mut files = Vec::new();
            let mut subfolders = Vec::new();
            for child in folder.read_dir().into_iter().flatten().flatten() {
                let (Ok(kind), name) = (child.file_type(), child.file_name()) else { continue };
                let (name, path, is_link) =
                    (name.to_string_lossy(), child.path(), kind.is_symlink());
                match name.strip_suffix(".desktop") {
                    Some(stem) if !kind.is_dir() && !stem.is_empty() => {
                        files.push(EntryFile { id: [&prefix, stem].concat(), path, is_link });
                    }
                    _ if kind.is_dir() || (is_link && path.is_dir()) => {
                        subfolders.push((is_link, path, format!("{prefix}{name}-")));
                    }
                    _ => {}
                }
            }
            files.sort_unstable_by(|a, b| a.id.cmp(&b.id));
            listing.files.append(&mut files);
            // Real folders first, so that they and not links to them name the entries.
            subfolders.sort_unstable();
            for (_, path, prefix) in subfolders {
                if depth < MAX_DEPTH && listing.subfolders.len() < MAX_SUBFOLDERS {
                    listing.subfolders.push(path.clone());
                    queue.push_back((path, prefix, depth + 1));
                }
            }
        }
        listing
    }
}
