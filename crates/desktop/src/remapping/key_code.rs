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
