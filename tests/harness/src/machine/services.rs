//! What a booted system with someone logged in at its seat would have running.

use std::{
    fs::{self, File},
    io,
    os::fd::AsRawFd,
    path::Path,
    process::Command,
};

use crate::{Process, Result, process::output_of, require, sandbox::NOBODY};

const KDSKBMODE: libc::Ioctl = 0x4b45;
const K_OFF: libc::c_ulong = 4;

pub(super) struct Services {
    _console: File,
    _seatd: Process,
}

impl Services {
    pub fn start() -> Result<Self> {
        let console = silence_console()?;
        // All that udev reads of logind's state, to give `uaccess` devices to the user at the seat.
        fs::create_dir_all("/run/systemd/seats")?;
        fs::write("/run/systemd/seats/seat0", format!("ACTIVE=1\nACTIVE_UID={NOBODY}\n"))?;

        require("udevadm");
        output_of(Command::new("/lib/systemd/systemd-udevd").arg("--daemon"), b"")?;
        let mut trigger = Command::new(require("udevadm"));
        trigger.args(["trigger", "--settle", "--action=add"]);
        output_of(trigger.args(["-s", "input", "-s", "misc", "-s", "virtio-ports"]), b"")?;

        let mut seatd = Command::new(require("seatd"));
        seatd.args(["-u", "nobody"]).env("SEATD_VTBOUND", "0");
        let mut seatd = Process::try_spawn(&mut seatd, b"", None)?;
        seatd.ready(|_| Path::new("/run/seatd.sock").exists().then_some(()))?;
        Ok(Self { _console: console, _seatd: seatd })
    }
}

/// Left alone, the text console would set the lights too, and reboot on Ctrl-Alt-Delete.
fn silence_console() -> Result<File> {
    let console = File::open("/dev/tty1")?;
    // SAFETY: this request takes a number, and touches no memory of ours.
    if unsafe { libc::ioctl(console.as_raw_fd(), KDSKBMODE, K_OFF) } < 0 {
        return Err(io::Error::last_os_error().into());
    }
    Ok(console)
}
