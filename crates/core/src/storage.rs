//! Small versioned files that survive a restart, a crash and being damaged.

use std::{
    cell::{Cell, Ref, RefCell},
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    rc::Rc,
    thread::JoinHandle,
    time::SystemTime,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Error, Host, Result, paths::create_private_folder, tasks::with_result};

/// Seconds since 1970.
pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs())
}

/// A text file of the user's, without a byte order mark. The error says what is wrong with "it".
pub fn read_text(path: &Path, limit: usize) -> Result<String, String> {
    let mut text = String::new();
    // Opening a pipe would wait for ever.
    let opened = path.metadata().and_then(|it| {
        if it.is_file() { fs::File::open(path) } else { Err(io::Error::other("not a file")) }
    });
    match opened.and_then(|file| file.take(limit as u64 + 1).read_to_string(&mut text)) {
        Ok(length) if length <= limit && !text.contains('\0') => {
            Ok(text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text))
        }
        _ if path.metadata().is_ok_and(|it| it.len() > limit as u64) => {
            Err(format!("it is over {} MB. Shorten it", limit >> 20))
        }
        Err(error) if error.kind() != io::ErrorKind::InvalidData => {
            Err(format!("it cannot be read: {error}"))
        }
        _ => Err("it is not UTF-8 text. Save it as UTF-8".into()),
    }
}

/// Replaces a file so that a crash leaves the old content or the new. A symlink stays a symlink,
/// and a file keeps its permissions; a new one is for this user alone.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    create_private_folder(folder)?;
    let permissions = fs::metadata(&path).map(|metadata| metadata.permissions()).ok();
    // Renaming would get past the file's own protection, which the user meant.
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(content)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file().sync_data()?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// Runs file jobs off the main thread, one after another.
#[derive(Default)]
pub struct Storage {
    last_job: RefCell<Option<JoinHandle<()>>>,
    /// A disk that refuses one write refuses them all, and the user needs telling only once.
    failure_reported: Cell<bool>,
}

impl Storage {
    pub fn in_order<T: Send + 'static, F: FnOnce() -> T + Send + 'static>(
        &self,
        work: F,
    ) -> impl Future<Output = Result<T>> + use<T, F> {
        let (job, result) = with_result(work);
        let previous = self.last_job.take();
        let thread = std::thread::Builder::new().name("storage".into()).spawn(move || {
            previous.map(JoinHandle::join);
            job();
        });
        self.last_job.replace(thread.ok());
        result
    }

    /// Blocks until every job so far is done, for use at exit.
    pub fn flush(&self) {
        self.last_job.take().map(JoinHandle::join);
    }
}

/// A value that is kept in the state folder as `<NAME>.json`.
pub trait Stored: Serialize + DeserializeOwned + Default + 'static {
    const NAME: &str;
    /// Raise it when an older Deskhand could no longer read the file whole.
    const VERSION: u32;
}

/// What every state file is wrapped in.
#[derive(Serialize, Deserialize)]
pub struct Envelope<T> {
    pub version: u32,
    pub data: T,
}

pub struct Store<T> {
    host: Host,
    value: RefCell<T>,
    /// `None` while the file holds something that we must not overwrite.
    file: Option<PathBuf>,
    existed: bool,
}

impl<T: Stored> Store<T> {
    /// Reads the file at once, so it belongs in start-up. A damaged file is set aside, and one
    /// from a newer Deskhand is left untouched; either way the user is told.
    pub fn open(host: &Host) -> Rc<Self> {
        let path = host.paths.state.join(format!("{}.json", T::NAME));
        let (value, usable) = match read::<T>(&path) {
            Ok(value) => (value, true),
            Err(Unreadable { problem, set_aside }) => {
                host.report(&Error::failed(format!("{}.json {problem}", T::NAME)));
                (Some(T::default()), set_aside)
            }
        };
        Rc::new(Self {
            host: host.clone(),
            existed: value.is_some(),
            value: RefCell::new(value.unwrap_or_default()),
            file: usable.then_some(path),
        })
    }

    /// Whether an earlier run left a file.
    pub fn existed(&self) -> bool {
        self.existed
    }

    pub fn get(&self) -> Ref<'_, T> {
        self.value.borrow()
    }

    /// Changes the value and starts saving it. Where saving fails, it lasts for this run.
    pub fn update(&self, change: impl FnOnce(&mut T)) {
        change(&mut self.value.borrow_mut());
        let Some(path) = self.file.clone() else { return };
        let content = serde_json::to_vec(&Envelope { version: T::VERSION, data: &*self.get() });
        let host = self.host.clone();
        let saved = host.storage.in_order(move || {
            write_atomically(&path, &content?).map_err(|error| {
                let cause = error.kind();
                Error::failed(format!(
                    "Cannot save {}: {cause}. It lasts until exit",
                    path.display()
                ))
            })
        });
        self.host.perform(async move {
            match saved.await? {
                Err(error) if !host.storage.failure_reported.replace(true) => Err(error),
                _ => Ok(()),
            }
        });
    }
}

struct Unreadable {
    problem: String,
    set_aside: bool,
}

fn read<T: Stored>(path: &Path) -> Result<Option<T>, Unreadable> {
    use io::ErrorKind::{NotADirectory, NotFound};
    let untouched = |problem| Unreadable { problem, set_aside: false };
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(None),
        Err(error) => return Err(untouched(format!("cannot be read: {}", error.kind()))),
    };
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    if serde_json::from_slice(&bytes).is_ok_and(|Header { version }| version > T::VERSION.into()) {
        return Err(untouched("is from a newer Deskhand. Upgrade to use it".into()));
    }
    serde_json::from_slice::<Envelope<T>>(&bytes).map(|file| Some(file.data)).map_err(|_| {
        let ending = format!("damaged-{}.json", now());
        match fs::rename(path, path.with_extension(&ending)) {
            Ok(()) => Unreadable {
                problem: format!("was damaged, and is kept as {}.{ending}", T::NAME),
                set_aside: true,
            },
            Err(error) => untouched(format!("is damaged and cannot be moved: {}", error.kind())),
        }
    })
}
