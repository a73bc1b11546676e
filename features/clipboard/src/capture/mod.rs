//! Records what is copied. One task is `reading` each offer as soon as it is made, so that a slow
//! disk loses none. Another keeps them, and follows what becomes of the last.

mod reading;

use std::{
    rc::Rc,
    time::{Duration, Instant},
};

use async_channel::{Receiver, Sender};
use deskhand_core::{Host, Registration, Result};
use deskhand_desktop::{ClipboardEvent, Window};
use deskhand_services::Pasteboard;
use futures_lite::FutureExt;
use rustix::process::{Pid, test_kill_process};

use self::reading::{Copy, Reading};
use crate::history::History;

/// What is cleared this soon after it was copied is taken for a password.
const CLEARED_SOON: Duration = Duration::from_secs(90);
/// Some apps empty the clipboard just before each copy, and as they quit.
const STAYS_EMPTY: Duration = Duration::from_millis(300);
/// How long a slow owner may hold up the next copy.
const TIME_TO_FINISH: Duration = Duration::from_millis(300);
const TIME_TO_EXIT: Duration = Duration::from_secs(2);

/// An event, and the window that had the focus then.
type Seen = (ClipboardEvent, Option<Window>);

enum Happening {
    Copied(Copy),
    /// By something of ours, after which the last copy's owner can still clear it.
    Covered,
    /// By something that is not recorded.
    Replaced,
    Emptied {
        has_owner_quit: bool,
    },
}

pub fn start(history: &Rc<History>) -> Registration {
    let (host, board) = (history.host.clone(), history.host.service::<Pasteboard>());
    let ((see, seen), (tell, happenings)) =
        (async_channel::unbounded(), async_channel::unbounded());
    let windows = host.desktop.display.windows.clone();
    let listening = board.users_events.subscribe(move |event| {
        if *event != ClipboardEvent::Served {
            let _has_ended =
                see.try_send((*event, windows.focused().and_then(|id| windows.describe(id))));
        }
    });
    let keeper = Keeper { history: history.clone(), board, last: None, young: Vec::new() };
    let tasks = [
        host.tasks.spawn(read(history.clone(), seen, tell)),
        host.tasks.spawn(keeper.run(happenings)),
    ];
    Registration::keeping((listening, tasks))
}

async fn read(history: Rc<History>, seen: Receiver<Seen>, tell: Sender<Happening>) {
    let (host, mut next) = (&history.host, None);
    loop {
        let Some((event, focused)) =
            (if next.is_some() { next.take() } else { seen.recv().await.ok() })
        else {
            return;
        };
        // Only what the clipboard holds now can be read.
        let is_outdated = || !seen.is_empty();
        let outcome = match event {
            _ if history.is_held_back() => Some(Ok(Happening::Replaced)),
            ClipboardEvent::Emptied { has_owner_quit } => {
                if !has_owner_quit {
                    next = host.tasks.within(STAYS_EMPTY, seen.recv()).await.and_then(Result::ok);
                }
                next.is_none().then_some(Ok(Happening::Emptied { has_owner_quit }))
            }
            _ if is_outdated() => Some(Ok(Happening::Replaced)),
            _ => {
                let overtaken = async {
                    next = seen.recv().await.ok();
                    host.tasks.sleep(TIME_TO_FINISH).await;
                    Ok(Happening::Replaced)
                };
                Some(Reading::of(&history, focused).or(overtaken).await)
            }
        };
        let happening = outcome.map(|outcome| {
            outcome.inspect_err(|error| host.report(error)).unwrap_or(Happening::Replaced)
        });
        let _has_ended = happening.map(|happening| tell.try_send(happening));
    }
}

struct Keeper {
    history: Rc<History>,
    board: Rc<Pasteboard>,
    last: Option<Last>,
    /// The entries that are new, each with when it was last copied.
    young: Vec<(i64, Instant)>,
}

struct Last {
    /// The one on top is the last.
    ids: Vec<i64>,
    window: Option<Window>,
    is_on_clipboard: bool,
}

impl Keeper {
    async fn run(mut self, happenings: Receiver<Happening>) {
        while let Ok(happening) = happenings.recv().await {
            self.young.retain(|(_, copied)| copied.elapsed() < CLEARED_SOON);
            match happening {
                Happening::Copied(copy) => self.keep(copy).await,
                Happening::Covered => {
                    self.last.iter_mut().for_each(|it| it.is_on_clipboard = false)
                }
                Happening::Replaced => self.last = None,
                Happening::Emptied { has_owner_quit } => {
                    let outcome = self.follow_emptying(has_owner_quit).await;
                    outcome.unwrap_or_else(|error| self.history.host.report(&error));
                }
            }
        }
    }

    async fn keep(&mut self, Copy { contents, source, window }: Copy) {
        let recorded = self.history.record(contents, source).await;
        for it in &recorded {
            if it.is_new || self.young.extract_if(.., |(id, _)| *id == it.id).count() > 0 {
                self.young.push((it.id, Instant::now()));
            }
        }
        self.last = Some(Last {
            ids: recorded.iter().map(|it| it.id).collect(),
            window,
            is_on_clipboard: true,
        });
    }

    async fn follow_emptying(&mut self, has_owner_quit: bool) -> Result<()> {
        let Some(Last { mut ids, window, is_on_clipboard }) = self.last.take() else {
            return Ok(());
        };
        if !has_owner_quit && !has_quit(&self.history.host, window.as_ref()).await {
            ids.retain(|id| self.young.iter().any(|young| young.0 == *id));
            return self.history.change(move |store| store.delete(&ids, true)).await.map(drop);
        }
        let mut contents = Vec::new();
        for id in ids.into_iter().rev().filter(|_| is_on_clipboard) {
            contents.extend(self.history.content(id).await);
        }
        if let Some(offer) = reading::offer_again(&contents)
            && self.board.offered().await?.types.is_empty()
        {
            self.board.offer(offer).await?;
        }
        Ok(())
    }
}

/// Where the desktop does not tell a clipboard that was cleared from one whose owner has gone.
async fn has_quit(host: &Host, window: Option<&Window>) -> bool {
    let (Some(window), start) = (window, Instant::now()) else { return false };
    let is_its = |other: &Window| other.app_id == window.app_id && other.process == window.process;
    let process = window.process.and_then(|id| Pid::from_raw(id as i32));
    while !host.desktop.display.windows.list().iter().any(is_its) && start.elapsed() < TIME_TO_EXIT
    {
        // A password manager may only have gone to the tray.
        if process.is_none_or(|process| test_kill_process(process).is_err()) {
            return true;
        }
        host.tasks.sleep(Duration::from_millis(50)).await;
    }
    false
}
