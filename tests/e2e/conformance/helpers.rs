//! The KWin script and the Shell extension: installing them, and doing without.

use super::*;

const EXTENSION: &str = "helper@deskhand-dev";

/// The lines of `deskhand doctor` that tell of a fault, with their fixes.
fn faults(deskhand: &Deskhand) -> String {
    let lines = deskhand.run(&["doctor"]).stdout;
    Vec::from_iter(lines.lines().filter(|it| !it.starts_with('✓'))).join("\n")
}

fn switch_extension(session: &Session, how: &str) {
    session.evaluate(&format!("Main.extensionManager.{how}Extension('{EXTENSION}')"));
}

on_desktops!(doctor_asks_for_the_helper_and_setup_brings_it_to_a_running_daemon, 1, [kwin: Kwin, gnome: Gnome], |session| {
    let deskhand = crate::deskhand(session);
    deskhand.write_config(&format!("palette.hotkey = '{HOTKEY}'"));
    let _window = session.open_recorder("editor", "Editor");
    deskhand.start();
    assert!(deskhand.run(&["query", "6*7"]).success().contains("42"));
    let asks = |subject: &str| faults(&deskhand).split('✗').any(|it| it.contains(subject) && it.contains("deskhand setup desktop"));
    let helper = if session.desktop() == Desktop::Kwin { "KWin script" } else { "Shell extension" };
    assert!(asks(helper) && asks("Pasting"), "{}", faults(&deskhand));
    assert!(deskhand.run(&["run", "window.left-half"]).stderr.contains("deskhand setup desktop"));
    if session.desktop() == Desktop::Gnome {
        assert!(deskhand.run(&[]).stderr.contains("deskhand setup desktop"));
    }

    let files = || session.run("find", &[".local/share", "-type", "f", "-path", "*deskhand-dev*", "!", "-path", "*/deskhand-dev/*"]);
    assert_eq!(deskhand.run_with_input(&["setup", "desktop"], "n\n").code, Some(1));
    assert_eq!(files(), "");
    deskhand.set_up();
    wait_until("the helper", || !asks(helper) && !asks("Pasting"));
    wait_until("the key", || deskhand.status().is_some_and(|it| it["hotkey"] == HOTKEY));
    open_palette(session, &deskhand);
    assert_eq!(command(&deskhand, "window.list")[0]["title"], "Editor");

    assert_ne!(files(), "");
    deskhand.run(&["setup", "--undo", "--yes"]).success();
    assert_eq!(files(), "");
    assert!(!session.run("sh", &["-c", "cat .config/glib-2.0/settings/keyfile || true"]).contains(EXTENSION));
});

on_desktops!(switching_the_extension_off_loses_no_window_and_no_key, 1, [gnome: Gnome], |session| {
    let deskhand = started(session, "[spatial]\nenabled = true\ncategory_order = []");
    let (_a, b) = (session.open_recorder("a", "a"), session.open_recorder("b", "b"));
    sees(session, "b*");
    open_palette(session, &deskhand);
    switch_extension(session, "disable");
    wait_for_eq(|| session.windows().iter().filter(|it| it.visible).count(), 2);
    deskhand.wait_for_state(|state| !state.visible);
    session.evaluate("global.display.list_all_windows().find((it) => it.title === 'b').activate(0)");
    wait_until("the key to reach the window", || {
        session.press(HOTKEY);
        b.take().contains("+P")
    });
    assert!(faults(&deskhand).contains("switch it on in Extensions"));

    switch_extension(session, "enable");
    sees(session, "b*");
    wait_until("the tab bar", || session.screenshot().pixel(900, work_area(session).y + 10)[0] > 20);
    open_palette(session, &deskhand);
});

on_desktops!(the_extension_answers_no_other_program, 1, [gnome: Gnome], |session| {
    let (deskhand, _window) = (started(session, ""), session.open_recorder("editor", "Private"));
    let ask = r#"import os, socket
link = socket.socket(socket.AF_UNIX)
link.connect(os.environ['XDG_RUNTIME_DIR'] + '/deskhand-dev-shell/wayland-0')
link.sendall(b'{"n": 1, "orders": [{"is": "report"}]}\n')
print(link.makefile().readline())"#;
    let answer: serde_json::Value = serde_json::from_str(&session.run("python3", &["-c", ask])).expect("JSON");
    assert!(answer["result"].is_null() && answer["error"].is_string(), "{answer}");
    assert_eq!(command(&deskhand, "window.list")[0]["title"], "Private");

    let file = session.dir("XDG_DATA_HOME").join(format!("gnome-shell/extensions/{EXTENSION}/extension.js"));
    session.write(file, "// An older one.");
    assert!(faults(&deskhand).contains("the extension of another Deskhand"));
    session.run("gsettings", &["set", "org.gnome.shell", "disable-user-extensions", "true"]);
    assert!(faults(&deskhand).contains("disable-user-extensions false"));
});

on_desktops!(a_lock_screen_shows_and_types_nothing_and_parked_windows_stay_parked, 1, [gnome: Gnome], |session| {
    let deskhand = started(session, "[spatial]\nenabled = true\ncategory_order = []");
    let _windows = (session.open_recorder("a", "a"), session.open_recorder("b", "b"));
    sees(session, "b*");
    session.evaluate("Main.sessionMode.pushMode('unlock-dialog')");
    deskhand.run(&["run", "palette.toggle"]);
    deskhand.wait_for_state(|state| !state.visible);
    wait_until("the bars to go", || session.screenshot().pixel(900, work_area(session).y + 10)[0] < 20);
    session.evaluate("Main.sessionMode.popMode('unlock-dialog')");
    sees(session, "b*");
    open_palette(session, &deskhand);
});

on_desktops!(kwin_is_left_with_no_script_key_or_desktop_of_ours, 1, [kwin: Kwin], |session| {
    let deskhand = started(session, "[spatial]\nenabled = true\ncategory_order = []");
    let _windows = (session.open_recorder("a", "a"), session.open_recorder("b", "b"));
    let traces = || {
        let names = |component: &str| {
            let call = format!("gdbus call -e -d org.kde.kglobalaccel -o /component/{component} -m org.kde.kglobalaccel.Component.shortcutNames || true");
            session.run("sh", &["-c", &call]).matches("deskhand-dev@").count()
        };
        (names("kwin"), names("deskhand_dev").min(1), session.evaluate("return workspace.desktops"))
    };
    let shows_desktop = || {
        let call = "gdbus call -e -d org.kde.kglobalaccel -o /kglobalaccel -m org.kde.KGlobalAccel.action";
        // Meta+D, as Qt numbers it.
        session.run("sh", &["-c", &format!("{call} {}", 0x1000_0044)]).starts_with("(['kwin', 'Show Desktop'")
    };
    let ends: [&dyn Fn(); 2] = [&|| deskhand.quit(), &|| deskhand.kill()];
    for end in ends {
        sees(session, "b*");
        assert_eq!(traces(), (1, 1, 2.into()));
        assert!(!shows_desktop());
        end();
        wait_until("KWin to have its key again", shows_desktop);
        wait_for_eq(traces, (0, 0, 1.into()));
        deskhand.start();
    }
});
