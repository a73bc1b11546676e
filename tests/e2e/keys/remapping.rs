use deskhand_harness::{Process, Session, wait_for, wait_for_eq, wait_until, wake_ups};

use super::*;
use crate::{HOTKEY, config};

on_real_keyboards!(full_remapping:
    keys_are_replaced_swallowed_and_passed,
    holds_chords_and_repeats_follow_real_time,
    tables_follow_the_focus_and_its_title,
    the_pointer_is_moved_clicked_and_scrolled,
);

on_real_keyboards!(full_ordering:
    no_letter_is_lost_after_a_key_that_opens_the_palette,
    typed_keys_never_split_a_batch,
    nothing_wakes_while_nobody_types,
);

fn keys_are_replaced_swallowed_and_passed(session: &Session) {
    let keys =
        "modifiers = { CapsLock = 'User0' }\nreplace = { Insert = 'CapsLock', Home = 'LCtrl' }\n";
    let table = bound(
        "O-CapsLock = 'Escape'\nUser0-J = 'Left'\nCtrl-K = ['Shift-End', 'Ctrl-X']\nF1 = []\nF2 = 'CapsLock'",
    );
    let (_deskhand, window) = (
        remapping(session, &(keys.to_owned() + &table)),
        session.open_recorder("editor", "Editor"),
    );
    gives(session, &window, "+LShift A -LShift F1 B", "+LShift +A -A -LShift +B -B");
    gives(session, &window, "+CapsLock J K -CapsLock Insert", "+Left -Left +K -K +Escape -Escape");
    gives(
        session,
        &window,
        "+Home K -Home",
        "+LCtrl +LShift -LCtrl +End -End +LCtrl -LShift +X -X -LCtrl",
    );

    // The light shows the lock that programs have, and not the key that was swallowed.
    gives(session, &window, "CapsLock", "+Escape -Escape");
    wait_until("the light to be off", || !session.caps_lock_light());
    for is_on in [true, false] {
        gives(session, &window, "F2", "+CapsLock -CapsLock");
        wait_for_eq(|| session.caps_lock_light(), is_on);
    }
}

fn holds_chords_and_repeats_follow_real_time(session: &Session) {
    let table = bound(
        "F = { tap = 'F', hold = 'LShift', ms = 60000 }\nD = { tap = 'D', hold = 'LCtrl', ms = 50 }\n\
         'J+K' = 'Escape'\nH = 'Left'",
    );
    let _deskhand = remapping(session, &format!("chord_ms = 5000\n{table}"));
    let window = session.open_recorder("editor", "Editor");
    gives(session, &window, "+F +A -F -A", "+F +A -F -A");
    gives(session, &window, "+F A -F", "+LShift +A -A -LShift");
    gives(session, &window, "+D", "+LCtrl");
    gives(session, &window, "-D", "-LCtrl");
    gives(session, &window, "+K +J -K -J J", "+Escape -Escape +J -J");
    session.play("+H");
    wait_until("the repeats", || window.events().starts_with(&"+Left -Left ".repeat(3)));
    session.play("-H");
}

fn tables_follow_the_focus_and_its_title(session: &Session) {
    let tables = "[[keys.table]]\napp = 'mail'\nbind = { F1 = 'M' }\n\
                  [[keys.table]]\ntitle = '*vim*'\nbind = { F1 = 'V' }\n\
                  [[keys.table]]\napp = 'xterm|foot'\nbind = { F1 = 'T' }";
    let deskhand = remapping(session, tables);
    let sees = |path: &str| wait_for_eq(|| status(&deskhand)["path"].clone(), path);
    let editor = session.open_recorder("editor", "Editor");
    sees("/Application(editor)/Window(Editor)");
    gives(session, &editor, "F1", "+F1 -F1");
    editor.set_title("NVIM a/b");
    sees("/Application(editor)/Window(NVIM a-b)");
    gives(session, &editor, "F1", "+V -V");
    let mail = session.open_recorder("Mail", "Inbox");
    sees("/Application(Mail)/Window(Inbox)");
    gives(session, &mail, "F1", "+M -M");

    // By its executable.
    let terminal = session.open_window("other", "Shell");
    sees("/Application(other)/Window(Shell)");
    session.play("F1");
    wait_for_eq(|| terminal.text(), "t");
}

fn the_pointer_is_moved_clicked_and_scrolled(session: &Session) {
    let table = bound(
        "Ctrl-1 = { wheel = -1 }\nF1 = { click = 'right' }\nF2 = { move = [30, -20] }\nF3 = [{ wheel = 1 }, { hwheel = 1 }]\n\
         F4 = [{ click = 'left' }, { click = 'left' }]\nO-RShift = 'Escape'\nF5 = { wheel = -0.5 }",
    );
    let (_deskhand, window) =
        (remapping(session, &table), session.open_recorder("editor", "Editor"));
    let place = window.info().expect("an open window").rect;
    session.move_pointer((place.x + 50, place.y + 60));
    session.play("F2");
    wait_for_eq(|| window.pointer_position(), Some((80, 40)));
    gives(session, &window, "+LCtrl 1 -LCtrl", "+LCtrl -LCtrl +Mouse5 -Mouse5 +LCtrl -LCtrl");
    gives(session, &window, "F1", "+Mouse3 -Mouse3");
    gives(session, &window, "F3", "+Mouse4 -Mouse4 +Mouse7 -Mouse7");
    gives(session, &window, "F4", "+Mouse1 -Mouse1 +Mouse1 -Mouse1");
    if is_x11(session) {
        gives(session, &window, "F5 F5", "+Mouse5 -Mouse5");
        // A click makes it no lone tap.
        gives(session, &window, "+RShift", "+RShift");
        session.click(deskhand_harness::Button::Left, (place.x + 50, place.y + 60));
        gives(session, &window, "", "+Mouse1 -Mouse1");
        gives(session, &window, "-RShift A", "-RShift +A -A");
    }
}

fn no_letter_is_lost_after_a_key_that_opens_the_palette(session: &Session) {
    let keys = "modifiers = { CapsLock = 'User0' }\n".to_owned()
        + &bound("User0-W = 'window.switch'")
        + "[[keys.table]]\napp = 'deskhand'\ntitle = 'Chooser'\nbind = { F1 = 'Z' }\n\
           [commands.'console.show']\nkey = 'Double-RShift'";
    let (deskhand, window) = (remapping(session, &keys), session.open_window("editor", "Editor"));
    let closes = || {
        session.play("Escape Escape");
        deskhand.wait_for_state(|state| !state.visible);
        wait_until("the focus to go back", || window.is_focused());
    };
    session.play("+CapsLock W -CapsLock E D I");
    deskhand.wait_for_state(|state| state.screen == "window.switch" && state.query == "edi");
    session.play("F1");
    deskhand.wait_for_state(|state| state.query == "ediz");
    closes();
    assert_eq!(HOTKEY, "Super-Space");
    session.play("+LWin Space -LWin A B");
    deskhand.wait_for_state(|state| state.screen == "root" && state.query == "ab");
    closes();
    session.play("RShift RShift X");
    deskhand.wait_for_state(|state| state.screen == "console.show" && state.query == "x");
    closes();
    session.play("O K");
    wait_for_eq(|| window.text(), "ok");
}

const ROUNDS: usize = 100;
const BATCH: &str = "F1 = ['A', 'Shift-B', { text = 'cé' }, 'E']";

/// How many of the rounds came out wrong, when `race` sends `12` after each batch's key.
fn rounds_out_of_order(session: &Session, race: impl Fn()) -> usize {
    let _deskhand = remapping(session, &bound(BATCH));
    let window = session.open_window("editor", "Editor");
    let busy = || session.spawn("load", session.command("sh").args(["-c", "while :; do :; done"]));
    let _load: [Process; 2] = [busy(), busy()];
    let mut wrong = 0;
    for round in 0..ROUNDS {
        session.play("F1");
        race();
        let text = wait_for("the round's keys", || {
            Some(window.text()).filter(|text| text.chars().count() >= 7 * (round + 1))
        });
        wrong += usize::from(!text.ends_with("aBcée12"));
    }
    wrong
}

fn typed_keys_never_split_a_batch(session: &Session) {
    assert_eq!(rounds_out_of_order(session, || session.play("1 2")), 0);
}

/// Keys from XTEST pass the engine by, as they would one that queued only its own output.
#[test]
fn keys_that_skip_the_queue_are_caught_by_that_check() {
    let session = Session::x11();
    assert!(rounds_out_of_order(&session, || session.burst("12")) > 0);
}

fn nothing_wakes_while_nobody_types(session: &Session) {
    let deskhand =
        remapping(session, &bound("O-RShift = 'Escape'\nF = { tap = 'F', hold = 'Shift' }"));
    let window = session.open_recorder("editor", "Editor");
    gives(session, &window, "F RShift", "+F -F +RShift -RShift +Escape -Escape");
    let daemon = safety::daemon(&deskhand);
    let count = || wake_ups(daemon);
    wait_until("a few seconds with no wake-up", || {
        let before = count();
        session.move_pointer((10, 10));
        session.move_pointer((20, 20));
        std::thread::sleep(std::time::Duration::from_secs(3));
        count() == before
    });
}

#[test]
fn the_keyboard_is_grabbed_only_while_the_config_needs_it() {
    let session = Session::x11();
    let (deskhand, window) = (started(&session, ""), session.open_recorder("editor", "Editor"));
    assert_eq!(status(&deskhand)["state"], "off");
    assert!(!session.is_keyboard_grabbed());
    deskhand.write_config(&config(&bound("A = 'B'\nF1 = 'D-LCtrl'")));
    wait_until("the grab", || session.is_keyboard_grabbed());
    gives(&session, &window, "A", "+B -B");

    // A file that does not load changes nothing, and nor does one that is about something else.
    gives(&session, &window, "F1", "+LCtrl");
    deskhand.write_config("[keys");
    deskhand.wait_for_state(|state| {
        state.notice.as_ref().is_some_and(|it| it.contains("config.toml:1"))
    });
    deskhand.write_config(&config(
        &("compact = true\n".to_owned() + &bound("A = 'B'\nF1 = 'D-LCtrl'")),
    ));
    deskhand
        .wait_for_state(|state| state.notice.as_ref().is_some_and(|it| it.contains("no problems")));
    gives(&session, &window, "A", "+B -B");

    deskhand.write_config(&config(&bound("A = 'C'")));
    gives(&session, &window, "", "-LCtrl");
    gives(&session, &window, "A", "+C -C");
    deskhand.write_config(&config(""));
    wait_until("the release of the grab", || !session.is_keyboard_grabbed());
    gives(&session, &window, "A", "+A -A");
}

#[test]
fn the_desktops_own_keys_and_a_bound_program_work() {
    let session = Session::builder(deskhand_harness::Desktop::Openbox).bind("F9", "theirs").start();
    let [theirs, ours] = ["theirs", "ours"].map(|name| session.install_recorder(name));
    let _deskhand =
        remapping(&session, &bound("F1 = 'F9'\nF2 = { run = ['ours', 'a b', '$HOME'] }"));
    session.play("F1 F2");
    theirs.wait_for_launch();
    assert_eq!(ours.wait_for_launch().arguments, ["a b", "$HOME"]);
}
