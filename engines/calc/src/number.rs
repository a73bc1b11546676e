//! Writing numbers, and telling the noise of binary fractions from their value.

use std::fmt::Write;

use arrayvec::ArrayString;

/// Every integer up to this has a float of its own.
pub const LARGEST_EXACT: f64 = 9_007_199_254_740_992.0;
const SIGNIFICANT_DIGITS: usize = 10;
const SMALLEST_WITHOUT_EXPONENT: f64 = 1e-7;
const NOISE: f64 = 4.0 * f64::EPSILON;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberFormat {
    pub decimal: char,
    pub group: char,
    /// The digits in each group but the last, which has three. In India there are two.
    pub group_size: usize,
}

impl Default for NumberFormat {
    fn default() -> Self {
        Self { decimal: '.', group: ',', group_size: 3 }
    }
}

/// The integer that it was meant to be, as `4.35 * 100` is; or else itself.
pub fn denoised(value: f64) -> f64 {
    let near = value.round();
    if (value - near).abs() <= NOISE * value.abs() && value.abs() < 1e14 { near } else { value }
}

pub fn exact_integer(value: f64) -> Option<i64> {
    let value = denoised(value);
    (value.fract() == 0.0 && value.abs() <= LARGEST_EXACT).then_some(value as i64)
}

/// Halves go away from zero, also those that are a hair short in binary.
pub fn rounded(value: f64) -> f64 {
    (denoised(2.0 * value) / 2.0).round()
}

/// One more than the largest exact one rounds back to that, and must not pass for it.
pub fn from_integer(integer: u128) -> f64 {
    (integer + u128::from(integer == (1 << 53) + 1)) as f64
}

pub fn product(a: f64, b: f64) -> f64 {
    let product = a * b;
    let is_rounded = product.abs() == LARGEST_EXACT && a.mul_add(b, -product) != 0.0;
    if is_rounded { product + 2.0 * product.signum() } else { product }
}

/// What is left when fractions cancel, as in `0.1 + 0.2 - 0.3`, is zero.
pub fn sum(a: f64, b: f64) -> f64 {
    let sum = a + b;
    if sum.abs() <= NOISE * a.abs()
        && exact_integer(a).is_none_or(|_| a.fract() != 0.0 || b.fract() != 0.0)
    {
        return 0.0;
    }
    // One more rounds back to this, and must not pass for exact.
    if sum.abs() == LARGEST_EXACT && (sum - a != b || sum - b != a) {
        sum + 2.0 * sum.signum()
    } else {
        sum
    }
}

impl NumberFormat {
    /// As it is shown, and as it is copied.
    pub(crate) fn write(self, value: f64) -> [String; 2] {
        let size = value.abs();
        if let Some(integer) =
            Some(value as i64).filter(|it| *it as f64 == value && size <= LARGEST_EXACT)
        {
            return self.localise(format_args!("{integer}"), false);
        }
        if !(SMALLEST_WITHOUT_EXPONENT..LARGEST_EXACT).contains(&size) {
            return self.write_with_exponent(value);
        }
        self.localise(format_args!("{value:.*}", decimals_for(size, SIGNIFICANT_DIGITS)), true)
    }

    pub(crate) fn write_with_exponent(self, value: f64) -> [String; 2] {
        let text = format!("{value:.*e}", SIGNIFICANT_DIGITS - 1);
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        self.localise(format_args!("{digits}"), true).map(|it| format!("{it}e{exponent}"))
    }

    pub(crate) fn write_money(self, value: f64, is_coin: bool) -> Option<[String; 2]> {
        let size = value.abs();
        if size > 0.0 && size < if is_coin { 10.0 } else { 0.01 } {
            let write = || self.localise(format_args!("{value:.*}", decimals_for(size, 4)), true);
            return (size > 1e-20).then(write);
        }
        let cents = rounded(value * 100.0) / 100.0 + 0.0;
        (size <= LARGEST_EXACT).then(|| self.localise(format_args!("{cents:.2}"), false))
    }

    fn localise(self, number: std::fmt::Arguments<'_>, trims_zeros: bool) -> [String; 2] {
        let mut text = ArrayString::<48>::new();
        let _callers_keep_it_short = text.write_fmt(number);
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let fraction = if trims_zeros { fraction.trim_end_matches('0') } else { fraction };
        [true, false].map(|is_grouped| {
            // There is room for a unit too.
            let mut written = String::with_capacity(2 * text.len() + 8);
            for (at, character) in whole.char_indices() {
                written.push(character);
                let left = whole.len() - 1 - at;
                if is_grouped
                    && character != '-'
                    && left >= 3
                    && (left - 3) % self.group_size.max(1) == 0
                {
                    written.push(self.group);
                }
            }
            if !fraction.is_empty() {
                written.push(self.decimal);
                written.push_str(fraction);
            }
            written
        })
    }
}

fn decimals_for(size: f64, significant: usize) -> usize {
    (significant as i32 - 1 - size.log10().floor() as i32).max(0) as usize
}
