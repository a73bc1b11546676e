//! The parts of a Linux desktop that need no display: desktop entries, icon themes, the login
//! session, the input method and the other services of the message buses.

mod appearance;
mod applications;
mod bus;
mod controls;
mod entries;
mod environment;
mod files;
mod icons;
mod input_method;
mod keyfile;
mod launch;
mod login;
mod system;
mod task;
mod terminals;
mod watch;

use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use deskhand_desktop::{Appearance, Applications, Controls, Files, InputMethod, Login, System};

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

/// The controls of the programs in the session that this process is in.
pub fn controls() -> Arc<dyn Controls> {
    Arc::new(THIS_SESSION.clone())
}

/// The files of the user that this process runs as.
pub fn files() -> Arc<dyn Files> {
    Arc::new(THIS_SESSION.clone())
}

/// The services of the machine and the session that this process is in.
pub fn system() -> Arc<dyn System> {
    Arc::new(THIS_SESSION.clone())
}

/// The login that this process belongs to.
pub fn login() -> Arc<dyn Login> {
    THIS_SESSION.login()
}

/// The input method of the session that this process is in.
pub fn input_method() -> Arc<dyn InputMethod> {
    THIS_SESSION.input_method()
}

/// A desktop session, as its environment variables describe it. Nothing is read, and the bus is
/// not joined, until a call needs it.
#[derive(Clone)]
pub struct Session {
    environment: Arc<Environment>,
    bus: Arc<Bus>,
    accessibility: Arc<OnceLock<Bus>>,
    input_method: Arc<input_method::Shared>,
    last_player: Arc<Mutex<String>>,
}

impl Session {
    pub fn new<K, V>(variables: impl IntoIterator<Item = (K, V)>) -> Self
    where
        K: Into<std::ffi::OsString>,
        V: Into<std::ffi::OsString>,
    {
        let environment: Environment =
            variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self {
            bus: Arc::new(Bus::session(&environment)),
            environment: Arc::new(environment),
            accessibility: Arc::default(),
            input_method: Arc::default(),
            last_player: Arc::default(),
        }
    }

    pub fn applications(&self) -> Arc<dyn Applications> {
        Arc::new(self.clone())
    }

    pub fn appearance(&self) -> Arc<dyn Appearance> {
        Arc::new(self.clone())
    }

    pub fn login(&self) -> Arc<dyn Login> {
        Arc::new(self.clone())
    }

    pub fn input_method(&self) -> Arc<dyn InputMethod> {
        Arc::new(self.clone())
    }
}
