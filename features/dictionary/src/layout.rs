//! Entries are written for a terminal. This makes them fit a pane of any width.

/// A line was broken for its length if the next word would have taken it past this.
const MARGIN: usize = 60;

/// No terminal's line is longer.
const WIDEST: usize = 80;

/// Webster has it after every sense.
const SOURCE_NOTE: &str = "[1913 Webster]";

/// As FreeDict, Webster and StarDict's dictionaries write it on the first line.
pub fn pronunciation(entry: &str) -> Option<&str> {
    let line = entry.lines().next()?.trim();
    let between =
        |text, open, close| Some(str::split_once(str::split_once(text, open)?.1, close)?.0);
    let in_slashes = line
        .strip_prefix('/')
        .or(line.split_once(" /").map(|it| it.1))
        .and_then(|it| Some(it.split_once('/')?.0));
    let in_brackets = line.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    let of_webster = || between(line, "\\ (", ")").or(between(line, " \\", "\\"));
    in_slashes.or(in_brackets).or_else(of_webster).filter(|it| !it.trim().is_empty())
}

/// Joins the lines of each paragraph, and drops the braces round words that have entries.
pub fn reflowed(entry: &str) -> String {
    let (mut text, mut before) = (String::new(), "");
    for line in entry.lines().map(str::trim_end).filter(|it| it.trim_start() != SOURCE_NOTE) {
        let (words, width) = (line.trim_start(), before.chars().count());
        let was_broken =
            width <= WIDEST && width + words.split(' ').next().unwrap_or_default().len() >= MARGIN;
        let is_indented = words.len() < line.len();
        text += match words {
            "" if before.is_empty() => "",
            "" => "\n",
            _ if was_broken && is_indented && !starts_paragraph(words) => " ",
            _ if text.is_empty() => "",
            _ if starts_sense(words) && !before.is_empty() => "\n\n",
            _ => "\n",
        };
        text.extend(words.chars().filter(|it| !matches!(it, '{' | '}')));
        before = line;
    }
    text
}

/// Such as `2.` or `adj 1:`.
fn starts_sense(line: &str) -> bool {
    let mut words = line.split(' ');
    let number = words.next().and_then(|word| word.strip_suffix(['.', ':']));
    number.is_some_and(|it| it.len() < 3 && it.parse::<u8>().is_ok()) || words.next() == Some("1:")
}

/// A sense, `(b)`, a quoted example or a remark.
fn starts_paragraph(line: &str) -> bool {
    starts_sense(line)
        || matches!(line.as_bytes(), [b'(', b'a'..=b'z', b')', ..])
        || ["Note:", "Syn:", "Synonym:", "Synonyms:", "see:"].iter().any(|it| line.starts_with(it))
        || line.starts_with('"') && line.contains("\"  - ")
}
