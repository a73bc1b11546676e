//! Times Deskhand beside its peers, from outside: from a key press to the pixels that it changes.

mod calculator;
mod chooser;
mod clipboard;
mod corpus;
mod files;
mod keys;
mod launcher;
mod placing;
mod probe;
mod script;
mod shells;
mod spatial;

use std::{path::PathBuf, time::Duration};

use clap::{Parser, ValueEnum};
use deskhand_harness::Desktop;

#[derive(Parser)]
#[command(name = "scripts/bench", about = "Times Deskhand beside its peers")]
struct Options {
    /// The release build to time
    #[arg(long, default_value = "target/release/deskhand")]
    binary: PathBuf,
    /// How often each program is opened
    #[arg(long, default_value_t = 15)]
    rounds: usize,
    #[arg(long, hide = true)]
    forward: bool,
    /// All, if none is named
    parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// 2,000 apps on Xvfb with Openbox
    X11,
    /// 20,000 apps there
    X11Large,
    /// 2,000 apps on headless sway
    Sway,
    /// The same on KWin and GNOME Shell, beside sway
    Shells,
    /// 275,000 paths through `deskhand dmenu`
    Dmenu,
    /// From a key's press to its delivery, through the key engine
    Keys,
    /// The key engine alone
    Engine,
    /// Spatial mode on Openbox, beside i3
    Rows,
    /// Spatial mode on sway, beside sway alone
    RowsSway,
    /// Spatial mode's engine alone
    Planning,
    /// Clipboard history beside CopyQ, and the emoji grid
    Clipboard,
    /// Looking for snippets' keywords, in the key engine alone
    Keywords,
    /// The calculator beside fend and qalc
    Calculator,
    /// File search among 275,000 paths, beside plocate
    Files,
    /// The same among 3 million
    FilesLarge,
    /// Window commands and rooms on Openbox, beside sxhkd with wmctrl
    Windows,
    /// The same on sway, beside its own commands
    WindowsSway,
    /// Keys with a config.py, and reading controls beside pyatspi
    Script,
}

fn main() {
    let options = Options::parse();
    if options.forward {
        return keys::forward().expect("the display");
    }
    let wanted = |part: &&Part| options.parts.is_empty() || options.parts.contains(part);
    for part in Part::value_variants().iter().filter(wanted) {
        match part {
            Part::X11 => launcher::compare(&options, Desktop::Openbox, 2_000),
            Part::X11Large => launcher::compare(&options, Desktop::Openbox, 20_000),
            Part::Sway => launcher::compare(&options, Desktop::Sway, 2_000),
            Part::Shells => shells::compare(&options),
            Part::Dmenu => chooser::compare(&options, 275_000),
            Part::Keys => keys::compare(&options),
            Part::Engine => keys::time_engine(),
            Part::Rows => spatial::compare_on_x11(&options),
            Part::RowsSway => spatial::compare_on_sway(&options),
            Part::Planning => spatial::time_engine(),
            Part::Clipboard => clipboard::compare(&options),
            Part::Keywords => keys::time_keywords(),
            Part::Calculator => calculator::compare(&options),
            Part::Files => files::compare(&options, 275_000),
            Part::Windows => placing::compare(&options, Desktop::Openbox),
            Part::WindowsSway => placing::compare(&options, Desktop::Sway),
            Part::Script => script::compare(&options),
            Part::FilesLarge => files::compare(&options, 3_000_000),
        }
    }
}

/// The median in milliseconds, and the 95th percentile in brackets.
fn summary(times: impl IntoIterator<Item = Duration>) -> String {
    let mut times: Vec<_> = times.into_iter().map(|time| time.as_secs_f64() * 1000.0).collect();
    assert!(!times.is_empty(), "nothing changed on screen");
    times.sort_by(f64::total_cmp);
    format!("{:.1} ({:.1})", times[times.len() / 2], times[times.len() * 95 / 100])
}

fn table(title: &str, columns: &[&str]) {
    println!(
        "\n### {title}\n\n| | {} |\n|---|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}
