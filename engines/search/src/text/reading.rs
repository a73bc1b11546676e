//! Finds other scripts from a Latin keyboard: kana by romaji, Han by pinyin and by Japanese
//! reading, and Cyrillic by the usual transliterations.

use super::align::{Alignment, MAX_NEEDLE, gain, ones};
use super::cell::{Cell, Wide};
use super::fold::is_separator;

/// For each character from the first on, its readings with spaces between them.
static READINGS: &str = include_str!(concat!(env!("OUT_DIR"), "/readings.txt"));
static BOUNDS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bounds"));
const FIRST_IN_TABLE: usize = 0x3041;

/// A query as the Latin letters that it is made of.
pub struct Spelling(Vec<u8>);

impl Spelling {
    /// `None` unless the query is ASCII.
    pub fn of(query: &[char]) -> Option<Self> {
        let typed = query.iter().filter(|&&c| !is_separator(c) && c != '\'').take(MAX_NEEDLE - 1);
        let letters: Option<Vec<u8>> = typed.map(|&c| c.is_ascii().then_some(c as u8)).collect();
        letters.filter(|letters| !letters.is_empty()).map(Self)
    }

    /// Scored as a run of letters from the best place at which the text reads as the query.
    pub fn align(&self, text: &[Wide]) -> Option<Alignment> {
        let starts = (0..text.len()).filter(|&at| !is_separator(text[at].letter()));
        let matches = starts.filter(|&at| self.is_read_from(&text[at..]));
        // Han is written without spaces, so any of its characters may start a word.
        let gains =
            matches.map(|at| gain(at, text[at].starts_word() || text[at].letter() >= '\u{3400}'));
        gains.max().map(|first| Alignment::run(first, self.0.len() as u8))
    }

    /// Whether `text` reads as the query from a letter that is not Latin on.
    pub fn is_in_other_script(&self, text: &[Wide]) -> bool {
        (0..text.len()).any(|at| !text[at].letter().is_ascii() && self.is_read_from(&text[at..]))
    }

    fn is_read_from(&self, text: &[Wide]) -> bool {
        // A bit for each number of the query's letters that the text so far can have used.
        let mut used = 1u64;
        for (at, cell) in text.iter().enumerate() {
            let (letter, next) = (cell.letter(), text.get(at + 1).map(|cell| cell.letter()));
            let before = std::mem::take(&mut used);
            for count in ones(before) {
                lengths(letter, next, &self.0[count..], |length| used |= 1 << (count + length));
            }
            if at == 0 {
                used &= !1;
            }
            if used == 0 || used >> self.0.len() != 0 {
                break;
            }
        }
        used >> self.0.len() != 0
    }
}

/// Calls `fits` with each number of the letters of `rest` that `letter` can be typed as.
fn lengths(letter: char, next: Option<char>, rest: &[u8], mut fits: impl FnMut(usize)) {
    let is_vowel = b"aeiou".contains(&rest[0]);
    match letter {
        // A long vowel, and a doubled consonant.
        'ー' | 'っ' => return (0..=usize::from(is_vowel == (letter == 'ー'))).for_each(fits),
        'ь' | 'ъ' | '\'' => return fits(0),
        _ if is_separator(letter) => return fits(0),
        _ if letter == char::from(rest[0]) => return fits(1),
        _ => {}
    }
    let is_before_small_kana = next.is_some_and(|next| "ゃゅょぁぃぅぇぉ".contains(next));
    for reading in readings(letter).as_bytes().split(|&byte| byte == b' ') {
        let shared = reading.iter().zip(rest).take_while(|(a, b)| a == b).count();
        let fits_so_far = match &reading[shared..] {
            _ if shared == 0 => false,
            _ if shared == rest.len() => true,
            [] => true,
            // `tokyo` for toukyou, and `sha` for shi and a small ya.
            [b'u'] if reading.ends_with(b"ou") || reading.ends_with(b"uu") => true,
            [_] if is_before_small_kana => true,
            // `settei` for setsu and tei.
            b"su" | b"u" => rest[shared] == rest[shared - 1],
            _ => false,
        };
        if fits_so_far {
            fits(shared);
        }
    }
}

/// Folding has made и of й, е of ё and і of ї.
fn readings(letter: char) -> &'static str {
    const RUSSIAN: [&str; 32] = [
        "a",
        "b",
        "v w",
        "g h",
        "d",
        "e ye yo je jo",
        "zh j",
        "z",
        "i y j",
        "y",
        "k c",
        "l",
        "m",
        "n",
        "o",
        "p",
        "r",
        "s",
        "t",
        "u",
        "f",
        "h kh x",
        "c ts",
        "ch",
        "sh",
        "sch shch sht",
        "",
        "y i",
        "",
        "e",
        "yu ju iu",
        "ya ja ia",
    ];
    match letter {
        'а'..='я' => RUSSIAN[letter as usize - 'а' as usize],
        'і' => "i yi",
        'є' => "e ye ie",
        'ґ' => "g",
        'ј' => "j",
        'љ' => "lj",
        'њ' => "nj",
        'ћ' => "c",
        'ђ' => "dj",
        'џ' => "dz",
        'ん' => "n nn m",
        'ゃ' => "ya a",
        'ゅ' => "yu u",
        'ょ' => "yo o",
        _ => from_table(letter).unwrap_or_default(),
    }
}

fn from_table(letter: char) -> Option<&'static str> {
    let (bounds, at) = (BOUNDS.as_chunks().0, (letter as usize).checked_sub(FIRST_IN_TABLE)?);
    let bound = |at: usize| bounds.get(at).map(|bytes| u32::from_le_bytes(*bytes) as usize);
    READINGS.get(bound(at)?..bound(at + 1)?)
}
