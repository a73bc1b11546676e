//! Other programs' windows.

use std::{fs, path::PathBuf};

use crate::{Desktop, OrFail, Process, Rect, Session};

/// Copies what the terminal receives, key by key and unedited, to the file that it is given.
const RECORDER: &str = "#!/bin/sh\nstty -icanon -echo -isig -iexten -ixon && exec cat > \"$1\"";

/// A window as the window manager sees it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
pub struct WindowInfo {
    /// The X11 window, or the compositor's own number for it.
    pub id: u64,
    /// On X11, the class in `WM_CLASS`.
    pub app_id: String,
    pub title: String,
    pub focused: bool,
    /// False when minimized or on another workspace.
    pub visible: bool,
    /// Without decorations.
    pub rect: Rect,
    /// With decorations, and without shadows.
    pub frame: Rect,
}

/// A terminal (xterm, foot or sakura) that records what is typed into it. It closes on drop.
pub struct TestWindow<'a> {
    session: &'a Session,
    id: u64,
    record: PathBuf,
    terminal: Process,
}

impl TestWindow<'_> {
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn pid(&self) -> u32 {
        self.terminal.pid()
    }

    /// All that it has received. Enter is `\n`, Ctrl-A is `\x01` and Esc is `\x1b`.
    #[track_caller]
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.record).or_fail("read the record")).into_owned()
    }

    /// `None` once it has closed.
    #[track_caller]
    pub fn info(&self) -> Option<WindowInfo> {
        self.session.window(self.id)
    }

    #[track_caller]
    pub fn is_focused(&self) -> bool {
        self.info().is_some_and(|window| window.focused)
    }
}

impl Session {
    /// Opens a window, and waits until it has the focus and records.
    ///
    /// With no window manager nothing gives it the focus: keys go to the window under the pointer.
    #[track_caller]
    pub fn open_window(&self, app_id: &str, title: &str) -> TestWindow<'_> {
        let name = self.unique("window");
        let record = self.sandbox.root.join(format!("logs/{name}.txt"));
        let earlier: Vec<u64> = self.windows().iter().map(|window| window.id).collect();
        let mut command = self.seat().display.terminal(&self.sandbox, app_id, title);
        let mut terminal =
            self.spawn(&name, command.arg(self.install_program(&name, RECORDER)).arg(&record));
        let is_ours = |window: &WindowInfo| {
            window.app_id == app_id
                && !earlier.contains(&window.id)
                && (window.focused || self.desktop() == Desktop::BareX11)
        };
        let window = terminal
            .ready(|_| self.windows().into_iter().find(is_ours).filter(|_| record.exists()))
            .or_fail("open a window");
        TestWindow { session: self, id: window.id, record, terminal }
    }

    #[track_caller]
    pub(crate) fn window(&self, id: u64) -> Option<WindowInfo> {
        self.windows().into_iter().find(|window| window.id == id)
    }

    /// The windows that the window manager handles, on all workspaces. Override-redirect windows
    /// and layer surfaces are not among them.
    #[track_caller]
    pub fn windows(&self) -> Vec<WindowInfo> {
        self.seat().display.windows(&self.sandbox).or_fail("list the windows")
    }

    #[track_caller]
    pub fn focused_window(&self) -> Option<WindowInfo> {
        self.windows().into_iter().find(|window| window.focused)
    }
}
