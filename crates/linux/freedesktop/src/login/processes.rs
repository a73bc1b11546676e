//! Finding a program among the processes of our Wayland session.

use std::{
    ffi::OsStr,
    fs,
    io::{self, ErrorKind},
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::{Path, PathBuf},
    time::Duration,
};

use async_io::{Async, Timer};
use rustix::{
    io::Errno,
    process::{Pid, PidfdFlags, getuid, pidfd_open},
};

use crate::environment::Environment;

/// How often to look for the end of a process where the kernel cannot tell of it.
const WITHOUT_PIDFD: Duration = Duration::from_millis(250);

/// Whose processes count.
pub struct Owner {
    user: u32,
    socket: PathBuf,
}

impl Owner {
    /// `None` outside a Wayland session.
    pub fn new(environment: &Environment) -> Option<Self> {
        let runtime = environment.folder("XDG_RUNTIME_DIR").unwrap_or_default();
        Some(Self {
            socket: runtime.join(environment.text("WAYLAND_DISPLAY")?),
            user: runtime.metadata().map_or(getuid().as_raw(), |folder| folder.uid()),
        })
    }

    /// A living process that runs one of `programs`.
    pub fn find(&self, programs: &[&str]) -> Option<Pid> {
        fs::read_dir("/proc").ok()?.flatten().find_map(|entry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let process = entry.path();
            (runs(&process, programs) && self.is_ours(&process)?).then_some(pid)
        })
    }

    fn is_ours(&self, process: &Path) -> Option<bool> {
        // The folder of a process that guards its memory belongs to root, whoever started it.
        let status = fs::read(process.join("status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let field =
            |name| status.lines().find_map(|it| it.strip_prefix(name))?.split_whitespace().next();
        if field("Uid:")?.parse() != Ok(self.user) || matches!(field("State:")?, "Z" | "X") {
            return Some(false);
        }
        let variables = match fs::read(process.join("environ")) {
            Ok(variables) => variables,
            Err(error) => return Some(error.kind() == ErrorKind::PermissionDenied),
        };
        let variable = |name: &[u8]| {
            let value = variables.split(|&byte| byte == 0).find_map(|it| it.strip_prefix(name));
            value.map(|value| Path::new(OsStr::from_bytes(value)))
        };
        let runtime = variable(b"XDG_RUNTIME_DIR=").unwrap_or(Path::new(""));
        let display = variable(b"WAYLAND_DISPLAY=").unwrap_or(Path::new("wayland-0"));
        Some(runtime.join(display) == self.socket)
    }
}

/// A script has only the name of its process to go by, and a program that was started through a
/// link only that of its file.
fn runs(process: &Path, programs: &[&str]) -> bool {
    let is_wanted = |name: &str| {
        // Nix moves a program that it wraps to `.NAME-wrapped`, and the kernel cuts that short.
        let unwrapped = name.strip_prefix('.').and_then(|it| it.split_once("-wrap"));
        programs.contains(&unwrapped.map_or(name, |(name, _)| name))
    };
    let by_file = |file: PathBuf| {
        let name = file.file_name().and_then(OsStr::to_str);
        name.is_some_and(|name| is_wanted(name.trim_end_matches(" (deleted)")))
    };
    fs::read_to_string(process.join("comm")).is_ok_and(|name| is_wanted(name.trim_end()))
        || process.join("exe").read_link().is_ok_and(by_file)
}

/// Waits until the process may have ended.
pub async fn ended(pid: Pid) {
    let end = async {
        match pidfd_open(pid, PidfdFlags::empty()) {
            Err(Errno::SRCH) => io::Result::Ok(()),
            process => Async::new(process?)?.readable().await,
        }
    };
    if end.await.is_err() {
        Timer::after(WITHOUT_PIDFD).await;
    }
}
