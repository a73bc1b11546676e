//! Windows through wlr-foreign-toplevel-management, which knows nothing of workspaces.

use deskhand_desktop::{Error, Event, Interest, Result, Window, WindowId};
use wayland_client::{
    QueueHandle, event_created_child, globals::GlobalList, protocol::wl_seat::WlSeat,
};
use wayland_protocols_wlr::foreign_toplevel::v1::client::{
    zwlr_foreign_toplevel_handle_v1::{self as handle, ZwlrForeignToplevelHandleV1 as Handle},
    zwlr_foreign_toplevel_manager_v1::{self as manager, ZwlrForeignToplevelManagerV1 as Manager},
};

use crate::{State, on_event, windows::Request};

#[derive(Default)]
pub struct Toplevels {
    /// The most recently focused first.
    all: Vec<Toplevel>,
    ids_made: u64,
}

struct Toplevel {
    handle: Handle,
    window: Window,
    is_active: bool,
}

impl Toplevels {
    pub fn bind(list: &GlobalList, queue: &QueueHandle<State>) -> Option<Self> {
        list.bind::<Manager, _, _>(queue, 1..=1, ()).ok().map(|_| Self::default())
    }

    pub fn list(&self) -> Vec<Window> {
        self.all.iter().map(|toplevel| toplevel.window.clone()).collect()
    }

    /// No window is active while the palette has the keyboard.
    pub fn focused(&self, is_palette_open: bool) -> Option<WindowId> {
        self.all.first().filter(|it| it.is_active || is_palette_open).map(|it| it.window.id)
    }

    pub fn request(&self, id: WindowId, request: Request, seat: &WlSeat) -> Result<()> {
        let handle =
            &self.all.iter().find(|it| it.window.id == id).ok_or(Error::WindowGone)?.handle;
        match request {
            Request::Focus => {
                handle.unset_minimized();
                handle.activate(seat);
            }
            Request::Minimize => handle.set_minimized(),
            Request::Close => handle.close(),
        }
        Ok(())
    }
}

impl State {
    fn manager_event(&mut self, _: &Manager, event: manager::Event, (): &()) {
        if let (manager::Event::Toplevel { toplevel }, Some(toplevels)) =
            (event, &mut self.toplevels)
        {
            toplevels.ids_made += 1;
            let window = Window { id: WindowId(toplevels.ids_made), ..Window::default() };
            toplevels.all.push(Toplevel { handle: toplevel, window, is_active: false });
        }
    }

    fn toplevel_event(&mut self, object: &Handle, event: handle::Event, (): &()) {
        let Some(Toplevels { all, .. }) = &mut self.toplevels else { return };
        let Some(at) = all.iter().position(|toplevel| toplevel.handle == *object) else { return };
        match event {
            handle::Event::Title { title } => all[at].window.title = title,
            handle::Event::AppId { app_id } => all[at].window.app_id = app_id,
            handle::Event::State { state } => {
                let has = |wanted: handle::State| {
                    state.as_chunks().0.contains(&(wanted as u32).to_ne_bytes())
                };
                all[at].window.minimized = has(handle::State::Minimized);
                all[at].is_active = has(handle::State::Activated);
                if all[at].is_active {
                    all[..=at].rotate_right(1);
                }
            }
            handle::Event::Closed => {
                all.remove(at).handle.destroy();
                self.events.push(Event::WindowClosed);
                self.windows_changed();
                self.key_context_changed(Interest::Context);
            }
            handle::Event::Done => {
                self.windows_changed();
                self.key_context_changed(Interest::Context);
            }
            _ => {}
        }
    }
}

on_event!(Handle, (), toplevel_event);
on_event!(
    Manager,
    (),
    manager_event,
    event_created_child!(State, Manager, [manager::EVT_TOPLEVEL_OPCODE => (Handle, ())]);
);
