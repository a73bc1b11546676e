//! Keys that the user holds on keyboards that we have not taken, while we type.

use x11rb::protocol::{
    xinput::{ConnectionExt as _, RawKeyReleaseEvent, XIEventMask},
    xproto::ConnectionExt as _,
};

use super::{
    Session,
    keyboards::{CORE_KEYBOARD, XTEST_KEYBOARD},
    keymaps,
};
use crate::server::XResult;

// Rows of the modifier map. The others are locks, which a second press would undo.
const SHIFT: usize = 0;
const CONTROL: usize = 2;
const ALT: usize = 3;
const SUPER: usize = 6;
const ALT_GR: usize = 7;

/// The keycodes in a map of a bit for each.
pub fn keycodes(down: &[u8; 32]) -> impl Iterator<Item = u8> {
    (0..=u8::MAX).filter(|it| down[usize::from(it / 8)] & 1 << (it % 8) != 0)
}

impl Session {
    /// Programs go by the master keyboard, which takes a release from any device.
    pub fn lift_held_keys(&mut self) -> XResult<()> {
        // It has the layout of the keyboard that was used last, until we send a key.
        if keymaps::fingerprint(&self.connection, CORE_KEYBOARD)? != self.keyboards.keymap {
            self.adopt_keymap(CORE_KEYBOARD)?;
        }
        self.pressed_again.clear();
        let down = self.connection.query_keymap()?.reply()?.keys;
        keycodes(&down).try_for_each(|keycode| self.fake_key(keycode, false))
    }

    /// Presses the modifiers that the fingers still hold, so that a global key can be tapped again.
    pub fn restore_held_modifiers(&mut self) -> XResult<()> {
        let map = self.connection.get_modifier_mapping()?.reply()?;
        let rows: Vec<_> = map.keycodes.chunks((map.keycodes.len() / 8).max(1)).collect();
        let is_among = |keycode: &u8, wanted: &[usize]| {
            wanted.iter().any(|row| rows.get(*row).is_some_and(|row| row.contains(keycode)))
        };
        let mut held = Vec::new();
        for id in self.keyboards.all.iter().map(|it| it.device.id.0) {
            // Asked for first, so that no release falls between the look and the press.
            self.select(id, Some(XIEventMask::RAW_KEY_RELEASE))?;
            let state = self.connection.xinput_query_device_state(id as u8)?.reply()?;
            let keys = state.classes.iter().filter_map(|class| class.data.as_key());
            held.extend(keys.flat_map(|keys| keycodes(&keys.keys)));
        }
        held.retain(|keycode| is_among(keycode, &[SHIFT, CONTROL, ALT, SUPER, ALT_GR]));
        held.iter().try_for_each(|keycode| self.fake_key(*keycode, true))?;
        // An Alt or Super that went down and up alone would open a menu.
        if let ([lone], Some([control, ..])) = (&held[..], rows.get(CONTROL))
            && is_among(lone, &[ALT, SUPER])
        {
            self.fake_key(*control, true)?;
            self.fake_key(*control, false)?;
        }
        self.pressed_again = held;
        Ok(())
    }

    pub fn follow_release(&mut self, release: &RawKeyReleaseEvent) -> XResult<()> {
        let at = self.pressed_again.iter().position(|it| u32::from(*it) == release.detail);
        match at.filter(|_| release.sourceid != XTEST_KEYBOARD) {
            Some(at) => {
                let keycode = self.pressed_again.remove(at);
                self.fake_key(keycode, false)
            }
            None => self.settle(),
        }
    }
}
