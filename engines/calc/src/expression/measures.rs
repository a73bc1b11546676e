//! Reading numbers with their units, and the unit that something is converted to.

use super::{
    reader::Reader,
    tokens::{Kind, Token},
};
use crate::{
    number::exact_integer,
    quantity::Quantity,
    units::{self, Atom, Dimension, Unit},
};

pub const INTO: [&str; 6] = ["to", "in", "->", "→", "as", "into"];
const MULTITUDES: [(&str, f64); 7] = [
    ("dozen", 12.0),
    ("hundred", 100.0),
    ("thousand", 1e3),
    ("million", 1e6),
    ("billion", 1e9),
    ("bn", 1e9),
    ("trillion", 1e12),
];

const MEASURED_IN_FRACTIONS: [Dimension; 3] =
    [Dimension::LENGTH, Dimension::MASS, Dimension::VOLUME];

impl Reader<'_> {
    /// A number with its unit, and those that adjoin it as in `2hr 15min`.
    pub fn measure(&mut self) -> Option<Quantity> {
        let amount = self.kitchen_fraction().or_else(|| self.amount())?;
        let mut total = self.with_unit(amount.into());
        total.unit =
            self.minutes_for_meters(total.unit, self.is_converted_to(0, Dimension::TIME))?;
        while !total.unit.is_none()
            && self.peek(0).is_some_and(|it| matches!(it.kind, Kind::Number(_)))
        {
            let amount = self.amount()?;
            // Inches need no name after feet, nor minutes in `2h30`.
            let implied = match total.unit.atom().map(|it| &*it.symbol) {
                Some("ft") if amount < 12.0 => Unit::written("in"),
                Some("hr") if amount < 60.0 && self.tokens[self.at - 1].is_attached => {
                    Unit::written("min")
                }
                _ => None,
            };
            let (dimension, is_converted) =
                (total.unit.dimension(), self.is_converted_to(0, total.unit.dimension()));
            let unit =
                (!is_converted || implied.is_none()).then(|| self.unit()).flatten().or(implied)?;
            let part =
                Quantity::new(amount, self.minutes_for_meters(unit, dimension == Dimension::TIME)?);
            if part.unit.dimension() != dimension || dimension == Dimension::TEMPERATURE {
                return None;
            }
            total = self.settle(part.add(&total, 1.0, self.context))?;
        }
        Some(total)
    }

    fn amount(&mut self) -> Option<f64> {
        let (Kind::Number(amount) | Kind::Radix(amount)) = self.peek(0)?.kind else { return None };
        self.has_worked |= matches!(self.peek(0)?.kind, Kind::Radix(_));
        self.at += 1;
        let Some(next) = self.peek(0).filter(|it| it.kind == Kind::Word) else {
            return Some(amount).filter(|it| it.is_finite());
        };
        let is_thousands =
            next.is_attached && next.is("k") && !self.is_converted_to(1, Dimension::TEMPERATURE);
        let is_currency = |it: Option<&Token<'_>>| {
            it.and_then(|it| units::named(it.text))
                .is_some_and(|it| it.dimension == Dimension::MONEY)
        };
        let beside_money = || {
            is_currency(self.tokens.get(self.at + 1))
                || is_currency(self.tokens[..self.at - 1].last())
        };
        let of_money = [("m", 1e6), ("b", 1e9)]
            .into_iter()
            .find(|it| next.is_attached && next.is(it.0) && beside_money());
        let multitude = MULTITUDES
            .iter()
            .find(|it| next.is(it.0))
            .copied()
            .or(of_money)
            .map(|it| it.1)
            .or(is_thousands.then_some(1e3));
        self.at += usize::from(multitude.is_some());
        // With a unit it is still a lone quantity.
        self.has_worked |= multitude.is_some() && self.is_done() && self.at == 2;
        Some(amount * multitude.unwrap_or(1.0)).filter(|it| it.is_finite())
    }

    fn is_converted_to(&self, ahead: usize, dimension: Dimension) -> bool {
        let unit = || {
            units::named(
                self.peek(ahead + 1)
                    .filter(|it| !it.is("in") || self.peek(ahead + 2).is_none())?
                    .text,
            )
        };
        self.peek(ahead).is_some_and(|it| INTO.iter().any(|word| it.is(word)))
            && unit().is_some_and(|it| it.dimension == dimension)
    }

    /// As in `1h 30m` and `90m to hours`.
    fn minutes_for_meters(&self, unit: Unit, is_time: bool) -> Option<Unit> {
        let last = self.tokens[self.at - 1];
        let is_minutes = is_time && last.is("m") && last.is_attached && unit.atom().is_some();
        if is_minutes { Unit::written("min") } else { Some(unit) }
    }

    /// `1/2 cup` and `1 3/4 in`, where nobody means a half for each cup.
    fn kitchen_fraction(&mut self) -> Option<f64> {
        let integer = |ahead| match self.peek(ahead)?.kind {
            Kind::Number(number) => exact_integer(number).map(|it| it as f64),
            _ => None,
        };
        let at = usize::from(integer(1).is_some());
        let (whole, above, below) = (integer(0)? * at as f64, integer(at)?, integer(at + 2)?);
        let is_operand =
            self.at > 0 && ["/", "^", "**"].iter().any(|it| self.tokens[self.at - 1].is(it));
        let is_fraction =
            self.peek(at + 1)?.is("/") && self.peek(at + 2)?.is_attached && above < below;
        let start = self.at;
        self.at += at + 3;
        let is_measured = is_fraction
            && !is_operand
            && self.unit().is_some_and(|it| MEASURED_IN_FRACTIONS.contains(&it.dimension()));
        self.at = if is_measured { start + at + 3 } else { start };
        is_measured.then_some(whole + above / below)
    }

    /// Gives a plain number the unit that follows it, if one does.
    pub fn with_unit(&mut self, value: Quantity) -> Quantity {
        let is_radix_wanted = self.peek(0).is_some_and(|it| it.is("in"))
            && self.peek(1).is_some_and(|it| super::radix_named(&it).is_some());
        // `2 min(3, 4)` is a product.
        let is_call = self.peek(1).is_some_and(|it| it.is("(") && it.is_attached);
        match (value.unit.is_none() && !is_radix_wanted && !is_call).then(|| self.unit()).flatten()
        {
            Some(unit) => Quantity::new(value.amount, unit),
            None => value,
        }
    }

    /// `$5`, or at the very start a unit with no amount.
    pub fn starting_with_unit(&mut self) -> Option<Quantity> {
        let (start, first) = (self.at, self.peek(0)?);
        let is_sign = first.kind == Kind::Sign || first.text.ends_with('$');
        let is_code = first.text.len() == 3 && !units::is_a_word_too(first.text);
        if let Some(currency) = units::named(first.text)
            .filter(|it| (is_sign || is_code) && it.dimension == Dimension::MONEY)
        {
            self.at += 1;
            if let Some(amount) = self.amount() {
                return Some(Quantity::new(amount, self.with_divisors(currency.into())));
            }
            self.at = start;
        }
        self.lacks_amount = true;
        self.unit().filter(|_| start == 0).map(|unit| Quantity::new(1.0, unit))
    }

    /// After `to`, or with no such word at the very end.
    pub fn target(&mut self, value: &Quantity) -> Option<Unit> {
        let start = self.at;
        let is_asked = self.take_any(&INTO);
        let is_implied = |it: &Self, unit: &Unit| {
            it.is_done() && !value.unit.is_none() && unit.dimension() == value.unit.dimension()
        };
        let mut unit = self.unit().filter(|unit| is_asked || is_implied(self, unit));
        // The `in` of "5 cm in" is half typed, but that of "cm in" is inches.
        if unit.is_none()
            && is_asked
            && self.is_done()
            && self.lacks_amount
            && self.tokens[start].is("in")
        {
            unit = Unit::written("in");
        }
        self.at = if unit.is_some() { self.at } else { start };
        unit
    }

    /// Reads nothing if there is none.
    pub fn unit(&mut self) -> Option<Unit> {
        let (atom, power) = self.factor(false)?;
        Some(self.with_divisors(Unit::default().times(atom, power)?))
    }

    fn with_divisors(&mut self, mut unit: Unit) -> Unit {
        loop {
            let start = self.at;
            let divisor = self.take_any(&["/", "per"]).then(|| self.factor(true)).flatten();
            match divisor
                .and_then(|(atom, power)| unit.clone().times(atom, -power))
                .filter(|it| !it.is_none())
            {
                Some(divided) => unit = divided,
                None => {
                    self.at = start;
                    return unit;
                }
            }
        }
    }

    fn factor(&mut self, is_divisor: bool) -> Option<(&'static Atom, i8)> {
        let start = self.at;
        let named_power = if self.take_any(&["square", "sq"]) {
            2
        } else if self.take_any(&["cubic", "cu"]) {
            3
        } else {
            1
        };
        let Some(atom) =
            self.atom().filter(|it| named_power == 1 || it.dimension == Dimension::LENGTH)
        else {
            self.at = start;
            return None;
        };
        let attached = |ahead| self.peek(ahead).filter(|it| it.is_attached);
        let small = |ahead| match attached(ahead)?.kind {
            Kind::Number(power) => {
                exact_integer(power).filter(|it| (2..=3).contains(it)).map(|it| it as i8)
            }
            _ => None,
        };
        // The 3 of `5ft3in` is none.
        let is_bare_power = (is_divisor || atom.dimension == Dimension::LENGTH)
            && self.tokens[self.at - 1].kind == Kind::Word
            && attached(1).is_none_or(|it| it.kind == Kind::Sign);
        let (power, length) = match attached(0).map(|it| it.text) {
            Some("²") => (2, 1),
            Some("³") => (3, 1),
            Some("^") => small(1).map_or((1, 0), |power| (power, 2)),
            _ => small(0).filter(|_| is_bare_power).map_or((1, 0), |power| (power, 1)),
        };
        self.at += length;
        Some((atom, power * named_power))
    }

    /// The one with the longest name.
    fn atom(&mut self) -> Option<&'static Atom> {
        let first = self.peek(0).filter(|it| matches!(it.kind, Kind::Word | Kind::Sign))?;
        let is_of_name = |it: &&Token<'_>| it.kind == Kind::Word && !it.is("to") && !it.is("in");
        let more = self.tokens[self.at + 1..].iter().take(3).take_while(is_of_name).count();
        let (last, atom) = (self.at..=self.at + more).rev().find_map(|last| {
            Some((last, units::named(&self.query[first.start..self.tokens[last].end()])?))
        })?;
        let is_asked = || self.tokens.iter().any(|token| INTO.iter().any(|word| token.is(word)));
        if atom.dimension == Dimension::MONEY
            && last == self.at
            && units::is_a_word_too(first.text)
            && !is_asked()
        {
            return None;
        }
        self.at = last + 1;
        Some(atom)
    }
}
