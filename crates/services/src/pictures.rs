//! Picture files at the size that they are shown at. Nothing of them is left on disk.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    path::{Path, PathBuf},
    rc::Rc,
};

use deskhand_core::{
    Host, Result, Service,
    icon::{Drawing, IconLookup},
    tasks::on_worker,
};
use deskhand_desktop::Size;

use crate::Icons;

const MEMORY_BYTES: u64 = 3 << 20;

/// Those that were wanted longer ago have been scrolled past.
const MOST_WAITING: usize = 16;

type Wish = (PathBuf, Size);

/// A screen keeps it for as long as it shows pictures.
pub struct Pictures {
    host: Host,
    /// The latest last.
    known: RefCell<VecDeque<(Wish, IconLookup)>>,
    waiting: RefCell<VecDeque<Wish>>,
    is_busy: Cell<bool>,
}

impl Service for Pictures {
    fn start(host: &Host) -> Rc<Self> {
        let (known, waiting, is_busy) = Default::default();
        Rc::new(Self { host: host.clone(), known, waiting, is_busy })
    }
}

struct Picture(Rc<Pictures>, PathBuf);

impl Pictures {
    /// The MIME types that can be drawn.
    pub const TYPES: [&str; 9] = [
        "application/pdf",
        "image/bmp",
        "image/gif",
        "image/jpeg",
        "image/png",
        "image/svg+xml",
        "image/vnd.microsoft.icon",
        "image/webp",
        "image/x-xpixmap",
    ];

    pub fn of(self: &Rc<Self>, file: &Path) -> Rc<dyn Drawing> {
        Rc::new(Picture(self.clone(), file.into()))
    }

    async fn work(self: Rc<Self>) -> Result<()> {
        let mut rasteriser = self.host.service::<Icons>().rasteriser();
        // While it is the only one to hold this, the screen has gone.
        while let Some(wish) = self.next().filter(|_| Rc::strong_count(&self) > 1) {
            let (file, room) = wish.clone();
            let bitmap;
            (bitmap, rasteriser) =
                on_worker(move || (rasteriser.fit(&file, room), rasteriser)).await?;
            let lookup = bitmap
                .ok()
                .flatten()
                .map_or(IconLookup::Missing, |it| IconLookup::Ready(it.into()));
            self.waiting.borrow_mut().retain(|other| *other != wish);
            let mut known = self.known.borrow_mut();
            let bytes =
                |((_, room), _): &(Wish, _)| 4 * u64::from(room.width) * u64::from(room.height);
            // On a dense screen one preview is over the budget by itself, and must not evict its thumbnails.
            let largest = known.iter().map(bytes).max().unwrap_or(0);
            while known.iter().map(bytes).sum::<u64>() > MEMORY_BYTES.max(largest + largest / 2) {
                known.pop_front();
            }
            known.push_back((wish, lookup));
            self.host.palette().redraw();
        }
        self.is_busy.set(false);
        // Its child is waited for.
        drop(on_worker(move || drop(rasteriser)));
        Ok(())
    }

    fn next(&self) -> Option<Wish> {
        self.waiting.borrow().back().cloned()
    }
}

impl Drawing for Picture {
    fn get(&self, room: Size) -> IconLookup {
        let (pictures, wish) = (&self.0, (self.1.clone(), room));
        let mut known = pictures.known.borrow_mut();
        if let Some(found) =
            known.iter().position(|it| it.0 == wish).and_then(|at| known.remove(at))
        {
            return known.push_back_mut(found).1.clone();
        }
        let mut waiting = pictures.waiting.borrow_mut();
        waiting.retain(|other| *other != wish);
        if waiting.len() == MOST_WAITING {
            waiting.pop_front();
        }
        waiting.push_back(wish);
        if !pictures.is_busy.replace(true) {
            pictures.host.perform(pictures.clone().work());
        }
        IconLookup::Loading
    }
}
