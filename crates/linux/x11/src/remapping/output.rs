//! Keys, clicks and text through XTEST.

use std::{collections::VecDeque, sync::Arc};

use deskhand_desktop::{Button, Motion, Output, PortEvent};
use deskhand_xkb::OFFSET;
use x11rb::{
    CURRENT_TIME, NONE,
    protocol::{
        xkb::{self, ConnectionExt as _},
        xproto::{self, ModMask},
        xtest::ConnectionExt as _,
    },
};

use super::{Session, spare_keys::Spare};
use crate::server::XResult;

#[derive(Default)]
pub struct Outbox {
    /// Only a character that has to wait for a spare key holds anything up.
    waiting: VecDeque<Item>,
    /// Each with the kind of event that releases it.
    down: Vec<(u8, u8)>,
    /// What has been scrolled short of a notch, right and up.
    part_notches: [i32; 2],
    owes_caps_lock: bool,
}

#[derive(Clone)]
enum Item {
    Output(Output),
    TextBegan(Arc<str>),
}

impl Outbox {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }
}

impl Session {
    pub fn send(&mut self, output: Output) -> XResult<()> {
        if output == Output::Aborted {
            self.drop_characters()?;
        }
        self.outbox.waiting.push_back(Item::Output(output));
        self.drain()
    }

    fn drop_characters(&mut self) -> XResult<()> {
        self.outbox.waiting.retain(|item| !matches!(item, Item::Output(Output::Character(_))));
        self.spare_keys.end_wait(&self.connection, false)
    }

    pub fn start_text(&mut self, text: &Arc<str>) -> XResult<()> {
        self.outbox.waiting.push_back(Item::TextBegan(text.clone()));
        self.drain()
    }

    pub fn release_all(&mut self) -> XResult<()> {
        self.outbox.waiting.clear();
        self.spare_keys.end_wait(&self.connection, false)?;
        while let Some((kind, detail)) = self.outbox.down.pop() {
            self.fake(kind, detail)?;
        }
        self.perform(Output::TextEnded).map(drop)
    }

    pub fn drain(&mut self) -> XResult<()> {
        while let Some(item) = self.outbox.waiting.front().cloned() {
            match item {
                Item::TextBegan(text) => {
                    let state =
                        self.connection.xkb_get_state(xkb::ID::USE_CORE_KBD.into())?.reply()?;
                    if state.locked_mods.contains(ModMask::LOCK) {
                        self.outbox.owes_caps_lock = true;
                        self.set_caps_lock(false)?;
                    }
                    self.spare_keys.expect(text);
                }
                Item::Output(output) if self.perform(output)? => {}
                Item::Output(_) => break,
            }
            self.outbox.waiting.pop_front();
        }
        Ok(())
    }

    /// False if it has to wait.
    fn perform(&mut self, output: Output) -> XResult<bool> {
        match output {
            // The server repeats a key that is down.
            Output::Key(_, Motion::Repeat) => {}
            Output::Key(code, motion) => match u8::try_from(u32::from(code.0) + OFFSET) {
                Ok(keycode) => self.fake_key(keycode, motion == Motion::Press)?,
                Err(_) => self.refuse("X11 has no code for that key. Send another"),
            },
            Output::Button { button, down } => {
                let number = match button {
                    Button::Primary => 1,
                    Button::Middle => 2,
                    Button::Secondary => 3,
                };
                self.fake_button(number, down)?;
            }
            Output::Move { right, down } => {
                const RELATIVE: u8 = 1;
                let (kind, x, y) = (xproto::MOTION_NOTIFY_EVENT, right as i16, down as i16);
                self.connection.xtest_fake_input(kind, RELATIVE, CURRENT_TIME, NONE, x, y, 0)?;
            }
            Output::Scroll { right, up } => {
                for (axis, parts, [forth, back]) in [(0, right, [7, 6]), (1, up, [4, 5])] {
                    let sum = self.outbox.part_notches[axis] + parts;
                    self.outbox.part_notches[axis] = sum % Output::NOTCH;
                    let button = if sum > 0 { forth } else { back };
                    for _ in 0..(sum / Output::NOTCH).abs() {
                        self.fake_button(button, true)?;
                        self.fake_button(button, false)?;
                    }
                }
            }
            Output::Character(character) => {
                match self.spare_keys.key_for(&self.connection, self.root, character)? {
                    Spare::Ready(keycode) => {
                        self.fake_key(keycode, true)?;
                        self.fake_key(keycode, false)?;
                    }
                    Spare::NotYet => return Ok(false),
                    Spare::Stalled => {
                        self.news.push(PortEvent::Stalled);
                        self.spare_keys.end_wait(&self.connection, false)?;
                    }
                    Spare::None => self.refuse(
                        "The keymap has no spare key to type that character with. Run `setxkbmap`",
                    ),
                }
            }
            Output::TextEnded | Output::Aborted => {
                if std::mem::take(&mut self.outbox.owes_caps_lock) {
                    self.set_caps_lock(true)?;
                }
            }
        }
        Ok(true)
    }

    fn refuse(&mut self, reason: &str) {
        self.news.push(PortEvent::Refused(reason.into()));
    }

    fn set_caps_lock(&self, is_on: bool) -> XResult<()> {
        let (keyboard, none) = (xkb::ID::USE_CORE_KBD.into(), ModMask::default());
        let locks = if is_on { ModMask::LOCK } else { none };
        self.connection.xkb_latch_lock_state(
            keyboard,
            ModMask::LOCK,
            locks,
            false,
            0.into(),
            none,
            false,
            0,
        )?;
        Ok(())
    }

    pub fn fake_key(&mut self, keycode: u8, down: bool) -> XResult<()> {
        self.fake_either([xproto::KEY_PRESS_EVENT, xproto::KEY_RELEASE_EVENT], keycode, down)
    }

    fn fake_button(&mut self, number: u8, down: bool) -> XResult<()> {
        self.fake_either([xproto::BUTTON_PRESS_EVENT, xproto::BUTTON_RELEASE_EVENT], number, down)
    }

    fn fake_either(&mut self, [press, release]: [u8; 2], detail: u8, down: bool) -> XResult<()> {
        self.outbox.down.retain(|held| *held != (release, detail));
        self.outbox.down.extend(down.then_some((release, detail)));
        self.fake(if down { press } else { release }, detail)
    }

    fn fake(&self, kind: u8, detail: u8) -> XResult<()> {
        self.connection.xtest_fake_input(kind, detail, CURRENT_TIME, NONE, 0, 0, 0)?;
        Ok(())
    }
}
