//! The harness's keyboard, pointer and eyes, checked against real programs.

use deskhand_harness::{
    Button, Desktop, Process, Session, on_both_desktops, wait_for, wait_for_eq, wait_until,
};

on_both_desktops!(a_burst_arrives_whole_from_its_first_key, |session| {
    let window = session.open_window("editor", "Editor");
    let text = String::from_iter(' '..='~').repeat(3) + "\n";
    session.burst(&text);
    wait_for_eq(|| window.text(), text);
});

on_both_desktops!(chords_and_held_keys_arrive, |session| {
    let window = session.open_window("editor", "Editor");
    session.press("Ctrl-K");
    session.press("Down");
    session.key_down("Shift");
    session.press("1");
    session.key_up("Shift");
    session.press("-");
    session.press("#30");
    wait_for_eq(|| window.text(), "\x0b\x1b[B!-a");
});

on_both_desktops!(text_is_typed_with_the_layout_in_use, |session| {
    let window = session.open_window("editor", "Editor");
    session.set_layout("fr");
    session.type_text("azé1@");
    session.press("#16");
    wait_for_eq(|| window.text(), "azé1@a");
    session.set_layout("us,ru");
    session.type_text("q");
    session.switch_layout(1);
    session.type_text("Да");
    session.press("Q");
    wait_for_eq(|| window.text(), "azé1@aqДай");
});

on_both_desktops!(a_click_moves_the_focus_and_a_dropped_window_closes, |session| {
    let first = session.open_window("org.example.First", "Première");
    let second = session.open_window("second", "Second");
    assert_eq!(session.focused_window().unwrap().title, "Second");
    let info = first.info().unwrap();
    assert_eq!((&*info.app_id, &*info.title), ("org.example.First", "Première"));

    session.click(Button::Left, (info.rect.x + 20, info.rect.y + 20));
    wait_until("the first window to have the focus", || first.is_focused());
    session.type_text("here");
    wait_for_eq(|| first.text(), "here");
    assert_eq!(second.text(), "");

    drop(second);
    wait_for_eq(|| session.windows().len(), 1);
});

/// A terminal with a red background that reports the pointer's buttons into the file `reports`.
fn pointer_reporter(session: &Session) -> Process {
    let script = r"stty -icanon -echo; printf '\033[?1002h\033[?1006h\033]11;#ff0000\007'; exec cat > reports";
    let (terminal, flags): (_, &[&str]) =
        if session.desktop() == Desktop::Sway { ("foot", &[]) } else { ("xterm", &["-e"]) };
    session.spawn("terminal", session.command(terminal).args(flags).args(["sh", "-c", script]))
}

on_both_desktops!(the_pointer_and_screenshots_agree_with_window_positions, |session| {
    session.set_scale(2.0);
    let _terminal = pointer_reporter(session);
    let (x, y) = wait_for("a red window", || {
        let (x, y) = session.focused_window()?.rect.center();
        (session.screenshot().pixel(x, y) == [255, 0, 0]).then_some((x, y))
    });
    assert_eq!(session.screenshot().width, 1280);

    session.click(Button::Right, (x, y));
    session.scroll(1);
    session.scroll(-1);
    session.button_down(Button::Left);
    let buttons = || {
        let reports =
            std::fs::read_to_string(session.dir("HOME").join("reports")).unwrap_or_default();
        let mut buttons: Vec<u32> = reports
            .split('<')
            .filter_map(|report| report.split(';').next()?.parse().ok())
            .collect();
        buttons.dedup();
        buttons
    };
    // Openbox holds the pointer until it has seen a press, and motion meanwhile is lost.
    wait_for_eq(buttons, [2, 65, 64, 0]);
    session.move_pointer((x + 80, y));
    wait_for_eq(buttons, [2, 65, 64, 0, 32]);
    session.button_up(Button::Left);
    // Right, wheel down, wheel up, left down, motion with left held, left up.
    wait_for_eq(buttons, [2, 65, 64, 0, 32, 0]);
});

on_both_desktops!(the_clipboard_starts_empty_and_keeps_text, |session| {
    assert_eq!(session.clipboard(), "");
    session.set_clipboard("два\nlines\n");
    assert_eq!(session.clipboard(), "два\nlines\n");
});

#[test]
fn other_x11_desktops_take_keys() {
    for desktop in [Desktop::Xfwm4, Desktop::BareX11] {
        let session = Session::start(desktop);
        let empty = session.screenshot();
        let window = session.open_window("editor", "Editor");
        session.move_pointer(window.info().unwrap().rect.center());
        session.type_text("ok");
        wait_for_eq(|| window.text(), "ok");
        wait_for("the window to be drawn", || session.screenshot().changed_since(&empty));
    }
}

#[test]
fn window_managers_run_their_key_bindings() {
    for desktop in [Desktop::Openbox, Desktop::Sway] {
        let session = Session::builder(desktop).bind("F5", "bound 'a b'").start();
        let app = session.install_recorder("bound");
        session.press("F5");
        assert_eq!(app.wait_for_launch().arguments, ["a b"]);
    }
}
