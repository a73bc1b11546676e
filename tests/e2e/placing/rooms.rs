use super::*;

const ROOMS: &str = "[[windows.rooms]]
name = 'Thesis'
windows = [{ app = 'term', title = 'Draft chapter' }, { app = 'app-b' }]
[[windows.rooms]]
name = 'Mail'
windows = [{ app = 'term', title = 'inbox' }]";

const MAIN: Rect = rect(0, 0, 768, 800);
const SIDE: Rect = rect(768, 0, 512, 800);

fn desktops(session: &Session) -> usize {
    match is_x11(session) {
        true => session.run("wmctrl", &["-d"]).lines().count(),
        false => session.run("swaymsg", &["-t", "get_workspaces"]).matches("\"num\"").count(),
    }
}

on_three_desktops!(every_way_out_brings_every_window_back_to_its_frame, |session| {
    let deskhand = started(session, ROOMS);
    // On sway the first three stay tiles.
    let windows = [("term", "inbox"), ("term", "draft chapter 2"), ("other", "c"), ("other", "d")]
        .map(|(app, it)| session.open_window(app, it));
    let _b = gtk_window(session, "b", "window.set_titlebar(Gtk.HeaderBar(title='b'))");
    put(session, "b", (200, 150));
    put(session, "d", (600, 300));
    desktop_does(session, windows[0].id(), "-r ID -b add,maximized_vert,maximized_horz", "nop");
    wait_until("the windows to settle", || {
        frame(session, "inbox").height > 700 && (is_x11(session) || frame(session, "c").width > 420)
    });
    let (before, count) = (frames(session), desktops(session));

    let ways_out: [&dyn Fn(); 6] = [
        &|| drop(command(&deskhand, "room.leave")),
        &|| deskhand.quit(),
        &|| drop(deskhand.write_config(&crate::config("[windows]\nenabled = false"))),
        &|| signal(session, "KILL", pid(&deskhand)),
        &|| drop(deskhand.run(&["recover"]).success()),
        // With the watchdog too, so that it is left to the next start.
        &|| {
            let daemon = pid(&deskhand);
            signal(session, "STOP", daemon);
            session
                .run("pgrep", &["-P", &daemon.to_string()])
                .lines()
                .for_each(|it| signal(session, "KILL", it.parse().expect("a process")));
            deskhand.kill();
            sees(session, "b draft chapter 2*");
            deskhand.start();
        },
    ];
    for (nth, leave) in ways_out.iter().enumerate() {
        println!("way {nth}");
        deskhand.write_config(&crate::config(ROOMS));
        if deskhand.status().is_none() {
            deskhand.start();
        }
        wait_until("the room", || deskhand.run(&["run", "room.mail"]).code == Some(0));
        sees(session, "inbox*");
        lies_in(session, "inbox", SCREEN);
        assert_eq!(
            command(&deskhand, "room.thesis"),
            json!({ "placed": 2, "missing": [], "fits": true })
        );
        sees(session, "b draft chapter 2*");
        lies_in(session, "draft chapter 2", MAIN);
        lies_at(session, "b", SIDE);
        leave();
        wait_for_eq(|| frames(session), before.clone());
        wait_for_eq(|| desktops(session), count);
        let records = || {
            deskhand
                .dir("XDG_STATE_HOME")
                .read_dir()
                .expect("the state folder")
                .flatten()
                .any(|it| it.file_name().to_string_lossy().starts_with("parked"))
        };
        wait_until("the record to go", || !records());
    }
});

on_three_desktops!(a_room_starts_fetches_and_names_its_members_and_lends_out_the_rest, |session| {
    install_terminal(session, "new");
    let rooms = "[[windows.rooms]]
        name = 'All'
        layout = 'columns'
        windows = [{ app = 'app-new' }, { app = 'gone' }, { app = 'far' }, { app = 'small' }]
        [[windows.rooms]]
        name = 'None'
        windows = [{ app = 'gone' }]";
    let deskhand = started(session, rooms);
    let [_other, far, small] = ["other", "far", "small"].map(|it| session.open_window(it, it));
    let own = put(session, "other", (300, 200));
    desktop_does(session, far.id(), "-r ID -t 1", "move workspace 2");
    match is_x11(session) {
        true => drop(session.run("xdotool", &["windowminimize", &small.id().to_string()])),
        false => desktop_does(session, small.id(), "", "move scratchpad"),
    }
    sees(session, "other*");
    assert!(deskhand.run(&["run", "room.none"]).stderr.contains("None: gone is not installed"));
    sees(session, "other*");

    assert_eq!(command(&deskhand, "room.all")["missing"], json!(["gone is not installed"]));
    sees(session, "far new* small");
    for (title, x, width) in [("new", 0, 427), ("far", 427, 426), ("small", 853, 427)] {
        lies_in(session, title, rect(x, 0, width, 800));
    }
    command(&deskhand, "window.switch query=other");
    deskhand.wait_for_state(|state| state.titles() == ["other"] && state.has_keyboard);
    session.press("Enter");
    sees(session, "far new other* small");
    lies_at(session, "other", own);
    command(&deskhand, "room.leave");
    sees(session, "new other*");
    assert_eq!(command(&deskhand, "room.leave")["reason"], "You are in no room");
});

on_three_desktops!(a_room_makes_way_for_a_window_that_will_not_shrink, |session| {
    let deskhand = started(
        session,
        "[[windows.rooms]]\nname = 'R'\nlayout = 'focus'\nwindows = [{ app = 'app-a' }, { app = 'app-wide' }]",
    );
    let _windows = [
        gtk_window(session, "a", ""),
        gtk_window(session, "wide", "window.set_size_request(700, 300)"),
    ];
    put(session, "a", (10, 10));
    desktop_does(
        session,
        titled(session, "wide").id,
        "-r ID -e 0,-1,-1,800,400",
        "floating enable, resize set 800 400",
    );
    command(&deskhand, "room.r");
    wait_until("the two to share the screen", || {
        let (main, side) = (frame(session, "a"), frame(session, "wide"));
        (700..720).contains(&side.width)
            && main == rect(0, 0, 1280 - side.width, 800)
            && side.x == main.width as i32
    });
});

on_three_desktops!(a_room_is_picked_previewed_stepped_through_and_remembered, |session| {
    let deskhand = started(session, "theme = 'dark'");
    let _windows = ["a", "b", "c"].map(|it| gtk_window(session, it, ""));
    command(&deskhand, "room.create name=Focus");
    deskhand.wait_for_state(|state| state.titles() == ["c", "b", "a"] && state.has_keyboard);
    for key in ["Down", "Enter", "Down", "Enter", "Ctrl-Enter"] {
        session.press(key);
    }
    sees(session, "a b*");
    lies_at(session, "b", MAIN);

    // Below the palette, between the cards and on the main one.
    let is_split_at = |x: i32| {
        let shot = session.screenshot();
        let (between, main) = (shot.pixel(x, 720), shot.pixel(x - 60, 720));
        between.iter().all(|it| *it < 50) && main[2] > main[0] + 20 && main[2] < 120
    };
    assert_eq!(open_screen(&deskhand, "room.switch").titles(), ["Focus"]);
    wait_until("the preview", || is_split_at(768));
    session.press("Tab");
    wait_until("the next layout", || is_split_at(640));
    session.press("Enter");
    lies_at(session, "b", LEFT);
    wait_until("the preview to go", || !is_split_at(640));

    command(&deskhand, "window.top-half");
    command(&deskhand, &format!("window.bottom-half window={}", titled(session, "a").id));
    assert_eq!(command(&deskhand, "room.remember")["layout"], "custom");
    deskhand.restart();
    sees(session, "a b* c");
    command(&deskhand, "room.focus");
    lies_at(session, "a", rect(0, 400, 1280, 400));

    open_screen(&deskhand, "room.switch");
    session.press("Ctrl-D");
    deskhand.wait_for_state(|state| state.dialog.is_some());
    session.press("Enter");
    deskhand.wait_for_state(|state| state.rows.is_empty());
    assert!(!config_text(&deskhand).contains("rooms"));
});

on_three_desktops!(a_room_comes_to_the_display_in_use_and_clears_the_other, 2, |session| {
    shrink_second_monitor(session);
    let deskhand = started(session, "[[windows.rooms]]\nname = 'R'\nwindows = [{ app = 'app-a' }]");
    let _windows = ["a", "b", "c"].map(|it| gtk_window(session, it, ""));
    for (title, corner) in [("a", (100, 100)), ("b", (600, 300)), ("c", (1500, 200))] {
        put(session, title, corner);
    }
    let before = frames(session);
    match is_x11(session) {
        true => session.move_pointer((1400, 20)),
        false => drop(session.run("swaymsg", &["focus output X11-2"])),
    }
    command(&deskhand, "room.r");
    sees(session, "a*");
    lies_at(session, "a", rect(1280, 0, 1024, 768));
    command(&deskhand, "room.leave");
    wait_for_eq(|| frames(session), before);
});

#[test]
fn on_sway_a_crash_on_another_workspace_loses_no_tile_and_guests_float() {
    let session = &Session::sway();
    let deskhand = started(session, ROOMS);
    let _windows =
        [("term", "inbox"), ("other", "c")].map(|(app, it)| session.open_window(app, it));
    let before = frames(session);
    command(&deskhand, "room.mail");
    let guest = session.open_window("other", "guest");
    lies_at(session, "guest", rect(256, 160, 768, 480));
    drop(guest);
    desktop_does(session, titled(session, "c").id, "", "focus");
    lies_at(session, "c", rect(256, 160, 768, 480));
    command(&deskhand, "room.mail");
    sees(session, "inbox*");

    session.run("swaymsg", &["workspace 2"]);
    signal(session, "KILL", pid(&deskhand));
    wait_until("the parking workspace to go", || {
        !session.run("swaymsg", &["-t", "get_workspaces"]).contains("parked")
    });
    sees(session, "");
    session.run("swaymsg", &["workspace 1"]);
    wait_for_eq(|| frames(session), before);
}
