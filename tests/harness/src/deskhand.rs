//! The program under test, seen through its command line.

use std::{
    cell::RefCell,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde::Deserialize;

use crate::{OrFail, Output, Process, Session, run, run_with_input, wait::poll};

const LOG: &str = "deskhand";

/// What `deskhand run palette.state --json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct PaletteState {
    pub visible: bool,
    /// On Wayland it follows `visible` a moment later.
    pub has_keyboard: bool,
    /// `root`, or the id of the command that opened the screen. Empty while hidden.
    pub screen: String,
    pub query: String,
    pub preedit: String,
    /// The first 50.
    pub rows: Vec<Row>,
    /// A row's id.
    pub selected: Option<String>,
    /// Its text, and a line for each fact.
    pub preview: Option<String>,
    /// Its `values`, the field that is `focused`, and its `fault`.
    pub form: Option<serde_json::Value>,
    /// The titles in the action menu, if that is open.
    pub menu: Option<Vec<String>>,
    /// The title of the open dialog.
    pub dialog: Option<String>,
    pub notice: Option<String>,
    /// Its headings and entries, a line each.
    pub banner: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Row {
    pub id: String,
    pub title: String,
}

impl PaletteState {
    /// Without the fallbacks, which every query at the root has.
    pub fn titles(&self) -> Vec<&str> {
        self.rows
            .iter()
            .filter(|row| !row.id.starts_with("fallback."))
            .map(|row| row.title.as_str())
            .collect()
    }
}

/// Deskhand in a session. A daemon that this started is killed on drop.
pub struct Deskhand<'a> {
    session: &'a Session,
    binary: PathBuf,
    folder_name: String,
    daemon: RefCell<Option<Process>>,
}

/// The daemon is about to be killed, and with it goes what the failed test was looking at.
impl Drop for Deskhand<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let _ = self.session.save_screen(&self.session.sandbox.root.join("logs/deskhand.png"));
        }
    }
}

impl Session {
    /// `folder_name` is `deskhand-dev` for a debug build and `deskhand` for a release build.
    /// Nothing is started yet.
    pub fn deskhand(&self, binary: impl AsRef<Path>, folder_name: &str) -> Deskhand<'_> {
        Deskhand {
            session: self,
            binary: std::path::absolute(binary).or_fail("find the binary"),
            folder_name: folder_name.into(),
            daemon: RefCell::new(None),
        }
    }

    /// For a binary that may be either kind of build: both find this config, and so neither shows
    /// its welcome.
    pub fn configured_deskhand(&self, binary: impl AsRef<Path>, config: &str) -> Deskhand<'_> {
        self.deskhand(&binary, "deskhand-dev").write_config(config);
        let deskhand = self.deskhand(binary, "deskhand");
        deskhand.write_config(config);
        deskhand
    }
}

impl Deskhand<'_> {
    /// Deskhand's own folder under the one in a variable, such as `XDG_STATE_HOME`.
    #[track_caller]
    pub fn dir(&self, name: &str) -> PathBuf {
        self.session.dir(name).join(&self.folder_name)
    }

    /// Writes `config.toml` and gives its path.
    #[track_caller]
    pub fn write_config(&self, toml: &str) -> PathBuf {
        self.session.write(self.dir("XDG_CONFIG_HOME").join("config.toml"), toml)
    }

    /// The binary with these arguments, for a call that needs more than [`Self::run`].
    #[track_caller]
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.session.command(&self.binary);
        command.args(arguments);
        command
    }

    /// A path by which the session's own scripts can run it.
    #[track_caller]
    pub fn program(&self) -> String {
        self.command(&[]).get_program().to_string_lossy().into()
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Output {
        run(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn run_with_input(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
        run_with_input(&mut self.command(arguments), input)
    }

    /// Starts a call that waits for the user, such as `dmenu`.
    #[track_caller]
    pub fn spawn(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Process {
        Process::spawn(&mut self.command(arguments), input)
    }

    /// Installs the helper, on a desktop that needs one.
    #[track_caller]
    pub fn set_up(&self) {
        if self.session.desktop().needs_helper() {
            self.run(&["setup", "desktop", "--yes"]).success();
            self.session.load_extensions();
        }
    }

    /// Starts `deskhand daemon` and waits until it answers.
    #[track_caller]
    pub fn start(&self) {
        self.start_with_env(&[]);
    }

    #[track_caller]
    pub fn start_with_env(&self, env: &[(&str, &str)]) {
        let mut daemon =
            self.session.spawn(LOG, self.command(&["daemon"]).envs(env.iter().copied()));
        let answers = |daemon: &Process| (self.status()?["pid"] == daemon.pid()).then_some(());
        daemon.ready(answers).or_fail("start the daemon");
        self.daemon.replace(Some(daemon));
    }

    /// Ends the daemon with SIGKILL, as a crash would.
    #[track_caller]
    pub fn kill(&self) {
        drop(self.take_daemon());
    }

    /// Runs `deskhand quit` and waits for the daemon to end well.
    #[track_caller]
    pub fn quit(&self) {
        self.run(&["quit"]).success();
        self.wait_for_exit().success();
    }

    #[track_caller]
    pub fn restart(&self) {
        self.quit();
        self.start();
    }

    /// Waits for the daemon to end by itself.
    #[track_caller]
    pub fn wait_for_exit(&self) -> Output {
        self.take_daemon().wait()
    }

    /// What `deskhand status --json` prints, if a daemon runs.
    #[track_caller]
    pub fn status(&self) -> Option<serde_json::Value> {
        Some(self.run(&["status", "--json"]))
            .filter(|output| output.code == Some(0))
            .map(Output::json)
    }

    /// The standard error of every daemon started so far.
    #[track_caller]
    pub fn log(&self) -> String {
        fs::read_to_string(self.session.sandbox.log(LOG)).or_fail("read the daemon's log")
    }

    #[track_caller]
    pub fn state(&self) -> PaletteState {
        self.run(&["run", "palette.state", "--json"]).json()
    }

    /// Waits for a state and gives it; a failure shows the last one seen.
    #[track_caller]
    pub fn wait_for_state(&self, wanted: impl Fn(&PaletteState) -> bool) -> PaletteState {
        match poll(|| Some(self.state()).filter(&wanted)) {
            Some(state) => state,
            None => panic!("the palette never reached the state. It is now {:#?}", self.state()),
        }
    }

    #[track_caller]
    fn take_daemon(&self) -> Process {
        self.daemon.take().ok_or("none was started").or_fail("end the daemon")
    }
}
