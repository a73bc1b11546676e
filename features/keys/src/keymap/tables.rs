//! The tables, from the one that loses to the one that wins.

use deskhand_core::{
    builtin::TOGGLE,
    config::{CommandSettings, Hotkey, PaletteSettings, Settings, assigned_keys},
};
use deskhand_key_engine::{
    Action, Binding, BindingId, Condition, Edge, Glob, Held, KeyName, PrefixId, Scope, Step, Table,
    TableId, Trigger,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Mistake, Origin, Place, Reader, actions::summary, mistake, one_of};
use crate::{KeySettings, settings::TableSettings};

/// Each stroke of a binding makes a table.
const MOST_STROKES: usize = 16;

impl Reader {
    /// Those that the desktop binds pass through, and are here only to be listed.
    pub(super) fn hotkeys(&mut self, palette: &PaletteSettings, commands: &CommandSettings) {
        let table = self.add_table(Table::default());
        for (key, id) in assigned_keys(palette, commands) {
            let place = match id == TOGGLE && palette.hotkey.0.as_ref() == Some(key) {
                true => vec![PaletteSettings::TABLE, "hotkey"],
                false => vec![CommandSettings::TABLE, id, "key"],
            };
            self.at(&place, |reader| {
                let action = match key {
                    Hotkey::Chord(_) => Action::Pass,
                    Hotkey::Engine(_) => reader.action(&json!({ "command": id }))?,
                };
                reader.bind(table, &key.to_string(), action, id.into())
            });
        }
        // Their ids are checked where they are written.
        self.keymap.commands.clear();
    }

    pub(super) fn tables(&mut self, keys: &KeySettings) {
        let written = match &keys.table {
            Value::Null => &[],
            Value::Array(tables) => &tables[..],
            one => std::slice::from_ref(one),
        };
        for name in written.iter().filter_map(|table| table["layer"].as_str()) {
            if !self.rules.layers.iter().any(|known| known == name.trim()) {
                self.rules.layers.push(name.trim().into());
            }
        }
        let tap = keys.hyper.as_ref().map(|hyper| &hyper.tap).filter(|tap| !tap.is_null());
        if let (Some((key, _)), Some(tap)) = (self.rules.hyper, tap) {
            self.at(&["hyper", "tap"], |reader| {
                let action = reader.action(tap)?;
                reader.bind(0, &format!("O-{key}"), action, summary(tap))
            });
        }
        for (at, table) in written.iter().enumerate() {
            self.at(&["table", &at.to_string()], |reader| reader.table(table));
        }
    }

    /// One with a bad condition is left out, since it would apply in the wrong places.
    fn table(&mut self, written: &Value) -> Mistake<()> {
        let Some(fields) = written.as_object() else {
            return mistake("`keys.table` must hold tables", "start each with [[keys.table]]");
        };
        for (name, value) in fields {
            if self.at(&[name], |reader| reader.check_field(name, value)).is_none() {
                return Ok(());
            }
        }
        let settings = TableSettings::deserialize(written).unwrap_or_default();
        if let Some(name) =
            settings.bind.keys().find(|it| TableSettings::FIELDS.contains(&it.as_str()))
        {
            let cause = format!("`{name}` is among the bindings, so the table is off");
            self.at(&["bind", name], |_| mistake::<()>(cause, "move it above [keys.table.bind]"));
            return Ok(());
        }
        let mut is_sound = true;
        let mut glob = |name, text: &Option<String>, read: fn(&str) -> Mistake<Glob>| {
            let glob = text.as_ref().map(|text| self.at(&[name], |_| read(text)))?;
            is_sound &= glob.is_some();
            glob
        };
        let condition = Condition {
            app: glob("app", &settings.app, Glob::of_apps),
            not_app: glob("not_app", &settings.not_app, Glob::of_apps),
            title: glob("title", &settings.title, Glob::loose),
            path: glob("path", &settings.path, Glob::of_path),
            device: glob("device", &settings.device, Glob::loose),
            ime: settings.ime,
            ..Condition::default()
        };
        if !is_sound {
            return Ok(());
        }
        let layer = settings.layer.map(|name| self.layer(&name)).transpose()?;
        let scope = layer.map_or(Scope::Base, Scope::Layer);
        let table = self.add_table(Table { scope, condition, bindings: Vec::new() });
        for (keys, value) in &settings.bind {
            self.at(&["bind", keys], |reader| {
                let action = reader.action(value)?;
                reader.bind(table, keys, action, summary(value))
            });
        }
        Ok(())
    }

    fn check_field(&self, name: &str, value: &Value) -> Mistake<()> {
        let (fits, advice) = match name {
            "bind" => (value.is_object(), "write it as a table, under [keys.table.bind]"),
            "ime" => (value.is_boolean(), "write true or false, without quotes"),
            _ if TableSettings::FIELDS.contains(&name) => {
                (value.is_string(), "write text in quotes, with | between alternatives")
            }
            _ => {
                let advice = match Trigger::parse_all(name, self.hyper) {
                    Ok(_) if name != "apps" => "move the binding under [keys.table.bind]".into(),
                    _ => one_of(name, &TableSettings::FIELDS),
                };
                return mistake(
                    format!("`{name:.40}` is no condition, so the table is off"),
                    advice,
                );
            }
        };
        let cause = || format!("`{name}` cannot be {:.60}, so the table is off", value.to_string());
        if fits { Ok(()) } else { mistake(cause(), advice) }
    }

    fn add_table(&mut self, table: Table) -> TableId {
        self.rules.tables.push(table);
        self.keymap.origins.push(Vec::new());
        self.rules.tables.len() as TableId - 1
    }

    fn bind(
        &mut self,
        mut table: TableId,
        keys: &str,
        action: Action,
        summary: String,
    ) -> Mistake<()> {
        let mut strokes = Trigger::parse_all(keys, self.hyper)?;
        if strokes.len() > MOST_STROKES {
            return mistake(
                "the binding has too many strokes",
                format!("use at most {MOST_STROKES}"),
            );
        }
        let Some(last) = strokes.pop() else { return Ok(()) };
        let is_tap_hold = matches!(action, Action::TapHold(_));
        if last.edge != Edge::Press && (is_tap_hold || matches!(action, Action::Hold(_))) {
            return mistake(format!("`{last}` cannot be held"), "use `toggle` or `sticky`");
        }
        if is_tap_hold && (last.keys.len() > 1 || !strokes.is_empty()) {
            return mistake("only a single key can have `tap` and `hold`", "choose one of the two");
        }
        let cannot_follow = |stroke: &Trigger| match *stroke.keys {
            [KeyName::Modifier(_) | KeyName::EitherModifier(_)] => stroke.edge == Edge::Press,
            [KeyName::Character(_)] => stroke.edge != Edge::Press,
            _ => false,
        };
        if let Some(stroke) = strokes.iter().chain([&last]).skip(1).find(|it| cannot_follow(it)) {
            return mistake(format!("`{stroke}` cannot follow a prefix"), "use the press of a key");
        }
        self.warn_of_surprises(strokes.first().unwrap_or(&last), &action);
        let clash = |stroke: &Trigger| {
            let cause = format!("`{stroke}` is both a prefix and a binding of its own");
            mistake(cause, "keep one of the two, or move it to another table")
        };
        for stroke in strokes {
            if let Some(known) = self.continuations.get(&(table, stroke.clone())) {
                table = *known;
                continue;
            }
            if self.rules.table(table).bindings.iter().any(|it| it.trigger == stroke) {
                return clash(&stroke);
            }
            let (Table { scope, condition, .. }, fresh) =
                (self.rules.table(table), self.prefixes.len() as PrefixId);
            let (condition, prefix) = (
                condition.clone(),
                *self.prefixes.entry((*scope, stroke.clone())).or_insert(fresh),
            );
            let next = self.add_table(Table {
                scope: Scope::Prefix(prefix),
                condition,
                bindings: Vec::new(),
            });
            self.continuations.insert((table, stroke.clone()), next);
            let id = self.add_binding(table, stroke, Action::Prefix(prefix), "more keys".into());
            self.keymap.parents.insert(next, id);
            table = next;
        }
        if self.continuations.contains_key(&(table, last.clone())) {
            return clash(&last);
        }
        self.add_binding(table, last, action, summary);
        Ok(())
    }

    fn warn_of_surprises(&mut self, trigger: &Trigger, action: &Action) {
        let replacements = &self.rules.replacements;
        let is_gone = |(from, _): &&(KeyName, KeyName)| {
            trigger.keys.contains(from) && replacements.iter().all(|(_, to)| to != from)
        };
        if let Some((from, to)) = replacements.iter().find(is_gone).copied() {
            self.warn(format!("`{from}` is replaced, so no table sees it"), format!("bind `{to}`"));
        }
        if let (Edge::Press, Action::Steps(steps)) = (trigger.edge, action)
            && let [Step::Tap(Held::NONE, KeyName::Modifier(one) | KeyName::EitherModifier(one))] =
                **steps
            && (Held::LEFT_CTRL | Held::LEFT_SHIFT).overlaps(one.kinds())
        {
            let name = one.sided_name();
            self.warn(
                format!("this only taps {name}"),
                format!("to hold it, write {{ hold = \"{name}\" }}"),
            );
        }
    }

    fn add_binding(
        &mut self,
        table: TableId,
        trigger: Trigger,
        action: Action,
        summary: String,
    ) -> BindingId {
        let bindings = &mut self.rules.tables[table as usize].bindings;
        bindings.push(Binding { trigger, action });
        self.keymap.origins[table as usize]
            .push(Origin { place: Place::Config(self.path.clone()), summary });
        BindingId(table, bindings.len() as u32 - 1)
    }
}
