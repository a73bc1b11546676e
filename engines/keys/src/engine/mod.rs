//! Decides what each event means.
//!
//! An event passes the escape chord and the macro `recorder` here, is replaced, and waits in
//! `weigh` for as long as a chord or a tap-hold is open. Then `press` or `release` looks it up, and
//! `steps` queues the result for the player.

mod hands;
mod press;
mod recorder;
mod release;
mod script;
mod steps;
mod weigh;

use std::{rc::Rc, sync::Arc};

use deskhand_desktop::{Device, DeviceId, KeyCode, Layout, Motion};

pub use self::script::{Callback, Stroke};
use self::{
    hands::{Event, Finger, Hands},
    recorder::Recorder,
    weigh::Haste,
};
use crate::{
    Control, Keywords, News, Places, PrefixId, Request, Rules, Sink, Situation, Time,
    index::Index,
    player::{Op, Player},
};

/// Held together, these pause the engine whatever the rules say.
const ESCAPE_CHORD: [KeyCode; 3] = [KeyCode::BACKSPACE, KeyCode::ESCAPE, KeyCode::ENTER];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Active,
    /// Only replacements apply, and no key is held back, recorded or traced.
    Locked,
    /// Nothing applies.
    Paused,
}

/// Each call but `run` only queues its output, so call that after each.
pub struct Engine {
    index: Rc<Index>,
    situation: Situation,
    devices: Vec<Device>,
    mode: Mode,
    is_tracing: bool,
    /// As it was last told.
    now: Time,
    /// The keys that are really down, before anything is decided.
    fingers: Vec<Finger>,
    hands: Hands,
    /// The prefix that applies to the next key, and until when.
    prefix: Option<(PrefixId, Option<Time>)>,
    /// For each layer that is toggled on, its rank.
    toggled: Vec<Option<u32>>,
    /// Ranks layers by when they became active.
    activations: u32,
    /// Counts the real ones.
    presses: u32,
    recorder: Recorder,
    keywords: Option<Arc<Keywords>>,
    player: Player,
    /// Made once, so that a text allocates nothing.
    around_text: [Arc<Request>; 2],
}

impl Engine {
    pub fn new(rules: Arc<Rules>) -> Self {
        let (places, situation) = (Rc::<Places>::default(), Situation::default());
        let active = Index::active_in(&rules, &situation);
        Self {
            situation,
            devices: Vec::new(),
            mode: Mode::Active,
            is_tracing: false,
            now: Time::ZERO,
            fingers: Vec::with_capacity(hands::USUAL_MOST),
            hands: Hands::new(),
            prefix: None,
            toggled: vec![None; rules.layers.len()],
            activations: 0,
            presses: 0,
            recorder: Recorder::new(),
            keywords: None,
            player: Player::new(places.clone(), &rules),
            around_text: [Request::SuspendIme, Request::ResumeIme].map(Arc::new),
            index: Index::new(rules, places, active, &[]).into(),
        }
    }

    /// The same rules and surroundings with nothing held, for when this one has panicked.
    pub fn afresh(&self) -> Self {
        let mut engine = Self {
            index: self.index.clone(),
            situation: self.situation.clone(),
            devices: self.devices.clone(),
            mode: self.mode,
            is_tracing: self.is_tracing,
            player: Player::new(self.index.places.clone(), &self.index.rules),
            ..Self::new(self.index.rules.clone())
        };
        engine.set_keywords(self.keywords.clone());
        engine
    }

    /// Passes a press on as it is, with no look-up.
    pub fn press_untouched(&mut self, device: DeviceId, code: KeyCode) {
        let mode = std::mem::replace(&mut self.mode, Mode::Paused);
        self.key(self.now, device, code, Motion::Press);
        self.mode = mode;
    }

    pub fn key(&mut self, now: Time, device: DeviceId, code: KeyCode, motion: Motion) {
        let finger = Finger { device, code };
        self.now = now;
        let known = self.fingers.iter().position(|it| *it == finger);
        let motion = match (known, motion) {
            (None, Motion::Press) if code.0 < KeyCode::COUNT => {
                self.fingers.push(finger);
                self.presses = self.presses.wrapping_add(1);
                Motion::Press
            }
            (None, _) => return,
            (Some(at), Motion::Release) => {
                self.fingers.swap_remove(at);
                Motion::Release
            }
            (Some(_), _) => Motion::Repeat,
        };
        if motion == Motion::Press && self.is_escape_chord(code) {
            return self.control(Control::Pause);
        }
        if self.mode == Mode::Active {
            if motion == Motion::Press && (self.cancels_script(code) || self.is_ended_by(code)) {
                return;
            }
            self.record(now, finger, motion);
        }
        self.feed(now, finger, motion);
    }

    /// What was typed behind them still comes out.
    pub fn abort_batches(&mut self) {
        self.player.abort(true);
    }

    /// A button or a wheel.
    pub fn pointer_used(&mut self, now: Time) {
        self.settle(now, Haste::Pointer);
        self.hands.interrupt();
        self.hands.unstick();
        self.player.lose_place();
    }

    /// The keywords to look for, in a window whose text is not known yet.
    pub fn set_keywords(&mut self, keywords: Option<Arc<Keywords>>) {
        self.player.lose_place();
        self.player.typed.keywords = keywords.clone().filter(|_| self.mode == Mode::Active);
        self.keywords = keywords;
    }

    /// Runs the timers that are due, and plays as much as it may.
    pub fn run(&mut self, now: Time, sink: &mut impl Sink) {
        self.now = now;
        if self.hands.deadline.is_some_and(|due| due <= now) {
            self.settle(now, Haste::None);
        }
        self.expire_prefix(now);
        self.player.play(now, sink);
    }

    /// When to [`run`](Self::run) again if nothing else happens.
    pub fn deadline(&self) -> Option<Time> {
        let prefix = self.prefix.and_then(|(_, until)| until);
        [self.hands.deadline, prefix, self.player.deadline()].into_iter().flatten().min()
    }

    pub fn answer(&mut self, ticket: u32) {
        self.player.answer(ticket);
    }

    /// No key is down, and all output has been played.
    pub fn is_still(&self) -> bool {
        self.fingers.is_empty() && self.has_played_all()
    }

    pub fn has_played_all(&self) -> bool {
        self.player.is_done()
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn places(&self) -> &Places {
        &self.index.places
    }

    pub fn set_mode(&mut self, mode: Mode) {
        if std::mem::replace(&mut self.mode, mode) != mode {
            self.drop_everything();
            self.set_keywords(self.keywords.clone());
        }
    }

    /// For when the keyboards have been given back, and no release will come.
    pub fn forget_keys(&mut self) {
        self.fingers.clear();
        self.drop_everything();
    }

    pub fn set_tracing(&mut self, is_tracing: bool) {
        self.is_tracing = is_tracing;
    }

    pub fn set_rules(&mut self, rules: Arc<Rules>) {
        self.let_go();
        self.toggled = vec![None; rules.layers.len()];
        self.reindex(rules, self.index.places.clone());
    }

    pub fn set_layout(&mut self, layout: Arc<Layout>) {
        let before = &self.index.places.layout;
        if layout.moved_modifiers != before.moved_modifiers {
            self.let_go();
        }
        if layout != self.index.places.layout {
            self.reindex(self.index.rules.clone(), Places::new(layout).into());
        }
    }

    pub fn set_situation(&mut self, situation: Situation) {
        self.situation = situation;
        if Index::active_in(&self.index.rules, &self.situation) != self.index.active {
            self.reindex(self.index.rules.clone(), self.index.places.clone());
        }
    }

    /// The keyboards that there are now.
    pub fn set_devices(&mut self, devices: Vec<Device>) {
        let is_there = |id| devices.iter().any(|device| device.id == id);
        if self.devices.iter().any(|device| !is_there(device.id)) {
            self.fingers.retain(|finger| is_there(finger.device));
            self.let_go();
        }
        self.devices = devices;
        self.reindex(self.index.rules.clone(), self.index.places.clone());
    }

    fn reindex(&mut self, rules: Arc<Rules>, places: Rc<Places>) {
        self.player.configure(places.clone(), &rules);
        let active = Index::active_in(&rules, &self.situation);
        self.index = Index::new(rules, places, active, &self.devices).into();
        if self.prefix.is_some_and(|(prefix, _)| !self.index.continues(prefix)) {
            self.arm(None, Time::ZERO);
        }
    }

    /// Esc ends a long batch, and does nothing else then.
    fn is_ended_by(&mut self, key: KeyCode) -> bool {
        let ends = key == KeyCode::ESCAPE
            && !self.recorder.is_playing
            && self.player.has_long_batch(self.now);
        if ends {
            self.abort_batches();
        }
        ends
    }

    fn is_escape_chord(&self, pressed: KeyCode) -> bool {
        let is_down = |code: &KeyCode| self.fingers.iter().any(|finger| finger.code == *code);
        ESCAPE_CHORD.contains(&pressed) && ESCAPE_CHORD.iter().all(is_down)
    }

    fn feed(&mut self, time: Time, finger: Finger, motion: Motion) {
        let key = match self.mode {
            Mode::Paused => finger.code,
            _ => self.index.facts(finger.code).replacement,
        };
        let event = Event { time, finger, key, motion };
        if self.hands.waiting.is_empty() && motion != Motion::Press {
            self.follow_up(event);
        } else if motion != Motion::Repeat {
            self.hands.waiting.push_back(event);
            self.settle(time, Haste::None);
        }
    }

    /// Releases all that is held, once what has been typed is out. Keys that are still down do
    /// nothing more until they are pressed again.
    fn let_go(&mut self) {
        self.settle(self.now, Haste::LettingGo);
        self.hands.clear();
        self.arm(None, Time::ZERO);
        self.push(Op::ReleaseAll);
    }

    /// The same at once, since what is still to come would go to the wrong place.
    fn drop_everything(&mut self) {
        self.hands.waiting.clear();
        self.player.abort(false);
        self.let_go();
    }

    fn arm(&mut self, prefix: Option<PrefixId>, now: Time) {
        if prefix.is_some() || self.prefix.is_some() {
            let rules = &self.index.rules;
            self.prefix =
                prefix.map(|prefix| (prefix, rules.timing.prefix.map(|limit| now + limit)));
            self.tell(News::Prefix(prefix.map(|prefix| (rules.clone(), prefix))));
        }
    }

    /// A key that was pressed in time counts, even while it is undecided.
    fn expire_prefix(&mut self, now: Time) {
        let Some((_, Some(until))) = &mut self.prefix else { return };
        if let Some(decided) = self.hands.deadline {
            *until = decided.max(*until);
        } else if *until <= now {
            self.arm(None, now);
        }
    }

    fn push(&mut self, op: Op) {
        self.player.push(op, self.recorder.is_playing);
    }

    fn tell(&mut self, news: News) {
        self.push(Op::Tell(news));
    }
}
