//! Geometry as the user is promised it, by example and on any display.

mod commands;
mod layouts;
mod rooms;

use deskhand_desktop::{Rect, Size};
use deskhand_frames::*;
use proptest::{prelude::*, test_runner::RngSeed};

fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn rect(x: i32, y: i32, width: u32, height: u32) -> Rect {
    Rect { x, y, width, height }
}

fn full_hd(gap: f64) -> Stage {
    Stage::new(rect(0, 0, 1920, 1080), gap, 1.0)
}

fn stages() -> impl Strategy<Value = Stage> {
    (-4000..4000, -4000..4000, 300..5000u32, 300..3000u32, 0.0..600.0)
        .prop_map(|(x, y, width, height, gap)| Stage::new(rect(x, y, width, height), gap, 1.0))
}

/// A stage, and a frame within its canvas.
fn placed() -> impl Strategy<Value = (Stage, Rect)> {
    (stages(), any::<[u16; 4]>()).prop_map(|(stage, numbers)| {
        let (canvas, [x, y, width, height]) = (stage.canvas(), numbers.map(u32::from));
        let (width, height) = (1 + width % canvas.width, 1 + height % canvas.height);
        let (x, y) = (x % (canvas.width - width + 1), y % (canvas.height - height + 1));
        (stage, Rect { width, height, ..canvas }.moved(x as i32, y as i32))
    })
}

/// With a gap after each, they fill the canvas and a gap, and none overlaps another.
#[track_caller]
fn assert_cover(stage: Stage, frames: &[Rect]) {
    let grown =
        |it: Rect| Rect { width: it.width + stage.gap, height: it.height + stage.gap, ..it };
    let whole = grown(stage.canvas());
    for (at, frame) in frames.iter().map(|it| grown(*it)).enumerate() {
        assert_eq!(frame.intersection(whole), Some(frame), "{frames:?}");
        assert!(
            frames[..at].iter().all(|it| grown(*it).intersection(frame).is_none()),
            "{frames:?}"
        );
    }
    assert_eq!(frames.iter().map(|it| grown(*it).area()).sum::<u64>(), whole.area(), "{frames:?}");
}
