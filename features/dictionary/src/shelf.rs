//! The installed dictionaries. Each is sorted by rules of its own, so a search reads all of its words.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use deskhand_core::{Error, Result};
use deskhand_search::folded;
use flate2::read::GzDecoder;

use crate::{
    articles::{self, Span},
    dictd,
    stardict::{self, StarDict},
};

const MAX_INDEX_BYTES: u64 = 256 << 20;
const MOST_ROWS: usize = 100;

/// So many letters at its end may be an inflection, if a word is not listed.
const LONGEST_ENDING: usize = 3;
const SHORTEST_STEM: usize = 3;

pub struct Shelf(Vec<Arc<Book>>);

pub struct Book {
    pub title: String,
    index: Vec<u8>,
    articles: PathBuf,
    /// `None` for dictd's format.
    stardict: Option<StarDict>,
}

/// One word in one dictionary.
#[derive(Clone)]
pub struct Found {
    pub word: String,
    pub book: Arc<Book>,
    pub is_exact: bool,
    /// A word may have several entries, as a noun and as a verb.
    spans: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    /// The query goes on, by so many bytes.
    Stem(usize),
    Longer,
}

impl Shelf {
    pub fn of(data_folders: &[PathBuf]) -> Self {
        let usual =
            data_folders.iter().flat_map(|it| ["dictd", "stardict/dic"].map(|name| it.join(name)));
        Self::in_folders(
            std::env::home_dir().map(|it| it.join(".stardict/dic")).into_iter().chain(usual),
        )
    }

    /// One that cannot be read is logged and left out.
    pub fn in_folders(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        let inside = |folder: &PathBuf| {
            let mut paths = Vec::from_iter(
                fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()),
            );
            paths.sort();
            paths
        };
        let files = folders
            .into_iter()
            .flat_map(|it| inside(&it))
            .flat_map(|it| if it.is_dir() { inside(&it) } else { vec![it] });
        let mut books = Vec::<Arc<Book>>::new();
        for file in files {
            match Book::open(&file) {
                Some(Ok(book)) if books.iter().all(|it| it.index != book.index) => {
                    books.push(book.into())
                }
                Some(Err(error)) => tracing::warn!("{} is left out: {error}", file.display()),
                _ => {}
            }
        }
        Self(books)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The word itself, then its stems if it has no entry, then the words that start with it.
    pub fn search(&self, query: &str) -> Vec<Found> {
        let query = query.split_whitespace().collect::<Vec<_>>().join(" ");
        let key = key_of(query.as_bytes());
        if key.is_empty() {
            return Vec::new();
        }
        let stem_in_y =
            key.strip_suffix(b"ies").or(key.strip_suffix(b"ied")).map(|it| [it, b"y"].concat());
        let shared = stem_in_y.as_ref().map_or(key.len(), |it| it.len() - 1).min(SHORTEST_STEM);
        let mut matches = Vec::new();
        for (nth, book) in self.0.iter().enumerate() {
            for (word, span) in book.entries(|word| may_start_with(word, &key[..shared])) {
                let own = key_of(word);
                let likeness = match key.strip_prefix(&own[..]).map(<[u8]>::len) {
                    Some(0) => Likeness::Same,
                    Some(ending @ ..=LONGEST_ENDING) if own.len() >= SHORTEST_STEM => {
                        Likeness::Stem(ending)
                    }
                    _ if stem_in_y.as_ref() == Some(&own) => Likeness::Stem(0),
                    _ if own.starts_with(&key) => Likeness::Longer,
                    _ => continue,
                };
                let word = String::from_utf8_lossy(word);
                let lower_case = word.to_lowercase();
                let is_another = likeness != Likeness::Same || lower_case != query.to_lowercase();
                matches.push(((likeness, is_another, own, nth, lower_case), word, span));
            }
        }
        if matches.iter().any(|(order, ..)| order.0 == Likeness::Same) {
            matches.retain(|(order, ..)| !matches!(order.0, Likeness::Stem(_)));
        }
        matches.sort_by(|a, b| a.0.cmp(&b.0));
        let rows = matches.chunk_by(|a, b| a.0 == b.0).take(MOST_ROWS).map(|run| {
            let ((likeness, _, _, nth, _), word, _) = &run[0];
            let mut spans = Vec::from_iter(run.iter().map(|it| it.2));
            spans.sort_by_key(|span| span.start);
            spans.dedup();
            Found {
                word: word.to_string(),
                book: self.0[*nth].clone(),
                is_exact: *likeness == Likeness::Same,
                spans,
            }
        });
        rows.collect()
    }
}

/// Many of dictd's indexes leave out punctuation, and a hyphen may be a space or nothing.
fn key_of(word: &[u8]) -> Vec<u8> {
    let mut key = folded(word);
    key.retain(|byte| !b"-'., ".contains(byte));
    key
}

/// Tells without folding, for nearly all words.
#[inline]
fn may_start_with(word: &[u8], start: &[u8]) -> bool {
    let difference =
        word.iter().zip(start).find(|(own, wanted)| own.to_ascii_lowercase() != **wanted);
    difference.is_none_or(|(own, _)| !own.is_ascii_alphanumeric() && *own != b'\t')
}

fn read_index(file: &Path) -> io::Result<Vec<u8>> {
    let (source, mut bytes) =
        (file.is_file().then(|| File::open(file)).ok_or(io::ErrorKind::NotFound)??, Vec::new());
    let source: Box<dyn Read> = if file.extension().is_some_and(|it| it == "gz") {
        Box::new(GzDecoder::new(source))
    } else {
        Box::new(source)
    };
    match source.take(MAX_INDEX_BYTES).read_to_end(&mut bytes)? as u64 {
        MAX_INDEX_BYTES => Err(io::Error::other("it is over 256 MB")),
        _ => Ok(bytes),
    }
}

impl Book {
    /// `None` for a file that is not the main one of a dictionary.
    fn open(file: &Path) -> Option<io::Result<Self>> {
        let is_stardict = match file.extension()?.to_str()? {
            "ifo" => true,
            "index" => false,
            _ => return None,
        };
        Some(Self::read(file, is_stardict))
    }

    fn read(file: &Path, is_stardict: bool) -> io::Result<Self> {
        let beside = |endings: [&str; 2]| {
            let found =
                endings.into_iter().map(|it| file.with_extension(it)).find(|it| it.is_file());
            found.ok_or_else(|| io::Error::other(format!("it has no .{} file", endings[0])))
        };
        let (main, articles) = (read_index(file)?, beside(["dict", "dict.dz"])?);
        let (title, index, stardict) = if is_stardict {
            let (info, synonyms) =
                (String::from_utf8_lossy(&main), read_index(&file.with_extension("syn")));
            let title = stardict::setting(&info, "bookname").map(String::from);
            (
                title,
                read_index(&beside(["idx", "idx.gz"])?)?,
                Some(StarDict::new(&info, synonyms.unwrap_or_default())),
            )
        } else {
            let entry =
                dictd::title_span(&main).and_then(|span| articles::read(&articles, span).ok());
            (
                entry.and_then(|it| dictd::title(&String::from_utf8_lossy(&it)).map(String::from)),
                main,
                None,
            )
        };
        let title =
            title.unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into());
        Ok(Self { title, index, articles, stardict })
    }

    fn entries(&self, wanted: impl Fn(&[u8]) -> bool) -> Vec<(&[u8], Span)> {
        match &self.stardict {
            Some(stardict) => stardict.entries(&self.index, wanted),
            None => dictd::entries(&self.index, wanted)
                .filter(|it| !dictd::is_about_itself(it.0))
                .collect(),
        }
    }
}

impl Found {
    /// As the dictionary has it.
    pub fn text(&self) -> Result<String> {
        let Book { articles: file, stardict, .. } = &*self.book;
        let damaged = |error| {
            Error::failed(format!("{} cannot be read: {error}. Install it again", file.display()))
        };
        let texts = self.spans.iter().map(|span| {
            let entry = articles::read(file, *span).map_err(damaged)?;
            let text = stardict
                .as_ref()
                .map_or_else(|| String::from_utf8_lossy(&entry).into(), |it| it.text(&entry));
            Ok(text.trim().to_owned())
        });
        let mut texts = texts.collect::<Result<Vec<_>>>()?;
        // Webster lists a word under each entry that has it in a phrase, too.
        let key = key_of(self.word.as_bytes());
        let heading = |text: &str| {
            key_of(text.split(['\\', '/', '\n']).next().unwrap_or_default().as_bytes())
        };
        texts.sort_by_cached_key(|text| heading(text) != key);
        Ok(texts.join("\n\n"))
    }
}
