//! The engines that the user has set up. IBus lets that list be written but not read, so it comes
//! from the settings.

use async_process::Command;

use crate::{bus, environment::Environment};

pub fn engines(environment: &Environment) -> Vec<String> {
    if environment.is_desktop("GNOME") {
        let sources = strings(environment, "org.gnome.desktop.input-sources", "sources");
        let pairs = sources.as_chunks().0.iter();
        return pairs.filter(|[kind, _]| kind == "ibus").map(|[_, name]| name.clone()).collect();
    }
    strings(environment, "org.freedesktop.ibus.general", "preload-engines")
}

/// All the strings in a setting, however they are nested.
fn strings(environment: &Environment, schema: &str, key: &str) -> Vec<String> {
    let output = environment.find_program("gsettings").and_then(|program| {
        let mut command = Command::new(program);
        command.args(["get", schema, key]).env_clear().envs(environment.variables());
        bus::wait(bus::BUS_TIMEOUT, command.kill_on_drop(true).output())?.ok()
    });
    let text = output.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&text).split('\'').skip(1).step_by(2).map(String::from).collect()
}
