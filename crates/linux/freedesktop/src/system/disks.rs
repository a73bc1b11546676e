//! Removable disks, through UDisks.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

use zbus::{Connection, zvariant::OwnedObjectPath};

use super::{Daemon, Objects, Properties, is_set, value};
use crate::{Session, bus::SLOW_CALL_TIMEOUT};

const UDISKS: Daemon = Daemon { title: "UDisks", name: "org.freedesktop.UDisks2" };
const DRIVE: &str = "org.freedesktop.UDisks2.Drive";
const BLOCK: &str = "org.freedesktop.UDisks2.Block";
const FILESYSTEM: &str = "org.freedesktop.UDisks2.Filesystem";
const ENCRYPTED: &str = "org.freedesktop.UDisks2.Encrypted";

/// A disk that holds one of these, or the home folder, is what the system runs from.
const VITAL: [&str; 5] = ["/usr", "/var", "/boot", "/boot/efi", "/run/live/medium"];

/// A path, an interface and a method.
type Step<'a> = (&'a str, &'static str, &'static str);

pub async fn eject_all(session: &Session) -> Result<Vec<String>, String> {
    let bus = UDISKS.connect(session).await?;
    let objects = UDISKS.objects(&bus, "/org/freedesktop/UDisks2").await?;
    let home = session.environment.home().unwrap_or_default();
    let (mut released, mut failures) = (Vec::new(), Vec::new());
    for (path, drive) in
        objects.iter().filter_map(|(path, it)| Some((path.as_str(), it.get(DRIVE)?)))
    {
        let Some(steps) = steps(&objects, path, &home).filter(|_| is_set(drive, "Removable"))
        else {
            continue;
        };
        let name =
            ["Vendor", "Model"].map(|it| value::<String>(drive, it).unwrap_or_default()).join(" ");
        let name = if name == " " { "a disk" } else { name.trim() }.to_owned();
        match async { take(&bus, &steps?).await.map_err(|error| UDISKS.explain(error)) }.await {
            Ok(()) => released.push((name, path, drive)),
            Err(cause) => failures.push((name, cause)),
        }
    }
    // Last, since the drives of one case share their power. Each is safe to take out already.
    for (name, path, drive) in &released {
        // A card reader that is switched off would stay so until it is plugged in again.
        let may_power_off = is_set(drive, "CanPowerOff") && !is_set(drive, "MediaRemovable");
        let method =
            is_set(drive, "Ejectable").then_some("Eject").or(may_power_off.then_some("PowerOff"));
        if let Err(error) = take(&bus, method.map(|it| (*path, DRIVE, it)).as_slice()).await {
            tracing::warn!("{name} is unmounted, but was not ejected: {error}");
        }
    }
    let (names, causes): (Vec<_>, Vec<_>) = failures.into_iter().unzip();
    match causes.first() {
        Some(cause) => Err(format!("Do not take out {} yet. {cause}", names.join(" or "))),
        None => Ok(released.into_iter().map(|it| it.0).collect()),
    }
}

/// `None` for a drive that is to stay, or that has nothing mounted or unlocked.
fn steps<'a>(
    objects: &'a Objects,
    path: &'a str,
    home: &Path,
) -> Option<Result<Vec<Step<'a>>, String>> {
    let blocks_where = |name: &'static str, owner: &'a str| {
        let belongs = move |block: &Properties| {
            value::<OwnedObjectPath>(block, name).is_some_and(|it| it.as_str() == owner)
        };
        objects
            .iter()
            .filter(move |(_, it)| it.get(BLOCK).is_some_and(belongs))
            .map(|(path, _)| path.as_str())
    };
    let is_vital = |point: &Vec<u8>| {
        let point = Path::new(OsStr::from_bytes(point.strip_suffix(b"\0").unwrap_or(point)));
        home.starts_with(point) || VITAL.iter().any(|it| Path::new(it).starts_with(point))
    };
    let (mut steps, mut is_member) = (Vec::new(), false);
    for block in blocks_where("Drive", path) {
        let unlocked = blocks_where("CryptoBackingDevice", block).next();
        let holder = unlocked.unwrap_or(block);
        let points =
            objects[holder].get(FILESYSTEM).and_then(|it| value::<Vec<Vec<u8>>>(it, "MountPoints"));
        let points = points.unwrap_or_default();
        if points.iter().any(is_vital) {
            return None;
        }
        is_member |= value::<String>(&objects[holder][BLOCK], "IdUsage").as_deref() == Some("raid");
        // Each call takes it from one place.
        steps.extend(points.iter().map(|_| (holder, FILESYSTEM, "Unmount")));
        steps.extend(unlocked.map(|_| (block, ENCRYPTED, "Lock")));
    }
    if is_member {
        return Some(Err("It is part of an LVM, RAID or ZFS volume. Stop that first".into()));
    }
    (!steps.is_empty()).then_some(Ok(steps))
}

async fn take(bus: &Connection, steps: &[Step<'_>]) -> zbus::Result<()> {
    for (path, interface, method) in steps {
        let options = (Properties::new(),);
        UDISKS
            .at(bus, path, interface)
            .call_within::<()>(SLOW_CALL_TIMEOUT, method, &options)
            .await?;
    }
    Ok(())
}
