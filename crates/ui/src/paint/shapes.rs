//! Rounded boxes and their shadows, a line of pixels at a time.

use std::ops::Range;

use deskhand_desktop::Rect;

use super::{
    Line,
    pixel::{self, opacity, over, scaled},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    pub rect: Rect,
    pub radius: f32,
}

impl Outline {
    fn radius(self) -> f32 {
        self.radius.min(self.rect.width.min(self.rect.height) as f32 / 2.0)
    }

    /// From the middle of a pixel to the outline; negative inside it.
    fn distance(self, x: i32, y: i32) -> f32 {
        let radius = self.radius();
        let past_straight = |at: i32, start: i32, length: u32| {
            let half = length as f32 / 2.0;
            ((at - start) as f32 + 0.5 - half).abs() - half + radius
        };
        let across = past_straight(x, self.rect.x, self.rect.width);
        let down = past_straight(y, self.rect.y, self.rect.height);
        let corner = across > 0.0 && down > 0.0;
        (if corner { (across * across + down * down).sqrt() } else { across.max(down) }) - radius
    }

    /// The columns of a line in which nothing changes from left to right, for something that is
    /// drawn up to `depth` inside the outline.
    fn even_columns(self, y: i32, depth: f32) -> Range<i32> {
        let corner = self.radius().max(depth).ceil() as i32;
        let beside_corner = y < self.rect.y + corner || y >= self.rect.bottom() - corner;
        let inset = if beside_corner { corner } else { depth.ceil() as i32 };
        self.rect.x + inset..self.rect.right() - inset
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plate {
    pub outline: Outline,
    pub fill: u32,
    pub border: u32,
    pub border_width: f32,
    /// It takes the place of what is under it, which is quicker than covering that.
    pub is_ground: bool,
}

impl Plate {
    pub fn paint(&self, line: Line<'_>) {
        let (y, even) = (line.y, self.outline.even_columns(line.y, self.border_width));
        let color = |x| {
            let inside = 0.5 - self.outline.distance(x, y);
            let (whole, within_border) = (opacity(inside), opacity(inside - self.border_width));
            over(scaled(self.border, whole - within_border), scaled(self.fill, whole))
        };
        shade(line, even, self.is_ground, color);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadow {
    /// Of what casts it. Nothing is drawn under that, since it may be translucent.
    pub outline: Outline,
    pub color: u32,
    pub blur: f32,
    /// How far it falls.
    pub drop: i32,
}

impl Shadow {
    pub fn bounds(&self) -> Rect {
        let (rect, reach) = (self.outline.rect, self.blur.ceil() as i32);
        let (top, bottom) = (rect.y + self.drop - reach, rect.bottom() + self.drop + reach);
        Rect::from_edges(rect.x - reach, top, rect.right() + reach, bottom)
    }

    pub fn paint(&self, line: Line<'_>) {
        let y = line.y;
        let color = |x| {
            let uncovered = (self.outline.distance(x, y) + 0.5).clamp(0.0, 1.0);
            let near = 0.5 - self.outline.distance(x, y - self.drop) / (2.0 * self.blur);
            let near = near.clamp(0.0, 1.0);
            scaled(self.color, opacity(near * near * (3.0 - 2.0 * near) * uncovered))
        };
        let beside = (self.outline.rect.y..self.outline.rect.bottom()).contains(&y);
        let even = self.outline.even_columns(y, if beside { 0.0 } else { self.blur });
        shade(line, even, false, color);
    }
}

/// Covers each pixel with its `color`, which is asked only once for all of the `even` columns.
fn shade(line: Line<'_>, even: Range<i32>, replace_even: bool, color: impl Fn(i32) -> u32) {
    let Line { pixels, x: left, opacity, .. } = line;
    let count = pixels.len();
    let index = |x: i32| ((x - left).max(0) as usize).min(count);
    let (start, end) = (index(even.start), index(even.end.max(even.start)));
    for at in (0..start).chain(end..count) {
        pixels[at] = over(scaled(color(left + at as i32), opacity), pixels[at]);
    }
    let middle = scaled(color(even.start.midpoint(even.end)), opacity);
    match replace_even {
        true => pixels[start..end].fill(middle),
        false => pixel::cover(&mut pixels[start..end], middle),
    }
}
