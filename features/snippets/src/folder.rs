//! The snippets' folder on disk. Every call blocks.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use async_channel::Sender;
use deskhand_core::{
    Error, Result,
    config::free_id,
    storage::{read_text, write_atomically},
    watch,
};
use deskhand_desktop::Watch;

use crate::file::{self, Snippet};

pub const MAX_FILE_BYTES: usize = 1 << 20;
const MOST_FILES: usize = 10_000;
const MOST_FOLDERS: usize = 1000;

/// A snippet, and what its file held when it was read.
#[derive(Clone)]
pub struct Stored {
    /// Its path within the folder, without `.md`.
    pub id: String,
    pub path: PathBuf,
    pub text: String,
    pub snippet: Snippet,
}

impl Stored {
    pub fn name(&self) -> &str {
        let own = Some(&*self.snippet.name).filter(|name| !name.is_empty());
        own.or(self.id.rsplit('/').next()).unwrap_or_default()
    }
}

pub struct Contents {
    pub snippets: Vec<Stored>,
    pub problems: Vec<Error>,
    pub _watch: Option<Watch>,
}

/// The files with one of these endings in a folder and below, and all the folders that were seen.
pub fn files_under(root: &Path, endings: &[&str]) -> (Vec<PathBuf>, BTreeSet<PathBuf>) {
    let (mut files, mut seen, mut waiting) = (Vec::new(), BTreeSet::new(), vec![root.to_owned()]);
    while let Some(folder) =
        waiting.pop().filter(|_| seen.len() < MOST_FOLDERS && files.len() <= MOST_FILES)
    {
        // A link may lead in a circle.
        if folder.canonicalize().is_ok_and(|real| seen.insert(real)) {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            for path in entries.map(|it| it.path()).filter(|it| !is_hidden(it)) {
                if path.is_dir() {
                    waiting.push(path);
                } else if path
                    .extension()
                    .is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
                {
                    files.push(path);
                }
            }
        }
    }
    files.sort();
    (files, seen)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Reads them all, and tells `changed` of any edit from just before that.
pub fn read(root: &Path, changed: Sender<()>) -> Contents {
    let _watch = watch_over(root, changed);
    let (mut snippets, mut problems, (files, _)) =
        (Vec::new(), Vec::new(), files_under(root, &["md"]));
    if files.len() > MOST_FILES {
        problems.push(Error::failed(format!(
            "{} has over {MOST_FILES} snippets. Move some out",
            root.display()
        )));
    }
    for path in files.into_iter().take(MOST_FILES) {
        let name = path.strip_prefix(root).unwrap_or(&path).to_owned();
        let problem = |what: String| Error::failed(format!("Snippet {}: {what}", name.display()));
        match read_text(&path, MAX_FILE_BYTES).and_then(|text| Ok((file::parse(&text)?, text))) {
            Ok(((snippet, warnings), text)) => {
                problems.extend(warnings.into_iter().map(problem));
                let id = name.with_extension("").to_string_lossy().into();
                snippets.push(Stored { id, path, text, snippet });
            }
            Err(cause) => problems.push(problem(cause)),
        }
    }
    Contents { snippets, problems, _watch }
}

fn watch_over(root: &Path, changed: Sender<()>) -> Option<Watch> {
    let (files, own) = files_under(root, &["md"]);
    let linked = files.iter().filter(|file| file.is_symlink()).flat_map(|file| file.canonicalize());
    let mut wanted: BTreeSet<_> = linked.collect();
    // The folder may be made, moved or replaced.
    let step = root.ancestors().find(|it| it.parent().is_some_and(Path::is_dir))?;
    wanted.insert(step.parent()?.canonicalize().ok()?.join(step.file_name()?));
    let folders =
        wanted.iter().filter_map(|it| Some(it.parent()?.to_owned())).chain(own.clone()).collect();
    let is_wanted = move |path: &Path| {
        wanted.contains(path)
            || !is_hidden(path) && path.parent().is_some_and(|it| own.contains(it))
    };
    watch::folders(&folders, is_wanted, changed)
}

pub fn create(root: &Path, snippet: &Snippet) -> Result<()> {
    let path = |id: &str| root.join(format!("{id}.md"));
    write(
        &path(&free_id(&snippet.name, |id| path(id).symlink_metadata().is_ok())),
        &file::write(snippet, ""),
    )
}

/// It is refused if the file is no longer as it was read.
pub fn save(earlier: &Stored, snippet: &Snippet) -> Result<()> {
    if read_text(&earlier.path, MAX_FILE_BYTES).as_ref() != Ok(&earlier.text) {
        return Err(Error::failed(
            "Its file has changed since it was read. Copy your text, and open it again",
        ));
    }
    write(&earlier.path, &file::write(snippet, &earlier.text))
}

fn write(path: &Path, text: &str) -> Result<()> {
    if text.len() > MAX_FILE_BYTES || text.contains('\0') {
        return Err(Error::failed("A snippet is text of up to 1 MB. Shorten it"));
    }
    write_atomically(path, text.as_bytes())
        .map_err(|error| Error::failed(format!("Cannot save {}: {error}", path.display())))
}
