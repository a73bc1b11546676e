//! Watches paths that may not exist yet, and that may lead through links which get swapped.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    io::ErrorKind,
    path::{Component, Path, PathBuf},
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
    time::{Duration, Instant},
};

use deskhand_desktop::Watch;
use notify::{
    Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, WatchPathConfig, Watcher,
};

/// A burst of changes is reported once: after this much quiet, or at the latest after `MAX_DELAY`.
const QUIET: Duration = Duration::from_millis(25);
const MAX_DELAY: Duration = Duration::from_millis(500);
/// The kernel's own limit on links in one path.
const MAX_LINKS: usize = 40;

/// Which files, links and folders to watch so that no change to some paths is missed.
#[derive(Default, PartialEq)]
pub struct Plan {
    /// Any change to these, or directly inside them, matters.
    present: BTreeSet<PathBuf>,
    /// In these folders only the arrival of certain names matters.
    awaited: BTreeMap<PathBuf, BTreeSet<OsString>>,
}

impl Plan {
    /// Resolves `path` as the kernel does, noting each link on the way. A link is watched itself,
    /// not through its folder, so a busy parent is only watched while something in it is missing.
    pub fn follow(&mut self, path: &Path) {
        let mut reached = PathBuf::new();
        let mut ahead = path.to_owned();
        let mut links = 0;
        while let Some(step) = ahead.components().next() {
            let mut rest: PathBuf = ahead.components().skip(1).collect();
            match step {
                Component::ParentDir => drop(reached.pop()),
                Component::Normal(name) => {
                    let next = reached.join(name);
                    match next.read_link() {
                        Ok(_) if links == MAX_LINKS => return,
                        Ok(target) => {
                            links += 1;
                            rest = target.join(rest);
                            self.present.insert(next);
                        }
                        // It is there, and is no link.
                        Err(error) if error.kind() == ErrorKind::InvalidInput => reached = next,
                        Err(_) => {
                            self.awaited.entry(reached).or_default().insert(name.to_owned());
                            return;
                        }
                    }
                }
                root_or_dot => reached.push(root_or_dot),
            }
            ahead = rest;
        }
        self.present.insert(reached);
    }

    fn concerns(&self, path: &Path) -> bool {
        let inside = |(folder, name)| {
            self.present.contains::<Path>(folder)
                || self.awaited.get::<Path>(folder).is_some_and(|names| names.contains(name))
        };
        self.present.contains(path)
            || self.awaited.contains_key(path)
            || path.parent().zip(path.file_name()).is_some_and(inside)
    }
}

enum Message {
    Changed,
    Stop,
}

struct StopOnDrop(Sender<Message>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.send(Message::Stop).ok();
    }
}

/// Calls `changed` after each change from now on. `plan` is asked again each time, because a change
/// can bring new things to watch.
pub fn start(
    plan: impl Fn(&mut Plan) + Send + 'static,
    changed: impl Fn() + Send + 'static,
) -> Watch {
    let (sender, messages) = channel();
    let stop = StopOnDrop(sender.clone());
    let rearm = move || {
        arm(&plan, &sender)
            .inspect_err(|error| tracing::warn!("Cannot watch for changed files: {error}"))
            .ok()
    };
    let mut watcher = rearm();
    let thread = std::thread::Builder::new().name("watch".into()).spawn(move || {
        while burst_ends(&messages) {
            watcher = rearm().or(watcher);
            changed();
        }
    });
    if let Err(error) = thread {
        tracing::warn!("Cannot watch for changed files: {error}");
    }
    Box::new(stop)
}

/// Sleeps through the next burst of changes. It is false when the watch is over.
fn burst_ends(messages: &Receiver<Message>) -> bool {
    let Ok(Message::Changed) = messages.recv() else { return false };
    let began = Instant::now();
    while began.elapsed() < MAX_DELAY {
        match messages.recv_timeout(QUIET) {
            Ok(Message::Changed) => {}
            Ok(Message::Stop) => return false,
            Err(_) => break,
        }
    }
    true
}

fn arm(fill: &impl Fn(&mut Plan), sender: &Sender<Message>) -> notify::Result<RecommendedWatcher> {
    let make_plan = || {
        let mut plan = Plan::default();
        fill(&mut plan);
        plan
    };
    let plan = Arc::new(make_plan());
    let on_event = {
        let (plan, sender) = (plan.clone(), sender.clone());
        move |event: notify::Result<Event>| {
            let matters = |event: Event| {
                event.need_rescan() || event.paths.iter().any(|it| plan.concerns(it))
            };
            if event.is_ok_and(matters) {
                sender.send(Message::Changed).ok();
            }
        }
    };
    // Closing after a write stands in for the writes, so that a growing log wakes nobody.
    let kinds = (EventKindMask::CORE - EventKindMask::MODIFY_DATA) | EventKindMask::ACCESS_CLOSE;
    let mut watcher = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(kinds))?;
    for path in plan.present.iter().chain(plan.awaited.keys()) {
        let itself =
            WatchPathConfig::new(RecursiveMode::NonRecursive).with_dereference_symlinks(false);
        if let Err(error) = watcher.watch_with(path, itself) {
            tracing::debug!("Cannot watch {}: {error}", path.display());
        }
    }
    // What appeared between planning and watching sent no event.
    if make_plan() != *plan {
        sender.send(Message::Changed).ok();
    }
    Ok(watcher)
}
