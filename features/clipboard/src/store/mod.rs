//! The history on disk: SQLite, and a PNG file for each image. Every call blocks.
//!
//! Deleted text must not be readable from the files. Even with `secure_delete`, SQLite can leave a
//! copy of a row behind when it moves rows between pages. So `contents` is only ever appended to, and
//! a row is blanked where it lies. Blank rows go when the whole file is written anew.

mod opening;
mod search;
#[cfg(test)]
mod tests;

use std::{
    ffi::OsString,
    fs::{self, File},
    io,
    os::unix::ffi::OsStringExt,
    path::{Path, PathBuf},
};

use deskhand_core::storage::write_atomically;
use deskhand_search::Substring;
use rusqlite::{Connection, MAIN_DB, OptionalExtension, Transaction, TransactionBehavior, params};

pub use self::{
    opening::Shelf,
    search::{Cursor, Page, Search},
};
use crate::{
    entry::{Content, Kind, is_pdf, is_picture},
    settings::Days,
};

/// The file is written anew when more than this, and a quarter of it, is blank.
const WASTE_ALLOWED: i64 = 256 * 1024;

#[derive(Debug)]
pub enum Fault {
    Sqlite(rusqlite::Error),
    Io(io::Error),
    /// One entry is not what was stored.
    Entry,
    Newer,
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub type Outcome<T> = Result<T, Fault>;

pub struct Store {
    db: Connection,
    folder: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recorded {
    pub id: i64,
    /// If not, an equal entry has moved to the top.
    pub is_new: bool,
}

pub fn image_file(folder: &Path, id: i64) -> PathBuf {
    folder.join("images").join(format!("{id}.png"))
}

/// What its checksum is of.
fn body(content: &Content) -> &[u8] {
    if let Content::Png(png) = content { png } else { content.text() }
}

impl Store {
    /// All of them or none. The first comes out on top.
    pub fn record(&self, contents: &[Content], source: &str, now: i64) -> Outcome<Vec<Recorded>> {
        let writing = self.begin()?;
        let recorded = contents.iter().rev().map(|content| self.record_one(content, source, now));
        let recorded = recorded.collect::<Outcome<_>>()?;
        writing.commit()?;
        Ok(recorded)
    }

    fn record_one(&self, content: &Content, source: &str, now: i64) -> Outcome<Recorded> {
        let (kind, has_text_to_recognize) = match content {
            Content::Text { text, .. } => (Kind::of_text(text), false),
            Content::File(path) => (Kind::File, is_picture(path) || is_pdf(path)),
            Content::Png(_) => (Kind::Image, true),
            Content::Skipped(_) => (Kind::Skipped, false),
        };
        let checksum = crc32fast::hash(body(content));
        let bytes =
            if let Content::Skipped(limit) = content { *limit } else { body(content).len() } as i64;
        let alike = "SELECT id FROM entries WHERE checksum = ? AND kind = ? AND bytes = ?";
        let is_equal = |id: &i64| {
            self.content(*id).is_ok_and(|it| it.is_some_and(|it| body(&it) == body(content)))
        };
        if let Some(id) =
            self.numbers(alike, params![checksum, kind.name(), bytes])?.into_iter().find(is_equal)
        {
            self.db
                .prepare_cached("UPDATE entries SET source = ? WHERE id = ?")?
                .execute(params![source, id])?;
            return self
                .move_to_top(id, Some(content), now)
                .map(|()| Recorded { id, is_new: false });
        }
        let id = self.append(content)?;
        let mut pixels = imagesize::ImageSize { width: 0, height: 0 };
        if let Content::Png(png) = content {
            let file = image_file(&self.folder, id);
            write_atomically(&file, png)?;
            file.parent().map(|folder| File::open(folder)?.sync_all()).transpose()?;
            pixels = imagesize::blob_size(png).unwrap_or(pixels);
        }
        let (width, height, recognized) =
            (pixels.width as u32, pixels.height as u32, (!has_text_to_recognize).then_some(0));
        let insert = "INSERT INTO entries (position, id, kind, copied, source, bytes, checksum, width, height, \
            recognized) VALUES (?1, ?1, ?, ?, ?, ?, ?, ?, ?, ?)";
        let values =
            params![id, kind.name(), now, source, bytes, checksum, width, height, recognized];
        self.db.prepare_cached(insert)?.execute(values)?;
        Ok(Recorded { id, is_new: true })
    }

    /// `None` if it has been deleted.
    pub fn content(&self, id: i64) -> Outcome<Option<Content>> {
        let select = "SELECT kind, bytes, checksum, text, html FROM entries JOIN contents USING (position) WHERE id = ?";
        let row = self.db.prepare_cached(select)?.query_row([id], |row| row.try_into()).optional();
        let row: Option<(String, i64, u32, _, _)> = row.map_err(|_| Fault::Entry)?;
        let Some((kind, bytes, checksum, text, html)) = row else { return Ok(None) };
        let content = match Kind::ALL.into_iter().find(|it| it.name() == kind) {
            Some(Kind::Image) => {
                Content::Png(fs::read(image_file(&self.folder, id)).map_err(|_| Fault::Entry)?)
            }
            Some(Kind::File) => Content::File(OsString::from_vec(text).into()),
            Some(Kind::Skipped) => Content::Skipped(bytes as usize),
            _ => Content::Text { text, html },
        };
        (crc32fast::hash(body(&content)) == checksum).then_some(Some(content)).ok_or(Fault::Entry)
    }

    /// As when it is pasted. A pin keeps its place among the pins.
    pub fn touch(&self, id: i64, now: i64) -> Outcome<()> {
        let writing = self.begin()?;
        self.move_to_top(id, None, now)?;
        Ok(writing.commit()?)
    }

    pub fn set_pinned(&self, id: i64, is_pinned: bool, now: i64) -> Outcome<()> {
        let writing = self.begin()?;
        let pin = "UPDATE entries SET pinned = iif(?, (SELECT coalesce(max(pinned), 0) + 1 FROM entries \
            WHERE pinned IS NOT NULL), NULL) WHERE id = ?";
        self.db.execute(pin, params![is_pinned, id])?;
        if !is_pinned {
            self.move_to_top(id, None, now)?;
        }
        Ok(writing.commit()?)
    }

    pub fn delete(&self, ids: &[i64], spares_pins: bool) -> Outcome<usize> {
        let condition = "id IN (SELECT value FROM json_each(?)) AND (pinned IS NULL OR NOT ?)";
        self.delete_where(condition, params![serde_json::json!(ids).to_string(), spares_pins])
    }

    /// All but the pins.
    pub fn clear(&self) -> Outcome<usize> {
        self.delete_where("pinned IS NULL", [])
    }

    /// Deletes what has been kept for long enough. A period shorter than the last is taken only if it
    /// `is_confirmed`; until then this gives how many entries it would delete.
    pub fn expire(&self, wanted: Days, is_confirmed: bool, now: i64) -> Outcome<Expired> {
        const OLDER: &str = "copied < ? AND pinned IS NULL";
        let before = |days: Days| [now - i64::from(days.0) * 24 * 60 * 60];
        let last = self.numbers("SELECT retention_days FROM state WHERE retention_days > 0", [])?;
        let last = last.first().map(|days| Days(*days as u32));
        let days = last.filter(|last| *last > wanted && !is_confirmed).unwrap_or(wanted);
        if last != Some(days) {
            self.db.execute("UPDATE state SET retention_days = ?", [days.0])?;
        }
        let deleted = self.delete_where(OLDER, before(days))?;
        let at_stake =
            self.numbers(&format!("SELECT count(*) FROM entries WHERE {OLDER}"), before(wanted))?;
        Ok(Expired { deleted, at_stake: at_stake.iter().sum() })
    }

    /// The ids of those whose text has not been looked for, the newest first.
    pub fn unrecognized(&self) -> Outcome<Vec<i64>> {
        self.numbers("SELECT id FROM entries WHERE recognized IS NULL ORDER BY position DESC", [])
    }

    /// Nothing is kept for an entry that has been deleted meanwhile.
    pub fn set_recognized(&self, id: i64, text: &str) -> Outcome<()> {
        let writing = self.begin()?;
        if !self
            .numbers("SELECT id FROM entries WHERE id = ? AND recognized IS NULL", [id])?
            .is_empty()
        {
            let position = self.append(&Content::Text { text: text.into(), html: Vec::new() })?;
            self.db.execute("UPDATE entries SET recognized = ? WHERE id = ?", [position, id])?;
        }
        Ok(writing.commit()?)
    }

    fn begin(&self) -> Outcome<Transaction<'_>> {
        // The daemon of another display may be writing too.
        Ok(Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?)
    }

    fn numbers(&self, select: &str, values: impl rusqlite::Params) -> Outcome<Vec<i64>> {
        Ok(self
            .db
            .prepare_cached(select)?
            .query_map(values, |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    /// Gives its position.
    fn append(&self, content: &Content) -> Outcome<i64> {
        let html: &[u8] = if let Content::Text { html, .. } = content { html } else { &[] };
        let key = Substring::key_of(content.text()).unwrap_or_default();
        let insert = "INSERT INTO contents (key, text, html) VALUES (?, ?, ?)";
        Ok(self.db.prepare_cached(insert)?.insert(params![key, content.text(), html])?)
    }

    /// With `content` in place of what it had.
    fn move_to_top(&self, id: i64, content: Option<&Content>, now: i64) -> Outcome<()> {
        let Some(&from) = self.numbers("SELECT position FROM entries WHERE id = ?", [id])?.first()
        else {
            return Ok(());
        };
        let copy = "INSERT INTO contents (key, text, html) SELECT key, text, html FROM contents WHERE position = ?";
        let to = match content {
            Some(content) => self.append(content)?,
            None => self.db.prepare_cached(copy)?.insert([from])?,
        };
        self.db
            .prepare_cached("UPDATE entries SET position = ?, copied = ? WHERE id = ?")?
            .execute([to, now, id])?;
        self.blank(from)
    }

    fn blank(&self, position: i64) -> Outcome<()> {
        const ZEROS: &[u8] = &[0; 16 * 1024];
        let mut waste = 16;
        for column in ["key", "text", "html"] {
            let mut blob = self.db.blob_open(MAIN_DB, "contents", column, position, false)?;
            let length = blob.len();
            for at in (0..length).step_by(ZEROS.len()) {
                blob.write_at(&ZEROS[..ZEROS.len().min(length - at)], at)?;
            }
            waste += length as i64;
        }
        self.db.prepare_cached("UPDATE state SET waste = waste + ?")?.execute([waste])?;
        Ok(())
    }

    fn delete_where(&self, condition: &str, values: impl rusqlite::Params) -> Outcome<usize> {
        let writing = self.begin()?;
        let delete = format!(
            "DELETE FROM entries WHERE {condition} RETURNING id, position, recognized, kind = 'image'"
        );
        let gone = self
            .db
            .prepare_cached(&delete)?
            .query_map(values, |row| row.try_into())?
            .collect::<Result<_, _>>();
        let gone: Vec<(i64, i64, Option<i64>, bool)> = gone?;
        for position in gone.iter().flat_map(|it| [Some(it.1), it.2.filter(|it| *it > 0)]).flatten()
        {
            match self.blank(position) {
                Err(fault) if !fault.is_damage() => return Err(fault),
                _ => {}
            }
        }
        writing.commit()?;
        for (id, ..) in gone.iter().filter(|it| it.3) {
            let _swept_at_next_start = fs::remove_file(image_file(&self.folder, *id));
        }
        if !gone.is_empty() {
            self.empty_log()?;
        }
        Ok(gone.len())
    }

    /// Pages stay in the log as they were before each change.
    fn empty_log(&self) -> Outcome<()> {
        Ok(self.db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    /// Writes the file anew, if enough of it is blank.
    pub fn compact(&self) -> Outcome<()> {
        let is_due = "SELECT 1 FROM state, pragma_page_count, pragma_page_size \
            WHERE waste > ? AND 4 * waste > page_count * page_size";
        if !self.numbers(is_due, [WASTE_ALLOWED])?.is_empty() {
            // If it is cut short, the waste still counts, and it is done again.
            self.db.execute_batch(
                "DELETE FROM contents WHERE position NOT IN
                    (SELECT position FROM entries UNION ALL SELECT recognized FROM entries WHERE recognized > 0);
                VACUUM;
                UPDATE state SET waste = 0;",
            )?;
            self.empty_log()?;
        }
        Ok(())
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Expired {
    pub deleted: usize,
    /// How many more a shorter period would delete, once it is confirmed.
    pub at_stake: i64,
}
