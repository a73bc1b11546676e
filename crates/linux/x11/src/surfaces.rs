//! Shows and hides our windows, and moves the focus with them.

use deskhand_desktop::{
    Anchor, Cursor, Error, Event, Frame, Geometry, Offer, Placement, Point, Rect, Result, Role,
    SurfaceEvent, SurfaceId, Surfaces,
};
use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{
        randr::{ConnectionExt as _, NotifyMask},
        xproto::{ConnectionExt as _, ExposeEvent, InputFocus, Window},
    },
};

use crate::{
    X11,
    canvas::Canvas,
    monitors::Monitor,
    server::{XResult, failed},
};

pub struct Surface {
    role: Role,
    /// Kept while it is hidden, so that opening again makes nothing.
    canvas: Option<Canvas>,
    shown: Option<Shown>,
}

struct Shown {
    monitor: Monitor,
    geometry: Geometry,
    origin: (i32, i32),
    radius: f32,
    is_placed: bool,
    is_mapped: bool,
    earlier_focus: Window,
}

/// The palette while it is shown.
#[derive(Clone, Copy)]
pub struct Palette {
    pub id: SurfaceId,
    pub window: Window,
    pub origin: (i32, i32),
    pub panel: Rect,
    pub is_mapped: bool,
}

impl Surfaces for X11 {
    fn create(&self, role: Role) -> Result<SurfaceId> {
        let mut surfaces = self.surfaces.borrow_mut();
        surfaces.push(Surface { role, canvas: None, shown: None });
        Ok(SurfaceId(surfaces.len() as u32 - 1))
    }

    fn show(&self, id: SurfaceId, placement: Placement) -> Result<()> {
        let geometry = self.with(id, |surface| self.lay_out(surface, placement)).map_err(failed)?;
        self.emit(Event::Surface(id, SurfaceEvent::Configured(geometry)));
        self.with(id, |surface| match surface {
            Surface { role: Role::Handle, canvas: Some(canvas), shown: Some(shown) } => self
                .put_on_screen(canvas, shown, (id, Role::Handle), Rect::default(), None)
                .map_err(failed),
            _ => Ok(()),
        })
    }

    fn present(&self, id: SurfaceId, frame: Frame<'_>) -> Result<()> {
        let palette = self.palette().map(|it| it.window);
        self.with(id, |Surface { role, canvas, shown }| {
            let shown = shown.as_mut().filter(|shown| shown.geometry.size == frame.size);
            let (Some(canvas), Some(shown)) = (canvas, shown) else { return Ok(()) };
            // One copy of all that lies around the damage is quicker than many small ones.
            let damage = frame.damage.iter().copied().reduce(Rect::union).unwrap_or_default();
            let area = if shown.is_placed { damage } else { frame.size.into() };
            canvas.store(&self.server, &frame, area)?;
            self.put_on_screen(
                canvas,
                shown,
                (id, *role),
                area,
                palette.filter(|_| *role == Role::Scenery),
            )
            .map_err(failed)
        })
    }

    fn hide(&self, id: SurfaceId) {
        // The next `wait` reports a lost display.
        let _ = self.with(id, |surface| self.withdraw(surface));
    }

    fn destroy(&self, id: SurfaceId) {
        self.hide(id);
        let _ = self.with(id, |surface| surface.canvas.take()).map(|it| it.destroy(&self.server));
    }

    fn set_caret(&self, _: SurfaceId, caret: Option<Rect>) {
        let origin = self.palette().map(|palette| palette.origin).unwrap_or_default();
        self.move_input_method(caret.map(|it| (origin.0 + it.x, origin.1 + it.bottom())));
    }

    fn set_cursor(&self, id: SurfaceId, cursor: Cursor) {
        let window = self.with(id, |surface| surface.canvas.as_ref().map(|canvas| canvas.window));
        if let Some(Err(error)) = window.map(|window| self.show_cursor(window, cursor)) {
            tracing::debug!("cannot change the cursor: {error}");
        }
    }

    fn start_drag(&self, _: SurfaceId, offer: Offer) -> Result<()> {
        self.palette().ok_or(Error::WindowGone)?;
        self.begin_drag(offer).map_err(failed)
    }
}

impl X11 {
    pub fn palette(&self) -> Option<Palette> {
        self.surfaces.borrow().iter().zip(0..).find_map(|(surface, id)| {
            let shown = surface.shown.as_ref().filter(|_| surface.role == Role::Palette)?;
            Some(Palette {
                id: SurfaceId(id),
                window: surface.canvas.as_ref()?.window,
                origin: shown.origin,
                panel: shown.geometry.panel,
                is_mapped: shown.is_mapped,
            })
        })
    }

    /// The bar or handle that this window is.
    pub fn bar(&self, window: Window) -> Option<SurfaceId> {
        let is_it = |it: &Surface| {
            it.role != Role::Palette && it.canvas.as_ref().is_some_and(|it| it.window == window)
        };
        self.surfaces.borrow().iter().position(is_it).map(|at| SurfaceId(at as u32))
    }

    pub fn tell_bar(&self, window: Window, event: SurfaceEvent) {
        if let Some(id) = self.bar(window) {
            self.emit(Event::Surface(id, event));
        }
    }

    pub fn repaint(&self, exposed: &ExposeEvent) -> XResult<()> {
        let ExposeEvent { x, y, width, height, window, .. } = *exposed;
        let area = Rect { x: x.into(), y: y.into(), width: width.into(), height: height.into() };
        let surfaces = self.surfaces.borrow();
        let mut canvases = surfaces.iter().filter_map(|surface| surface.canvas.as_ref());
        canvases.find(|it| it.window == window).map_or(Ok(()), |it| it.paint(&self.server, area))
    }

    fn with<T>(&self, id: SurfaceId, change: impl FnOnce(&mut Surface) -> T) -> T {
        change(&mut self.surfaces.borrow_mut()[id.0 as usize])
    }

    fn lay_out(&self, surface: &mut Surface, placement: Placement) -> XResult<Geometry> {
        let server = &self.server;
        let (monitor, earlier_focus, mut is_mapped) = match &surface.shown {
            // It is shown for long, and the scale or the compositor may have changed.
            Some(shown) if surface.role == Role::Bar => {
                (self.monitor()?, shown.earlier_focus, shown.is_mapped)
            }
            Some(shown) => (shown.monitor, shown.earlier_focus, shown.is_mapped),
            None => {
                if surface.role == Role::Palette {
                    self.freeze_keyboard()?;
                }
                let focus = server.connection.get_input_focus()?;
                (self.monitor()?, focus.reply()?.focus, false)
            }
        };
        let Monitor { work_area, scale, backdrop, .. } = monitor;
        if let Some(unfit) = surface.canvas.take_if(|canvas| canvas.backdrop != backdrop) {
            unfit.destroy(server)?;
            is_mapped = false;
        }
        if surface.canvas.is_none() {
            surface.canvas = Some(Canvas::new(server, surface.role, backdrop)?);
        }
        let (placement, (x, y)) =
            placement.within(work_area.width as f32 / scale, work_area.height as f32 / scale);
        let geometry = placement.on(scale, backdrop);
        let corner = match placement.anchor {
            Anchor::At(Point { x, y }) => (x, y),
            _ => {
                (work_area.x + (x * scale).round() as i32, work_area.y + (y * scale).round() as i32)
            }
        };
        let origin = (corner.0 - geometry.panel.x, corner.1 - geometry.panel.y);
        let (radius, is_placed) = (placement.radius * scale, false);
        surface.shown =
            Some(Shown { monitor, geometry, origin, radius, is_placed, is_mapped, earlier_focus });
        Ok(geometry)
    }

    fn put_on_screen(
        &self,
        canvas: &Canvas,
        shown: &mut Shown,
        (id, role): (SurfaceId, Role),
        area: Rect,
        behind: Option<Window>,
    ) -> XResult<()> {
        let (server, connection) = (&self.server, &self.server.connection);
        if !std::mem::replace(&mut shown.is_placed, true) {
            canvas.place(server, shown.origin, shown.geometry, shown.radius, role)?;
            behind.map(|other| canvas.go_behind(server, other)).transpose()?;
        }
        let appears = !std::mem::replace(&mut shown.is_mapped, true);
        if appears {
            canvas.map(server)?;
        }
        canvas.paint(server, area)?;
        if appears && role == Role::Palette {
            // The focus rather than a grab, which would disable the desktop's keys and its lock.
            connection.set_input_focus(InputFocus::POINTER_ROOT, canvas.window, CURRENT_TIME)?;
            self.take_pointer(canvas.window, shown.monitor.pointer)?;
            self.palette_has_keyboard(true)?;
            self.tell_held_modifiers(id);
            let _no_randr = connection.randr_select_input(
                server.root,
                NotifyMask::SCREEN_CHANGE | NotifyMask::CRTC_CHANGE,
            );
        }
        Ok(connection.flush()?)
    }

    fn withdraw(&self, surface: &mut Surface) -> XResult<()> {
        let (server, connection) = (&self.server, &self.server.connection);
        let (Some(canvas), Some(shown)) = (&mut surface.canvas, surface.shown.take()) else {
            return Ok(());
        };
        if surface.role == Role::Palette {
            self.abandon_drag()?;
            connection.ungrab_pointer(CURRENT_TIME)?;
            self.palette_has_keyboard(false)?;
            if connection.get_input_focus()?.reply()?.focus == canvas.window {
                // If that window has closed, this fails and the window manager picks another.
                let earlier = shown.earlier_focus;
                connection.set_input_focus(InputFocus::POINTER_ROOT, earlier, CURRENT_TIME)?;
            }
        }
        connection.unmap_window(canvas.window)?;
        canvas.free_pixels(server)?;
        Ok(connection.flush()?)
    }
}
