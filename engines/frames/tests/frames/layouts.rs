use super::*;

#[test]
fn a_box_is_positioned_offset_and_clamped() {
    let frame = |shares: [f64; 2], position, offset| {
        Anchored {
            extents: shares.map(Extent::Share),
            position: Position::named(position).unwrap(),
            offset,
        }
        .aim(full_hd(10.0))
        .frame
    };
    assert_eq!(frame([0.5, 0.5], "bottom-right", [-20.0, 50.0]), rect(940, 540, 950, 530));
    assert_eq!(frame([f64::NAN, 7.0], "center", [f64::NAN, 9.0]), full_hd(10.0).canvas());
    assert_eq!(frame([0.0, -1.0], "Top-Left", [0.0; 2]), rect(10, 10, 1, 1));
}

#[test]
fn capturing_prefers_the_centre_and_then_the_start() {
    let captured = |frame| Anchored::of(frame, full_hd(0.0)).0;
    assert_eq!(captured(rect(0, 0, 960, 1080)).position.name(), "left");
    let between = captured(rect(240, 579, 960, 501));
    assert_eq!((between.position.name(), between.offset), ("bottom", [-240.0, 0.0]));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn running_what_was_captured_gives_the_same_frame((stage, frame) in placed()) {
        let stage = stage.without_gap();
        prop_assert_eq!(Anchored::of(frame, stage).0.aim(stage).frame, frame);
    }

    #[test]
    fn running_a_layout_twice_moves_nothing(frames in prop::collection::hash_set((0..3, 1..4u32), 1..7), turn in 0..7usize) {
        // Many have one centre.
        let targets = Vec::from_iter(frames.into_iter().map(|(at, half)| rect(10 * at - half as i32, 0, 2 * half, 9)));
        let mut windows = targets.clone();
        windows.rotate_left(turn % targets.len());
        let pairs = nearest_pairs(&targets, &windows, |_, _| true);
        prop_assert_eq!(Vec::from_iter(pairs.into_iter().map(|it| windows[it.unwrap()])), targets);
    }
}
