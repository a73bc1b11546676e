//! The power of BlueZ's adapters.

use zbus::zvariant::Value;

use super::{Daemon, is_set};
use crate::{Session, bus::PROPERTIES};

const BLUEZ: Daemon = Daemon { title: "BlueZ", name: "org.bluez" };
const ADAPTER: &str = "org.bluez.Adapter1";

/// All go off if any is on.
pub async fn toggle(session: &Session) -> Result<bool, String> {
    let bus = BLUEZ.connect(session).await?;
    let objects = BLUEZ.objects(&bus, "/").await?;
    let adapters =
        Vec::from_iter(objects.iter().filter_map(|(path, it)| Some((path, it.get(ADAPTER)?))));
    adapters.first().ok_or("There is no Bluetooth adapter. Connect one")?;
    let is_on = !adapters.iter().any(|(_, adapter)| is_set(adapter, "Powered"));
    let hint = if is_on { ". If it is blocked, run `rfkill unblock bluetooth`" } else { "" };
    let mut outcome = Ok(is_on);
    for (path, _) in adapters {
        let arguments = (ADAPTER, "Powered", Value::from(is_on));
        if let Err(error) = BLUEZ.at(&bus, path, PROPERTIES).call::<()>("Set", &arguments).await {
            outcome = Err(BLUEZ.explain(error) + hint);
        }
    }
    outcome
}
