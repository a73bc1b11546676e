//! The hotkey, and the palette above all with the keyboard.

use deskhand_harness::{Button, wake_ups};

use super::*;

/// In the search field, past any text.
const ON_PANEL: (i32, i32) = (850, 200);

fn shows_panel(session: &Session) -> bool {
    (20..50).contains(&session.screenshot().pixel(ON_PANEL.0, ON_PANEL.1)[0])
}

on_every_desktop!(
    the_key_opens_it_above_a_fullscreen_window_which_gets_none_of_its_keys,
    |session| {
        let (app, deskhand) = (session.install_app("notes", "Notes"), started(session, ""));
        let window = session.open_recorder("editor", "Editor");
        command(&deskhand, "window.toggle-fullscreen");
        wait_for_eq(
            || titled(session, "Editor").rect,
            Rect { x: 0, y: 0, width: 1280, height: 800 },
        );
        wait_until("the plain window", || !shows_panel(session));

        open_palette(session, &deskhand);
        wait_until("the panel", || shows_panel(session));
        keep_picture(session, "palette");
        session.type_text("Notes!");
        session.press("Backspace");
        deskhand.wait_for_state(|state| state.query == "Notes" && state.titles()[0] == "Notes");
        session.press("Enter");
        app.wait_for_launch();
        wait_until("the window again", || !shows_panel(session) && window.is_focused());
        session.press("Z");
        wait_until("its key", || window.events().ends_with("+Z -Z"));
        let pressed = window.events();
        let pressed = pressed
            .split(' ')
            .filter(|it| it.starts_with('+') && !it.contains("Ctrl") && !it.contains("Alt"));
        assert_eq!(Vec::from_iter(pressed), ["+Z"]);
    }
);

on_every_desktop!(it_follows_the_layout_repeats_keys_and_takes_the_pointer, |session| {
    let deskhand = started(session, "");
    let window = session.open_recorder("editor", "Editor");
    session.set_layout("us,ru");
    session.switch_layout(1);
    open_palette(session, &deskhand);
    session.type_text("жук");
    deskhand.wait_for_state(|state| state.query == "жук");
    session.key_down("Backspace");
    deskhand.wait_for_state(|state| state.visible && state.query.is_empty());
    session.key_up("Backspace");
    session.press("Ctrl-K");
    deskhand.wait_for_state(|state| state.menu.is_some());
    session.press("Esc");
    let first = deskhand.wait_for_state(|state| state.menu.is_none()).selected;

    wait_until("the panel", || shows_panel(session));
    [330, 340, 350].into_iter().for_each(|y| session.move_pointer((640, y)));
    session.click(Button::Right, (640, 352));
    deskhand.wait_for_state(|state| state.menu.is_some() && state.selected != first);
    session.click(Button::Left, (40, 760));
    wait_until("it to close", || !deskhand.state().visible && window.is_focused());
});

on_every_desktop!(no_key_stays_taken_however_it_ends, |session| {
    let deskhand = started(session, "");
    let window = session.open_recorder("editor", "Editor");
    let ends: [&dyn Fn(); 2] = [&|| deskhand.quit(), &|| deskhand.kill()];
    for end in ends {
        open_palette(session, &deskhand);
        end();
        wait_until("the key to reach the window", || {
            session.press(HOTKEY);
            window.take().contains("+P")
        });
        deskhand.start();
    }
    // Nor does one that hangs keep the keyboard.
    open_palette(session, &deskhand);
    signal(session, "STOP", pid(&deskhand));
    wait_until("keys to reach the window", || {
        session.press("Z");
        window.take().contains("+Z")
    });
});

on_every_desktop!(at_rest_nothing_wakes_it, |session| {
    let deskhand = started(session, "");
    let window = session.open_recorder("editor", "Editor");
    open_palette(session, &deskhand);
    command(&deskhand, "window.list");
    session.press("Esc");
    wait_until("it to close", || !deskhand.state().visible && window.is_focused());
    let (daemon, now) = (pid(&deskhand), std::time::Instant::now);
    let mut since = (wake_ups(daemon), now());
    wait_until("two seconds without a wake-up", || {
        session.press("A");
        if wake_ups(daemon) != since.0 {
            since = (wake_ups(daemon), now());
        }
        since.1.elapsed().as_secs() >= 2
    });
});

on_every_desktop!(a_key_that_is_held_runs_once_and_one_that_is_tapped_each_time, |session| {
    let app = session.install_app("notes", "Notes");
    let deskhand = started(session, "[commands.'app.notes']\nkey = 'Ctrl-Alt-N'");
    let held = std::time::Instant::now();
    session.key_down("Ctrl-Alt-N");
    wait_until("any repeat to have begun", || {
        deskhand.status().is_some() && held.elapsed().as_millis() > 1200
    });
    session.key_up("Ctrl-Alt-N");
    for count in 1..=3 {
        wait_for_eq(|| app.launches().len(), count);
        session.press("Ctrl-Alt-N");
    }
});

// KWin has no way to hold keys back until the palette is there.
on_desktops!(no_key_after_the_hotkey_is_lost_or_leaked, 1, [openbox: Openbox, xfwm4: Xfwm4, sway: Sway, gnome: Gnome], |session| {
    let (deskhand, window) = (started(session, ""), session.open_window("editor", "Editor"));
    session.burst_after(HOTKEY, "Straight away");
    deskhand.wait_for_state(|state| state.query == "Straight away");
    assert_eq!(window.text(), "");
});

on_every_desktop!(dmenu_needs_no_daemon, |session| {
    let deskhand = crate::deskhand(session);
    deskhand.set_up();
    let chooser = deskhand.spawn(&["dmenu"], "pear\napple");
    wait_until("the panel", || shows_panel(session));
    session.type_text("app\n");
    assert_eq!(chooser.wait().success(), "apple\n");
});
