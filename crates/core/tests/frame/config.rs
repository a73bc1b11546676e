use deskhand_core::config::{LiveConfig, PaletteSettings};
use serde_json::{Value, json};

use crate::*;

fn problems(config: &str) -> Vec<String> {
    let problems = start(config).host.service::<LiveConfig>().problems();
    problems.iter().map(|problem| problem.in_file("c".as_ref())).collect()
}

fn edited(before: &str, key: &'static str, value: Option<Value>) -> String {
    let test = start(before);
    let live = test.host.service::<LiveConfig>();
    test.finish(async move { live.edit(&["sample", key], |_| value).await }).expect("an edit");
    test.config_text()
}

#[test]
fn each_mistake_has_its_line_and_advice() {
    for (config, problem) in [
        ("[sampel]", "c:1: `sampel` is not a setting; did you mean `sample`?"),
        ("\nhotkey = 'F1'", "c:2: `hotkey` is not a setting; move it under [palette]"),
        (
            "[sample]\nsize = '3'",
            "c:2: `sample.size` cannot be \"3\"; write a whole number from 0, without quotes",
        ),
        (
            "[palette]\nhotkey = 'Alt-Spce'",
            "c:2: `palette.hotkey`: `Spce` is not a key; did you mean `Space`?",
        ),
        (
            "[palette]\nhotkey = 'A'",
            "c:2: `palette.hotkey`: `A` could no longer be typed; add `Ctrl`, `Alt` or `Super`",
        ),
        (
            "[commands.sample.show]\nalias = 'a'",
            "c:1: `commands.sample.show` is not a setting; put the id in quotes: [commands.\"sample.show\"]",
        ),
        (
            "[commands.'sample.shwo']\nalias = 'a'",
            "c:1: there is no command `sample.shwo`; did you mean `sample.show`?",
        ),
        (
            "[commands]\n'sample.show'.alias = 'a'\n'sample.wipe'.alias = 'A'",
            "c:3: `sample.show` and `sample.wipe` both have the alias `A`; give one of them another",
        ),
    ] {
        assert_eq!(problems(config), [problem]);
    }
    assert!(problems("[sample]\roff = true")[0].ends_with("line endings"));
    assert!(problems("```toml\n[sample]\n```")[0].contains("remove the ```"));
    assert!(problems("[palette]\ntheme = “dark”")[0].ends_with("use straight quotes (\")"));
}

#[test]
fn a_bad_value_keeps_the_old_one_while_its_neighbours_apply() {
    let test = start("[sample]\nsize = 5");
    test.write_config("[sample]\nsize = -1\nunknown = 1\nnames = ['a']");
    test.wait_until("the reload", || !test.host.config.get::<Sample>().names.is_empty());
    assert!(test.palette.last_notice().ends_with("(1 of 2)"));
    assert_eq!(test.restart(&[SAMPLE]).host.config.get::<Sample>().size, 5);
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let test = start("\u{feff}[palette]\r\ncompact = true\r\n");
    assert!(test.host.config.get::<PaletteSettings>().compact);
    assert_eq!(test.palette.last_notice(), "");
}

#[test]
fn an_edit_changes_only_its_own_value() {
    let size = |before| edited(before, "size", Some(json!(2)));
    assert_eq!(
        size("# top\n[sample] # a\nsize  = 1 # b\noff = false\n"),
        "# top\n[sample] # a\nsize  = 2 # b\noff = false\n"
    );
    assert_eq!(size("\u{feff}[sample]\r\nsize = 1\r\n"), "\u{feff}[sample]\r\nsize = 2\r\n");
    assert_eq!(size("sample = { off = false }\n"), "sample = { off = false, size = 2 }\n");
    assert_eq!(size("# only a note"), "# only a note\n[sample]\nsize = 2\n");
    assert_eq!(edited("[sample]\nsize = 1\n", "size", None), "");

    let list = "[sample]\nnames = [\n  \"a\", # first\n  \"b\", # second\n]\n";
    let swapped = "[sample]\nnames = [\n  \"b\", # second\n  \"a\", # first\n]\n";
    assert_eq!(edited(list, "names", Some(json!(["b", "a"]))), swapped);
}

#[test]
fn a_file_with_broken_syntax_is_not_edited() {
    let test = start("[sample");
    let live = test.host.service::<LiveConfig>();
    let outcome =
        test.finish(async move { live.edit(&["sample", "off"], |_| Some(true.into())).await });
    assert!(outcome.unwrap_err().message.starts_with("Mend config.toml:1"));
    assert_eq!(test.config_text(), "[sample");
}
