//! Our panels as pictures that the Shell shows, and the input that it passes on.

use std::os::fd::{AsFd, AsRawFd};

use deskhand_desktop::{
    Anchor, Backdrop, Button, ClipboardEvent, Cursor, Error, Event, Frame, Geometry, Offer,
    Placement, Point, Rect, Result, Role, Scroll, SurfaceEvent, SurfaceId, Surfaces,
};
use deskhand_kernel::SharedPixels;

use super::{Gnome, clipboard::Boards};
use crate::{
    State,
    helper::{
        Helper,
        wire::{Monitor, News, Order, Screens},
    },
};

#[derive(Default)]
pub struct Stage {
    surfaces: Vec<(Role, Option<Shown>)>,
    pub(super) boards: Boards,
}

struct Shown {
    monitor: Monitor,
    geometry: Geometry,
    /// In the desktop's units, with its margin.
    frame: Rect,
    is_placed: bool,
    pixels: Option<SharedPixels>,
    is_pointed_at: bool,
}

impl Shown {
    fn new(placement: Placement, monitor: Monitor) -> Self {
        let Monitor { area, scale, density, .. } = monitor;
        let (placement, (x, y)) =
            placement.within(area.width as f32 / scale, area.height as f32 / scale);
        let corner = match placement.anchor {
            Anchor::At(point) => point,
            _ => Point {
                x: area.x + (x * scale).round() as i32,
                y: area.y + (y * scale).round() as i32,
            },
        };
        let geometry = placement.on(density, Backdrop::Clear);
        let mut shown = Self {
            monitor,
            geometry,
            frame: Rect::default(),
            is_placed: false,
            pixels: None,
            is_pointed_at: false,
        };
        let panel = shown.on_stage(geometry.panel);
        shown.frame =
            shown.on_stage(geometry.size.into()).moved(corner.x - panel.x, corner.y - panel.y);
        shown
    }

    /// From device pixels on the surface.
    fn on_stage(&self, area: Rect) -> Rect {
        let units = |pixels: i32| {
            (pixels as f32 * self.monitor.scale / self.monitor.density).round() as i32
        };
        Rect::from_edges(units(area.x), units(area.y), units(area.right()), units(area.bottom()))
            .moved(self.frame.x, self.frame.y)
    }

    fn moving(&mut self, surface: u32) -> Option<Order> {
        let panel = self.on_stage(self.geometry.panel);
        (!std::mem::replace(&mut self.is_placed, true)).then_some(Order::Move {
            surface,
            frame: self.frame,
            panel,
        })
    }

    fn presenting(&self, surface: u32) -> Option<Order> {
        let pixels = self.pixels.as_ref().filter(|it| it.size == self.geometry.size)?;
        Some(Order::Present {
            surface,
            file: pixels.as_fd().as_raw_fd(),
            width: pixels.size.width,
            height: pixels.size.height,
        })
    }
}

fn opening(surface: u32, role: Role) -> Order {
    Order::Open { surface, role: format!("{role:?}").to_lowercase() }
}

impl Stage {
    pub fn palette(&self) -> Option<SurfaceId> {
        self.surfaces
            .iter()
            .position(|(role, shown)| *role == Role::Palette && shown.is_some())
            .map(|at| SurfaceId(at as u32))
    }

    fn shown(&mut self, surface: u32) -> Option<&mut Shown> {
        self.surfaces.get_mut(surface as usize)?.1.as_mut()
    }
}

impl Helper {
    /// The Shell may not have opened the file yet, and its number must not go to another.
    fn retire(&mut self, orders: &[Order], pixels: Option<SharedPixels>) {
        let _is_broken = self.link().and_then(|link| link.send(orders, move |_| drop(pixels)));
    }

    fn show(&mut self, id: SurfaceId, placement: Placement) -> Result<Geometry> {
        let (role, earlier) =
            (self.stage.surfaces[id.0 as usize].0, self.stage.shown(id.0).map(|it| it.monitor));
        let mut orders = Vec::from_iter(earlier.is_none().then(|| opening(id.0, role)));
        let known = self.keys.screens.take().inspect(|_| self.tell(&orders));
        orders.push(Order::Screens);
        let screens = known.map_or_else(|| self.ask(&orders), Ok);
        let Screens { monitors, pointer } = screens.inspect_err(|_| self.hide(id))?;
        let point = match placement.anchor {
            Anchor::At(point) => point,
            _ => earlier.map_or(pointer, |it| it.frame.centre()),
        };
        let Some(monitor) = monitors.iter().find(|it| it.frame.holds(point)).or(monitors.first())
        else {
            self.hide(id);
            return Err(Error::Failed("No monitor is on. Try again".into()));
        };
        let mut shown = Shown::new(placement, *monitor);
        shown.pixels = self.stage.shown(id.0).and_then(|it| it.pixels.take());
        if role == Role::Handle {
            self.tell(shown.moving(id.0).as_slice());
        }
        Ok(self.stage.surfaces[id.0 as usize].1.insert(shown).geometry)
    }

    fn present(&mut self, id: SurfaceId, frame: &Frame<'_>) -> Result<()> {
        let Some(shown) = self.stage.shown(id.0).filter(|it| it.geometry.size == frame.size) else {
            return Ok(());
        };
        let unfit = shown.pixels.take_if(|it| it.size != frame.size);
        let pixels = shown.pixels.take().map_or_else(|| SharedPixels::new(frame.size), Ok)?;
        let damage = frame.damage.iter().copied().reduce(Rect::union).filter(|_| shown.is_placed);
        shown.pixels.insert(pixels).copy_from(frame, damage.unwrap_or(frame.size.into()))?;
        let orders = Vec::from_iter(shown.moving(id.0).into_iter().chain(shown.presenting(id.0)));
        match unfit {
            Some(_) => self.retire(&orders, unfit),
            None => self.tell(&orders),
        }
        Ok(())
    }

    /// For the palette it waits, so that keys which we send next reach the app.
    fn hide(&mut self, id: SurfaceId) {
        let ((role, shown), hide) =
            (&mut self.stage.surfaces[id.0 as usize], [Order::Hide { surface: id.0 }]);
        match (*role, shown.take()) {
            (Role::Palette, _open_until_then) => drop(self.have_done(&hide)),
            (_, shown) => self.retire(&hide, shown.and_then(|it| it.pixels)),
        }
    }
}

impl Surfaces for Gnome {
    fn check(&self) -> Result<()> {
        self.with(|helper| helper.link().map(drop))
    }

    fn create(&self, role: Role) -> Result<SurfaceId> {
        self.with(|helper| {
            helper.stage.surfaces.push((role, None));
            Ok(SurfaceId(helper.stage.surfaces.len() as u32 - 1))
        })
    }

    fn show(&self, id: SurfaceId, placement: Placement) -> Result<()> {
        let geometry = self.with(|helper| helper.show(id, placement))?;
        let state = &mut *self.0.state.borrow_mut();
        state.keys.has_focus = state.palette_id().is_some();
        state.key_context_changed(deskhand_desktop::Interest::Context);
        state.events.push(Event::Surface(id, SurfaceEvent::Configured(geometry)));
        Ok(())
    }

    fn present(&self, id: SurfaceId, frame: Frame<'_>) -> Result<()> {
        self.with(|helper| helper.present(id, &frame))
    }

    fn hide(&self, id: SurfaceId) {
        self.with(|helper| helper.hide(id));
        let state = &mut *self.0.state.borrow_mut();
        if state.palette_id().is_none() {
            state.keys.forget_palette();
            state.key_context_changed(deskhand_desktop::Interest::Context);
        }
    }

    fn destroy(&self, id: SurfaceId) {
        Surfaces::hide(self, id);
    }

    fn set_caret(&self, id: SurfaceId, caret: Option<Rect>) {
        self.with(|helper| {
            let caret =
                caret.zip(helper.stage.shown(id.0)).map(|(caret, shown)| shown.on_stage(caret));
            helper.tell(&[Order::Caret { caret }]);
        });
    }

    /// The Shell's way to set it changes with nearly every release.
    fn set_cursor(&self, _: SurfaceId, _: Cursor) {}

    fn start_drag(&self, _: SurfaceId, _: Offer) -> Result<()> {
        Err(Error::Unsupported("On GNOME nothing can be dragged out. Copy and paste it".into()))
    }
}

impl State {
    /// For a helper that has started anew. The palette goes, and all else is shown again.
    pub(in crate::helper) fn restage(&mut self) {
        self.tell_palette(SurfaceEvent::FocusLost);
        let Some(helper) = &mut self.helper else { return };
        helper.stage.boards.own = [None; 2];
        let mut orders = vec![Order::Follow { on: helper.stage.boards.is_followed }];
        for (surface, (role, shown)) in
            (0..).zip(&mut helper.stage.surfaces).filter(|it| it.1.0 != Role::Palette)
        {
            if let Some(shown) = shown {
                shown.is_placed = false;
                orders.extend(
                    [
                        Some(opening(surface, *role)),
                        shown.moving(surface),
                        shown.presenting(surface),
                    ]
                    .into_iter()
                    .flatten(),
                );
            }
        }
        helper.tell(&orders);
    }

    pub(in crate::helper) fn hear_stage(&mut self, news: News) -> Option<()> {
        let helper = self.helper.as_mut()?;
        let (stage, group) = (&mut helper.stage, helper.layout as u32);
        let palette = stage.palette().map(|it| it.0);
        let (surface, event) = match news {
            News::Copied => {
                self.events.push(Event::Clipboard(ClipboardEvent::Changed));
                return None;
            }
            News::Key { code, state, repeat } => {
                (palette?, self.keys.press_with(code, state, group, repeat)?)
            }
            News::Modifiers { state } => {
                (palette?, SurfaceEvent::Modifiers(self.keys.modifiers_of(state, group)?))
            }
            News::Preedit { text, caret } => {
                let caret = text.char_indices().nth(caret).map_or(text.len(), |it| it.0);
                (palette?, SurfaceEvent::Preedit { text, caret })
            }
            News::Commit { text } => (palette?, SurfaceEvent::Commit(text)),
            News::Dismissed => (palette?, SurfaceEvent::FocusLost),
            News::Pointer { surface, at } => {
                let shown = stage.shown(surface)?;
                let pixels = |at: i32, corner: i32| {
                    (at - corner) as f32 * shown.monitor.density / shown.monitor.scale
                };
                let (x, y) = (pixels(at.x, shown.frame.x), pixels(at.y, shown.frame.y));
                shown.is_pointed_at = shown.geometry.panel.contains(x as i32, y as i32);
                (surface, SurfaceEvent::PointerMoved { x, y })
            }
            News::Button { surface, down: true, .. }
                if palette == Some(surface) && !stage.shown(surface)?.is_pointed_at =>
            {
                (surface, SurfaceEvent::FocusLost)
            }
            News::Button { surface, button, down: pressed } => {
                let button = *[Button::Primary, Button::Middle, Button::Secondary]
                    .get(button.checked_sub(1)? as usize)?;
                (surface, SurfaceEvent::Button { button, pressed })
            }
            News::Left { surface } => (surface, SurfaceEvent::PointerLeft),
            News::Scroll { surface, notches } => {
                (surface, SurfaceEvent::Scroll(Scroll::Notches(notches)))
            }
            _ => return None,
        };
        self.events.push(Event::Surface(SurfaceId(surface), event));
        Some(())
    }
}
