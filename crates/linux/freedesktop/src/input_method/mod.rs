//! Fcitx 5 and IBus. Each is asked only for its state, and only signals that carry no typed text
//! are subscribed to.

mod fcitx;
mod ibus;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_channel::{Receiver, Sender};
use deskhand_desktop::{Error, InputMethod, Result, Watch};
use futures_lite::future;

use self::{fcitx::Fcitx, ibus::IBus};
use crate::{Session, task, watch};

/// What the watches and the switches of one session have in common.
#[derive(Default)]
pub struct Shared {
    /// Kept between calls, because IBus says some things only as they change. The lock also keeps
    /// the steps of a switch from being seen.
    ibus: Mutex<Option<IBus>>,
    cues: Cues,
}

/// Has every watch read the state again.
#[derive(Clone, Default)]
struct Cues(Arc<Mutex<Vec<Sender<()>>>>);

impl Cues {
    fn listen(&self) -> Receiver<()> {
        let (cue, cues) = async_channel::bounded(1);
        lock(&self.0).push(cue);
        cues
    }

    fn give(&self) {
        lock(&self.0).retain(|cue| !cue.try_send(()).is_err_and(|error| error.is_closed()));
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl InputMethod for Session {
    fn watch(&self, changed: Box<dyn Fn(Option<bool>) + Send + Sync>) -> Watch {
        let session = self.clone();
        task::start("input method", async move || follow(&session, changed).await)
    }

    fn converts(&self) -> Option<bool> {
        converts(self)
    }

    fn switch(&self, on: bool) -> Result<()> {
        let switched = if let Some(fcitx) = Fcitx::find(&self.bus) {
            fcitx.switch(on)
        } else if let Some(ibus) = &*joined_ibus(self) {
            ibus.switch(&self.environment, on)
        } else {
            let advice = "No input method is running. Start Fcitx 5 or IBus";
            return Err(Error::Unsupported(advice.into()));
        };
        self.input_method.cues.give();
        switched
    }
}

/// Fcitx comes first: it runs only if the user chose it, while GNOME starts IBus for everyone.
fn converts(session: &Session) -> Option<bool> {
    match Fcitx::find(&session.bus) {
        Some(fcitx) => fcitx.converts(),
        None => joined_ibus(session).as_ref()?.converts(),
    }
}

fn joined_ibus(session: &Session) -> MutexGuard<'_, Option<IBus>> {
    let mut ibus = lock(&session.input_method.ibus);
    if ibus.as_ref().is_none_or(IBus::has_ended) {
        *ibus = IBus::join(&session.environment, &session.input_method.cues);
    }
    ibus
}

async fn follow(session: &Session, changed: impl Fn(Option<bool>)) {
    let cues = &session.input_method.cues;
    let news = cues.listen();
    let files = ibus::address_files(&session.environment);
    let _ibus_starts = watch::start(move |plan| files.iter().for_each(|it| plan.follow(it)), {
        let cues = cues.clone();
        move || cues.give()
    });
    let report = async {
        let mut last = None;
        loop {
            // On another thread, so that this one keeps taking signals off the connection.
            let session = session.clone();
            let state = blocking::unblock(move || converts(&session)).await;
            if last.replace(state) != Some(state) {
                changed(state);
            }
            news.recv().await.unwrap_or_default();
        }
    };
    future::zip(fcitx::listen(&session.bus, cues), report).await;
}
