//! The requests that place, show, focus and park.

use deskhand_desktop::{Point, Rect, Whereabouts, WindowId, WindowState, Write};
use x11rb::{
    CURRENT_TIME, NONE,
    protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt as _, InputFocus, Window},
};

use super::{Desk, clients::Tracked, parking::Lot};
use crate::{
    server::{Server, XResult},
    windows::{FROM_PAGER, ICONIC_STATE},
};

/// North-west gravity, with x, y, width and height all given. Static gravity drifts by a title bar
/// in Openbox.
const WHOLE_FRAME: u32 = 1 | 0xf << 8 | FROM_PAGER << 12;

impl Desk {
    pub(super) fn write(&mut self, server: &Server, writes: &[Write]) -> XResult<()> {
        self.park_leavers(server)?;
        let (connection, lot) = (&server.connection, self.lot);
        let (mut leavers, is_away) = (Vec::new(), self.last.monitors.iter().any(|it| it.is_away));
        for write in writes {
            let mut known = |id: &WindowId, write: &dyn Fn(&mut Tracked) -> XResult<()>| {
                self.tracked
                    .iter_mut()
                    .find(|tracked| tracked.client.id == *id)
                    .map_or(Ok(()), write)
            };
            match write {
                Write::Show { window, frame, is_tile, .. } => known(window, &|it| {
                    lift(server, it, it.is_lifted && !is_tile)?;
                    show(server, it, *frame, lot, !is_away)
                })?,
                Write::SetState(window, state, is_on) => known(window, &|it| {
                    // A `Show` that follows must not bring the state back.
                    std::rc::Rc::make_mut(&mut it.client).is_fullscreen &=
                        *state != WindowState::Fullscreen || *is_on;
                    it.is_stale = true;
                    set_state(server, it.window, *state, *is_on)
                })?,
                Write::Lift(window) => known(window, &|it| lift(server, it, true))?,
                // xfwm4 takes any plainer request as one for the focus.
                Write::Raise(window) => known(window, &|it| {
                    let is_free = !it.is_kept_above && !it.is_lifted;
                    [true, false]
                        .into_iter()
                        .filter(|_| is_free)
                        .try_for_each(|is_on| lift(server, it, is_on))
                })?,
                Write::Focus(window) => known(window, &|it| activate(server, it.window))?,
                Write::Park(window) => leavers.push(*window),
                Write::Detach(window) => known(window, &|it| {
                    connection.delete_property(it.window, AtomEnum::WM_TRANSIENT_FOR.into())?;
                    Ok(())
                })?,
                Write::FocusMonitor(_) => drop(connection.set_input_focus(
                    InputFocus::POINTER_ROOT,
                    self.sink,
                    CURRENT_TIME,
                )?),
                Write::WarpPointer(Point { x, y }) => {
                    connection.warp_pointer(NONE, server.root, 0, 0, 0, 0, *x as i16, *y as i16)?;
                }
            }
        }
        // The window manager shows the new focus only after all that is in its queue. Parking is
        // slow, and what it takes away is mostly covered by now, so it waits for the barrier.
        self.leavers = leavers;
        if self.curtain.is_some() || !writes.iter().any(|write| matches!(write, Write::Focus(_))) {
            self.park_leavers(server)?;
        }
        self.barrier.send(server)
    }

    /// Says whether there were any.
    pub(super) fn park_leavers(&mut self, server: &Server) -> XResult<bool> {
        let leavers = std::mem::take(&mut self.leavers);
        for tracked in self.tracked.iter_mut().filter(|it| leavers.contains(&it.client.id)) {
            (tracked.is_sent_away, tracked.is_stale) = (true, true);
            self.lot.park(server, tracked.window)?;
        }
        Ok(!leavers.is_empty())
    }
}

/// It is placed before it comes into view.
fn show(
    server: &Server,
    tracked: &mut Tracked,
    frame: Option<Rect>,
    lot: Lot,
    fetches: bool,
) -> XResult<()> {
    let (client, window) = (tracked.client.clone(), tracked.window);
    let is_there = frame == tracked.asked && frame == Some(client.frame) && !client.is_maximized;
    if frame.is_some() && !is_there {
        // In either state, the window manager would ignore the frame.
        if client.is_maximized {
            set_state(server, window, WindowState::Maximized, false)?;
        }
        let fullscreen = |is_on| {
            client.is_fullscreen.then(|| set_state(server, window, WindowState::Fullscreen, is_on))
        };
        fullscreen(false).transpose()?;
        tracked.asked = frame;
        place(server, tracked)?;
        fullscreen(true).transpose()?;
    }
    if std::mem::take(&mut tracked.is_sent_away) {
        lot.unpark(server, window)?;
    } else if fetches && client.whereabouts == Whereabouts::Elsewhere {
        lot.bring_home(server, window)?;
    }
    if client.whereabouts == Whereabouts::Minimized {
        server.connection.map_window(window)?;
    }
    tracked.is_stale = true;
    Ok(())
}

fn set_state(server: &Server, window: Window, state: WindowState, is_on: bool) -> XResult<()> {
    let atoms = &server.atoms;
    let [one, other] = match state {
        WindowState::Tiled => return Ok(()),
        WindowState::Minimized => {
            return server.ask_manager(window, atoms.WM_CHANGE_STATE, [ICONIC_STATE, 0, 0, 0, 0]);
        }
        WindowState::Maximized => {
            [atoms._NET_WM_STATE_MAXIMIZED_HORZ, atoms._NET_WM_STATE_MAXIMIZED_VERT]
        }
        WindowState::Fullscreen => [atoms._NET_WM_STATE_FULLSCREEN, NONE],
    };
    server.ask_manager(window, atoms._NET_WM_STATE, [is_on.into(), one, other, FROM_PAGER, 0])
}

pub fn lift(server: &Server, tracked: &mut Tracked, is_lifted: bool) -> XResult<()> {
    if std::mem::replace(&mut tracked.is_lifted, is_lifted) == is_lifted {
        return Ok(());
    }
    let data = [is_lifted.into(), server.atoms._NET_WM_STATE_ABOVE, NONE, FROM_PAGER, 0];
    server.ask_manager(tracked.window, server.atoms._NET_WM_STATE, data)
}

/// The request takes the frame's corner and the size of what is inside it.
pub fn place(server: &Server, tracked: &mut Tracked) -> XResult<()> {
    let Some(frame) = tracked.asked else { return Ok(()) };
    let outer = tracked.shadows.around(frame);
    let inner = tracked.borders.within(outer);
    (tracked.needs_placing, tracked.is_being_placed) = (false, true);
    let data =
        [WHOLE_FRAME, outer.x as u32, outer.y as u32, inner.width.max(1), inner.height.max(1)];
    server.ask_manager(tracked.window, server.atoms._NET_MOVERESIZE_WINDOW, data)
}

/// The server drops a change of focus whose time is before the last one's, as our guess could be.
pub fn activate(server: &Server, window: Window) -> XResult<()> {
    server.ask_manager(
        window,
        server.atoms._NET_ACTIVE_WINDOW,
        [FROM_PAGER, CURRENT_TIME, NONE, NONE, server.helper],
    )
}

/// We hear our own requests too, when the window may have been parked again.
pub fn is_ours(server: &Server, activation: &ClientMessageEvent) -> bool {
    activation.data.as_data32()[4] == server.helper
}
