//! Workspaces and tabs, from one run to the next.

use std::{rc::Rc, time::Duration};

use deskhand_core::{
    Host,
    storage::{Store, Stored},
};
use deskhand_spatial_engine::{Model, Saved};
use serde::{Deserialize, Serialize};

/// Changes within this time share a write.
pub const SAVING_DELAY: Duration = Duration::from_millis(500);

#[derive(Default, Serialize, Deserialize)]
struct Workspaces(Saved);

impl Stored for Workspaces {
    const NAME: &str = "spatial";
    const VERSION: u32 = 1;
}

#[derive(Default)]
pub struct Memory {
    /// `None` while nothing is kept.
    store: Option<Rc<Store<Workspaces>>>,
    was_reset: bool,
}

impl Memory {
    pub fn switch(&mut self, host: &Host, is_wanted: bool) {
        self.store = (is_wanted && !self.was_reset)
            .then(|| self.store.take().unwrap_or_else(|| Store::open(host)));
    }

    pub fn is_kept(&self) -> bool {
        self.store.is_some()
    }

    pub fn recall(&self) -> Saved {
        self.store.as_ref().map(|store| store.get().0.clone()).unwrap_or_default()
    }

    /// A new title or another active row alone is only worth a write at the end.
    pub fn keep(&self, model: &Model, is_last_chance: bool) {
        let Some(store) = &self.store else { return };
        let now = model.saved();
        if store.get().0 != now && (is_last_chance || !store.get().0.is_like(&now)) {
            store.update(|workspaces| workspaces.0 = now);
        }
    }

    /// The next start is a fresh one, so nothing more is saved until then.
    pub fn reset(&mut self, host: &Host) {
        self.store
            .take()
            .unwrap_or_else(|| Store::open(host))
            .update(|it| *it = Workspaces::default());
        self.was_reset = true;
    }
}
