//! Keys, steps and conditions as the script writes them. It has no parser of its own, and asks.

use deskhand_core::{Error, Result};
use deskhand_desktop::{BadChord, Button, Focus};
use deskhand_key_engine::{
    Condition, Edge, Expression, Glob, Held, Pattern, Situation, Step, Trigger, virtual_key_of,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::wire::Written;

/// In the order of Keyhac's bits. Those of the left keys are 16 higher, and of the right ones 32.
const MODIFIERS: [&str; 10] =
    ["Alt", "Ctrl", "Shift", "Win", "Cmd", "Fn", "User0", "User1", "User2", "User3"];
const MOST_NOTCHES: f64 = 100.0;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    Trigger(String),
    Output(String),
    /// A virtual key, Keyhac's bits for modifiers, and whether it is a press and a lone tap.
    Numbers(u8, u64, bool, bool),
    /// For a window of this app and title, and a path.
    Holds(WrittenCondition, String, String, String),
}

#[derive(Deserialize)]
pub struct WrittenCondition {
    pub app: Option<String>,
    pub title: Option<String>,
    pub class_name: Option<String>,
    pub path: Option<String>,
}

pub fn wrong(mistake: BadChord) -> Error {
    Error::wrong_call(mistake.to_string())
}

fn mistake<T>(cause: String, advice: &str) -> Result<T, BadChord> {
    Err(BadChord { cause, advice: advice.into() })
}

impl Question {
    pub fn answer(self) -> Result<Value> {
        match self {
            Self::Trigger(text) => trigger(&text).map(|it| describe(&it)),
            Self::Output(text) => Written::Key(text).steps(false).map(|_| Value::Null),
            Self::Numbers(key, bits, is_press, is_lone_tap) => {
                let edge = if is_lone_tap {
                    "O-"
                } else if is_press {
                    ""
                } else {
                    "U-"
                };
                let modifiers = String::from_iter(
                    modifier_bits().filter(|it| bits & it.1 != 0).map(|it| it.0 + "-"),
                );
                trigger(&format!("{edge}{modifiers}({key})")).map(|it| it.to_string().into())
            }
            Self::Holds(written, app, title, path) => written.read().map(|mut condition| {
                let is_on_path = condition.path.take().is_none_or(|glob| glob.matches(&path));
                let situation = Situation {
                    focus: Some(Focus { names: vec![app], title }),
                    ..Situation::default()
                };
                (is_on_path && condition.holds(&situation)).into()
            }),
        }
        .map_err(wrong)
    }
}

pub fn trigger(text: &str) -> Result<Trigger, BadChord> {
    match <[Trigger; 1]>::try_from(Trigger::parse_all(text, Held::HYPER)?) {
        Ok([one]) => Ok(one),
        Err(_) => mistake(
            format!("`{text:.40}` is more than one stroke"),
            "bind the first to a table from define_keytable()",
        ),
    }
}

/// Each name, and its bit.
fn modifier_bits() -> impl Iterator<Item = (String, u64)> {
    let plane = |(side, first)| {
        MODIFIERS
            .iter()
            .zip(first..)
            .map(move |(name, bit): (_, u32)| (format!("{side}{name}"), 1 << bit))
    };
    [("", 0), ("L", 16), ("R", 32)].into_iter().flat_map(plane)
}

fn describe(trigger: &Trigger) -> Value {
    let Pattern { either, sided } = trigger.modifiers;
    let is_named = |name: &str| {
        Pattern::named(name, Held::NONE)
            .is_some_and(|it| either.contains(it.either) && sided.contains(it.sided))
    };
    let bits: u64 = modifier_bits().filter(|it| is_named(&it.0)).map(|it| it.1).sum();
    json!({
        "text": trigger.to_string(),
        "vk": trigger.keys.first().and_then(|key| virtual_key_of(*key)).unwrap_or(0),
        "mod": bits,
        "down": trigger.edge != Edge::Release,
        "oneshot": trigger.edge == Edge::LoneTap,
    })
}

impl WrittenCondition {
    pub fn read(&self) -> Result<Condition, BadChord> {
        let glob = |text: &Option<String>, read: fn(&str) -> Result<Glob, BadChord>| {
            text.as_deref().filter(|it| !it.is_empty()).map(read).transpose()
        };
        Ok(Condition {
            app: glob(&self.app, Glob::of_apps)?,
            title: glob(&self.title, Glob::loose)?,
            class: glob(&self.class_name, Glob::loose)?,
            path: glob(&self.path, Glob::of_path)?,
            ..Condition::default()
        })
    }
}

impl Written {
    /// A modifier of the user's own means something only to the tables.
    pub fn steps(&self, is_for_tables: bool) -> Result<Vec<Step>, BadChord> {
        Ok(vec![match *self {
            Self::Key(ref text) => {
                let real = |Pattern { either, sided }| Pattern {
                    either: either & Held::REAL,
                    sided: sided & Held::REAL,
                };
                let step = |key: Expression| {
                    Step::of_key(if is_for_tables {
                        key
                    } else {
                        Expression { modifiers: real(key.modifiers), ..key }
                    })
                };
                return Expression::parse_all(text, Held::HYPER)?.into_iter().map(step).collect();
            }
            Self::Text(ref text) => Step::of_text(text)?,
            Self::Button(ref name, down) => match Button::named(name) {
                Some(button) => Step::Button { button, down },
                None => {
                    return mistake(
                        format!("`{name:.40}` is not a mouse button"),
                        "use `left`, `right` or `middle`",
                    );
                }
            },
            Self::Move(right, down) => Step::Move { right: right.into(), down: down.into() },
            Self::Scroll(right, up) => Step::scroll(
                right.clamp(-MOST_NOTCHES, MOST_NOTCHES),
                up.clamp(-MOST_NOTCHES, MOST_NOTCHES),
            ),
            Self::Command(ref id, ref args, repeats) => Step::command(id, args.0.clone(), repeats),
            Self::Call(function) => Step::Call(function),
        }])
    }
}

pub fn steps_of(written: &[Written], is_for_tables: bool) -> Result<Vec<Step>, BadChord> {
    written
        .iter()
        .map(|it| it.steps(is_for_tables))
        .collect::<Result<Vec<_>, _>>()
        .map(|all| all.concat())
}
