//! IBus. It is off when its engine is a plain layout, or is Anthy or Mozc in their direct mode.

mod connection;
mod preloaded;
mod state;

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use deskhand_desktop::{Error, Result, Watch};
use futures_lite::{StreamExt, future::block_on};
use zbus::{Connection, MessageStream};

pub use self::connection::address_files;
use self::state::{Menu, Mode, State, is_layout};
use super::{Cues, lock};
use crate::{
    bus::{self, Object},
    environment::Environment,
    task,
};

const IBUS: &str = "org.freedesktop.IBus";
const ENGINE: &str = "org.freedesktop.IBus.Engine";
/// Each is named in full, because the other signals of an engine carry what the user types.
const SIGNALS: [(&str, &str); 3] =
    [(IBUS, "GlobalEngineChanged"), (ENGINE, "RegisterProperties"), (ENGINE, "UpdateProperty")];

/// Every IBus has it, and GNOME uses it whatever the layout is.
const DEFAULT_LAYOUT: &str = "xkb:us::eng";
/// Return, as its keysym, its key code and no modifiers.
const RETURN: (u32, u32, u32) = (0xff0d, 28, 0);
const CHECKED: u32 = 1;

pub struct IBus {
    bus: Connection,
    state: Arc<(Mutex<State>, Condvar)>,
    _listener: Watch,
}

fn daemon(bus: &Connection) -> Object<'_> {
    Object { bus, owner: IBUS, path: "/org/freedesktop/IBus", interface: IBUS }
}

impl IBus {
    pub fn join(environment: &Environment, cues: &Cues) -> Option<Self> {
        let bus = connection::connect(environment)?;
        // One stream for all, since their order matters.
        let mut messages = MessageStream::from(&bus);
        for (interface, member) in SIGNALS {
            let rule = format!("type='signal',interface='{interface}',member='{member}'");
            block_on(Object::daemon(&bus).call::<()>("AddMatch", &rule)).ok()?;
        }
        // It answers with an error while it has no engine.
        let engine = block_on(daemon(&bus).property("GlobalEngine")).ok();
        let mut first = State::default();
        first.set_engine(engine.as_deref().and_then(state::name).unwrap_or_default());

        let state = Arc::new((Mutex::new(first), Condvar::new()));
        let (shared, cues) = (state.clone(), cues.clone());
        let listener = task::start("ibus", async move || {
            let (state, changed) = &*shared;
            let tell = || {
                changed.notify_all();
                cues.give();
            };
            while let Some(Ok(message)) = messages.next().await {
                if lock(state).hear(&message).is_some() {
                    tell();
                }
            }
            lock(state).ended = true;
            tell();
        });
        Some(Self { bus, state, _listener: listener })
    }

    pub fn has_ended(&self) -> bool {
        lock(&self.state.0).ended
    }

    pub fn converts(&self) -> Option<bool> {
        lock(&self.state.0).converts()
    }

    pub fn switch(&self, environment: &Environment, on: bool) -> Result<()> {
        let mut state = lock(&self.state.0).clone();
        if on && is_layout(&state.engine) {
            let advice = "IBus has only keyboard layouts. Add an input method in its settings";
            let engine = (state.last_converter)
                .or_else(|| preloaded::engines(environment).into_iter().find(|it| !is_layout(it)))
                .ok_or(Error::Failed(advice.into()))?;
            state = self.set_engine(&engine)?;
        } else if state.converts().is_none() {
            // Only a new instance of the engine shows its menu without a change of focus.
            state = self.set_engine(&state.engine)?;
        }
        if state.converts() == Some(on) {
            return Ok(());
        }
        if let (Some(direct), Some(menu)) = (state.direct_mode(), &state.menu) {
            self.commit(menu)?;
            if menu.mode.is_some() {
                return self.set_mode(menu, if on { state.converting_mode() } else { direct });
            }
        }
        let layout = (state.last_layout)
            .or_else(|| preloaded::engines(environment).into_iter().find(|it| is_layout(it)));
        self.set_engine(layout.as_deref().unwrap_or(DEFAULT_LAYOUT)).map(drop)
    }

    fn set_engine(&self, engine: &str) -> Result<State> {
        lock(&self.state.0).menu = None;
        block_on(daemon(&self.bus).call::<()>("SetGlobalEngine", &engine)).map_err(failed)?;
        self.wait_until(|state| state.engine == engine && state.converts().is_some())
    }

    /// A switch throws away what is being composed, and Return keeps it. With nothing composed the
    /// engine just declines the key, and no program sees it.
    fn commit(&self, menu: &Menu) -> Result<bool> {
        block_on(self.engine(menu).call("ProcessKeyEvent", &RETURN)).map_err(failed)
    }

    fn set_mode(&self, menu: &Menu, mode: Mode) -> Result<()> {
        let choice = (mode.1, CHECKED);
        block_on(self.engine(menu).call::<()>("PropertyActivate", &choice)).map_err(failed)?;
        self.wait_until(|state| state.menu.as_ref().is_some_and(|it| it.mode == Some(mode)))?;
        Ok(())
    }

    fn engine<'a>(&'a self, menu: &'a Menu) -> Object<'a> {
        Object { bus: &self.bus, owner: &menu.owner, path: &menu.path, interface: ENGINE }
    }

    fn wait_until(&self, done: impl Fn(&State) -> bool) -> Result<State> {
        let (state, changed) = &*self.state;
        let (state, _) = changed
            .wait_timeout_while(lock(state), bus::BUS_TIMEOUT, |it| !it.ended && !done(it))
            .unwrap_or_else(PoisonError::into_inner);
        done(&state).then(|| state.clone()).ok_or_else(|| failed("its state stayed the same"))
    }
}

fn failed(why: impl std::fmt::Display) -> Error {
    Error::Failed(format!("IBus did not switch: {why}. Check its settings, or run `ibus restart`"))
}
