//! From the script's tables to the engine's rules, keeping every binding that is right.

use std::collections::HashSet;

use deskhand_desktop::BadChord;
use deskhand_key_engine::{
    Action, Binding, BindingId, Condition, Held, KeyName, Pattern, Request, Scope, Step, Table,
    TableId,
};
use deskhand_services::ScriptRules;
use serde::Deserialize;

use crate::{
    chooser,
    notation::{WrittenCondition, steps_of, trigger},
    wire::Written,
};

/// Each with the line that it is on.
type Pair = (String, String, Option<usize>);

#[derive(Deserialize)]
pub struct Tables {
    replace: Vec<Pair>,
    modifiers: Vec<Pair>,
    tables: Vec<WrittenTable>,
}

#[derive(Deserialize)]
struct WrittenTable {
    /// It stays the same through edits.
    id: u32,
    /// `None` for one that applies only after a prefix.
    when: Option<WrittenCondition>,
    has_function: bool,
    line: Option<usize>,
    bindings: Vec<WrittenBinding>,
}

#[derive(Deserialize)]
struct WrittenBinding {
    keys: String,
    summary: String,
    line: Option<usize>,
    #[serde(default)]
    steps: Vec<Written>,
    /// The table that it leads to.
    table: Option<u32>,
}

struct Reader<'a> {
    written: &'a Tables,
    /// It is added to each function's number, so that a call for an earlier script is not taken for one of ours.
    first_function: u32,
    script: ScriptRules,
    mistakes: Vec<String>,
    continued: HashSet<u32>,
}

impl Tables {
    /// With a line for each mistake.
    pub fn read(&self, first_function: u32) -> (ScriptRules, Vec<String>) {
        let (script, mistakes, continued) = Default::default();
        let mut reader = Reader { written: self, first_function, script, mistakes, continued };
        for (from, to, line) in &self.replace {
            let pair = reader.on(*line, || Ok((from.parse::<KeyName>()?, to.parse()?)));
            reader.script.rules.replacements.extend(pair);
        }
        for (key, modifier, line) in &self.modifiers {
            let pair = reader.on(*line, || {
                Ok((key.parse::<KeyName>()?, Pattern::parse(modifier, Held::HYPER)?.keys()))
            });
            reader.script.rules.modifiers.extend(pair);
        }
        for table in &self.tables {
            if let Some(condition) =
                table.when.as_ref().and_then(|when| reader.on(table.line, || when.read()))
            {
                reader.add_with_prefixes(
                    table,
                    Condition { verdict: table.has_function.then_some(table.id), ..condition },
                );
            }
        }
        (reader.script, reader.mistakes)
    }
}

impl<'a> Reader<'a> {
    fn on<T>(
        &mut self,
        line: Option<usize>,
        read: impl FnOnce() -> Result<T, BadChord>,
    ) -> Option<T> {
        let place = line.map_or("config.py".into(), |line| format!("config.py, line {line}"));
        read().map_err(|mistake| self.mistakes.push(format!("{place}: {mistake}"))).ok()
    }

    /// Tables may lead to each other, and each continues its prefix only once.
    fn add_with_prefixes(&mut self, table: &'a WrittenTable, condition: Condition) {
        let mut waiting = self.add(table, Scope::Base, condition);
        while let Some((prefix, parent)) = waiting.pop() {
            if let Some(next) = self
                .written
                .tables
                .iter()
                .find(|it| it.id == prefix)
                .filter(|_| self.continued.insert(prefix))
            {
                self.script.parents.insert(self.script.rules.tables.len() as TableId, parent);
                waiting.extend(self.add(next, Scope::Prefix(prefix), Condition::default()));
            }
        }
    }

    /// Gives the prefixes that it starts.
    fn add(
        &mut self,
        table: &WrittenTable,
        scope: Scope,
        condition: Condition,
    ) -> Vec<(u32, BindingId)> {
        let (id, first_function) = (self.script.rules.tables.len() as TableId, self.first_function);
        let (mut bindings, mut origins, mut prefixes) = (Vec::new(), Vec::new(), Vec::new());
        for written in &table.bindings {
            let read = || {
                let own = |step| {
                    if let Step::Call(function) = step {
                        Step::Call(first_function.wrapping_add(function))
                    } else {
                        step
                    }
                };
                let steps = steps_of(&written.steps, false)?.into_iter().map(own).collect();
                Ok(Binding {
                    trigger: trigger(&written.keys)?,
                    action: written.table.map_or(Action::Steps(steps), Action::Prefix),
                })
            };
            if let Some(binding) = self.on(written.line, read) {
                prefixes.extend(
                    written.table.map(|prefix| (prefix, BindingId(id, bindings.len() as u32))),
                );
                bindings.push(binding);
                origins.push((written.summary.clone(), written.line));
            }
        }
        self.script.rules.tables.push(Table { scope, condition, bindings });
        self.script.origins.push(origins);
        prefixes
    }
}

/// For while the script is not running: the keys that need it are the app's again.
pub fn without_python(script: &ScriptRules) -> ScriptRules {
    let needs_python = |step: &Step| match step {
        Step::Request { request, .. } => {
            matches!(&**request, Request::Command { id, .. } if id == chooser::OPEN)
        }
        _ => matches!(step, Step::Call(_)),
    };
    let mut script = script.clone();
    for binding in script.rules.tables.iter_mut().flat_map(|it| &mut it.bindings) {
        if matches!(&binding.action, Action::Steps(steps) if steps.iter().any(needs_python)) {
            binding.action = Action::Pass;
        }
    }
    script
}
