//! Hands the desktop's events to the model, in order.

use std::time::Duration;

use accesskit::{Action, ActionRequest};
use deskhand_core::palette::Palette;
use deskhand_desktop::{Board, Cursor, Key, KeyPress, Modifiers, SurfaceEvent, SurfaceId};

use super::{Ui, keys::Wait, model::Model};
use crate::{access, editor::MAX_BYTES, text::on_one_line, widgets::Preedit};

/// How long Ctrl is held before rows show their numbers.
const SLOT_DELAY: Duration = Duration::from_millis(400);

/// How often a key that waits for a search is tried again.
const LOOK_AGAIN: Duration = Duration::from_millis(2);

impl Ui {
    pub fn handle(&self, surface: SurfaceId, event: SurfaceEvent) {
        if surface != self.panel.borrow().id {
            let (mut pill, mut banner) = (self.pill.borrow_mut(), self.banner.borrow_mut());
            let own = [&mut pill.panel, &mut banner.panel].into_iter().find(|it| it.id == surface);
            if let (SurfaceEvent::Configured(geometry), Some(panel)) = (event, own) {
                panel.configure(geometry);
                self.redraw();
            }
            return;
        }
        match event {
            SurfaceEvent::Key(KeyPress { key: Some(Key::Escape), .. }) => self.forget_input(),
            SurfaceEvent::Key(_) | SurfaceEvent::Commit(_) if self.waiting.borrow().is_some() => {
                return self.held.borrow_mut().push_back(event);
            }
            _ => {}
        }
        self.apply(event);
    }

    fn apply(&self, event: SurfaceEvent) {
        match event {
            SurfaceEvent::Configured(geometry) => {
                self.panel.borrow_mut().configure(geometry);
                self.redraw();
            }
            // Keys can still be on their way when the palette has gone.
            _ if !self.panel.borrow().is_shown() => {}
            SurfaceEvent::Key(press) => {
                self.slot_timer.take();
                if let Some(wait) = self.change(|model| model.press(&press)) {
                    self.wait(wait, press);
                }
            }
            SurfaceEvent::Modifiers(modifiers) => {
                self.modifiers.set(Some(modifiers));
                self.follow_ctrl(modifiers == Modifiers::CTRL);
                self.accept_if_released();
            }
            SurfaceEvent::Preedit { text, caret } => {
                let text = on_one_line(text.chars().take(MAX_BYTES));
                self.change(|model| model.preedit = Preedit { text, caret });
            }
            SurfaceEvent::Commit(text) => self.change(|model| model.type_text(&text)),
            SurfaceEvent::PointerMoved { x, y } => self.pointer_moved(x, y),
            SurfaceEvent::PointerLeft => {
                self.panel.borrow_mut().set_cursor(Cursor::Arrow);
                self.change(|model| model.pointer.hovered = None);
            }
            SurfaceEvent::Button { button, pressed } => {
                self.change(|model| model.button(&self.panel.borrow(), button, pressed));
            }
            SurfaceEvent::Scroll(scroll) => self.change(|model| model.scroll(scroll)),
            SurfaceEvent::DragEnded { dropped: false } => {}
            SurfaceEvent::DragEnded { dropped: true } | SurfaceEvent::FocusLost => {
                self.change(Model::dismiss);
            }
        }
    }

    pub(super) fn forget_input(&self) {
        self.held.take();
        self.waiting.take();
        self.slot_timer.take();
        self.modifiers.take();
        self.accepts_on_release.take();
    }

    pub(super) fn accept_if_released(&self) {
        if self.modifiers.get().is_some_and(|held| !held.contains(self.accepts_on_release.get())) {
            self.accepts_on_release.take();
            let (modifiers, text) = Default::default();
            self.apply(SurfaceEvent::Key(KeyPress {
                key: Some(Key::Enter),
                modifiers,
                text,
                repeat: false,
            }));
        }
    }

    fn wait(&self, wait: Wait, press: KeyPress) {
        let host = self.host.clone();
        let task = match wait {
            Wait::Rows => {
                self.held.borrow_mut().push_front(SurfaceEvent::Key(press));
                self.after(async move { host.loaded().await }, |ui, ()| ui.release_one())
            }
            Wait::Search => {
                self.held.borrow_mut().push_front(SurfaceEvent::Key(press));
                self.after(host.tasks.sleep(LOOK_AGAIN), |ui, ()| ui.release_one())
            }
            Wait::Clipboard => {
                let limit = self.model.borrow_mut().editor().map_or(MAX_BYTES, |it| it.limit());
                let clipboard = host.desktop.display.clipboard.clone();
                let text = async move {
                    clipboard.text(&clipboard.offered(Board::Clipboard).await?, limit).await
                };
                self.after(text, |ui, text| {
                    match text {
                        Ok(text) => ui.change(|model| model.paste(&text)),
                        Err(error) => ui.host.report(&error.into()),
                    }
                    ui.release_one();
                })
            }
        };
        self.waiting.replace(Some(task));
    }

    /// One event a turn, so that what a key starts has begun before the next key comes.
    fn release_one(&self) {
        self.waiting.take();
        let Some(event) = self.held.borrow_mut().pop_front() else { return };
        self.apply(event);
        if self.waiting.borrow().is_none() && !self.held.borrow().is_empty() {
            let next = self.after(std::future::ready(()), |ui, ()| ui.release_one());
            self.waiting.replace(Some(next));
        }
    }

    fn follow_ctrl(&self, is_held: bool) {
        let show = |ui: &Self, ()| ui.change(|model| model.shows_slots = true);
        self.slot_timer
            .replace(is_held.then(|| self.after(self.host.tasks.sleep(SLOT_DELAY), show)));
        if self.model.borrow().shows_slots {
            self.change(|model| model.shows_slots = false);
        }
    }

    fn pointer_moved(&self, x: f32, y: f32) {
        let dragged = self.change(|model| model.pointer_moved(&self.panel.borrow(), x, y));
        let (surfaces, id) = (&self.host.desktop.display.surfaces, self.panel.borrow().id);
        let is_over_text = self.model.borrow().is_over_text();
        self.panel.borrow_mut().set_cursor(if is_over_text { Cursor::Text } else { Cursor::Arrow });
        if let Some(Err(error)) = dragged.map(|offer| surfaces.start_drag(id, offer)) {
            self.host.report(&error.into());
        }
    }

    /// What a screen reader asks for.
    pub(super) fn assist(&self, request: &ActionRequest) {
        let panel = self.panel.borrow();
        let meant =
            panel.regions.iter().find(|it| access::node_id(it) == Some(request.target_node));
        let Some(target) = meant.map(|region| region.target) else { return };
        drop(panel);
        self.change(|model| {
            if matches!(request.action, Action::Focus | Action::Click) {
                model.focus(target);
            }
            if request.action == Action::Click {
                model.click(target);
            }
        });
    }
}
