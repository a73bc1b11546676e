use deskhand_core::{
    command::{self, Args, Caller},
    config::LiveConfig,
};
use deskhand_desktop::{Claimed, Direction, Modifiers, fake::Temper};
use serde_json::json;

use super::*;
use crate::{actions, keymap::Keymap, settings::Preset};

const BAR: Slot = Slot::Bar(0);

fn with_three_notes(config: &str) -> Bench {
    let it = Bench::start(config);
    ["a", "b", "c"].into_iter().for_each(|title| _ = it.open("Notes", title));
    it
}

#[test]
fn no_two_commands_share_a_key_and_every_one_runs() {
    for preset in [Preset::Super, Preset::CtrlAlt] {
        let chords = Keymap::of_preset(preset).chords();
        let distinct: std::collections::HashSet<_> = chords.iter().collect();
        assert_eq!(distinct.len(), chords.len());
    }
    let it = with_three_notes("");
    for action in actions::all().iter().filter(|action| action.id != "tab.close") {
        assert!(["ok", "noop"].contains(&it.run(&action.id)["outcome"].as_str().unwrap()));
    }
}

#[test]
fn the_other_preset_has_arrows_and_leaves_out_what_needs_super() {
    let keymap = Keymap::of_preset(Preset::CtrlAlt);
    let id = |chord: &str| keymap.on(chord.parse().unwrap()).map(|it| it.id.as_str());
    assert_eq!(id("Ctrl-Alt-Left"), Some("tab.left"));
    assert_eq!(id("Ctrl-Alt-Shift-Down"), Some("tab.move-down"));
    assert_eq!(id("Ctrl-Alt-Super-D"), Some("layout.grow-width"));
    for id in [
        "tab.1",
        "display.left",
        "tab.to-display-left",
        "tab.move-app-up",
        "workspace.to-display-up",
    ] {
        assert_eq!(keymap.chord_of(id), None, "{id}");
    }
}

#[test]
fn a_bad_rule_or_layout_is_named_and_the_others_apply() {
    let it = Bench::start(
        "default_layout = 'left'
        [[spatial.float]]\napp = 'Notes'\ntitle_regex = '(open'
        [[spatial.float]]\napp = 'Photos'
        [[spatial.layout]]\nid = 'grid'\nzones = [{ x = 0, y = 0, w = 1, h = 1 }]
        [[spatial.layout]]\nid = 'empty'\nzones = []
        [[spatial.layout]]\nid = 'left'\nzones = [{ x = 0, y = 0, w = 0.5, h = 7 }]",
    );
    let problems = it.test.host.service::<LiveConfig>().problems();
    let problems: Vec<_> =
        problems.iter().map(|problem| problem.in_file("config.toml".as_ref())).collect();
    assert_eq!(problems.len(), 3, "{problems:#?}");
    for (problem, words) in
        problems.iter().zip(["`(open` is no regular", "`grid` has the id", "`empty` has no zone"])
    {
        assert!(problem.contains(words), "{problem}");
    }
    let note = it.open("Notes", "(open");
    it.open("Photos", "photo");
    assert!(it.tab("photo").is_floating);
    assert_eq!(
        it.test.desktop.desk.client(note).unwrap().frame,
        Rect { x: 56, y: 42, width: 476, height: 590 }
    );
}

#[test]
fn a_row_keeps_a_layout_that_is_gone_and_nothing_can_be_set_to_it() {
    let it = with_three_notes(
        "[[spatial.layout]]\nid = 'own'\nzones = [{ x = 0, y = 0, w = 0.5, h = 1 }, { x = 0.5, y = 0, w = 0.5, h = 1 }]",
    );
    it.run("tab.1");
    it.run("layout.set id=own");
    assert_eq!(it.shown(), ["a", "b"]);
    it.test.write_config("[spatial]\nenabled = true");
    it.test.wait_until("the default layout", || it.shown() == ["a"]);
    assert_eq!(it.run("spatial.state")["screens"][0]["workspaces"][0]["layout"], "own");
    assert_eq!(it.mode().problems()[0].0, "There is no layout `own`");
    assert!(it.try_run("layout.set id=own").unwrap_err().to_string().contains("`maximize`"));
}

#[test]
fn a_window_that_will_not_move_is_listed_as_a_problem() {
    let it = Bench::start("");
    it.test.desktop.desk.tempers.borrow_mut().insert(WindowId(1), Temper::Immovable);
    it.open("Notes", "stuck");
    assert_eq!(it.mode().problems()[0].0, "“stuck” will not go where it is sent");
}

#[test]
fn three_fingers_navigate_and_four_change_the_layout() {
    let it = with_three_notes("");
    let swipe = |fingers, direction| it.hear(Event::Claimed(Claimed::Swipe { fingers, direction }));
    swipe(3, Direction::Right);
    assert_eq!(it.picture(), "a b* c");
    swipe(4, Direction::Up);
    assert_eq!(it.shown().len(), 2);
    swipe(3, Direction::Down);
    assert_eq!(it.shown().len(), 0);
    assert!(it.test.desktop.claim.borrow().swipes);
    assert!(!Bench::start("gestures = false").test.desktop.claim.borrow().swipes);
}

#[test]
fn a_drop_on_the_rail_moves_a_tab_or_with_alt_its_app_and_does_not_follow() {
    let it = with_three_notes("category_order = []");
    it.open("Photos", "p");
    it.carry(BAR, Target::Tab(it.tab("a").id), it.row(1));
    it.button(BAR, Button::Primary, false);
    assert_eq!(it.picture(), "b c p* | a");
    it.carry(BAR, Target::Tab(it.tab("b").id), it.row(1));
    it.hear(Event::Claimed(Claimed::Modifiers(Modifiers::ALT)));
    it.button(BAR, Button::Primary, false);
    assert_eq!(it.picture(), "p* | a b c");
    it.carry(Slot::Rail(0), it.row(1), it.row(0));
    it.button(Slot::Rail(0), Button::Primary, false);
    assert_eq!(it.picture(), "a b c | p*");
}

#[test]
fn the_tray_restores_a_minimized_window_in_another_row() {
    let it = with_three_notes("");
    it.change(WindowId(1), |it| it.whereabouts = Whereabouts::Minimized);
    it.run("workspace.down");
    it.click(Slot::Rail(0), Target::Tray, Button::Primary);
    it.keys(Slot::Menu, "Down Enter");
    assert_eq!((it.picture(), it.shown()), ("a* b c".into(), vec!["a".into()]));
}

#[test]
fn the_focused_one_of_forty_tabs_is_in_view() {
    let it = Bench::start("");
    (1..=40).for_each(|at| _ = it.open("Notes", &at.to_string()));
    it.run("workspace.down");
    for (command, title) in [("workspace.up", "40"), ("tab.right", "1"), ("tab.9", "9")] {
        it.run(command);
        let tab = Target::Tab(it.tab(title).id);
        let in_view = it.mode().with_shell(|shell| shell.panes.frame_of(tab)).unwrap();
        assert!((88..=220).contains(&in_view.width), "{title}: {in_view:?}");
    }
}

#[test]
fn the_overview_lists_the_latest_window_first_and_finds_apps() {
    let it = with_three_notes("");
    it.open("Photos", "Holiday");
    it.run("workspace.up");
    it.run("tab.1");
    it.run("spatial.overview");
    let mut screen = it.test.palette.opened.borrow_mut().pop().unwrap().screen;
    let mut titles = |query| {
        let count = screen.search(query, 0).iter().map(|section| section.rows).sum();
        (0..count).map(|at| screen.row(at).title).collect::<Vec<_>>()
    };
    assert_eq!(titles(""), ["a", "c", "Holiday", "b"]);
    assert_eq!(titles("phot"), ["Holiday", "Photos"]);
}

#[test]
fn a_subscriber_that_falls_a_mebibyte_behind_is_dropped() {
    let it = with_three_notes("");
    let ((items, lines), (_connection, connected)) =
        (async_channel::bounded(1), async_channel::bounded(1));
    let (host, caller) = (
        it.test.host.clone(),
        Caller::Client(command::Client {
            folder: None,
            yes: false,
            is_agent: false,
            items,
            connected,
        }),
    );
    let (sender, ended) = async_channel::bounded(1);
    let _task = it.test.host.tasks.spawn(async move {
        drop(sender.try_send(host.run("spatial.subscribe", Args::default(), caller).await))
    });
    it.test.wait_until("the snapshot", || !lines.is_empty());
    (0..300).for_each(|at| it.change(WindowId(1), |it| it.title = format!("{at:4000}")));
    it.test.wait_until("the end", || !ended.is_empty());
    assert!(
        ended.try_recv().unwrap().unwrap_err().to_string().contains("faster than they were read")
    );
}

#[test]
fn rows_come_back_after_a_restart_unless_that_is_switched_off_or_reset() {
    for (config, command, after) in [
        ("", "spatial.state", "a b | c*"),
        ("persist_state = false", "spatial.state", "a b c*"),
        ("", "spatial.reset-state", "a b c*"),
    ] {
        let it = with_three_notes(config);
        it.run("tab.move-down");
        it.run(command);
        it.test.host.ending.notify();
        let it = Bench { test: it.test.restart(&FEATURES) };
        assert_eq!(it.run("spatial.state")["problems"], json!([]));
        assert_eq!(it.picture(), after, "{config} {command}");
    }
}

#[test]
fn a_floating_window_that_was_pushed_off_the_display_comes_back_when_it_is_used() {
    let it = with_three_notes("");
    it.run("tab.float");
    it.run("tab.1");
    it.change(WindowId(3), |it| it.frame = it.frame.moved(2000, 0));
    it.run("tab.3");
    assert_eq!(it.test.desktop.desk.client(WindowId(3)).unwrap().frame.right(), 1016);
}

#[test]
fn a_window_on_a_display_that_has_just_gone_is_in_reach_after_the_end() {
    let it = with_three_notes("");
    let desk = &it.test.desktop.desk;
    desk.change(|now| {
        let frame = now.monitors[0].frame.moved(2000, 0);
        now.monitors[0] =
            Monitor { id: "two".into(), frame, work_area: frame, ..now.monitors[0].clone() };
    });
    it.test.host.ending.notify();
    assert_eq!(it.shown(), ["a", "b", "c"]);
    assert!(desk.now.borrow().clients.iter().all(|client| client.frame.x >= 2000));
}
