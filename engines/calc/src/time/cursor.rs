//! A place in a query about time. Its numbers are too unlike those of arithmetic to share tokens.

use crate::NumberFormat;

/// What is left to read, in lower case. Each function moves on only if it finds what it looks for.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    pub fn is_done(self) -> bool {
        self.0.trim_start().is_empty()
    }

    /// Goes back to where it was if `read` gives nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// The next word, if `meaning` has one for it.
    pub fn word<T>(&mut self, meaning: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let text = self.0.trim_start();
        let (word, rest) =
            text.split_at(text.find(|it: char| !it.is_alphabetic()).unwrap_or(text.len()));
        Some(word).filter(|it| !it.is_empty()).and_then(meaning).inspect(|_| self.0 = rest)
    }

    pub fn take(&mut self, words: &[&str]) -> bool {
        self.word(|word| words.contains(&word).then_some(())).is_some()
    }

    /// After any spaces.
    pub fn sign(&mut self, sign: &str) -> bool {
        self.0.trim_start().strip_prefix(sign).inspect(|rest| self.0 = rest).is_some()
    }

    /// With no space before it.
    pub fn attached(&mut self, sign: char) -> Option<()> {
        self.0.strip_prefix(sign).map(|rest| self.0 = rest)
    }

    /// Right here, of so many digits.
    pub fn digits(&mut self, lengths: std::ops::RangeInclusive<usize>) -> Option<i64> {
        let (digits, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        lengths.contains(&digits.len()).then(|| digits.parse().ok())?.inspect(|_| self.0 = rest)
    }

    pub fn integer(&mut self, lengths: std::ops::RangeInclusive<usize>) -> Option<i64> {
        self.attempt(|it| {
            it.0 = it.0.trim_start();
            it.digits(lengths)
        })
    }

    pub fn amount(&mut self, format: NumberFormat) -> Option<f64> {
        let mut whole = self.integer(1..=12)? as f64;
        while let Some(group) =
            self.attempt(|it| it.attached(format.group).and_then(|()| it.digits(3..=3)))
        {
            whole = 1000.0 * whole + group as f64;
        }
        Some(whole + self.fraction(format.decimal).unwrap_or(0.0))
    }

    /// With its sign, for which a point will do.
    pub fn fraction(&mut self, decimal: char) -> Option<f64> {
        self.attempt(|it| {
            let before = it.attached(decimal).or_else(|| it.attached('.')).and(Some(it.0.len()))?;
            Some(it.digits(1..=9)? as f64 / 10f64.powi((before - it.0.len()) as i32))
        })
    }
}
