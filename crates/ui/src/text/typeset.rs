use std::{ops::Range, rc::Rc};

use deskhand_desktop::Rect;

use crate::paint::Glyph;

/// Text that is ready to paint, in device pixels from its top left corner.
#[derive(Default)]
pub struct Typeset {
    pub text: Rc<str>,
    pub width: f32,
    pub height: f32,
    pub glyphs: Vec<Placed>,
    /// Around all of the glyphs.
    pub inked: Rect,
    /// Some character is in no font.
    pub has_gaps: bool,
    /// Only text that can be edited has them.
    pub clusters: Vec<Cluster>,
}

pub struct Placed {
    pub glyph: Rc<Glyph>,
    pub x: i32,
    pub y: i32,
    /// In place of the text's colour.
    pub ink: Option<u32>,
}

impl Placed {
    pub fn bounds(&self) -> Rect {
        Rect { x: self.x, y: self.y, width: self.glyph.width, height: self.glyph.height }
    }
}

/// What the user sees as one character.
pub struct Cluster {
    pub bytes: Range<usize>,
    /// The side where reading enters it, which is the right one in Arabic or Hebrew.
    pub leading: f32,
    pub trailing: f32,
}

impl Typeset {
    /// Where a caret before this byte is drawn.
    pub fn caret_x(&self, byte: usize) -> f32 {
        let before = self.clusters.iter().find(|cluster| cluster.bytes.end == byte);
        let around = || self.clusters.iter().find(|cluster| cluster.bytes.contains(&byte));
        // Wrapping drops the blanks at the end of a line.
        let past =
            || self.clusters.last().filter(|last| last.bytes.end < byte).map(|it| it.trailing);
        before
            .map(|it| it.trailing)
            .or_else(|| around().map(|it| it.leading))
            .or_else(past)
            .unwrap_or(0.0)
    }

    /// The caret position nearest to `x`.
    pub fn byte_at(&self, x: f32) -> usize {
        let edges = self
            .clusters
            .iter()
            .flat_map(|it| [(it.bytes.start, it.leading), (it.bytes.end, it.trailing)]);
        let nearest = edges.min_by(|a, b| (a.1 - x).abs().total_cmp(&(b.1 - x).abs()));
        nearest.map_or(0, |(byte, _)| byte)
    }

    /// The stretches that `bytes` cover: several, where directions are mixed.
    pub fn spans(&self, bytes: Range<usize>) -> Vec<Range<f32>> {
        let covered = self.clusters.iter().filter(|it| bytes.contains(&it.bytes.start));
        let mut spans: Vec<_> =
            covered.map(|it| it.leading.min(it.trailing)..it.leading.max(it.trailing)).collect();
        spans.sort_by(|a, b| a.start.total_cmp(&b.start));
        spans.dedup_by(|next, span| {
            let touches = next.start <= span.end + 0.5;
            if touches {
                span.end = span.end.max(next.end);
            }
            touches
        });
        spans
    }
}
