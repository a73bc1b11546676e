//! What Keyhac 2.7.0 gave an app for the same config and keys. Each line of `keyhac-traces.jsonl` is one run.

use std::collections::BTreeSet;

use serde_json::Value;

use super::*;

/// What an app can tell of some events: not the releases of swallowed keys, nor how modifiers got as they are.
#[derive(Debug, Default, PartialEq)]
struct Effect {
    presses: Vec<(String, BTreeSet<String>)>,
    lone_taps: Vec<String>,
    left_down: BTreeSet<String>,
}

fn effect<'a>(events: impl IntoIterator<Item = &'a str>) -> Effect {
    let is_modifier =
        |key: &str| ["Shift", "Ctrl", "Alt", "Win"].iter().any(|it| key.get(1..) == Some(it));
    let (mut effect, mut alone) = (Effect::default(), None);
    for event in events {
        let (sign, key) = event.split_at(1);
        let modifiers =
            BTreeSet::from_iter(effect.left_down.iter().filter(|it| is_modifier(it)).cloned());
        if sign == "-" && effect.left_down.remove(key) {
            effect.lone_taps.extend(alone.take().filter(|it| it == key));
        } else if sign == "+" && (effect.left_down.insert(key.into()) || !is_modifier(key)) {
            alone = (modifiers.is_empty() && (key.ends_with("Alt") || key.ends_with("Win")))
                .then(|| key.to_owned());
            effect.presses.extend((!is_modifier(key)).then(|| (key.into(), modifiers)));
        }
    }
    effect
}

fn check(half: usize) {
    let session = &Session::bus_only();
    let (deskhand, mut failures) = (deskhand(session), Vec::new());
    let traces = Vec::from_iter(include_str!("keyhac-traces.jsonl").lines());
    assert_eq!(traces.len(), 260);
    for line in traces.into_iter().skip(half).step_by(2) {
        let trace: Value = serde_json::from_str(line).expect("JSON");
        let text = |name: &str| trace[name].as_str().expect("a text");
        let events = |name: &str| {
            Vec::from_iter(trace[name].as_array().expect("a list").iter().filter_map(Value::as_str))
        };
        let file = session.write("trace.py", text("config_py"));
        let call = ["keys", "simulate", "--config", &file.to_string_lossy(), "--app", text("app")];
        let output = deskhand.run_with_input(&call, events("input").join(" ")).success();
        let (ours, theirs) = (effect(output.split_whitespace()), effect(events("output")));
        let taps_agree = !text("name").starts_with("lone-") || ours.lone_taps == theirs.lone_taps;
        if ours.presses != theirs.presses || !ours.left_down.is_empty() || !taps_agree {
            failures.push(format!(
                "{}: {}\n  Keyhac: {}",
                text("name"),
                output.trim(),
                events("output").join(" ")
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_even_runs_give_what_keyhac_gave() {
    check(0);
}

#[test]
fn the_odd_runs_give_what_keyhac_gave() {
    check(1);
}

#[test]
fn tables_are_edited_nested_and_replayed_through() {
    let session = &Session::bus_only();
    let body = "keymap.define_modifier('CapsLock', 'User0')
kt['User0-E'] = lambda: kt.__setitem__('u0-j', 'Left')
kt['F1'] = 'A'
assert kt['D-f1'] == 'A' and KeyCondition.from_str('O-LC-Tab') == KeyCondition(9, 2 << 16, oneshot=True)
del kt['F1']
kt['Nonsense-A'] = 'B'
kt['F2'] = 'Nonsense'
loop = keymap.define_keytable(name='loop')
kt['F3'] = loop['F3'] = loop
loop['A'] = 'B'
def replay():
    with keymap.get_input_context(replay=True) as ctx: ctx.send_key('User0-J')
kt['F4'] = replay
def half():
    with keymap.get_input_context() as ctx: ctx.send_key('X'); ctx.send_key('No such key')
kt['F5'] = half
class Shout(InputText):
    def __call__(self): send('Shift-1'); super().__call__()
kt['F6'] = Shout('y')
kt['F7'] = lambda: (send('D-LShift'), kt.__setitem__('F8', lambda: None))
kt['U-F7'] = lambda: send('U-LShift')
keymap.define_keytable(app='')['Q'] = 'W'
keymap.define_keytable(custom_condition_func=lambda _: kt.__setitem__('F9', lambda: None))";
    let file = session.write("config.py", script(body));
    let input = "+CapsLock J E J -CapsLock\nF1 F2\nF3 F3 A\nF4\nF5\nF6\n+F7 Q\n-F7";
    let ran = deskhand(session).run_with_input(
        &["keys", "simulate", "--config", &file.to_string_lossy(), "--app", "editor"],
        input,
    );
    let expected = "+J -J +Left -Left\n+F1 -F1 +F2 -F2\n+B -B\n+Left -Left\n+X -X +F5 -F5\n+LShift +1 -1 -LShift +Y -Y\n+LShift +Q -Q\n-LShift\n";
    assert_eq!(ran.stdout, expected, "{}", ran.stderr);
    for part in ["'Nonsense-A' on line 13", "config.py, line 14: `Nonsense`", "ValueError"] {
        assert!(ran.stderr.contains(part), "{}", ran.stderr);
    }
}
