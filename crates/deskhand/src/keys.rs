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
    let file = file.map_or_else(|| Paths::from_environment().map(|it| it.config_file()), Ok)?;
    let (keymap, problems) = Keymap::of_file(&Config::new(FEATURES), &file)?;
    problems.iter().for_each(print_to_stderr);
    let mut simulation = Simulation::new(&keymap.rules, &keymap.ignored_devices, app, shows_times);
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
