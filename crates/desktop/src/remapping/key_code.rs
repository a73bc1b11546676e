use crate::Key;

const PLACES: &str = "\
    Escape 1 Back 14 Tab 15 Return 28 Multiply 55 Space 57 CapsLock 58 NumLock 69 ScrollLock 70 \
    Num7 71 Num8 72 Num9 73 Subtract 74 Num4 75 Num5 76 Num6 77 Add 78 Num1 79 Num2 80 Num3 81 \
    Num0 82 Decimal 83 Henkan 92 Kana 93 Muhenkan 94 Divide 98 PrintScreen 99 Home 102 Up 103 \
    PageUp 104 Left 105 Right 106 End 107 Down 108 PageDown 109 Insert 110 Delete 111 Pause 119 \
    Eisu 123 Apps 127";

/// A place on the keyboard, by Linux's numbers. Those of other systems are translated to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KeyCode(pub u16);

impl KeyCode {
    /// Every real key's number is below this.
    pub const COUNT: u16 = 0x300;

    pub const ESCAPE: Self = Self(1);
    pub const BACKSPACE: Self = Self(14);
    pub const TAB: Self = Self(15);
    pub const ENTER: Self = Self(28);
    pub const LEFT_CTRL: Self = Self(29);
    pub const LEFT_SHIFT: Self = Self(42);
    pub const RIGHT_SHIFT: Self = Self(54);
    pub const LEFT_ALT: Self = Self(56);
    pub const SPACE: Self = Self(57);
    pub const CAPS_LOCK: Self = Self(58);
    pub const NUM_LOCK: Self = Self(69);
    pub const SCROLL_LOCK: Self = Self(70);
    pub const RIGHT_CTRL: Self = Self(97);
    pub const RIGHT_ALT: Self = Self(100);
    pub const YEN: Self = Self(124);
    pub const LEFT_SUPER: Self = Self(125);
    pub const RIGHT_SUPER: Self = Self(126);

    /// Where a US keyboard has the key. A character that needs Shift there has no place.
    pub fn of(key: Key) -> Option<Self> {
        match key {
            Key::Char(wanted) => Self::us_typing_keys().find(|it| it.1 == wanted).map(|it| it.0),
            Key::F(number @ ..=10) => Some(Self(58 + u16::from(number))),
            Key::F(number @ ..=12) => Some(Self(76 + u16::from(number))),
            Key::F(number) => Some(Self(170 + u16::from(number))),
            _ => Self::named().find(|(name, _)| Key::named(name) == Some(key)).map(|it| it.1),
        }
    }

    /// The keys that no layout moves, by the name that each is printed with.
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        let mut words = PLACES.split(' ');
        std::iter::from_fn(move || Some((words.next()?, Self(words.next()?.parse().ok()?))))
    }

    /// The typing keys of a US keyboard, each with what it types alone and with Shift.
    pub fn us_typing_keys() -> impl Iterator<Item = (Self, char, char)> {
        const ROWS: [(u16, &str, &str); 4] = [
            (2, "1234567890-=", "!@#$%^&*()_+"),
            (16, "qwertyuiop[]", "QWERTYUIOP{}"),
            (30, "asdfghjkl;'`", "ASDFGHJKL:\"~"),
            (43, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
        ];
        ROWS.into_iter().flat_map(|(first, plain, shifted)| {
            let characters = plain.chars().zip(shifted.chars());
            (first..).zip(characters).map(|(code, (plain, shifted))| (Self(code), plain, shifted))
        })
    }
}
