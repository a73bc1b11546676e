//! The palette: it draws any [`Screen`], and names no feature.
//!
//! Events change the `model`, through `keys` and `pointer`. Once the event loop has nothing more
//! for it, `frame` turns the model into a `view` and puts what differs on screen.

mod banner;
mod form;
mod frame;
mod input;
mod keys;
mod list;
mod menu;
mod model;
mod notice;
mod pointer;
#[cfg(test)]
mod tests;
mod view;
mod visit;

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::{Rc, Weak},
};

use deskhand_core::{
    Host, Registration, Result,
    icon::IconSource,
    palette::{Banner, Notice, Opening, Palette, Question, Tone},
    screen::Screen,
    tasks::{LocalFuture, Task},
};
use deskhand_desktop::{Exposed, Modifiers, Role, SurfaceEvent};
use futures_lite::FutureExt;
use serde_json::{Value, json};

use self::{
    banner::BannerPanel,
    model::{Dialog, Model},
    notice::Pill,
    pointer::Target,
};
use crate::{Easel, panel::Panel};

pub struct Ui {
    host: Host,
    me: Weak<Self>,
    model: RefCell<Model>,
    panel: RefCell<Panel<Target>>,
    pill: RefCell<Pill>,
    banner: RefCell<BannerPanel>,
    easel: Rc<Easel>,
    exposed: RefCell<Option<Box<dyn Exposed>>>,
    /// Input that came while an earlier key was waiting, and the task that it waits for.
    held: RefCell<VecDeque<SurfaceEvent>>,
    waiting: RefCell<Option<Task>>,
    slot_timer: RefCell<Option<Task>>,
    /// `None` until the desktop has said, after each opening.
    modifiers: Cell<Option<Modifiers>>,
    accepts_on_release: Cell<Modifiers>,
    finding_fonts: Cell<bool>,
    // These are apart from the model, because screens set and read them while it is in use.
    visible: Cell<bool>,
    stale: Cell<bool>,
    dirty: Cell<bool>,
    next_notice: Cell<Option<Notice>>,
    next_banner: Cell<Option<Option<Banner>>>,
    /// With their owners.
    banners: RefCell<Vec<(&'static str, Banner)>>,
    _subscriptions: [Registration; 2],
}

impl Ui {
    /// Becomes the host's palette.
    pub fn attach(host: &Host) -> Result<Rc<Self>> {
        let easel = host.service::<Easel>();
        let (panel, pill, banner) =
            (easel.panel(Role::Palette)?, easel.panel(Role::Notice)?, easel.panel(Role::Notice)?);
        let ui = Rc::new_cyclic(|me: &Weak<Self>| {
            let weak = me.clone();
            let refresh = move || weak.upgrade().iter().for_each(|ui| ui.refresh());
            Self {
                host: host.clone(),
                me: me.clone(),
                model: RefCell::new(Model::new(host)),
                panel: RefCell::new(panel),
                pill: RefCell::new(Pill { panel: pill, shown: None }),
                banner: RefCell::new(BannerPanel { panel: banner, shown: None }),
                easel,
                exposed: RefCell::default(),
                held: RefCell::default(),
                waiting: RefCell::default(),
                slot_timer: RefCell::default(),
                modifiers: Cell::new(None),
                accepts_on_release: Cell::default(),
                finding_fonts: Cell::new(false),
                visible: Cell::new(false),
                stale: Cell::new(false),
                dirty: Cell::new(true),
                next_notice: Cell::new(None),
                next_banner: Cell::new(None),
                banners: RefCell::default(),
                _subscriptions: [
                    host.config.changed.subscribe(refresh.clone()),
                    host.look_changed.subscribe(refresh),
                ],
            }
        });
        host.attach(ui.clone());
        Ok(ui)
    }

    /// Without this, a row that names an icon of the theme shows its initial.
    pub fn use_icons(&self, icons: Rc<dyn IconSource>) {
        self.easel.icons.replace(Some(icons));
    }

    /// The scale of the monitor that the palette was last on, or will probably open on.
    pub fn monitor_scale(&self) -> f32 {
        self.panel.borrow().monitor_scale
    }

    pub fn expect_scale(&self, scale: f32) {
        self.panel.borrow_mut().monitor_scale = scale;
        self.pill.borrow_mut().panel.monitor_scale = scale;
        self.banner.borrow_mut().panel.monitor_scale = scale;
    }

    /// Every change to the model goes through here, so that the surface follows at once: it must
    /// have the keyboard before the next key, and have given it back before an app starts.
    fn change<T>(&self, change: impl FnOnce(&mut Model) -> T) -> T {
        let mut model = self.model.borrow_mut();
        if self.stale.take() {
            model.mark_stale();
        }
        let outcome = change(&mut model);
        self.dirty.set(true);
        let placed = self.place(&model);
        if placed.is_err() {
            model.hide();
        }
        let visible = model.shown;
        drop(model);

        if let Err(error) = placed {
            self.host.report(&error.into());
        }
        match (self.visible.replace(visible), visible) {
            (false, true) => {
                self.host.palette_shown.notify();
                self.host.events.emit("palette.shown", json!({}));
            }
            (true, false) => {
                self.forget_input();
                self.easel.typesetter.borrow_mut().release();
                self.host.events.emit("palette.hidden", json!({}));
            }
            _ => {}
        }
        outcome
    }

    /// Runs `then` once `first` is done, unless the task has been dropped.
    fn after<T>(
        &self,
        first: impl Future<Output = T> + 'static,
        then: impl FnOnce(&Self, T) + 'static,
    ) -> Task {
        let me = self.me.clone();
        self.host.tasks.spawn(async move {
            let outcome = first.await;
            if let Some(ui) = me.upgrade() {
                then(&ui, outcome);
            }
        })
    }
}

impl Palette for Ui {
    fn set_root(&self, root: Rc<dyn Fn() -> Box<dyn Screen>>) {
        self.change(|model| model.root = Some(root));
    }

    fn toggle(&self) {
        self.change(|model| if model.shown { model.dismiss() } else { model.show() });
    }

    fn search(&self, query: &str) {
        self.change(Model::show_root);
        self.set_query(query);
    }

    fn open(&self, opening: Opening) {
        self.change(|model| model.open(opening));
    }

    fn set_query(&self, query: &str) {
        self.change(|model| model.front_mut().map(|front| front.query.set_text(query)));
    }

    fn move_selection(&self, rows: isize) {
        self.change(|model| model.front_mut().map(|front| front.choose(|list| list.move_by(rows))));
    }

    fn step_until_release(&self, rows: isize, held: Modifiers) {
        self.change(|model| {
            model.front_mut().map(|front| front.choose(|list| list.move_round(rows)))
        });
        self.accepts_on_release.set(held);
        self.accept_if_released();
    }

    fn back(&self) {
        self.change(Model::back);
    }

    fn hide(&self) {
        self.change(Model::hide);
    }

    fn step_aside(&self) -> Registration {
        let (me, visits) = (self.me.clone(), self.change(Model::take_visits));
        Registration::on_drop(move || {
            me.upgrade()
                .into_iter()
                .zip([visits])
                .for_each(|(ui, visits)| ui.change(|model| model.resume(visits)))
        })
    }

    fn is_visible(&self) -> bool {
        self.visible.get()
    }

    fn refresh(&self) {
        self.stale.set(true);
        self.redraw();
    }

    fn redraw(&self) {
        self.dirty.set(true);
        self.easel.outdate();
    }

    fn ask(&self, question: Question) -> LocalFuture<Option<usize>> {
        if self.is_asking() {
            return std::future::ready(None).boxed_local();
        }
        let (reply, answer) = async_channel::bounded(1);
        let dialog = Dialog { focused: question.default, question, reply };
        self.change(|model| (model.menu, model.dialog) = (None, Some(dialog)));
        let (me, asked) = (self.me.clone(), answer.clone());
        let take_back = Registration::on_drop(move || {
            // Only an open question still has its sender.
            if let Some(ui) = me.upgrade().filter(|_| !asked.is_closed()) {
                ui.change(|model| model.dialog = None);
            }
        });
        async move {
            let _take_back = take_back;
            answer.recv().await.ok()
        }
        .boxed_local()
    }

    fn is_asking(&self) -> bool {
        self.model.borrow().dialog.is_some()
    }

    fn notify(&self, notice: Notice) {
        // A failure that has not been on screen yet gives way only to another.
        let unseen = self.next_notice.take().filter(|it| it.tone == Tone::Failure);
        self.next_notice.set(unseen.filter(|_| notice.tone != Tone::Failure).or(Some(notice)));
    }

    fn set_banner(&self, owner: &'static str, banner: Option<Banner>) {
        let mut all = self.banners.borrow_mut();
        all.retain(|it| it.0 != owner);
        all.extend(banner.map(|banner| (owner, banner)));
        let joined = all.iter().map(|it| it.1.clone()).reduce(|mut joined, more| {
            joined.headings.extend(more.headings);
            joined.entries.extend(more.entries);
            joined
        });
        self.next_banner.set(Some(joined));
    }

    fn state(&self) -> Value {
        // What a script is told is what the user sees.
        self.frame();
        let mut state = self.model.borrow().describe();
        state["notice"] = self.pill.borrow().text().into();
        state["banner"] = self.banner.borrow().shown.as_ref().map(Banner::text).into();
        state
    }
}
