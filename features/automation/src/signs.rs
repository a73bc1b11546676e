//! Small panels over another app's window. Each is a surface of its own, since without a compositor nothing
//! shows through one.

use std::{cell::RefCell, rc::Rc};

use deskhand_core::{Host, Result, Service};
use deskhand_desktop::{Event, Role, SurfaceEvent};
use deskhand_ui::{Easel, Element, Form, Panel, theme::Theme};

/// Surfaces that are not in use. They hold no pixels.
#[derive(Default)]
pub struct Spares(RefCell<Vec<(Role, Panel<()>)>>);

impl Service for Spares {
    fn start(_: &Host) -> Rc<Self> {
        Rc::default()
    }
}

/// It is shown until it is dropped.
pub struct Sign {
    role: Role,
    /// Only gone while it is dropped.
    panel: Option<Panel<()>>,
    view: Box<dyn Fn(Theme) -> Element<()>>,
    easel: Rc<Easel>,
    spares: Rc<Spares>,
}

impl Sign {
    /// `form` gets the size that the view needs, if that is asked for.
    pub fn show(
        host: &Host,
        role: Role,
        view: impl Fn(Theme) -> Element<()> + 'static,
        form: impl FnOnce(&dyn Fn(f32) -> deskhand_ui::Size) -> Form,
    ) -> Result<Self> {
        let (easel, spares) = (host.service::<Easel>(), host.service::<Spares>());
        let spare = spares.0.borrow_mut().extract_if(.., |it| it.0 == role).next();
        let mut panel = spare.map_or_else(|| easel.panel(role), |it| Ok(it.1))?;
        let form = form(&|width| panel.measure(view(easel.theme()), width, 1.0));
        let shown = panel.show(form);
        let sign = Self { role, panel: Some(panel), view: Box::new(view), easel, spares };
        Ok(shown.map(|()| sign)?)
    }

    /// Draws it when the desktop asks for that, and gives any other event of its own.
    pub fn hear<'a>(&mut self, event: &'a Event) -> Option<&'a SurfaceEvent> {
        let (Event::Surface(surface, event), Some(panel)) = (event, &mut self.panel) else {
            return None;
        };
        if let (SurfaceEvent::Configured(geometry), true) = (event, *surface == panel.id) {
            let theme = self.easel.theme();
            panel.configure(*geometry);
            let _is_told_by_the_next_wait = panel.draw(theme, |_| (self.view)(theme));
        }
        (*surface == panel.id).then_some(event)
    }
}

impl Drop for Sign {
    fn drop(&mut self) {
        self.panel.iter_mut().for_each(Panel::put_away);
        self.spares.0.borrow_mut().extend(self.panel.take().map(|panel| (self.role, panel)));
        self.easel.tidy_later();
    }
}
