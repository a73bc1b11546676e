//! Sets of modifiers, by side.

use std::{fmt, ops};

/// Each kind's names; the first is the one that is printed. Programs only know the first four.
const KINDS: [&[&str]; 10] = [
    &["Ctrl", "C", "Control"],
    &["Shift", "S"],
    &["Alt", "A"],
    &["Win", "W", "Super"],
    &["User0", "U0"],
    &["User1", "U1"],
    &["User2", "U2"],
    &["User3", "U3"],
    &["Cmd"],
    &["Fn"],
];

const LEFT_SIDES: u32 = 0x5_5555;

/// Two bits for each kind of modifier: the left key's, then the right key's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Held(pub(crate) u32);

impl Held {
    pub const NONE: Self = Self(0);
    pub const LEFT_CTRL: Self = Self(1);
    pub const LEFT_SHIFT: Self = Self(1 << 2);
    pub const LEFT_ALT: Self = Self(1 << 4);
    pub const RIGHT_ALT: Self = Self(1 << 5);
    pub const LEFT_SUPER: Self = Self(1 << 6);
    pub const HYPER: Self = Self(0x55);
    /// Those that programs see.
    pub const REAL: Self = Self(0xff);
    /// Those whose lone tap opens a menu or an overview.
    pub(crate) const OPEN_MENUS: Self = Self(0xf0);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The same kinds, each on its left side.
    pub fn kinds(self) -> Self {
        Self((self.0 | self.0 >> 1) & LEFT_SIDES)
    }

    pub fn both_sides(self) -> Self {
        Self(self.kinds().0 * 3)
    }

    /// Each one alone.
    pub fn each(self) -> impl Iterator<Item = Self> {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|rest| *rest != 0).map(|rest| Self(rest & rest.wrapping_neg()))
    }

    /// Of a single one.
    pub(crate) fn position(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    /// Of a single one.
    pub fn kind_name(self) -> &'static str {
        KINDS[self.position() / 2][0]
    }

    /// Of a single one.
    pub fn sided_name(self) -> String {
        format!("{}{}", ["L", "R"][self.position() % 2], self.kind_name())
    }
}

impl ops::BitOr for Held {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl ops::BitAnd for Held {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl ops::Sub for Held {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The modifiers that an expression names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// Kinds that may be held on either side or on both.
    pub either: Held,
    pub sided: Held,
}

impl Pattern {
    /// One modifier's name, as in `Ctrl`, `RU0` or `Hyper`, which stands for `hyper`.
    pub fn named(word: &str, hyper: Held) -> Option<Self> {
        let kind = |word: &str| {
            let is_it = |names: &&[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(word));
            KINDS.iter().position(is_it).map(|kind| 1 << (2 * kind))
        };
        if let Some(either) = kind(word).or(word.eq_ignore_ascii_case("Hyper").then_some(hyper.0)) {
            return Some(Self { either: Held(either), sided: Held::NONE });
        }
        let (side, rest) = word.split_at_checked(1)?;
        let side = ["L", "R"].iter().position(|it| it.eq_ignore_ascii_case(side))?;
        Some(Self { either: Held::NONE, sided: Held(kind(rest)? << side) })
    }

    /// The long names, to suggest in place of a misspelt one.
    pub(crate) fn names() -> impl Iterator<Item = String> {
        let names = KINDS.iter().flat_map(|names| names.iter()).filter(|name| name.len() > 2);
        let sided = names.flat_map(|name| ["R", "L", ""].map(|side| format!("{side}{name}")));
        sided.chain(["Hyper".into()])
    }

    pub fn and(self, other: Self) -> Self {
        let sided = self.sided | other.sided;
        Self { either: (self.either | other.either) - sided.kinds(), sided }
    }

    /// The keys to press for it: the left ones, where it names no side.
    pub fn keys(self) -> Held {
        self.either | self.sided
    }

    pub(crate) fn matches(self, held: Held, has_alt_gr: bool) -> bool {
        let free = self.either.both_sides();
        let is_alt_gr = has_alt_gr && (held & free).overlaps(Held::RIGHT_ALT);
        held - free == self.sided && (held & free).kinds() == self.either && !is_alt_gr
    }

    /// Whether it matches whatever `other` does.
    pub fn covers(self, other: Self) -> bool {
        self.either.contains(other.either) && self.matches(other.keys(), false)
    }
}

/// With a `-` after each name.
impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The user's own modifiers are written first.
        let [own, real] = [self.keys() - Held::REAL, self.keys() & Held::REAL];
        own.each().chain(real.each()).try_for_each(|one| match self.sided.overlaps(one) {
            true => write!(out, "{}-", one.sided_name()),
            false => write!(out, "{}-", one.kind_name()),
        })
    }
}
