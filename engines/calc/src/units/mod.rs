//! Units and currencies, and the products of their powers.

mod currencies;
mod names;
mod table;

use arrayvec::ArrayVec;

pub use self::{
    currencies::{currency_of_country, is_a_word_too},
    names::{by_symbol, named},
};
use crate::Context;

/// Fuel is measured in this, or in its reciprocal.
pub const PER_100_KM: &str = "L/100km";

/// The powers of length, mass, time, current, temperature, angle, data, pixels and money.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dimension([i8; 9]);

/// A unit that has a name.
#[derive(Debug)]
pub struct Atom {
    pub symbol: String,
    /// In the plural, as a badge has it.
    pub name: String,
    pub dimension: Dimension,
    /// In the base units. A currency has none of its own.
    pub scale: f64,
    /// Of a temperature scale: what is added to a reading, before it is scaled to kelvins.
    pub zero: f64,
}

/// With no factors, a plain number's.
#[derive(Clone, Debug, Default)]
pub struct Unit(ArrayVec<(&'static Atom, i8), 4>);

impl Dimension {
    pub const NONE: Self = Self([0; 9]);
    pub const LENGTH: Self = Self::base(0);
    pub const MASS: Self = Self::base(1);
    pub const TIME: Self = Self::base(2);
    pub const CURRENT: Self = Self::base(3);
    pub const TEMPERATURE: Self = Self::base(4);
    pub const ANGLE: Self = Self::base(5);
    pub const DATA: Self = Self::base(6);
    pub const PIXELS: Self = Self::base(7);
    pub const MONEY: Self = Self::base(8);
    pub const VOLUME: Self = Self::of([3, 0, 0, 0]);
    pub const POWER: Self = Self::of([2, 1, -3, 0]);
    pub const PRESSURE: Self = Self::of([-1, 1, -2, 0]);

    const fn base(at: usize) -> Self {
        let mut powers = [0; 9];
        powers[at] = 1;
        Self(powers)
    }

    /// From the powers of the first four.
    const fn of([length, mass, time, current]: [i8; 4]) -> Self {
        Self([length, mass, time, current, 0, 0, 0, 0, 0])
    }

    pub const fn per(mut self, other: Self) -> Self {
        let mut at = 0;
        while at < self.0.len() {
            self.0[at] -= other.0[at];
            at += 1;
        }
        self
    }

    /// As a mistake calls it.
    pub fn name(self) -> &'static str {
        let known = table::DIMENSIONS.iter().find(|it| it.0 == self);
        known.map_or("another kind of quantity", |it| it.1)
    }

    /// The unit that a product of this dimension is given in.
    pub fn usual_unit(self) -> Option<Unit> {
        Unit::written(table::DIMENSIONS.iter().find(|it| it.0 == self)?.2)
    }
}

impl Atom {
    pub fn is_written_as_dollar(&self) -> bool {
        self.dimension == Dimension::MONEY
            && ["ollar", "eso"].iter().any(|it| self.name.contains(it))
    }

    pub fn is_coin(&self) -> bool {
        currencies::COINS.iter().any(|it| it.0 == self.symbol)
    }
}

impl From<&'static Atom> for Unit {
    fn from(atom: &'static Atom) -> Self {
        Self([(atom, 1)].into_iter().collect())
    }
}

impl PartialEq for Unit {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&(&Atom, i8), &(&Atom, i8))| a.0.symbol == b.0.symbol && a.1 == b.1;
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(is_same)
    }
}

impl Unit {
    /// The highest power that a factor may have, which keeps a dimension's within its type.
    const HIGHEST_POWER: i8 = 6;

    /// From exact symbols, as in `m/s²`.
    pub fn written(text: &str) -> Option<Self> {
        if text == PER_100_KM {
            return by_symbol(text).map(Self::from);
        }
        (0..).zip(text.split('/')).try_fold(Self::default(), |unit, (at, factor)| {
            let symbol = factor.trim_end_matches(['²', '³']);
            let power =
                if factor.ends_with('²') { 2 } else { 1 + 2 * i8::from(factor.ends_with('³')) };
            unit.times(by_symbol(symbol)?, if at == 0 { power } else { -power })
        })
    }

    pub fn is_none(&self) -> bool {
        self.0.is_empty()
    }

    pub fn factors(&self) -> impl Iterator<Item = (&'static Atom, i8)> {
        self.0.iter().copied()
    }

    /// If it is nothing but that.
    pub fn atom(&self) -> Option<&'static Atom> {
        if let [(atom, 1)] = self.0[..] { Some(atom) } else { None }
    }

    pub fn has_money(&self) -> bool {
        self.factors().any(|(atom, _)| atom.dimension == Dimension::MONEY)
    }

    pub fn dimension(&self) -> Dimension {
        let power_of = |at| self.factors().map(|(atom, power)| atom.dimension.0[at] * power).sum();
        self.atom().map_or_else(|| Dimension(std::array::from_fn(power_of)), |atom| atom.dimension)
    }

    /// `None` if that is more than a unit can hold.
    pub fn times(mut self, atom: &'static Atom, power: i8) -> Option<Self> {
        match self.0.iter_mut().find(|it| it.0.symbol == atom.symbol) {
            Some((_, own)) => *own = own.checked_add(power)?,
            None => self.0.try_push((atom, power)).ok()?,
        }
        self.0.retain(|(_, power)| *power != 0);
        let fits = self
            .factors()
            .all(|(_, power)| power.unsigned_abs() <= Self::HIGHEST_POWER.unsigned_abs());
        fits.then_some(self)
    }

    /// How many of `other` one of these is. A currency that both have needs no rate.
    pub fn ratio_to(&self, other: &Self, context: &Context<'_>) -> Result<f64, String> {
        let size = |unit: &Self, beside: &Self| {
            let is_own = |(atom, power): &(&Atom, i8)| {
                !beside.factors().any(|it| it.0.symbol == atom.symbol && it.1 == *power)
            };
            unit.factors().filter(is_own).try_fold(1.0, |size, (atom, power)| {
                let scale = if atom.dimension == Dimension::MONEY {
                    (context.worth_of)(&atom.symbol)?
                } else {
                    atom.scale
                };
                Ok::<_, String>(size * scale.powi(power.into()))
            })
        };
        Ok(size(self, other)? / size(other, self)?)
    }

    pub fn write_symbol(&self, text: &mut String) {
        let mut factors = self.0.clone();
        factors.sort_unstable_by_key(|(_, power)| *power < 0);
        for (at, (atom, power)) in factors.into_iter().enumerate() {
            text.push_str(match (at, power < 0) {
                (0, false) => "",
                (_, false) => "·",
                (_, true) => "/",
            });
            text.push_str(if at > 0 && atom.symbol == "hr" && !self.has_money() {
                "h"
            } else {
                &atom.symbol
            });
            text.push_str(["", "", "²", "³", "⁴", "⁵", "⁶"][usize::from(power.unsigned_abs())]);
        }
    }

    /// That of a product is its dimension's.
    pub fn name(&self) -> Option<&'static str> {
        let of_dimension =
            || table::DIMENSIONS.iter().find(|it| it.0 == self.dimension()).map(|it| it.3);
        self.atom().map(|atom| atom.name.as_str()).or_else(of_dimension)
    }
}
