use std::time::Duration;

use crate::{ControlTree, Error, Result, Window};

/// Other programs' controls, as they describe them to screen readers.
pub trait Controls: Send + Sync {
    /// The control that has the keyboard in `window`; `None` if its program does not say within
    /// `patience`. It blocks.
    fn focused(&self, window: &Window, wanted: Detail, patience: Duration) -> Option<Control>;

    /// Whether a program in any of this terminal's tabs is reading a line that is not shown. It blocks.
    fn asks_for_password(&self, _terminal: &Window) -> bool {
        false
    }

    fn tree(&self) -> Result<&dyn ControlTree> {
        Err(Error::Unsupported("This desktop does not describe other programs' controls".into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Kind,
    KindAndSelection,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Control {
    pub is_password: bool,
    pub is_editable: bool,
    /// Empty if nothing is selected; `None` if it was not asked or does not tell.
    pub selection: Option<String>,
}
