//! The engine's side of the key stream: other features' keys, and the keywords that they listen for.

use std::sync::Arc;

use deskhand_core::{Error, Result};
use deskhand_desktop::WindowId;
use deskhand_key_engine::{Keywords, Mode, Occasion, Step, Stroke};
use deskhand_services::{Delivery, RunningEngine};

use crate::{
    Keys,
    key_thread::{Order, State},
};

/// The keywords that the engine looks for, and in which window.
pub type Listening = Option<(Arc<Keywords>, Option<WindowId>)>;

impl RunningEngine for Keys {
    fn takes_keys(&self) -> Result<bool> {
        match *self.state.borrow() {
            Some(State::Running(Mode::Locked)) => Err(Error::failed("The screen is locked")),
            ref state => Ok(*state == Some(State::Running(Mode::Active))),
        }
    }

    fn insert(&self, steps: Vec<Step>, turn: Option<u32>, number: u32) {
        // The palette may just have gone, and the keys are for the window behind it.
        self.host.desktop.display.remapping.make_way();
        self.follow_context();
        self.order(Order::Insert { steps, turn, number });
    }

    fn end_turn(&self, turn: u32) {
        self.order(Order::Answer(turn));
    }

    fn replay(&self, steps: Vec<Step>) {
        self.order(Order::Replay(steps));
    }

    fn send_late(&self, stroke: Stroke) {
        self.order(Order::SendLate(stroke));
    }
}

impl Keys {
    /// What was typed in another window, in the palette or into an input method does not count.
    pub fn follow_listener(&self) {
        let context = self.context.borrow();
        let is_plain = !context.palette_has_keyboard && self.ime.get() != Some(true);
        let focus = context.focus.as_ref().filter(|_| is_plain);
        let keywords = focus.and_then(|focus| self.stream.keywords_for(focus));
        let now = keywords.clone().map(|it| (it, self.host.desktop.display.windows.focused()));
        let identity =
            |it: &Listening| it.as_ref().map(|(keywords, window)| (Arc::as_ptr(keywords), *window));
        if identity(&self.listening.replace(now.clone())) != identity(&now) {
            self.order(Order::Keywords(keywords));
        }
    }

    pub fn take_turn(&self, ticket: u32, occasion: Occasion) {
        let turn = self.stream.turn(ticket);
        match occasion {
            Occasion::Keyword(found) => self.stream.keyword_typed(found, turn),
            Occasion::Inserted(number) => self.stream.inserted(number, Some(turn)),
            Occasion::Untypable(text) => {
                let delivery = self.host.service::<Delivery>();
                self.host.perform(async move { delivery.paste_untypable(&text, turn).await });
            }
        }
    }
}
