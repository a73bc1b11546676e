//! The keys that are down, and what each is doing. A macro plays with a second pair of hands.

use std::{collections::VecDeque, rc::Rc};

use deskhand_desktop::{DeviceId, KeyCode, Motion};

use crate::{BindingId, Held, Holdable, LayerId, Time, index::Index};

/// Room for this many keys at once is made ahead of time.
pub const USUAL_MOST: usize = 64;

/// One key of one keyboard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Finger {
    pub device: DeviceId,
    pub code: KeyCode,
}

#[derive(Clone, Copy)]
pub struct Event {
    pub time: Time,
    pub finger: Finger,
    /// After replacement.
    pub key: KeyCode,
    pub motion: Motion,
}

#[derive(Clone, Copy)]
pub struct Found {
    pub id: BindingId,
    /// It names none of the modifiers that are held, and its output keeps them.
    pub keeps_modifiers: bool,
}

/// All that a press did, so that its release can undo just that.
pub struct Down {
    pub finger: Finger,
    pub key: KeyCode,
    pub since: Time,
    pub passed: Option<KeyCode>,
    pub modifiers: Held,
    /// Programs have not heard of those yet.
    pub is_lazy: bool,
    /// With its rank.
    pub layer: Option<(LayerId, u32)>,
    /// What its release makes sticky, unless it is used first.
    pub sticks: Option<Holdable>,
    pub repeats: Option<Found>,
    pub is_tap: bool,
    /// The tables of its press, if they bind its release.
    pub index: Option<Rc<Index>>,
    /// The binding of its release that matched at its press.
    pub counterpart: Option<BindingId>,
    /// A chord has no release to bind, so what its steps hold ends with it.
    pub undoes: Option<BindingId>,
    /// The key that holds what their chord does.
    pub leader: Option<Finger>,
}

impl Down {
    pub fn swallowed(event: Event) -> Self {
        Self {
            finger: event.finger,
            key: event.key,
            since: event.time,
            passed: None,
            modifiers: Held::NONE,
            is_lazy: false,
            layer: None,
            sticks: None,
            repeats: None,
            is_tap: false,
            index: None,
            counterpart: None,
            undoes: None,
            leader: None,
        }
    }

    pub fn holds_something(&self) -> bool {
        !self.modifiers.is_empty() || self.layer.is_some()
    }
}

#[derive(Default)]
pub struct Hands {
    pub down: Vec<Down>,
    /// An undecided press, and the events since.
    pub waiting: VecDeque<Event>,
    /// When that press is decided at the latest.
    pub deadline: Option<Time>,
    /// Those of the keys that are down.
    pub modifiers: Held,
    pub sticky_modifiers: Held,
    pub sticky_layers: Vec<(LayerId, u32)>,
    /// The last key to go down, if nothing has happened since.
    pub lone: Option<Finger>,
    /// The modifier that was just tapped, and when it came up.
    pub first_tap: Option<(Held, Time)>,
    /// The tap-hold key that was just tapped, and when it came up.
    pub last_tap: Option<(Finger, Time)>,
    pub last_typed: Option<Time>,
}

impl Hands {
    pub fn new() -> Self {
        Self {
            down: Vec::with_capacity(USUAL_MOST),
            waiting: VecDeque::with_capacity(USUAL_MOST),
            sticky_layers: Vec::with_capacity(USUAL_MOST),
            ..Self::default()
        }
    }

    pub fn clear(&mut self) {
        self.down.clear();
        self.waiting.clear();
        self.unstick();
        self.interrupt();
        (self.modifiers, self.deadline, self.last_typed) = (Held::NONE, None, None);
    }

    pub fn position(&self, finger: Finger) -> Option<usize> {
        self.down.iter().position(|down| down.finger == finger)
    }

    pub fn count_modifiers(&mut self) {
        self.modifiers = self.down.iter().fold(Held::NONE, |all, down| all | down.modifiers);
    }

    /// The modifiers that programs are to see.
    pub fn shown(&self) -> Held {
        let shown = self.down.iter().filter(|down| !down.is_lazy);
        shown.fold(Held::NONE, |all, down| all | down.modifiers) & Held::REAL
    }

    /// The modifiers that a press is looked up with.
    pub fn in_effect(&self) -> Held {
        self.modifiers | self.sticky_modifiers
    }

    pub fn rank_of(&self, layer: LayerId) -> Option<u32> {
        let held = self.down.iter().filter_map(|down| down.layer);
        let active = held.chain(self.sticky_layers.iter().copied());
        active.filter(|(it, _)| *it == layer).map(|(_, rank)| rank).max()
    }

    /// The modifiers that are down have had a use, so none of them is being tapped.
    pub fn interrupt(&mut self) {
        (self.lone, self.first_tap, self.last_tap) = (None, None, None);
        self.down.iter_mut().for_each(|down| down.sticks = None);
    }

    pub fn unstick(&mut self) {
        self.sticky_modifiers = Held::NONE;
        self.sticky_layers.clear();
    }

    /// Whether it was sticky.
    pub fn unstick_one(&mut self, what: Holdable) -> bool {
        match what {
            Holdable::Modifiers(these) => {
                let before = self.sticky_modifiers;
                self.sticky_modifiers = before - these;
                before.overlaps(these)
            }
            Holdable::Layer(layer) => {
                self.sticky_layers.extract_if(.., |(it, _)| *it == layer).count() > 0
            }
        }
    }
}
