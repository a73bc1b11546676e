//! Types, recent files, mounts, the Trash and changes to folders.

mod mounts;
mod recent;
mod trash;
mod types;
mod watcher;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use deskhand_desktop::{Error, FileTypes, Files, FolderWatcher, Mount, Result};

use crate::Session;

impl Files for Session {
    fn data_folders(&self) -> Vec<PathBuf> {
        self.environment.data_folders()
    }

    fn types(&self) -> FileTypes {
        types::read(&self.data_folders())
    }

    fn describe_type(&self, mime_type: &str) -> Option<String> {
        types::describe(&self.data_folders(), mime_type)
    }

    fn recent(&self) -> Vec<PathBuf> {
        recent::read(&self.environment).unwrap_or_default()
    }

    fn mounts(&self) -> Vec<Mount> {
        mounts::read()
    }

    fn watcher(&self) -> Option<Arc<dyn FolderWatcher>> {
        let watcher = watcher::Inotify::new();
        Some(Arc::new(watcher.inspect_err(|it| tracing::warn!("Cannot watch folders: {it}")).ok()?))
    }

    fn trash(&self, path: &Path) -> Result<()> {
        trash::put(&self.environment, &self.mounts(), path)
            .map_err(|cause| Error::Failed(format!("Cannot move it to the Trash: {cause}")))
    }

    fn empty_trash(&self) -> Result<usize> {
        trash::empty(&self.environment, self.mounts())
            .map_err(|cause| Error::Failed(format!("Part of the Trash is left: {cause}")))
    }

    fn open_trash(&self) -> Result<()> {
        trash::open(self).map_err(|cause| Error::Failed(format!("Cannot open the Trash: {cause}")))
    }
}
