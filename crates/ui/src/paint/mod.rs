//! Turns a list of marks into pixels, touching only what differs from the list before.
//!
//! A palette is boxes, glyphs and icons on whole pixels. Copying those straight into the frame is
//! several times quicker than a general path renderer. All sizes here are device pixels.

pub mod pixel;
mod shapes;
mod sprite;

use deskhand_core::icon::Bitmap;
use deskhand_desktop::{Rect, Size};

pub use shapes::{Outline, Plate, Shadow};
pub use sprite::{Dots, Glyph, Same};

use crate::text::Typeset;

#[derive(PartialEq)]
pub struct Mark {
    pub shape: Shape,
    pub clip: Clip,
}

#[derive(PartialEq)]
pub enum Shape {
    Plate(Plate),
    Shadow(Shadow),
    Text { text: Same<Typeset>, x: i32, y: i32, ink: u32 },
    Image { bitmap: Same<Bitmap>, x: i32, y: i32, ink: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip {
    pub rect: Rect,
    /// Over how many lines a mark fades out towards the top and the bottom.
    pub fade: i32,
}

impl Clip {
    fn opacity(self, y: i32) -> u32 {
        let from_edge = (y - self.rect.y).min(self.rect.bottom() - 1 - y);
        let share = ((from_edge + 1) as f32 / (self.fade + 1) as f32).min(1.0);
        pixel::opacity(share * share)
    }
}

impl Mark {
    /// `None` if none of it can be seen.
    pub fn bounds(&self) -> Option<Rect> {
        let whole = match &self.shape {
            Shape::Plate(plate) => plate.outline.rect,
            Shape::Shadow(shadow) => shadow.bounds(),
            Shape::Text { text, x, y, .. } => moved(text.0.inked, *x, *y),
            Shape::Image { bitmap, x, y, .. } => moved(bitmap.0.size.into(), *x, *y),
        };
        whole.intersection(self.clip.rect)
    }
}

fn moved(rect: Rect, x: i32, y: i32) -> Rect {
    Rect { x: rect.x + x, y: rect.y + y, ..rect }
}

/// A run of pixels to draw on, and where it lies.
pub struct Line<'a> {
    pixels: &'a mut [u32],
    x: i32,
    y: i32,
    opacity: u32,
}

#[derive(Default)]
pub struct Picture {
    pub size: Size,
    pub pixels: Vec<u32>,
    pub marks: Vec<Mark>,
    blank: u32,
}

impl Picture {
    /// Shows `marks` on a sheet of `blank` pixels, and returns what changed.
    pub fn update(&mut self, size: Size, blank: u32, marks: Vec<Mark>) -> Vec<Rect> {
        let damage = if (size, blank) == (self.size, self.blank) {
            differences(&self.marks, &marks)
        } else {
            (self.size, self.blank) = (size, blank);
            self.pixels = vec![0; size.width as usize * size.height as usize];
            vec![size.into()]
        };
        let damage: Vec<_> =
            damage.into_iter().filter_map(|area| area.intersection(size.into())).collect();
        for area in &damage {
            let clip = Clip { rect: *area, fade: 0 };
            self.each_line(*area, clip, (0, 0), |line| line.pixels.fill(blank));
            marks.iter().for_each(|mark| self.paint(mark, *area));
        }
        self.marks = marks;
        damage
    }

    fn paint(&mut self, mark: &Mark, damage: Rect) {
        let Some(area) = mark.bounds().and_then(|bounds| bounds.intersection(damage)) else {
            return;
        };
        let clip = mark.clip;
        match &mark.shape {
            Shape::Plate(plate) => self.each_line(area, clip, (0, 0), |line| plate.paint(line)),
            Shape::Shadow(shadow) => self.each_line(area, clip, (0, 0), |line| shadow.paint(line)),
            Shape::Image { bitmap, x, y, ink } => {
                let paint = |line: Line<'_>| sprite::paint_bitmap(&bitmap.0, line, *ink);
                self.each_line(area, clip, (*x, *y), paint);
            }
            Shape::Text { text, x, y, ink } => {
                for placed in &text.0.glyphs {
                    let whole = moved(placed.bounds(), *x, *y);
                    let Some(part) = whole.intersection(area) else { continue };
                    let paint =
                        |line: Line<'_>| placed.glyph.paint(line, placed.ink.unwrap_or(*ink));
                    self.each_line(part, clip, (whole.x, whole.y), paint);
                }
            }
        }
    }

    /// Each line's position is counted from `origin`.
    fn each_line(&mut self, area: Rect, clip: Clip, origin: (i32, i32), paint: impl Fn(Line<'_>)) {
        for y in area.y..area.bottom() {
            let start = y as usize * self.size.width as usize + area.x as usize;
            let pixels = &mut self.pixels[start..start + area.width as usize];
            paint(Line { pixels, x: area.x - origin.0, y: y - origin.1, opacity: clip.opacity(y) });
        }
    }
}

/// Areas that do not overlap, and cover each mark that only one of the lists has.
fn differences(before: &[Mark], after: &[Mark]) -> Vec<Rect> {
    let mut changed = Vec::new();
    // Matching in order also catches marks that have only changed which lies on top.
    let mut rest = before;
    for mark in after {
        match rest.iter().position(|old| old == mark) {
            Some(at) => {
                changed.extend(&rest[..at]);
                rest = &rest[at + 1..];
            }
            None => changed.push(mark),
        }
    }
    changed.extend(rest);

    let mut areas: Vec<Rect> = Vec::new();
    for mut area in changed.into_iter().filter_map(Mark::bounds) {
        while let Some(at) = areas.iter().position(|other| other.intersection(area).is_some()) {
            area = area.union(areas.swap_remove(at));
        }
        areas.push(area);
    }
    areas
}
