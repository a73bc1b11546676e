//! Offers a copy in several forms. An extension can offer only one, so this goes through the clipboard
//! of Mutter's remote desktop service. Its session is never started, so nothing is shared.

use std::{
    collections::HashMap,
    fs::File,
    io::Write,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    task::Waker,
    thread,
};

use deskhand_desktop::Offer;
use zbus::{
    Message,
    blocking::{Connection, MessageIterator},
    zvariant::{OwnedFd, OwnedObjectPath, Value},
};

use crate::bus::{call, listen, locked, session_bus};

const SERVICE: &str = "org.gnome.Mutter.RemoteDesktop";
const SESSION: &str = "org.gnome.Mutter.RemoteDesktop.Session";

pub struct Lender {
    bus: Connection,
    lent: Mutex<Option<Lent>>,
    was_served: AtomicBool,
}

struct Lent {
    session: OwnedObjectPath,
    /// Mutter's name on the bus. Nobody else is handed the content.
    mutter: Option<String>,
    offer: Offer,
    /// Mutter keeps a spare of each text or picture, which is no paste.
    awaits_mutter: bool,
}

impl Lender {
    pub fn start(waker: Waker) -> zbus::Result<Arc<Self>> {
        let bus = session_bus()?;
        let messages = MessageIterator::from(&bus);
        let lender = Arc::new(Self { bus, lent: Mutex::default(), was_served: false.into() });
        let listener = lender.clone();
        let is_request =
            |it: &Message| it.header().member().is_some_and(|it| it == "SelectionTransfer");
        let hear = move || {
            for request in messages.map_while(Result::ok).filter(is_request) {
                // An app that reads slowly holds up no other.
                let (lender, waker) = (listener.clone(), waker.clone());
                let _pasted_as_empty = thread::Builder::new()
                    .name("copy".into())
                    .spawn(move || lender.serve(&request, &waker));
            }
        };
        thread::Builder::new().name("gnome".into()).spawn(hear)?;
        Ok(lender)
    }

    pub fn offer(&self, offer: Offer) -> zbus::Result<()> {
        let types = Vec::from_iter(offer.0.iter().map(|(mime_type, _)| mime_type.clone()));
        let awaits_mutter =
            types.iter().any(|it| it.starts_with("text/plain") || it.starts_with("image/"));
        let (options, mut lent) =
            (HashMap::from([("mime-types", Value::from(types))]), locked(&self.lent));
        let tell = |session: &OwnedObjectPath, method| {
            call(&self.bus, (SERVICE, session, SESSION), method, &(&options,))
        };
        // Locking the screen ends a session.
        let earlier =
            lent.take().and_then(|it| Some((tell(&it.session, "SetSelection").ok()?, it.session)));
        let (reply, session) = match earlier {
            Some(earlier) => earlier,
            None => {
                let session: OwnedObjectPath = call(
                    &self.bus,
                    (SERVICE, "/org/gnome/Mutter/RemoteDesktop", SERVICE),
                    "CreateSession",
                    &(),
                )?
                .body()
                .deserialize()?;
                listen(
                    &self.bus,
                    &format!("sender='{SERVICE}',path='{session}',member='SelectionTransfer'"),
                )?;
                (tell(&session, "EnableClipboard")?, session)
            }
        };
        *lent = Some(Lent {
            session,
            mutter: reply.header().sender().map(ToString::to_string),
            offer,
            awaits_mutter,
        });
        Ok(())
    }

    /// Whether an app has asked since the last call.
    pub fn was_served(&self) -> bool {
        self.was_served.swap(false, Ordering::Relaxed)
    }

    fn serve(&self, request: &Message, waker: &Waker) -> zbus::Result<()> {
        let (mime_type, serial): (String, u32) = request.body().deserialize()?;
        let (session, bytes, is_paste) = {
            let (mut lent, sender) =
                (locked(&self.lent), request.header().sender().map(ToString::to_string));
            let Some(lent) = lent.as_mut().filter(|it| it.mutter == sender) else { return Ok(()) };
            let is_paste = mime_type != Offer::SECRET && !std::mem::take(&mut lent.awaits_mutter);
            (
                lent.session.clone(),
                lent.offer.get(&mime_type).cloned().unwrap_or_default(),
                is_paste,
            )
        };
        let place = (SERVICE, session.as_str(), SESSION);
        let sink: OwnedFd =
            call(&self.bus, place, "SelectionWrite", &serial)?.body().deserialize()?;
        if is_paste {
            self.was_served.store(true, Ordering::Relaxed);
            waker.wake_by_ref();
        }
        let written = File::from(std::os::fd::OwnedFd::from(sink)).write_all(&bytes);
        call(&self.bus, place, "SelectionWriteDone", &(serial, written.is_ok())).map(drop)
    }
}
