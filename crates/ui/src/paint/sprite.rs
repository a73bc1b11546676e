//! Ready-made pixels: glyphs and icons.

use std::rc::Rc;

use deskhand_core::icon::Bitmap;

use super::{
    Line,
    pixel::{over, scaled},
};

pub struct Glyph {
    pub width: u32,
    pub height: u32,
    pub dots: Dots,
}

pub enum Dots {
    /// How much ink each pixel takes.
    Coverage(Box<[u8]>),
    Colors(Box<[u32]>),
}

impl Glyph {
    /// `line` counts from the glyph's own corner.
    pub fn paint(&self, line: Line<'_>, ink: u32) {
        let start = line.y as usize * self.width as usize + line.x as usize;
        match &self.dots {
            Dots::Coverage(dots) => {
                let ink = scaled(ink, line.opacity);
                line.blend(&dots[start..], |dot| scaled(ink, dot.into()));
            }
            Dots::Colors(dots) => {
                let opacity = line.opacity;
                line.blend(&dots[start..], |dot| scaled(dot, opacity));
            }
        }
    }
}

/// `line` counts from the bitmap's own corner.
pub fn paint_bitmap(bitmap: &Bitmap, line: Line<'_>, ink: u32) {
    let start = line.y as usize * bitmap.size.width as usize + line.x as usize;
    let opacity = line.opacity;
    line.blend(bitmap.pixels.get(start..).unwrap_or_default(), |dot| {
        scaled(if bitmap.symbolic { scaled(ink, dot >> 24) } else { dot }, opacity)
    });
}

impl Line<'_> {
    fn blend<T: Copy>(self, dots: &[T], color: impl Fn(T) -> u32) {
        for (below, dot) in self.pixels.iter_mut().zip(dots) {
            *below = over(color(*dot), *below);
        }
    }
}

/// Equal only to itself, so that comparing two frames never looks at pixels.
pub struct Same<T>(pub Rc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
