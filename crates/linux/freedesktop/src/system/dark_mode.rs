//! The desktop's colour scheme. The settings portal can only read it, so it is set at its source.

use std::process::{Command, Stdio};

use crate::{appearance, environment::Environment};

pub fn toggle(environment: &Environment) -> Result<bool, String> {
    if environment.is_desktop("KDE") {
        let is_dark = appearance::in_files(environment).dark != Some(true);
        run(
            environment,
            "plasma-apply-colorscheme",
            &[if is_dark { "BreezeDark" } else { "BreezeLight" }],
        )?;
        return Ok(is_dark);
    }
    // GNOME's setting is what GTK's portal passes on, on any desktop.
    let setting = |verb, value: &[&str]| {
        run(
            environment,
            "gsettings",
            &[&[verb, "org.gnome.desktop.interface", "color-scheme"], value].concat(),
        )
    };
    let is_dark = || setting("get", &[]).map(|it| it.contains("dark"));
    let was_dark = is_dark()?;
    setting("set", &[if was_dark { "default" } else { "prefer-dark" }])?;
    match is_dark()? == was_dark {
        true => Err("GSettings did not keep the change. Install dconf".into()),
        false => Ok(!was_dark),
    }
}

fn run(environment: &Environment, program: &str, arguments: &[&str]) -> Result<String, String> {
    let absent = || format!("Dark mode is set through the program `{program}`. Install it");
    let mut command = Command::new(environment.find_program(program).ok_or_else(absent)?);
    command.args(arguments).env_clear().envs(environment.variables()).stdin(Stdio::null());
    match command.output().map_err(|error| format!("Cannot start {program}: {error}"))? {
        output if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        output => {
            Err(format!("{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim()))
        }
    }
}
