//! Keys as a row of caps.

use deskhand_core::icon::Symbol;
use deskhand_desktop::Key;

use super::{Flex, label, row, symbol};
use crate::theme::{Theme, text_size};

const SIDE: f32 = 18.0;
const RADIUS: f32 = 6.0;

/// `keys` is written as in the config: `Ctrl-K`, `Ctrl-X S`, `J+K`, `Double-Shift`, `O-RAlt`.
pub fn keycaps<T: Clone + 'static>(keys: impl ToString, theme: Theme) -> Flex<T> {
    let keys = keys.to_string();
    row().spacing(8.0).extend(keys.split(' ').map(|stroke| {
        let word = |word| row().padding([0, 2]).push(label(word, text_size::KEYCAP, theme.hint()));
        let caps = |names: &str| Vec::from_iter(names.split(['-', '+']).map(|it| cap(it, theme)));
        let stroke = match stroke.split_once('-') {
            Some(("Double", key)) => caps(&format!("{key}-{key}")),
            Some(("O", rest)) => [word("tap")].into_iter().chain(caps(rest)).collect(),
            Some(("U", rest)) => [word("release")].into_iter().chain(caps(rest)).collect(),
            _ => caps(stroke),
        };
        row().spacing(3.0).extend(stroke)
    }))
}

fn cap<T: Clone + 'static>(name: &str, theme: Theme) -> Flex<T> {
    let cap = || row().height(SIDE).plate(theme.selection(), RADIUS);
    let named = |name: &str| {
        let cap = cap().push(label(name, text_size::KEYCAP, theme.secondary()));
        if name.len() == 1 { cap.width(SIDE).centred() } else { cap.padding([0, 5]) }
    };
    let drawn =
        |drawing| cap().width(SIDE).centred().push(symbol(drawing, 12.0, theme.secondary()));
    match Key::named(name) {
        Some(Key::Enter) => drawn(Symbol::CornerDownLeft),
        Some(Key::Up) => drawn(Symbol::ArrowUp),
        Some(Key::Down) => drawn(Symbol::ArrowDown),
        Some(Key::Left) => drawn(Symbol::ArrowLeft),
        Some(Key::Right) => drawn(Symbol::ArrowRight),
        Some(Key::Backspace) => drawn(Symbol::Delete),
        Some(Key::Escape) => named("Esc"),
        Some(Key::Char(character)) => named(&character.to_uppercase().to_string()),
        _ => named(&name.trim_start_matches("KEY_").replace("Win", "Super")),
    }
}
