//! The command line's grammar. `--help`, the completions and the man page all come from it.

use std::{io, path::PathBuf};

use clap::{CommandFactory, Parser, ValueHint};
use clap_mangen::{
    Man,
    roff::{Roff, bold, roman},
};

use crate::setup;

const EPILOGUE: &str = "\
The config is ~/.config/deskhand/config.toml, and is optional.
Exit status: 0 for success, 1 for a failure or no result, 2 for a wrong call.";

/// A command palette and key remapper for the Linux desktop.
///
/// With no command, it starts the daemon if needed, and shows or hides the palette.
#[derive(Parser)]
#[command(name = "deskhand", version, after_help = EPILOGUE)]
pub struct Cli {
    #[command(subcommand)]
    pub subcommand: Option<Subcommand>,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Run in the foreground, and wait for the hotkey
    Daemon {
        /// Close standard error once ready, which tells the process that started it
        #[arg(long, hide = true)]
        detached: bool,
        /// Start with key remapping paused
        #[arg(long)]
        paused: bool,
    },
    /// Stop the daemon
    Quit,
    /// Say whether the daemon runs, and which key opens the palette
    Status {
        /// Print {pid, version, backend, hotkey, palette_visible}
        #[arg(long)]
        json: bool,
    },
    /// Say what works on this desktop, and how to fix what does not
    Doctor,
    /// Find the problems in a config file
    Check {
        /// Your own config, if left out
        #[arg(value_hint = ValueHint::FilePath)]
        file: Option<PathBuf>,
    },
    /// List every command
    Commands {
        /// Print [{id, title, args}]
        #[arg(long)]
        json: bool,
    },
    /// Run a command, and print its result
    Run {
        /// As `deskhand commands` lists it
        id: String,
        /// The command's arguments
        #[arg(value_name = "NAME=VALUE", value_parser = name_and_value)]
        arguments: Vec<(String, String)>,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
        /// Answer the command's confirmation
        #[arg(long)]
        yes: bool,
    },
    /// Follow a deskhand:// link as one from outside
    Open {
        /// Such as deskhand://command/window.switch
        #[arg(value_hint = ValueHint::Url)]
        url: String,
    },
    /// Print the palette's rows for a text
    Query {
        /// What would be typed
        #[arg(allow_hyphen_values = true, default_value = "", hide_default_value = true)]
        text: String,
        /// Print [{id, title, kind}]
        #[arg(long)]
        json: bool,
    },
    /// Print the answer to a calculation
    Calc {
        /// If it is left out, each line of standard input gets a line
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        expression: Vec<String>,
    },
    /// Print a line of JSON for each thing that happens
    Events,
    /// Pick a line from standard input, as dmenu and rofi -dmenu do
    #[command(after_help = deskhand_dmenu::HELP, disable_help_flag = true)]
    Dmenu {
        /// The flags of dmenu, or of rofi -dmenu
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        flags: Vec<String>,
    },
    /// Try out key bindings
    #[command(subcommand)]
    Keys(KeysSubcommand),
    /// Serve an agent over MCP, on standard input and output
    Mcp {
        /// Only list the tools
        #[arg(long)]
        tools: bool,
    },
    /// Give keys and windows back: pause remapping and spatial mode, and end a daemon that hangs
    Recover,
    /// Install what the desktop needs, start at login, and allow key remapping on Wayland
    Setup(setup::Options),
    /// Print the completion script for a shell
    Completions {
        /// The shell that will load it
        shell: clap_complete::Shell,
    },
    /// Print the man page, for `man -l -`
    Man,
    #[command(name = deskhand_services::RASTERISER_ARGUMENT, hide = true)]
    Rasterise,
}

#[derive(clap::Subcommand)]
pub enum KeysSubcommand {
    /// Read events such as `+A 200ms -A` from standard input, and print what an app would get
    Simulate {
        /// A .toml or a .py; your own config.toml and config.py, if left out
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        config: Option<PathBuf>,
        /// The app that has the focus
        #[arg(long, value_name = "NAME")]
        app: Option<String>,
        /// Print the pauses in the output too
        #[arg(long)]
        times: bool,
    },
}

fn name_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let (name, value) = argument.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

pub fn help_of(subcommand: &str) -> String {
    let mut cli = Cli::command();
    cli.build();
    cli.find_subcommand_mut(subcommand).map(|it| it.render_help().to_string()).unwrap_or_default()
}

/// One page, with each subcommand's help in it.
pub fn man_page() -> io::Result<Vec<u8>> {
    let (man, mut page) = (Man::new(Cli::command()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    let mut rest = Roff::new();
    rest.control("SH", ["COMMANDS"]);
    for subcommand in Cli::command().get_subcommands().filter(|it| !it.is_hide_set()) {
        let name = subcommand.get_name();
        rest.control("TP", []).text([bold(name)]).control("nf", []);
        rest.text([roman(help_of(name).trim_end())]).control("fi", []);
    }
    rest.control("SH", ["NOTES"]).text([roman(EPILOGUE)]).to_writer(&mut page)?;
    Ok(page)
}
