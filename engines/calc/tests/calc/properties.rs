use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::{card, copied};

const FAMILIES: &[&[&str]] = &[
    &["nm", "mm", "m", "km", "inches", "ft", "yd", "mi", "nmi"],
    &["mg", "kg", "oz", "lb", "stone", "ton"],
    &["celsius", "fahrenheit", "kelvin"],
    &["ms", "min", "hr", "wk", "day"],
    &["ml", "tsp", "fl oz", "cup", "ukgal", "m3", "cubic feet"],
    &["km/h", "m/s", "mph", "knot"],
    &["bit", "kB", "MiB", "Gb"],
    &["J", "kWh", "kcal", "BTU"],
];

fn pieces() -> impl Strategy<Value = String> {
    let words = include_str!("queries.txt")
        .lines()
        .filter(|it| !it.starts_with('#'))
        .flat_map(|it| it.split(" => ").take(1));
    let words = Vec::from_iter(words.flat_map(str::split_whitespace));
    let piece = prop_oneof![6 => select(words).prop_map(String::from), 1 => "[-+*/^()%!,.:]", 1 => "9{1,20}", 1 => "\\PC"];
    vec((piece, select(&["", " ", " "][..])), 1..8)
        .prop_map(|all| all.into_iter().map(|(piece, gap)| piece + gap).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_query_panics_or_shows_what_is_no_number(query in pieces()) {
        let answer = card(&query, |_| {}).and_then(|it| it.answer.ok()).map(|it| it.shown).unwrap_or_default();
        prop_assert!(!["NaN", "inf", "-0 "].iter().any(|it| format!("{answer} ").contains(it)), "{}", answer);
    }

    #[test]
    fn a_conversion_there_and_back_changes_nothing(family in select(FAMILIES), from in 0..99usize, to in 0..99usize, amount in 1..100_000u32) {
        let (from, to) = (family[from % family.len()], family[to % family.len()]);
        let back = copied(&format!("({amount} {from} to {to}) to {from}")).unwrap();
        prop_assert_eq!(back.split(' ').next().unwrap(), amount.to_string());
    }

    #[test]
    fn integers_are_exact(a in -90_000_000i64..90_000_000, b in 1i64..90_000_000, c in 0i64..1000) {
        prop_assert_eq!(copied(&format!("{a} * {b} + {c}")), Some((a * b + c).to_string()));
        prop_assert_eq!(copied(&format!("({a} * {b} + {c}) mod 997")), Some(((a * b + c) % 997).to_string()));
    }
}

#[test]
fn the_deepest_and_the_longest_queries_end() {
    assert_eq!(copied(&format!("{}1+1{}", "(".repeat(126), ")".repeat(126))).as_deref(), Some("2"));
    for query in [
        "(".repeat(256),
        "-".repeat(255) + "1",
        "9^".repeat(127) + "9",
        "√".repeat(256),
        "1+".repeat(128) + "1",
    ] {
        assert_eq!(copied(&query), None);
    }
}
