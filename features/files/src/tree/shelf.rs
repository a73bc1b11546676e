//! Where the bytes of a table are kept. A file is mapped only while it is read, so that it takes no
//! memory in between. It ends with the digest of its rules and a checksum.

use std::{
    fs::File,
    io::{self, Write},
    os::unix::fs::MetadataExt,
    path::Path,
};

use deskhand_core::paths::create_private_folder;
use deskhand_search::Table;
use memmap2::Mmap;

pub enum Shelf {
    Memory(Vec<u8>),
    /// With its length and the time of its last change, as they were when it was known to be sound.
    Disk(File, (u64, i64, i64)),
}

pub enum Bytes<'a> {
    Memory(&'a [u8]),
    Mapped(Mmap),
}

fn trailer(table: &[u8], digest: u64) -> Vec<u8> {
    [digest, crc32fast::hash(table).into()].map(u64::to_ne_bytes).concat()
}

fn condition(file: &File) -> io::Result<(u64, i64, i64)> {
    file.metadata().map(|it| (it.len(), it.mtime(), it.mtime_nsec()))
}

impl Default for Shelf {
    fn default() -> Self {
        Self::Memory(Vec::new())
    }
}

impl Shelf {
    /// `None` if it is missing, damaged or made under other rules.
    pub fn load(path: &Path, digest: u64) -> Option<Self> {
        let shelf = Self::on_disk(path.is_file().then(|| File::open(path))?.ok()?).ok()?;
        let Bytes::Mapped(bytes) = shelf.open()? else { return None };
        let (table, end) = bytes.split_last_chunk::<16>()?;
        (Table::read(table).is_some() && trailer(table, digest) == end).then_some(shelf)
    }

    /// It is not synced: after a crash the checksum tells.
    pub fn save(path: &Path, table: &[u8], digest: u64) -> io::Result<Self> {
        let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
        create_private_folder(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(table)?;
        file.write_all(&trailer(table, digest))?;
        Self::on_disk(file.persist(path)?)
    }

    fn on_disk(file: File) -> io::Result<Self> {
        condition(&file).map(|sound| Self::Disk(file, sound))
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::Disk(_, (length, ..)) => *length,
        }
    }

    /// `None` if something has written to the file.
    pub fn open(&self) -> Option<Bytes<'_>> {
        match self {
            Self::Memory(bytes) => Some(Bytes::Memory(bytes)),
            Self::Disk(file, sound) if condition(file).ok()? != *sound => None,
            // SAFETY: the file is in our private cache, where we replace files and never change
            // one. That nobody else has either was checked just now.
            Self::Disk(file, _) => unsafe { Mmap::map(file) }.ok().map(Bytes::Mapped),
        }
    }
}

impl Bytes<'_> {
    pub fn table(&self) -> Table<'_> {
        let table = match self {
            Self::Memory(bytes) => Table::read(bytes),
            Self::Mapped(bytes) => Table::read(bytes),
        };
        table.unwrap_or_default()
    }
}
