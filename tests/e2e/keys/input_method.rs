//! Beside an input method that is composing.

use deskhand_harness::{Process, Session, in_virtual_machine, wait_for_eq, wait_until};

use super::*;

fn composes_beside_the_engine(session: &Session, holds: impl Fn(&str)) {
    let keys = "modifiers = { CapsLock = 'User0' }\n".to_owned()
        + &bound(
            "F1 = 'Kana'\nO-CapsLock = { ime = false }\nUser0-H = 'Back'\nF2 = { text = 'kana é' }",
        )
        + "[[keys.table]]\nime = true\nbind = { Semicolon = 'Return' }";
    let deskhand = remapping(session, &keys);
    let is = |on: bool| wait_for_eq(|| status(&deskhand)["ime"].clone(), on);
    is(false);
    session.play("A Semicolon");
    holds("a;");
    session.play("F1");
    is(true);

    // A remapped key edits the word that is being composed.
    session.play("N I H O N G O U +CapsLock H -CapsLock Semicolon");
    holds("a;にほんご");

    // A text is not converted, and composing goes on after it.
    session.play("F2 K A Return");
    holds("a;にほんごkana éか");
    session.play("CapsLock");
    is(false);
    session.play("K A");
    holds("a;にほんごkana éかka");
}

fn start_fcitx(session: &Session) -> Process {
    let profile = "[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=anthy\n\
                   [Groups/0/Items/0]\nName=keyboard-us\n[Groups/0/Items/1]\nName=anthy\n\
                   [GroupOrder]\n0=Default\n";
    session.write(".config/fcitx5/profile", profile);
    let fcitx =
        session.spawn("fcitx", session.command("fcitx5").env("XDG_DATA_DIRS", "/usr/share"));
    session.run("gdbus", &["wait", "--session", "org.fcitx.Fcitx5"]);
    // It takes its name early, and answers only once it has loaded everything.
    wait_until("Fcitx to answer", || run(&mut session.command("fcitx5-remote")).code == Some(0));
    fcitx
}

#[test]
fn full_with_fcitx() {
    let session = Session::x11();
    let (_fcitx, editor) = (start_fcitx(&session), Editor::open(&session, "fcitx"));
    composes_beside_the_engine(&session, |text| editor.holds(text));
}

in_virtual_machine!(full_with_fcitx_on_sway, |machine| {
    let session = sway_with_access(machine);
    let (_fcitx, terminal) = (start_fcitx(&session), session.open_window("editor", "Editor"));
    composes_beside_the_engine(&session, |text| wait_for_eq(|| terminal.text(), text));
});

#[test]
fn full_with_ibus() {
    let session = Session::builder(deskhand_harness::Desktop::Openbox)
        .env("GSETTINGS_BACKEND", "keyfile")
        .start();
    let engines = "[desktop/ibus/general]\npreload-engines=['xkb:us::eng', 'anthy']\n";
    session.write(".config/glib-2.0/settings/keyfile", engines);
    let flags = ["--panel=disable", "--emoji-extension=disable", "--config=disable"];
    let _ibus = session.spawn("ibus", session.command("ibus-daemon").args(flags));
    wait_until("IBus", || run(session.command("ibus").arg("list-engine")).stdout.contains("anthy"));
    let editor = Editor::open(&session, "ibus");
    composes_beside_the_engine(&session, |text| editor.holds(text));
}
