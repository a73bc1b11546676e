//! Every table, with which are active and which of their bindings can never win.

use std::collections::{HashMap, HashSet};

use deskhand_core::config::Lines;
use deskhand_key_engine::{Action, Binding, BindingId, Condition, Scope, Situation, TableId};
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
    pub file: &'static str,
    pub line: Option<usize>,
    /// A later binding takes its key now.
    pub shadowed: bool,
}

pub fn list(keymap: &Keymap, situation: &Situation, lines: &Lines) -> Vec<ListedTable> {
    let (shadowed, mut listed) = (shadowed(keymap, situation), Vec::<ListedTable>::new());
    // A prefix's tables follow the one that they were written in.
    for (id, table) in (0..).zip(&keymap.rules.tables) {
        if keymap.parent(id).is_none() {
            let (when, active) = (conditions(keymap, id), table.condition.holds(situation));
            listed.push(ListedTable { when, active, bindings: Vec::new() });
        }
        let own =
            (0..).zip(&table.bindings).filter(|(_, it)| !matches!(it.action, Action::Prefix(_)));
        let bindings = own.map(|(at, _)| {
            let (id, origin) = (BindingId(id, at), keymap.origin(BindingId(id, at)));
            let mut strokes = std::iter::successors(Some(id), |id| keymap.parent(id.0));
            let (file, line) = origin.file_and_line(lines);
            ListedBinding {
                keys: keymap.keys_of(id),
                action: origin.summary.clone(),
                file,
                line,
                shadowed: strokes.any(|stroke| shadowed.contains(&stroke)),
            }
        });
        if let Some(table) = listed.last_mut() {
            table.bindings.extend(bindings);
        }
    }
    listed.retain(|table| !table.bindings.is_empty());
    listed.iter_mut().for_each(|table| table.bindings.sort_by_key(|binding| binding.line));
    listed
}

fn shadowed(keymap: &Keymap, situation: &Situation) -> HashSet<BindingId> {
    let (mut winners, mut shadowed) = (HashMap::<_, Vec<(&Binding, _)>>::new(), HashSet::new());
    let tables = keymap.rules.tables.iter().enumerate().rev();
    for (id, table) in tables.filter(|(_, table)| table.condition.holds(situation)) {
        for (at, binding) in table.bindings.iter().enumerate().rev() {
            let (keys, device) = (&binding.trigger.keys, table.condition.device.as_ref());
            // A chord's keys may be written in any order.
            let later =
                winners.entry((table.scope, keys.first().filter(|_| keys.len() == 1))).or_default();
            let is_shadowed = later.iter().any(|(later, only): &(_, Option<_>)| {
                let shares_prefix =
                    matches!(later.action, Action::Prefix(_)) && later.action == binding.action;
                later.trigger.covers(&binding.trigger)
                    && !shares_prefix
                    && only.is_none_or(|it| Some(it) == device)
            });
            match is_shadowed {
                true => drop(shadowed.insert(BindingId(id as u32, at as u32))),
                false => later.push((binding, device)),
            }
        }
    }
    shadowed
}

fn conditions(keymap: &Keymap, id: TableId) -> Map<String, Value> {
    let table = keymap.rules.table(id);
    let Condition { app, not_app, class, title, path, ime, verdict, device } = &table.condition;
    let layer = match table.scope {
        Scope::Layer(layer) => Some(("layer", keymap.rules.layers[layer as usize].clone().into())),
        _ => None,
    };
    let globs = [
        ("app", app),
        ("not_app", not_app),
        ("class_name", class),
        ("title", title),
        ("path", path),
        ("device", device),
    ];
    let globs =
        globs.into_iter().filter_map(|(name, it)| Some((name, it.as_ref()?.text.clone().into())));
    let all = layer.into_iter().chain(globs).chain(ime.map(|on| ("ime", on.into())));
    let all = all.chain(verdict.map(|_| ("custom_condition_func", true.into())));
    all.map(|(name, value): (&str, Value)| (name.into(), value)).collect()
}
