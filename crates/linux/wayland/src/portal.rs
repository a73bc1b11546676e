//! Global keys through the GlobalShortcuts portal, for compositors that we have no other way into.
//!
//! The portal takes all keys at once, may ask the user, and may give each another key than we propose.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, mpsc},
    task::Waker,
    thread,
};

use deskhand_desktop::{Chord, Event, Finding, Modifiers};
use deskhand_xkb::keysym_name;
use zbus::{
    Message,
    blocking::{Connection, MessageIterator},
    zvariant::{DynamicType, ObjectPath, OwnedObjectPath, OwnedValue, Value},
};

use crate::{
    bus::{Place, call, listen, locked, owner_of},
    install::NAME,
};

const SERVICE: &str = "org.freedesktop.portal.Desktop";
const PATH: &str = "/org/freedesktop/portal/desktop";
const SHORTCUTS: Place<'_> = (SERVICE, PATH, "org.freedesktop.portal.GlobalShortcuts");
const SUBJECT: &str = "Global keys";
const BY_HAND: &str = "Bind a key to the command `deskhand` in its settings";

type Results = HashMap<String, OwnedValue>;

pub struct Portal {
    wanted: Vec<Chord>,
    asked: Vec<Chord>,
    asking: mpsc::Sender<Vec<Chord>>,
    shared: Arc<Shared>,
}

struct Shared {
    standing: Mutex<Standing>,
    events: Mutex<Vec<Event>>,
    waker: Waker,
}

#[derive(Clone, Default, PartialEq)]
enum Standing {
    #[default]
    Absent,
    /// With the chords that the desktop has no key for.
    Present(Vec<String>),
    Refused,
}

impl Portal {
    /// The portal may be slow to start, so a thread looks for it.
    pub fn look_for(waker: Waker) -> Self {
        let shared =
            Arc::new(Shared { standing: Mutex::default(), events: Mutex::default(), waker });
        let ((asking, wishes), theirs) = (mpsc::channel(), shared.clone());
        let serve = move || {
            serve(&theirs, &wishes)
                .inspect_err(|error| tracing::debug!("no portal for keys: {error}"))
        };
        let _is_absent_then = thread::Builder::new().name("portal".into()).spawn(serve);
        Self { wanted: Vec::new(), asked: Vec::new(), asking, shared }
    }

    pub fn can_bind(&self) -> bool {
        matches!(*locked(&self.shared.standing), Standing::Present(_))
    }

    pub fn want(&mut self, chord: Chord, is_wanted: bool) {
        self.wanted.retain(|it| *it != chord);
        self.wanted.extend(is_wanted.then_some(chord));
    }

    /// Before each sleep, so that the user is asked once for a whole config.
    pub fn exchange(&mut self) -> Vec<Event> {
        self.wanted.sort_by_key(Chord::to_string);
        if self.wanted != self.asked {
            self.asked.clone_from(&self.wanted);
            let _has_ended = self.asking.send(self.asked.clone());
        }
        std::mem::take(&mut locked(&self.shared.events))
    }

    pub fn diagnose(&self) -> Finding {
        match &*locked(&self.shared.standing) {
            Standing::Absent => {
                Finding::fails(SUBJECT, "this compositor does not let Deskhand bind keys", BY_HAND)
            }
            Standing::Refused => Finding::fails(
                SUBJECT,
                "the desktop's portal has refused them",
                format!("{BY_HAND}, or start Deskhand again and allow them"),
            ),
            Standing::Present(keyless) if keyless.is_empty() => {
                Finding::works(SUBJECT, "bound through the desktop's portal")
            }
            Standing::Present(keyless) => Finding::fails(
                SUBJECT,
                format!("the desktop's portal names no key for {}", keyless.join(", ")),
                "Give Deskhand's global shortcuts their keys in the compositor's settings",
            ),
        }
    }
}

impl Shared {
    fn tell(&self, event: Event) {
        locked(&self.events).push(event);
        self.waker.wake_by_ref();
    }

    fn stand(&self, now: Standing) {
        let before = std::mem::replace(&mut *locked(&self.standing), now.clone());
        if std::mem::discriminant(&before) != std::mem::discriminant(&now) {
            self.tell(Event::HotkeysLost);
        }
    }
}

/// As the XDG shortcuts specification writes it.
fn trigger(chord: Chord) -> String {
    let names = [
        (Modifiers::CTRL, "CTRL+"),
        (Modifiers::ALT, "ALT+"),
        (Modifiers::SHIFT, "SHIFT+"),
        (Modifiers::SUPER, "LOGO+"),
    ];
    String::from_iter(
        names
            .iter()
            .filter(|it| chord.modifiers.contains(it.0))
            .map(|it| it.1)
            .chain(keysym_name(chord.key)),
    )
}

fn serve(shared: &Arc<Shared>, wishes: &mpsc::Receiver<Vec<Chord>>) -> zbus::Result<()> {
    let bus = Connection::session()?;
    // Newer portals want to know the app first, and older ones have no such call.
    let _is_older = call(
        &bus,
        (SERVICE, PATH, "org.freedesktop.host.portal.Registry"),
        "Register",
        &(NAME, Results::new()),
    );
    call(
        &bus,
        (SERVICE, PATH, "org.freedesktop.DBus.Properties"),
        "Get",
        &(SHORTCUTS.2, "version"),
    )?;
    let (portal, messages) = (owner_of(&bus, SERVICE)?, MessageIterator::from(&bus));
    listen(&bus, &format!("sender='{SERVICE}',interface='{}'", SHORTCUTS.2))?;
    let ((answering, answers), listener) = (mpsc::channel(), shared.clone());
    let hear = move || {
        for message in messages
            .map_while(Result::ok)
            .filter(|it| it.header().sender().is_some_and(|it| **it == *portal))
        {
            if message.header().member().is_some_and(|it| it == "Response") {
                let _has_ended = answering.send(message);
            } else if let Some(chord) = activated(&message) {
                listener.tell(Event::Hotkey(chord));
            }
        }
    };
    thread::Builder::new().name("portal".into()).spawn(hear)?;
    shared.stand(Standing::Present(Vec::new()));

    let mut session: Option<OwnedObjectPath> = None;
    for (round, chords) in wishes.iter().enumerate() {
        // A session's keys cannot be changed.
        if let Some(earlier) = session.take() {
            let _was_closed =
                call(&bus, (SERVICE, &earlier, "org.freedesktop.portal.Session"), "Close", &());
        }
        let bound = bind(&bus, &answers, round, &chords, &mut session)
            .inspect_err(|error| tracing::warn!("the portal binds no keys: {error}"));
        shared.stand(bound.clone().map_or(Standing::Refused, Standing::Present));
        // The user is not asked again.
        bound?;
    }
    Ok(())
}

fn activated(message: &Message) -> Option<Chord> {
    let (_, id, _, _): (OwnedObjectPath, String, u64, Results) =
        message.body().deserialize().ok()?;
    id.parse().ok().filter(|_| message.header().member().is_some_and(|it| it == "Activated"))
}

/// Gives the chords that have got no key.
fn bind(
    bus: &Connection,
    answers: &mpsc::Receiver<Message>,
    round: usize,
    chords: &[Chord],
    session: &mut Option<OwnedObjectPath>,
) -> zbus::Result<Vec<String>> {
    if chords.is_empty() {
        return Ok(Vec::new());
    }
    let token = |name: &'static str, step: &str| (name, Value::from(format!("{step}{round}")));
    let options =
        HashMap::from([token("handle_token", "create"), token("session_handle_token", "keys")]);
    let handle: String =
        request(bus, answers, "CreateSession", &(options,), "session_handle")?.try_into()?;
    let session = session.insert(ObjectPath::try_from(handle)?.into());
    let wish = |chord: &Chord| {
        let details = [
            ("description", format!("Deskhand's {chord}")),
            ("preferred_trigger", trigger(*chord)),
        ];
        (chord.to_string(), HashMap::from(details.map(|(name, text)| (name, Value::from(text)))))
    };
    let wishes = (
        &*session,
        Vec::from_iter(chords.iter().map(wish)),
        "",
        HashMap::from([token("handle_token", "bind")]),
    );
    let given: Vec<(String, Results)> =
        request(bus, answers, "BindShortcuts", &wishes, "shortcuts")?.try_into()?;
    let has_key = |details: &Results| {
        details
            .get("trigger_description")
            .and_then(|it| <&str>::try_from(it).ok())
            .is_some_and(|it| !it.is_empty())
    };
    Ok(chords
        .iter()
        .map(Chord::to_string)
        .filter(|id| !given.iter().any(|it| it.0 == *id && has_key(&it.1)))
        .collect())
}

/// Waits for as long as the user takes.
fn request(
    bus: &Connection,
    answers: &mpsc::Receiver<Message>,
    method: &str,
    arguments: &(impl serde::Serialize + DynamicType),
    result: &str,
) -> zbus::Result<OwnedValue> {
    let handle: OwnedObjectPath = call(bus, SHORTCUTS, method, arguments)?.body().deserialize()?;
    let answer = answers
        .iter()
        .find(|it| it.header().path() == Some(&handle))
        .ok_or(zbus::Error::InvalidReply)?;
    let (code, mut results): (u32, Results) = answer.body().deserialize()?;
    results
        .remove(result)
        .filter(|_| code == 0)
        .ok_or_else(|| zbus::Error::Failure(format!("{method} was refused")))
}
