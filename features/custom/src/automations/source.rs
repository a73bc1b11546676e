//! Where automations come from: how each source is read, and what runs one of its entries.

use std::{
    collections::HashSet,
    io::ErrorKind,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use deskhand_core::{
    Error, Host, Result,
    paths::{base_folders, from_home},
    storage::read_text,
    tasks::on_worker,
};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{Program, running::output_of};

pub const ID: &str = "{id}";

const MOST_ENTRIES: usize = 5000;
const DEEPEST_FOLDER: usize = 4;
/// Of the files in a folder of scripts, so that one which names the home folder is refused quickly.
const MOST_FILES: usize = 20_000;
const LARGEST_UNIT: usize = 1 << 20;

#[derive(Clone)]
pub enum Source {
    Folder(String),
    /// The user's own systemd services that run once.
    Units,
    Program(Program),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub name: String,
    /// What its source knows it by: a path, a unit or the id.
    pub target: String,
    /// A unit that counts as running once it has run, and so has to be restarted.
    pub stays_active: bool,
}

fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(String::from).into()
}

impl Source {
    pub const OWN_NAMES: [&str; 2] = ["scripts", "systemd"];

    pub fn name(&self) -> &str {
        match self {
            Self::Folder(_) => Self::OWN_NAMES[0],
            Self::Units => Self::OWN_NAMES[1],
            Self::Program(program) => &program.name,
        }
    }

    /// Folders share a name, but each may be out of reach by itself.
    pub fn key(&self) -> String {
        match self {
            Self::Folder(folder) => format!("{} {folder}", self.name()),
            _ => self.name().into(),
        }
    }

    pub async fn read(&self, host: &Host) -> Result<Vec<Entry>> {
        let entries = match self.clone() {
            Self::Folder(folder) => on_worker(move || scripts(&folder)).await??,
            Self::Units => on_worker(units).await??,
            Self::Program(program) => listed(&output_of(host, program.list).await?),
        };
        if entries.len() > MOST_ENTRIES {
            return Err(Error::failed(format!(
                "It has more than {MOST_ENTRIES}. Have it list fewer"
            )));
        }
        Ok(entries)
    }

    pub fn command(&self, Entry { target, stays_active, .. }: &Entry) -> Vec<String> {
        match self {
            Self::Folder(_) => words([target]),
            Self::Units => words([
                "systemctl",
                "--user",
                if *stays_active { "restart" } else { "start" },
                "--",
                target,
            ]),
            Self::Program(program) => program.run.iter().map(|it| it.replace(ID, target)).collect(),
        }
    }

    /// The command that prints what a run has said, if that goes elsewhere. It takes `--since`.
    pub fn journal(&self, Entry { target, .. }: &Entry) -> Option<Vec<String>> {
        matches!(self, Self::Units).then(|| {
            words([
                "journalctl",
                "--user",
                "--quiet",
                "--output=cat",
                "--lines=10",
                "--unit",
                target,
            ])
        })
    }
}

fn listed(output: &str) -> Vec<Entry> {
    let entry = |line: &str| {
        let mut fields = line.split('\t').map(str::trim);
        let id = fields.next().filter(|it| !it.is_empty())?;
        let name = fields.next().filter(|it| !it.is_empty()).unwrap_or(id);
        Some(Entry { id: id.into(), name: name.into(), target: id.into(), stays_active: false })
    };
    output.trim_start_matches('\u{feff}').lines().filter_map(entry).collect()
}

/// Without hidden files, editors' backups and dead links. There are none in a folder that is missing.
fn files_in(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    let is_shown = |it: &walkdir::DirEntry| {
        let name = it.file_name().as_encoded_bytes();
        it.depth() == 0 || !name.starts_with(b".") && !name.ends_with(b"~")
    };
    let (walk, mut files) = (WalkDir::new(folder).follow_links(true).max_depth(depth), Vec::new());
    for (nth, found) in walk.sort_by_file_name().into_iter().filter_entry(is_shown).enumerate() {
        let refuse = |why: &dyn std::fmt::Display| {
            Err(Error::failed(format!("Cannot read {}: {why}", folder.display())))
        };
        match found.map_err(|error| (error.depth(), error.into_io_error())) {
            _ if nth > MOST_FILES => return refuse(&"it holds too many files. Name a smaller one"),
            Ok(found) => files.extend(found.file_type().is_file().then(|| found.into_path())),
            Err((0, Some(error))) if error.kind() != ErrorKind::NotFound => return refuse(&error),
            Err(_) => {}
        }
    }
    Ok(files)
}

fn scripts(folder: &str) -> Result<Vec<Entry>> {
    let folder = from_home(folder)?;
    let entry = |file: &PathBuf| {
        file.metadata().ok().filter(|it| it.permissions().mode() & 0o111 != 0)?;
        // `backup.sh` has an ending, and `Shrink to 0.5` has none.
        let is_ending = |it: &str| it.len() <= 4 && it.chars().all(|it| it.is_ascii_alphabetic());
        let whole = file.file_name()?.to_str()?;
        let name = whole.rsplit_once('.').filter(|it| is_ending(it.1)).map_or(whole, |it| it.0);
        let id = file.strip_prefix(&folder).ok()?.to_str()?.into();
        Some(Entry { id, name: name.into(), target: file.to_str()?.into(), stays_active: false })
    };
    Ok(files_in(&folder, DEEPEST_FOLDER)?.iter().filter_map(entry).collect())
}

fn units() -> Result<Vec<Entry>> {
    let (mut entries, mut seen) = (Vec::new(), HashSet::new());
    let base = base_folders()?;
    for folder in [base.config_dir(), base.data_dir()].map(|it| it.join("systemd/user")) {
        entries.extend(files_in(&folder, 1)?.iter().filter_map(|file| {
            let unit = file.file_name()?.to_str().filter(|it| seen.insert(it.to_string()))?;
            // A template cannot start without an instance.
            let id = unit.strip_suffix(".service").filter(|it| !it.ends_with('@'))?;
            let text = read_text(file, LARGEST_UNIT).ok()?;
            value_in(&text, "[Service]", "Type").filter(|it| *it == "oneshot")?;
            let name = value_in(&text, "[Unit]", "Description").unwrap_or(id);
            let stays_active = value_in(&text, "[Service]", "RemainAfterExit")
                .is_some_and(|it| ["1", "yes", "true", "on"].contains(&&*it.to_lowercase()));
            Some(Entry { id: id.into(), name: name.into(), target: unit.into(), stays_active })
        }));
    }
    Ok(entries)
}

/// The last that a unit file gives, as systemd takes it.
fn value_in<'a>(unit: &'a str, section: &str, key: &str) -> Option<&'a str> {
    let (mut is_inside, mut value) = (false, None);
    for line in unit.lines().map(str::trim) {
        match line.split_once('=') {
            _ if line.starts_with('[') => is_inside = line == section,
            Some((name, given)) if is_inside && name.trim() == key => value = Some(given.trim()),
            _ => {}
        }
    }
    value.filter(|it| !it.is_empty())
}
