//! Every table, with which are active and which of their bindings can never win.

use std::collections::HashMap;

use deskhand_core::config::Lines;
use deskhand_key_engine::{Action, BindingId, Condition, Scope, Situation, TableId, Trigger};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Keymap;

#[derive(Serialize)]
pub struct ListedTable {
    /// Its conditions and its layer, as the config has them.
    pub when: Map<String, Value>,
    /// Its conditions hold. A layer's also needs the layer's key.
    pub active: bool,
    pub bindings: Vec<ListedBinding>,
}

#[derive(Serialize)]
pub struct ListedBinding {
    pub keys: String,
    pub action: String,
    pub line: Option<usize>,
    /// A later binding takes its key now.
    pub shadowed: bool,
}

pub fn list(keymap: &Keymap, situation: &Situation, lines: &Lines) -> Vec<ListedTable> {
    let rules = &keymap.rules;
    let tables = (0..rules.tables.len() as TableId).zip(&rules.tables);
    // From the winner down, with the triggers that are spoken for.
    let mut taken = HashMap::<_, Vec<_>>::new();
    let listed =
        tables.rev().filter(|(_, table)| table.scope != Scope::Prefix).map(|(id, table)| {
            let (active, mut bindings) = (table.condition.holds(situation), Vec::new());
            for (at, binding) in table.bindings.iter().enumerate().rev() {
                let (trigger, device) = (&binding.trigger, &table.condition.device);
                let later = taken.entry((table.scope, &trigger.keys)).or_default();
                let shadowed = active
                    && later.iter().any(|(later, only): &(&Trigger, &Option<_>)| {
                        later.covers(trigger) && (only.is_none() || *only == device)
                    });
                later.extend((active && !shadowed).then_some((trigger, device)));
                add(keymap, BindingId(id, at as u32), shadowed, lines, &mut bindings);
            }
            bindings.reverse();
            ListedTable { when: conditions(keymap, id), active, bindings }
        });
    let mut listed: Vec<_> = listed.filter(|table| !table.bindings.is_empty()).collect();
    listed.reverse();
    listed
}

/// A prefix stands for all that follows it. The last comes first.
fn add(keymap: &Keymap, id: BindingId, shadowed: bool, lines: &Lines, to: &mut Vec<ListedBinding>) {
    if let Action::Prefix(table) = keymap.rules.binding(id).action {
        let all = 0..keymap.rules.table(table).bindings.len() as u32;
        return all.rev().for_each(|at| add(keymap, BindingId(table, at), shadowed, lines, to));
    }
    let origin = keymap.origin(id);
    let (keys, action) = (keymap.keys_of(id), origin.summary.clone());
    to.push(ListedBinding { keys, action, line: lines.of(&origin.path), shadowed });
}

fn conditions(keymap: &Keymap, id: TableId) -> Map<String, Value> {
    let table = keymap.rules.table(id);
    let Condition { app, not_app, title, path, ime, device } = &table.condition;
    let layer = match table.scope {
        Scope::Layer(layer) => Some(("layer", keymap.rules.layers[layer as usize].clone().into())),
        _ => None,
    };
    let globs =
        [("app", app), ("not_app", not_app), ("title", title), ("path", path), ("device", device)];
    let globs =
        globs.into_iter().filter_map(|(name, it)| Some((name, it.as_ref()?.text.clone().into())));
    let all = layer.into_iter().chain(globs).chain(ime.map(|on| ("ime", on.into())));
    all.map(|(name, value): (&str, Value)| (name.into(), value)).collect()
}
