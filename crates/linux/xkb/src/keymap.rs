use deskhand_desktop::{Chord, Error, Key, KeyPress, Modifiers, Result};
use kbvm::{GroupIndex, Keycode, Keysym, ModifierMask, lookup::LookupTable, xkb};

use crate::{
    LogDiagnostics,
    compose::{Composed, Composer},
    keysyms::named_key,
    places,
};

/// A keyboard's layouts, and the modifiers and layout in effect.
pub struct Keymap {
    table: LookupTable,
    keycodes: Vec<u32>,
    /// For each layout, the unshifted character on each typing key.
    layouts: Vec<Vec<char>>,
    /// For each layout, whether it has Latin letters.
    latin: Vec<bool>,
    /// Programs that type, such as wtype, make up keymaps whose keycodes stand for no place.
    pub(crate) physical: bool,
    modifier_masks: [(Modifiers, u32); 4],
    pub(crate) level_three: u32,
    num_lock: u32,
    scroll_lock: u32,
    mask: u32,
    group: u32,
    composer: Composer,
}

/// How a chord is pressed under one layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    pub keycode: u32,
    /// The chord's, and Shift too where the layout needs it to reach the symbol.
    pub modifiers: Modifiers,
    /// The layout's index.
    pub group: u32,
}

impl Keymap {
    /// Reads the text format that Wayland sends, with or without its closing NUL.
    pub fn from_text(text: &[u8]) -> Result<Self> {
        let text = text.split(|byte| *byte == 0).next().unwrap_or_default();
        let keymap = xkb::Context::default().keymap_from_bytes(LogDiagnostics, None, text);
        keymap.map(|keymap| Self::new(&keymap)).map_err(unreadable)
    }

    /// Asks the server for the core keyboard's keymap. The XKB extension must be in use.
    #[cfg(feature = "x11")]
    pub fn from_x11(connection: &impl x11rb::connection::RequestConnection) -> Result<Self> {
        use kbvm::xkb::x11::KbvmX11Ext;
        let keymap = connection.get_xkb_keymap(x11rb::protocol::xkb::ID::USE_CORE_KBD.into());
        keymap.map(|keymap| Self::new(&keymap)).map_err(unreadable)
    }

    fn new(keymap: &xkb::Keymap) -> Self {
        let mask_of = |name: &str, usual: ModifierMask| {
            let named = keymap.virtual_modifiers().find(|modifier| modifier.name() == name);
            named.map(|modifier| modifier.mask().0).filter(|mask| *mask != 0).unwrap_or(usual.0)
        };
        let mut this = Self {
            table: keymap.to_builder().build_lookup_table(),
            keycodes: keymap.keys().map(|key| key.keycode().to_x11()).collect(),
            layouts: Vec::new(),
            latin: Vec::new(),
            physical: false,
            modifier_masks: [
                (Modifiers::CTRL, ModifierMask::CONTROL.0),
                (Modifiers::SHIFT, ModifierMask::SHIFT.0),
                (Modifiers::ALT, mask_of("Alt", ModifierMask::ALT)),
                (Modifiers::SUPER, mask_of("Super", ModifierMask::SUPER)),
            ],
            level_three: mask_of("LevelThree", ModifierMask::MOD5),
            num_lock: mask_of("NumLock", ModifierMask::NUM_LOCK),
            scroll_lock: mask_of("ScrollLock", ModifierMask::NONE),
            mask: 0,
            group: 0,
            composer: Composer::default(),
        };
        this.keycodes.sort_unstable();
        let space_bar = this.keysyms(places::SPACE_BAR, 0, 0).next();
        this.physical = space_bar == Some(kbvm::syms::space);
        let groups = keymap.keys().map(|key| key.groups().count()).max().unwrap_or(0).max(1);
        this.layouts = (0..groups as u32).map(|group| this.unshifted(group)).collect();
        let is_latin =
            |keys: &Vec<char>| keys.iter().filter(|it| it.is_ascii_alphabetic()).count() > 13;
        this.latin = this.layouts.iter().map(is_latin).collect();
        this
    }

    /// `mask` is the depressed, latched and locked modifiers together; `group` the active layout.
    pub fn set_state(&mut self, mask: u32, group: u32) {
        self.mask = mask;
        self.group = group % self.groups();
    }

    pub fn modifiers(&self) -> Modifiers {
        let held = self.modifier_masks.iter().filter(|(_, mask)| self.mask & mask != 0);
        held.map(|(modifier, _)| *modifier).collect()
    }

    /// What the key means now. `None` for a modifier, and for a key within a Compose sequence.
    pub fn press(&mut self, keycode: u32, repeat: bool) -> Option<KeyPress> {
        let keysyms: Vec<Keysym> = self.keysyms(keycode, self.group, self.mask).collect();
        let first = keysyms.first().copied().filter(|keysym| !keysym.is_modifier())?;
        let modifiers = self.modifiers();
        let mut text = String::new();
        if (modifiers - Modifiers::SHIFT).is_empty() {
            text = match self.composer.feed(first) {
                Composed::Untouched => keysyms.iter().filter_map(|keysym| keysym.char()).collect(),
                Composed::Swallowed => return None,
                Composed::Text(text) => text,
            };
            text.retain(|character| !character.is_control());
        } else {
            self.cancel_compose();
        }
        // Only the keypad changes its meaning with NumLock and Shift.
        let level = if first.is_keypad() { self.mask } else { 0 };
        Some(KeyPress { key: self.key(keycode, self.group, level), modifiers, text, repeat })
    }

    /// Forgets a pending dead key, as when the keyboard goes to another window.
    pub fn cancel_compose(&mut self) {
        self.composer = Composer::default();
    }

    pub fn has_key(&self, keycode: u32) -> bool {
        self.keycodes.binary_search(&keycode).is_ok()
    }

    pub fn repeats(&self, keycode: u32) -> bool {
        self.table.repeats(Keycode::from_x11(keycode))
    }

    /// Every way to press `chord`, under each layout in turn. Empty if no key carries it.
    pub fn strokes(&self, chord: Chord) -> Vec<Stroke> {
        let under = |group| {
            let having = |modifiers, is_it: &dyn Fn(u32) -> bool| -> Vec<Stroke> {
                let keycodes = self.keycodes.iter().copied().filter(|keycode| is_it(*keycode));
                keycodes.map(|keycode| Stroke { keycode, modifiers, group }).collect()
            };
            let plain = having(chord.modifiers, &|keycode| {
                self.key(keycode, group, self.num_lock) == Some(chord.key)
            });
            match chord.key {
                Key::Char(symbol) if plain.is_empty() => {
                    having(chord.modifiers | Modifiers::SHIFT, &|keycode| {
                        self.keysyms(keycode, group, ModifierMask::SHIFT.0).next()
                            == Some(Keysym::from_char(symbol))
                    })
                }
                _ => plain,
            }
        };
        (0..self.groups()).flat_map(under).collect()
    }

    /// The XKB mask of `modifiers` on this keyboard.
    pub fn mask(&self, modifiers: Modifiers) -> u32 {
        let wanted = self.modifier_masks.iter().filter(|(each, _)| modifiers.contains(*each));
        wanted.fold(0, |all, (_, mask)| all | mask)
    }

    /// The XKB mask of CapsLock, NumLock and ScrollLock together.
    pub fn lock_mask(&self) -> u32 {
        (ModifierMask::LOCK.0 | self.num_lock | self.scroll_lock) & !self.mask(Modifiers::all())
    }

    /// As [`Keyboard::layouts`](deskhand_desktop::Keyboard::layouts) gives them.
    pub fn layouts(&self) -> Vec<Vec<char>> {
        if self.physical { self.layouts.clone() } else { Vec::new() }
    }

    pub fn groups(&self) -> u32 {
        self.latin.len() as u32
    }

    fn unshifted(&self, group: u32) -> Vec<char> {
        let character = |(keycode, _)| self.character(keycode, group, 0).unwrap_or('\0');
        places::typing_keys().map(character).collect()
    }

    fn key(&self, keycode: u32, group: u32, mask: u32) -> Option<Key> {
        let keysym = self.keysyms(keycode, group, mask).next()?;
        if let Some(key) = named_key(keysym) {
            return Some(key);
        }
        let own = keysym.char().filter(char::is_ascii_graphic).map(|own| own.to_ascii_lowercase());
        let by_place = places::us_character(keycode)
            .filter(|us| self.physical && (us.is_ascii_digit() || !self.latin[group as usize]));
        by_place.or(own).map(Key::Char)
    }

    fn character(&self, keycode: u32, group: u32, mask: u32) -> Option<char> {
        self.keysyms(keycode, group, mask).next()?.char()
    }

    pub(crate) fn keysyms(
        &self,
        keycode: u32,
        group: u32,
        mask: u32,
    ) -> impl Iterator<Item = Keysym> {
        let lookup =
            self.table.lookup(GroupIndex(group), ModifierMask(mask), Keycode::from_x11(keycode));
        lookup.with_ctrl_transform(false).into_iter().map(|found| found.keysym())
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!("The keyboard layout cannot be read ({cause}); choose it again"))
}
