//! The folder, user and environment that keep a session apart from the machine.

mod programs;

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    fs::{self, DirBuilder, Permissions},
    os::unix::{
        fs::{DirBuilderExt, MetadataExt, PermissionsExt, lchown, symlink},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

pub use programs::require;

use crate::{OrFail, Process, Result, process::output_of};

/// The user and group of sessions that root starts: sway refuses root, and so should file modes.
pub(crate) const NOBODY: u32 = 65534;

/// What a session sees of `/usr/share`. The machine's applications are left out on purpose.
const SHARED_DATA: &[&str] = &["fonts", "glib-2.0", "icons", "mime", "pixmaps", "themes"];

const FOLDERS: &[(&str, &str)] = &[
    ("HOME", "home"),
    ("TMPDIR", "tmp"),
    ("XDG_CACHE_HOME", "home/.cache"),
    ("XDG_CONFIG_HOME", "home/.config"),
    ("XDG_DATA_DIRS", "share"),
    ("XDG_DATA_HOME", "home/.local/share"),
    ("XDG_RUNTIME_DIR", "run"),
    ("XDG_STATE_HOME", "home/.local/state"),
];

pub(crate) struct Sandbox {
    pub root: PathBuf,
    pub env: BTreeMap<String, OsString>,
    reaper: Child,
    /// Dropped after the reaper has asked them to end.
    servers: Vec<Process>,
}

impl Sandbox {
    pub fn new() -> Result<Self> {
        // Not `$TMPDIR`: socket paths must be short, and reachable for the session's user.
        let root = tempfile::Builder::new()
            .prefix("deskhand-test-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in("/tmp")?
            .keep();
        hand_over(&root)?;
        let reaper = unprivileged(Path::new("/bin/sh"))
            .args(["-c", include_str!("reaper.sh"), "reaper"])
            .arg(&root)
            .env("PATH", programs::SYSTEM_PATH)
            .current_dir("/")
            // Out of reach of the signal that a terminal or test runner sends to the test's group.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;

        let mut sandbox = Self { root, env: BTreeMap::new(), reaper, servers: Vec::new() };
        for (name, folder) in FOLDERS {
            let path = sandbox.root.join(folder);
            create_dir(&path)?;
            sandbox.set(name, path);
        }
        for folder in ["bin", "logs"] {
            create_dir(&sandbox.root.join(folder))?;
        }
        for name in SHARED_DATA {
            symlink(Path::new("/usr/share").join(name), sandbox.root.join("share").join(name))?;
        }
        let root = sandbox.root.display().to_string();
        sandbox.set("HARNESS_SESSION", &root);
        sandbox.set("PATH", format!("{root}/bin:{}", programs::SYSTEM_PATH));
        sandbox.set("DBUS_SYSTEM_BUS_ADDRESS", format!("unix:path={root}/run/no-system-bus"));
        sandbox.set("GSETTINGS_BACKEND", "memory");
        sandbox.set("LANG", "C.UTF-8");
        sandbox.set("RUST_BACKTRACE", "1");
        sandbox.set("SHELL", "/bin/sh");
        // No device belongs to this seat, so nothing takes the developer's own keyboards.
        sandbox.set("XDG_SEAT", "seat-test");
        Ok(sandbox)
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.env.insert(name.to_owned(), value.as_ref().to_owned());
    }

    #[track_caller]
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let program = program.as_ref();
        let own = self.root.join("bin").join(program);
        let path = if program.is_absolute() {
            self.reachable(program).or_fail(&format!("bring {program:?} into the session"))
        } else if own.exists() {
            own
        } else {
            require(&program.to_string_lossy())
        };
        let mut command = unprivileged(&path);
        command.envs(&self.env).current_dir(self.root.join("home"));
        command
    }

    /// Starts a program whose standard error goes to `logs/NAME.log`.
    pub fn spawn_logged(&self, name: &str, command: &mut Command) -> Result<Process> {
        Process::try_spawn(command, b"", Some(self.log(name)))
    }

    pub fn log(&self, name: &str) -> PathBuf {
        self.root.join(format!("logs/{name}.log"))
    }

    /// Keeps a server for as long as the session lasts.
    pub fn keep(&mut self, server: Process) -> rustix::process::Pid {
        self.servers.push_mut(server).id()
    }

    /// Writes a file and its folders as the session's user. A relative path starts at the root.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.root.join(path);
        create_dir(path.parent().unwrap_or(&self.root))?;
        fs::write(&path, contents)?;
        hand_over(&path)?;
        Ok(path)
    }

    /// Writes `bin/NAME`. A child does it: a file that this process had open for writing while
    /// another thread forked would fail to run with "text file busy".
    pub fn install_program(&self, name: &str, script: &str) -> Result<PathBuf> {
        let path = self.root.join("bin").join(name);
        let mut command = self.command("sh");
        command.args(["-c", r#"cat > "$0" && chmod 755 "$0""#]).arg(&path);
        output_of(&mut command, script.as_bytes())?;
        Ok(path)
    }

    /// A path at which the session's user can run `program`, which may lie under `/root`.
    fn reachable(&self, program: &Path) -> Result<PathBuf> {
        let open = |path: &Path| path.metadata().is_ok_and(|found| found.mode() & 0o001 != 0);
        if !is_root() || program.starts_with(&self.root) || program.ancestors().all(open) {
            return Ok(program.to_owned());
        }
        let copy = self.root.join("bin").join(program.file_name().ok_or("it has no name")?);
        if !copy.exists() {
            output_of(Command::new("install").arg("-m755").arg(program).arg(&copy), b"")?;
        }
        Ok(copy)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // This closes the reaper's input first.
        let _ = self.reaper.wait();
        // What the test itself made as root is beyond the reaper.
        let _ = fs::remove_dir_all(&self.root);
    }
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

fn unprivileged(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear();
    if is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

fn hand_over(path: &Path) -> Result<()> {
    if is_root() {
        lchown(path, Some(NOBODY), Some(NOBODY))?;
    }
    Ok(())
}

pub(crate) fn create_dir(path: &Path) -> Result<()> {
    let missing: Vec<_> = path.ancestors().take_while(|folder| !folder.exists()).collect();
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    missing.into_iter().try_for_each(hand_over)
}
