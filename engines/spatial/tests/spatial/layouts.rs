use deskhand_desktop::{Direction::*, Point, Rect};
use deskhand_spatial_engine::{Command::*, *};

use crate::bench::*;

fn frames(it: &Bench) -> Vec<Rect> {
    it.shown().into_iter().map(|window| it.frame(window)).collect()
}

fn without_gaps(layout: &str, size: (u32, u32), count: u64) -> Bench {
    let mut options = Options { gap: 0, screen_gap: 0, ..with_layout(layout) };
    let zones = [(0.0, 0.0, 0.5, 1.0), (0.5, 0.0, 0.05, 1.0), (0.6, 0.0, 0.9, 1.0)];
    let zones = zones.into_iter().filter_map(|(x, y, w, h)| Zone::new(x, y, w, h)).collect();
    options.layouts.push(Layout {
        id: "own".into(),
        name: "Own".into(),
        pattern: Pattern::Drawn(zones),
    });
    let open = (1..=count).map(|id| window(id, "same")).collect();
    Bench::start(options, vec![monitor("A", rect(0, 0, size.0, size.1))], &Saved::default(), open)
}

#[test]
fn three_columns_beside_the_panels_have_equal_gaps() {
    let panels = Insets { left: 48, right: 0, top: 34 };
    let mut it = Bench::new(Options { panels, ..with_layout("column") }, 1, 3);
    assert_eq!(
        frames(&it),
        [rect(56, 42, 613, 1030), rect(677, 42, 614, 1030), rect(1299, 42, 613, 1030)]
    );
    it.run(Zen);
    assert_eq!(it.frame(1), rect(8, 8, 629, 1064));
}

#[test]
fn each_built_in_layout_has_its_shape() {
    let of = |layout, count| frames(&without_gaps(layout, (1200, 1000), count));
    assert_eq!(of("maximize", 3), [rect(0, 0, 1200, 1000)]);
    assert_eq!(of("half", 1), [rect(0, 0, 1200, 1000)]);
    assert_eq!(
        of("half", 3),
        [rect(0, 0, 600, 1000), rect(600, 0, 600, 500), rect(600, 500, 600, 500)]
    );
    assert_eq!(
        of("grid", 5)[2..],
        [rect(800, 0, 400, 500), rect(0, 500, 600, 500), rect(600, 500, 600, 500)]
    );
    assert_eq!(
        of("ratio", 3),
        [rect(0, 0, 742, 1000), rect(742, 0, 458, 618), rect(742, 618, 458, 382)]
    );
    let portrait = frames(&without_gaps("half", (1000, 1200), 3));
    assert_eq!(portrait, [rect(0, 0, 1000, 600), rect(0, 600, 500, 600), rect(500, 600, 500, 600)]);
}

#[test]
fn a_split_slides_by_one_when_the_focus_leaves_it() {
    let mut it = without_gaps("split", (1200, 1000), 4);
    let views = [-1, -1, -1, 1, 1].map(|step| (it.run(StepTab(step)), it.shown()).1);
    assert_eq!(views, [[3, 4], [2, 3], [1, 2], [1, 2], [2, 3]]);
    it.run(StepColumns(1));
    assert_eq!(it.shown(), [2, 3, 4]);
}

#[test]
fn what_does_not_fit_is_paged_and_a_tiny_display_shows_the_focused_one() {
    let mut it = without_gaps("column", (400, 300), 7);
    assert_eq!(
        [6, 4, 0].map(|tab| (it.run(GoToTab(tab)), it.shown()).1),
        [[5, 6, 7], [4, 5, 6], [1, 2, 3]]
    );
    assert_eq!(frames(&without_gaps("grid", (100, 60), 3)), [rect(0, 0, 100, 60)]);
}

#[test]
fn drawn_zones_are_clamped_drop_out_when_small_and_stay_empty_when_spare() {
    assert_eq!(frames(&without_gaps("own", (1000, 1200), 1)), [rect(0, 0, 500, 1200)]);
    let it = without_gaps("own", (1000, 1200), 3);
    assert_eq!((it.shown(), it.frame(3)), (vec![2, 3], rect(600, 0, 400, 1200)));
}

#[test]
fn resizing_steps_stops_at_the_quarters_and_is_kept_for_each_count() {
    let mut it = without_gaps("column", (2000, 1000), 3);
    it.run(GoToTab(0));
    let mut widths = |way, times| {
        (0..times).map(|_| (it.run(Resize(way)), it.frame(1).width).1).collect::<Vec<_>>()
    };
    assert_eq!(widths(Left, 6), [567, 500, 400, 300, 200, 200]);
    assert_eq!(widths(Right, 1), [300]);
    assert!(matches!(it.run(Resize(Down)), Outcome::Noop(_)));
    it.run(GoToTab(2));
    it.run(Resize(Right));
    assert_eq!(it.frame(3), rect(1233, 0, 767, 1000));
    it.open(window(4, "same"));
    assert_eq!(it.frame(1).width, 500);
    it.close(4);
    assert_eq!(it.frame(1).width, 300);
    it.run(Balance);
    assert_eq!(it.frame(1).width, 667);
}

#[test]
fn a_dragged_gap_takes_every_tile_on_it_along_and_snaps() {
    let mut it = Bench::new(with_layout("half"), 1, 3);
    let gaps = it.model().tiling(0, it.model().screen().active()).gaps(0);
    assert_eq!(
        gaps.iter().map(|it| it.1).collect::<Vec<_>>(),
        [rect(956, 8, 8, 1064), rect(964, 536, 948, 8)]
    );
    let mut drag = |x| {
        (
            it.run(Row(None, RowCommand::DragEdge(gaps[0].0, Point { x, y: 0 }))),
            it.frame(2).x,
            it.frame(3).x,
        )
    };
    assert_eq!(drag(700), (Outcome::Done, 704, 704));
    assert_eq!(drag(985), (Outcome::Done, 964, 964));
}

#[test]
fn a_draft_splits_and_merges_on_its_grid_and_refuses_overlap() {
    let mut draft = Draft::new(
        &[
            Zone::new(0.0, 0.0, 0.333, 1.0),
            Zone::new(0.2, 0.0, 0.5, 1.0),
            Zone::new(0.333, 0.0, 1.0, 1.0),
        ]
        .map(Option::unwrap),
    );
    assert_eq!(draft.zones().iter().map(|zone| zone.right).collect::<Vec<_>>(), [1.0 / 3.0, 1.0]);
    draft.select(1);
    draft.split(Down).unwrap();
    assert_eq!([Left, Down, Right].map(|side| draft.neighbour(side)), [Some(0), Some(2), None]);
    draft.split(Right).unwrap();
    assert_eq!(draft.merge(0), Err("The merged zone would overlap another"));
    draft.merge(3).unwrap();
    assert_eq!(draft.zones().len(), 2);
    draft.nudge(Left).unwrap();
    draft.put_first();
    assert!((draft.zones()[0].left - 15.0 / 48.0).abs() < 1e-9);
    assert!((0..9).any(|_| draft.split(Right).is_err()));
}
