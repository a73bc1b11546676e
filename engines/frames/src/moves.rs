//! What each window command makes of a frame.

use deskhand_desktop::{Direction, Rect, Size};

use crate::{Anchored, Stage, Tile, stage::pixel};

/// Of the canvas, for a nudge or a step in size.
const STEP: f64 = 0.05;
const SMALLEST_SHARE: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// Only these cycle.
    Half(Direction),
    Tile(Tile),
    AlmostMaximize,
    ReasonableSize,
    Center,
    MaximizeHeight,
    MaximizeWidth,
    /// Larger for 1, and smaller for -1.
    Grow(i32),
    Nudge(Direction),
    Custom(Anchored),
    /// To the next display, or for -1 the one before.
    Display(isize),
}

/// Which part of a frame stays put, along one axis, if the window takes another size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Start,
    Middle,
    End,
}

/// Where a window is to go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub frame: Rect,
    pub sides: [Side; 2],
    /// What it must not leave.
    pub bounds: Rect,
}

impl Side {
    /// How much of the room to spare lies before the window.
    pub(crate) fn share(self) -> f64 {
        [0.0, 0.5, 1.0][self as usize]
    }

    fn of_span([from, to]: [u8; 2]) -> Self {
        match (from, to) {
            (0, _) => Self::Start,
            (_, Tile::PARTS) => Self::End,
            _ => Self::Middle,
        }
    }
}

impl Aim {
    pub fn exactly(frame: Rect) -> Self {
        Self { frame, sides: [Side::Start; 2], bounds: frame }
    }

    /// For a window that has this size, and not the one asked for.
    pub fn for_size(self, Size { width, height }: Size) -> Rect {
        let offset = |side: Side, room: u32, size: u32| {
            (side.share() * (f64::from(room) - f64::from(size))) as i32
        };
        let (x, y) = (
            offset(self.sides[0], self.frame.width, width),
            offset(self.sides[1], self.frame.height, height),
        );
        Rect { width, height, ..self.frame }.moved(x, y).kept_in(self.bounds)
    }
}

impl Tile {
    /// So many twelfths, held against that side.
    pub fn against(side: Direction, parts: u8) -> Self {
        let span = if side.sign() < 0 { [0, parts] } else { [Self::PARTS - parts, Self::PARTS] };
        if side.is_horizontal() { Self(span, Self::WHOLE) } else { Self(Self::WHOLE, span) }
    }
}

impl Move {
    pub fn tile(self) -> Option<Tile> {
        match self {
            Self::Half(side) => Some(Tile::against(side, Tile::PARTS / 2)),
            Self::Tile(tile) => Some(tile),
            _ => None,
        }
    }

    /// For a window that has `frame`, and stays on this stage.
    pub fn aim(self, stage: Stage, frame: Rect) -> Aim {
        let canvas = stage.canvas();
        let part = |length: u32, share: f64| pixel(f64::from(length) * share).max(1) as u32;
        let share =
            |share| Size { width: part(canvas.width, share), height: part(canvas.height, share) };
        let centred = |size| (canvas.centred(size), [Side::Middle; 2]);
        let (frame, sides) = match self {
            Self::Half(side) => {
                return Self::Tile(Tile::against(side, Tile::PARTS / 2)).aim(stage, frame);
            }
            Self::Tile(tile) => (stage.tile(tile), [tile.0, tile.1].map(Side::of_span)),
            Self::Custom(anchored) => return anchored.aim(stage),
            Self::AlmostMaximize => centred(share(0.9)),
            Self::ReasonableSize => centred(share(0.6).min(stage.size(1025, 900))),
            Self::Center => centred(frame.size().min(canvas.size())),
            Self::MaximizeHeight => (Rect { height: canvas.height, ..frame }, [Side::Start; 2]),
            Self::MaximizeWidth => (Rect { width: canvas.width, ..frame }, [Side::Start; 2]),
            Self::Grow(sign) => {
                let floor = share(SMALLEST_SHARE).max(stage.size(200, 150));
                // Making it smaller never makes it larger.
                let side = |length: u32, room: u32, floor: u32| {
                    let step = 2 * part(room, STEP / 2.0) as i32;
                    length.saturating_add_signed(sign * step).max(floor.min(length)).min(room)
                };
                let size = Size {
                    width: side(frame.width, canvas.width, floor.width),
                    height: side(frame.height, canvas.height, floor.height),
                };
                (
                    Aim { frame, sides: [Side::Middle; 2], bounds: canvas }.for_size(size),
                    [Side::Middle; 2],
                )
            }
            Self::Nudge(way) => {
                let Size { width, height } = share(STEP);
                let (x, y) = if way.is_horizontal() { (width, 0) } else { (0, height) };
                (frame.moved(way.sign() * x as i32, way.sign() * y as i32), [Side::Start; 2])
            }
            Self::Display(_) => (frame, [Side::Middle; 2]),
        };
        let frame = Rect { width: frame.width.max(1), height: frame.height.max(1), ..frame };
        Aim { frame: frame.kept_in(canvas), sides, bounds: canvas }
    }
}
