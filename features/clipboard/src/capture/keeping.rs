//! Keeps each copy, and follows what becomes of the last: its owner may clear it, or quit.

use std::{
    cell::Cell,
    ops::Range,
    rc::Rc,
    time::{Duration, Instant},
};

use async_channel::Receiver;
use deskhand_core::{Host, Registration, Result};
use deskhand_desktop::{Event, Window};
use deskhand_services::Pasteboard;
use rustix::process::{Pid, test_kill_process};

use super::{
    Happening,
    reading::{self, Copy},
};
use crate::{entry::Content, history::History};

const MOST_FILES: usize = 32;

/// What is cleared this soon after it was copied is taken for a password.
const CLEARED_SOON: Duration = Duration::from_secs(90);
/// `pass -c` does not clear the clipboard, but puts back what it held after 45 seconds.
const PUT_BACK: Range<Duration> = Duration::from_millis(44_500)..Duration::from_millis(46_500);
/// From the closing of an app's last window until it has gone.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);

pub struct Keeper {
    history: Rc<History>,
    board: Rc<Pasteboard>,
    last: Option<Last>,
    /// The entries that are new, each with when it was last copied.
    young: Vec<(i64, Instant)>,
}

struct Last {
    /// The one on top is the last.
    ids: Vec<i64>,
    copied: Instant,
    /// All of them, though the history takes only the first.
    files: Vec<Content>,
    source: Option<Source>,
    is_on_clipboard: bool,
}

impl Keeper {
    pub fn new(history: Rc<History>, board: Rc<Pasteboard>) -> Self {
        Self { history, board, last: None, young: Vec::new() }
    }

    pub(super) async fn run(mut self, happenings: Receiver<Happening>) {
        while let Ok(happening) = happenings.recv().await {
            self.young.retain(|(_, copied)| copied.elapsed() < CLEARED_SOON);
            let outcome = match happening {
                Happening::Copied(copy) => self.keep(copy).await,
                Happening::Emptied { has_owner_quit } => self.follow_emptying(has_owner_quit).await,
                Happening::Refilled => self.follow_emptying(None).await,
                Happening::Blank => self.follow_emptying(Some(false)).await,
                Happening::Covered => {
                    self.last.iter_mut().for_each(|it| it.is_on_clipboard = false);
                    continue;
                }
                Happening::Replaced => {
                    self.last = None;
                    continue;
                }
            };
            outcome.unwrap_or_else(|error| self.history.host.report(&error));
        }
    }

    async fn keep(&mut self, Copy { mut contents, source, window }: Copy) -> Result<()> {
        let files = contents.iter().filter(|it| matches!(it, Content::File(_))).cloned().collect();
        contents.truncate(MOST_FILES);
        let (copied, recorded) = (Instant::now(), self.history.record(contents, source).await);
        for it in &recorded {
            if it.is_new || self.young.extract_if(.., |(id, _)| *id == it.id).count() > 0 {
                self.young.push((it.id, copied));
            }
        }
        let ids: Vec<_> = recorded.iter().map(|it| it.id).collect();
        let is_put_back = |last: &Last| {
            matches!(recorded[..], [one] if !one.is_new)
                && last.ids != ids
                && PUT_BACK.contains(&(copied - last.copied))
        };
        let password = self.last.take().filter(is_put_back).map(|last| last.ids);
        let source = window.map(|window| Source::follow(&self.history.host, window));
        self.last = Some(Last { ids, copied, files, source, is_on_clipboard: true });
        self.forget(password.unwrap_or_default()).await
    }

    /// Deletes those that are new, unless they are pinned.
    async fn forget(&self, mut ids: Vec<i64>) -> Result<()> {
        ids.retain(|id| self.young.iter().any(|young| young.0 == *id));
        if !ids.is_empty() {
            self.history.change(move |store| store.delete(&ids, true)).await?;
        }
        Ok(())
    }

    async fn follow_emptying(&mut self, has_owner_quit: Option<bool>) -> Result<()> {
        let Some(Last { ids, files: mut contents, source, is_on_clipboard, .. }) = self.last.take()
        else {
            return Ok(());
        };
        let has_owner_quit = match (has_owner_quit, source) {
            (None, Some(source)) => source.has_just_quit(&self.history.host).await,
            (known, _) => known.unwrap_or(false),
        };
        if !has_owner_quit {
            return self.forget(ids).await;
        }
        if let ([id], true) = (&ids[..], contents.is_empty()) {
            contents.extend(self.history.content(*id).await);
        }
        if let Some(offer) = reading::offer_again(&contents).filter(|_| is_on_clipboard)
            && self.board.offered().await?.types.is_empty()
        {
            self.board.offer(offer).await?;
        }
        Ok(())
    }
}

/// The app that a copy seems to be from, for where the desktop does not tell a clipboard that was
/// cleared from one whose owner has gone.
struct Source {
    process: Option<Pid>,
    /// When its last window did.
    closed: Rc<Cell<Option<Instant>>>,
    _following: Registration,
}

impl Source {
    fn follow(host: &Host, window: Window) -> Self {
        let (process, closed) = (
            window.process.and_then(|id| Pid::from_raw(id as i32)),
            Rc::<Cell<Option<Instant>>>::default(),
        );
        let (windows, noted) = (host.desktop.display.windows.clone(), closed.clone());
        let look = move |event: &Event| {
            let is_its =
                |other: &Window| other.app_id == window.app_id && other.process == window.process;
            if *event == Event::WindowClosed
                && noted.get().is_none()
                && !windows.list().iter().any(is_its)
            {
                noted.set(Some(Instant::now()));
            }
        };
        Self { process, closed, _following: host.desktop_events.subscribe(look) }
    }

    /// A password's picker closes long before its timer clears it, and a password manager may only
    /// have gone to the tray.
    async fn has_just_quit(&self, host: &Host) -> bool {
        while self.closed.get().is_some_and(|closed| closed.elapsed() < TIME_TO_EXIT) {
            if self.process.is_none_or(|process| test_kill_process(process).is_err()) {
                return true;
            }
            host.tasks.sleep(Duration::from_millis(50)).await;
        }
        false
    }
}
