//! Constants and functions.

use std::{cmp::Ordering, f64::consts};

use crate::{
    Context,
    number::{self, LARGEST_EXACT, denoised, rounded},
    quantity::{Outcome, Quantity, Stop},
    units::{Dimension, Unit},
};

#[derive(Clone, Copy)]
pub enum Function {
    OfNumber(fn(f64) -> f64),
    /// Its result has the unit of its argument.
    OfAmount(fn(f64) -> f64),
    /// Of the sine and the cosine.
    OfAngle(fn(f64, f64) -> f64),
    OfQuantity(fn(&Quantity) -> Outcome),
    Power(f64),
    Several(fn(&[Quantity], &Context<'_>) -> Outcome),
}

pub fn constant(name: &str) -> Option<f64> {
    const ALL: [(&str, f64); 7] = [
        ("pi", consts::PI),
        ("π", consts::PI),
        ("tau", consts::TAU),
        ("τ", consts::TAU),
        ("e", consts::E),
        ("phi", consts::GOLDEN_RATIO),
        ("φ", consts::GOLDEN_RATIO),
    ];
    ALL.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1)
}

pub fn takes_several(name: &str) -> bool {
    matches!(Function::named(name), Some(Function::Several(_)))
}

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        let mut name = arrayvec::ArrayString::<10>::from(name).ok()?;
        name.make_ascii_lowercase();
        let name = name.strip_prefix("arc").map_or((false, &*name), |rest| (true, rest));
        Some(match name {
            (false, "sqrt" | "√") => Self::Power(0.5),
            (false, "cbrt" | "∛") => Self::Power(1.0 / 3.0),
            (false, "exp") => Self::OfNumber(f64::exp),
            (false, "ln") => Self::OfNumber(f64::ln),
            (false, "log2") => Self::OfNumber(f64::log2),
            (false, "log10") => Self::OfNumber(f64::log10),
            (false, "sign") => Self::OfNumber(|it| if it == 0.0 { 0.0 } else { it.signum() }),
            (false, "abs") => Self::OfAmount(f64::abs),
            (false, "floor") => Self::OfAmount(|it| denoised(it).floor()),
            (false, "ceil") => Self::OfAmount(|it| denoised(it).ceil()),
            (false, "trunc") => Self::OfAmount(|it| denoised(it).trunc()),
            (false, "sin") => Self::OfAngle(|sin, _| sin),
            (false, "cos") => Self::OfAngle(|_, cos| cos),
            (false, "tan") => Self::OfAngle(|sin, cos| sin / cos),
            (false, "cot") => Self::OfAngle(|sin, cos| cos / sin),
            (false, "sec") => Self::OfAngle(|_, cos| cos.recip()),
            (false, "csc") => Self::OfAngle(|sin, _| sin.recip()),
            (false, "sinh") => Self::OfNumber(f64::sinh),
            (false, "cosh") => Self::OfNumber(f64::cosh),
            (false, "tanh") => Self::OfNumber(f64::tanh),
            (false, "asin") | (true, "sin") => Self::OfNumber(f64::asin),
            (false, "acos") | (true, "cos") => Self::OfNumber(f64::acos),
            (false, "atan") | (true, "tan") => Self::OfNumber(f64::atan),
            (false, "acot") | (true, "cot") => Self::OfNumber(|it| it.recip().atan()),
            (false, "asec") | (true, "sec") => Self::OfNumber(|it| it.recip().acos()),
            (false, "acsc") | (true, "csc") => Self::OfNumber(|it| it.recip().asin()),
            (false, "asinh") | (true, "sinh") => Self::OfNumber(f64::asinh),
            (false, "acosh") | (true, "cosh") => Self::OfNumber(f64::acosh),
            (false, "atanh") | (true, "tanh") => Self::OfNumber(f64::atanh),
            (false, "log") => Self::Several(log),
            (false, "root") => Self::Several(root),
            (false, "pow") => Self::Several(|all, context| {
                pair(all).and_then(|[a, b]| a.raise(b.number()?, context))
            }),
            (false, "atan2") => Self::Several(|all, _| {
                pair(all).and_then(|[y, x]| Ok(y.number()?.atan2(x.number()?).into()))
            }),
            (false, "round") => Self::Several(round),
            (false, "min") => Self::Several(|all, context| extreme(all, Ordering::Less, context)),
            (false, "max") => {
                Self::Several(|all, context| extreme(all, Ordering::Greater, context))
            }
            (false, "sum") => Self::Several(|all, context| {
                fold(all, context, |it| it.iter().fold(0.0, |a, b| number::sum(a, *b)))
            }),
            (false, "avg" | "average" | "mean") => Self::Several(|all, context| {
                fold(all, context, |it| it.iter().sum::<f64>() / it.len() as f64)
            }),
            (false, "median") => Self::Several(|all, context| fold(all, context, median)),
            (false, "fact" | "factorial") => Self::OfQuantity(factorial),
            (false, "choose" | "ncr") => Self::Several(choose),
            (false, "hypot") => Self::Several(|all, context| {
                fold(all, context, |it| it.iter().fold(0.0, |a: f64, b| a.hypot(*b)))
            }),
            (false, "gcd") => Self::Several(|all, _| of_integers(all, |a, b| Some(gcd(a, b)))),
            (false, "lcm") => Self::Several(|all, _| {
                of_integers(all, |a, b| (a / gcd(a, b).max(1)).checked_mul(b))
            }),
            _ => return None,
        })
    }

    pub fn apply(self, arguments: &[Quantity], context: &Context<'_>) -> Outcome {
        match (self, arguments) {
            (Self::Several(function), _) => function(arguments, context),
            (Self::OfNumber(function), [only]) => Ok(function(only.number()?).into()),
            (Self::OfAmount(function), [only]) => {
                Ok(Quantity::new(function(only.amount), only.unit.clone()))
            }
            (Self::OfQuantity(function), [only]) => function(only),
            (Self::Power(exponent), [only]) => only.raise(exponent, context),
            (Self::OfAngle(function), [only]) => {
                let is_angle = only.unit.dimension() == Dimension::ANGLE;
                let angle = if is_angle {
                    only.amount * only.unit.ratio_to(&Unit::default(), context)?
                } else {
                    only.number()?
                };
                // Pi is not quite pi, so its sine is not quite zero. Far out, no digit is left at all.
                let noise = 4.0 * f64::EPSILON * angle.abs();
                let [sin, cos] =
                    [angle.sin(), angle.cos()].map(|it| if it.abs() < noise { 0.0 } else { it });
                (noise < 1e-6).then(|| function(sin, cos).into()).ok_or(Stop::Silent)
            }
            _ => Err(Stop::Silent),
        }
    }
}

fn pair(all: &[Quantity]) -> Outcome<&[Quantity; 2]> {
    all.try_into().map_err(|_| Stop::Silent)
}

fn log(all: &[Quantity], _: &Context<'_>) -> Outcome {
    match all {
        [only] => Ok(only.number()?.log10().into()),
        [value, base] if base.amount > 0.0 => Ok(value.number()?.log(base.number()?).into()),
        _ => Err(Stop::Silent),
    }
}

fn root(all: &[Quantity], context: &Context<'_>) -> Outcome {
    let [value, degree] = pair(all)?;
    value.raise(
        Some(degree.number()?.recip()).filter(|it| it.is_finite()).ok_or(Stop::Silent)?,
        context,
    )
}

fn round(all: &[Quantity], _: &Context<'_>) -> Outcome {
    let (value, digits) = match all {
        [value] => (value, 0),
        [value, digits] => (value, digits.integer()?.clamp(-30, 30) as i32),
        _ => return Err(Stop::Silent),
    };
    let step = 10f64.powi(digits.abs());
    let amount = if digits < 0 {
        rounded(value.amount / step) * step
    } else {
        rounded(value.amount * step) / step
    };
    Ok(Quantity::new(amount, value.unit.clone()))
}

/// Of their amounts in the first unit among them.
fn fold(all: &[Quantity], context: &Context<'_>, of: impl Fn(&[f64]) -> f64) -> Outcome {
    let leader = all.iter().find(|it| !it.unit.is_none()).or(all.first()).ok_or(Stop::Silent)?;
    let amounts = all.iter().map(|it| Ok(it.beside(leader, "mix", context)?.0));
    Ok(Quantity::new(of(&amounts.collect::<Outcome<Vec<_>>>()?), leader.unit.clone()))
}

fn extreme(all: &[Quantity], wanted: Ordering, context: &Context<'_>) -> Outcome {
    let pick = |best: f64, next: f64| if next.total_cmp(&best) == wanted { next } else { best };
    fold(all, context, |amounts| amounts.iter().copied().reduce(pick).unwrap_or(f64::NAN))
}

fn median(amounts: &[f64]) -> f64 {
    let mut sorted = amounts.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2].midpoint(sorted[(sorted.len() - 1) / 2])
}

fn choose(all: &[Quantity], _: &Context<'_>) -> Outcome {
    let [from, count] = pair(all)?;
    let (from, count) = (i128::from(from.integer()?), i128::from(count.integer()?));
    let count = Some(count.min(from - count)).filter(|it| *it >= 0).ok_or(Stop::Silent)?;
    // Each step at least doubles it, so an overflow soon ends a long one.
    let ways =
        (1..=count).try_fold(1i128, |ways, nth| Some(ways.checked_mul(from - count + nth)? / nth));
    Ok((ways.ok_or(Stop::Silent)? as f64).into())
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn of_integers(all: &[Quantity], combine: fn(u64, u64) -> Option<u64>) -> Outcome {
    let mut integers = all.iter().map(|it| it.integer().map(i64::unsigned_abs));
    let first = integers.next().ok_or(Stop::Silent)??;
    Ok((integers.try_fold(first, |a, b| combine(a, b?).ok_or(Stop::Silent))? as f64).into())
}

pub fn factorial(of: &Quantity) -> Outcome {
    match of.integer()? {
        count @ 0..=170 => Ok((1..=count).map(|it| it as f64).product::<f64>().into()),
        _ => Err(Stop::Silent),
    }
}

/// It has the dividend's sign.
pub fn remainder(a: f64, b: f64) -> Outcome<f64> {
    let whole_times = denoised(a / b).trunc();
    match a.abs() <= LARGEST_EXACT {
        true if a.fract() == 0.0 && b.fract() == 0.0 => Ok(a % b),
        true => Ok(number::sum(a, -whole_times * b)),
        false => Err(Stop::Silent),
    }
}
