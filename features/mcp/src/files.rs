//! The only files that an agent can read and write through the tools. These block.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use deskhand_core::{
    Error, Result,
    paths::Paths,
    storage::{read_text, write_atomically},
};
use similar::{ChangeTag, TextDiff};

const LARGEST: usize = 1 << 20;
const BACKUPS_KEPT: usize = 5;

pub fn config(paths: &Paths, name: &str) -> Result<PathBuf> {
    match name {
        "" | "config.py" => Ok(paths.script_file()),
        "config.toml" => Ok(paths.config_file()),
        _ => Err(Error::wrong_call("`file` must be config.py or config.toml")),
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|it: char| !it.is_ascii_digit())
        && name.len() <= 100
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

pub fn extension(paths: &Paths, name: &str) -> Result<PathBuf> {
    let name = Some(name.strip_suffix(".py").unwrap_or(name)).filter(|it| is_identifier(it));
    let name = name.ok_or_else(|| {
        Error::wrong_call(
            "A module's name must be letters, digits and underscores, and begin with no digit",
        )
    })?;
    Ok(paths.script_extensions().join(format!("{name}.py")))
}

pub fn extensions(paths: &Paths) -> Vec<String> {
    let names = names_in(&paths.script_extensions()).into_iter();
    names
        .filter_map(|name| {
            name.strip_suffix(".py").filter(|it| is_identifier(it)).map(String::from)
        })
        .collect()
}

/// Sorted.
fn names_in(folder: &Path) -> Vec<String> {
    let mut names = Vec::from_iter(
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .flat_map(|it| it.file_name().into_string()),
    );
    names.sort();
    names
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into()
}

pub fn read(file: &Path) -> Result<String> {
    if !file.exists() {
        return Err(Error::failed(format!("There is no {} yet", name_of(file))));
    }
    read_text(file, LARGEST).map_err(|cause| Error::failed(format!("{}: {cause}", name_of(file))))
}

/// Gives how many lines were added and removed.
pub fn write(file: &Path, source: &str) -> Result<String> {
    let before = fs::read(file).ok();
    let old = String::from_utf8_lossy(before.as_deref().unwrap_or_default());
    let diff =
        TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(&*old, source);
    let count = |tag| diff.iter_all_changes().filter(|it| it.tag() == tag).count();
    let summary =
        format!("{}: +{}/-{}", name_of(file), count(ChangeTag::Insert), count(ChangeTag::Delete));
    if let Some(before) = before.as_ref().filter(|it| *it != source.as_bytes()) {
        back_up(file, |backup| write_atomically(backup, before))?;
    }
    write_atomically(file, source.as_bytes()).map_err(|error| unwritable(file, &error))?;
    Ok(summary)
}

pub fn delete(file: &Path) -> Result<String> {
    read(file)?;
    back_up(file, |backup| fs::rename(file, backup))
        .map(|backup| format!("{} is now {backup}", name_of(file)))
}

fn back_up(file: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<String> {
    let (prefix, folder) = (format!("{}.bak-", name_of(file)), file.parent().unwrap_or(file));
    let name = format!("{prefix}{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S.%6f"));
    make(&folder.join(&name)).map_err(|error| unwritable(file, &error))?;
    // One that the user has named so is theirs.
    let is_ours = |it: &String| {
        it.len() == name.len()
            && it
                .strip_prefix(&prefix)
                .is_some_and(|it| it.chars().all(|it| it.is_ascii_digit() || ".-".contains(it)))
    };
    let earlier = names_in(folder).into_iter().filter(|it| is_ours(it) && *it != name);
    earlier.rev().skip(BACKUPS_KEPT - 1).for_each(|it| drop(fs::remove_file(folder.join(it))));
    Ok(name)
}

fn unwritable(file: &Path, error: &io::Error) -> Error {
    Error::failed(format!("{} cannot be changed: {error}", name_of(file)))
}
