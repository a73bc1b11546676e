use std::{
    io::{self, BufRead, BufReader, Write},
    os::unix::net::UnixStream,
    time::Duration,
};

use serde_json::Value;

use super::{Address, Body, Reply, Request};
use crate::{Error, Result};

/// The command line's end of the socket.
pub struct Connection(BufReader<UnixStream>);

impl Connection {
    /// `None` if no daemon listens there.
    pub fn open(address: &Address) -> Result<Option<Self>> {
        use io::ErrorKind::{ConnectionRefused, NotFound};
        match UnixStream::connect(address.path()) {
            Ok(stream) => Ok(Some(Self(BufReader::new(stream)))),
            Err(error) if matches!(error.kind(), NotFound | ConnectionRefused) => Ok(None),
            Err(error) => Err(address.failure(&error)),
        }
    }

    /// For calls that never wait for the user, so that a stopped daemon does not hang a script.
    pub fn impatient(self, patience: Duration) -> Self {
        // This fails only for a timeout of zero.
        let _ = self.0.get_ref().set_read_timeout(Some(patience));
        self
    }

    /// The daemon's process.
    pub fn peer(&self) -> Option<rustix::process::Pid> {
        rustix::net::sockopt::socket_peercred(self.0.get_ref()).ok().map(|peer| peer.pid)
    }

    /// `streamed` gets each item that comes ahead of the result.
    pub fn call(
        &mut self,
        request: &Request,
        mut streamed: impl FnMut(Value) -> Result<()>,
    ) -> Result<Value> {
        let line = serde_json::to_string(request)? + "\n";
        self.0.get_mut().write_all(line.as_bytes()).map_err(lost)?;
        loop {
            let mut line = String::new();
            if self.0.read_line(&mut line).map_err(lost)? == 0 {
                return Err(Error::failed("Deskhand has stopped"));
            }
            match serde_json::from_str::<Reply>(&line)?.body {
                Body::Item { item } => streamed(item)?,
                Body::Success { data, .. } => return Ok(data),
                Body::Failure { error, code, .. } => {
                    return Err(Error { kind: code, message: error, data: None });
                }
            }
        }
    }

    /// Blocks until the daemon's process has let go of the socket.
    pub fn wait_for_close(mut self) -> Result<()> {
        io::copy(&mut self.0, &mut io::sink()).map(drop).map_err(lost)
    }
}

fn lost(error: io::Error) -> Error {
    Error::failed(match error.kind() {
        io::ErrorKind::WouldBlock => {
            "Deskhand does not answer. End its process and start it again".into()
        }
        _ => format!("The connection to Deskhand broke: {error}"),
    })
}
