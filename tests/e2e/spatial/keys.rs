use super::*;

on_three_desktops!(keys_move_through_tabs_and_rows_and_typing_follows, |session| {
    let deskhand = arranging(session, "");
    let [a, b, c] = open(session, &deskhand, ["a", "b", "c"]);
    sees(session, "c*");
    fills(session, "c", WHOLE);
    // Openbox has Super-D for itself, and xfwm4 Super-Tab.
    for (key, titles) in [("Super-D", "a*"), ("Super-D", "b*"), ("Super-Shift-A", "a b*")] {
        session.press(key);
        sees(session, titles);
    }
    fills(session, "b", LEFT);
    fills(session, "a", RIGHT);
    session.press("Super-Shift-S");
    sees(session, "b*");
    fills(session, "b", WHOLE);
    session.type_text("one");
    session.press("Super-S");
    sees(session, "");
    session.type_text("lost");
    session.press("Super-1");
    sees(session, "a* c");
    session.type_text("two");
    wait_for_eq(|| [a.text(), b.text(), c.text()], ["two", "one", ""]);
    session.press("Super-Q");
    sees(session, "c*");
    assert_eq!(picture(&deskhand), "[c*] (b) ()");
});

on_three_desktops!(a_burst_of_keys_ends_where_it_should, |session| {
    let deskhand = arranging(session, "");
    let _windows = open(session, &deskhand, ["a", "b", "c"]);
    session.play(&format!("+LWin {}-LWin", "D S W ".repeat(20)));
    wait_for_eq(|| picture(&deskhand), "[a b* c] ()");
    sees(session, "b*");
    fills(session, "b", WHOLE);
});

on_three_desktops!(keys_go_by_their_place_and_can_be_rebound, |session| {
    let keys = "keybinding_preset = 'ctrl-alt'\n[spatial.keys]\nCtrl-Alt-Q = ''\nSuper-F = 'layout.set id=grid'";
    let deskhand = arranging(session, keys);
    let [_a, b] = open(session, &deskhand, ["a", "b"]);
    session.set_layout("fr");
    // Where a US keyboard has A, F and Q. Openbox and xfwm4 both have Ctrl-Alt-Right.
    for (modifiers, key, titles) in
        [("+LCtrl +LAlt", "A", "a*"), ("+LCtrl +LAlt", "Right", "b*"), ("+LWin", "F", "a b*")]
    {
        session.play(modifiers);
        // A contested key is won back as its modifiers go down, which takes less time than a hand.
        deskhand.state();
        session.play(&format!("{key} {}", modifiers.replace('+', "-")));
        sees(session, titles);
    }
    session.play("+LCtrl +LAlt Q -LAlt -LCtrl");
    wait_until("the freed key to reach the window", || !b.text().is_empty());
});

on_three_desktops!(the_overview_searches_and_a_held_prefix_steps, |session| {
    let app = session.install_app("notes", "Notes");
    let deskhand = arranging(session, "");
    let _windows = open(session, &deskhand, ["apple", "berry", "cherry"]);
    // xfwm4 grabs this key anew a while after the keymap changes. It is won back as Super goes down,
    // so Tab has to come a moment later, as from a hand.
    let open_overview = || {
        session.key_down("Super_L");
        state(&deskhand);
        session.press("Tab");
    };
    sees(session, "cherry*");
    open_overview();
    session.key_up("Super_L");
    deskhand.wait_for_state(|state| state.titles() == ["cherry", "berry", "apple"]);
    session.type_text("appl\n");
    sees(session, "apple*");

    open_overview();
    deskhand.wait_for_state(|state| state.visible);
    (0..2).for_each(|_| session.press("Tab"));
    deskhand.wait_for_state(|state| state.selected.as_ref() == Some(&state.rows[2].id));
    session.key_up("Super_L");
    sees(session, "berry*");

    open_overview();
    session.key_up("Super_L");
    deskhand.wait_for_state(|state| state.visible);
    session.type_text("note\n");
    app.wait_for_launch();
});

on_three_desktops!(a_tap_of_the_app_switcher_goes_to_the_apps_last_window, |session| {
    let deskhand = arranging(session, "");
    let _own = ["one", "two"].map(|title| (session.open_window("same", title), state(&deskhand)));
    let _other = open(session, &deskhand, ["other"]);
    command(&deskhand, "tab.2");
    for titles in ["one*", "two*"] {
        session.press("Super-grave");
        sees(session, titles);
    }
});

#[test]
fn the_desktops_own_key_is_taken_for_as_long_as_the_mode_is_on() {
    let bind = |desktop, key| Session::builder(desktop).bind(key, "marker").start();
    for session in [
        bind(Desktop::Openbox, "W-a"),
        bind(Desktop::Sway, "Mod4+a"),
        bind(Desktop::Sway, "--to-code Mod4+a"),
    ] {
        let (marker, deskhand) = (session.install_recorder("marker"), arranging(&session, ""));
        let _windows = open(&session, &deskhand, ["a", "b"]);
        let doctor = deskhand.run(&["doctor"]).success();
        assert!(
            doctor
                .lines()
                .any(|it| it.contains("taken from the desktop") && it.contains("Super-A")),
            "{doctor}"
        );
        // Both bind their keys anew.
        match session.desktop() {
            Desktop::Sway => session.run("swaymsg", &["reload"]),
            _ => session.run("openbox", &["--reconfigure"]),
        };
        wait_until("the key to be ours again", || {
            session.key_down("Super_L");
            state(&deskhand);
            session.press("A");
            session.key_up("Super_L");
            picture(&deskhand) == "[a* b] ()"
        });
        sees(&session, "a*");
        let before = marker.launches().len();
        command(&deskhand, "spatial.toggle");
        session.press("Super-A");
        wait_for_eq(|| marker.launches().len(), before + 1);
    }
}

#[test]
fn a_spare_palette_key_gives_way_but_a_chosen_one_does_not() {
    let session = Session::x11();
    let deskhand = deskhand(&session);
    deskhand.write_config("");
    deskhand.start();
    let hotkey = || deskhand.status().unwrap()["hotkey"].clone();
    assert_eq!(hotkey(), "Super-Space");
    assert_eq!(command(&deskhand, "spatial.toggle")["enabled"], true);
    assert_eq!(hotkey(), "Ctrl-Alt-Space");
    session.press("Super-Space");
    wait_for_eq(|| state(&deskhand)["screens"][0]["workspaces"][0]["layout"].clone(), "split");

    deskhand.write_config("palette.hotkey = 'Super-Space'\nspatial.enabled = true");
    wait_until("the problem", || {
        state(&deskhand)["problems"].to_string().contains("`layout.next` has no key")
    });
    session.press("Super-Space");
    deskhand.wait_for_state(|state| state.visible);
}

#[test]
fn its_keys_work_behind_the_key_engine() {
    let session = Session::x11();
    let deskhand = arranging(&session, "[keys]\nreplace = { CapsLock = 'LWin' }");
    let _windows = open(&session, &deskhand, ["a", "b"]);
    wait_until("the grab", || session.is_keyboard_grabbed());
    session.play("+CapsLock A -CapsLock");
    sees(&session, "a*");
    wait_for_eq(|| session.keys_down(), [""; 0]);
}
