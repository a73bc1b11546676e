//! The order of results: its rules one by one, and what holds for any list.

use deskhand_search::{Case, Entry, Index, Learned, Lines, Matching, Query, Sensitivity};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

const DAY: u64 = 24 * 60 * 60;

fn named(title: &str) -> Entry<'_> {
    Entry { id: title, title, ..Entry::default() }
}

fn ranked<'a>(entries: &[Entry<'a>], query: &str, learned: &Learned, now: u64) -> Vec<&'a str> {
    let found = Index::new(entries.iter().copied()).search(&Query::new(query), learned, now);
    found.into_iter().map(|at| entries[at].id).collect()
}

fn after(picks: &[(&str, &str)]) -> Learned {
    let mut learned = Learned::default();
    picks.iter().for_each(|(id, query)| learned.record(id, query, 0));
    learned
}

#[test]
fn the_first_rule_that_tells_two_rows_apart_decides() {
    let keyword = ["mail".to_owned()];
    let entries = [
        Entry { alias: Some("mail"), ..named("exact alias") },
        Entry { title: "Mail", ..named("exact title") },
        Entry { title: "Webmail", ..named("learned for it") },
        Entry { subtitle: Some("Mail"), ..named("exact subtitle") },
        Entry { alias: Some("mailer"), ..named("start of an alias") },
        Entry { title: "Gmail Mailbox", ..named("learned for more") },
        Entry { title: "Hotmail", ..named("learned for less") },
        Entry { title: "Mailspring", ..named("good score") },
        Entry { title: "Claws Mail", ..named("worse score, used") },
        Entry { title: "Apple Mail", ..named("worse score") },
        Entry { keywords: &keyword, ..named("keyword") },
    ];
    let learned = after(&[
        ("learned for it", "mail"),
        ("learned for more", "mailbox"),
        ("learned for less", "mai"),
        ("worse score, used", ""),
    ]);
    let reversed: Vec<_> = entries.iter().rev().copied().collect();
    assert_eq!(ranked(&reversed, "mail", &learned, 0), entries.map(|entry| entry.id));
}

#[test]
fn ties_go_by_use_alias_kind_and_natural_order() {
    let entries = [
        named("Used"),
        Entry { alias: Some("x"), kind: 9, ..named("With alias") },
        named("Desk 2"),
        named("desk 10"),
        Entry { kind: 1, ..named("A command") },
    ];
    let reversed: Vec<_> = entries.iter().rev().copied().collect();
    assert_eq!(ranked(&reversed, "", &after(&[("Used", "")]), 0), entries.map(|entry| entry.id));
}

#[test]
fn one_pick_teaches_its_query_and_the_start_of_it_for_seventeen_days() {
    let (entries, learned) = ([named("Firefox"), named("My Files")], after(&[("My Files", "fi")]));
    for query in ["f", "fi"] {
        assert_eq!(ranked(&entries, query, &learned, 17 * DAY)[0], "My Files");
        assert_eq!(ranked(&entries, query, &learned, 18 * DAY)[0], "Firefox");
    }
}

#[test]
fn use_halves_in_ten_days() {
    let mut learned = after(&[("old", ""), ("old", "")]);
    let mut later = learned.clone();
    learned.record("new", "", 9 * DAY);
    later.record("new", "", 11 * DAY);
    assert_eq!((learned.most_used(9 * DAY)[0], later.most_used(11 * DAY)[0]), ("old", "new"));
}

fn titles() -> impl Strategy<Value = Vec<String>> {
    let titles = proptest::collection::btree_set("[a-d]{1,4}( [a-d]{1,4}){0,2}", 1..20);
    titles.prop_map(Vec::from_iter).prop_shuffle()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_each_row_at_most_once(titles in vec("\\PC{0,12}|[あ-んァ-ー一-丏а-яa-z ]{0,12}", 0..12), query in "\\PC{0,4}|[a-z]{0,70}") {
        let mut found = Index::new(titles.iter().map(|it| named(it))).filter(&Query::new(&query));
        let count = found.len();
        found.sort_unstable();
        found.dedup();
        prop_assert_eq!(found.len(), count);
    }

    #[test]
    fn the_order_of_the_input_does_not_matter(titles in titles(), query in "[a-d ]{0,4}") {
        let mut entries: Vec<_> = titles.iter().map(|it| named(it)).collect();
        let forwards = ranked(&entries, &query, &Learned::default(), 0);
        entries.reverse();
        prop_assert_eq!(ranked(&entries, &query, &Learned::default(), 0), forwards);
    }

    #[test]
    fn a_full_name_beats_any_habit(titles in titles(), picks in vec(any::<prop::sample::Index>(), 0..9)) {
        let entries: Vec<_> = titles.iter().map(|it| named(it)).collect();
        for title in titles.iter().filter(|title| title.len() > 3) {
            let picks: Vec<_> = picks.iter().map(|pick| (pick.get(&titles).as_str(), title.as_str())).collect();
            prop_assert_eq!(ranked(&entries, title, &after(&picks), 0)[0], title);
        }
    }

    #[test]
    fn a_pick_never_moves_its_row_down(titles in titles(), query in "[a-d]{0,3}") {
        let entries: Vec<_> = titles.iter().map(|it| named(it)).collect();
        let before = ranked(&entries, &query, &Learned::default(), 0);
        for (place, id) in before.iter().enumerate() {
            let now = ranked(&entries, &query, &after(&[(id, &query)]), 0);
            prop_assert_eq!(now.len(), before.len());
            prop_assert!(now[..=place].contains(id));
        }
    }

    #[test]
    fn low_sensitivity_shows_every_row_with_the_letters_in_order(titles in titles(), query in "[a-d]{1,5}") {
        let index = Index::new(titles.iter().map(|it| named(it)));
        let found = index.filter(&Query::new(&query).sensitivity(Sensitivity::Low));
        for (at, title) in titles.iter().enumerate() {
            let mut letters = title.chars();
            prop_assert!(found.contains(&at) || !query.chars().all(|it| letters.any(|own| own == it)));
        }
    }

    #[test]
    fn lines_are_filtered_alike_however_input_and_typing_interleave(
        steps in vec(("[ab \n]{0,12}", "[ab ]{0,3}"), 1..8),
        matching in prop::sample::select(&[Matching::Words, Matching::Fuzzy, Matching::Prefix][..]),
    ) {
        let (mut growing, mut input) = (Lines::new(matching, Case::Sensitive), String::new());
        for (chunk, query) in &steps {
            growing.extend(chunk.as_bytes());
            input += chunk;
            let mut fresh = Lines::new(matching, Case::Sensitive);
            fresh.extend(input.as_bytes());
            let found = growing.filter(query).to_vec();
            prop_assert_eq!(&found, fresh.filter(query));
            if matching == Matching::Words {
                let whole = input.split('\n').take(fresh.len());
                prop_assert_eq!(found.len(), whole.filter(|line| query.split(' ').all(|it| line.contains(it))).count());
            }
        }
    }
}
