//! Against the system's own layouts and Compose table (Debian: xkb-data, libx11-data).

#![cfg(test)]

use deskhand_desktop::{Key, Modifiers};
use deskhand_xkb::{Keymap, keysym_name};

const SHIFT: u32 = 1;
const CAPS_LOCK: u32 = 2;
const CTRL: u32 = 4;
const NUM_LOCK: u32 = 16;
const ALT_GR: u32 = 128;

// Keys by their place on a US keyboard.
const TWO: u32 = 11;
const EQUAL: u32 = 21;
const BACKSPACE: u32 = 22;
const TAB: u32 = 23;
const Q: u32 = 24;
const E: u32 = 26;
const A: u32 = 38;
const K: u32 = 45;
const QUOTE: u32 = 48;
const LEFT_SHIFT: u32 = 50;
const COMMA: u32 = 59;
const KEYPAD_4: u32 = 83;
const KEYPAD_ENTER: u32 = 104;
const MENU: u32 = 135;

fn keymap(symbols: &str) -> Keymap {
    let text = format!(
        r#"xkb_keymap {{ xkb_keycodes {{ include "evdev+aliases(qwerty)" }};
        xkb_types {{ include "complete" }}; xkb_compat {{ include "complete" }};
        xkb_symbols {{ include "pc+{symbols}" }}; }};{}"#,
        '\0'
    );
    Keymap::from_text(text.as_bytes()).unwrap()
}

/// The chord and the text, or nothing.
fn press(keymap: &mut Keymap, mask: u32, group: u32, keycode: u32) -> String {
    keymap.set_state(mask, group);
    keymap.press(keycode, false).map_or_else(String::new, |press| {
        format!("{} [{}]", press.chord().map_or("?".into(), |chord| chord.to_string()), press.text)
    })
}

#[test]
fn a_key_gives_its_chord_and_its_text() {
    for (symbols, mask, group, keycode, expected) in [
        ("us", 0, 0, A, "A [a]"),
        ("us", SHIFT, 0, TWO, "Shift-2 [@]"),
        ("us", CAPS_LOCK, 0, A, "A [A]"),
        ("us", CTRL | 8 | 64, 0, A, "Ctrl-Alt-Super-A []"),
        ("us", SHIFT, 0, TAB, "Shift-Tab []"),
        ("us", 0, 0, LEFT_SHIFT, ""),
        ("us", 0, 0, KEYPAD_4, "Left []"),
        ("us", NUM_LOCK, 0, KEYPAD_4, "Num4 [4]"),
        ("us", 0, 0, KEYPAD_ENTER, "Enter []"),
        ("us", 0, 7, 9999, ""),
        ("us+ru:2", 0, 1, K, "K [л]"),
        ("ru", CTRL, 0, COMMA, "Ctrl-Comma []"),
        ("gr", CTRL, 0, Q, "Ctrl-Q []"),
        ("fr", 0, 0, Q, "A [a]"),
        ("fr", 0, 0, TWO, "2 [é]"),
        ("de", ALT_GR, 0, Q, "Q [@]"),
        ("de", 0, 0, QUOTE, "? [ä]"),
    ] {
        assert_eq!(press(&mut keymap(symbols), mask, group, keycode), expected, "{symbols}");
    }
}

#[test]
fn dead_keys_and_compose_join_and_lose_no_letter() {
    let mut german = keymap("de");
    let mut after_accent = |keycode| {
        assert_eq!(press(&mut german, 0, 0, EQUAL), "");
        assert_eq!(press(&mut german, 0, 0, LEFT_SHIFT), "");
        press(&mut german, 0, 0, keycode)
    };
    assert_eq!(after_accent(E), "E [é]");
    assert_eq!(after_accent(Q), "Q [q]");
    assert_eq!(after_accent(BACKSPACE), "");

    let mut us = keymap("us+compose(menu)");
    assert_eq!([MENU, A, E, E].map(|key| press(&mut us, 0, 0, key)), ["", "", "E [æ]", "E [e]"]);
}

#[test]
fn a_made_up_keymap_is_read_by_keysym_and_not_by_place() {
    let text = r#"xkb_keymap { xkb_keycodes { <K1> = 10; }; xkb_types { include "complete" };
        xkb_compat { include "complete" }; xkb_symbols { key <K1> {[ comma ]}; }; };"#;
    let mut keymap = Keymap::from_text(text.as_bytes()).unwrap();
    assert_eq!(press(&mut keymap, CTRL, 0, 10), "Ctrl-Comma []");
    assert!(keymap.layouts().is_empty());
    assert!(Keymap::from_text(b"xkb_keymap {").is_err());
}

#[test]
fn a_chord_is_found_under_each_layout() {
    let strokes = |symbols, chord: &str| -> Vec<_> {
        let strokes = keymap(symbols).strokes(chord.parse().unwrap());
        strokes.iter().map(|stroke| (stroke.group, stroke.keycode, stroke.modifiers)).collect()
    };
    let alt = Modifiers::ALT;
    assert_eq!(strokes("us+fr:2+ru:3", "Alt-A"), [(0, A, alt), (1, Q, alt), (2, A, alt)]);
    assert_eq!(strokes("de", "Alt-Slash"), [(0, 16, alt | Modifiers::SHIFT)]);
    assert_eq!(strokes("us", "Alt-Num4"), [(0, KEYPAD_4, alt)]);
    assert_eq!(strokes("us", "F24"), []);
}

#[test]
fn layouts_line_up_key_for_key() {
    let layouts = keymap("us+ru:2").layouts();
    let place = layouts[0].iter().position(|character| *character == 'f').unwrap();
    assert_eq!((layouts.len(), layouts[1][place]), (2, 'а'));
}

#[test]
fn keys_have_their_xkb_names() {
    let keys = [Key::Space, Key::Enter, Key::Char(','), Key::F(12), Key::Keypad('7')];
    assert_eq!(keys.map(keysym_name), ["space", "Return", "comma", "F12", "KP_7"].map(Some));
}
