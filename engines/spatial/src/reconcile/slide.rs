//! Tiles that come into view glide the last stretch, from the side that they were on.

use std::time::Duration;

use deskhand_desktop::{Direction, WindowId};

use crate::{Model, RowId};

const LENGTH: Duration = Duration::from_millis(200);
const STEP: Duration = Duration::from_millis(16);
/// A desktop that takes longer over a step would only stutter.
const READY_WITHIN: Duration = Duration::from_millis(80);
/// In logical pixels. Under half the smallest tile, so that none counts as being on another display.
const DISTANCE: u32 = 32;

#[derive(Default)]
pub struct Slider {
    /// The focused screen, its row, and the tile that the layout keeps in view.
    view: Option<(usize, RowId, Option<WindowId>)>,
    row_index: usize,
    slide: Option<Slide>,
}

struct Slide {
    from: Direction,
    distance: u32,
    windows: Vec<WindowId>,
    started: Duration,
    /// When the windows were last sent on.
    stepped: Duration,
    next_step: Duration,
}

impl Slider {
    pub fn next_step(&self) -> Option<Duration> {
        self.slide.as_ref().map(|slide| slide.next_step)
    }

    /// Says whether a slide starts now.
    pub fn advance(&mut self, model: &Model, is_busy: bool, now: Duration) -> bool {
        let (screen, row) = (model.focus.screen, model.screen().active());
        let before = self.view.replace((screen, row.id, row.current()));
        let index_before = std::mem::replace(&mut self.row_index, model.screen().active_index());
        let from = before.filter(|it| model.options.slides && it.0 == screen).and_then(
            |(_, id, window)| {
                let position = |window| row.tabs.iter().position(|tab| tab.window == window);
                if id != row.id {
                    let index = model.screen().rows.iter().position(|row| row.id == id);
                    let is_above = index.unwrap_or(index_before) <= self.row_index;
                    return Some(if is_above { Direction::Down } else { Direction::Up });
                }
                let (was, is) = (position(window)?, position(row.current())?);
                (was != is).then_some(if was < is { Direction::Right } else { Direction::Left })
            },
        );
        if let Some(from) = from {
            let (distance, windows, next_step) =
                (model.units(screen, DISTANCE), Vec::new(), now + STEP);
            self.slide =
                Some(Slide { from, distance, windows, started: now, stepped: now, next_step });
            return true;
        }
        self.slide
            .take_if(|slide| now >= slide.started + LENGTH || now > slide.stepped + READY_WITHIN);
        if let Some(slide) = self.slide.as_mut().filter(|slide| now >= slide.next_step) {
            slide.next_step = now + STEP;
            slide.stepped = if is_busy { slide.stepped } else { now };
        }
        false
    }

    pub fn take_along(&mut self, window: WindowId) {
        self.slide.iter_mut().for_each(|slide| slide.windows.push(window));
    }

    pub fn drop_if_empty(&mut self) {
        self.slide.take_if(|slide| slide.windows.is_empty());
    }

    /// How far the window is from its place, if it is sliding.
    pub fn offset(&self, window: WindowId) -> Option<(i32, i32)> {
        let slide = self.slide.as_ref().filter(|slide| slide.windows.contains(&window))?;
        let left = 1.0 - (slide.stepped - slide.started).div_duration_f32(LENGTH);
        let offset = (slide.distance as f32 * left.powi(3)) as i32 * slide.from.sign();
        Some(if slide.from.is_horizontal() { (offset, 0) } else { (0, offset) })
    }
}
