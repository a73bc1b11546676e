//! Other programs' windows: from sway or a helper where there is one, and else from foreign-toplevel.

use std::time::{Duration, Instant};

use async_channel::Sender;
use deskhand_desktop::{
    Change, Error, Event, Focus, Pending, Result, Window, WindowId, Windows, pending,
};
use wayland_protocols::xdg::activation::v1::client::xdg_activation_token_v1::{
    self, XdgActivationTokenV1,
};

use crate::{Shell, State, Wayland, on_event};

#[derive(Clone, Copy)]
pub enum Request {
    Focus,
    Minimize,
    Close,
}

const TOKEN_LIFE: Duration = Duration::from_secs(2);

type TokenReply = Sender<Result<Option<String>>>;

impl Wayland {
    fn request(&self, window: WindowId, request: Request) -> Result<()> {
        let state = &mut *self.state.borrow_mut();
        state.desk_changed(Change::Any);
        if let Some(helper) = &mut state.helper {
            return helper.request(window, request);
        }
        match (&mut state.sway, &state.toplevels) {
            (Some(sway), _) => sway.request(window, request),
            (_, Some(toplevels)) => toplevels.request(window, request, &state.globals.seat),
            _ => Err(Error::Unsupported("This compositor does not list its windows".into())),
        }
    }
}

impl Windows for Wayland {
    fn can_list(&self) -> bool {
        let state = self.state.borrow();
        state.has_manager() || state.toplevels.is_some()
    }

    fn list(&self) -> Vec<Window> {
        let state = &mut *self.state.borrow_mut();
        match (&mut state.sway, &mut state.helper) {
            (Some(sway), _) => sway.windows(),
            (_, Some(helper)) => helper.windows(),
            _ => state.toplevels.as_ref().map(|it| it.list()).unwrap_or_default(),
        }
    }

    fn focus_of(&self, window: Window) -> Focus {
        deskhand_kernel::focus_on(window)
    }

    fn focused(&self) -> Option<WindowId> {
        let state = &mut *self.state.borrow_mut();
        match (&state.sway, &mut state.helper) {
            (Some(sway), _) => sway.focused(),
            (_, Some(helper)) => helper.focused(),
            _ => state.toplevels.as_ref()?.focused(state.palette().is_some()),
        }
    }

    /// Without sway, no window counts as focused meanwhile.
    fn is_keyboard_taken(&self) -> bool {
        self.state.borrow_mut().sway.as_mut().is_some_and(|sway| sway.is_keyboard_taken())
    }

    fn focus(&self, window: WindowId) -> Result<()> {
        self.request(window, Request::Focus)
    }

    fn minimize(&self, window: WindowId) -> Result<()> {
        self.request(window, Request::Minimize)
    }

    fn close(&self, window: WindowId) -> Result<()> {
        self.request(window, Request::Close)
    }

    fn toggle_desktop(&self) -> Result<()> {
        let unsupported = || {
            Error::Unsupported(
                "This compositor cannot show the desktop. Go to an empty workspace".into(),
            )
        };
        let state = &mut *self.state.borrow_mut();
        match &mut state.helper {
            Some(helper) => helper.toggle_desktop(),
            None => state.sway.as_mut().ok_or_else(unsupported)?.toggle_desktop(),
        }
    }

    fn activation_token(&self) -> Pending<Option<String>> {
        let mut state = self.state.borrow_mut();
        let reserved = state.reserved_token.take().filter(|(_, at)| at.elapsed() < TOKEN_LIFE);
        reserved.map_or_else(|| state.request_token(), |(token, _)| token)
    }
}

impl State {
    /// A token raises a window only if a surface with the keyboard asked for it, and ours is gone
    /// by the time that an app is started.
    pub fn reserve_activation_token(&mut self) {
        self.reserved_token = Some((self.request_token(), Instant::now()));
    }

    fn request_token(&self) -> Pending<Option<String>> {
        // Mutter would take a token without a surface for a reason not to give the focus.
        let is_of_use = self.shell() != Some(Shell::Gnome);
        let Some(activation) = self.globals.activation.as_ref().filter(|_| is_of_use) else {
            return Box::pin(std::future::ready(Ok(None)));
        };
        let (reply, answer) = pending();
        let token = activation.get_activation_token(&self.queue, reply);
        if let Some(palette) = self.palette().filter(|_| self.keys.has_focus) {
            token.set_surface(&palette.backdrop);
            token.set_serial(self.last_serial, &self.globals.seat);
        }
        token.commit();
        answer
    }

    pub fn windows_changed(&mut self) {
        if self.palette_id().is_some() && self.events.last() != Some(&Event::WindowsChanged) {
            self.events.push(Event::WindowsChanged);
        }
    }

    fn token_event(
        &mut self,
        object: &XdgActivationTokenV1,
        event: xdg_activation_token_v1::Event,
        reply: &TokenReply,
    ) {
        if let xdg_activation_token_v1::Event::Done { token } = event {
            let _asker_gone = reply.try_send(Ok(Some(token)));
            object.destroy();
        }
    }
}

on_event!(XdgActivationTokenV1, TokenReply, token_event);
