//! The real script beside a simulated keyboard. It has no desktop, so all that it can do is send keys.

use std::{
    path::Path,
    sync::mpsc,
    time::{Duration, Instant},
};

use deskhand_core::{Error, Result, config::Config, paths::Paths};
use deskhand_key_engine::{Callback, Situation, Step};
use deskhand_services::{ScriptDeed, ScriptRules, SimulatedScript};
use serde_json::{Value, json};

use crate::{
    ScriptSettings, judging,
    notation::{steps_of, wrong},
    python::Child,
    runs::RunState,
    tables::without_python,
    wire::{Envelope, Event, Focus, Message, Request},
};

const PATIENCE: Duration = Duration::from_secs(10);

struct Simulated {
    /// `None` once it has ended, or has taken too long.
    child: Option<Child>,
    inbox: mpsc::Receiver<Envelope>,
    script: ScriptRules,
    situation: Situation,
    running: usize,
    complain: fn(&str),
}

/// `complain` gets what the script prints.
pub fn simulated(
    paths: &Paths,
    config: &Config,
    file: &Path,
    complain: fn(&str),
) -> Result<(ScriptRules, Box<dyn SimulatedScript>)> {
    let file = std::path::absolute(file)
        .ok()
        .filter(|it| it.is_file())
        .ok_or_else(|| Error::failed(format!("There is no file {}", file.display())))?;
    let (child, (tell, inbox)) =
        (Child::start(paths, &config.get::<ScriptSettings>(), &file, true)?, mpsc::sync_channel(0));
    // Only this kind of channel can be waited on for a time.
    let unread = child.inbox.clone();
    std::thread::spawn(move || {
        std::iter::from_fn(|| unread.recv_blocking().ok()).try_for_each(|it| tell.send(it).ok())
    });
    let (script, situation) = Default::default();
    let mut simulated =
        Simulated { child: Some(child), inbox, script, situation, running: 0, complain };
    simulated.until(&mut Vec::new(), |message| matches!(message, Message::Tables(_)))?;
    Ok((simulated.script.clone(), Box::new(simulated)))
}

impl Simulated {
    /// Serves the script until it has said that, and its actions have ended. Gives whether a function has raised.
    fn until(
        &mut self,
        deeds: &mut Vec<ScriptDeed>,
        is_awaited: fn(&Message) -> bool,
    ) -> Result<bool> {
        let (deadline, mut has_come, mut has_raised) = (Instant::now() + PATIENCE, false, false);
        while !has_come || self.running > 0 {
            let left = deadline
                .checked_duration_since(Instant::now())
                .ok_or(mpsc::RecvTimeoutError::Timeout);
            let Envelope { n, message } = left
                .and_then(|left| self.inbox.recv_timeout(left))
                .map_err(|error| match error {
                    mpsc::RecvTimeoutError::Timeout => {
                        Error::failed("The script has not returned after 10 seconds")
                    }
                    mpsc::RecvTimeoutError::Disconnected => {
                        Error::failed("Python has ended while it ran the script")
                    }
                })?;
            has_come |= is_awaited(&message);
            match message {
                Message::Tables(tables) => {
                    let (script, mistakes) = tables.read(0);
                    mistakes.iter().for_each(|it| (self.complain)(it));
                    deeds.push(ScriptDeed::Rules(script.clone().into()));
                    self.script = script;
                }
                Message::Failed { traceback } => return Err(Error::failed(traceback)),
                Message::Done { raised } => has_raised = raised,
                Message::Verdicts { hold, .. } => deeds.push(ScriptDeed::Verdicts(hold)),
                Message::Log { text, .. } => (self.complain)(&text),
                Message::Run { state: RunState::Running, .. } => self.running += 1,
                Message::Run { .. } => self.running = self.running.saturating_sub(1),
                Message::Request { request } => {
                    let outcome = self.serve(request, deeds);
                    self.child
                        .as_ref()
                        .zip(n)
                        .map(|(child, n)| child.send(&Event::answer(n, outcome)));
                }
                _ => {}
            }
        }
        Ok(has_raised)
    }

    fn serve(&self, request: Request, deeds: &mut Vec<ScriptDeed>) -> Result<Value> {
        match request {
            Request::Keys { steps, replay } => {
                let steps = steps_of(&steps, replay).map_err(wrong)?;
                deeds.push(if replay {
                    ScriptDeed::Replay(steps)
                } else {
                    ScriptDeed::Send(steps)
                });
            }
            Request::Command { id, args } => {
                deeds.push(ScriptDeed::Send(vec![Step::command(&id, args.0, false)]))
            }
            Request::Focus => return Ok(json!(Focus::of(&self.situation, None))),
            Request::Ime { on: None } => return Ok(self.situation.ime.into()),
            _ => {}
        }
        Ok(Value::Null)
    }

    /// A script that is lost has raised, and loses its functions' keys.
    fn ask(&mut self, event: &Event, is_awaited: fn(&Message) -> bool) -> (Vec<ScriptDeed>, bool) {
        let mut deeds = Vec::new();
        let is_sent = self.child.as_ref().is_some_and(|child| child.send(event));
        let has_raised = !is_sent
            || self.until(&mut deeds, is_awaited).unwrap_or_else(|error| {
                (self.complain)(&error.message);
                self.child = None;
                deeds.push(ScriptDeed::Rules(without_python(&self.script).into()));
                true
            });
        (deeds, has_raised)
    }
}

impl SimulatedScript for Simulated {
    fn judge(&mut self, situation: &Situation) -> Vec<ScriptDeed> {
        self.situation = situation.clone();
        match judging::question(&self.script.rules, situation, None, 0) {
            Some(question) => self.ask(&question, |it| matches!(it, Message::Verdicts { .. })).0,
            None => Vec::new(),
        }
    }

    fn call(
        &mut self,
        Callback { function, stroke, .. }: Callback,
        situation: &Situation,
    ) -> Vec<ScriptDeed> {
        let (mut deeds, has_raised) = self
            .ask(&Event::Call { function, focus: Focus::of(situation, None) }, |it| {
                matches!(it, Message::Done { .. })
            });
        deeds.extend(stroke.filter(|_| has_raised).map(ScriptDeed::SendLate));
        if deeds.iter().any(|it| matches!(it, ScriptDeed::Rules(_))) {
            deeds.extend(self.judge(situation));
        }
        deeds
    }
}
