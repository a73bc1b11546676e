//! The clipboard while it is followed: what the user copies, and borrowing it without a trace.

use std::{
    cell::Cell,
    rc::{Rc, Weak},
    time::Duration,
};

use deskhand_core::{Broadcast, Host, Registration, Result, Service};
use deskhand_desktop::{Board, Clipboard, ClipboardEvent, Error, Event, Offer, Offered};

/// How much of what the clipboard held is kept while it is borrowed, and how long that may take. An
/// office suite offers dozens of forms, and makes each only when asked.
const MOST_SAVED: usize = 128 << 20;
const TIME_TO_SAVE: Duration = Duration::from_secs(2);

pub struct Pasteboard {
    host: Host,
    /// Every event.
    pub events: Broadcast<ClipboardEvent>,
    /// All but the changes that Deskhand has provoked.
    pub users_events: Broadcast<ClipboardEvent>,
    is_hushed: Cell<bool>,
    _following: Registration,
}

/// What the clipboard held. It is empty for a password, which is neither read nor put back.
pub struct Saved(Offer);

impl Service for Pasteboard {
    fn start(host: &Host) -> Rc<Self> {
        host.desktop.display.clipboard.follow(true);
        Rc::new_cyclic(|me: &Weak<Self>| {
            let me = me.clone();
            let hear = move |event: &Event| {
                let (Event::Clipboard(event), Some(me)) = (event, me.upgrade()) else { return };
                if !me.is_hushed.get() {
                    me.users_events.send(event);
                }
                me.events.send(event);
            };
            let (events, users_events, is_hushed) = Default::default();
            let _following = host.desktop_events.subscribe(hear);
            Self { host: host.clone(), events, users_events, is_hushed, _following }
        })
    }
}

impl Drop for Pasteboard {
    fn drop(&mut self) {
        self.clipboard().follow(false);
    }
}

impl Pasteboard {
    fn clipboard(&self) -> &(dyn Clipboard + 'static) {
        self.host.desktop.display.clipboard.as_ref()
    }

    pub async fn offered(&self) -> Result<Offered> {
        Ok(self.clipboard().offered(Board::Clipboard).await?)
    }

    /// Puts `offer` there without its being recorded, and returns once other programs can see it.
    pub async fn offer(&self, offer: Offer) -> Result<Offered> {
        self.clipboard().set(offer.with(Offer::INTERNAL, b"1"))?;
        self.offered().await
    }

    /// As much as its owner gives in time.
    pub async fn save(&self) -> Saved {
        let mut saved = Offer::default();
        let read_all = async {
            let offered = self.offered().await.ok().filter(|it| !it.is_secret())?;
            let is_text =
                |name: &str| Offer::TEXT_TYPES.iter().any(|it| it.eq_ignore_ascii_case(name));
            let mut others: Vec<_> = offered.types.iter().map(String::as_str).collect();
            others.retain(|name| !is_text(name) && *name != Offer::INTERNAL);
            let (text, mut room) = (offered.text_type().map(|it| (it, Offer::TEXT)), MOST_SAVED);
            for (name, kept_as) in text.into_iter().chain(others.into_iter().map(|it| (it, it))) {
                match self.clipboard().read(&offered, name, room).await {
                    Ok(bytes) => {
                        room -= bytes.len().min(room);
                        saved.0.push((kept_as.into(), bytes.into()));
                    }
                    Err(Error::ClipboardChanged) => return Some(false),
                    Err(_) => {}
                }
            }
            Some(true)
        };
        match self.host.tasks.within(TIME_TO_SAVE, read_all).await {
            Some(Some(false)) => Box::pin(self.save()).await,
            _ => Saved(saved),
        }
    }

    /// Puts it back, unless something has been copied since the clipboard held `since`.
    pub async fn restore(&self, Saved(offer): Saved, since: &Offered) -> Result<()> {
        if self.offered().await?.serial != since.serial {
            return Ok(());
        }
        if !offer.0.is_empty() {
            return self.offer(offer).await.map(drop);
        }
        // To the history this would look like a password manager clearing its copy.
        let _hushed = self.hush();
        self.clipboard().put(Board::Clipboard, None)?;
        self.offered().await.map(drop)
    }

    /// Until the result is dropped, what happens to the clipboard is not taken for the user's doing.
    pub fn hush(&self) -> impl Drop + '_ {
        struct Hushed<'a>(&'a Cell<bool>, bool);
        impl Drop for Hushed<'_> {
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        Hushed(&self.is_hushed, self.is_hushed.replace(true))
    }
}
