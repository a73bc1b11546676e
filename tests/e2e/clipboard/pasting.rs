//! From the history into other programs.

use deskhand_harness::{on_both_desktops, wait_until};

use super::*;

const MIXED: &str = "Grüße ^ 日本語 👍🏽";

on_both_desktops!(enter_pastes_into_a_terminal_and_an_editor_under_any_layout, |session| {
    let (deskhand, terminal) = (started(session, ""), session.open_window("shell", "Shell"));
    copy(session, &deskhand, MIXED);
    let mut expected = String::new();
    for layout in ["us", "us(dvorak)", "fr", "ru"] {
        session.set_layout(layout);
        open_history(&deskhand);
        session.press("Enter");
        expected += MIXED;
        wait_for_eq(|| terminal.text(), expected.clone());
    }
    let editor = Editor::open(session, "");
    for (layout, times) in [("us(dvorak)", 1), ("ru", 2)] {
        session.set_layout(layout);
        open_history(&deskhand);
        session.press("Enter");
        wait_until("a change", || session.windows().iter().any(|it| it.title.starts_with('*')));
        session.set_layout("us");
        editor.holds(&MIXED.repeat(times));
        wait_until("the title", || session.windows().iter().all(|it| !it.title.starts_with('*')));
    }
    assert_eq!(listed(&deskhand), [MIXED]);
});

on_both_desktops!(pins_take_slots_and_alt_enter_keeps_the_palette, |session| {
    let (deskhand, window) = (started(session, ""), session.open_window("editor", "Editor"));
    for text in ["a1", "a2", "a3", "b"] {
        copy(session, &deskhand, text);
    }
    open_history(&deskhand);
    for (pinned, order) in [("a1", ["a1", "b", "a3", "a2"]), ("a2", ["a1", "a2", "b", "a3"])] {
        session.press("Ctrl-End");
        session.press("Alt-P");
        let state = deskhand.wait_for_state(|state| state.titles() == order);
        assert!(
            state
                .rows
                .iter()
                .any(|row| Some(&row.id) == state.selected.as_ref() && row.title == pinned)
        );
    }
    session.burst("a");
    session.press("Alt-Enter");
    wait_for_eq(|| window.text(), "a3");
    deskhand.wait_for_state(|state| state.visible && state.query == "a");
    session.key_down("Ctrl-2");
    wait_for_eq(|| window.text(), "a3a2");
    session.key_up("Ctrl-2");
    assert_eq!(listed(&deskhand), ["a1", "a2", "a3", "b"]);
});

on_both_desktops!(paste_next_walks_back_while_the_modifiers_stay_down, |session| {
    let deskhand = started(session, "[commands.'clipboard.paste-next']\nkey = 'Ctrl-Alt-V'");
    let window = session.open_window("editor", "Editor");
    for text in ["x", "y"] {
        copy(session, &deskhand, text);
    }
    session.play("+LCtrl +LAlt V");
    wait_for_eq(|| window.text(), "y");
    if is_x11(session) {
        wait_for_eq(|| session.keys_down(), ["LCtrl", "LAlt"]);
    }
    session.play("V");
    wait_for_eq(|| window.text(), "yx");
    session.play("-LAlt -LCtrl");
    deskhand.run(&["run", "clipboard.paste-next"]).success();
    wait_for_notice(&deskhand, "no earlier");
    session.play("A");
    wait_for_eq(|| window.text(), "yxa");
    assert_eq!(listed(&deskhand), ["y", "x"]);

    copy(session, &deskhand, "z");
    deskhand.run(&["run", "clipboard.paste-next"]).success();
    wait_for_eq(|| window.text(), "yxaz");
});

on_both_desktops!(the_paste_chord_can_be_chosen_and_is_not_remapped, |session| {
    let config =
        "[clipboard]\npaste_keys = { 'odd*' = 'Ctrl-Y' }\n[[keys.table]]\nbind = { Ctrl-Y = 'F1' }";
    let (deskhand, window) = (started(session, config), session.open_recorder("oddity", "Odd"));
    copy(session, &deskhand, "text");
    deskhand.run(&["run", "clipboard.paste-next"]).success();
    wait_for_eq(|| window.events(), "+LCtrl +Y -Y -LCtrl");
});

on_both_desktops!(with_no_window_the_entry_stays_on_the_clipboard, |session| {
    let deskhand = started(session, "");
    for text in ["wanted", "later"] {
        copy(session, &deskhand, text);
    }
    open_history(&deskhand);
    session.press("Down");
    session.press("Enter");
    wait_for_notice(&deskhand, "not pasted");
    assert_eq!(session.clipboard(), "wanted");
});

#[test]
fn on_sway_nothing_is_pasted_once_the_target_has_closed() {
    let session = &Session::sway();
    let (deskhand, other) = (started(session, ""), session.open_window("other", "Other"));
    let target = session.open_window("target", "Target");
    copy(session, &deskhand, "private");
    open_history(&deskhand);
    drop(target);
    wait_for_eq(|| session.windows().len(), 1);
    session.press("Enter");
    wait_for_notice(&deskhand, "not pasted");
    deskhand.wait_for_state(|state| !state.has_keyboard);
    session.run("swaymsg", &["[title=Other] focus"]);
    session.type_text(".");
    wait_for_eq(|| other.text(), ".");
}
