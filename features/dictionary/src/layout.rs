//! Entries are written for a terminal. This makes them fit a pane of any width.

/// A line was broken for its length if the next word would have taken it past this.
const MARGIN: usize = 60;

/// No terminal's line is longer.
const WIDEST: usize = 80;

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
    for line in entry.lines().map(str::trim_end) {
        let (words, width) = (line.trim_start(), before.chars().count());
        let was_broken =
            width <= WIDEST && width + words.split(' ').next().unwrap_or_default().len() >= MARGIN;
        let is_indented = words.len() < line.len();
        text += match words {
            "" if before.is_empty() => "",
            "" => "\n",
            _ if was_broken && is_indented && !starts_paragraph(words) => " ",
            _ if text.is_empty() => "",
            _ => "\n",
        };
        text.extend(words.chars().filter(|it| !matches!(it, '{' | '}')));
        before = line;
    }
    text
}

/// Such as `2.`, `(b)`, `adj 1:`, a quoted example or `Note:`.
fn starts_paragraph(line: &str) -> bool {
    let is_number = |word: &str| {
        word.strip_suffix(['.', ':']).is_some_and(|it| it.len() < 3 && it.parse::<u8>().is_ok())
    };
    let mut words = line.split(' ');
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    is_number(first)
        || second == "1:"
        || matches!(first.as_bytes(), [b'(', b'a'..=b'z', b')'])
        || ["Note:", "Syn:", "Synonym:", "Synonyms:", "see:", "[1913"].contains(&first)
        || line.starts_with('"') && line.contains("\"  - ")
}
