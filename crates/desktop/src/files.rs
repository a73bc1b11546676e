use std::{
    collections::{HashMap, HashSet},
    num::NonZeroU32,
    path::{Path, PathBuf},
    pin::Pin,
    sync::Arc,
};

use crate::Result;

/// What the desktop knows of files besides their content. Every call may wait for a disk.
pub trait Files: Send + Sync {
    /// Where programs install data, the user's own first.
    fn data_folders(&self) -> Vec<PathBuf>;

    fn types(&self) -> FileTypes;

    /// In words, such as "PDF document".
    fn describe_type(&self, mime_type: &str) -> Option<String>;

    /// What apps have opened or saved, the latest first. They may be gone.
    fn recent(&self) -> Vec<PathBuf>;

    /// In the order of their mounting. None of them is touched.
    fn mounts(&self) -> Vec<Mount>;

    /// `None` if no more can be had.
    fn watcher(&self) -> Option<Arc<dyn FolderWatcher>>;

    fn trash(&self, path: &Path) -> Result<()>;

    /// That of each local disk. Gives the number of items that it held.
    fn empty_trash(&self) -> Result<usize>;

    fn open_trash(&self) -> Result<()>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mount {
    pub point: PathBuf,
    /// A disk or memory, rather than a server or a program, which may stall and tells of no change.
    pub is_local: bool,
}

/// The numbers are stored in the index of file names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Other,
    Folder,
    Document,
    Image,
    Audio,
    Video,
    Archive,
}

impl FileKind {
    pub const ALL: [Self; 7] = [
        Self::Other,
        Self::Folder,
        Self::Document,
        Self::Image,
        Self::Audio,
        Self::Video,
        Self::Archive,
    ];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileType {
    pub mime_type: String,
    pub kind: FileKind,
}

/// By ending, in lower case and without its dot.
#[derive(Clone, Default)]
pub struct FileTypes(pub HashMap<Vec<u8>, FileType>);

impl FileTypes {
    pub fn of(&self, name: &[u8]) -> Option<&FileType> {
        let ending = &name[name.iter().rposition(|byte| *byte == b'.')? + 1..];
        match ending.iter().any(u8::is_ascii_uppercase) {
            true => self.0.get(&ending.to_ascii_lowercase()),
            false => self.0.get(ending),
        }
    }
}

/// Collects which folders have gained or lost a name that is not hidden. It wakes nobody who is
/// not waiting for that.
pub trait FolderWatcher: Send + Sync {
    /// How many folders all of the user's programs together can watch.
    fn limit(&self) -> usize;

    /// A folder that is watched already, under any path, keeps its id.
    fn add(&self, folder: &Path) -> Option<WatchId>;

    fn remove(&self, id: WatchId);

    /// All that has happened since the last call.
    fn take_news(&self) -> FolderNews;

    /// Ends once there is news to take.
    fn has_news(&self) -> Pin<Box<dyn Future<Output = ()> + '_>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WatchId(pub NonZeroU32);

#[derive(Default)]
pub struct FolderNews {
    pub changed: HashSet<WatchId>,
    /// These have moved or gone, so their paths may lead to other folders now.
    pub displaced: HashSet<WatchId>,
    /// There was more than could be kept.
    pub is_incomplete: bool,
}
