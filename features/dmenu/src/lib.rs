//! `deskhand dmenu`: the palette as a chooser for scripts. It runs in a process of its own, so its
//! input never weighs on the daemon.

mod chooser;
mod input;
mod line;
mod options;

use std::{
    cell::RefCell,
    io::{self, Read, Write},
    rc::Rc,
    time::Duration,
};

use deskhand_core::{
    Host,
    palette::{Entrance, Opening},
};
use futures_lite::FutureExt;

pub use crate::options::{HELP, Options};
use crate::{
    chooser::{Answer, Chooser},
    input::Choices,
};

/// For how long Enter waits for the end of the input, so that typing ahead picks from all of it.
const INPUT_PATIENCE: Duration = Duration::from_secs(1);

/// Asks the user, writes the answers to `out` and gives the exit code.
pub async fn pick(
    host: &Host,
    options: Options,
    input: impl Read + Send + 'static,
    mut out: impl Write,
) -> io::Result<u8> {
    let choices = Rc::new(RefCell::new(Choices::new(&options)));
    let read = input::follow(host.clone(), choices.clone(), input, &options);
    let (finished, has_finished) = async_channel::bounded::<()>(1);
    let _reading = host.tasks.spawn(async move {
        read.await;
        drop(finished);
    });
    let loading = host.loading();
    let (answers, answered) = async_channel::unbounded();
    host.palette().open(Opening {
        origin: "dmenu".into(),
        query: options.filter.clone(),
        screen: Box::new(Chooser::new(options, choices, answers)),
        entrance: Entrance::Root,
        in_fields: false,
    });
    let (waiter, patience) = (host.clone(), host.tasks.sleep(INPUT_PATIENCE));
    let _waiting = host.tasks.spawn(async move {
        patience.or(async { has_finished.recv().await.unwrap_or_default() }).await;
        drop(loading);
        waiter.palette().refresh();
    });

    while let Ok(Answer { text, exit }) = answered.recv().await {
        // What the script does next may need the keyboard.
        if exit.is_some() {
            host.palette().hide();
        }
        out.write_all(&text)?;
        out.flush()?;
        if let Some(code) = exit {
            return Ok(code);
        }
    }
    Ok(1)
}
