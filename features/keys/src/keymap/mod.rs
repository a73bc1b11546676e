//! From the config to the engine's rules, keeping every binding that is right and naming every one
//! that is not.

mod actions;
mod steps;
mod tables;

use std::{collections::HashMap, path::Path, sync::Arc, time::Duration};

use deskhand_core::{
    Error, Result,
    config::{CommandSettings, Config, Flaw, Lines, PaletteSettings, Settings},
};
use deskhand_desktop::{BadChord, closest};
use deskhand_key_engine::{
    BindingId, Glob, Held, KeyName, Pattern, PrefixId, Rules, Scope, TableId, Timing, Trigger,
};
use deskhand_services::ScriptRules;
use serde_json::Value;

pub use self::steps::button_name;
use crate::KeySettings;

/// Past this many mistakes it is no keymap at all, and finding each one's spelling takes a while.
const MOST_FLAWS: usize = 99;

#[derive(Default)]
pub struct Keymap {
    pub rules: Arc<Rules>,
    pub ignored_devices: Vec<Glob>,
    /// For each table, those of its bindings.
    origins: Vec<Vec<Origin>>,
    /// For each prefix's table, the binding that leads to it.
    parents: HashMap<TableId, BindingId>,
    pub(crate) flaws: Vec<Flaw>,
    /// Each command that is bound, and where.
    pub(crate) commands: Vec<(String, Vec<String>)>,
}

/// A binding as the user wrote it.
#[derive(Clone)]
pub struct Origin {
    place: Place,
    /// What it does, in a few words.
    pub summary: String,
}

#[derive(Clone)]
enum Place {
    /// As in a [`Flaw`].
    Config(Vec<String>),
    /// A line.
    Script(Option<usize>),
}

impl Origin {
    pub fn file_and_line(&self, lines: &Lines) -> (&'static str, Option<usize>) {
        match &self.place {
            Place::Config(path) => ("config.toml", lines.of(path)),
            Place::Script(line) => ("config.py", *line),
        }
    }
}

type Mistake<T> = Result<T, BadChord>;

fn mistake<T>(cause: impl Into<String>, advice: impl Into<String>) -> Mistake<T> {
    Err(BadChord { cause: cause.into(), advice: advice.into() })
}

fn one_of(word: &str, choices: &[impl AsRef<str>]) -> String {
    let choices: Vec<_> = choices.iter().map(AsRef::as_ref).collect();
    closest(word, choices.iter().copied()).map_or_else(
        || format!("use one of `{}`", choices.join("`, `")),
        |choice| format!("did you mean `{choice}`?"),
    )
}

/// A key's name may be a bare number.
fn text_of(value: &Value) -> Mistake<String> {
    match value {
        Value::String(text) => Ok(text.trim().into()),
        Value::Number(number) => Ok(number.to_string()),
        Value::Null => mistake("a key is missing", "name one, as in key = \"CapsLock\""),
        _ => mistake(format!("{:.60} is not a name", value.to_string()), "write one in quotes"),
    }
}

fn key_of(text: &str) -> Mistake<KeyName> {
    if text.len() > 1 && text.contains(['-', '+']) {
        let advice = "bind it in a [[keys.table]] instead";
        return mistake(format!("`{text:.40}` is more than one key"), advice);
    }
    text.trim().parse()
}

#[derive(Default)]
struct Reader {
    keymap: Keymap,
    rules: Rules,
    /// What `Hyper` stands for.
    hyper: Held,
    /// Where in the config it is.
    path: Vec<String>,
    /// The table that each first stroke leads to.
    continuations: HashMap<(TableId, Trigger), TableId>,
    /// Tables that start a binding with the same strokes continue one prefix.
    prefixes: HashMap<(Scope, Trigger), PrefixId>,
}

impl Keymap {
    pub fn of(config: &Config) -> Self {
        let keys = config.get::<KeySettings>();
        if keys.enabled { Self::read(&keys, &config.get(), &config.get()) } else { Self::default() }
    }

    /// With the file's problems, of which none is fatal. `config` is a blank one.
    pub fn of_file(config: &Config, file: &Path) -> Result<(Self, Vec<String>)> {
        if !file.exists() {
            return Err(Error::failed(format!("There is no file {}", file.display())));
        }
        let loaded = config.load_once(file);
        let problems: Vec<_> =
            loaded.problems.iter().map(|problem| problem.in_file(file)).collect();
        match loaded.is_usable {
            true => Ok((Self::of(config), problems)),
            false => Err(Error::failed(problems.concat())),
        }
    }

    pub(crate) fn read(
        keys: &KeySettings,
        palette: &PaletteSettings,
        commands: &CommandSettings,
    ) -> Self {
        let has_shift = keys.hyper.as_ref().is_none_or(|hyper| hyper.shift != Some(false));
        let hyper = if has_shift { Held::HYPER } else { Held::HYPER - Held::LEFT_SHIFT };
        let mut reader = Reader { hyper, ..Reader::default() };
        reader.hotkeys(palette, commands);
        reader.path = vec![KeySettings::TABLE.into()];
        reader.general(keys);
        reader.tables(keys);
        reader.find_unreachable_modifiers();
        Self { rules: reader.rules.into(), ..reader.keymap }
    }

    /// The script's bindings win.
    pub fn with_script(mut self, script: &ScriptRules) -> Self {
        let first = self.rules.tables.len() as TableId;
        Arc::make_mut(&mut self.rules).append(&script.rules);
        let origin = |(summary, line): &(String, Option<usize>)| Origin {
            place: Place::Script(*line),
            summary: summary.clone(),
        };
        self.origins.extend(script.origins.iter().map(|table| table.iter().map(origin).collect()));
        self.parents.extend(
            script.parents.iter().map(|(table, BindingId(parent, at))| {
                (first + table, BindingId(first + parent, *at))
            }),
        );
        self
    }

    pub fn origin(&self, BindingId(table, at): BindingId) -> &Origin {
        &self.origins[table as usize][at as usize]
    }

    /// All the strokes that lead to a binding.
    pub fn keys_of(&self, id: BindingId) -> String {
        let own = self.rules.binding(id).trigger.to_string();
        self.parent(id.0).map_or(own.clone(), |parent| format!("{} {own}", self.keys_of(parent)))
    }

    pub fn parent(&self, table: TableId) -> Option<BindingId> {
        self.parents.get(&table).copied()
    }
}

impl Reader {
    /// Runs `read` at a place below the present one, and notes its mistake there.
    fn at<T>(&mut self, place: &[&str], read: impl FnOnce(&mut Self) -> Mistake<T>) -> Option<T> {
        let depth = self.path.len();
        self.path.extend(place.iter().map(|step| (*step).into()));
        let outcome = match self.keymap.flaws.len() < MOST_FLAWS {
            true => read(self),
            false => mistake("no binding from here on was read", "correct the mistakes above"),
        };
        let outcome = outcome.map_err(|BadChord { cause, advice }| self.warn(cause, advice));
        self.path.truncate(depth);
        outcome.ok()
    }

    fn warn(&mut self, cause: impl Into<String>, advice: impl Into<String>) {
        if self.keymap.flaws.len() <= MOST_FLAWS {
            let (path, cause, advice) = (self.path.clone(), cause.into(), advice.into());
            self.keymap.flaws.push(Flaw { path, cause, advice });
        }
    }

    fn general(&mut self, keys: &KeySettings) {
        let time = |ms: u32| Duration::from_millis(ms.into());
        let limit = |ms| (ms > 0).then(|| time(ms));
        self.rules.timing = Timing {
            chord: time(keys.chord_ms.into()),
            lone_tap: limit(keys.oneshot_ms),
            prefix: limit(keys.prefix_ms),
            output_delay: time(keys.output_delay_ms.into()),
        };
        if let Some(key) = self.at(&["mask_key"], |_| key_of(&keys.mask_key)) {
            self.rules.mask_key = key;
        }
        for (from, to) in &keys.replace {
            let pair = self.at(&["replace", from], |_| Ok((key_of(from)?, key_of(&text_of(to)?)?)));
            self.rules.replacements.extend(pair);
        }
        for (key, modifier) in &keys.modifiers {
            let pair = self.at(&["modifiers", key], |reader| {
                Ok((key_of(key)?, Pattern::parse(&text_of(modifier)?, reader.hyper)?.keys()))
            });
            self.rules.modifiers.extend(pair);
        }
        if let Some(hyper) = &keys.hyper {
            let key = self.at(&["hyper", "key"], |_| key_of(&text_of(&hyper.key)?));
            self.rules.hyper = key.map(|key| (key, self.hyper));
        }
        for (at, text) in keys.ignore_devices.iter().enumerate() {
            let glob = self.at(&["ignore_devices", &at.to_string()], |_| Glob::loose(text));
            self.keymap.ignored_devices.extend(glob);
        }
    }

    fn find_unreachable_modifiers(&mut self) {
        let rules = &self.rules;
        let made = rules.modifiers.iter().map(|(_, modifiers)| *modifiers);
        let made = made.chain(rules.bindings().map(|binding| binding.action.modifiers_made()));
        let mut known = made.fold(Held::REAL, |all, more| all | more);
        let origins = self.keymap.origins.iter().flatten();
        for (binding, origin) in rules.bindings().zip(origins) {
            let Place::Config(path) = &origin.place else { continue };
            let Pattern { either, sided } = binding.trigger.modifiers;
            let unsided = (either - known.kinds()).each().map(|it| (it, it.kind_name().into()));
            let sided = (sided - known).each().map(|it| (it, it.sided_name()));
            for (missing, name) in unsided.chain(sided).collect::<Vec<(_, String)>>() {
                known = known | missing;
                self.keymap.flaws.push(Flaw {
                    path: path.clone(),
                    cause: format!("no key makes `{name}`"),
                    advice: format!(
                        "give it one under [keys]: modifiers = {{ CapsLock = \"{name}\" }}"
                    ),
                });
            }
        }
    }
}
