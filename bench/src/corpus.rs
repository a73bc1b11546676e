//! Inputs made from the names of Papirus's files, which nobody chose to suit Deskhand.

use std::{fs, path::PathBuf};

use deskhand_harness::Session;

const PAPIRUS: &str = "/usr/share/icons/Papirus";

fn children(folder: impl Into<PathBuf>) -> Vec<PathBuf> {
    let listed = fs::read_dir(folder.into()).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listed.map(|child| child.path()).collect();
    paths.sort();
    paths
}

/// Spreads `count` picks over `items`, going round again if there are too few.
pub fn spread<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
    const PRIME: usize = 7919;
    assert!(!items.is_empty(), "install the Debian package papirus-icon-theme");
    (0..count).map(move |nth| &items[nth * PRIME % items.len()])
}

/// Installs the apps, and gives their names.
pub fn install_apps(session: &Session, count: usize) -> Vec<String> {
    let icons = children(format!("{PAPIRUS}/48x48/apps"));
    let icons: Vec<_> = icons.iter().filter_map(|path| path.file_stem()?.to_str()).collect();
    let folder = session.dir("XDG_DATA_DIRS").join("applications");
    let install = |(nth, icon): (usize, &&str)| {
        let words = icon.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let words: Vec<_> = words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        let name = words[words.len().saturating_sub(3)..].join(" ");
        let other = icons[nth * 31 % icons.len()].replace(['-', '.', '_'], " ");
        let entry = format!(
            "[Desktop Entry]\nType=Application\nName={name}\nGenericName={other}\n\
             Comment=Opens {name}\nKeywords={};\nIcon={icon}\nExec=true %U\nCategories=Utility;\n",
            words.join(";"),
        );
        session.write(folder.join(format!("{icon}-{nth}.desktop")), entry);
        name
    };
    spread(&icons, count).enumerate().map(install).collect()
}

pub fn paths(count: usize) -> Vec<String> {
    let themes = ["", "-Dark", "-Light"].map(|variant| format!("{PAPIRUS}{variant}"));
    let files = themes.iter().flat_map(children).flat_map(children).flat_map(children);
    let files: Vec<_> = files.map(|path| path.display().to_string()).collect();
    assert!(!files.is_empty(), "install the Debian package papirus-icon-theme");
    files.into_iter().cycle().take(count).collect()
}

/// The first letters of a name, as someone would type them.
pub fn query(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphabetic).take(4).collect::<String>().to_lowercase()
}
