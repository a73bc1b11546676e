//! Random configs under random events. A failure prints both, ready for a scenario file.

use std::collections::BTreeSet;

use deskhand_keys::Simulation;
use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::{load, simulate};

const BOUND: &[&str] =
    &["A", "S", "J", "K", "CapsLock", "Space", "Escape", "LShift", "RCtrl", "LAlt"];
/// No config names these.
const FREE: &[&str] = &["1", "2", "3", "4"];
const MODIFIERS: &[&str] = &["LShift", "RShift", "LCtrl", "RCtrl", "LAlt", "RAlt", "LWin", "RWin"];

fn settings() -> Config {
    Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    }
}

fn stroke() -> impl Strategy<Value = String> {
    let modifiers = select(&["", "", "", "Ctrl-", "Shift-", "LAlt-", "Win-", "User0-"][..]);
    (modifiers, select(BOUND)).prop_map(|(modifiers, key)| format!("{modifiers}{key}"))
}

fn trigger(has_prefixes: bool) -> impl Strategy<Value = String> {
    prop_oneof![
        6 => stroke(),
        2 => (select(&["O-", "U-"][..]), stroke()).prop_map(|(edge, stroke)| format!("{edge}{stroke}")),
        2 => (stroke(), select(BOUND)).prop_map(|(first, second)| format!("{first}+{second}")),
        1 => select(&["Double-Shift", "Double-Ctrl"][..]).prop_map(String::from),
        1 => (stroke(), stroke()).prop_map(move |(first, second)| match has_prefixes {
            true => format!("{first} {second}"),
            false => first,
        }),
    ]
}

fn action(has_macros: bool) -> impl Strategy<Value = String> {
    let key = || stroke().prop_map(|stroke| format!("'{}'", stroke.replace("User0-", "")));
    let others =
        &["{ text = 'aJé' }", "{ wait = 120 }", "{ click = 'left' }", "'window.switch'", "'Win'"];
    let step = prop_oneof![3 => key(), 1 => select(&others[..]).prop_map(String::from)];
    let held = || select(&["LShift", "Ctrl-Alt", "RWin", "User0", "one", "two"][..]);
    let decide = select(&["press", "release", "timeout"][..]);
    prop_oneof![
        4 => vec(step, 0..3).prop_map(|steps| format!("[{}]", steps.join(", "))),
        3 => (key(), held(), decide, select(&[0, 80][..])).prop_map(|(tap, hold, decide, idle)| {
            format!("{{ tap = {tap}, hold = '{hold}', decide = '{decide}', idle_ms = {idle} }}")
        }),
        2 => (select(&["hold", "sticky"][..]), held()).prop_map(|(role, held)| format!("{{ {role} = '{held}' }}")),
        1 => select(&["{ toggle = 'one' }", "'pass'", "['D-LAlt', 'S', 'U-LAlt']"][..]).prop_map(String::from),
        1 => select(&["'keys.macro.toggle'", "'keys.macro.play'"][..])
            .prop_map(move |id| if has_macros { id } else { "[]" }.into()),
    ]
}

/// Some of its bindings are mistakes, which are left out as in any config.
fn config(may_take_free_keys: bool) -> impl Strategy<Value = String> {
    let conditions = ["", "app = 'editor'", "device = 'second'", "layer = 'one'", "layer = 'two'"];
    let bindings = || {
        prop::collection::btree_map(trigger(may_take_free_keys), action(may_take_free_keys), 0..6)
    };
    let general = &[
        "",
        "modifiers = { CapsLock = 'User0', Space = 'LShift' }",
        "replace = { CapsLock = 'RCtrl', A = 'S' }",
        "hyper = { key = 'CapsLock', tap = 'Escape' }\nprefix_ms = 100",
    ];
    let holder = (select(&["F1", "Ctrl-F1"][..]), select(&["LShift", "K", "LWin"][..]));
    (select(&general[..]), vec(bindings(), conditions.len()), holder).prop_map(
        move |(general, tables, (holder, held))| {
            let tables = conditions.iter().zip(tables).map(|(condition, bindings)| {
                let lines: String = bindings
                    .iter()
                    .map(|(keys, action)| format!("'{keys}' = {action}\n"))
                    .collect();
                format!("[[keys.table]]\n{condition}\n[keys.table.bind]\n{lines}")
            });
            let holding = format!(
                "[[keys.table]]\nbind = {{ {holder} = 'D-{held}', U-{holder} = 'U-{held}', F9 = 'keys.macro.toggle', F10 = 'keys.macro.play' }}\n"
            );
            format!("[keys]\n{general}\n{}{holding}", tables.collect::<String>())
        },
    )
}

/// Keys go down, repeat and come up as fingers can make them, and at the end all are up.
fn events(
    keys: Vec<&'static str>,
    upsets: &'static [&'static str],
) -> impl Strategy<Value = String> {
    let pauses = &["5ms", "30ms", "90ms", "260ms", "app=editor", "app=other", "click"];
    let word = prop_oneof![
        12 => select(keys).prop_map(|key| ("", key)),
        2 => Just(("repeat", "")),
        5 => select(&pauses[..]).prop_map(|word| ("word", word)),
        1 => select(upsets).prop_map(|word| ("word", word)),
    ];
    vec(word, 0..60).prop_map(|words| {
        let (mut down, mut device, mut input) = (Vec::new(), "device=keyboard", Vec::new());
        for (kind, word) in words {
            match (kind, down.iter().position(|it: &(&str, &str)| *it == (device, word))) {
                ("", Some(at)) => input.push(format!("-{}", down.remove(at).1)),
                ("", None) => input.push(format!("+{}", down.push_mut((device, word)).1)),
                ("repeat", _) => input
                    .extend(down.last().filter(|it| it.0 == device).map(|it| format!("+{}", it.1))),
                _ => input.push(word.into()),
            }
            if word == "unplug" {
                down.retain(|it| it.0 != device);
            } else if word.starts_with("device=") {
                device = word;
            }
        }
        input.extend(down.iter().map(|(device, key)| format!("{device} -{key}")));
        input.join(" ")
    })
}

/// Without repeats.
fn presses<'a>(events: &'a str, of: &[&str]) -> Vec<&'a str> {
    let mut down = BTreeSet::new();
    let is_fresh = |word: &&'a str| match word.split_at(1) {
        ("+", key) => of.contains(&key) && down.insert(key),
        ("-", key) => {
            down.remove(key);
            false
        }
        _ => false,
    };
    events.split_whitespace().filter(is_fresh).collect()
}

const UPSETS: &[&str] =
    &["reload", "unplug", "lock", "unlock", "device=second", "device=keyboard", "ime=on"];

proptest! {
    #![proptest_config(settings())]

    #[test]
    fn when_all_keys_are_up_nothing_is_held(
        config in config(true),
        input in events([BOUND, &FREE[..1], &["F1", "F9", "F10", "Back", "Return"]].concat(), UPSETS),
    ) {
        let (output, mut down) = (simulate(&load(&config).0, &input), BTreeSet::new());
        for word in output.split_whitespace() {
            match word.split_at(1) {
                ("+", key) => prop_assert!(down.insert(key) || !MODIFIERS.contains(&key), "{key} twice in {output}"),
                ("-", key) => prop_assert!(down.remove(key), "{key} was not down in {output}"),
                _ => {}
            }
        }
        prop_assert!(down.is_empty(), "{down:?} stuck in {output}");
    }

    #[test]
    fn unbound_keys_come_out_in_order_among_bound_ones(
        config in config(false),
        input in events([BOUND, FREE, FREE].concat(), &["reload"]),
    ) {
        let output = simulate(&load(&config).0, &input);
        prop_assert_eq!(presses(&output, FREE), presses(&input, FREE));
    }

    #[test]
    fn unbound_typing_is_unchanged_and_undelayed(
        config in config(true),
        input in events([FREE, &["RShift", "LCtrl", "RAlt"]].concat(), &["ime=on"]),
    ) {
        // A modifier's repeats mean nothing, and double taps of these two are bound.
        let (keymap, mut down) = (load(&config.replace("Double-", "Double-User0-")).0, BTreeSet::new());
        let mut simulation = Simulation::new(&keymap.rules, &[], None, false);
        for word in input.split_whitespace() {
            let is_passed = match word.split_at(1) {
                ("+", key) => down.insert(key) || FREE.contains(&key),
                (sign, key) => sign == "-" && down.remove(key),
            };
            prop_assert_eq!(simulation.play(word).unwrap(), if is_passed { word } else { "" });
        }
    }

    #[test]
    fn no_text_makes_a_binding_panic(keys in "[-+ ()A-Za-z0-9_.é]{0,12}", value in "[-+ ()A-Za-z0-9_.é]{0,12}") {
        let (keymap, _) = load(&format!("[keys]\nreplace = {{ '{keys}' = '{value}' }}\n[keys.table.bind]\n'{keys}' = '{value}'"));
        prop_assert_eq!(simulate(&keymap, "KEY_MICMUTE"), "+KEY_MICMUTE -KEY_MICMUTE");
    }
}
