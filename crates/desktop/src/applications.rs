use std::path::{Path, PathBuf};

use crate::{Finding, Job, Result, RunningJob, Watch};

/// Installed applications. Every call may wait for the disk or for another program.
pub trait Applications: Send + Sync {
    /// The applications that this desktop's menu should show. A broken one is logged and left out.
    fn scan(&self) -> Vec<App>;

    /// Quickly tells whether an earlier scan is worth showing until a new one is in. It differs
    /// when apps came or went or the language changed, but may miss an edit. `None` if unknown.
    fn fingerprint(&self) -> Option<u64> {
        None
    }

    /// Calls `changed`, on another thread, when a scan or a look-up of an icon may have a new
    /// answer. A burst of changes makes one call.
    fn watch(&self, changed: Box<dyn Fn() + Send + Sync>) -> Watch;

    /// Starts an application that outlives Deskhand. It fails if the program cannot be started.
    fn launch(&self, launch: &Launch) -> Result<()>;

    /// Starts a program, with its arguments, in the same way. No shell reads them.
    fn run(&self, command: &[String]) -> Result<()>;

    /// Starts a program in the same way, and follows it.
    fn start(&self, job: &Job) -> Result<RunningJob>;

    /// Opens the file manager with `path` selected.
    fn reveal(&self, path: &Path) -> Result<()>;

    /// Reads the index of an icon theme and those it inherits; of the default theme for `None`.
    fn icon_theme(&self, name: Option<&str>) -> Box<dyn IconTheme>;

    fn diagnose(&self) -> Vec<Finding>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct App {
    /// Such as `org.gnome.Nautilus`.
    pub id: String,
    /// The file that describes it.
    pub path: PathBuf,
    /// In the user's language.
    pub name: String,
    /// The untranslated name, where it differs.
    pub english_name: Option<String>,
    /// What kind of program it is, such as "Web Browser".
    pub generic_name: Option<String>,
    /// Its search words, and the name of its program.
    pub keywords: Vec<String>,
    /// A name in the icon theme, or an absolute path.
    pub icon: Option<String>,
    /// What its windows call themselves, where that is not `id`.
    pub window_class: Option<String>,
    pub is_settings: bool,
    pub category: Option<Category>,
    pub actions: Vec<AppAction>,
    /// When its file appeared, in seconds since 1970.
    pub installed: u64,
}

/// The kind of work that an app is for.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Web,
    Terminal,
    Coding,
    Media,
    Utilities,
    Communication,
    Design,
    Productivity,
}

impl Category {
    pub const ALL: [Self; 8] = [
        Self::Web,
        Self::Terminal,
        Self::Coding,
        Self::Media,
        Self::Utilities,
        Self::Communication,
        Self::Design,
        Self::Productivity,
    ];

    pub fn title(self) -> String {
        format!("{self:?}")
    }
}

/// Another way to start an application, such as "New Private Window".
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct AppAction {
    pub id: String,
    pub name: String,
    pub icon: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    pub app: App,
    /// The id of one of the app's actions.
    pub action: Option<String>,
    /// Paths or URLs for it to open.
    pub open: Vec<String>,
    pub activation_token: Option<String>,
    /// The start of a command line that runs the rest in a terminal; empty to find one.
    pub terminal: Vec<String>,
}

pub trait IconTheme: Send {
    /// The file that suits a square of `pixels` best. `icon` is a name or an absolute path.
    fn find(&self, icon: &str, pixels: u32) -> Option<PathBuf>;
}
