//! Finds a terminal, and how to make it run a command.

use super::exec::file_name;
use crate::environment::Environment;

pub const HOW_TO_GET_ONE: &str = "Install a terminal, or set `terminal` under [apps] in the config";

/// Each terminal with the arguments after which it takes a program and its arguments as separate
/// words. Those that people install on purpose come before those that come with something else.
const KNOWN: &[(&str, &[&str])] = &[
    ("xdg-terminal-exec", &[]),
    ("x-terminal-emulator", &["-e"]),
    ("ghostty", &["-e"]),
    ("kitty", &[]),
    ("alacritty", &["-e"]),
    ("wezterm", &["start", "--"]),
    ("foot", &[]),
    ("ptyxis", &["--"]),
    ("kgx", &["--"]),
    ("gnome-terminal", &["--"]),
    ("konsole", &["-e"]),
    ("xfce4-terminal", &["-x"]),
    ("mate-terminal", &["-x"]),
    ("terminator", &["-x"]),
    ("tilix", &["-e"]),
    ("qterminal", &["-e"]),
    ("lxterminal", &["-e"]),
    ("urxvt", &["-e"]),
    ("st", &["-e"]),
    ("xterm", &["-e"]),
];

/// The start of a command line that runs the rest in a terminal.
pub fn command(environment: &Environment, configured: &[String]) -> Result<Vec<String>, String> {
    match configured {
        [] => {}
        [program] => return Ok(with_flags(vec![program.clone()])),
        whole => return Ok(whole.to_vec()),
    }
    let from_variable = environment.text("TERMINAL").and_then(|it| shell_words::split(it).ok());
    let on_wayland = environment.text("WAYLAND_DISPLAY").is_some();
    let mut known = KNOWN.iter().map(|(name, _)| vec![name.to_string()]);
    let candidates = known.next().into_iter().chain(from_variable).chain(known);
    let can_run = |command: &Vec<String>| {
        let program = command.first().and_then(|program| environment.find_program(program));
        // Debian's x-terminal-emulator is a link, which may lead to a terminal for Wayland alone.
        let program = program.and_then(|program| program.canonicalize().ok());
        program.is_some_and(|program| on_wayland || !program.ends_with("foot"))
    };
    let found = candidates.into_iter().find(can_run);
    found.map(with_flags).ok_or(format!("it needs a terminal. {HOW_TO_GET_ONE}"))
}

fn with_flags(mut command: Vec<String>) -> Vec<String> {
    let name = command.first().map_or("", |program| file_name(program));
    let flags = KNOWN.iter().find(|(known, _)| *known == name).map_or(&["-e"][..], |it| it.1);
    if !command.last().is_some_and(|last| matches!(last.as_str(), "-e" | "-x" | "--")) {
        let missing: Vec<_> =
            flags.iter().filter(|flag| !command.iter().any(|it| it == *flag)).collect();
        command.extend(missing.into_iter().map(|flag| flag.to_string()));
    }
    command
}
