//! Repeats and releases, which carry on from what the press decided.

use std::time::Duration;

use deskhand_desktop::{KeyCode, Motion};

use super::{
    Engine, Mode,
    hands::{Down, Event},
};
use crate::{
    Action, BindingId, Edge, Held, Step,
    index::{Index, Query},
    player::Op,
};

const LONGEST_HALF_OF_DOUBLE_TAP: Duration = Duration::from_millis(250);
const LONGEST_GAP_IN_DOUBLE_TAP: Duration = Duration::from_millis(300);

impl Engine {
    pub(super) fn follow_up(&mut self, event: Event) {
        let Some(at) = self.hands.position(event.finger) else { return };
        self.trace(event);
        if event.motion == Motion::Repeat {
            return self.repeat(at, event);
        }
        let down = self.hands.down.remove(at);
        self.release(down, event);
    }

    fn repeat(&mut self, at: usize, event: Event) {
        let Down { passed, repeats, .. } = self.hands.down[at];
        // Repeats that piled up behind a batch would go on long after the finger has left.
        if self.player.is_busy() && !self.recorder.is_playing {
            return;
        }
        if let Some(code) = passed {
            // The desktop repeats a key that stays down, which in a macro none does for long.
            if self.recorder.is_playing {
                self.push(Op::Pass(code, Motion::Release));
                return self.push(Op::Pass(code, Motion::Press));
            }
            self.push(Op::Pass(code, Motion::Repeat));
        } else if let Some(found) = repeats {
            let index = self.index.clone();
            self.trace_match(&index, found.id);
            match &index.rules.binding(found.id).action {
                Action::Steps(steps) => {
                    self.queue_steps_for(Some(event), steps, found.keeps_modifiers)
                }
                Action::TapHold(key) => self.queue_steps(&key.tap, found.keeps_modifiers),
                _ => {}
            }
        }
    }

    fn release(&mut self, down: Down, event: Event) {
        let is_lone = self.hands.lone.take() == Some(down.finger);
        self.hands.last_tap = (down.is_tap && is_lone).then_some((down.finger, event.time));
        if let Some(code) = down.passed {
            self.push(Op::Pass(code, Motion::Release));
        }
        // A chord ends with the first of its keys.
        if let Some(leader) = down.leader.and_then(|it| self.hands.position(it)) {
            let leader = self.hands.down.remove(leader);
            self.release(leader, event);
        }
        self.hands.down.iter_mut().for_each(|other| {
            other.leader.take_if(|leader| *leader == down.finger);
        });
        if let Some(chord) = down.undoes {
            self.unpin(&self.index.clone(), chord, true);
        }
        if let Some(what) = down.sticks {
            self.stick(what);
        }
        if !down.holds_something() && down.index.is_none() {
            self.hands.first_tap = None;
            return;
        }

        self.hands.count_modifiers();
        // Its bindings are those of its press, which a script may have edited since.
        let (now, then) =
            (self.index.clone(), down.index.clone().unwrap_or_else(|| self.index.clone()));
        let query = Query { held: self.hands.modifiers, key: down.key, ..self.query(event) };
        let find = |edge| Some(self.find(down.index.as_ref()?, edge, query)?.1);
        let limit = self.index.rules.timing.lone_tap;
        let is_quick = limit.is_none_or(|limit| event.time.saturating_sub(down.since) <= limit);
        let (released, tapped) = (find(Edge::Release), find(Edge::LoneTap));
        let is_bound = |id: &BindingId| then.rules.binding(*id).action != Action::Pass;
        let tapped = tapped.filter(|id| is_lone && is_quick && is_bound(id));
        if down.modifiers.overlaps(Held::REAL) {
            if tapped.is_some() {
                self.push(Op::Swallowed);
            }
            self.show_modifiers();
        }
        let doubled = self.double_tap(&down, event, is_lone, query);
        if let Some(missed) = down.counterpart.filter(|it| released != Some(*it)) {
            // What the press holds must come up, even though its counterpart no longer matches.
            self.unpin(&then, missed, false);
        }
        for (id, index) in [(released, &then), (tapped, &then), (doubled, &now)] {
            let Some(id) = id else { continue };
            self.trace_match(index, id);
            self.act(&index.rules.binding(id).action, event.time);
        }
    }

    /// Lets go of the keys and buttons that a binding presses, or of those that it releases.
    fn unpin(&mut self, index: &Index, binding: BindingId, of_presses: bool) {
        let Action::Steps(steps) = &index.rules.binding(binding).action else { return };
        for step in steps {
            self.push(match (step, of_presses) {
                (Step::Press(_, key), true) | (Step::Release(key), false) => {
                    Op::Unpin(index.places.code(*key))
                }
                (Step::Button { button, down }, _) if *down == of_presses => {
                    Op::Button(*button, false)
                }
                _ => continue,
            });
            self.push(Op::Restore);
        }
    }

    fn double_tap(
        &mut self,
        down: &Down,
        release: Event,
        is_lone: bool,
        query: Query,
    ) -> Option<BindingId> {
        let first = self.hands.first_tap.take();
        let is_tap = release.time.saturating_sub(down.since) <= LONGEST_HALF_OF_DOUBLE_TAP;
        let is_alone = is_lone && query.held.is_empty() && down.modifiers != Held::NONE;
        if !is_tap || !is_alone || self.mode != Mode::Active {
            return None;
        }
        let first = first.filter(|(modifier, released)| {
            modifier.kinds() == down.modifiers.kinds()
                && down.since.saturating_sub(*released) <= LONGEST_GAP_IN_DOUBLE_TAP
        });
        let found = first.and_then(|(modifier, _)| {
            let query = Query { key: KeyCode(0), held: modifier | down.modifiers, ..query };
            self.find(&self.index, Edge::DoubleTap, query)
        });
        self.hands.first_tap = found.is_none().then_some((down.modifiers, release.time));
        found.map(|(_, id)| id)
    }
}
