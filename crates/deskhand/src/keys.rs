//! `deskhand keys`, which needs no daemon.

use std::{
    io::{self, BufRead, Read},
    path::PathBuf,
};

use deskhand_core::{Error, Result, config::Config, paths::Paths};
use deskhand_keys::{Keymap, Simulation};

use crate::{
    FEATURES,
    output::{print, print_to_stderr},
};

const LONGEST_LINE: u64 = 16 << 20;

pub fn simulate(file: Option<PathBuf>, app: Option<&str>, shows_times: bool) -> Result<()> {
    let (paths, config) = (Paths::from_environment()?, Config::new(FEATURES));
    let (toml, python) = match file {
        Some(file) if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("py")) => {
            (None, Some(file))
        }
        Some(file) => (Some(file), None),
        None => {
            let python = Some(paths.script_file()).filter(|it| it.exists());
            (Some(paths.config_file()).filter(|it| it.exists() || python.is_none()), python)
        }
    };
    let (keymap, problems) =
        toml.map(|file| Keymap::of_file(&config, &file)).transpose()?.unwrap_or_default();
    problems.iter().for_each(print_to_stderr);
    let mut simulation = Simulation::new(&keymap.rules, &keymap.ignored_devices, app, shows_times);
    if let Some(file) = python {
        let (rules, script) =
            deskhand_script::simulated(&paths, &config, &file, |text| print_to_stderr(text))?;
        simulation = simulation.with_script(rules, script);
    }
    let (mut input, mut line) = (io::stdin().lock(), String::new());
    loop {
        line.clear();
        match input.by_ref().take(LONGEST_LINE).read_line(&mut line) {
            Ok(0) => break,
            Ok(length) if length as u64 == LONGEST_LINE => {
                return Err(Error::wrong_call("A line of the input is over 16 MB. Split it"));
            }
            Ok(_) => print(simulation.play(&line)?)?,
            Err(error) => return Err(Error::wrong_call(format!("Cannot read the input: {error}"))),
        }
    }
    Some(simulation.finish()).filter(|rest| !rest.is_empty()).map_or(Ok(()), print)
}
