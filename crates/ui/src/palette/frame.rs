//! Puts the model on screen, and before screen readers.

use deskhand_core::{
    palette::{Banner, Palette},
    tasks::on_worker,
};
use deskhand_desktop::{AssistiveRequest, Exposed, Result};

use super::{Ui, model::Model, notice, view};
use crate::{Style, access, text::Catalogue};

impl Ui {
    /// Draws what has changed. The event loop calls it each time before it sleeps.
    pub fn frame(&self) {
        if self.dirty.get() {
            self.change(Model::settle);
        }
        let is_dirty = self.dirty.take();
        if let Err(error) = if is_dirty { self.draw_palette() } else { Ok(()) } {
            self.hide();
            self.host.report(&error.into());
        }
        let is_news = self.show_next_notice() | self.show_next_banner();
        if is_dirty || is_news {
            let pill = self.pill.borrow_mut().draw(self.easel.theme());
            if let Err(error) = pill.and(self.banner.borrow_mut().draw(self.easel.theme())) {
                tracing::warn!("cannot draw a notice: {error}");
            }
            self.tell_screen_readers();
        }
        self.find_missing_fonts();
    }

    /// Shows, resizes or hides the surface to suit the model.
    pub(super) fn place(&self, model: &Model) -> Result<()> {
        let mut panel = self.panel.borrow_mut();
        let style = Style { theme: self.easel.theme(), icons: None, scale: panel.monitor_scale };
        match view::form(model, &panel, style) {
            Some(form) => panel.show(form)?,
            None => panel.hide(),
        }
        Ok(())
    }

    fn draw_palette(&self) -> Result<()> {
        let (mut model, mut panel) = (self.model.borrow_mut(), self.panel.borrow_mut());
        let (icons, theme) = (self.easel.icons.borrow(), self.easel.theme());
        let style =
            Style { theme, icons: icons.as_deref(), scale: panel.monitor_scale * model.zoom() };
        if panel.is_shown() {
            return panel.draw(theme, |room| view::view(&mut model, style, room));
        }
        if model.holds_a_visit() {
            return Ok(());
        }
        // The next opening is drawn now, so that the hotkey has only to copy it.
        icons.iter().for_each(|icons| icons.prepare(style.icon_pixels()));
        model.show_root();
        if let Some(form) = view::form(&model, &panel, style) {
            panel.rehearse(form, theme, |room| view::view(&mut model, style, room));
        }
        model.hide();
        Ok(())
    }

    fn show_next_notice(&self) -> bool {
        let Some(notice) = self.next_notice.take() else { return false };
        let expiry = self.after(self.host.tasks.sleep(notice::lifetime(&notice)), |ui, ()| {
            ui.pill.borrow_mut().hide();
            ui.tell_screen_readers();
        });
        let zoom = self.model.borrow().zoom();
        if let Err(error) = self.pill.borrow_mut().show(notice, expiry, self.easel.theme(), zoom) {
            tracing::warn!("cannot show a notice: {error}");
        }
        true
    }

    fn show_next_banner(&self) -> bool {
        let Some(banner) = self.next_banner.take() else { return false };
        let zoom = self.model.borrow().zoom();
        if let Err(error) = self.banner.borrow_mut().show(banner, self.easel.theme(), zoom) {
            tracing::warn!("cannot show a banner: {error}");
        }
        true
    }

    fn tell_screen_readers(&self) {
        let (panel, pill) = (self.panel.borrow(), self.pill.borrow());
        let mut exposed = self.exposed.borrow_mut();
        let banner = self.banner.borrow().shown.as_ref().map(Banner::text);
        let news = pill.text().or(banner.as_deref());
        if panel.regions.is_empty() && news.is_none() {
            *exposed = None;
            return;
        }
        let exposed = exposed.get_or_insert_with(|| self.expose());
        exposed.update(&mut || access::tree(&panel.regions, news));
        exposed.set_focused(panel.is_shown());
    }

    fn expose(&self) -> Box<dyn Exposed> {
        let (sender, requests) = async_channel::unbounded();
        let me = self.me.clone();
        let serve = async move {
            while let (Ok(request), Some(ui)) = (requests.recv().await, me.upgrade()) {
                match request {
                    AssistiveRequest::Tree => ui.tell_screen_readers(),
                    AssistiveRequest::Action(request) => ui.assist(&request),
                }
            }
        };
        self.host.tasks.spawn(serve).detach();
        self.host.desktop.accessibility.expose(Box::new(move |it| drop(sender.try_send(it))))
    }

    fn find_missing_fonts(&self) {
        if self.easel.typesetter.borrow().lacks_fonts() && !self.finding_fonts.replace(true) {
            let found = self.after(on_worker(Catalogue::with_system_fonts), |ui, catalogue| {
                let catalogue = catalogue.unwrap_or_else(|_| Catalogue::built_in());
                ui.easel.typesetter.borrow_mut().use_system_fonts(catalogue);
                // A notice was measured with gaps in it.
                let shown = ui.pill.borrow().shown.as_ref().map(|(notice, _)| notice.clone());
                ui.next_notice.set(ui.next_notice.take().or(shown));
                ui.redraw();
            });
            found.detach();
        }
    }
}
