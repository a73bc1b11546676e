//! What stays on screen: a prefix's keys, and the signs that keys are recorded or inspected.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use deskhand_core::{
    icon::Symbol,
    palette::{Banner, Heading},
    tasks::Task,
};
use deskhand_key_engine::{BindingId, Mode, Rules, TableId};

use crate::{Keys, key_thread::State};

/// Whoever knows the next key has pressed it by then, and is spared the flash.
const HINT_DELAY: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Goings {
    pub is_recording: bool,
    /// The inspector's latest lines, where it has no terminal.
    pub inspected: VecDeque<(String, String)>,
    hint: Option<(String, Vec<(String, String)>)>,
    hint_timer: Option<Task>,
}

impl Keys {
    pub fn follow_prefix(&self, prefix: Option<(Arc<Rules>, TableId)>) {
        let keymap = self.keymap();
        let table = prefix.filter(|(rules, _)| Arc::ptr_eq(rules, &keymap.rules));
        let hint = table.and_then(|(rules, table)| {
            let entries = (0..).zip(&rules.table(table).bindings).map(|(at, binding)| {
                (
                    binding.trigger.to_string(),
                    self.caption(&keymap.origin(BindingId(table, at)).summary),
                )
            });
            Some((keymap.keys_of(keymap.parent(table)?), entries.collect()))
        });
        let mut goings = self.goings.borrow_mut();
        if goings.hint.is_some() || hint.is_none() {
            (goings.hint, goings.hint_timer) = (hint, None);
            drop(goings);
            return self.show_banner();
        }
        let (delay, me) = (self.host.tasks.sleep(HINT_DELAY), self.me.clone());
        goings.hint_timer = Some(self.host.tasks.spawn(async move {
            delay.await;
            let Some(keys) = me.upgrade() else { return };
            keys.goings.borrow_mut().hint = hint;
            keys.show_banner();
        }));
    }

    /// A command is shown by its title.
    pub fn caption(&self, summary: &str) -> String {
        self.host.commands.get(summary).map_or(summary.into(), |command| command.title.clone())
    }

    pub fn show_banner(&self) {
        let goings = self.goings.borrow();
        let alert =
            |symbol, text: &str| Heading { symbol, keys: None, text: text.into(), is_alert: true };
        let hint = goings.hint.as_ref().map(|(keys, _)| Heading {
            symbol: Symbol::Keyboard,
            keys: Some(keys.clone()),
            text: "and then".into(),
            is_alert: false,
        });
        let headings = [
            hint,
            goings.is_recording.then(|| alert(Symbol::CircleDot, "Recording keys")),
            self.tracer.borrow().is_inspecting().then(|| alert(Symbol::Eye, "Inspecting keys")),
        ];
        let headings: Vec<_> = headings.into_iter().flatten().collect();
        let entries = match &goings.hint {
            Some((_, entries)) => entries.clone(),
            None => goings.inspected.iter().cloned().collect(),
        };
        // On X11 it would lie on top of the lock screen.
        let is_active = *self.state.borrow() == Some(State::Running(Mode::Active));
        let banner = (is_active && !headings.is_empty()).then_some(Banner { headings, entries });
        self.host.palette().set_banner(banner);
    }
}
