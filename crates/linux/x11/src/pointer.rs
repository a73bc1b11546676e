//! The pointer over the palette.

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
    text_cursor: Option<xproto::Cursor>,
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
        self.tell_palette(SurfaceEvent::PointerMoved { x, y });
        Ok(())
    }

    pub fn button(&self, event: &ButtonPressEvent, pressed: bool) -> XResult<()> {
        let Some(palette) = self.palette() else { return Ok(()) };
        self.keys.borrow_mut().note_input(event.time);
        let button = match event.detail {
            1 if self.is_dragging() && !pressed => return self.release_drag(event.time),
            1 => Button::Primary,
            2 => Button::Middle,
            3 => Button::Secondary,
            wheel @ (4 | 5) if pressed => {
                let notches = if wheel == 4 { -1.0 } else { 1.0 };
                self.tell_palette(SurfaceEvent::Scroll(Scroll::Notches(notches)));
                return Ok(());
            }
            _ => return Ok(()),
        };
        let (x, y) = (event.event_x, event.event_y);
        if pressed {
            self.abandon_drag()?;
            if !palette.panel.contains(x.into(), y.into()) {
                self.tell_palette(SurfaceEvent::FocusLost);
                return Ok(());
            }
            self.tell_palette(SurfaceEvent::PointerMoved { x: x.into(), y: y.into() });
        }
        self.tell_palette(SurfaceEvent::Button { button, pressed });
        Ok(())
    }

    pub fn show_cursor(&self, wanted: Cursor) -> XResult<()> {
        let Some(palette) = self.palette() else { return Ok(()) };
        let (connection, mut pointer) =
            (self.server.connection.as_ref(), self.pointer.borrow_mut());
        let cursor = match (wanted, pointer.text_cursor) {
            (Cursor::Arrow, _) => NONE,
            (Cursor::Text, Some(loaded)) => loaded,
            (Cursor::Text, None) => {
                let resources = resource_manager::new_from_default(connection)?;
                let theme = cursor::Handle::new(connection, self.server.screen_number, &resources)?;
                *pointer.text_cursor.insert(theme.reply()?.load_cursor(connection, "xterm")?)
            }
        };
        let change = ChangeWindowAttributesAux::new().cursor(cursor);
        connection.change_window_attributes(palette.window, &change)?;
        Ok(())
    }
}
