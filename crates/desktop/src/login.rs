use crate::Watch;

/// The user's login session.
pub trait Login: Send + Sync {
    /// Calls `changed`, on another thread, with how things stand now and after each change.
    fn watch(&self, changed: Box<dyn Fn(Presence) + Send + Sync>) -> Watch;
}

/// Whose keys are being typed. Of two that hold, the greater counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Here,
    /// The screen is locked, so the keys may be a password.
    Locked,
    /// Another login has the keyboard, or the machine is going to sleep.
    Away,
}
