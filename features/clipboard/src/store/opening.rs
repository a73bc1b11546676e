//! Opens the store when it is first needed, and sets a broken one aside.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::ErrorKind,
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    time::Duration,
};

use deskhand_core::{Error, Result, paths::create_private_folder};
use rusqlite::{Connection, ErrorCode};

use super::{Fault, Outcome, Store, image_file};

const FILE: &str = "history.sqlite";
const VERSION: i64 = 1;

const SCHEMA: &str = "
    CREATE TABLE contents (
        position INTEGER PRIMARY KEY AUTOINCREMENT,
        key BLOB NOT NULL,          -- what is searched; empty if the text itself will do
        text BLOB NOT NULL,         -- or a file's path
        html BLOB NOT NULL
    );
    CREATE TABLE entries (
        position INTEGER PRIMARY KEY,
        id INTEGER NOT NULL UNIQUE,
        kind TEXT NOT NULL,
        copied INTEGER NOT NULL,    -- seconds since 1970
        source TEXT NOT NULL,
        bytes INTEGER NOT NULL,
        checksum INTEGER NOT NULL,  -- CRC-32 of the text or the image
        width INTEGER NOT NULL,
        height INTEGER NOT NULL,
        pinned INTEGER,             -- its place among the pins
        recognized INTEGER          -- the position of the text in it; 0 if it can have none
    );
    CREATE INDEX by_checksum ON entries (checksum);
    CREATE INDEX by_age ON entries (copied);
    CREATE INDEX pins ON entries (pinned) WHERE pinned IS NOT NULL;
    CREATE INDEX pictures ON entries (position) WHERE kind IN ('image', 'file');
    CREATE TABLE state (retention_days INTEGER NOT NULL, waste INTEGER NOT NULL);
    INSERT INTO state VALUES (0, 0);
";

pub struct Shelf {
    folder: PathBuf,
    store: Option<Store>,
    /// For the user, about a store that has been set aside.
    pub news: Option<String>,
}

impl Fault {
    fn code(&self) -> Option<ErrorCode> {
        if let Self::Sqlite(error) = self { error.sqlite_error_code() } else { None }
    }

    /// The last is what SQLite says of a table or a row that is not there.
    pub(super) fn is_damage(&self) -> bool {
        matches!(
            self.code(),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown)
        )
    }
}

impl Shelf {
    pub fn at(folder: PathBuf) -> Self {
        Self { folder, store: None, news: None }
    }

    /// With no store yet, this gives the default and makes none.
    pub fn with<T: Default>(&mut self, work: impl FnOnce(&Store) -> Outcome<T>) -> Result<T> {
        if self.store.is_none() && !self.folder.join(FILE).exists() {
            return Ok(T::default());
        }
        self.open().and_then(work).map_err(|fault| self.explain(&fault))
    }

    /// A store that can no longer take anything makes way for a new one.
    pub fn add<T>(&mut self, work: impl Fn(&Store) -> Outcome<T>) -> Result<T> {
        let outcome = match self.open().and_then(&work) {
            Err(fault) if fault.is_damage() => self.set_aside().and_then(|()| work(self.open()?)),
            outcome => outcome,
        };
        outcome.map_err(|fault| self.explain(&fault))
    }

    fn open(&mut self) -> Outcome<&Store> {
        let store = match self.store.take().map_or_else(|| Store::open(&self.folder), Ok) {
            Err(fault) if fault.is_damage() => {
                self.set_aside().and_then(|()| Store::open(&self.folder))?
            }
            opened => opened?,
        };
        Ok(self.store.insert(store))
    }

    fn set_aside(&mut self) -> Outcome<()> {
        self.store = None;
        let time = jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S").to_string();
        let kept = self.folder.with_extension(format!("damaged-{time}"));
        fs::rename(&self.folder, &kept)?;
        self.news = Some(format!(
            "The clipboard history was damaged, and starts anew. It is kept as {}",
            kept.display()
        ));
        Ok(())
    }

    fn explain(&self, fault: &Fault) -> Error {
        let folder = self.folder.display();
        let is_full = |error: &std::io::Error| {
            matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
        };
        let full = "The disk is full, so the clipboard history cannot be saved. Free some space";
        Error::failed(match fault {
            Fault::Entry => "This entry is damaged. Delete it".into(),
            Fault::Newer => {
                "The clipboard history is from a newer Deskhand. Upgrade to use it".into()
            }
            Fault::Io(error) if is_full(error) => full.into(),
            _ if fault.code() == Some(ErrorCode::DiskFull) => full.into(),
            Fault::Io(error) => {
                format!("The clipboard history cannot be used: {error}. Check {folder}")
            }
            Fault::Sqlite(error) => format!(
                "The clipboard history cannot be used: {error}. Check {folder} and its disk"
            ),
        })
    }
}

impl Store {
    fn open(folder: &Path) -> Outcome<Self> {
        create_private_folder(folder)?;
        // SQLite gives its other files the permissions of this one.
        match File::options().write(true).create_new(true).mode(0o600).open(folder.join(FILE)) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
            made => drop(made),
        }
        let store = Self { db: Connection::open(folder.join(FILE))?, folder: folder.into() };
        let (db, version) = (&store.db, || {
            store.db.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0))
        });
        db.busy_timeout(Duration::from_secs(5))?;
        if version()? > VERSION {
            return Err(Fault::Newer);
        }
        db.execute_batch(
            "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
            PRAGMA secure_delete = ON; PRAGMA cache_size = -256;",
        )?;
        // Writing the file anew would otherwise put all of it into a shared folder.
        db.pragma_update(None, "temp_store_directory", folder.to_string_lossy())
            .unwrap_or_default();
        let writing = store.begin()?;
        if version()? == 0 {
            db.execute_batch(SCHEMA)?;
            db.pragma_update(None, "user_version", VERSION)?;
        }
        store.sweep_images()?;
        writing.commit()?;
        // The last run may have ended between a deletion and this. With a full disk it can wait.
        let _still_readable = store.empty_log();
        Ok(store)
    }

    /// Those of a copy or a deletion that was cut short.
    fn sweep_images(&self) -> Outcome<()> {
        let ids = self.numbers("SELECT id FROM entries WHERE kind IN ('image', 'file')", [])?;
        let wanted: HashSet<_> = ids.into_iter().map(|id| image_file(&self.folder, id)).collect();
        let files = self.folder.join("images").read_dir().into_iter().flatten().flatten();
        files
            .map(|it| it.path())
            .filter(|it| !wanted.contains(it))
            .try_for_each(fs::remove_file)?;
        Ok(())
    }
}
