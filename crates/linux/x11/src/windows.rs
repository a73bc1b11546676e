//! Other programs' windows, as the window manager describes them through EWMH.

use deskhand_desktop::{Error, Event, Focus, Pending, Result, Window, WindowId, Windows};
use x11rb::{
    CURRENT_TIME, NONE,
    protocol::xproto::{self, Atom, AtomEnum},
};

use crate::{
    X11,
    remapping::locker::is_grabbed,
    server::{Property, XResult, failed},
};

/// Says that a request comes from the user, so that it is not taken for focus stealing.
pub const FROM_PAGER: u32 = 2;
pub const ON_ALL_DESKTOPS: u32 = u32::MAX;
pub const ICONIC_STATE: u32 = 3;
const MAX_REMEMBERED: usize = 1024;

/// EWMH has no order of use, so we note each window that becomes active.
#[derive(Default)]
pub struct Recent {
    /// The latest first.
    pub order: Vec<xproto::Window>,
    pub active: Option<xproto::Window>,
    tokens_made: u32,
}

pub struct Names {
    pub title: String,
    pub instance: Option<String>,
    pub class: String,
}

impl Names {
    /// From `_NET_WM_NAME`, `WM_NAME` and `WM_CLASS`.
    pub fn of(
        title: Option<Property>,
        old_title: Option<Property>,
        class: Option<Property>,
    ) -> Self {
        let [title, old_title, class] =
            [title, old_title, class].map(|it| it.map(Property::text).unwrap_or_default());
        let mut names = class.split('\0').map(String::from);
        Self {
            title: if title.is_empty() { old_title } else { title },
            instance: names.next().filter(|name| !name.is_empty()),
            class: names.next().unwrap_or_default(),
        }
    }
}

impl Windows for X11 {
    /// A window manager may start after us, so this does not depend on one running now.
    fn can_list(&self) -> bool {
        true
    }

    fn list(&self) -> Vec<Window> {
        self.describe_windows().unwrap_or_default()
    }

    fn describe(&self, id: WindowId) -> Option<Window> {
        Some(self.describe_each(&[self.managed(id).ok()?]).ok()?.pop()?.0)
    }

    fn focus_of(&self, window: Window) -> Focus {
        deskhand_kernel::focus_on(window)
    }

    fn focused(&self) -> Option<WindowId> {
        self.recent.borrow().active.map(|window| WindowId(window.into()))
    }

    fn is_keyboard_taken(&self) -> bool {
        is_grabbed(&self.server.connection, self.server.helper).unwrap_or(true)
    }

    fn focus(&self, id: WindowId) -> Result<()> {
        let (server, atoms, window) = (&self.server, &self.server.atoms, self.managed(id)?);
        if self.summon(window) {
            return Ok(());
        }
        let activate = || {
            let time = self.now();
            // Left alone, some window managers would bring the window here instead.
            let desktop = server.ask(window, atoms._NET_WM_DESKTOP)?.number();
            let current = server.ask(server.root, atoms._NET_CURRENT_DESKTOP)?.number();
            if let Some(to) = desktop.filter(|it| *it != ON_ALL_DESKTOPS && desktop != current) {
                server.request(server.root, atoms._NET_CURRENT_DESKTOP, [to, time, 0, 0, 0])?;
            }
            server.request(window, atoms._NET_ACTIVE_WINDOW, [FROM_PAGER, time, 0, 0, 0])
        };
        activate().map_err(failed)
    }

    fn minimize(&self, id: WindowId) -> Result<()> {
        let (server, state) = (&self.server, [ICONIC_STATE, 0, 0, 0, 0]);
        server.request(self.managed(id)?, server.atoms.WM_CHANGE_STATE, state).map_err(failed)
    }

    fn close(&self, id: WindowId) -> Result<()> {
        let (server, data) = (&self.server, [self.now(), FROM_PAGER, 0, 0, 0]);
        server.request(self.managed(id)?, server.atoms._NET_CLOSE_WINDOW, data).map_err(failed)
    }

    fn toggle_desktop(&self) -> Result<()> {
        let (server, showing) = (&self.server, self.server.atoms._NET_SHOWING_DESKTOP);
        if !server
            .ask(server.root, server.atoms._NET_SUPPORTED)
            .map_err(failed)?
            .numbers()
            .contains(&showing)
        {
            return Err(Error::Unsupported(
                "This window manager cannot show the desktop. Go to an empty workspace".into(),
            ));
        }
        let is_shown = server.ask(server.root, showing).map_err(failed)?.number() == Some(1);
        server.request(server.root, showing, [(!is_shown).into(), 0, 0, 0, 0]).map_err(failed)
    }

    /// A startup id, whose time tells the window manager that the user has just asked for the app.
    fn activation_token(&self) -> Pending<Option<String>> {
        self.recent.borrow_mut().tokens_made += 1;
        let (process, serial) = (std::process::id(), self.recent.borrow().tokens_made);
        let time = self.keys.borrow().now().map(|it| format!("_TIME{it}")).unwrap_or_default();
        Box::pin(std::future::ready(Ok(Some(format!("deskhand-{process}-{serial}{time}")))))
    }
}

impl X11 {
    pub fn follow_active_window(&self) -> XResult<()> {
        self.listen_to_root()?;
        self.root_changed(self.server.atoms._NET_ACTIVE_WINDOW)
    }

    pub fn root_changed(&self, property: Atom) -> XResult<()> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        let palette = self.palette().map(|palette| palette.window);
        if property == atoms._NET_ACTIVE_WINDOW {
            let active = server.ask(server.root, property)?.number();
            let active = active.filter(|window| *window != NONE && Some(*window) != palette);
            let mut recent = self.recent.borrow_mut();
            if let Some(window) = active {
                recent.order.retain(|earlier| *earlier != window);
                recent.order.insert(0, window);
                recent.order.truncate(MAX_REMEMBERED);
            }
            if active.is_some() || palette.is_none() {
                recent.active = active;
            }
        } else if property == atoms._NET_CLIENT_LIST && palette.is_some() {
            self.emit(Event::WindowsChanged);
        }
        Ok(())
    }

    pub fn window_manager(&self) -> Option<String> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        let window = server.ask(server.root, atoms._NET_SUPPORTING_WM_CHECK).ok()?.number()?;
        Some(server.ask(window, atoms._NET_WM_NAME).ok()?.text()).filter(|name| !name.is_empty())
    }

    fn now(&self) -> u32 {
        self.keys.borrow().now().unwrap_or(CURRENT_TIME)
    }

    fn managed(&self, id: WindowId) -> Result<xproto::Window> {
        let server = &self.server;
        let all = server.ask(server.root, server.atoms._NET_CLIENT_LIST).map_err(failed)?.numbers();
        all.into_iter().find(|window| u64::from(*window) == id.0).ok_or(Error::WindowGone)
    }

    /// Two round trips, however many windows there are.
    fn describe_windows(&self) -> XResult<Vec<Window>> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        let clients = server.ask(server.root, atoms._NET_CLIENT_LIST)?;
        let stacking = server.ask(server.root, atoms._NET_CLIENT_LIST_STACKING)?;
        let (mut clients, stacking) = (clients.numbers(), stacking.numbers());
        let recent = self.recent.borrow();
        clients.sort_by_cached_key(|window| {
            let used = recent.order.iter().position(|it| it == window).unwrap_or(usize::MAX);
            (used, stacking.iter().rev().position(|it| it == window))
        });
        let described = self.describe_each(&clients)?.into_iter();
        Ok(described.filter_map(|(window, is_normal)| is_normal.then_some(window)).collect())
    }

    pub fn active_window(&self) -> Option<Window> {
        Some(self.describe_each(&[self.recent.borrow().active?]).ok()?.pop()?.0)
    }

    /// Each with whether it is one that a user would switch to.
    pub fn describe_each(&self, clients: &[xproto::Window]) -> XResult<Vec<(Window, bool)>> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        let desktop_names = server.ask(server.root, atoms._NET_DESKTOP_NAMES)?;
        let wanted = [
            atoms._NET_WM_WINDOW_TYPE,
            atoms._NET_WM_STATE,
            atoms._NET_WM_DESKTOP,
            atoms._NET_WM_NAME,
            AtomEnum::WM_NAME.into(),
            AtomEnum::WM_CLASS.into(),
            atoms._NET_WM_PID,
        ];
        let asked = clients.iter().map(|window| wanted.map(|name| server.ask(*window, name).ok()));
        let (asked, desktop_names): (Vec<_>, _) = (asked.collect(), desktop_names.text());

        let windows = clients.iter().zip(asked).filter_map(|(window, asked)| {
            let [kinds, states, desktop, title, old_title, class, process] = asked;
            let (kinds, states) = (kinds?.numbers(), states?.numbers());
            let normal = [atoms._NET_WM_WINDOW_TYPE_NORMAL, atoms._NET_WM_WINDOW_TYPE_DIALOG];
            let is_normal = kinds.is_empty() || kinds.iter().any(|kind| normal.contains(kind));
            let is_listed = is_normal && !states.contains(&atoms._NET_WM_STATE_SKIP_TASKBAR);
            let Names { title, instance, class } = Names::of(title, old_title, class);
            let desktop = desktop?.number().filter(|desktop| *desktop != ON_ALL_DESKTOPS);
            let workspace = desktop.map(|desktop| self.home_of(desktop)).map(|desktop| {
                let name =
                    desktop_names.split('\0').nth(desktop as usize).filter(|it| !it.is_empty());
                name.map_or_else(|| (desktop + 1).to_string(), String::from)
            });
            let window = Window {
                id: WindowId((*window).into()),
                title,
                instance,
                app_id: class,
                workspace,
                minimized: states.contains(&atoms._NET_WM_STATE_HIDDEN),
                process: process?.number(),
            };
            Some((window, is_listed))
        });
        Ok(windows.collect())
    }
}
