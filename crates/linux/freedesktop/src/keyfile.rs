//! The INI dialect of desktop entries, icon theme indexes and toolkit settings.
//!
//! Nine lines in ten of a desktop entry are translations that nobody here reads. Existing parsers
//! build a map of them all and refuse a file for one invalid byte; this one borrows, and decodes
//! only the values that are asked for.

use std::{
    fs::{Metadata, OpenOptions},
    io::{self, Read},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

/// The largest desktop entries in distributions have about 50 KB.
const MAX_BYTES: u64 = 1 << 20;

pub fn read_into(path: &Path, bytes: &mut Vec<u8>) -> io::Result<Metadata> {
    read_up_to(path, MAX_BYTES, bytes)
}

/// Replaces `bytes` with a file's contents. It never waits for a FIFO or a device.
pub fn read_up_to(path: &Path, limit: u64, bytes: &mut Vec<u8>) -> io::Result<Metadata> {
    let flags = libc::O_NONBLOCK | libc::O_NOCTTY;
    let mut file = OpenOptions::new().read(true).custom_flags(flags).open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limit {
        return Err(io::Error::other(format!("it is larger than {} MB", limit >> 20)));
    }
    bytes.resize(metadata.len() as usize, 0);
    file.read_exact(bytes)?;
    Ok(metadata)
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    read_into(path, &mut bytes).map(|_| bytes)
}

pub struct KeyFile<'a> {
    groups: Vec<Group<'a>>,
}

pub struct Group<'a> {
    name: &'a [u8],
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    key: &'a [u8],
    /// The place of its language among those wanted; `None` for the untranslated value.
    language: Option<usize>,
    value: &'a [u8],
}

impl<'a> KeyFile<'a> {
    /// Keeps only the translations into `languages`. Lines that make no sense are passed over.
    pub fn parse(bytes: &'a [u8], languages: &[String]) -> Self {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut groups: Vec<Group> = Vec::new();
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]) {
            let line = bytes[start..end].trim_ascii_start();
            start = end + 1;
            match line {
                [] | [b'#', ..] => {}
                [b'[', header @ ..] => {
                    let name = header.split(|&byte| byte == b']').next().unwrap_or(header);
                    groups.push(Group { name: name.trim_ascii(), lines: Vec::new() });
                }
                _ => {
                    if let Some(line) = Line::parse(line, languages)
                        && let Some(group) = groups.last_mut()
                    {
                        group.lines.push(line);
                    }
                }
            }
        }
        // A group that is opened twice is one group.
        groups.sort_by_key(|group| group.name);
        groups.dedup_by(|later, earlier| {
            let same = later.name == earlier.name;
            if same {
                earlier.lines.append(&mut later.lines);
            }
            same
        });
        Self { groups }
    }

    pub fn group(&self, name: &str) -> Option<&Group<'a>> {
        let index = self.groups.binary_search_by_key(&name.as_bytes(), |group| group.name).ok()?;
        self.groups.get(index)
    }
}

impl<'a> Line<'a> {
    fn parse(line: &'a [u8], languages: &[String]) -> Option<Self> {
        let (key, rest) = line.split_at(line.iter().position(|byte| b"=[".contains(byte))?);
        let mut language = None;
        if let [b'[', tagged @ ..] = rest {
            // The tag may name an encoding, which plays no part in matching.
            let tag = &tagged[..tagged.iter().position(|byte| b"].".contains(byte))?];
            language = Some(languages.iter().position(|wanted| wanted.as_bytes() == tag)?);
        }
        let value = &rest[rest.iter().position(|&byte| byte == b'=')? + 1..];
        Some(Self { key: key.trim_ascii_end(), language, value: value.trim_ascii() })
    }
}

impl Group<'_> {
    /// Of a key that is given twice the later counts, as in GLib.
    fn lines(&self, key: &str) -> impl Iterator<Item = &Line<'_>> {
        self.lines.iter().rev().filter(move |line| line.key == key.as_bytes())
    }

    pub fn get(&self, key: &str) -> Value<'_> {
        Value(self.lines(key).find(|line| line.language.is_none()).map_or(&[], |line| line.value))
    }

    /// The best translation, or else the untranslated value.
    pub fn translated(&self, key: &str) -> Value<'_> {
        let translations =
            self.lines(key).filter(|line| line.language.is_some() && !line.value.is_empty());
        let best = translations.min_by_key(|line| line.language);
        best.map_or_else(|| self.get(key), |line| Value(line.value))
    }
}

/// A missing key and an empty one are the same.
#[derive(Clone, Copy, PartialEq)]
pub struct Value<'a>(&'a [u8]);

impl Value<'_> {
    pub fn is_true(self) -> bool {
        self.0.eq_ignore_ascii_case(b"true") || self.0 == b"1"
    }

    pub fn number(self) -> Option<u32> {
        str::from_utf8(self.0).ok()?.parse().ok()
    }

    pub fn text(self) -> Option<String> {
        (!self.0.is_empty()).then(|| unescape(self.0, None))
    }

    pub fn list(self, separator: u8) -> impl Iterator<Item = String> {
        let mut escaped = false;
        let items = self.0.split(move |&byte| {
            let separates = byte == separator && !escaped;
            escaped = byte == b'\\' && !escaped;
            separates
        });
        let items = items.map(<[u8]>::trim_ascii).filter(|item| !item.is_empty());
        items.map(move |item| unescape(item, Some(separator.into())))
    }
}

/// An unknown escape stays as it is: `Exec` lines often hold `\"` where `\\"` is meant.
fn unescape(bytes: &[u8], separator: Option<char>) -> String {
    let text = String::from_utf8_lossy(bytes);
    if !text.contains('\\') {
        return text.into_owned();
    }
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            plain.push(character);
            continue;
        }
        match characters.next() {
            Some('s') => plain.push(' '),
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some('r') => plain.push('\r'),
            Some('\\') | None => plain.push('\\'),
            Some(other) if Some(other) == separator => plain.push(other),
            Some(other) => plain.extend(['\\', other]),
        }
    }
    plain
}
