//! Asks a service on the bus to show itself. The bus starts it if it is not running.

use std::{collections::HashMap, path::Path, time::Duration};

use deskhand_desktop::Launch;
use url::Url;
use zbus::{
    export::serde::Serialize,
    zvariant::{DynamicType, Value},
};

use crate::bus::{self, Bus};

/// A missing or failing service is reported well within this.
const PATIENCE: Duration = Duration::from_secs(5);

pub fn activate(bus: &Bus, launch: &Launch) -> Result<(), String> {
    let name = &launch.app.id;
    let service = Service { bus, name, interface: "org.freedesktop.Application" };
    let platform: HashMap<_, _> = (launch.activation_token.iter())
        .flat_map(|token| ["activation-token", "desktop-startup-id"].map(|key| (key, token)))
        .map(|(key, token)| (key, Value::from(token.as_str())))
        .collect();
    match &launch.action {
        Some(action) => service.call("ActivateAction", &(action, Vec::<Value>::new(), platform)),
        None if launch.open.is_empty() => service.call("Activate", &(platform,)),
        None => {
            let uris: Vec<_> = launch.open.iter().map(|item| uri(Path::new(item))).collect();
            service.call("Open", &(uris, platform))
        }
    }
}

pub fn ask_file_manager(bus: &Bus, method: &str, item: &Path) -> Result<(), String> {
    let name = "org.freedesktop.FileManager1";
    Service { bus, name, interface: name }.call(method, &(vec![uri(item)], ""))
}

/// What is not an absolute path is taken to be a URI already.
pub fn uri(item: &Path) -> String {
    Url::from_file_path(item).map_or_else(|()| item.to_string_lossy().into_owned(), String::from)
}

struct Service<'a> {
    bus: &'a Bus,
    name: &'a str,
    interface: &'a str,
}

impl Service<'_> {
    fn call(&self, method: &str, arguments: &(impl Serialize + DynamicType)) -> Result<(), String> {
        let bus = self.bus.connection().ok_or("there is no session bus")?;
        let path = format!("/{}", self.name.replace('.', "/").replace('-', "_"));
        let call =
            bus.call_method(Some(self.name), &*path, Some(self.interface), method, arguments);
        match bus::wait(PATIENCE, call) {
            Some(Err(error)) => Err(format!("D-Bus activation failed ({error})")),
            // One that is slow is still starting, and trying another way would open it twice.
            Some(Ok(_)) | None => Ok(()),
        }
    }
}
