//! What lets a user read the keyboards and make one, and what `deskhand setup` installs for it.

use std::{io, path::Path};

use deskhand_desktop::{Error, Finding};

use crate::{NAME, output::UINPUT};

const FIX: &str = "Run `deskhand setup keyboard`";

pub(crate) fn refusal(file: &str, error: &io::Error) -> Error {
    Error::Unsupported(format!("Cannot open {file}: {error}. {FIX}"))
}

pub fn diagnose_access() -> Finding {
    match rustix::fs::access(UINPUT, rustix::fs::Access::WRITE_OK) {
        Ok(()) => Finding::works("Key remapping", "through evdev and uinput"),
        Err(_) => Finding::fails(
            "Key remapping",
            format!("no access to {UINPUT}; hotkeys need none"),
            FIX,
        ),
    }
}

pub struct SystemFile {
    pub path: &'static Path,
    pub purpose: &'static str,
    /// Our part of it. Other programs may have theirs in the same file.
    pub section: String,
}

/// logind gives access to whoever sits at the machine, and takes it back when they leave. Without
/// it, the devices have to belong to `user`.
pub fn system_files(user: u32) -> [SystemFile; 3] {
    let has_logind = Path::new("/run/systemd/seats").is_dir();
    let grant = if has_logind { "TAG+=\"uaccess\"".into() } else { format!("OWNER=\"{user}\"") };
    let inputs = ["KEY", "MOUSE", "TOUCHPAD"].map(|kind| {
        format!(
            "SUBSYSTEM==\"input\", KERNEL==\"event*\", ENV{{ID_INPUT_{kind}}}==\"1\", {grant}\n"
        )
    });
    let output = format!(
        "SUBSYSTEM==\"misc\", KERNEL==\"uinput\", OPTIONS+=\"static_node=uinput\", {grant}\n"
    );
    let file = |path, purpose, section| SystemFile { path: Path::new(path), purpose, section };
    [
        // The number puts it before the rule that acts on `uaccess`.
        file(
            "/etc/udev/rules.d/70-deskhand.rules",
            "grants that access",
            output + &inputs.concat(),
        ),
        file("/etc/modules-load.d/deskhand.conf", "loads uinput at boot", "uinput\n".into()),
        file(
            "/etc/libinput/local-overrides.quirks",
            "keeps the touchpad off while you type",
            format!(
                "[Deskhand]\nMatchUdevType=keyboard\nMatchName={NAME}\nAttrKeyboardIntegration=internal\n"
            ),
        ),
    ]
}
