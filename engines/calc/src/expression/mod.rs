//! A query about amounts: which phrase it is, and how its answer is put.

mod amounts;
mod functions;
mod lone;
mod measures;
mod notations;
mod operators;
mod reader;
mod tokens;

use self::{
    functions::gcd,
    measures::INTO,
    operators::{Binding, Operator, comparison},
    reader::Reader,
    tokens::{Kind, Token},
};
use crate::{
    Answer, Card, Context,
    number::{exact_integer, rounded},
    quantity::Quantity,
    time::timespan,
    units::{Dimension, Unit},
};

pub fn evaluate(query: &str, context: &Context<'_>) -> Option<Card> {
    let mut tokens = tokens::of(query, context.numbers)?;
    // The last whole answer stays while the next operand is on its way.
    let is_open = |it: &mut Token<'_>| {
        Operator::of(it).is_some() || comparison(it).is_some() || it.is("=") || it.is("?")
    };
    tokens.pop_if(is_open);
    let mut reader = Reader {
        context,
        query,
        tokens,
        at: 0,
        mistake: None,
        has_worked: false,
        lacks_amount: false,
        source: None,
    };
    let _asked_politely =
        reader.take(&["what", "is"]) || reader.take(&["convert"]) || reader.take(&["="]);
    reader.tokens.drain(..std::mem::take(&mut reader.at));
    let answer = reader.phrase().filter(|_| reader.is_done())?;
    // With no number and no `to`, two words that happen to be units are no calculation.
    let is_sure = !reader.lacks_amount
        || reader.source.is_some() && (reader.mistake.is_none() || reader.is_about_money());
    let (input, input_badge) = (tidied(&reader.tokens), reader.source.unwrap_or("Expression"));
    is_sure.then(|| Card { input, input_badge, answer: reader.mistake.map_or(Ok(answer), Err) })
}

fn radix_named(token: &Token<'_>) -> Option<u32> {
    const NAMES: [(&str, u32); 8] = [
        ("hex", 16),
        ("hexadecimal", 16),
        ("binary", 2),
        ("bin", 2),
        ("octal", 8),
        ("oct", 8),
        ("decimal", 10),
        ("dec", 10),
    ];
    NAMES.iter().find(|it| token.is(it.0)).map(|it| it.1)
}

/// Of a number, so that the `in` before it is no inch.
fn names_a_form(token: &Token<'_>) -> bool {
    radix_named(token).is_some()
        || ["fraction", "roman", "sci", "scientific", "%", "percent"].iter().any(|it| token.is(it))
}

fn tidied(tokens: &[Token<'_>]) -> String {
    let mut text = String::with_capacity(tokens.last().map_or(0, Token::end) + 2 * tokens.len());
    let mut before: Option<&Token<'_>> = None;
    for token in tokens {
        let is_spaced = |before: &Token<'_>| {
            let is_unit = matches!(before.kind, Kind::Number(_))
                && token.kind == Kind::Word
                && !token.is("k")
                && functions::constant(token.text).is_none();
            token.is_infix
                || before.is_infix
                || is_unit
                || !token.is_attached && !before.is("(") && !token.is(")")
        };
        text.extend(before.filter(|it| is_spaced(it)).and(Some(' ')));
        text.push_str(match token.text {
            "*" | "x" | "X" if token.is_infix => "×",
            "/" if token.is_infix => "÷",
            "-" if token.is_infix => "−",
            "->" => "→",
            other => other,
        });
        before = Some(token);
    }
    text
}

impl Reader<'_> {
    fn phrase(&mut self) -> Option<Answer> {
        if self.take(&["ratio", "of"]) {
            return self.ratio();
        }
        if self.peek(0)?.is("round") && self.tokens.iter().any(|it| it.is("nearest")) {
            return self.rounding();
        }
        let value = self.converted()?;
        let Some(next) = self.peek(0) else {
            return if self.has_worked { self.put(&value) } else { self.counterpart(&value) };
        };
        if let Some(outcomes) = comparison(&next) {
            self.tokens[self.at].is_infix = true;
            self.at += 1;
            let other = self.converted()?;
            let order = value
                .compare(&other, self.context)
                .map(|it| f64::from(outcomes.contains(&it)).into());
            return Some(Answer::plain(
                (self.settle(order)?.amount == 1.0).to_string(),
                Answer::RESULT,
            ));
        }
        if self.take(&["as", "%", "of"])
            || self.take(&["is", "what", "%", "of"])
            || self.take(&["is", "what", "percent", "of"])
            || self.take(&["out", "of"])
        {
            let whole = self.converted()?;
            let share = value
                .beside(&whole, "compare", self.context)
                .map(|(part, whole, _)| (part / whole).into());
            return self.settle(share).and_then(|share| self.percentage(share.amount));
        }
        if self.take(&["is"]) {
            let share = self
                .expression(Binding::Product)
                .filter(|it| it.is_percentage && self.take(&["of", "what"]))?;
            return self
                .settle(value.multiply(&share, -1, self.context))
                .and_then(|whole| self.put(&whole));
        }
        self.take_any(&INTO).then(|| self.in_other_form(&value))?
    }

    fn in_other_form(&mut self, value: &Quantity) -> Option<Answer> {
        if self.take_any(&["timespan", "duration"]) {
            self.source = value.unit.name();
            let is_time = value.unit.dimension() == Dimension::TIME;
            let seconds =
                is_time.then(|| value.unit.ratio_to(&Unit::default(), self.context))?.ok()?
                    * value.amount;
            return timespan(seconds, self.context.numbers);
        }
        if self.take_any(&["%", "percent"]) {
            return self.percentage(value.number().ok()?);
        }
        if self.take(&["fraction"]) {
            return notations::fraction(value.number().ok()?);
        }
        if self.take(&["roman", "numerals"]) || self.take(&["roman"]) {
            return notations::roman(value.number().ok()?);
        }
        if self.take(&["scientific", "notation"]) || self.take_any(&["scientific", "sci"]) {
            return Some(notations::scientific(value.number().ok()?, self.context.numbers));
        }
        if self.take(&["ftin"]) {
            self.source = Some(value.unit.name().filter(|_| !value.unit.is_none())?);
            return self.in_feet_and_inches(value);
        }
        if self.take_any(&["decimal", "dec"]) {
            return Some(Answer { badge: "Decimal", ..self.put(&value.number().ok()?.into())? });
        }
        let (radix, integer) = (radix_named(&self.peek(0)?)?, value.integer().ok()?);
        let (sign, size) = (if integer < 0 { "-" } else { "" }, integer.unsigned_abs());
        self.at += 1;
        Some(match radix {
            16 => Answer::plain(format!("{sign}0x{size:X}"), "Hexadecimal"),
            8 => Answer::plain(format!("{sign}0o{size:o}"), "Octal"),
            _ => Answer::plain(format!("{sign}0b{size:b}"), "Binary"),
        })
    }

    fn ratio(&mut self) -> Option<Answer> {
        let first =
            self.expression(Binding::Loosest).filter(|_| self.take_any(&["to", ":", "and"]))?;
        let (a, b, _) =
            first.beside(&self.expression(Binding::Loosest)?, "compare", self.context).ok()?;
        let whole = |digits| {
            Some([exact_integer(a * 10f64.powi(digits))?, exact_integer(b * 10f64.powi(digits))?])
        };
        let [a, b] =
            (0..7).find_map(whole).filter(|[a, b]| *a > 0 && *b > 0)?.map(i64::unsigned_abs);
        Some(Answer::plain(format!("{} : {}", a / gcd(a, b), b / gcd(a, b)), "Ratio"))
    }

    fn rounding(&mut self) -> Option<Answer> {
        self.at += 1;
        let value = self
            .expression(Binding::Loosest)
            .filter(|_| self.take(&["to", "nearest"]) || self.take(&["to", "the", "nearest"]))?;
        let step = self.expression(Binding::Loosest)?;
        let nearest = step
            .beside(&value, "compare", self.context)
            .map(|(step, amount, unit)| Quantity::new(rounded(amount / step) * step, unit));
        self.settle(nearest).and_then(|nearest| self.put(&nearest))
    }

    fn percentage(&self, share: f64) -> Option<Answer> {
        let [shown, copied] = self
            .context
            .numbers
            .write(Some(share * 100.0).filter(|it| it.is_finite())?)
            .map(|it| it + "%");
        Some(Answer { shown, copied, badge: "Percentage" })
    }

    fn put(&self, Quantity { amount, unit, .. }: &Quantity) -> Option<Answer> {
        let numbers = self.context.numbers;
        let mut written = if unit.has_money() {
            numbers.write_money(*amount, unit.factors().any(|it| it.0.is_coin()))?
        } else {
            numbers.write(*amount)
        };
        for text in written.iter_mut().filter(|_| !unit.is_none()) {
            text.push(' ');
            unit.write_symbol(text);
        }
        let [shown, copied] = written;
        Some(Answer { shown, copied, badge: unit.name().unwrap_or(Answer::RESULT) })
    }

    /// Every unit in it is a currency.
    fn is_about_money(&self) -> bool {
        let mut units = self
            .tokens
            .iter()
            .filter(|it| !it.is("in"))
            .filter_map(|it| crate::units::named(it.text));
        units.all(|it| it.dimension == Dimension::MONEY)
    }
}
