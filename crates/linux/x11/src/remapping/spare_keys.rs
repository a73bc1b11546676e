//! Characters that the layout lacks are put on keycodes that have no key.
//!
//! A program looks a keycode up when it gets round to the event, in the keymap as it is then. So a
//! keycode is given another character only once the program has answered a ping, and they stay
//! assigned after the text.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use deskhand_xkb::keysym_of;
use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::xkb::MapNotifyEvent,
    protocol::xproto::{
        AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask,
        Window,
    },
    rust_connection::RustConnection,
};

use crate::server::XResult;

/// For a program that takes no pings, such as xterm, nothing tells when it has caught up.
const WITHOUT_PING: Duration = Duration::from_millis(150);
const PING_PATIENCE: Duration = Duration::from_secs(3);

/// Most layouts leave the two Japanese keys and some of F13 to F24 empty, but keyboards have them.
fn is_a_key(keycode: u8) -> bool {
    matches!(keycode, 97 | 132 | 191..=202)
}

pub enum Spare {
    Ready(u8),
    NotYet,
    /// The program has not answered.
    Stalled,
    None,
}

pub struct SpareKeys {
    slots: Vec<Slot>,
    /// The text that is being typed, and how far.
    text: (Arc<str>, usize),
    /// The keymap may have been replaced since the last text.
    is_checked: bool,
    wait: Option<Wait>,
    pings: u32,
}

struct Slot {
    keycode: u8,
    keysym: u32,
    /// Its last press may not have been read yet.
    is_in_flight: bool,
}

struct Wait {
    until: Instant,
    root: Window,
    is_for_answer: bool,
}

fn first_keysyms(connection: &RustConnection) -> XResult<Vec<(u8, u32)>> {
    let (first, last) = (connection.setup().min_keycode, connection.setup().max_keycode);
    let mapping = connection.get_keyboard_mapping(first, last - first + 1)?.reply()?;
    let keys = mapping.keysyms.chunks(usize::from(mapping.keysyms_per_keycode).max(1));
    let keys = keys.map(|keysyms| keysyms.iter().copied().find(|it| *it != 0).unwrap_or(0));
    Ok((first..=last).zip(keys).collect())
}

/// Leaves those alone that the user has given a key to since.
pub fn clear(connection: &RustConnection, keycodes: &[u8]) -> XResult<()> {
    let is_character = |keysym| matches!(keysym, 0x20..=0xff | 0x100_0000..=0x110_ffff);
    let mut ours = first_keysyms(connection)?;
    ours.retain(|(keycode, keysym)| keycodes.contains(keycode) && is_character(*keysym));
    ours.into_iter().try_for_each(|(keycode, _)| assign(connection, keycode, 0))
}

fn assign(connection: &RustConnection, keycode: u8, keysym: u32) -> XResult<()> {
    // Twice, or the server would make a capital the lower-case letter with Shift for the capital.
    connection.change_keyboard_mapping(1, keycode, 2, &[keysym; 2])?;
    Ok(())
}

impl SpareKeys {
    pub fn find(connection: &RustConnection) -> XResult<Self> {
        let empty = first_keysyms(connection)?
            .into_iter()
            .filter(|(code, keysym)| *keysym == 0 && !is_a_key(*code));
        // The first is left to programs such as xdotool.
        let slots =
            empty.skip(1).map(|(keycode, keysym)| Slot { keycode, keysym, is_in_flight: false });
        Ok(Self {
            slots: slots.collect(),
            text: Default::default(),
            is_checked: true,
            wait: None,
            pings: 0,
        })
    }

    pub fn keycodes(&self) -> Vec<u8> {
        self.slots.iter().map(|slot| slot.keycode).collect()
    }

    /// Whether the change is one of ours.
    pub fn explains(&self, change: &MapNotifyEvent) -> bool {
        let is_ours = |slot: &Slot| slot.keycode == change.first_key_sym && slot.keysym != 0;
        change.n_key_syms == 1 && self.slots.iter().any(is_ours)
    }

    pub fn expect(&mut self, text: Arc<str>) {
        (self.text, self.is_checked) = ((text, 0), false);
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.wait.as_ref().map(|wait| wait.until)
    }

    pub fn key_for(
        &mut self,
        connection: &RustConnection,
        root: Window,
        character: char,
    ) -> XResult<Spare> {
        if !std::mem::replace(&mut self.is_checked, true) {
            let now = first_keysyms(connection)?;
            // One that has something else on it is the user's from now on.
            self.slots.retain_mut(|slot| {
                let keysym =
                    now.iter().find(|(code, _)| *code == slot.keycode).map_or(0, |it| it.1);
                std::mem::replace(&mut slot.keysym, keysym) == keysym || keysym == 0
            });
        }
        match self.wait {
            Some(Wait { until, .. }) if Instant::now() < until => return Ok(Spare::NotYet),
            Some(Wait { is_for_answer: true, .. }) => return Ok(Spare::Stalled),
            Some(_) => self.end_wait(connection, true)?,
            None => {}
        }
        let keysym = keysym_of(character);
        let known = self.slots.iter().position(|slot| slot.keysym == keysym);
        let Some(at) = known.or_else(|| self.least_needed()) else {
            if self.slots.is_empty() {
                return Ok(Spare::None);
            }
            self.start_wait(connection, root)?;
            return Ok(Spare::NotYet);
        };
        let (slot, (text, done)) = (&mut self.slots[at], &mut self.text);
        if known.is_none() {
            assign(connection, slot.keycode, keysym)?;
        }
        (slot.keysym, slot.is_in_flight) = (keysym, true);
        *done += text[*done..].find(character).map_or(0, |at| at + character.len_utf8());
        Ok(Spare::Ready(slot.keycode))
    }

    /// Of those that can be changed, the one whose character is furthest off in the text.
    fn least_needed(&self) -> Option<usize> {
        const LOOKAHEAD: usize = 256;
        let coming = || self.text.0[self.text.1..].chars().take(LOOKAHEAD).map(keysym_of);
        let free = self.slots.iter().enumerate().filter(|(_, slot)| !slot.is_in_flight);
        let distance = |slot: &Slot| coming().position(|it| it == slot.keysym).unwrap_or(LOOKAHEAD);
        free.max_by_key(|(_, slot)| (distance(slot), slot.keysym == 0)).map(|(at, _)| at)
    }

    fn start_wait(&mut self, connection: &RustConnection, root: Window) -> XResult<()> {
        let atom =
            |name: &str| XResult::Ok(connection.intern_atom(false, name.as_bytes())?.reply()?.atom);
        let numbers = |window, name| {
            let reply = connection.get_property(false, window, name, AtomEnum::ANY, 0, 64)?.reply();
            XResult::Ok(Vec::from_iter(reply.unwrap_or_default().value32().into_iter().flatten()))
        };
        let (protocols, ping) = (atom("WM_PROTOCOLS")?, atom("_NET_WM_PING")?);
        let window =
            numbers(root, atom("_NET_ACTIVE_WINDOW")?)?.first().copied().unwrap_or_default();
        let takes_pings = numbers(window, protocols)?.contains(&ping);
        if takes_pings {
            // The answer goes to the root.
            let listening =
                ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
            connection.change_window_attributes(root, &listening)?;
            self.pings = self.pings.wrapping_add(1);
            let data = [ping, CURRENT_TIME, window, self.pings, 0];
            let message = ClientMessageEvent::new(32, window, protocols, data);
            connection.send_event(false, window, EventMask::NO_EVENT, message)?;
        }
        let until = Instant::now() + if takes_pings { PING_PATIENCE } else { WITHOUT_PING };
        self.wait = Some(Wait { until, root, is_for_answer: takes_pings });
        Ok(())
    }

    pub fn hear(
        &mut self,
        connection: &RustConnection,
        message: &ClientMessageEvent,
    ) -> XResult<()> {
        let [_, time, _, number, _] = message.data.as_data32();
        let is_answer = self.wait.as_ref().is_some_and(|wait| wait.root == message.window);
        if is_answer && (time, number) == (CURRENT_TIME, self.pings) {
            self.end_wait(connection, true)
        } else {
            Ok(())
        }
    }

    pub fn end_wait(&mut self, connection: &RustConnection, has_caught_up: bool) -> XResult<()> {
        self.slots.iter_mut().for_each(|slot| slot.is_in_flight &= !has_caught_up);
        if let Some(Wait { root, .. }) = self.wait.take() {
            let deaf = ChangeWindowAttributesAux::new().event_mask(EventMask::NO_EVENT);
            connection.change_window_attributes(root, &deaf)?;
        }
        Ok(())
    }
}
