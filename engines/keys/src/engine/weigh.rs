//! Chords and tap-holds: presses whose meaning depends on what comes next.
//!
//! Nothing is remembered between calls. The press at the front of the queue is judged afresh from
//! the events behind it, so replaying those needs no logic of its own.

use deskhand_desktop::Motion;

use super::{
    Engine, Mode,
    hands::{Event, Found},
};
use crate::{
    Action, Decide, Held, TapHold, Time,
    index::{Candidate, Query, Slot},
};

pub enum Meaning {
    Plain(Option<Found>),
    Tap(Found),
    Hold(Found),
    /// With how many keys it has.
    Chord(Found, usize),
}

/// Why a press cannot wait for its deadline.
#[derive(Clone, Copy, PartialEq)]
pub enum Haste {
    None,
    /// A click, which a tap-hold is taken to modify.
    Pointer,
    /// All is about to be released, so what was pressed is typed.
    LettingGo,
}

/// When it will be decided at the latest.
struct Undecided(Time);

impl Engine {
    /// Handles the waiting events up to the first that is still undecided.
    pub(super) fn settle(&mut self, now: Time, haste: Haste) {
        self.hands.deadline = None;
        while let Some(&event) = self.hands.waiting.front() {
            if event.motion != Motion::Press {
                self.hands.waiting.pop_front();
                self.follow_up(event);
                continue;
            }
            self.expire_prefix(event.time);
            match self.weigh(event, now, haste) {
                Ok(meaning) => {
                    self.hands.waiting.pop_front();
                    self.press(event, meaning);
                }
                Err(Undecided(deadline)) if !self.release_earlier_key() => {
                    self.hands.deadline = Some(deadline);
                    return;
                }
                Err(_) => {}
            }
        }
    }

    /// A key whose release waited here would start to repeat. That of a modifier or a layer has to
    /// wait, since it applies to the undecided key.
    fn release_earlier_key(&mut self) -> bool {
        let hands = &mut self.hands;
        let is_plain = |event: &Event| {
            let down = hands.position(event.finger).map(|at| &hands.down[at]);
            down.is_some_and(|down| !down.holds_something() && down.leader.is_none())
        };
        let at = hands.waiting.iter().position(|it| it.motion == Motion::Release && is_plain(it));
        let Some(release) = at.and_then(|at| hands.waiting.remove(at)) else { return false };
        hands.lone = None;
        self.follow_up(release);
        true
    }

    fn weigh(&self, press: Event, now: Time, haste: Haste) -> Result<Meaning, Undecided> {
        if self.mode != Mode::Active {
            return Ok(Meaning::Plain(None));
        }
        if self.index.facts(press.key).has(Slot::ChordMember)
            && let Some(chord) =
                self.weigh_chords(press, if haste == Haste::None { now } else { Time::MAX })?
        {
            return Ok(chord);
        }
        let found = self.find_press(press);
        match found.map(|found| (found, &self.index.rules.binding(found.id).action)) {
            Some((found, Action::TapHold(key))) => match (self.is_tap(key, press, now), haste) {
                (Ok(true), _) | (Err(_), Haste::LettingGo) => Ok(Meaning::Tap(found)),
                (Ok(false), _) => Ok(Meaning::Hold(found)),
                (Err(_), Haste::Pointer) if key.decide != Decide::Nothing => {
                    Ok(Meaning::Hold(found))
                }
                (Err(undecided), _) => Err(undecided),
            },
            _ => Ok(Meaning::Plain(found)),
        }
    }

    /// Those that act as modifiers work under any others.
    fn chords_with(&self, press: Event) -> impl Iterator<Item = (u32, &Candidate)> {
        let (query, index) = (self.query(press), &*self.index);
        let plain = (!query.held.is_empty()).then_some(Query { held: Held::NONE, ..query });
        let plain =
            plain.into_iter().flat_map(|query| self.matches(index, Slot::ChordMember, query));
        let roles = plain.filter(|(_, chord)| index.rules.binding(chord.id).action.is_role());
        roles.chain(self.matches(index, Slot::ChordMember, query))
    }

    fn weigh_chords(&self, first: Event, now: Time) -> Result<Option<Meaning>, Undecided> {
        let deadline = first.time + self.index.rules.timing.chord;
        let mut best = None;
        for (rank, chord) in self.chords_with(first) {
            let overrides = |(other_rank, other): (u32, &Candidate)| {
                other.members == chord.members && (other_rank, other.id) > (rank, chord.id)
            };
            if self.index.rules.binding(chord.id).action == Action::Pass
                || self.chords_with(first).any(overrides)
            {
                continue;
            }
            let members = chord.members.as_deref().unwrap_or_default();
            let (mut pressed, mut is_open) = (0u8, now < deadline);
            for event in &self.hands.waiting {
                let member = members.iter().position(|key| *key == event.key).map(|at| 1 << at);
                let is_down = member.is_some_and(|member| pressed & member != 0);
                match (event.motion, member) {
                    (Motion::Press, Some(member)) if !is_down && event.time <= deadline => {
                        pressed |= member;
                    }
                    (Motion::Release, _) if !is_down => {}
                    _ => {
                        is_open = false;
                        break;
                    }
                }
            }
            if pressed.count_ones() as usize == members.len() {
                let order = (members.len(), rank);
                best = best.filter(|(best, _)| *best > order).or(Some((order, chord.id)));
            } else if is_open {
                return Err(Undecided(deadline));
            }
        }
        Ok(best.map(|((keys, _), id)| Meaning::Chord(Found { id, keeps_modifiers: false }, keys)))
    }

    fn is_tap(&self, key: &TapHold, press: Event, now: Time) -> Result<bool, Undecided> {
        let hands = &self.hands;
        let is_within = |limit, earlier: Time| press.time.saturating_sub(earlier) < limit;
        let is_tapped_again = |(finger, at)| finger == press.finger && is_within(key.timeout, at);
        if hands.last_typed.is_some_and(|at| is_within(key.idle, at))
            || hands.last_tap.is_some_and(is_tapped_again)
        {
            return Ok(true);
        }
        let deadline = press.time + key.timeout;
        for (at, event) in hands.waiting.iter().enumerate().skip(1) {
            let was_pressed_inside =
                || hands.waiting.range(1..at).any(|it| it.finger == event.finger);
            let makes_it_a_hold = match (key.decide, event.motion) {
                (Decide::OtherPress, Motion::Press) => true,
                (Decide::OtherPressAndRelease, Motion::Release) => {
                    was_pressed_inside() && event.finger != press.finger
                }
                _ => false,
            };
            if event.time >= deadline || makes_it_a_hold {
                return Ok(false);
            }
            if event.finger == press.finger {
                return Ok(true);
            }
        }
        if now >= deadline { Ok(false) } else { Err(Undecided(deadline)) }
    }
}
