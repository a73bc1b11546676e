//! The calculator as the palette calls it, on Wednesday 10 March 2027 at noon in UTC.

mod peers;
mod properties;

use std::{fs, sync::LazyLock};

use deskhand_calc_engine::*;
use jiff::{ZonedDateTime, tz::TimeZone};

static PLACES: LazyLock<Places> = LazyLock::new(|| {
    let read = |name| {
        fs::read_to_string(format!("/usr/share/zoneinfo/{name}")).expect("the package tzdata")
    };
    Places::new(&read("zone.tab"), &read("iso3166.tab"))
});

fn worth_of(code: &str) -> Result<f64, String> {
    let known = [
        ("EUR", 1.0),
        ("USD", 0.8),
        ("GBP", 1.2),
        ("JPY", 0.005),
        ("CHF", 1.1),
        ("MXN", 0.05),
        ("CAD", 0.6),
        ("BTC", 80_000.0),
    ];
    known.iter().find(|it| it.0 == code).map(|it| it.1).ok_or(format!("No rate for {code}"))
}

fn card(query: &str, change: impl FnOnce(&mut Context<'_>)) -> Option<Card> {
    let mut context = Context {
        numbers: NumberFormat::default(),
        is_day_first: false,
        has_24_hours: false,
        currency: "USD",
        now: &|| "2027-03-10T12:00Z[UTC]".parse::<ZonedDateTime>().expect("a time"),
        zone_of: &|name| TimeZone::get(PLACES.zone_of(name)?).ok(),
        worth_of: &worth_of,
    };
    change(&mut context);
    evaluate(query, &context)
}

/// Empty for silence, and with `!` before a mistake.
fn shown(card: Option<Card>) -> String {
    card.map(|it| it.answer.map_or_else(|mistake| format!("! {mistake}"), |it| it.shown))
        .unwrap_or_default()
}

fn copied(query: &str) -> Option<String> {
    Some(card(query, |_| {})?.answer.ok()?.copied)
}

#[test]
fn each_query_of_the_table_has_its_answer() {
    let rows = include_str!("queries.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let wrong = rows.filter_map(|row| {
        let (query, expected) = row.split_once(" => ").unwrap_or((row, ""));
        let got = shown(card(query, |_| {}));
        (got != expected).then(|| format!("{query}: `{got}`, not `{expected}`\n"))
    });
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn the_copy_has_no_grouping_and_no_remark() {
    let copies =
        ["2^20", "2km + 3000m", "6pm berlin to tokyo", "diff seoul"].map(|it| copied(it).unwrap());
    assert_eq!(copies, ["1048576", "5000 m", "2:00 AM", "9:00 PM"]);
}

#[test]
fn the_card_tidies_the_input_and_spells_out_what_it_chose() {
    let parts = |query| {
        let card = card(query, |_| {}).unwrap();
        format!("{} [{}] [{}]", card.input, card.input_badge, card.answer.unwrap().badge)
    };
    assert_eq!(parts("-2*( 3+4 )/5-"), "-2 × (3 + 4) ÷ 5 [Expression] [Result]");
    assert_eq!(parts("5mb to Mb"), "5 mb to Mb [Megabytes] [Megabits]");
    assert_eq!(
        parts("today + 2 weeks - 1 day"),
        "today + 2 weeks - 1 day [Date and Time] [Tuesday]"
    );
}

#[test]
fn separators_follow_the_locale() {
    for (group, group_size, decimal, query, expected) in [
        ('.', 3, ',', "1,2 + 3,4", "4,6"),
        ('.', 3, ',', "1.500,25 * 2", "3.000,5"),
        ('.', 3, ',', "1.5 * 3", "4,5"),
        ('.', 3, ',', "max(1,5; 2,5)", "2,5"),
        ('\u{202f}', 3, ',', "1 500 * 2", "3\u{202f}000"),
        ('’', 3, '.', "1'500 * 2", "3’000"),
        (',', 2, '.', "1,00,000 * 100", "1,00,00,000"),
    ] {
        assert_eq!(
            shown(card(query, |it| it.numbers = NumberFormat { decimal, group, group_size })),
            expected
        );
    }
}

#[test]
fn so_do_the_order_of_a_date_the_clock_and_the_home_currency() {
    assert_eq!(shown(card("4/5 + 1 day", |it| it.is_day_first = true)), "5 May");
    assert_eq!(shown(card("time in seoul", |it| it.has_24_hours = true)), "21:00");
    assert_eq!(
        ["10 usd", "8 eur"].map(|query| shown(card(query, |it| it.currency = "EUR"))),
        ["8.00 EUR", "10.00 USD"]
    );
    assert_eq!(
        ["DE", "GB", "CH", "US", "ZZ"].map(currency_of_country),
        [Some("EUR"), Some("GBP"), Some("CHF"), Some("USD"), None]
    );
}

#[test]
fn a_day_keeps_the_wall_clock_over_a_change_of_the_clocks() {
    let in_berlin = |query| {
        shown(card(query, |it| it.now = &|| "2027-03-27T12:00[Europe/Berlin]".parse().unwrap()))
    };
    assert_eq!(
        ["now + 1 day", "now + 24 hours", "tomorrow at 2:30am"].map(in_berlin),
        ["28 March at 12:00 PM", "1:00 PM (tomorrow)", ""]
    );
}

#[test]
fn an_ordinary_search_asks_for_no_rate_and_no_place() {
    for query in [
        "firefox",
        "visual studio code",
        "try all",
        "php 8",
        "10 top",
        "7zip",
        "1 + 1",
        "40 usd/hr * 2hr",
    ] {
        card(query, |it| {
            (it.worth_of, it.zone_of) =
                (&|code: &str| panic!("{code}"), &|name: &str| panic!("{name}"))
        });
    }
}

#[test]
fn each_place_of_our_own_list_is_in_a_zone_that_exists() {
    for (zone, _) in
        include_str!("../../src/time/places.txt").lines().filter_map(|it| it.split_once(": "))
    {
        assert!(TimeZone::get(zone).is_ok(), "{zone}");
    }
}
