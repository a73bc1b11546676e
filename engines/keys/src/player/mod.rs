//! Plays what the engine has decided, in order and at a pace that programs can follow.

mod keyboard;
mod turns;
mod typed;

use std::{collections::VecDeque, rc::Rc, sync::Arc, time::Duration};

use deskhand_desktop::{Button, DeviceId, KeyCode, Level, Motion, Output, TextRoute};

pub use self::turns::Occasion;
use self::{keyboard::Keyboard, typed::Typed};
use crate::{BindingId, Callback, Held, Places, PrefixId, Request, Rules, Time};

/// Typing goes on after this long, if a request has had no answer. On a machine that is swapping,
/// less would type a search into the window behind the palette.
pub const ANSWER_PATIENCE: Duration = Duration::from_secs(2);
/// Output that needs this long to finish is ended by Esc.
const LONG_BATCH: Duration = Duration::from_millis(100);
/// With no delay between keys, the caller still gets to read its input after this many.
const PRESSES_PER_TURN: usize = 64;

/// Where the engine's results go.
pub trait Sink {
    fn send(&mut self, output: Output);

    /// While it has none, a batch waits. Its owner is to run the engine again when that changes.
    fn has_room(&self) -> bool;

    fn start_text(&mut self, text: &Arc<str>, is_in_layout: bool) -> TextRoute;

    /// Later output waits for [`Engine::answer`](crate::Engine::answer) with this ticket.
    fn request(&mut self, request: Arc<Request>, ticket: u32);

    fn tell(&mut self, news: News);
}

#[derive(Clone, Debug, PartialEq)]
pub enum News {
    Prefix(Option<(Arc<Rules>, PrefixId)>),
    Recording(bool),
    Paused,
    Call(Callback),
    /// The user has pressed Esc while the script had something running.
    Cancel,
    Warning(&'static str),
    /// Only while tracing. The output up to the next one is its result.
    Event {
        device: DeviceId,
        key: KeyCode,
        motion: Motion,
        held: Held,
    },
    /// Only while tracing.
    Matched(Arc<Rules>, BindingId),
    /// [`Engine::insert`](crate::Engine::insert) can go on from here with this ticket, and
    /// [`Engine::answer`](crate::Engine::answer) lets it pass.
    Turn(u32, Occasion),
    /// The insertion of this number came too late, or was cut short.
    Overtaken(u32),
}

pub(crate) enum Op {
    /// The modifiers that the user's fingers hold now.
    Modifiers(Held),
    /// Those have had a use that programs did not see.
    Swallowed,
    Pass(KeyCode, Motion),
    Tap(Held, KeyCode),
    Press(Held, KeyCode),
    Release(KeyCode),
    /// The same, only if a step holds it.
    Unpin(KeyCode),
    Text(Arc<str>),
    Wait(Duration),
    Button(Button, bool),
    Move(Output),
    Scroll(Output),
    Request(Arc<Request>),
    /// Back to the modifiers that the user holds.
    Restore,
    ReleaseAll,
    Tell(News),
    /// The end of the insertion of this number.
    Inserted(u32),
}

impl Op {
    fn is_paced(&self) -> bool {
        matches!(
            self,
            Self::Pass(_, Motion::Press)
                | Self::Tap(..)
                | Self::Press(..)
                | Self::Text(_)
                | Self::Button(_, true)
                | Self::Scroll(_)
        )
    }

    /// What must still happen when its batch is given up.
    fn tidies(&self) -> bool {
        match self {
            Self::Request(request) => **request == Request::ResumeIme,
            Self::Pass(_, Motion::Release)
            | Self::Release(_)
            | Self::Unpin(_)
            | Self::Button(_, false) => true,
            _ => matches!(self, Self::Restore | Self::Tell(_)),
        }
    }
}

pub(crate) struct Player {
    /// Each with whether it is part of a batch, rather than what the user typed.
    queue: VecDeque<(Op, bool)>,
    keyboard: Keyboard,
    delay: Duration,
    /// When the next key may follow. `None` once the queue has run empty.
    next_key: Option<Time>,
    /// Until when nothing is played, and the ticket of the answer that would end that early.
    pause: Option<(Time, Option<u32>)>,
    tickets: u32,
    /// The ticket of the turn that nothing has followed yet.
    turn: Option<u32>,
    pub typed: Typed,
    /// How far the text at the front has got.
    text: Option<(usize, TextRoute)>,
    /// The sink has yet to hear of it.
    was_aborted: bool,
    lacks_room: bool,
}

impl Player {
    pub fn new(places: Rc<Places>, rules: &Rules) -> Self {
        Self {
            queue: VecDeque::with_capacity(256),
            keyboard: Keyboard::new(places, rules.mask_key),
            delay: rules.timing.output_delay,
            next_key: None,
            pause: None,
            tickets: 0,
            turn: None,
            typed: Typed::new(),
            text: None,
            was_aborted: false,
            lacks_room: false,
        }
    }

    pub fn configure(&mut self, places: Rc<Places>, rules: &Rules) {
        (self.keyboard.places, self.keyboard.mask_key) = (places, rules.mask_key);
        self.delay = rules.timing.output_delay;
    }

    pub fn push(&mut self, op: Op, is_batch: bool) {
        self.queue.push_back((op, is_batch));
    }

    pub fn is_busy(&self) -> bool {
        self.pause.is_some() || self.next_key.is_some()
    }

    pub fn is_done(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn has_long_batch(&self, now: Time) -> bool {
        let step = self.delay.max(Duration::from_micros(200));
        let times = self.queue.iter().filter(|(_, is_batch)| *is_batch).map(|(op, _)| match op {
            Op::Wait(time) => *time,
            Op::Text(text) => step * text.chars().take(1000).count() as u32,
            _ => step * u32::from(op.is_paced()),
        });
        let waiting = self.pause.filter(|(_, ticket)| ticket.is_none());
        let waiting = waiting.map_or(Duration::ZERO, |(until, _)| until.saturating_sub(now));
        let held_up = self
            .next_key
            .filter(|_| self.lacks_room)
            .map_or(Duration::ZERO, |due| now.saturating_sub(due));
        times.sum::<Duration>() + waiting + held_up >= LONG_BATCH
    }

    /// Gives up every batch and, unless `keeps_typing`, the keys that were typed behind them.
    pub fn abort(&mut self, keeps_typing: bool) {
        self.lose_place();
        for (op, _) in &mut self.queue {
            if let Op::Inserted(number) = *op {
                *op = Op::Tell(News::Overtaken(number));
            }
        }
        self.queue.retain(|(op, is_batch)| op.tidies() || keeps_typing && !is_batch);
        (self.text, self.was_aborted) = (None, true);
        (self.pause, self.next_key) = (None, None);
    }

    pub fn answer(&mut self, ticket: u32) {
        self.pause.take_if(|(_, awaited)| *awaited == Some(ticket));
    }

    pub fn deadline(&self) -> Option<Time> {
        self.pause.map(|(until, _)| until).or(self.next_key.filter(|_| !self.lacks_room))
    }

    pub fn play(&mut self, now: Time, sink: &mut impl Sink) {
        if std::mem::take(&mut self.was_aborted) {
            sink.send(Output::Aborted);
        }
        let mut presses = 0;
        loop {
            self.pause.take_if(|(until, _)| *until <= now);
            if self.pause.is_some() {
                return self.release_early(sink);
            }
            let Some((op, _)) = self.queue.front() else {
                self.next_key = None;
                return;
            };
            if op.is_paced() {
                if let Some(due) = self.next_key {
                    self.lacks_room = !sink.has_room();
                    if self.lacks_room || now < due || presses == PRESSES_PER_TURN {
                        return;
                    }
                }
                self.next_key = Some(now + self.delay);
                presses += 1;
            }
            if let Op::Text(text) = op
                && self.type_next(&text.clone(), sink)
            {
                continue;
            }
            if let Some((op, is_batch)) = self.queue.pop_front() {
                let keyword = self.follow(&op, is_batch, now);
                self.perform(op, now, sink);
                keyword.into_iter().for_each(|it| self.open_turn(Occasion::Keyword(it), now, sink));
            }
        }
    }

    fn perform(&mut self, op: Op, now: Time, sink: &mut impl Sink) {
        let keyboard = &mut self.keyboard;
        match op {
            Op::Modifiers(held) => keyboard.follow_fingers(held, sink),
            Op::Swallowed => keyboard.note_use(),
            Op::Pass(code, motion) => keyboard.pass(code, motion, sink),
            Op::Tap(modifiers, code) => keyboard.tap(modifiers, code, sink),
            Op::Press(modifiers, code) => keyboard.press(modifiers, code, sink),
            Op::Unpin(code) if !keyboard.is_pinned(code) => {}
            Op::Release(code) | Op::Unpin(code) => keyboard.release(code, sink),
            Op::Button(button, down) => keyboard.button(button, down, sink),
            Op::Move(output) => sink.send(output),
            Op::Scroll(output) => keyboard.unmodified(output, sink),
            Op::Restore => keyboard.restore(sink),
            Op::ReleaseAll => keyboard.release_all(sink),
            Op::Text(text) => {
                sink.send(Output::TextEnded);
                if let Some((_, TextRoute::None)) = self.text.take() {
                    self.open_turn(Occasion::Untypable(text), now, sink);
                }
            }
            Op::Wait(time) => self.pause = Some((now + time, None)),
            Op::Request(request) => {
                self.tickets = self.tickets.wrapping_add(1);
                self.pause = Some((now + ANSWER_PATIENCE, Some(self.tickets)));
                sink.request(request, self.tickets);
            }
            Op::Tell(news) => sink.tell(news),
            Op::Inserted(number) => self.open_turn(Occasion::Inserted(number), now, sink),
        }
    }

    /// Types one more character, and says whether any is left.
    fn type_next(&mut self, text: &Arc<str>, sink: &mut impl Sink) -> bool {
        let layout = self.keyboard.places.layout.clone();
        let (at, route) = self.text.unwrap_or_else(|| {
            self.keyboard.hold_exactly(Held::NONE, sink);
            (0, sink.start_text(text, text.chars().all(|it| layout.key_for(it).is_some())))
        });
        self.text = Some((at, route));
        self.lose_place();
        let next = text[at..].chars().next().filter(|_| route != TextRoute::None);
        let Some(character) = next else { return false };
        match layout.key_for(character).filter(|_| route == TextRoute::KeysFirst) {
            Some((code, level)) => {
                let modifiers = match level {
                    Level::Plain => Held::NONE,
                    Level::Shift => Held::LEFT_SHIFT,
                    Level::AltGr => Held::RIGHT_ALT,
                    Level::ShiftAltGr => Held::LEFT_SHIFT | Held::RIGHT_ALT,
                };
                self.keyboard.type_key(modifiers, code, sink);
            }
            None => {
                self.keyboard.hold_exactly(Held::NONE, sink);
                sink.send(Output::Character(character));
            }
        }
        let at = at + character.len_utf8();
        self.text = Some((at, route));
        at < text.len()
    }

    /// A key whose release sat out a pause in the queue would start to repeat.
    fn release_early(&mut self, sink: &mut impl Sink) {
        let mut at = 0;
        while let Some((op, _)) = self.queue.get(at) {
            let is_pressed_first = |code| {
                let mut before = self.queue.range(..at);
                before.any(|(op, _)| matches!(op, Op::Pass(it, Motion::Press) if *it == code))
            };
            match *op {
                Op::Pass(code, Motion::Release)
                    if self.keyboard.is_down(code) && !is_pressed_first(code) =>
                {
                    self.queue.remove(at);
                    self.keyboard.pass(code, Motion::Release, sink);
                }
                _ => at += 1,
            }
        }
    }
}
