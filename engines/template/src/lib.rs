//! Text with tokens such as `{date}` in it. It does no I/O and reads no clock.
//!
//! A [`Template`] says what it needs, the caller fetches each of those once, and
//! [`expand`](Template::expand) puts them in. What is put in is never looked at again.

mod dates;
mod modifier;
mod token;

use std::collections::{BTreeSet, HashMap};

use jiff::ZonedDateTime;
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    modifier::Modifier,
    token::{Source, Token},
};

const DEEPEST_REFERENCE: usize = 5;
/// Of a template with all that it refers to, and of an expansion.
pub const MAX_BYTES: usize = 64 << 20;
const MOST_TOKENS: usize = 100_000;

/// Snippets that refer to each other many times over can grow past any memory.
#[derive(Debug, PartialEq, Eq)]
pub struct TooLarge;

#[derive(Debug, Default)]
pub struct Template {
    /// Each token with the text before it.
    tokens: Vec<(String, Token)>,
    tail: String,
    /// All that has been read for it.
    bytes: usize,
    references: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Argument {
    pub name: String,
    /// One that has it is optional.
    pub default: Option<String>,
    pub options: Vec<String>,
}

pub struct Values<'a> {
    pub now: ZonedDateTime,
    /// Such as `de-DE`.
    pub locale: &'a str,
    /// By how many copies ago.
    pub clipboard: HashMap<usize, String>,
    pub selection: String,
    pub arguments: HashMap<String, String>,
    pub new_uuid: &'a dyn Fn() -> String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    None,
    /// Each value is percent-encoded once, unless it is `raw`.
    Url,
    /// No value is percent-encoded, even if it says so.
    Path,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Expansion {
    pub text: String,
    /// How often Left takes the caret from the end to its place.
    pub steps_back: usize,
}

/// Finds a snippet by its name or keyword, and gives its number and text.
pub type Library<'a> = &'a dyn Fn(&str) -> Option<(usize, &'a str)>;

impl Template {
    /// Cursor and snippet tokens stay as they are written.
    pub fn of_link(text: &str) -> Result<Self, TooLarge> {
        let mut template = Self::default();
        template.read(text, None, &mut Vec::new()).map(|()| template)
    }

    /// `number` is what the library knows this one by.
    pub fn of_snippet(text: &str, number: usize, library: Library<'_>) -> Result<Self, TooLarge> {
        let mut template = Self::default();
        template.read(text, Some(library), &mut vec![number]).map(|()| template)
    }

    /// `within` are the snippets that lead here.
    fn read(
        &mut self,
        mut text: &str,
        library: Option<Library<'_>>,
        within: &mut Vec<usize>,
    ) -> Result<(), TooLarge> {
        self.bytes += text.len();
        while let Some(at) = text.find('{') {
            self.tail += &text[..at];
            let token = Token::at_start_of(&text[at..]);
            let written = &text[at..at + token.as_ref().map_or(1, |it| it.written.len())];
            text = &text[at + written.len()..];
            match token {
                Some(Token { source: Source::Snippet(name), .. }) => {
                    self.references += 1;
                    let found = library.and_then(|find| find(&name));
                    match found
                        .filter(|it| !within.contains(&it.0) && within.len() <= DEEPEST_REFERENCE)
                    {
                        Some((number, inner)) => {
                            within.push(number);
                            self.read(inner, library, within)?;
                            within.pop();
                        }
                        None => self.tail += written,
                    }
                }
                Some(token) if library.is_some() || token.source != Source::Cursor => {
                    self.tokens.push((std::mem::take(&mut self.tail), token));
                }
                _ => self.tail += written,
            }
            if self.bytes > MAX_BYTES || self.tokens.len() + self.references > MOST_TOKENS {
                return Err(TooLarge);
            }
        }
        self.tail += text;
        Ok(())
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.tokens.iter().map(|(_, token)| &token.source)
    }

    /// Each name once, in the order in which they appear.
    pub fn arguments(&self) -> Vec<Argument> {
        let (mut all, mut places) = (Vec::<Argument>::new(), HashMap::new());
        for source in self.sources() {
            let Source::Argument(argument) = source else { continue };
            let at = *places.entry(&argument.name).or_insert(all.len());
            match all.get_mut(at) {
                None => all.push(argument.clone()),
                Some(first) => {
                    first.default = first.default.take().or_else(|| argument.default.clone());
                    if first.options.is_empty() {
                        first.options.clone_from(&argument.options);
                    }
                }
            }
        }
        all
    }

    /// The copies that it needs: 0 is what the clipboard holds now.
    pub fn clipboard_offsets(&self) -> BTreeSet<usize> {
        self.sources()
            .filter_map(|it| if let Source::Clipboard(ago) = it { Some(*ago) } else { None })
            .collect()
    }

    pub fn needs_selection(&self) -> bool {
        self.sources().any(|source| *source == Source::Selection)
    }

    /// With `stand_in` for each token, to tell what it will look like.
    pub fn outline(&self, stand_in: &str) -> String {
        self.tokens.iter().flat_map(|(before, _)| [before, stand_in]).chain([&*self.tail]).collect()
    }

    pub fn expand(&self, values: &Values<'_>, encoding: Encoding) -> Result<Expansion, TooLarge> {
        let defaults: HashMap<_, _> =
            self.arguments().into_iter().map(|it| (it.name, it.default)).collect();
        let (mut text, mut caret) = (String::new(), None);
        for (before, Token { source, modifiers, written }) in &self.tokens {
            text += before;
            let value = match source {
                Source::Cursor | Source::Snippet(_) => {
                    caret.get_or_insert(text.len());
                    continue;
                }
                Source::Clipboard(ago) => values.clipboard.get(ago).cloned(),
                Source::Selection => Some(values.selection.clone()),
                Source::Uuid => Some((values.new_uuid)()),
                Source::Argument(Argument { name, .. }) => {
                    values.arguments.get(name).or(defaults[name].as_ref()).cloned()
                }
                Source::Date(date) => {
                    date.write(&values.now, values.locale).or(Some(written.clone()))
                }
            };
            text += &Modifier::apply_all(modifiers, value.unwrap_or_default(), encoding);
            if text.len() > MAX_BYTES {
                return Err(TooLarge);
            }
        }
        text += &self.tail;
        let steps_back = caret.map_or(0, |caret| text[caret..].graphemes(true).count());
        Ok(Expansion { text, steps_back })
    }
}
