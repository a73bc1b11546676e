use crate::Watch;

/// The user's choices for the whole desktop.
pub trait Appearance: Send + Sync {
    /// Calls `changed`, on another thread, with the present look and then with each new one.
    fn watch(&self, changed: Box<dyn Fn(Look) + Send>) -> Watch;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Look {
    /// `None` when the desktop has no way to say.
    pub dark: Option<bool>,
    pub icon_theme: Option<String>,
    /// The user has switched animations off.
    pub is_still: bool,
}
