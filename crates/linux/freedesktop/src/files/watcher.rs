//! inotify, whose queue is left to fill until somebody asks. `notify` would wake for each event.

use std::{io, mem::MaybeUninit, num::NonZeroU32, os::fd::OwnedFd, path::Path, pin::Pin};

use async_io::Async;
use deskhand_desktop::{FolderNews, FolderWatcher, WatchId};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, Reader, WatchFlags};

/// The kernel's least, where it does not say.
const USUAL_LIMIT: usize = 8192;

const NAMES: WatchFlags = WatchFlags::CREATE.union(WatchFlags::DELETE).union(WatchFlags::MOVE);
const ITSELF: WatchFlags = WatchFlags::MOVE_SELF.union(WatchFlags::DELETE_SELF);

pub struct Inotify(Async<OwnedFd>);

impl Inotify {
    pub fn new() -> io::Result<Self> {
        Async::new(inotify::init(CreateFlags::CLOEXEC)?).map(Self)
    }
}

fn id_of(descriptor: i32) -> Option<WatchId> {
    NonZeroU32::new(descriptor.try_into().ok()?).map(WatchId)
}

impl FolderWatcher for Inotify {
    fn limit(&self) -> usize {
        // A container has a limit of its own.
        let files = ["/proc/sys/fs/inotify/max_user_watches", "/proc/sys/user/max_inotify_watches"];
        let limits =
            files.iter().filter_map(|it| std::fs::read_to_string(it).ok()?.trim().parse().ok());
        limits.min().unwrap_or(USUAL_LIMIT)
    }

    fn add(&self, folder: &Path) -> Option<WatchId> {
        // Replacing a watch's mask, even by the same, loses the events of that instant.
        let flags = NAMES | ITSELF | WatchFlags::ONLYDIR | WatchFlags::MASK_ADD;
        id_of(inotify::add_watch(&self.0, folder, flags).ok()?)
    }

    fn remove(&self, id: WatchId) {
        let _went_with_its_folder = inotify::remove_watch(&self.0, id.0.get().cast_signed());
    }

    fn take_news(&self) -> FolderNews {
        let (mut news, mut buffer) = (FolderNews::default(), [MaybeUninit::uninit(); 16 * 1024]);
        let mut events = Reader::new(&self.0, &mut buffer);
        while let Ok(event) = events.next() {
            news.is_incomplete |= event.events().contains(ReadFlags::QUEUE_OVERFLOW);
            match event.file_name() {
                Some(name) if name.to_bytes().starts_with(b".") => {}
                Some(_) => news.changed.extend(id_of(event.wd())),
                None => news.displaced.extend(id_of(event.wd())),
            }
        }
        news
    }

    fn has_news(&self) -> Pin<Box<dyn Future<Output = ()> + '_>> {
        Box::pin(async {
            if self.0.readable().await.is_err() {
                std::future::pending().await
            }
        })
    }
}
