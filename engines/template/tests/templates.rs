#![allow(clippy::unwrap_used)]

use std::cell::Cell;

use deskhand_template::{Argument, Encoding, Expansion, Template, TooLarge, Values};
use jiff::{civil::date, tz};
use proptest::{prelude::*, test_runner::RngSeed};

const LIBRARY: &[(&str, &str)] = &[
    ("Self", "<{snippet:Self}>"),
    ("Greeting", "Hi {argument name=Who}{cursor}"),
    ("1", "1{snippet:2}"),
    ("2", "2{snippet:3}"),
    ("3", "3{snippet:4}"),
    ("4", "4{snippet:5}"),
    ("5", "5{snippet:6}"),
    ("6", "6"),
];

fn snippet(text: &str) -> Template {
    let find =
        |name: &str| LIBRARY.iter().position(|it| it.0 == name).map(|at| (at, LIBRARY[at].1));
    Template::of_snippet(text, usize::MAX, &find).unwrap()
}

fn expand(template: &Template, copied: &str, encoding: Encoding) -> Expansion {
    let made = Cell::new(0);
    let zone = tz::TimeZone::fixed(tz::offset(1));
    let values = Values {
        now: date(2027, 3, 10).at(15, 4, 5, 678_000_000).to_zoned_datetime(zone).unwrap(),
        locale: "en-US",
        clipboard: [(0, copied.into()), (1, "earlier".into())].into(),
        selection: "selected".into(),
        arguments: [("Argument".into(), copied.into()), ("Who".into(), "you".into())].into(),
        new_uuid: &|| format!("id{}", made.replace(made.get() + 1)),
    };
    template.expand(&values, encoding).unwrap()
}

fn text(template: &str) -> String {
    expand(&snippet(template), " a b ", Encoding::None).text
}

#[test]
fn each_token_gives_its_value() {
    for (template, expected) in [
        ("{clipboard}|{clipboard offset=1}|{clipboard offset=9}", " a b |earlier|"),
        ("{selection} {selectedText}", "selected selected"),
        ("{uuid} {uuid}", "id0 id1"),
        ("{query}{argument}", " a b  a b "),
        (
            "{argument name=“Who”}, {argument name='Else' default=\"all {of} them\"}",
            "you, all {of} them",
        ),
        ("{argument name=X default=\"say \\\"hi\\\"\"}", "say \"hi\""),
        ("{clipboard | trim | uppercase}", "A B"),
        ("{clipboard|percent-encode|uppercase|raw}", "%20A%20B%20"),
        ("{argument name=X default=\"a\\b\n\" | json-stringify}", "a\\\\b\\n"),
        ("{{uuid}}", "{id0}"),
        ("{date}; {time}; {day}", "Mar 10, 2027; 3:04 PM; Wednesday"),
        ("{datetime locale=\"de-DE\"}; {day locale=fr_FR}", "10.03.2027, 15:04; mercredi"),
        ("{date format=\"yyyy-MM-dd\" offset=\"+1M\"}", "2027-04-10"),
        ("{date format=d MMM}", "10 Mar"),
        ("{date format=EEEE, MMMM d offset=+1d -16h | uppercase}", "WEDNESDAY, MARCH 10"),
        (
            "{time format=\"yy-M-d'T'HH:mm:ss.SSSXXX, h 'o''clock' a\"}",
            "27-3-10T15:04:05.678+01:00, 3 o'clock PM",
        ),
        (
            "{date format='week' w 'of' YYYY, QQQ, D, Z offset=-1y 5m}",
            "week 11 of 2026, Q1, 69, +0100",
        ),
    ] {
        assert_eq!(text(template), expected, "{template}");
    }
}

#[test]
fn what_cannot_be_read_stays_as_written() {
    for template in [
        "{foo} {} { date } {\"a\": 1} {date {",
        "{date | bogus} {date |} {cursor | trim} {snippet:6 | trim}",
        "{date format=y locale=de} {date format=\"jjj\"} {date format=\"y} {date size=1}",
        "{date offset=1w} {date offset=é} {date offset=+9000y} {date locale=!}",
        "{clipboard offset=-1} {snippet:Nobody} {snippet} {argument name=a name=b}",
    ] {
        assert_eq!(text(template), template);
    }
}

#[test]
fn a_megabyte_of_unclosed_tokens_stays_as_written() {
    let text = "{a b=".repeat(200_000);
    assert_eq!(Template::of_link(&text).map(|it| it.outline("")).ok(), Some(text));
}

#[test]
fn references_stop_at_a_cycle_and_five_deep() {
    assert_eq!(text("{snippet name=\"Self\"}"), "<{snippet:Self}>");
    assert_eq!(text("{snippet:1}"), "12345{snippet:6}");
    let many = |next: usize| format!("{{snippet:{next}}}").repeat(1000);
    let texts: Vec<_> = (1..7).map(many).collect();
    let find =
        |name: &str| name.parse().ok().and_then(|at: usize| Some((at, texts.get(at)?.as_str())));
    assert_eq!(Template::of_snippet(&texts[0], 0, &find).unwrap_err(), TooLarge);
}

#[test]
fn each_argument_is_asked_once_in_order() {
    let template = snippet(
        "{argument name=A} {snippet:Greeting} {argument name=A default=x options=\"x, y\"}",
    );
    let first = Argument {
        name: "A".into(),
        default: Some("x".into()),
        options: vec!["x".into(), "y".into()],
    };
    assert_eq!(
        template.arguments(),
        [first, Argument { name: "Who".into(), ..Argument::default() }]
    );
}

#[test]
fn the_first_cursor_places_the_caret_by_what_looks_like_one_character() {
    let expansion = expand(&snippet("a{cursor}👨‍👩‍👧e\u{301}{cursor}\n"), "", Encoding::None);
    assert_eq!(expansion, Expansion { text: "a👨‍👩‍👧e\u{301}\n".into(), steps_back: 3 });
}

#[test]
fn a_link_encodes_each_value_once_and_a_path_none() {
    let link =
        Template::of_link("?q={argument}&{query|percent-encode}&{query|raw}{cursor}{snippet:6}")
            .unwrap();
    assert_eq!(
        expand(&link, "a&b c", Encoding::Url).text,
        "?q=a%26b%20c&a%26b%20c&a&b c{cursor}{snippet:6}"
    );
    assert_eq!(expand(&link, "a b", Encoding::Path).text, "?q=a b&a b&a b{cursor}{snippet:6}");
}

const PIECES: &[&str] = &[
    "{",
    "}",
    "{date",
    "{clipboard",
    "{argument",
    "{snippet:",
    "{cursor}",
    " format=",
    " name=",
    " offset=",
    "\"",
    "“",
    "'",
    "\\",
    "|",
    "trim",
    " ",
    "\u{a0}",
    "é",
    "yyyy",
    "SSSSSSSSSSSS",
    "EEEEEEE",
    "+1d",
    "\n",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_expands_and_is_inserted_as_it_is(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..14)) {
        let any = pieces.concat();
        let _never_panics = text(&any);
        prop_assert_eq!(expand(&snippet("{clipboard}"), &any, Encoding::None).text, any);
    }
}
