//! The `[keys]` table. Bindings are taken as they come, so that a bad one costs only itself:
//! `keymap` reads them.

use std::collections::BTreeMap;

use deskhand_core::config::{Flaw, Review, Settings};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Keymap;

/// Key remapping.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct KeySettings {
    /// `false` leaves the keyboards alone, whatever else is written here.
    pub enabled: bool,
    /// Keys that are taken for other keys, before anything else looks at them.
    pub replace: Map<String, Value>,
    /// Keys that become modifiers, such as `User0` or `LCtrl`.
    pub modifiers: Map<String, Value>,
    /// A key that holds Ctrl, Alt, Shift and Super at once.
    pub hyper: Option<Hyper>,
    /// Keyboards to leave alone, by name or by `vendor:product`.
    pub ignore_devices: Vec<String>,
    /// Bindings, and where they apply.
    #[schemars(with = "Vec<TableSettings>")]
    pub table: Value,
    /// Tapped so that an Alt or Super that was used does not look like a lone tap.
    pub mask_key: String,
    /// The pause between the keys of a list or a text.
    pub output_delay_ms: u16,
    /// How close together the keys of a chord must go down.
    pub chord_ms: u16,
    /// How long a lone tap may last; 0 for no limit.
    pub oneshot_ms: u32,
    /// How long a prefix waits for its next key; 0 for no limit.
    pub prefix_ms: u32,
}

impl Default for KeySettings {
    fn default() -> Self {
        Self {
            enabled: true,
            replace: Map::new(),
            modifiers: Map::new(),
            hyper: None,
            ignore_devices: Vec::new(),
            table: Value::Null,
            mask_key: "LCtrl".into(),
            output_delay_ms: 1,
            chord_ms: 50,
            oneshot_ms: 0,
            prefix_ms: 0,
        }
    }
}

impl Settings for KeySettings {
    const TABLE: &str = "keys";

    fn review(config: &Review) -> Vec<Flaw> {
        let Keymap { mut flaws, commands, .. } =
            Keymap::read(&config.get(), &config.get(), &config.get());
        flaws.extend(commands.iter().filter_map(|(id, path)| {
            config.unknown_command(id, &path.iter().map(String::as_str).collect::<Vec<_>>())
        }));
        flaws
    }
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Hyper {
    /// The key that becomes Hyper.
    pub key: Value,
    /// What it does when it is tapped alone.
    pub tap: Value,
    /// `false` leaves Shift out.
    pub shift: Option<bool>,
}

/// Bindings that apply while all of its conditions hold.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TableSettings {
    /// The focused app's id, class or executable, as a glob with `|` between alternatives.
    pub app: Option<String>,
    /// Apps in which it does not apply.
    pub not_app: Option<String>,
    /// The focused window's title.
    pub title: Option<String>,
    /// The focus path, as one glob in which case counts.
    pub path: Option<String>,
    /// The keyboard's name or `vendor:product`.
    pub device: Option<String>,
    /// Whether the input method is on.
    pub ime: Option<bool>,
    /// The layer that it is part of.
    pub layer: Option<String>,
    /// What each key does.
    #[schemars(with = "BTreeMap<String, Value>")]
    pub bind: Map<String, Value>,
}

impl TableSettings {
    pub const FIELDS: [&str; 8] =
        ["app", "not_app", "title", "path", "device", "ime", "layer", "bind"];
}
