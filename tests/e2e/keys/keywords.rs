//! Snippets by their keywords, on the key engine's stream.

use deskhand_harness::{Button, Session, wait_for_eq, wait_until};

use super::*;
use crate::snippets::write;

on_real_keyboards!(full_keywords: a_keyword_is_replaced_after_remapping_and_later_typing_follows, what_was_typed_elsewhere_does_not_count);

const ERASE: &str = "\x7f";

fn expanding<'a>(session: &'a Session, keys: &str, snippets: &[(&str, &str)]) -> Deskhand<'a> {
    for (nth, (keyword, body)) in snippets.iter().enumerate() {
        write(
            &crate::deskhand(session),
            session,
            &nth.to_string(),
            &format!("keyword: '{keyword}'"),
            body,
        );
    }
    remapping(session, &format!("{keys}\n[snippets]\nexpand = true\nexcluded_apps = ['vault']"))
}

/// With each Backspace carried out.
fn edited(typed: &str) -> String {
    typed.replace('\x08', ERASE).chars().fold(String::new(), |mut text, character| {
        if ERASE.contains(character) {
            text.pop();
        } else {
            text.push(character);
        }
        text
    })
}

fn a_keyword_is_replaced_after_remapping_and_later_typing_follows(session: &Session) {
    let snippets = [(";by", "q;by"), ("x;by", "two\nlines"), ("zê", "^e")];
    let deskhand = expanding(session, "replace = { Q = 'B' }", &snippets);
    let window = session.open_window("editor", "Editor");
    status(&deskhand);
    session.play("Semicolon +LShift Q -LShift T Back Y");
    wait_for_eq(|| edited(&window.text()), "q;by");
    session.play("X Semicolon B Y");
    wait_for_eq(|| edited(&window.text()), "q;bytwo\nlines");
    // A key that comes before the text is ready leaves the keyword as it was typed.
    session.play("Semicolon B Y 1 2");
    wait_until("the digits", || window.text().ends_with("12"));
    let so_far = edited(&window.text());
    assert!(["q;by12", ";by12"].contains(&so_far.trim_start_matches("q;bytwo\nlines")), "{so_far}");

    session.set_layout("de");
    status(&deskhand);
    session.play("Y BackQuote E");
    wait_for_eq(|| edited(&window.text()), format!("{so_far}^e"));
    session.set_layout("us");
}

fn what_was_typed_elsewhere_does_not_count(session: &Session) {
    let deskhand = expanding(session, "", &[(";by", "Bye")]);
    let vault = session.open_window("vault", "Vault");
    status(&deskhand);
    session.play("Semicolon B Y Period");
    wait_for_eq(|| vault.text(), ";by.");

    let first = session.open_window("editor", "Editor");
    status(&deskhand);
    session.play("Semicolon B");
    wait_for_eq(|| first.text(), ";b");
    let second = session.open_window("editor", "Editor");
    status(&deskhand);
    session.play("Y Semicolon B Tab Y Semicolon B +LCtrl A -LCtrl Y Semicolon B Y");
    wait_for_eq(|| edited(&second.text()), "y;b\ty;b\x01yBye");

    session.play("+LWin Space -LWin");
    deskhand.wait_for_state(|state| state.visible);
    session.play("Semicolon B Y Period");
    deskhand.wait_for_state(|state| state.query == ";by.");
}

#[test]
fn a_click_ends_a_keyword_and_arguments_are_asked_for() {
    let session = &Session::x11();
    let deskhand = expanding(session, "", &[(";hi", "Hi {argument name=Who default=all}!")]);
    let window = session.open_window("editor", "Editor");
    status(&deskhand);
    session.play("Semicolon H");
    wait_for_eq(|| window.text(), ";h");
    let place = window.info().unwrap().rect;
    session.click(Button::Left, (place.x + 30, place.y + 30));
    session.play("I Semicolon H I");
    deskhand.wait_for_state(|state| state.form.is_some());
    session.play("U Return");
    wait_for_eq(|| edited(&window.text()), ";hiHi u!");
}

#[test]
fn a_keyword_expands_in_an_editor_and_not_in_a_password_field() {
    let session = &Session::x11();
    session.accessibility_bus();
    let (deskhand, editor) =
        (expanding(session, "", &[(";by", "({cursor}\n)")]), Editor::open(session, ""));
    status(&deskhand);
    session.play("Semicolon B Y");
    wait_until("the loan to end", || {
        session.clipboard().is_empty() && session.windows()[0].title.starts_with('*')
    });
    editor.holds("(\n)");
    drop(editor);

    for (option, expected) in [("--password", ";by.\n"), ("--entry", "(.\n)\n")] {
        let prompt =
            session.spawn("zenity", session.command("zenity").args([option, "--title=Prompt"]));
        wait_until("the prompt", || {
            session.focused_window().is_some_and(|it| it.title == "Prompt")
        });
        status(&deskhand);
        session.play("Semicolon B Y Period Return");
        assert_eq!(prompt.wait().stdout, expected);
    }
}

#[test]
fn nothing_expands_at_a_terminals_password_prompt_or_in_one_that_grabs_the_keyboard() {
    let session = &Session::x11();
    let deskhand = expanding(session, "", &[(";by", "bye")]);
    let script = "stty -echo; : > asking; read a; stty echo; : > asked; read b; echo $a $b > got";
    let _terminal =
        session.spawn("xterm", session.command("xterm").args(["-e", "sh", "-c", script]));
    let home = session.dir("HOME");
    wait_until("the terminal", || {
        home.join("asking").exists() && session.focused_window().is_some()
    });
    status(&deskhand);
    session.play("Semicolon B Y Return");
    wait_until("the first line", || home.join("asked").exists());

    let behind = session.screenshot().pixel(5, 5);
    let prompt = session.spawn("dmenu", session.command("dmenu").args(["-nb", "red"]));
    wait_until("the prompt", || session.screenshot().pixel(5, 5) != behind);
    session.play("Semicolon B Y Return");
    assert_eq!(prompt.wait().stdout, ";by\n");

    session.play("Semicolon B Y Return");
    wait_for_eq(|| std::fs::read_to_string(home.join("got")).unwrap_or_default(), ";by bye\n");
}

#[test]
fn a_text_that_no_key_can_type_is_pasted() {
    let session = &Session::x11();
    let unused = session
        .run("xmodmap", &["-pke"])
        .lines()
        .filter(|it| it.ends_with('='))
        .map(|it| format!("{it} F35\n"))
        .collect::<String>();
    session.run("xmodmap", &[session.write("all-keys", unused).to_str().unwrap()]);
    let (deskhand, window) = (
        remapping(session, &bound("F1 = [{ text = '日本語' }, 'A']")),
        session.open_window("editor", "Editor"),
    );
    crate::clipboard::copy(session, &deskhand, "kept");
    session.play("F1");
    wait_for_eq(|| window.text(), "日本語a");
    wait_for_eq(|| session.clipboard(), "kept");
    assert_eq!(crate::clipboard::listed(&deskhand), ["kept"]);
}
