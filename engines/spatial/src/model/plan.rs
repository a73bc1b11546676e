//! From the model to a place for each window.

use deskhand_desktop::{Direction, Point, Rect, WindowId};

use super::{Model, Row, RowAt, Tab, row::Sizes};
use crate::{Edge, Insets, Layout, Pattern, Zone, layout::Canvas};

/// Of the canvas, in either direction.
const LEAST_SHARE: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Tile(Rect),
    /// Shown with a frame of its own.
    Floating,
    Fullscreen,
    Parked,
    /// Left as it is.
    Minimized,
}

/// What a row's layout makes of its tiles.
#[derive(Clone, Debug)]
pub struct Tiling {
    /// Those that are in view, in the order of their zones. There may be more zones.
    pub windows: Vec<WindowId>,
    pub zones: Vec<Zone>,
    designed: Vec<Zone>,
    canvas: Canvas,
}

impl Tiling {
    pub fn frames(&self) -> impl Iterator<Item = (WindowId, Rect)> {
        self.windows
            .iter()
            .zip(&self.zones)
            .map(|(window, zone)| (*window, self.canvas.frame(*zone)))
    }

    /// Each gap that can be dragged, at least `width` wide.
    pub fn gaps(&self, width: u32) -> Vec<(Edge, Rect)> {
        let (gap, width) = (self.canvas.gap as i32, width.max(self.canvas.gap as u32));
        let lines =
            Edge::all(&self.zones).into_iter().filter(|(it, _)| it.zone < self.windows.len());
        let gaps = lines.map(|(edge, (from, to))| {
            let (zone, inset) = (self.zones[edge.zone], (gap - width as i32) / 2);
            if edge.side.is_horizontal() {
                let beside = self.canvas.frame(Zone { top: from, bottom: to, ..zone });
                (edge, Rect { x: beside.right() + inset, width, ..beside })
            } else {
                let beside = self.canvas.frame(Zone { left: from, right: to, ..zone });
                (edge, Rect { y: beside.bottom() + inset, height: width, ..beside })
            }
        });
        gaps.collect()
    }
}

impl Model {
    /// What the panels take of a screen now, in its units.
    pub fn insets(&self, screen: usize) -> Insets {
        let Insets { left, right, top } =
            if self.is_zen { Insets::default() } else { self.options.panels };
        let [left, right, top] = [left, right, top].map(|it| self.units(screen, it));
        Insets { left, right, top }
    }

    /// Logical pixels in a screen's own units.
    pub fn units(&self, screen: usize, logical: u32) -> u32 {
        (logical as f32 * self.screens[screen].monitor.scale).round() as u32
    }

    /// The work area, less the panels.
    pub fn room(&self, screen: usize) -> Rect {
        let (area, Insets { left, right, top }) =
            (self.screens[screen].monitor.work_area, self.insets(screen));
        let right = area.right() - right as i32;
        Rect::from_edges(area.x + left as i32, area.y + top as i32, right, area.bottom())
    }

    /// What a lone tile fills.
    pub fn area(&self, screen: usize) -> Rect {
        let area = self.room(screen).inset(self.units(screen, self.options.screen_gap) as i32);
        if area.is_empty() { self.screens[screen].monitor.work_area } else { area }
    }

    pub fn layout_of<'a>(&'a self, row: &'a Row) -> &'a Layout {
        row.room.as_ref().unwrap_or_else(|| self.options.layout_or_default(&row.layout))
    }

    pub fn tiling(&self, screen: usize, row: &Row) -> Tiling {
        let monitor = &self.screens[screen].monitor;
        let canvas = Canvas {
            area: self.area(screen),
            gap: self.units(screen, self.options.gap).into(),
            scale: monitor.scale.into(),
            is_portrait: monitor.frame.height > monitor.frame.width,
        };
        let pattern = &self.layout_of(row).pattern;
        let (anchor, count) = row.anchor_among_tiles();
        let wanted = if *pattern == Pattern::Split { count.min(row.columns) } else { count };
        let designed = canvas.zones(pattern, wanted);
        let shown = designed.len();
        let first = match pattern {
            Pattern::Split => row.first_in_view(shown),
            _ => (anchor / shown * shown).min(count.saturating_sub(shown)),
        };
        let resized =
            row.sizes.iter().find(|it| it.layout == row.layout && it.designed == designed);
        let resized = resized.map(|sizes| &sizes.zones).filter(|zones| canvas.fits(zones));
        Tiling {
            windows: row.tabs.iter().filter_map(Tab::tile).skip(first).take(shown).collect(),
            zones: resized.unwrap_or(&designed).clone(),
            designed,
            canvas,
        }
    }

    /// Calls `place` for each window in a row, with its screen.
    pub fn plan(&self, mut place: impl FnMut(usize, &Tab, Spot)) {
        for (at, screen) in self.screens.iter().enumerate() {
            for row in &screen.rows {
                let tiling = (row.id == screen.active).then(|| self.tiling(at, row));
                let mut frames = tiling.iter().flat_map(Tiling::frames).peekable();
                let in_front = tiling.as_ref().and_then(|_| row.tab(row.current()?)?.family());
                // Dialogs come just after their owner.
                let mut is_owner_parked = false;
                for tab in row.tabs.iter().filter(|tab| tab.window.is_some()) {
                    let frame = frames.next_if(|(window, _)| Some(*window) == tab.window);
                    let spot = match frame {
                        _ if tab.is_minimized => Spot::Minimized,
                        _ if tiling.is_none() || tab.owner.is_some() && is_owner_parked => {
                            Spot::Parked
                        }
                        _ if tab.is_fullscreen && tab.family() == in_front => Spot::Fullscreen,
                        // It would cover the window that is in use.
                        _ if tab.is_fullscreen && tab.owner.is_none() => Spot::Parked,
                        Some((_, frame)) => Spot::Tile(frame),
                        None if tab.is_floating => Spot::Floating,
                        None => Spot::Parked,
                    };
                    if tab.owner.is_none() {
                        is_owner_parked = spot == Spot::Parked;
                    }
                    place(at, tab, spot);
                }
            }
        }
    }

    /// Whether a fullscreen window is in front on that screen.
    pub fn is_covered(&self, screen: usize) -> bool {
        let row = self.screens[screen].active();
        let in_front = row.current().and_then(|window| row.tab(window)?.family());
        row.tabs
            .iter()
            .any(|tab| tab.is_fullscreen && !tab.is_minimized && tab.family() == in_front)
    }

    pub fn screen_at(&self, point: Point) -> Option<usize> {
        self.screens.iter().position(|screen| screen.monitor.frame.holds(point))
    }

    pub fn tile_at(&self, point: Point) -> Option<WindowId> {
        let screen = self.screen_at(point)?;
        let tiling = self.tiling(screen, self.screens[screen].active());
        tiling.frames().find(|(_, frame)| frame.holds(point)).map(|(window, _)| window)
    }

    /// `trailing` is right or down.
    pub(super) fn resize(&mut self, trailing: Direction, grows: bool) -> Option<()> {
        let at = self.here();
        let tiling = self.tiling(at.0, self.row(at));
        let focused = self.focused_tab()?.family()?;
        let zone = tiling.windows.iter().position(|window| *window == focused)?;
        let edge = Edge::resizing(&tiling.zones, zone, trailing)?;
        let sign = if grows { edge.side.sign() } else { -edge.side.sign() };
        let to = Edge::stepped(edge.position(&tiling.zones)?, sign);
        self.move_edge(at, tiling, edge, to)
    }

    pub(super) fn drag_edge(&mut self, at: RowAt, edge: Edge, pointer: Point) -> Option<()> {
        let tiling = self.tiling(at.0, self.row(at));
        let (Canvas { area, gap, .. }, (width, height)) = (tiling.canvas, tiling.canvas.reach());
        let (offset, reach) = match edge.side.is_horizontal() {
            true => (pointer.x - area.x, width),
            false => (pointer.y - area.y, height),
        };
        self.move_edge(at, tiling, edge, Edge::snapped((f64::from(offset) + gap / 2.0) / reach))
    }

    fn move_edge(&mut self, at: RowAt, tiling: Tiling, edge: Edge, to: f64) -> Option<()> {
        let Tiling { mut zones, designed, canvas, .. } = tiling;
        let (width, height) = canvas.least();
        edge.move_to(&mut zones, to, (width.max(LEAST_SHARE), height.max(LEAST_SHARE))).then(|| {
            let row = self.row_mut(at);
            row.sizes.retain(|sizes| sizes.layout != row.layout || sizes.designed != designed);
            row.sizes.push(Sizes { layout: row.layout.clone(), designed, zones });
        })
    }
}
