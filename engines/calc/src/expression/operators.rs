//! What stands between two values.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::{functions::remainder, tokens::Token};
use crate::{
    Context,
    number::LARGEST_EXACT,
    quantity::{Outcome, Quantity, Stop},
};

/// The loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Loosest,
    Or,
    Xor,
    And,
    Shift,
    Sum,
    Product,
    Prefix,
    Power,
}

#[derive(Clone, Copy)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Raise,
    /// `10% of 70`
    PartOf,
    Adjust(f64),
    Bits(Binding, fn(i128, i128) -> Option<i128>),
}

/// The outcomes that make it true.
pub fn comparison(token: &Token<'_>) -> Option<&'static [Ordering]> {
    Some(match token.text {
        "==" => &[Equal],
        "!=" | "≠" => &[Less, Greater],
        "<" => &[Less],
        ">" => &[Greater],
        "<=" | "≤" => &[Less, Equal],
        ">=" | "≥" => &[Greater, Equal],
        _ => return None,
    })
}

impl Operator {
    pub fn of(token: &Token<'_>) -> Option<Self> {
        let mut text = arrayvec::ArrayString::<8>::from(token.text).ok()?;
        text.make_ascii_lowercase();
        Some(match &*text {
            "+" | "plus" => Self::Add,
            "-" | "−" | "–" | "minus" => Self::Subtract,
            "*" | "x" | "×" | "·" | "times" => Self::Multiply,
            "/" | "÷" | "per" => Self::Divide,
            "mod" => Self::Remainder,
            "^" | "**" | "power" => Self::Raise,
            "of" | "tip" => Self::PartOf,
            "off" => Self::Adjust(-1.0),
            "on" => Self::Adjust(1.0),
            "&" => Self::Bits(Binding::And, |a, b| Some(a & b)),
            "|" => Self::Bits(Binding::Or, |a, b| Some(a | b)),
            "xor" | "⊻" => Self::Bits(Binding::Xor, |a, b| Some(a ^ b)),
            "<<" => Self::Bits(Binding::Shift, |a, by| (0..=64).contains(&by).then(|| a << by)),
            ">>" => Self::Bits(Binding::Shift, |a, by| (by >= 0).then(|| a >> by.min(64))),
            _ => return None,
        })
    }

    pub fn binding(self) -> Binding {
        match self {
            Self::Add | Self::Subtract => Binding::Sum,
            Self::Raise => Binding::Power,
            Self::Bits(binding, _) => binding,
            _ => Binding::Product,
        }
    }

    pub fn apply(self, a: &Quantity, b: &Quantity, context: &Context<'_>) -> Outcome {
        match self {
            Self::Add => a.add(b, 1.0, context),
            Self::Subtract => a.add(b, -1.0, context),
            Self::Multiply => a.multiply(b, 1, context),
            Self::Divide => a.multiply(b, -1, context),
            Self::Raise => a.raise(b.number()?, context),
            Self::Remainder => {
                let (b, a, unit) = b.beside(a, "divide", context)?;
                Ok(Quantity::new(remainder(a, b)?, unit))
            }
            // So is a half of it, but not the 2 in "2 of 3".
            Self::PartOf if a.is_percentage || a.number()?.abs() < 1.0 => a.multiply(b, 1, context),
            Self::Adjust(sign) if a.is_percentage => b.add(a, sign, context),
            Self::PartOf | Self::Adjust(_) => Err(Stop::Silent),
            Self::Bits(binding, combine) => {
                let bits =
                    combine(a.integer()?.into(), b.integer()?.into()).ok_or(Stop::Silent)? as f64;
                (binding == Binding::Shift || bits.abs() <= LARGEST_EXACT)
                    .then(|| bits.into())
                    .ok_or(Stop::Silent)
            }
        }
    }
}
