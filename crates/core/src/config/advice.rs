//! Words for what is wrong in a config, drawn from the schema.

use deskhand_desktop::closest;
use serde_json::Value;

use super::{CommandSettings, Settings};

pub(super) fn for_syntax(cause: &str, line: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes (\")"
    } else if line.chars().any(|c| c.is_whitespace() && !c.is_ascii()) {
        "replace the non-breaking space with an ordinary one"
    } else if cause.contains("carriage return") {
        "save the file with Unix or Windows line endings"
    } else if line.starts_with("```") {
        "remove the ``` lines that came along with a copied example"
    } else if cause.contains("duplicate") {
        "it is already written above: keep one, or join the two"
    } else if cause.contains("escape") {
        "write a backslash as \\\\, or use 'single quotes'"
    } else if line.trim_start().starts_with(['/', ';']) {
        "a comment starts with #"
    } else if line.trim_start().starts_with('[') {
        "a table is written [palette] or [commands.\"window.switch\"]"
    } else {
        "a setting is written name = \"text\", name = 5 or name = true"
    }
}

/// The part of the schema that describes `path`.
pub(super) fn node<'a>(schema: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(schema, |node, key| {
        node["properties"]
            .get(key)
            .or(node.get("additionalProperties").filter(|any| any.is_object()))
    })
}

fn keys(node: &Value) -> impl Iterator<Item = &str> {
    node["properties"].as_object().into_iter().flat_map(|keys| keys.keys().map(String::as_str))
}

fn one_of<'a>(word: &str, choices: impl Iterator<Item = &'a str>) -> String {
    let choices: Vec<_> = choices.collect();
    match closest(word, choices.iter().copied()) {
        Some(choice) => format!("did you mean `{choice}`?"),
        None => format!("use one of `{}`", choices.join("`, `")),
    }
}

/// The cause and the advice for a `value` that its type refused with `error`.
pub(super) fn for_value(
    schema: &Value,
    path: &[&str],
    value: &Value,
    error: &str,
) -> (String, String) {
    let name = path.join(".");
    let Some(expected) = node(schema, path) else {
        return (format!("`{name:.80}` is not a setting"), for_unknown_key(schema, path, value));
    };
    let misfit =
        |advice: &str| (format!("`{name}` cannot be {:.80}", value.to_string()), advice.into());
    if let Some(choices) = expected["enum"].as_array() {
        let word = value.as_str().unwrap_or_default();
        return misfit(&one_of(word, choices.iter().filter_map(Value::as_str)));
    }
    // A type of our own, such as a chord, words both halves itself.
    if let Some((cause, advice)) = error.rsplit_once("; ").filter(|_| !error.starts_with("invalid"))
    {
        return (format!("`{name}`: {cause:.200}"), advice.into());
    }
    let expected_type = expected["type"].as_str().or(expected["type"][0].as_str());
    match expected_type.unwrap_or_default() {
        "boolean" => misfit("write true or false, without quotes"),
        "integer" if expected["minimum"] == 0 => {
            misfit("write a whole number from 0, without quotes")
        }
        "integer" | "number" => misfit("write a number, without quotes"),
        "string" => misfit("write text in quotes"),
        "array" if expected["items"]["type"] == "string" => {
            misfit("write a list like [\"a\", \"b\"]")
        }
        "object" => misfit(&format!("write it as a table, with [{name}] on a line of its own")),
        _ => (format!("`{name}`: {error:.200}"), "correct or remove it".into()),
    }
}

fn for_unknown_key(schema: &Value, path: &[&str], value: &Value) -> String {
    let Some((key, parent)) = path.split_last() else { return String::new() };
    if let ([CommandSettings::TABLE, id @ ..], true) = (path, value.is_object()) {
        let mut id = id.join(".");
        let mut rest = value;
        while let Some((part, inner)) = rest.as_object().and_then(|table| table.iter().next()) {
            if inner.is_object() {
                id = format!("{id}.{part}");
            }
            rest = inner;
        }
        return format!("put the id in quotes: [commands.\"{id}\"]");
    }
    let siblings = || node(schema, parent).into_iter().flat_map(keys);
    let home = keys(schema).find(|table| keys(&schema["properties"][table]).any(|it| it == *key));
    match home {
        Some(table) if closest(key, siblings()).is_none() => format!("move it under [{table}]"),
        _ => one_of(key, siblings()),
    }
}
