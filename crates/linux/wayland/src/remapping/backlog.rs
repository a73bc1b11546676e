//! How far the compositor's clients are behind.
//!
//! A compositor disconnects a client whose socket is full, which takes only some 200 key events. So
//! a text would end a program that paused for a moment. No protocol warns of that, but the kernel
//! tells how much is unread on each socket.

use std::{
    io,
    os::fd::BorrowedFd,
    time::{Duration, Instant},
};

use rustix::net::{
    AddressFamily, RecvFlags, SendFlags, SocketAddrUnix, SocketFlags, SocketType, getpeername,
    netlink, recv, send, socket_with,
};

const EVENTS_BETWEEN_LOOKS: u32 = 16;
/// Slower output is no more than typing.
const FAST: Duration = Duration::from_millis(500);
/// As the kernel counts, which is about a kilobyte for each event. A socket holds some 200.
const MOST_UNREAD: u32 = 24 * 1024;
const LOOK_AGAIN: Duration = Duration::from_millis(4);
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Backlog {
    /// The address that all of the compositor's sockets have.
    address: Vec<u8>,
    events: u32,
    last_look: Instant,
    /// Each socket's number, and how much was unread on it.
    unread: Vec<(u32, u32)>,
    /// The socket that we wait for, and since when.
    slow: Option<(u32, Instant)>,
}

pub struct GivenUp;

impl Backlog {
    pub fn of(compositor: BorrowedFd<'_>) -> Self {
        let address =
            getpeername(compositor).ok().flatten().and_then(|it| SocketAddrUnix::try_from(it).ok());
        let address = address.and_then(|it| Some(it.path_bytes()?.to_vec())).unwrap_or_default();
        Self { address, events: 0, last_look: Instant::now(), unread: Vec::new(), slow: None }
    }

    /// When to [`follow`](Self::follow) again; `None` while nobody is behind.
    pub fn deadline(&self) -> Option<Instant> {
        self.slow.map(|_| self.last_look + LOOK_AGAIN)
    }

    pub fn count_event(&mut self) {
        self.events = (self.events + 1) % EVENTS_BETWEEN_LOOKS;
        if self.events != 0 || self.slow.is_some() {
            return;
        }
        let is_fast = std::mem::replace(&mut self.last_look, Instant::now()).elapsed() < FAST;
        let now = if is_fast { look(&self.address) } else { Vec::new() };
        let before = std::mem::replace(&mut self.unread, now);
        // One that is stuck for reasons of its own does not grow.
        let grows = |(socket, now): &&(u32, u32)| {
            *now > MOST_UNREAD && before.iter().any(|(it, then)| it == socket && then < now)
        };
        self.slow = self.unread.iter().find(grows).map(|(socket, _)| (*socket, Instant::now()));
    }

    pub fn follow(&mut self) -> Result<(), GivenUp> {
        let is_due = self.deadline().is_some_and(|due| due <= Instant::now());
        let Some((slow, since)) = self.slow.filter(|_| is_due) else { return Ok(()) };
        (self.unread, self.last_look) = (look(&self.address), Instant::now());
        let is_behind =
            self.unread.iter().any(|(socket, now)| *socket == slow && *now > MOST_UNREAD);
        self.slow.take_if(|_| !is_behind || since.elapsed() > PATIENCE);
        if is_behind && self.slow.is_none() { Err(GivenUp) } else { Ok(()) }
    }
}

/// Empty on a kernel that does not tell.
fn look(address: &[u8]) -> Vec<(u32, u32)> {
    let mut found = Vec::new();
    let _partly = each_unix_socket(|socket, attributes| {
        const NAME: u16 = 0;
        const QUEUES: u16 = 4;
        let attribute = |wanted| {
            records::<2>(attributes).find(|(kind, _)| *kind == wanted).map(|it| &it.1[4..])
        };
        let is_ours =
            attribute(NAME).is_some_and(|it| it.strip_suffix(b"\0").unwrap_or(it) == address);
        found.extend(
            attribute(QUEUES).filter(|_| is_ours).and_then(|it| Some((socket, number(it, 4)?))),
        );
    });
    found
}

fn number(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_ne_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// Netlink's messages, and their attributes, each start with a length of this many bytes and a kind.
fn records<const LENGTH: usize>(mut bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let short = |at: usize| Some(u16::from_ne_bytes(*bytes.get(at..)?.first_chunk()?));
        let length = if LENGTH == 4 { number(bytes, 0)? as usize } else { short(0)?.into() };
        let record = (short(LENGTH)?, bytes.get(..length).filter(|it| it.len() >= LENGTH + 2)?);
        bytes = bytes.get(length.next_multiple_of(4)..).unwrap_or_default();
        Some(record)
    })
}

/// As sock_diag(7) has it.
fn each_unix_socket(mut visit: impl FnMut(u32, &[u8])) -> io::Result<()> {
    const BY_FAMILY: u16 = 20;
    const REQUEST_DUMP: u16 = 0x301;
    const ESTABLISHED: u32 = 1 << 1;
    const NAME_AND_QUEUES: u32 = 0x11;
    let (family, kind) = (AddressFamily::NETLINK, SocketType::DGRAM);
    let kernel = socket_with(family, kind, SocketFlags::CLOEXEC, Some(netlink::SOCK_DIAG))?;
    let mut request = [0; 40];
    request[..4].copy_from_slice(&40u32.to_ne_bytes());
    request[4..8].copy_from_slice([BY_FAMILY, REQUEST_DUMP].map(u16::to_ne_bytes).as_flattened());
    request[16] = AddressFamily::UNIX.as_raw() as u8;
    request[20..32]
        .copy_from_slice([ESTABLISHED, 0, NAME_AND_QUEUES].map(u32::to_ne_bytes).as_flattened());
    send(&kernel, &request, SendFlags::empty())?;
    let mut buffer = [0; 32 * 1024];
    loop {
        let (length, _) = recv(&kernel, &mut buffer, RecvFlags::DONTWAIT)?;
        for (kind, message) in records::<4>(&buffer[..length]) {
            match (kind, number(message, 20), message.get(32..)) {
                (BY_FAMILY, Some(socket), Some(attributes)) => visit(socket, attributes),
                _ => return Ok(()),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{
        io::{Read, Write},
        os::{
            fd::AsFd,
            unix::net::{UnixListener, UnixStream},
        },
    };

    use super::*;

    #[test]
    fn output_waits_for_a_client_that_falls_behind_and_not_for_one_that_was_stuck() {
        let folder = tempfile::tempdir().unwrap();
        let listener = UnixListener::bind(folder.path().join("compositor")).unwrap();
        let connect = || {
            (
                UnixStream::connect(folder.path().join("compositor")).unwrap(),
                listener.accept().unwrap().0,
            )
        };
        let ((mut client, mut to_client), (_stuck, mut to_stuck)) = (connect(), connect());
        (0..100).for_each(|_| to_stuck.write_all(b"x").unwrap());
        let mut backlog = Backlog::of(client.as_fd());
        (0..100).for_each(|_| backlog.count_event());
        assert_eq!(backlog.deadline(), None);

        let mut sent = 0;
        while backlog.deadline().is_none() && sent < 150 {
            to_client.write_all(b"x").unwrap();
            backlog.count_event();
            sent += 1;
        }
        assert!(sent < 100, "{sent}");
        client.read_exact(&mut vec![0; sent]).unwrap();
        while backlog.deadline().is_some() {
            assert!(backlog.follow().is_ok());
        }
    }
}
