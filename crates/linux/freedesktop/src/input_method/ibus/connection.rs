//! Finding and joining the bus that IBus runs for itself.

use std::{
    fs, io,
    os::{
        fd::OwnedFd,
        linux::net::SocketAddrExt,
        unix::{
            ffi::OsStrExt,
            net::{SocketAddr, UnixStream},
        },
    },
    path::PathBuf,
    sync::Arc,
};

use async_io::Async;
use zbus::{
    Address, Connection, Message,
    address::transport::{Transport, UnixSocket},
    connection::{
        Builder,
        socket::{BoxedSplit, ReadHalf},
    },
    zvariant::serialized::Data,
};

use crate::{bus, environment::Environment};

/// Where IBus may write its address: it names the file after the machine and its display.
pub fn address_files(environment: &Environment) -> Vec<PathBuf> {
    if let Some(file) = environment.folder("IBUS_ADDRESS_FILE") {
        return vec![file];
    }
    let Some(config) = environment.user_config_folder() else { return Vec::new() };
    let machine = fs::read_to_string("/var/lib/dbus/machine-id")
        .or_else(|_| fs::read_to_string("/etc/machine-id"))
        .unwrap_or("machine-id".into());
    let wayland = environment.text("WAYLAND_DISPLAY").map(|display| ("", display));
    let x11 = environment.text("DISPLAY").and_then(|display| {
        let (host, rest) = display.split_once(':')?;
        Some((host, rest.split('.').next()?))
    });
    let file = |(host, display): (&str, &str)| {
        let host = if host.is_empty() { "unix" } else { host };
        config.join(format!("ibus/bus/{}-{host}-{display}", machine.trim()))
    };
    wayland.into_iter().chain(x11).map(file).collect()
}

pub fn connect(environment: &Environment) -> Option<Connection> {
    let written = address_files(environment).into_iter().filter_map(|file| {
        let text = fs::read_to_string(file).ok()?;
        text.lines().find_map(|line| line.strip_prefix("IBUS_ADDRESS=")).map(String::from)
    });
    (environment.text("IBUS_ADDRESS").map(String::from).into_iter().chain(written))
        // Fcitx poses as IBus on the session bus, where a call could start a service.
        .filter(|address| !address.contains("fcitx_random_string"))
        .find_map(|address| {
            bus::wait(bus::BUS_TIMEOUT, connect_to(&address))?
                .inspect_err(|error| tracing::debug!("No IBus at {address}: {error}"))
                .ok()
        })
}

async fn connect_to(address: &str) -> zbus::Result<Connection> {
    let address: Address = address.parse()?;
    let Transport::Unix(unix) = address.transport() else { return Err(zbus::Error::Unsupported) };
    let socket = match unix.path() {
        UnixSocket::File(path) => SocketAddr::from_pathname(path)?,
        UnixSocket::Abstract(name) => SocketAddr::from_abstract_name(name.as_bytes())?,
        _ => return Err(zbus::Error::Unsupported),
    };
    let stream = Arc::new(Async::new(UnixStream::connect_addr(&socket)?)?);
    let halves = BoxedSplit::new(Box::new(MendedSender(stream.clone())), Box::new(stream));
    Builder::socket(halves).build().await
}

/// IBus signs its signals with its well-known name, on which zbus panics. This puts in the name of
/// the bus, which zbus allows and which has the same length.
#[derive(Debug)]
struct MendedSender(Arc<Async<UnixStream>>);

#[async_trait::async_trait]
impl ReadHalf for MendedSender {
    async fn receive_message(
        &mut self,
        sequence: u64,
        bytes: &mut Vec<u8>,
        descriptors: &mut Vec<OwnedFd>,
    ) -> zbus::Result<Message> {
        let message = self.0.receive_message(sequence, bytes, descriptors).await?;
        // A header field starts at a multiple of 8, with its code, its type and its length.
        let is_sender = |field: &[u8]| {
            field.starts_with(b"\x07\x01s\0")
                && field.get(8..).is_some_and(|name| name.starts_with(b"org.freedesktop.IBus\0"))
        };
        let data = message.data();
        let Some(field) = (0..data.len()).step_by(8).find(|&at| is_sender(&data[at..])) else {
            return Ok(message);
        };
        let mut mended = data.to_vec();
        mended[field + 8..][..bus::DAEMON.len()].copy_from_slice(bus::DAEMON.as_bytes());
        // SAFETY: these are the bytes of a received message, with one letter of a string changed.
        unsafe { Message::from_bytes(Data::new(mended, data.context())) }
    }

    async fn recvmsg(&mut self, buffer: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
        self.0.recvmsg(buffer).await
    }
}
