//! The watchdog's own loop.

use std::{
    fs::File,
    io::{self, IoSliceMut},
    mem::MaybeUninit,
    os::fd::{AsFd, BorrowedFd, OwnedFd},
    time::{Duration, Instant},
};

use rustix::{
    buffer::spare_capacity,
    event::{
        PollFd, PollFlags, Timespec,
        epoll::{self, EventData, EventFlags},
        poll,
    },
    net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendFlags, Shutdown},
    stdio::{dup2_stderr, dup2_stdin, dup2_stdout},
};

use super::{Duty, MOST_DESCRIPTORS, NAME, Ward};
use crate::sleeper::ring;

const PATIENCE: Duration = Duration::from_secs(1);
/// Cutting the main thread off costs a restart, which does not help one that is only slow.
const PATIENCE_WHILE_WORKING: Duration = Duration::from_secs(4);
/// Time is counted in steps of at most this, so that a suspend is not taken for a hang.
const TICK: Duration = Duration::from_millis(250);
const LINK: u64 = u64::MAX;

/// Keys come first.
const WARDS: [Ward; 3] = [Ward::KeyThread, Ward::Typist, Ward::MainThread];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Silence,
    /// By a crash or not.
    Exit,
}

pub struct Rescue<'a> {
    pub duty: &'a Duty,
    pub inputs: &'a [OwnedFd],
    pub cause: Cause,
    ward: Ward,
    probe: &'a OwnedFd,
    link: BorrowedFd<'a>,
}

impl Rescue<'_> {
    /// For after a look that may have taken a while.
    pub fn is_still_silent(&self) -> bool {
        self.cause == Cause::Silence && has_input(self.probe)
    }

    /// For when the thread may only have been waiting for the display server, which takes seconds
    /// over a new monitor, and has just answered us.
    pub fn stays_silent(&self) -> bool {
        std::thread::sleep(TICK);
        self.is_still_silent()
    }

    /// The display server drops all that a client holds when its connection ends.
    pub fn cut(&self, connection: &OwnedFd) {
        if self.ward == Ward::MainThread {
            let _has_exited = rustix::net::send(self.link, &[1], SendFlags::NOSIGNAL);
        }
        let _already_closed = rustix::net::shutdown(connection, Shutdown::Both);
    }
}

struct Charge {
    duty: Duty,
    probe: OwnedFd,
    inputs: Vec<OwnedFd>,
    /// For how long its probe has gone unanswered.
    waited: Option<Duration>,
}

fn has_input(descriptor: impl AsFd) -> bool {
    let mut polled = [PollFd::new(&descriptor, PollFlags::IN)];
    poll(&mut polled, Some(&Timespec::default())).is_ok() && polled[0].revents() == PollFlags::IN
}

/// Whether the daemon's main thread is running or waiting for the disk.
fn is_working() -> bool {
    let daemon = std::os::unix::process::parent_id();
    let status = std::fs::read_to_string(format!("/proc/{daemon}/stat")).unwrap_or_default();
    status.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with(['R', 'D']))
}

/// The watchdog's end of the link.
pub struct Post {
    pub(super) link: OwnedFd,
    pub(super) _lock: File,
}

impl Post {
    /// Runs until the daemon has ended. `rescue` says whether it had to take the inputs away.
    pub fn serve(&self, rescue: impl Fn(&Rescue<'_>) -> bool) -> io::Result<()> {
        rustix::thread::set_name(NAME)?;
        // It must outlast whatever signal ends the daemon, and keep nobody's pipe open.
        rustix::process::setpgid(None, None)?;
        for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
            // SAFETY: no handler is installed.
            unsafe { libc::signal(signal, libc::SIG_IGN) };
        }
        let null = File::options().read(true).write(true).open("/dev/null")?;
        [dup2_stdin, dup2_stdout, dup2_stderr]
            .into_iter()
            .try_for_each(|replace| replace(&null))?;
        watch_over(self.link.as_fd(), rescue)
    }
}

fn watch_over(link: BorrowedFd<'_>, rescue: impl Fn(&Rescue<'_>) -> bool) -> io::Result<()> {
    let epoll = epoll::create(epoll::CreateFlags::CLOEXEC)?;
    epoll::add(&epoll, link, EventData::new_u64(LINK), EventFlags::IN)?;
    let mut watch =
        Watch { link, epoll, charges: Default::default(), generations: Default::default(), rescue };
    let mut events = Vec::with_capacity(16);
    loop {
        let is_probing = watch.charges.iter().flatten().any(|charge| charge.waited.is_some());
        let (timeout, start) =
            (Timespec::try_from(TICK).ok().filter(|_| is_probing), Instant::now());
        events.clear();
        let _interrupted = epoll::wait(&watch.epoll, spare_capacity(&mut events), timeout.as_ref());
        for ward in WARDS {
            let has_news = events.iter().any(|event| event.data.u64() == ward as u64);
            watch.look_after(ward, has_news, start.elapsed().min(TICK));
        }
        if events.iter().any(|event| event.data.u64() == LINK) && !watch.take_briefing()? {
            for ward in WARDS {
                watch.act(ward, Cause::Exit);
            }
            return Ok(());
        }
        // Each key would wake it otherwise, and compete with the thread that has to pass it on.
        if is_probing && !events.is_empty() {
            let mut link = [PollFd::new(&link, PollFlags::IN)];
            let start = Instant::now();
            let _interrupted = poll(&mut link, timeout.as_ref());
            for waited in watch.charges.iter_mut().flatten().filter_map(|it| it.waited.as_mut()) {
                *waited += start.elapsed().min(TICK);
            }
        }
    }
}

struct Watch<'a, F> {
    link: BorrowedFd<'a>,
    epoll: OwnedFd,
    /// By [`Ward`].
    charges: [Option<Charge>; WARDS.len()],
    generations: [u32; WARDS.len()],
    rescue: F,
}

impl<F: Fn(&Rescue<'_>) -> bool> Watch<'_, F> {
    fn look_after(&mut self, ward: Ward, has_news: bool, elapsed: Duration) {
        let Some(charge) = &mut self.charges[ward as usize] else { return };
        match charge.waited {
            Some(waited) if has_input(&charge.probe) => charge.waited = Some(waited + elapsed),
            None if !has_news => return,
            // Input may have come after the answer.
            Some(_) if !charge.inputs.iter().any(has_input) => charge.waited = None,
            _ => {
                ring(&charge.probe);
                charge.waited = Some(Duration::ZERO);
            }
        }
        let is_over = |waited: &mut Duration| {
            *waited >= PATIENCE
                && (*waited >= PATIENCE_WHILE_WORKING || ward != Ward::MainThread || !is_working())
        };
        if charge.waited.take_if(is_over).is_some() {
            self.act(ward, Cause::Silence);
        }
    }

    fn act(&mut self, ward: Ward, cause: Cause) {
        let Some(Charge { duty, inputs, probe, .. }) = &self.charges[ward as usize] else { return };
        if (self.rescue)(&Rescue { duty, inputs, cause, ward, probe, link: self.link }) {
            // The main thread's duty has a part that is only due at exit.
            let rest = self.forget(ward).filter(|_| ward == Ward::MainThread);
            self.charges[ward as usize] = rest.map(|rest| Charge { inputs: Vec::new(), ..rest });
        }
    }

    /// Closing is not enough, since the daemon has the same descriptors open.
    fn forget(&mut self, ward: Ward) -> Option<Charge> {
        let charge = self.charges[ward as usize].take()?;
        for descriptor in charge.inputs.iter().chain([&charge.probe]) {
            let _never_added = epoll::delete(&self.epoll, descriptor);
        }
        Some(charge)
    }

    /// False once the daemon has ended.
    fn take_briefing(&mut self) -> io::Result<bool> {
        let length = rustix::net::recv(self.link, &mut [0; 0], RecvFlags::PEEK | RecvFlags::TRUNC);
        let mut message = vec![0; length.map_or(0, |(_, length)| length)];
        if message.is_empty() {
            return Ok(false);
        }
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
        let mut passed = RecvAncillaryBuffer::new(&mut space);
        let buffers = &mut [IoSliceMut::new(&mut message)];
        rustix::net::recvmsg(self.link, buffers, &mut passed, RecvFlags::CMSG_CLOEXEC)?;
        let mut descriptors = Vec::new();
        for message in passed.drain() {
            if let RecvAncillaryMessage::ScmRights(more) = message {
                descriptors.extend(more);
            }
        }

        let ((ward, generation), duty): ((Ward, u32), Option<Duty>) =
            serde_json::from_slice(&message)?;
        if generation < self.generations[ward as usize] {
            return Ok(true);
        }
        self.generations[ward as usize] = generation;
        self.forget(ward);
        for descriptor in &descriptors {
            // By edge, so that input which nobody will ever read wakes it only once.
            let (data, flags) = (EventData::new_u64(ward as u64), EventFlags::IN | EventFlags::ET);
            let _is_gone = epoll::add(&self.epoll, descriptor, data, flags);
        }
        let mut descriptors = descriptors.into_iter();
        self.charges[ward as usize] = duty.zip(descriptors.next()).map(|(duty, probe)| Charge {
            duty,
            probe,
            inputs: descriptors.collect(),
            waited: None,
        });
        Ok(true)
    }
}
