//! Puts together a [`Desktop`] for the Linux session that this process is in.

mod accessibility;
pub mod memory;
mod rescue;

use std::{
    env,
    path::{Path, PathBuf},
    rc::Rc,
};

use deskhand_desktop::{Desktop, Display, Error, Result};
pub use deskhand_evdev::{SystemFile, system_files};
pub use deskhand_freedesktop::applications;
pub use deskhand_kernel::watchdog::{Forked, Watchdog};
pub use deskhand_wayland::{Shell, install as helpers};
pub use rescue::{free_keys, serve_as_watchdog};

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn no_display() -> Error {
    let cause = "There is no display: neither WAYLAND_DISPLAY nor DISPLAY is set";
    Error::Disconnected(format!("{cause}. Run Deskhand inside your desktop session"))
}

/// The same for all programs on one display, however each spells it.
pub fn display_name() -> Result<String> {
    if let Some(socket) = variable("WAYLAND_DISPLAY") {
        return Ok(socket.rsplit('/').next().unwrap_or_default().into());
    }
    let name = variable("DISPLAY").ok_or_else(no_display)?;
    let (host, number) = name.rsplit_once(':').unwrap_or(("", &name));
    let host = if host == "unix" { "" } else { host };
    Ok(format!("x11{host}:{}", number.split('.').next().unwrap_or_default()))
}

/// Only Wayland needs access to the devices for keys to be remapped.
pub fn is_wayland() -> bool {
    variable("WAYLAND_DISPLAY").is_some()
}

pub fn connect(watchdog: &Watchdog) -> Result<Desktop> {
    Ok(Desktop {
        display: display(watchdog)?,
        controls: deskhand_freedesktop::controls(),
        files: deskhand_freedesktop::files(),
        system: deskhand_freedesktop::system(),
        login: deskhand_freedesktop::login(),
        input_method: deskhand_freedesktop::input_method(),
        applications: applications(),
        appearance: deskhand_freedesktop::appearance(),
        accessibility: Rc::new(accessibility::AtSpi),
    })
}

/// In a Wayland session Xwayland is no substitute: it sees neither the keys nor the windows.
pub fn display(watchdog: &Watchdog) -> Result<Display> {
    let Some(name) = variable("WAYLAND_DISPLAY") else {
        return deskhand_x11::connect(&variable("DISPLAY").ok_or_else(no_display)?, watchdog);
    };
    let socket = PathBuf::from(variable("XDG_RUNTIME_DIR").unwrap_or_default()).join(name);
    deskhand_wayland::connect(&socket, variable("SWAYSOCK").as_deref().map(Path::new), watchdog)
}
