//! Hearing that files have changed.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    time::Duration,
};

use async_channel::Sender;
use deskhand_desktop::Watch;
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// Editors save in several steps, and a file is only read once they are done.
pub const QUIET: Duration = Duration::from_millis(150);

/// Tells of changes to the wanted paths directly in `folders`. It blocks.
pub fn folders(
    folders: &BTreeSet<PathBuf>,
    is_wanted: impl Fn(&Path) -> bool + Send + 'static,
    changed: Sender<()>,
) -> Option<Watch> {
    let handler = move |event: notify::Result<notify::Event>| {
        let is_ours = |event: &notify::Event| event.paths.iter().any(|path| is_wanted(path));
        if event.is_ok_and(|event| event.need_rescan() || is_ours(&event)) {
            let _already_told = changed.try_send(());
        }
    };
    let settings = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let started = RecommendedWatcher::new(handler, settings).and_then(|mut watcher| {
        folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
        Ok(Box::new(watcher) as Watch)
    });
    started.inspect_err(|error| tracing::warn!("edits of files need a restart: {error}")).ok()
}
