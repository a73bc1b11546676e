//! Snippets and emoji, judged by what the other program gets.

use deskhand_harness::{on_both_desktops, wait_for_eq, wait_until};

use crate::{
    clipboard::{TEXT, copy, listed},
    editor::Editor,
    *,
};

pub fn write(deskhand: &Deskhand, session: &Session, id: &str, header: &str, body: &str) {
    session.write(
        deskhand.dir("XDG_CONFIG_HOME").join(format!("snippets/{id}.md")),
        format!("---\n{header}\n---\n{body}"),
    );
}

/// Each is an id and a text.
fn started_with<'a>(session: &'a Session, snippets: &[(&str, &str)]) -> Deskhand<'a> {
    snippets.iter().for_each(|(id, body)| write(&deskhand(session), session, id, "", body));
    started(session, "")
}

on_both_desktops!(a_short_one_is_typed_under_any_layout, |session| {
    let (plain, foreign) = ("Zy @{[ea", "^e`a~ Привет 日本");
    let (deskhand, window) = (
        started_with(session, &[("plain", plain), ("foreign", foreign)]),
        session.open_window("editor", "Editor"),
    );
    let owner = session.offer(&[(TEXT, Some(b"untouched"))]);
    wait_for_eq(|| listed(&deskhand), ["untouched"]);
    let mut expected = String::new();
    let mut insert = |layout, group, id, text| {
        session.set_layout(layout);
        session.switch_layout(group);
        deskhand.run(&["run", id]).success();
        expected += text;
        wait_for_eq(|| window.text(), expected.clone());
    };
    insert("us", 0, "snippet.plain", plain);
    insert("de", 0, "snippet.plain", plain);
    assert_eq!(owner.asked().len(), 1);
    // What the layout lacks, or has only as a dead key, is pasted.
    insert("de", 0, "snippet.foreign", foreign);
    insert("us,ru", 1, "snippet.plain", plain);
    assert_eq!(session.clipboard(), "untouched");
});

#[test]
fn a_keyboards_own_layout_is_the_one_that_is_typed_in() {
    let session = &Session::x11();
    let keyboard = session.run("xinput", &["list", "--id-only", "Xvfb keyboard"]);
    session.run("setxkbmap", &["-device", keyboard.trim(), "de"]);
    let (deskhand, window) =
        (started_with(session, &[("s", "zy@")]), session.open_window("editor", "Editor"));
    session.play("Y");
    wait_for_eq(|| window.text(), "z");
    deskhand.run(&["run", "snippet.s"]).success();
    wait_for_eq(|| window.text(), "zzy@");
}

on_both_desktops!(
    a_long_one_is_pasted_and_the_clipboard_comes_back_with_all_its_types,
    |session| {
        let deskhand = started_with(
            session,
            &[("s", "{clipboard offset=1} {clipboard | uppercase}\n({cursor}👍🏽)")],
        );
        let editor = Editor::open(session, "");
        copy(session, &deskhand, "first");
        let _owner = session.offer(&[(TEXT, Some(b"second")), ("x/custom", Some(b"\0\x01"))]);
        wait_for_eq(|| listed(&deskhand).len(), 2);
        deskhand.run(&["run", "snippet.s"]).success();
        session.type_text("x");
        editor.gets("first SECOND\n(x👍🏽)");
        assert_eq!(
            (session.clipboard(), session.paste_as("x/custom")),
            ("second".into(), Some(vec![0, 1]))
        );
        assert_eq!(listed(&deskhand), ["second", "first"]);
    }
);

on_both_desktops!(an_app_that_reads_late_gets_the_snippet_and_a_newer_copy_stays, |session| {
    let (deskhand, editor) =
        (started_with(session, &[("s", "one\ntwo")]), Editor::open(session, ""));
    copy(session, &deskhand, "earlier");
    signal(session, "STOP", editor.process.pid());
    let pasting = deskhand.spawn(&["run", "snippet.s"], "");
    // Longer than any fixed pause that could pass for the app's having read it.
    std::thread::sleep(std::time::Duration::from_millis(1200));
    signal(session, "CONT", editor.process.pid());
    pasting.wait().success();
    editor.gets("one\ntwo");
    assert_eq!(session.clipboard(), "earlier");

    let deaf = session.open_recorder("deaf", "Deaf");
    let pasting = deskhand.spawn(&["run", "snippet.s"], "");
    wait_until("the chord", || deaf.events().contains("-V"));
    copy(session, &deskhand, "newer");
    pasting.wait().success();
    assert_eq!(session.clipboard(), "newer");
});

on_both_desktops!(a_marked_password_is_neither_read_nor_put_back, |session| {
    let deskhand = started_with(session, &[("s", "one\ntwo"), ("leak", "{clipboard}")]);
    let window = session.open_window("shell", "Shell");
    let owner =
        session.offer(&[(TEXT, Some(b"hunter2")), ("x-kde-passwordManagerHint", Some(b"secret"))]);
    assert!(deskhand.run(&["run", "snippet.leak"]).stderr.contains("password"));
    deskhand.run(&["run", "snippet.s"]).success();
    wait_for_eq(|| window.text(), "one\ntwo");
    assert_eq!((owner.asked(), session.clipboard()), (vec![], "".into()));
});

on_both_desktops!(one_made_in_the_form_asks_for_its_arguments_and_is_pasted, |session| {
    let (deskhand, window) = (started(session, ""), session.open_window("editor", "Editor"));
    search(session, &deskhand, "create snippet");
    session.press("Enter");
    deskhand.wait_for_state(|state| state.form.is_some());
    session.type_text("Sign-off\t{argument name=Word options=\"Bye, Ciao\"},\n{argument name=Who}");
    let folder = deskhand.dir("XDG_CONFIG_HOME").join("snippets");
    assert!(!folder.exists());
    session.press("Ctrl-Enter");
    deskhand.wait_for_state(|state| state.screen == "root");
    assert!(
        std::fs::read_to_string(folder.join("sign-off.md"))
            .unwrap()
            .starts_with("---\nname: \"Sign-off\"\n---\n{")
    );

    session.press("Ctrl-A");
    session.type_text("sign-off\n");
    deskhand.wait_for_state(|state| state.form.is_some());
    session.press("Right");
    session.type_text("\t{date}\n");
    wait_for_eq(|| window.text(), "Ciao,\n{date}");
});

on_both_desktops!(an_emoji_is_found_pasted_and_remembered, |session| {
    let (deskhand, editor) =
        (started(session, "[emoji]\nskin_tone = 'dark'"), Editor::open(session, ""));
    copy(session, &deskhand, "kept");
    search(session, &deskhand, "emoji");
    session.type_text("\n:+1:\n");
    editor.gets("👍🏿");
    wait_for_eq(|| session.clipboard(), "kept");

    deskhand.restart();
    assert_eq!(
        open_screen(&deskhand, "emoji.search").titles()[..2],
        ["Thumbs up", "Grinning face"]
    );
    let is_yellow =
        |[red, green, blue]: &[u8; 3]| *red > 240 && (190..235).contains(green) && *blue < 90;
    wait_until("the faces", || {
        session.screenshot().pixels.iter().filter(|it| is_yellow(it)).count() > 8000
    });
    for chord in ["Down", "Right", "Alt-P"] {
        session.press(chord);
    }
    deskhand.wait_for_state(|state| state.rows[0].id == "top:😃");
    session.press("Ctrl-Enter");
    wait_for_eq(|| session.clipboard(), "😃");

    deskhand.quit();
    deskhand.write_config(&config("[emoji]\npinned = ['🎂', '🔥']"));
    deskhand.start();
    open_screen(&deskhand, "emoji.search");
    session.press("Alt-Down");
    deskhand.wait_for_state(|state| state.titles()[..2] == ["Fire", "Birthday cake"]);
});
