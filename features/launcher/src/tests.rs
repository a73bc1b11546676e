use deskhand_core::{
    command::{Args, Caller, CommandGroup, Kind},
    provider::{Offered, Provider},
    screen::{Action, Row, Screen},
    testing::TestHost,
};

use super::*;

const APP: &Kind =
    &Kind { section: "Applications", section_order: 10, tie_order: 10, ..*Kind::COMMAND };

/// Its ids are the same as its titles.
const APPS: Feature = Feature {
    id_prefixes: &[""],
    start: |scope| scope.provide(Rc::new(Extras)),
    ..Feature::named("apps")
};

struct Extras;

impl Provider for Extras {
    fn newcomers(&self) -> Vec<String> {
        ["New 1", "New 2", "New 3"].map(String::from).into()
    }

    fn cards(&self, query: &str) -> Vec<Offered> {
        let row = Row { id: "card".into(), ..Row::default() };
        Vec::from_iter((query == "maps").then_some(Offered {
            kind: "card",
            row,
            actions: Vec::new(),
        }))
    }
}

struct Fixture {
    test: TestHost,
    apps: CommandGroup,
}

impl Fixture {
    fn new(config: &str, apps: &[&str]) -> Self {
        let test = TestHost::start(&[APPS, FEATURE], config);
        let fixture = Self { apps: test.host.command_group(), test };
        fixture.install(apps);
        fixture
    }

    fn install(&self, titles: &[&str]) {
        let app = |title: &&str| {
            let mut app = Command::new(*title, *title, Effects::CHANGES, async |_| Ok(()));
            (app.kind, app.is_fallback) = (APP, title.starts_with("Try"));
            app
        };
        self.apps.replace(titles.iter().map(app).collect());
    }

    fn root(&self) -> Root {
        Root::new(self.test.host.service())
    }

    /// Each section but that of the built-in commands, as `Title: id, id`.
    fn shown(&self, query: &str) -> Vec<String> {
        let (mut root, mut next) = (self.root(), 0..);
        let sections = root.search(query, 0).into_iter().map(|section| {
            let ids: Vec<_> = next.by_ref().take(section.rows).map(|at| root.row(at).id).collect();
            format!("{}: {}", section.title.unwrap_or_default(), ids.join(", "))
        });
        sections.filter(|section| !section.starts_with("Commands")).collect()
    }

    fn action(&self, id: &str, title: &str) -> Action {
        let mut root = self.root();
        root.search("", 0);
        root.actions(root.position(id)).into_iter().find(|action| action.title == title).unwrap()
    }

    fn act(&self, id: &str, title: &str) {
        self.test.act(&self.action(id, title), "").unwrap();
    }
}

#[test]
fn the_empty_query_has_favorites_then_suggestions_and_no_row_twice() {
    let config =
        "launcher.favorites = ['Music', 'Gone', 'New 1', 'Music']\ncommands.Keyed.key = 'F7'";
    let fixture =
        Fixture::new(config, &["New 1", "New 2", "New 3", "Music", "Used", "Keyed", "Atlas"]);
    ["Used", "Keyed"].iter().for_each(|id| fixture.act(id, "Run Command"));
    let expected = [
        "Favorites: Music, New 1",
        "Suggestions: New 2, New 3, Used",
        "Applications: Keyed, Atlas",
    ];
    assert_eq!(fixture.shown(""), expected);
}

#[test]
fn there_are_two_newcomers_and_five_suggestions_at_most() {
    let used = ["A", "B", "C", "D"];
    let fixture = Fixture::new("", &[&used[..], &["New 1", "New 2", "New 3"]].concat());
    used.iter().for_each(|id| fixture.act(id, "Run Command"));
    let suggestions = &fixture.shown("")[0];
    assert!(
        suggestions.starts_with("Suggestions: New 1, New 2, ") && !suggestions.contains("New 3")
    );
    assert_eq!(suggestions.split(',').count(), 5);
}

#[test]
fn cards_go_above_the_results_and_fallbacks_below() {
    let fixture = Fixture::new("", &["Maps", "Try"]);
    assert_eq!(fixture.shown("maps"), [": card", "Results: Maps", "Use with…: fallback.Try"]);
}

#[test]
fn the_settings_order_the_fallbacks_and_leave_some_out() {
    for (config, wanted) in [
        ("launcher.fallbacks = ['Try3', '*', 'Gone', 'Try1']", "Try3, Try2, Try1"),
        ("launcher.fallbacks = ['Try2', 'Maps']", "Try2"),
        ("commands.Try2.hidden = true", "Try1, Try3"),
    ] {
        let fixture = Fixture::new(config, &["Maps", "Try1", "Try2", "Try3"]);
        assert_eq!(
            fixture.shown("zzz").concat().replace("fallback.", ""),
            format!("Use with…: {wanted}")
        );
    }
}

#[test]
fn a_sections_name_lists_it() {
    let fixture = Fixture::new("launcher.favorites = ['B']", &["B", "A", "Applications Menu"]);
    assert_eq!(fixture.shown("applications "), ["Applications: A, Applications Menu, B"]);
    assert_eq!(fixture.shown("application"), ["Results: Applications Menu"]);
    assert_eq!(fixture.shown("Favorites"), ["Favorites: B"]);
}

#[test]
fn a_missing_favorite_keeps_its_place_while_others_move() {
    let fixture = Fixture::new("launcher.favorites = ['A', 'Gone', 'B']", &["A", "B"]);
    fixture.act("B", "Move Up");
    fixture.install(&["A", "B", "Gone"]);
    assert_eq!(fixture.shown("")[0], "Favorites: B, Gone, A");
    fixture.act("Gone", "Remove from Favorites");
    assert_eq!(fixture.shown("")[0], "Favorites: B, A");
}

#[test]
fn a_hidden_entry_keeps_its_alias_and_history_and_can_be_shown_again() {
    let fixture = Fixture::new("commands.Zebra.alias = 'qq'", &["Zebra"]);
    fixture.act("Zebra", "Run Command");
    fixture.act("Zebra", "Hide from Search");
    assert!(fixture.shown("zebra").is_empty() && fixture.shown("").is_empty());
    assert_eq!(fixture.shown("QQ"), ["Results: Zebra"]);

    fixture.test.run("launcher.hidden", Args::default(), Caller::Palette).unwrap();
    let mut hidden = fixture.test.palette.opened.take().remove(0).screen;
    hidden.search("", 0);
    fixture.test.act(&hidden.actions(Some(0))[0], "").unwrap();
    assert_eq!(fixture.shown(""), ["Suggestions: Zebra"]);
}

#[test]
fn a_global_key_teaches_nothing_and_one_entry_can_be_forgotten() {
    let fixture = Fixture::new("", &["A", "B", "C"]);
    fixture.test.run("A", Args::default(), Caller::Key).unwrap();
    ["B", "C"].iter().for_each(|id| fixture.act(id, "Run Command"));
    fixture.act("B", "Reset Ranking");
    assert_eq!(fixture.shown(""), ["Suggestions: C", "Applications: A, B"]);
}
