//! Each device has its own layouts, locks and lights. The server keeps attached ones alike, and we
//! do that for those that we have grabbed.

use std::io::IoSlice;

use x11rb::{
    NONE,
    connection::RequestConnection,
    errors::ConnectionError,
    protocol::{
        xkb::{
            self, ConnectionExt as _, EventType, GBNDetail, NameDetail, SelectEventsAux,
            SelectEventsAuxStateNotify, StatePart,
        },
        xproto::{Atom, ConnectionExt as _, GetInputFocusReply, ModMask},
    },
    rust_connection::RustConnection,
};

use super::{Session, keyboards::XTEST_KEYBOARD};
use crate::server::XResult;

/// Asks to hear of the device's locks, and of any new keymap.
pub fn follow(connection: &RustConnection, device: u16) -> XResult<()> {
    let locks = StatePart::MODIFIER_LOCK | StatePart::GROUP_LOCK;
    let locks = SelectEventsAuxStateNotify { affect_state: locks, state_details: locks };
    let (details, none) = (SelectEventsAux::new().state_notify(locks), 0u16);
    let keymaps = EventType::NEW_KEYBOARD_NOTIFY;
    connection.xkb_select_events(
        device,
        none.into(),
        keymaps,
        none.into(),
        none.into(),
        &details,
    )?;
    Ok(())
}

/// Such as `pc+de+inet(evdev)`.
pub fn symbols(connection: &RustConnection, device: u16) -> XResult<Atom> {
    let names = connection.xkb_get_names(device, NameDetail::SYMBOLS)?.reply()?;
    Ok(names.value_list.symbols_name.unwrap_or(NONE))
}

impl Session {
    /// A grabbed keyboard would otherwise light its CapsLock for a key that we swallow.
    pub fn share_locks(&self) -> XResult<()> {
        let core = self.connection.xkb_get_state(xkb::ID::USE_CORE_KBD.into())?.reply()?;
        let (all, none) = (ModMask::from(0xffu8), ModMask::default());
        let (locks, group) = (core.locked_mods, core.locked_group);
        for device in self.keyboards.grabbed() {
            self.connection
                .xkb_latch_lock_state(device, all, locks, true, group, none, false, 0)?;
        }
        Ok(())
    }

    /// A layout that was set for the keyboard alone, as in `xorg.conf`, is not that of XTEST.
    pub fn adopt_layouts(&mut self, keyboard: u16) -> XResult<()> {
        self.copy_keymap(keyboard, XTEST_KEYBOARD)?;
        let symbols = symbols(&self.connection, XTEST_KEYBOARD)?;
        self.keyboards.symbols = symbols;
        // Even if that failed, so that it is not tried for each key.
        self.note_symbols(keyboard, symbols);
        Ok(())
    }

    /// `setxkbmap` misses grabbed keyboards, which would come back with the old layout.
    pub fn follow_keymap(&mut self, device: u16) -> XResult<()> {
        let symbols = symbols(&self.connection, device)?;
        self.note_symbols(device, symbols);
        if device == XTEST_KEYBOARD
            && std::mem::replace(&mut self.keyboards.symbols, symbols) != symbols
        {
            for keyboard in Vec::from_iter(self.keyboards.grabbed()) {
                self.copy_keymap(XTEST_KEYBOARD, keyboard)?;
                self.note_symbols(keyboard, symbols);
            }
        }
        Ok(())
    }

    fn note_symbols(&mut self, device: u16, symbols: Atom) {
        let keyboards = self.keyboards.all.iter_mut();
        keyboards.filter(|it| it.device.id.0 == device).for_each(|it| it.symbols = symbols);
    }

    /// Has the server compile it again from its parts' names. x11rb has this request without the
    /// names, so it is put together here.
    fn copy_keymap(&self, from: u16, to: u16) -> XResult<()> {
        let connection = &self.connection;
        let parts =
            NameDetail::KEYCODES | NameDetail::TYPES | NameDetail::COMPAT | NameDetail::SYMBOLS;
        let names = connection.xkb_get_names(from, parts)?.reply()?.value_list;
        let extension = connection.extension_information(xkb::X11_EXTENSION_NAME)?;
        let opcode = extension.ok_or(ConnectionError::UnsupportedExtension)?.major_opcode;
        let needed = GBNDetail::TYPES
            | GBNDetail::COMPAT_MAP
            | GBNDetail::CLIENT_SYMBOLS
            | GBNDetail::SERVER_SYMBOLS
            | GBNDetail::INDICATOR_MAPS
            | GBNDetail::KEY_NAMES
            | GBNDetail::OTHER_NAMES;
        let header =
            xkb::GetKbdByNameRequest { device_spec: to, need: needed, want: needed, load: true };
        let mut request = header.serialize(opcode).0.concat();
        // A whole keymap's name comes first, and the geometry's last.
        let (keycodes, types) = (names.keycodes_name, names.types_name);
        for part in [None, keycodes, types, names.compat_name, names.symbols_name, None] {
            let name = match part.filter(|atom| *atom != NONE) {
                Some(atom) => connection.get_atom_name(atom)?.reply()?.name,
                None => Vec::new(),
            };
            let Ok(length) = u8::try_from(name.len()) else { return Ok(()) };
            request.push(length);
            request.extend(name);
        }
        request.resize(request.len().next_multiple_of(4), 0);
        let words = (request.len() / 4) as u16;
        request[2..4].copy_from_slice(&words.to_ne_bytes());
        // The reply is the keymap, of which nothing is read.
        let asked = connection
            .send_request_with_reply::<GetInputFocusReply>(&[IoSlice::new(&request)], Vec::new());
        let _keeps_its_keymap = asked?.raw_reply();
        Ok(())
    }
}
