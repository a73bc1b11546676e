//! Emoji as pictures of their own. It can be made on any thread, and its fonts go with it.

use std::{cell::RefCell, path::PathBuf};

use deskhand_core::icon::Bitmap;
use deskhand_desktop::Rect;

use super::{Catalogue, Fit, Typesetter};
use crate::paint::{Clip, Dots, Mark, Picture, Same, Shape};

pub struct EmojiPainter {
    typesetter: RefCell<Typesetter>,
    /// The emoji font's file, if there is one.
    pub font: Option<PathBuf>,
}

impl EmojiPainter {
    /// Reads every font folder.
    pub fn find() -> Self {
        let (catalogue, font) = Catalogue::with_system_fonts().for_emoji();
        let mut typesetter = Typesetter::default();
        typesetter.use_system_fonts(catalogue);
        Self { typesetter: typesetter.into(), font }
    }

    /// `None` if the font is too old to have it as one picture.
    pub fn draw(&self, emoji: &str, side: u32) -> Option<Bitmap> {
        // An emoji is a quarter wider than its text size.
        let text = self.typesetter.borrow_mut().set(&emoji.into(), side as f32 * 0.8, Fit::Natural);
        let ([only], false) = (&text.glyphs[..], text.has_gaps) else { return None };
        let square = Rect { x: 0, y: 0, width: side, height: side };
        let (wanted, symbolic) =
            (square.centred(text.inked.size()), matches!(only.glyph.dots, Dots::Coverage(_)));
        let (x, y) = (wanted.x - text.inked.x, wanted.y - text.inked.y);
        let shape = Shape::Text { text: Same(text), x, y, ink: u32::MAX };
        let mut picture = Picture::default();
        picture.update(
            square.size(),
            0,
            vec![Mark { shape, clip: Clip { rect: square, fade: 0 } }],
        );
        Some(Bitmap { size: square.size(), pixels: picture.pixels.into(), symbolic })
    }
}
