//! Connections to the message buses.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use async_io::Timer;
use futures_lite::{
    StreamExt,
    future::{block_on, or, pending},
};
use serde::{Serialize, de::DeserializeOwned};
use zbus::{
    Connection, MatchRule, MessageStream,
    connection::Builder,
    message::Type,
    zvariant::{self, DynamicType},
};

use crate::environment::Environment;

/// The bus itself answers at once, unless it hangs.
pub const BUS_TIMEOUT: Duration = Duration::from_secs(2);
/// A service may have to start a program before it answers.
pub const CALL_TIMEOUT: Duration = Duration::from_secs(5);
/// For one that may ask for a password, or write to a slow disk.
pub const SLOW_CALL_TIMEOUT: Duration = Duration::from_secs(600);

pub const DAEMON: &str = "org.freedesktop.DBus";
const DAEMON_PATH: &str = "/org/freedesktop/DBus";
pub const PROPERTIES: &str = "org.freedesktop.DBus.Properties";

pub struct Bus {
    address: Option<String>,
    /// Where the bus is if the session names none.
    default_socket: Option<PathBuf>,
    connection: Mutex<Option<Connection>>,
}

impl Bus {
    pub fn session(environment: &Environment) -> Self {
        Self {
            address: environment.text("DBUS_SESSION_BUS_ADDRESS").map(String::from),
            default_socket: environment.folder("XDG_RUNTIME_DIR").map(|it| it.join("bus")),
            connection: Mutex::default(),
        }
    }

    pub fn system(environment: &Environment) -> Self {
        Self {
            address: environment.text("DBUS_SYSTEM_BUS_ADDRESS").map(String::from),
            default_socket: Some("/run/dbus/system_bus_socket".into()),
            connection: Mutex::default(),
        }
    }

    pub fn at(address: String) -> Self {
        Self { address: Some(address), default_socket: None, connection: Mutex::default() }
    }

    /// A connection that nothing else uses.
    pub async fn connect(&self) -> Option<Connection> {
        let address = self.address.clone().or_else(|| {
            let socket = self.default_socket.as_ref().filter(|socket| socket.exists())?;
            Some(format!("unix:path={}", socket.display()))
        })?;
        let connect = async { Builder::address(address.as_str())?.build().await };
        within(BUS_TIMEOUT, connect)
            .await?
            .inspect_err(|error| tracing::debug!("Cannot join the bus at {address}: {error}"))
            .ok()
    }

    /// Joins the bus on first use. `None` if there is none, and then the next call tries again.
    pub fn connection(&self) -> Option<Connection> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        if connection.is_none() {
            *connection = block_on(self.connect());
        }
        connection.clone()
    }

    /// Like [`Self::connection`], for a thread that has other things to do meanwhile.
    pub async fn join(self: &Arc<Self>) -> Option<Connection> {
        let bus = self.clone();
        blocking::unblock(move || bus.connection()).await
    }

    /// The connection, if `service` is running. This never starts it.
    pub fn connection_to(&self, service: &str) -> Option<Connection> {
        let bus = self.connection()?;
        block_on(owner(&bus, service)).map(|_| bus)
    }
}

/// `None` if `future` takes longer than `limit`.
pub async fn within<T>(limit: Duration, future: impl Future<Output = T>) -> Option<T> {
    or(async { Some(future.await) }, async {
        Timer::after(limit).await;
        None
    })
    .await
}

/// Blocks until `future` is done; `None` if it takes longer than `limit`.
pub fn wait<T>(limit: Duration, future: impl Future<Output = T>) -> Option<T> {
    block_on(within(limit, future))
}

/// An interface of something on a bus. With a unique name for `owner`, a call starts no service.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub bus: &'a Connection,
    pub owner: &'a str,
    pub path: &'a str,
    pub interface: &'a str,
}

impl<'a> Object<'a> {
    pub fn daemon(bus: &'a Connection) -> Self {
        Self { bus, owner: DAEMON, path: DAEMON_PATH, interface: DAEMON }
    }

    pub async fn call<T: DeserializeOwned + zvariant::Type>(
        self,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<T> {
        self.call_within(CALL_TIMEOUT, method, arguments).await
    }

    pub async fn call_within<T: DeserializeOwned + zvariant::Type>(
        self,
        limit: Duration,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<T> {
        let Self { bus, owner, path, interface } = self;
        let call = bus.call_method(Some(owner), path, Some(interface), method, arguments);
        let late = || zbus::Error::Failure("it does not answer".into());
        within(limit, call).await.ok_or_else(late)??.body().deserialize()
    }

    pub async fn property(self, name: &str) -> zbus::Result<zvariant::OwnedValue> {
        Self { interface: PROPERTIES, ..self }.call("Get", &(self.interface, name)).await
    }

    /// Subscribes to a signal of this very object, so that no other program can fake it.
    pub async fn signals(self, member: &str) -> zbus::Result<MessageStream> {
        let rule = MatchRule::builder().msg_type(Type::Signal).sender(self.owner)?;
        let rule = rule.path(self.path)?.interface(self.interface)?.member(member)?;
        MessageStream::for_match_rule(rule.build(), self.bus, None).await
    }
}

/// The unique name of `service`, if it is running.
pub async fn owner(bus: &Connection, service: &str) -> Option<String> {
    Object::daemon(bus).call("GetNameOwner", &service).await.ok()
}

/// Runs `follow` with the owner of `service`, and afresh whenever that changes. It ends when the
/// bus does.
pub async fn with_each_owner(
    bus: &Connection,
    service: &'static str,
    follow: impl AsyncFn(Option<&str>),
) {
    let Ok(mut changes) = signals(bus, DAEMON, "NameOwnerChanged", Some(service)).await else {
        return;
    };
    let following = async || {
        follow(owner(bus, service).await.as_deref()).await;
        pending().await
    };
    while let Some(Ok(_)) = or(changes.next(), following()).await {}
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
