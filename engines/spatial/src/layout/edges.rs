//! Resizing: the lines between zones move, and take every zone that touches them along.

use deskhand_desktop::Direction;

use super::{SAME, Zone, share};

const STEP: f64 = 0.05;
const STOPS: [f64; 3] = [0.25, 0.5, 0.75];
/// A dragged edge this near to a stop lands on it.
const PULL: f64 = 0.02;

/// One side of the zone at a position in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub zone: usize,
    pub side: Direction,
}

impl Edge {
    /// `None` on the border, which cannot move.
    pub fn position(self, zones: &[Zone]) -> Option<f64> {
        Some(zones.get(self.zone)?.side(self.side)).filter(|at| (SAME..1.0 - SAME).contains(at))
    }

    /// The one that resizes a zone: that on `trailing`, else the opposite one.
    pub fn resizing(zones: &[Zone], zone: usize, trailing: Direction) -> Option<Self> {
        let mut edges = [trailing, trailing.opposite()].map(|side| Self { zone, side }).into_iter();
        edges.find(|edge| edge.position(zones).is_some())
    }

    /// Each line between zones once, with where it starts and ends.
    pub fn all(zones: &[Zone]) -> Vec<(Self, (f64, f64))> {
        let (mut lines, mut seen) = (Vec::new(), Vec::new());
        for zone in 0..zones.len() {
            for edge in [Direction::Right, Direction::Down].map(|side| Self { zone, side }) {
                if edge.position(zones).is_some() && !seen.contains(&edge) {
                    let (joined, span) = edge.line(zones);
                    seen.extend(joined);
                    lines.push((edge, span));
                }
            }
        }
        lines
    }

    /// The edges that must move with it, and their span.
    fn line(self, zones: &[Zone]) -> (Vec<Self>, (f64, f64)) {
        let (at, mut span) = (zones[self.zone].side(self.side), zones[self.zone].span(self.side));
        let sides = |zone| [self.side, self.side.opposite()].map(|side| Self { zone, side });
        let mut apart: Vec<_> = (0..zones.len()).flat_map(sides).collect();
        apart.retain(|edge| (zones[edge.zone].side(edge.side) - at).abs() < SAME);
        let mut joined = Vec::new();
        while let Some(next) = apart.iter().position(|it| share(span, zones[it.zone].span(it.side)))
        {
            let edge = apart.swap_remove(next);
            let (from, to) = zones[edge.zone].span(edge.side);
            span = (span.0.min(from), span.1.max(to));
            joined.push(edge);
        }
        (joined, span)
    }

    /// Moves it as near to `to` as leaves each zone its `least` width and height, and says whether
    /// it did move. A zone that is smaller already does not shrink.
    pub fn move_to(self, zones: &mut [Zone], mut to: f64, least: (f64, f64)) -> bool {
        let Some(from) = self.position(zones) else { return false };
        let least = if self.side.is_horizontal() { least.0 } else { least.1 };
        let (line, _) = self.line(zones);
        for edge in &line {
            let far = zones[edge.zone].side(edge.side.opposite());
            to = match edge.side.sign() {
                1 => to.max((far + least).min(from)),
                _ => to.min((far - least).max(from)),
            };
        }
        let mut moved = zones.to_vec();
        for Self { zone, side } in &line {
            moved[*zone] = moved[*zone].with_side(*side, to.clamp(0.0, 1.0));
        }
        // Drawn zones may have room between them, which an edge must not cross.
        let collides = |Self { zone: one, .. }: &Self| {
            (0..zones.len())
                .any(|it| moved[*one].overlaps(moved[it]) && !zones[*one].overlaps(zones[it]))
        };
        let does_move = (to - from).abs() > 1e-9 && !line.iter().any(collides);
        if does_move {
            zones.copy_from_slice(&moved);
        }
        does_move
    }

    /// One step on from `from`, or a stop on the way.
    pub fn stepped(from: f64, sign: i32) -> f64 {
        let sign = f64::from(sign);
        let stop =
            STOPS.into_iter().find(|stop| (SAME..STEP + SAME).contains(&((stop - from) * sign)));
        stop.unwrap_or(from + STEP * sign)
    }

    pub fn snapped(to: f64) -> f64 {
        STOPS.into_iter().find(|stop| (stop - to).abs() <= PULL).unwrap_or(to)
    }
}
