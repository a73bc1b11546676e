//! The parts of a Linux desktop that need no display: desktop entries, icon themes and the
//! services of the session bus.

mod appearance;
mod applications;
mod bus;
mod entries;
mod environment;
mod icons;
mod keyfile;
mod launch;
mod task;
mod watch;

use std::sync::{Arc, LazyLock};

use deskhand_desktop::{Appearance, Applications};

use crate::{bus::Bus, environment::Environment};

static THIS_SESSION: LazyLock<Session> = LazyLock::new(|| Session::new(std::env::vars_os()));

/// The applications of the session that this process is in.
pub fn applications() -> Arc<dyn Applications> {
    THIS_SESSION.applications()
}

/// The look of the session that this process is in.
pub fn appearance() -> Arc<dyn Appearance> {
    THIS_SESSION.appearance()
}

/// A desktop session, as its environment variables describe it. Nothing is read, and the bus is
/// not joined, until a call needs it.
#[derive(Clone)]
pub struct Session {
    environment: Arc<Environment>,
    bus: Arc<Bus>,
}

impl Session {
    pub fn new<K, V>(variables: impl IntoIterator<Item = (K, V)>) -> Self
    where
        K: Into<std::ffi::OsString>,
        V: Into<std::ffi::OsString>,
    {
        let environment: Environment =
            variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self { bus: Arc::new(Bus::new(&environment)), environment: Arc::new(environment) }
    }

    pub fn applications(&self) -> Arc<dyn Applications> {
        Arc::new(self.clone())
    }

    pub fn appearance(&self) -> Arc<dyn Appearance> {
        Arc::new(self.clone())
    }
}
