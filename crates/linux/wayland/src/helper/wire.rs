//! What we and a helper say to each other, a line of JSON at a time. `runtimes/wire.d.ts` has the same.

use deskhand_desktop::{Point, Rect, WindowId, WindowKind};
use serde::{Deserialize, Serialize};

/// Raise it when an installed extension would no longer understand.
pub const PROTOCOL: u32 = 1;

/// One with a number is answered, with what its last order gave.
#[derive(Serialize, Deserialize)]
pub struct Errand<T> {
    pub n: Option<u64>,
    pub orders: T,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "lowercase")]
pub enum Order {
    Report,
    Screens,
    Place {
        window: WindowId,
        frame: Rect,
    },
    Set {
        window: WindowId,
        state: Condition,
        on: bool,
    },
    Send {
        window: WindowId,
        workspace: String,
    },
    Focus {
        window: Option<WindowId>,
    },
    Raise {
        window: WindowId,
    },
    Close {
        window: WindowId,
    },
    Go {
        workspace: String,
    },
    /// Makes or removes the place to park in.
    Lot {
        on: bool,
    },
    Desktop,
    /// Gives whether it was taken from the desktop, or null if it cannot be had. Only one with a `claim`,
    /// its XKB code and modifiers, is taken. After any other, keys go to us until `Uncatch`.
    Grab {
        key: String,
        accelerator: String,
        claim: Option<(u32, u32)>,
    },
    Ungrab {
        key: String,
    },

    // The rest is for GNOME alone. A file is a descriptor of ours.
    Hello,
    Uncatch,
    Type {
        keys: Vec<(u16, bool)>,
        waits: bool,
    },
    Open {
        surface: u32,
        role: String,
    },
    Move {
        surface: u32,
        frame: Rect,
        panel: Rect,
    },
    Present {
        surface: u32,
        file: i32,
        width: u32,
        height: u32,
    },
    Hide {
        surface: u32,
    },
    Caret {
        caret: Option<Rect>,
    },
    Follow {
        on: bool,
    },
    Offered {
        board: String,
    },
    Put {
        board: String,
        form: Option<(String, i32)>,
    },
    Read {
        board: String,
        serial: u64,
        mime_type: String,
        file: i32,
        most: usize,
    },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Condition {
    Maximized,
    Fullscreen,
    Minimized,
    Above,
    Parked,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "lowercase")]
pub enum News {
    Done {
        n: u64,
        #[serde(default)]
        result: serde_json::Value,
        error: Option<String>,
    },
    /// Each kind comes once after a report.
    Changed {
        what: Changed,
    },
    Closed,
    Pressed {
        key: String,
        /// From GNOME, so that the palette need not wait for a busy Shell to ask where it goes.
        screens: Option<Screens>,
    },
    Layout {
        index: usize,
    },

    // The rest comes from GNOME alone.
    Key {
        code: u32,
        state: u32,
        repeat: bool,
    },
    Modifiers {
        state: u32,
    },
    Preedit {
        text: String,
        caret: usize,
    },
    Commit {
        text: String,
    },
    Dismissed,
    Pointer {
        surface: u32,
        at: Point,
    },
    Left {
        surface: u32,
    },
    Button {
        surface: u32,
        button: u32,
        down: bool,
    },
    Scroll {
        surface: u32,
        notches: f32,
    },
    Copied,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Changed {
    Title,
    Place,
    Any,
}

#[derive(Deserialize)]
pub struct Report {
    pub screens: Screens,
    pub windows: Vec<Window>,
    pub focused: Option<WindowId>,
    /// In order, without the one that windows are parked on.
    pub workspaces: Vec<String>,
    pub workspace: String,
    pub held: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Screens {
    pub monitors: Vec<Monitor>,
    pub pointer: Point,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Monitor {
    pub frame: Rect,
    pub area: Rect,
    /// Units, and device pixels, to a logical pixel.
    pub scale: f32,
    pub density: f32,
    pub primary: bool,
}

#[derive(Deserialize)]
pub struct Window {
    pub id: WindowId,
    pub app: String,
    pub instance: String,
    pub title: String,
    pub process: i64,
    pub kind: WindowKind,
    pub owner: Option<WindowId>,
    pub frame: Rect,
    pub least: [f32; 2],
    /// `None` for one that is on all of them.
    pub workspace: Option<String>,
    /// Higher is later.
    pub used: i64,
    pub modal: bool,
    pub fixed: bool,
    pub unlisted: bool,
    pub urgent: bool,
    pub fullscreen: bool,
    pub maximized: [bool; 2],
    pub minimized: bool,
    pub parked: bool,
}

impl Report {
    pub fn window(&self, id: WindowId) -> Option<&Window> {
        self.windows.iter().find(|it| it.id == id)
    }
}

impl Window {
    pub fn process(&self) -> Option<u32> {
        self.process.try_into().ok().filter(|it| *it > 0)
    }

    pub fn instance(&self) -> Option<String> {
        Some(self.instance.clone()).filter(|it| !it.is_empty())
    }

    /// KWin counts our panels among its windows.
    pub fn is_ours(&self) -> bool {
        self.process() == Some(std::process::id())
    }
}
