//! One of our windows, and the pixels in it.

use std::os::fd::AsFd;

use deskhand_desktop::{Backdrop, Frame, Geometry, Rect, Result, Role, Size};
use deskhand_kernel::SharedPixels;
use x11rb::{
    NONE,
    connection::{Connection, RequestConnection},
    protocol::{
        shape::{self, ConnectionExt as _},
        shm::{self, ConnectionExt as _},
        xproto::{
            AtomEnum, ClipOrdering, Colormap, ColormapAlloc, ConfigureWindowAux,
            ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, Gcontext, ImageFormat,
            PropMode, Rectangle, StackMode, Window, WindowClass,
        },
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use crate::server::{Server, XResult, failed, visual_with_alpha};

pub struct Canvas {
    pub window: Window,
    /// A window's depth is fixed, so it is made anew when a compositor comes or goes.
    pub backdrop: Backdrop,
    input: EventMask,
    depth: u8,
    colormap: Option<Colormap>,
    context: Gcontext,
    /// With their name on the server, if it can map them.
    pixels: Option<(SharedPixels, Option<shm::Seg>)>,
}

fn attach(connection: &RustConnection, pixels: &SharedPixels) -> Option<shm::Seg> {
    let (segment, file) =
        (connection.generate_id().ok()?, pixels.as_fd().try_clone_to_owned().ok()?);
    connection.shm_attach_fd(segment, file, true).ok()?.check().ok().map(|()| segment)
}

impl Canvas {
    /// The window manager never sees the window, so it is not tiled, decorated or in a taskbar.
    pub fn new(server: &Server, role: Role, backdrop: Backdrop) -> XResult<Self> {
        let (connection, atoms, screen) = (&server.connection, &server.atoms, server.screen());
        let needs_own_visual = backdrop != Backdrop::Opaque || screen.root_depth != 24;
        let (depth, visual, colormap) = match visual_with_alpha(screen).filter(|_| needs_own_visual)
        {
            Some(visual) => {
                let colormap = connection.generate_id()?;
                connection.create_colormap(ColormapAlloc::NONE, colormap, server.root, visual)?;
                (32, visual, Some(colormap))
            }
            None => (screen.root_depth, screen.root_visual, None),
        };
        let (input, kind) = match role {
            Role::Palette => (
                crate::pointer::events()
                    | EventMask::KEY_PRESS
                    | EventMask::KEY_RELEASE
                    | EventMask::FOCUS_CHANGE,
                atoms._NET_WM_WINDOW_TYPE_UTILITY,
            ),
            Role::Notice | Role::Scenery => {
                (EventMask::NO_EVENT, atoms._NET_WM_WINDOW_TYPE_NOTIFICATION)
            }
            Role::Bar | Role::Handle => {
                (crate::pointer::events() | EventMask::LEAVE_WINDOW, atoms._NET_WM_WINDOW_TYPE_DOCK)
            }
        };
        if role == Role::Handle {
            let window = server.create_invisible(&CreateWindowAux::new().override_redirect(1))?;
            return Ok(Self {
                window,
                backdrop,
                input,
                depth,
                colormap,
                context: NONE,
                pixels: None,
            });
        }
        let wishes = CreateWindowAux::new().override_redirect(1).border_pixel(0).colormap(colormap);
        let (window, class) = (connection.generate_id()?, WindowClass::INPUT_OUTPUT);
        connection.create_window(
            depth,
            window,
            server.root,
            0,
            0,
            1,
            1,
            0,
            class,
            visual,
            &wishes,
        )?;

        let text = |name: u32, kind: u32, text: &str| {
            connection.change_property8(PropMode::REPLACE, window, name, kind, text.as_bytes())
        };
        let (name, instance) = match role {
            Role::Palette => ("Deskhand", "deskhand\0Deskhand\0"),
            Role::Notice => ("Notice", "notice\0Deskhand\0"),
            Role::Scenery => ("Scenery", "scenery\0Deskhand\0"),
            Role::Bar | Role::Handle => ("Panel", "panel\0Deskhand\0"),
        };
        text(AtomEnum::WM_NAME.into(), AtomEnum::STRING.into(), name)?;
        text(atoms._NET_WM_NAME, atoms.UTF8_STRING, name)?;
        text(AtomEnum::WM_CLASS.into(), AtomEnum::STRING.into(), instance)?;
        let numbers = |name, kind, numbers: &[u32]| server.set_numbers(window, name, kind, numbers);
        let states = [
            atoms._NET_WM_STATE_ABOVE,
            atoms._NET_WM_STATE_SKIP_PAGER,
            atoms._NET_WM_STATE_SKIP_TASKBAR,
        ];
        numbers(atoms._NET_WM_STATE, AtomEnum::ATOM, &states)?;
        numbers(atoms._NET_WM_WINDOW_TYPE, AtomEnum::ATOM, &[kind])?;
        numbers(atoms._NET_WM_PID, AtomEnum::CARDINAL, &[std::process::id()])?;

        let context = connection.generate_id()?;
        connection.create_gc(context, window, &CreateGCAux::new().graphics_exposures(0))?;
        Ok(Self { window, backdrop, input, depth, colormap, context, pixels: None })
    }

    pub fn destroy(mut self, server: &Server) -> XResult<()> {
        self.free_pixels(server)?;
        (self.context != NONE).then(|| server.connection.free_gc(self.context)).transpose()?;
        server.connection.destroy_window(self.window)?;
        self.colormap.map(|colormap| server.connection.free_colormap(colormap)).transpose()?;
        Ok(())
    }

    /// Moves it, and cuts its outline, its clicks and its blur to the panel's rounded shape.
    pub fn place(
        &self,
        server: &Server,
        (x, y): (i32, i32),
        geometry: Geometry,
        radius: f32,
        role: Role,
    ) -> XResult<()> {
        let (connection, Size { width, height }) = (&server.connection, geometry.size);
        let place = ConfigureWindowAux::new().x(x).y(y).width(width).height(height);
        connection.configure_window(self.window, &place.stack_mode(StackMode::ABOVE))?;
        if role == Role::Handle {
            return Ok(());
        }
        let outline = rounded(geometry.panel, radius);
        let cut = |kind, shape: &[Rectangle]| {
            let (set, order) = (shape::SO::SET, ClipOrdering::UNSORTED);
            connection.shape_rectangles(set, kind, order, self.window, 0, 0, shape)
        };
        cut(
            shape::SK::INPUT,
            if matches!(role, Role::Notice | Role::Scenery) { &[] } else { &outline },
        )?;
        match geometry.backdrop {
            Backdrop::Opaque => drop(cut(shape::SK::BOUNDING, &outline)?),
            Backdrop::Clear => {}
            Backdrop::Blurred => {
                let corners =
                    outline.iter().map(|it| [it.x as u16, it.y as u16, it.width, it.height]);
                let region: Vec<u32> = corners.flatten().map(u32::from).collect();
                let (name, kind) =
                    (server.atoms._KDE_NET_WM_BLUR_BEHIND_REGION, AtomEnum::CARDINAL);
                server.set_numbers(self.window, name, kind, &region)?;
            }
        }
        Ok(())
    }

    pub fn go_behind(&self, server: &Server, other: Window) -> XResult<()> {
        let behind = ConfigureWindowAux::new().sibling(other).stack_mode(StackMode::BELOW);
        server.connection.configure_window(self.window, &behind)?;
        Ok(())
    }

    /// It is painted at once, so the exposure that mapping causes is not asked for.
    pub fn map(&self, server: &Server) -> XResult<()> {
        server.listen(self.window, self.input)?;
        server.connection.map_window(self.window)?;
        server.listen(self.window, self.input | EventMask::EXPOSURE)
    }

    /// Takes over a part of the frame, for [`paint`](Self::paint) to show.
    pub fn store(&mut self, server: &Server, frame: &Frame<'_>, area: Rect) -> Result<()> {
        if self.pixels.as_ref().is_none_or(|(pixels, _)| pixels.size != frame.size) {
            self.free_pixels(server).map_err(failed)?;
            let pixels = SharedPixels::new(frame.size)?;
            let segment = server.is_local.then(|| attach(&server.connection, &pixels));
            self.pixels = Some((pixels, segment.flatten()));
        }
        self.pixels.iter().try_for_each(|(pixels, _)| pixels.copy_from(frame, area))
    }

    pub fn paint(&self, server: &Server, area: Rect) -> XResult<()> {
        let Some((pixels, segment)) = &self.pixels else { return Ok(()) };
        let Some(area) = area.intersection(pixels.size.into()) else { return Ok(()) };
        let (connection, format) = (&server.connection, ImageFormat::Z_PIXMAP);
        let Self { window, context, depth, .. } = *self;
        let Size { width, height } = pixels.size;
        if let Some(segment) = *segment {
            let Rectangle { x, y, width: across, height: down } = rectangle(area);
            connection.shm_put_image(
                window,
                context,
                width as u16,
                height as u16,
                x as u16,
                y as u16,
                across,
                down,
                x,
                y,
                depth,
                format.into(),
                false,
                segment,
                0,
            )?;
            return Ok(());
        }
        let (stride, rows) = (4 * width as usize, pixels.read(area).unwrap_or_default());
        let at_once = (connection.maximum_request_bytes() / stride).saturating_sub(1).max(1);
        for (band, y) in rows.chunks(at_once * stride).zip((area.y..).step_by(at_once)) {
            let (across, down, y) = (width as u16, (band.len() / stride) as u16, y as i16);
            connection.put_image(format, window, context, across, down, 0, y, 0, depth, band)?;
        }
        Ok(())
    }

    pub fn free_pixels(&mut self, server: &Server) -> XResult<()> {
        if let Some((_, Some(segment))) = self.pixels.take() {
            server.connection.shm_detach(segment)?;
        }
        Ok(())
    }
}

fn rectangle(rect: Rect) -> Rectangle {
    let Rect { x, y, width, height } = rect;
    Rectangle { x: x as i16, y: y as i16, width: width as u16, height: height as u16 }
}

/// One strip for each row of the corners, and one block between them.
fn rounded(panel: Rect, radius: f32) -> Vec<Rectangle> {
    let radius = radius.min(panel.width.min(panel.height) as f32 / 2.0);
    let strip = |inset: i32, top: i32, bottom: i32| {
        rectangle(Rect::from_edges(panel.x + inset, top, panel.right() - inset, bottom))
    };
    let corners = (0..radius as i32).flat_map(|row| {
        let rise = radius - row as f32 - 0.5;
        let inset = (radius - (radius * radius - rise * rise).sqrt()).round() as i32;
        [panel.y + row, panel.bottom() - row - 1].map(|y| strip(inset, y, y + 1))
    });
    corners.chain([strip(0, panel.y + radius as i32, panel.bottom() - radius as i32)]).collect()
}
