//! The control socket: JSON lines, one socket for each display, for this user alone.

mod client;
mod server;

use std::{
    fs::{File, TryLockError},
    os::unix::fs::MetadataExt,
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use client::Connection;
pub use server::Server;

use crate::{
    Error, ErrorKind, Result,
    command::Args,
    paths::{FOLDER, create_private_folder},
};

const PROTOCOL_VERSION: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Request {
    /// Any JSON value, which the reply repeats.
    #[serde(default)]
    pub id: Value,
    pub cmd: String,
    #[serde(default)]
    pub args: Args,
    /// Answers the command's confirmation.
    #[serde(default)]
    pub yes: bool,
    /// Where relative paths among the arguments start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Reply {
    id: Value,
    v: u32,
    #[serde(flatten)]
    body: Body,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Body {
    Failure {
        ok: bool,
        error: String,
        code: ErrorKind,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        data: Option<Box<Value>>,
    },
    Success {
        ok: bool,
        data: Value,
    },
    /// Part of a stream; more lines follow for the same request.
    Item {
        item: Value,
    },
}

/// Where the daemon of one display listens.
#[derive(Clone, Debug)]
pub struct Address {
    socket: PathBuf,
}

/// The right to be a display's daemon. The system takes it back however the process ends.
pub struct Claim {
    address: Address,
    _lock: File,
}

impl Address {
    pub fn of_display(display: &str) -> Result<Self> {
        let runtime = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
        let folder = match runtime.filter(|folder| folder.is_absolute()) {
            Some(runtime) => runtime.join(FOLDER),
            None => std::env::temp_dir().join(format!("{FOLDER}-{}", user_id())),
        };
        Self::in_folder(folder, display)
    }

    pub fn in_folder(folder: PathBuf, display: &str) -> Result<Self> {
        let unusable = |cause: &dyn std::fmt::Display| {
            let folder = folder.display();
            Error::failed(format!("Cannot use {folder}: {cause}. Check XDG_RUNTIME_DIR"))
        };
        create_private_folder(&folder).map_err(|error| unusable(&error))?;
        // In a shared folder such as /tmp, another user could have made it first.
        let metadata = folder.symlink_metadata().map_err(|error| unusable(&error))?;
        if !metadata.is_dir() || metadata.uid() != user_id() {
            return Err(unusable(&"it belongs to someone else"));
        }
        if metadata.mode() & 0o077 != 0 {
            rustix::fs::chmod(&folder, rustix::fs::Mode::RWXU).map_err(|error| unusable(&error))?;
        }
        let name = display.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        Ok(Self { socket: folder.join(format!("{name}.sock")) })
    }

    pub fn path(&self) -> &std::path::Path {
        &self.socket
    }

    /// `None` if another daemon has it.
    pub fn claim(&self) -> Result<Option<Claim>> {
        let lock = self.open_lock()?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Claim { address: self.clone(), _lock: lock })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(self.failure(&error)),
        }
    }

    fn open_lock(&self) -> Result<File> {
        let path = self.socket.with_extension("lock");
        File::options().create(true).append(true).open(path).map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &std::io::Error) -> Error {
        Error::failed(format!("Cannot use the socket {}: {error}", self.socket.display()))
    }
}

fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}
