//! What stays on screen: a prefix's keys, and the signs that keys are recorded or inspected.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use deskhand_core::{
    icon::Symbol,
    palette::{Banner, Heading},
    tasks::Task,
};
use deskhand_key_engine::{Action, BindingId, Mode, PrefixId, Rules, Scope, Table};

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
    pub fn follow_prefix(&self, prefix: Option<(Arc<Rules>, PrefixId)>) {
        let (keymap, situation) = (self.keymap(), self.situation());
        let prefix = prefix.filter(|(rules, _)| Arc::ptr_eq(rules, &keymap.rules));
        let hint = prefix.and_then(|(rules, prefix)| {
            let (mut parent, mut entries) = (None, Vec::<(String, String)>::new());
            let applies = |table: &Table| {
                table.scope == Scope::Prefix(prefix) && table.condition.holds(&situation)
            };
            for (id, table) in (0..).zip(&rules.tables).filter(|(_, table)| applies(table)) {
                parent = keymap.parent(id);
                for (at, binding) in (0..).zip(&table.bindings) {
                    let (keys, origin) =
                        (binding.trigger.to_string(), keymap.origin(BindingId(id, at)));
                    entries.retain(|(earlier, _)| *earlier != keys);
                    entries.extend(
                        (binding.action != Action::Pass)
                            .then(|| (keys, self.caption(&origin.summary))),
                    );
                }
            }
            Some((keymap.keys_of(parent?), entries))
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
        self.host.palette().set_banner("keys", banner);
    }
}
