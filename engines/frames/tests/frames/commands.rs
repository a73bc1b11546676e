use deskhand_desktop::{
    Direction::{self, *},
    Pose, WindowId,
};

use super::*;

const ALL: [u8; 2] = Tile::WHOLE;
const START: Rect = Rect { x: 100, y: 100, width: 800, height: 600 };

fn moves() -> impl Strategy<Value = Move> {
    let mut all = vec![
        Move::AlmostMaximize,
        Move::ReasonableSize,
        Move::Center,
        Move::MaximizeHeight,
        Move::MaximizeWidth,
    ];
    all.extend([Move::Grow(1), Move::Grow(-1), Move::Display(1), Move::Tile(Tile([2, 10], ALL))]);
    all.extend(Direction::ALL.into_iter().flat_map(|way| [Move::Half(way), Move::Nudge(way)]));
    prop::sample::select(all)
}

/// A window that rounds its size down to cells.
struct Desk {
    history: History,
    stages: Vec<Stage>,
    cycle: Cycle,
    cell: u32,
    frame: Rect,
}

impl Desk {
    fn new(cycle: Cycle, widths: &[u32]) -> Self {
        let stages = (0..)
            .zip(widths)
            .map(|(at, width)| Stage::new(rect(2000 * at, 0, *width, 900), 0.0, 1.0));
        Self { history: History::default(), stages: stages.collect(), cycle, cell: 1, frame: START }
    }

    fn run(&mut self, command: Move) -> (i32, u32) {
        let (now, display) =
            (Pose { frame: self.frame, ..Pose::default() }, self.frame.x as usize / 2000);
        if let Some((_, aim)) =
            self.history.plan(WindowId(1), now, command, self.cycle, &self.stages, display)
        {
            self.frame = aim.for_size(Size {
                width: aim.frame.width / self.cell * self.cell,
                ..aim.frame.size()
            });
            self.history.observe(WindowId(1), self.frame);
        }
        (self.frame.x, self.frame.width)
    }

    fn restore(&mut self) -> Option<Rect> {
        Some(self.history.restore(WindowId(1), &self.stages, self.stages[0])?.frame)
    }
}

#[test]
fn each_command_has_its_frame() {
    let stage = full_hd(10.0);
    for (command, wanted) in [
        (Move::Half(Left), rect(10, 10, 945, 1060)),
        (Move::Half(Right), rect(965, 10, 945, 1060)),
        (Move::Half(Down), rect(10, 545, 1900, 525)),
        (Move::AlmostMaximize, rect(105, 63, 1710, 954)),
        (Move::ReasonableSize, rect(447, 222, 1025, 636)),
        (Move::Center, rect(560, 240, 800, 600)),
        (Move::MaximizeHeight, rect(100, 10, 800, 1060)),
        (Move::MaximizeWidth, rect(10, 100, 1900, 600)),
        (Move::Grow(1), rect(52, 73, 896, 654)),
        (Move::Nudge(Right), rect(195, 100, 800, 600)),
        (Move::Nudge(Left), rect(10, 100, 800, 600)),
    ] {
        assert_eq!(command.aim(stage, START).frame, wanted, "{command:?}");
    }
    let odd = Stage::new(rect(0, 0, 1441, 900), 0.0, 1.0);
    assert_eq!([[0, 4], [4, 8], [8, 12]].map(|it| odd.tile(Tile(it, ALL)).width), [480, 481, 480]);
    assert_eq!(
        Move::Grow(-1).aim(stage, rect(500, 500, 300, 100)).frame.size(),
        Size { width: 285, height: 100 }
    );
    assert_eq!([-5.0, f64::NAN, f64::INFINITY, 1e9].map(|gap| full_hd(gap).gap), [0, 0, 0, 108]);
}

#[test]
fn a_terminal_cycles_through_sizes_against_its_edge_until_it_is_moved() {
    let mut desk = Desk { cell: 7, ..Desk::new(Cycle::Sizes, &[1200]) };
    assert_eq!(
        [(); 4].map(|()| desk.run(Move::Half(Right))),
        [(605, 595), (801, 399), (402, 798), (605, 595)]
    );
    desk.run(Move::Half(Right));
    desk.frame.x -= 3;
    assert_eq!(desk.run(Move::Half(Right)), (605, 595));
    desk.history.end_cycle(WindowId(1));
    assert_eq!(desk.run(Move::Half(Right)), (605, 595));
}

#[test]
fn halves_walk_the_displays() {
    let mut desk = Desk::new(Cycle::Displays, &[1200, 1600]);
    assert_eq!([(); 5].map(|()| desk.run(Move::Half(Left)).0), [0, 2800, 2000, 600, 0]);
    assert_eq!([(); 3].map(|()| desk.run(Move::Half(Right)).0), [600, 2000, 2800]);
    let mut alone = Desk::new(Cycle::Displays, &[1200]);
    assert_eq!(
        [Move::Half(Left), Move::Half(Left), Move::Display(1)].map(|it| alone.run(it)),
        [(0, 600); 3]
    );
}

#[test]
fn another_display_gets_the_same_tile_or_the_same_proportions() {
    let mut desk = Desk { cell: 7, ..Desk::new(Cycle::Off, &[1200, 1800]) };
    assert_eq!(desk.run(Move::Display(1)), (2151, 1197));
    desk.run(Move::Half(Right));
    assert_eq!([(); 2].map(|()| desk.run(Move::Display(-1))), [(605, 595), (2904, 896)]);
}

#[test]
fn restoring_has_one_level_which_the_user_resets_by_moving_the_window() {
    let mut desk = Desk::new(Cycle::Off, &[1200, 1200]);
    assert_eq!(desk.restore(), None);
    for command in [Move::Half(Left), Move::Tile(Tile(ALL, ALL)), Move::Display(1)] {
        desk.run(command);
    }
    assert_eq!([desk.restore(), desk.restore()], [Some(START), None]);

    desk.run(Move::Center);
    desk.frame = rect(2100, 50, 400, 300);
    desk.run(Move::Half(Left));
    desk.stages.pop();
    assert_eq!(desk.restore(), Some(rect(400, 300, 400, 300)));
}

#[test]
fn the_latest_64_windows_are_remembered() {
    let (mut history, stage) = (History::default(), full_hd(0.0));
    let now = Pose { frame: START, ..Pose::default() };
    (0..65)
        .for_each(|id| _ = history.plan(WindowId(id), now, Move::Center, Cycle::Off, &[stage], 0));
    history.keep_only(|window| window.0 != 2);
    assert_eq!(
        [0, 1, 2].map(|id| history.restore(WindowId(id), &[stage], stage).is_some()),
        [false, true, false]
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_tiles_of_a_set_cover_the_canvas(stage in stages()) {
        let halves = [[0, 6], [6, 12]];
        for cuts in [&[0, 12][..], &[0, 6, 12], &[0, 4, 8, 12], &[0, 8, 12], &[0, 4, 12], &[0, 3, 9, 12], &[0, 2, 10, 12]] {
            for lines in [&[ALL][..], &halves] {
                let tiles = lines.iter().flat_map(|down| cuts.windows(2).map(|it| Tile([it[0], it[1]], *down)));
                assert_cover(stage, &Vec::from_iter(tiles.map(|it| stage.tile(it))));
            }
        }
    }

    #[test]
    fn no_frame_or_display_is_too_odd(numbers in any::<[i32; 8]>(), shift in 0..32u32, gap in any::<f64>(), command in moves()) {
        let [a, b, c, d, e, f, g, h] = numbers.map(|it: i32| it >> shift);
        let stage = Stage::new(rect(a >> 12, b >> 12, (c >> 12).unsigned_abs(), (d >> 12).unsigned_abs()), gap, 1.0);
        let now = Pose { frame: rect(e, f, g.unsigned_abs(), h.unsigned_abs()),  ..Pose::default() };
        let mut history = History::default();
        let (_, aim) = history.plan(WindowId(1), now, command, Cycle::Displays, &[stage, full_hd(8.0)], 0).unwrap();
        prop_assert!(!aim.frame.is_empty());
        prop_assert_eq!(aim.for_size(now.frame.size()).size(), now.frame.size());
        prop_assert!(history.restore(WindowId(1), &[stage], stage).is_some());
    }

    #[test]
    fn what_is_in_the_canvas_stays_in_it((stage, frame) in placed(), command in moves()) {
        let after = command.aim(stage, frame).frame;
        prop_assert_eq!(after.intersection(stage.canvas()), Some(after));
        prop_assert!(!matches!(command, Move::Nudge(_)) || after.size() == frame.size());
    }

    #[test]
    fn away_from_the_limits_smaller_undoes_larger(stage in stages(), share in 0.6..0.8) {
        let canvas = stage.canvas();
        let frame = stage.frame_of([0.1, 0.1, share, share]);
        prop_assume!(canvas.width > 400);
        prop_assert_eq!(Move::Grow(-1).aim(stage, Move::Grow(1).aim(stage, frame).frame).frame, frame);
    }
}
