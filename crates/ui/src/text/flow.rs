//! Long text as wrapped lines. Only the paragraphs that are asked about are laid out.

use std::{cell::RefCell, ops::Range, rc::Rc};

use deskhand_core::preview::{Ink, Passage};

use super::{Typeset, Typesetter};

/// A longer paragraph is laid out in pieces of about this many bytes, each on new lines.
const PIECE: usize = 1200;

/// How text is wrapped in one place. Sizes are device pixels.
#[derive(Clone)]
pub struct Flow {
    pub typesetter: Rc<RefCell<Typesetter>>,
    pub size: f32,
    pub width: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Paragraph {
    pub text: String,
    pub inks: Vec<Ink>,
    pub is_monospaced: bool,
    pub size_bits: u32,
    pub width: u32,
}

#[derive(Clone)]
pub struct Line {
    /// Up to the start of the next line.
    pub bytes: Range<usize>,
    /// Where the typeset's own bytes are counted from.
    pub origin: usize,
    pub typeset: Rc<Typeset>,
}

impl Line {
    pub fn caret_x(&self, byte: usize) -> f32 {
        self.typeset.caret_x(byte.saturating_sub(self.origin))
    }

    /// The caret position nearest to `x` that is still on this line.
    pub fn byte_at(&self, x: f32) -> usize {
        (self.origin + self.typeset.byte_at(x)).clamp(self.bytes.start, self.bytes.end - 1)
    }
}

impl Flow {
    /// The text is taken to end in a line break, so that its end is on a line too.
    pub fn line_at(&self, passage: &Passage, byte: usize) -> Line {
        let byte = byte.min(passage.text.len());
        let (piece, next) = piece_at(&passage.text, byte);
        let lines = self.typesetter.borrow_mut().wrap(self.paragraph(passage, piece.clone()));
        let at = lines.partition_point(|(start, _)| piece.start + start <= byte).max(1) - 1;
        let (start, typeset) = lines.get(at).cloned().unwrap_or_default();
        let end = lines.get(at + 1).map_or(next, |(start, _)| piece.start + start);
        Line { bytes: piece.start + start..end, origin: piece.start, typeset }
    }

    pub fn below(&self, passage: &Passage, line: &Line) -> Option<Line> {
        (line.bytes.end <= passage.text.len()).then(|| self.line_at(passage, line.bytes.end))
    }

    pub fn above(&self, passage: &Passage, line: &Line) -> Option<Line> {
        Some(self.line_at(passage, line.bytes.start.checked_sub(1)?))
    }

    /// So many lines down, or up, as far as there are any.
    pub fn step(&self, passage: &Passage, from: Line, lines: isize) -> Line {
        let next = if lines < 0 { Self::above } else { Self::below };
        let all = std::iter::successors(Some(from.clone()), |line| next(self, passage, line));
        all.take(lines.unsigned_abs() + 1).last().unwrap_or(from)
    }

    fn paragraph(&self, passage: &Passage, piece: Range<usize>) -> Paragraph {
        // Byte for byte, so that positions hold.
        let mut text = String::with_capacity(piece.len());
        for character in passage.text[piece.clone()].chars() {
            match character != '\t' && super::breaks_line(character) {
                true => text.extend(std::iter::repeat_n(' ', character.len_utf8())),
                false => text.push(character),
            }
        }
        let inks = &passage.inks[passage.inks.partition_point(|it| it.0.end <= piece.start)..];
        let inks = inks.iter().take_while(|it| it.0.start < piece.end).map(|(bytes, color)| {
            (bytes.start.saturating_sub(piece.start)..bytes.end - piece.start, *color)
        });
        let (size_bits, width) = (self.size.to_bits(), self.width);
        Paragraph { text, inks: inks.collect(), is_monospaced: passage.is_output, size_bits, width }
    }
}

/// The piece that holds `byte`, and where the next one starts.
fn piece_at(text: &str, byte: usize) -> (Range<usize>, usize) {
    let bytes = text.as_bytes();
    let start = memchr::memrchr(b'\n', &bytes[..byte]).map_or(0, |at| at + 1);
    let end = memchr::memchr(b'\n', &bytes[byte..]).map_or(text.len(), |at| byte + at);
    let cut = |nth: usize| match start + nth * PIECE {
        _ if nth == 0 => start,
        at if at >= end => end,
        at => {
            let space = memchr::memrchr(b' ', &bytes[at - 64..at]);
            space.map_or(text.floor_char_boundary(at), |space| at - 63 + space)
        }
    };
    let mut nth = (byte.min(end.saturating_sub(1)).saturating_sub(start)) / PIECE;
    nth += usize::from(cut(nth + 1) <= byte && cut(nth + 1) < end);
    let piece = cut(nth)..cut(nth + 1);
    let next = if piece.end == end { end + 1 } else { piece.end };
    (piece, next)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 24,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn lines_cover_the_text_once_from_either_end(
            parts in prop::collection::vec(
                (prop::sample::select(&["word ", "é", "\n", "\r\n", "אב ", "\t", "\u{2029}"][..]),
                    prop_oneof![1..4usize, Just(700)]),
                0..6,
            ),
        ) {
            let text: String = parts.iter().map(|(part, times)| part.repeat(*times)).collect();
            let passage = Passage { text: text.as_str().into(), ..Passage::default() };
            let flow = Flow { typesetter: Rc::default(), size: 13.0, width: 300 };
            let walk = |from, next: fn(&Flow, &Passage, &Line) -> Option<Line>| {
                let first = Some(flow.line_at(&passage, from));
                let lines = std::iter::successors(first, |line| next(&flow, &passage, line));
                lines.map(|line| line.bytes).collect::<Vec<_>>()
            };
            let (down, mut up) = (walk(0, Flow::below), walk(text.len(), Flow::above));
            up.reverse();
            prop_assert_eq!(&down, &up);
            prop_assert!(down.into_iter().flatten().eq(0..=text.len()));
        }
    }
}
