//! From the script's tables to the engine's rules, keeping every binding that is right.

use std::collections::HashSet;

use deskhand_desktop::{BadChord, Focus};
use deskhand_key_engine::{
    Action, Binding, BindingId, Condition, Glob, Held, KeyName, Pattern, Scope, Situation, Step,
    Table, TableId,
};
use deskhand_services::ScriptRules;
use serde::Deserialize;

use crate::{
    chooser,
    notation::{WrittenCondition, steps_of, trigger},
    wire::Written,
};

const PALETTE: &str = "deskhand";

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
        reader.add_closing_keys();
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

    /// An app's table does not apply in the palette, and the key of its chooser must still close that.
    fn add_closing_keys(&mut self) {
        let ScriptRules { rules, origins, .. } = &mut self.script;
        let in_palette = Situation {
            focus: Some(Focus { names: vec![PALETTE.into()], title: String::new() }),
            ..Situation::default()
        };
        let own = rules
            .tables
            .iter()
            .zip(&*origins)
            .filter(|it| it.0.scope == Scope::Base && !it.0.condition.holds(&in_palette));
        let closing = own
            .flat_map(|(table, origins)| table.bindings.iter().zip(origins))
            .filter_map(|(binding, origin)| {
                let Action::Steps(steps) = &binding.action else { return None };
                let verdict = Some(chooser::verdict_of(chooser::opened_by(steps)?));
                let condition =
                    Condition { verdict, app: Glob::of_apps(PALETTE).ok(), ..Condition::default() };
                Some((
                    Table { scope: Scope::Base, condition, bindings: vec![binding.clone()] },
                    vec![origin.clone()],
                ))
            });
        let (tables, their_origins): (Vec<_>, Vec<_>) = closing.unzip();
        rules.tables.extend(tables);
        origins.extend(their_origins);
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
    let needs_python = |steps: &[Step]| {
        chooser::opened_by(steps).is_some() || steps.iter().any(|it| matches!(it, Step::Call(_)))
    };
    let mut script = script.clone();
    for binding in script.rules.tables.iter_mut().flat_map(|it| &mut it.bindings) {
        if matches!(&binding.action, Action::Steps(steps) if needs_python(steps)) {
            binding.action = Action::Pass;
        }
    }
    script
}
