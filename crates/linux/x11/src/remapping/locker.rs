//! Screen lockers such as i3lock tell nobody. But each puts a window over everything, past the
//! window manager, and grabs the keyboard.

use std::time::{Duration, Instant};

use x11rb::{
    CURRENT_TIME,
    protocol::{
        randr::ConnectionExt as _,
        xproto::{
            AtomEnum, ConnectionExt as _, GrabMode, GrabStatus, MapState, Window, WindowClass,
        },
    },
    rust_connection::RustConnection,
};

use crate::server::{Server, XResult};

/// A locker may show its window before it grabs.
const TIME_TO_GRAB: Duration = Duration::from_secs(2);
/// Menus and tooltips are too small to need a closer look.
const SMALLEST_SCREEN: (u16, u16) = (480, 480);

/// A grab on a window that is not shown fails, and says first whether someone else has one.
pub fn is_grabbed(connection: &RustConnection, hidden: Window) -> XResult<bool> {
    let grab =
        connection.grab_keyboard(false, hidden, CURRENT_TIME, GrabMode::ASYNC, GrabMode::ASYNC)?;
    Ok(grab.reply()?.status == GrabStatus::ALREADY_GRABBED)
}

#[derive(Default)]
pub struct Locker {
    pub is_there: bool,
    /// The window that covers a screen, and since when.
    cover: Option<(Window, Instant)>,
    /// When to look again, if it only counts because it is new.
    pub deadline: Option<Instant>,
}

impl Locker {
    /// Whether a change to a window of this size can make a difference.
    pub fn minds(&self, size: impl FnOnce() -> Option<(u16, u16)>) -> bool {
        let is_large = |(width, height)| width >= SMALLEST_SCREEN.0 && height >= SMALLEST_SCREEN.1;
        self.cover.is_some() || size().is_some_and(is_large)
    }

    /// When the server cannot tell, the screen counts as locked.
    pub fn look(&mut self, server: &Server) {
        self.deadline = None;
        self.is_there = self.judge(server).unwrap_or_else(|_| {
            self.deadline = Some(Instant::now() + TIME_TO_GRAB);
            true
        });
    }

    fn judge(&mut self, server: &Server) -> XResult<bool> {
        let found = find_cover(server)?;
        let known = self.cover.filter(|(window, _)| Some(*window) == found);
        self.cover = known.or(found.map(|window| (window, Instant::now())));
        let Some((window, since)) = self.cover else { return Ok(false) };
        let class = server.ask(window, AtomEnum::WM_CLASS)?.text().to_lowercase();
        let is_named =
            ["lock", "saver"].iter().any(|word| class.replace("clock", "").contains(word));
        if is_named || is_grabbed(&server.connection, server.helper)? {
            return Ok(true);
        }
        self.deadline = Some(since + TIME_TO_GRAB).filter(|at| Instant::now() < *at);
        Ok(self.deadline.is_some())
    }
}

/// The topmost window that is as large as a monitor, unless one of the window manager's is above.
fn find_cover(server: &Server) -> XResult<Option<Window>> {
    let connection = &*server.connection;
    let monitors =
        connection.randr_get_monitors(server.root, true).ok().and_then(|it| it.reply().ok());
    let mut screens: Vec<_> =
        monitors.iter().flat_map(|it| &it.monitors).map(|it| (it.width, it.height)).collect();
    screens.push((server.screen().width_in_pixels, server.screen().height_in_pixels));
    let windows = connection.query_tree(server.root)?.reply()?.children;
    let ask = |window: &Window| {
        Ok((*window, connection.get_window_attributes(*window)?, connection.get_geometry(*window)?))
    };
    for (window, attributes, size) in windows.iter().rev().map(ask).collect::<XResult<Vec<_>>>()? {
        let (Ok(attributes), Ok(size)) = (attributes.reply(), size.reply()) else { continue };
        if attributes.map_state != MapState::VIEWABLE
            || attributes.class != WindowClass::INPUT_OUTPUT
        {
            continue;
        }
        let covers =
            screens.iter().any(|(width, height)| size.width >= *width && size.height >= *height);
        match (attributes.override_redirect, covers) {
            (true, true) if !is_frame(server, window)? => return Ok(Some(window)),
            (true, false) => {}
            // A locker raises itself again over a window that has just opened.
            _ => return Ok(None),
        }
    }
    Ok(None)
}

/// Some window managers, such as i3, make their frames the way that a locker makes its window.
fn is_frame(server: &Server, window: Window) -> XResult<bool> {
    let children = server.connection.query_tree(window)?.reply().unwrap_or_default().children;
    let states = children.iter().map(|child| server.ask(*child, server.atoms.WM_STATE));
    Ok(states.collect::<XResult<Vec<_>>>()?.into_iter().any(|state| state.number().is_some()))
}
