//! The tables that apply in one situation, arranged so that a key costs one hash look-up.

use std::{rc::Rc, sync::Arc};

use deskhand_desktop::{Device, DeviceId, KeyCode};
use rustc_hash::FxHashMap;

use crate::{
    Binding, BindingId, Edge, Held, LayerId, Pattern, Places, PrefixId, Rules, Scope, Situation,
    TableId, places::CODES,
};

pub struct Index {
    pub rules: Arc<Rules>,
    pub places: Rc<Places>,
    /// For each table, whether its condition holds.
    pub active: Vec<bool>,
    keys: Box<[KeyFacts; CODES]>,
    /// Each in the order of definition.
    buckets: FxHashMap<u64, Vec<Candidate>>,
}

/// What is known of a key without a look-up.
#[derive(Clone, Copy, Default)]
pub struct KeyFacts {
    pub replacement: KeyCode,
    pub modifier: Held,
    /// The rules make it that modifier, so a binding of the key does not take that away.
    pub is_made_modifier: bool,
    pub is_hyper: bool,
    /// A bit for each [`Slot`] that has any binding of it.
    slots: u8,
}

#[derive(Clone, Copy)]
pub enum Slot {
    Edge(Edge),
    ChordMember,
}

impl Slot {
    fn number(self) -> u8 {
        match self {
            Self::Edge(edge) => edge as u8,
            Self::ChordMember => 7,
        }
    }
}

impl KeyFacts {
    pub fn has(self, slot: Slot) -> bool {
        self.slots & 1 << slot.number() != 0
    }
}

#[derive(Clone)]
pub struct Candidate {
    pub id: BindingId,
    modifiers: Pattern,
    layer: Option<LayerId>,
    devices: Option<Rc<[DeviceId]>>,
    /// All the keys of a chord, sorted.
    pub members: Option<Rc<[KeyCode]>>,
}

#[derive(Clone, Copy)]
pub struct Query {
    /// The prefix that is armed.
    pub prefix: Option<PrefixId>,
    pub device: DeviceId,
    pub key: KeyCode,
    pub held: Held,
}

fn bucket(prefix: Option<PrefixId>, slot: Slot, key: KeyCode, held: Held) -> u64 {
    let prefix = prefix.map_or(0, |prefix| u64::from(prefix) + 1);
    prefix << 36
        | u64::from(slot.number()) << 32
        | u64::from(key.0) << 20
        | u64::from(held.kinds().0)
}

impl Index {
    pub fn active_in(rules: &Rules, situation: &Situation) -> Vec<bool> {
        rules.tables.iter().map(|table| table.condition.holds(situation)).collect()
    }

    pub fn new(
        rules: Arc<Rules>,
        places: Rc<Places>,
        active: Vec<bool>,
        devices: &[Device],
    ) -> Self {
        let keys = Box::new(std::array::from_fn(|code| {
            let code = KeyCode(code as u16);
            KeyFacts {
                replacement: code,
                modifier: places.modifier_at(code),
                ..KeyFacts::default()
            }
        }));
        let buckets = FxHashMap::default();
        let mut index =
            Self { rules: rules.clone(), places: places.clone(), active, keys, buckets };
        for (from, to) in &rules.replacements {
            places.codes(*from).for_each(|it| index.facts_mut(it).replacement = places.code(*to));
        }
        let made = rules.modifiers.iter().map(|it| (it, false));
        for ((key, modifier), is_hyper) in made.chain(rules.hyper.iter().map(|it| (it, true))) {
            for code in places.codes(*key) {
                let facts = index.facts_mut(code);
                (facts.modifier, facts.is_made_modifier, facts.is_hyper) =
                    (*modifier, true, is_hyper);
            }
        }
        for id in 0..rules.tables.len() {
            if index.active[id] {
                index.add_table(id as TableId, devices);
            }
        }
        index
    }

    fn add_table(&mut self, id: TableId, devices: &[Device]) {
        let (rules, places) = (self.rules.clone(), self.places.clone());
        let table = rules.table(id);
        let devices = table.condition.device.as_ref().map(|glob| {
            devices.iter().filter(|it| glob.matches_device(it)).map(|it| it.id).collect()
        });
        let prefix = if let Scope::Prefix(prefix) = table.scope { Some(prefix) } else { None };
        let layer = if let Scope::Layer(layer) = table.scope { Some(layer) } else { None };
        for (at, Binding { trigger, .. }) in (0..).zip(&table.bindings) {
            let is_chord = trigger.keys.len() > 1;
            let candidate = Candidate {
                id: BindingId(id, at),
                modifiers: trigger.modifiers,
                layer,
                devices: Option::clone(&devices),
                members: is_chord.then(|| {
                    let mut members =
                        Vec::from_iter(trigger.keys.iter().map(|it| places.code(*it)));
                    members.sort_unstable();
                    members.into()
                }),
            };
            let slot = if is_chord { Slot::ChordMember } else { Slot::Edge(trigger.edge) };
            for key in trigger.keys.iter().flat_map(|key| places.codes(*key)) {
                self.facts_mut(key).slots |= 1 << slot.number();
                let bucket = bucket(prefix, slot, key, trigger.modifiers.keys());
                let bucket = self.buckets.entry(bucket).or_insert_with(|| Vec::with_capacity(1));
                bucket.retain(|earlier| !candidate.replaces(earlier));
                bucket.push(candidate.clone());
            }
        }
    }

    fn facts_mut(&mut self, key: KeyCode) -> &mut KeyFacts {
        &mut self.keys[usize::from(key.0)]
    }

    pub fn continues(&self, prefix: PrefixId) -> bool {
        let mut tables = self.rules.tables.iter().zip(&self.active);
        tables.any(|(table, is_active)| *is_active && table.scope == Scope::Prefix(prefix))
    }

    pub fn facts(&self, key: KeyCode) -> KeyFacts {
        self.keys[usize::from(key.0)]
    }

    /// The bindings that match, in the order of definition. Each has its layer's rank, which
    /// `rank_of` gives for the layers that are active; the base has 0.
    pub fn matches(
        &self,
        slot: Slot,
        Query { prefix, device, key, held }: Query,
        rank_of: impl Fn(LayerId) -> Option<u32>,
    ) -> impl Iterator<Item = (u32, &Candidate)> {
        let candidates: &[Candidate] = match self.facts(key).has(slot) {
            true => self.buckets.get(&bucket(prefix, slot, key, held)).map_or(&[], Vec::as_slice),
            false => &[],
        };
        candidates.iter().filter_map(move |it| {
            let fits = it.modifiers.matches(held, self.places.layout.has_alt_gr)
                && it.devices.as_ref().is_none_or(|devices| devices.contains(&device));
            fits.then(|| Some((it.layer.map_or(Some(0), &rank_of)?, it)))?
        })
    }
}

impl Candidate {
    fn replaces(&self, earlier: &Self) -> bool {
        self.modifiers == earlier.modifiers
            && self.layer == earlier.layer
            && self.members == earlier.members
            && (self.devices.is_none() || self.devices == earlier.devices)
    }
}
