//! With Chromium, whose page tells in its title what it has been given.

use deskhand_harness::{Process, on_both_desktops, wait_until};

use super::*;

const PAGE: &str = r#"<!doctype html><meta charset=utf-8><title>ready</title>
<textarea id=area autofocus></textarea><input id=secret type=password><p id=rich tabindex=0>Some <b>bold</b> 日本語</p>
<script>
const tell = text => document.title = JSON.stringify(text);
area.oninput = () => tell(area.value);
secret.oninput = () => tell("secret " + secret.value);
rich.onfocus = () => { getSelection().selectAllChildren(rich); tell("selected") };
// False keeps an input event from following.
area.onpaste = ({clipboardData: {files: [file]}}) => !(file && tell(file.type + " " + file.size));
</script>"#;

fn browser(session: &Session) -> Process {
    let process = crate::chromium(
        session,
        &format!("--app=file://{}", session.write("page.html", PAGE).display()),
    );
    wait_until("the page", || session.focused_window().is_some_and(|it| it.title == "ready"));
    process
}

#[track_caller]
fn shows(session: &Session, text: &str) {
    wait_for_eq(|| session.windows()[0].title.clone(), Value::from(text).to_string());
}

on_both_desktops!(full_round_trips_with_chromium, |session| {
    session.accessibility_bus();
    let (deskhand, opened) = (deskhand(session), session.install_recorder("xdg-open"));
    crate::snippets::write(&deskhand, session, "short", "", "é^日 ☕");
    crate::snippets::write(&deskhand, session, "lines", "", "<{cursor}\n👍>");
    let (deskhand, _browser) = (
        started(session, "[[quicklink]]\nname = 'q'\nlink = 'a.org/{selection}'"),
        browser(session),
    );

    copy(session, &deskhand, "日本語🎉");
    open_history(&deskhand);
    session.press("Enter");
    shows(session, "日本語🎉");
    deskhand.run(&["run", "snippet.short"]).success();
    shows(session, "日本語🎉é^日 ☕");
    deskhand.run(&["run", "snippet.lines"]).success();
    session.type_text("x");
    shows(session, "日本語🎉é^日 ☕<x\n👍>");

    // A new daemon has to make its keyboard anew, while the browser has the focus.
    deskhand.restart();
    let picture = png(2800, 2500);
    session.copy_as("image/png", &picture);
    wait_for_eq(|| listed(&deskhand), ["image", "日本語🎉"]);
    open_history(&deskhand);
    session.press("Enter");
    shows(session, &format!("image/png {}", picture.len()));

    session.type_text("\tpw");
    shows(session, "secret pw");
    session.press("Ctrl-A");
    wait_until("a refusal", || {
        deskhand.run(&["run", "quicklink.q"]).stderr.contains("password field")
    });
    session.press("Tab");
    shows(session, "selected");
    wait_until("the selection", || deskhand.run(&["run", "quicklink.q"]).code == Some(0));
    assert_eq!(
        opened.wait_for_launch().arguments,
        ["https://a.org/Some%20bold%20%E6%97%A5%E6%9C%AC%E8%AA%9E"]
    );

    session.press("Ctrl-C");
    wait_for_eq(|| listed(&deskhand), ["Some bold 日本語", "image", "日本語🎉"]);
    open_history(&deskhand);
    session.press("Ctrl-Enter");
    deskhand.wait_for_state(|state| !state.visible);
    assert!(
        String::from_utf8(session.paste_as("text/html").unwrap()).unwrap().contains(">bold</b>")
    );
});
