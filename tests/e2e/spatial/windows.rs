use deskhand_harness::{Button, Process, wake_ups};

use super::*;

const COLUMNS: &str = "default_layout = 'column'";

/// At its own size, and not at a tile's.
#[track_caller]
fn lies_in_the_middle(session: &Session, title: &str) {
    wait_until("it to be centred", || {
        let frame = titled(session, title).frame;
        frame.center().0.abs_diff(WHOLE.center().0) <= 1 && frame.width < 900
    });
}

on_three_desktops!(apps_go_to_the_rows_of_their_categories_and_rules_apply, |session| {
    session.install_app_with("app-web", "Browser", "Categories=Network;WebBrowser;");
    session.install_app_with("app-shell", "Shell", "Categories=System;TerminalEmulator;");
    let rules = "category_order = ['web', 'terminal']\n[[spatial.ephemeral]]\napp = 'APP-CALC'\n[[spatial.ignore]]\napp = 'pip'\ntitle_regex = '^Pic'";
    let deskhand = arranging(session, rules);
    let _windows = open(session, &deskhand, ["other", "shell", "web"]);
    let _others = [session.open_window("pip", "Picture"), session.open_window("app-calc", "calc")];
    wait_for_eq(|| picture(&deskhand), "[web] (shell) (other) ()");
    lies_in_the_middle(session, "calc");
    command(&deskhand, "workspace.3");
    sees(session, "Picture calc other*");
    // What is on top gets the click.
    wait_until("the visitor to be over the tile", || {
        session.click(Button::Left, WHOLE.center());
        titled(session, "calc").focused
    });
});

on_three_desktops!(a_dialog_floats_over_its_owner_and_parks_with_it, |session| {
    let deskhand = arranging(session, "");
    let mut editor = session.command("mousepad");
    let _editor = session.spawn("mousepad", editor.arg("--disable-server").env("GTK_CSD", "1"));
    let title = titled(session, "Mousepad").title;
    wait_for_eq(|| titled(session, "Mousepad").frame, WHOLE);
    sees(session, &format!("{title}*"));
    session.press("Ctrl-O");
    sees(session, &format!("Open File* {title}"));
    wait_until("it to be adopted", || state(&deskhand).to_string().contains("Open File"));
    wait_until("the dialog to float clear of the panels", || {
        let frame = titled(session, "Open File").frame;
        frame != WHOLE && frame.x >= 48 && frame.y >= 34
    });
    assert_eq!(titled(session, "Mousepad").frame, WHOLE);
    session.press("Super-S");
    sees(session, "");
    session.press("Super-W");
    sees(session, &format!("Open File* {title}"));
    session.press("Escape");
    sees(session, &format!("{title}*"));
    assert_eq!(state(&deskhand)["problems"], serde_json::json!([]));
});

on_three_desktops!(a_password_prompt_comes_to_the_row_in_use_and_gets_the_keys, |session| {
    let deskhand = arranging(session, "");
    let [a, b] = open(session, &deskhand, ["a", "b"]);
    sees(session, "b*");
    let mut prompt = session.command("zenity");
    prompt.args(["--password", "--title=Passwort", "--modal", &format!("--attach={}", a.id())]);
    // On Wayland it cannot attach itself, and only its name tells what it is.
    prompt.args((session.desktop() == Desktop::Sway).then_some("--name=ssh-askpass"));
    let prompt: Process = session.spawn("zenity", &mut prompt);
    sees(session, "Passwort* b");
    lies_in_the_middle(session, "Passwort");
    session.type_text("secret\n");
    assert_eq!(prompt.wait().success(), "secret\n");
    sees(session, "b*");
    assert_eq!([a.text(), b.text()], ["", ""]);
});

on_three_desktops!(fullscreen_hides_the_panels_parks_and_returns_to_its_slot, |session| {
    let deskhand = arranging(session, COLUMNS);
    let [_a, b] = open(session, &deskhand, ["a", "b"]);
    fills(session, "b", RIGHT);
    let corner = || session.screenshot().pixel(2, 500);
    let rail = wait_for("the rail", || Some(corner()).filter(|it| it[0] > 20));
    desktop_does(session, b.id(), "-r ID -b add,fullscreen", "fullscreen enable");
    let screen = Rect { x: 0, y: 0, width: 1280, height: 800 };
    wait_for_eq(|| titled(session, "b").rect, screen);
    wait_until("the rail to go", || corner() != rail);
    for (key, titles) in [("Super-S", ""), ("Super-W", "b*"), ("Super-A", "a*"), ("Super-A", "b*")]
    {
        session.press(key);
        // sway counts what lies under a fullscreen window as out of view.
        sees(
            session,
            if titles == "b*" && session.desktop() != Desktop::Sway { "a b*" } else { titles },
        );
    }
    assert_eq!(titled(session, "b").rect, screen);
    desktop_does(session, b.id(), "-r ID -b remove,fullscreen", "fullscreen disable");
    fills(session, "b", RIGHT);
    wait_for_eq(corner, rail);
});

on_three_desktops!(a_stopped_app_holds_up_no_other_and_catches_up, |session| {
    let deskhand = arranging(session, COLUMNS);
    let [a, _b] = open(session, &deskhand, ["a", "b"]);
    fills(session, "a", LEFT);
    signal(session, "STOP", a.pid());
    session.press("Super-Shift-S");
    sees(session, "b*");
    fills(session, "b", WHOLE);
    session.press("Super-W");
    sees(session, "a*");
    signal(session, "CONT", a.pid());
    fills(session, "a", WHOLE);
});

on_three_desktops!(what_others_do_to_a_window_is_undone_or_followed, |session| {
    let deskhand = arranging(session, "default_layout = 'column'\nrefresh_interval_ms = 100");
    let [a, b] = open(session, &deskhand, ["a", "b"]);
    fills(session, "a", LEFT);
    desktop_does(session, a.id(), "-r ID -e 0,200,200,300,300", "resize set 300 300");
    fills(session, "a", LEFT);
    desktop_does(session, a.id(), "-r ID -b add,maximized_vert,maximized_horz", "floating disable");
    fills(session, "a", LEFT);

    match session.desktop() {
        Desktop::Sway => desktop_does(session, b.id(), "", "move scratchpad"),
        _ => drop(session.run("xdotool", &["windowminimize", &b.id().to_string()])),
    }
    sees(session, "a*");
    fills(session, "a", WHOLE);
    command(&deskhand, "tab.2");
    sees(session, "a b*");
    fills(session, "b", RIGHT);

    command(&deskhand, "workspace.down");
    sees(session, "");
    desktop_does(session, a.id(), "-a ID", "focus");
    sees(session, "a* b");
    command(&deskhand, "workspace.down");
    command(&deskhand, "window.switch query=app-b");
    deskhand.wait_for_state(|state| state.titles() == ["b"]);
    session.press("Enter");
    sees(session, "a b*");
    assert_eq!(picture(&deskhand), "[a b*] ()");
});

on_three_desktops!(a_tile_that_is_dropped_on_another_swaps_with_it, |session| {
    let deskhand = arranging(session, "default_layout = 'column'\nrefresh_interval_ms = 100");
    let [a, _b] = open(session, &deskhand, ["a", "b"]);
    fills(session, "a", LEFT);
    if session.desktop() == Desktop::Sway {
        // A drag starts with the focus, which is followed once all writes have settled.
        desktop_does(session, a.id(), "", "focus");
        wait_for_eq(|| picture(&deskhand), "[a* b] ()");
        desktop_does(session, a.id(), "", "move absolute position 600 60");
    } else {
        let title_bar = (250, titled(session, "a").frame.y + 10);
        session.move_pointer(title_bar);
        session.button_down(Button::Left);
        let mut x = title_bar.0;
        wait_until("the window to follow the pointer", || {
            x = (x + 50).min(900);
            session.move_pointer((x, 300));
            state(&deskhand)["screens"][0]["windows"][0]["frame"][0].as_i64() > Some(600)
        });
        session.button_up(Button::Left);
    }
    fills(session, "a", RIGHT);
    fills(session, "b", LEFT);
});

on_three_desktops!(restless_and_vanishing_windows_disturb_no_other, |session| {
    let deskhand = arranging(session, COLUMNS);
    let [steady] = open(session, &deskhand, ["steady"]);
    let restless = session.open_recorder("restless", "0");
    for round in 0..100 {
        restless.set_title(&format!("title-{round}"));
    }
    wait_for_eq(|| picture(&deskhand), "[steady title-99*] ()");
    for _ in 0..3 {
        let brief = session.open_window("brief", "brief");
        session.press("Super-Shift-A");
        drop(brief);
    }
    drop(restless);
    sees(session, "steady*");
    fills(session, "steady", WHOLE);
    session.type_text("fine");
    wait_for_eq(|| steady.text(), "fine");
});

on_three_desktops!(on_another_of_the_desktops_workspaces_it_pauses, |session| {
    let deskhand = arranging(session, "");
    let _own = open(session, &deskhand, ["a", "b"]);
    let go_to = |workspace: u32| match session.desktop() {
        Desktop::Sway => session.run("swaymsg", &[&format!("workspace {workspace}")]),
        _ => session.run("wmctrl", &["-s", &(workspace - 1).to_string()]),
    };
    go_to(2);
    wait_for_eq(|| state(&deskhand)["screens"][0]["isPaused"].clone(), true);
    let there = session.open_window("there", "there");
    session.press("Super-A");
    wait_for_eq(|| there.text(), "a");
    assert_eq!(command(&deskhand, "tab.left")["outcome"], "noop");
    go_to(1);
    sees(session, "b*");
    wait_for_eq(|| picture(&deskhand), "[a b*] ()");
});

#[test]
fn tiles_keep_clear_of_a_dock_and_follow_the_scale() {
    let session = Session::x11();
    let deskhand = arranging(&session, "");
    let _window = open(&session, &deskhand, ["a"]);
    let dock = session.spawn("tint2", &mut session.command("tint2"));
    let height = titled(&session, "tint2").frame.height;
    fills(&session, "a", Rect { height: WHOLE.height - height, ..WHOLE });
    drop(dock);
    session.set_scale(2.0);
    fills(&session, "a", Rect { x: 112, y: 84, width: 1152, height: 700 });
}

#[test]
fn the_focus_follows_a_pointer_that_has_come_to_rest() {
    let session = Session::x11();
    let deskhand = arranging(&session, "default_layout = 'column'\nfocus_follows_mouse = true");
    let _windows = open(&session, &deskhand, ["a", "b"]);
    session.move_pointer(LEFT.center());
    sees(&session, "a* b");
}

#[test]
fn while_nothing_happens_on_x11_nothing_wakes() {
    let session = Session::x11();
    let deskhand = arranging(&session, "");
    let _windows = open(&session, &deskhand, ["a", "b"]);
    sees(&session, "b*");
    let process = pid(&deskhand);
    wait_until("two seconds without a wake-up", || {
        let before = wake_ups(process);
        std::thread::sleep(std::time::Duration::from_secs(2));
        wake_ups(process) == before
    });
}

#[test]
fn showing_the_desktop_and_going_back_changes_nothing() {
    for desktop in [Desktop::Openbox, Desktop::Xfwm4] {
        let session = &Session::builder(desktop).start();
        let deskhand = arranging(session, "");
        let _windows = open(session, &deskhand, ["a", "b", "c"]);
        command(&deskhand, "tab.move-down");
        sees(session, "c*");
        session.run("wmctrl", &["-k", "on"]);
        wait_until("the pause", || state(&deskhand)["screens"][0]["isPaused"] == true);
        session.run("wmctrl", &["-k", "off"]);
        wait_until("its end", || state(&deskhand)["screens"][0]["isPaused"] == false);
        sees(session, "c*");
        assert_eq!(picture(&deskhand), "(a b) [c*] ()");
    }
}

#[test]
fn sways_workspace_can_be_renamed() {
    let session = &Session::builder(Desktop::Sway).start();
    let deskhand = arranging(session, "");
    let _windows = open(session, &deskhand, ["a", "b"]);
    session.run("swaymsg", &["rename workspace to work"]);
    let _later = open(session, &deskhand, ["c"]);
    command(&deskhand, "tab.1");
    sees(session, "a*");
    assert!(session.run("swaymsg", &["-t", "get_outputs"]).contains("\"work\""));
}
