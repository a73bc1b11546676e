//! Works an expression out while it reads it, by precedence climbing. `None` is silence.

use super::{
    functions::{Function, constant, factorial},
    operators::{Binding, Operator},
    tokens::{Kind, Token},
};
use crate::{
    Context,
    quantity::{Outcome, Quantity, Stop},
    units::{Dimension, Unit},
};

pub struct Reader<'a> {
    pub context: &'a Context<'a>,
    pub query: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub at: usize,
    /// The first one. It counts only if the rest can be read too, so reading goes on.
    pub mistake: Option<String>,
    /// Something has been worked out, so there is more to say than the query does.
    pub has_worked: bool,
    /// It starts with a unit, as in `ft to cm`.
    pub lacks_amount: bool,
    /// What it was taken for before it was converted.
    pub source: Option<&'static str>,
}

impl<'a> Reader<'a> {
    pub fn peek(&self, ahead: usize) -> Option<Token<'a>> {
        self.tokens.get(self.at + ahead).copied()
    }

    pub fn is_done(&self) -> bool {
        self.at == self.tokens.len()
    }

    /// Takes all these words or signs, or none.
    pub fn take(&mut self, words: &[&str]) -> bool {
        let next = self.tokens.get(self.at..self.at + words.len());
        let matches =
            next.is_some_and(|next| next.iter().zip(words).all(|(token, word)| token.is(word)));
        self.at += if matches { words.len() } else { 0 };
        matches
    }

    pub fn take_any(&mut self, words: &[&str]) -> bool {
        words.iter().any(|word| self.take(&[word]))
    }

    pub fn settle(&mut self, outcome: Outcome) -> Option<Quantity> {
        self.has_worked = true;
        match outcome {
            Ok(value) => Some(value).filter(|it| it.amount.is_finite()),
            Err(Stop::Silent) => None,
            Err(Stop::Mistake(mistake)) => {
                self.mistake.get_or_insert(mistake);
                Some(1.0.into())
            }
        }
    }

    /// An expression with its conversions. Only a sum may go on after one.
    pub fn converted(&mut self) -> Option<Quantity> {
        let mut value = self.expression(Binding::Loosest)?;
        while let Some(unit) = self.target(&value) {
            self.source = value.unit.name().filter(|_| !value.unit.is_none());
            // An inverse sine is a plain number, and so is what is typed before "to deg".
            if value.unit.is_none() {
                let is_degrees =
                    !self.has_worked && unit.atom().is_some_and(|it| it.symbol == "rad");
                value.unit = Unit::written(if is_degrees { "deg" } else { "rad" })
                    .filter(|_| unit.dimension() == Dimension::ANGLE)?;
            }
            if self.lacks_amount && value.unit == unit {
                return None;
            }
            value = self.settle(value.convert(&unit, self.context))?;
            if self
                .peek(0)
                .and_then(|it| Operator::of(&it))
                .is_some_and(|it| it.binding() == Binding::Sum)
            {
                value = self.go_on(value, Binding::Loosest)?;
            }
        }
        Some(value)
    }

    /// As far as its operators bind tighter than `outside`.
    pub fn expression(&mut self, outside: Binding) -> Option<Quantity> {
        let first = self.prefixed()?;
        self.go_on(first, outside)
    }

    fn go_on(&mut self, mut left: Quantity, outside: Binding) -> Option<Quantity> {
        while let Some(token) = self.peek(0) {
            let written = Operator::of(&token);
            let is_implied = || {
                token.is("(")
                    || constant(token.text).is_some()
                    || Function::named(token.text).is_some()
            };
            let Some(operator) = written.or_else(|| is_implied().then_some(Operator::Multiply))
            else {
                break;
            };
            let binding = operator.binding();
            if binding <= outside {
                break;
            }
            if written.is_some() {
                self.tokens[self.at].is_infix = true;
                self.at += 1;
                let _and_its_preposition = token.is("tip") && self.take_any(&["on", "of"]);
            }
            let right =
                self.expression(if binding == Binding::Power { Binding::Prefix } else { binding })?;
            left = self.settle(operator.apply(&left, &right, self.context))?;
        }
        Some(left)
    }

    fn prefixed(&mut self) -> Option<Quantity> {
        let token = self.peek(0)?;
        if token.kind != Kind::Sign || !self.take_any(&["-", "−", "+", "~"]) {
            return self.postfixed();
        }
        let value = self.expression(Binding::Prefix)?;
        match token.text {
            "~" => self.settle(value.integer().map(|bits| (!bits as f64).into())),
            "+" => Some(value),
            _ => Some(Quantity { amount: -value.amount, ..value }),
        }
    }

    fn postfixed(&mut self) -> Option<Quantity> {
        let mut value = self.primary()?;
        while let Some(token) = self.peek(0).filter(|it| it.kind == Kind::Sign || it.is("percent"))
        {
            let outcome = match token.text {
                "!" => factorial(&value),
                "²" => value.raise(2.0, self.context),
                "³" => value.raise(3.0, self.context),
                _ if token.is("%") || token.is("percent") => value
                    .number()
                    .map(|amount| Quantity { is_percentage: true, ..(amount / 100.0).into() }),
                _ => break,
            };
            self.at += 1;
            value = self.settle(outcome)?;
        }
        Some(value)
    }

    fn primary(&mut self) -> Option<Quantity> {
        let token = self.peek(0)?;
        if matches!(token.kind, Kind::Number(_) | Kind::Radix(_)) {
            return self.measure();
        }
        if self.take(&["("]) {
            let inner = self.converted()?;
            return self.take(&[")"]).then(|| self.with_unit(inner));
        }
        if let Some(value) = constant(token.text) {
            self.at += 1;
            return Some(self.with_unit(value.into()));
        }
        self.call().unwrap_or_else(|| self.starting_with_unit())
    }

    /// The outer `None` is for something that is no call.
    fn call(&mut self) -> Option<Option<Quantity>> {
        let function = if self.take(&["square", "root"]) {
            Function::Power(0.5)
        } else if self.take(&["cube", "root"]) {
            Function::Power(1.0 / 3.0)
        } else {
            let name = self.peek(0)?.text;
            // Minutes and seconds are written the same.
            let is_unit = self.peek(1).is_some_and(|it| it.is("to") || it.is("in"));
            let function = Function::named(name).filter(|_| !is_unit)?;
            self.at += 1;
            function
        };
        Some(self.called(function))
    }

    fn called(&mut self, function: Function) -> Option<Quantity> {
        let (is_log, next) = (self.tokens[self.at - 1].is("log"), self.peek(0)?);
        let is_numbered = next.is_attached && matches!(next.kind, Kind::Number(_));
        // As in `log3(9)`.
        let base = (is_log && is_numbered && self.peek(1).is_some_and(|it| it.is("(")))
            .then(|| self.amount())
            .flatten();
        let mut all = self.arguments(function)?;
        all.extend(base.map(Quantity::from));
        let outcome = self.settle(function.apply(&all, self.context))?;
        // `log2024`, `max2` and `floor 2` are names.
        let is_name = matches!(function, Function::Several(_) | Function::OfAmount(_))
            && self.at == 2
            && self.is_done()
            && (is_numbered || outcome.amount == all[0].amount);
        (!is_name).then_some(outcome)
    }

    fn arguments(&mut self, function: Function) -> Option<Vec<Quantity>> {
        let (is_phrase, mut all) = (self.take(&["of"]), Vec::new());
        if is_phrase && matches!(function, Function::Several(_)) {
            while all.is_empty() || self.take(&[",", "and"]) || self.take_any(&[",", ";", "and"]) {
                all.push(self.expression(Binding::Loosest)?);
            }
            return Some(all).filter(|all| all.len() > 1);
        }
        if !self.take(&["("]) {
            return Some(vec![self.expression(Binding::Prefix)?]);
        }
        while all.is_empty() || self.take_any(&[",", ";"]) {
            all.push(self.converted()?);
        }
        self.take(&[")"]).then_some(all)
    }
}
