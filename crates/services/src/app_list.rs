//! Apps as the config names them.

use deskhand_desktop::Focus;
use deskhand_key_engine::Glob;
use schemars::JsonSchema;
use serde::Deserialize;

/// Each is a glob for an app's id, class or executable, in any case.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(with = "Vec<String>")]
pub struct AppList(Vec<Glob>);

impl TryFrom<Vec<String>> for AppList {
    type Error = String;

    fn try_from(written: Vec<String>) -> Result<Self, String> {
        let globs = written.iter().map(|text| Glob::of_apps(text).map_err(|it| it.to_string()));
        globs.collect::<Result<_, _>>().map(Self)
    }
}

impl AppList {
    pub const PASSWORD_MANAGERS: &str =
        "*keepassxc|*bitwarden*|*1password|org.gnome.World.Secrets|secrets";

    /// For lists that are built in.
    pub fn of(globs: &[&str]) -> Self {
        Self(globs.iter().filter_map(|text| Glob::of_apps(text).ok()).collect())
    }

    pub fn has(&self, app: &Focus) -> bool {
        self.0.iter().any(|glob| glob.matches_app(app))
    }
}
