//! Work that lasts as long as a [`Watch`].

use deskhand_desktop::Watch;
use futures_lite::future;

/// Runs `work` on a thread of that name until it ends or the watch is dropped.
pub fn start(name: &str, work: impl AsyncFnOnce() + Send + 'static) -> Watch {
    let (keep_going, stopped) = async_channel::bounded::<()>(1);
    let thread = std::thread::Builder::new().name(name.into()).spawn(move || {
        let stop = async { stopped.recv().await.unwrap_or_default() };
        future::block_on(future::or(stop, work()));
    });
    if let Err(error) = thread {
        tracing::warn!("Cannot start the {name} thread: {error}");
    }
    Box::new(keep_going)
}
