//! Listings in one run of bytes: the number of folders, a [`Head`] for each, and then all their paths,
//! all their records and all their names.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, try_cast_slice};

use super::listing::{Folder, Record, Stamp};

/// Where a folder's part of each run ends.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, packed)]
struct Head {
    stamp: Stamp,
    path: u64,
    records: u64,
    text: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Table<'a> {
    heads: &'a [Head],
    paths: &'a [u8],
    records: &'a [Record],
    text: &'a [u8],
}

impl<'a> Table<'a> {
    /// `folders` are in the order of their paths.
    pub fn write(folders: &[Folder]) -> Vec<u8> {
        let heads = folders.iter().scan(Head::default(), |end, folder| {
            *end = Head {
                stamp: folder.stamp,
                path: end.path + folder.path.len() as u64,
                records: end.records + folder.records.len() as u64,
                text: end.text + folder.text.len() as u64,
            };
            Some(*end)
        });
        let (count, heads) = (folders.len() as u64, Vec::from_iter(heads));
        let mut runs = vec![bytes_of(&count), cast_slice(&heads)];
        runs.extend(folders.iter().map(|it| it.path));
        runs.extend(folders.iter().map(|it| cast_slice(it.records)));
        runs.extend(folders.iter().map(|it| it.text));
        runs.concat()
    }

    /// Only the lengths are checked. It is for the caller to keep the bytes from damage.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let (count, mut rest) = bytes.split_first_chunk()?;
        let mut take = |count: u64, size: usize| {
            rest.split_off(..usize::try_from(count).ok()?.checked_mul(size)?)
        };
        let heads: &[Head] =
            try_cast_slice(take(u64::from_ne_bytes(*count), size_of::<Head>())?).ok()?;
        let end = heads.last().copied().unwrap_or_default();
        Some(Self {
            heads,
            paths: take(end.path, 1)?,
            records: try_cast_slice(take(end.records, size_of::<Record>())?).ok()?,
            text: take(end.text, 1)?,
        })
    }

    pub fn folder_count(self) -> usize {
        self.heads.len()
    }

    #[inline]
    pub fn folder(self, at: usize) -> Folder<'a> {
        let start = at.checked_sub(1).map_or_else(Head::default, |before| self.heads[before]);
        let end = self.heads[at];
        Folder {
            path: &self.paths[start.path as usize..end.path as usize],
            stamp: end.stamp,
            records: &self.records[start.records as usize..end.records as usize],
            text: &self.text[start.text as usize..end.text as usize],
        }
    }

    pub fn position(self, path: &[u8]) -> Option<usize> {
        let at = self.count_while(|own| own < path);
        (at < self.folder_count() && self.folder(at).path == path).then_some(at)
    }

    /// That folder, and all below it.
    pub fn under(self, path: &[u8]) -> Range<usize> {
        self.count_while(|own| own < path)
            ..self.count_while(|own| own < path || own.starts_with(path))
    }

    fn count_while(self, is_before: impl Fn(&[u8]) -> bool) -> usize {
        self.heads.partition_point(|head| {
            self.heads.element_offset(head).is_some_and(|at| is_before(self.folder(at).path))
        })
    }
}
