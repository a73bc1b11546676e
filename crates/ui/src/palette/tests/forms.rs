//! Filling in a form, and moving about in a grid.

use serde_json::json;

use super::*;

fn with_form() -> Bench {
    let bench = Bench::shown("");
    bench.open_form();
    bench
}

#[test]
fn each_kind_of_field_gives_its_value() {
    let bench = with_form();
    bench.keys("'A Tab 'one Enter 'two Up '! Tab Right Tab Left Ctrl-Enter");
    assert_eq!(*bench.done.borrow(), [r#""A" "one!\ntwo" "blue" false"#]);
}

#[test]
fn a_field_that_is_needed_takes_the_focus_and_nothing_is_sent() {
    let bench = with_form();
    bench.keys("Tab 'text Ctrl-Enter");
    let form = bench.state("form");
    assert_eq!([&form["focused"], &form["fault"]], ["name", "This is needed"]);
    assert!(bench.done.borrow().is_empty());
    bench.keys("'A");
    assert_eq!(bench.state("form")["fault"], json!(null));
}

#[test]
fn a_draft_outlasts_a_look_at_another_window() {
    let bench = with_form();
    bench.keys("'draft");
    bench.send(SurfaceEvent::FocusLost);
    assert_eq!(bench.state("visible"), false);
    bench.ui.toggle();
    bench.settle();
    assert_eq!(bench.state("form")["values"]["name"], "draft");
}

#[test]
fn each_draft_comes_back_even_after_it_was_sent_in_vain() {
    let bench = with_form();
    bench.keys("'first Enter");
    bench.ui.hide();
    bench.open_form();
    assert_eq!(bench.state("form")["values"]["name"], "first");
    bench.open_form();
    bench.keys("'second");
    bench.ui.hide();
    bench.ui.toggle();
    bench.keys("Escape Escape");
    assert_eq!(bench.state("form")["values"]["name"], "first");
}

#[test]
fn enter_twice_at_once_acts_once() {
    let bench = with_form();
    bench.keys("'A");
    (0..2).for_each(|_| bench.ui.change(|model| model.act_first()));
    bench.settle();
    assert_eq!(bench.done.borrow().len(), 1);
    bench.keys("Enter");
    assert_eq!(bench.done.borrow().len(), 2);
}

#[test]
fn only_a_second_escape_throws_a_draft_away() {
    let bench = with_form();
    bench.keys("'draft Escape");
    assert_eq!(bench.state("screen"), "form");
    bench.keys("Escape");
    assert_eq!(bench.state("screen"), "root");
    bench.open_form();
    bench.keys("Escape");
    assert_eq!(bench.state("screen"), "root");
}

#[test]
fn arrows_keep_to_a_grids_columns_across_its_sections() {
    let bench = Bench::shown("");
    bench.open_as(Layout::Grid(4));
    for (keys, selected) in [
        ("Right", "Terminal"),
        ("Down", "Translate"),
        ("Down", "Inkscape"),
        ("Left Up Up", "Firefox"),
    ] {
        bench.keys(keys);
        assert_eq!(bench.state("selected"), selected, "{keys}");
    }
}
