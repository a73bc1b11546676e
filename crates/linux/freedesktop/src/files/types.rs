//! The shared MIME database, by endings alone: opening each file would take too long.

use std::{collections::HashMap, path::PathBuf};

use deskhand_desktop::{FileKind, FileType, FileTypes};

use crate::keyfile;

/// Text that people read, for which the database has no office icon.
const PROSE: [&str; 7] = [
    "text/plain",
    "text/markdown",
    "text/csv",
    "text/x-tex",
    "text/x-rst",
    "text/org",
    "application/rtf",
];

/// That file of each database, the most important first.
fn texts(folders: &[PathBuf], name: &str) -> impl Iterator<Item = String> {
    let files =
        folders.iter().filter_map(move |it| keyfile::read(&it.join("mime").join(name)).ok());
    files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned() + "\n")
}

pub fn read(folders: &[PathBuf]) -> FileTypes {
    let [globs, icons] =
        ["globs2", "generic-icons"].map(|name| String::from_iter(texts(folders, name)));
    let icons: HashMap<_, _> = icons.lines().rev().filter_map(|it| it.split_once(':')).collect();
    let mut types = HashMap::new();
    // Each file has the patterns that weigh most first.
    for line in globs.lines() {
        let mut fields = line.split(':').skip(1);
        if let (Some(mime_type), Some(pattern)) = (fields.next(), fields.next())
            && let Some(ending) = pattern.strip_prefix("*.")
        {
            let kind = kind_of(mime_type, icons.get(mime_type).unwrap_or(&""));
            let ending = ending.to_ascii_lowercase().into_bytes();
            types.entry(ending).or_insert_with(|| FileType { mime_type: mime_type.into(), kind });
        }
    }
    FileTypes(types)
}

fn kind_of(mime_type: &str, icon: &str) -> FileKind {
    let is_of = |media: &str| {
        mime_type.split('/').next() == Some(media) || icon.split('-').next() == Some(media)
    };
    let media = [
        ("image", FileKind::Image),
        ("audio", FileKind::Audio),
        ("video", FileKind::Video),
        ("package", FileKind::Archive),
    ];
    if icon.starts_with("x-office") || PROSE.contains(&mime_type) {
        return FileKind::Document;
    }
    media.into_iter().find(|(media, _)| is_of(media)).map_or(FileKind::Other, |(_, kind)| kind)
}

pub fn describe(folders: &[PathBuf], mime_type: &str) -> Option<String> {
    let xml = texts(folders, &format!("{}.xml", mime_type.to_ascii_lowercase())).next()?;
    let document = roxmltree::Document::parse(&xml).ok()?;
    // A translation names its language.
    let mut comments = document.descendants().filter(|it| it.tag_name().name() == "comment");
    Some(comments.find(|it| it.attributes().len() == 0)?.text()?.into())
}

#[cfg(test)]
mod tests {
    use super::{FileKind::*, *};

    #[test]
    fn the_systems_database_sorts_common_files() {
        let folders = ["/usr/share".into()];
        let types = read(&folders);
        assert!(!types.0.is_empty(), "install the Debian package shared-mime-info");
        for (kind, names) in [
            (Document, "a.pdf a.ODT a.docx a.xlsx a.txt a.md a.epub a.csv"),
            (Image, "a.png a.JPG a.svg a.heic"),
            (Audio, "a.mp3 a.flac a.ogg a.m4a"),
            (Video, "a.mp4 a.mkv a.webm"),
            (Archive, "a.zip a.tar.gz a.7z a.zst"),
            (Other, "a.rs a.json a.py a.unheard-of png"),
        ] {
            for name in names.split(' ') {
                assert_eq!(types.of(name.as_bytes()).map_or(Other, |it| it.kind), kind, "{name}");
            }
        }
        assert_eq!(describe(&folders, "application/pdf").unwrap(), "PDF document");
    }
}
