//! Tells the desktop about Deskhand, with files in the user's own folders.

mod extension;
mod keyboard;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use deskhand_core::{
    Error, Result,
    config::Config,
    paths::{FOLDER, Paths, base_folders},
    storage::write_atomically,
};
use deskhand_desktop::Finding;
use deskhand_keys::Keymap;
use deskhand_linux::{Shell, helpers};
use etcetera::BaseStrategy;

use crate::{
    FEATURES,
    output::{print, print_bytes},
};

const SCHEME: &str = "x-scheme-handler/deskhand";
const DEFAULTS: &str = "[Default Applications]";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Part {
    /// Open deskhand:// links, and install the helper that GNOME and KDE need
    Desktop,
    /// Start at login
    Autostart,
    /// Allow key remapping on Wayland, which needs root once
    Keyboard,
}

#[derive(clap::Args)]
pub struct Options {
    /// All that this desktop and your config need, if left out
    part: Option<Part>,
    /// Do not ask first
    #[arg(long)]
    yes: bool,
    /// Remove what it installed
    #[arg(long)]
    undo: bool,
    /// Say nothing, since the process that became root for this has
    #[arg(long, hide = true)]
    quiet: bool,
}

struct Change {
    file: PathBuf,
    purpose: &'static str,
    /// `None` removes it.
    content: Option<String>,
}

struct Files {
    entry: PathBuf,
    associations: PathBuf,
    autostart: PathBuf,
    /// It is there if systemd starts Deskhand instead.
    unit: PathBuf,
}

impl Files {
    fn of_user() -> Result<Self> {
        let base = base_folders()?;
        Ok(Self {
            entry: base.data_dir().join(format!("applications/{FOLDER}.desktop")),
            associations: base.config_dir().join("mimeapps.list"),
            autostart: base.config_dir().join(format!("autostart/{FOLDER}.desktop")),
            unit: base
                .config_dir()
                .join(format!("systemd/user/graphical-session.target.wants/{FOLDER}.service")),
        })
    }
}

pub fn run(Options { part: only, yes, undo, quiet }: Options) -> Result<()> {
    let print = |line: &str| if quiet { Ok(()) } else { print(line) };
    let files = Files::of_user()?;
    let program = std::env::current_exe().map_err(|error| Error::failed(error.to_string()))?;
    let entry = |arguments: &str, more: &str| {
        let (head, program) =
            ("[Desktop Entry]\nType=Application\nName=Deskhand", quoted(&program));
        (!undo).then(|| format!("{head}\nExec={program} {arguments}\n{more}"))
    };
    let has = |part| only.is_none_or(|only| only == part);

    let mut changes = Vec::new();
    if has(Part::Desktop) {
        let (leave, purpose) =
            match Shell::of_session() == Some(Shell::Kde) || Shell::Kde.is_installed() {
                true => (
                    helpers::LEAVE_ON_KDE,
                    "opens deskhand:// links, and lets Deskhand paste and load its KWin script",
                ),
                false => ("", "opens deskhand:// links"),
            };
        let content = entry("open %u", &format!("NoDisplay=true\nMimeType={SCHEME};\n{leave}"));
        changes.push(Change { file: files.entry, purpose, content });
        let before = read(&files.associations)?;
        let after =
            (before.is_some() || !undo).then(|| associate(&before.unwrap_or_default(), !undo));
        changes.push(Change {
            file: files.associations,
            purpose: "names the program for those links",
            content: after,
        });
        changes.extend(extension::changes(&program, undo)?);
    }
    if has(Part::Autostart) && (undo || !files.unit.exists()) {
        changes.push(Change {
            file: files.autostart,
            purpose: "starts Deskhand at login",
            content: entry("daemon", ""),
        });
    }
    // Such access is not handed out before there is a use for it.
    let has_keyboard = only.map_or_else(|| undo || needs_devices(), |only| only == Part::Keyboard);
    let mut of_system = if has_keyboard { keyboard::changes(undo)? } else { Vec::new() };
    for changes in [&mut changes, &mut of_system] {
        changes.retain(|change| read(&change.file).ok().as_ref() != Some(&change.content));
    }
    let switches_extension = has(Part::Desktop) && extension::has_to_switch(undo)?;
    if changes.is_empty() && of_system.is_empty() && !switches_extension {
        return print("There is nothing to change");
    }

    if !of_system.is_empty() && !undo {
        print(&format!("{}\n", keyboard::WARNING))?;
    }
    for Change { file, purpose, content } in of_system.iter().chain(&changes) {
        let verb = if content.is_some() { "Write" } else { "Remove" };
        print(&format!("{verb} {}, which {purpose}", file.display()))?;
    }
    if switches_extension {
        print(if undo { "Switch the extension off" } else { "Switch the extension on" })?;
    }
    if !yes && !is_confirmed()? {
        return Err(Error::failed("Nothing was changed. Answer y, or pass --yes"));
    }
    let has_new_extension = extension::is_among(&changes);
    for Change { file, content, .. } in changes {
        content
            .map_or_else(|| fs::remove_file(&file), |it| write_atomically(&file, it.as_bytes()))
            .map_err(|error| Error::failed(format!("Cannot change {}: {error}", file.display())))?;
    }
    if switches_extension {
        helpers::enable_extension(!undo)?;
    }
    if has_new_extension && undo {
        extension::remove_folder();
    } else if has_new_extension {
        print("Log out and in again: GNOME Shell loads an extension only when it starts")?;
    }
    if !of_system.is_empty() {
        keyboard::apply(&of_system, undo)?;
    }
    if has(Part::Autostart) && !undo && std::env::var_os("SWAYSOCK").is_some() {
        print("sway starts nothing by itself: add `exec deskhand daemon` to its config")?;
    }
    print("Done")
}

fn needs_devices() -> bool {
    let read = |paths: Paths| Keymap::of_file(&Config::new(FEATURES), &paths.config_file());
    deskhand_linux::is_wayland()
        && Paths::from_environment()
            .and_then(read)
            .is_ok_and(|(keymap, _)| !keymap.rules.is_inert())
}

pub fn diagnose() -> Vec<Finding> {
    let Ok(files) = Files::of_user() else { return Vec::new() };
    let finding = |file: &Path, subject, part| match file.exists() {
        true => Finding::works(subject, file.display().to_string()),
        false => Finding::fails(subject, "not set up", format!("Run `deskhand setup {part}`")),
    };
    vec![
        finding(&files.entry, "Links", "desktop"),
        finding(
            if files.unit.exists() { &files.unit } else { &files.autostart },
            "Autostart",
            "autostart",
        ),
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
