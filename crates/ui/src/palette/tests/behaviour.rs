use deskhand_core::palette::Notice;
use deskhand_desktop::{Key, Offer};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

#[test]
fn escape_undoes_one_layer_at_a_time() {
    let bench = Bench::shown("");
    bench.keys("'cal");
    bench.open(Entrance::Push, Traits::default());
    bench.keys("'trans Tab 'hi Ctrl-K 'copy");
    let menu_rows = || bench.state("menu").as_array().map(Vec::len);
    assert_eq!(menu_rows(), Some(1));
    bench.keys("Esc");
    assert_eq!(menu_rows(), Some(7));
    bench.keys("Esc");
    assert_eq!(menu_rows(), None);
    bench.keys("Esc 'l");
    assert_eq!(bench.state("query"), "transl");
    bench.keys("Esc");
    assert_eq!([bench.state("screen"), bench.state("query")], ["other", ""]);
    bench.keys("Esc");
    assert_eq!([bench.state("screen"), bench.state("query")], ["root", "cal"]);
    bench.keys("Esc Esc");
    assert!(!bench.ui.is_visible());

    let bench = Bench::shown("escape = 'close'");
    bench.open(Entrance::Push, Traits::default());
    bench.keys("'cal Esc");
    assert!(!bench.ui.is_visible());
}

#[test]
fn backspace_goes_back_to_the_selection_and_never_hides() {
    let bench = Bench::shown("");
    bench.keys("Down Ctrl-N");
    bench.open(Entrance::Push, Traits::default());
    bench.keys("Backspace Backspace");
    assert_eq!([bench.state("screen"), bench.state("selected")], ["root", "Switch Windows"]);
}

#[test]
fn a_screens_own_key_hides_it() {
    let bench = Bench::shown("");
    for is_visible in [true, false, true] {
        bench.open(Entrance::Toggle, Traits::default());
        assert_eq!(bench.ui.is_visible(), is_visible);
    }
}

#[test]
fn it_reopens_empty_unless_told_to_keep_the_visit() {
    for (config, query) in [("", ""), ("pop_to_root_secs = 600", "cal")] {
        let bench = Bench::shown(config);
        bench.keys("'cal");
        bench.send(SurfaceEvent::FocusLost);
        bench.ui.toggle();
        assert_eq!(bench.state("query"), query);
    }
}

#[test]
fn enter_waits_for_a_required_field() {
    let bench = Bench::shown("");
    bench.keys("'trans Enter");
    assert!(bench.done.borrow().is_empty());
    bench.keys("'hello Tab 'de Enter");
    assert_eq!(*bench.done.borrow(), [r#"Open Translate "hello" "de""#]);
}

#[test]
fn a_menu_row_acts_as_its_chord_does() {
    let bench = Bench::shown("");
    bench.keys("Down Alt-C Ctrl-K 'copy Enter Ctrl-K Alt-C Ctrl-Enter Ctrl-1");
    let copy = "Copy Path Terminal";
    assert_eq!(*bench.done.borrow(), [copy, copy, copy, "New Window Terminal", "Open Firefox"]);
    assert!(bench.state("menu").is_null());
}

#[test]
fn a_held_enter_acts_once() {
    let bench = Bench::shown("");
    for repeat in [false, true, true] {
        let (key, modifiers, text) = (Some(Key::Enter), Modifiers::empty(), String::new());
        bench.send(SurfaceEvent::Key(KeyPress { key, modifiers, text, repeat }));
    }
    assert_eq!(bench.done.borrow().len(), 1);
}

#[test]
fn enter_and_the_keys_behind_it_wait_for_rows_that_are_loading() {
    let bench = Bench::shown("");
    let (rows, loading) = (bench.rows.take(), bench.test.host.loading());
    bench.keys("'maps Enter 'x");
    bench.rows.replace(rows);
    bench.ui.refresh();
    drop(loading);
    bench.settle();
    assert_eq!(*bench.done.borrow(), ["Open Maps"]);
    assert_eq!(bench.state("query"), "mapsx");
}

#[test]
fn the_selection_follows_its_row_through_a_refresh() {
    let bench = Bench::shown("");
    bench.keys("Down");
    bench.rows.borrow_mut().insert(0, row("Newcomer", ""));
    bench.ui.refresh();
    assert_eq!(bench.state("selected"), "Terminal");
}

#[test]
fn the_filter_menu_narrows_the_rows() {
    let bench = Bench::shown("");
    bench.open(
        Entrance::Push,
        Traits { filters: vec!["All".into(), "Running".into()], ..Traits::default() },
    );
    bench.keys("Ctrl-F Down Enter");
    assert_eq!(bench.state("rows").as_array().unwrap().len(), 1);
}

#[test]
fn hovering_selects_nothing_and_buttons_can_be_clicked() {
    let bench = Bench::shown("");
    bench.point_at(Target::Row(2));
    bench.click(Target::Primary);
    bench.click(Target::Actions);
    bench.click(Target::MenuItem(1));
    assert_eq!(*bench.done.borrow(), ["Open Firefox", "New Window Firefox"]);
}

#[test]
fn the_text_cursor_shows_only_over_text() {
    use deskhand_desktop::Cursor;
    for keys in ["", "Down", "Esc"] {
        let bench = Bench::shown("");
        let cursor = || bench.test.desktop.surfaces.borrow()[0].cursor;
        bench.point_at(Target::Query);
        assert_eq!(cursor(), Cursor::Text);
        bench.keys(keys);
        if keys == "Esc" {
            assert_eq!(cursor(), Cursor::Arrow, "it may open under the pointer again");
            bench.ui.toggle();
            bench.settle();
        }
        bench.point_at(Target::Row(1));
        assert_eq!(cursor(), Cursor::Arrow, "after {keys:?}");
    }
}

#[test]
fn there_is_one_dialog_at_a_time_and_it_takes_every_key() {
    let bench = Bench::shown("");
    let (first, second) = (bench.ask(""), bench.ask(""));
    assert_eq!((first.take(), second.take()), (None, Some(None)));
    bench.keys("'x Alt-C Tab Enter");
    assert_eq!(first.take(), Some(Some(1)));
    assert!(bench.state("query") == "" && bench.done.borrow().is_empty());
}

#[test]
fn a_notice_replaces_the_last_and_goes_by_itself() {
    let bench = Bench::hidden("");
    for text in ["First", "Second"] {
        bench.ui.notify(Notice::success(text));
        assert_eq!(bench.state("notice"), text);
    }
    bench.ui.notify(Notice::failure("Broken"));
    bench.ui.notify(Notice::neutral("Welcome"));
    assert_eq!(bench.state("notice"), "Broken");
    bench.test.wait_until("the notice to go", || bench.state("notice").is_null());
    assert!(bench.test.desktop.surfaces.borrow().iter().all(|it| it.geometry.is_none()));
    assert_eq!(bench.test.host.tasks.until_next_timer(), None);
}

#[test]
fn a_password_reaches_no_script_clipboard_screen_reader_or_input_method() {
    let bench = Bench::hidden("");
    bench.open(Entrance::Root, Traits { secret: true, modal: true, ..Traits::default() });
    bench.keys("'hunter2 Ctrl-A Ctrl-C");
    let desktop = &bench.test.desktop;
    assert!(!format!("{} {:?}", bench.ui.state(), desktop.tree.borrow()).contains("hunter"));
    assert_eq!(*desktop.clipboard.borrow(), Offer::default());
    assert_eq!(desktop.surfaces.borrow()[0].caret, None);
}

#[test]
fn a_screen_reader_is_told_the_selected_row() {
    let bench = Bench::shown("");
    bench.keys("Down");
    let tree = bench.test.desktop.tree.take().unwrap();
    let selected = tree.nodes.iter().filter(|(_, node)| node.is_selected() == Some(true));
    assert_eq!(Vec::from_iter(selected.map(|(_, node)| node.label())), [Some("Terminal")]);
}

#[test]
fn a_panic_in_a_screen_costs_one_row() {
    let bench = Bench::shown("");
    bench.rows.borrow_mut().insert(3, row("Faulty", ""));
    bench.ui.refresh();
    bench.keys("Enter");
    assert!(bench.state("notice").as_str().unwrap().contains("fault"));
    assert_eq!(*bench.done.borrow(), ["Open Firefox"]);
}

const KEYS: &[&str] = &[
    "'a",
    "'s",
    "'trans",
    "Backspace",
    "Down",
    "Up",
    "PageDown",
    "Ctrl-End",
    "Tab",
    "Esc",
    "Ctrl-K",
    "Enter",
    "Ctrl-A",
    "Ctrl-Z",
    "Left",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_keys_leave_a_row_selected_and_no_stale_pixel(
        keys in prop::collection::vec(prop::sample::select(KEYS), 1..14),
        scale in prop::sample::select(&[1.0f32, 1.25][..]),
    ) {
        let bench = Bench::hidden("");
        bench.test.desktop.scale.set(scale);
        for key in keys {
            if !bench.ui.is_visible() {
                bench.ui.toggle();
            }
            bench.keys(key);
            let state = bench.ui.state();
            let rows = state["rows"].as_array().unwrap();
            prop_assert!(rows.is_empty() || rows.iter().any(|row| row["id"] == state["selected"]));
        }
        if bench.ui.is_visible() {
            let shown = bench.test.desktop.surfaces.borrow()[0].pixels.clone();
            bench.ui.panel.borrow_mut().picture = Default::default();
            bench.ui.redraw();
            bench.settle();
            prop_assert!(shown == bench.ui.panel.borrow().picture.pixels);
        }
    }
}
