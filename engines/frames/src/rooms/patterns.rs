//! The frames of the named layouts.

use deskhand_desktop::{Rect, Size};

use super::{Layout, Member};
use crate::Stage;

/// Of the main window, in tenths of the width.
const MAIN_SHARES: [u32; 2] = [6, 5];
const MOST_COLUMNS: usize = 4;
const MOST_AT_THE_SIDE: usize = 3;

/// In logical pixels, which shows the title bar of each window in a stack.
const STACK_STEP: u32 = 32;

/// The ways to lay them out, the best first. Minimum sizes may push frames off the canvas.
pub fn candidates(layout: Layout, stage: Stage, members: &[Member]) -> Vec<Vec<Rect>> {
    let least = Vec::from_iter(members.iter().map(|it| it.least));
    let (canvas, gap) = (stage.canvas(), stage.gap);
    let [main, side @ ..] = &least[..] else { return Vec::new() };
    let in_lines = |across: usize| lines(canvas, gap, &least, across);
    let with_main = |share: u32, side_width: u32, rest: &dyn Fn(Rect) -> Vec<Rect>| {
        let columns =
            split((canvas.x, canvas.width), gap, &[(share, main.width), (10 - share, side_width)]);
        let [first, second] =
            [columns[0], columns[1]].map(|(x, width)| Rect { x, width, ..canvas });
        [Rect { height: first.height.max(main.height), ..first }]
            .into_iter()
            .chain(rest(second))
            .collect()
    };
    match layout {
        _ if side.is_empty() => vec![in_lines(1)],
        Layout::Stack => {
            let widest = side.iter().map(|it| it.width).fold(0, u32::max);
            vec![with_main(MAIN_SHARES[0], widest, &|room| {
                stacked(room, stage.units(STACK_STEP), side)
            })]
        }
        Layout::Columns => (1..=least.len().min(MOST_COLUMNS)).rev().map(in_lines).collect(),
        Layout::Grid => {
            let across = (least.len() - 1).isqrt() + 1;
            [across, across + 1, across - 1].map(in_lines).into()
        }
        _ => {
            let counts = 1 + usize::from(side.len() > 3)..=MOST_AT_THE_SIDE;
            let each = counts.flat_map(|across| MAIN_SHARES.map(|share| (across, share))).map(
                |(across, share)| {
                    let width_of =
                        |line: &[Size]| line.iter().map(|it| it.width + gap).sum::<u32>() - gap;
                    let widest = side.chunks(across).map(width_of).fold(0, u32::max);
                    with_main(share, widest, &|room| lines(room, gap, side, across))
                },
            );
            each.collect()
        }
    }
}

/// A short last line stretches.
fn lines(room: Rect, gap: u32, least: &[Size], across: usize) -> Vec<Rect> {
    let tallest =
        least.chunks(across).map(|line| (1, line.iter().map(|it| it.height).fold(0, u32::max)));
    let spans = split((room.y, room.height), gap, &Vec::from_iter(tallest));
    let frames = least.chunks(across).zip(spans).flat_map(|(line, (y, height))| {
        let widths = Vec::from_iter(line.iter().map(|it| (1, it.width)));
        split((room.x, room.width), gap, &widths).into_iter().map(move |(x, width)| Rect {
            x,
            y,
            width,
            height,
        })
    });
    frames.collect()
}

/// The first is the lowest.
fn stacked(room: Rect, step: u32, least: &[Size]) -> Vec<Rect> {
    let lowest = step * (least.len() as u32 - 1);
    let frame = |(nth, least): (u32, &Size)| Rect {
        height: room.height.saturating_sub(lowest).max(least.height).max(1),
        ..room.moved(0, (lowest - nth * step) as i32)
    };
    (0..).zip(least).map(frame).collect()
}

/// Cuts a start and a length into spans that fill it exactly, or run over if their minimums do. Each
/// part is a weight and a minimum.
fn split((start, length): (i32, u32), gap: u32, parts: &[(u32, u32)]) -> Vec<(i32, u32)> {
    let room = u64::from(length.saturating_sub(gap * (parts.len() as u32 - 1)));
    let parts = Vec::from_iter(
        parts.iter().map(|&(weight, least)| (u64::from(weight), u64::from(least.max(1)))),
    );
    let mut is_held = vec![false; parts.len()];
    let (mut left, mut weights) = (room, parts.iter().map(|it| it.0).sum::<u64>());
    // One that is held at its minimum leaves the others less, which may hold another.
    while let Some(at) =
        (0..parts.len()).find(|at| !is_held[*at] && left * parts[*at].0 < parts[*at].1 * weights)
    {
        (is_held[at], left, weights) =
            (true, left.saturating_sub(parts[at].1), weights - parts[at].0);
    }
    let (mut at, mut before) = (start, 0);
    let spans = parts.iter().zip(is_held).map(|(&(weight, least), is_held)| {
        let line = |weight: u64| (2 * left * weight + weights) / (2 * weights);
        let length = if is_held { least } else { line(before + weight) - line(before) } as u32;
        before += if is_held { 0 } else { weight };
        let span = (at, length);
        at = at.saturating_add_unsigned(length + gap);
        span
    });
    spans.collect()
}
