//! Starts a program as if the session had: with nothing of Deskhand's about it.

use std::{
    ffi::OsStr,
    io::{self, Read, Write},
    os::unix::{net::UnixStream, process::CommandExt},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use async_process::Child;
use zbus::Connection;

use super::scope;
use crate::{Session, environment::Environment};

const TOKEN_VARIABLES: [&str; 2] = ["XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID"];

/// What systemd, a session manager or a launcher set for Deskhand alone.
const PRIVATE_VARIABLES: &[&str] = &[
    "BAMF_DESKTOP_FILE_HINT",
    "CACHE_DIRECTORY",
    "CONFIGURATION_DIRECTORY",
    "CREDENTIALS_DIRECTORY",
    "DESKTOP_AUTOSTART_ID",
    "FDSTORE",
    "GIO_LAUNCHED_DESKTOP_FILE",
    "GIO_LAUNCHED_DESKTOP_FILE_PID",
    "INVOCATION_ID",
    "JOURNAL_STREAM",
    "LISTEN_FDNAMES",
    "LISTEN_FDS",
    "LISTEN_PID",
    "LOGS_DIRECTORY",
    "MAINPID",
    "MANAGERPID",
    "MANAGERPIDFDID",
    "MEMORY_PRESSURE_WATCH",
    "MEMORY_PRESSURE_WRITE",
    "NOTIFY_SOCKET",
    "RUNTIME_DIRECTORY",
    "STATE_DIRECTORY",
    "SYSTEMD_EXEC_PID",
    "WATCHDOG_PID",
    "WATCHDOG_USEC",
    "WAYLAND_SOCKET",
];

pub struct Process<'a> {
    pub app_id: &'a str,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// Where it runs; the home folder for `None`.
    pub folder: Option<&'a Path>,
    pub activation_token: Option<&'a str>,
    /// On top of the session's.
    pub variables: &'a [(String, String)],
}

/// Where a process's output and errors go.
pub type Streams = [Stdio; 2];

impl<'a> Process<'a> {
    pub fn of(command: &'a [String]) -> Self {
        let app_id = command.first().and_then(|it| it.rsplit('/').next()).unwrap_or_default();
        Self {
            app_id,
            command: command.into(),
            folder: None,
            activation_token: None,
            variables: &[],
        }
    }

    fn folder(&self, environment: &Environment) -> Result<PathBuf, String> {
        match self.folder {
            Some(folder) if folder.is_dir() => Ok(folder.to_owned()),
            Some(folder) => Err(format!("its working folder {} does not exist", folder.display())),
            None => Ok(environment.home().filter(|home| home.is_dir()).unwrap_or("/".into())),
        }
    }

    pub fn program(&self, environment: &Environment) -> Result<PathBuf, String> {
        let name = self.command.first().map_or("", String::as_str);
        if !name.contains('/') {
            let missing = || format!("the program \"{name}\" is not installed, or is not in PATH");
            return environment.find_program(name).ok_or_else(missing);
        }
        let path = self.folder(environment)?.join(environment.expand_home(Path::new(name)));
        environment.find_program(&path).ok_or_else(|| match path.exists() {
            true => format!("{} is not executable", path.display()),
            false => format!("{} does not exist", path.display()),
        })
    }

    pub fn start(&self, session: &Session) -> Result<(), String> {
        self.start_with(session, [Stdio::null(), Stdio::null()]).map(drop)
    }

    pub fn start_with(&self, session: &Session, streams: Streams) -> Result<Child, String> {
        let environment = &session.environment;
        let (program, folder) = (self.program(environment)?, self.folder(environment)?);
        let mut command = Command::new(&program);
        command.args(self.command.iter().skip(1)).current_dir(&folder).env_clear();
        command.envs(environment.variables().filter(|(name, _)| !is_private(name)));
        command.env("PWD", folder).envs(self.variables.iter().cloned());
        if let Some(token) = self.activation_token {
            command.envs(TOKEN_VARIABLES.map(|name| (name, token)));
        }
        // SAFETY: `detach` makes only system calls, which are safe between fork and exec.
        unsafe { command.pre_exec(detach) };
        let started = match session.bus.connection_to(scope::SYSTEMD) {
            Some(bus) => spawn_in_scope(command, streams, &bus, self.app_id),
            None => spawn(command, streams),
        };
        started.map_err(|error| match error.kind() {
            // The program itself was found a moment ago.
            io::ErrorKind::NotFound => {
                format!("the interpreter that {} needs is not installed", program.display())
            }
            _ => format!("{}: {error}", program.display()),
        })
    }
}

fn is_private(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| {
        name.starts_with("DESKHAND_")
            || TOKEN_VARIABLES.contains(&name)
            || PRIVATE_VARIABLES.contains(&name)
    })
}

fn detach() -> io::Result<()> {
    rustix::process::setsid()?;
    // SAFETY: no handler is installed, and the set is initialised before it is used. The calls fail
    // harmlessly for the signals that cannot be changed.
    unsafe {
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
    close_fds::set_fds_cloexec(3, &[]);
    Ok(())
}

/// The app stays our child, because `pkexec` refuses to serve an orphan. `async_process` reaps it.
fn spawn(command: Command, [output, errors]: Streams) -> io::Result<Child> {
    let mut command = async_process::Command::from(command);
    command.stdin(Stdio::null()).stdout(output).stderr(errors).spawn()
}

/// Holds the new process back until it is in its scope. A wrapper script forks at once, and its
/// children would be left behind in ours.
fn spawn_in_scope(
    mut command: Command,
    streams: Streams,
    bus: &Connection,
    app_id: &str,
) -> io::Result<Child> {
    let (mut ours, mut theirs) = UnixStream::pair()?;
    theirs.set_read_timeout(Some(scope::PATIENCE * 2))?;
    let wait_for_scope = move || {
        theirs.write_all(&std::process::id().to_ne_bytes())?;
        theirs.read_exact(&mut [0]).ok();
        Ok(())
    };
    // SAFETY: the closure only reads and writes a socket, and allocates nothing.
    unsafe { command.pre_exec(wait_for_scope) };
    std::thread::scope(|threads| {
        std::thread::Builder::new().spawn_scoped(threads, move || {
            let mut pid = [0; 4];
            ours.read_exact(&mut pid)?;
            scope::adopt(bus, app_id, u32::from_ne_bytes(pid));
            ours.write_all(&[0])
        })?;
        spawn(command, streams)
    })
}
