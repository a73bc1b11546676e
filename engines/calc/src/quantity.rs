//! An amount with its unit, and which unit the result of an operation has.

use std::cmp::Ordering;

use crate::{
    Context,
    number::{self, exact_integer},
    units::{self, Atom, Dimension, PER_100_KM, Unit},
};

/// Two amounts that differ by less than this part are equal, unless both are integers.
const TOLERANCE: f64 = 1e-12;

#[derive(Clone, Debug, Default)]
pub struct Quantity {
    pub amount: f64,
    pub unit: Unit,
    /// It was written with `%`, and its amount is the fraction.
    pub is_percentage: bool,
}

pub enum Stop {
    Silent,
    Mistake(String),
}

pub type Outcome<T = Quantity> = Result<T, Stop>;

impl From<f64> for Quantity {
    fn from(amount: f64) -> Self {
        Self { amount, ..Self::default() }
    }
}

impl From<String> for Stop {
    fn from(mistake: String) -> Self {
        Self::Mistake(mistake)
    }
}

impl Quantity {
    pub fn new(amount: f64, unit: Unit) -> Self {
        Self { amount, unit, is_percentage: false }
    }

    pub fn number(&self) -> Outcome<f64> {
        self.unit.is_none().then_some(self.amount).ok_or(Stop::Silent)
    }

    pub fn integer(&self) -> Outcome<i64> {
        exact_integer(self.number()?).ok_or(Stop::Silent)
    }

    pub fn convert(&self, unit: &Unit, context: &Context<'_>) -> Outcome {
        let is_fuel = |a: &Unit, b: &Unit| {
            a.atom().is_some_and(|it| it.symbol == PER_100_KM)
                && b.dimension() == Dimension::LENGTH.per(Dimension::VOLUME)
        };
        if is_fuel(&self.unit, unit) || is_fuel(unit, &self.unit) {
            let size = |unit: &Unit| unit.ratio_to(&Unit::default(), context);
            return Ok(Self::new(
                (self.amount * size(&self.unit)? * size(unit)?).recip(),
                unit.clone(),
            ));
        }
        let (own, unit) = as_alike(&self.unit, unit)
            .map_err(|[from, to]| format!("Cannot convert {from} to {to}"))?;
        // A workday is eight hours of work, and no third of a day.
        let is_workdays = |a: &Unit, b: &Unit| {
            a.atom().is_some_and(|it| it.symbol == "workday")
                && b.atom().is_some_and(|it| it.scale >= 86_400.0)
        };
        if is_workdays(&own, &unit) || is_workdays(&unit, &own) {
            return Err(Stop::Silent);
        }
        let zero = |unit: &Unit| unit.atom().map_or(0.0, |atom| atom.zero);
        let scaled = number::sum(self.amount, zero(&own)) * own.ratio_to(&unit, context)?;
        Ok(Self::new(
            if own == unit { self.amount } else { number::sum(scaled, -zero(&unit)) },
            unit,
        ))
    }

    /// Both amounts in one unit: that of `other`, unless it has none.
    pub fn beside(
        &self,
        other: &Self,
        verb: &str,
        context: &Context<'_>,
    ) -> Outcome<(f64, f64, Unit)> {
        if self.unit.is_none() || other.unit.is_none() {
            let unit = if other.unit.is_none() { &self.unit } else { &other.unit };
            return Ok((self.amount, other.amount, unit.clone()));
        }
        let (_, unit) = as_alike(&self.unit, &other.unit)
            .map_err(|[a, b]| format!("Cannot {verb} {a} and {b}"))?;
        Ok((self.convert(&unit, context)?.amount, other.amount, unit))
    }

    /// Subtracts if `sign` is -1.
    pub fn add(&self, other: &Self, sign: f64, context: &Context<'_>) -> Outcome {
        if other.is_percentage && !self.is_percentage {
            return Ok(Self::new(
                number::sum(self.amount, sign * self.amount * other.amount),
                self.unit.clone(),
            ));
        }
        let is_temperature = |it: &Self| it.unit.dimension() == Dimension::TEMPERATURE;
        if is_temperature(self) && is_temperature(other) && self.unit != other.unit {
            return Err(Stop::Mistake("Temperatures add only within one scale".into()));
        }
        let (a, b, unit) =
            self.beside(other, if sign < 0.0 { "subtract" } else { "add" }, context)?;
        Ok(Self {
            amount: number::sum(a, sign * b),
            unit,
            is_percentage: self.is_percentage && other.is_percentage,
        })
    }

    pub fn compare(&self, other: &Self, context: &Context<'_>) -> Outcome<Ordering> {
        let (a, b, _) = self.beside(other, "compare", context)?;
        let are_integers = a.fract() == 0.0 && b.fract() == 0.0;
        let is_equal = !are_integers && (a - b).abs() <= TOLERANCE * a.abs();
        if is_equal { Ok(Ordering::Equal) } else { a.partial_cmp(&b).ok_or(Stop::Silent) }
    }

    /// Divides if `power` is -1.
    pub fn multiply(&self, other: &Self, power: i8, context: &Context<'_>) -> Outcome {
        let mut amount = if power < 0 {
            self.amount / other.amount
        } else {
            number::product(self.amount, other.amount)
        };
        if other.unit.is_none() || self.unit.is_none() && power > 0 {
            return Ok(Self::new(
                amount,
                if other.unit.is_none() { &self.unit } else { &other.unit }.clone(),
            ));
        }
        let mut unit = self.unit.clone();
        for (atom, own) in other.unit.factors() {
            // Hours cancel minutes.
            let alike = unit
                .factors()
                .map(|it| it.0)
                .find(|it| it.dimension == atom.dimension)
                .unwrap_or(atom);
            amount *= Unit::from(atom).ratio_to(&alike.into(), context)?.powi((own * power).into());
            unit = unit.times(alike, own * power).ok_or(Stop::Silent)?;
        }
        let metered = || hourly(self, other).or_else(|| hourly(other, self)).filter(|_| power > 0);
        let product = Self::new(amount, unit);
        match metered() {
            Some(unit) => product.convert(&unit.into(), context),
            None => product.in_usual_unit(context),
        }
    }

    pub fn raise(&self, exponent: f64, context: &Context<'_>) -> Outcome {
        if self.unit.is_none() {
            return Ok(power(self.amount, exponent).into());
        }
        // A root is of the base units, as that of an acre is a length.
        let base = if exponent.fract() == 0.0 {
            self.clone()
        } else {
            self.clone().in_usual_unit(context)?
        };
        let unit = base.unit.factors().try_fold(Unit::default(), |unit, (atom, own)| {
            unit.times(atom, exact_integer(f64::from(own) * exponent)?.try_into().ok()?)
        });
        Self::new(power(base.amount, exponent), unit.ok_or(Stop::Silent)?).in_usual_unit(context)
    }

    /// It stays as it is if its dimension has none.
    fn in_usual_unit(self, context: &Context<'_>) -> Outcome {
        let dimension = self.unit.dimension();
        let currency = self
            .unit
            .factors()
            .find(|it| dimension == Dimension::MONEY && it.0.dimension == dimension && it.1 > 0);
        match dimension
            .usual_unit()
            .or(currency.map(|it| it.0.into()))
            .or((dimension == Dimension::NONE).then(Unit::default))
        {
            Some(unit) => Ok(Self::new(self.amount * self.unit.ratio_to(&unit, context)?, unit)),
            None => Ok(self),
        }
    }
}

/// An odd root of a negative number is one too.
fn power(base: f64, exponent: f64) -> f64 {
    let is_odd_root = base < 0.0
        && exponent.abs() < 1.0
        && exact_integer(exponent.recip()).is_some_and(|it| it % 2 != 0);
    if is_odd_root { -(-base).powf(exponent) } else { base.powf(exponent) }
}

/// As a meter or a battery counts it, for a power or a current that lasts minutes or longer.
fn hourly(rate: &Quantity, time: &Quantity) -> Option<&'static Atom> {
    time.unit.atom().filter(|it| it.dimension == Dimension::TIME && it.scale >= 60.0)?;
    let rate = rate
        .unit
        .atom()
        .filter(|it| [Dimension::POWER, Dimension::CURRENT].contains(&it.dimension))?;
    let plain = if rate.dimension == Dimension::POWER { "Wh" } else { "Ah" };
    units::by_symbol(&format!("{}h", rate.symbol)).or_else(|| units::by_symbol(plain))
}

/// Both, if they are of one dimension; or else the names of theirs. Beside money, pounds are money.
fn as_alike(a: &Unit, b: &Unit) -> Result<(Unit, Unit), [&'static str; 2]> {
    let beside = |own: &Unit, other: &Unit| {
        let is_sterling =
            own.atom().is_some_and(|it| it.symbol == "lb") && other.dimension() == Dimension::MONEY;
        is_sterling.then(|| Unit::written("GBP")).flatten().unwrap_or_else(|| own.clone())
    };
    let (a, b) = (beside(a, b), beside(b, a));
    if a.dimension() == b.dimension() {
        Ok((a, b))
    } else {
        Err([a, b].map(|it| it.dimension().name()))
    }
}
