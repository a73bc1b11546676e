//! The pointer over our surfaces.

use std::collections::{HashMap, hash_map::Entry};

use deskhand_desktop::{Button, Cursor, Scroll, SurfaceEvent};
use x11rb::{
    CURRENT_TIME, NONE, cursor,
    protocol::xproto::{
        self, ButtonPressEvent, ChangeWindowAttributesAux, ConnectionExt, EventMask, GrabMode,
        MotionNotifyEvent, Window,
    },
    resource_manager,
};

use crate::{X11, server::XResult};

#[derive(Default)]
pub struct Pointer {
    /// On the root window.
    last_position: (i16, i16),
    cursors: HashMap<Cursor, xproto::Cursor>,
}

pub fn events() -> EventMask {
    EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE | EventMask::POINTER_MOTION
}

impl X11 {
    /// With the pointer grabbed we hear of a click outside, and a focus that follows the mouse
    /// stays put. If another program has it, the palette works without these.
    pub fn take_pointer(&self, window: Window, position: (i16, i16)) -> XResult<()> {
        self.pointer.borrow_mut().last_position = position;
        let (connection, mode) = (&self.server.connection, GrabMode::ASYNC);
        connection
            .change_window_attributes(window, &ChangeWindowAttributesAux::new().cursor(NONE))?;
        connection.grab_pointer(false, window, events(), mode, mode, NONE, NONE, CURRENT_TIME)?;
        Ok(())
    }

    pub fn pointer_moved(&self, motion: &MotionNotifyEvent) -> XResult<()> {
        let position = (motion.root_x, motion.root_y);
        if std::mem::replace(&mut self.pointer.borrow_mut().last_position, position) == position {
            return Ok(());
        }
        if self.is_dragging() {
            return self.drag_to(position, motion.time);
        }
        let (x, y) = (motion.event_x.into(), motion.event_y.into());
        self.tell_surface(motion.event, SurfaceEvent::PointerMoved { x, y });
        Ok(())
    }

    fn tell_surface(&self, window: Window, event: SurfaceEvent) {
        match self.bar(window) {
            Some(_) => self.tell_bar(window, event),
            None => self.tell_palette(event),
        }
    }

    pub fn button(&self, event: &ButtonPressEvent, pressed: bool) -> XResult<()> {
        let tell = |news| self.tell_surface(event.event, news);
        let palette = self.palette().filter(|_| self.bar(event.event).is_none());
        self.keys.borrow_mut().note_input(event.time);
        let button = match event.detail {
            1 if self.is_dragging() && !pressed => return self.release_drag(event.time),
            1 => Button::Primary,
            2 => Button::Middle,
            3 => Button::Secondary,
            wheel @ (4 | 5) if pressed => {
                let notches = if wheel == 4 { -1.0 } else { 1.0 };
                tell(SurfaceEvent::Scroll(Scroll::Notches(notches)));
                return Ok(());
            }
            _ => return Ok(()),
        };
        let (x, y) = (event.event_x, event.event_y);
        if pressed {
            self.abandon_drag()?;
            if palette.is_some_and(|palette| !palette.panel.contains(x.into(), y.into())) {
                self.tell_palette(SurfaceEvent::FocusLost);
                return Ok(());
            }
            tell(SurfaceEvent::PointerMoved { x: x.into(), y: y.into() });
        }
        tell(SurfaceEvent::Button { button, pressed });
        Ok(())
    }

    pub fn show_cursor(&self, window: Window, wanted: Cursor) -> XResult<()> {
        let connection = self.server.connection.as_ref();
        let cursor = match self.pointer.borrow_mut().cursors.entry(wanted) {
            _ if wanted == Cursor::Arrow => NONE,
            Entry::Occupied(loaded) => *loaded.get(),
            Entry::Vacant(slot) => {
                let resources = resource_manager::new_from_default(connection)?;
                let theme = cursor::Handle::new(connection, self.server.screen_number, &resources)?;
                *slot.insert(theme.reply()?.load_cursor(connection, wanted.name())?)
            }
        };
        let change = ChangeWindowAttributesAux::new().cursor(cursor);
        connection.change_window_attributes(window, &change)?;
        Ok(())
    }
}
