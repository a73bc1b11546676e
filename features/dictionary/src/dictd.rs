//! dictd's index: lines of a word, a start and a length, with tabs between them.

use memchr::memchr_iter;

use crate::articles::Span;

/// Entries about the dictionary itself.
const ABOUT: [&str; 2] = ["00-database-", "00database"];

/// Each word that is `wanted`, which is given the line that starts with it.
pub fn entries(
    index: &[u8],
    wanted: impl Fn(&[u8]) -> bool,
) -> impl Iterator<Item = (&[u8], Span)> {
    let starts = [0].into_iter().chain(memchr_iter(b'\n', index).map(|at| at + 1));
    let lines = starts.map(|at| &index[at..]).filter(move |line| wanted(line));
    lines.filter_map(|line| {
        let mut fields = line.split(|byte| *byte == b'\n').next()?.split(|byte| *byte == b'\t');
        let (word, start, length) =
            (fields.next()?, number(fields.next()?)?, number(fields.next()?)?);
        Some((word, Span { start, length }))
    })
}

pub fn is_about_itself(word: &[u8]) -> bool {
    ABOUT.iter().any(|prefix| word.starts_with(prefix.as_bytes()))
}

/// Where its name is.
pub fn title_span(index: &[u8]) -> Option<Span> {
    entries(index, is_about_itself).find(|(word, _)| word.ends_with(b"short")).map(|(_, span)| span)
}

/// The entry may begin with its own key.
pub fn title(entry: &str) -> Option<&str> {
    entry.lines().map(str::trim).find(|line| !line.is_empty() && !is_about_itself(line.as_bytes()))
}

/// Its digits are those of base64.
fn number(digits: &[u8]) -> Option<u64> {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    digits.trim_ascii().iter().try_fold(0u64, |number, digit| {
        Some(number.checked_mul(64)? + DIGITS.iter().position(|it| it == digit)? as u64)
    })
}
