//! A quantity that is typed by itself is converted to what most people would want it in.

use super::reader::Reader;
use crate::{
    Answer,
    quantity::Quantity,
    units::{Dimension, Unit},
};

/// Each way.
const COUNTERPARTS: &[(&str, &str)] = &[
    ("cm", "in"),
    ("km", "mi"),
    ("g", "oz"),
    ("kg", "lb"),
    ("°C", "°F"),
    ("km/h", "mph"),
    ("px", "rem"),
    ("L", "gal"),
    ("mL", "fl oz"),
    ("m²", "ft²"),
    ("ha", "acre"),
    ("deg", "rad"),
    ("bar", "psi"),
    ("kcal", "kJ"),
    ("hp", "kW"),
    ("mpg", "L/100km"),
];
const ONE_WAY: &[(&str, &str)] = &[
    ("ft", "m"),
    ("mm", "in"),
    ("yd", "m"),
    ("st", "kg"),
    ("hr", "min"),
    ("m³", "L"),
    ("mA", "A"),
    ("em", "px"),
    ("K", "°C"),
    ("knot", "km/h"),
    ("m/s", "km/h"),
    ("cup", "mL"),
    ("tbsp", "mL"),
    ("tsp", "mL"),
    ("pint", "mL"),
];

impl Reader<'_> {
    pub fn counterpart(&mut self, value: &Quantity) -> Option<Answer> {
        let (dimension, mut symbol) = (value.unit.dimension(), String::new());
        // `70f` may be the start of anything.
        let is_one_letter = self.tokens.last()?.text.len() == 1;
        if value.unit.is_none()
            || self.lacks_amount
            || dimension == Dimension::TEMPERATURE && is_one_letter
        {
            return None;
        }
        // An ordinal, and a mobile network.
        let last = self.tokens.last().filter(|it| it.is_attached).map(|it| it.text);
        if last == Some("st") && value.amount % 10.0 == 1.0 && value.amount != 11.0
            || last == Some("G")
        {
            return None;
        }
        value.unit.write_symbol(&mut symbol);
        self.source = value.unit.name();
        let both_ways = COUNTERPARTS.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let listed = both_ways.chain(ONE_WAY.iter().copied()).find(|it| it.0 == symbol);
        let other = match (dimension, listed, &*symbol) {
            (_, _, "m") => return self.in_feet_and_inches(value),
            (_, Some((_, other)), _) => other,
            (Dimension::PRESSURE, ..) => "psi",
            (Dimension::MONEY, _, own) if own != self.context.currency => self.context.currency,
            (Dimension::MONEY, _, "USD") => "EUR",
            (Dimension::MONEY, ..) => "USD",
            _ => return None,
        };
        self.settle(value.convert(&Unit::written(other)?, self.context))
            .and_then(|it| self.put(&it))
    }

    pub fn in_feet_and_inches(&mut self, value: &Quantity) -> Option<Answer> {
        let inches = self.settle(value.convert(&Unit::written("in")?, self.context))?;
        let hundredths = (inches.amount.abs() * 100.0).round();
        if hundredths < 1200.0 {
            return self.put(&inches);
        }
        let feet = self.put(&Quantity::new(
            (hundredths / 1200.0).floor() * inches.amount.signum(),
            Unit::written("ft")?,
        ))?;
        let rest = self.put(&Quantity::new(hundredths % 1200.0 / 100.0, inches.unit))?.shown;
        let with_rest =
            |feet: String| if hundredths % 1200.0 == 0.0 { feet } else { format!("{feet} {rest}") };
        Some(Answer {
            shown: with_rest(feet.shown),
            copied: with_rest(feet.copied),
            badge: "Feet and Inches",
        })
    }
}
