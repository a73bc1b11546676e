use std::{collections::BTreeSet, time::Duration};

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use super::*;

const DAY: i64 = 24 * 60 * 60;

struct Cabinet {
    shelf: Shelf,
    root: tempfile::TempDir,
}

fn text(text: &str) -> Content {
    Content::Text { text: text.into(), html: Vec::new() }
}

impl Cabinet {
    /// The last comes out on top, and the first has the id 1.
    fn holding(texts: &[&str]) -> Self {
        let root = tempfile::tempdir().unwrap();
        let mut cabinet = Self { shelf: Shelf::at(root.path().join("clipboard")), root };
        for it in texts {
            cabinet.copy(text(it), 0);
        }
        cabinet
    }

    fn file(&self) -> PathBuf {
        self.root.path().join("clipboard/history.sqlite")
    }

    /// Closes the store, and gives its file to `change`.
    fn meddle(&mut self, change: impl FnOnce(&mut Vec<u8>)) {
        self.shelf = Shelf::at(self.root.path().join("clipboard"));
        let mut bytes = fs::read(self.file()).unwrap();
        change(&mut bytes);
        fs::write(self.file(), bytes).unwrap();
    }

    fn copy(&mut self, content: Content, now: i64) -> Recorded {
        let contents = [content];
        self.shelf.add(|store| store.record(&contents, "app", now)).unwrap()[0]
    }

    #[track_caller]
    fn with<T: Default>(&mut self, work: impl FnOnce(&Store) -> Outcome<T>) -> T {
        self.shelf.with(work).unwrap()
    }

    /// Two at a time, so that each search takes several pages.
    fn search(&mut self, search: &Search) -> Vec<String> {
        let (mut found, mut next) = (Vec::new(), Some(Cursor::Start));
        while let Some(from) = next {
            let page = self.with(|store| store.search(search, from, 2, Duration::MAX));
            found.extend(page.entries.iter().map(|it| String::from_utf8_lossy(&it.head).into()));
            next = page.next;
        }
        found
    }

    fn find(&mut self, query: &str) -> Vec<String> {
        self.search(&Search { query: query.into(), ..Search::default() })
    }

    /// Of all its files.
    fn bytes(&self) -> String {
        let files = self.file().parent().unwrap().read_dir().unwrap().flatten();
        files
            .flat_map(|it| fs::read(it.path()))
            .map(|it| String::from_utf8_lossy(&it).into_owned())
            .collect()
    }
}

#[test]
fn a_search_is_for_a_literal_part_whatever_its_case_and_accents() {
    let long = format!("{}needle", "hay ".repeat(100_000));
    let mut cabinet = Cabinet::holding(&[
        "Invoice 12",
        "Crème BRÛLÉE",
        "100% \"a*b\"",
        "東京タワー",
        "a_b",
        &long,
    ]);
    for (query, expected) in [
        ("voic", &["Invoice 12"][..]),
        ("e bru", &["Crème BRÛLÉE"]),
        ("ÍNV", &["Invoice 12"]),
        ("%", &["100% \"a*b\""]),
        ("\"a*", &["100% \"a*b\""]),
        ("_", &["a_b"]),
        ("京", &["東京タワー"]),
        ("1", &["100% \"a*b\"", "Invoice 12"]),
        ("12 invoice", &[]),
        ("needle", &[&long[..4096]]),
    ] {
        assert_eq!(cabinet.find(query), expected, "{query}");
    }
}

#[test]
fn each_entry_is_under_one_filter() {
    let mut cabinet = Cabinet::holding(&["see a.org", "a.org/x", "b@a.org", "#aaa"]);
    cabinet.copy(Content::File("/home/a.org".into()), 0);
    for query in ["", "a"] {
        let found = [Kind::Text, Kind::Link, Kind::Email, Kind::Color, Kind::File, Kind::Image]
            .map(|kind| {
                cabinet
                    .search(&Search { query: query.into(), kind: Some(kind), ..Search::default() })
                    .join(" ")
            });
        assert_eq!(found, ["see a.org", "a.org/x", "b@a.org", "#aaa", "/home/a.org", ""]);
    }
}

#[test]
fn pins_keep_the_order_of_pinning_and_the_rest_that_of_use() {
    let mut cabinet = Cabinet::holding(&["a", "b", "c", "d", "e"]);
    for id in [3, 1, 2] {
        cabinet.with(|store| store.set_pinned(id, true, 0));
    }
    cabinet.with(|store| store.touch(1, 0).and(store.touch(4, 0)));
    assert_eq!(cabinet.copy(text("b"), 0), Recorded { id: 2, is_new: false });
    assert_eq!(cabinet.find("").concat(), "cabde");
    cabinet.with(|store| store.set_pinned(3, false, 0));
    assert_eq!(cabinet.find("").concat(), "abcde");
    cabinet.with(Store::clear);
    assert_eq!(cabinet.find("").concat(), "ab");
}

#[test]
fn recognized_text_is_found_last_and_only_while_its_entry_is_there() {
    let mut cabinet = Cabinet::holding(&["a walrus"]);
    let [kept, gone] =
        ["/kept.png", "/gone.png"].map(|it| cabinet.copy(Content::File(it.into()), 0).id);
    assert_eq!(cabinet.with(Store::unrecognized), [gone, kept]);
    cabinet.with(|store| store.delete(&[gone], false));
    cabinet.with(|store| {
        store.set_recognized(kept, "Walrus").and(store.set_recognized(gone, "walrus tusk"))
    });
    let search = Search { query: "walrus".into(), in_pictures: true, ..Search::default() };
    assert_eq!(cabinet.search(&search), ["a walrus", "/kept.png"]);
    assert_eq!(cabinet.find("walrus"), ["a walrus"]);
    assert!(!cabinet.bytes().contains("tusk"));
}

#[test]
fn a_shorter_period_deletes_nothing_before_it_is_confirmed() {
    let mut cabinet = Cabinet::holding(&["pinned", "ancient"]);
    cabinet.copy(text("old"), 80 * DAY);
    cabinet.copy(text("new"), 99 * DAY);
    cabinet.with(|store| store.set_pinned(1, true, 0));
    let mut expire = |days, is_confirmed| {
        let Expired { deleted, at_stake } =
            cabinet.with(|it| it.expire(Days(days), is_confirmed, 100 * DAY));
        (deleted, at_stake)
    };
    assert_eq!(
        [expire(90, false), expire(7, false), expire(7, false), expire(7, true)],
        [(1, 0), (0, 1), (0, 1), (1, 0)]
    );
    assert_eq!(cabinet.find(""), ["pinned", "new"]);
}

#[test]
fn an_unreadable_store_is_kept_under_another_name() {
    let mut cabinet = Cabinet::holding(&["before"]);
    cabinet.meddle(|bytes| bytes[..100].fill(7));
    cabinet.copy(text("after"), 0);
    assert_eq!(cabinet.find(""), ["after"]);
    let news = cabinet.shelf.news.take().unwrap();
    let kept = fs::read(Path::new(news.split_once("kept as ").unwrap().1).join("history.sqlite"));
    assert!(String::from_utf8_lossy(&kept.unwrap()).contains("before"));
}

#[test]
fn a_newer_store_is_left_as_it_is() {
    let mut cabinet = Cabinet::holding(&["before"]);
    cabinet.with(|store| Ok(store.db.pragma_update(None, "user_version", 2)?));
    cabinet.meddle(|_| {});
    let before = fs::read(cabinet.file()).unwrap();
    let refusal = cabinet.shelf.add(|store| store.record(&[text("after")], "", 0)).unwrap_err();
    assert!(refusal.message.contains("newer Deskhand"));
    assert_eq!(fs::read(cabinet.file()).unwrap(), before);
}

#[test]
fn a_damaged_entry_is_not_pasted_and_can_be_deleted() {
    let mut cabinet = Cabinet::holding(&["first", "middle", "third"]);
    cabinet.meddle(|bytes| {
        let at = bytes.windows(6).position(|it| it == b"middle").unwrap();
        bytes[at] = b'x';
    });
    assert!(cabinet.shelf.with(|store| store.content(2)).unwrap_err().message.contains("damaged"));
    cabinet.with(|store| store.delete(&[2], false));
    assert_eq!(cabinet.find(""), ["third", "first"]);
}

#[test]
fn a_damaged_page_costs_only_the_entries_on_it() {
    let texts = Vec::from_iter((0..40).map(|nth| format!("entry {nth:02} {}", "x".repeat(900))));
    let mut cabinet = Cabinet::holding(&Vec::from_iter(texts.iter().map(String::as_str)));
    cabinet.meddle(|bytes| {
        let has_it = |page: &&mut [u8]| page.windows(8).any(|it| it == b"entry 20");
        bytes.chunks_mut(8192).find(has_it).unwrap().fill(0xff);
    });
    for query in ["", "entry"] {
        let found = cabinet.find(query);
        assert!((30..40).contains(&found.len()), "{}", found.len());
        assert_eq!([&found[0], &found[found.len() - 1]], [&texts[39], &texts[0]]);
    }
    assert_eq!(cabinet.shelf.news, None);
}

#[test]
fn a_full_disk_costs_only_the_copy_that_does_not_fit() {
    let mut cabinet = Cabinet::holding(&["before"]);
    cabinet.with(|store| Ok(store.db.pragma_update(None, "max_page_count", 1)?));
    let large = [text(&"large ".repeat(10_000))];
    let refusal = cabinet.shelf.add(|store| store.record(&large, "", 0)).unwrap_err();
    assert!(refusal.message.contains("disk is full"), "{refusal}");
    cabinet.copy(text("after"), 0);
    assert_eq!(
        (cabinet.find(""), cabinet.shelf.news),
        (vec!["after".into(), "before".into()], None)
    );
}

#[test]
fn the_space_of_what_is_deleted_is_given_back_and_its_id_is_not() {
    let mut cabinet = Cabinet::holding(&["kept", &"large ".repeat(500_000)]);
    cabinet.with(|store| store.delete(&[2], false).and_then(|_| store.compact()));
    assert!(cabinet.bytes().len() < 300_000);
    assert_eq!(cabinet.copy(text("next"), 0).id, 3);
    assert_eq!(cabinet.find(""), ["next", "kept"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// A text repeats its mark all through, in each of its forms, so that any piece of it would show.
    #[test]
    fn deleted_text_is_never_in_the_bytes(steps in vec((0..8, 0..24usize), 1..90)) {
        let (mut cabinet, mut ids, mut deleted) = (Cabinet::holding(&[]), [None; 24], BTreeSet::new());
        let mark = |nth| format!("mark{nth:02}");
        for (step, nth) in steps {
            let body = format!("É {} ", mark(nth)).repeat([1, 30, 200, 2500][nth % 4]).into_bytes();
            match (step, ids[nth]) {
                (0, Some(id)) => cabinet.with(|store| store.touch(id, 0)),
                (1, Some(id)) => cabinet.with(|store| store.set_pinned(id, nth % 2 == 0, 0)),
                (2, Some(_)) => cabinet.with(Store::compact),
                (3.., Some(id)) => {
                    cabinet.with(|store| store.delete(&[id], false));
                    ids[nth] = None;
                    deleted.insert(nth);
                    let bytes = cabinet.bytes();
                    prop_assert_eq!(deleted.iter().find(|nth| bytes.contains(&mark(**nth))), None);
                }
                (_, None) => {
                    ids[nth] = Some(cabinet.copy(Content::Text { text: body.clone(), html: body }, 0).id);
                    deleted.remove(&nth);
                }
                _ => {}
            }
        }
        for (nth, id) in ids.iter().enumerate() {
            prop_assert_eq!(cabinet.find(&mark(nth)).len(), usize::from(id.is_some()));
        }
    }
}
