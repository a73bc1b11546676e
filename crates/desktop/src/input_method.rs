use crate::{Result, Watch};

/// The input method that composes text in other programs.
pub trait InputMethod: Send + Sync {
    /// Calls `changed`, on another thread, with whether it converts keys now and after each
    /// change; with `None` while that cannot be told.
    fn watch(&self, changed: Box<dyn Fn(Option<bool>) + Send + Sync>) -> Watch;

    /// Asks it now, since not every change is announced. It may block.
    fn converts(&self) -> Option<bool>;

    /// Switches it, and returns once it says that it has. Switching off and on again comes back to
    /// the same language and mode. It may block.
    fn switch(&self, on: bool) -> Result<()>;
}
