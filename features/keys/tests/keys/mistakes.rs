use crate::{load, simulate};

#[test]
fn a_bad_binding_is_named_with_its_line_and_the_rest_load() {
    for (binding, problem) in [
        ("Ctrl-Hoem = 'A'", "`Hoem` is not a key; did you mean `Home`?"),
        ("F2 = ['A', 'Shfit-B']", "`Shfit` is not a modifier; did you mean `Shift`?"),
        (
            "F2 = 'keys.macro.togle'",
            "no command `keys.macro.togle`; did you mean `keys.macro.toggle`?",
        ),
        ("F2 = { txet = 'a' }", "`txet` is not a step; did you mean `text`?"),
        (
            "F2 = { text = 'a', wait = 1 }",
            "`wait` does not go with `text`; remove it, or write a list of steps",
        ),
        ("F2 = { run = 'foot -e htop' }", "write the program and its arguments as a list"),
        ("F2 = { wait = -1 }", "`wait` cannot be -1; write milliseconds, from 0 to 60000"),
        ("F2 = { click = 'rigth' }", "did you mean `right`?"),
        ("F2 = { tap = 'A', hold = 'nva' }", "neither a modifier nor a layer; did you mean `nav`?"),
        (
            "F2 = { tap = 'A', hold = 'Crtl' }",
            "neither a modifier nor a layer; did you mean `Ctrl`?",
        ),
        ("F2 = { tap = 'A' }", "`tap` has no `hold`"),
        ("F2 = { tap = 'A', hold = 'nav', idle = 5 }", "did you mean `idle_ms`?"),
        ("F2 = { toggle = 'symbols' }", "there is no layer `symbols`; use one of `nav`"),
        ("O-F2 = { layer = 'nav' }", "`O-F2` cannot be held"),
        ("F2 = 'User0-A'", "`User0` never reaches applications"),
        ("F2 = ''", "write `[]` for a key that does nothing"),
        ("F2 = 'Ctrl C'", "a blank follows a modifier; did you mean `Ctrl-C`?"),
        ("F2 = '@'", "to type the sign, write { text = '@' }"),
        ("CapsLock = 'Ctrl'", "this only taps LCtrl; to hold it, write { hold = \"LCtrl\" }"),
        ("'F2 U-A' = 'B'", "`U-A` cannot follow a prefix"),
        ("F2 = true", "true is not a name"),
        ("F2 = { text = \"\\u001b\" }", "the control character"),
        ("'F1 A' = 'B'", "`F1` is both a prefix and a binding of its own"),
        ("Cmd-K = 'A'\nCmd-J = 'B'", "no key makes `Cmd`"),
    ] {
        let config = format!(
            "[[keys.table]]\nlayer = 'nav'\n[[keys.table]]\n[keys.table.bind]\nF1 = 'X'\n{binding}\nF3 = 'Y'"
        );
        let (keymap, problems) = load(&config);
        assert!(
            matches!(&problems[..], [one] if one.starts_with("6: ") && one.contains(problem)),
            "{problems:?}"
        );
        assert_eq!(simulate(&keymap, "F1 F3"), "+X -X +Y -Y");
    }
}

#[test]
fn a_table_with_a_bad_condition_applies_nowhere() {
    for (condition, problem) in [
        ("ap = 'foot'", "2: `ap` is no condition, so the table is off; did you mean `app`?"),
        ("app = ['foot', 'kitty']", "write text in quotes, with | between alternatives"),
        ("title = '[draft'", "2: a `[` in `[draft` is not closed"),
        ("ime = 'on'", "write true or false"),
        ("Ctrl-A = 'Home'", "move the binding under [keys.table.bind]"),
    ] {
        let (keymap, problems) =
            load(&format!("[[keys.table]]\n{condition}\nbind = {{ A = 'B' }}"));
        assert!(matches!(&problems[..], [one] if one.contains(problem)), "{problems:?}");
        assert_eq!(simulate(&keymap, "app=foot A"), "+A -A");
    }
}

#[test]
fn the_other_settings_name_their_mistakes() {
    for (setting, problem) in [
        ("replace = { Capslok = 'Escape' }", "2: `Capslok` is not a key; did you mean `CapsLock`?"),
        (
            "replace = { A = 'Ctrl-B' }",
            "2: `Ctrl-B` is more than one key; bind it in a [[keys.table]] instead",
        ),
        ("modifiers = { Apps = 'Usre0' }", "2: `Usre0` is not a modifier; did you mean `User0`?"),
        ("hyper = { tap = 'Escape' }", "2: a key is missing; name one, as in key = \"CapsLock\""),
        (
            "table = { bind = { app = 'foot' } }",
            "2: `app` is among the bindings, so the table is off; move it above [keys.table.bind]",
        ),
        (
            "table.bind.O-Caps = 'A'\nreplace.Caps = 'LCtrl'",
            "2: `CapsLock` is replaced, so no table sees it; bind `LCtrl`",
        ),
        ("chord_msec = 5", "2: `keys.chord_msec` is not a setting; did you mean `chord_ms`?"),
    ] {
        assert_eq!(load(&format!("[keys]\n{setting}")).1, [problem]);
    }
}

#[test]
fn one_table_may_have_single_brackets() {
    let (keymap, problems) = load("[keys.table.bind]\nA = 'B'\nC = 'Nope'");
    assert!(problems[0].starts_with("3: "), "{problems:?}");
    assert_eq!(simulate(&keymap, "A"), "+B -B");
}

#[test]
fn a_file_of_nothing_but_mistakes_is_given_up() {
    let bindings: String = (0..50_000).map(|number| format!("Key{number} = 'A'\n")).collect();
    let (_, problems) = load(&format!("[[keys.table]]\n[keys.table.bind]\n{bindings}"));
    assert_eq!(
        problems[99..],
        ["102: no binding from here on was read; correct the mistakes above"]
    );
}

#[test]
fn a_commands_key_cannot_take_one_that_is_needed_for_typing() {
    let problems = |key| load(&format!("commands.'window.switch'.key = '{key}'")).1;
    for key in ["Space K", "LShift", "KEY_A", "RShift-Return"] {
        assert!(problems(key).concat().contains("could no longer be typed"), "{key}");
    }
    for key in ["O-RShift", "RAlt-K", "Hyper-T", "KEY_CALC", "Ctrl-X B", "Double-Super"] {
        assert_eq!(problems(key), [""; 0]);
    }
}
