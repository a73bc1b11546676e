//! What a script needs of the engine. The engine never waits for one.

use std::sync::Arc;

use deskhand_desktop::{DeviceId, KeyCode, Motion};

use super::{
    Engine, Mode,
    hands::{Event, Finger},
};
use crate::{BindingId, Held, KeyName, News, Rules, Step, player::Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Callback {
    pub function: u32,
    pub is_repeat: bool,
    /// The press that it has swallowed, if it is for one.
    pub stroke: Option<Stroke>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    key: KeyCode,
    held: Held,
    /// How many presses there had been by then.
    presses: u32,
}

impl Engine {
    pub(super) fn callback(&self, function: u32, cause: Option<Event>) -> Callback {
        let held = self.hands.in_effect() & Held::REAL;
        let press = cause.filter(|it| it.motion == Motion::Press && !self.recorder.is_playing);
        Callback {
            function,
            is_repeat: cause.is_some_and(|it| it.motion == Motion::Repeat),
            stroke: press.map(|it| Stroke { key: it.key, held, presses: self.presses }),
        }
    }

    /// For a function that has failed. After another key it would come out of order, and is dropped.
    pub fn send_late(&mut self, Stroke { key, held, presses }: Stroke) {
        if presses == self.presses && self.mode == Mode::Active {
            self.queue_steps(&[Step::Tap(held, KeyName::Place(key))], false);
        }
    }

    /// Only a real Esc comes here.
    pub(super) fn cancels_script(&mut self, pressed: KeyCode) -> bool {
        let cancels = self.situation.is_cancellable
            && self.index.facts(pressed).replacement == KeyCode::ESCAPE;
        if cancels {
            self.hands.interrupt();
            self.abort_batches();
            self.tell(News::Cancel);
        }
        cancels
    }

    /// Sends keys through the tables, as if they were typed with nothing else held.
    pub fn replay(&mut self, steps: &[Step]) {
        if self.mode != Mode::Active {
            return;
        }
        self.with_other_hands(|engine| {
            for step in steps {
                let (held, key, motions): (_, _, &[_]) = match *step {
                    Step::Tap(held, key) => (held, key, &[Motion::Press, Motion::Release]),
                    Step::Press(held, key) => (held, key, &[Motion::Press]),
                    Step::Release(key) => (Held::NONE, key, &[Motion::Release]),
                    _ => {
                        engine.queue_steps(std::slice::from_ref(step), false);
                        continue;
                    }
                };
                let finger =
                    Finger { device: DeviceId::default(), code: engine.index.places.code(key) };
                engine.hands.sticky_modifiers = held;
                motions.iter().for_each(|motion| engine.feed(engine.now, finger, *motion));
            }
            while let Some(down) = engine.hands.down.pop() {
                down.passed
                    .into_iter()
                    .for_each(|code| engine.push(Op::Pass(code, Motion::Release)));
            }
        });
    }

    /// As [`set_rules`](Self::set_rules), but if only the tables differ, the keys that are down go on as
    /// they began. A script edits its tables from under them.
    pub fn edit_rules(&mut self, rules: Arc<Rules>) {
        let old = self.index.rules.clone();
        let is_kept = |id @ BindingId(table, at)| {
            rules.tables.get(table as usize).and_then(|it| it.bindings.get(at as usize))
                == Some(old.binding(id))
        };
        if (&old.replacements, &old.modifiers, old.hyper, &old.layers)
            != (&rules.replacements, &rules.modifiers, rules.hyper, &rules.layers)
            || !self.hands.down.iter().filter_map(|it| it.undoes).all(is_kept)
        {
            return self.set_rules(rules);
        }
        self.hands
            .down
            .iter_mut()
            .for_each(|down| down.repeats = down.repeats.filter(|it| is_kept(it.id)));
        self.reindex(rules, self.index.places.clone());
    }
}
