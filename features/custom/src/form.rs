//! Creating and editing a custom command in the palette.

use deskhand_core::{
    config::{unless_default, unless_on},
    form::{Field, Form},
};
use deskhand_services::collection::Collection;
use serde_json::json;

use crate::{Argument, Arguments, Custom, RECORDS, library::Library};

/// From names with commas between them, and a question mark after those that are optional.
fn arguments(written: &str) -> Vec<Argument> {
    let names = written.split(',').map(str::trim).filter(|name| !name.is_empty());
    names
        .map(|name| Argument {
            name: name.trim_end_matches('?').trim().into(),
            optional: name.ends_with('?'),
        })
        .collect()
}

pub fn of(earlier: Option<Custom>) -> Form {
    let shown = earlier.clone().unwrap_or(Custom { enabled: true, ..Custom::default() });
    let names =
        shown.args.0.iter().map(|it| format!("{}{}", it.name, if it.optional { "?" } else { "" }));
    let names = names.collect::<Vec<_>>().join(", ");
    let check_arguments = |written: &str| {
        Arguments::try_from(arguments(written))
            .is_err()
            .then(|| "Write up to three different names".into())
    };
    let switches = [
        ("show_output", shown.show_output, "Show its output"),
        ("notify", shown.notify, "Show its last line when it has ended"),
        ("confirm", shown.confirm, "Ask before it runs"),
        ("load_shell_env", shown.load_shell_env, "Use my shell's aliases and PATH"),
        ("enabled", shown.enabled, "Enabled"),
    ];
    let mut fields = vec![
        Field::line("name", "Name", &shown.name).required(),
        Field::lines("run", "Command", &shown.run).hint("ping -c 3 \"$1\"").required(),
        Field::line("args", "Arguments", &names)
            .hint("Host, Port?  (they arrive as $1 and $2; ? is optional)")
            .checked(check_arguments),
        Field::line("cwd", "Folder", &shown.cwd).hint("~"),
        Field::line("icon", "Icon", &shown.icon).hint("A name in the icon theme, or a file"),
    ];
    fields.extend(switches.map(|(name, is_on, hint)| Field::switch(name, "", is_on).hint(hint)));
    let title = if earlier.is_some() { "Edit Custom Command" } else { "Create Custom Command" };
    let submit = RECORDS.saving("Save Command", earlier.map(|it| it.id().into()), move |values| {
        // A name that the config gives may have a comma in it.
        let args = if values.text("args") == names {
            shown.args.0.clone()
        } else {
            arguments(values.text("args"))
        };
        let mut record =
            json!({ "name": unless_default(values, "name"), "run": values.text("run") });
        record["args"] = json!(Some(args).filter(|it| !it.is_empty()));
        for key in ["cwd", "icon", "show_output", "notify", "confirm", "load_shell_env"] {
            record[key] = unless_default(values, key);
        }
        record["enabled"] = unless_on(values, "enabled");
        record
    });
    Form {
        title: title.into(),
        icon: Some(Library::SYMBOL.into()),
        fields,
        submit,
        keeps_draft: true,
    }
}
