//! Icons of the user's theme, as pixels.
//!
//! Drawing an SVG takes longer than a keystroke may, so every app's icon is drawn ahead of time
//! into a `pack` on disk, by a `loader` on a worker and its [`Rasteriser`]. A row then costs one
//! small read, and memory holds only what was in view lately.

mod loader;
mod pack;

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, HashSet},
    path::PathBuf,
    rc::{Rc, Weak},
};

use deskhand_core::{
    Host, Registration, Result, Service,
    config::PaletteSettings,
    icon::{Bitmap, IconLookup, IconSource},
    tasks::on_worker,
};

use self::loader::Loader;
pub use self::pack::{Pack, digest};
use crate::{AppIndex, Rasteriser};

/// Past this, all bitmaps are dropped: the pack gives them back within the same frame.
const MEMORY_BYTES: usize = 2 << 20;
/// An icon in view waits for no more than this many that are not.
const BATCH: usize = 32;
const MAX_PIXELS: u32 = 512;

pub struct Icons {
    host: Host,
    me: Weak<Self>,
    /// Found at start, since an upgrade unlinks the file that this process came from.
    program: PathBuf,
    theme: RefCell<Option<String>>,
    /// By size in pixels.
    shelves: RefCell<HashMap<u32, Rc<Shelf>>>,
    /// The apps whose icons are drawn ahead of time.
    apps: RefCell<Weak<AppIndex>>,
    _subscriptions: [Registration; 2],
}

/// The icons of one theme at one size.
#[derive(Default)]
struct Shelf {
    /// `None` until it has been opened.
    pack: RefCell<Option<Pack>>,
    /// `None` for an icon that does not exist.
    bitmaps: RefCell<HashMap<String, Option<Rc<Bitmap>>>>,
    /// Wanted by a row in view.
    urgent: RefCell<HashSet<String>>,
    /// To be drawn, or compared with their files.
    backlog: RefCell<Vec<String>>,
    /// Those that have been in the backlog since the files last changed.
    checked: RefCell<HashSet<u64>>,
    is_busy: Cell<bool>,
}

impl Service for Icons {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new_cyclic(|me: &Weak<Self>| {
            let weak = me.clone();
            let follow = move || weak.upgrade().iter().for_each(|icons| icons.follow_theme());
            Self {
                host: host.clone(),
                me: me.clone(),
                program: std::env::current_exe().unwrap_or_default(),
                theme: chosen_theme(host).into(),
                shelves: RefCell::default(),
                apps: RefCell::default(),
                _subscriptions: [
                    host.look_changed.subscribe(follow.clone()),
                    host.config.changed.subscribe(follow),
                ],
            }
        })
    }
}

fn chosen_theme(host: &Host) -> Option<String> {
    let own = host.config.get::<PaletteSettings>().icon_theme.clone();
    Some(own).filter(|name| !name.is_empty()).or(host.look().icon_theme)
}

impl Icons {
    /// Keeps the icon of every app ready, and in step with its file.
    pub fn keep_ready(&self, apps: &Rc<AppIndex>) -> Registration {
        self.apps.replace(Rc::downgrade(apps));
        let me = self.me.clone();
        apps.rescanned.subscribe(move || {
            let Some(icons) = me.upgrade() else { return };
            icons.shelves.borrow().iter().for_each(|(pixels, shelf)| icons.restock(shelf, *pixels));
        })
    }

    pub fn rasteriser(&self) -> Rasteriser {
        Rasteriser::new(self.program.clone())
    }

    fn follow_theme(&self) {
        let theme = chosen_theme(&self.host);
        if self.theme.replace(theme.clone()) != theme {
            self.shelves.take();
            self.host.palette().redraw();
        }
    }

    fn shelf(&self, pixels: u32) -> Rc<Shelf> {
        let mut shelves = self.shelves.borrow_mut();
        let shelf = shelves.entry(pixels).or_insert_with(|| {
            let shelf = Rc::default();
            self.restock(&shelf, pixels);
            shelf
        });
        shelf.clone()
    }

    fn restock(&self, shelf: &Rc<Shelf>, pixels: u32) {
        let Some(apps) = self.apps.borrow().upgrade().map(|index| index.all()) else { return };
        let mut names: Vec<_> = apps.iter().filter_map(|app| app.icon.clone()).collect();
        names.sort_unstable();
        names.dedup();
        shelf.checked.replace(names.iter().map(digest).collect());
        shelf.backlog.replace(names);
        self.work(shelf, pixels);
    }

    fn work(&self, shelf: &Rc<Shelf>, pixels: u32) {
        if shelf.is_busy.replace(true) {
            return;
        }
        let applications = self.host.desktop.applications.clone();
        let loader =
            Loader::new(applications, self.theme.borrow().clone(), pixels, self.rasteriser());
        self.host.perform(load(self.host.clone(), Rc::downgrade(shelf), loader));
    }
}

/// Ends when nothing is left to do, or the theme has changed and the shelf is gone.
async fn load(host: Host, weak: Weak<Shelf>, mut loader: Loader) -> Result<()> {
    if weak.upgrade().is_some_and(|shelf| shelf.pack.borrow().is_none()) {
        let (folder, name, pixels) = (host.paths.cache.join("icons"), loader.name(), loader.pixels);
        let pack = on_worker(move || Pack::open(&folder, &name, pixels)).await??;
        let Some(shelf) = weak.upgrade() else { return Ok(()) };
        shelf.pack.replace(Some(pack));
        // The next frame asks again for those that the pack lacks.
        shelf.urgent.take();
        host.palette().redraw();
    }
    while let Some((pack, names)) = weak.upgrade().and_then(|shelf| shelf.next_batch()) {
        let drawn;
        (loader, drawn) = on_worker(move || {
            let drawn: Vec<_> = names.into_iter().filter(|it| loader.update(&pack, it)).collect();
            (loader, drawn)
        })
        .await?;
        let Some(shelf) = weak.upgrade() else { break };
        for name in drawn {
            // Only an icon that a row has asked for can be on screen.
            if shelf.bitmaps.borrow_mut().remove(&name).is_some() {
                host.palette().redraw();
            }
        }
        if shelf.settle_urgent() {
            host.palette().redraw();
        }
    }
    // Its child is waited for.
    drop(on_worker(move || drop(loader)));
    Ok(())
}

impl Shelf {
    fn next_batch(&self) -> Option<(Pack, Vec<String>)> {
        let mut names: Vec<String> = self.urgent.borrow().iter().cloned().collect();
        if names.is_empty() {
            let mut backlog = self.backlog.borrow_mut();
            let rest = backlog.len().saturating_sub(BATCH);
            names = backlog.split_off(rest);
        }
        self.is_busy.set(!names.is_empty());
        Some((self.pack.borrow().clone()?, names)).filter(|_| self.is_busy.get())
    }

    /// Whether any icon that a row waits for is now known.
    fn settle_urgent(&self) -> bool {
        let (pack, mut urgent) = (self.pack.borrow(), self.urgent.borrow_mut());
        let before = urgent.len();
        urgent.retain(|name| pack.as_ref().and_then(|pack| pack.read(name)).is_none());
        urgent.len() < before
    }
}

impl IconSource for Icons {
    fn get(&self, name: &str, pixels: u32) -> IconLookup {
        let pixels = pixels.clamp(1, MAX_PIXELS);
        let shelf = self.shelf(pixels);
        // The pack may know it from an older file.
        if shelf.checked.borrow_mut().insert(digest(name)) {
            shelf.backlog.borrow_mut().push(name.into());
            self.work(&shelf, pixels);
        }
        let mut bitmaps = shelf.bitmaps.borrow_mut();
        let known = bitmaps.get(name).cloned().or_else(|| {
            let bitmap = shelf.pack.borrow().as_ref()?.read(name)?.map(Rc::new);
            if bitmaps.len() * (4 * pixels * pixels) as usize > MEMORY_BYTES {
                bitmaps.clear();
            }
            bitmaps.insert(name.into(), bitmap.clone());
            Some(bitmap)
        });
        match known {
            Some(Some(bitmap)) => IconLookup::Ready(bitmap),
            Some(None) => IconLookup::Missing,
            None => {
                shelf.urgent.borrow_mut().insert(name.into());
                self.work(&shelf, pixels);
                IconLookup::Loading
            }
        }
    }

    fn prepare(&self, pixels: u32) {
        self.shelf(pixels.clamp(1, MAX_PIXELS));
    }
}
