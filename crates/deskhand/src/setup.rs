//! Tells the desktop about Deskhand, with files in the user's own folders.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use deskhand_core::{
    Error, Result,
    paths::{FOLDER, base_folders},
    storage::write_atomically,
};
use deskhand_desktop::Finding;
use etcetera::BaseStrategy;

use crate::output::{print, print_bytes};

const SCHEME: &str = "x-scheme-handler/deskhand";
const DEFAULTS: &str = "[Default Applications]";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Part {
    /// Open deskhand:// links
    Desktop,
    /// Start at login
    Autostart,
}

struct Files {
    entry: PathBuf,
    associations: PathBuf,
    autostart: PathBuf,
}

impl Files {
    fn of_user() -> Result<Self> {
        let base = base_folders()?;
        Ok(Self {
            entry: base.data_dir().join(format!("applications/{FOLDER}.desktop")),
            associations: base.config_dir().join("mimeapps.list"),
            autostart: base.config_dir().join(format!("autostart/{FOLDER}.desktop")),
        })
    }
}

pub fn run(only: Option<Part>, yes: bool, undo: bool) -> Result<()> {
    let files = Files::of_user()?;
    let program = std::env::current_exe().map_err(|error| Error::failed(error.to_string()))?;
    let entry = |arguments: &str, more: &str| {
        let (head, program) =
            ("[Desktop Entry]\nType=Application\nName=Deskhand", quoted(&program));
        (!undo).then(|| format!("{head}\nExec={program} {arguments}\n{more}"))
    };
    let has = |part| only.is_none_or(|only| only == part);

    // Each file with what it is for and its new content; `None` removes it.
    let mut changes = Vec::new();
    if has(Part::Desktop) {
        let handler = entry("open %u", &format!("NoDisplay=true\nMimeType={SCHEME};\n"));
        changes.push((&files.entry, "opens deskhand:// links", handler));
        let before = read(&files.associations)?;
        let after =
            (before.is_some() || !undo).then(|| associate(&before.unwrap_or_default(), !undo));
        changes.push((&files.associations, "names the program for those links", after));
    }
    if has(Part::Autostart) {
        changes.push((&files.autostart, "starts Deskhand at login", entry("daemon", "")));
    }
    changes.retain(|(file, _, content)| read(file).ok().as_ref() != Some(content));
    if changes.is_empty() {
        return print("There is nothing to change");
    }

    for (file, purpose, content) in &changes {
        let verb = if content.is_some() { "Write" } else { "Remove" };
        print(format!("{verb} {}, which {purpose}", file.display()))?;
    }
    if !yes && !is_confirmed()? {
        return Err(Error::failed("Nothing was changed. Answer y, or pass --yes"));
    }
    for (file, _, content) in changes {
        content
            .map_or_else(|| fs::remove_file(file), |it| write_atomically(file, it.as_bytes()))
            .map_err(|error| Error::failed(format!("Cannot change {}: {error}", file.display())))?;
    }
    if has(Part::Autostart) && !undo && std::env::var_os("SWAYSOCK").is_some() {
        print("sway starts nothing by itself: add `exec deskhand daemon` to its config")?;
    }
    print("Done")
}

pub fn diagnose() -> Vec<Finding> {
    let Ok(files) = Files::of_user() else { return Vec::new() };
    let finding = |file: &Path, subject, part| match file.exists() {
        true => Finding::works(subject, file.display().to_string()),
        false => Finding::fails(subject, "not set up", format!("Run `deskhand setup {part}`")),
    };
    vec![
        finding(&files.entry, "Links", "desktop"),
        finding(&files.autostart, "Autostart", "autostart"),
    ]
}

fn is_confirmed() -> Result<bool> {
    print_bytes(b"Go ahead? [y/N] ")?;
    let answer = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn read(file: &Path) -> Result<Option<String>> {
    match fs::read_to_string(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read
            .map(Some)
            .map_err(|it| Error::failed(format!("Cannot read {}: {it}", file.display()))),
    }
}

/// As an `Exec` line needs it: escaped for the quotes, and then again for the file.
fn quoted(program: &Path) -> String {
    let path = program.to_string_lossy();
    // xdg-open takes quotes for part of the name.
    if path.chars().all(|it| it.is_alphanumeric() || "/._-+".contains(it)) {
        return path.into();
    }
    let escaped = ['\\', '"', '`', '$']
        .iter()
        .fold(path.into_owned(), |path, special| path.replace(*special, &format!("\\{special}")));
    format!("\"{}\"", escaped.replace('\\', "\\\\").replace('%', "%%"))
}

/// `mimeapps.list` with or without our line, and all others as they were.
fn associate(list: &str, wanted: bool) -> String {
    let ours = format!("{SCHEME}={FOLDER}.desktop");
    let is_replaced =
        |line: &str| line == ours || wanted && line.starts_with(&format!("{SCHEME}="));
    let mut lines: Vec<_> = list.lines().filter(|line| !is_replaced(line)).collect();
    if wanted {
        match lines.iter().position(|line| line.trim() == DEFAULTS) {
            Some(heading) => lines.insert(heading + 1, &ours),
            None => lines.extend([DEFAULTS, &ours]),
        }
    }
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}
