//! Where Deskhand keeps its files.

use std::{
    fs::DirBuilder,
    io,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;

use crate::{Error, Result};

/// A debug build has folders of its own, so that it never touches an installed copy's data.
pub const FOLDER: &str = if cfg!(debug_assertions) { "deskhand-dev" } else { "deskhand" };

#[derive(Clone, Debug)]
pub struct Paths {
    /// What the user chose.
    pub config: PathBuf,
    /// What the user made.
    pub data: PathBuf,
    /// What is learned.
    pub state: PathBuf,
    /// What can be rebuilt.
    pub cache: PathBuf,
}

impl Paths {
    pub fn from_environment() -> Result<Self> {
        let base = base_folders()?;
        Ok(Self {
            config: base.config_dir().join(FOLDER),
            data: base.data_dir().join(FOLDER),
            state: base.state_dir().unwrap_or_else(|| base.data_dir()).join(FOLDER),
            cache: base.cache_dir().join(FOLDER),
        })
    }

    pub fn under(root: &Path) -> Self {
        Self {
            config: root.join("config"),
            data: root.join("data"),
            state: root.join("state"),
            cache: root.join("cache"),
        }
    }

    pub fn config_file(&self) -> PathBuf {
        self.config.join("config.toml")
    }

    pub fn script_file(&self) -> PathBuf {
        self.config.join("config.py")
    }

    /// The modules that the script can import.
    pub fn script_extensions(&self) -> PathBuf {
        self.config.join("extensions")
    }

    pub fn log_file(&self) -> PathBuf {
        self.state.join("deskhand.log")
    }
}

/// The user's own folders for config, data and so on, which all programs share.
pub fn base_folders() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().map_err(|_| Error::failed("There is no home folder; set HOME"))
}

/// A path as users write it, where `~` is the home folder and a relative one starts there.
pub fn from_home(written: &str) -> Result<PathBuf> {
    let within_home = written.strip_prefix("~/").map(|rest| rest.trim_start_matches('/'));
    let rest = if written == "~" { "" } else { within_home.unwrap_or(written) };
    Ok(base_folders()?.home_dir().join(rest))
}

/// Makes a folder, and any above it, for this user alone.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}
