//! Inputs made from the names of Papirus's files and the text of Cargo's downloads, which nobody chose
//! to suit Deskhand.

use std::{collections::HashSet, env, fs, path::PathBuf};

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

fn files_under(folder: PathBuf) -> Vec<PathBuf> {
    let below = |path: PathBuf| if path.is_dir() { files_under(path) } else { vec![path] };
    children(folder).into_iter().flat_map(below).collect()
}

/// Paragraphs of prose and of code, URLs and paths, all different. One in 10,000 is 1 MB long.
pub fn copies(count: usize) -> Vec<String> {
    let usual = || env::home_dir().expect("a home folder").join(".cargo");
    let cargo = env::var_os("CARGO_HOME").map_or_else(usual, PathBuf::from);
    let mut files = files_under(cargo.join("registry/src"));
    files.retain(|file| file.extension().is_some_and(|it| it == "md" || it == "rs"));
    let (mut prose, mut code, mut urls) = (Vec::new(), Vec::new(), Vec::new());
    for (file, text) in files.iter().filter_map(|it| Some((it, fs::read_to_string(it).ok()?))) {
        let words = text.split([' ', '\n', '(', ')', '<', '>', '"']);
        urls.extend(words.filter(|it| it.starts_with("https://")).map(String::from));
        let kind =
            if file.extension().is_some_and(|it| it == "md") { &mut prose } else { &mut code };
        kind.extend(
            text.split("\n\n").filter(|it| (40..1500).contains(&it.trim().len())).map(String::from),
        );
    }
    let paths = Vec::from_iter(files.iter().map(|it| it.display().to_string()));
    let mut kinds = [&prose, &code, &urls, &code, &paths].map(|kind| spread(kind, usize::MAX));
    let (mut seen, mut all) = (HashSet::new(), Vec::new());
    for turn in 0..100 * count {
        let kind = &mut kinds[turn % 5];
        match all.len() {
            full if full == count => return all,
            nth if nth % 10_000 == 5_000 => {
                let mut long = String::new();
                while long.len() < 1 << 20 {
                    long.extend(kinds[1].next().map(String::as_str));
                }
                all.push(long);
            }
            _ => all.extend(kind.next().filter(|it| seen.insert(*it)).cloned()),
        }
    }
    panic!("Cargo's downloads have too little text. Run `cargo fetch`");
}

/// The first letters of a name, as someone would type them.
pub fn query(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphabetic).take(4).collect::<String>().to_lowercase()
}
