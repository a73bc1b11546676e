//! Runs the chooser in this process, with the user's look and no daemon.

use std::{
    cell::RefCell,
    fs::File,
    io::{self, Read},
    process::ExitCode,
    rc::Rc,
};

use deskhand_core::{Error, Result, config::Config, paths::Paths};
use deskhand_dmenu::Options;

use crate::{FEATURES, cli, event_loop::EventLoop, logging, output};

pub fn run(flags: &[String]) -> Result<ExitCode> {
    let about = match flags.first().filter(|_| flags.len() == 1).map(String::as_str) {
        Some("-h" | "-help" | "--help") => Some(cli::help_of("dmenu")),
        Some("-v" | "-version") => Some(format!("deskhand-{}", env!("CARGO_PKG_VERSION"))),
        _ => None,
    };
    if let Some(about) = about {
        return output::print(about.trim_end()).map(|()| ExitCode::SUCCESS);
    }
    let options = Options::parse(flags)?;
    let input: Box<dyn Read + Send> =
        match &options.input {
            Some(path) => Box::new(File::open(path).map_err(|error| {
                Error::failed(format!("Cannot read {}: {error}", path.display()))
            })?),
            None => Box::new(io::stdin()),
        };
    logging::start(None, true);
    let (paths, config) = (Paths::from_environment()?, Config::new(FEATURES));
    config.load_once(&paths.config_file());

    let event_loop = EventLoop::new(paths, config, &Default::default())?;
    let outcome = Rc::new(RefCell::new(None));
    let (host, slot) = (event_loop.host.clone(), outcome.clone());
    let _picking = event_loop.host.tasks.spawn(async move {
        let code = deskhand_dmenu::pick(&host, options, input, io::stdout()).await;
        slot.replace(Some(code));
    });
    event_loop.run_until(|| outcome.borrow().is_some(), None)?;
    outcome.take().unwrap_or(Ok(1)).map(ExitCode::from).map_err(output::unwritable)
}
