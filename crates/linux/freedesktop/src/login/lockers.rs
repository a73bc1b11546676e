//! Wayland's screen lockers, which tell only the compositor. The screen counts as locked while one
//! runs, and the kernel tells of its start as the opening of its file.

use std::{io, mem::MaybeUninit, os::fd::OwnedFd, path::PathBuf, time::Duration};

use async_io::Async;
use deskhand_desktop::Presence;
use futures_lite::future::{or, pending};
use rustix::fs::inotify::{self, CreateFlags, Reader, WatchFlags};

use super::processes::{self, Owner};
use crate::{bus::within, environment::Environment, watch};

pub const WAYLAND_LOCKERS: [&str; 4] = ["swaylock", "waylock", "gtklock", "hyprlock"];
/// A process gets its new name a little after the opening. These are the pauses between looks.
const PAUSES_MS: [u64; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];

pub async fn follow(environment: &Environment, report: impl Fn(Presence)) {
    let Some(owner) = Owner::new(environment) else { return report(Presence::Here) };
    let programs: Vec<PathBuf> = environment
        .program_folders()
        .flat_map(|it| WAYLAND_LOCKERS.map(|name| it.join(name)))
        .collect();
    let (cue, installed) = async_channel::bounded(1);
    let _installs = watch::start(
        {
            let programs = programs.clone();
            move |plan| programs.iter().for_each(|program| plan.follow(program))
        },
        move || cue.try_send(()).unwrap_or_default(),
    );
    let opens = inotify::init(CreateFlags::CLOEXEC).map_err(io::Error::from).and_then(Async::new);
    let opens = opens.inspect_err(|error| {
        tracing::warn!(
            "Cannot tell when a screen locker starts: {error}. Raise fs.inotify.max_user_instances"
        );
    });
    let news = async || {
        let opened = async {
            match &opens {
                Ok(opens) if opens.readable().await.is_ok() => {}
                _ => pending().await,
            }
        };
        or(opened, async { installed.recv().await.unwrap_or_default() }).await;
    };
    let look = async || {
        // A locker that forks and ends during one pass over the processes shows in the next.
        let mut locker = owner.find(&WAYLAND_LOCKERS);
        while let Some(pid) = locker {
            report(Presence::Locked);
            processes::ended(pid).await;
            locker = owner.find(&WAYLAND_LOCKERS).or_else(|| owner.find(&WAYLAND_LOCKERS));
        }
        report(Presence::Here);
    };
    'afresh: loop {
        if let Ok(opens) = &opens {
            rearm(opens.get_ref(), &programs);
        }
        look().await;
        for pause in PAUSES_MS {
            if within(Duration::from_millis(pause), news()).await.is_some() {
                continue 'afresh;
            }
            look().await;
        }
        news().await;
    }
}

/// Watches the files that the paths lead to now, and forgets the openings so far.
fn rearm(opens: &OwnedFd, programs: &[PathBuf]) {
    for program in programs.iter().filter(|program| program.is_file()) {
        if let Err(error) = inotify::add_watch(opens, program, WatchFlags::OPEN) {
            tracing::warn!("Cannot tell when {} starts: {error}", program.display());
        }
    }
    let mut buffer = [MaybeUninit::uninit(); 1024];
    let mut events = Reader::new(opens, &mut buffer);
    while events.next().is_ok() {}
}
