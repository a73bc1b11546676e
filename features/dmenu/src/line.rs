//! One line of input: what is shown, what is searched and what is printed.

use crate::Options;

/// Stands between the shown part of a line and words that are only searched.
pub const UNSHOWN: u8 = 0x1f;

/// What only a few lines have.
#[derive(Default, PartialEq)]
pub struct Extra {
    pub icon: Option<String>,
    /// What is printed, where that is not what is searched.
    pub original: Option<Vec<u8>>,
    pub is_heading: bool,
}

/// Appends its searched form. rofi lets a line end in NUL and then names and values, all joined by
/// `\x1f`.
pub fn add(line: &[u8], options: &Options, searched: &mut Vec<u8>) -> Extra {
    let start = searched.len();
    if !options.markup && options.columns.is_empty() && !line.contains(&0) && !line.contains(&b'\n')
    {
        searched.extend_from_slice(line);
        searched.push(b'\n');
        return Extra::default();
    }
    let (text, named) = line.split_at(line.iter().position(|it| *it == 0).unwrap_or(line.len()));
    let named = String::from_utf8_lossy(named.get(1..).unwrap_or_default());
    let named: Vec<&str> = named.split('\x1f').collect();
    let value = |name| named.as_chunks().0.iter().find(|[it, _]| *it == name).map(|[_, it]| *it);

    let mut shown =
        value("display").map_or_else(|| String::from_utf8_lossy(text).into(), String::from);
    if !options.columns.is_empty() {
        let column =
            |number: &usize| shown.split(&options.column_separator).nth(number.checked_sub(1)?);
        shown = options.columns.iter().filter_map(column).collect::<Vec<_>>().join("  ");
    }
    if options.markup {
        shown = without_markup(&shown);
    }
    shown.extend(value("meta").map(|words| format!("{}{words}", char::from(UNSHOWN))));
    searched.extend(shown.replace('\n', " ").bytes());
    let original = (searched[start..] != *text).then(|| text.to_vec());
    searched.push(b'\n');
    Extra {
        icon: value("icon").map(String::from),
        original,
        is_heading: value("nonselectable") == Some("true"),
    }
}

pub fn without_markup(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('>') {
            Some((_tag, after)) => plain.push_str(after),
            None => plain.extend(["<", piece]),
        }
    }
    let entities = [("lt", "<"), ("gt", ">"), ("quot", "\""), ("apos", "'"), ("amp", "&")];
    entities.iter().fold(plain, |text, (name, meant)| text.replace(&format!("&{name};"), meant))
}
