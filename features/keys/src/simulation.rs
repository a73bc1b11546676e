//! Runs written key events through a keymap, with no device and no real time.

use std::{fmt::Write, sync::Arc, time::Duration};

use deskhand_core::{Error, Result};
use deskhand_desktop::{Device, DeviceId, Focus, Motion, Output, TextRoute};
use deskhand_key_engine::{
    Callback, Engine, Glob, KeyName, Mode, News, Places, Request, Rules, Sink, Situation, Time,
};

use deskhand_services::{ScriptDeed, ScriptRules, SimulatedScript};

use crate::keymap::button_name;

const WORDS: &str = "write +A, -A, A, 200ms, app=NAME, title=TEXT, device=NAME, ime=on, click, \
                     unplug, reload, lock, unlock or resume";
/// For each pause, so that no sum of them overflows.
const LONGEST_PAUSE_MS: u64 = 24 * 60 * 60 * 1000;
/// For one event. A function may replay its own key.
const MOST_CALLS: usize = 1000;

pub struct Simulation {
    engine: Engine,
    rules: Arc<Rules>,
    /// Those without the script's.
    own_rules: Arc<Rules>,
    ignored: Vec<Glob>,
    situation: Situation,
    /// The one that types is the last.
    devices: Vec<Device>,
    devices_made: u16,
    now: Time,
    transcript: Transcript,
    script: Option<Box<dyn SimulatedScript>>,
}

#[derive(Default)]
struct Transcript {
    places: Places,
    text: String,
    /// `None` if times are left out.
    last_time: Option<Time>,
    now: Time,
    unanswered: Option<u32>,
    callbacks: Vec<Callback>,
}

/// In the notation of the input, where that has a word for it.
pub fn describe(output: Output, places: &Places) -> Option<String> {
    let sign = |down| if down { '+' } else { '-' };
    let notches = |parts: i32| f64::from(parts) / f64::from(Output::NOTCH);
    Some(match output {
        Output::Key(code, motion) => {
            format!("{}{}", sign(motion != Motion::Release), places.name(code))
        }
        Output::Button { button, down } => format!("{}button:{}", sign(down), button_name(button)),
        Output::Move { right, down } => format!("move:{right},{down}"),
        Output::Scroll { right: 0, up } => format!("wheel:{}", notches(up)),
        Output::Scroll { right, .. } => format!("hwheel:{}", notches(right)),
        Output::Character(character) => format!("char:{character}"),
        Output::TextEnded | Output::Aborted => return None,
    })
}

pub fn describe_request(request: &Request) -> String {
    match request {
        Request::Command { id, .. } => format!("command:{id}"),
        Request::Run(command) => format!("run:{}", command.join(",")),
        Request::SwitchIme(on) => format!("ime:{}", if *on { "on" } else { "off" }),
        Request::SuspendIme => "ime:suspend".into(),
        Request::ResumeIme => "ime:resume".into(),
    }
}

impl Transcript {
    fn write(&mut self, word: &str) {
        if let Some(last) = self.last_time.as_mut().filter(|last| **last != self.now) {
            let _infallible = write!(self.text, "{}ms ", (self.now - *last).as_millis());
            *last = self.now;
        }
        let _infallible = write!(self.text, "{word} ");
    }
}

impl Sink for Transcript {
    fn send(&mut self, output: Output) {
        describe(output, &self.places).into_iter().for_each(|word| self.write(&word));
    }

    fn has_room(&self) -> bool {
        true
    }

    fn start_text(&mut self, _: &Arc<str>, _: bool) -> TextRoute {
        TextRoute::KeysFirst
    }

    fn request(&mut self, request: Arc<Request>, ticket: u32) {
        self.write(&describe_request(&request));
        self.unanswered = Some(ticket);
    }

    fn tell(&mut self, news: News) {
        match news {
            News::Call(callback) => self.callbacks.push(callback),
            News::Turn(ticket, _) => self.unanswered = Some(ticket),
            News::Paused => self.write("paused"),
            News::Warning(_) => self.write("warning"),
            _ => {}
        }
    }
}

impl Simulation {
    /// The layout is the US one, and output is not paced.
    pub fn new(rules: &Rules, ignored: &[Glob], app: Option<&str>, shows_times: bool) -> Self {
        let mut rules = rules.clone();
        rules.timing.output_delay = Duration::ZERO;
        let rules = Arc::new(rules);
        let mut simulation = Self {
            engine: Engine::new(rules.clone()),
            own_rules: rules.clone(),
            rules,
            ignored: ignored.into(),
            situation: Situation::default(),
            devices: Vec::new(),
            devices_made: 0,
            now: Time::ZERO,
            transcript: Transcript {
                last_time: shows_times.then_some(Time::ZERO),
                ..Transcript::default()
            },
            script: None,
        };
        simulation.type_on("keyboard");
        app.into_iter().for_each(|app| simulation.focus(app));
        simulation
    }

    /// Each of its functions finishes before the next event.
    pub fn with_script(mut self, rules: ScriptRules, script: Box<dyn SimulatedScript>) -> Self {
        self.script = Some(script);
        self.follow_script(ScriptDeed::Rules(rules.into()));
        self.follow_situation();
        self.run_until(self.now);
        self
    }

    fn follow_situation(&mut self) {
        let deeds = self.script.as_mut().map(|script| script.judge(&self.situation));
        deeds.into_iter().flatten().for_each(|deed| self.follow_script(deed));
        self.engine.set_situation(self.situation.clone());
    }

    fn call(&mut self, callback: Callback) {
        let Some(script) = &mut self.script else { return self.transcript.write("python") };
        script
            .call(callback, &self.situation)
            .into_iter()
            .for_each(|deed| self.follow_script(deed));
        self.engine.set_situation(self.situation.clone());
    }

    fn follow_script(&mut self, deed: ScriptDeed) {
        match deed {
            ScriptDeed::Rules(script) => {
                self.rules = self.own_rules.clone();
                Arc::make_mut(&mut self.rules).append(&script.rules);
                self.engine.edit_rules(self.rules.clone());
            }
            ScriptDeed::Verdicts(verdicts) => self.situation.verdicts = verdicts,
            ScriptDeed::Send(steps) => self.engine.insert(&steps, None, 0),
            ScriptDeed::Replay(steps) => self.engine.replay(&steps),
            ScriptDeed::SendLate(stroke) => self.engine.send_late(stroke),
        }
    }

    /// Gives what has come out by the end of it. `#` starts a comment.
    pub fn play(&mut self, input: &str) -> Result<String> {
        let lines = input.trim_start_matches('\u{feff}').lines();
        let words =
            lines.flat_map(|it| it.split_whitespace().take_while(|it| !it.starts_with('#')));
        for word in words {
            self.obey(word).map_err(|advice| {
                Error::wrong_call(format!("Cannot simulate `{word:.40}`: {advice}"))
            })?;
            self.run_until(self.now);
        }
        Ok(self.take_output())
    }

    /// Lets every timer run out, and gives what that brings.
    pub fn finish(&mut self) -> String {
        self.run_until(Time::MAX);
        self.take_output()
    }

    fn take_output(&mut self) -> String {
        std::mem::take(&mut self.transcript.text).trim_end().into()
    }

    fn run_until(&mut self, end: Time) {
        let mut calls = 0;
        loop {
            self.transcript.now = self.now;
            self.engine.run(self.now, &mut self.transcript);
            let callbacks = std::mem::take(&mut self.transcript.callbacks);
            let is_called = !callbacks.is_empty() && calls < MOST_CALLS;
            calls += callbacks.len();
            callbacks.into_iter().filter(|_| is_called).for_each(|callback| self.call(callback));
            match (self.transcript.unanswered.take(), self.engine.deadline()) {
                (Some(ticket), _) => self.engine.answer(ticket),
                _ if is_called => {}
                (_, Some(due)) if due <= end => self.now = self.now.max(due),
                _ => return,
            }
        }
    }

    fn obey(&mut self, word: &str) -> Result<(), String> {
        if let Some(pause) = word.strip_suffix("ms").and_then(|number| number.parse().ok()) {
            let end = self.now + Duration::from_millis(LONGEST_PAUSE_MS.min(pause));
            self.run_until(end);
            self.now = end;
            return Ok(());
        }
        match word.split_once('=').unwrap_or((word, "")) {
            ("app", name) => self.focus(name),
            ("title", title) => self.situation.focus.get_or_insert_default().title = title.into(),
            ("ime", state @ ("on" | "off")) => self.situation.ime = Some(state == "on"),
            ("device", name) => self.type_on(name),
            ("click", "") => self.engine.pointer_used(self.now),
            ("unplug", "") => {
                let gone = self.devices.pop().unwrap_or_default();
                self.engine.set_devices(self.devices.clone());
                self.type_on(&gone.name);
            }
            ("reload", "") => self.engine.set_rules(self.rules.clone()),
            ("lock", "") => self.engine.set_mode(Mode::Locked),
            ("unlock" | "resume", "") => self.engine.set_mode(Mode::Active),
            _ => return self.strike(word),
        }
        self.follow_situation();
        Ok(())
    }

    fn strike(&mut self, word: &str) -> Result<(), String> {
        let (name, motions): (_, &[_]) = match word.split_at_checked(1) {
            Some(("+", name)) => (name, &[Motion::Press]),
            Some(("-", name)) => (name, &[Motion::Release]),
            _ if word.len() > 1 && word.parse::<u64>().is_ok() => {
                return Err(format!("did you mean `{word}ms`?"));
            }
            _ => (word, &[Motion::Press, Motion::Release]),
        };
        let key =
            name.parse::<KeyName>().map_err(|mistake| match mistake.advice.ends_with('?') {
                true => mistake.advice,
                false => WORDS.into(),
            })?;
        let (code, device) = (self.engine.places().code(key), self.devices.last());
        let Some(device) = device.cloned() else { return Ok(()) };
        for motion in motions {
            match self.ignored.iter().any(|glob| glob.matches_device(&device)) {
                true => self.transcript.send(Output::Key(code, *motion)),
                false => self.engine.key(self.now, device.id, code, *motion),
            }
            self.run_until(self.now);
        }
        Ok(())
    }

    fn focus(&mut self, app: &str) {
        let focus = || Focus { names: vec![app.into()], title: format!("{app} window") };
        self.situation.focus = (!app.is_empty()).then(focus);
        self.engine.set_situation(self.situation.clone());
    }

    fn type_on(&mut self, name: &str) {
        let known = self.devices.iter().position(|device| device.name == name);
        let device = known.map(|at| self.devices.remove(at)).unwrap_or_else(|| {
            self.devices_made = self.devices_made.wrapping_add(1);
            Device { id: DeviceId(self.devices_made), name: name.into(), ..Device::default() }
        });
        self.devices.push(device);
        self.engine.set_devices(self.devices.clone());
    }
}
