//! Whether the user is at the keyboard. No one source knows on every desktop, so all are asked.

mod lockers;
pub mod logind;
mod processes;
mod screensaver;
mod terminal;

use std::{cell::Cell, time::Duration};

use async_io::Timer;
use deskhand_desktop::{Login, Presence, Watch};
use futures_lite::future::{self, FutureExt};

pub use self::{lockers::WAYLAND_LOCKERS, processes::Owner};
use crate::{Session, task};

/// How long the first report waits for slow sources. One that has yet to answer counts as locked.
const PATIENCE: Duration = Duration::from_millis(500);
/// The lockers, logind, and each screensaver service.
const SOURCES: usize = 2 + screensaver::SERVICES.len();

impl Login for Session {
    fn watch(&self, changed: Box<dyn Fn(Presence) + Send + Sync>) -> Watch {
        let session = self.clone();
        task::start("login", async move || follow(&session, &changed).await)
    }
}

async fn follow(session: &Session, changed: &dyn Fn(Presence)) {
    let said: [Cell<Option<Presence>>; SOURCES] = Default::default();
    let last = Cell::new(None);
    let report = || {
        let merged = said.iter().map(|it| it.get().unwrap_or(Presence::Locked)).max();
        if let Some(presence) = merged.filter(|_| last.replace(merged) != merged) {
            changed(presence);
        }
    };
    let source = |index: usize| {
        let (said, last, report) = (&said, &last, &report);
        move |presence| {
            said[index].set(Some(presence));
            if last.get().is_some() || said.iter().all(|it| it.get().is_some()) {
                report();
            }
        }
    };
    let lose_patience = async {
        Timer::after(PATIENCE).await;
        report();
    };
    let mut all = vec![
        lose_patience.boxed_local(),
        lockers::follow(&session.environment, source(0)).boxed_local(),
        logind::follow(&session.environment, source(1)).boxed_local(),
    ];
    for (service, index) in screensaver::SERVICES.into_iter().zip(2..) {
        all.push(screensaver::follow(&session.bus, service, source(index)).boxed_local());
    }
    let both = |one, other| async { future::zip(one, other).await.0 }.boxed_local();
    all.into_iter().fold(future::ready(()).boxed_local(), both).await;
}
