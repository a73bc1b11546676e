use crate::{Focus, Pending, Result};

/// Other programs' windows.
pub trait Windows {
    /// Whether this desktop tells Deskhand about windows at all.
    fn can_list(&self) -> bool;

    /// The normal windows of all workspaces, the most recently focused first. This is on the path
    /// from the hotkey to the first frame, so it is quick.
    fn list(&self) -> Vec<Window>;

    /// Any one window, even of a kind that is not listed; `None` once it has closed.
    fn describe(&self, window: WindowId) -> Option<Window> {
        self.list().into_iter().find(|it| it.id == window)
    }

    /// All that a window's program is known by.
    fn focus_of(&self, window: Window) -> Focus;

    /// The window that has the keyboard or, while one of our surfaces does, that had it last.
    fn focused(&self) -> Option<WindowId>;

    /// Something that is not among the windows, such as a prompt or a menu, has the keyboard.
    fn is_keyboard_taken(&self) -> bool {
        false
    }

    /// Restores the window, goes to its workspace and gives it the keyboard. This, `minimize` and
    /// `close` fail with [`WindowGone`](crate::Error::WindowGone) for a window that has closed.
    fn focus(&self, window: WindowId) -> Result<()>;

    fn minimize(&self, window: WindowId) -> Result<()>;

    /// Asks politely, as its close button does.
    fn close(&self, window: WindowId) -> Result<()>;

    /// Puts all windows out of sight, or brings them back.
    fn toggle_desktop(&self) -> Result<()> {
        Err(crate::Error::Unsupported(
            "This desktop has no way to show itself. Use its own key".into(),
        ))
    }

    /// A token that lets the app about to be started take focus; `None` where there is no such
    /// thing. It can be asked for just after our surface was hidden.
    fn activation_token(&self) -> Pending<Option<String>>;
}

/// Stands for one window for as long as it is open.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
pub struct WindowId(pub u64);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub id: WindowId,
    pub title: String,
    /// The Wayland app id, or the class of `WM_CLASS`.
    pub app_id: String,
    /// The instance of `WM_CLASS`, which tells a browser's web apps apart.
    pub instance: Option<String>,
    /// The workspace's name as the desktop shows it; `None` if unknown, or if it is on all of them.
    pub workspace: Option<String>,
    pub minimized: bool,
    /// Its process, where the desktop tells.
    pub process: Option<u32>,
}
