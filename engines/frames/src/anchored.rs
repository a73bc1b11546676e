//! A box of some size at one of nine places, as custom sizes and saved layouts have them.

use deskhand_desktop::Rect;

use crate::{Aim, Side, Stage, distance, stage::rounded};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position(pub [Side; 2]);

impl Position {
    pub const CENTER: Self = Self([Side::Middle; 2]);

    const NAMES: [&str; 9] = [
        "top-left",
        "top",
        "top-right",
        "left",
        "center",
        "right",
        "bottom-left",
        "bottom",
        "bottom-right",
    ];

    /// Line by line.
    pub fn all() -> impl Iterator<Item = Self> {
        const SIDES: [Side; 3] = [Side::Start, Side::Middle, Side::End];
        SIDES.into_iter().flat_map(|down| SIDES.map(|across| Self([across, down])))
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[3 * self.0[1] as usize + self.0[0] as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|it| it.name().eq_ignore_ascii_case(name.trim()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// Of the canvas.
    Share(f64),
    /// Logical ones.
    Pixels(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchored {
    /// Its width and height.
    pub extents: [Extent; 2],
    pub position: Position,
    /// In logical pixels.
    pub offset: [f64; 2],
}

impl Anchored {
    pub fn aim(self, stage: Stage) -> Aim {
        let canvas = stage.canvas();
        let edges = |axis: usize, start: i32, room: u32| {
            let (offset, room) = (self.offset[axis] * stage.scale, f64::from(room));
            let share = match self.extents[axis] {
                Extent::Share(share) => share,
                Extent::Pixels(pixels) => (pixels * stage.scale).round() / room,
            };
            let length =
                (if share.is_finite() { share.clamp(0.0, 1.0) } else { 1.0 } * room).max(1.0);
            let spare = (room - length).max(0.0);
            let before = self.position.0[axis].share() * spare
                + if offset.is_finite() { offset } else { 0.0 };
            let from = f64::from(start) + before.clamp(0.0, spare);
            (from, from + length)
        };
        let ((left, right), (top, bottom)) =
            (edges(0, canvas.x, canvas.width), edges(1, canvas.y, canvas.height));
        Aim { frame: rounded([left, top, right, bottom]), sides: self.position.0, bounds: canvas }
    }

    /// One that gives this frame back, if it lies in the canvas, and its shares, which are short enough
    /// to edit.
    pub fn of(frame: Rect, stage: Stage) -> (Self, [f64; 2]) {
        let (canvas, [.., width, height]) = (stage.canvas(), stage.shares_of(frame));
        let along = |before: f64, length: u32, room: u32| {
            let spare = f64::from(room.saturating_sub(length));
            let offsets = [Side::Middle, Side::Start, Side::End]
                .map(|side| (side, before - side.share() * spare));
            offsets
                .into_iter()
                .reduce(|best, it| if it.1.abs() < best.1.abs() { it } else { best })
                .unwrap_or(offsets[0])
        };
        let (across, x) =
            along(f64::from(frame.x) - f64::from(canvas.x), frame.width, canvas.width);
        let (down, y) =
            along(f64::from(frame.y) - f64::from(canvas.y), frame.height, canvas.height);
        let shares = [width, height].map(|share| (share.min(1.0) * 1e6).round() / 1e6);
        (
            Self {
                extents: shares.map(Extent::Share),
                position: Position([across, down]),
                offset: [x, y].map(|it| it / stage.scale),
            },
            shares,
        )
    }
}

/// For each target the position of a window, each used once. The nearest pairs are made first, so
/// windows that are in place stay there. `fits` is asked about a target and a window.
pub fn nearest_pairs(
    targets: &[Rect],
    windows: &[Rect],
    fits: impl Fn(usize, usize) -> bool,
) -> Vec<Option<usize>> {
    let all = (0..targets.len())
        .flat_map(|target| (0..windows.len()).map(move |window| (target, window)));
    let mut pairs = Vec::from_iter(all.filter(|(target, window)| fits(*target, *window)));
    pairs.sort_by_key(|&(target, window)| {
        let (a, b) = (targets[target].centre(), windows[window].centre());
        let squares = [a.x.abs_diff(b.x), a.y.abs_diff(b.y)].map(|it| u128::from(it).pow(2));
        (squares[0] + squares[1], distance(targets[target], windows[window]))
    });
    let mut chosen = vec![None; targets.len()];
    for (target, window) in pairs {
        if chosen[target].is_none() && !chosen.contains(&Some(window)) {
            chosen[target] = Some(window);
        }
    }
    chosen
}
