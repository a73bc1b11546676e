//! StarDict's files: `.ifo` describes the dictionary, `.idx` lists its words, and `.syn` more of them.

use memchr::memchr;

use crate::articles::Span;

pub struct StarDict {
    /// A letter for the type of each part of an entry. If there is none, each part has its own.
    types: Vec<u8>,
    offset_bytes: usize,
    pub synonyms: Vec<u8>,
}

pub fn setting<'a>(info: &'a str, name: &str) -> Option<&'a str> {
    info.lines()
        .find_map(|line| Some(line.split_once('=').filter(|it| it.0.trim() == name)?.1.trim()))
}

/// Words that end in a zero, each with so many bytes after it.
fn records(mut bytes: &[u8], after: usize) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let word = bytes.split_off(..memchr(0, bytes)?)?;
        Some((word, &bytes.split_off(..1 + after)?[1..]))
    })
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

impl StarDict {
    pub fn new(info: &str, synonyms: Vec<u8>) -> Self {
        let offset_bytes = if setting(info, "idxoffsetbits") == Some("64") { 8 } else { 4 };
        Self {
            types: setting(info, "sametypesequence").unwrap_or_default().into(),
            offset_bytes,
            synonyms,
        }
    }

    pub fn entries<'a>(
        &'a self,
        index: &'a [u8],
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Vec<(&'a [u8], Span)> {
        let mut synonyms = Vec::from_iter(records(&self.synonyms, 4).filter(|it| wanted(it.0)));
        // Each has the number of its word.
        synonyms.sort_by_key(|(_, nth)| number(nth));
        let (mut synonyms, mut entries) = (synonyms.into_iter().peekable(), Vec::new());
        for (nth, (word, place)) in (0..).zip(records(index, self.offset_bytes + 4)) {
            let (start, length) = place.split_at(self.offset_bytes);
            let span = || Span { start: number(start), length: number(length) };
            entries.extend(wanted(word).then(|| (word, span())));
            while let Some((synonym, _)) = synonyms.next_if(|(_, of)| number(of) == nth) {
                entries.push((synonym, span()));
            }
        }
        entries
    }

    /// Without sounds, pictures and markup.
    pub fn text(&self, mut entry: &[u8]) -> String {
        let (mut types, mut parts) = (self.types.iter(), Vec::new());
        while let Some(&kind) =
            if self.types.is_empty() { entry.split_off_first() } else { types.next() }
        {
            let is_last = !self.types.is_empty() && types.len() == 0;
            if kind.is_ascii_uppercase() {
                let size = entry.split_off(..4).map(number).filter(|_| !is_last);
                entry = size.and_then(|size| entry.get(size as usize..)).unwrap_or_default();
                continue;
            }
            let end = memchr(0, entry).unwrap_or(entry.len());
            let part = String::from_utf8_lossy(&entry[..end]);
            parts.push(match kind {
                b't' | b'y' => format!("/{part}/"),
                b'g' | b'h' | b'x' | b'k' => without_markup(&part),
                b'r' => String::new(),
                _ => part.into(),
            });
            entry = entry.get(end + 1..).unwrap_or_default();
        }
        parts.join("\n")
    }
}

fn without_markup(markup: &str) -> String {
    let mut pieces = markup.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let Some((tag, rest)) = piece.split_once('>') else {
            text.extend(["<", piece]);
            continue;
        };
        match &*tag.split([' ', '/']).next().unwrap_or_default().to_ascii_lowercase() {
            "style" | "script" => {}
            "br" | "p" | "div" | "li" | "dt" | "dd" | "blockquote" if !text.ends_with('\n') => {
                text.extend(["\n", rest])
            }
            _ => text += rest,
        }
    }
    htmlize::unescape(text).into()
}
