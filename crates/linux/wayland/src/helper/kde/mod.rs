//! Carries a link's lines over D-Bus: to KGlobalAccel for keys, and to our KWin script for the rest.

mod shortcuts;

use std::{
    io::{BufRead, BufReader, Write},
    net::Shutdown,
    os::unix::net::UnixStream,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use deskhand_desktop::{Error, Result};
use serde_json::{Value, json};
use zbus::{Message, blocking::MessageIterator, message::Type};

use self::shortcuts::Shortcuts;
use super::{
    Shell,
    install::{KWIN_SCRIPT, NAME},
    link::Link,
    unanswered,
    wire::{Errand, News, Order},
};
use crate::bus::{Place, call, listen, locked, owner_of, session_bus};

const KWIN: &str = "org.kde.KWin";
const SCRIPTING: Place<'_> = (KWIN, "/Scripting", "org.kde.kwin.Scripting");
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// Before Plasma 6.5 a repeat comes as a press. One that comes this late is a press, whose release we missed.
const LONGEST_REPEAT_DELAY: Duration = Duration::from_secs(1);
const LAYOUTS: &str = "org.kde.KeyboardLayouts";

pub struct Bridge {
    stream: UnixStream,
    carrier: Option<JoinHandle<()>>,
}

/// What the two directions share.
struct Crossing {
    shortcuts: Shortcuts,
    to_us: Mutex<UnixStream>,
    /// For the script to fetch, and since when.
    errands: Mutex<(Vec<String>, Option<Instant>)>,
    /// The key that is down, and when it last came.
    held: Mutex<Option<(String, Instant)>>,
    /// KWin's name on the bus, once the script is loaded.
    kwin: Mutex<Option<String>>,
}

/// Removes the keys and the script of each Deskhand that has ended.
pub fn free_kde() {
    if let Err(error) = session_bus().and_then(Shortcuts::new).map(|it| it.sweep(false)) {
        tracing::debug!("{error}");
    }
}

impl Bridge {
    /// The bus is reached on its own thread, while the program goes on starting.
    pub fn start() -> Result<(Link, Self)> {
        let (ours, theirs) = UnixStream::pair().map_err(unanswered)?;
        let stream = theirs.try_clone().map_err(unanswered)?;
        let carry = move || {
            if let Err(error) = carry(&theirs) {
                tracing::warn!("cannot reach KDE's services: {error}");
            }
            let _is_closed = theirs.shutdown(Shutdown::Both);
        };
        let carrier = thread::Builder::new().name("kde".into()).spawn(carry).map_err(unanswered)?;
        Ok((Link::new(ours)?, Self { stream, carrier: Some(carrier) }))
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        let _is_closed = self.stream.shutdown(Shutdown::Both);
        self.carrier.take().map(JoinHandle::join);
    }
}

fn carry(stream: &UnixStream) -> zbus::Result<()> {
    let bus = session_bus()?;
    let messages = MessageIterator::from(&bus);
    let (shortcuts, to_us) = (Shortcuts::new(bus.clone())?, stream.try_clone()?.into());
    let crossing = Arc::new(Crossing {
        shortcuts,
        to_us,
        errands: Mutex::default(),
        held: Mutex::default(),
        kwin: Mutex::default(),
    });
    let listener = crossing.clone();
    thread::Builder::new()
        .name("kde".into())
        .spawn(move || messages.map_while(Result::ok).for_each(|it| drop(listener.hear(&it))))?;
    crossing.shortcuts.sweep(false);
    listen(&bus, &format!("sender='{KWIN}',interface='{LAYOUTS}',member='layoutChanged'"))?;
    // There is no such service with one layout.
    let layout = call(&bus, ("org.kde.keyboard", "/Layouts", LAYOUTS), "getLayout", &());
    if let Ok(index) = layout.and_then(|it| it.body().deserialize::<u32>()) {
        crossing.tell(&json!(News::Layout { index: index as usize }));
    }
    BufReader::new(stream).lines().map_while(Result::ok).for_each(|line| crossing.pass_on(line));
    crossing.shortcuts.sweep(true);
    bus.close()
}

impl Crossing {
    fn tell(&self, news: &Value) {
        let _has_ended = locked(&self.to_us).write_all(format!("{news}\n").as_bytes());
    }

    fn pass_on(&self, line: String) {
        let Ok(Errand::<Vec<Order>> { n, orders }) = serde_json::from_str(&line) else { return };
        let outcome = match &orders[..] {
            [Order::Grab { key, claim, .. }] => {
                self.shortcuts.grab(key, claim.is_some()).map(Value::from).map_err(unanswered)
            }
            [Order::Ungrab { key }] => {
                self.shortcuts.ungrab(key).map(|()| Value::Null).map_err(unanswered)
            }
            _ => match self.hand_to_script(line) {
                Ok(()) => return,
                Err(error) => Err(error),
            },
        };
        if let Some(n) = n {
            let error = outcome.as_ref().err().map(Error::to_string);
            self.tell(&json!(News::Done { n, result: outcome.unwrap_or_default(), error }));
        }
    }

    fn hand_to_script(&self, errand: String) -> Result<()> {
        if locked(&self.kwin).is_some() {
            self.queue(errand)?;
            return self.shortcuts.ring().map_err(unanswered);
        }
        if !Shell::Kde.is_installed() {
            return Err(Error::Unsupported("On KDE, Deskhand needs your leave to load its KWin script. Run `deskhand setup desktop`".into()));
        }
        // A script that starts asks at once.
        self.queue(errand)?;
        self.load_script().inspect_err(|_| *locked(&self.kwin) = None).map_err(unanswered)
    }

    /// Once the script has left one lying, the rest fail at once, and none is carried out late.
    fn queue(&self, errand: String) -> Result<()> {
        let (errands, since) = &mut *locked(&self.errands);
        if since.get_or_insert_with(Instant::now).elapsed() > LONGEST_WAIT {
            errands.clear();
            self.shortcuts.ring().map_err(unanswered)?;
            return Err(unanswered("KWin does not run it"));
        }
        errands.push(errand);
        Ok(())
    }

    fn script_file(&self) -> PathBuf {
        PathBuf::from(std::env::var_os("XDG_RUNTIME_DIR").unwrap_or_default())
            .join(format!("{NAME}-kwin-{}.js", std::process::id()))
    }

    fn load_script(&self) -> zbus::Result<()> {
        let (bus, name, file) = (&self.shortcuts.bus, &self.shortcuts.name, self.script_file());
        *locked(&self.kwin) = Some(owner_of(bus, KWIN)?);
        std::fs::write(
            &file,
            format!(
                "const DAEMON = {};\nconst DOORBELL = {};\nconst LOT = \"Parked by {NAME}\";\n{KWIN_SCRIPT}",
                json!(bus.unique_name()),
                json!(name)
            ),
        )?;
        call(bus, SCRIPTING, "loadScript", &(file.to_string_lossy(), name))?;
        call(bus, SCRIPTING, "start", &()).map(drop)
    }

    /// Anyone may call or signal us, so only KWin and KGlobalAccel are believed.
    fn hear(&self, message: &Message) -> zbus::Result<()> {
        let (header, body) = (message.header(), message.body());
        let sender = header.sender().map(|it| it.as_str());
        match (message.message_type(), header.member().map(|it| it.as_str())) {
            (Type::MethodCall, Some("Exchange"))
                if sender.is_some() && sender == locked(&self.kwin).as_deref() =>
            {
                let _is_gone_already = std::fs::remove_file(self.script_file());
                let news: Vec<Value> =
                    serde_json::from_str(body.deserialize()?).unwrap_or_default();
                news.iter().for_each(|news| self.tell(news));
                let (errands, _) = std::mem::take(&mut *locked(&self.errands));
                self.shortcuts.bus.reply(&header, &format!("[{}]", errands.join(",")))
            }
            (Type::MethodCall, _) => self.shortcuts.bus.reply_error(
                &header,
                "org.freedesktop.DBus.Error.AccessDenied",
                &"Only KWin is answered",
            ),
            (Type::Signal, Some("layoutChanged")) => body
                .deserialize()
                .map(|index: u32| self.tell(&json!(News::Layout { index: index as usize }))),
            (Type::Signal, member) => {
                let Some(key) = self.shortcuts.key_of(message) else { return Ok(()) };
                let now =
                    (member == Some(shortcuts::PRESSED)).then(|| (key.clone(), Instant::now()));
                let (is_pressed, before) =
                    (now.is_some(), std::mem::replace(&mut *locked(&self.held), now));
                if is_pressed
                    && !before
                        .is_some_and(|it| it.0 == key && it.1.elapsed() < LONGEST_REPEAT_DELAY)
                {
                    self.tell(&json!(News::Pressed { key, screens: None }));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
