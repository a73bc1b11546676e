//! Screen lockers such as i3lock tell nobody. But each puts a window over everything, past the
//! window manager, and grabs the keyboard.

use std::time::{Duration, Instant};

use x11rb::{
    CURRENT_TIME,
    connection::Connection as _,
    protocol::{
        randr::ConnectionExt as _,
        xproto::{
            AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, EventMask, GrabMode,
            GrabStatus, MapState, Window, WindowClass,
        },
    },
    rust_connection::RustConnection,
};

use crate::server::{Server, XResult};

/// A locker may show its window before it grabs.
const TIME_TO_GRAB: Duration = Duration::from_secs(2);
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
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
    covers: Vec<Cover>,
    /// Not every grab's start and end is announced. So while one would change the verdict, it is
    /// made again, each time after twice as long.
    next_look: Option<(Instant, Duration)>,
}

/// A window that is as large as a monitor, and not the window manager's.
#[derive(Clone, Copy)]
struct Cover {
    window: Window,
    since: Instant,
    /// A wallpaper is not, but a window can open above a locker too.
    is_on_top: bool,
    is_locker: bool,
}

impl Locker {
    /// Whether a change to a window of this size can make a difference.
    pub fn minds(&self, size: impl FnOnce() -> Option<(u16, u16)>) -> bool {
        let is_large = |(width, height)| width >= SMALLEST_SCREEN.0 && height >= SMALLEST_SCREEN.1;
        !self.covers.is_empty() || size().is_some_and(is_large)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.next_look.map(|(at, _)| at)
    }

    /// When the server cannot tell, the screen counts as locked.
    pub fn look(&mut self, server: &Server) {
        let now = Instant::now();
        let pause =
            self.next_look.filter(|(at, _)| *at <= now).map_or(SHORTEST_PAUSE, |it| it.1 * 2);
        let depends_on_grab = self.judge(server);
        self.is_there = depends_on_grab.is_err() || self.covers.iter().any(|cover| cover.is_locker);
        self.next_look = depends_on_grab.unwrap_or(true).then_some((now + pause, pause));
    }

    /// Says whether the verdict depends on a grab.
    fn judge(&mut self, server: &Server) -> XResult<bool> {
        let mut covers = find_covers(server)?;
        let is_grabbed = !covers.is_empty() && is_grabbed(&server.connection, server.helper)?;
        let mut depends_on_grab = false;
        for cover in &mut covers {
            let known = self.covers.iter().find(|known| known.window == cover.window);
            if known.is_none() {
                let grabs = ChangeWindowAttributesAux::new().event_mask(EventMask::FOCUS_CHANGE);
                server.connection.change_window_attributes(cover.window, &grabs)?;
            }
            cover.since = known.map_or(cover.since, |known| known.since);
            let class = server.ask(cover.window, AtomEnum::WM_CLASS)?.text().to_lowercase();
            let is_named =
                ["lock", "saver"].iter().any(|word| class.replace("clock", "").contains(word));
            let is_suspect = cover.is_on_top || known.is_some_and(|known| known.is_locker);
            cover.is_locker =
                is_named || is_suspect && (is_grabbed || cover.since.elapsed() < TIME_TO_GRAB);
            depends_on_grab |= is_suspect && !is_named;
        }
        self.covers = covers;
        Ok(depends_on_grab)
    }
}

fn find_covers(server: &Server) -> XResult<Vec<Cover>> {
    let connection = &*server.connection;
    let monitors =
        connection.randr_get_monitors(server.root, true).ok().and_then(|it| it.reply().ok());
    let mut screens: Vec<_> =
        monitors.iter().flat_map(|it| &it.monitors).map(|it| (it.width, it.height)).collect();
    screens.push((server.screen().width_in_pixels, server.screen().height_in_pixels));
    let (mut windows, setup) =
        (connection.query_tree(server.root)?.reply()?.children, connection.setup());
    // The preview of a room is as large as a locker.
    windows.retain(|window| window & !setup.resource_id_mask != setup.resource_id_base);
    let ask = |window: &Window| {
        Ok((*window, connection.get_window_attributes(*window)?, connection.get_geometry(*window)?))
    };
    let (mut covers, mut is_on_top) = (Vec::new(), true);
    for (window, attributes, size) in windows.iter().rev().map(ask).collect::<XResult<Vec<_>>>()? {
        let (Ok(attributes), Ok(size)) = (attributes.reply(), size.reply()) else { continue };
        if attributes.map_state != MapState::VIEWABLE
            || attributes.class != WindowClass::INPUT_OUTPUT
        {
            continue;
        }
        if !attributes.override_redirect || is_frame(server, window)? {
            is_on_top = false;
        } else if screens
            .iter()
            .any(|(width, height)| size.width >= *width && size.height >= *height)
        {
            covers.push(Cover { window, since: Instant::now(), is_on_top, is_locker: false });
        }
    }
    Ok(covers)
}

/// Some window managers, such as i3, make their frames the way that a locker makes its window.
fn is_frame(server: &Server, window: Window) -> XResult<bool> {
    let children = server.connection.query_tree(window)?.reply().unwrap_or_default().children;
    let states = children.iter().map(|child| server.ask(*child, server.atoms.WM_STATE));
    Ok(states.collect::<XResult<Vec<_>>>()?.into_iter().any(|state| state.number().is_some()))
}
