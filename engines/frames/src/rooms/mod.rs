//! Rooms: which windows are the members, where a layout puts them, and which layout they are in.

mod members;
mod patterns;

use deskhand_desktop::{Rect, Size};
use serde::{Deserialize, Serialize};

pub use self::members::{Candidate, Wanted, match_members};
use crate::{Stage, Tile, distance, stage::edge_distances};

/// In logical pixels: the least that any window gets, and what `auto` wants for those at the side.
const USABLE: (u32, u32) = (320, 240);
const COMFORTABLE: (u32, u32) = (480, 360);

/// How far off a window's edges may be, on average, for it to be in a named layout.
const NEARLY: u32 = 40;

/// How far off any edge may be for it to be on the grid. A terminal is short by a cell.
const ON_GRID: u32 = 24;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Auto,
    Focus,
    Stack,
    Columns,
    Grid,
    Custom,
    Saved,
}

impl Layout {
    const NAMED: [Self; 4] = [Self::Focus, Self::Stack, Self::Columns, Self::Grid];
}

/// A member that is open. The first is the main one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Member {
    pub least: Size,
    /// For [`Layout::Custom`].
    pub cell: Option<Tile>,
    /// For [`Layout::Saved`], as [`Stage::shares_of`] gives them.
    pub shares: Option<[f64; 4]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub frames: Vec<Rect>,
    /// If not, some windows overlap or are cramped.
    pub fits: bool,
    /// Its windows may overlap by design.
    pub is_free: bool,
}

pub struct Room<'a> {
    pub stage: Stage,
    pub members: &'a [Member],
    /// No member is missing.
    pub is_complete: bool,
}

impl Room<'_> {
    pub fn plan(&self, layout: Layout) -> Plan {
        let (plan, members) =
            (|frames, is_free| Plan { frames, fits: true, is_free }, self.members.iter());
        let stored: Option<Vec<_>> = match layout {
            Layout::Custom if self.is_complete => {
                members.map(|it| Some(self.stage.tile(it.cell?))).collect()
            }
            Layout::Saved => members.map(|it| Some(self.stage.frame_of(it.shares?))).collect(),
            Layout::Custom => None,
            Layout::Auto => return self.automatic(),
            named => {
                let candidates = patterns::candidates(named, self.stage, self.members);
                let best = candidates
                    .into_iter()
                    .min_by_key(|frames| self.spill(frames))
                    .unwrap_or_default();
                let (fits, canvas) = (self.spill(&best) == 0, self.stage.canvas());
                return Plan {
                    fits,
                    ..plan(
                        best.iter().map(|it| it.kept_in(canvas)).collect(),
                        named == Layout::Stack,
                    )
                };
            }
        };
        let fitting = stored.filter(|frames| self.spill(frames) == 0);
        fitting.map_or_else(|| self.automatic(), |frames| plan(frames, layout == Layout::Saved))
    }

    /// Those that fit and differ, to step through. `current` is always among them.
    pub fn choices(&self, current: Layout) -> Vec<Layout> {
        let mut distinct = vec![(current, self.plan(current))];
        for layout in
            [Layout::Auto].into_iter().chain(Layout::NAMED).chain([Layout::Custom, Layout::Saved])
        {
            let plan = self.plan(layout);
            if plan.fits && distinct.iter().all(|(_, other)| other.frames != plan.frames) {
                distinct.push((layout, plan));
            }
        }
        distinct.sort_by_key(|(layout, _)| *layout as u8);
        distinct.into_iter().map(|(layout, _)| layout).collect()
    }

    /// The layout that has the members at these frames, and what it needs to know of each.
    pub fn read(&self, frames: &[Rect]) -> (Layout, Vec<Member>) {
        let is_near = |(a, b): (&Rect, &Rect)| {
            edge_distances(*a, *b).map(u64::from).iter().sum::<u64>()
                <= (4 * self.stage.units(NEARLY)).into()
        };
        let named = Layout::NAMED
            .into_iter()
            .find(|it| self.plan(*it).frames.iter().zip(frames).all(is_near));
        if let Some(named) = named {
            return (named, vec![Member::default(); frames.len()]);
        }
        let cells: Option<Vec<_>> = frames.iter().map(|frame| self.cell_at(*frame)).collect();
        let overlap = |cells: &[Tile]| {
            let meet = |a: [u8; 2], b: [u8; 2]| a[0] < b[1] && b[0] < a[1];
            (0..cells.len()).any(|at| {
                cells[..at].iter().any(|it| meet(it.0, cells[at].0) && meet(it.1, cells[at].1))
            })
        };
        match cells.filter(|cells| self.is_complete && !overlap(cells)) {
            Some(cells) => (
                Layout::Custom,
                cells
                    .into_iter()
                    .map(|it| Member { cell: Some(it), ..Member::default() })
                    .collect(),
            ),
            None => {
                let canvas = self.stage.canvas();
                let inside = |frame: &Rect| {
                    Rect {
                        width: frame.width.min(canvas.width),
                        height: frame.height.min(canvas.height),
                        ..*frame
                    }
                    .kept_in(canvas)
                };
                let shares = frames.iter().map(|frame| {
                    self.stage.shares_of(inside(frame)).map(|it| (it * 1e6).round() / 1e6)
                });
                (
                    Layout::Saved,
                    shares.map(|it| Member { shares: Some(it), ..Member::default() }).collect(),
                )
            }
        }
    }

    fn cell_at(&self, frame: Rect) -> Option<Tile> {
        let [x, y, width, height] = self.stage.without_gap().shares_of(frame);
        let line = |share: f64| ((share * f64::from(Tile::PARTS)).round() as u8).min(Tile::PARTS);
        let cell = Tile([line(x), line(x + width)], [line(y), line(y + height)]);
        let is_cell = cell.0[0] < cell.0[1] && cell.1[0] < cell.1[1];
        Some(cell).filter(|cell| {
            is_cell && distance(self.stage.tile(*cell), frame) <= self.stage.units(ON_GRID)
        })
    }

    fn automatic(&self) -> Plan {
        let mut order = [Layout::Focus, Layout::Columns, Layout::Grid];
        if self.members.len() > 4 {
            order.reverse();
        }
        let roomy = self.stage.size(COMFORTABLE.0, COMFORTABLE.1);
        let is_good = |(layout, plan): &(Layout, Plan)| {
            let is_one_line = plan.frames.iter().all(|it| it.y == plan.frames[0].y);
            let is_roomy = plan.frames.iter().skip(1).all(|it| it.size().min(roomy) == roomy);
            plan.fits && is_roomy && (*layout != Layout::Columns || is_one_line)
        };
        let good = order.into_iter().map(|layout| (layout, self.plan(layout))).find(is_good);
        good.map_or_else(|| self.plan(Layout::Stack), |(_, plan)| plan)
    }

    /// The area that lies outside the canvas, and that windows lack. None, if the frames work.
    fn spill(&self, frames: &[Rect]) -> u64 {
        let (canvas, usable) = (self.stage.canvas(), self.stage.size(USABLE.0, USABLE.1));
        let each = frames.iter().zip(self.members).map(|(frame, member)| {
            let needed = Rect::from(frame.size().max(member.least).max(usable));
            needed.area() - frame.intersection(canvas).map_or(0, Rect::area)
        });
        each.fold(0, u64::saturating_add)
    }
}
