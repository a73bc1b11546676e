use deskhand_core::config::Settings;
use deskhand_services::{AppList, PasteKeys};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

/// Clipboard history.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClipboardSettings {
    /// Whether copies are recorded. Entries stay while it is off.
    pub enabled: bool,
    /// For how long an entry that is not pinned is kept: 1, 7, 30, 90, 180, 365 or `"forever"`.
    #[schemars(with = "Value")]
    pub retention_days: Days,
    /// A larger copy is not kept.
    #[schemars(with = "u16")]
    pub max_item_mb: Megabytes,
    /// Apps whose copies are not recorded, as globs for their id, class or executable.
    pub ignored_apps: AppList,
    /// What Enter does: `paste`, `copy`, or paste as `plain` text.
    pub default_action: Manner,
    /// The chord that pastes, for apps in which the usual one does not.
    paste_keys: PasteKeys,
    /// Find pictures and PDFs by the text in them.
    pub ocr_search: bool,
    /// The languages of that text, by Tesseract's names.
    pub ocr_languages: Vec<String>,
}

impl Default for ClipboardSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            retention_days: Days(90),
            max_item_mb: Megabytes(32),
            ignored_apps: AppList::of(&[AppList::PASSWORD_MANAGERS]),
            default_action: Manner::Paste,
            paste_keys: PasteKeys::default(),
            ocr_search: false,
            ocr_languages: vec!["eng".into()],
        }
    }
}

impl Settings for ClipboardSettings {
    const TABLE: &str = "clipboard";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Manner {
    Paste,
    Copy,
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "Value")]
pub struct Days(pub u32);

impl Days {
    pub const FOREVER: Self = Self(u32::MAX);
}

impl TryFrom<Value> for Days {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let known = [1, 7, 30, 90, 180, 365].into_iter().find(|days| value == json!(days));
        known.map(Self).or((value == "forever").then_some(Self::FOREVER)).ok_or_else(|| {
            format!(
                "{:.40} is not one of the periods; use 1, 7, 30, 90, 180, 365 or \"forever\"",
                value.to_string()
            )
        })
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "u16")]
pub struct Megabytes(u16);

impl Megabytes {
    pub fn bytes(self) -> usize {
        usize::from(self.0) << 20
    }
}

impl TryFrom<u16> for Megabytes {
    type Error = String;

    /// A text, its search key and its HTML must fit in one row of SQLite's, which is 1 GB.
    fn try_from(count: u16) -> Result<Self, String> {
        let fits = (1..=256).contains(&count);
        fits.then_some(Self(count))
            .ok_or(format!("{count} is out of range; write a number from 1 to 256"))
    }
}
