//! The built-in line drawings. They are a font of their own, kept from the shaper because they
//! would stand in for the private characters of other icon fonts.

use std::rc::Rc;

use deskhand_core::icon::{Bitmap, Symbol};
use rustc_hash::FxHashMap;
use swash::{
    FontRef,
    scale::{Render, ScaleContext, Source},
};

#[derive(Default)]
pub struct Symbols(FxHashMap<(char, u32), Rc<Bitmap>>);

impl Symbols {
    pub fn get(&mut self, symbol: Symbol, side: u32) -> Rc<Bitmap> {
        let character = symbol.unicode();
        let drawn = || {
            let mut pixels = vec![0; (side * side) as usize].into_boxed_slice();
            draw(character, side, &mut pixels);
            Rc::new(Bitmap { size: deskhand_desktop::Size::square(side), pixels, symbolic: true })
        };
        self.0.entry((character, side)).or_insert_with(drawn).clone()
    }
}

/// Each symbol fills the square that stands on the baseline.
fn draw(character: char, side: u32, pixels: &mut [u32]) -> Option<()> {
    let font = FontRef::from_index(lucide_icons::LUCIDE_FONT_BYTES, 0)?;
    let mut context = ScaleContext::new();
    let mut scaler = context.builder(font).size(side as f32).build();
    let image =
        Render::new(&[Source::Outline]).render(&mut scaler, font.charmap().map(character))?;
    let (place, side) = (image.placement, side as i32);
    for (at, coverage) in image.data.iter().enumerate() {
        let x = place.left + at as i32 % place.width as i32;
        let y = side - place.top + at as i32 / place.width as i32;
        if (0..side).contains(&x) && (0..side).contains(&y) {
            pixels[(y * side + x) as usize] = u32::from(*coverage) << 24;
        }
    }
    Some(())
}
