//! What the session's variables say: where files are, which desktop runs, in which language.

use std::{
    collections::BTreeMap,
    env::split_paths,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

use rustix::fs::{Access, access};

pub struct Environment(BTreeMap<OsString, OsString>);

impl FromIterator<(OsString, OsString)> for Environment {
    fn from_iter<I: IntoIterator<Item = (OsString, OsString)>>(variables: I) -> Self {
        Self(variables.into_iter().collect())
    }
}

impl Environment {
    pub fn variables(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.0.iter()
    }

    /// An empty variable counts as unset.
    fn get(&self, name: &str) -> Option<&OsStr> {
        self.0.get(OsStr::new(name)).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.to_str()
    }

    /// The Base Directory specification has relative paths ignored.
    pub fn folder(&self, name: &str) -> Option<PathBuf> {
        self.get(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }

    fn folders(&self, name: &str, default: &str) -> impl Iterator<Item = PathBuf> {
        let list = self.get(name).unwrap_or(OsStr::new(default));
        split_paths(list).filter(|path| path.is_absolute()).collect::<Vec<_>>().into_iter()
    }

    pub fn home(&self) -> Option<PathBuf> {
        self.folder("HOME")
    }

    fn user_folder(&self, name: &str, in_home: &str) -> Option<PathBuf> {
        self.folder(name).or_else(|| Some(self.home()?.join(in_home)))
    }

    /// The most important first. Flatpak and Snap add their exports to `XDG_DATA_DIRS` from a login
    /// shell's profile, which many sessions never read.
    pub fn data_folders(&self) -> Vec<PathBuf> {
        let user = self.user_data_folder();
        let user_flatpak =
            self.folder("FLATPAK_USER_DIR").or_else(|| Some(user.as_ref()?.join("flatpak")));
        let system_flatpak = self.folder("FLATPAK_SYSTEM_DIR").unwrap_or("/var/lib/flatpak".into());
        let exports = user_flatpak.into_iter().chain([system_flatpak]);
        let all = (user.into_iter())
            .chain(self.folders("XDG_DATA_DIRS", "/usr/local/share:/usr/share"))
            .chain(exports.map(|installation| installation.join("exports/share")))
            .chain([PathBuf::from("/var/lib/snapd/desktop")]);
        without_repeats(all)
    }

    pub fn user_data_folder(&self) -> Option<PathBuf> {
        self.user_folder("XDG_DATA_HOME", ".local/share")
    }

    pub fn user_config_folder(&self) -> Option<PathBuf> {
        self.user_folder("XDG_CONFIG_HOME", ".config")
    }

    /// The most important first.
    pub fn config_folders(&self) -> Vec<PathBuf> {
        let user = self.user_config_folder();
        without_repeats(user.into_iter().chain(self.folders("XDG_CONFIG_DIRS", "/etc/xdg")))
    }

    /// The names that this desktop goes by, the most specific first.
    pub fn desktops(&self) -> impl Iterator<Item = &str> {
        self.text("XDG_CURRENT_DESKTOP").unwrap_or_default().split_terminator(':')
    }

    pub fn is_desktop(&self, name: &str) -> bool {
        self.desktops().any(|desktop| desktop.eq_ignore_ascii_case(name))
    }

    /// The tags of the translations to use, the best first.
    pub fn languages(&self) -> Vec<String> {
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].iter().find_map(|name| self.text(name));
        let Some(locale) = locale.filter(|locale| !matches!(*locale, "C" | "POSIX")) else {
            return Vec::new();
        };
        let preferred = self.text("LANGUAGE").unwrap_or_default().split_terminator(':');
        let mut tags = Vec::new();
        for locale in preferred.chain([locale]) {
            let (locale, modifier) = locale.split_at(locale.find('@').unwrap_or(locale.len()));
            let regional = locale.split('.').next().unwrap_or(locale);
            let language = regional.split('_').next().unwrap_or(regional);
            for name in [regional, language] {
                tags.extend([format!("{name}{modifier}"), name.to_owned()]);
            }
            // Untranslated text is English, so no language after it is ever wanted.
            if language == "en" {
                break;
            }
        }
        without_repeats(tags)
    }

    pub fn program_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.folders("PATH", "/usr/local/bin:/usr/bin:/bin")
    }

    /// The executable file for a bare name or an absolute path.
    pub fn find_program(&self, program: impl AsRef<Path>) -> Option<PathBuf> {
        let program = self.expand_home(program.as_ref());
        let runs = |path: &PathBuf| access(path, Access::EXEC_OK).is_ok() && path.is_file();
        if program.is_absolute() {
            return Some(program).filter(runs);
        }
        self.program_folders().map(|folder| folder.join(&program)).find(runs)
    }

    /// No specification allows `~/` in a path, but people write it and KDE accepts it.
    pub fn expand_home(&self, path: &Path) -> PathBuf {
        let expanded = path.strip_prefix("~").ok().and_then(|rest| Some(self.home()?.join(rest)));
        expanded.unwrap_or_else(|| path.to_owned())
    }
}

/// For short lists, whose order matters.
pub fn without_repeats<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
