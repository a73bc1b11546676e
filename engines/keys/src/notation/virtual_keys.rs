//! Windows' virtual-key codes, by which Keyhac's configs name keys that have no name.

use deskhand_desktop::KeyCode;

use super::KeyName;

/// Runs of names, each with the code of its first.
const RUNS: &[(u8, &str)] = &[
    (8, "Back Tab"),
    (12, "KEY_CLEAR Return"),
    (16, "Shift Ctrl Alt Pause CapsLock Kana"),
    (25, "Kanji"),
    (27, "Escape Henkan Muhenkan"),
    (32, "Space PageUp PageDown End Home Left Up Right Down KEY_SELECT KEY_PRINT"),
    (44, "PrintScreen Insert Delete KEY_HELP 0 1 2 3 4 5 6 7 8 9"),
    (65, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z LWin RWin Apps"),
    (95, "KEY_SLEEP Num0 Num1 Num2 Num3 Num4 Num5 Num6 Num7 Num8 Num9"),
    (106, "Multiply Add KEY_KPCOMMA Subtract Decimal Divide"),
    (112, "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24"),
    (144, "NumLock ScrollLock"),
    (160, "LShift RShift LCtrl RCtrl LAlt RAlt KEY_BACK KEY_FORWARD KEY_REFRESH KEY_STOP"),
    (170, "KEY_SEARCH KEY_BOOKMARKS KEY_HOMEPAGE KEY_MUTE KEY_VOLUMEDOWN KEY_VOLUMEUP"),
    (176, "KEY_NEXTSONG KEY_PREVIOUSSONG KEY_STOPCD KEY_PLAYPAUSE KEY_MAIL KEY_MEDIA"),
    (182, "KEY_COMPUTER KEY_CALC"),
    (186, "Semicolon Plus Comma Minus Period Slash BackQuote"),
    (219, "OpenBracket BackSlash CloseBracket Quote"),
    (226, "KEY_102ND"),
];

pub fn key(number: u8) -> KeyName {
    let name =
        RUNS.iter().find_map(|(first, run)| run.split(' ').nth(number.checked_sub(*first)?.into()));
    let phantom = KeyName::Place(KeyCode(KeyCode::COUNT + u16::from(number)));
    name.and_then(|name| name.parse().ok()).unwrap_or(phantom)
}

pub fn virtual_key_of(name: KeyName) -> Option<u8> {
    static ALL: std::sync::LazyLock<Vec<KeyName>> =
        std::sync::LazyLock::new(|| (0..=u8::MAX).map(key).collect());
    ALL.iter().position(|it| *it == name).map(|at| at as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_ends_where_windows_has_it() {
        let names = [13, 21, 29, 42, 57, 93, 105, 111, 135, 169, 175, 181, 192, 222, 235, 255];
        assert_eq!(
            names.map(|number| key(number).to_string()).join(" "),
            "Return Kana Muhenkan KEY_PRINT 9 Apps Num9 Divide F24 KEY_STOP KEY_VOLUMEUP KEY_MEDIA \
             BackQuote Quote (235) (255)"
        );
        let mut all = RUNS.iter().flat_map(|(_, run)| run.split(' '));
        assert_eq!(all.find(|name| name.parse::<KeyName>().is_err()), None);
    }
}
