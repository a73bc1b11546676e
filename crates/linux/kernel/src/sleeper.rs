use std::{
    os::fd::{AsFd, BorrowedFd, OwnedFd},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    task::{Wake, Waker},
    time::{Duration, Instant},
};

use deskhand_desktop::{Error, Result};
use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};

use crate::watchdog::{Duty, Ward, Watchdog};

/// Where one thread sleeps.
pub struct Sleeper {
    bell: Arc<Bell>,
    /// The watchdog rings this one, and takes its being drained as a sign of life.
    probe: Bell,
    watchdog: Watchdog,
    ward: Ward,
    /// So that a thread that is slow to end cannot undo the duty of the next.
    generation: u32,
}

struct Bell(OwnedFd);

impl Bell {
    fn new() -> Result<Self> {
        let bell = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK);
        bell.map(Self).map_err(|error| Error::Failed(error.to_string()))
    }

    fn drain(&self) {
        let _was_silent = rustix::io::read(&self.0, &mut [0; 8]);
    }
}

pub(crate) fn ring(bell: impl AsFd) {
    let _already_ringing = rustix::io::write(bell, &1u64.to_ne_bytes());
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        ring(&self.0);
    }
}

impl Sleeper {
    pub fn new(watchdog: &Watchdog, ward: Ward) -> Result<Self> {
        static MADE: AtomicU32 = AtomicU32::new(0);
        Ok(Self {
            generation: MADE.fetch_add(1, Ordering::Relaxed),
            bell: Bell::new()?.into(),
            probe: Bell::new()?,
            watchdog: watchdog.clone(),
            ward,
        })
    }

    pub fn watchdog(&self) -> &Watchdog {
        &self.watchdog
    }

    pub fn waker(&self) -> Waker {
        self.bell.clone().into()
    }

    /// Has the watchdog carry out `duty` if this thread leaves one of `inputs` unread for a second,
    /// or the process ends. It replaces the last duty.
    pub fn entrust(&self, duty: &Duty, inputs: &[BorrowedFd<'_>]) {
        self.watchdog.brief(
            (self.ward, self.generation),
            Some(duty),
            &[&[self.probe.0.as_fd()], inputs].concat(),
        );
    }

    pub fn dismiss_watchdog(&self) {
        self.watchdog.brief((self.ward, self.generation), None, &[]);
    }

    /// The same holds if this thread does not come back to sleep, even with no more input.
    pub fn promise_return(&self) {
        ring(&self.probe.0);
    }

    /// For a turn of the loop that does not sleep.
    pub fn show_life(&self) {
        self.probe.drain();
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
        let bells = [&*self.bell, &self.probe];
        let all = bells.iter().map(|bell| bell.0.as_fd()).chain(sources.iter().copied());
        let mut all: Vec<_> = all.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        // A signal ends it early, which callers allow for.
        if poll(&mut all, timeout.as_ref()).is_ok() {
            let rung = bells.iter().zip(&all).filter(|(_, polled)| !polled.revents().is_empty());
            rung.for_each(|(bell, _)| bell.drain());
        }
    }
}
