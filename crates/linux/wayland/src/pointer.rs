//! The pointer over our surfaces.

use deskhand_desktop::{Button, Event, Role, Scroll, SurfaceEvent, SurfaceId};
use wayland_client::{
    WEnum,
    protocol::{
        wl_pointer::{self, Axis, ButtonState, WlPointer},
        wl_surface::WlSurface,
    },
};
use wayland_cursor::CursorTheme;

use crate::{State, layer::Layout, on_event, surfaces::Surface};

const BTN_LEFT: u32 = 0x110;
const BTN_RIGHT: u32 = 0x111;
const BTN_MIDDLE: u32 = 0x112;
const CURSOR_SIZE: u32 = 24;

#[derive(Default)]
pub struct Pointer {
    object: Option<WlPointer>,
    enter_serial: u32,
    over: Option<SurfaceId>,
    /// In logical pixels on that surface's backdrop.
    position: (f64, f64),
    /// A wheel sends its notches and then the same again as a distance.
    has_notches: bool,
    /// With the whole scale that it was loaded for.
    theme: Option<(CursorTheme, u32)>,
    cursor_surface: Option<WlSurface>,
}

impl State {
    pub fn plug_pointer(&mut self, is_there: bool) {
        if is_there {
            self.pointer
                .object
                .get_or_insert_with(|| self.globals.seat.get_pointer(&self.queue, ()));
        } else if let Some(pointer) = self.pointer.object.take() {
            pointer.release();
        }
    }

    fn under_pointer(&self) -> Option<(&Surface, Layout)> {
        let surface = self.surfaces.get(self.pointer.over?.0 as usize)?;
        Some((surface, surface.layer.as_ref()?.layout?))
    }

    fn tell_pointed_at(&mut self, event: SurfaceEvent) {
        self.events.extend(self.pointer.over.map(|id| Event::Surface(id, event)));
    }

    pub fn show_cursor(&mut self) -> Option<()> {
        let (surface, layout) = self.under_pointer()?;
        let (name, scale) = (surface.cursor.name(), layout.geometry.scale.ceil() as u32);
        let Self { pointer, globals, queue, connection, .. } = self;
        if pointer.theme.as_ref().is_none_or(|(_, loaded)| *loaded != scale) {
            let name = std::env::var("XCURSOR_THEME").unwrap_or_else(|_| "default".into());
            let size = std::env::var("XCURSOR_SIZE").ok().and_then(|size| size.parse().ok());
            let size = size.unwrap_or(CURSOR_SIZE).clamp(8, 256) * scale;
            let theme = CursorTheme::load_from_name(connection, globals.shm.clone(), &name, size);
            pointer.theme = Some((theme.ok()?, scale));
        }
        let image = &pointer.theme.as_mut()?.0.get_cursor(name)?[0];
        let ((width, height), (x, y)) = (image.dimensions(), image.hotspot());
        // A size that the scale does not divide is a protocol error.
        let scale = if width % scale == 0 && height % scale == 0 { scale } else { 1 };
        let surface = pointer
            .cursor_surface
            .get_or_insert_with(|| globals.compositor.create_surface(queue, ()));
        surface.set_buffer_scale(scale as i32);
        surface.attach(Some(image), 0, 0);
        surface.damage_buffer(0, 0, width as i32, height as i32);
        surface.commit();
        let (x, y) = ((x / scale) as i32, (y / scale) as i32);
        pointer.object.as_ref()?.set_cursor(pointer.enter_serial, Some(surface), x, y);
        Some(())
    }

    /// Tells the surface where the pointer is. False if that is a palette's, beside its panel.
    fn report_position(&mut self) -> bool {
        let Some((surface, layout)) = self.under_pointer() else { return true };
        let is_bar = surface.role != Role::Palette;
        let pixels = |at: f64, corner: i32| (at as f32 - corner as f32) * layout.geometry.scale;
        let (x, y) = self.pointer.position;
        let (x, y) = (pixels(x, layout.bounds.x), pixels(y, layout.bounds.y));
        self.tell_pointed_at(SurfaceEvent::PointerMoved { x, y });
        is_bar || layout.geometry.panel.contains(x as i32, y as i32)
    }

    fn pointer_event(&mut self, _: &WlPointer, event: wl_pointer::Event, (): &()) {
        const VERTICAL: WEnum<Axis> = WEnum::Value(Axis::VerticalScroll);
        match event {
            wl_pointer::Event::Enter { serial, surface, surface_x, surface_y } => {
                let mut layers = self.surfaces.iter().filter_map(|it| it.layer.as_ref());
                self.pointer.over = layers.find(|it| it.backdrop == surface).map(|it| it.id);
                (self.pointer.enter_serial, self.pointer.position) =
                    (serial, (surface_x, surface_y));
                self.show_cursor();
                // A bar is there first, so it is the pointer that has come.
                if self.under_pointer().is_some_and(|(surface, _)| surface.role != Role::Palette) {
                    self.report_position();
                }
            }
            wl_pointer::Event::Leave { .. } => self.tell_pointed_at(SurfaceEvent::PointerLeft),
            wl_pointer::Event::Motion { surface_x, surface_y, .. }
                if self.pointer.position != (surface_x, surface_y) =>
            {
                self.pointer.position = (surface_x, surface_y);
                self.report_position();
            }
            wl_pointer::Event::Button { serial, button, state, .. } => {
                let pressed = state == WEnum::Value(ButtonState::Pressed);
                let button = match button {
                    BTN_LEFT => Button::Primary,
                    BTN_RIGHT => Button::Secondary,
                    BTN_MIDDLE => Button::Middle,
                    _ => return,
                };
                if pressed {
                    self.last_serial = serial;
                }
                let is_outside = pressed && !self.report_position();
                self.tell_pointed_at(match is_outside {
                    true => SurfaceEvent::FocusLost,
                    false => SurfaceEvent::Button { button, pressed },
                });
            }
            wl_pointer::Event::AxisDiscrete { axis: VERTICAL, discrete } => {
                self.pointer.has_notches = true;
                self.tell_pointed_at(SurfaceEvent::Scroll(Scroll::Notches(discrete as f32)));
            }
            wl_pointer::Event::Axis { axis: VERTICAL, value, .. } if !self.pointer.has_notches => {
                self.tell_pointed_at(SurfaceEvent::Scroll(Scroll::Pixels(value as f32)));
            }
            wl_pointer::Event::Frame => self.pointer.has_notches = false,
            _ => {}
        }
    }
}

on_event!(WlPointer, (), pointer_event);
