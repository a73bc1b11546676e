//! Each device has its own keymap, and a grabbed one misses changes. We keep XTEST's equal to that
//! of the keyboard in use, and pass outside changes on to the grabbed ones.
//!
//! x11rb cannot express either of the two requests that this takes, so they are put together here.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io::IoSlice,
};

use x11rb::{
    NONE,
    connection::RequestConnection,
    errors::ConnectionError,
    protocol::{
        xkb::{self, ConnectionExt as _, GBNDetail, NameDetail},
        xproto::{ConnectionExt as _, GetInputFocusReply},
    },
    rust_connection::RustConnection,
};

use super::{Session, keyboards::XTEST_KEYBOARD};
use crate::server::XResult;

const ALL_PARTS: u16 = 0xff;
const REPLY_HEADER: usize = 40;

fn opcode(connection: &RustConnection) -> XResult<u8> {
    let extension = connection.extension_information(xkb::X11_EXTENSION_NAME)?;
    Ok(extension.ok_or(ConnectionError::UnsupportedExtension)?.major_opcode)
}

/// The reply to GetMap.
fn map_of(connection: &RustConnection, device: u16) -> XResult<Vec<u8>> {
    let request =
        xkb::GetMapRequest { device_spec: device, full: ALL_PARTS.into(), ..Default::default() };
    Ok(connection.send_trait_request_with_reply(request)?.raw_reply()?)
}

/// Equal for devices whose keys mean the same.
pub fn fingerprint(connection: &RustConnection, device: u16) -> XResult<u64> {
    let mut hasher = DefaultHasher::new();
    map_of(connection, device)?.get(REPLY_HEADER..).hash(&mut hasher);
    Ok(hasher.finish())
}

impl Session {
    /// A layout that was set for the keyboard alone, as in `xorg.conf`, is not that of XTEST.
    pub fn adopt_keymap(&mut self, keyboard: u16) -> XResult<()> {
        copy(&self.connection, keyboard, XTEST_KEYBOARD)?;
        self.keyboards.keymap = fingerprint(&self.connection, XTEST_KEYBOARD)?;
        // Even if that failed, so that it is not tried for each key.
        self.note_keymap(keyboard, self.keyboards.keymap);
        Ok(())
    }

    /// `setxkbmap` and `xmodmap` miss grabbed keyboards, which would come back with the old keys.
    pub fn follow_keymap(&mut self, device: u16) -> XResult<()> {
        let keymap = fingerprint(&self.connection, device)?;
        self.note_keymap(device, keymap);
        if device == XTEST_KEYBOARD
            && std::mem::replace(&mut self.keyboards.keymap, keymap) != keymap
        {
            for keyboard in Vec::from_iter(self.keyboards.grabbed()) {
                copy(&self.connection, XTEST_KEYBOARD, keyboard)?;
                self.note_keymap(keyboard, keymap);
            }
        }
        Ok(())
    }

    fn note_keymap(&mut self, device: u16, keymap: u64) {
        let keyboards = self.keyboards.all.iter_mut();
        keyboards.filter(|it| it.device.id.0 == device).for_each(|it| it.keymap = keymap);
    }
}

/// Loading it by name brings the layouts' names, which indicators show. The keys are then copied
/// over that, since the user may have changed them, or the names may be made up.
fn copy(connection: &RustConnection, from: u16, to: u16) -> XResult<()> {
    load_by_name(connection, from, to)?;
    if let Some(request) = set_map_request(opcode(connection)?, to, &map_of(connection, from)?) {
        connection
            .send_request_without_reply(&[IoSlice::new(&with_length(request))], Vec::new())?;
    }
    Ok(())
}

fn with_length(mut request: Vec<u8>) -> Vec<u8> {
    request.resize(request.len().next_multiple_of(4), 0);
    let words = (request.len() / 4) as u16;
    request[2..4].copy_from_slice(&words.to_ne_bytes());
    request
}

fn load_by_name(connection: &RustConnection, from: u16, to: u16) -> XResult<()> {
    let parts = NameDetail::KEYCODES | NameDetail::TYPES | NameDetail::COMPAT | NameDetail::SYMBOLS;
    let names = connection.xkb_get_names(from, parts)?.reply()?.value_list;
    if connection.xkb_get_names(to, parts)?.reply()?.value_list.symbols_name == names.symbols_name {
        return Ok(());
    }
    let needed = GBNDetail::from(ALL_PARTS & !u16::from(GBNDetail::GEOMETRY));
    let header =
        xkb::GetKbdByNameRequest { device_spec: to, need: needed, want: needed, load: true };
    let mut request = header.serialize(opcode(connection)?).0.concat();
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
    // The reply is the keymap, of which nothing is read.
    let request = with_length(request);
    let asked = connection
        .send_request_with_reply::<GetInputFocusReply>(&[IoSlice::new(&request)], Vec::new());
    let _keeps_its_names = asked?.raw_reply();
    Ok(())
}

/// SetMap takes what GetMap gives, but for the order of the header, the key types' entries and
/// some actions.
fn set_map_request(opcode: u8, device: u16, reply: &[u8]) -> Option<Vec<u8>> {
    const PRESENT: [usize; 2] = [12, 13];
    const RESIZE_AND_RECOMPUTE: u16 = 3;
    const TYPE_COUNT: usize = 15;
    const FIRST_KEY: usize = 17;
    const KEY_COUNT: usize = 20;
    const ACTION_COUNT_IN_REQUEST: usize = 20;
    /// Where the reply has each byte of the request's header, from the lowest keycode on.
    const RANGES: [usize; 26] = [
        10, 11, 14, 15, 17, 20, 18, 19, 21, 24, 22, 23, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35,
        36, 38, 39,
    ];
    let (header, mut rest) = reply.split_at_checked(REPLY_HEADER)?;
    let mut request = vec![opcode, xkb::SET_MAP_REQUEST, 0, 0];
    request.extend(device.to_ne_bytes());
    request.extend(PRESENT.map(|at| header[at]));
    request.extend(RESIZE_AND_RECOMPUTE.to_ne_bytes());
    request.extend(RANGES.map(|at| header[at]));
    for _ in 0..header[TYPE_COUNT] {
        let kind = rest.split_off(..8)?;
        let (entries, preserves) = (usize::from(kind[5]), usize::from(kind[6] != 0));
        request.extend(kind);
        // The level and the modifiers, without what the server works out from them.
        request.extend(rest.split_off(..8 * entries)?.chunks(8).flat_map(|entry| &entry[2..6]));
        request.extend(rest.split_off(..4 * entries * preserves)?);
    }
    let keys = header[KEY_COUNT];
    for _ in 0..keys {
        let symbols = usize::from(u16::from_ne_bytes(*rest.get(6..)?.first_chunk()?));
        request.extend(rest.split_off(..8 + 4 * symbols)?);
    }
    // The server checks the last keys' actions against their old symbols, so it is left to work
    // those out again.
    let mut counts = rest.split_off(..usize::from(keys).next_multiple_of(4))?.to_vec();
    let mut actions = Vec::<u8>::new();
    for (count, keycode) in counts.iter_mut().zip(header[FIRST_KEY]..=u8::MAX) {
        let own = rest.split_off(..8 * usize::from(*count))?;
        if keycode < keys { actions.extend(own) } else { *count = 0 }
    }
    request[ACTION_COUNT_IN_REQUEST..][..2]
        .copy_from_slice(&(actions.len() as u16 / 8).to_ne_bytes());
    request.extend([&counts, &actions, rest].concat());
    Some(request)
}
