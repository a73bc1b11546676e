//! Folding removes what nobody means by a search: case, accents, width and invisible marks.

use unicode_normalization::char::{compose, decompose_compatible};

use super::cell::{Cell, Wide};

/// How much of a text is looked at, so that a flood of marks that fold to nothing ends soon.
const READ_PER_CELL: usize = 4;

/// Whether a folded character stands between words.
pub fn is_separator(c: char) -> bool {
    matches!(c, ' ' | '-' | '.' | '/' | '(' | ')' | '[' | ']' | '_')
}

/// Appends at most `limit` folded characters of `text`, with their word starts marked. Blank space
/// is trimmed, and a run of it becomes one space.
pub fn fold_cells(text: &str, limit: usize, cells: &mut Vec<Wide>) {
    let mut words = Words { first: cells.len(), cells, previous: Class::Separator, capitals: 0 };
    let end = words.first + limit;
    for c in text.trim_start().chars().take(limit * READ_PER_CELL) {
        if words.cells.len() >= end {
            break;
        }
        fold_char(c, |folded, capital| words.push(folded, capital));
    }
    words.cells.truncate(end);
    if words.last() == Some(' ') {
        words.cells.pop();
    }
}

/// Appends `bytes` folded, blank space kept. What is not UTF-8 is copied.
pub fn fold_bytes(bytes: &[u8], folded: &mut Vec<u8>) {
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            fold_char(c, |c, _| folded.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()));
        }
        folded.extend_from_slice(chunk.invalid());
    }
}

/// Emits each character that `c` folds to, and whether it was a capital.
#[inline]
fn fold_char(c: char, mut emit: impl FnMut(char, bool)) {
    if c.is_ascii() {
        return emit(c.to_ascii_lowercase(), c.is_ascii_uppercase());
    }
    // These would decompose to letters that join the name before them.
    if matches!(c, '™' | '℠' | '®') {
        return;
    }
    decompose_compatible(c, |part| {
        let mut capital = part.is_uppercase();
        for lower in part.to_lowercase().filter(|&c| !is_ignored(c)) {
            match plain_spelling(lower) {
                Some(plain) => plain.chars().for_each(|c| emit(c, std::mem::take(&mut capital))),
                None => emit(hiragana(lower), capital),
            }
        }
    });
}

/// Accents, optional vowel points and invisible characters. The marks that spell a word in Indic
/// scripts, Thai and kana stay.
fn is_ignored(c: char) -> bool {
    matches!(c,
        '\u{300}'..='\u{36F}' | '\u{1AB0}'..='\u{1AFF}' | '\u{1DC0}'..='\u{1DFF}'
        | '\u{591}'..='\u{5BD}' | '\u{5BF}' | '\u{5C1}' | '\u{5C2}' | '\u{5C7}'
        | '\u{61C}' | '\u{640}' | '\u{64B}'..='\u{65F}' | '\u{670}'
        | '\u{AD}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}'
        | '\u{2060}'..='\u{206F}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}'
        | '\u{E0100}'..='\u{E01EF}')
}

/// What people type for the characters that Unicode does not decompose.
fn plain_spelling(c: char) -> Option<&'static str> {
    Some(match c {
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'þ' => "th",
        'ø' => "o",
        'ł' => "l",
        'đ' | 'ð' => "d",
        'ħ' => "h",
        'ı' => "i",
        'ς' => "σ",
        '‘' | '’' => "'",
        '“' | '”' => "\"",
        '\u{2010}'..='\u{2015}' => "-",
        '・' | '·' => " ",
        _ => return None,
    })
}

fn hiragana(c: char) -> char {
    const KATAKANA_TO_HIRAGANA: u32 = 'ア' as u32 - 'あ' as u32;
    match c {
        'ァ'..='ヶ' => char::from_u32(c as u32 - KATAKANA_TO_HIRAGANA).unwrap_or(c),
        _ => c,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Separator,
    Capital,
    Lower,
    Digit,
    /// Han, kana and Hangul, which are written with no space around a Latin word.
    Syllable,
    Other,
}

impl Class {
    #[inline]
    fn of(c: char, capital: bool) -> Self {
        match c {
            _ if capital => Self::Capital,
            'a'..='z' => Self::Lower,
            '0'..='9' => Self::Digit,
            _ if is_separator(c) => Self::Separator,
            '\u{1100}'..='\u{11FF}' | '\u{3040}'..='\u{9FFF}' => Self::Syllable,
            _ if c.is_alphabetic() => Self::Lower,
            _ => Self::Other,
        }
    }
}

/// Marks word starts while case is still known.
struct Words<'a> {
    cells: &'a mut Vec<Wide>,
    first: usize,
    previous: Class,
    /// The length of the run of capitals that ends at the previous character.
    capitals: usize,
}

impl Words<'_> {
    fn last(&self) -> Option<char> {
        self.cells[self.first..].last().map(|cell| cell.letter())
    }

    #[inline]
    fn push(&mut self, c: char, capital: bool) {
        let c = if c.is_whitespace() { ' ' } else { c };
        if c == ' ' && self.last().is_none_or(|last| last == ' ') {
            return;
        }
        // A voiced kana is a letter of its own, so its mark goes back on.
        if matches!(c, '\u{3099}' | '\u{309A}')
            && let Some(last) = self.cells[self.first..].last_mut()
            && let Some(voiced) = compose(last.letter(), c)
        {
            *last = Wide::new(voiced, last.starts_word());
            return;
        }
        let class = Class::of(c, capital);
        if class == Class::Lower
            && self.capitals > 1
            && let Some(last) = self.cells.last_mut()
        {
            *last = Wide::new(last.letter(), true);
        }
        let starts_word = match (self.previous, class) {
            (_, Class::Separator) => false,
            (Class::Separator, _) | (Class::Lower, Class::Capital) => true,
            (Class::Digit | Class::Syllable, Class::Capital | Class::Lower) => true,
            (previous, Class::Syllable) => previous != Class::Syllable,
            _ => false,
        };
        self.cells.push(Wide::new(c, starts_word));
        self.capitals = if capital { self.capitals + 1 } else { 0 };
        self.previous = class;
    }
}
