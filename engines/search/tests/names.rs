//! Searching the names in folders.

use deskhand_search::{Listing, NameSearch, Table, folded};
use proptest::{prelude::*, test_runner::RngSeed};

/// Each folder has all of the names, whose kind is their length.
fn table(folders: &[&str], names: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut listing = Listing::default();
    names.iter().for_each(|name| listing.push(name.as_ref(), name.as_ref().len() as u8));
    Table::write(&Vec::from_iter(folders.iter().map(|path| listing.at(path.as_bytes()))))
}

fn find(bytes: &[u8], query: &str, kind: Option<u8>, limit: usize) -> Vec<String> {
    let (Some(table), Some(mut search)) = (Table::read(bytes), NameSearch::new(query, kind, limit))
    else {
        return Vec::new();
    };
    (0..table.folder_count()).for_each(|at| search.look_in(b"", table.folder(at)));
    let paths = search.finish().into_iter().map(|hit| [hit.folder, hit.name].concat());
    paths.map(|path| String::from_utf8_lossy(&path).into()).collect()
}

#[test]
fn each_word_must_occur_in_any_order_whatever_the_case_and_accents() {
    let names: [&[u8]; 5] = [
        b"2026-Tax.pdf",
        b"tax.txt",
        "Re\u{301}sumé".as_bytes(),
        b"caf\xe9 menu",
        "検索.md".as_bytes(),
    ];
    let table = table(&["tax 2026/"], &names);
    for (query, wanted) in [
        ("tax 2026", &["tax 2026/2026-Tax.pdf"][..]),
        ("RÉSUME", &["tax 2026/Re\u{301}sumé"]),
        ("menu\u{3000}caf", &["tax 2026/caf\u{fffd} menu"]),
        ("索", &["tax 2026/検索.md"]),
        ("txt pdf", &[]),
        ("tx26", &[]),
        (" \u{200b}", &[]),
    ] {
        assert_eq!(find(&table, query, None, 9), wanted, "{query}");
    }
}

#[test]
fn rows_go_by_score_then_name_then_path() {
    let names = ["syntax", "myTaxes", "b-tax", "taxi", "Tax 1", "tax.pdf"];
    let wanted = ["tax.pdf", "Tax 1", "taxi", "b-tax", "myTaxes", "syntax"];
    assert_eq!(find(&table(&[""], &names), "tax", None, 9), wanted);
    let twice = table(&["a/", "b/"], &names);
    assert_eq!(find(&twice, "tax", None, 3), ["a/tax.pdf", "b/tax.pdf", "a/Tax 1"]);
    assert_eq!(find(&twice, "tax", Some(6), 1), ["a/syntax"]);
}

#[test]
fn a_folder_is_followed_by_those_below_it() {
    let bytes = table(&["", "a b/", "a/", "a/x/", "a0/"], &["name"]);
    let table = Table::read(&bytes).unwrap();
    assert_eq!((table.under(b"a/"), table.under(b""), table.under(b"b/")), (2..4, 0..5, 5..5));
    assert_eq!((table.position(b"a/x/"), table.position(b"a/y/")), (Some(3), None));
    assert!((0..bytes.len()).all(|length| Table::read(&bytes[..length]).is_none()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn sketches_and_the_limit_lose_no_match(
        names in prop::collection::hash_set("[abABé1 ._-]{1,7}", 1..80),
        query in "[abeÉ1._-][abe1 .]{0,3}",
        limit in 1..6usize,
    ) {
        let names = Vec::from_iter(names);
        let table = table(&[""], &names);
        let text = |it: &str| String::from_utf8(folded(it.as_bytes())).unwrap();
        let matches = |name: &&String| text(&query).split(' ').all(|word| text(name).contains(word));
        let all = find(&table, &query, None, usize::MAX);
        prop_assert_eq!(all.len(), names.iter().filter(matches).count());
        prop_assert!(all.iter().all(|name| matches(&name)));
        prop_assert_eq!(&find(&table, &query, None, limit)[..], &all[..limit.min(all.len())]);
    }
}
