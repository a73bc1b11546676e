//! Lines of bytes in one buffer, each with the form of it that is searched.

use super::Case;
use crate::text::cell::{Letters, letters_of};
use crate::text::fold::fold_bytes;

/// Lines that would take the buffer past this size are dropped.
const MAX_BYTES: usize = 1 << 30;

/// The line's own bytes are followed by its folded ones, unless the two are the same.
#[derive(Clone, Copy, Debug)]
struct Line {
    start: u32,
    key_start: u32,
    key_end: u32,
    letters: Letters,
}

#[derive(Debug)]
pub struct Store {
    case: Case,
    bytes: Vec<u8>,
    lines: Vec<Line>,
    /// The start of a line whose end has not come yet.
    unfinished: Vec<u8>,
}

impl Store {
    pub fn new(case: Case) -> Self {
        Self { case, bytes: Vec::new(), lines: Vec::new(), unfinished: Vec::new() }
    }

    pub fn extend(&mut self, mut chunk: &[u8]) {
        while let Some(end) = memchr::memchr(b'\n', chunk) {
            if self.unfinished.is_empty() {
                self.push(&chunk[..end]);
            } else {
                self.unfinished.extend_from_slice(&chunk[..end]);
                self.finish();
            }
            chunk = &chunk[end + 1..];
        }
        if self.unfinished.len() <= MAX_BYTES {
            self.unfinished.extend_from_slice(chunk);
        }
    }

    pub fn finish(&mut self) {
        let line = std::mem::take(&mut self.unfinished);
        if !line.is_empty() {
            self.push(&line);
        }
    }

    fn push(&mut self, line: &[u8]) {
        let start = self.bytes.len();
        if start + self.lines.len() * size_of::<Line>() + line.len() > MAX_BYTES {
            return;
        }
        self.bytes.extend_from_slice(line);
        let mut key_start = self.bytes.len();
        push_key(line, self.case, &mut self.bytes);
        // Folding can lengthen a text, to nothing that anyone would search at this size.
        self.bytes.truncate(2 * MAX_BYTES);
        if self.bytes[key_start..] == *line {
            self.bytes.truncate(key_start);
            key_start = start;
        }
        self.lines.push(Line {
            start: start as u32,
            key_start: key_start as u32,
            key_end: self.bytes.len() as u32,
            letters: letters_of(&self.bytes[key_start..]),
        });
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn get(&self, index: usize) -> &[u8] {
        let Line { start, key_start, key_end, .. } = self.lines[index];
        let end = if key_start == start { key_end } else { key_start };
        &self.bytes[start as usize..end as usize]
    }

    /// The searched form of a line, if it can hold all of `letters`.
    #[inline]
    pub fn key_with(&self, index: u32, letters: Letters) -> Option<&[u8]> {
        let line = &self.lines[index as usize];
        (letters & !line.letters == 0)
            .then(|| &self.bytes[line.key_start as usize..line.key_end as usize])
    }

    /// The form of `text` that compares with lines.
    pub fn key_of(&self, text: &str) -> Vec<u8> {
        let mut key = Vec::new();
        push_key(text.as_bytes(), self.case, &mut key);
        key
    }
}

fn push_key(text: &[u8], case: Case, key: &mut Vec<u8>) {
    match case {
        Case::Sensitive => key.extend_from_slice(text),
        Case::Insensitive if text.is_ascii() => key.extend(text.iter().map(u8::to_ascii_lowercase)),
        Case::Insensitive => fold_bytes(text, key),
    }
}
