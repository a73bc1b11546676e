//! The seam between Deskhand and a desktop: narrow traits and the values that cross them.
//!
//! Nothing here names a display server or an operating system. The traits that a [`Desktop`] holds
//! in an `Rc` belong to the main thread and never wait for another program. Those in an `Arc` may
//! block, and are called from workers.

mod accessibility;
mod appearance;
mod applications;
mod arranging;
mod chord;
mod clipboard;
mod control_tree;
mod controls;
mod files;
mod geometry;
mod input_method;
mod jobs;
mod keyboard;
mod login;
mod remapping;
mod spelling;
mod surfaces;
mod system;
mod windows;

pub mod fake;

use std::{pin::Pin, rc::Rc, sync::Arc, task::Waker, time::Duration};

pub use accessibility::*;
pub use appearance::*;
pub use applications::*;
pub use arranging::*;
pub use chord::*;
pub use clipboard::*;
pub use control_tree::*;
pub use controls::*;
pub use files::*;
pub use geometry::*;
pub use input_method::*;
pub use jobs::*;
pub use keyboard::*;
pub use login::*;
pub use remapping::*;
pub use spelling::*;
pub use surfaces::*;
pub use system::*;
pub use windows::*;

/// One back end for each part of the seam.
#[derive(Clone)]
pub struct Desktop {
    pub display: Display,
    pub applications: Arc<dyn Applications>,
    pub appearance: Arc<dyn Appearance>,
    pub accessibility: Rc<dyn Accessibility>,
    pub controls: Arc<dyn Controls>,
    pub files: Arc<dyn Files>,
    pub system: Arc<dyn System>,
    pub login: Arc<dyn Login>,
    pub input_method: Arc<dyn InputMethod>,
}

/// The parts that one connection to a display server provides.
#[derive(Clone)]
pub struct Display {
    pub connection: Rc<dyn Connection>,
    pub surfaces: Rc<dyn Surfaces>,
    pub keyboard: Rc<dyn Keyboard>,
    pub remapping: Rc<dyn Remapping>,
    pub windows: Rc<dyn Windows>,
    pub arranging: Rc<dyn Arranging>,
    pub clipboard: Rc<dyn Clipboard>,
}

/// Where the main thread sleeps.
pub trait Connection {
    /// The back end's name, as `deskhand status` shows it.
    fn name(&self) -> &'static str;

    /// Flushes requests, then sleeps until there are events, the [`waker`](Self::waker) is woken or
    /// `timeout` passes. It may return with no events. It fails only when the display is gone.
    fn wait(&self, timeout: Option<Duration>) -> Result<Vec<Event>>;

    /// Ends the current or the next [`wait`](Self::wait), from any thread.
    fn waker(&self) -> Waker;

    /// Until the next input.
    fn switch_screens_off(&self) -> Result<()> {
        Err(Error::Unsupported("This display cannot turn its screens off".into()))
    }

    /// What works on this display, for `deskhand doctor`.
    fn diagnose(&self) -> Vec<Finding>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A chord given to [`Keyboard::bind`] was pressed. Holding it down does not repeat this.
    Hotkey(Chord),
    /// The desktop has forgotten all that was bound, or [`Keyboard::can_bind`] has another answer.
    HotkeysLost,
    Surface(SurfaceId, SurfaceEvent),
    /// [`Windows::list`] has a new answer. Only sent while a surface is shown.
    WindowsChanged,
    /// Only sent where the clipboard does not tell that its owner has quit.
    WindowClosed,
    /// [`Remapping::context`] may have a new answer.
    KeyContextChanged,
    /// [`Arranging::survey`] may have a new answer.
    DeskChanged(Change),
    PointerStirred,
    Claimed(Claimed),
    Clipboard(ClipboardEvent),
}

/// One line of `deskhand doctor`.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Finding {
    /// What was checked, such as "Global keys".
    pub subject: String,
    pub detail: String,
    /// What the user can do about it; `None` when it works.
    pub fix: Option<String>,
}

impl Finding {
    pub fn works(subject: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { subject: subject.into(), detail: detail.into(), fix: None }
    }

    pub fn fails(
        subject: impl Into<String>,
        detail: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { fix: Some(fix.into()), ..Self::works(subject, detail) }
    }
}

/// Each text is a sentence for the user: the cause, and what to do.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// There is no display, or the connection to it broke.
    #[error("{0}")]
    Disconnected(String),
    /// This desktop has no way to do it.
    #[error("{0}")]
    Unsupported(String),
    #[error("another program uses {0}")]
    ChordTaken(Chord),
    #[error("That window has closed")]
    WindowGone,
    #[error("That control is gone. Look for it again")]
    ControlGone,
    #[error("The app does not answer. Try again when it does")]
    Unresponsive,
    #[error("Something else was copied meanwhile")]
    ClipboardChanged,
    /// With the limit, in bytes.
    #[error("The clipboard holds more than the {} KB that fit", .0 / 1024)]
    ClipboardOver(usize),
    #[error("{0}")]
    Failed(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An answer that another program gives later. It makes progress while [`Connection::wait`] runs.
pub type Pending<T> = Pin<Box<dyn Future<Output = Result<T>>>>;

/// A [`Pending`] answer, and what gives it. Dropping that without a word is a failure.
pub fn pending<T: 'static>() -> (async_channel::Sender<Result<T>>, Pending<T>) {
    let (reply, answer) = async_channel::bounded(1);
    let unanswered = |_| Error::Failed("The desktop gave no answer. Try again".into());
    (reply, Box::pin(async move { answer.recv().await.map_err(unanswered)? }))
}

/// Keeps a watch going. Dropping it ends the watch and frees its thread.
pub type Watch = Box<dyn Send>;
