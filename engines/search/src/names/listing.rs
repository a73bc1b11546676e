//! The names in one folder.

use bytemuck::{Pod, Zeroable};

use super::sketch::Sketch;
use crate::text::fold::fold_bytes;

/// What tells the caller whether a folder is still as it was listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Stamp {
    pub identity: u64,
    pub change: u64,
}

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct Record {
    pub sketch: Sketch,
    name_length: u16,
    /// Of the folded name, which follows the name unless that is ASCII.
    key_length: u16,
    /// The first byte of the folded name.
    pub initial: u8,
    pub kind: u8,
}

impl Record {
    #[inline]
    pub fn name(self, text: &[u8]) -> &[u8] {
        &text[..self.name_length.into()]
    }

    /// Folded, but for the case of ASCII letters.
    #[inline]
    pub fn key(self, text: &[u8]) -> &[u8] {
        match self.key_length {
            0 => self.name(text),
            _ => &text[self.name_length.into()..self.text_length()],
        }
    }

    #[inline]
    pub fn text_length(self) -> usize {
        usize::from(self.name_length) + usize::from(self.key_length)
    }
}

#[derive(Default)]
pub struct Listing {
    pub stamp: Stamp,
    records: Vec<Record>,
    text: Vec<u8>,
}

impl Listing {
    /// `kind` means what the caller likes. No file system has names as long as those left out.
    pub fn push(&mut self, name: &[u8], kind: u8) {
        let start = self.text.len();
        self.text.extend_from_slice(name);
        if !name.is_ascii() {
            fold_bytes(name, &mut self.text);
        }
        let lengths = [name.len(), self.text.len() - start - name.len()].map(u16::try_from);
        let [Ok(name_length @ 1..), Ok(key_length)] = lengths else {
            return self.text.truncate(start);
        };
        let record = Record { name_length, key_length, kind, ..Record::zeroed() };
        let key = record.key(&self.text[start..]);
        let (sketch, initial) = (Sketch::of(key), key[0].to_ascii_lowercase());
        self.records.push(Record { sketch, initial, ..record });
    }

    pub fn at<'a>(&'a self, path: &'a [u8]) -> Folder<'a> {
        Folder { path, stamp: self.stamp, records: &self.records, text: &self.text }
    }
}

/// A listing and its place.
#[derive(Clone, Copy, PartialEq)]
pub struct Folder<'a> {
    /// From the root, with a slash after each name. So the folders below one follow it in order.
    pub path: &'a [u8],
    pub stamp: Stamp,
    pub(super) records: &'a [Record],
    pub(super) text: &'a [u8],
}

impl<'a> Folder<'a> {
    /// Each name with its kind.
    pub fn entries(self) -> impl ExactSizeIterator<Item = (&'a [u8], u8)> {
        let mut start = 0;
        self.records.iter().map(move |record| {
            let name = record.name(&self.text[start..]);
            start += record.text_length();
            (name, record.kind)
        })
    }
}
