//! Drawn icons of one size, in one file of equal records.
//!
//! A record is four 64-bit numbers (a checksum of the rest, the hash of the icon's name, the stamp
//! of its file, its kind) and then its pixels. One that is damaged is as good as absent.

use std::{
    collections::HashMap,
    fs::File,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    io,
    os::unix::fs::FileExt,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use deskhand_core::{Error, Result, icon::Bitmap, paths::create_private_folder};
use deskhand_desktop::Size;

const HEADER_BYTES: usize = 32;
const MISSING: u64 = 0;
const COLOURED: u64 = 1;
const SYMBOLIC: u64 = 2;

/// Packs of other themes and sizes are deleted past this many.
const PACKS_KEPT: usize = 4;
/// Icons that nothing uses any more stay in the file, so one with this many starts afresh.
const MAX_RECORDS: u64 = 50_000;

pub fn digest(value: &(impl Hash + ?Sized)) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

#[derive(Clone)]
pub struct Pack(Arc<Shared>);

struct Shared {
    file: File,
    side: u32,
    index: Mutex<Index>,
}

#[derive(Default)]
struct Index {
    /// Record numbers by the hash of the name; `None` if the disk would not take the record.
    places: HashMap<u64, Option<u64>>,
    records: u64,
}

impl Pack {
    /// Where the cache is read-only, or another Deskhand has the file, the pack is a temporary one.
    pub fn open(folder: &Path, name: &str, side: u32) -> Result<Self> {
        let file = open_exclusively(folder, name).or_else(|_| tempfile::tempfile());
        let file = file.map_err(|error| Error::failed(format!("Cannot keep icons: {error}")))?;
        let pack = Self(Arc::new(Shared { file, side, index: Mutex::default() }));
        let mut index = pack.index();
        let mut header = [0u64; 4];
        while pack.read_at(index.records, bytemuck::bytes_of_mut(&mut header)).is_some() {
            let place = Some(index.records);
            index.places.insert(header[1], place);
            index.records += 1;
        }
        if index.records > MAX_RECORDS && pack.0.file.set_len(0).is_ok() {
            *index = Index::default();
        }
        drop(index);
        Ok(pack)
    }

    /// `None` if the pack does not know, and `Some(None)` if there is no such icon.
    pub fn read(&self, name: &str) -> Option<Option<Bitmap>> {
        if self.index().places.get(&digest(name))?.is_none() {
            return Some(None);
        }
        let ([_, _, _, kind], record) = self.record(name)?;
        Some((kind != MISSING).then(|| Bitmap {
            size: Size::square(self.0.side),
            pixels: bytemuck::pod_collect_to_vec(&record[HEADER_BYTES..]).into(),
            symbolic: kind == SYMBOLIC,
        }))
    }

    pub fn stamp(&self, name: &str) -> Option<u64> {
        self.record(name).map(|([_, _, stamp, _], _)| stamp)
    }

    pub fn write(&self, name: &str, stamp: u64, bitmap: Option<&Bitmap>) {
        let kind = bitmap.map_or(MISSING, |it| if it.symbolic { SYMBOLIC } else { COLOURED });
        let mut record = bytemuck::bytes_of(&[0, digest(name), stamp, kind]).to_vec();
        record.extend(bitmap.iter().flat_map(|bitmap| bytemuck::cast_slice(&bitmap.pixels)));
        record.resize(self.record_bytes(), 0);
        let checksum = digest(&record[8..]);
        record[..8].copy_from_slice(&checksum.to_ne_bytes());

        let index = self.index();
        let place = index.places.get(&digest(name)).copied().flatten().unwrap_or(index.records);
        // The main thread must not wait for the disk behind this lock. There is only one writer.
        drop(index);
        let written = self.0.file.write_all_at(&record, place * record.len() as u64);
        let mut index = self.index();
        index.records = index.records.max(place + 1);
        index.places.insert(digest(name), written.ok().map(|()| place));
    }

    fn record(&self, name: &str) -> Option<([u64; 4], Vec<u8>)> {
        let place = (*self.index().places.get(&digest(name))?)?;
        let mut record = vec![0; self.record_bytes()];
        self.read_at(place, &mut record)?;
        let header: [u64; 4] = bytemuck::pod_read_unaligned(&record[..HEADER_BYTES]);
        (header[0] == digest(&record[8..])).then_some((header, record))
    }

    fn read_at(&self, place: u64, bytes: &mut [u8]) -> Option<()> {
        self.0.file.read_exact_at(bytes, place * self.record_bytes() as u64).ok()
    }

    fn record_bytes(&self) -> usize {
        HEADER_BYTES + 4 * self.0.side.pow(2) as usize
    }

    fn index(&self) -> MutexGuard<'_, Index> {
        self.0.index.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn open_exclusively(folder: &Path, name: &str) -> io::Result<File> {
    create_private_folder(folder)?;
    let path = folder.join(format!("{name}.v1"));
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.try_lock()?;
    file.set_modified(std::time::SystemTime::now())?;

    let mut packs: Vec<_> = folder.read_dir()?.flatten().collect();
    packs.sort_by_cached_key(|pack| pack.metadata().and_then(|it| it.modified()).ok());
    for old in packs.iter().rev().skip(PACKS_KEPT) {
        let _left_for_next_time = std::fs::remove_file(old.path());
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(pixel: u32) -> Bitmap {
        Bitmap { size: Size::square(2), pixels: [pixel; 4].into(), symbolic: false }
    }

    #[test]
    fn a_reopened_pack_has_the_latest_of_each_icon() {
        let folder = tempfile::tempdir().unwrap();
        let pack = Pack::open(folder.path(), "pack", 2).unwrap();
        pack.write("a", 1, Some(&filled(1)));
        pack.write("gone", 2, None);
        pack.write("a", 3, Some(&filled(7)));
        drop(pack);

        let pack = Pack::open(folder.path(), "pack", 2).unwrap();
        assert_eq!((pack.read("a"), pack.stamp("a")), (Some(Some(filled(7))), Some(3)));
        assert_eq!(pack.read("gone"), Some(None));
        assert_eq!(pack.read("never seen"), None);
    }

    #[test]
    fn damage_costs_only_the_record_that_it_hits() {
        let folder = tempfile::tempdir().unwrap();
        let pack = Pack::open(folder.path(), "pack", 2).unwrap();
        pack.write("a", 1, Some(&filled(1)));
        pack.write("b", 1, Some(&filled(2)));
        pack.0.file.write_all_at(b"x", HEADER_BYTES as u64 + 1).unwrap();
        assert_eq!((pack.read("a"), pack.stamp("a")), (None, None));
        assert_eq!(pack.read("b"), Some(Some(filled(2))));
    }

    #[test]
    fn a_second_user_leaves_the_file_to_the_first() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = [(); 2].map(|()| Pack::open(folder.path(), "pack", 2).unwrap());
        first.write("a", 1, Some(&filled(1)));
        second.write("b", 1, Some(&filled(2)));
        assert_eq!(first.read("a"), Some(Some(filled(1))));
        assert_eq!(second.read("b"), Some(Some(filled(2))));
    }
}
