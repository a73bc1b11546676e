//! A panel on screen.
//!
//! The layer surface is one transparent pixel stretched over the work area, and the panel is its
//! subsurface. That tells us the work area, lets us hear of a click outside the panel, and keeps a
//! focus that follows the mouse where it is. Under a bar, it is no larger than the panel.

use std::{
    os::fd::AsFd,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use deskhand_desktop::{Backdrop, Frame, Geometry, Placement, Rect, Result, Role, Size, SurfaceId};
use deskhand_kernel::SharedPixels;
use wayland_client::{
    QueueHandle,
    protocol::{
        wl_buffer::{self, WlBuffer},
        wl_output::WlOutput,
        wl_shm::{Format, WlShm},
        wl_subsurface::WlSubsurface,
        wl_surface::WlSurface,
    },
};
use wayland_protocols::wp::{
    fractional_scale::v1::client::wp_fractional_scale_v1::WpFractionalScaleV1,
    viewporter::client::wp_viewport::WpViewport,
};
use wayland_protocols_wlr::layer_shell::v1::client::{
    zwlr_layer_shell_v1,
    zwlr_layer_surface_v1::{Anchor, KeyboardInteractivity, ZwlrLayerSurfaceV1},
};

use crate::{Shell, State, globals::Globals, on_event};

pub struct Layer {
    pub id: SurfaceId,
    pub placement: Placement,
    /// In logical pixels; `None` until the compositor has said.
    pub work_area: Option<(u32, u32)>,
    pub output: Option<WlOutput>,
    /// The frame of the output that it was put on, if it is at a point.
    pub site: Option<Rect>,
    role: Role,
    /// What the compositor itself asks for, if it can.
    pub preferred_scale: Option<f32>,
    pub layout: Option<Layout>,
    pub backdrop: WlSurface,
    pub shell: ZwlrLayerSurfaceV1,
    panel: WlSurface,
    subsurface: WlSubsurface,
    viewports: [WpViewport; 2],
    fractional_scale: Option<WpFractionalScaleV1>,
    clear_pixel: Buffer,
    buffers: Vec<Buffer>,
    is_placed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub geometry: Geometry,
    /// Of the subsurface, in logical pixels on the work area.
    pub bounds: Rect,
}

struct Buffer {
    object: WlBuffer,
    pixels: SharedPixels,
    /// The compositor may be reading it.
    is_busy: Arc<AtomicBool>,
    /// What has changed since it was last written.
    stale: Option<Rect>,
}

impl Layer {
    pub fn new(state: &State, id: SurfaceId, role: Role, placement: Placement) -> Result<Self> {
        let (globals, queue) = (&state.globals, &state.queue);
        let clear_pixel = Buffer::new(&globals.shm, queue, Size { width: 1, height: 1 })?;
        let [backdrop, panel] = [(); 2].map(|()| globals.compositor.create_surface(queue, ()));
        let level = match role {
            Role::Palette | Role::Notice => zwlr_layer_shell_v1::Layer::Overlay,
            Role::Scenery | Role::Bar | Role::Handle => zwlr_layer_shell_v1::Layer::Top,
        };
        let (output, site) =
            state.output_for(placement)?.map(|it| (it.object.clone(), it.frame)).unzip();
        // KWin takes the name for a kind of window, and animates any that it does not know.
        let name = if state.shell() == Some(Shell::Kde) { "utility" } else { "deskhand" }.into();
        let layer_shell =
            globals.layer_shell.as_ref().expect("elsewhere the extension shows panels");
        let shell =
            layer_shell.get_layer_surface(&backdrop, output.as_ref(), level, name, queue, id);
        shell.set_anchor(Anchor::all());
        if site.is_some() {
            // Then it is placed from the output's corner, whatever room other panels reserve.
            shell.set_exclusive_zone(-1);
        }
        hug(&shell, role, placement, site);
        set_input(globals, queue, &panel, Some(Rect::default()));
        match role {
            Role::Palette => shell.set_keyboard_interactivity(KeyboardInteractivity::Exclusive),
            Role::Notice | Role::Scenery => {
                set_input(globals, queue, &backdrop, Some(Rect::default()))
            }
            Role::Bar | Role::Handle => {}
        }
        backdrop.commit();
        // sway 1.7 never repaints for a subsurface that is older than that first commit.
        let subsurface = globals.subcompositor.get_subsurface(&panel, &backdrop, queue, ());
        Ok(Self {
            id,
            placement,
            work_area: None,
            output,
            site,
            role,
            preferred_scale: None,
            layout: None,
            viewports: [&backdrop, &panel].map(|it| globals.viewporter.get_viewport(it, queue, ())),
            fractional_scale: (globals.fractional_scales.as_ref())
                .map(|manager| manager.get_fractional_scale(&backdrop, queue, id)),
            backdrop,
            shell,
            panel,
            subsurface,
            clear_pixel,
            buffers: Vec::new(),
            is_placed: false,
        })
    }

    /// Says whether the compositor has first to answer with a new size.
    pub fn move_to(&mut self, placement: Placement) -> bool {
        (self.placement, self.layout) = (placement, None);
        let size = hug(&self.shell, self.role, placement, self.site);
        let is_resized = size.is_some() && size != self.work_area;
        if is_resized {
            self.work_area = None;
            self.backdrop.commit();
        }
        is_resized
    }

    /// What the placement comes to, once the work area is known.
    pub fn lay_out(&self, scale: f32) -> Option<Layout> {
        let (width, height) = self.work_area?;
        let (placement, (x, y)) = self.placement.within(width as f32, height as f32);
        let (x, y) = match corner_on(placement, self.site) {
            Some(_) if self.role != Role::Palette => (placement.margin, placement.margin),
            Some((x, y)) => (x as f32, y as f32),
            None => (x, y),
        };
        let mut geometry = placement.on(scale, Backdrop::Clear);
        // A surface is a whole number of logical pixels, and must not be stretched to it.
        let logical = |pixels: u32| (pixels as f32 / scale).ceil() as u32;
        let bounds = Rect {
            x: (x - placement.margin).round() as i32,
            y: (y - placement.margin).round() as i32,
            width: logical(geometry.size.width),
            height: logical(geometry.size.height),
        };
        let pixels = |logical: u32| (logical as f32 * scale).round() as u32;
        geometry.size = Size { width: pixels(bounds.width), height: pixels(bounds.height) };
        Some(Layout { geometry, bounds })
    }

    pub fn set_layout(&mut self, layout: Layout) {
        (self.layout, self.is_placed) = (Some(layout), false);
        if self.role == Role::Handle {
            self.show_backdrop();
        }
    }

    fn show_backdrop(&self) {
        let (width, height) = self.work_area.unwrap_or((1, 1));
        self.viewports[0].set_destination(width as i32, height as i32);
        self.backdrop.attach(Some(&self.clear_pixel.object), 0, 0);
        self.backdrop.damage_buffer(0, 0, 1, 1);
        self.backdrop.commit();
    }

    pub fn present(
        &mut self,
        shm: &WlShm,
        queue: &QueueHandle<State>,
        frame: &Frame<'_>,
    ) -> Result<()> {
        let layout = self.layout.filter(|layout| layout.geometry.size == frame.size);
        let Some(Layout { bounds, .. }) = layout else { return Ok(()) };
        let whole = [frame.size.into()];
        let damage = if self.is_placed { frame.damage } else { &whole };
        let buffer = self.filled_buffer(shm, queue, frame, damage)?;
        self.panel.attach(Some(&buffer), 0, 0);
        for area in damage {
            self.panel.damage_buffer(area.x, area.y, area.width as i32, area.height as i32);
        }
        if std::mem::replace(&mut self.is_placed, true) {
            self.panel.commit();
            return Ok(());
        }
        // The panel's new size and its new place appear together.
        self.subsurface.set_sync();
        self.viewports[1].set_destination(bounds.width as i32, bounds.height as i32);
        self.panel.commit();
        self.subsurface.set_position(bounds.x, bounds.y);
        self.show_backdrop();
        self.subsurface.set_desync();
        Ok(())
    }

    /// Lets the pointer reach the windows behind, as a drag must, or takes it back.
    pub fn let_pointer_through(&self, state: &State, through: bool) {
        let only = self.layout.map(|layout| layout.bounds).filter(|_| through);
        set_input(&state.globals, &state.queue, &self.backdrop, only);
        self.backdrop.commit();
    }

    fn filled_buffer(
        &mut self,
        shm: &WlShm,
        queue: &QueueHandle<State>,
        frame: &Frame<'_>,
        damage: &[Rect],
    ) -> Result<WlBuffer> {
        self.buffers.retain(|buffer| buffer.pixels.size == frame.size);
        for buffer in &mut self.buffers {
            buffer.stale = damage.iter().copied().chain(buffer.stale).reduce(Rect::union);
        }
        let buffer = match self.buffers.iter().position(|it| !it.is_busy.load(Ordering::Relaxed)) {
            Some(free) => &mut self.buffers[free],
            None => self.buffers.push_mut(Buffer::new(shm, queue, frame.size)?),
        };
        buffer.stale.take().map_or(Ok(()), |area| buffer.pixels.copy_from(frame, area))?;
        buffer.is_busy.store(true, Ordering::Relaxed);
        Ok(buffer.object.clone())
    }
}

impl Drop for Layer {
    fn drop(&mut self) {
        self.fractional_scale.iter().for_each(WpFractionalScaleV1::destroy);
        self.viewports.iter().for_each(WpViewport::destroy);
        self.shell.destroy();
        self.subsurface.destroy();
        self.panel.destroy();
        self.backdrop.destroy();
    }
}

/// Of a panel that is at a point, from the corner of its output.
fn corner_on(placement: Placement, site: Option<Rect>) -> Option<(i32, i32)> {
    let (deskhand_desktop::Anchor::At(point), Some(site)) = (placement.anchor, site) else {
        return None;
    };
    Some((point.x - site.x, point.y - site.y))
}

/// Fits the layer surface around a panel that is at a point and takes no keys. Gives its size.
fn hug(
    shell: &ZwlrLayerSurfaceV1,
    role: Role,
    placement: Placement,
    site: Option<Rect>,
) -> Option<(u32, u32)> {
    let (x, y) = corner_on(placement, site).filter(|_| role != Role::Palette)?;
    let side = |panel: f32| ((panel + 2.0 * placement.margin).ceil() as u32).max(1);
    let (size, margin) = ((side(placement.width), side(placement.height)), placement.margin as i32);
    shell.set_anchor(Anchor::Top | Anchor::Left);
    shell.set_margin(y - margin, 0, 0, x - margin);
    shell.set_size(size.0, size.1);
    Some(size)
}

/// `None` is the whole surface.
fn set_input(
    globals: &Globals,
    queue: &QueueHandle<State>,
    surface: &WlSurface,
    area: Option<Rect>,
) {
    let region = area.map(|area| {
        let region = globals.compositor.create_region(queue, ());
        region.add(area.x, area.y, area.width as i32, area.height as i32);
        region
    });
    surface.set_input_region(region.as_ref());
    region.inspect(|region| region.destroy());
}

impl Buffer {
    fn new(shm: &WlShm, queue: &QueueHandle<State>, size: Size) -> Result<Self> {
        let (pixels, is_busy) = (SharedPixels::new(size)?, Arc::<AtomicBool>::default());
        let pool = shm.create_pool(pixels.as_fd(), pixels.bytes() as i32, queue, ());
        let (width, height) = (size.width as i32, size.height as i32);
        let object = pool.create_buffer(
            0,
            width,
            height,
            4 * width,
            Format::Argb8888,
            queue,
            is_busy.clone(),
        );
        pool.destroy();
        Ok(Self { object, pixels, is_busy, stale: Some(size.into()) })
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.object.destroy();
    }
}

impl State {
    fn buffer_released(&mut self, _: &WlBuffer, _: wl_buffer::Event, is_busy: &Arc<AtomicBool>) {
        is_busy.store(false, Ordering::Relaxed);
    }
}

on_event!(WlBuffer, Arc<AtomicBool>, buffer_released);
