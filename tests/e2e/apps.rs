//! Desktop entries: which are listed, and how they start.

use deskhand_harness::{Session, on_both_desktops, wait_for_eq, wait_until};

use crate::*;

fn entry(name: &str, more: &str) -> String {
    format!("[Desktop Entry]\nType=Application\nName={name}\nExec=true\n{more}\n")
}

on_both_desktops!(an_app_starts_with_exactly_its_arguments_folder_and_environment, |session| {
    let (program, folder) = (session.install_recorder("my app"), session.create_dir("my work"));
    let exec =
        format!(r#"Exec="{}" "" "two words" "\\$HOME;" 100%% %U %c"#, program.program().display());
    session.install_app_with("quoted", "Quoted", &format!("{exec}\nPath={}", folder.display()));
    let deskhand = deskhand(session);
    deskhand.write_config(&config(""));
    deskhand.start_with_env(&[("DESKHAND_LOG", "debug"), ("INVOCATION_ID", "1"), ("KEPT", "yes")]);

    session.burst_after(HOTKEY, "quoted\n");
    let launch = program.wait_for_launch();
    assert_eq!(launch.arguments, ["", "two words", "$HOME;", "100%", "Quoted"]);
    assert_eq!(launch.cwd, folder);
    assert_eq!(launch.env["KEPT"], "yes");
    assert!(!launch.env["XDG_ACTIVATION_TOKEN"].is_empty());
    assert!(!launch.env.contains_key("DESKHAND_LOG") && !launch.env.contains_key("INVOCATION_ID"));
    assert!(!deskhand.log().contains("quoted\""), "what is typed must not be logged");
});

#[test]
fn the_menu_follows_the_rules_of_desktop_entries() {
    let session = Session::x11();
    let system = session.dir("XDG_DATA_DIRS").join("applications");
    let user = session.dir("XDG_DATA_HOME").join("applications");
    let flatpak = session.dir("XDG_DATA_HOME").join("flatpak/exports/share/applications");
    for (folder, file, name, more) in [
        (&system, "shared", "Zz System's", ""),
        (&user, "shared", "Zz User's", ""),
        (&system, "masked", "Zz Masked", ""),
        (&user, "masked", "Zz Masked", "Hidden=true"),
        (&system, "quiet", "Zz Quiet", "NoDisplay=true"),
        (&system, "elsewhere", "Zz Elsewhere", "OnlyShowIn=KDE;"),
        (&system, "here", "Zz Here", "OnlyShowIn=KDE;Openbox;"),
        (&system, "not-here", "Zz Not Here", "NotShowIn=Openbox;"),
        (&system, "removed", "Zz Removed", "TryExec=no-such-program"),
        (&system, "vendor/nested", "Zz Nested", ""),
        (&system, "panel", "Zz Panel", "Categories=Settings;"),
        (&flatpak, "org.example.Boxed", "Zz Boxed", ""),
    ] {
        session.write(folder.join(format!("{file}.desktop")), entry(name, more));
    }
    let deskhand = started(&session, "");
    let rows: serde_json::Value = deskhand.run(&["query", "zz", "--json"]).json();
    let row = |id, title, kind| serde_json::json!({ "id": id, "title": title, "kind": kind });
    let expected = [
        row("app.org.example.Boxed", "Zz Boxed", "app"),
        row("app.here", "Zz Here", "app"),
        row("app.vendor-nested", "Zz Nested", "app"),
        row("app.shared", "Zz User's", "app"),
        row("app.panel", "Zz Panel", "settings"),
    ];
    assert_eq!(rows.as_array().unwrap()[..expected.len()], expected);
    assert_eq!(rows[expected.len()]["kind"], "fallback");
}

#[test]
fn names_are_in_the_users_language_and_found_in_english_too() {
    let session = Session::x11();
    session.install_app_with("files", "Files", "Name[de]=Dateien\nKeywords[de]=Ordner;");
    let deskhand = deskhand(&session);
    deskhand.start_with_env(&[("LANG", "de_AT.UTF-8")]);
    for query in ["dateien", "files", "ordner"] {
        assert!(deskhand.run(&["query", query]).success().starts_with("app.files\tDateien\n"));
    }
}

#[test]
fn installing_editing_and_removing_show_without_a_restart_and_after_one() {
    let session = Session::x11();
    let deskhand = started(&session, "");
    let file = session.dir("XDG_DATA_HOME").join("applications/late.desktop");
    session.write(&file, entry("Latecomer", ""));
    wait_for_eq(|| ids(&deskhand, "latecomer"), ["app.late"]);
    session.write(&file, entry("Renamed", ""));
    wait_for_eq(|| ids(&deskhand, "renamed"), ["app.late"]);

    deskhand.quit();
    session.write(&file, entry("Edited Offline", ""));
    deskhand.start();
    wait_for_eq(|| ids(&deskhand, "offline"), ["app.late"]);
    std::fs::remove_file(file).unwrap();
    wait_until("the row to go", || ids(&deskhand, "offline").is_empty());
}

#[test]
fn what_was_picked_ranks_first_after_a_restart() {
    let session = Session::x11();
    let (files, _firefox) =
        (session.install_app("files", "Files"), session.install_app("ff", "Fiefox"));
    let deskhand = started(&session, "");
    assert_eq!(search(&session, &deskhand, "fi").titles()[..2], ["Fiefox", "Files"]);
    session.press("Down");
    session.press("Enter");
    files.wait_for_launch();
    deskhand.restart();
    assert_eq!(ids(&deskhand, "f")[..2], ["app.files", "app.ff"]);
    deskhand.run(&["run", "launcher.reset-ranking", "--yes"]).success();
    assert_eq!(ids(&deskhand, "fi")[..2], ["app.ff", "app.files"]);
}

#[test]
fn a_desktop_action_runs_from_the_menu_and_from_the_command_line() {
    let session = Session::x11();
    let lines =
        "Actions=private;\n[Desktop Action private]\nName=Private Window\nExec=\"{program}\" -p";
    let (app, deskhand) = (session.install_app_with("web", "Web", lines), started(&session, ""));
    search(&session, &deskhand, "web");
    session.burst_after("Ctrl-K", "private\n");
    assert_eq!(app.wait_for_launch().arguments, ["-p"]);
    deskhand.run(&["run", "app.web", "action=private"]).success();
    wait_for_eq(|| app.launches().len(), 2);
    assert_eq!(deskhand.run(&["run", "app.web", "action=other"]).code, Some(2));
}

#[test]
fn a_terminal_program_runs_in_the_chosen_terminal() {
    let session = Session::x11();
    let terminal = session.install_recorder("term");
    let app = session.install_app_with("top", "Top", "Terminal=true\nExec=\"{program}\" -d 1");
    started(&session, "[apps]\nterminal = [\"term\", \"-x\"]").run(&["run", "app.top"]).success();
    assert_eq!(
        terminal.wait_for_launch().arguments,
        ["-x", app.program().to_str().unwrap(), "-d", "1"]
    );
}

#[test]
fn a_bus_activatable_app_is_activated_on_the_bus() {
    let session = Session::x11();
    let app = session.install_app_with("org.example.Bus", "Bus", "DBusActivatable=true");
    let mut watch = session.command("dbus-monitor");
    let monitor = session.spawn("monitor", watch.arg("interface=org.freedesktop.Application"));
    wait_until("the monitor", || monitor.stdout().contains("NameLost"));
    started(&session, "").run(&["run", "app.org.example.Bus"]).success();
    wait_until("the call", || {
        monitor.stdout().contains(
            "path=/org/example/Bus; interface=org.freedesktop.Application; member=Activate",
        )
    });
    // Nothing serves that name here, so its command line is what starts it.
    app.wait_for_launch();
}

#[test]
fn an_app_that_cannot_start_says_why() {
    let session = Session::x11();
    session.install_app_with("lost", "Lost", "Exec=no-such-program");
    let deskhand = started(&session, "");
    session.burst_after(HOTKEY, "lost\n");
    let notice = deskhand.wait_for_state(|state| state.notice.is_some()).notice.unwrap();
    assert!(notice.contains("\"no-such-program\" is not installed"), "{notice}");
    deskhand.quit();
    let ranking = std::fs::read_to_string(deskhand.dir("XDG_STATE_HOME").join("ranking.json"));
    assert!(!ranking.unwrap().contains("app.lost"), "a failure must teach nothing");
}

on_both_desktops!(an_app_outlives_deskhand, |session| {
    let terminal = match session.desktop() {
        deskhand_harness::Desktop::Sway => "foot cat",
        _ => "xterm -e cat",
    };
    session.install_app_with("term", "Term", &format!("Exec={terminal}"));
    let deskhand = started(session, "");
    session.burst_after(HOTKEY, "term\n");
    wait_until("its window to have the focus", || session.focused_window().is_some());
    deskhand.kill();
    let _later = session.open_window("later", "Later");
    assert_eq!(session.windows().len(), 2);
});

on_both_desktops!(an_apps_key_launches_then_focuses_then_minimizes, |session| {
    let app = session.install_app_with("org.example.Mail", "Mail", "StartupWMClass=Postbox");
    let deskhand = started(session, "[commands.\"app.org.example.Mail\"]\nkey = \"Super-M\"");
    session.press("Super-M");
    app.wait_for_launch();
    let (mail, _other) = (session.open_window("postbox", "Inbox"), session.open_window("b", "B"));
    session.press("Super-M");
    wait_until("the focus", || mail.is_focused());
    deskhand.state();
    let size = || mail.info().map(|window| (window.rect.width, window.rect.height));
    let before = size();
    session.press("Super-M");
    wait_until("it to be minimized", || !mail.info().unwrap().visible);
    deskhand.state();
    session.press("Super-M");
    wait_until("it to be back", || mail.is_focused() && mail.info().unwrap().visible);
    wait_for_eq(size, before);
    assert_eq!(app.launches().len(), 1);

    search(session, &deskhand, "mail");
    session.press("Ctrl-Q");
    wait_until("it to close", || mail.info().is_none());
});
