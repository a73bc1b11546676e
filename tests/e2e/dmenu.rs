//! `deskhand dmenu`, as scripts use it.

use deskhand_harness::{Output, Session, on_both_desktops, wait_until};

use crate::*;

/// Each step is a chord, or text after a quote.
fn pick(session: &Session, flags: &str, input: impl AsRef<[u8]>, steps: &[&str]) -> Output {
    let deskhand = deskhand(session);
    deskhand.write_config(&config("theme = \"light\""));
    let arguments: Vec<_> = ["dmenu"].into_iter().chain(flags.split_whitespace()).collect();
    wait_until("an empty screen", || session.screenshot().pixel(640, 500)[0] < 150);
    let chooser = deskhand.spawn(&arguments, input);
    light_panel(session);
    for step in steps {
        step.strip_prefix('\'').map_or_else(|| session.press(step), |text| session.burst(text));
    }
    chooser.wait()
}

const FRUIT: &str = "pineapple\nApple\napple pie\nit's a pear";

on_both_desktops!(it_prints_the_choice_or_exits_with_one, |session| {
    assert_eq!(pick(session, "-p Fruit", FRUIT, &["'apple\n"]).success(), "apple pie\n");
    let cancelled = pick(session, "", FRUIT, &["'app", "Esc"]);
    assert_eq!((cancelled.code, cancelled.stdout.as_str()), (Some(1), ""));
});

#[test]
fn the_keys_and_flags_of_dmenu_work() {
    let session = Session::x11();
    for (flags, steps, printed) in [
        ("-i -l 10", &["'APPLE\n"][..], "Apple\n"),
        ("", &["'plum\n"], "plum\n"),
        ("", &["'app", "Shift-Enter"], "app\n"),
        ("", &["'pie app\n"], "apple pie\n"),
        ("", &["'pine", "Tab", "'s\n"], "pineapples\n"),
        ("", &["Ctrl-Enter", "Down", "Enter"], "pineapple\nApple\n"),
    ] {
        assert_eq!(pick(&session, flags, FRUIT, steps).success(), printed, "{steps:?}");
    }
    assert_eq!(pick(&session, "", FRUIT, &["Ctrl-J"]).success(), "pineapple\n");
    assert_eq!(pick(&session, "", FRUIT, &["Ctrl-C"]).code, Some(1));
    assert_eq!(pick(&session, "-password", "", &["'hunter2\n"]).success(), "hunter2\n");
}

#[test]
fn the_flags_of_rofi_work() {
    let session = Session::x11();
    for (flags, steps, printed) in [
        ("-dmenu -format i:d:q:f", &["'pear\n"][..], "3:4:'it'\\''s a pear':pear\n"),
        ("-auto-select -h 24", &["'pear"], "it's a pear\n"),
        ("-selected-row 2", &["Enter"], "apple pie\n"),
        ("-select Apple", &["Enter"], "Apple\n"),
        ("-filter pnpl -matching fuzzy", &["Enter"], "pineapple\n"),
        ("-no-custom", &["'pies\n", "Backspace", "Enter"], "apple pie\n"),
        ("-multi-select", &["Shift-Enter", "Shift-Enter", "Enter"], "pineapple\nApple\n"),
    ] {
        assert_eq!(pick(&session, flags, FRUIT, steps).success(), printed, "{flags}");
    }
    let rows = "<b>icon</b> &amp; b|plain\0icon\x1ffirefox";
    assert_eq!(
        pick(&session, "-sep | -markup-rows", rows, &["'n & b\n"]).success(),
        "<b>icon</b> &amp; b\n"
    );
    assert_eq!(pick(&session, "-sep |", rows, &["'pl\n"]).success(), "plain\n");
    let rows = "Apps\0nonselectable\x1ftrue\nFirefox\0meta\x1fweb\n7\tKate";
    assert_eq!(pick(&session, "", rows, &["Up", "Enter", "'web\n"]).success(), "Firefox\n");
    assert_eq!(pick(&session, "-display-columns 2", rows, &["'7\n"]).success(), "7\n");
    assert_eq!(pick(&session, "", FRUIT, &["Alt-1"]).code, Some(10));
    let custom = pick(&session, "-kb-custom-2 Alt+d", FRUIT, &["Alt-D"]);
    assert_eq!((custom.code, custom.stdout.as_str()), (Some(11), "pineapple\n"));
}

#[test]
fn it_answers_while_the_input_is_still_open_and_keeps_its_bytes() {
    let session = Session::x11();
    let deskhand = deskhand(&session);
    deskhand.write_config(&config("theme = \"light\""));
    let program = deskhand.program();
    let script = r#""$0" dmenu < <(printf 'one\ncaf\xe9\n'; exec sleep 600) | od -An -tx1"#;
    let chooser =
        session.spawn("script", session.command("bash").args(["-c", script]).arg(program));
    light_panel(&session);
    session.burst("caf\n");
    assert_eq!(chooser.wait().success().trim(), "63 61 66 e9 0a");
}
