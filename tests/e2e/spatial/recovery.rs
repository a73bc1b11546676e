use super::*;

/// With `a` and `b` parked, and `c` in view.
fn with_parked_windows(session: &Session) -> (Deskhand<'_>, [TestWindow<'_>; 3]) {
    let deskhand = arranging(session, "default_layout = 'column'");
    let windows = open(session, &deskhand, ["a", "b", "c"]);
    command(&deskhand, "tab.move-down");
    command(&deskhand, "workspace.up");
    fills(session, "b", RIGHT);
    command(&deskhand, "workspace.down");
    sees(session, "c*");
    (deskhand, windows)
}

/// What spatial mode changes about the desktop itself.
fn traces(session: &Session) -> String {
    match session.desktop() {
        Desktop::Sway => {
            let tree = session.run("swaymsg", &["-t", "get_tree"]);
            ["floating_con", "deskhand"].into_iter().filter(|trace| tree.contains(trace)).collect()
        }
        _ => session
            .run("xprop", &["-root", "_NET_NUMBER_OF_DESKTOPS", "_DESKHAND_PARKING"])
            .replace("no such atom on any window", "not found"),
    }
}

#[track_caller]
fn all_are_back(session: &Session, as_before: &str) {
    wait_for_eq(|| session.windows().iter().filter(|window| window.visible).count(), 3);
    wait_for_eq(|| traces(session), as_before);
    if session.desktop() != Desktop::Sway {
        fills(session, "b", RIGHT);
    }
}

fn watchdog(daemon: u32) -> u32 {
    let children = std::fs::read_to_string(format!("/proc/{daemon}/task/{daemon}/children"))
        .unwrap_or_default();
    let is_it = |it: &&str| {
        std::fs::read_to_string(format!("/proc/{it}/comm")).is_ok_and(|it| it == "dh-watchdog\n")
    };
    children.split_whitespace().find(is_it).and_then(|it| it.parse().ok()).expect("a watchdog")
}

on_three_desktops!(however_it_ends_every_window_comes_back_and_no_trace_stays, |session| {
    let before = traces(session);
    let (deskhand, _windows) = with_parked_windows(session);
    let ends: [&dyn Fn(); 6] = [
        &|| deskhand.quit(),
        &|| (signal(session, "TERM", pid(&deskhand)), deskhand.wait_for_exit()).0,
        &|| (signal(session, "INT", pid(&deskhand)), deskhand.wait_for_exit()).0,
        &|| deskhand.kill(),
        &|| {
            signal(session, "KILL", watchdog(pid(&deskhand)));
            deskhand.kill();
            sees(session, "c*");
            assert!(deskhand.run(&["recover"]).success().contains("windows are back"));
        },
        &|| {
            signal(session, "KILL", watchdog(pid(&deskhand)));
            deskhand.kill();
            deskhand.write_config("");
            deskhand.start();
        },
    ];
    for (number, end) in (1..).zip(ends) {
        eprintln!("end {number}");
        end();
        all_are_back(session, &before);
        if number < ends.len() {
            deskhand.start();
            wait_for_eq(|| picture(&deskhand), "(a b) [c*] ()");
            sees(session, "c*");
        }
    }
});

on_three_desktops!(switching_off_gives_the_windows_back_and_leaves_a_minimized_one_so, |session| {
    let before = traces(session);
    let (deskhand, [_a, _b, c]) = with_parked_windows(session);
    assert_eq!(command(&deskhand, "spatial.toggle")["enabled"], false);
    all_are_back(session, &before);
    assert!(deskhand.run(&["run", "tab.left"]).stderr.contains("is off"));
    command(&deskhand, "spatial.toggle");
    sees(session, "c*");
    match session.desktop() {
        Desktop::Sway => desktop_does(session, c.id(), "", "move scratchpad"),
        _ => drop(session.run("xdotool", &["windowminimize", &c.id().to_string()])),
    }
    sees(session, "");
    assert!(deskhand.run(&["recover"]).success().contains("Spatial mode is off"));
    wait_for_eq(
        || session.windows().iter().map(|it| it.visible == (it.title != "c")).collect::<Vec<_>>(),
        [true; 3],
    );
});

on_three_desktops!(a_daemon_that_hangs_loses_its_windows_to_the_watchdog, |session| {
    let before = traces(session);
    let (deskhand, _windows) = with_parked_windows(session);
    let process = pid(&deskhand);
    signal(session, "STOP", process);
    session.press("Super-Z");
    all_are_back(session, &before);
    signal(session, "CONT", process);
    sees(session, "c*");
});

on_three_desktops!(nothing_is_written_while_the_screen_is_locked, |session| {
    let deskhand = arranging(session, "default_layout = 'column'");
    let [_a, b] = open(session, &deskhand, ["a", "b"]);
    fills(session, "a", LEFT);
    let locker: &[_] =
        if session.desktop() == Desktop::Sway { &["swaylock"] } else { &["i3lock", "--nofork"] };
    let locker = session.spawn("locker", session.command(locker[0]).args(&locker[1..]));
    wait_for_eq(|| state(&deskhand)["locked"].clone(), true);
    drop(b);
    wait_until("the window to close", || session.windows().len() == 1);
    assert_eq!(command(&deskhand, "workspace.down")["reason"], "The screen is locked");
    fills(session, "a", LEFT);
    drop(locker);
    fills(session, "a", WHOLE);
});

on_three_desktops!(a_tab_without_its_window_waits_and_starts_its_app, |session| {
    let app = session.install_app("app-a", "A");
    let deskhand = arranging(session, "");
    let [a, _b] = open(session, &deskhand, ["a", "b"]);
    deskhand.quit();
    drop(a);
    wait_until("the window to close", || session.windows().len() == 1);
    deskhand.start();
    assert_eq!(picture(&deskhand), "[b* ?] ()");
    command(&deskhand, "tab.1");
    app.wait_for_launch();
    let _again = open(session, &deskhand, ["a"]);
    assert_eq!(picture(&deskhand), "[a* b] ()");
});

#[test]
fn a_damaged_state_file_is_set_aside_and_without_a_record_nothing_is_parked() {
    let session = Session::x11();
    let deskhand = arranging(&session, "");
    let (_first, folder) = (open(&session, &deskhand, ["a"]), deskhand.dir("XDG_STATE_HOME"));
    deskhand.quit();
    session.write(folder.join("spatial.json"), "{\"version\": 1, \"data\": {\"rows\": [{");
    deskhand.start();
    assert_eq!(picture(&deskhand), "[a*] ()");
    assert!(
        folder
            .read_dir()
            .unwrap()
            .flatten()
            .any(|it| it.file_name().to_string_lossy().starts_with("spatial.damaged"))
    );

    session.run("chmod", &["500", folder.to_str().unwrap()]);
    let _second = open(&session, &deskhand, ["b"]);
    command(&deskhand, "workspace.down");
    sees(&session, "b");
    assert!(state(&deskhand)["problems"][0].as_str().unwrap().contains("stay where they are"));
}

#[test]
fn rows_outlast_a_restart_of_the_window_manager_and_the_loss_of_a_desktop() {
    let session = Session::x11();
    let (deskhand, _windows) = with_parked_windows(&session);
    let desktops = || {
        session
            .run("xprop", &["-root", "_NET_NUMBER_OF_DESKTOPS"])
            .split(' ')
            .next_back()
            .map(|it| it.trim().to_owned())
    };
    session.run("wmctrl", &["-n", "2"]);
    wait_for_eq(desktops, Some("3".into()));
    let manager = || {
        session.run("xprop", &["-root", "_NET_SUPPORTING_WM_CHECK", "_NET_CLIENT_LIST_STACKING"])
    };
    let marker = session.spawn(
        "xprop",
        session.command("xprop").args(["-root", "-spy", "_NET_SUPPORTING_WM_CHECK"]),
    );
    wait_until("the spy", || !marker.stdout().is_empty());
    session.run("openbox", &["--restart"]);
    wait_until("the restart", || {
        marker.stdout().lines().count() > 1 && manager().matches("0x").count() == 4
    });
    wait_for_eq(|| picture(&deskhand), "(a b) [c*] ()");
    session.press("Super-W");
    sees(&session, "a b*");
    deskhand.quit();
    assert_eq!(session.windows().iter().filter(|window| window.visible).count(), 3);
}

#[test]
fn where_no_desktop_can_be_added_windows_are_iconified() {
    let session = Session::start(Desktop::Jwm);
    let deskhand = arranging(&session, "");
    assert!(traces(&session).contains("4294967295"));
    let _windows = open(&session, &deskhand, ["a", "b"]);
    let in_view = || {
        session.windows().into_iter().filter(|it| it.visible).map(|it| it.title).collect::<String>()
    };
    wait_for_eq(in_view, "b");
    command(&deskhand, "tab.left");
    wait_for_eq(in_view, "a");
    deskhand.kill();
    wait_for_eq(|| in_view().len(), 2);
}

#[test]
fn without_a_window_manager_it_says_so_and_stays_off() {
    let session = Session::start(Desktop::BareX11);
    let deskhand = crate::started(&session, "");
    let refusal = deskhand.run(&["run", "spatial.toggle"]);
    assert!(refusal.code == Some(1) && refusal.stderr.contains("No window manager"), "{refusal:?}");
    assert!(deskhand.run(&["run", "spatial.state"]).stderr.contains("is off"));
}

#[test]
fn a_desktop_that_the_user_adds_meanwhile_stays_with_its_window() {
    let session = &Session::builder(Desktop::Openbox).start();
    let (deskhand, [_a, _b, c]) = with_parked_windows(session);
    session.run("wmctrl", &["-n", "6"]);
    desktop_does(session, c.id(), "-r ID -t 5", "");
    wait_for_eq(|| picture(&deskhand).contains('c'), false);
    deskhand.quit();
    assert_eq!(session.run("wmctrl", &["-d"]).lines().count(), 5);
    assert!(session.run("xprop", &["-id", &c.id().to_string(), "_NET_WM_DESKTOP"]).contains("= 4"));
}

#[test]
fn a_window_that_opened_meanwhile_gets_sways_border_back() {
    let session = &Session::builder(Desktop::Sway).start();
    session.run("swaymsg", &["default_border pixel 3"]);
    let (deskhand, _windows) = with_parked_windows(session);
    deskhand.quit();
    let borders = || Vec::from_iter(session.windows().iter().map(|it| it.rect.x - it.frame.x));
    wait_for_eq(borders, [3; 3]);
}
