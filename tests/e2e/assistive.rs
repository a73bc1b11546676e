//! Screen readers and input methods.

use deskhand_harness::{Process, Session, on_both_desktops, wait_until};

use crate::*;

/// Every object on the accessibility bus under `path`, with its name.
fn accessible_names(session: &Session, owner: &str, path: &str) -> Vec<(String, String, String)> {
    let ask = |method: &str, arguments: &[&str]| {
        let mut command = session.command("gdbus");
        command.args([
            "call",
            "-a",
            session.accessibility_bus(),
            "-d",
            owner,
            "-o",
            path,
            "-m",
            method,
        ]);
        deskhand_harness::run(command.args(arguments)).stdout
    };
    let quoted =
        |text: &str| text.split('\'').skip(1).step_by(2).map(String::from).collect::<Vec<_>>();
    let name =
        quoted(&ask("org.freedesktop.DBus.Properties.Get", &["org.a11y.atspi.Accessible", "Name"]));
    let children = quoted(&ask("org.a11y.atspi.Accessible.GetChildren", &[]));
    let below = children
        .as_chunks()
        .0
        .iter()
        .flat_map(|[owner, path]| accessible_names(session, owner, path));
    [(name.concat(), owner.into(), path.into())].into_iter().chain(below).collect()
}

on_both_desktops!(a_screen_reader_sees_the_rows_and_can_press_one, |session| {
    let bus = session.accessibility_bus();
    let (app, deskhand) = (session.install_app("notes", "Notes"), started(session, ""));
    search(session, &deskhand, "notes");
    let (_, owner, path) = wait_for("the row on the accessibility bus", || {
        let all =
            accessible_names(session, "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root");
        all.into_iter().find(|(name, ..)| name == "Notes")
    });
    let press =
        ["call", "-a", bus, "-d", &owner, "-o", &path, "-m", "org.a11y.atspi.Action.DoAction", "0"];
    session.run("gdbus", &press);
    app.wait_for_launch();
});

#[test]
fn on_sway_an_input_methods_text_filters_only_once_it_is_committed() {
    let session = Session::sway();
    let _apps = [session.install_app("a", "日本語辞書"), session.install_app("b", "Other")];
    let (mut input_method, deskhand) = (session.input_method(), started(&session, ""));
    let all = search(&session, &deskhand, "").rows;
    input_method.wait_for_field();
    input_method.preedit("にほん");
    assert_eq!(deskhand.wait_for_state(|state| state.preedit == "にほん").rows, all);
    input_method.commit("日本");
    let state = deskhand.wait_for_state(|state| state.query == "日本" && state.preedit.is_empty());
    assert_eq!(state.titles(), ["日本語辞書"]);
}

fn with_ibus(session: &Session) -> (Process, Deskhand<'_>) {
    let mut command = session.command("ibus-daemon");
    let ibus = session
        .spawn("ibus", command.args(["--xim", "--panel=disable", "--emoji-extension=disable"]));
    let deskhand = deskhand(session);
    deskhand.write_config(&config(""));
    deskhand.start_with_env(&[("XMODIFIERS", "@im=ibus")]);
    wait_until("IBus", || deskhand.run(&["doctor"]).stdout.contains("✓ Input method"));
    search(session, &deskhand, "");
    wait_until("Anthy", || {
        // It exits with 1 even when it has switched.
        deskhand_harness::run(session.command("ibus").args(["engine", "anthy"]));
        deskhand_harness::run(session.command("ibus").arg("engine")).stdout == "anthy\n"
    });
    wait_until("Anthy to compose", || {
        let before = deskhand.state().query;
        session.burst_after("Ctrl-J", "a");
        let has_answered =
            |state: &PaletteState| state.query != before || !state.preedit.is_empty();
        deskhand.wait_for_state(has_answered).query == before
    });
    (ibus, deskhand)
}

#[test]
fn full_ibus_composes_japanese_and_its_death_loses_no_key() {
    let session = Session::x11();
    session.install_app("a", "日本語辞書");
    let (ibus, deskhand) = with_ibus(&session);
    session.press("Esc");
    deskhand.run(&["run", "palette.search"]).success();
    session.type_text("nihongo");
    assert_eq!(deskhand.wait_for_state(|state| state.preedit == "にほんご").query, "");
    session.type_text(" \n");
    assert_eq!(deskhand.wait_for_state(|state| state.query == "日本語").titles(), ["日本語辞書"]);

    ibus.terminate();
    wait_until("IBus to go", || deskhand.run(&["doctor"]).stdout.contains("✗ Input method"));
    session.type_text("abc");
    deskhand.wait_for_state(|state| state.query == "日本語abc");
}
