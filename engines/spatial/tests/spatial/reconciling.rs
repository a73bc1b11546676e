use std::time::Duration;

use deskhand_desktop::{Client, Direction::*, Point, Whereabouts, WindowId, Write, fake::Temper};
use deskhand_spatial_engine::{Command::*, *};

use crate::bench::*;

fn kinds(writes: Vec<Write>) -> Vec<String> {
    let kinds = writes.iter().map(|write| match write {
        Write::Show { window, .. } => format!("show {}", window.0),
        Write::Focus(window) => format!("focus {}", window.0),
        Write::Park(window) => format!("park {}", window.0),
        other => format!("{other:?}"),
    });
    kinds.collect()
}

#[test]
fn only_differences_are_written_and_in_order() {
    let mut it = Bench::new(with_layout("column"), 1, 3);
    it.run(Move(Down));
    it.written();
    it.run(StepRow(-1));
    assert_eq!(kinds(it.written()), ["show 1", "show 2", "focus 2", "park 3"]);
    it.run(StepTab(1));
    assert_eq!(kinds(it.written()), ["focus 1"]);
    it.change(1, |client| (client.title, client.frame.x) = ("other".into(), client.frame.x + 1));
    assert_eq!(it.written(), []);
}

#[test]
fn a_window_that_cannot_fill_its_tile_is_centred_once() {
    let mut it = Bench::new(with_layout("column"), 1, 0);
    it.desk
        .tempers
        .replace([(WindowId(1), Temper::AtMost(500)), (WindowId(2), Temper::AtLeast(1000))].into());
    (1..=2).for_each(|id| it.open(window(id, "same")));
    assert_eq!([it.frame(1), it.frame(2)], [rect(232, 290, 500, 500), rect(912, 8, 1000, 1064)]);
    it.run(StepRow(1));
    it.written();
    it.run(StepRow(-1));
    assert_eq!(kinds(it.written()), ["show 1", "show 2", "focus 2"]);
}

#[test]
fn after_three_failed_writes_a_window_is_left_alone_until_it_changes() {
    let mut it = Bench::new(Options::default(), 1, 0);
    it.desk.tempers.replace([(WindowId(1), Temper::Immovable)].into());
    it.open(window(1, "stubborn"));
    assert_eq!(kinds(it.written()).iter().filter(|it| *it == "show 1").count(), 3);
    assert_eq!(it.world.stubborn().collect::<Vec<_>>(), [WindowId(1)]);
    it.desk.tempers.take();
    it.change(1, |client| client.title = "no reason to try again".into());
    assert_eq!(it.written(), []);
    it.change(1, |client| client.frame.x += 50);
    assert_eq!((it.frame(1), it.world.stubborn().count()), (rect(8, 8, 1904, 1064), 0));
}

#[test]
fn a_window_that_keeps_moving_back_wins_after_three_rounds() {
    let mut it = Bench::new(Options::default(), 1, 1);
    it.now += Duration::from_secs(5);
    it.written();
    for _ in 0..10 {
        it.desk.change_client(WindowId(1), |client| client.frame.x = 500);
        it.settle();
    }
    assert_eq!(it.written().len(), 3);
}

#[test]
fn a_dragged_tile_waits_for_the_button_and_then_snaps_back_or_swaps() {
    let mut it = Bench::new(with_layout("column"), 2, 2);
    let (left, right) = (it.frame(1), it.frame(2));
    let drag = |it: &mut Bench, x| {
        it.desk.change(|now| (now.is_held, now.pointer) = (true, Some(Point { x, y: 500 })));
        it.written();
        it.change(1, |client| client.frame.x = x - 100);
        assert_eq!(it.written(), []);
        it.desk.change(|now| now.is_held = false);
        it.settle();
    };
    drag(&mut it, 400);
    assert_eq!([it.frame(1), it.frame(2)], [left, right]);
    drag(&mut it, 1400);
    assert_eq!([it.frame(1), it.frame(2)], [right, left]);
    drag(&mut it, 3000);
    assert_eq!(it.picture(), "[2] () | [1*] ()");
}

#[test]
fn the_users_focus_is_followed_and_a_summoned_window_brings_its_row() {
    let mut it = Bench::new(with_layout("column"), 1, 3);
    it.run(Move(Down));
    it.desk.change(|now| now.summoned = Some(WindowId(1)));
    it.settle();
    assert_eq!(it.picture(), "[1* 2] (3) ()");
    it.written();
    it.desk.change(|now| now.focused = Some(WindowId(2)));
    it.settle();
    assert_eq!((it.picture().as_str(), it.written()), ("[1 2*] (3) ()", vec![]));
}

#[test]
fn while_an_ignored_window_has_the_keyboard_no_other_is_closed() {
    let mut it = Bench::new(Options::default(), 1, 1);
    it.written();
    it.open(Client { is_sticky: true, ..window(2, "picture in picture") });
    assert!(matches!(it.run(Tab(None, TabCommand::Close)), Outcome::Noop(_)));
    assert_eq!(it.written(), []);
    it.gives(StepTab(1), "[1*] ()");
}

#[test]
fn a_new_rule_lets_go_of_a_parked_window() {
    let mut it = Bench::new(Options::default(), 1, 3);
    let rule = |app, title, verdict| (Rule::new(app, title).unwrap(), verdict);
    let rules = vec![
        rule("APP1", None, Verdict::Ignore),
        rule("app3", Some("^w.* 3$"), Verdict::Float),
        rule("app2", Some("other"), Verdict::Ignore),
    ];
    it.world.set_options(Options { rules: Rules(rules), ..Options::default() });
    it.settle();
    assert_eq!((it.picture().as_str(), it.shown()), ("[2 3*] ()", vec![1, 2, 3]));
    assert!(Rule::new("app", Some("(")).is_err());
}

#[test]
fn a_fullscreen_window_is_not_resized_parks_and_returns_to_its_slot() {
    let mut it = Bench::new(with_layout("column"), 1, 2);
    let (slot, whole) = (it.frame(2), rect(0, 0, 1920, 1080));
    it.change(2, |client| (client.is_fullscreen, client.frame) = (true, whole));
    assert!(it.model().is_covered(0));
    it.run(StepTab(1));
    assert_eq!((it.shown(), it.model().is_covered(0)), (vec![1], false));
    it.run(StepTab(1));
    assert_eq!((it.shown(), it.frame(2)), (vec![1, 2], whole));
    it.change(2, |client| client.is_fullscreen = false);
    assert_eq!(it.frame(2), slot);
}

#[test]
fn a_prompt_for_a_parked_window_comes_to_the_front_and_keeps_the_keyboard() {
    let mut it = Bench::new(Options::default(), 1, 2);
    it.run(Move(Down));
    it.open(Client { title: "Unlock Database".into(), ..dialog(3, 1, true) });
    assert_eq!((it.shown(), it.frame(3)), (vec![2, 3], rect(810, 440, 300, 200)));
    it.open(window(4, "app2"));
    assert_eq!(it.desk.now.borrow().focused, Some(WindowId(3)));
    it.close(3);
    assert_eq!(it.picture(), "(1) [2* 4] ()");
}

#[test]
fn an_ordinary_dialog_of_a_parked_window_waits_with_it() {
    let mut it = Bench::new(Options::default(), 1, 2);
    it.open(dialog(3, 1, true));
    assert_eq!((it.picture().as_str(), it.shown()), ("[1 3 2*] ()", vec![2]));
    it.gives(StepTab(1), "[1 3* 2] ()");
}

#[test]
fn unplugged_rows_wait_on_the_primary_and_return_as_they_were() {
    let mut it = Bench::new(with_layout("column"), 3, 5);
    for (window, steps) in [(5, -1), (4, -1), (3, 1)] {
        it.on_tab(window, TabCommand::Focus);
        it.run(MoveToDisplay(Toward::Next(steps)));
    }
    it.on_tab(4, TabCommand::Focus);
    it.run(Tab(None, TabCommand::Float));
    let frames = |it: &Bench| [1, 2, 3, 4, 5].map(|window| it.frame(window));
    let before = frames(&it);
    it.plug(monitors(2));
    assert_eq!(it.picture(), "[1 2*] (5 4) () | [3] ()");
    assert_eq!(frames(&it)[..3], before[..3]);
    it.run(StepRow(1));
    assert!(it.frame(4).right() <= 1920);
    it.plug(Vec::new());
    it.plug(monitors(3));
    assert_eq!((it.picture().as_str(), frames(&it)), ("[1 2] () | [3] () | [5 4*] ()", before));
}

#[test]
fn nothing_is_written_to_a_display_that_shows_another_desktop() {
    let mut it = Bench::new(Options::default(), 1, 2);
    it.written();
    it.desk.change(|now| now.monitors[0].is_away = true);
    it.open(Client { whereabouts: Whereabouts::Elsewhere, ..window(3, "there") });
    it.close(2);
    assert_eq!(it.written(), []);
    it.plug(monitors(1));
    assert_eq!(it.picture(), "[1*] ()");
}

#[test]
fn a_window_whose_way_back_is_not_recorded_stays() {
    let mut it = Bench::new(Options::default(), 1, 1);
    it.world.run(StepRow(1));
    let writes = it.world.writes(it.now, true, |_| false);
    assert!(!writes.contains(&Write::Park(WindowId(1))));
    assert_eq!(it.world.writes(it.now, true, |_| true), [Write::Park(WindowId(1))]);
}

#[test]
fn a_row_slides_in_unless_the_desktop_is_slow() {
    let mut it = Bench::new(Options { slides: true, ..Options::default() }, 1, 2);
    it.run(Move(Down));
    let tops = |it: &Bench| {
        let frames = it
            .written()
            .into_iter()
            .filter_map(|it| if let Write::Show { frame, .. } = it { frame } else { None });
        frames.map(|frame| frame.y).collect::<Vec<_>>()
    };
    tops(&it);
    let start = it.now;
    it.run(StepRow(-1));
    let path = tops(&it);
    assert!(
        path.len() > 5 && path.is_sorted() && (path[0], path[path.len() - 1]) == (-24, 8),
        "{path:?}"
    );
    assert!(it.now - start < Duration::from_millis(220));

    it.desk.is_slow.set(true);
    it.world.run(StepRow(1));
    it.write();
    while let Some(later) = it.world.wake_at() {
        it.now = later;
        it.observe();
        it.write();
    }
    assert_eq!(tops(&it), [40, 8]);
}

#[test]
fn a_modal_dialog_that_is_minimized_alone_comes_back_since_it_has_no_tab() {
    let mut it = Bench::new(with_layout("column"), 1, 1);
    it.open(dialog(2, 1, true));
    it.change(2, |client| client.whereabouts = Whereabouts::Minimized);
    assert_eq!(it.shown(), [1, 2]);
}

#[test]
fn a_focus_that_has_stayed_behind_is_asked_for_again() {
    let mut it = Bench::new(with_layout("column"), 1, 2);
    it.world.run(StepTab(1));
    it.write();
    it.desk.change(|now| now.focused = Some(WindowId(2)));
    it.settle();
    assert_eq!(it.desk.now.borrow().focused, Some(WindowId(1)));
}

#[test]
fn a_late_answer_to_a_slightly_smaller_tile_is_not_taken_for_rounding() {
    let mut bench = Bench::new(Options::default(), 1, 1);
    let before = bench.frame(1);
    bench.desk.change(|now| now.monitors = vec![monitor("A", rect(0, 0, 1930, 1090))]);
    bench.observe();
    while !bench.write() {
        bench.now = bench.world.wake_at().expect("a write");
        bench.observe();
    }
    bench.desk.carry_out(usize::MAX);
    bench.desk.change_client(WindowId(1), |client| client.frame = before);
    bench.settle();
    assert_eq!(bench.frame(1).width, before.width + 10);
}
