//! What the X11 and Wayland back ends both ask of the kernel: a sleep that another thread can end,
//! and memory to share pixels through.

use std::{
    fs::File,
    io,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::fs::FileExt,
    },
    sync::Arc,
    task::{Wake, Waker},
    time::{Duration, Instant},
};

use deskhand_desktop::{Error, Frame, Rect, Result, Size};
use rustix::{
    event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll},
    fs::{MemfdFlags, memfd_create},
};

pub struct Sleeper(Arc<Bell>);

struct Bell(OwnedFd);

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        let _already_ringing = rustix::io::write(&self.0, &1u64.to_ne_bytes());
    }
}

impl Sleeper {
    pub fn new() -> Result<Self> {
        let bell = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK);
        Ok(Self(Bell(bell.map_err(|error| Error::Failed(error.to_string()))?).into()))
    }

    pub fn waker(&self) -> Waker {
        self.0.clone().into()
    }

    /// Ends when one of `sources` can be read, at a wake, or at the timeout or a deadline.
    pub fn sleep(
        &self,
        sources: &[BorrowedFd<'_>],
        timeout: Option<Duration>,
        deadlines: &[Option<Instant>],
    ) {
        let left =
            deadlines.iter().flatten().map(|at| at.saturating_duration_since(Instant::now()));
        let timeout = left.chain(timeout).min().and_then(|it| Timespec::try_from(it).ok());
        let all = [self.0.0.as_fd()].into_iter().chain(sources.iter().copied());
        let mut all: Vec<_> = all.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        // A signal ends it early, which callers allow for.
        if poll(&mut all, timeout.as_ref()).is_ok() && !all[0].revents().is_empty() {
            let _count = rustix::io::read(&self.0.0, &mut [0; 8]);
        }
    }
}

/// One frame's worth of memory that the display server maps. We write to it as to a file, so a
/// full memory is an error rather than a crash.
pub struct SharedPixels {
    file: File,
    pub size: Size,
}

impl SharedPixels {
    /// All transparent.
    pub fn new(size: Size) -> Result<Self> {
        let file = memfd_create("deskhand", MemfdFlags::CLOEXEC).map_err(no_memory)?.into();
        let pixels = Self { file, size };
        pixels.file.set_len(pixels.bytes().into()).map_err(no_memory)?;
        Ok(pixels)
    }

    pub fn bytes(&self) -> u32 {
        4 * self.size.width * self.size.height
    }

    pub fn copy_from(&self, frame: &Frame<'_>, area: Rect) -> Result<()> {
        let offset = 4 * u64::from(self.size.width) * area.y as u64;
        self.file.write_all_at(bytemuck::cast_slice(frame.rows(area)), offset).map_err(no_memory)
    }

    pub fn read(&self, area: Rect) -> io::Result<Vec<u8>> {
        let stride = 4 * self.size.width as usize;
        let mut rows = vec![0; stride * area.height as usize];
        self.file.read_exact_at(&mut rows, (stride * area.y as usize) as u64).map(|()| rows)
    }
}

fn no_memory(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!("There is no memory to draw in: {cause}"))
}

impl AsFd for SharedPixels {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}
