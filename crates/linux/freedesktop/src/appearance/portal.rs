//! The settings portal.

use std::collections::HashMap;

use futures_lite::{Stream, StreamExt, future};
use zbus::{Connection, zvariant::OwnedValue};

use crate::bus;

const PORTAL: &str = "org.freedesktop.portal.Desktop";
const PATH: &str = "/org/freedesktop/portal/desktop";
const SETTINGS: &str = "org.freedesktop.portal.Settings";

const APPEARANCE: &str = "org.freedesktop.appearance";
const GNOME: &str = "org.gnome.desktop.interface";
const KDE_ICONS: &str = "org.kde.kdeglobals.Icons";

pub const PREFER_DARK: u32 = 1;
pub const PREFER_LIGHT: u32 = 2;

#[derive(Default)]
pub struct PortalSettings {
    pub color_scheme: Option<u32>,
    pub icon_theme: Option<String>,
    pub animates: Option<bool>,
}

/// Reports the settings now, which are empty where there is no portal, and after each change. It
/// ends when the bus does.
pub async fn follow(bus: Option<Connection>, report: impl Fn(PortalSettings)) {
    let Some(bus) = bus else { return report(PortalSettings::default()) };
    let changes = changes(&bus).await;
    let first = read(&bus).await.inspect_err(|it| tracing::debug!("No settings portal: {it}"));
    report(first.unwrap_or_default());
    let Ok(changes) = changes else { return };
    // A subscription that nobody reads fills up and stalls the connection, and with it the reply
    // that `read` waits for. So signals are always taken, and many make one cue.
    let (cue, cues) = async_channel::bounded(1);
    let listen = changes.for_each(|_| cue.try_send(()).unwrap_or_default());
    let reread = async {
        while cues.recv().await.is_ok() {
            // While a portal restarts, what it said last still holds.
            if let Ok(settings) = read(&bus).await {
                report(settings);
            }
        }
    };
    future::or(listen, reread).await;
}

/// Yields when a setting changes, and when a portal starts.
async fn changes(bus: &Connection) -> zbus::Result<impl Stream> {
    let changed = bus::signals(bus, SETTINGS, "SettingChanged", None).await?;
    let owners = bus::signals(bus, bus::DAEMON, "NameOwnerChanged", Some(PORTAL)).await?;
    let started = owners.filter(|signal| {
        let names = signal.as_ref().map(|it| it.body().deserialize::<(String, String, String)>());
        matches!(names, Ok(Ok((_, _, new_owner))) if !new_owner.is_empty())
    });
    Ok(changed.or(started).take_while(Result::is_ok))
}

async fn read(bus: &Connection) -> zbus::Result<PortalSettings> {
    let namespaces = (vec![APPEARANCE, GNOME, KDE_ICONS],);
    let reply = bus.call_method(Some(PORTAL), PATH, Some(SETTINGS), "ReadAll", &namespaces).await?;
    let all: HashMap<String, HashMap<String, OwnedValue>> = reply.body().deserialize()?;
    let value = |namespace: &str, key: &str| all.get(namespace)?.get(key);
    let text = |namespace, key| {
        value(namespace, key)?.downcast_ref::<String>().ok().filter(|text| !text.is_empty())
    };
    Ok(PortalSettings {
        color_scheme: value(APPEARANCE, "color-scheme").and_then(|it| it.downcast_ref().ok()),
        icon_theme: text(KDE_ICONS, "Theme").or_else(|| text(GNOME, "icon-theme")),
        animates: value(GNOME, "enable-animations").and_then(|it| it.downcast_ref().ok()),
    })
}
