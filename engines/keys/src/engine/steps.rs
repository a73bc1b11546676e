//! From a binding's action to the player's queue.

use deskhand_desktop::Output;

use super::{Engine, hands::Event};
use crate::{Action, Held, Holdable, Mode, News, Step, Time, player::Op};

impl Engine {
    /// Adds keys of the rest of the program's own: right at the turn with that ticket, or else
    /// behind all that is queued. [`News`] with `number` tells how it went.
    pub fn insert(&mut self, steps: &[Step], turn: Option<u32>, number: u32) {
        if self.mode != Mode::Active || turn.is_some_and(|turn| !self.player.take_turn(turn)) {
            return self.tell(News::Overtaken(number));
        }
        let earlier = self.player.queued();
        self.queue_steps(steps, false);
        self.player.push(Op::Inserted(number), true);
        if turn.is_some() {
            self.player.jump_queue(earlier);
        }
    }

    /// An action that needs no key to stay down.
    pub(super) fn act(&mut self, action: &Action, now: Time) {
        match action {
            Action::Steps(steps) => return self.queue_steps(steps, false),
            Action::Prefix(prefix) => self.arm(Some(*prefix), now),
            Action::Toggle(layer) => {
                let rank = self.next_rank();
                let toggled = &mut self.toggled[*layer as usize];
                *toggled = toggled.is_none().then_some(rank);
            }
            Action::Sticky(what) if self.hands.unstick_one(*what) => {}
            Action::Sticky(what) => self.stick(*what),
            Action::Pass | Action::Hold(_) | Action::TapHold(_) => return,
        }
        self.push(Op::Swallowed);
    }

    pub(super) fn stick(&mut self, what: Holdable) {
        self.hands.unstick_one(what);
        match what {
            Holdable::Modifiers(more) => {
                self.hands.sticky_modifiers = self.hands.sticky_modifiers | more;
            }
            Holdable::Layer(layer) => {
                let rank = self.next_rank();
                self.hands.sticky_layers.push((layer, rank));
            }
        }
    }

    pub(super) fn queue_steps(&mut self, steps: &[Step], keeps_modifiers: bool) {
        self.queue_steps_for(None, steps, keeps_modifiers);
    }

    /// `cause` is the key that is going down or repeating, if it is for one.
    pub(super) fn queue_steps_for(
        &mut self,
        cause: Option<Event>,
        steps: &[Step],
        keeps_modifiers: bool,
    ) {
        let kept = if keeps_modifiers { self.hands.in_effect() & Held::REAL } else { Held::NONE };
        self.push(Op::Swallowed);
        let lone_key = match steps {
            [Step::Tap(modifiers, key)] => Some((*modifiers, self.index.places.code(*key))),
            _ => None,
        };
        if lone_key.is_some_and(|(modifiers, key)| modifiers.is_empty() && self.is_ended_by(key)) {
            return;
        }
        // A single key counts as typing, and outlasts the end of a batch ahead of it.
        let is_batch = lone_key.is_none() || self.recorder.is_playing;
        for step in steps {
            let places = &self.index.places;
            let op = match *step {
                Step::Tap(modifiers, key) => {
                    Op::Tap(kept | (modifiers - kept.both_sides()), places.code(key))
                }
                Step::Press(modifiers, key) => Op::Press(modifiers, places.code(key)),
                Step::Release(key) => Op::Release(places.code(key)),
                Step::Text(ref text) if self.situation.ime.is_some() => {
                    let [suspend, resume] = self.around_text.clone();
                    self.player.push(Op::Request(suspend), true);
                    self.player.push(Op::Text(text.clone()), true);
                    Op::Request(resume)
                }
                Step::Text(ref text) => Op::Text(text.clone()),
                Step::Wait(time) => Op::Wait(time),
                Step::Button { button, down } => Op::Button(button, down),
                Step::Move { right, down } => Op::Move(Output::Move { right, down }),
                Step::Scroll { right, up } => Op::Scroll(Output::Scroll { right, up }),
                Step::Request { ref request, .. } => Op::Request(request.clone()),
                Step::Call(function) => Op::Tell(News::Call(self.callback(function, cause))),
                Step::Control(control) => {
                    self.obey(control);
                    continue;
                }
            };
            self.recorder.has_output_since_rest = true;
            self.player.push(op, is_batch);
        }
        self.push(Op::Restore);
    }
}
