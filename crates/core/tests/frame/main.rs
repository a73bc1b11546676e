//! The frame, through a sample feature on the fake desktop.

mod commands;
mod config;
mod storage;

use deskhand_core::{
    Feature,
    command::{Arg, ArgType, Args, Command, Effects},
    config::{Declaration, Settings},
    testing::TestHost,
};
use schemars::JsonSchema;
use serde::Deserialize;

const SAMPLE: Feature = Feature {
    settings: &[Declaration::of::<Sample>()],
    enabled: |config| !config.get::<Sample>().off,
    commands,
    ..Feature::named("sample")
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Sample {
    off: bool,
    size: u32,
    names: Vec<String>,
}

impl Settings for Sample {
    const TABLE: &str = "sample";
}

fn commands() -> Vec<Command> {
    vec![
        Command::new("sample.echo", "Echo", Effects::CHANGES, async |call| Ok(call.args))
            .arg(Arg::required("text", "Text", ArgType::Text))
            .arg(Arg::optional("times", "Times", ArgType::Integer)),
        Command::new("sample.show", "Show", Effects::OPENS_SCREEN, async |_| Ok("shown")),
        Command::new("sample.wipe", "Wipe", Effects::DESTROYS, async |_| Ok("wiped")),
        Command::new("sample.crash", "Crash", Effects::empty(), async |call| {
            Ok(call.command.args[0].name.clone())
        }),
    ]
}

fn start(config: &str) -> TestHost {
    TestHost::start(&[SAMPLE], config)
}

fn text(text: &str) -> Args {
    Args::default().with("text", text)
}
