//! The monitors: where a surface opens, and their power.

use deskhand_desktop::{Backdrop, Rect};
use x11rb::{
    NONE,
    connection::RequestConnection,
    protocol::{
        dpms::{self, ConnectionExt as _, DPMSMode},
        randr::ConnectionExt as _,
        xproto::{AtomEnum, ConnectionExt as _, ScreenSaver},
    },
};

use crate::{X11, server::XResult};

/// The pointer's monitor.
#[derive(Clone, Copy)]
pub struct Monitor {
    /// Without panels and docks.
    pub work_area: Rect,
    /// X11 has one scale for all monitors.
    pub scale: f32,
    pub backdrop: Backdrop,
    pub pointer: (i16, i16),
}

impl X11 {
    pub fn force_screens_off(&self) -> XResult<()> {
        let connection = &self.server.connection;
        // Whoever has disabled DPMS wants it to stay so.
        if connection.extension_information(dpms::X11_EXTENSION_NAME)?.is_none()
            || !connection.dpms_info()?.reply()?.state
        {
            return Ok(connection.force_screen_saver(ScreenSaver::ACTIVE)?.check()?);
        }
        Ok(connection.dpms_force_level(DPMSMode::OFF)?.check()?)
    }

    /// Asked anew for each opening, in one round trip, so that nothing has to be watched meanwhile.
    pub fn monitor(&self) -> XResult<Monitor> {
        let (server, atoms, root) = (&self.server, &self.server.atoms, self.server.root);
        let pointer = server.connection.query_pointer(root)?;
        let whole = server.connection.get_geometry(root)?;
        let monitors = server.connection.randr_get_monitors(root, true);
        let compositor = server.connection.get_selection_owner(server.compositor)?;
        // KWin says that it can blur by putting this on the root.
        let blur = atoms._KDE_NET_WM_BLUR_BEHIND_REGION;
        let blurs = server.connection.get_property(false, root, blur, AtomEnum::ANY, 0, 0)?;
        let work_areas = server.ask(root, atoms._NET_WORKAREA)?;
        let desktop = server.ask(root, atoms._NET_CURRENT_DESKTOP)?;
        let resources = server.ask(root, AtomEnum::RESOURCE_MANAGER)?;

        let (pointer, whole) = (pointer.reply()?, whole.reply()?);
        let monitors = monitors.ok().and_then(|asked| asked.reply().ok()).unwrap_or_default();
        let monitors = || monitors.monitors.iter().map(|it| rect(it.x, it.y, it.width, it.height));
        let monitor = monitors()
            .find(|monitor| monitor.contains(pointer.root_x.into(), pointer.root_y.into()))
            .or_else(|| monitors().next())
            .unwrap_or(rect(0, 0, whole.width, whole.height));
        let work_areas = work_areas.numbers();
        let work_area = work_areas.as_chunks().0.get(desktop.number().unwrap_or(0) as usize);
        Ok(Monitor {
            work_area: usable_part(monitor, work_area),
            scale: scale_in(&resources.text()),
            backdrop: match (compositor.reply()?.owner, blurs.reply()?.type_) {
                (NONE, _) => Backdrop::Opaque,
                (_, NONE) => Backdrop::Clear,
                _ => Backdrop::Blurred,
            },
            pointer: (pointer.root_x, pointer.root_y),
        })
    }

    pub fn is_composited(&self) -> XResult<bool> {
        Ok(self.monitor()?.backdrop != Backdrop::Opaque)
    }
}

pub fn rect(x: i16, y: i16, width: u16, height: u16) -> Rect {
    Rect { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
}

/// The work area is one rectangle for all monitors, and may leave most of this one out.
pub fn usable_part(monitor: Rect, work_area: Option<&[u32; 4]>) -> Rect {
    let work_area =
        work_area.map(|&[x, y, width, height]| Rect { x: x as i32, y: y as i32, width, height });
    let shared = work_area.and_then(|area| area.intersection(monitor));
    let is_most = |it: &Rect| 2 * it.width > monitor.width && 2 * it.height > monitor.height;
    shared.filter(is_most).unwrap_or(monitor)
}

pub fn scale_in(resources: &str) -> f32 {
    let dpi = resources.lines().find_map(|line| line.strip_prefix("Xft.dpi:")?.trim().parse().ok());
    dpi.filter(|dpi: &f32| (48.0..=768.0).contains(dpi)).map_or(1.0, |dpi| dpi / 96.0)
}
