//! The engine as a config file drives it.

mod allocation;
mod keywords;
mod mistakes;
mod properties;
mod scenarios;

use deskhand_core::{builtin, config::Config};
use deskhand_keys::{FEATURE, Keymap};

/// With its problems, each as `LINE: cause; advice`.
fn load(config: &str) -> (Keymap, Vec<String>) {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, config).expect("a temporary file");
    // As the program has them, but for those of other features.
    let others = deskhand_core::Feature { id_prefixes: &["window.", "app."], ..builtin::FEATURE };
    let loaded = Keymap::of_file(&Config::new(&[others, FEATURE]), file.path());
    let (keymap, problems) = loaded.unwrap_or_else(|error| panic!("{error}\n{config}"));
    let name = format!("{}:", file.path().display());
    (keymap, problems.iter().map(|problem| problem.replace(&name, "")).collect())
}

/// What comes out, with its pauses, once all timers have run out.
fn simulate(keymap: &Keymap, input: &str) -> String {
    let mut simulation =
        deskhand_keys::Simulation::new(&keymap.rules, &keymap.ignored_devices, None, true);
    let output = simulation.play(input).unwrap_or_else(|error| panic!("{error}"));
    format!("{output} {}", simulation.finish()).trim().into()
}
