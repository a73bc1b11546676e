//! Reading numbers with their units, and the unit that something is converted to.

use super::{
    operators::{Binding, Operator},
    reader::Reader,
    tokens::{Kind, Token},
};
use crate::{
    number::exact_integer,
    quantity::Quantity,
    units::{self, Atom, Dimension, Unit},
};

pub const INTO: [&str; 6] = ["to", "in", "->", "→", "as", "into"];
/// What these mean among units that are all of one dimension.
const IN_COMPANY: [(&str, Dimension, &str); 9] = [
    ("m", Dimension::TIME, "min"),
    ("w", Dimension::TIME, "wk"),
    ("k", Dimension::LENGTH, "km"),
    ("oz", Dimension::VOLUME, "fl oz"),
    ("ounce", Dimension::VOLUME, "fl oz"),
    ("ounces", Dimension::VOLUME, "fl oz"),
    ("pt", Dimension::VOLUME, "pint"),
    ("CUP", Dimension::VOLUME, "cup"),
    ("kn", Dimension::LENGTH.per(Dimension::TIME), "knot"),
];

impl Reader<'_> {
    pub fn is_converted_to(&self, ahead: usize, dimension: Dimension) -> bool {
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

    /// As `m` in `1h + 30m`. In a product, any two units may meet.
    fn in_company(&self, token: Token<'_>) -> Option<&'static Atom> {
        let (_, dimension, symbol) = IN_COMPANY.iter().find(|it| it.0 == token.text)?;
        // `100 m to s` is a mistake.
        let is_spaced_amount = !token.is_attached
            && self.at > 0
            && matches!(self.tokens[self.at - 1].kind, Kind::Number(_));
        let is_product =
            self.tokens.iter().filter_map(Operator::of).any(|it| it.binding() == Binding::Product);
        let others = self.tokens.iter().filter(|it| it.text != token.text && !it.is("in"));
        let mut others = others.filter_map(|it| units::named(it.text)).peekable();
        let fits = !(is_product || is_spaced_amount && *dimension == Dimension::TIME)
            && others.peek().is_some()
            && others.all(|it| it.dimension == *dimension);
        units::by_symbol(symbol).filter(|_| fits)
    }

    /// Gives a plain number the unit that follows it, if one does.
    pub fn with_unit(&mut self, value: Quantity) -> Quantity {
        let is_form_wanted = self.peek(0).is_some_and(|it| it.is("in"))
            && self.peek(1).is_some_and(|it| super::names_a_form(&it));
        // `2 min(3, 4)` is a product.
        let is_call = self.peek(1).is_some_and(|it| it.is("(") && it.is_attached);
        match (value.unit.is_none() && !is_form_wanted && !is_call).then(|| self.unit()).flatten() {
            Some(unit) => Quantity::new(value.amount, unit),
            None => value,
        }
    }

    /// `$5`, or at the very start a unit with no amount.
    pub fn starting_with_unit(&mut self) -> Option<Quantity> {
        let (start, first) = (self.at, self.peek(0)?);
        let is_sign = first.kind == Kind::Sign || first.text.ends_with('$');
        // `eth0` and `PHP 8` are no amounts.
        let is_code = first.text.len() == 3 && self.is_converted_to(2, Dimension::MONEY);
        if let Some(currency) = units::named(first.text)
            .filter(|it| (is_sign || is_code) && it.dimension == Dimension::MONEY)
        {
            self.at += 1;
            if let Some(amount) = self.amount() {
                // As in `$100 CAD`.
                let named = self
                    .peek(0)
                    .and_then(|it| units::named(it.text))
                    .filter(|it| first.is("$") && it.is_written_as_dollar());
                self.at += usize::from(named.is_some());
                return Some(Quantity::new(
                    amount,
                    self.with_divisors(named.unwrap_or(currency).into()),
                ));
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
            && attached(1).is_none_or(|it| it.kind == Kind::Sign)
            && !(atom.symbol == "ft" && self.is_converted_to(1, Dimension::LENGTH));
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
        if let Some(atom) = self.in_company(first) {
            self.at += 1;
            return Some(atom);
        }
        let is_of_name = |it: &&Token<'_>| it.kind == Kind::Word && !it.is("to") && !it.is("in");
        let more = self.tokens[self.at + 1..].iter().take(3).take_while(is_of_name).count();
        let (last, atom) = (self.at..=self.at + more).rev().find_map(|last| {
            Some((last, units::named(&self.query[first.start..self.tokens[last].end()])?))
        })?;
        let is_asked =
            || self.tokens.iter().rev().skip(1).any(|token| INTO.iter().any(|word| token.is(word)));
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
