//! Reading a number, in the ways that people write one before a unit.

use super::{
    reader::Reader,
    tokens::{Kind, Token},
};
use crate::{
    number::exact_integer,
    quantity::Quantity,
    units::{self, Dimension, Unit},
};

const MULTITUDES: [(&str, f64); 7] = [
    ("dozen", 12.0),
    ("hundred", 100.0),
    ("thousand", 1e3),
    ("million", 1e6),
    ("billion", 1e9),
    ("bn", 1e9),
    ("trillion", 1e12),
];

impl Reader<'_> {
    /// A number with its unit, and those that adjoin it as in `2hr 15min`.
    pub fn measure(&mut self) -> Option<Quantity> {
        let amount = self.fraction().or_else(|| self.amount())?;
        let mut total = self.with_unit(amount.into());
        while !total.unit.is_none()
            && self.peek(0).is_some_and(|it| matches!(it.kind, Kind::Number(_)))
        {
            let amount = self.fraction().or_else(|| self.amount())?;
            // Inches need no name after feet, nor minutes in `2h30`.
            let implied = match total.unit.atom().map(|it| &*it.symbol) {
                Some("ft") if amount < 12.0 => Unit::written("in"),
                Some("st") if amount < 14.0 => Unit::written("lb"),
                Some("hr") if amount < 60.0 && self.tokens[self.at - 1].is_attached => {
                    Unit::written("min")
                }
                _ => None,
            };
            let dimension = total.unit.dimension();
            let is_named = implied.is_none() || !self.is_converted_to(0, dimension);
            let part = Quantity::new(amount, is_named.then(|| self.unit()).flatten().or(implied)?);
            if part.unit.dimension() != dimension || dimension == Dimension::TEMPERATURE {
                return None;
            }
            total = self.settle(part.add(&total, 1.0, self.context))?;
        }
        Some(total)
    }

    pub fn amount(&mut self) -> Option<f64> {
        let (Kind::Number(amount) | Kind::Radix(amount)) = self.peek(0)?.kind else { return None };
        self.has_worked |= matches!(self.peek(0)?.kind, Kind::Radix(_));
        self.at += 1;
        let multitude =
            self.peek(0).filter(|it| it.kind == Kind::Word).and_then(|it| self.multitude(it));
        self.at += usize::from(multitude.is_some());
        // With a unit it is still a lone quantity.
        self.has_worked |= multitude.is_some() && self.is_done() && self.at == 2;
        Some(amount * multitude.unwrap_or(1.0)).filter(|it| it.is_finite())
    }

    /// What the word just after a number multiplies it by.
    fn multitude(&self, word: Token<'_>) -> Option<f64> {
        let beside_money = || {
            let neighbours = [self.tokens.get(self.at + 1), self.tokens[..self.at - 1].last()];
            neighbours
                .into_iter()
                .flatten()
                .filter_map(|it| units::named(it.text))
                .any(|it| it.dimension == Dimension::MONEY)
        };
        let is_unit = || {
            [Dimension::TEMPERATURE, Dimension::LENGTH, Dimension::TIME]
                .iter()
                .any(|it| self.is_converted_to(1, *it))
        };
        match word.text {
            "k" | "K" if word.is_attached && !is_unit() => Some(1e3),
            "M" if word.is_attached && !is_unit() => Some(1e6),
            "m" if word.is_attached && beside_money() => Some(1e6),
            "b" | "B" if word.is_attached && beside_money() => Some(1e9),
            _ => MULTITUDES.iter().find(|it| word.is(it.0)).map(|it| it.1),
        }
    }

    /// `1/2 cup`, `1 3/4 in` and `2-1/2"`, where nobody means a half for each cup.
    fn fraction(&mut self) -> Option<f64> {
        let integer = |ahead| match self.peek(ahead)?.kind {
            Kind::Number(number) => exact_integer(number).map(|it| it as f64),
            _ => None,
        };
        let touches = |ahead, sign| {
            self.peek(ahead).is_some_and(|it| it.is(sign) && it.is_attached)
                && self.peek(ahead + 1).is_some_and(|it| it.is_attached)
        };
        let at = if touches(1, "-") { 2 } else { usize::from(integer(1).is_some()) };
        let (first, above, below) = (integer(0)?, integer(at)?, integer(at + 2)?);
        let is_operand =
            self.at > 0 && ["/", "^", "**"].iter().any(|it| self.tokens[self.at - 1].is(it));
        if !touches(at + 1, "/") || is_operand || at > 0 && above >= below {
            return None;
        }
        let (start, is_spaced) = (self.at, !self.peek(at + 3)?.is_attached);
        self.at += at + 3;
        // `1/4s` is a frequency.
        let unit = self.with_unit(0.0.into()).unit;
        let is_measured = !unit.is_none() && (is_spaced || unit.dimension() != Dimension::TIME);
        self.at = if is_measured { start + at + 3 } else { start };
        self.has_worked |= is_measured && above >= below;
        is_measured.then_some(if at > 0 { first } else { 0.0 } + above / below)
    }
}
