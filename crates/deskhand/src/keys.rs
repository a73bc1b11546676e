//! The subcommands about the keyboard, which work with no daemon or a broken one.

use std::{
    io::{self, BufRead, Read},
    path::PathBuf,
    time::Duration,
};

use deskhand_core::{
    Error, ErrorKind, Result,
    config::Config,
    paths::Paths,
    socket::{Connection, Request},
};
use deskhand_keys::{Keymap, Simulation};
use rustix::process::{Signal, kill_process};

use crate::{
    FEATURES, client,
    output::{print, print_to_stderr},
};

const LONGEST_LINE: u64 = 16 << 20;
const PATIENCE: Duration = Duration::from_secs(3);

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

/// Gives the keyboard back, whatever state the daemon is in.
pub fn recover() -> Result<()> {
    let outcome = match Connection::open(&client::address()?)? {
        None => "Deskhand is not running",
        Some(connection) => {
            let (daemon, mut connection) = (connection.peer(), connection.impatient(PATIENCE));
            let mut run = |id: &str| {
                connection.call(&Request { cmd: id.into(), ..Request::default() }, |_| Ok(()))
            };
            match run(deskhand_keys::PAUSE).and_then(|_| run("palette.hide")) {
                Ok(_) => "Key remapping is paused until `deskhand run keys.resume`",
                Err(error) if error.kind == ErrorKind::WrongCall => return Err(error),
                Err(_) => {
                    let _has_ended = daemon.map(|daemon| kill_process(daemon, Signal::KILL));
                    "Deskhand did not answer, and was ended"
                }
            }
        }
    };
    deskhand_linux::free_keys();
    print(format!("{outcome}. No key is held"))
}
