//! Sleeps, and hands each of the server's events to the module that it is for.

use std::{os::fd::AsFd, task::Waker, time::Duration};

use deskhand_desktop::{Connection, Event, Finding, Result, SurfaceEvent, Windows};
use deskhand_kernel::watchdog::Duty;
use x11rb::{
    connection::Connection as _,
    errors::ReplyOrIdError,
    protocol::{
        Event as XEvent,
        xproto::{ConnectionExt, NotifyDetail, NotifyMode},
    },
};

use crate::{
    X11,
    server::{XResult, failed},
};

impl Connection for X11 {
    fn switch_screens_off(&self) -> Result<()> {
        self.force_screens_off().map_err(failed)
    }

    fn name(&self) -> &'static str {
        "x11"
    }

    fn wait(&self, timeout: Option<Duration>) -> Result<Vec<Event>> {
        // Our own events come first: a surface is drawn before the keyboard is let go.
        if self.events.borrow().is_empty() {
            self.exchange(timeout).map_err(failed)?;
        }
        Ok(self.events.take())
    }

    fn waker(&self) -> Waker {
        self.sleeper.waker()
    }

    fn diagnose(&self) -> Vec<Finding> {
        let windows = match self.window_manager() {
            Some(name) => Finding::works("Windows", format!("{} under {name}", self.list().len())),
            None => Finding::fails(
                "Windows",
                "no window manager that speaks EWMH is running",
                "Start one to switch windows and see which apps run",
            ),
        };
        let look = match self.is_composited().unwrap_or_default() {
            true => "translucent, with a shadow",
            false => "opaque, since no compositor is running",
        };
        vec![
            Finding::works("Display", format!("X11; the palette is {look}")),
            windows,
            self.diagnose_input_method(),
        ]
    }
}

impl X11 {
    fn exchange(&self, timeout: Option<Duration>) -> XResult<()> {
        let connection = &self.server.connection;
        self.thaw_keyboard()?;
        connection.flush()?;
        let (is_open, arranges) = (self.palette().is_some(), self.is_arranging());
        if self.entrusted.replace(Some((is_open, arranges))) != Some((is_open, arranges)) {
            let duty = Duty::X11Palette { display: self.display.clone(), is_open, arranges };
            self.sleeper.entrust(&duty, &[connection.stream().as_fd()]);
        }
        let mut next = connection.poll_for_event()?;
        if next.is_none() {
            let deadlines = [
                self.request_deadline(),
                self.input_method_deadline(),
                self.locker_deadline(),
                self.curtain_deadline(),
            ];
            self.sleeper.sleep(&[connection.stream().as_fd()], timeout, &deadlines);
            next = connection.poll_for_event()?;
        } else {
            self.sleeper.show_life();
        }
        while let Some(event) = next {
            let handled = self.handle(&event);
            match handled.and(self.follow_key_context(&event)).and(self.follow_desk(&event)) {
                // Most often it was about a window that has just closed.
                Err(ReplyOrIdError::X11Error(error)) => tracing::debug!("{error:?}"),
                outcome => outcome?,
            }
            next = connection.poll_for_event()?;
        }
        self.follow_keymap()?;
        self.expire_locker();
        self.expire_curtain();
        self.expire_requests();
        self.expire_input_method();
        Ok(())
    }

    fn handle(&self, event: &XEvent) -> XResult<()> {
        if self.offer_to_claims(event) || self.offer_to_input_method(event) {
            return Ok(());
        }
        let server = &self.server;
        match event {
            XEvent::KeyPress(key) => self.key_pressed(key)?,
            XEvent::KeyRelease(key) => self.key_released(key)?,
            XEvent::XkbStateNotify(state) => self.modifiers_changed(state)?,
            XEvent::XkbNewKeyboardNotify(_) | XEvent::XkbMapNotify(_) => self.keymap_changed(),
            XEvent::ButtonPress(button) => self.button(button, true)?,
            XEvent::ButtonRelease(button) => self.button(button, false)?,
            XEvent::MotionNotify(motion) => self.pointer_moved(motion)?,
            XEvent::LeaveNotify(left) => self.tell_bar(left.event, SurfaceEvent::PointerLeft),
            XEvent::Expose(exposed) => self.repaint(exposed)?,
            // A grab, such as a global key makes, only borrows the keyboard.
            XEvent::FocusOut(focus)
                if matches!(focus.mode, NotifyMode::NORMAL | NotifyMode::WHILE_GRABBED)
                    && focus.detail != NotifyDetail::POINTER
                    && self.palette().is_some_and(|it| it.window == focus.event) =>
            {
                // It may be from the last time that the palette was open.
                let now = server.connection.get_input_focus()?.reply()?.focus;
                if self.palette().is_some_and(|it| it.is_mapped && it.window != now) {
                    self.tell_palette(SurfaceEvent::FocusLost);
                }
            }
            XEvent::PropertyNotify(change) if change.window == server.root => {
                self.root_changed(change.atom)?;
            }
            XEvent::PropertyNotify(change) => {
                self.request_continued(change)?;
                self.continue_transfer(change)?;
            }
            XEvent::XfixesSelectionNotify(change) => self.clipboard_changed_hands(change),
            XEvent::RandrScreenChangeNotify(_) => self.tell_palette(SurfaceEvent::FocusLost),
            XEvent::SelectionRequest(request) => self.serve_selection(request)?,
            XEvent::SelectionClear(lost) => self.selection_lost(lost.selection)?,
            XEvent::SelectionNotify(answer) => self.request_answered(answer)?,
            XEvent::ClientMessage(message) => self.drag_answered(message)?,
            XEvent::Error(error) => tracing::debug!("{error:?}"),
            _ => {}
        }
        Ok(())
    }
}
