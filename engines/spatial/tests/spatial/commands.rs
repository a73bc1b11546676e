use deskhand_desktop::{Direction::*, Whereabouts, WindowId};
use deskhand_spatial_engine::{Command::*, *};

use crate::bench::*;

#[test]
fn rows_stop_at_the_ends_and_empty_ones_vanish() {
    let mut it = Bench::new(Options::default(), 1, 3);
    it.gives(Move(Down), "(1 2) [3*] ()");
    assert!(matches!(it.run(Move(Down)), Outcome::Noop(_)));
    it.gives(StepRow(1), "(1 2) (3) []");
    it.gives(StepRow(1), "(1 2) (3) []");
    it.gives(GoToRow(0), "[1 2*] (3) ()");
    it.gives(StepRow(-1), "[1 2*] (3) ()");
    it.gives(Move(Up), "[2*] (1) (3) ()");
    it.gives(MoveToRow(9), "(1) (3) [2*] ()");
    it.gives(GoToRow(1), "(1) [3*] (2) ()");
    it.close(3);
    assert_eq!(it.picture(), "(1) [] (2) ()");
    it.gives(StepRow(1), "(1) [2*] ()");
}

#[test]
fn wrapping_skips_the_empty_row_and_a_number_twice_goes_back() {
    let mut it = Bench::new(Options { wraps: true, ..Options::default() }, 1, 2);
    it.run(Move(Down));
    it.gives(StepRow(1), "[1*] (2) ()");
    it.gives(StepRow(-1), "(1) [2*] ()");
    it.gives(GoToRow(1), "[1*] (2) ()");
    it.gives(GoToRow(7), "(1) (2) []");
    it.gives(StepRow(1), "[1*] (2) ()");
}

#[test]
fn tabs_wrap_and_skip_what_is_minimized_but_a_number_restores_it() {
    let mut it = Bench::new(Options::default(), 1, 3);
    it.change(2, |client| client.whereabouts = Whereabouts::Minimized);
    it.gives(StepTab(1), "[1* 2 3] ()");
    it.gives(StepTab(1), "[1 2 3*] ()");
    it.gives(GoToTab(1), "[1 2* 3] ()");
    assert_eq!(it.shown(), [2]);
    it.gives(PreviousTab, "[1 2 3*] ()");
    it.gives(PreviousTab, "[1 2* 3] ()");
    it.gives(GoToTab(8), "[1 2 3*] ()");
}

#[test]
fn after_a_close_the_focus_goes_to_the_latest_else_left_else_right() {
    let open = (1..=5).map(|id| window(id, "same")).collect();
    let mut it = Bench::start(with_layout("column"), monitors(1), &Saved::default(), open);
    it.run(GoToTab(2));
    assert_eq!(it.run(Tab(None, TabCommand::Close)), Outcome::Close(WindowId(3)));
    it.close(3);
    assert_eq!(it.picture(), "[1 2 4 5*] ()");
    it.run(GoToTab(1));
    it.close(5);
    it.close(2);
    assert_eq!(it.picture(), "[1* 4] ()");
    it.close(1);
    assert_eq!(it.picture(), "[4*] ()");
}

#[test]
fn moving_sideways_swaps_shows_both_and_crosses_to_the_near_end() {
    let mut it = Bench::new(Options::default(), 2, 3);
    it.gives(Move(Left), "[1 3* 2] () | []");
    assert_eq!((it.model().screen().active().layout.as_str(), it.shown()), ("split", vec![2, 3]));
    it.run(Move(Right));
    it.gives(Move(Right), "[1 2] () | [3*] ()");
    assert!(matches!(it.run(Move(Right)), Outcome::Noop(_)));
    it.run(GoToDisplay(Toward::Side(Left)));
    it.gives(Move(Right), "[1] () | [2* 3] ()");
    it.gives(Move(Left), "[1 2*] () | [3] ()");
}

#[test]
fn a_direction_prefers_a_display_within_45_degrees_and_takes_the_pointer_along() {
    let all = [("A", 0, 0), ("high", 500, -1100), ("far", 4000, 0)];
    let all = all.map(|(id, x, y)| monitor(id, rect(x, y, 1920, 1080)));
    let mut it = Bench::start(Options::default(), all.into(), &Saved::default(), Vec::new());
    let mut go = |toward| {
        it.run(GoToDisplay(toward));
        it.model().screen().monitor.id.to_string()
    };
    let path = [Right, Right, Up, Down].map(|side| go(Toward::Side(side)));
    assert_eq!(path, ["far", "far", "high", "A"]);
    assert_eq!([-1, 1, 1].map(|step| go(Toward::Next(step))), ["far", "A", "high"]);
    assert_eq!(it.desk.now.borrow().pointer, Some(rect(500, -1100, 1920, 1080).centre()));
}

#[test]
fn a_row_moves_to_another_display_with_its_layout() {
    let mut it = Bench::new(Options::default(), 2, 3);
    it.run(Move(Down));
    it.run(Row(None, RowCommand::SetLayout("grid".into())));
    it.gives(RowToDisplay(Right), "[1 2] () | [3*] ()");
    assert_eq!(it.model().screen().active().layout, "grid");
    assert_eq!(it.frame(3), rect(1928, 8, 1904, 1064));
}

#[test]
fn a_dialog_stands_after_its_owner_and_goes_everywhere_with_it() {
    let mut it = Bench::new(with_layout("column"), 2, 2);
    let tile = it.frame(1);
    it.open(dialog(7, 1, false));
    it.open(dialog(8, 1, true));
    assert_eq!((it.picture().as_str(), it.frame(1)), ("[1 7 8* 2] () | []", tile));
    assert_eq!(it.model().screen().active().listed().count(), 3);
    it.gives(StepTab(1), "[1 7* 8 2] () | []");
    it.gives(GoToTab(0), "[1 7 8* 2] () | []");
    it.gives(Move(Right), "[2 1 7 8*] () | []");
    assert!(it.frame(1).intersection(it.frame(8)) == Some(it.frame(8)));
    it.gives(Move(Down), "(2) [1 7 8*] () | []");
    it.run(StepRow(-1));
    assert_eq!(it.shown(), [2]);
    it.close(1);
    assert_eq!(it.model().screens[0].rows[1].listed().count(), 2);
}

#[test]
fn a_floating_tab_takes_no_tile_and_returns_to_its_place() {
    let mut it = Bench::new(with_layout("column"), 1, 3);
    let tile = it.frame(2);
    it.on_tab(2, TabCommand::Float);
    assert_eq!((it.frame(1).width, it.frame(2)), (948, rect(640, 300, 640, 480)));
    it.change(2, |client| client.frame.x = 100);
    it.run(StepRow(1));
    it.run(StepRow(-1));
    assert_eq!(it.frame(2).x, 100);
    it.on_tab(2, TabCommand::Float);
    assert_eq!(it.frame(2), tile);
}

#[test]
fn a_pinned_tab_outlives_its_window_until_it_is_unpinned() {
    let mut it = Bench::new(Options::default(), 1, 2);
    let tab = it.tab(1);
    it.on_tab(1, TabCommand::Pin);
    it.close(1);
    it.gives(StepTab(1), "[? 2*] ()");
    it.gives(Tab(Some(tab), TabCommand::Close), "[? 2*] ()");
    assert_eq!(it.run(Tab(Some(tab), TabCommand::Focus)), Outcome::Launch(app("app1")));
    it.open(window(3, "app1"));
    assert_eq!(it.picture(), "[3* 2] ()");
    it.close(3);
    it.run(Tab(Some(tab), TabCommand::Pin));
    it.gives(Tab(Some(tab), TabCommand::Close), "[2*] ()");
    assert_eq!(it.run(Tab(Some(tab), TabCommand::Focus)), Outcome::UnknownTab);
}

#[test]
fn what_is_dropped_moves_without_the_focus() {
    let mut it = Bench::new(Options::default(), 1, 4);
    let rows = |it: &Bench| it.model().rows().map(|row| row.id).collect::<Vec<_>>();
    it.gives(Tab(Some(it.tab(4)), TabCommand::MoveBefore(Some(it.tab(1)))), "[4* 1 2 3] ()");
    it.gives(Tab(Some(it.tab(1)), TabCommand::MoveBefore(None)), "[4* 2 3 1] ()");
    it.gives(
        Tab(None, TabCommand::MoveTo { row: rows(&it)[1], follows: false }),
        "[2 3* 1] (4) ()",
    );
    it.gives(Row(Some(rows(&it)[1]), RowCommand::MoveTo(0)), "(4) [2 3* 1] ()");
    it.gives(Row(None, RowCommand::MoveTo(9)), "(4) [2 3* 1] ()");
    it.gives(Row(None, RowCommand::Remove), "[4 2 3* 1] ()");
    assert_eq!(it.run(Row(Some(RowId(999)), RowCommand::Focus)), Outcome::UnknownRow);
}

#[test]
fn the_bar_is_the_cycle_and_an_unknown_layout_is_refused() {
    let layout_bar = ["half", "grid"].map(String::from).into();
    let mut it = Bench::new(Options { layout_bar, ..Options::default() }, 1, 1);
    let seen = [-1, 1, 1]
        .map(|step| (it.run(StepLayout(step)), it.model().screen().active().layout.clone()).1);
    assert_eq!(seen, ["grid", "half", "grid"]);
    assert_eq!(it.run(Row(None, RowCommand::SetLayout("gone".into()))), Outcome::UnknownLayout);
}
