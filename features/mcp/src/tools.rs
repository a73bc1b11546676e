//! The tools, as an agent is told of them.

use deskhand_core::{Error, Result, command::Args};
use serde_json::{Map, Value, json};

pub struct Tool {
    pub name: &'static str,
    pub is_read_only: bool,
    pub description: &'static str,
    /// The names of [`PARAMETERS`]. One that ends in `!` is required.
    parameters: &'static str,
}

const fn reading(name: &'static str, parameters: &'static str, description: &'static str) -> Tool {
    Tool { name, is_read_only: true, description, parameters }
}

const fn changing(name: &'static str, parameters: &'static str, description: &'static str) -> Tool {
    Tool { name, is_read_only: false, description, parameters }
}

pub const TOOLS: [Tool; 20] = [
    reading("list_windows", "start", "The open windows, the last used first."),
    reading(
        "get_focus",
        "",
        "The window and the control that have the keyboard, with the focus path that key tables match.",
    ),
    reading(
        "describe_screen",
        "app title max_depth max_nodes roles within start",
        "A window's controls as an outline. With no app or title it is the focused window.",
    ),
    reading(
        "find_elements",
        "app title role name value identifier text limit offset max_depth max_nodes",
        "The controls that match, each with its ancestors. It needs a role, name, value, identifier or text.",
    ),
    reading(
        "read_text",
        "app title identifier role name start",
        "The whole text of one control. With no criterion it is the focused one. Passwords are never given.",
    ),
    reading("describe_keymap", "start", "Every key table and binding, with its file and line."),
    reading("read_config", "file start", "The user's config."),
    reading("list_extensions", "", "The Python modules in the extensions folder."),
    reading("read_extension", "name! start", "The source of one module."),
    reading(
        "list_actions",
        "",
        "The ThreadedAction classes of those modules, as module.Class. Nothing is imported.",
    ),
    reading(
        "get_action_result",
        "name! wait level tail start",
        "The state and output of an action's last run. It waits for one that is running.",
    ),
    reading(
        "list_commands",
        "start",
        "The commands that run_command can run, with their arguments.",
    ),
    changing(
        "write_config",
        "source! file",
        "Replaces the config, if the source parses, and keeps a backup. It applies at once, and reload_config tells how that went.",
    ),
    changing(
        "reload_config",
        "file",
        "Loads the config. The reply begins with `loaded` or `FAILED to load`.",
    ),
    changing(
        "write_extension",
        "name! source!",
        "Writes a module, if the source parses, and keeps a backup. It can `from keyhac import *`, with the API of Keyhac 2.7.",
    ),
    changing("delete_extension", "name!", "Renames a module to a backup."),
    changing(
        "start_action",
        "name! arguments",
        "Starts an action and returns at once. A module that has changed is imported again.",
    ),
    changing("cancel_action", "name!", "Cancels a running action, as Esc does."),
    changing(
        "enable_content_access",
        "app title enable",
        "Asks all apps to describe their controls, or no longer to. Some have to be started again.",
    ),
    changing(
        "run_command",
        "id! args",
        "Runs a command. One that types, clicks or reads private data is refused, and one that destroys something asks the user.",
    ),
];

const PARAMETERS: [(&str, &str, &str); 23] = [
    (
        "app",
        "string",
        "The window's app. Like all patterns here, a glob in any case, with | between alternatives.",
    ),
    ("title", "string", "The window's title."),
    (
        "role",
        "string",
        "Such as PushButton, Entry or CheckBox. The names of Windows and macOS work too.",
    ),
    ("roles", "string", "Shows only controls of these roles."),
    (
        "name",
        "string",
        "For a control its name or label, for a module its name without .py, and for an action module.Class.",
    ),
    ("value", "string", "The control's text or number."),
    ("identifier", "string", "The control's id."),
    ("text", "string", "The control's name and value together."),
    ("within", "object", "The role, name or identifier of the control to start at."),
    ("max_depth", "integer", "14 if left out."),
    ("max_nodes", "integer", "400 for an outline, and 1000 for a search, if left out."),
    ("limit", "integer", "20 if left out."),
    ("offset", "integer", "How many matches to pass over."),
    ("start", "integer", "The character at which a long reply goes on."),
    ("file", "string", "config.py, if left out, or config.toml."),
    ("source", "string", "The whole file."),
    ("wait", "integer", "Seconds: 30 if left out, and 45 at most."),
    ("level", "string", "DEBUG, INFO, WARNING or ERROR. INFO if left out."),
    ("tail", "integer", "Gives only so many of the last lines."),
    ("arguments", "object", "For the class's constructor."),
    ("enable", "boolean", "True if left out."),
    ("id", "string", "As list_commands gives it."),
    ("args", "object", "The command's arguments, by name."),
];

impl Tool {
    /// Each with its type, its description, and whether it is required.
    fn parameters(&self) -> impl Iterator<Item = (&'static str, &'static str, &'static str, bool)> {
        self.parameters.split_whitespace().filter_map(|written| {
            let (name, kind, description) =
                PARAMETERS.into_iter().find(|it| it.0 == written.trim_end_matches('!'))?;
            Some((name, kind, description, written.ends_with('!')))
        })
    }

    pub fn schema(&self) -> Map<String, Value> {
        let properties = self.parameters().map(|(name, kind, description, _)| {
            (name.into(), json!({ "type": kind, "description": description }))
        });
        let required = self.parameters().filter(|it| it.3).map(|it| it.0);
        let fields = [
            ("type", "object".into()),
            ("properties", Map::from_iter(properties).into()),
            ("required", required.collect()),
            ("additionalProperties", false.into()),
        ];
        fields.into_iter().map(|(name, value): (_, Value)| (name.into(), value)).collect()
    }

    pub fn check(&self, args: &Args) -> Result<()> {
        let wrong = |message| Err(Error::wrong_call(message));
        for (name, value) in &args.0 {
            let Some((_, kind, ..)) = self.parameters().find(|it| it.0 == name) else {
                return wrong(format!("`{}` has no parameter `{name:.40}`", self.name));
            };
            let own = [
                (value.is_string(), "string"),
                (value.is_u64(), "integer"),
                (value.is_boolean(), "boolean"),
                (value.is_object(), "object"),
            ];
            if !own.contains(&(true, kind)) {
                return wrong(format!("`{name}` must be of type {kind}, and not negative"));
            }
        }
        let missing = self.parameters().find(|it| it.3 && !args.0.contains_key(it.0));
        missing.map_or(Ok(()), |it| wrong(format!("`{}` needs `{}`", self.name, it.0)))
    }
}
