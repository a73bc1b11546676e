//! A `config.py` in the real Python, between a physical keyboard and real programs.

mod api;
mod faults;
mod traces;

use deskhand_harness::{Deskhand, Session, wait_for, wait_for_eq, wait_until};

use crate::{desks::*, editor::Editor, keys::wait_for_engine, *};

/// `body` is that of `configure`, where `kt` applies everywhere and `send` sends keys.
fn script(body: &str) -> String {
    let body = format!(
        "kt = keymap.define_keytable(focus_path_pattern='*')\n\
         def send(*keys):\n    with keymap.get_input_context() as ctx:\n        for key in keys: ctx.send_key(key)\n{body}"
    );
    format!(
        "import os, time\nfrom keyhac import *\ndef configure(keymap):\n    {}\n",
        body.replace('\n', "\n    ")
    )
}

pub fn write(session: &Session, name: &str, source: &str) {
    session.write(deskhand(session).dir("XDG_CONFIG_HOME").join(name), source);
}

pub fn running<'a>(session: &'a Session, source: &str) -> Deskhand<'a> {
    write(session, "config.py", source);
    let deskhand = started(session, "");
    wait_for_engine(&deskhand, "active");
    wait_until("the grab", || session.is_keyboard_grabbed());
    deskhand
}

/// As the user would look.
#[track_caller]
fn console_has(deskhand: &Deskhand, session: &Session, words: &str) {
    open_screen(deskhand, "console.show");
    deskhand.wait_for_state(|state| state.titles().iter().any(|it| it.contains(words)));
    command(deskhand, "palette.hide");
    wait_until("the focus to go back", || session.focused_window().is_some());
}

fn python(deskhand: &Deskhand) -> u32 {
    let process = || {
        deskhand
            .run(&["doctor"])
            .stdout
            .split("config.py runs as process ")
            .nth(1)?
            .lines()
            .next()?
            .parse()
            .ok()
    };
    wait_for("Python", process)
}

#[track_caller]
fn file_gets(session: &Session, name: &str, text: &str) {
    wait_for_eq(
        || std::fs::read_to_string(session.dir("HOME").join(name)).unwrap_or_default(),
        text,
    );
}

pub fn install_example(session: &Session) -> &'static str {
    write(
        session,
        "extensions/sign_off.py",
        include_str!("../../../examples/python/extensions/sign_off.py"),
    );
    include_str!("../../../examples/python/config.py")
}

#[test]
fn the_example_works_in_an_editor_and_a_terminal() {
    let session = &Session::x11();
    session.accessibility_bus();
    let deskhand = running(session, install_example(session));
    let editor = Editor::open(session, "");
    wait_until("the path to reach the field", || {
        command(&deskhand, "keys.status")["path"].as_str().is_some_and(|it| it.ends_with("/Text()"))
    });
    session.play("+CapsLock Slash G -CapsLock");
    editor.gets("# Kind regards");
    session.play("+CapsLock A -CapsLock Back");
    editor.gets("");
    session.play("+CapsLock V -CapsLock A D D Return");
    editor.gets("1 Example Road");
    session.play("+CapsLock S -CapsLock");
    file_gets(session, "text", "1 Example Road\nKind regards");
    let run = command(&deskhand, "script.result name=sign_off.SignOff wait=20");
    assert_eq!(run, serde_json::json!({ "state": "finished", "output": ["Signed and saved"] }));

    let terminal = session.open_recorder("foot", "ab");
    wait_until("its table", || {
        command(&deskhand, "keys.list")
            .to_string()
            .contains(r#"{"custom_condition_func":true},"active":true"#)
    });
    session.play("+CapsLock C Slash T Left -CapsLock");
    wait_for_eq(
        || terminal.events(),
        "+LCtrl +LShift +C -C -LCtrl -LShift +Slash -Slash +A -A +B -B",
    );
    wait_for_eq(|| titled(session, "ab").frame.width, 853);
}
