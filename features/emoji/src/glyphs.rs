//! The emoji as pictures. Decoding a screen of them from the font takes longer than a keystroke may,
//! so a worker draws them all once, into a pack on disk.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    rc::Rc,
    sync::{Arc, Mutex, PoisonError},
};

use deskhand_core::{Host, Result, icon::IconLookup, tasks::on_worker};
use deskhand_services::{Pack, digest};
use deskhand_ui::EmojiPainter;

/// Every emoji font has it. It is drawn first, so that a gap can be told from having no font.
const OLDEST: &str = "😀";

pub struct Glyphs {
    host: Host,
    /// By size in pixels.
    shelves: RefCell<HashMap<u32, Shelf>>,
    /// Those that the font is too old for.
    pub missing: RefCell<HashSet<&'static str>>,
}

#[derive(Default)]
struct Shelf {
    /// `None` until it has been opened.
    pack: Option<Pack>,
    /// In view and not in the pack. It is `None` while no worker runs.
    urgent: Option<Arc<Mutex<Vec<&'static str>>>>,
}

impl Glyphs {
    pub fn new(host: &Host) -> Rc<Self> {
        Rc::new(Self {
            host: host.clone(),
            shelves: RefCell::default(),
            missing: RefCell::default(),
        })
    }

    /// `all` are drawn too, if anything has to be.
    pub fn get(
        self: &Rc<Self>,
        glyph: &'static str,
        side: u32,
        all: impl FnOnce() -> Vec<&'static str>,
    ) -> IconLookup {
        let mut shelves = self.shelves.borrow_mut();
        let shelf = shelves.entry(side).or_default();
        match shelf.pack.as_ref().and_then(|pack| pack.read(glyph)) {
            Some(Some(bitmap)) => return IconLookup::Ready(bitmap.into()),
            Some(None) => {
                // The worker takes a while to have seen them all.
                if shelf.pack.as_ref().is_some_and(has_font)
                    && self.missing.borrow_mut().insert(glyph)
                {
                    self.host.palette().refresh();
                }
                return IconLookup::Missing;
            }
            None => {}
        }
        let urgent = shelf.urgent.get_or_insert_with(|| {
            let urgent = Arc::default();
            self.host.perform(self.clone().draw(side, all(), Arc::clone(&urgent)));
            urgent
        });
        let mut urgent = urgent.lock().unwrap_or_else(PoisonError::into_inner);
        if !urgent.contains(&glyph) {
            urgent.insert(0, glyph);
        }
        IconLookup::Loading
    }

    async fn draw(
        self: Rc<Self>,
        side: u32,
        all: Vec<&'static str>,
        urgent: Arc<Mutex<Vec<&'static str>>>,
    ) -> Result<()> {
        let (opened, folder) =
            (self.shelves.borrow()[&side].pack.clone(), self.host.paths.cache.join("emoji"));
        let pack = on_worker(move || {
            opened.map_or_else(|| Pack::open(&folder, &side.to_string(), side), Ok)
        })
        .await??;
        self.shelves.borrow_mut().entry(side).or_default().pack = Some(pack.clone());
        self.host.palette().redraw();
        let (tell, progress) = async_channel::bounded(1);
        let drawing = on_worker(move || {
            let painter = EmojiPainter::find();
            let font = painter
                .font
                .as_ref()
                .map(|file| (file, file.metadata().map(|it| (it.len(), it.modified().ok())).ok()));
            let (stamp, mut rest) = (digest(&font), all.iter().copied());
            urgent.lock().unwrap_or_else(PoisonError::into_inner).push(OLDEST);
            let next_urgent = || urgent.lock().unwrap_or_else(PoisonError::into_inner).pop();
            while let Some((glyph, is_urgent)) =
                next_urgent().map(|it| (it, true)).or_else(|| Some((rest.next()?, false)))
            {
                if pack.stamp(glyph) != Some(stamp) {
                    pack.write(glyph, stamp, painter.draw(glyph, side).as_ref());
                }
                if is_urgent {
                    let _already_told = tell.try_send(());
                }
            }
            let all = all.iter().copied().filter(|_| has_font(&pack));
            all.filter(|glyph| pack.read(glyph) == Some(None)).collect()
        });
        while progress.recv().await.is_ok() {
            self.host.palette().redraw();
        }
        let missing = drawing.await?;
        self.missing.replace(missing);
        self.shelves.borrow_mut().entry(side).or_default().urgent = None;
        self.host.palette().refresh();
        Ok(())
    }
}

/// With no font that can be drawn, the emoji are still there to be found by name.
fn has_font(pack: &Pack) -> bool {
    matches!(pack.read(OLDEST), Some(Some(_)))
}
