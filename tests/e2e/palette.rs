//! Opening, typing and closing.

use deskhand_harness::{Desktop, Session, on_both_desktops, wait_for_eq, wait_until};

use crate::*;

on_both_desktops!(a_burst_after_the_hotkey_loses_no_letter_and_leaks_none, |session| {
    let deskhand = started(session, "");
    let behind = session.open_window("editor", "Editor");
    for round in 1..=5 {
        search(session, &deskhand, "The quick, brown fox: 0123");
        session.press(HOTKEY);
        deskhand.wait_for_state(|state| !state.visible);
        wait_until("the focus to go back", || behind.is_focused());
        session.type_text("x");
        wait_for_eq(|| behind.text(), "x".repeat(round));
    }
});

on_both_desktops!(a_whole_launch_can_be_typed_ahead, |session| {
    let (notes, _other) =
        (session.install_app("notes", "Notes"), session.install_app("a", "Atlas"));
    let deskhand = started(session, "");
    session.burst_after(HOTKEY, "notes\n");
    notes.wait_for_launch();
    assert!(!deskhand.state().visible);
});

on_both_desktops!(escape_clears_the_query_and_then_gives_the_focus_back, |session| {
    let deskhand = started(session, "");
    let (_other, last) = (session.open_window("a", "A"), session.open_window("b", "B"));
    search(session, &deskhand, "abc");
    assert_eq!(session.windows().len(), 2, "the window manager must not handle the palette");
    session.press("Esc");
    deskhand.wait_for_state(|state| state.visible && state.query.is_empty());
    session.press("Esc");
    wait_until("the focus to go back", || !deskhand.state().visible && last.is_focused());
    session.type_text("back");
    wait_for_eq(|| last.text(), "back");
});

on_both_desktops!(it_hides_when_another_window_takes_the_focus, |session| {
    let deskhand = started(session, "");
    let (first, _second) = (session.open_window("a", "A"), session.open_window("b", "B"));
    search(session, &deskhand, "x");
    match session.desktop() {
        Desktop::Sway => session.run("swaymsg", &["[app_id=a] focus"]),
        _ => session.run("wmctrl", &["-i", "-a", &first.id().to_string()]),
    };
    wait_until("the palette to hide", || !deskhand.state().visible && first.is_focused());
});

on_both_desktops!(the_field_copies_and_pastes_with_other_programs, |session| {
    let deskhand = started(session, "");
    session.set_clipboard("größer 日本");
    search(session, &deskhand, "a");
    session.press("Ctrl-V");
    session.type_text("z");
    deskhand.wait_for_state(|state| state.query == "agrößer 日本z");
    session.press("Ctrl-A");
    session.press("Ctrl-X");
    wait_for_eq(|| session.clipboard(), "agrößer 日本z");
});

on_both_desktops!(a_huge_clipboard_is_refused, |session| {
    // xclip drops a request that comes while it is sending this much to the history.
    let deskhand = started(session, "[clipboard]\nenabled = false");
    session.set_clipboard(&"long ".repeat(600_000));
    search(session, &deskhand, "a");
    session.press("Ctrl-V");
    let state = deskhand.wait_for_state(|state| state.notice.is_some());
    assert!(state.notice.unwrap().contains("more than"));
    assert_eq!(state.query, "a");
});

on_both_desktops!(dead_keys_compose_and_a_held_key_repeats, |session| {
    session.set_layout("fr");
    let deskhand = started(session, "");
    search(session, &deskhand, "f");
    session.press("dead_circumflex");
    session.type_text("ete");
    deskhand.wait_for_state(|state| state.query == "fête");
    session.key_down("Backspace");
    deskhand.wait_for_state(|state| state.visible && state.query.is_empty());
    session.key_up("Backspace");
});

on_both_desktops!(chords_and_search_work_under_a_cyrillic_layout, |session| {
    let _firefox = session.install_app("firefox", "Firefox");
    let deskhand = started(session, "");
    session.set_layout("us,ru");
    session.switch_layout(1);
    assert_eq!(search(session, &deskhand, "ашку").titles()[0], "Firefox");
    session.press("Ctrl-K");
    deskhand.wait_for_state(|state| state.menu.is_some());
});

on_both_desktops!(nothing_wakes_it_while_it_is_hidden, |session| {
    let _app = session.install_app_with("firefox", "Firefox", "Icon=firefox");
    let deskhand = started(session, "");
    let window = session.open_window("editor", "Editor");
    search(session, &deskhand, "fire");
    session.press(HOTKEY);
    wait_until("the palette to hide", || !deskhand.state().visible && window.is_focused());

    // A timer of any shorter period keeps this from ever holding, and so does waking for keys.
    let pid = deskhand.status().unwrap()["pid"].as_u64().unwrap() as u32;
    let mut since = (deskhand_harness::wake_ups(pid), std::time::Instant::now());
    wait_until("three seconds without a wake-up", || {
        session.type_text("A");
        let now = deskhand_harness::wake_ups(pid);
        if now != since.0 {
            since = (now, std::time::Instant::now());
        }
        since.1.elapsed().as_secs() >= 3
    });
});

#[test]
fn it_works_under_xfwm4_and_with_no_window_manager() {
    for desktop in [Desktop::Xfwm4, Desktop::BareX11] {
        let session = Session::start(desktop);
        let (app, deskhand) = (session.install_app("notes", "Notes"), started(&session, ""));
        let window = session.open_window("editor", "Editor");
        session.move_pointer(window.info().unwrap().rect.center());
        search(&session, &deskhand, "notes");
        session.press("Enter");
        app.wait_for_launch();
        session.type_text("back");
        wait_for_eq(|| window.text(), "back");
    }
}

#[test]
fn a_character_that_a_typing_program_puts_on_a_spare_keycode_arrives() {
    let session = Session::x11();
    let deskhand = started(&session, "");
    search(&session, &deskhand, "a");
    session.run("xmodmap", &["-e", "keycode 8 = U691C"]);
    session.press("#0");
    deskhand.wait_for_state(|state| state.query == "a検");
}

on_both_desktops!(escape_straight_after_the_hotkey_closes_it, |session| {
    let deskhand = started(session, "");
    let events = deskhand.spawn(&["events"], "");
    wait_until("the stream", || events.stdout().contains("ready"));
    session.burst_after(HOTKEY, "\u{1b}");
    wait_until("the palette to come and go", || events.stdout().contains("palette.hidden"));
});

#[test]
fn on_x11_what_a_script_types_after_opening_it_is_not_lost() {
    let session = Session::x11();
    let deskhand = started(&session, "");
    let program = deskhand.program();
    session.run("sh", &["-c", r#""$0" && xdotool type --delay 0 typed"#, &program]);
    deskhand.wait_for_state(|state| state.query == "typed");
}
