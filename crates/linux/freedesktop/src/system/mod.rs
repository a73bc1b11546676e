//! The services behind the system actions. An error in these modules is a whole message.

mod bluetooth;
mod dark_mode;
mod disks;
mod players;
mod power;
mod sound;

use std::collections::{BTreeMap, HashMap};

use deskhand_desktop::{
    Error, Playback, PlayerRequest, Result, SessionRequest, SoundDevice, System, Volume,
};
use futures_lite::future::block_on;
use zbus::{
    Connection,
    zvariant::{OwnedObjectPath, OwnedValue},
};

use crate::{
    Session,
    bus::{Bus, Object},
};

impl System for Session {
    fn request(&self, request: SessionRequest) -> Result<()> {
        block_on(power::request(self, request)).map_err(Error::Failed)
    }

    fn is_locked(&self) -> bool {
        block_on(power::is_locked(self))
    }

    fn lockers(&self) -> Vec<String> {
        power::lockers(self)
    }

    fn tell_player(&self, request: PlayerRequest) -> Result<Option<Playback>> {
        let absent =
            "There is no session bus, on which players are found. Start the desktop with one";
        let bus = self.bus.connection().ok_or(Error::Unsupported(absent.into()))?;
        block_on(players::tell(&bus, &self.last_player, request)).map_err(Error::Failed)
    }

    fn change_volume(
        &self,
        device: SoundDevice,
        change: &dyn Fn(Volume) -> Volume,
    ) -> Result<Volume> {
        sound::change_volume(&self.environment, device, change).map_err(Error::Failed)
    }

    fn toggle_dark_mode(&self) -> Result<bool> {
        dark_mode::toggle(&self.environment).map_err(Error::Failed)
    }

    fn eject_all(&self) -> Result<Vec<String>> {
        block_on(disks::eject_all(self)).map_err(Error::Failed)
    }

    fn toggle_bluetooth(&self) -> Result<bool> {
        block_on(bluetooth::toggle(self)).map_err(Error::Failed)
    }
}

/// A service of the system bus.
#[derive(Clone, Copy)]
struct Daemon {
    /// As users know it.
    title: &'static str,
    name: &'static str,
}

type Properties = HashMap<String, OwnedValue>;

/// The interfaces of each path.
type Objects = BTreeMap<String, HashMap<String, Properties>>;

impl Daemon {
    async fn connect(self, session: &Session) -> Result<Connection, String> {
        Bus::system(&session.environment).connect().await.ok_or_else(|| self.absent())
    }

    fn at<'a>(self, bus: &'a Connection, path: &'a str, interface: &'a str) -> Object<'a> {
        Object { bus, owner: self.name, path, interface }
    }

    async fn objects(self, bus: &Connection, root: &str) -> Result<Objects, String> {
        let manager = self.at(bus, root, "org.freedesktop.DBus.ObjectManager");
        let objects: HashMap<OwnedObjectPath, _> =
            manager.call("GetManagedObjects", &()).await.map_err(|it| self.explain(it))?;
        Ok(objects.into_iter().map(|(path, interfaces)| (path.to_string(), interfaces)).collect())
    }

    fn absent(self) -> String {
        format!("{} is not running. Install it, or start its service", self.title)
    }

    fn explain(self, error: zbus::Error) -> String {
        let is_absent = |name: &str| {
            ["ServiceUnknown", "NameHasNoOwner", "NoSuchUnit"].iter().any(|it| name.ends_with(it))
        };
        match error {
            zbus::Error::MethodError(name, ..) if is_absent(&name) => self.absent(),
            zbus::Error::MethodError(_, Some(text), _) => format!("{} refused: {text}", self.title),
            other => format!("{} failed: {other}", self.title),
        }
    }
}

fn value<T: TryFrom<OwnedValue>>(properties: &Properties, name: &str) -> Option<T> {
    properties.get(name)?.try_clone().ok()?.try_into().ok()
}

fn is_set(properties: &Properties, name: &str) -> bool {
    value(properties, name).unwrap_or(false)
}
