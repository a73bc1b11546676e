//! What all panels share: fonts, icons and the theme.

use std::{
    cell::{Cell, RefCell},
    hash::Hash,
    rc::Rc,
    time::Duration,
};

use deskhand_core::{
    Host, Service,
    config::{PaletteSettings, ThemeChoice},
    icon::IconSource,
    tasks::Task,
};
use deskhand_desktop::{Exposed, Result, Role};

use crate::{
    Panel, Style, access,
    text::{Fit, Typesetter, on_one_line},
    theme::Theme,
};

/// A title with a spinner in it needs the same fonts again at once.
const KEEP_FONTS: Duration = Duration::from_secs(5);

pub struct Easel {
    host: Host,
    pub(crate) typesetter: Rc<RefCell<Typesetter>>,
    pub(crate) icons: RefCell<Option<Rc<dyn IconSource>>>,
    edition: Cell<u64>,
    releasing: RefCell<Option<Task>>,
}

impl Service for Easel {
    fn start(host: &Host) -> Rc<Self> {
        let (typesetter, icons, edition, releasing) = Default::default();
        Rc::new(Self { host: host.clone(), typesetter, icons, edition, releasing })
    }
}

impl Easel {
    pub fn panel<T>(&self, role: Role) -> Result<Panel<T>> {
        Panel::new(self.host.desktop.display.surfaces.clone(), role, self.typesetter.clone())
    }

    pub fn theme(&self) -> Theme {
        let dark = match self.host.config.get::<PaletteSettings>().theme {
            ThemeChoice::System => self.host.look().dark.unwrap_or(true),
            choice => choice == ThemeChoice::Dark,
        };
        Theme { dark }
    }

    pub fn icons(&self) -> Option<Rc<dyn IconSource>> {
        self.icons.borrow().clone()
    }

    /// Another whenever the same view would come out differently, as when an icon has arrived.
    pub fn edition(&self) -> u64 {
        self.edition.get()
    }

    pub(crate) fn outdate(&self) {
        self.edition.update(|edition| edition + 1);
    }

    /// In logical pixels, on one line.
    pub fn width_of(&self, text: &str, size: f32, style: Style<'_>) -> f32 {
        let typeset = self.typesetter.borrow_mut().set(
            &on_one_line(text.chars()).into(),
            size * style.scale,
            Fit::Natural,
        );
        typeset.width.ceil() / style.scale
    }

    /// For after drawing a panel that stays: fonts that it has needed are let go of in a while.
    pub fn tidy_later(&self) {
        if self.typesetter.borrow().holds_system_fonts() {
            let (typesetter, pause) = (self.typesetter.clone(), self.host.tasks.sleep(KEEP_FONTS));
            self.releasing.replace(Some(self.host.tasks.spawn(async move {
                pause.await;
                typesetter.borrow_mut().release();
            })));
        }
    }

    /// Shows a panel that has the keyboard to screen readers, for as long as `exposed` is kept.
    pub fn expose<T: Hash>(&self, panel: &Panel<T>, exposed: &mut Option<Box<dyn Exposed>>) {
        let (asked, questions) = async_channel::bounded(1);
        let exposed = exposed.get_or_insert_with(|| {
            let host = self.host.clone();
            let redraw = async move {
                while questions.recv().await.is_ok() {
                    host.palette().redraw();
                }
            };
            self.host.tasks.spawn(redraw).detach();
            self.host
                .desktop
                .accessibility
                .expose(Box::new(move |_| asked.try_send(()).unwrap_or_default()))
        });
        exposed.update(&mut || access::tree(&panel.regions, None));
        exposed.set_focused(true);
    }
}
