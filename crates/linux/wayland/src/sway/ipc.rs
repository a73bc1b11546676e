//! sway's wire format: a magic word, a length, a kind, and JSON.

use std::{
    io::{self, Read, Write},
    os::{
        fd::{AsFd, BorrowedFd},
        unix::net::UnixStream,
    },
    path::Path,
    time::Duration,
};

use deskhand_desktop::{Error, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::{Deserialize, de::DeserializeOwned};

const MAGIC: &[u8; 6] = b"i3-ipc";
/// A compositor that is silent for this long is showing the user nothing either.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kind(u32);

impl Kind {
    const RUN_COMMAND: Self = Self(0);
    pub const GET_WORKSPACES: Self = Self(1);
    pub const SUBSCRIBE: Self = Self(2);
    pub const GET_TREE: Self = Self(4);
    pub const GET_VERSION: Self = Self(7);
    pub const GET_CONFIG: Self = Self(9);
    pub const GET_BINDING_STATE: Self = Self(12);
    pub const GET_INPUTS: Self = Self(100);
    pub const GET_SEATS: Self = Self(101);
    pub const WORKSPACE_EVENT: Self = Self(0x8000_0000);
    pub const MODE_EVENT: Self = Self(0x8000_0002);
    pub const BINDING_EVENT: Self = Self(0x8000_0005);
    pub const INPUT_EVENT: Self = Self(0x8000_0015);
}

pub struct Ipc(UnixStream);

fn lost(cause: io::Error) -> Error {
    Error::Disconnected(format!("Cannot talk to sway: {cause}. Check SWAYSOCK"))
}

impl Ipc {
    pub fn connect(socket: &Path) -> Result<Self> {
        let stream = UnixStream::connect(socket).map_err(lost)?;
        stream.set_read_timeout(Some(PATIENCE)).map_err(lost)?;
        Ok(Self(stream))
    }

    pub fn ask<T: DeserializeOwned>(&mut self, kind: Kind, payload: &str) -> Result<T> {
        let (length, kind) = ((payload.len() as u32).to_ne_bytes(), kind.0.to_ne_bytes());
        self.0
            .write_all(&[&MAGIC[..], &length, &kind, payload.as_bytes()].concat())
            .map_err(lost)?;
        serde_json::from_slice(&self.read().map_err(lost)?.1)
            .map_err(|error| Error::Failed(format!("sway's answer cannot be read: {error}")))
    }

    /// Runs commands, and gives the first one's complaint.
    pub fn run(&mut self, commands: &str) -> Result<()> {
        #[derive(Deserialize)]
        struct Outcome {
            error: Option<String>,
        }
        let outcomes: Vec<Outcome> = self.ask(Kind::RUN_COMMAND, commands)?;
        let complaint = outcomes.into_iter().find_map(|outcome| outcome.error);
        complaint.map_or(Ok(()), |it| Err(Error::Failed(format!("sway refused: {it}"))))
    }

    /// `None` if none is waiting.
    pub fn next_event(&mut self) -> Result<Option<(Kind, Vec<u8>)>> {
        let ready = poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&Timespec::default()));
        (ready == Ok(1)).then(|| self.read().map_err(lost)).transpose()
    }

    fn read(&mut self) -> io::Result<(Kind, Vec<u8>)> {
        let mut header = [0; 14];
        self.0.read_exact(&mut header)?;
        let [.., a, b, c, d, e, f, g, h] = header;
        let mut payload = Vec::new();
        (&self.0).take(u32::from_ne_bytes([a, b, c, d]).into()).read_to_end(&mut payload)?;
        // A window's title need not be UTF-8, and sway passes it on as it is.
        let payload = String::from_utf8_lossy(&payload).into_owned().into_bytes();
        Ok((Kind(u32::from_ne_bytes([e, f, g, h])), payload))
    }
}

impl AsFd for Ipc {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
