//! Fcitx 5. It has no signal for its state, so that is read again whenever it tells someone else of
//! a change: the program in focus, the panel or the tray.

use std::sync::Arc;

use deskhand_desktop::{Error, Result};
use futures_lite::{
    StreamExt,
    future::{block_on, or, pending, zip},
};
use zbus::{Connection, MessageStream};

use super::Cues;
use crate::bus::{self, Bus, Object};

const FCITX: &str = "org.fcitx.Fcitx5";
const CONTROLLER: &str = "org.fcitx.Fcitx.Controller1";
const PANEL: &str = "org.kde.kimpanel.inputmethod";
const TRAY: &str = "org.kde.StatusNotifierWatcher";
const TRAY_ITEM: &str = "org.kde.StatusNotifierItem";

/// What `State` answers. Anything else means that no program has used Fcitx yet.
const INACTIVE: i32 = 1;
const ACTIVE: i32 = 2;

pub struct Fcitx {
    bus: Connection,
    owner: String,
}

impl Fcitx {
    pub fn find(bus: &Bus) -> Option<Self> {
        let bus = bus.connection()?;
        Some(Self { owner: block_on(bus::owner(&bus, FCITX))?, bus })
    }

    fn controller(&self) -> Object<'_> {
        Object { bus: &self.bus, owner: &self.owner, path: "/controller", interface: CONTROLLER }
    }

    pub fn converts(&self) -> Option<bool> {
        match block_on(self.controller().call("State", &())) {
            Ok(ACTIVE) => Some(true),
            Ok(INACTIVE) => Some(false),
            _ => None,
        }
    }

    pub fn switch(&self, on: bool) -> Result<()> {
        let (method, word) = if on { ("Activate", "on") } else { ("Deactivate", "off") };
        let why = match block_on(self.controller().call(method, &())).map(|()| self.converts()) {
            Ok(Some(state)) if state == on => return Ok(()),
            Ok(Some(_)) => {
                "it has nothing to switch to. Add an input method in its settings".into()
            }
            Ok(None) => "no text field uses it. Click into one first".into(),
            Err(error) => format!("{error}. Restart it"),
        };
        Err(Error::Failed(format!("Fcitx did not switch {word}: {why}")))
    }
}

/// Gives a cue whenever the state may have changed.
pub async fn listen(session_bus: &Arc<Bus>, cues: &Cues) {
    let Some(bus) = &session_bus.join().await else { return };
    bus::with_each_owner(bus, FCITX, async |owner| {
        let Some(owner) = owner else { return cues.give() };
        let panel = Object { bus, owner, path: "/kimpanel", interface: PANEL };
        let to_panel = panel.signals("UpdateProperty").await;
        let direct = zip(relay(to_panel, cues), relay(monitor(session_bus).await, cues));
        zip(direct, listen_to_tray(bus, owner, cues)).await;
    })
    .await;
    cues.give();
}

/// The first cue is for what happened before the subscription.
async fn relay(messages: zbus::Result<MessageStream>, cues: &Cues) {
    cues.give();
    match messages {
        Ok(messages) => messages.for_each(|_| cues.give()).await,
        Err(error) => tracing::debug!("Some of Fcitx's changes will be missed: {error}"),
    }
}

/// Copies of the messages that name a new input method or ask for one, and of no others: they
/// have a recipient, so an ordinary subscription misses them.
async fn monitor(session_bus: &Bus) -> zbus::Result<MessageStream> {
    let to_programs = "type='signal',interface='org.fcitx.Fcitx.InputContext1',member='CurrentIM'";
    let requests = ["Activate", "Deactivate", "Toggle", "SetCurrentIM"]
        .map(|method| format!("type='method_call',interface='{CONTROLLER}',member='{method}'"));
    let rules = [&requests[..], &[to_programs.into()]].concat();
    // A monitor may send nothing, so it needs its own connection.
    let bus = session_bus.connect().await.ok_or(zbus::Error::Unsupported)?;
    let daemon = Object { interface: "org.freedesktop.DBus.Monitoring", ..Object::daemon(&bus) };
    daemon.call::<()>("BecomeMonitor", &(rules, 0u32)).await?;
    Ok(bus.into())
}

async fn listen_to_tray(bus: &Connection, fcitx: &str, cues: &Cues) {
    let Ok(mut items) = bus::signals(bus, TRAY, "StatusNotifierItemRegistered", None).await else {
        return;
    };
    let listen = async || {
        if let Some(owner) = &tray_connection(bus, fcitx).await {
            let icon = Object { bus, owner, path: "/StatusNotifierItem", interface: TRAY_ITEM };
            relay(icon.signals("NewIcon").await, cues).await;
        }
        pending().await
    };
    while let Some(Ok(_)) = or(items.next(), listen()).await {}
}

/// Fcitx opens a second connection for its icon. Listening to all icons would have the animated
/// ones wake us.
async fn tray_connection(bus: &Connection, fcitx: &str) -> Option<String> {
    let daemon = Object::daemon(bus);
    let process = async |name: &str| daemon.call::<u32>("GetConnectionUnixProcessID", &name).await;
    let wanted = process(fcitx).await.ok()?;
    let owner = &bus::owner(bus, TRAY).await?;
    let tray = Object { bus, owner, path: "/StatusNotifierWatcher", interface: TRAY };
    let items = tray.property("RegisteredStatusNotifierItems").await.ok()?;
    for item in Vec::<String>::try_from(items).ok()? {
        // Trays append the item's path, some after an `@`.
        let name = item.split(['/', '@']).next()?;
        if process(name).await == Ok(wanted) {
            return Some(name.into());
        }
    }
    None
}
