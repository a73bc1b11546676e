//! Debian's own dictionaries, and small ones for the parts of the formats that those do not use.

use std::{fs, io::Write, path::Path, process::Command};

use crate::{
    layout::{pronunciation, reflowed},
    shelf::{Found, Shelf},
};

/// Links to the files of one installed dictionary, such as `dictd/wn`.
fn installed(name: &str, package: &str) -> (tempfile::TempDir, Shelf) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
    let files = ["index", "ifo", "idx", "dict.dz"].map(|ending| format!("{name}.{ending}"));
    for file in files.iter().filter(|it| Path::new("/usr/share").join(it).exists()) {
        std::os::unix::fs::symlink(Path::new("/usr/share").join(file), folder.path().join(file))
            .unwrap();
    }
    let shelf = Shelf::in_folders(["dictd", "stardict/dic"].map(|it| folder.path().join(it)));
    assert!(!shelf.is_empty(), "install the Debian package {package}");
    (folder, shelf)
}

fn made(files: &[(&str, &[u8])]) -> (tempfile::TempDir, Shelf) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let shelf = Shelf::in_folders([folder.path().to_owned()]);
    (folder, shelf)
}

fn first(shelf: &Shelf, word: &str) -> Found {
    shelf.search(word).swap_remove(0)
}

#[test]
fn wordnet_finds_words_stems_and_beginnings() {
    let (_folder, shelf) = installed("dictd/wn", "dict-wn");
    let apple = first(&shelf, " APPLE ");
    assert!(apple.is_exact && apple.book.title.starts_with("WordNet"));
    let shown = reflowed(&apple.text().unwrap());
    let senses = Vec::from_iter(shown.lines().map(|line| line.split(':').next().unwrap()));
    assert_eq!(senses, ["apple", "", "n 1", "", "2"]);
    for (typed, word) in [
        ("apples", "apple"),
        ("studies", "study"),
        ("flies", "flies"),
        ("well known", "well-known"),
        ("serendipi", "serendipitous"),
        ("café", "cafe"),
        ("oclock", "o'clock"),
        ("ice  cream", "ice cream"),
    ] {
        assert_eq!(first(&shelf, typed).word, word);
    }
    for nothing in ["qzxjk", "00-database", "", "-"] {
        assert!(shelf.search(nothing).is_empty(), "{nothing}");
    }
}

#[test]
fn each_entry_of_a_packed_file_is_what_gzip_unpacks() {
    let (folder, _) = installed("dictd/jargon", "dict-jargon");
    let packed = folder.path().join("dictd/jargon.dict.dz");
    let whole = Command::new("gzip")
        .arg("-dc")
        .stdin(fs::File::open(&packed).unwrap())
        .output()
        .unwrap()
        .stdout;
    let index = fs::read(folder.path().join("dictd/jargon.index")).unwrap();
    let spans = Vec::from_iter(crate::dictd::entries(&index, |_| true).map(|it| it.1));
    assert!(spans.len() > 2000);
    let longest = spans.iter().max_by_key(|span| span.length);
    let across_pieces = crate::articles::Span { start: 50_000, length: 200_000 };
    for span in spans.iter().step_by(40).chain(longest).chain([&across_pieces]) {
        assert_eq!(
            crate::articles::read(&packed, *span).unwrap(),
            whole[span.start as usize..][..span.length as usize]
        );
    }
}

#[test]
fn pronunciations_are_found_in_each_way_of_writing_them() {
    let sound =
        |shelf: &Shelf, word| pronunciation(&first(shelf, word).text().unwrap()).map(String::from);
    let (_folder, freedict) = installed("dictd/freedict-eng-deu", "dict-freedict-eng-deu");
    assert_eq!(sound(&freedict, "apple").unwrap(), "ˈapəl");
    let (_folder, czech) = installed("stardict/dic/czech-cizi", "stardict-czech");
    assert_eq!(sound(&czech, "a capella").unwrap(), "a kapela");
    assert!(
        first(&czech, "a capella")
            .text()
            .unwrap()
            .ends_with("\nvokální skladba bez instrumentálního doprovodu")
    );
    assert_eq!(pronunciation("Word \\Word\\ (w[u^]rd), n."), Some("w[u^]rd"));
    assert_eq!(pronunciation("and/or\n  conj"), None);
}

#[test]
fn stardict_has_typed_parts_synonyms_wide_offsets_and_packed_indexes() {
    let entry =
        b"tk\xc3\xa6t\0W\0\0\0\x02..h<style>p{}</style><p>A pet &amp; <b>friend</b><br/>2 < 3\0";
    let mut index = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    index
        .write_all(&[&b"bat\0"[..], &[0; 12], b"cat\0", &[0; 11], &[entry.len() as u8]].concat())
        .unwrap();
    let (_folder, shelf) = made(&[
        ("pets.ifo", b"StarDict's dict ifo file\r\nbookname=Pets\r\nidxoffsetbits=64\r\n"),
        ("pets.idx.gz", &index.finish().unwrap()),
        ("pets.syn", b"kitty\0\0\0\0\x01"),
        ("pets.dict", entry),
    ]);
    for word in ["cat", "kitty"] {
        let found = first(&shelf, word);
        assert_eq!(
            (&*found.book.title, &*found.text().unwrap()),
            ("Pets", "/kæt/\n\nA pet & friend\n2 < 3")
        );
    }
}

#[test]
fn a_words_own_entry_comes_first_and_accents_keep_words_apart() {
    let index = "book\tA\tJ\nbook\tJ\tJ\ncoté\tA\tB\ncôte\tB\tB\n";
    let (_folder, shelf) =
        made(&[("a.index", index.as_bytes()), ("a.dict", b"Bell \\b\\ Book \\k\\ ")]);
    assert_eq!(first(&shelf, "book").text().unwrap(), "Book \\k\\\n\nBell \\b\\");
    assert_eq!(
        Vec::from_iter(shelf.search("côte").into_iter().map(|it| it.word)),
        ["côte", "coté"]
    );
}

#[test]
fn damaged_files_are_named_and_leave_the_others_working() {
    let (_folder, shelf) = made(&[
        ("a.index", b"word\tA\tE\r\nhuge\tA\t//////\nfar\t/////////\tB\nover\t////////////////\tB\n\xff\n\n"),
        ("a.dict", b"text"),
        ("b.index", b"word\tA\tE"),
        ("b.dict.dz", b"\x1f\x8b not gzip"),
        ("alone.ifo", b""),
    ]);
    let texts = |word| {
        Vec::from_iter(shelf.search(word).iter().map(|it| it.text().map_err(|it| it.message)))
    };
    assert!(
        matches!(&texts("word")[..], [Ok(text), Err(cause)] if text == "text" && cause.contains("b.dict.dz"))
    );
    assert!(texts("huge")[0].is_err() && texts("far")[0].is_err() && texts("over").is_empty());
}
