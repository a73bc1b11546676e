//! QEMU's monitor, reached from inside the guest.

use std::{
    fs::File,
    io::{BufRead, BufReader, Write},
    sync::{Arc, Mutex, PoisonError},
};

use serde_json::{Value, json};

use crate::{Result, wait::poll};

pub(super) const PORT: &str = "monitor";

#[derive(Clone)]
pub(super) struct Monitor(Arc<Mutex<BufReader<File>>>);

impl Monitor {
    pub fn connect() -> Result<Self> {
        let path = format!("/dev/virtio-ports/{PORT}");
        let port = poll(|| File::options().read(true).write(true).open(&path).ok());
        let port = BufReader::new(port.ok_or("the monitor's port never appeared")?);
        let monitor = Self(Arc::new(Mutex::new(port)));
        monitor.execute("qmp_capabilities", json!({}))?;
        Ok(monitor)
    }

    pub fn execute(&self, command: &str, arguments: Value) -> Result<()> {
        let mut port = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let request = json!({ "execute": command, "arguments": arguments });
        port.get_mut().write_all(request.to_string().as_bytes())?;
        // The greeting and news of devices come in between.
        for line in (&mut *port).lines() {
            let line = line?;
            if line.starts_with(r#"{"return""#) {
                return Ok(());
            }
            if line.starts_with(r#"{"error""#) {
                return Err(format!("QEMU refused {request}: {line}").into());
            }
        }
        Err("QEMU closed its monitor".into())
    }

    /// Sends an event to the device in a socket, or else to the built-in one.
    pub fn send_input(&self, socket: Option<&str>, kind: &str, data: Value) -> Result<()> {
        let mut arguments = json!({ "events": [{ "type": kind, "data": data }] });
        if let Some(socket) = socket {
            arguments["device"] = socket.into();
        }
        self.execute("input-send-event", arguments)
    }
}
