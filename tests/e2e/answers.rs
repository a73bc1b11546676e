//! Colours, addresses, definitions and fallbacks, from the root search.

use std::os::unix::fs::symlink;

use deskhand_harness::{on_both_desktops, wait_for_eq, wait_until};
use serde_json::Value;

use crate::*;

on_both_desktops!(a_colour_is_copied_in_another_notation_and_an_address_opens, |session| {
    let (opener, deskhand) = (session.install_recorder("xdg-open"), started(session, ""));
    for (key, copied) in [("Enter", "rgb(255, 136, 0)"), ("Shift-Enter", "hsl(32, 100%, 50%)")] {
        search(session, &deskhand, "#f80");
        session.press(key);
        wait_for_eq(|| session.clipboard(), copied);
    }
    session.burst_after(HOTKEY, "example.org/a?b\n");
    assert_eq!(opener.wait_for_launch().arguments, ["https://example.org/a?b"]);
});

on_both_desktops!(a_word_is_defined_from_debians_wordnet, |session| {
    let deskhand = started(session, "");
    let find =
        |word: &str| deskhand.run(&["run", "dictionary.find", &format!("word={word}"), "--json"]);
    assert!(find("apple").stderr.contains("No dictionary is installed"));
    let folder = session.create_dir(session.dir("XDG_DATA_DIRS").join("dictd"));
    for file in ["wn.index", "wn.dict.dz"] {
        symlink(format!("/usr/share/dictd/{file}"), folder.join(file)).unwrap();
        assert!(folder.join(file).exists(), "install the Debian package dict-wn");
    }
    assert!(find("qzxjk").stderr.contains("is in none of your dictionaries"));

    search(session, &deskhand, "serendipity");
    ["Down", "Down", "Enter"].iter().for_each(|key| session.press(key));
    deskhand.wait_for_state(|state| state.preview.as_ref().is_some_and(|it| it.contains("n 1: ")));
    session.press("Enter");
    let entries: Value = find("serendipity").json();
    let text = entries[0]["text"].as_str().unwrap();
    assert!(text.starts_with("serendipity\n    n 1: "));
    wait_for_eq(|| session.clipboard(), text);
});

#[test]
fn fallbacks_take_the_query_and_keep_the_order_they_are_moved_into() {
    let session = &Session::x11();
    let links = "[[quicklink]]\nname = 'Web'\nlink = 'example.org/?q={argument}'\n[[quicklink]]\nname = 'Home'\nlink = '~'";
    let (opener, deskhand) = (session.install_recorder("xdg-open"), started(session, links));
    let printed = deskhand.run(&["query", "qzx&jk"]);
    let offered = Vec::from_iter(printed.stdout.lines().filter_map(|line| line.split('\t').nth(1)));
    assert_eq!(
        (offered, printed.code),
        (vec!["Search Files", "Run Shell Command", "Define Word", "Web"], Some(1))
    );

    search(session, &deskhand, "touch qzx");
    ["Down", "Enter"].iter().for_each(|key| session.press(key));
    wait_until("the command to run", || session.dir("HOME").join("qzx").exists());
    deskhand.wait_for_state(|state| state.screen == "shell.run");
    session.press("Shift-Esc");
    session.type_text("qzx&jk");
    session.press("Ctrl-End");
    for place in [2, 1, 0] {
        session.press("Alt-Up");
        deskhand.wait_for_state(|state| state.rows.get(place).is_some_and(|it| it.title == "Web"));
    }
    deskhand.restart();
    session.burst_after(HOTKEY, "qzx&jk\n");
    assert_eq!(opener.wait_for_launch().arguments, ["https://example.org/?q=qzx%26jk"]);
}
