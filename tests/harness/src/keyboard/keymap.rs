//! A keyboard layout and its state, from libxkbcommon.

use std::{
    ffi::{CStr, CString},
    ptr,
};

use xkbcommon_dl::{
    XkbCommon, xkb_context_flags, xkb_key_direction, xkb_keymap, xkb_keymap_compile_flags,
    xkb_keymap_format, xkb_keysym_flags, xkb_rule_names, xkb_state, xkb_state_component,
    xkbcommon_handle, xkbcommon_option,
};

use crate::Result;

/// XKB numbers keys 8 higher than evdev does.
pub(crate) const XKB_OFFSET: u32 = 8;

/// What a Wayland keyboard reports beside its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Modifiers {
    pub depressed: u32,
    pub latched: u32,
    pub locked: u32,
    pub group: u32,
}

pub(crate) struct Keymap {
    keymap: *mut xkb_keymap,
    state: *mut xkb_state,
}

// SAFETY: libxkbcommon's objects belong to no thread, and each Keymap shares its own with no other.
unsafe impl Send for Keymap {}

fn xkb() -> &'static XkbCommon {
    xkbcommon_handle()
}

impl Keymap {
    /// `layouts` is as for setxkbmap: `fr`, `us,ru` or `us(dvorak)`.
    pub fn new(layouts: &str) -> Result<Self> {
        xkbcommon_option().ok_or("install the Debian package libxkbcommon0")?;
        let layout = CString::new(layouts)?;
        let names = xkb_rule_names {
            rules: c"evdev".as_ptr(),
            model: c"pc105".as_ptr(),
            layout: layout.as_ptr(),
            variant: c"".as_ptr(),
            options: c"".as_ptr(),
        };
        // SAFETY: the names outlive the call, each result is checked before it is used, and the
        // keymap holds its own reference to the context.
        unsafe {
            let context = (xkb().xkb_context_new)(xkb_context_flags::XKB_CONTEXT_NO_FLAGS);
            if context.is_null() {
                return Err("install the Debian package xkb-data".into());
            }
            let flags = xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS;
            let keymap = (xkb().xkb_keymap_new_from_names)(context, ptr::from_ref(&names), flags);
            (xkb().xkb_context_unref)(context);
            if keymap.is_null() {
                return Err(format!("there is no keyboard layout {layouts:?}").into());
            }
            Ok(Self { keymap, state: (xkb().xkb_state_new)(keymap) })
        }
    }

    /// The keymap as a compositor takes it, with the closing NUL.
    pub fn text(&self) -> Vec<u8> {
        let format = xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1;
        // SAFETY: the keymap is live, and the call returns a C string that is ours to free.
        unsafe {
            let text = (xkb().xkb_keymap_get_as_string)(self.keymap, format);
            let bytes = CStr::from_ptr(text).to_bytes_with_nul().to_vec();
            libc::free(text.cast_mut().cast());
            bytes
        }
    }

    pub fn update(&mut self, code: u32, down: bool) {
        let direction =
            if down { xkb_key_direction::XKB_KEY_DOWN } else { xkb_key_direction::XKB_KEY_UP };
        // SAFETY: the state is live, and any key code is allowed.
        unsafe { (xkb().xkb_state_update_key)(self.state, code + XKB_OFFSET, direction) };
    }

    pub fn lock_group(&mut self, group: u32) {
        let Modifiers { depressed, latched, locked, .. } = self.modifiers();
        // SAFETY: the state is live, and any masks are allowed.
        unsafe {
            (xkb().xkb_state_update_mask)(self.state, depressed, latched, locked, 0, 0, group)
        };
    }

    pub fn modifiers(&self) -> Modifiers {
        use xkb_state_component as Part;
        // SAFETY: the state is live.
        unsafe {
            Modifiers {
                depressed: (xkb().xkb_state_serialize_mods)(
                    self.state,
                    Part::XKB_STATE_MODS_DEPRESSED,
                ),
                latched: (xkb().xkb_state_serialize_mods)(self.state, Part::XKB_STATE_MODS_LATCHED),
                locked: (xkb().xkb_state_serialize_mods)(self.state, Part::XKB_STATE_MODS_LOCKED),
                group: (xkb().xkb_state_serialize_layout)(
                    self.state,
                    Part::XKB_STATE_LAYOUT_EFFECTIVE,
                ),
            }
        }
    }

    /// The keysym that a key gives in the present state.
    pub fn keysym(&self, code: u32) -> u32 {
        // SAFETY: the state is live, and any key code is allowed.
        unsafe { (xkb().xkb_state_key_get_one_sym)(self.state, code + XKB_OFFSET) }
    }
}

impl Drop for Keymap {
    fn drop(&mut self) {
        // SAFETY: both were made by `new` and are released once.
        unsafe {
            (xkb().xkb_state_unref)(self.state);
            (xkb().xkb_keymap_unref)(self.keymap);
        }
    }
}

pub(crate) fn keysym_named(name: &str) -> Option<u32> {
    let name = CString::new(name).ok()?;
    // SAFETY: the name is a C string that outlives the call.
    let keysym = unsafe {
        (xkb().xkb_keysym_from_name)(name.as_ptr(), xkb_keysym_flags::XKB_KEYSYM_NO_FLAGS)
    };
    (keysym != 0).then_some(keysym)
}

pub(crate) fn character_of(keysym: u32) -> Option<char> {
    // SAFETY: a pure function of any number.
    char::from_u32(unsafe { (xkb().xkb_keysym_to_utf32)(keysym) }).filter(|&found| found != '\0')
}
