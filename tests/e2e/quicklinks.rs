//! Quicklinks, and reading another program's selection for them.

use deskhand_harness::{Button, on_both_desktops, wait_until};

use crate::{
    clipboard::{copy, listed},
    editor::Editor,
    *,
};

const LOOK_UP: &str =
    "[[quicklink]]\nid = 'up'\nname = 'Look Up'\nlink = 'example.org/{selection}'";

on_both_desktops!(one_made_in_the_form_opens_with_a_hostile_value_as_text, |session| {
    let (opener, deskhand) = (session.install_recorder("xdg-open"), started(session, ""));
    open_screen(&deskhand, "quicklinks.create");
    session.type_text("Docs\tnot a link\n");
    deskhand
        .wait_for_state(|state| state.form.as_ref().is_some_and(|form| form["fault"].is_string()));
    session.press("Ctrl-A");
    session.type_text("example.org/?q={argument}\n");
    deskhand.wait_for_state(|state| state.screen == "root");
    session.type_text("docs\ta&b \"$(id)\"#\n");
    assert_eq!(
        opener.wait_for_launch().arguments,
        ["https://example.org/?q=a%26b%20%22%24%28id%29%22%23"]
    );
});

pub fn reads_the_editors_selection(session: &Session) {
    let (opener, deskhand) = (session.install_recorder("xdg-open"), started(session, LOOK_UP));
    let _editor = Editor::holding(session, "日本 word", "");
    copy(session, &deskhand, "copied before");
    assert!(deskhand.run(&["run", "quicklink.up"]).stderr.contains("Nothing is selected"));
    assert_eq!(opener.launches(), []);

    session.press("Ctrl-A");
    deskhand.run(&["run", "palette.search", "query=look up"]).success();
    deskhand.wait_for_state(|state| state.has_keyboard && state.selected.is_some());
    session.press("Enter");
    assert_eq!(
        opener.wait_for_launch().arguments,
        ["https://example.org/%E6%97%A5%E6%9C%AC%20word"]
    );
    assert_eq!(
        (session.clipboard(), listed(&deskhand)),
        ("copied before".into(), vec!["copied before".into()])
    );
}

on_both_desktops!(with_accessibility_the_selection_is_read_but_never_a_password, |session| {
    session.accessibility_bus();
    reads_the_editors_selection(session);
    let deskhand = started(session, LOOK_UP);
    let _prompt =
        session.spawn("zenity", session.command("zenity").args(["--password", "--title=Prompt"]));
    wait_until("the prompt", || session.focused_window().is_some_and(|it| it.title == "Prompt"));
    session.type_text("hunter2");
    session.press("Ctrl-A");
    wait_until("a refusal", || {
        deskhand.run(&["run", "quicklink.up"]).stderr.contains("password field")
    });
});

on_both_desktops!(
    a_terminal_is_sent_no_interrupt_and_another_windows_selection_is_not_used,
    |session| {
        let (opener, deskhand) = (session.install_recorder("xdg-open"), started(session, LOOK_UP));
        let first = session.open_window("shell", "First");
        session.run(
            "sh",
            &["-c", "printf word > /proc/$(pgrep -P $0)/fd/0", &first.pid().to_string()],
        );
        let place = first.info().unwrap().rect;
        wait_until("the selection", || {
            (0..2).for_each(|_| session.click(Button::Left, (place.x + 12, place.y + 8)));
            deskhand.run(&["run", "quicklink.up"]).code == Some(0)
        });
        // A second try makes it a triple click, which takes the line break too.
        assert_eq!(
            opener.wait_for_launch().arguments[0].replace("%0A", ""),
            "https://example.org/word"
        );

        let second = session.open_window("shell", "Second");
        assert!(deskhand.run(&["run", "quicklink.up"]).stderr.contains("Nothing is selected"));
        assert_eq!([first.text(), second.text()], ["", ""]);
    }
);
