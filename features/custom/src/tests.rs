use std::fs;

use deskhand_core::{
    command::{Args, Caller},
    testing::TestHost,
};
use serde_json::json;

use super::*;
use crate::terminal::Terminal;

fn shown(limit: usize, output: &[u8]) -> Terminal {
    let mut terminal = Terminal::keeping(limit);
    // A read may end anywhere.
    output.chunks(3).for_each(|chunk| terminal.write(chunk));
    terminal
}

#[test]
fn a_line_can_be_redrawn_and_other_sequences_leave_no_trace() {
    for (output, expected) in [
        ("10%\r100%\r\ndone", "100%\ndone"),
        ("logout\n", "logout\n"),
        ("waiting\r\x1b[Kok", "ok"),
        ("ab\x08c 日本", "ac 日本"),
        ("\x1b]0;title\x07\x1b]52;c;aGk=\x07\x1b[?25lplain", "plain"),
    ] {
        assert_eq!(shown(100, output.as_bytes()).text(), expected);
    }
}

#[test]
fn colours_stay_with_their_text() {
    let passage =
        shown(100, "é \x1b[1;38;2;1;2;3mtrue\n\x1b[48;5;31mon\x1b[m \x1b[38;5;196mred".as_bytes())
            .passage();
    let inks = Vec::from_iter(
        passage.inks.iter().map(|(bytes, color)| (&passage.text[bytes.clone()], *color)),
    );
    assert_eq!(inks, [("true", [1, 2, 3]), ("on", [1, 2, 3]), ("red", [255, 0, 0])]);
}

#[test]
fn only_the_end_is_kept_even_of_one_endless_line() {
    assert_eq!(shown(8, b"one\ntwo\nsix\n").text(), "two\nsix\n");
    let text = shown(8192, &[&[b'a'; 100_000][..], b"end"].concat()).text();
    assert!(text.ends_with("aend") && text.len() < 3 * 4096);
}

#[test]
fn it_asks_once_on_every_route() {
    let test = TestHost::start(
        &[FEATURE],
        "[[command]]\nid = 'c'\nname = 'C'\nrun = 'reboot'\nconfirm = true",
    );
    let started = || test.desktop.applications.state().jobs.len();
    assert!(test.call("custom.c", Args::default(), false).is_err());
    assert_eq!(test.palette.questions.take().len(), 1);
    for caller in [Caller::Key, Caller::Palette] {
        assert!(test.run("custom.c", Args::default(), caller).is_err());
        assert!(test.palette.questions.take().iter().map(|it| &it.body).eq(["reboot"]));
    }
    assert_eq!(started(), 0);
    test.call("custom.c", Args::default(), true).unwrap();
    assert_eq!(started(), 1);
}

#[test]
fn raycasts_comments_become_settings() {
    let test = TestHost::start(&[FEATURE], "");
    let folder = test.folder.path().join("it's");
    fs::create_dir_all(folder.join("sub")).unwrap();
    let ping = "#!/usr/bin/env node\r\n// @raycast.title Ping\r\n// @raycast.mode fullOutput\r\n// @raycast.needsConfirmation true\r\n\
        // @raycast.argument1 { \"type\": \"text\", \"placeholder\": \"Host\", \"optional\": true }\r\n// @raycast.currentDirectoryPath ~/work\r\n";
    let quiet = "#!/bin/lua\n-- @raycast.title Quiet\n-- @raycast.mode inline\n";
    let other = "#!/bin/sh\n# @raycast.title Other";
    for (name, text) in [
        ("a.js", ping),
        ("b.lua", quiet),
        ("c.js", ping),
        ("d.txt", &other[9..]),
        (".e.sh", other),
        ("sub/f.sh", other),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    let import = |yes| {
        test.call(
            "custom.import-raycast",
            Args::default().with("path", folder.to_str().unwrap()),
            yes,
        )
    };
    assert!(import(false).is_err());
    assert_eq!(test.config_text(), "");
    assert_eq!(import(true), Ok(json!({ "imported": 2, "duplicates": 1, "invalid": 1 })));

    let made = test.host.config.get::<CustomCommands>();
    let [ping, quiet] = &made.0[..] else { panic!("{}", test.config_text()) };
    assert_eq!(
        shell_words::split(&ping.run).unwrap(),
        ["/usr/bin/env", "node", folder.join("a.js").to_str().unwrap(), "$@"]
    );
    assert_eq!(
        json!([ping.cwd, ping.args.0, ping.show_output, ping.confirm]),
        json!(["~/work", [{ "name": "Host", "optional": true }], true, true])
    );
    assert_eq!(json!([quiet.cwd, quiet.show_output, quiet.confirm]), json!([folder, false, false]));
    assert_eq!(import(true).unwrap()["imported"], 0);
}
