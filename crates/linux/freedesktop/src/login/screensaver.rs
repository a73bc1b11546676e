//! The screensaver services of the session bus, which all have the same interface under their own
//! name.

use std::sync::Arc;

use deskhand_desktop::Presence;
use futures_lite::StreamExt;

use crate::bus::{self, Bus, Object};

pub const SERVICES: [&str; 5] = [
    "org.freedesktop.ScreenSaver",
    "org.gnome.ScreenSaver",
    "org.mate.ScreenSaver",
    "org.cinnamon.ScreenSaver",
    "org.xfce.ScreenSaver",
];

pub async fn follow(bus: &Arc<Bus>, service: &'static str, report: impl Fn(Presence)) {
    let report = |active| report(if active { Presence::Locked } else { Presence::Here });
    let path = &format!("/{}", service.replace('.', "/"));
    if let Some(bus) = &bus.join().await {
        bus::with_each_owner(bus, service, async |owner| {
            let Some(owner) = owner else { return report(false) };
            let screensaver = Object { bus, owner, path, interface: service };
            let changes = screensaver.signals("ActiveChanged").await;
            // Some programs take the name only to be told not to blank the screen.
            report(screensaver.call("GetActive", &()).await.unwrap_or(false));
            if let Ok(changes) = changes {
                changes.filter_map(|it| it.ok()?.body().deserialize().ok()).for_each(report).await;
            }
        })
        .await;
    }
    report(false);
}
