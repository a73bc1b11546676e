//! The extension that GNOME needs before it lets Deskhand at the screen, the keys and the windows.

use std::path::Path;

use deskhand_core::Result;
use deskhand_linux::{Shell, helpers};

use super::Change;

const PURPOSES: [&str; 2] = [
    "describes an extension of GNOME Shell",
    "gives Deskhand alone its palette and keys, the windows and the clipboard",
];

fn is_gnome() -> bool {
    Shell::of_session() == Some(Shell::Gnome)
}

/// Undoing removes it from whichever session it is done in.
pub fn changes(program: &Path, undo: bool) -> Result<Vec<Change>> {
    let contents = match undo {
        true => [None, None],
        false if is_gnome() => helpers::extension_files(program)?.map(Some),
        false => return Ok(Vec::new()),
    };
    let parts = helpers::extension_paths().into_iter().zip(PURPOSES).zip(contents);
    Ok(parts.map(|((file, purpose), content)| Change { file, purpose, content }).collect())
}

pub fn has_to_switch(undo: bool) -> Result<bool> {
    Ok(is_gnome() && helpers::is_extension_enabled()? == undo)
}

pub fn is_among(changes: &[Change]) -> bool {
    changes.iter().any(|change| helpers::extension_paths().contains(&change.file))
}

/// The Shell would complain of an empty one at each login.
pub fn remove_folder() {
    let _holds_more = helpers::extension_paths()[0].parent().map(std::fs::remove_dir);
}
