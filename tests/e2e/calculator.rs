//! The calculator in the palette, and from a shell.

use deskhand_harness::{on_both_desktops, wait_for_eq};

use crate::*;

on_both_desktops!(enter_copies_the_answer_and_the_history_has_it, |session| {
    let deskhand = started(session, "");
    let state = search(session, &deskhand, "2^20");
    assert_eq!((state.titles()[0], state.selected.as_deref()), ("1,048,576", Some("calc.answer")));
    session.press("Enter");
    wait_for_eq(|| session.clipboard(), "1048576");
    assert_eq!(open_screen(&deskhand, "calc.history").titles(), ["1,048,576"]);
    session.press("Ctrl-D");
    deskhand.wait_for_state(|state| state.rows.is_empty());
});

#[test]
fn from_a_shell_it_needs_no_daemon_and_follows_lc_numeric() {
    let session = &Session::bus_only();
    let deskhand = deskhand(session);
    assert_eq!(deskhand.run(&["calc", "-3", "in", "to", "mm"]).success(), "-76.2 mm\n");
    let (silent, mistake) =
        (deskhand.run(&["calc", "firefox"]), deskhand.run(&["calc", "2kg + 3s"]));
    assert_eq!((silent.code, &*silent.stdout, mistake.code), (Some(1), "", Some(1)));
    assert!(mistake.stderr.contains("a mass and a time"));

    let lines =
        [b"\xef\xbb\xbf6*7\r\nwords\n\xff\n", "1+".repeat(9000).as_bytes(), b"1\n2kg + 3s\n1+1"]
            .concat();
    assert_eq!(deskhand.run_with_input(&["calc"], lines).stdout, "42\n\n\n\n\n2\n");
    assert!(deskhand.run_with_input(&["calc"], b"1+1\r2+2\r").stderr.contains("carriage return"));
    let mut german = deskhand.command(&["calc", "1,2 + 3,4"]);
    assert_eq!(deskhand_harness::run(german.env("LC_NUMERIC", "de_DE.UTF-8")).success(), "4,6\n");

    deskhand.write_config("[calculator]\ndecimal = 'coma'");
    assert!(deskhand.run(&["calc", "1+1"]).stderr.contains("decimal"));
}
