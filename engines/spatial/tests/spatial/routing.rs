use std::time::Duration;

use deskhand_desktop::{Category, Client, Direction::*};
use deskhand_spatial_engine::{Command::*, *};

use crate::bench::*;

fn routing() -> Options {
    Options {
        category_order: vec![Category::Web, Category::Terminal, Category::Coding],
        ..Options::default()
    }
}

fn opened(it: &mut Bench, apps: &[&str]) -> String {
    for app in apps {
        it.open(window(it.world.clients().count() as u64 + 1, app));
    }
    it.picture()
}

fn restarted(it: &Bench, displays: usize, open: Vec<Client>) -> Bench {
    let file = serde_json::to_string(&it.model().saved()).expect("JSON");
    Bench::start(
        it.model().options.clone(),
        monitors(displays),
        &serde_json::from_str(&file).expect("what was saved"),
        open,
    )
}

#[test]
fn categories_share_rows_in_their_order_and_other_apps_get_their_own() {
    let mut it = Bench::new(Options { max_rows: 5, ..routing() }, 1, 0);
    assert_eq!(opened(&mut it, &["other", "coding", "web", "terminal"]), "(3) [4*] (2) (1) ()");
    assert_eq!(opened(&mut it, &["web2", "other", "design"]), "(3 5) (4) (2) (1 6) [7*] ()");
    assert_eq!(opened(&mut it, &["one too many"]), "(3 5) (4) (2) (1 6) [7 8*] ()");
}

#[test]
fn an_app_that_was_moved_whole_stays_there() {
    let mut it = Bench::new(routing(), 1, 0);
    opened(&mut it, &["web", "web2", "web"]);
    it.gives(MoveApp(1), "(2) [1 3*] ()");
    assert_eq!(opened(&mut it, &["web2", "web"]), "(2 4) [1 3 5*] ()");
}

#[test]
fn without_routing_only_a_crowd_at_the_start_gets_a_row() {
    let options = Options { crowd_threshold: 2, ..Options::default() };
    let open = (1..=5).map(|id| window(id, if id % 2 == 0 { "few" } else { "many" }));
    let mut it = Bench::start(options, monitors(1), &Saved::default(), open.collect());
    assert_eq!(it.picture(), "(2 4) [1 3 5*] ()");
    it.now += Duration::from_secs(11);
    (6..=8).for_each(|id| it.desk.open(window(id, "late")));
    it.settle();
    assert_eq!(it.picture(), "(2 4) [1 3 5 6 7 8*] ()");
}

#[test]
fn a_pinned_row_is_on_every_display_for_as_long_as_the_config_has_it() {
    let seeds = vec![Seed { name: "Mail".into(), symbol: None, layout: Some("half".into()) }];
    let mut it = Bench::new(Options { seeds, ..Options::default() }, 2, 0);
    assert_eq!(it.picture(), "[] () | [] ()");
    assert_eq!(it.model().screens[1].rows[0].layout, "half");
    assert_eq!(restarted(&it, 2, Vec::new()).picture(), "[] () | [] ()");
    it.world.set_options(Options::default());
    assert_eq!(it.picture(), "[] | []");
}

#[test]
fn after_a_restart_each_window_finds_its_own_place() {
    let mut it = Bench::new(with_layout("column"), 2, 0);
    opened(&mut it, &["same"; 4]);
    it.run(MoveToDisplay(Toward::Next(1)));
    it.on_tab(1, TabCommand::Focus);
    it.run(Resize(Right));
    it.on_tab(2, TabCommand::Float);
    it.open(dialog(9, 1, false));
    let titled = |id, title: &str| Client { title: title.into(), ..window(id, "same") };

    let mut it =
        restarted(&it, 2, vec![titled(10, "new"), titled(11, "window 1"), titled(4, "changed")]);
    assert_eq!(it.picture(), "[11 10 ?] () | [4*] ()");
    assert!(it.model().tab(deskhand_desktop::WindowId(10)).unwrap().is_floating);
    it.open(titled(12, "any"));
    it.on_tab(10, TabCommand::Float);
    assert_eq!((it.picture().as_str(), it.frame(11).width), ("[11 10 12*] () | [4] ()", 725));
}

#[test]
fn a_window_takes_the_placeholder_that_was_clicked() {
    let mut it = Bench::new(Options::default(), 1, 0);
    opened(&mut it, &["same"; 3]);
    let mut it = restarted(&it, 1, Vec::new());
    assert_eq!(it.run(GoToTab(1)), Outcome::Launch(app("same")));
    it.open(window(7, "same"));
    assert_eq!(it.picture(), "[? 7* ?] ()");
}

#[test]
fn rows_of_a_missing_display_wait_on_the_primary_across_restarts() {
    let mut it = Bench::new(Options::default(), 2, 2);
    it.run(MoveToDisplay(Toward::Next(1)));
    let both = || vec![window(2, "app2"), window(1, "app1")];
    let it = restarted(&it, 1, both());
    assert_eq!(it.picture(), "[1*] (2) ()");
    assert_eq!(restarted(&it, 2, both()).picture(), "[1*] () | [2] ()");
}

#[test]
fn category_rows_are_sorted_again_at_the_start() {
    let mut it = Bench::new(routing(), 1, 0);
    opened(&mut it, &["web", "other", "terminal"]);
    it.gives(Row(Some(it.model().screen().rows[0].id), RowCommand::MoveTo(2)), "[3*] (2) (1) ()");
    let open = vec![window(1, "web"), window(2, "other"), window(3, "terminal")];
    assert_eq!(restarted(&it, 1, open).picture(), "(1) [3*] (2) ()");
}

#[test]
fn a_file_of_the_first_format_opens_and_nonsense_in_it_does_no_harm() {
    let file = r#"{"rows": [
        {"id": 4, "display": "A", "active": true, "name": null, "symbol": "code", "category": "web", "layout": "gone", "columns": 99,
         "sizes": [{"layout": "gone", "designed": [{"left": 0, "top": 0, "right": 1, "bottom": 1}], "zones": [{"left": -9, "top": 0, "right": 9, "bottom": 1}]}],
         "tabs": [{"app": "web", "title": "Home", "floating": null, "pinned": true, "window": 8}]},
        {"id": 18446744073709551615, "display": "A", "active": true, "layout": "", "columns": 0, "sizes": [], "tabs": []}],
        "homes": {"web": {"row": 4, "is_chosen": true}}}"#;
    let it = Bench::start(
        Options::default(),
        monitors(1),
        &serde_json::from_str(file).unwrap(),
        vec![window(1, "web")],
    );
    let row = it.model().screen().active();
    assert_eq!((row.layout.as_str(), row.columns, row.tabs[0].is_pinned), ("gone", 6, true));
    assert_eq!((it.picture().as_str(), it.frame(1)), ("[1*] ()", rect(8, 8, 1904, 1064)));
}
