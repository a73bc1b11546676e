//! The tables that belong to the frame itself.

use std::collections::HashMap;

use deskhand_desktop::{Chord, Key, Modifiers};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Flaw, GlobalKey, Hotkey, Review, Settings};
use crate::builtin::TOGGLE;

/// The palette's window.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PaletteSettings {
    /// The key that shows and hides the palette; `""` for none.
    pub hotkey: GlobalKey,
    /// `system` follows the desktop's colour scheme.
    pub theme: ThemeChoice,
    /// The icon theme's name; `""` follows the desktop.
    pub icon_theme: String,
    /// Scales everything by 0.9, 1 or 1.15, on top of the monitor's scale.
    pub interface_size: InterfaceSize,
    /// Show only the search bar until you type or press Down.
    pub compact: bool,
    /// `back` clears the query, then goes back, then hides; `close` hides from any depth.
    pub escape: Escape,
    /// For how many seconds a dismissed palette keeps its screen and query.
    pub pop_to_root_secs: u32,
}

impl Default for PaletteSettings {
    fn default() -> Self {
        Self {
            hotkey: GlobalKey(Some(Hotkey::Chord(Chord::new(Modifiers::ALT, Key::Space)))),
            theme: ThemeChoice::System,
            icon_theme: String::new(),
            interface_size: InterfaceSize::Default,
            compact: false,
            escape: Escape::Back,
            pop_to_root_secs: 0,
        }
    }
}

impl Settings for PaletteSettings {
    const TABLE: &str = "palette";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ThemeChoice {
    System,
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum InterfaceSize {
    Small,
    Default,
    Large,
}

impl InterfaceSize {
    pub fn factor(self) -> f32 {
        match self {
            Self::Small => 0.9,
            Self::Default => 1.0,
            Self::Large => 1.15,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Escape {
    Back,
    Close,
}

/// One table for each command that you want to change, named by its id in quotes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct CommandSettings(pub IndexMap<String, CommandChoices>);

impl Settings for CommandSettings {
    const TABLE: &str = "commands";

    fn review(config: &Review) -> Vec<Flaw> {
        let (palette, commands) = (config.get::<PaletteSettings>(), config.get::<Self>());
        let mut flaws = Vec::new();
        let mut owners = HashMap::new();
        for (key, id) in assigned_keys(&palette, &commands) {
            if let Some(earlier) = owners.insert(key, id).filter(|earlier| *earlier != id) {
                let cause = format!("`{earlier}` and `{id}` both have {key}, and `{id}` wins");
                flaws.push(Flaw::at(
                    &[Self::TABLE, id, "key"],
                    cause,
                    "give one of them another key",
                ));
            }
        }
        let mut owners = HashMap::new();
        for (id, alias) in commands.0.keys().filter_map(|id| Some((id, commands.alias(id)?))) {
            if let Some(earlier) = owners.insert(alias.to_lowercase(), id) {
                let cause = format!("`{earlier}` and `{id}` both have the alias `{alias}`");
                flaws.push(Flaw::at(
                    &[Self::TABLE, id, "alias"],
                    cause,
                    "give one of them another",
                ));
            }
        }
        let ids = commands.0.keys();
        flaws.extend(ids.filter_map(|id| config.unknown_command(id, &[Self::TABLE, id])));
        flaws
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CommandChoices {
    /// A global key that runs it.
    pub key: GlobalKey,
    /// A short name that puts it first in the search.
    pub alias: String,
    /// Leave it out of the search. Its key and links still work.
    pub hidden: bool,
}

impl CommandSettings {
    pub fn alias(&self, id: &str) -> Option<&str> {
        self.0.get(id).map(|choices| choices.alias.trim()).filter(|alias| !alias.is_empty())
    }

    pub fn is_hidden(&self, id: &str) -> bool {
        self.0.get(id).is_some_and(|choices| choices.hidden)
    }
}

/// Each key with its command, in the order in which a later one wins.
pub fn assigned_keys<'a>(
    palette: &'a PaletteSettings,
    commands: &'a CommandSettings,
) -> Vec<(&'a Hotkey, &'a str)> {
    let of_commands = commands.0.iter().map(|(id, choices)| (&choices.key, id.as_str()));
    let all = std::iter::once((&palette.hotkey, TOGGLE)).chain(of_commands);
    all.filter_map(|(key, id)| Some((key.0.as_ref()?, id))).collect()
}
