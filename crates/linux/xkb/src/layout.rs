//! A keymap as the key engine needs it.

use deskhand_desktop::{KeyCode, Layout, Level};
use kbvm::{Keysym, ModifierMask, syms};

use crate::{Keymap, OFFSET};

/// The keys that ISO and JIS keyboards have beyond the US ones.
const EXTRA_TYPING_KEYS: [KeyCode; 3] = [KeyCode(86), KeyCode(89), KeyCode::YEN];

/// What the dead keysyms add to a letter, from `dead_grave` to `dead_ogonek`.
const MARKS: [char; 13] = [
    '\u{300}', '\u{301}', '\u{302}', '\u{303}', '\u{304}', '\u{306}', '\u{307}', '\u{308}',
    '\u{30a}', '\u{30b}', '\u{30c}', '\u{327}', '\u{328}',
];

const MODIFIERS: [(KeyCode, Keysym); 9] = [
    (KeyCode::LEFT_CTRL, syms::Control_L),
    (KeyCode::RIGHT_CTRL, syms::Control_R),
    (KeyCode::LEFT_SHIFT, syms::Shift_L),
    (KeyCode::RIGHT_SHIFT, syms::Shift_R),
    (KeyCode::LEFT_ALT, syms::Alt_L),
    (KeyCode::RIGHT_ALT, syms::Alt_R),
    (KeyCode::LEFT_SUPER, syms::Super_L),
    (KeyCode::RIGHT_SUPER, syms::Super_R),
    (KeyCode::CAPS_LOCK, syms::Caps_Lock),
];

impl Keymap {
    /// `None` for a keymap that a program made up to type with.
    pub fn layout(&self, group: u32) -> Option<Layout> {
        if !self.physical {
            return None;
        }
        let keysym =
            |code: KeyCode, mask| self.keysyms(u32::from(code.0) + OFFSET, group, mask).next();
        let has_alt_gr = keysym(KeyCode::RIGHT_ALT, 0) == Some(syms::ISO_Level3_Shift);
        let (shift, alt_gr) = (ModifierMask::SHIFT.0, self.level_three);
        let levels = [
            (Level::Plain, 0),
            (Level::Shift, shift),
            (Level::AltGr, alt_gr),
            (Level::ShiftAltGr, shift | alt_gr),
        ];
        let levels = &levels[..if has_alt_gr { 4 } else { 2 }];
        let keys = || KeyCode::us_typing_keys().map(|(code, ..)| code).chain(EXTRA_TYPING_KEYS);
        let characters = keys().flat_map(|code| {
            levels.iter().filter_map(move |(level, mask)| {
                let character = keysym(code, *mask).filter(|it| !is_dead(*it))?.char()?;
                (!character.is_control()).then_some((character, *level, code))
            })
        });

        let mut layout = Layout::typing(characters);
        let dead_keys = keys().flat_map(|code| {
            levels.iter().filter_map(move |(level, mask)| {
                let dead = keysym(code, *mask).filter(|it| is_dead(*it))?;
                let mark = MARKS.get((dead.0 - syms::dead_grave.0) as usize);
                Some((code, *level, mark.copied().unwrap_or_default()))
            })
        });
        layout.dead_keys = dead_keys.collect();
        let moved = MODIFIERS.iter().filter_map(|(code, _)| {
            let (usual, _) = MODIFIERS.iter().find(|(_, it)| Some(*it) == keysym(*code, 0))?;
            (usual != code).then_some((*code, *usual))
        });
        layout.moved_modifiers = moved.collect();
        layout.has_alt_gr = has_alt_gr;
        layout.kanji_key = keys().find(|code| keysym(*code, 0) == Some(syms::Zenkaku_Hankaku));
        Some(layout)
    }
}

fn is_dead(keysym: Keysym) -> bool {
    (syms::dead_grave.0..=0xfe9f).contains(&keysym.0)
}

/// The keysym that types a character. Old ones for other scripts than Latin are passed over, since
/// programs disagree about some of them.
pub fn keysym_of(character: char) -> u32 {
    match character {
        '\n' => syms::Return.0,
        '\t' => syms::Tab.0,
        ..='\u{ff}' => character.into(),
        _ => 0x100_0000 + u32::from(character),
    }
}
