//! From a string to glyphs that are ready to paint. All sizes here are device pixels.

mod emoji;
mod flow;
mod fonts;
mod symbols;
mod typeset;

use std::{panic::AssertUnwindSafe, rc::Rc};

use cosmic_text::{
    Align, Attrs, Buffer, CacheKey, Ellipsize, EllipsizeHeightLimit, Family, FeatureTag,
    FontSystem, LayoutRun, Metrics, Shaping, SwashCache, SwashContent, SwashImage, Wrap,
};
use deskhand_core::preview::Ink;
use deskhand_desktop::Rect;
use rustc_hash::FxHashMap;
use unicode_properties::{EmojiStatus, UnicodeEmoji};
use unicode_segmentation::UnicodeSegmentation;

pub use emoji::EmojiPainter;
pub use flow::{Flow, Line};
pub use fonts::Catalogue;
pub use symbols::Symbols;
pub use typeset::Typeset;

use crate::paint::{Dots, Glyph, pixel};
use flow::Paragraph;
use typeset::{Cluster, Placed};

/// Past these the caches start again. A few screens of rows fit.
const MAX_TEXTS: usize = 512;
const MAX_PARAGRAPHS: usize = 96;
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

/// The lines of a paragraph, each with the byte that it starts at.
type Wrapped = Rc<[(usize, Rc<Typeset>)]>;

pub fn line_height(size: f32) -> f32 {
    (size * LINE_HEIGHT).round().max(1.0)
}

pub struct Typesetter {
    catalogue: Catalogue,
    fonts: FontSystem,
    rasteriser: SwashCache,
    texts: FxHashMap<(Rc<str>, u32, Fit), Rc<Typeset>>,
    paragraphs: FxHashMap<Paragraph, Wrapped>,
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
            paragraphs: FxHashMap::default(),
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
        self.paragraphs = FxHashMap::default();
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
        let typeset = Rc::new(self.guarded(|this| this.shape(text, size, fit)));
        self.texts.insert(key, typeset.clone());
        typeset
    }

    fn wrap(&mut self, paragraph: Paragraph) -> Wrapped {
        if let Some(known) = self.paragraphs.get(&paragraph) {
            return known.clone();
        }
        if self.paragraphs.len() >= MAX_PARAGRAPHS {
            self.paragraphs.clear();
        }
        let lines = self.guarded(|this| this.shape_lines(&paragraph));
        self.paragraphs.entry(paragraph).or_insert(lines).clone()
    }

    /// A damaged font can trip the libraries that read it, and costs only this text.
    fn guarded<T: Default>(&mut self, shape: impl FnOnce(&mut Self) -> T) -> T {
        if self.glyphs.len() >= MAX_GLYPHS {
            self.glyphs.clear();
        }
        std::panic::catch_unwind(AssertUnwindSafe(|| shape(self))).unwrap_or_else(|_| {
            self.fonts = self.catalogue.open();
            T::default()
        })
    }

    fn shape(&mut self, text: &Rc<str>, size: f32, fit: Fit) -> Typeset {
        let mut buffer = Buffer::new_empty(Metrics::new(size, line_height(size)));
        buffer.set_wrap(Wrap::None);
        if let Fit::Within { width, lines } = fit {
            buffer.set_size(Some(width as f32), None);
            buffer.set_wrap(if lines > 1 { Wrap::WordOrGlyph } else { Wrap::None });
            buffer.set_ellipsize(Ellipsize::End(EllipsizeHeightLimit::Lines(lines)));
        }
        self.lay_out(&mut buffer, text, false);
        let mut typeset =
            Typeset { text: text.clone(), height: line_height(size), ..Typeset::default() };
        for run in buffer.layout_runs() {
            self.add_line(&mut typeset, &run, run.line_top, size, &[]);
            if fit == Fit::Editable {
                typeset.clusters = clusters(&run);
            }
        }
        typeset
    }

    fn shape_lines(&mut self, paragraph: &Paragraph) -> Wrapped {
        let size = f32::from_bits(paragraph.size_bits);
        let mut buffer = Buffer::new_empty(Metrics::new(size, line_height(size)));
        buffer.set_size(Some(paragraph.width as f32), None);
        buffer.set_wrap(Wrap::WordOrGlyph);
        self.lay_out(&mut buffer, &paragraph.text, paragraph.is_monospaced);
        let mut lines: Vec<(usize, Rc<Typeset>)> = Vec::new();
        for run in buffer.layout_runs() {
            let start = run.glyphs.iter().map(|glyph| glyph.start).min().unwrap_or(0);
            if lines.last().is_none_or(|(last, _)| start > *last) {
                let mut typeset = Typeset { clusters: clusters(&run), ..Typeset::default() };
                self.add_line(&mut typeset, &run, 0.0, size, &paragraph.inks);
                lines.push((if lines.is_empty() { 0 } else { start }, typeset.into()));
            }
        }
        lines.into()
    }

    fn add_line(
        &mut self,
        typeset: &mut Typeset,
        run: &LayoutRun<'_>,
        top: f32,
        size: f32,
        inks: &[Ink],
    ) {
        // Fixed by our own font, so that a word in another script does not move the line.
        let baseline = ((line_height(size) + size * fonts::CAP_HEIGHT) / 2.0).round();
        let built_in = self.fonts.db().faces().next().map(|face| face.id);
        typeset.width = typeset.width.max(run.line_w);
        typeset.height = top + line_height(size);
        for glyph in run.glyphs {
            typeset.has_gaps |= glyph.glyph_id == 0;
            self.fell_back |= glyph.glyph_id == 0 || Some(glyph.font_id) != built_in;
            // The box for a missing glyph would only flash until the other fonts are in.
            if glyph.glyph_id == 0 && !self.has_system_fonts {
                continue;
            }
            let pen = glyph.physical((0.0, top + baseline), 1.0);
            let ink = inks.iter().find(|(bytes, _)| bytes.contains(&glyph.start));
            let ink =
                ink.map(|(_, [red, green, blue])| pixel::from_rgba([*red, *green, *blue, 255]));
            if let Some((glyph, x, y)) = self.glyph(pen.cache_key) {
                typeset.glyphs.push(Placed { glyph, x: pen.x + x, y: pen.y + y, ink });
            }
        }
        let each = typeset.glyphs.iter().map(Placed::bounds);
        typeset.inked = each.reduce(Rect::union).unwrap_or_default();
    }

    fn lay_out(&mut self, buffer: &mut Buffer, text: &str, is_monospaced: bool) {
        self.fell_back |= is_monospaced;
        let family = self.catalogue.monospaced_family.as_deref().filter(|_| is_monospaced);
        let mut plain = Attrs::new().family(Family::Name(family.unwrap_or(fonts::FAMILY)));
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
    text.map(|character| if breaks_line(character) { ' ' } else { character }).collect()
}

fn breaks_line(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}
