//! Who may run what without asking.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Args, Call, Caller, Client, Command, Effects};
use crate::{
    Error, Host, Result, Service,
    palette::Question,
    storage::{Store, Stored},
};

/// How much of a link's input the question shows.
const INPUT_SHOWN: usize = 160;

/// The links that the user has allowed for good.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Granted(Vec<Grant>);

/// Covers one command with exactly this input.
#[derive(PartialEq, Serialize, Deserialize)]
struct Grant {
    command: String,
    args: Args,
}

impl Stored for Granted {
    const NAME: &str = "link-grants";
    const VERSION: u32 = 1;
}

pub(crate) struct Grants(Rc<Store<Granted>>);

impl Service for Grants {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new(Self(Store::open(host)))
    }
}

impl Grants {
    pub fn revoke_all(&self) {
        self.0.update(|granted| granted.0.clear());
    }
}

impl Command {
    pub fn is_for_agents(&self) -> bool {
        !self.effects.intersects(Effects::TYPES | Effects::READS_PRIVATE | Effects::RUNS_ANYTHING)
    }
}

pub(super) fn check_agent(Call { caller, command, .. }: &Call) -> Result<()> {
    if matches!(caller, Caller::Client(Client { is_agent: true, .. })) && !command.is_for_agents() {
        return Err(Error::failed(format!(
            "An agent cannot run `{}`, since it can type, click, start programs or read private data",
            command.id
        )));
    }
    Ok(())
}

/// A link comes from outside, so all that it may do unasked is open an empty screen.
pub(super) async fn obtain(call: &Call) -> Result<()> {
    let Call { host, command, args, caller: Caller::Link } = call else { return Ok(()) };
    if !command.linkable {
        return Err(Error::failed(format!("A link cannot run `{}`", command.id)));
    }
    if command.effects == Effects::OPENS_SCREEN && args.0.is_empty() {
        return Ok(());
    }
    let grants = host.service::<Grants>();
    let grant = Grant { command: command.id.clone(), args: args.clone() };
    if grants.0.get().0.contains(&grant) {
        return Ok(());
    }
    let question = Question {
        title: format!("Run “{}”?", command.title),
        body: format!("A link from another app asks for this.{}", describe(args)),
        answers: ["Cancel", "Run Once", "Always Allow"].map(String::from).into(),
        default: 0,
    };
    match host.palette().ask(question).await {
        Some(1) => {}
        Some(2) => grants.0.update(|granted| granted.0.push(grant)),
        _ => return Err(Error::cancelled()),
    }
    Ok(())
}

pub(super) async fn confirm(call: &Call) -> Result<()> {
    if !call.command.effects.contains(Effects::DESTROYS) {
        return Ok(());
    }
    call.confirm(format!("{}?", call.command.title), call.command.warning, "Continue").await
}

fn describe(args: &Args) -> String {
    if args.0.is_empty() {
        return String::new();
    }
    // Debug quoting shows line breaks and invisible marks, which could hide part of the input.
    let pairs = args.0.iter().map(|(name, value)| match value.as_str() {
        Some(text) => format!("{name}: {text:?}"),
        None => format!("{name}: {value}"),
    });
    let input = pairs.collect::<Vec<_>>().join(", ");
    let more = if input.chars().count() > INPUT_SHOWN { "…" } else { "" };
    format!("\n{input:.INPUT_SHOWN$}{more}")
}
