//! On GNOME the extension also shows our panels, and stands in for the clipboard's protocol.

mod clipboard;
mod lender;
mod surfaces;

use std::{
    mem::MaybeUninit,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::{fs::DirBuilderExt, net::UnixStream},
    },
    path::{Path, PathBuf},
    rc::Rc,
};

use deskhand_desktop::{Error, Result};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

pub use self::surfaces::Stage;
use super::{
    Helper, Shell,
    install::{NAME, outdated},
    link::Link,
    wire::{Order, PROTOCOL},
};
use crate::Wayland;

/// The parts of the seam that go through the extension instead of a protocol.
pub struct Gnome(pub Rc<Wayland>);

impl Gnome {
    fn with<T>(&self, work: impl FnOnce(&mut Helper) -> T) -> T {
        work(
            self.0
                .state
                .borrow_mut()
                .helper
                .as_mut()
                .expect("it is only made where there is a helper"),
        )
    }
}

pub fn folder_name() -> String {
    format!("{NAME}-shell")
}

fn folder() -> PathBuf {
    PathBuf::from(std::env::var_os("XDG_RUNTIME_DIR").unwrap_or_default()).join(folder_name())
}

pub(super) fn connect(display: &Path) -> Result<Link> {
    let absent = |_| {
        Error::Unsupported(match Shell::Gnome.is_installed() {
            true => "Deskhand's Shell extension is not running. Log in again, or switch it on in Extensions".into(),
            false => "On GNOME, Deskhand needs its Shell extension. Run `deskhand setup desktop`, and log in again".into(),
        })
    };
    let mut link = Link::new(
        UnixStream::connect(folder().join(display.file_name().unwrap_or_default()))
            .map_err(absent)?,
    )?;
    // It tells its version only to the program that it was installed for.
    let (version, _) = link.ask::<Option<u32>>(&[Order::Hello])?;
    if version == Some(PROTOCOL) { Ok(link) } else { Err(outdated()) }
}

/// Notices the extension's socket, in a folder where nothing else happens.
pub struct Lookout(OwnedFd);

impl Lookout {
    pub fn new() -> Option<Self> {
        std::fs::DirBuilder::new().recursive(true).mode(0o700).create(folder()).ok()?;
        let watch = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        inotify::add_watch(&watch, folder(), WatchFlags::MOVED_TO).ok()?;
        Some(Self(watch))
    }

    pub fn has_seen_something(&self) -> bool {
        let mut buffer = [MaybeUninit::uninit(); 1024];
        let mut events = inotify::Reader::new(&self.0, &mut buffer);
        std::iter::from_fn(|| events.next().ok().map(drop)).count() > 0
    }
}

impl AsFd for Lookout {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
