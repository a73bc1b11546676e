use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    pub fn name(self) -> &'static str {
        ["left", "right", "up", "down"][self as usize]
    }

    pub fn is_horizontal(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    /// 1 for right and down, else -1.
    pub fn sign(self) -> i32 {
        if matches!(self, Self::Right | Self::Down) { 1 } else { -1 }
    }

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

/// A size in device pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub fn square(side: u32) -> Self {
        Self { width: side, height: side }
    }

    /// Along each axis.
    pub fn min(self, other: Self) -> Self {
        Self { width: self.width.min(other.width), height: self.height.min(other.height) }
    }

    pub fn max(self, other: Self) -> Self {
        Self { width: self.width.max(other.width), height: self.height.max(other.height) }
    }
}

/// A rectangle in device pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    /// Empty when an edge lies past its opposite.
    pub fn from_edges(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        let span = |from: i32, to: i32| to.saturating_sub(from).max(0) as u32;
        Self { x: left, y: top, width: span(left, right), height: span(top, bottom) }
    }

    pub fn right(self) -> i32 {
        self.x.saturating_add_unsigned(self.width)
    }

    pub fn bottom(self) -> i32 {
        self.y.saturating_add_unsigned(self.height)
    }

    pub fn size(self) -> Size {
        Size { width: self.width, height: self.height }
    }

    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub fn centre(self) -> Point {
        Point { x: self.x.midpoint(self.right()), y: self.y.midpoint(self.bottom()) }
    }

    pub fn moved(self, x: i32, y: i32) -> Self {
        Self { x: self.x.saturating_add(x), y: self.y.saturating_add(y), ..self }
    }

    /// Smaller by `by` on each side.
    pub fn inset(self, by: i32) -> Self {
        Self::from_edges(self.x + by, self.y + by, self.right() - by, self.bottom() - by)
    }

    /// A rectangle of that size in its middle. One that is too large keeps the left or top edge.
    pub fn centred(self, Size { width, height }: Size) -> Self {
        let spare = |room: u32, size| (room.saturating_sub(size) / 2) as i32;
        Self { width, height, ..self }.moved(spare(self.width, width), spare(self.height, height))
    }

    /// Slid into `room` without resizing. One that is too large keeps the left or top edge.
    pub fn kept_in(self, room: Self) -> Self {
        let x = self.x.min(room.right().saturating_sub_unsigned(self.width)).max(room.x);
        let y = self.y.min(room.bottom().saturating_sub_unsigned(self.height)).max(room.y);
        Self { x, y, ..self }
    }

    pub fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    pub fn contains(self, x: i32, y: i32) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    pub fn holds(self, Point { x, y }: Point) -> bool {
        self.contains(x, y)
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self::from_edges(
            self.x.max(other.x),
            self.y.max(other.y),
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        );
        (!shared.is_empty()).then_some(shared)
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::from_edges(
            self.x.min(other.x),
            self.y.min(other.y),
            self.right().max(other.right()),
            self.bottom().max(other.bottom()),
        )
    }
}

impl From<Size> for Rect {
    fn from(Size { width, height }: Size) -> Self {
        Self { x: 0, y: 0, width, height }
    }
}
