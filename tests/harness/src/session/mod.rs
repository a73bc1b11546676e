//! A private desktop: how it starts, what runs in it and what it leaves when a test fails.

mod input;
mod physical;

use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::{
        Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicU32, Ordering},
    },
    thread,
};

use crate::{
    OrFail, Process, Result, Screenshot, bus,
    display::{Binding, Display, Gnome, Kwin, Phoc, Sway, X11},
    keyboard::Layout,
    machine::Keyboard,
    process::output_of,
    run,
    sandbox::{Sandbox, create_dir},
    wait_for_eq,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Desktop {
    /// Xvfb with Openbox as it is shipped, so Alt-Space is taken.
    Openbox,
    /// Xvfb with Xfce's window manager and its compositor.
    Xfwm4,
    /// Xvfb with a window manager that will not add a desktop.
    Jwm,
    /// Xvfb with no window manager.
    BareX11,
    Sway,
    /// KWin on Wayland, without the rest of Plasma.
    Kwin,
    /// GNOME Shell on Wayland.
    Gnome,
    /// Another wlroots compositor. It cannot list its windows to the test.
    Phoc,
    /// Folders and a session bus, but no display.
    BusOnly,
}

impl Desktop {
    pub fn is_wayland(self) -> bool {
        matches!(self, Self::Sway | Self::Phoc) || self.needs_helper()
    }

    /// Whether `deskhand setup desktop` has to run first.
    pub fn needs_helper(self) -> bool {
        matches!(self, Self::Kwin | Self::Gnome)
    }
}

pub struct Builder {
    desktop: Desktop,
    size: (u32, u32),
    monitors: u32,
    bindings: Vec<Binding>,
    env: Vec<(String, String)>,
    keyboard: Option<Keyboard>,
}

impl Builder {
    /// The screen's size, in place of 1280 by 800.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.size = (width, height);
        self
    }

    /// So many of that size, side by side.
    pub fn monitors(self, monitors: u32) -> Self {
        Self { monitors, ..self }
    }

    /// Has Openbox or sway run a command when the key with that keysym name is pressed.
    pub fn bind(mut self, key: &str, command: &str) -> Self {
        self.bindings.push(Binding { key: key.into(), command: command.into() });
        self
    }

    /// Sets a variable for every program of the session.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Has sway use the virtual machine's devices.
    pub(crate) fn keyboard(mut self, keyboard: Keyboard) -> Self {
        self.keyboard = Some(keyboard);
        self
    }

    #[track_caller]
    pub fn start(self) -> Session {
        let doing = format!("start a {:?} session", self.desktop);
        self.try_start().or_fail(&doing)
    }

    fn try_start(self) -> Result<Session> {
        let mut sandbox = Sandbox::new()?;
        let bus_address = format!("unix:path={}/run/bus", sandbox.root.display());
        sandbox.set("DBUS_SESSION_BUS_ADDRESS", bus_address);
        for (name, value) in &self.env {
            sandbox.set(name, value);
        }
        // The bus starts after the display, so that the services it activates can find that.
        let display: Option<Box<dyn Display>> = match self.desktop {
            Desktop::BusOnly => {
                bus::start_session_bus(&mut sandbox)?;
                None
            }
            Desktop::Kwin => Some(Box::new(Kwin::start(&mut sandbox, self.size, self.monitors)?)),
            Desktop::Gnome => Some(Box::new(Gnome::start(&mut sandbox, self.size, self.monitors)?)),
            Desktop::Phoc => {
                let phoc = Phoc::start(&mut sandbox, self.size)?;
                bus::start_session_bus(&mut sandbox)?;
                Some(Box::new(phoc))
            }
            Desktop::Sway => {
                let sway = Sway::start(
                    &mut sandbox,
                    self.size,
                    self.monitors,
                    &self.bindings,
                    self.keyboard,
                )?;
                bus::start_session_bus(&mut sandbox)?;
                Some(Box::new(sway))
            }
            Desktop::Openbox | Desktop::Xfwm4 | Desktop::Jwm | Desktop::BareX11 => {
                let mut x11 = X11::start(&mut sandbox, self.size, self.monitors)?;
                bus::start_session_bus(&mut sandbox)?;
                x11.start_window_manager(&mut sandbox, self.desktop, &self.bindings)?;
                Some(Box::new(x11))
            }
        };
        let seat = match display {
            Some(display) => {
                let layout = Layout::new("us", 0)?;
                Some(Mutex::new(Seat { display, layouts: "us".into(), layout }))
            }
            None => None,
        };
        Ok(Session {
            desktop: self.desktop,
            seat,
            accessibility: OnceLock::new(),
            serial: AtomicU32::new(0),
            sandbox,
        })
    }
}

/// A display and the keyboard in front of it.
pub(crate) struct Seat {
    pub display: Box<dyn Display>,
    layouts: String,
    layout: Layout,
}

/// A private desktop with its own folders, bus and environment. Any number can run at once.
///
/// Everything that it started ends with it, even if the test process is killed. When the tests
/// run as root, its programs run as `nobody`.
pub struct Session {
    desktop: Desktop,
    seat: Option<Mutex<Seat>>,
    accessibility: OnceLock<(Process, String)>,
    serial: AtomicU32,
    pub(crate) sandbox: Sandbox,
}

impl Session {
    pub fn builder(desktop: Desktop) -> Builder {
        Builder {
            desktop,
            size: (1280, 800),
            monitors: 1,
            bindings: Vec::new(),
            env: Vec::new(),
            keyboard: None,
        }
    }

    #[track_caller]
    pub fn start(desktop: Desktop) -> Self {
        Self::builder(desktop).start()
    }

    /// Xvfb with Openbox.
    #[track_caller]
    pub fn x11() -> Self {
        Self::start(Desktop::Openbox)
    }

    #[track_caller]
    pub fn sway() -> Self {
        Self::start(Desktop::Sway)
    }

    #[track_caller]
    pub fn bus_only() -> Self {
        Self::start(Desktop::BusOnly)
    }

    pub fn desktop(&self) -> Desktop {
        self.desktop
    }

    /// The session's whole environment.
    pub fn vars(&self) -> impl Iterator<Item = (&str, &OsStr)> {
        self.sandbox.env.iter().map(|(name, value)| (name.as_str(), value.as_os_str()))
    }

    /// One variable, such as `DISPLAY`, `SWAYSOCK` or `DBUS_SESSION_BUS_ADDRESS`. The test process
    /// can connect to all of these.
    #[track_caller]
    pub fn var(&self, name: &str) -> String {
        let value = self.sandbox.env.get(name).ok_or("it is not set");
        value.or_fail(&format!("read {name}")).to_string_lossy().into_owned()
    }

    /// The path in a variable, such as `HOME` or `XDG_DATA_HOME`. `XDG_DATA_DIRS` is one folder,
    /// with the machine's icons and none of its applications.
    #[track_caller]
    pub fn dir(&self, name: &str) -> PathBuf {
        self.var(name).into()
    }

    #[track_caller]
    pub fn wayland_socket(&self) -> PathBuf {
        self.dir("XDG_RUNTIME_DIR").join(self.var("WAYLAND_DISPLAY"))
    }

    /// Starts the accessibility bus, as if a screen reader were on, and gives its address.
    #[track_caller]
    pub fn accessibility_bus(&self) -> &str {
        let start = || bus::start_accessibility_bus(&self.sandbox).or_fail("start AT-SPI");
        &self.accessibility.get_or_init(start).1
    }

    /// Writes a file, and its folders, as the session's user. A relative path starts at `HOME`.
    #[track_caller]
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        self.sandbox.write(self.dir("HOME").join(path), contents).or_fail("write a file")
    }

    /// Makes a folder as the session's user. A relative path starts at `HOME`.
    #[track_caller]
    pub fn create_dir(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.dir("HOME").join(path);
        create_dir(&path).or_fail("make a folder");
        path
    }

    /// Puts a script, which starts with `#!`, first on the session's `PATH`.
    #[track_caller]
    pub fn install_program(&self, name: &str, script: &str) -> PathBuf {
        self.sandbox.install_program(name, script).or_fail("install a script")
    }

    /// A program, by name or absolute path, with the session's user and environment, in `HOME`.
    #[track_caller]
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        self.sandbox.command(program)
    }

    /// Runs a program that must succeed, and gives its output.
    #[track_caller]
    pub fn run(&self, program: &str, arguments: &[&str]) -> String {
        run(self.command(program).args(arguments)).success()
    }

    /// Starts a program whose standard error is kept as `NAME.log` if the test fails.
    #[track_caller]
    pub fn spawn(&self, name: &str, command: &mut Command) -> Process {
        self.sandbox.spawn_logged(name, command).or_fail("start a program")
    }

    /// Ends the display server, as a crash or a logout would.
    #[track_caller]
    pub fn end_display(&self) {
        self.seat().display.end().or_fail("end the display server");
    }

    /// Runs the body of a JavaScript function in KWin or GNOME Shell, and gives what it returns.
    #[track_caller]
    pub fn evaluate(&self, body: &str) -> serde_json::Value {
        self.seat().display.evaluate(&self.sandbox, body).or_fail("run code in the compositor")
    }

    /// Has GNOME Shell load newly installed extensions, as it would at the next login.
    #[track_caller]
    pub fn load_extensions(&self) {
        let load = || self.seat().display.load_extensions().or_fail("load the extensions");
        wait_for_eq(load, true);
    }

    /// Plugs one of several monitors in or out, counting from 0.
    #[track_caller]
    pub fn plug(&self, monitor: u32, is_in: bool) {
        self.act("plug a monitor", |seat| seat.display.plug(&self.sandbox, monitor, is_in));
    }

    /// Sets `Xft.dpi` on X11 and every output's scale on sway. The screen keeps its pixels.
    #[track_caller]
    pub fn set_scale(&self, scale: f64) {
        self.act("set the scale", |seat| seat.display.set_scale(&self.sandbox, scale));
    }

    /// Chooses the icon theme and the colour scheme, in GTK's settings file.
    #[track_caller]
    pub fn set_look(&self, icon_theme: &str, dark: bool) {
        let settings = format!(
            "[Settings]\ngtk-icon-theme-name={icon_theme}\ngtk-application-prefer-dark-theme={dark}\n"
        );
        self.write(self.dir("XDG_CONFIG_HOME").join("gtk-3.0/settings.ini"), settings);
    }

    #[track_caller]
    pub fn screenshot(&self) -> Screenshot {
        self.seat().display.screenshot(&self.sandbox).or_fail("take a screenshot")
    }

    /// The text that another program gets by pasting; empty if there is none.
    #[track_caller]
    pub fn clipboard(&self) -> String {
        let mut paste = self.seat().display.paste(&self.sandbox);
        run(&mut paste).stdout
    }

    /// Has another program copy `text`, and waits until it can be pasted.
    #[track_caller]
    pub fn set_clipboard(&self, text: &str) {
        let mut copy = self.seat().display.copy(&self.sandbox);
        output_of(&mut copy, text.as_bytes()).or_fail("copy");
        wait_for_eq(|| self.clipboard(), text);
    }

    #[track_caller]
    pub(crate) fn seat(&self) -> MutexGuard<'_, Seat> {
        let seat = self.seat.as_ref().ok_or("the session has none").or_fail("use the display");
        seat.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does something to the display and waits until the server has handled it.
    #[track_caller]
    fn act(&self, doing: &str, action: impl FnOnce(&mut Seat) -> Result<()>) {
        let mut seat = self.seat();
        action(&mut seat).and_then(|()| seat.display.sync()).or_fail(doing);
    }

    /// A name that nothing else in the session has.
    pub(crate) fn unique(&self, prefix: &str) -> String {
        format!("{prefix}-{}", self.serial.fetch_add(1, Ordering::Relaxed))
    }

    fn keep_evidence(&self) -> Result<PathBuf> {
        let target = target_folder()?;
        let test = thread::current().name().unwrap_or("unnamed").replace("::", ".");
        let folder = target.join("test-failures").join(format!("{test}.{:?}", self.desktop));
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder)?;
        for log in fs::read_dir(self.sandbox.root.join("logs"))? {
            let log = log?;
            fs::copy(log.path(), folder.join(log.file_name()))?;
        }
        // The display may be what broke.
        let _ = self.save_screen(&folder.join("screen.png"));
        Ok(folder)
    }

    /// Never panics, since it is called during a panic.
    pub(crate) fn save_screen(&self, path: &Path) -> Result<()> {
        self.seat.as_ref().ok_or("there is no display")?;
        self.seat().display.screenshot(&self.sandbox)?.write_png(path)
    }
}

pub(crate) fn target_folder() -> Result<PathBuf> {
    // Test programs lie in target/PROFILE/deps, and others in target/PROFILE.
    let program = env::current_exe()?;
    let mut above = program.ancestors().skip(1).skip_while(|folder| folder.ends_with("deps"));
    Ok(above.nth(1).ok_or("no target folder")?.to_owned())
}

impl Drop for Session {
    fn drop(&mut self) {
        if thread::panicking() {
            match self.keep_evidence() {
                Ok(folder) => eprintln!("The screen and the logs are in {}", folder.display()),
                Err(error) => eprintln!("Could not keep the screen and the logs: {error}"),
            }
        }
    }
}
