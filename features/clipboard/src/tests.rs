//! The feature on the fake desktop.

use deskhand_core::{
    chords::{PRIMARY, SECONDARY},
    screen::Screen,
    testing::TestHost,
};
use deskhand_desktop::Offer;

use super::*;
use crate::screen::HistoryScreen;

const FEATURES: &[Feature] = &[SWITCH, HISTORY];

/// Each with its age in days.
fn fill(test: &TestHost, entries: &[(&str, i64)]) {
    for (text, days) in entries {
        let content = [Content::Text { text: (*text).into(), html: Vec::new() }];
        let (history, time) = (test.host.service::<History>(), seconds() - days * 24 * 60 * 60);
        let record = move |shelf: &mut store::Shelf| shelf.add(|it| it.record(&content, "", time));
        test.finish(async move { history.in_order(record).await }).unwrap();
    }
}

fn listed(test: &TestHost) -> Vec<String> {
    let rows = test.call("clipboard.list", Args::default(), false).unwrap();
    rows.as_array().unwrap().iter().map(|row| row["text"].as_str().unwrap().into()).collect()
}

fn copy(test: &TestHost, text: &str) {
    test.host.desktop.display.clipboard.set(Offer::text(text)).unwrap();
    test.wait_until("the copy", || listed(test).first().is_some_and(|it| it == text));
}

/// Each section as its title and its number of rows.
fn settled(test: &TestHost, screen: &mut HistoryScreen, query: &str) -> Vec<String> {
    test.wait_until("the rows", || {
        screen.search(query, 0);
        !screen.is_searching()
    });
    let sections = screen.search(query, 0).into_iter().filter(|it| it.rows > 0);
    sections.map(|it| format!("{} {}", it.title.unwrap_or_default(), it.rows)).collect()
}

/// Starts again with no config, and answers the question that this brings.
fn answering(test: TestHost, answer: usize) -> TestHost {
    test.write_config("");
    let (desktop, folder) = (test.desktop.clone(), test.folder.clone());
    drop(test);
    let mut test = TestHost::idle(desktop, folder, FEATURES);
    test.palette.answers.borrow_mut().push_back(answer);
    test.host.attach(test.palette.clone());
    test.run_features(FEATURES);
    test.wait_until("the question", || test.palette.answers.borrow().is_empty());
    test
}

#[test]
fn entries_are_grouped_by_day_and_the_newest_that_is_not_pinned_is_selected() {
    let test = TestHost::start(FEATURES, "");
    fill(&test, &[("pin", 50), ("older", 40), ("week", 3), ("today", 0)]);
    let history = test.host.service::<History>();
    test.finish(async move { history.change(|store| store.set_pinned(1, true, 0)).await }).unwrap();
    let mut screen = HistoryScreen::new(&test.host);
    test.wait_until("all rows", || {
        screen.search("", 0).iter().map(|it| it.rows).sum::<usize>() == 4
    });
    assert_eq!(
        settled(&test, &mut screen, ""),
        ["Pinned 1", "Today 1", "Last 7 Days 1", "Older 1"]
    );
    assert_eq!(screen.row(screen.preselected()).title, "today");
}

#[test]
fn more_rows_come_as_the_list_scrolls() {
    let test = TestHost::start(FEATURES, "");
    let texts = Vec::from_iter((0..200).map(|nth| format!("entry {nth}")));
    fill(&test, &Vec::from_iter(texts.iter().map(|it| (it.as_str(), 0))));
    let mut screen = HistoryScreen::new(&test.host);
    assert_ne!(settled(&test, &mut screen, "entry"), ["Today 200"]);
    test.wait_until("the last row", || {
        let count: usize = screen.search("entry", 0).iter().map(|it| it.rows).sum();
        screen.row(count - 1).title == "entry 0"
    });
}

#[test]
fn the_default_action_swaps_its_chord_with_enter() {
    let test = TestHost::start(FEATURES, "[clipboard]\ndefault_action = 'copy'");
    fill(&test, &[("text", 0)]);
    let mut screen = HistoryScreen::new(&test.host);
    settled(&test, &mut screen, "");
    let actions = screen.actions(Some(0));
    let first_two = Vec::from_iter(actions[..2].iter().map(|it| (&*it.title, it.chord)));
    assert_eq!(first_two, [("Copy", Some(PRIMARY)), ("Paste", Some(SECONDARY))]);
}

#[test]
fn a_lost_config_asks_before_the_default_period_deletes_anything() {
    let test = TestHost::start(FEATURES, "[clipboard]\nretention_days = 'forever'");
    fill(&test, &[("old", 100)]);
    copy(&test, "new");
    let test = answering(test, 0);
    copy(&test, "newer");
    assert_eq!(listed(&test), ["newer", "new", "old"]);
    let test = answering(test, 1);
    test.wait_until("the old entry to go", || listed(&test) == ["newer", "new"]);
}

#[test]
fn a_config_that_has_never_been_right_records_and_deletes_nothing() {
    let test = TestHost::start(FEATURES, "[clipboard]\nretention_days = 'for ever'");
    fill(&test, &[("old", 100)]);
    test.host.desktop.display.clipboard.set(Offer::text("secret")).unwrap();
    test.call("clipboard.history", Args::default(), false).unwrap();
    assert!(HistoryScreen::new(&test.host).traits().empty.contains("config.toml has an error"));
    test.wait_until("the copy to be seen", || test.desktop.events.borrow().is_empty());
    assert_eq!(listed(&test), ["old"]);

    test.write_config("[clipboard]\nretention_days = 'forever'");
    test.wait_until("the config", || {
        diagnose(&test.host) == Some(Finding::works("Clipboard", "copies are recorded"))
    });
    copy(&test, "new");
    assert_eq!(listed(&test), ["new", "old"]);
}

#[test]
fn clearing_asks_first() {
    let test = TestHost::start(FEATURES, "");
    copy(&test, "text");
    assert!(test.run(commands::CLEAR, Args::default(), Caller::Palette).is_err());
    assert_eq!((test.palette.questions.borrow().len(), listed(&test).len()), (1, 1));
}
