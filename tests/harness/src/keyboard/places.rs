//! The notation `+LCtrl C -LCtrl`, which names each key by its place on a US keyboard.

use crate::Result;

/// Runs of keys with consecutive evdev codes, each with the code of its first key.
const RUNS: &[(u32, &str)] = &[
    (1, "Escape 1 2 3 4 5 6 7 8 9 0 Minus Plus Back Tab Q W E R T Y U I O P"),
    (28, "Return LCtrl A S D F G H J K L Semicolon Quote BackQuote LShift"),
    (44, "Z X C V B N M Comma Period Slash RShift"),
    (56, "LAlt Space CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 NumLock"),
    (87, "F11 F12"),
    (97, "RCtrl"),
    (100, "RAlt"),
    (102, "Home Up PageUp Left Right End Down PageDown Insert Delete"),
    (119, "Pause"),
    (125, "LWin RWin Apps"),
    (183, "F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24"),
];

fn places() -> impl Iterator<Item = (u32, &'static str)> {
    RUNS.iter().flat_map(|&(first, names)| (first..).zip(names.split(' ')))
}

pub(crate) fn name_of(code: u32) -> String {
    let place = places().find(|&(known, _)| known == code);
    place.map_or_else(|| format!("#{code}"), |(_, name)| name.into())
}

fn code_of(name: &str) -> Result<u32> {
    let named = places().find(|&(_, known)| known == name).map(|(code, _)| code);
    named
        .or_else(|| name.strip_prefix('#')?.parse().ok())
        .ok_or_else(|| format!("there is no key called {name:?}").into())
}

/// Each event as an evdev code and whether the key goes down.
pub(crate) fn parse_events(text: &str) -> Result<Vec<(u32, bool)>> {
    let mut events = Vec::new();
    for word in text.split_whitespace() {
        match word.split_at_checked(1) {
            Some(("+", name)) => events.push((code_of(name)?, true)),
            Some(("-", name)) => events.push((code_of(name)?, false)),
            _ => events.extend([(code_of(word)?, true), (code_of(word)?, false)]),
        }
    }
    Ok(events)
}
