use deskhand_harness::wake_ups;

use super::*;

on_three_desktops!(
    a_window_with_shadows_takes_each_frame_to_the_pixel_and_is_restored,
    |session| {
        let size = "[[windows.sizes]]\nname = 'Reading Size'\nwidth = '900px'\nheight = '50%'\nposition = 'bottom-right'\noffset = { x = -5 }";
        let deskhand = started(session, &format!("[windows]\ngap = 10\n{size}"));
        let _window = gtk_window(session, "a", "window.set_titlebar(Gtk.HeaderBar(title='a'))");
        if session.desktop() == Desktop::Xfwm4 {
            assert!(
                session.run("xprop", &["-name", "a", "_GTK_FRAME_EXTENTS"]).contains('='),
                "it has no shadows"
            );
        }
        let first = put(session, "a", (100, 120));
        for (id, wanted) in [
            ("window.left-half", rect(10, 10, 625, 780)),
            ("window.maximize", rect(10, 10, 1260, 780)),
            ("window.last-third", rect(858, 10, 412, 780)),
            ("window.bottom-left-quarter", rect(10, 405, 625, 385)),
            ("window.move-right", rect(73, 405, 625, 385)),
            ("window.reasonable-size", rect(262, 166, 756, 468)),
            ("window.make-larger", rect(230, 146, 820, 508)),
            ("window.make-smaller", rect(262, 166, 756, 468)),
            ("window-size.reading-size", rect(365, 400, 900, 390)),
            ("window.restore", first),
        ] {
            assert_eq!(command(&deskhand, id), json!({ "outcome": "ok" }));
            lies_at(session, "a", wanted);
        }
        assert_eq!(command(&deskhand, "window.restore")["outcome"], "noop");
    }
);

on_three_desktops!(
    a_terminal_cycles_against_its_edge_by_key_and_goes_back_to_how_it_was,
    |session| {
        let deskhand = started(
            session,
            "[windows]\ncycle = 'sizes'\n[commands.'window.right-half']\nkey = 'F5'",
        );
        let (_other, terminal) =
            (session.open_window("app-b", "b"), session.open_window("app-a", "a"));
        desktop_does(session, terminal.id(), "-r ID -b add,maximized_vert,maximized_horz", "nop");
        lies_in(session, "a", if is_x11(session) { SCREEN } else { RIGHT });
        let first = frame(session, "a");
        for width in [427, 853, 640] {
            session.press("F5");
            if width == 427 {
                session.press("F5");
            }
            lies_in(session, "a", rect(1280 - width as i32, 0, width, 800));
            wait_for_eq(|| frame(session, "a").x + frame(session, "a").width as i32, 1280);
        }
        command(&deskhand, "window.restore");
        lies_at(session, "a", first);
        match is_x11(session) {
            true => assert!(
                session.run("xprop", &["-name", "a", "_NET_WM_STATE"]).contains("MAXIMIZED_HORZ")
            ),
            false => lies_at(session, "b", LEFT),
        }
        assert_eq!(terminal.text(), "");
    }
);

on_three_desktops!(a_window_that_cannot_take_the_size_keeps_to_the_outer_edges, |session| {
    let deskhand = started(session, "");
    let _fixed = gtk_window(
        session,
        "fixed",
        "window.set_size_request(400, 300); window.set_resizable(False)",
    );
    let Rect { width, height, .. } = frame(session, "fixed");
    // sway does not tell that it has kept its size, and shows it within the frame that was asked for.
    let kept = |wanted, x, y| if is_x11(session) { rect(x, y, width, height) } else { wanted };
    let (spare_x, spare_y) = (1280 - width as i32, 800 - height as i32);
    command(&deskhand, "window.bottom-right-quarter");
    lies_at(session, "fixed", kept(rect(640, 400, 640, 400), spare_x, spare_y));
    command(&deskhand, "window.almost-maximize");
    lies_at(session, "fixed", kept(rect(64, 40, 1152, 720), spare_x / 2, spare_y / 2));

    let _wide = gtk_window(session, "wide", "window.set_size_request(700, 300)");
    command(&deskhand, "window.right-half");
    wait_until("it to be moved in", || (500..600).contains(&frame(session, "wide").x));
    command(&deskhand, "window.last-third");
    wait_until("it to end at the right edge", || {
        let Rect { x, width, height, .. } = frame(session, "wide");
        (700..720).contains(&width) && (x + width as i32, height) == (1280, 800)
    });
});

on_three_desktops!(the_palette_acts_on_the_window_behind_it_and_says_why_it_does_not, |session| {
    let deskhand = started(session, "");
    crate::search(session, &deskhand, "left half");
    session.press("Enter");
    wait_for_notice(&deskhand, "No window has the focus");
    let [a, _b] = ["a", "b"].map(|it| session.open_window(it, it));
    crate::search(session, &deskhand, "top half");
    session.press("Enter");
    lies_in(session, "b", rect(0, 0, 1280, 400));
    sees(session, "a b*");

    let listed = command(&deskhand, "window.list");
    assert_eq!((&listed[1]["title"], &listed[1]["id"]), (&json!("a"), &json!(a.id())));
    signal(session, "STOP", a.pid());
    command(&deskhand, &format!("window.bottom-half window={}", a.id()));
    signal(session, "CONT", a.pid());
    lies_in(session, "a", rect(0, 400, 1280, 400));
    assert!(
        deskhand.run(&["run", "window.center", "window=7777"]).stderr.contains("no window 7777")
    );

    command(&deskhand, "window.toggle-fullscreen");
    wait_for_eq(|| titled(session, "b").rect, SCREEN);
    assert_eq!(command(&deskhand, "window.left-half")["reason"], "The window is fullscreen");
    command(&deskhand, "window.toggle-fullscreen");
    lies_in(session, "b", rect(0, 0, 1280, 400));
    assert_eq!(command(&deskhand, "window.next-display")["reason"], "There is only one display");
});

on_three_desktops!(a_tile_stays_a_tile_on_a_display_of_another_size, 2, |session| {
    shrink_second_monitor(session);
    let deskhand = started(session, "[windows]\ncycle = 'displays'");
    let _window = gtk_window(session, "a", "");
    put(session, "a", (100, 120));
    for (id, wanted) in [
        ("window.right-half", RIGHT),
        ("window.right-half", rect(1280, 0, 512, 768)),
        ("window.right-half", rect(1792, 0, 512, 768)),
        ("window.next-display", RIGHT),
        ("window.almost-maximize", rect(64, 40, 1152, 720)),
        ("window.previous-display", rect(1331, 38, 922, 692)),
    ] {
        command(&deskhand, id);
        lies_at(session, "a", wanted);
        sees(session, "a*");
    }
});

on_three_desktops!(a_panel_keeps_its_strip, |session| {
    let deskhand = started(session, "[windows]\ngap = 8");
    let (_window, mut _dock) = (gtk_window(session, "a", ""), None);
    let free = if is_x11(session) {
        _dock = Some(session.spawn("tint2", &mut session.command("tint2")));
        800 - titled(session, "tint2").frame.height
    } else {
        session.run("swaymsg", &["bar own position bottom; bar own height 30"]);
        770
    };
    wait_until("the window to keep clear of it", || {
        command(&deskhand, "window.left-half");
        frame(session, "a") == rect(8, 8, 628, free - 16)
    });
});

on_three_desktops!(spaces_end_where_the_desktops_do_and_leave_out_the_parking_one, |session| {
    let deskhand = started(session, "[[windows.rooms]]\nname = 'R'\nwindows = [{ app = 'a' }]");
    let windows = ["a", "b", "c"].map(|it| session.open_window(it, it));
    if is_x11(session) {
        session.run("wmctrl", &["-n", "2"]);
    }
    desktop_does(session, windows[2].id(), "-r ID -t 1", "move workspace 2");
    sees(session, "a b*");
    command(&deskhand, "room.r");
    assert_eq!(command(&deskhand, "window.previous-space")["outcome"], "noop");
    command(&deskhand, "window.next-space");
    sees(session, "c*");
    assert_eq!(command(&deskhand, "window.next-space")["outcome"], "noop");
    command(&deskhand, "window.right-half");
    lies_in(session, "c", RIGHT);
    sees(session, "c*");
    command(&deskhand, "window.previous-space");
    sees(session, "a*");
});

#[test]
fn a_preset_takes_keys_by_their_place_and_leaves_those_of_others() {
    let session = &Session::x11();
    session.set_layout("fr");
    let deskhand = started(
        session,
        "[commands.'emoji.search']\nkey = 'Alt-Super-C'\n[commands.'window.center']\nkey = 'Alt-Super-F'",
    );
    let _window = gtk_window(session, "a", "");
    let (first, asking) = (
        frame(session, "a"),
        deskhand.spawn(&["run", "window.apply-keys", "preset=spectacle", "--json"], ""),
    );
    deskhand.wait_for_state(|state| {
        state.dialog.as_deref() == Some("Replace 1 window key?") && state.has_keyboard
    });
    session.press("Enter");
    assert_eq!(
        asking.wait().json::<serde_json::Value>(),
        json!({ "applied": 14, "skipped": ["Alt-Super-C"] })
    );
    let written = config_text(&deskhand);
    assert!(written.contains("Alt-Super-W") && !written.contains("window.center"), "{written}");
    deskhand.run(&["check"]).success();
    session.press("Alt-Super-Left");
    lies_at(session, "a", LEFT);
    session.press("Alt-Super-W");
    lies_at(session, "a", first);
}

#[test]
fn after_a_command_no_window_wakes_the_daemon() {
    let session = &Session::x11();
    let (deskhand, window) = (started(session, ""), session.open_window("a", "a"));
    command(&deskhand, "window.left-half");
    let (daemon, id) = (pid(&deskhand), window.id().to_string());
    wait_until("twenty new titles to pass unheard", || {
        let before = wake_ups(daemon);
        (0..20).for_each(|nth| {
            drop(session.run("xdotool", &["set_window", "--name", &nth.to_string(), &id]))
        });
        wake_ups(daemon) == before
    });
}
