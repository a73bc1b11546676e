//! A second process that gives the keyboard back when Deskhand dies or hangs.
//!
//! It shares the descriptors that each thread gets its input on. It never reads them, so it sees no
//! key: it only notices that one has something waiting, and then asks the thread for a sign of
//! life. With no input it does not wake.

mod process;

use std::{
    fs::File,
    io::{self, IoSlice},
    mem::MaybeUninit,
    os::fd::{BorrowedFd, OwnedFd},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

pub use process::{Cause, Post, Rescue};
use rustix::net::{
    AddressFamily, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags,
    SocketType, recv, sendmsg, socketpair,
};
use rustix::process::WaitOptions;
use serde::{Deserialize, Serialize};

/// Not Deskhand's, so that `pkill -9 deskhand` leaves it to clean up.
const NAME: &std::ffi::CStr = c"dh-watchdog";
/// As many as one message can carry.
const MOST_DESCRIPTORS: usize = 253;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ward {
    MainThread,
    KeyThread,
    /// The thread that types while the key thread does not.
    Typist,
}

/// What there is to give back. Each says which inputs come with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Duty {
    /// The connection that grabs the keyboards.
    X11Keys { display: String, spare_keycodes: Vec<u8> },
    /// The connection that has the palette and the hotkeys.
    X11Palette { display: String, is_open: bool, arranges: bool },
    /// Our own keyboard, the connection to the compositor, and each grabbed keyboard.
    WaylandKeys,
    /// The connection that has the palette, and that for sway's events. `sway` is its socket, and
    /// the commands that remove our bindings.
    WaylandPalette { is_open: bool, arranges: bool, sway: Option<(PathBuf, String)> },
}

/// The daemon's end of the link to it. The default is none, for a process that holds no keys.
#[derive(Clone, Default)]
pub struct Watchdog(Option<Arc<OwnedFd>>);

pub enum Forked {
    Daemon(Watchdog),
    Watchdog(Post),
}

impl Watchdog {
    /// Returns twice, so call it before any thread is started. A copy of the process touches a third
    /// of the memory that starting the program again would.
    ///
    /// The copy holds `lock` for as long as it lives, so that the last daemon's cannot undo our work.
    pub fn fork(lock: &Path) -> io::Result<Forked> {
        let lock = File::create(lock)?;
        for _ in 0..400 {
            if lock.try_lock().is_ok() {
                break;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        // After a restart, the last one is still our child.
        while let Ok(Some(_)) = rustix::process::wait(WaitOptions::NOHANG) {}
        let (ours, theirs) =
            socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        // SAFETY: the process has only this thread, so the copy finds no lock held and no data half
        // changed.
        match unsafe { libc::fork() } {
            ..0 => Err(io::Error::last_os_error()),
            0 => Ok(Forked::Watchdog(Post { link: theirs, _lock: lock })),
            _ => Ok(Forked::Daemon(Self(Some(ours.into())))),
        }
    }

    /// A message goes whole or not at all, so threads need no lock for this.
    pub(crate) fn brief(
        &self,
        ward: (Ward, u32),
        duty: Option<&Duty>,
        descriptors: &[BorrowedFd<'_>],
    ) {
        let (Some(link), Ok(message)) = (&self.0, serde_json::to_vec(&(ward, duty))) else {
            return;
        };
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
        let mut passed = SendAncillaryBuffer::new(&mut space);
        passed.push(SendAncillaryMessage::ScmRights(descriptors));
        let flags = SendFlags::NOSIGNAL | SendFlags::DONTWAIT;
        let _doctor_tells = sendmsg(link, &[IoSlice::new(&message)], &mut passed, flags);
    }

    pub fn is_running(&self) -> bool {
        self.peek().is_some_and(|said| said != Ok(0))
    }

    /// Whether the main thread lost the display only because it hung.
    pub fn has_cut_display(&self) -> bool {
        self.peek() == Some(Ok(1))
    }

    fn peek(&self) -> Option<rustix::io::Result<usize>> {
        let flags = RecvFlags::PEEK | RecvFlags::DONTWAIT;
        Some(recv(self.0.as_ref()?, &mut [0], flags).map(|(length, _)| length))
    }
}
