use deskhand_desktop::closest;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Arg {
    pub name: String,
    /// In its empty field.
    pub title: String,
    #[serde(rename = "type")]
    pub value_type: ArgType,
    pub required: bool,
    /// Whether the command's row has a field for it.
    #[serde(skip)]
    pub has_field: bool,
    /// What the command takes in its place. It is only shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// The values that a form offers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ArgType {
    Text,
    Integer,
    Boolean,
    /// Any JSON, even null, which the command reads itself.
    Any,
}

impl Arg {
    pub fn required(name: &str, title: &str, value_type: ArgType) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            value_type,
            required: true,
            has_field: true,
            default: None,
            options: Vec::new(),
        }
    }

    pub fn optional(name: &str, title: &str, value_type: ArgType) -> Self {
        Self { required: false, ..Self::required(name, title, value_type) }
    }

    pub fn without_field(self) -> Self {
        Self { has_field: false, ..self }
    }

    /// The command line and a field give text for every type.
    fn convert(&self, value: &Value) -> Result<Value> {
        let text = match value {
            Value::String(text) => Some(text.clone()),
            Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
            _ => None,
        };
        let (converted, expected) = match self.value_type {
            ArgType::Text => (text.map(Value::from), "text"),
            ArgType::Integer => (parse::<i64>(text), "a whole number"),
            ArgType::Any => return Ok(value.clone()),
            ArgType::Boolean => (parse::<bool>(text), "true or false"),
        };
        converted.ok_or_else(|| Error::wrong_call(format!("`{}` must be {expected}", self.name)))
    }
}

fn parse<T: std::str::FromStr + Into<Value>>(text: Option<String>) -> Option<Value> {
    text?.trim().parse::<T>().ok().map(Into::into)
}

/// Values by name. Those that a handler gets have their declared types.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Args(pub Map<String, Value>);

impl Args {
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0.insert(name.into(), value.into());
        self
    }

    /// Empty if it was not given.
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn integer(&self, name: &str) -> Option<i64> {
        self.0.get(name).and_then(Value::as_i64)
    }

    pub fn boolean(&self, name: &str) -> Option<bool> {
        self.0.get(name).and_then(Value::as_bool)
    }

    /// These values in the declared types and order, without the empty ones.
    pub(super) fn checked(&self, command: &str, declared: &[Arg]) -> Result<Self> {
        let names = || declared.iter().map(|arg| arg.name.as_str());
        if let Some(unknown) = self.0.keys().find(|given| !names().any(|name| name == *given)) {
            let advice = match closest(unknown, names()) {
                Some(name) => format!("did you mean `{name}`?"),
                None if declared.is_empty() => "it takes none".into(),
                None => format!("it takes `{}`", names().collect::<Vec<_>>().join("`, `")),
            };
            let message = format!("`{command}` has no argument `{unknown}`; {advice}");
            return Err(Error::wrong_call(message));
        }
        let given = declared.iter().filter_map(|arg| {
            let value = self
                .0
                .get(&arg.name)
                .filter(|it| arg.value_type == ArgType::Any || !it.is_null() && *it != "")?;
            Some(arg.convert(value).map(|value| (arg.name.clone(), value)))
        });
        given.collect::<Result<_>>().map(Self)
    }

    pub fn first_missing<'a>(&self, declared: &'a [Arg]) -> Option<&'a Arg> {
        declared.iter().find(|arg| arg.required && !self.0.contains_key(&arg.name))
    }
}
