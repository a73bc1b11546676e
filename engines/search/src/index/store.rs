//! The folded text of every entry, in a few flat arrays.

use super::Entry;
use crate::text::cell::{Cell, Letters, Narrow, Wide, letter_bit};
use crate::text::fold::fold_cells;

/// The characters of a field that are searched.
const MAX_FIELD: usize = 255;
/// The alternates, and the keywords, of an entry that are searched.
const MAX_LIST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Title,
    Alias,
    Alternate,
    Subtitle,
    Keyword,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub letters: Letters,
    /// The letters that start a word.
    pub initials: Letters,
    start: u32,
    pub len: u8,
    pub role: Role,
    /// The first character of an ASCII text; `None` for any other text.
    pub first: Option<u8>,
}

pub enum Text<'a> {
    Narrow(&'a [Narrow]),
    Wide(&'a [Wide]),
}

/// Evaluates `$body` with `$cells` bound to the cells of a [`Text`], whichever kind they are.
macro_rules! with_cells {
    ($text:expr, |$cells:ident| $body:expr) => {
        match $text {
            $crate::index::store::Text::Narrow($cells) => $body,
            $crate::index::store::Text::Wide($cells) => $body,
        }
    };
}
pub(super) use with_cells;

#[derive(Clone, Debug, Default)]
pub struct Store {
    /// For each entry, the letters of all its fields.
    pub letters: Vec<Letters>,
    /// The entries with a field that is not ASCII once folded.
    pub in_other_scripts: Vec<usize>,
    /// For each entry, where its fields end.
    ends: Vec<u32>,
    fields: Vec<Field>,
    narrow: Vec<Narrow>,
    wide: Vec<Wide>,
}

impl Store {
    pub fn push(&mut self, entry: &Entry) {
        let first = self.fields.len();
        self.push_field(Role::Title, entry.title);
        if let Some(alias) = entry.alias {
            self.push_field(Role::Alias, alias);
        }
        for alternate in entry.alternates.iter().take(MAX_LIST) {
            self.push_field(Role::Alternate, alternate);
        }
        if let Some(subtitle) = entry.subtitle {
            self.push_field(Role::Subtitle, subtitle);
        }
        for keyword in entry.keywords.iter().take(MAX_LIST) {
            self.push_field(Role::Keyword, keyword);
        }
        self.letters.push(self.fields[first..].iter().fold(0, |all, field| all | field.letters));
        if self.fields[first..].iter().any(|field| field.first.is_none()) {
            self.in_other_scripts.push(self.ends.len());
        }
        self.ends.push(self.fields.len() as u32);
    }

    fn push_field(&mut self, role: Role, text: &str) {
        let mut start = self.wide.len();
        fold_cells(text, MAX_FIELD, &mut self.wide);
        let cells = &self.wide[start..];
        if cells.is_empty() && role != Role::Title {
            return;
        }
        let (mut letters, mut initials) = (0, 0);
        for cell in cells {
            let bit = letter_bit(cell.letter());
            letters |= bit;
            initials |= if cell.starts_word() { bit } else { 0 };
        }
        let len = cells.len() as u8;
        let ascii = cells.iter().all(|cell| cell.letter().is_ascii());
        let first = cells.first().filter(|_| ascii).map(|cell| cell.letter() as u8);
        if first.is_some() {
            let cells = self.wide.drain(start..);
            start = self.narrow.len();
            self.narrow.extend(cells.map(|cell| Narrow::new(cell.letter(), cell.starts_word())));
        }
        self.fields.push(Field { letters, initials, start: start as u32, len, role, first });
    }

    pub fn shrink_to_fit(&mut self) {
        self.letters.shrink_to_fit();
        self.ends.shrink_to_fit();
        self.fields.shrink_to_fit();
        self.narrow.shrink_to_fit();
        self.wide.shrink_to_fit();
    }

    /// In the order of [`Role`]; the title is always there.
    pub fn fields(&self, entry: usize) -> &[Field] {
        let start = entry.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.fields[start as usize..self.ends[entry] as usize]
    }

    pub fn has_alias(&self, entry: usize) -> bool {
        self.fields(entry).get(1).is_some_and(|field| field.role == Role::Alias)
    }

    pub fn text(&self, field: &Field) -> Text<'_> {
        let range = field.start as usize..field.start as usize + usize::from(field.len);
        match field.first {
            Some(_) => Text::Narrow(&self.narrow[range]),
            None => Text::Wide(&self.wide[range]),
        }
    }
}
