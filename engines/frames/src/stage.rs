//! The part of a display that windows are placed in, and its tiles.

use deskhand_desktop::{Rect, Size};

/// From where to where a tile reaches across, and down, in twelfths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile(pub [u8; 2], pub [u8; 2]);

impl Tile {
    pub const PARTS: u8 = 12;
    pub const WHOLE: [u8; 2] = [0, Self::PARTS];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    /// Without panels and docks.
    pub area: Rect,
    pub gap: u32,
    /// Units to a logical pixel.
    pub scale: f64,
}

/// Halves go up, also below zero, so that a frame is the same wherever its display lies.
pub fn pixel(exact: f64) -> i32 {
    (exact + 0.5).floor() as i32
}

/// Each edge is rounded, and not the size, so that neighbours share a line.
pub fn rounded([left, top, right, bottom]: [f64; 4]) -> Rect {
    let frame = Rect::from_edges(pixel(left), pixel(top), pixel(right), pixel(bottom));
    Rect { width: frame.width.max(1), height: frame.height.max(1), ..frame }
}

/// How far each edge of one is from that of the other.
pub fn edge_distances(a: Rect, b: Rect) -> [u32; 4] {
    [(a.x, b.x), (a.y, b.y), (a.right(), b.right()), (a.bottom(), b.bottom())]
        .map(|(a, b)| a.abs_diff(b))
}

/// That of the edge that is furthest off.
pub fn distance(a: Rect, b: Rect) -> u32 {
    edge_distances(a, b).into_iter().fold(0, u32::max)
}

impl Stage {
    /// `gap` is in logical pixels, and may be anything.
    pub fn new(area: Rect, gap: f64, scale: f64) -> Self {
        let gap = if gap.is_finite() { (gap * scale).round() as u32 } else { 0 };
        Self { area, gap: gap.min(area.width.min(area.height) / 10), scale }
    }

    pub fn without_gap(self) -> Self {
        Self { gap: 0, ..self }
    }

    pub fn canvas(self) -> Rect {
        self.area.inset(self.gap as i32)
    }

    pub fn units(self, logical: u32) -> u32 {
        (f64::from(logical) * self.scale).round() as u32
    }

    pub fn size(self, width: u32, height: u32) -> Size {
        Size { width: self.units(width), height: self.units(height) }
    }

    pub fn tile(self, Tile(across, down): Tile) -> Rect {
        let gap = f64::from(self.gap);
        let edges = |[from, to]: [u8; 2], start: i32, length: u32| {
            let line = |part| {
                f64::from(start) + f64::from(length) * f64::from(part) / f64::from(Tile::PARTS)
            };
            let inset = |part| if Tile::WHOLE.contains(&part) { gap } else { gap / 2.0 };
            (line(from) + inset(from), line(to) - inset(to))
        };
        let (left, right) = edges(across, self.area.x, self.area.width);
        let (top, bottom) = edges(down, self.area.y, self.area.height);
        rounded([left, top, right, bottom])
    }

    /// The left, top, width and height of a frame as parts of the canvas.
    pub fn shares_of(self, frame: Rect) -> [f64; 4] {
        let canvas = self.canvas();
        let (width, height) = (f64::from(canvas.width.max(1)), f64::from(canvas.height.max(1)));
        let (x, y) =
            (f64::from(frame.x) - f64::from(canvas.x), f64::from(frame.y) - f64::from(canvas.y));
        [x / width, y / height, f64::from(frame.width) / width, f64::from(frame.height) / height]
    }

    pub fn frame_of(self, [x, y, width, height]: [f64; 4]) -> Rect {
        let canvas = self.canvas();
        let across = |share: f64| f64::from(canvas.x) + share * f64::from(canvas.width);
        let down = |share: f64| f64::from(canvas.y) + share * f64::from(canvas.height);
        rounded([across(x), down(y), across(x + width), down(y + height)])
    }
}
