//! From a string to glyphs that are ready to paint. All sizes here are device pixels.

mod fonts;
mod symbols;
mod typeset;

use std::{panic::AssertUnwindSafe, rc::Rc};

use cosmic_text::{
    Align, Attrs, Buffer, CacheKey, Ellipsize, EllipsizeHeightLimit, Family, FeatureTag,
    FontSystem, LayoutRun, Metrics, Shaping, SwashCache, SwashContent, SwashImage, Wrap,
};
use deskhand_desktop::Rect;
use rustc_hash::FxHashMap;
use unicode_properties::{EmojiStatus, UnicodeEmoji};
use unicode_segmentation::UnicodeSegmentation;

pub use fonts::Catalogue;
pub use symbols::Symbols;
pub use typeset::Typeset;

use crate::paint::{Dots, Glyph, pixel};
use typeset::{Cluster, Placed};

/// Past these the caches start again. A few screens of rows fit.
const MAX_TEXTS: usize = 512;
const MAX_GLYPHS: usize = 3000;

const LINE_HEIGHT: f32 = 1.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fit {
    /// One line, however long.
    Natural,
    /// As `Natural`, with the places where a caret can stand.
    Editable,
    /// Wrapped to `width`, and ended with an ellipsis if it has more lines.
    Within { width: u32, lines: usize },
}

/// A glyph's pixels, and their corner from the pen.
type Drawn = Option<(Rc<Glyph>, i32, i32)>;

pub struct Typesetter {
    catalogue: Catalogue,
    fonts: FontSystem,
    rasteriser: SwashCache,
    texts: FxHashMap<(Rc<str>, u32, Fit), Rc<Typeset>>,
    glyphs: FxHashMap<CacheKey, Drawn>,
    has_system_fonts: bool,
    /// Since the last [`Self::release`], text has needed more than the built-in font.
    fell_back: bool,
    pub symbols: Symbols,
}

impl Default for Typesetter {
    fn default() -> Self {
        let catalogue = Catalogue::built_in();
        Self {
            fonts: catalogue.open(),
            catalogue,
            rasteriser: SwashCache::new(),
            texts: FxHashMap::default(),
            glyphs: FxHashMap::default(),
            has_system_fonts: false,
            fell_back: false,
            symbols: Symbols::default(),
        }
    }
}

impl Typesetter {
    /// Some text was drawn with gaps, which [`Self::use_system_fonts`] would fill.
    pub fn lacks_fonts(&self) -> bool {
        self.fell_back && !self.has_system_fonts
    }

    pub fn use_system_fonts(&mut self, catalogue: Catalogue) {
        *self =
            Self { fonts: catalogue.open(), catalogue, has_system_fonts: true, ..Self::default() };
    }

    pub fn holds_system_fonts(&self) -> bool {
        self.fell_back && self.has_system_fonts
    }

    /// Unmaps the system's fonts: looking for one missing glyph opens them all.
    pub fn release(&mut self) {
        if self.has_system_fonts && std::mem::take(&mut self.fell_back) {
            self.fonts = self.catalogue.open();
            self.rasteriser = SwashCache::new();
        }
    }

    pub fn set(&mut self, text: &Rc<str>, size: f32, fit: Fit) -> Rc<Typeset> {
        let key = (text.clone(), size.to_bits(), fit);
        if let Some(known) = self.texts.get(&key) {
            return known.clone();
        }
        if self.texts.len() >= MAX_TEXTS {
            self.texts.clear();
        }
        if self.glyphs.len() >= MAX_GLYPHS {
            self.glyphs.clear();
        }
        // A damaged font can trip the libraries that read it, and costs only this text.
        let shaped = std::panic::catch_unwind(AssertUnwindSafe(|| self.shape(text, size, fit)));
        let typeset = Rc::new(shaped.unwrap_or_else(|_| {
            self.fonts = self.catalogue.open();
            Typeset::default()
        }));
        self.texts.insert(key, typeset.clone());
        typeset
    }

    fn shape(&mut self, text: &Rc<str>, size: f32, fit: Fit) -> Typeset {
        let line_height = (size * LINE_HEIGHT).round().max(1.0);
        let buffer = self.lay_out(text, Metrics::new(size, line_height), fit);
        // Fixed by our own font, so that a word in another script does not move the line.
        let baseline = ((line_height + size * fonts::CAP_HEIGHT) / 2.0).round();
        let built_in = self.fonts.db().faces().next().map(|face| face.id);

        let mut typeset = Typeset { text: text.clone(), height: line_height, ..Typeset::default() };
        for run in buffer.layout_runs() {
            typeset.width = typeset.width.max(run.line_w);
            typeset.height = run.line_top + line_height;
            for glyph in run.glyphs {
                self.fell_back |= glyph.glyph_id == 0 || Some(glyph.font_id) != built_in;
                // The box for a missing glyph would only flash until the other fonts are in.
                if glyph.glyph_id == 0 && !self.has_system_fonts {
                    continue;
                }
                let pen = glyph.physical((0.0, run.line_top + baseline), 1.0);
                if let Some((glyph, x, y)) = self.glyph(pen.cache_key) {
                    typeset.glyphs.push(Placed { glyph, x: pen.x + x, y: pen.y + y });
                }
            }
            if fit == Fit::Editable {
                typeset.clusters = clusters(&run);
            }
        }
        let each = typeset.glyphs.iter().map(Placed::bounds);
        typeset.inked = each.reduce(Rect::union).unwrap_or_default();
        typeset
    }

    fn lay_out(&mut self, text: &str, metrics: Metrics, fit: Fit) -> Buffer {
        let mut buffer = Buffer::new_empty(metrics);
        buffer.set_wrap(Wrap::None);
        if let Fit::Within { width, lines } = fit {
            buffer.set_size(Some(width as f32), None);
            buffer.set_wrap(if lines > 1 { Wrap::WordOrGlyph } else { Wrap::None });
            buffer.set_ellipsize(Ellipsize::End(EllipsizeHeightLimit::Lines(lines)));
        }
        let mut plain = Attrs::new().family(Family::Name(fonts::FAMILY));
        if text.is_ascii() {
            // Inter would draw `->` as an arrow and `3x9` with a times sign, and looks for both
            // at every letter.
            plain.font_features.disable(FeatureTag::CONTEXTUAL_ALTERNATES);
            buffer.set_text(text, &plain, Shaping::Advanced, Some(Align::Left));
        } else {
            // Text fonts have many emoji in black and white, and would be asked first.
            let family = self.catalogue.emoji_family.as_deref().unwrap_or(fonts::FAMILY);
            let emoji = Attrs::new().family(Family::Name(family));
            let spans = text.graphemes(true).map(|cluster| {
                self.fell_back |= is_emoji(cluster);
                (cluster, if is_emoji(cluster) { emoji.clone() } else { plain.clone() })
            });
            buffer.set_rich_text(spans, &plain, Shaping::Advanced, Some(Align::Left));
        }
        buffer.shape_until_scroll(&mut self.fonts, false);
        buffer
    }

    fn glyph(&mut self, key: CacheKey) -> Drawn {
        let draw = || self.rasteriser.get_image_uncached(&mut self.fonts, key).and_then(to_glyph);
        self.glyphs.entry(key).or_insert_with(draw).clone()
    }
}

fn is_emoji(cluster: &str) -> bool {
    use EmojiStatus::*;
    cluster.chars().any(|character| {
        let pictured = matches!(
            character.emoji_status(),
            EmojiPresentation
                | EmojiPresentationAndModifierBase
                | EmojiPresentationAndEmojiComponent
        );
        pictured || character == '\u{fe0f}'
    })
}

fn to_glyph(image: SwashImage) -> Drawn {
    let place = image.placement;
    let count = place.width as usize * place.height as usize;
    let dots = match image.content {
        SwashContent::Mask if image.data.len() == count => Dots::Coverage(image.data.into()),
        SwashContent::Color if image.data.len() == count * 4 => {
            Dots::Colors(image.data.as_chunks().0.iter().copied().map(pixel::from_rgba).collect())
        }
        _ => return None,
    };
    let glyph = Glyph { width: place.width, height: place.height, dots };
    (count > 0).then(|| (Rc::new(glyph), place.left, -place.top))
}

/// A ligature's width is shared out among its letters, and a letter's marks join it.
fn clusters(run: &LayoutRun<'_>) -> Vec<Cluster> {
    let mut clusters = Vec::new();
    for glyphs in run.glyphs.chunk_by(|a, b| a.start == b.start) {
        let first = &glyphs[0];
        let left = glyphs.iter().map(|glyph| glyph.x).fold(first.x, f32::min);
        let width: f32 = glyphs.iter().map(|glyph| glyph.w).sum();
        let letters = run.text.get(first.start..first.end).unwrap_or_default();
        let share = width / letters.graphemes(true).count().max(1) as f32;
        let (edge, step) =
            if first.level.is_rtl() { (left + width, -share) } else { (left, share) };
        for (nth, (offset, letter)) in letters.grapheme_indices(true).enumerate() {
            let (start, leading) = (first.start + offset, edge + step * nth as f32);
            let bytes = start..start + letter.len();
            clusters.push(Cluster { bytes, leading, trailing: leading + step });
        }
    }
    clusters
}

/// `text` with a space for each character that would break the line or could not be seen.
pub fn on_one_line(text: impl Iterator<Item = char>) -> String {
    let breaks =
        |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
    text.map(|character| if breaks(character) { ' ' } else { character }).collect()
}
