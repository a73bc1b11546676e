//! What is left out of the index.

use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use deskhand_core::paths::from_home;
use deskhand_services::digest;
use wildmatch::WildMatch;

const ALWAYS_IGNORED: [&str; 4] = ["node_modules", "target", "build", "dist"];

pub struct Rules {
    /// Each leaves the folders of the others to them.
    pub scopes: Vec<PathBuf>,
    names: Vec<WildMatch>,
    paths: Vec<WildMatch>,
    /// An index that was made under other patterns is of no use.
    pub digest: u64,
}

impl Rules {
    pub fn new(scopes: Vec<PathBuf>, ignore: &[String]) -> Self {
        let (mut names, mut paths) = (Vec::new(), Vec::new());
        for pattern in ignore.iter().map(|it| it.trim().trim_end_matches('/')) {
            match pattern.contains('/') {
                false => names.push(pattern.to_owned()),
                true if pattern.starts_with('*') => paths.push(pattern.to_owned()),
                true => {
                    paths.extend(from_home(pattern).map(|it| it.to_string_lossy().into_owned()))
                }
            }
        }
        let compiled =
            |all: &[String]| all.iter().map(|it| WildMatch::new_case_insensitive(it)).collect();
        Self {
            scopes,
            digest: digest(&(&names, &paths)),
            names: compiled(&names),
            paths: compiled(&paths),
        }
    }

    pub fn leaves_out(&self, folder: &Path, name: &[u8]) -> bool {
        let path = || folder.join(OsStr::from_bytes(name));
        name.starts_with(b".")
            || ALWAYS_IGNORED.iter().any(|it| name.eq_ignore_ascii_case(it.as_bytes()))
            || self.names.iter().any(|it| it.matches(&String::from_utf8_lossy(name)))
            || self.paths.iter().any(|it| it.matches(&path().to_string_lossy()))
    }
}
