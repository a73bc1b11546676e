//! What a press means, and what it starts.

use deskhand_desktop::{KeyCode, Motion};

use super::{
    Engine, Mode,
    hands::{Down, Event, Found},
    weigh::Meaning,
};
use crate::{
    Action, BindingId, Edge, Held, Holdable, News, Scope, Step,
    index::{Candidate, Index, Query, Slot},
    player::Op,
};

impl Engine {
    pub(super) fn query(&self, event: Event) -> Query {
        let (prefix, held) = (self.prefix.map(|(prefix, _)| prefix), self.hands.in_effect());
        Query { prefix, device: event.finger.device, key: event.key, held }
    }

    pub(super) fn matches<'a>(
        &'a self,
        index: &'a Index,
        slot: Slot,
        query: Query,
    ) -> impl Iterator<Item = (u32, &'a Candidate)> {
        let rank_of = |layer| self.hands.rank_of(layer).max(self.toggled[layer as usize]);
        index.matches(slot, query, rank_of)
    }

    /// The binding that wins, with its layer's rank.
    pub(super) fn find(&self, index: &Index, edge: Edge, query: Query) -> Option<(u32, BindingId)> {
        let matches = self.matches(index, Slot::Edge(edge), query);
        matches.map(|(rank, candidate)| (rank, candidate.id)).max_by_key(|(rank, _)| *rank)
    }

    pub(super) fn find_press(&self, event: Event) -> Option<Found> {
        let (query, facts) = (self.query(event), self.index.facts(event.key));
        if !facts.has(Slot::Edge(Edge::Press)) {
            return None;
        }
        let usual = self.find_loosely(Query { prefix: None, ..query });
        if query.prefix.is_none() {
            return usual;
        }
        // The second stroke may need a modifier that a tap-hold or a sticky key makes.
        let action = |found: &Found| &self.index.rules.binding(found.id).action;
        let role = usual.filter(|found| action(found).is_role());
        let is_tap_hold = role.is_some_and(|found| matches!(action(&found), Action::TapHold(_)));
        if is_tap_hold || !facts.modifier.is_empty() {
            return role;
        }
        self.find_loosely(query).or(role)
    }

    /// Keys that act as modifiers, and a layer's single keys, work under any modifiers that no
    /// binding of their rank names.
    fn find_loosely(&self, query: Query) -> Option<Found> {
        let exact = self.find(&self.index, Edge::Press, query);
        let is_loose = |(rank, id): &(u32, BindingId)| match &self.index.rules.binding(*id).action {
            Action::Steps(steps) => *rank > 0 && matches!(**steps, [] | [Step::Tap(..)]),
            action => action.is_role(),
        };
        // A hotkey is the desktop's, and still fires when the key is tapped.
        let yields_to = |exact: (u32, BindingId), loose: (u32, BindingId)| {
            exact.0 < loose.0
                || exact < loose && self.index.rules.binding(exact.1).action == Action::Pass
        };
        let loose = (!query.held.is_empty())
            .then(|| self.find(&self.index, Edge::Press, Query { held: Held::NONE, ..query }))
            .flatten()
            .filter(|loose| is_loose(loose) && exact.is_none_or(|exact| yields_to(exact, *loose)));
        match (loose, exact) {
            (Some(loose), _) => Some(Found { id: loose.1, keeps_modifiers: true }),
            (None, exact) => exact.map(|exact| Found {
                id: exact.1,
                keeps_modifiers: query.held.is_empty() && is_loose(&exact),
            }),
        }
    }

    pub(super) fn press(&mut self, mut event: Event, meaning: Meaning) {
        self.trace(event);
        let (found, is_hold) = match meaning {
            Meaning::Plain(found) => (found, false),
            Meaning::Tap(_) if self.prefix.is_some() => {
                (self.find_loosely(self.query(event)), false)
            }
            Meaning::Tap(found) => (Some(found), false),
            Meaning::Hold(found) => (Some(found), true),
            Meaning::Chord(found, keys) => {
                event = self.gather_chord(event, keys);
                (Some(found), false)
            }
        };
        let (index, query) = (self.index.clone(), self.query(event));
        let is_chord = matches!(meaning, Meaning::Chord(..));
        let action = found.map(|found| &index.rules.binding(found.id).action);
        let action = action.filter(|action| **action != Action::Pass);
        found.into_iter().for_each(|found| self.trace_match(&index, found.id));

        let mut down = Down::swallowed(event);
        let facts = index.facts(event.key);
        if self.mode != Mode::Active {
            down.modifiers = index.places.modifier_at(event.key);
        } else if is_chord {
            down.undoes = found.map(|found| found.id);
        } else {
            if action.is_none() || facts.is_made_modifier && !action.is_some_and(Action::is_role) {
                (down.modifiers, down.is_lazy) = (facts.modifier, facts.is_hyper);
            }
            if [Edge::Release, Edge::LoneTap].iter().any(|edge| facts.has(Slot::Edge(*edge))) {
                down.index = Some(index.clone());
                let find = |held| self.find(&index, Edge::Release, Query { held, ..query });
                down.counterpart = find(query.held).or_else(|| find(Held::NONE)).map(|(_, id)| id);
            }
        }
        match action {
            Some(Action::TapHold(key)) if is_hold => self.hold(&mut down, key.hold),
            Some(Action::Hold(what)) => self.hold(&mut down, *what),
            Some(Action::Sticky(what)) => {
                self.hold(&mut down, *what);
                down.sticks = Some(*what).filter(|what| !self.hands.unstick_one(*what));
            }
            _ => {}
        }

        let (is_modifier, was_armed) = (down.holds_something(), self.prefix.is_some());
        if is_modifier {
            self.hands.last_tap = None;
            if found.is_some_and(|it| matches!(index.rules.table(it.id.0).scope, Scope::Prefix(_)))
            {
                self.arm(None, event.time);
            }
        } else {
            self.hands.interrupt();
            self.hands.last_typed = Some(event.time);
            self.arm(None, event.time);
        }
        let is_shown = down.modifiers.overlaps(Held::REAL) && !down.is_lazy;
        self.hands.lone = Some(event.finger);
        self.hands.down.push(down);
        if is_shown {
            self.show_modifiers();
        } else if is_modifier {
            self.hands.count_modifiers();
        }
        match (found, action) {
            (Some(found), Some(action)) => self.start(event, found, action, is_modifier),
            _ if is_modifier && is_shown => {}
            _ if is_modifier || was_armed => self.push(Op::Swallowed),
            _ => self.pass(event.key),
        }
        if !is_modifier {
            self.hands.unstick();
        }
    }

    /// The press is the last of the keys that are down.
    fn start(&mut self, event: Event, found: Found, action: &Action, is_modifier: bool) {
        let steps = match action {
            Action::TapHold(key) if !is_modifier => {
                self.last_down(|down| down.is_tap = true);
                // A key that it types stays down as long as the finger, like any other.
                if let ([Step::Tap(Held::NONE, key)], true) = (&*key.tap, found.keeps_modifiers) {
                    let code = self.index.places.code(*key);
                    if self.index.places.modifier_at(code).is_empty() {
                        return self.pass(code);
                    }
                }
                &key.tap
            }
            Action::Steps(steps) => steps,
            _ if action.is_role() => return self.push(Op::Swallowed),
            _ => return self.act(action, event.time),
        };
        if steps.iter().all(Step::repeats) {
            self.last_down(|down| down.repeats = Some(found));
        }
        self.queue_steps_for(Some(event), steps, found.keeps_modifiers);
    }

    fn pass(&mut self, code: KeyCode) {
        if self.is_ended_by(code) {
            return;
        }
        self.last_down(|down| down.passed = Some(code));
        self.recorder.has_output_since_rest = true;
        let sticky = self.hands.sticky_modifiers & Held::REAL;
        if sticky.is_empty() && !self.hands.down.iter().any(|down| down.is_lazy) {
            return self.push(Op::Pass(code, Motion::Press));
        }
        self.hands.down.iter_mut().for_each(|down| down.is_lazy = false);
        self.push(Op::Modifiers(self.hands.shown() | sticky));
        self.push(Op::Pass(code, Motion::Press));
        self.show_modifiers();
    }

    fn last_down(&mut self, change: impl FnOnce(&mut Down)) {
        if let Some(down) = self.hands.down.last_mut() {
            change(down);
        }
    }

    fn hold(&mut self, down: &mut Down, what: Holdable) {
        match what {
            Holdable::Modifiers(modifiers) => down.modifiers = modifiers,
            Holdable::Layer(layer) => down.layer = Some((layer, self.next_rank())),
        }
    }

    pub(super) fn next_rank(&mut self) -> u32 {
        self.activations = self.activations.wrapping_add(1).max(1);
        self.activations
    }

    pub(super) fn show_modifiers(&mut self) {
        self.hands.count_modifiers();
        self.push(Op::Modifiers(self.hands.shown()));
    }

    /// Takes the chord's other presses out of the queue, and gives the last: it is the one that
    /// the keyboard repeats.
    fn gather_chord(&mut self, first: Event, keys: usize) -> Event {
        let (start, mut last) = (self.hands.down.len(), first);
        for _ in 1..keys {
            let at = self.hands.waiting.iter().position(|event| event.motion == Motion::Press);
            let Some(next) = at.and_then(|at| self.hands.waiting.remove(at)) else { break };
            self.hands.down.push(Down::swallowed(last));
            self.trace(next);
            last = next;
        }
        self.hands.down[start..].iter_mut().for_each(|down| down.leader = Some(last.finger));
        last
    }

    pub(super) fn trace(&mut self, Event { finger, motion, .. }: Event) {
        if self.is_tracing && self.mode == Mode::Active {
            let (device, key, held) = (finger.device, finger.code, self.hands.in_effect());
            self.tell(News::Event { device, key, motion, held });
        }
    }

    pub(super) fn trace_match(&mut self, index: &Index, id: BindingId) {
        if self.is_tracing {
            self.tell(News::Matched(index.rules.clone(), id));
        }
    }
}
