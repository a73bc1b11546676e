//! The helpers' sources, and the files that `deskhand setup` makes of them.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use deskhand_desktop::{Error, Result};
use serde_json::json;

use super::wire::PROTOCOL;

/// A build for development has a helper of its own.
pub(crate) const NAME: &str = if cfg!(debug_assertions) { "deskhand-dev" } else { "deskhand" };

macro_rules! sources {
    ($($file:literal),*) => {
        concat!($(include_str!(concat!("../../../../../runtimes/", $file)), "\n"),*)
    };
}

pub(super) const KWIN_SCRIPT: &str = sources!("changes.js", "kwin/plasma.js", "kwin/main.js");
const EXTENSION: &str = sources!(
    "changes.js",
    "gnome/peer.js",
    "gnome/windows.js",
    "gnome/keys.js",
    "gnome/surfaces.js",
    "gnome/clipboard.js",
    "gnome/main.js"
);

const LIBRARIES: [&str; 9] =
    ["Clutter", "Cogl", "Gio", "GLib", "GObject", "Graphene", "Meta", "Shell", "St"];
const FIRST_WITH_MODULES: u32 = 45;
/// The last that it was checked against. The one that is installed is always allowed.
const NEWEST: u32 = 50;

/// For our desktop entry. KWin reads only the first entry that starts a program, so it gets no other.
pub const LEAVE_ON_KDE: &str =
    "X-KDE-Wayland-Interfaces=org_kde_kwin_fake_input,org_kde_kwin_keystate\n";

const SETTINGS: &str = "org.gnome.shell";
const ENABLED: &str = "enabled-extensions";
/// It wins over the other.
const DISABLED: &str = "disabled-extensions";
/// GNOME sets it by itself after a crash at login.
const ALL_OFF: &str = "disable-user-extensions";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Kde,
    Gnome,
}

fn data_folder() -> PathBuf {
    let chosen = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    chosen.unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".local/share"))
}

fn uuid() -> String {
    format!("helper@{NAME}")
}

fn output(program: &str, arguments: &[&str]) -> Result<String> {
    let ran = Command::new(program).args(arguments).output().ok().filter(|it| it.status.success());
    let failed = || {
        Error::Failed(format!(
            "`{program}` is missing or has failed. Run this inside your GNOME session"
        ))
    };
    Ok(String::from_utf8_lossy(&ran.ok_or_else(failed)?.stdout).into())
}

fn gnome_version() -> Result<u32> {
    let printed = output("gnome-shell", &["--version"])?;
    let number = printed.split([' ', '.']).find_map(|word| word.trim().parse().ok());
    number.ok_or_else(|| {
        Error::Failed("GNOME Shell does not tell its version. Check `gnome-shell --version`".into())
    })
}

/// The same code, with the imports and the entry point that this GNOME wants.
fn extension(program: &Path, version: u32) -> String {
    let (head, foot) = if version < FIRST_WITH_MODULES {
        let shell =
            "const Main = imports.ui.main;\nconst InputSources = imports.ui.status.keyboard;\n";
        (
            format!("const {{ {} }} = imports.gi;\n{shell}", LIBRARIES.join(", ")),
            "function init() {\n  return new Helper();\n}\n",
        )
    } else {
        let libraries = LIBRARIES.map(|it| format!("import {it} from \"gi://{it}\";\n"));
        let shell = [("Main", "main"), ("InputSources", "status/keyboard")];
        let shell = shell.map(|(name, file)| {
            format!("import * as {name} from \"resource:///org/gnome/shell/ui/{file}.js\";\n")
        });
        (libraries.concat() + &shell.concat(), "export default Helper;\n")
    };
    let (program, folder) = (json!(program.to_string_lossy()), json!(super::gnome::folder_name()));
    format!(
        "{head}\nconst PROGRAM = {program};\nconst FOLDER = {folder};\nconst PROTOCOL = {PROTOCOL};\n\n{EXTENSION}{foot}"
    )
}

impl Shell {
    /// For a program that has no connection to the compositor to tell by.
    pub fn of_session() -> Option<Self> {
        let desktops = std::env::var("XDG_CURRENT_DESKTOP")
            .ok()
            .filter(|_| std::env::var_os("WAYLAND_DISPLAY").is_some())?;
        desktops.split(':').find_map(|name| match name {
            "KDE" => Some(Self::Kde),
            "GNOME" => Some(Self::Gnome),
            _ => None,
        })
    }

    /// On KDE there is no script to install, since each run loads it with that run's address in it.
    pub fn is_installed(self) -> bool {
        match self {
            Self::Kde => {
                std::fs::read_to_string(data_folder().join(format!("applications/{NAME}.desktop")))
                    .is_ok_and(|entry| entry.contains(LEAVE_ON_KDE))
            }
            Self::Gnome => extension_paths().iter().all(|it| it.exists()),
        }
    }

    /// Whether what is installed may run, and is what this program would install.
    pub(super) fn check_installation(self) -> Result<()> {
        if self == Self::Kde || !self.is_installed() {
            return Ok(());
        }
        if output("gsettings", &["get", SETTINGS, ALL_OFF]).is_ok_and(|it| it.trim() == "true") {
            return Err(Error::Unsupported(format!(
                "GNOME has all extensions switched off. Run `gsettings set {SETTINGS} {ALL_OFF} false`"
            )));
        }
        let source = std::fs::read_to_string(&extension_paths()[1]);
        source.is_ok_and(|it| it.contains(EXTENSION)).then_some(()).ok_or_else(outdated)
    }
}

/// Where the extension's files go, whether or not they are there.
pub fn extension_paths() -> [PathBuf; 2] {
    let folder = data_folder().join("gnome-shell/extensions").join(uuid());
    ["metadata.json", "extension.js"].map(|it| folder.join(it))
}

/// What goes into each of [`extension_paths`], for the only program that it will answer.
pub fn extension_files(program: &Path) -> Result<[String; 2]> {
    let version = gnome_version()?;
    let versions = if version < FIRST_WITH_MODULES {
        version..=FIRST_WITH_MODULES - 1
    } else {
        FIRST_WITH_MODULES..=NEWEST.max(version)
    };
    let metadata = json!({
        "uuid": uuid(),
        "name": "Deskhand",
        "description": "Shows Deskhand's palette, and gives it its keys, the windows and the clipboard.",
        "shell-version": Vec::from_iter(versions.map(|it| it.to_string())),
        "session-modes": ["user", "unlock-dialog"],
    });
    Ok([format!("{metadata:#}\n"), extension(program, version)])
}

pub fn is_extension_enabled() -> Result<bool> {
    Ok(extensions(ENABLED)?.contains(&uuid()) && !extensions(DISABLED)?.contains(&uuid()))
}

pub fn enable_extension(is_on: bool) -> Result<()> {
    [(ENABLED, is_on), (DISABLED, false)].into_iter().try_for_each(|(list, is_in)| {
        let mut all = extensions(list)?;
        all.retain(|it| *it != uuid());
        all.extend(is_in.then(uuid));
        output("gsettings", &["set", SETTINGS, list, &json!(all).to_string()]).map(drop)
    })
}

/// No quote can be part of an extension's name.
fn extensions(list: &str) -> Result<Vec<String>> {
    let printed = output("gsettings", &["get", SETTINGS, list])?;
    Ok(printed.split('\'').skip(1).step_by(2).map(String::from).collect())
}

pub(super) fn outdated() -> Error {
    Error::Unsupported("GNOME Shell has the extension of another Deskhand. Run `deskhand setup desktop`, and log in again".into())
}
