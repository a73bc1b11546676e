//! Cuts a query into numbers, words and signs.

use super::functions::takes_several;
use crate::{NumberFormat, number::from_integer};

/// The longer come first.
const SIGNS: [&str; 8] = ["**", "<<", ">>", "==", "!=", "<=", ">=", "->"];
const WORDS_WITH_DIGITS: [&str; 4] = ["log10", "log2", "atan2", "l/100km"];
const FRACTIONS: [(char, f64); 6] =
    [('½', 0.5), ('⅓', 1.0 / 3.0), ('⅔', 2.0 / 3.0), ('¼', 0.25), ('¾', 0.75), ('⅛', 0.125)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Number(f64),
    /// Written with `0x`, `0b` or `0o`.
    Radix(f64),
    Word,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its first byte in the query.
    pub start: usize,
    /// No space comes before it.
    pub is_attached: bool,
    /// It has been read as an operator between two values.
    pub is_infix: bool,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub fn of(query: &str, format: NumberFormat) -> Option<Vec<Token<'_>>> {
    let (mut tokens, mut start) = (Vec::<Token<'_>>::with_capacity(12), 0);
    // For each open bracket, whether a comma in it parts arguments, as in `max(1,500)`.
    let mut lists = 0u128;
    loop {
        let rest = query[start..].trim_start();
        let Some(first) = rest.chars().next() else { return Some(tokens) };
        let is_attached = start > 0 && rest.len() == query.len() - start;
        start = query.len() - rest.len();
        let follows_value =
            is_attached && tokens.last().is_some_and(|it| it.kind != Kind::Sign || it.is(")"));
        let starts_fraction = (first == '.' || first == format.decimal)
            && !follows_value
            && rest[first.len_utf8()..].starts_with(|it: char| it.is_ascii_digit());
        let (kind, length) = if first.is_ascii_digit() || starts_fraction {
            let follows_sign =
                is_attached && tokens.last().is_some_and(|it| ["$", "€", "£"].contains(&it.text));
            // No argument starts with a zero and another digit.
            let may_group = lists & 1 == 0
                || format.group != ','
                || follows_sign
                || matches!(&rest.as_bytes()[digits(rest)..], [b',', b'0', b'0'..=b'9', ..]);
            radix(rest).or_else(|| decimal(rest, format, may_group))?
        } else if let Some(share) = fraction(first) {
            (Kind::Number(share), first.len_utf8())
        } else if is_of_word(first) {
            (Kind::Word, word(rest))
        } else {
            (
                Kind::Sign,
                SIGNS
                    .iter()
                    .find(|it| rest.starts_with(**it))
                    .map_or(first.len_utf8(), |it| it.len()),
            )
        };
        let text = match first {
            '[' => "(",
            ']' => ")",
            _ => &rest[..length],
        };
        match text {
            "(" => {
                let inside = rest.split(')').next().unwrap_or_default();
                let name = tokens.last().filter(|it| takes_several(it.text) && !it.is("round"));
                lists = lists << 1
                    | u128::from(name.is_some() && !inside.contains(", ") && !inside.contains(';'));
            }
            ")" => lists >>= 1,
            _ => {}
        }
        tokens.push(Token { kind, text, start, is_attached, is_infix: false });
        start += length;
    }
}

fn fraction(character: char) -> Option<f64> {
    FRACTIONS.iter().find(|it| it.0 == character).map(|it| it.1)
}

fn is_of_word(character: char) -> bool {
    character.is_alphabetic() || character == '°'
}

fn word(text: &str) -> usize {
    let length = text.find(|it| !is_of_word(it)).unwrap_or(text.len());
    let starts_with =
        |name: &&str| text.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
    let is_whole = |name: &&str| !text[name.len()..].starts_with(|it: char| it.is_ascii_digit());
    match WORDS_WITH_DIGITS.into_iter().filter(starts_with).find(is_whole) {
        Some(name) => name.len(),
        // As in `US$`.
        None => {
            length
                + usize::from(
                    length <= 2 && text[length..].starts_with('$') && !text.starts_with(['x', 'X']),
                )
        }
    }
}

fn radix(text: &str) -> Option<(Kind, usize)> {
    let radix = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => return None,
    };
    let digits = text[2..].split(|it: char| !it.is_digit(radix)).next()?;
    Some((Kind::Radix(from_integer(u128::from_str_radix(digits, radix).ok()?)), 2 + digits.len()))
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn decimal(text: &str, format: NumberFormat, may_group: bool) -> Option<(Kind, usize)> {
    let mut plain = arrayvec::ArrayString::<256>::new();
    let mut rest = &text[digits(text)..];
    plain.try_push_str(&text[..digits(text)]).ok()?;
    let is_group = |it: char| {
        it == format.group
            || it == '_'
            || format.group.is_whitespace() && it.is_whitespace()
            || format.group == '’' && it == '\''
    };
    let has_groups = may_group && (1..=3).contains(&plain.len()) && !plain.starts_with('0');
    while let Some(after) = rest.strip_prefix(is_group).filter(|_| has_groups) {
        let (group, next) = after.split_at(digits(after));
        if group.len() != 3 && !(group.len() == format.group_size && next.starts_with(is_group)) {
            break;
        }
        plain.try_push_str(group).ok()?;
        rest = next;
    }
    // A point that cannot be a group's is a decimal one in any locale.
    if let Some(after) = rest.strip_prefix([format.decimal, '.']).filter(|it| digits(it) > 0) {
        plain.try_push('.').ok()?;
        plain.try_push_str(&after[..digits(after)]).ok()?;
        rest = &after[digits(after)..];
    }
    if let Some(after) = rest.strip_prefix(['e', 'E']) {
        let unsigned = after.strip_prefix(['+', '-']).unwrap_or(after);
        let length =
            if digits(unsigned) > 0 { rest.len() - unsigned.len() + digits(unsigned) } else { 0 };
        plain.try_push_str(&rest[..length]).ok()?;
        rest = &rest[length..];
    }
    // As in `1½`.
    rest = rest
        .strip_prefix(' ')
        .filter(|it| it.starts_with(|it| fraction(it).is_some()))
        .unwrap_or(rest);
    let (share, length) =
        rest.chars().next().and_then(|it| Some((fraction(it)?, it.len_utf8()))).unwrap_or_default();
    let number = plain.parse().map_or(plain.parse().ok(), |it| Some(from_integer(it)))?;
    Some((Kind::Number(number + share), text.len() - rest.len() + length))
}
