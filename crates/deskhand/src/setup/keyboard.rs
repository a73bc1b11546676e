//! Access to the keyboards, which remapping needs on Wayland. This is the one part that takes
//! root, and only while it is installed.

use std::{
    fs::{self, Permissions},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    process::Command,
};

use deskhand_core::{Error, Result, storage::write_atomically};
use deskhand_linux::{SystemFile, system_files};

use super::{Change, read};
use crate::client;

pub const WARNING: &str = "\
On Wayland, remapping needs to read the keyboards, see mouse clicks, and make a keyboard of its own.
Linux grants that to a user, not to a program. So every program that you run outside a sandbox could
then record all that you type, passwords too, and type for you, as any program can on X11.
One that is left running could go on with that for other users, and at the login screen.
Hotkeys and the palette work without it. `deskhand setup keyboard --undo` takes it back, from all
but the programs that have a device open at the time.";

const BEGIN: &str = "# Added by `deskhand setup keyboard`\n";
const END: &str = "# End of Deskhand's part\n";

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// The one who asked, even from under `sudo`.
fn user() -> u32 {
    let asker =
        ["SUDO_UID", "PKEXEC_UID"].iter().find_map(|it| std::env::var(it).ok()?.parse().ok());
    asker.filter(|_| is_root()).unwrap_or(rustix::process::getuid().as_raw())
}

pub fn changes(undo: bool) -> Result<Vec<Change>> {
    let change = |SystemFile { path, purpose, section }| {
        let content =
            with_section(&read(path)?.unwrap_or_default(), Some(&*section).filter(|_| !undo));
        let is_untouched = undo && read(path)?.is_none_or(|before| !before.contains(BEGIN));
        let content =
            if is_untouched { read(path)? } else { Some(content).filter(|it| !it.is_empty()) };
        Ok(Change { file: path.into(), purpose, content })
    };
    system_files(user()).into_iter().map(change).collect()
}

pub fn apply(changes: &[Change], undo: bool) -> Result<()> {
    if !is_root() {
        return as_root(undo);
    }
    for Change { file, content, .. } in changes {
        let written = match content {
            Some(content) => write_for_all(file, content),
            None => fs::remove_file(file),
        };
        written.map_err(|it| Error::failed(format!("Cannot change {}: {it}", file.display())))?;
    }
    if !undo {
        // It may be built into the kernel. If it is missing, `deskhand doctor` will say so.
        let _loaded = run("modprobe", &["uinput"]);
    }
    run("udevadm", &["control", "--reload"])?;
    let matches = ["--subsystem-match=input", "--subsystem-match=misc"];
    run("udevadm", &[&["trigger", "--settle"], &matches[..]].concat())?;
    if undo {
        take_access_back();
        // Joysticks get theirs again.
        run("udevadm", &["trigger", "--settle", "--property-match=ID_INPUT_JOYSTICK=1"])?;
    }
    Ok(())
}

fn as_root(undo: bool) -> Result<()> {
    let program = std::env::current_exe().map_err(|error| Error::failed(error.to_string()))?;
    let arguments =
        ["setup", "keyboard", "--yes", "--quiet"].into_iter().chain(undo.then_some("--undo"));
    let through = |tool| Command::new(tool).arg(&program).args(arguments.clone()).status().ok();
    if !["sudo", "pkexec"].into_iter().find_map(through).is_some_and(|status| status.success()) {
        let flag = if undo { " --undo" } else { "" };
        let by_hand = format!("SUDO_UID={} {} setup keyboard{flag}", user(), program.display());
        return Err(Error::failed(format!("That needs root. As root, run: {by_hand}")));
    }
    // A daemon keeps the devices that it has open, and does not try again by itself.
    let _is_not_running =
        client::tell(if undo { deskhand_keys::PAUSE } else { deskhand_keys::RESUME });
    Ok(())
}

fn write_for_all(file: &Path, content: &str) -> std::io::Result<()> {
    let is_new = !file.exists();
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_atomically(file, content.as_bytes())?;
    if is_new { fs::set_permissions(file, Permissions::from_mode(0o644)) } else { Ok(()) }
}

fn run(program: &str, arguments: &[&str]) -> Result<()> {
    let status =
        Command::new(program).args(arguments).env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin").status();
    match status {
        Ok(status) if status.success() => Ok(()),
        _ => Err(Error::failed(format!(
            "`{program}` failed. The change takes effect at the next boot"
        ))),
    }
}

/// udev does not undo what a rule did when the rule goes.
fn take_access_back() {
    let inputs = fs::read_dir("/dev/input").into_iter().flatten().flatten().map(|it| it.path());
    let inputs = inputs.filter(|path| {
        path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"event"))
    });
    for device in inputs.chain([PathBuf::from("/dev/uinput")]) {
        let _had_none = rustix::fs::removexattr(&device, "system.posix_acl_access");
        if device.metadata().is_ok_and(|it| it.uid() == user()) {
            let _is_gone = std::os::unix::fs::chown(&device, Some(0), None);
        }
    }
}

/// A file with or without our section, and all else as it was.
fn with_section(file: &str, section: Option<&str>) -> String {
    let parts =
        file.split_once(BEGIN).and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)));
    let (before, after) = parts.unwrap_or((file, ""));
    let Some(section) = section else { return [before, after].concat() };
    let line_end = if before.is_empty() || before.ends_with('\n') { "" } else { "\n" };
    [before, line_end, BEGIN, section, END, after].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_programs_quirks_stay() {
        let theirs = "[Theirs]\nMatchName=x\n";
        let both = with_section(theirs, Some("[Ours]\n")) + "[Later]\n";
        assert_eq!(with_section(&both, Some("[Ours]\n")), both);
        assert_eq!(with_section(&both, None), format!("{theirs}[Later]\n"));
        assert!(with_section("no line end", Some("x\n")).starts_with("no line end\n#"));
    }
}
