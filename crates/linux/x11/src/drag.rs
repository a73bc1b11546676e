//! Dragging out of the palette: the source's half of XDND.

use deskhand_desktop::{Offer, SurfaceEvent};
use x11rb::{
    NONE,
    protocol::xproto::{
        Atom, AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, Timestamp, Window,
    },
};

use crate::{X11, server::XResult};

const VERSION: u32 = 5;
const HAS_TYPE_LIST: u32 = 1;

pub struct Drag {
    /// An `XdndEnter` has room for three. All of them are listed on our window.
    types: [Atom; 3],
    target: Option<Target>,
    /// When the button came up. The drop still waits for the target's last answer.
    released: Option<Timestamp>,
}

struct Target {
    window: Window,
    accepts: bool,
    unanswered: u32,
}

impl X11 {
    pub fn is_dragging(&self) -> bool {
        self.drag.borrow().as_ref().is_some_and(|drag| drag.released.is_none())
    }

    pub fn begin_drag(&self, offer: Offer) -> XResult<()> {
        let offered = self.own_selection(self.server.atoms.XdndSelection, offer)?;
        let server = &self.server;
        server.set_numbers(server.helper, server.atoms.XdndTypeList, AtomEnum::ATOM, &offered)?;
        let types = [0, 1, 2].map(|at| offered.get(at).copied().unwrap_or(NONE));
        self.drag.replace(Some(Drag { types, target: None, released: None }));
        Ok(())
    }

    pub fn drag_to(&self, (x, y): (i16, i16), time: Timestamp) -> XResult<()> {
        let (atoms, under) = (&self.server.atoms, self.drop_site_at(x, y)?);
        let mut drag = self.drag.borrow_mut();
        let Some(Drag { types: [first, second, third], target, .. }) = drag.as_mut() else {
            return Ok(());
        };
        if let Some(left) = target.take_if(|it| Some(it.window) != under.map(|(window, _)| window))
        {
            self.tell(left.window, atoms.XdndLeave, [0; 4])?;
        }
        let Some((window, version)) = under else { return Ok(()) };
        if target.is_none() {
            self.tell(
                window,
                atoms.XdndEnter,
                [version.min(VERSION) << 24 | HAS_TYPE_LIST, *first, *second, *third],
            )?;
        }
        target.get_or_insert(Target { window, accepts: false, unanswered: 0 }).unanswered += 1;
        let position = u32::from(x as u16) << 16 | u32::from(y as u16);
        self.tell(window, atoms.XdndPosition, [0, position, time, atoms.XdndActionCopy])
    }

    pub fn drag_answered(&self, message: &ClientMessageEvent) -> XResult<()> {
        let [window, flags, ..] = message.data.as_data32();
        if message.type_ == self.server.atoms.XdndStatus
            && let Some(Drag { target: Some(target), .. }) = self.drag.borrow_mut().as_mut()
            && target.window == window
        {
            target.accepts = flags & 1 != 0;
            target.unanswered = target.unanswered.saturating_sub(1);
        }
        self.drop_if_ready()
    }

    pub fn release_drag(&self, time: Timestamp) -> XResult<()> {
        self.drag.borrow_mut().iter_mut().for_each(|drag| drag.released = Some(time));
        self.drop_if_ready()
    }

    pub fn abandon_drag(&self) -> XResult<()> {
        let target = self.drag.take().and_then(|drag| drag.target);
        target.map_or(Ok(()), |it| self.tell(it.window, self.server.atoms.XdndLeave, [0; 4]))
    }

    fn drop_if_ready(&self) -> XResult<()> {
        let drag = self.drag.borrow();
        let Some(Drag { target, released: Some(time), .. }) = drag.as_ref() else { return Ok(()) };
        let taker = match target {
            Some(Target { unanswered: 1.., .. }) => return Ok(()),
            Some(Target { window, accepts: true, .. }) => Some((*window, *time)),
            _ => None,
        };
        drop(drag);
        if let Some((window, time)) = taker {
            self.drag.take();
            self.tell(window, self.server.atoms.XdndDrop, [0, time, 0, 0])?;
        }
        self.tell_palette(SurfaceEvent::DragEnded { dropped: taker.is_some() });
        self.abandon_drag()
    }

    /// The window there that takes drops, and its version of the protocol.
    fn drop_site_at(&self, x: i16, y: i16) -> XResult<Option<(Window, u32)>> {
        let server = &self.server;
        let mut window = server.root;
        loop {
            window =
                server.connection.translate_coordinates(server.root, window, x, y)?.reply()?.child;
            if window == NONE {
                return Ok(None);
            }
            if let Some(version) = server.ask(window, server.atoms.XdndAware)?.number() {
                return Ok(Some((window, version)));
            }
        }
    }

    fn tell(&self, window: Window, what: Atom, [a, b, c, d]: [u32; 4]) -> XResult<()> {
        let message = ClientMessageEvent::new(32, window, what, [self.server.helper, a, b, c, d]);
        self.server.connection.send_event(false, window, EventMask::NO_EVENT, message)?;
        Ok(())
    }
}
