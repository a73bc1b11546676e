//! The session bus, for threads that may wait for it.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use zbus::{
    Message,
    blocking::{Connection, connection::Builder},
    zvariant::DynamicType,
};

const PATIENCE: Duration = Duration::from_secs(2);

/// A service, an object of it, and an interface of that.
pub type Place<'a> = (&'a str, &'a str, &'a str);

pub const BUS: Place<'_> =
    ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus");

pub fn session_bus() -> zbus::Result<Connection> {
    Builder::session()?.method_timeout(PATIENCE).build()
}

pub fn call(
    bus: &Connection,
    (service, path, interface): Place<'_>,
    method: &str,
    arguments: &(impl serde::Serialize + DynamicType),
) -> zbus::Result<Message> {
    bus.call_method(Some(service), path, Some(interface), method, arguments)
}

/// Asks for the signals that fit the rest of a match rule.
pub fn listen(bus: &Connection, rule: &str) -> zbus::Result<()> {
    call(bus, BUS, "AddMatch", &format!("type='signal',{rule}")).map(drop)
}

pub fn owner_of(bus: &Connection, service: &str) -> zbus::Result<String> {
    call(bus, BUS, "GetNameOwner", &service)?.body().deserialize()
}

pub fn locked<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}
