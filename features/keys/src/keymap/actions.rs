//! The right side of a binding.

use std::time::Duration;

use deskhand_key_engine::{Action, Decide, Holdable, LayerId, Pattern, TapHold};
use serde_json::{Map, Value};

use super::{Mistake, Reader, mistake, one_of, steps::milliseconds, text_of};

/// What a table can say that a step cannot.
pub const ROLES: [&str; 5] = ["tap", "hold", "layer", "toggle", "sticky"];

const DECIDES: [(&str, Decide); 3] = [
    ("release", Decide::OtherPressAndRelease),
    ("press", Decide::OtherPress),
    ("timeout", Decide::Nothing),
];

pub fn only_fields(fields: &Map<String, Value>, allowed: &[&str]) -> Mistake<()> {
    let Some(other) = fields.keys().find(|name| !allowed.contains(&name.as_str())) else {
        return Ok(());
    };
    let advice = match allowed {
        [_] => "remove it, or write a list of steps".into(),
        _ => one_of(other, allowed),
    };
    mistake(format!("`{other:.40}` does not go with `{}`", allowed[0]), advice)
}

impl Reader {
    pub(super) fn action(&mut self, value: &Value) -> Mistake<Action> {
        if value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case("pass")) {
            return Ok(Action::Pass);
        }
        let role = ROLES.into_iter().find(|role| value.get(role).is_some());
        let (Some(role), Some(fields)) = (role, value.as_object()) else {
            return Ok(Action::Steps(self.steps(value)?));
        };
        if role == "tap" {
            return Ok(Action::TapHold(self.tap_hold(value, fields)?.into()));
        }
        only_fields(fields, &[role])?;
        let name = text_of(&value[role])?;
        Ok(match role {
            "hold" => Action::Hold(self.holdable(&name)?),
            "layer" => Action::Hold(Holdable::Layer(self.layer(&name)?)),
            "toggle" => Action::Toggle(self.layer(&name)?),
            _ => Action::Sticky(self.holdable(&name)?),
        })
    }

    fn tap_hold(&mut self, value: &Value, fields: &Map<String, Value>) -> Mistake<TapHold> {
        only_fields(fields, &["tap", "hold", "ms", "idle_ms", "decide"])?;
        let Some(hold) = fields.get("hold") else {
            return mistake(
                "`tap` has no `hold`",
                "add a modifier or a layer, as in hold = \"Ctrl\"",
            );
        };
        let decide = fields.get("decide").map_or(Ok(DECIDES[0].0.into()), text_of)?;
        let Some((_, decide)) = DECIDES.iter().find(|(name, _)| *name == decide) else {
            let advice = one_of(&decide, &DECIDES.map(|(name, _)| name));
            return mistake(format!("`decide` cannot be `{decide:.40}`"), advice);
        };
        let time = |name, usual| {
            let usual = Ok(Duration::from_millis(usual));
            fields.get(name).map_or(usual, |value| milliseconds(name, value))
        };
        Ok(TapHold {
            tap: self.steps(&value["tap"])?,
            hold: self.holdable(&text_of(hold)?)?,
            timeout: time("ms", 200)?,
            idle: time("idle_ms", 0)?,
            decide: *decide,
        })
    }

    fn holdable(&self, name: &str) -> Mistake<Holdable> {
        match (self.layer(name), Pattern::parse(name, self.hyper)) {
            (Ok(layer), _) => Ok(Holdable::Layer(layer)),
            (_, Ok(modifiers)) => Ok(Holdable::Modifiers(modifiers.keys())),
            (Err(as_layer), Err(as_modifier)) => {
                let is_near_layer = as_layer.advice.ends_with('?');
                let is_modifier = as_modifier.advice.ends_with('?') && !is_near_layer;
                let advice = if is_modifier { as_modifier.advice } else { as_layer.advice };
                mistake(format!("`{name:.40}` is neither a modifier nor a layer"), advice)
            }
        }
    }

    pub(super) fn layer(&self, name: &str) -> Mistake<LayerId> {
        let layers = &self.rules.layers;
        if let Some(layer) = layers.iter().position(|known| known == name.trim()) {
            return Ok(layer as LayerId);
        }
        let advice = match layers.is_empty() {
            true => format!("add a [[keys.table]] with layer = \"{name:.40}\""),
            false => one_of(name, layers),
        };
        mistake(format!("there is no layer `{name:.40}`"), advice)
    }
}

pub fn summary(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    let summary = match value {
        Value::String(text) => text.trim().into(),
        Value::Array(steps) if steps.is_empty() => "nothing".into(),
        Value::Array(steps) => joined(steps.iter().map(summary).collect()),
        Value::Object(fields) => {
            joined(Vec::from_iter(fields.iter().filter_map(|(name, value)| {
                Some(match name.as_str() {
                    "ms" | "idle_ms" | "decide" | "repeat" => return None,
                    "command" | "args" => summary(value),
                    "text" => format!("text {value}"),
                    "run" => format!("run {}", summary(value).replace(", ", " ")),
                    _ => format!("{name} {}", summary(value)),
                })
            })))
        }
        other => other.to_string(),
    };
    format!("{summary:.120}")
}
