//! The key of a command.

use std::fmt;

use deskhand_desktop::{Chord, Key, KeyCode, Layout, Modifiers};
use deskhand_key_engine::{Edge, Held, KeyName, Trigger};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct GlobalKey(pub Option<Hotkey>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Hotkey {
    /// The desktop can bind it.
    Chord(Chord),
    /// Only the key engine can tell it, as with `Double-Shift` or `RAlt-K`. What `Hyper` stands for
    /// is the engine's to say, so that word is kept.
    Engine(String),
}

impl TryFrom<String> for GlobalKey {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Ok(Self(None));
        }
        let (key, types) = match text.parse::<Chord>() {
            Ok(chord) => {
                let types =
                    matches!(chord.key, Key::Char(_) | Key::Space | Key::Enter | Key::Backspace);
                (Hotkey::Chord(chord), types && Modifiers::SHIFT.contains(chord.modifiers))
            }
            Err(as_chord) => {
                let strokes =
                    Trigger::parse_all(&text, Held::HYPER).map_err(|it| it.to_string())?;
                let Trigger { edge, modifiers, keys } = &strokes[0];
                let is_plain = *edge == Edge::Press
                    && Held::LEFT_SHIFT.both_sides().contains(modifiers.keys());
                let types = match **keys {
                    [KeyName::EitherModifier(_)] if *edge == Edge::Press => {
                        return Err(as_chord.to_string());
                    }
                    [KeyName::Character(_) | KeyName::Modifier(_)] => is_plain,
                    [KeyName::Place(key)] => {
                        is_plain && (Layout::default().types_with(key) || key == KeyCode::BACKSPACE)
                    }
                    _ => false,
                };
                let tidy = strokes.iter().map(Trigger::to_string).collect::<Vec<_>>().join(" ");
                let says = |word| text.to_lowercase().contains(word);
                let name = match (says("hyper"), says("shift")) {
                    (true, true) => text.trim().into(),
                    (true, false) => tidy.replace("Ctrl-Shift-Alt-Win-", "Hyper-"),
                    (false, _) => tidy,
                };
                (Hotkey::Engine(name), types)
            }
        };
        if types {
            return Err(format!("`{key}` could no longer be typed; add `Ctrl`, `Alt` or `Super`"));
        }
        Ok(Self(Some(key)))
    }
}

impl From<GlobalKey> for String {
    fn from(key: GlobalKey) -> Self {
        key.0.map(|key| key.to_string()).unwrap_or_default()
    }
}

impl fmt::Display for Hotkey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chord(chord) => chord.fmt(out),
            Self::Engine(text) => out.write_str(text),
        }
    }
}
