//! Text and key names under other layouts.

use deskhand_harness::{Session, wait_for_eq, wait_until};

use super::*;

on_real_keyboards!(full_text: text_arrives_exactly_under_each_layout, names_follow_the_layout);
on_real_keyboards!(full_long_text: a_long_text_arrives_whole_and_esc_ends_it, a_text_waits_for_a_program_that_pauses);

/// With dead keys and AltGr's characters of several layouts.
const PLAIN: &str = "Zy az@{[|~^`´\\_\"1\n";
const FOREIGN: &str = "Grüße É ç Привет 日本 ¥ 👍\n";

fn texts() -> String {
    bound(&format!(
        "F1 = {{ text = {PLAIN:?} }}\nCtrl-Shift-F2 = {{ text = {FOREIGN:?} }}\nF3 = {{ text = 'yZ@.' }}"
    ))
}

fn text_arrives_exactly_under_each_layout(session: &Session) {
    let (deskhand, window) =
        (remapping(session, &texts()), session.open_window("editor", "Editor"));
    let mut expected = String::new();
    let mut check = |layout: &str| {
        eprintln!("{layout}");
        // The change reaches Deskhand before this call does.
        status(&deskhand);
        session.play("F3 F1 +LCtrl +RShift F2 -RShift -LCtrl CapsLock F3 F1 CapsLock");
        expected += &format!("yZ@.{PLAIN}{FOREIGN}yZ@.{PLAIN}");
        wait_for_eq(|| window.text(), expected.clone());
        wait_until("CapsLock to be off", || !session.caps_lock_light());
    };
    for layout in ["de", "fr", "ru", "jp"] {
        session.set_layout(layout);
        check(layout);
    }
    session.set_layout("us,de,ru");
    for group in [0, 1, 2, 0] {
        session.switch_layout(group);
        check(&format!("us,de,ru at {group}"));
    }
    session.set_layout("us");
}

fn names_follow_the_layout(session: &Session) {
    let deskhand = remapping(session, &bound("Ctrl-Z = 'F1'\nF2 = 'Z'\nAlt-Q = 'F3'"));
    let window = session.open_recorder("editor", "Editor");
    // The window names keys by their US place.
    for (layout, z, with_right_alt) in [
        ("de", "Y", "+RAlt +Q -Q -RAlt"),
        ("ru", "Z", "+RAlt +LCtrl -LCtrl -RAlt +F3 -F3 +RAlt +LCtrl -LCtrl -RAlt"),
        ("us", "Z", "+RAlt +LCtrl -LCtrl -RAlt +F3 -F3 +RAlt +LCtrl -LCtrl -RAlt"),
    ] {
        session.set_layout(layout);
        status(&deskhand);
        let received = format!("+LCtrl -LCtrl +F1 -F1 +LCtrl -LCtrl +{z} -{z}");
        gives(session, &window, &format!("+LCtrl {z} -LCtrl F2"), &received);
        gives(session, &window, "+RAlt Q -RAlt", with_right_alt);
    }
}

fn a_long_text_arrives_whole_and_esc_ends_it(session: &Session) {
    let latin: String = (0..500).map(|line| format!("Line {line:04}\n")).collect();
    let cjk: String = ('\u{4e00}'..).take(120).collect();
    let table = format!(
        "F1 = {{ text = {latin:?} }}\nF2 = {{ text = '{cjk}' }}\nF3 = {{ text = '{}' }}",
        "x".repeat(60_000)
    );
    let (_deskhand, window) =
        (remapping(session, &bound(&table)), session.open_window("editor", "Editor"));
    session.play("F1 A F2 B");
    let whole = format!("{latin}a{cjk}b");
    wait_for_eq(|| window.text(), whole.clone());
    session.play("F3");
    wait_until("the text to start", || window.text().ends_with('x'));
    session.play("Escape C");
    wait_until("the text to end", || window.text().ends_with("xc"));
    assert!(window.text().len() < whole.len() + 30_000);
}

/// A compositor disconnects a client that falls some 200 events behind.
fn a_text_waits_for_a_program_that_pauses(session: &Session) {
    let text = "Pause ".repeat(100);
    let deskhand = remapping(session, &bound(&format!("F1 = {{ text = '{text}' }}")));
    let window = session.open_window("editor", "Editor");
    signal(session, "STOP", window.pid());
    session.play("F1");
    if !is_x11(session) {
        deskhand.wait_for_state(|state| {
            state.notice.as_ref().is_some_and(|it| it.contains("stopped taking keys"))
        });
    }
    signal(session, "CONT", window.pid());
    session.play("Period");
    wait_until("the terminal to go on", || window.text().ends_with('.'));
    assert!(text.starts_with(window.text().trim_end_matches('.')));
}

#[test]
fn many_foreign_characters_reach_an_editor_that_is_slow_to_read_them() {
    let session = Session::x11();
    let cjk: String = ('\u{4e00}'..).take(300).collect();
    let _deskhand = remapping(&session, &bound(&format!("F1 = {{ text = '{cjk}' }}")));
    let editor = Editor::open(&session, "gtk-im-context-simple");
    signal(&session, "STOP", editor.process.pid());
    session.play("F1");
    // Longer than a program that takes no pings is given.
    std::thread::sleep(std::time::Duration::from_millis(600));
    signal(&session, "CONT", editor.process.pid());
    editor.holds(&cjk);
}

#[test]
fn a_text_for_an_editor_that_hangs_is_given_up() {
    let session = Session::x11();
    let cjk: String = ('\u{4e00}'..).take(60).collect();
    let deskhand = remapping(&session, &bound(&format!("F1 = {{ text = '{cjk}' }}")));
    let editor = Editor::open(&session, "gtk-im-context-simple");
    signal(&session, "STOP", editor.process.pid());
    session.play("F1 +LCtrl");
    wait_for_eq(|| session.keys_down(), ["LCtrl"]);
    deskhand.wait_for_state(|state| {
        state.notice.as_ref().is_some_and(|it| it.contains("stopped taking keys"))
    });
}

#[test]
fn keys_that_the_user_has_changed_stay_changed() {
    let session = Session::x11();
    let foreign: String = ('α'..='ω').collect();
    let deskhand = remapping(&session, &bound(&format!("F1 = {{ text = '{foreign}' }}")));
    let window = session.open_window("editor", "Editor");
    session.run("xmodmap", &["-e", "keycode 25 = odiaeresis", "-e", "keycode 248 = Hyper_R"]);
    session.play("W F1");
    wait_for_eq(|| window.text(), format!("ö{foreign}"));
    for (round, (command, is_grabbed)) in
        [("keys.pause", false), ("keys.resume", true)].into_iter().enumerate()
    {
        deskhand.run(&["run", command]).success();
        wait_for_eq(|| session.is_keyboard_grabbed(), is_grabbed);
        session.play("W");
        wait_for_eq(|| window.text(), format!("ö{foreign}{}", "ö".repeat(round + 1)));
    }
    deskhand.quit();
    let keymap = session.run("xmodmap", &["-pke"]);
    assert!(keymap.contains("248 = Hyper_R") && !keymap.contains("U03"), "{keymap}");
}

#[test]
fn a_keyboards_own_layout_and_a_new_one_outlast_the_grab() {
    let session = Session::x11();
    let keyboard = session.run("xinput", &["list", "--id-only", "Xvfb keyboard"]);
    session.run("setxkbmap", &["-device", keyboard.trim(), "de"]);
    let (deskhand, window) =
        (remapping(&session, &bound("F1 = 'F2'")), session.open_window("editor", "Editor"));
    session.play("Y Semicolon");
    wait_for_eq(|| window.text(), "zö");
    session.set_layout("fr");
    session.play("Q");
    wait_for_eq(|| window.text(), "zöa");
    deskhand.kill();
    wait_until("the release of the grab", || !session.is_keyboard_grabbed());
    session.play("W");
    wait_for_eq(|| window.text(), "zöaz");
}

#[test]
fn a_modifier_that_the_desktop_has_moved_is_still_one() {
    let session = Session::x11();
    session.run("setxkbmap", &["-option", "ctrl:swapcaps"]);
    let _deskhand = remapping(&session, &bound("Ctrl-H = 'X'\nF1 = 'Ctrl-A'"));
    let window = session.open_window("editor", "Editor");
    session.play("+CapsLock H G -CapsLock F1 LCtrl B");
    wait_for_eq(|| window.text(), "x\x07\x01B");
}
