//! Each device has its own locks, lights and rate of repeat. The server keeps attached ones alike,
//! and we do that for those that we have grabbed.

use x11rb::{
    connection::RequestConnection,
    protocol::{
        xkb::{
            self, BoolCtrl, ConnectionExt as _, EventType, MapPart, SelectEventsAux,
            SelectEventsAuxStateNotify, StatePart,
        },
        xproto::ModMask,
    },
    rust_connection::RustConnection,
};

use super::{Session, keyboards::CORE_KEYBOARD};
use crate::server::XResult;

/// Asks to hear of the device's locks, and of any change of keymap.
pub fn follow(connection: &RustConnection, device: u16) -> XResult<()> {
    let locks = StatePart::MODIFIER_LOCK | StatePart::GROUP_LOCK;
    let locks = SelectEventsAuxStateNotify { affect_state: locks, state_details: locks };
    let (details, keys) =
        (SelectEventsAux::new().state_notify(locks), MapPart::KEY_SYMS | MapPart::MODIFIER_MAP);
    let mut events = EventType::NEW_KEYBOARD_NOTIFY | EventType::MAP_NOTIFY;
    if device == CORE_KEYBOARD {
        events |= EventType::CONTROLS_NOTIFY;
    }
    connection.xkb_select_events(device, 0u16.into(), events, keys, keys, &details)?;
    Ok(())
}

impl Session {
    /// A grabbed keyboard would otherwise light its CapsLock for a key that we swallow.
    pub fn share_locks(&self) -> XResult<()> {
        let core = self.connection.xkb_get_state(CORE_KEYBOARD)?.reply()?;
        let (all, none) = (ModMask::from(0xffu8), ModMask::default());
        let (locks, group) = (core.locked_mods, core.locked_group);
        for device in self.keyboards.grabbed() {
            self.connection
                .xkb_latch_lock_state(device, all, locks, true, group, none, false, 0)?;
        }
        Ok(())
    }

    /// Bound keys repeat at the rate of their keyboard.
    pub fn share_repeat_rate(&self) -> XResult<()> {
        let core = self.connection.xkb_get_controls(CORE_KEYBOARD)?.reply()?;
        for device_spec in self.keyboards.grabbed() {
            self.connection.send_trait_request_without_reply(xkb::SetControlsRequest {
                device_spec,
                change_controls: u32::from(BoolCtrl::REPEAT_KEYS).into(),
                repeat_delay: core.repeat_delay,
                repeat_interval: core.repeat_interval,
                ..Default::default()
            })?;
        }
        Ok(())
    }
}
