//! The one connection to the session bus.

use std::{
    path::PathBuf,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use async_io::Timer;
use futures_lite::future::{block_on, or};
use zbus::{Connection, MatchRule, MessageStream, connection::Builder, message::Type};

use crate::environment::Environment;

/// The bus itself answers at once, unless it hangs.
const BUS_TIMEOUT: Duration = Duration::from_secs(2);

pub const DAEMON: &str = "org.freedesktop.DBus";
const DAEMON_PATH: &str = "/org/freedesktop/DBus";

pub struct Bus {
    address: Option<String>,
    /// Where systemd puts the bus of a session that names none.
    default_socket: Option<PathBuf>,
    connection: Mutex<Option<Connection>>,
}

impl Bus {
    pub fn new(environment: &Environment) -> Self {
        Self {
            address: environment.text("DBUS_SESSION_BUS_ADDRESS").map(String::from),
            default_socket: environment.folder("XDG_RUNTIME_DIR").map(|it| it.join("bus")),
            connection: Mutex::default(),
        }
    }

    /// Joins the bus on first use. `None` if there is none, and then the next call tries again.
    pub fn connection(&self) -> Option<Connection> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        if connection.is_none() {
            let address = self.address.clone().or_else(|| {
                let socket = self.default_socket.as_ref().filter(|socket| socket.exists())?;
                Some(format!("unix:path={}", socket.display()))
            })?;
            let connect = async { Builder::address(address.as_str())?.build().await };
            *connection = wait(BUS_TIMEOUT, connect)?
                .inspect_err(|error| tracing::debug!("Cannot join the session bus: {error}"))
                .ok();
        }
        connection.clone()
    }

    /// The connection, if `service` is running. This never starts it.
    pub fn connection_to(&self, service: &str) -> Option<Connection> {
        let bus = self.connection()?;
        let ask =
            bus.call_method(Some(DAEMON), DAEMON_PATH, Some(DAEMON), "NameHasOwner", &service);
        let running: bool = wait(BUS_TIMEOUT, ask)?.ok()?.body().deserialize().ok()?;
        running.then_some(bus)
    }
}

/// Blocks until `future` is done; `None` if it takes longer than `limit`.
pub fn wait<T>(limit: Duration, future: impl Future<Output = T>) -> Option<T> {
    block_on(or(async { Some(future.await) }, async {
        Timer::after(limit).await;
        None
    }))
}

/// Subscribes to a signal; with `about`, only to those whose first argument it is.
pub async fn signals(
    bus: &Connection,
    interface: &'static str,
    member: &'static str,
    about: Option<&'static str>,
) -> zbus::Result<MessageStream> {
    let mut rule =
        MatchRule::builder().msg_type(Type::Signal).interface(interface)?.member(member)?;
    if let Some(argument) = about {
        rule = rule.arg(0, argument)?;
    }
    MessageStream::for_match_rule(rule.build(), bus, None).await
}
