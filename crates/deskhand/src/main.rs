//! The program: the command line, and the event loop that wires the rest together.

mod calc;
mod cli;
mod client;
mod daemon;
mod dmenu;
mod doctor;
mod event_loop;
mod keys;
mod logging;
mod output;
mod recover;
mod setup;

use std::{path::PathBuf, process::ExitCode};

use clap::{CommandFactory, Parser};
use deskhand_core::{Error, ErrorKind, Feature, Result, builtin, config::Config, paths::Paths};

use crate::{
    cli::{Cli, KeysSubcommand, Subcommand},
    output::{print, print_bytes},
};

/// They start in this order.
const FEATURES: &[Feature] = &[
    builtin::FEATURE,
    daemon::FEATURE,
    deskhand_apps::FEATURE,
    deskhand_windows::FEATURE,
    deskhand_launcher::FEATURE,
    deskhand_keys::FEATURE,
    deskhand_clipboard::SWITCH,
    deskhand_clipboard::HISTORY,
    deskhand_snippets::FEATURE,
    deskhand_quicklinks::FEATURE,
    deskhand_custom::FEATURE,
    deskhand_custom::AUTOMATIONS,
    deskhand_emoji::FEATURE,
    deskhand_calculator::FEATURE,
    deskhand_answers::FEATURE,
    deskhand_files::FEATURE,
    deskhand_dictionary::FEATURE,
    deskhand_system::FEATURE,
    deskhand_placing::FEATURE,
    deskhand_spatial::SWITCH,
    deskhand_spatial::MODE,
    deskhand_automation::FEATURE,
    deskhand_script::FEATURE,
    deskhand_mcp::FEATURE,
    deskhand_updates::FEATURE,
];

fn main() -> ExitCode {
    deskhand_linux::memory::use_one_heap();
    run(Cli::parse().subcommand).unwrap_or_else(|error| {
        output::complain(&error);
        ExitCode::from(if error.kind == ErrorKind::WrongCall { 2 } else { 1 })
    })
}

fn run(subcommand: Option<Subcommand>) -> Result<ExitCode> {
    match subcommand {
        None => client::toggle()?,
        Some(Subcommand::Daemon { detached, paused }) => daemon::run(detached, paused)?,
        Some(Subcommand::Quit) => client::quit()?,
        Some(Subcommand::Status { json }) => client::status(json)?,
        Some(Subcommand::Doctor) => return doctor::run(),
        Some(Subcommand::Check { file }) => return check(file),
        Some(Subcommand::Commands { json }) => client::commands(json)?,
        Some(Subcommand::Run { id, arguments, json, yes }) => {
            client::run(&id, arguments, json, yes)?
        }
        Some(Subcommand::Open { url }) => client::open(&url)?,
        Some(Subcommand::Query { text, json }) => return client::query(&text, json),
        Some(Subcommand::Calc { expression }) => return calc::run(&expression),
        Some(Subcommand::Events) => client::events()?,
        Some(Subcommand::Dmenu { flags }) => return dmenu::run(&flags),
        Some(Subcommand::Keys(KeysSubcommand::Simulate { config, app, times })) => {
            keys::simulate(config, app.as_deref(), times)?
        }
        Some(Subcommand::Mcp { tools: false }) => deskhand_mcp::serve(client::call_tool)?,
        Some(Subcommand::Mcp { tools: true }) => deskhand_mcp::TOOLS
            .iter()
            .try_for_each(|it| print(format!("{}\t{}", it.name, it.description)))?,
        Some(Subcommand::Recover) => recover::run()?,
        Some(Subcommand::Setup(options)) => setup::run(options)?,
        Some(Subcommand::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "deskhand", &mut script);
            print_bytes(&script)?;
        }
        Some(Subcommand::Man) => print_bytes(&cli::man_page().map_err(output::unwritable)?)?,
        Some(Subcommand::Rasterise) => {
            deskhand_services::serve_as_rasteriser().map_err(output::unwritable)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn check(named: Option<PathBuf>) -> Result<ExitCode> {
    let is_named = named.is_some();
    let file = named.map_or_else(|| Paths::from_environment().map(|it| it.config_file()), Ok)?;
    if file.symlink_metadata().is_err() {
        if is_named {
            return Err(Error::failed(format!("There is no file {}", file.display())));
        }
        print(format!("There is no {}, so the defaults apply", file.display()))?;
        return Ok(ExitCode::SUCCESS);
    }
    let problems = Config::new(FEATURES).check(&file);
    if problems.is_empty() {
        print(format!("{} has no problems", file.display()))?;
        return Ok(ExitCode::SUCCESS);
    }
    problems.iter().for_each(|problem| output::print_to_stderr(problem.in_file(&file)));
    Ok(ExitCode::FAILURE)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MANUAL: &str = concat!(
        include_str!("../../../docs/configuration.md"),
        include_str!("../../../docs/clipboard.md"),
        include_str!("../../../docs/text.md"),
        include_str!("../../../docs/calculator.md"),
        include_str!("../../../docs/files.md"),
        include_str!("../../../docs/system.md"),
        include_str!("../../../docs/keys.md"),
        include_str!("../../../docs/windows.md"),
        include_str!("../../../docs/installing.md"),
        include_str!("../../../docs/python.md"),
        include_str!("../../../docs/automation.md"),
        include_str!("../../../docs/spatial.md")
    );

    #[test]
    fn the_manual_names_every_setting() {
        let schema = Config::new(FEATURES).schema();
        for table in schema["properties"].as_object().unwrap().values() {
            let record = table.get("items").or(table.get("additionalProperties"));
            let keys = table.get("properties").or(record.map(|it| &it["properties"])).unwrap();
            for key in keys.as_object().unwrap().keys() {
                assert!(MANUAL.contains(&format!("| `{key}` |")), "`{key}` is not in the manual");
            }
        }
    }

    #[test]
    fn the_manuals_examples_have_no_problems() {
        let examples: Vec<_> = MANUAL.split("```toml\n").skip(1).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, example.split("```").next().unwrap()).unwrap();
            assert_eq!(Config::new(FEATURES).check(file.path()), []);
        }
    }
}
