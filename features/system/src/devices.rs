//! The Trash, disks and Bluetooth.

use deskhand_core::{
    Result,
    command::{Call, Command},
    icon::Symbol,
    palette::Notice,
    tasks::on_worker,
};
use deskhand_services::words;
use serde_json::{Value, json};

use crate::{action, with_system};

pub fn commands() -> Vec<Command> {
    vec![
        action("open-trash", "Open Trash", Symbol::Trash, open_trash).keywords(&["bin"]),
        action("empty-trash", "Empty Trash", Symbol::Trash2, empty_trash)
            .keywords(&["bin"])
            .destroys("All that is in it, on any local disk, is deleted for good."),
        action("eject-all", "Eject All Disks", Symbol::Usb, eject_all)
            .keywords(&["unmount", "usb"]),
        action("bluetooth", "Toggle Bluetooth", Symbol::Bluetooth, bluetooth),
    ]
}

async fn open_trash(Call { host, .. }: Call) -> Result<()> {
    let files = host.desktop.files.clone();
    Ok(on_worker(move || files.open_trash()).await??)
}

async fn empty_trash(Call { host, .. }: Call) -> Result<Value> {
    let files = host.desktop.files.clone();
    let deleted = on_worker(move || files.empty_trash()).await??;
    host.palette().notify(match deleted {
        0 => Notice::neutral("The Trash is empty already"),
        _ => Notice::success(format!("Deleted {}", words::count(deleted, "item"))),
    });
    Ok(json!({ "deleted": deleted }))
}

async fn eject_all(Call { host, .. }: Call) -> Result<Value> {
    let ejected = with_system(&host, |system| system.eject_all()).await?;
    host.palette().notify(match ejected.is_empty() {
        true => Notice::neutral("No removable disk is mounted"),
        false => Notice::success(format!("Ejected {}", ejected.join(", "))),
    });
    Ok(json!({ "ejected": ejected }))
}

async fn bluetooth(Call { host, .. }: Call) -> Result<Value> {
    let is_on = with_system(&host, |system| system.toggle_bluetooth()).await?;
    host.palette().notify(Notice::success(if is_on {
        "Bluetooth is on"
    } else {
        "Bluetooth is off"
    }));
    Ok(json!({ "on": is_on }))
}
