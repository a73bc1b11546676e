//! Whether the virtual terminal in front is ours.

use std::{fs::File, io, os::unix::fs::FileExt};

use async_io::Async;
use deskhand_desktop::Presence;
use rustix::event::epoll::{self, CreateFlags, EventData, EventFlags};

use crate::environment::Environment;

const ACTIVE: &str = "/sys/class/tty/tty0/active";

pub async fn follow(environment: &Environment, report: impl Fn(Presence)) {
    let number = environment.text("XDG_VTNR").and_then(|it| it.parse::<u8>().ok());
    // Some display managers give 0 for a session that has no terminal.
    if let Some(number @ 1..) = number
        && let Err(error) = follow_active(&format!("tty{number}"), &report).await
    {
        tracing::debug!("Cannot follow {ACTIVE}: {error}");
    }
    report(Presence::Here);
}

async fn follow_active(ours: &str, report: impl Fn(Presence)) -> io::Result<()> {
    let file = File::open(ACTIVE)?;
    // The file is always readable, and tells of a change as urgent data. An epoll of its own turns
    // that into the readiness which the reactor waits for.
    let changes = Async::new(epoll::create(CreateFlags::CLOEXEC)?)?;
    epoll::add(&changes, &file, EventData::new_u64(0), EventFlags::PRI)?;
    let mut name = [0; 16];
    loop {
        let length = file.read_at(&mut name, 0)?;
        let is_ours = name[..length].trim_ascii() == ours.as_bytes();
        report(if is_ours { Presence::Here } else { Presence::Away });
        changes.readable().await?;
    }
}
