//! The choices and records within the `[spatial]` table.

use deskhand_core::icon::Symbol;
use deskhand_desktop::Modifiers;
use deskhand_spatial_engine::Rule;
use deskhand_ui::Color;
use schemars::JsonSchema;
use serde::Deserialize;

macro_rules! choices {
    ($($name:ident: $($choice:ident),+;)+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($choice),+ }
    )+};
}

choices! {
    Preset: Super, CtrlAlt;
    RailSide: Left, Right;
    RailIconStyle: App, Category, Hybrid;
    TabStyle: Full, Name, Icon;
    TabSizing: Fit, Equal;
}

impl Preset {
    pub fn prefix(self) -> Modifiers {
        match self {
            Self::Super => Modifiers::SUPER,
            Self::CtrlAlt => Modifiers::CTRL | Modifiers::ALT,
        }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawnLayout {
    pub id: String,
    pub name: Option<String>,
    /// Parts of the display from 0 to 1, in the order that they are filled.
    #[serde(default)]
    pub zones: Vec<DrawnZone>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawnZone {
    pub x: f64,
    pub y: f64,
    pub w: f64,
    pub h: f64,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PinnedWorkspace {
    pub name: String,
    /// The name of a Lucide icon.
    pub symbol: Option<SymbolName>,
    pub layout: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WindowRule {
    /// The window's app id, or either part of its `WM_CLASS`.
    pub app: String,
    /// A regular expression that is found in its title.
    pub title_regex: Option<TitlePattern>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct TitlePattern(pub String);

impl TryFrom<String> for TitlePattern {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        match Rule::new("", Some(&pattern)) {
            Ok(_) => Ok(Self(pattern)),
            Err(cause) => {
                Err(format!("`{pattern:.80}` is no regular expression, {cause}; correct it"))
            }
        }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct SymbolName(pub String);

impl SymbolName {
    /// SpacialShell's symbols are Apple's, of which the usual ones have a twin.
    const TWINS: [(&str, &str); 14] = [
        ("square.grid.2x2", "layout-grid"),
        ("chevron.left.forwardslash.chevron.right", "code-xml"),
        ("curlybraces", "braces"),
        ("envelope", "mail"),
        ("bubble.left", "message-circle"),
        ("bubble.left.and.bubble.right", "messages-square"),
        ("message", "message-circle"),
        ("safari", "compass"),
        ("music.note", "music"),
        ("play.rectangle", "square-play"),
        ("doc.text", "file-text"),
        ("gearshape", "settings"),
        ("wrench.and.screwdriver", "wrench"),
        ("gamecontroller", "gamepad-2"),
    ];
}

impl TryFrom<String> for SymbolName {
    type Error = String;

    fn try_from(given: String) -> Result<Self, String> {
        let name = given.trim().trim_end_matches(".fill");
        let name =
            Self::TWINS.iter().find(|(apple, _)| *apple == name).map_or(name, |(_, twin)| twin);
        match Symbol::try_from(name) {
            Ok(_) => Ok(Self(name.into())),
            Err(_) => Err(format!(
                "there is no symbol `{given:.80}`; use a name from lucide.dev, such as `mail`"
            )),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct HexColor(#[schemars(with = "String")] pub Color);

impl TryFrom<String> for HexColor {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        // The parser cuts its input by bytes.
        let color = Some(text.trim()).filter(|it| it.is_ascii()).and_then(|it| it.parse().ok());
        color
            .map(Self)
            .ok_or_else(|| format!("`{text:.40}` is no colour; write one like \"#3d7bf5\""))
    }
}
