use std::{fs, path::PathBuf};

use deskhand_core::{
    command::{Args, Caller},
    testing::TestHost,
};
use deskhand_services::collection::Collection;
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use super::*;
use crate::file::{Snippet, parse, write};

const SIGN_OFF: &str =
    "---\n# mine\nname: Sign-off\nkeyword: \";bye\"\n---\nThanks,\n\n---\n me \n";

fn sign_off() -> Snippet {
    let (name, keyword, body) = ("Sign-off".into(), ";bye".into(), "Thanks,\n\n---\n me \n".into());
    Snippet { name, keyword, body, is_enabled: true, ..Snippet::default() }
}

fn put(test: &TestHost, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = test.host.paths.config.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, contents).unwrap();
    path
}

fn snippets(test: &TestHost) -> Vec<Snippet> {
    test.host
        .service::<Library>()
        .shelf()
        .snippets
        .iter()
        .map(|it| it.stored.snippet.clone())
        .collect()
}

fn with_files(files: &[(&str, &[u8])]) -> TestHost {
    let test = TestHost::start(&[FEATURE], "");
    for (name, contents) in files {
        put(&test, &format!("snippets/{name}"), contents);
    }
    test.restart(&[FEATURE])
}

#[test]
fn a_file_is_read_the_same_however_it_was_saved() {
    let windows = format!("\u{feff}{}", SIGN_OFF.replace('\n', "\r\n"));
    let curly = SIGN_OFF.replace("\";bye\"", "“;bye”");
    let test = with_files(&[
        ("a.md", SIGN_OFF.as_bytes()),
        ("b.md", windows.as_bytes()),
        ("c.MD", curly.as_bytes()),
    ]);
    assert_eq!(snippets(&test), vec![sign_off(); 3]);
}

#[test]
fn the_header_and_each_key_are_optional_and_numbers_are_text() {
    let plain = |body: &str| Snippet { body: body.into(), is_enabled: true, ..Snippet::default() };
    assert_eq!(parse("just text\n"), Ok((plain("just text\n"), Vec::new())));
    assert_eq!(parse("---\n---\ntext"), Ok((plain("text"), Vec::new())));
    let (snippet, _) = parse("---\nname: 2027\nkeyword: 007\n---\n").unwrap();
    assert_eq!([snippet.name, snippet.keyword], ["2027", "007"]);
}

#[test]
fn a_mistake_is_named() {
    for (header, expected) in [
        ("keywrod: a", "Did you mean `keyword`?"),
        ("name: a\nenabled: perhaps", "line 3"),
        ("keyword: #tag", "Put it in \"quotes\""),
        ("keyword: \"a\\nb\"", "cannot be typed"),
    ] {
        let said = parse(&format!("---\n{header}\n---\n")).map_or_else(|it| it, |it| it.1.concat());
        assert!(said.contains(expected), "{header}: {said}");
    }
    assert!(parse("---\nname: a\ntext").unwrap_err().contains("no end"));
}

#[test]
fn a_bad_file_costs_only_itself() {
    let huge = vec![b'a'; folder::MAX_FILE_BYTES + 1];
    let test = with_files(&[
        ("bad.md", b"---\nname: [\n---\n"),
        ("huge.md", &huge),
        ("latin.md", b"caf\xe9"),
        ("sub/good.md", b"text"),
        (".hidden.md", b"text"),
    ]);
    assert_eq!(test.host.commands.get("snippet.sub/good").unwrap().title, "good");
    assert_eq!((snippets(&test).len(), diagnose(&test.host).len()), (1, 3));
    assert!(test.palette.last_notice().starts_with("Snippet bad.md: line"));
}

#[test]
fn a_keyword_that_could_never_fire_is_reported() {
    let test = with_files(&[
        ("a.md", b"---\nkeyword: ;by\n---\n"),
        ("b.md", b"---\nkeyword: ;Bye\n---\n"),
    ]);
    assert!(test.palette.last_notice().contains("b.md: the keyword of a.md fires before"));
}

#[test]
fn outside_edits_load_even_in_a_folder_that_was_not_there() {
    let test = TestHost::start(&[FEATURE], "");
    let title = || test.host.commands.get("snippet.new/a").map(|it| it.title.clone());
    let path = put(&test, "snippets/new/a.md", SIGN_OFF);
    test.wait_until("the snippet", || title().as_deref() == Some("Sign-off"));
    fs::write(&path, "---\nenabled: false\n---\n").unwrap();
    test.wait_until("it to be off", || title().is_none());
}

#[test]
fn an_edit_changes_only_its_own_lines() {
    let edited = Snippet { keyword: "#1".into(), is_pinned: true, ..sign_off() };
    let expected = SIGN_OFF.replace("\";bye\"", "\"#1\"\npinned: true");
    assert_eq!(write(&edited, SIGN_OFF), expected);
    assert_eq!(write(&edited, &SIGN_OFF.replace('\n', "\r\n")), expected.replace('\n', "\r\n"));
}

#[test]
fn a_form_does_not_save_over_a_file_that_has_changed() {
    let test = with_files(&[("a.md", SIGN_OFF.as_bytes())]);
    let form = test.host.service::<Library>().form(Some(0));
    let path = put(&test, "snippets/a.md", "from an editor");
    assert!(test.act(&form.submit, "").unwrap_err().message.contains("has changed"));
    assert_eq!(fs::read_to_string(path).unwrap(), "from an editor");
}

#[test]
fn espansos_matches_become_snippets_and_the_rest_are_listed() {
    let test = TestHost::start(&[FEATURE], "");
    let matches = r#"
global_vars: [{ name: me, type: echo, params: { echo: Deskhand } }]
matches:
  - { trigger: ":hi", replace: "Hi $|$,\n{{me}}", label: Greeting }
  - { triggers: [":a", no], replace: "<{{c}}>", vars: [{ name: c, type: clipboard }] }
  - trigger: ":day"
    replace: "{{d}}"
    vars: [{ name: d, type: date, params: { format: "%d.%m.%Y at %H:%M", offset: 86400 } }]
  - { trigger: teh, replace: the, word: true }
  - { trigger: ":ip", replace: "{{o}}", vars: [{ name: o, type: shell, params: { cmd: id } }] }
  - { trigger: ":brace", replace: "{clipboard}" }
  - { trigger: ":form", form: "[[a]]" }
  - { regex: "a+", replace: b }
"#;
    let path = put(&test, "espanso/match/base.yml", matches);
    let args = || Args::default().with("path", path.ancestors().nth(2).unwrap().to_str().unwrap());
    let report = test.call("import.espanso", args(), false).unwrap();
    let lost = report["not_carried_over"].as_array().unwrap().iter().map(|it| it["what"].clone());
    assert_eq!(json!(Vec::from_iter(lost)), json!(["teh", ":ip", ":brace", ":form", "a+"]));
    let made =
        Vec::from_iter(snippets(&test).iter().map(|it| format!("{} = {}", it.keyword, it.body)));
    assert_eq!(
        made,
        [
            ":a = <{clipboard}>",
            ":day = {date format=\"dd.MM.yyyy' at 'HH:mm\" offset=\"+1440m\"}",
            ":hi = Hi {cursor},\nDeskhand",
            "no = <{clipboard}>",
            " = the"
        ]
    );

    test.run("import.espanso", args(), Caller::Palette).unwrap();
    assert_eq!((snippets(&test).len(), test.config_text()), (5, String::new()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_written_is_read_back(name in "\\PC{0,8}|null|~|#a", keyword in "[!-~é“”]{0,6}", body in "([a\r\n ]|---|\\PC){0,12}", earlier in prop::sample::select(&["", SIGN_OFF, "---\n{name: a}\n---\n", "---\nname: >\n  a\n  b\n---\n"][..])) {
        let snippet = Snippet { name: name.trim().into(), keyword, body, ..Snippet::default() };
        prop_assert_eq!(parse(&write(&snippet, earlier)).map(|it| it.0), Ok(snippet));
    }

    #[test]
    fn no_header_panics(header in "([a-z]{1,4}|name|keyword|[:\\-\\[\\]{}&*!|>'\"#%@ \t\r\n]|\\PC){0,16}") {
        let text = format!("---\n{header}\n---\n");
        prop_assert!(parse(&text).is_err() || parse(&write(&sign_off(), &text)).is_ok());
    }
}
