//! Layouts cut the unit square into zones, which a [`Canvas`] turns into frames.

mod draft;
mod edges;

use deskhand_desktop::{Direction, Rect};
pub use draft::Draft;
pub use edges::Edge;
use serde::{Deserialize, Serialize};

/// In logical pixels.
const SMALLEST_TILE: (f64, f64) = (120.0, 80.0);
const GOLDEN_SHARE: f64 = 0.618;
/// Edges this close are one, so that thirds can be written as 0.333.
const SAME: f64 = 0.002;

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub id: String,
    pub name: String,
    pub pattern: Pattern,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Maximize,
    Split,
    Column,
    Half,
    Grid,
    Ratio,
    /// The user's zones, in the order that they are filled.
    Drawn(Vec<Zone>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Layout {
    pub fn of_room(zones: Vec<Zone>) -> Self {
        Self { id: "room".into(), name: "Room".into(), pattern: Pattern::Drawn(zones) }
    }

    pub fn built_in() -> Vec<Self> {
        use Pattern::*;
        let layouts = [Maximize, Split, Column, Half, Grid, Ratio].map(|pattern| {
            let name = format!("{pattern:?}");
            Self { id: name.to_lowercase(), name, pattern }
        });
        layouts.into()
    }
}

impl Pattern {
    /// For so many tiles on a landscape display. Drawn zones do not depend on either.
    pub fn zones(&self, count: usize) -> Vec<Zone> {
        let whole = Zone::WHOLE;
        match self {
            Self::Drawn(zones) => zones.clone(),
            _ if count <= 1 => vec![whole; count],
            Self::Maximize => vec![whole],
            Self::Split | Self::Column => whole.columns(count).collect(),
            Self::Half => {
                let (first, rest) = whole.cut(Direction::Right, 0.5);
                [first].into_iter().chain(rest.rows(count - 1)).collect()
            }
            Self::Grid => {
                let across = (count - 1).isqrt() + 1;
                let lines = whole.rows(count.div_ceil(across)).enumerate();
                lines.flat_map(|(at, line)| line.columns(across.min(count - at * across))).collect()
            }
            Self::Ratio => {
                let mut zones = vec![whole];
                for side in [Direction::Right, Direction::Down].iter().cycle().take(count - 1) {
                    let (taken, rest) = zones.pop().unwrap_or(whole).cut(*side, GOLDEN_SHARE);
                    zones.extend([taken, rest]);
                }
                zones
            }
        }
    }
}

impl Zone {
    pub const WHOLE: Self = Self { left: 0.0, top: 0.0, right: 1.0, bottom: 1.0 };

    /// Cut to the unit square; `None` if nothing is left.
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Option<Self> {
        let [left, top, right, bottom] = [x, y, x + width, y + height].map(|it| it.clamp(0.0, 1.0));
        (right > left && bottom > top).then_some(Self { left, top, right, bottom })
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn side(self, side: Direction) -> f64 {
        [self.left, self.right, self.top, self.bottom][side as usize]
    }

    fn with_side(mut self, side: Direction, at: f64) -> Self {
        *[&mut self.left, &mut self.right, &mut self.top, &mut self.bottom][side as usize] = at;
        self
    }

    /// From where to where a side of it runs.
    fn span(self, side: Direction) -> (f64, f64) {
        if side.is_horizontal() { (self.top, self.bottom) } else { (self.left, self.right) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        [Direction::Left, Direction::Up].iter().all(|it| share(self.span(*it), other.span(*it)))
    }

    /// A share of it, and the rest, which lies on that side.
    fn cut(self, side: Direction, share: f64) -> (Self, Self) {
        let from = self.side(side.opposite());
        let at = from + (self.side(side) - from) * share;
        (self.with_side(side, at), self.with_side(side.opposite(), at))
    }

    fn turned(self) -> Self {
        Self { left: self.top, top: self.left, right: self.bottom, bottom: self.right }
    }

    fn columns(self, count: usize) -> impl Iterator<Item = Self> {
        let line = move |at: usize| self.left + self.width() * at as f64 / count as f64;
        (0..count).map(move |at| Self { left: line(at), right: line(at + 1), ..self })
    }

    fn rows(self, count: usize) -> impl Iterator<Item = Self> {
        self.turned().columns(count).map(Self::turned)
    }
}

/// Whether two spans have more than a point in common.
fn share(one: (f64, f64), other: (f64, f64)) -> bool {
    one.1.min(other.1) - one.0.max(other.0) > SAME
}

/// The part of a display that tiles fill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Canvas {
    pub area: Rect,
    pub gap: f64,
    pub scale: f64,
    pub is_portrait: bool,
}

impl Canvas {
    /// Edges are rounded, not sizes, so that every gap is the same.
    pub fn frame(&self, zone: Zone) -> Rect {
        let (width, height) = self.reach();
        // Much quicker than `round`, and the same for what is not negative.
        let pixel = |exact: f64| (exact + 0.5) as i32;
        let (left, right) = (pixel(zone.left * width), pixel(zone.right * width - self.gap));
        let (top, bottom) = (pixel(zone.top * height), pixel(zone.bottom * height - self.gap));
        Rect::from_edges(left, top, right, bottom).moved(self.area.x, self.area.y)
    }

    /// What the unit square stands for: each zone ends in a gap, which the last one has no use for.
    pub fn reach(&self) -> (f64, f64) {
        (f64::from(self.area.width) + self.gap, f64::from(self.area.height) + self.gap)
    }

    /// The least width and height of a zone.
    pub fn least(&self) -> (f64, f64) {
        let (width, height) = self.reach();
        let pixels = |logical: f64| (logical * self.scale).ceil() + self.gap;
        (pixels(SMALLEST_TILE.0) / width, pixels(SMALLEST_TILE.1) / height)
    }

    pub fn fits(&self, zones: &[Zone]) -> bool {
        let (width, height) = self.least();
        zones.iter().all(|zone| zone.width() >= width - 1e-9 && zone.height() >= height - 1e-9)
    }

    /// The zones for as many of `count` tiles as fit. There is always one.
    pub fn zones(&self, pattern: &Pattern, count: usize) -> Vec<Zone> {
        let mut zones = match pattern {
            Pattern::Drawn(zones) => zones.iter().copied().filter(|it| self.fits(&[*it])).collect(),
            _ => self.most_that_fit(pattern, count),
        };
        if zones.is_empty() {
            zones.push(Zone::WHOLE);
        }
        zones
    }

    fn most_that_fit(&self, pattern: &Pattern, count: usize) -> Vec<Zone> {
        // More tiles are never larger ones, so the limit can be found by halving.
        let (mut best, mut fitting, mut too_many, mut tried) = (Vec::new(), 0, count + 1, count);
        while tried > fitting {
            let mut zones = pattern.zones(tried);
            if self.is_portrait {
                zones.iter_mut().for_each(|zone| *zone = zone.turned());
            }
            match self.fits(&zones) {
                true => (best, fitting) = (zones, tried),
                false => too_many = tried,
            }
            tried = fitting.midpoint(too_many);
        }
        best
    }
}
