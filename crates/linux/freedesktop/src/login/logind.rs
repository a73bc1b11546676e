//! What logind, or elogind, says of our session and of sleep.

use std::cell::Cell;

use deskhand_desktop::Presence;
use futures_lite::{StreamExt, future};
use zbus::{Connection, zvariant::OwnedObjectPath};

use super::terminal;
use crate::{
    bus::{self, Bus, Object},
    environment::Environment,
};

pub const NAME: &str = "org.freedesktop.login1";
pub const PATH: &str = "/org/freedesktop/login1";
pub const MANAGER: &str = "org.freedesktop.login1.Manager";
pub const SESSION: &str = "org.freedesktop.login1.Session";

/// Where there is no logind, or it knows no session of ours, the virtual terminal stands in.
pub async fn follow(environment: &Environment, report: impl Fn(Presence)) {
    if let Some(bus) = &Bus::system(environment).connect().await {
        bus::with_each_owner(bus, NAME, async |owner| {
            if let Some(owner) = owner
                && let Err(error) = follow_manager(environment, bus, owner, &report).await
            {
                tracing::warn!("Cannot follow logind: {error}");
            }
            terminal::follow(environment, &report).await;
        })
        .await;
    }
    terminal::follow(environment, report).await;
}

async fn follow_manager(
    environment: &Environment,
    bus: &Connection,
    owner: &str,
    report: impl Fn(Presence),
) -> zbus::Result<()> {
    let manager = Object { bus, owner, path: PATH, interface: MANAGER };
    let sleeps = manager.signals("PrepareForSleep").await?;
    let asleep = Cell::new(flag(manager, "PreparingForSleep").await.unwrap_or(false));
    let when_awake = Cell::new(None);
    let report = || {
        if let Some(presence) = when_awake.get() {
            report(if asleep.get() { Presence::Away } else { presence });
        }
    };
    let sleep = sleeps.filter_map(|it| it.ok()?.body().deserialize().ok()).for_each(|begins| {
        asleep.set(begins);
        report();
    });
    let session = async {
        let report = |presence| {
            when_awake.set(Some(presence));
            report();
        };
        if let Err(error) = follow_session(environment, manager, report).await {
            tracing::debug!("No session in logind: {error}");
        }
        terminal::follow(environment, report).await;
    };
    future::zip(sleep, session).await;
    Ok(())
}

pub async fn own_session(
    environment: &Environment,
    manager: Object<'_>,
) -> zbus::Result<OwnedObjectPath> {
    // Signals come only from the real path, never from that of `auto`.
    let find = async |id: &str| manager.call::<OwnedObjectPath>("GetSession", &id).await;
    match find(environment.text("XDG_SESSION_ID").unwrap_or("auto")).await {
        Ok(path) => Ok(path),
        // A terminal multiplexer or the user's service manager may hand on an earlier login's id.
        Err(_) => find("auto").await,
    }
}

async fn follow_session(
    environment: &Environment,
    manager: Object<'_>,
    report: impl Fn(Presence),
) -> zbus::Result<()> {
    let path = own_session(environment, manager).await?;
    let session = Object { path: &path, interface: SESSION, ..manager };
    let properties = Object { interface: bus::PROPERTIES, ..session };
    let mut changes = properties.signals("PropertiesChanged").await?;
    report(read(session).await?);
    while changes.next().await.is_some() {
        // A session that is being removed stays as it was last seen.
        if let Ok(presence) = read(session).await {
            report(presence);
        }
    }
    Ok(())
}

async fn read(session: Object<'_>) -> zbus::Result<Presence> {
    Ok(match future::try_zip(flag(session, "Active"), flag(session, "LockedHint")).await? {
        (false, _) => Presence::Away,
        (true, true) => Presence::Locked,
        (true, false) => Presence::Here,
    })
}

async fn flag(object: Object<'_>, name: &str) -> zbus::Result<bool> {
    Ok(object.property(name).await?.try_into()?)
}
