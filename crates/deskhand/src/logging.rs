//! The log. It never holds what the user types.

use std::{fs::File, os::unix::fs::OpenOptionsExt, path::Path, sync::Arc};

use deskhand_core::{journal, paths::create_private_folder};
use tracing::{Event, Level, Subscriber, field::Field};
use tracing_subscriber::{
    Layer,
    filter::Targets,
    fmt,
    layer::{Context, SubscriberExt},
};

/// A longer log is set aside at start.
const MAX_BYTES: u64 = 1024 * 1024;

/// `DESKHAND_LOG` names the level, such as `debug`.
pub fn start(file: Option<&Path>, to_stderr: bool) {
    let level = std::env::var("DESKHAND_LOG").ok().and_then(|level| level.parse().ok());
    // Only our own crates, since others may log what passes through them.
    let ours = Targets::new().with_target("deskhand", level.unwrap_or(Level::INFO));
    let file = file.and_then(open).map(|file| fmt::layer().with_writer(Arc::new(file)).boxed());
    let stderr = to_stderr.then(|| fmt::layer().with_writer(std::io::stderr).with_target(false));
    let subscriber =
        tracing_subscriber::registry().with(file).with(stderr).with(Journal).with(ours);
    if tracing::subscriber::set_global_default(subscriber).is_ok() {
        std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    }
}

/// Keeps the latest lines for the console.
struct Journal;

impl<S: Subscriber> Layer<S> for Journal {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        event.record(&mut |_: &Field, message: &dyn std::fmt::Debug| {
            journal::write(*event.metadata().level(), &format!("{message:?}"));
        });
    }
}

fn open(file: &Path) -> Option<File> {
    create_private_folder(file.parent()?).ok()?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_BYTES) {
        let _appended_to_instead = std::fs::rename(file, file.with_extension("old.log"));
    }
    File::options().create(true).append(true).mode(0o600).open(file).ok()
}
