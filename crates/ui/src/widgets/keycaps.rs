//! A chord as a row of keys.

use deskhand_core::icon::Symbol;
use deskhand_desktop::{Chord, Key};

use super::{Flex, label, row, symbol};
use crate::theme::{Theme, text_size};

const SIDE: f32 = 18.0;
const RADIUS: f32 = 6.0;

pub fn keycaps<T: Clone + 'static>(chord: Chord, theme: Theme) -> Flex<T> {
    let cap = || row().height(SIDE).plate(theme.selection(), RADIUS);
    let named = |name: &str| {
        let cap = cap().push(label(name, text_size::KEYCAP, theme.secondary()));
        if name.len() == 1 { cap.width(SIDE).centred() } else { cap.padding([0, 5]) }
    };
    let drawn =
        |drawing| cap().width(SIDE).centred().push(symbol(drawing, 12.0, theme.secondary()));
    let key = match chord.key {
        Key::Enter => drawn(Symbol::CornerDownLeft),
        Key::Up => drawn(Symbol::ArrowUp),
        Key::Down => drawn(Symbol::ArrowDown),
        Key::Left => drawn(Symbol::ArrowLeft),
        Key::Right => drawn(Symbol::ArrowRight),
        Key::Backspace => drawn(Symbol::Delete),
        Key::Escape => named("Esc"),
        Key::Char(character) => named(&character.to_uppercase().to_string()),
        other => named(&other.to_string()),
    };
    row().spacing(3.0).extend(chord.modifier_names().map(named)).push(key)
}
