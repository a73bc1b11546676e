//! The conditions that are functions of the script's. It is asked when the focus changes, and nobody waits.

use std::collections::VecDeque;

use deskhand_desktop::WindowId;
use deskhand_key_engine::{Condition, Rules, Situation};

use crate::wire::{Event, Focus};

const MOST_REMEMBERED: usize = 64;

type Case = (Situation, Option<WindowId>);

#[derive(Default)]
pub struct Judging {
    /// The last that was asked about, which is the one of `serial`.
    asked: Option<Case>,
    serial: u64,
    /// The latest first.
    remembered: VecDeque<(Case, Vec<u32>)>,
}

/// A function is called only where its table's other conditions hold.
pub fn question(
    rules: &Rules,
    situation: &Situation,
    window: Option<WindowId>,
    serial: u64,
) -> Option<Event<'static>> {
    let is_open =
        |condition: &Condition| Condition { verdict: None, ..condition.clone() }.holds(situation);
    let tables = Vec::from_iter(
        rules
            .tables
            .iter()
            .filter_map(|it| it.condition.verdict.filter(|_| is_open(&it.condition))),
    );
    (!tables.is_empty()).then(|| Event::Judge {
        serial,
        tables,
        focus: Focus::of(situation, window),
    })
}

impl Judging {
    /// With what to ask, if the focus is another than the last time.
    pub fn verdicts(
        &mut self,
        rules: &Rules,
        situation: &Situation,
        window: Option<WindowId>,
    ) -> (Vec<u32>, Option<Event<'static>>) {
        let case = (
            Situation {
                focus: situation.focus.clone(),
                controls: situation.controls.clone(),
                ..Situation::default()
            },
            window,
        );
        let is_new = self.asked.as_ref() != Some(&case);
        self.serial += u64::from(is_new);
        let question = is_new.then(|| question(rules, situation, window, self.serial)).flatten();
        // A window that has a new title, such as a terminal after each command, is still the same focus.
        let same = self.remembered.iter().find(|it| it.0 == case);
        let alike = || {
            self.remembered.iter().find(|((earlier, its), _)| {
                *its == window
                    && earlier.focus.as_ref().map(|it| &it.names)
                        == case.0.focus.as_ref().map(|it| &it.names)
            })
        };
        let verdicts = same.or_else(alike).map(|it| it.1.clone()).unwrap_or_default();
        self.asked = Some(case);
        (verdicts, question)
    }

    /// False if they come too late.
    pub fn hear(&mut self, serial: u64, hold: Vec<u32>) -> bool {
        let Some(case) = self.asked.clone().filter(|_| serial == self.serial) else { return false };
        self.remembered.retain(|it| it.0 != case);
        self.remembered.truncate(MOST_REMEMBERED - 1);
        self.remembered.push_front((case, hold));
        true
    }

    /// The tables have changed.
    pub fn ask_again(&mut self) {
        self.asked = None;
    }
}

#[cfg(test)]
mod tests {
    use deskhand_key_engine::Table;

    use super::*;

    #[test]
    fn a_late_verdict_is_dropped_and_a_known_focus_has_its_last_at_once() {
        let table = Table {
            condition: Condition { verdict: Some(7), ..Condition::default() },
            ..Table::default()
        };
        let (rules, mut judging) =
            (Rules { tables: vec![table], ..Rules::default() }, Judging::default());
        let turn_to = |judging: &mut Judging, app: &str| {
            let focus =
                Some(deskhand_desktop::Focus { names: vec![app.into()], title: String::new() });
            let (verdicts, question) =
                judging.verdicts(&rules, &Situation { focus, ..Situation::default() }, None);
            (verdicts, question.is_some())
        };
        assert_eq!(turn_to(&mut judging, "a"), (vec![], true));
        assert!(judging.hear(1, vec![7]));
        assert_eq!(turn_to(&mut judging, "a"), (vec![7], false));
        assert_eq!(turn_to(&mut judging, "b"), (vec![], true));
        assert_eq!(turn_to(&mut judging, "a"), (vec![7], true));
        assert!(!judging.hear(2, vec![]));
        assert_eq!(turn_to(&mut judging, "a"), (vec![7], false));
    }
}
