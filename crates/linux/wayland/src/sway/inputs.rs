//! What sway knows of the key engine's own keyboard.

use std::path::Path;

use serde::Deserialize;

use super::{
    Sway,
    ipc::{Ipc, Kind},
};

#[derive(Deserialize)]
struct Input {
    name: String,
    xkb_active_layout_index: Option<usize>,
}

fn own_keyboard(ipc: &mut Ipc) -> Option<Input> {
    let inputs: Vec<Input> = ipc.ask(Kind::GET_INPUTS, "").ok()?;
    inputs.into_iter().find(|input| input.name == deskhand_evdev::NAME)
}

pub fn reads_own_keyboard(socket: &Path) -> bool {
    Ipc::connect(socket).is_ok_and(|mut ipc| own_keyboard(&mut ipc).is_some())
}

impl Sway {
    /// Each keyboard has its own.
    pub fn active_layout(&mut self) -> usize {
        let ask = || own_keyboard(&mut self.requests)?.xkb_active_layout_index;
        let known = self.active_layout.or_else(ask).unwrap_or(0);
        *self.active_layout.insert(known)
    }

    /// While a layer surface has it, the seat's focus is on no node. No event tells of that.
    pub fn is_keyboard_taken(&mut self) -> bool {
        let seats: Vec<serde_json::Value> =
            self.requests.ask(Kind::GET_SEATS, "").unwrap_or_default();
        seats.iter().all(|seat| seat["focus"] == 0)
    }
}
