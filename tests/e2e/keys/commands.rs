//! The console, the inspector, macros, and the commands for scripts.

use deskhand_harness::{Session, wait_for, wait_for_eq, wait_until};
use serde_json::json;

use super::*;
use crate::{deskhand, search};

fn has_banner(deskhand: &Deskhand, text: Option<&str>) {
    wait_for_eq(|| deskhand.state().banner, text.map(String::from));
}

#[test]
fn simulate_needs_no_daemon_or_display() {
    let session = Session::bus_only();
    let deskhand = deskhand(&session);
    let config = "[[keys.table]]\napp = 'foot'\n[keys.table.bind]\nA = 'B'\nHoem = 'A'\nF = { tap = 'F', hold = 'Ctrl' }";
    let file = session.write("keys.toml", config);
    let simulate = |flags: &[&str], input| {
        deskhand.run_with_input(
            &[&["keys", "simulate", "--config", file.to_str().unwrap()], flags].concat(),
            input,
        )
    };
    let output = simulate(&["--app", "foot"], "+A -A\r\n+LShift\n+A -A -LShift");
    assert!(output.stderr.contains("keys.toml:5: `Hoem` is not a key; did you mean `Home`?"));
    assert_eq!(output.success(), "+B -B\n+LShift\n+A -A -LShift\n");
    assert_eq!(simulate(&[], "+A -A").success(), "+A -A\n");
    assert_eq!(simulate(&["--app", "foot", "--times"], "+F").success(), "\n200ms +LCtrl\n");
    let refused = simulate(&[], "+Retrun");
    assert!(refused.code == Some(2) && refused.stderr.contains("did you mean `Return`?"));
    session.write("keys.toml", "[keys");
    assert_eq!(simulate(&[], "+A").code, Some(1));
}

#[test]
fn scripts_can_list_and_simulate() {
    let session = Session::x11();
    let tables = "[[keys.table]]\nbind = { Ctrl-A = 'Home', LCtrl-E = 'End', 'Ctrl-X K' = 'F2' }\n\
                  [[keys.table]]\napp = 'mail'\nbind = { Ctrl-A = 'X' }\n\
                  [[keys.table]]\nbind = { Ctrl-E = 'Y', Super-Space = [] }";
    let deskhand = remapping(&session, tables);
    let binding = |keys, action, line, shadowed| json!({ "keys": keys, "action": action, "file": "config.toml", "line": line, "shadowed": shadowed });
    let listed: Value = deskhand.run(&["run", "keys.list", "--json"]).json();
    assert_eq!(listed[0]["bindings"], json!([binding("Win-Space", "palette.toggle", 2, true)]));
    assert_eq!(
        listed[1]["bindings"],
        json!([
            binding("Ctrl-A", "Home", 5, false),
            binding("LCtrl-E", "End", 5, true),
            binding("Ctrl-X K", "F2", 5, false)
        ])
    );
    assert_eq!(
        [&listed[2]["when"], &listed[2]["active"]],
        [&json!({ "app": "mail" }), &json!(false)]
    );
    let simulated = deskhand.run(&["run", "keys.simulate", "input=+LCtrl A", "app=mail"]).success();
    assert_eq!(simulated, "+LCtrl -LCtrl +X -X +LCtrl\n");
    search(&session, &deskhand, "show key bindings");
    session.press("Enter");
    deskhand.wait_for_state(|state| state.titles().starts_with(&["Toggle Palette", "Home"]));
}

#[test]
fn a_prefix_lists_its_keys() {
    let session = Session::x11();
    let deskhand =
        remapping(&session, &bound("'Ctrl-X Ctrl-S' = 'F2'\n'Ctrl-X B' = 'window.switch'"));
    let window = session.open_recorder("editor", "Editor");
    session.play("+LCtrl X");
    has_banner(&deskhand, Some("Ctrl-X: and then\nCtrl-S: F2\nB: Switch Windows"));
    gives(&session, &window, "S -LCtrl", "+LCtrl -LCtrl +F2 -F2 +LCtrl -LCtrl");
    has_banner(&deskhand, None);
}

#[test]
fn the_inspector_asks_on_screen_and_writes_no_key_to_a_file() {
    let session = Session::x11();
    let deskhand = deskhand(&session);
    deskhand.write_config(&crate::config(&bound("Ctrl-H = 'Back'")));
    deskhand.start_with_env(&[("DESKHAND_LOG", "trace")]);
    wait_until("the grab", || session.is_keyboard_grabbed());
    let window = session.open_recorder("editor", "Editor");
    let ask = || {
        let inspector = deskhand.spawn(&["run", "keys.inspect", "--yes"], "");
        deskhand.wait_for_state(|state| state.dialog.as_deref() == Some("Inspect Keys?"));
        inspector
    };
    let refused = ask();
    session.press("Enter");
    assert_eq!(refused.wait().code, Some(1));

    let inspector = ask();
    session.press("Right");
    session.press("Enter");
    has_banner(&deskhand, Some("Inspecting keys"));
    status(&deskhand);
    let files = || {
        session
            .run("sh", &["-c", "find ~/.local ~/.cache ~/.config -type f -exec cksum {} + | sort"])
    };
    let before = files();
    session.play("+LCtrl H -LCtrl");
    let line = wait_for("the line", || inspector.stdout().lines().nth(1).map(String::from));
    let line: Value = serde_json::from_str(&line).unwrap();
    assert_eq!([&line["key"], &line["device"]], ["Ctrl-H", "Xvfb keyboard"]);
    assert_eq!(line["output"], json!(["-LCtrl", "+Back", "-Back", "+LCtrl"]));
    assert_eq!(line["binding"]["line"], 5);
    wait_until("the keys", || window.events().ends_with("+LCtrl -LCtrl"));
    assert_eq!(files(), before);
    drop(inspector);
    has_banner(&deskhand, None);
}

#[test]
fn from_the_palette_the_inspector_and_macros_need_no_config() {
    let session = Session::x11();
    let (deskhand, window) = (started(&session, ""), session.open_window("editor", "Editor"));
    let run_by_hand = |keys: &str, query: &str| {
        session.play("+LWin Space -LWin");
        deskhand.wait_for_state(|state| state.visible);
        status(&deskhand);
        session.play(keys);
        deskhand.wait_for_state(|state| state.query == query);
        session.play("Return");
    };
    run_by_hand("I N S P E C T", "inspect");
    deskhand.wait_for_state(|state| state.dialog.is_some());
    session.play("Return");
    wait_until("the grab", || session.is_keyboard_grabbed());
    session.play("Q");
    has_banner(&deskhand, Some("Inspecting keys\nQ: not bound"));
    run_by_hand("I N S P E C T", "inspect");
    wait_until("the release of the grab", || !session.is_keyboard_grabbed());

    run_by_hand("S T A R T Space R E C", "start rec");
    has_banner(&deskhand, Some("Recording keys"));
    wait_until("the grab", || session.is_keyboard_grabbed());
    session.play("H I");
    run_by_hand("S T O P Space R E C", "stop rec");
    has_banner(&deskhand, None);
    run_by_hand("P L A Y Space M", "play m");
    wait_for_eq(|| window.text(), "qhihi");
    session.play("X");
    wait_for_eq(|| window.text(), "qhihix");
    deskhand.run(&["run", "keys.macro.clear"]).success();
    wait_until("the release of the grab", || !session.is_keyboard_grabbed());
}

#[test]
fn the_console_has_the_switch_the_names_and_the_log() {
    let session = Session::x11();
    let deskhand = remapping(&session, &bound("F1 = 'console.show'\nBogus = 'A'"));
    let _window = session.open_recorder("editor", "A \"draft\"");
    let open = || {
        session.play("F1");
        deskhand.wait_for_state(|state| state.screen == "console.show")
    };
    let titles = open().titles().join("\n");
    assert!(
        titles.starts_with("Key Engine\nLast Key\nFocus\n")
            && titles.contains("remapping “Xvfb keyboard”"),
        "{titles}"
    );
    status(&deskhand);
    session.play("+LCtrl +LShift F7 -LShift -LCtrl Down");
    status(&deskhand);
    session.play("Return");
    wait_for_eq(|| session.clipboard(), "Ctrl-Shift-F7");
    open();
    session.play("Down Down Return");
    wait_for_eq(|| session.clipboard(), r#"path = "/Application(editor)/Window(A \"draft\")""#);

    open();
    session.play("+LCtrl F -LCtrl Down Down Return");
    deskhand.wait_for_state(|state| {
        state.rows.len() == 4 && state.rows[3].title.contains("`Bogus` is not a key")
    });
    session.play("Return");
    wait_for_engine(&deskhand, "paused");
    deskhand.wait_for_state(|state| state.rows.len() == 3);
    session.play("Return");
    wait_for_engine(&deskhand, "active");
}
