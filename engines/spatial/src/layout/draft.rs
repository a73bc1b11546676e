//! A layout while it is being drawn.

use deskhand_desktop::Direction;

use super::{Edge, SAME, Zone, share};

/// Halves, thirds, quarters, sixths and eighths all lie on it.
const GRID: f64 = 48.0;
const SMALLEST: f64 = 2.0 / GRID;

/// Each change that is refused says why.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    zones: Vec<Zone>,
    selected: usize,
}

type Refusal = Result<(), &'static str>;

fn on_grid(at: f64) -> f64 {
    (at * GRID).round() / GRID
}

impl Draft {
    /// A zone that lies over an earlier one is left out.
    pub fn new(given: &[Zone]) -> Self {
        let mut zones: Vec<Zone> = Vec::new();
        for zone in given {
            let [left, top, right, bottom] =
                [zone.left, zone.top, zone.right, zone.bottom].map(on_grid);
            let zone = Zone::new(left, top, right - left, bottom - top);
            zones.extend(zone.filter(|zone| !zones.iter().any(|other| other.overlaps(*zone))));
        }
        Self { zones: if zones.is_empty() { vec![Zone::WHOLE] } else { zones }, selected: 0 }
    }

    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    pub fn selected(&self) -> usize {
        self.selected
    }

    pub fn select(&mut self, zone: usize) {
        self.selected = zone % self.zones.len();
    }

    /// The nearest zone on that side of the selected one.
    pub fn neighbour(&self, side: Direction) -> Option<usize> {
        let own = self.zones[self.selected];
        let distance =
            |zone: &Zone| (zone.side(side.opposite()) - own.side(side)) * f64::from(side.sign());
        let beside = self.zones.iter().enumerate();
        let beside =
            beside.filter(|(_, it)| distance(it) > -SAME && share(it.span(side), own.span(side)));
        beside.min_by(|one, other| distance(one.1).total_cmp(&distance(other.1))).map(|(at, _)| at)
    }

    /// Halves the selected zone. The new one lies on `side`.
    pub fn split(&mut self, side: Direction) -> Refusal {
        let own = self.zones[self.selected];
        let at = on_grid(own.side(side).midpoint(own.side(side.opposite())));
        let halves = [own.with_side(side, at), own.with_side(side.opposite(), at)];
        if halves.iter().any(|half| half.width().min(half.height()) < SMALLEST - SAME) {
            return Err("This zone is too small to split");
        }
        self.zones.splice(self.selected..=self.selected, halves);
        Ok(())
    }

    /// Makes one zone around the selected one and `other`, out of all that lie in there.
    pub fn merge(&mut self, other: usize) -> Refusal {
        let own = self.zones[self.selected];
        let other = self
            .zones
            .get(other)
            .filter(|it| **it != own)
            .ok_or("There is no zone to merge with")?;
        let around = Zone {
            left: own.left.min(other.left),
            top: own.top.min(other.top),
            right: own.right.max(other.right),
            bottom: own.bottom.max(other.bottom),
        };
        let sticks_out = |zone: &Zone| {
            let beyond =
                |side: Direction| (zone.side(side) - around.side(side)) * f64::from(side.sign());
            zone.overlaps(around) && Direction::ALL.into_iter().any(|side| beyond(side) > SAME)
        };
        if self.zones.iter().any(sticks_out) {
            return Err("The merged zone would overlap another");
        }
        self.selected = self.zones.iter().position(|zone| zone.overlaps(around)).unwrap_or(0);
        self.zones.retain(|zone| !zone.overlaps(around));
        self.zones.insert(self.selected, around);
        Ok(())
    }

    pub fn drag(&mut self, edge: Edge, to: f64) {
        edge.move_to(&mut self.zones, on_grid(to), (SMALLEST, SMALLEST));
    }

    /// Moves the selected zone's trailing edge, or its leading one, by a cell.
    pub fn nudge(&mut self, way: Direction) -> Refusal {
        let trailing = if way.sign() > 0 { way } else { way.opposite() };
        let edge = Edge::resizing(&self.zones, self.selected, trailing)
            .ok_or("No edge can move that way")?;
        self.drag(edge, self.zones[edge.zone].side(edge.side) + f64::from(way.sign()) / GRID);
        Ok(())
    }

    /// Has the selected zone filled before all others.
    pub fn put_first(&mut self) {
        self.zones[..=self.selected].rotate_right(1);
        self.selected = 0;
    }
}
