//! Gives a process a systemd scope of its own. Without one it is a part of Deskhand's service: its
//! memory counts as ours, and restarting Deskhand kills it.

use std::time::Duration;

use futures_lite::StreamExt;
use zbus::{
    Connection,
    zvariant::{OwnedObjectPath, Value},
};

use crate::bus;

pub const SYSTEMD: &str = "org.freedesktop.systemd1";
const PATH: &str = "/org/freedesktop/systemd1";
const MANAGER: &str = "org.freedesktop.systemd1.Manager";

/// The app starts without a scope rather than later than this.
pub const PATIENCE: Duration = Duration::from_secs(1);

/// Unit names have at most 255 bytes, and escaping can make four of one.
const MAX_ID_BYTES: usize = 54;

/// Returns when the process has been moved.
pub fn adopt(bus: &Connection, app_id: &str, pid: u32) {
    let unit = format!("app-deskhand-{}-{pid}.scope", escape(app_id));
    match bus::wait(PATIENCE, start_unit(bus, &unit, pid)) {
        Some(Ok(())) => {}
        Some(Err(error)) => tracing::warn!("systemd refused the scope {unit}: {error}"),
        None => tracing::warn!("systemd did not make the scope {unit} in time"),
    }
}

async fn start_unit(bus: &Connection, unit: &str, pid: u32) -> zbus::Result<()> {
    let mut finished_jobs = bus::signals(bus, MANAGER, "JobRemoved", None).await?;
    let properties = vec![
        ("Description", Value::from("Application launched by Deskhand")),
        ("PIDs", Value::from(vec![pid])),
        ("CollectMode", Value::from("inactive-or-failed")),
    ];
    let other_units: Vec<(&str, Vec<(&str, Value)>)> = Vec::new();
    let arguments = (unit, "fail", properties, other_units);
    bus.call_method(Some(SYSTEMD), PATH, Some(MANAGER), "StartTransientUnit", &arguments).await?;
    while let Some(signal) = finished_jobs.try_next().await? {
        let (_, _, finished, _): (u32, OwnedObjectPath, String, String) =
            signal.body().deserialize()?;
        if finished == unit {
            break;
        }
    }
    Ok(())
}

/// A hyphen separates the parts of the unit's name, so it is escaped with the rest.
fn escape(app_id: &str) -> String {
    let escape = |byte: u8| match byte {
        b'.' | b'_' | b':' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    app_id.bytes().take(MAX_ID_BYTES).map(escape).collect()
}
