//! Forgiveness of one wrong, missing, extra or swapped letter.

use super::align::{Alignment, Needle, gain};
use super::cell::Cell;
use super::fold::is_separator;

/// A shorter query is one slip away from too many names.
pub const MIN_LENGTH: u8 = 4;

/// Puts a corrected match just below every solid one, and above most scattered ones.
const PENALTY: u8 = 3;

/// Aligns `needle` with the first word start from which `text` is at most one slip away.
pub fn align(needle: &Needle, text: &[impl Cell]) -> Option<Alignment> {
    let typed = needle.chars();
    let at = (0..text.len()).find(|&at| text[at].starts_word() && is_close(typed, &text[at..]))?;
    let run = Alignment::run(gain(at, true), needle.required());
    Some(Alignment { score: run.score - PENALTY, ..run })
}

fn is_close(typed: &[char], text: &[impl Cell]) -> bool {
    let slip = agreed(typed, text);
    let (typed, text) = (&typed[slip..], &text[slip..]);
    let agrees_after = |in_typed: usize, in_text: usize| {
        let rest = &typed[in_typed..];
        text.get(in_text..).is_some_and(|text| agreed(rest, text) == rest.len())
    };
    let swapped = || agreed(&[typed[1], typed[0]], text) == 2 && agrees_after(2, 2);
    typed.len() <= 1 || agrees_after(1, 1) || agrees_after(0, 1) || agrees_after(1, 0) || swapped()
}

/// The length of the common start, any separator being as good as another.
fn agreed(typed: &[char], text: &[impl Cell]) -> usize {
    let same = |a: char, b: char| a == b || is_separator(a) && is_separator(b);
    typed.iter().zip(text).take_while(|&(&c, cell)| same(c, cell.letter())).count()
}
