//! Other ways to write a number.

use crate::{Answer, NumberFormat, number::exact_integer};

const LARGEST_DENOMINATOR: i64 = 10_000;

const NUMERALS: [(i64, &str); 13] = [
    (1000, "M"),
    (900, "CM"),
    (500, "D"),
    (400, "CD"),
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
];

/// Only one that it equals to the last digit shown.
pub fn fraction(value: f64) -> Option<Answer> {
    let numerator = |denominator: i64| {
        let scaled = value * denominator as f64;
        exact_integer(scaled.round()).filter(|it| {
            (scaled - *it as f64).abs() <= 5e-10 * scaled.abs().min(denominator as f64)
        })
    };
    let (above, below) = (1..=LARGEST_DENOMINATOR).find_map(|it| Some((numerator(it)?, it)))?;
    Some(Answer::plain(
        if below == 1 { above.to_string() } else { format!("{above}/{below}") },
        "Fraction",
    ))
}

pub fn roman(value: f64) -> Option<Answer> {
    let mut left = exact_integer(value).filter(|it| (1..4000).contains(it))?;
    let numerals = NUMERALS.map(|(worth, numeral)| {
        let times = left / worth;
        left %= worth;
        numeral.repeat(times as usize)
    });
    Some(Answer::plain(numerals.concat(), "Roman Numerals"))
}

pub fn scientific(value: f64, numbers: NumberFormat) -> Answer {
    let [shown, copied] = numbers.write_with_exponent(value);
    Answer { shown, copied, badge: "Scientific Notation" }
}
