//! Reads one `{name key=value | modifier}`. Whatever does not fit is no token.

use crate::{Argument, dates::Date, modifier::Modifier};

/// So that a text full of open braces takes no time.
const LONGEST: usize = 4096;
const MOST_ATTRIBUTES: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub source: Source,
    pub modifiers: Vec<Modifier>,
    pub written: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// So many copies ago.
    Clipboard(usize),
    Selection,
    Date(Date),
    Uuid,
    Argument(Argument),
    Cursor,
    Snippet(String),
}

/// Those that have not been taken yet.
pub struct Attributes(Vec<(String, String)>);

impl Attributes {
    pub fn take(&mut self, key: &str) -> Option<String> {
        let at = self.0.iter().position(|it| it.0 == key)?;
        Some(self.0.remove(at).1)
    }
}

impl Token {
    /// `text` starts with its brace.
    pub fn at_start_of(text: &str) -> Option<Self> {
        let text = &text[..text.floor_char_boundary(LONGEST)];
        let (name, mut rest) = word(&text[1..]);
        let (name, mut attributes) = (name.to_ascii_lowercase(), Attributes(Vec::new()));
        if let Some(short) = rest.strip_prefix(':').filter(|_| name == "snippet") {
            let end = short.find(['}', '|', '\n'])?;
            attributes.0.push(("name".into(), short[..end].trim().into()));
            rest = &short[end..];
        }
        while let Some((key, after)) = key_at_start_of(rest).filter(|_| !name.is_empty()) {
            // Or a text of unclosed tokens would be read to the limit from each of its braces.
            if attributes.0.len() == MOST_ATTRIBUTES {
                return None;
            }
            let (value, after) = quoted(after).or_else(|| unquoted(after))?;
            attributes.0.push((key.into(), value));
            rest = after;
        }
        let source = Source::named(&name, attributes)?;
        let mut modifiers = Vec::new();
        while let Some(after) = rest.trim_start().strip_prefix('|') {
            let (name, after) = word(after.trim_start());
            modifiers.push(Modifier::named(name)?);
            rest = after;
        }
        let length = text.len() - rest.trim_start().strip_prefix('}')?.len();
        let is_plain = matches!(source, Source::Cursor | Source::Snippet(_));
        (!is_plain || modifiers.is_empty()).then(|| Self {
            source,
            modifiers,
            written: text[..length].into(),
        })
    }
}

impl Source {
    fn named(name: &str, mut attributes: Attributes) -> Option<Self> {
        let source = match name {
            "clipboard" => {
                Self::Clipboard(attributes.take("offset").map_or(Some(0), |it| it.parse().ok())?)
            }
            "selection" | "selectedtext" => Self::Selection,
            "uuid" => Self::Uuid,
            "cursor" => Self::Cursor,
            "snippet" => Self::Snippet(attributes.take("name")?),
            "argument" | "query" => {
                let name = attributes.take("name").filter(|name| !name.trim().is_empty());
                let options = attributes.take("options").unwrap_or_default();
                let options = options.split(',').map(str::trim).filter(|it| !it.is_empty());
                Self::Argument(Argument {
                    name: name.unwrap_or_else(|| "Argument".into()),
                    default: attributes.take("default"),
                    options: options.map(String::from).collect(),
                })
            }
            _ => Self::Date(Date::named(name, &mut attributes)?),
        };
        attributes.0.is_empty().then_some(source)
    }
}

fn word(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|it: char| !it.is_ascii_alphabetic() && it != '-').unwrap_or(text.len()),
    )
}

/// Blanks and `key=`.
fn key_at_start_of(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = word(text.strip_prefix(char::is_whitespace)?.trim_start());
    Some((key, rest.trim_start().strip_prefix('=')?.trim_start())).filter(|_| !key.is_empty())
}

fn ends_value(rest: &str) -> bool {
    rest.trim_start().starts_with(['|', '}']) || key_at_start_of(rest).is_some()
}

/// Word processors pair curly quotes in every way.
fn quoted(text: &str) -> Option<(String, &str)> {
    let kinds: [&[char]; 2] = [&['"', '“', '”', '„'], &['\'', '‘', '’']];
    let quotes = kinds.into_iter().find(|quotes| text.starts_with(*quotes))?;
    // Within straight quotes, curly ones are text.
    let closers = if text.starts_with(quotes[0]) { &quotes[..1] } else { quotes };
    let (mut characters, mut value) = (text.strip_prefix(quotes)?.chars(), String::new());
    loop {
        match characters.next()? {
            '\\' if characters.as_str().starts_with(closers) => value.extend(characters.next()),
            quote if closers.contains(&quote) => break,
            character => value.push(character),
        }
    }
    Some((value, characters.as_str())).filter(|(_, rest)| ends_value(rest))
}

/// It may start with a single quote, which sets off plain text in a date's format.
fn unquoted(text: &str) -> Option<(String, &str)> {
    let mut ends =
        text.char_indices().filter(|(at, _)| !text[..*at].ends_with(char::is_whitespace));
    let (end, _) = ends.find(|(at, _)| ends_value(&text[*at..]))?;
    let is_unclosed = text.starts_with(['"', '“', '”', '„']) || text[..end].contains('\n');
    (!is_unclosed).then(|| (text[..end].into(), &text[end..]))
}
