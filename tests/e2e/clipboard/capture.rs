//! What becomes an entry, and that it stays one.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use deskhand_harness::{Button, on_both_desktops, wait_until};

use super::*;

on_both_desktops!(text_comes_back_byte_for_byte_with_its_html, |session| {
    let deskhand = started(session, "");
    let (text, html) = (" Grüße 日本語 👨‍👩‍👧\r\n\tend\n", b"<b>bold</b>");
    let owner = session.offer(&[(TEXT, Some(text.as_bytes())), ("text/html", Some(html))]);
    wait_for_eq(|| listed(&deskhand), [text]);
    session.copy_as(TEXT, b"not \xff UTF-8");
    wait_for_eq(|| listed(&deskhand).len(), 2);
    drop(owner);
    session.copy_as(TEXT, b" \n");
    copy(session, &deskhand, "last");
    deskhand.restart();

    assert_eq!(open_history(&deskhand).rows.len(), 3);
    session.burst("gruss");
    session.press("Ctrl-Enter");
    wait_for_eq(|| session.clipboard(), text);
    assert_eq!(session.paste_as("text/html").unwrap(), html);
    assert_eq!(listed(&deskhand)[0], text);

    open_history(&deskhand);
    session.burst("utf");
    deskhand.wait_for_state(|state| {
        state.preview.as_ref().is_some_and(|it| it.contains("not all of it UTF-8"))
    });
    session.press("Ctrl-Enter");
    wait_for_eq(|| session.paste_as(TEXT), Some(b"not \xff UTF-8".to_vec()));
});

on_both_desktops!(a_picture_of_20_mb_makes_the_round_trip, |session| {
    let (deskhand, picture) = (started(session, ""), png(2800, 2500));
    assert!(picture.len() > 20_000_000);
    session.copy_as("image/png", &picture);
    wait_for_eq(|| listed(&deskhand), ["image"]);
    copy(session, &deskhand, "later");
    assert_eq!(open_history(&deskhand).titles(), ["later", "Image (2800 × 2500)"]);
    session.press("Down");
    session.press("Ctrl-Enter");
    wait_until("the picture", || session.paste_as("image/png").as_ref() == Some(&picture));
});

on_both_desktops!(the_first_kind_that_fits_is_recorded, |session| {
    let (deskhand, picture) = (started(session, ""), png(8, 8));
    let [one, two] = ["a b.txt", "ü#.txt"].map(|name| session.write(name, ""));
    let home = session.var("HOME");
    // On Wayland the copy of a windowless owner that leaves counts as cleared.
    let (mut expected, mut owners) = (Vec::<String>::new(), Vec::new());
    let mut check = |forms: &[(&str, &[u8])], newest: &[&str]| {
        owners.push(
            session.offer(&Vec::from_iter(forms.iter().map(|(name, bytes)| (*name, Some(*bytes))))),
        );
        expected.splice(..0, newest.iter().map(|it| (*it).into()));
        wait_for_eq(|| listed(&deskhand), expected.clone());
    };
    let files = format!("copy\nfile://{home}/a%20b.txt\nfile://{home}/%C3%BC%23.txt");
    check(
        &[(TEXT, b"a b.txt"), ("x-special/gnome-copied-files", files.as_bytes())],
        &[one.to_str().unwrap(), two.to_str().unwrap()],
    );
    check(&[("text/uri-list", b"# note\r\nhttps://example.org/a\r\n")], &["https://example.org/a"]);
    let html = b"<meta charset=\"utf-8\"><img src=\"a.png\">";
    check(
        &[("text/html", html), (TEXT, b"https://example.org/a.png"), ("image/png", &picture)],
        &["image"],
    );
    check(&[("text/html", b"<td>cell</td>"), (TEXT, b"cell"), ("image/png", &picture)], &["cell"]);
    let gif = b"GIF89a\x01\0\x01\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";
    check(
        &[("text/uri-list", b"file:///tmp/made-for-this.gif\r\n"), ("image/gif", gif)],
        &["image"],
    );
    let kinds = Vec::from_iter(entries(&deskhand, "").into_iter().map(|it| it["kind"].clone()));
    assert_eq!(kinds, ["image", "text", "image", "link", "file", "file"]);
    assert_eq!(open_history(&deskhand).titles()[0], "Image (1 × 1)");

    session.burst("b.txt");
    session.press("Ctrl-Enter");
    wait_for_eq(
        || session.paste_as("text/uri-list"),
        Some(format!("file://{home}/a%20b.txt\r\n").into_bytes()),
    );
    std::fs::remove_file(&one).unwrap();
    open_history(&deskhand);
    session.press("Enter");
    assert_eq!(wait_for_notice(&deskhand, "missing").rows.len(), 6);
});

on_both_desktops!(a_bad_copy_costs_only_itself_and_says_so, |session| {
    let deskhand = started(session, "[clipboard]\nmax_item_mb = 1");
    let stalling = session.offer(&[(TEXT, None)]);
    wait_until("the request", || !stalling.asked().is_empty());
    search(session, &deskhand, "still typing");
    wait_for_notice(&deskhand, "does not answer");

    session.copy_as("image/png", &png(64, 64)[..5000]);
    wait_for_notice(&deskhand, "damaged");

    let large = "x".repeat(3 << 20);
    session.copy_as(TEXT, large.as_bytes());
    wait_for_eq(|| listed(&deskhand), ["skipped"]);
    assert!(session.paste_as(TEXT) == Some(large.into()), "its owner still serves it");

    let _stalling = session.offer(&[(TEXT, None)]);
    copy(session, &deskhand, "fine");
    assert_eq!(open_history(&deskhand).titles(), ["fine", "Not kept: over 1 MB"]);
});

#[test]
fn an_app_that_copies_and_quits_before_it_answers_costs_no_earlier_entry() {
    let session = &Session::x11();
    let deskhand = started(session, "");
    copy(session, &deskhand, "before");
    let silent = session.offer(&[("TARGETS", None)]);
    wait_until("the request", || !silent.asked().is_empty());
    drop(silent);
    // Each reply takes a turn of the daemon's loop, in which it hears of the display.
    wait_for_eq(|| session.paste_as("TARGETS"), None);
    assert!((0..3).all(|_| listed(&deskhand) == ["before"]));
    copy(session, &deskhand, "after");
    assert_eq!(listed(&deskhand), ["after", "before"]);
}

#[test]
fn a_copy_of_many_files_outlives_its_app_whole() {
    let session = &Session::x11();
    let (deskhand, list) = (
        started(session, ""),
        String::from_iter((0..50).map(|nth| format!("file:///srv/{nth}\r\n"))),
    );
    let owner = session.offer(&[("text/uri-list", Some(list.as_bytes()))]);
    wait_for_eq(|| listed(&deskhand).len(), 32);
    drop(owner);
    wait_for_eq(|| session.paste_as("text/uri-list"), Some(list.into_bytes()));
}

on_both_desktops!(a_copy_outlives_its_app, |session| {
    let (deskhand, editor) = (started(session, ""), Editor::holding(session, "written here", ""));
    session.press("Ctrl-A");
    session.press("Ctrl-C");
    wait_for_eq(|| listed(&deskhand), ["written here"]);
    assert!(open_history(&deskhand).preview.unwrap().to_lowercase().contains("source: mousepad"));
    session.press("Esc");
    drop(editor);
    wait_for_eq(|| session.clipboard(), "written here");
    assert_eq!(listed(&deskhand), ["written here"]);
});

on_both_desktops!(
    tab_flips_to_the_history_where_a_click_selects_and_a_double_click_pastes,
    |session| {
        let (deskhand, window) = (started(session, ""), session.open_window("editor", "Editor"));
        for text in ["zz one", "other", "zz two"] {
            copy(session, &deskhand, text);
        }
        search(session, &deskhand, "zz");
        session.press("Tab");
        deskhand.wait_for_state(|state| state.titles() == ["zz two", "zz one"]);
        session.press("Tab");
        deskhand.wait_for_state(|state| state.screen == "root" && state.query == "zz");
        session.press("Tab");
        let rows = deskhand.wait_for_state(|state| state.rows.len() == 2).rows;
        let second_row = (400, 144 + 108 + 36);
        session.click(Button::Left, second_row);
        deskhand.wait_for_state(|state| state.selected.as_ref() == Some(&rows[1].id));
        wait_until("a double click", || {
            (0..2).for_each(|_| session.click(Button::Left, second_row));
            !deskhand.state().visible
        });
        wait_for_eq(|| window.text(), "zz one");
    }
);

on_both_desktops!(a_row_drags_its_text_into_another_app, |session| {
    let (deskhand, editor) = (started(session, "theme = 'dark'"), Editor::open(session, ""));
    copy(session, &deskhand, "dragged 日本語");
    crate::pointer::drag_into_editor(session, (400, 252), || drop(open_history(&deskhand)));
    editor.gets("dragged 日本語");
});

fn survives_being_killed(rounds: u64) {
    let session = &Session::x11();
    let (deskhand, mut seen, is_done) =
        (started(session, ""), HashSet::new(), AtomicBool::new(false));
    struct Ending<'a>(&'a AtomicBool);
    impl Drop for Ending<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
    std::thread::scope(|threads| {
        let _even_in_a_panic = Ending(&is_done);
        threads.spawn(|| {
            for nth in (0..).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                match nth % 7 {
                    0 => session.copy_as("image/png", &png(1 + nth / 7 % 200, 1 + nth / 1400)),
                    _ => session.copy_as(
                        "UTF8_STRING",
                        format!("{nth} {}", "x".repeat(nth as usize * 37 % 900)).as_bytes(),
                    ),
                }
            }
        });
        for round in 0..rounds {
            let ids = || {
                HashSet::<Value>::from_iter(
                    entries(&deskhand, "").into_iter().map(|it| it["id"].clone()),
                )
            };
            assert!(ids().is_superset(&seen), "round {round} lost an entry");
            seen = wait_for("a new entry", || Some(ids()).filter(|now| now.len() > seen.len()));
            // Not a wait for anything: it moves the kill about within a write.
            std::thread::sleep(Duration::from_micros(round * 7919 % 20_000));
            deskhand.kill();
            deskhand.start();
        }
    });
    let folder = deskhand.dir("XDG_DATA_HOME");
    assert_eq!(folder.read_dir().expect("the data folder").count(), 1, "the store was set aside");
    let images = entries(&deskhand, "").into_iter().filter(|it| it["kind"] == "image");
    images.for_each(|it| {
        assert!(
            folder
                .join(format!("clipboard/images/{}.png", it["id"].as_str().expect("an id")))
                .exists()
        )
    });
}

#[test]
fn no_listed_entry_is_lost_to_a_kill() {
    survives_being_killed(12);
}

#[test]
fn full_no_listed_entry_is_lost_to_200_kills() {
    survives_being_killed(200);
}
