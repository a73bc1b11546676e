use deskhand_desktop::WindowId;
use deskhand_frames::rooms::{Layout::*, *};

use super::*;

fn room(members: &[Member]) -> Room<'_> {
    Room { stage: full_hd(0.0), members, is_complete: true }
}

fn frames(layout: Layout, count: usize) -> Vec<(i32, i32, u32, u32)> {
    let plan = room(&vec![Member::default(); count]).plan(layout);
    plan.frames.iter().map(|it| (it.x, it.y, it.width, it.height)).collect()
}

#[test]
fn each_layout_has_its_frames() {
    let main = (0, 0, 1152, 1080);
    assert_eq!(frames(Focus, 3), [main, (1152, 0, 768, 540), (1152, 540, 768, 540)]);
    assert_eq!(
        frames(Focus, 6)[3..],
        [(1152, 360, 384, 360), (1536, 360, 384, 360), (1152, 720, 768, 360)]
    );
    assert_eq!(frames(Stack, 3), [main, (1152, 32, 768, 1048), (1152, 0, 768, 1048)]);
    assert_eq!(frames(Columns, 5)[3..], [(1440, 0, 480, 540), (0, 540, 1920, 540)]);
    assert_eq!(frames(Grid, 3), [(0, 0, 960, 540), (960, 0, 960, 540), (0, 540, 1920, 540)]);
    assert_eq!([frames(Stack, 1), frames(Auto, 0)], [vec![(0, 0, 1920, 1080)], vec![]]);
    for (count, layout) in [(2, Focus), (4, Focus), (5, Grid), (12, Grid), (13, Stack)] {
        assert_eq!(frames(Auto, count), frames(layout, count), "{count}");
    }
}

#[test]
fn a_stored_layout_that_does_not_fit_or_lacks_a_member_acts_as_auto() {
    let with = |cell| Member { cell: Some(Tile(cell, Tile::WHOLE)), ..Member::default() };
    let mut members = [with([3, 12]), with([0, 3])];
    let automatic = room(&members).plan(Auto);
    assert_eq!(room(&members).plan(Custom).frames[1], rect(0, 0, 480, 1080));
    assert_eq!(room(&members).choices(Auto), [Auto, Columns, Custom]);
    assert_eq!(Room { is_complete: false, ..room(&members) }.plan(Custom), automatic);
    members[1].least.width = 500;
    assert_eq!([Custom, Saved].map(|it| room(&members).plan(it)), [automatic.clone(), automatic]);
}

#[test]
fn an_arrangement_is_read_as_the_simplest_layout_that_gives_it() {
    let members = [Member::default(); 2];
    for (frames, wanted, tolerance) in [
        ([rect(10, 0, 1100, 1070), rect(1160, 0, 750, 1080)], Focus, 42),
        ([rect(480, 0, 1433, 1071), rect(0, 0, 480, 540)], Custom, 9),
        ([rect(100, 100, 1000, 700), rect(700, 333, 900, 700)], Saved, 0),
    ] {
        let (layout, stored) = room(&members).read(&frames);
        assert_eq!(layout, wanted);
        let planned = room(&stored).plan(layout).frames;
        assert!(
            planned.iter().zip(frames).all(|(a, b)| distance(*a, b) <= tolerance),
            "{planned:?}"
        );
    }
}

#[test]
fn members_are_matched_in_passes() {
    let open = [
        ("Other room", true),
        ("Thesis draft 2", true),
        ("Notes", false),
        ("THESIS DRAFT 3", false),
        ("Mail", true),
    ];
    let open = Vec::from_iter((0..).zip(open).map(|(id, (title, is_in_another_room))| Candidate {
        window: WindowId(id),
        title,
        is_in_another_room,
    }));
    let wanted = [
        (None, ""),
        (None, "no"),
        (None, "Thesis draft 1"),
        (None, "Mail"),
        (Some(WindowId(1)), "Mail"),
        (None, ""),
    ];
    let wanted = wanted.map(|(window, title)| Wanted { window, title });
    let chosen = match_members(&wanted, &open, |_, _| true, str::to_lowercase);
    assert_eq!(chosen, [Some(2), Some(0), Some(3), Some(4), Some(1), None]);
    assert_eq!(match_members(&wanted[3..4], &open, |_, at| at != 4, str::to_lowercase), [Some(2)]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_plan_respects_minimum_sizes_or_says_that_it_cannot(
        stage in stages(),
        least in prop::collection::vec((0..900u32, 0..700u32), 1..10),
        layout in prop::sample::select(vec![Auto, Focus, Stack, Columns, Grid, Custom]),
    ) {
        let members = Vec::from_iter(least.iter().map(|&(width, height)| Member { least: Size { width, height }, ..Member::default() }));
        let plan = Room { stage, members: &members, is_complete: true }.plan(layout);
        prop_assert_eq!(plan.frames.len(), members.len());
        for (frame, (width, height)) in plan.frames.iter().zip(least) {
            prop_assert!(frame.width >= width && frame.height >= height);
            prop_assert_eq!(frame.kept_in(stage.canvas()), *frame);
            prop_assert!(!plan.fits || frame.width >= 320 && frame.height >= 240 && frame.intersection(stage.canvas()) == Some(*frame));
        }
        if plan.fits && !plan.is_free {
            assert_cover(stage, &plan.frames);
        }
    }
}
