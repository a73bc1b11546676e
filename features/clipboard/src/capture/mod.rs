//! Records what is copied. One task is `reading` each offer as soon as it is made, so that a slow
//! disk loses none. Another is `keeping` them.

mod keeping;
mod reading;

use std::{rc::Rc, time::Duration};

use async_channel::{Receiver, Sender};
use deskhand_core::Registration;
use deskhand_desktop::{ClipboardEvent, Window};
use deskhand_services::Pasteboard;
use futures_lite::FutureExt;

use self::{
    keeping::Keeper,
    reading::{Copy, Reading},
};
use crate::history::History;

/// Some apps empty the clipboard just before each copy, and one owner may quit as the next starts.
const STAYS_EMPTY: Duration = Duration::from_millis(300);
/// How long a slow owner may hold up the next copy.
const TIME_TO_FINISH: Duration = Duration::from_millis(300);

/// An event, and the window that had the focus then.
type Seen = (ClipboardEvent, Option<Window>);

enum Happening {
    Copied(Copy),
    /// By something of ours, after which the last copy's owner can still clear it.
    Covered,
    /// By something that is not recorded.
    Replaced,
    /// It was emptied, and the desktop has put back what it held.
    Refilled,
    /// It was taken, but offers no type at all.
    Blank,
    Emptied {
        has_owner_quit: Option<bool>,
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
    let keeper = Keeper::new(history.clone(), board);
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
            _ if history.is_held_back() => Ok(Happening::Replaced),
            ClipboardEvent::Emptied { has_owner_quit } => Ok(Happening::Emptied { has_owner_quit }),
            _ if is_outdated() => Ok(Happening::Replaced),
            _ => {
                let overtaken = async {
                    next = seen.recv().await.ok();
                    host.tasks.sleep(TIME_TO_FINISH).await;
                    Ok(Happening::Replaced)
                };
                Reading::of(&history, focused).or(overtaken).await
            }
        };
        let mut happening =
            outcome.inspect_err(|error| host.report(error)).unwrap_or(Happening::Replaced);
        // An owner that has quit before it could answer has cleared nothing.
        if matches!(happening, Happening::Blank) {
            next = next.or_else(|| seen.try_recv().ok());
            if matches!(next, Some((ClipboardEvent::Emptied { has_owner_quit: Some(true) }, _))) {
                happening = Happening::Replaced;
            }
        }
        let may_be_a_gap = matches!(
            (event, &happening),
            (ClipboardEvent::Emptied { .. }, Happening::Emptied { .. }) | (_, Happening::Refilled)
        );
        if may_be_a_gap && next.is_none() {
            next = host.tasks.within(STAYS_EMPTY, seen.recv()).await.and_then(Result::ok);
        }
        if !may_be_a_gap || next.is_none() {
            let _has_ended = tell.try_send(happening);
        }
    }
}
