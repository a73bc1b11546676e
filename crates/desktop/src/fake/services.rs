//! A machine with no files or services. What uses them is tested against the real ones.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::*;

pub struct Absent;

fn absent<T>() -> Result<T> {
    Err(Error::Unsupported("There is no such service".into()))
}

impl Files for Absent {
    fn data_folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn types(&self) -> FileTypes {
        FileTypes::default()
    }

    fn describe_type(&self, _: &str) -> Option<String> {
        None
    }

    fn recent(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn mounts(&self) -> Vec<Mount> {
        Vec::new()
    }

    fn watcher(&self) -> Option<Arc<dyn FolderWatcher>> {
        None
    }

    fn trash(&self, _: &Path) -> Result<()> {
        absent()
    }

    fn empty_trash(&self) -> Result<usize> {
        absent()
    }

    fn open_trash(&self) -> Result<()> {
        absent()
    }
}

impl System for Absent {
    fn request(&self, _: SessionRequest) -> Result<()> {
        absent()
    }

    fn is_locked(&self) -> bool {
        false
    }

    fn lockers(&self) -> Vec<String> {
        Vec::new()
    }

    fn tell_player(&self, _: PlayerRequest) -> Result<Option<Playback>> {
        absent()
    }

    fn change_volume(&self, _: SoundDevice, _: &dyn Fn(Volume) -> Volume) -> Result<Volume> {
        absent()
    }

    fn toggle_dark_mode(&self) -> Result<bool> {
        absent()
    }

    fn eject_all(&self) -> Result<Vec<String>> {
        absent()
    }

    fn toggle_bluetooth(&self) -> Result<bool> {
        absent()
    }
}
