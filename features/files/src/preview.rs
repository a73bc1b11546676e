//! What is shown of the selected file.

use std::{
    fs::{self, File},
    io::Read,
    os::unix::ffi::OsStrExt,
    path::Path,
    rc::Rc,
    sync::{Arc, OnceLock},
    time::Duration,
};

use deskhand_core::{
    Host,
    icon::Symbol,
    latest::Latest,
    preview::{Body, Preview},
};
use deskhand_desktop::{FileKind, FileTypes, Files};
use deskhand_services::{Pictures, words};
use jiff::{Timestamp, tz::TimeZone};

use crate::index::Found;

const PATIENCE: Duration = Duration::from_millis(2);
const TEXT_BYTES: u64 = 32 * 1024;
const MOST_NAMES: usize = 1000;

pub fn symbol(kind: FileKind) -> Symbol {
    match kind {
        FileKind::Other => Symbol::File,
        FileKind::Folder => Symbol::Folder,
        FileKind::Document => Symbol::FileText,
        FileKind::Image => Symbol::Image,
        FileKind::Audio => Symbol::Music,
        FileKind::Video => Symbol::Film,
        FileKind::Archive => Symbol::Package,
    }
}

#[derive(Default)]
struct Inspected {
    content: Content,
    facts: Vec<(&'static str, String)>,
}

#[derive(Default)]
enum Content {
    #[default]
    Nothing,
    Text(String),
    Picture,
}

pub struct Previews {
    files: Arc<dyn Files>,
    types: Arc<OnceLock<FileTypes>>,
    pictures: Rc<Pictures>,
    latest: Latest<Found, Inspected>,
    /// The palette keeps its place in a text for as long as that is the same `Rc`.
    shown: Option<(Found, Preview)>,
}

impl Previews {
    pub fn new(host: &Host) -> Self {
        let (files, latest) = (host.desktop.files.clone(), Latest::new(host, PATIENCE));
        Self { files, types: Arc::default(), pictures: host.service(), latest, shown: None }
    }

    pub fn of(&mut self, file: &Found) -> Preview {
        if let Some((_, preview)) = self.shown.as_ref().filter(|it| it.0 == *file) {
            return preview.clone();
        }
        let (files, types, path) = (self.files.clone(), self.types.clone(), file.path.clone());
        let work = move || inspect(&path, &*files, types.get_or_init(|| files.types()));
        self.latest.ask(file.clone(), work);
        let place = ("Where", file.path.parent().map(words::place).unwrap_or_default());
        let Some((_, Inspected { content, facts })) =
            self.latest.answered().filter(|it| it.0 == *file)
        else {
            // As tall as it will be, so that nothing jumps.
            let blanks = ["Type", "Size", "Modified", "Created"].map(|name| (name, String::new()));
            return Preview { body: Body::text(""), facts: [&[place][..], &blanks].concat() };
        };
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        let body = match content {
            Content::Nothing => Body::Message(symbol(file.kind), name.into()),
            Content::Text(text) => Body::text(&**text),
            Content::Picture => Body::Picture(self.pictures.of(&file.path)),
        };
        let preview = Preview { body, facts: [&[place][..], facts].concat() };
        self.shown.insert((file.clone(), preview)).1.clone()
    }
}

fn inspect(path: &Path, files: &dyn Files, types: &FileTypes) -> Inspected {
    // Merely passing over its row must not wait for a server, or mount it.
    if files.mounts().iter().any(|mount| !mount.is_local && mount.point == path) {
        return Inspected {
            content: Content::Nothing,
            facts: vec![("Type", "Mounted folder".into())],
        };
    }
    let Ok(found) = path.metadata().or_else(|_| path.symlink_metadata()) else {
        return Inspected::default();
    };
    let known =
        types.of(path.file_name().unwrap_or_default().as_bytes()).filter(|_| found.is_file());
    let (content, size) = match known {
        _ if found.is_dir() => names_in(path),
        Some(known) if Pictures::TYPES.contains(&&*known.mime_type) => {
            (Content::Picture, words::size(found.len()))
        }
        // Reading a pipe would wait for ever.
        _ => (
            found.is_file().then(|| text_of(path)).flatten().unwrap_or_default(),
            words::size(found.len()),
        ),
    };
    let described = known.and_then(|it| files.describe_type(&it.mime_type));
    let kind = described.unwrap_or_else(|| match content {
        _ if found.is_dir() => "Folder".into(),
        _ if found.is_symlink() => "Broken link".into(),
        Content::Text(_) => "Text".into(),
        _ => "File".into(),
    });
    let zone = TimeZone::system();
    let dates = [("Modified", found.modified()), ("Created", found.created())].into_iter();
    let dates = dates.filter_map(|(name, time)| {
        Some((name, words::moment(Timestamp::try_from(time.ok()?).ok()?, &zone)))
    });
    let kind =
        kind.chars().take(1).flat_map(char::to_uppercase).chain(kind.chars().skip(1)).collect();
    Inspected {
        content,
        facts: [("Type", kind), ("Size", size)].into_iter().chain(dates).collect(),
    }
}

fn text_of(path: &Path) -> Option<Content> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(TEXT_BYTES).read_to_end(&mut bytes).ok()?;
    let is_text = !bytes.is_empty() && !bytes.contains(&0);
    is_text.then(|| {
        Content::Text(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into())
    })
}

/// And how many there are.
fn names_in(folder: &Path) -> (Content, String) {
    let Ok(listed) = fs::read_dir(folder) else {
        return (Content::Nothing, "Cannot be read".into());
    };
    let names = listed.flatten().map(|entry| {
        let slash = if entry.file_type().is_ok_and(|it| it.is_dir()) { "/" } else { "" };
        format!("{}{slash}", entry.file_name().display())
    });
    let mut names = Vec::from_iter(names.filter(|it| !it.starts_with('.')).take(MOST_NAMES));
    names.sort_by_cached_key(|name| (!name.ends_with('/'), name.to_lowercase()));
    let count =
        words::count(names.len(), "item") + if names.len() == MOST_NAMES { " or more" } else { "" };
    (if names.is_empty() { Content::Nothing } else { Content::Text(names.join("\n")) }, count)
}
