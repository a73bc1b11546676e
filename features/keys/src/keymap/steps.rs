//! The keys, texts, clicks and commands that a binding sends.

use std::time::Duration;

use deskhand_desktop::Button;
use deskhand_key_engine::{Control, Expression, Held, Request, Step};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    Mistake, Reader,
    actions::{ROLES, only_fields},
    mistake, one_of, text_of,
};

const STEPS: [&str; 11] = [
    "text", "run", "wait", "click", "press", "release", "move", "wheel", "hwheel", "ime", "command",
];
const LONGEST_TIME_MS: u64 = 60_000;
const MOST_NOTCHES: f64 = 100.0;

pub fn button_name(button: Button) -> &'static str {
    Button::NAMES.iter().find(|(_, it)| *it == button).map_or("", |(name, _)| name)
}

fn misfit<T>(name: &str, value: &Value, advice: &str) -> Mistake<T> {
    mistake(format!("`{name}` cannot be {:.60}", value.to_string()), advice)
}

fn typed<'a, T: Deserialize<'a>>(name: &str, value: &'a Value, advice: &str) -> Mistake<T> {
    T::deserialize(value).or_else(|_| misfit(name, value, advice))
}

pub fn milliseconds(name: &str, value: &Value) -> Mistake<Duration> {
    match value.as_u64().filter(|time| *time <= LONGEST_TIME_MS) {
        Some(time) => Ok(Duration::from_millis(time)),
        None => misfit(name, value, &format!("write milliseconds, from 0 to {LONGEST_TIME_MS}")),
    }
}

impl Reader {
    pub(super) fn steps(&mut self, value: &Value) -> Mistake<Box<[Step]>> {
        let mut steps = Vec::new();
        self.add_steps(value, &mut steps)?;
        Ok(steps.into())
    }

    fn add_steps(&mut self, value: &Value, steps: &mut Vec<Step>) -> Mistake<()> {
        match value {
            Value::Array(list) => list.iter().try_for_each(|step| self.add_steps(step, steps))?,
            Value::Object(fields) => steps.extend(self.table_step(fields)?),
            _ => {
                let text = text_of(value)?;
                // A dot at the very end is the Period key.
                if text.trim_end_matches('.').contains('.') {
                    steps.push(self.command(&text, Map::new(), false));
                    return Ok(());
                }
                if text.len() == 1 && ":~\"_*@^+".contains(&text) {
                    let advice = format!("to type the sign, write {{ text = '{text}' }}");
                    return mistake(
                        format!("`{text}` names a key, and would be sent without Shift"),
                        advice,
                    );
                }
                for key in Expression::parse_all(&text, self.hyper)? {
                    steps.push(key_step(key)?);
                }
            }
        }
        Ok(())
    }

    fn table_step(&mut self, fields: &Map<String, Value>) -> Mistake<Vec<Step>> {
        let Some((name, value)) = fields.iter().find(|(name, _)| STEPS.contains(&name.as_str()))
        else {
            let first = fields.keys().next().map_or("", String::as_str);
            let advice = match ROLES.contains(&first) {
                true => "take it out of the list, or out of `tap`".into(),
                false => one_of(first, &[&STEPS[..], &ROLES].concat()),
            };
            return mistake(format!("`{first:.40}` is not a step"), advice);
        };
        let name = name.as_str();
        match name {
            "command" => only_fields(fields, &[name, "args", "repeat"])?,
            "run" => only_fields(fields, &[name, "repeat"])?,
            _ => only_fields(fields, &[name])?,
        }
        let switch = |name, value| typed(name, value, "write true or false, without quotes");
        let repeats = fields.get("repeat").map_or(Ok(false), |value| switch("repeat", value))?;
        let step = match name {
            "text" => Step::of_text(typed(name, value, "write text in quotes")?)?,
            "run" => {
                let advice = "write the program and its arguments as a list: [\"foot\", \"htop\"]";
                let command: Vec<String> = typed(name, value, advice)?;
                if command.first().is_none_or(|program| program.trim().is_empty()) {
                    return misfit(name, value, advice);
                }
                Step::request(Request::Run(command), repeats)
            }
            "wait" => Step::Wait(milliseconds(name, value)?),
            "move" => {
                let [right, down]: [i16; 2] = typed(name, value, "write pixels, as in [10, -20]")?;
                Step::Move { right: right.into(), down: down.into() }
            }
            "wheel" | "hwheel" => {
                let Some(notches) = value.as_f64().filter(|it| it.abs() <= MOST_NOTCHES) else {
                    return misfit(name, value, "write notches, from -100 to 100");
                };
                if name == "wheel" {
                    Step::scroll(0.0, notches)
                } else {
                    Step::scroll(notches, 0.0)
                }
            }
            "ime" => Step::request(Request::SwitchIme(switch(name, value)?), false),
            "command" => {
                let advice = "write a table, as in { query = \"fire\" }";
                let args =
                    fields.get("args").map(|args| typed("args", args, advice)).transpose()?;
                self.command(&text_of(value)?, args.unwrap_or_default(), repeats)
            }
            _ => return button_steps(name, value),
        };
        Ok(vec![step])
    }

    fn command(&mut self, id: &str, args: Map<String, Value>, repeats: bool) -> Step {
        self.keymap
            .commands
            .extend(Control::of_command(id).is_none().then(|| (id.into(), self.path.clone())));
        Step::command(id, args, repeats)
    }
}

fn key_step(key: Expression) -> Mistake<Step> {
    if let Some(own) = (key.modifiers.keys() - Held::REAL).each().next() {
        let cause = format!("`{}` never reaches applications", own.kind_name());
        return mistake(cause, "name what the key should send instead");
    }
    Step::of_key(key)
}

fn button_steps(name: &str, value: &Value) -> Mistake<Vec<Step>> {
    let word = text_of(value)?.to_lowercase();
    let Some(button) = Button::named(&word) else {
        let advice = one_of(&word, &Button::NAMES.map(|(name, _)| name));
        return mistake(format!("`{word:.40}` is not a mouse button"), advice);
    };
    let motions = [(true, "release"), (false, "press")].into_iter().filter(|(_, not)| name != *not);
    Ok(motions.map(|(down, _)| Step::Button { button, down }).collect())
}
