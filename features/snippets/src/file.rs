//! One snippet's file: a header of YAML between `---` lines, and the text.

use std::{collections::BTreeMap, ops::Range};

use deskhand_desktop::closest;
use deskhand_key_engine::Keywords;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};

const KEYS: [&str; 5] = ["name", "keyword", "enabled", "show_confirmation", "pinned"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snippet {
    /// Empty if it goes by its file's.
    pub name: String,
    pub keyword: String,
    pub is_enabled: bool,
    pub shows_confirmation: bool,
    pub is_pinned: bool,
    pub body: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Header {
    name: Option<String>,
    keyword: Option<String>,
    enabled: Option<bool>,
    show_confirmation: Option<bool>,
    pinned: Option<bool>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

/// Why a keyword could never be typed.
pub fn keyword_fault(keyword: &str) -> Option<String> {
    let fits = keyword.chars().count() <= Keywords::LONGEST && !keyword.contains(char::is_control);
    (!fits).then(|| format!("A keyword is one line of up to {} characters", Keywords::LONGEST))
}

/// A file whose lines all end as on Windows is read as if they did not.
fn has_windows_lines(text: &str) -> bool {
    let first_ends_so = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    first_ends_so && text.matches('\n').count() == text.matches("\r\n").count()
}

fn with_unix_lines(text: &str) -> String {
    if has_windows_lines(text) { text.replace("\r\n", "\n") } else { text.into() }
}

/// Where the header's YAML is, and where the body starts.
fn split(text: &str) -> Result<(Range<usize>, usize), String> {
    let mut end = 0;
    let mut lines = text.split_inclusive('\n').map(|line| {
        end += line.len();
        (line.trim(), end - line.len()..end)
    });
    match lines.find(|(line, _)| !line.is_empty()) {
        Some(("---", opening)) => {
            let closing = lines.find(|(line, _)| *line == "---").map(|it| it.1);
            let closing = closing.ok_or("its header has no end. Write --- on a line after it")?;
            Ok((opening.end..closing.start, closing.end))
        }
        Some((line, _)) if line.starts_with("---") && line.contains('\r') => {
            Err("its lines end in carriage returns. Save it with Unix or Windows line endings"
                .into())
        }
        _ => Ok((0..0, 0)),
    }
}

/// Gives warnings too. Each message is a cause and a fix.
pub fn parse(text: &str) -> Result<(Snippet, Vec<String>), String> {
    let text = with_unix_lines(text);
    let (yaml, body) = split(&text)?;
    let (lines_before, yaml) = (text[..yaml.start].matches('\n').count() as u64, &text[yaml]);
    if yaml.contains(":\u{a0}") {
        return Err("its header has a non-breaking space. Write an ordinary one".into());
    }
    let header: Option<Header> = serde_saphyr::from_str(yaml).map_err(|error| {
        let line = error.location().map_or(0, |at| at.line()).max(1) + lines_before;
        format!("line {line} is not understood. Write it as name: \"text\" or enabled: true, once for each key")
    })?;
    let header = header.unwrap_or_default();
    let text_of = |key: &str, value: Option<String>| {
        let written =
            yaml.lines().find_map(|line| line.trim_start().strip_prefix(key)?.strip_prefix(':'));
        let value = value.unwrap_or_default();
        // YAML takes these for a comment, a tag or an anchor.
        if value.is_empty() && written.is_some_and(|it| it.trim().starts_with(['#', '!', '&'])) {
            return Err(format!(
                "`{key}` starts with a sign that YAML reads. Put it in \"quotes\""
            ));
        }
        let uncurled = value.strip_prefix(['“', '‘']).and_then(|it| it.strip_suffix(['”', '’']));
        Ok(uncurled
            .filter(|_| written.is_some_and(|it| it.trim() == value))
            .unwrap_or(&value)
            .to_owned())
    };
    let mut warnings = Vec::from_iter(header.unknown.keys().map(|key| match closest(key, KEYS) {
        Some(meant) => format!("`{key:.40}` is not a key. Did you mean `{meant}`?"),
        None => format!("`{key:.40}` is not a key. Use `{}`", KEYS.join("`, `")),
    }));
    let mut keyword = text_of("keyword", header.keyword)?;
    if let Some(fault) = keyword_fault(&keyword) {
        warnings.push(format!("its keyword cannot be typed. {fault}"));
        keyword.clear();
    }
    let snippet = Snippet {
        name: text_of("name", header.name)?.trim().into(),
        keyword: if keyword.trim().is_empty() { String::new() } else { keyword },
        is_enabled: header.enabled.unwrap_or(true),
        shows_confirmation: header.show_confirmation.unwrap_or_default(),
        is_pinned: header.pinned.unwrap_or_default(),
        body: text[body..].into(),
    };
    Ok((snippet, warnings))
}

/// `earlier`, which may be empty, with only the lines changed that differ from `snippet`.
pub fn write(snippet: &Snippet, earlier: &str) -> String {
    let text = with_unix_lines(earlier);
    let fields = |it: &Snippet| -> [Value; 5] {
        [
            json!(it.name),
            json!(it.keyword),
            json!(it.is_enabled),
            json!(it.shows_confirmation),
            json!(it.is_pinned),
        ]
    };
    let before = parse(&text).map(|it| fields(&it.0)).unwrap_or_default();
    let with_header = |header: &str, before: &[Value; 5]| {
        let mut lines: Vec<String> = header.lines().map(String::from).collect();
        for ((key, value), _) in
            KEYS.iter().zip(fields(snippet)).zip(before).filter(|(new, old)| new.1 != **old)
        {
            let at = lines
                .iter()
                .position(|line| line.split(':').next() == Some(key))
                .unwrap_or(lines.len());
            let continued =
                lines.iter().skip(at + 1).take_while(|line| line.starts_with([' ', '\t'])).count();
            // A string of JSON is one of YAML too.
            lines.splice(at..lines.len().min(at + 1 + continued), [format!("{key}: {value}")]);
        }
        format!(
            "---\n{}---\n{}",
            String::from_iter(lines.into_iter().map(|line| line + "\n")),
            snippet.body
        )
    };
    let patched = with_header(&text[split(&text).unwrap_or_default().0], &before);
    // A header in some other style of YAML is written anew.
    let is_right = parse(&patched).is_ok_and(|(read, _)| fields(&read) == fields(snippet));
    let text = if is_right { patched } else { with_header("", &Default::default()) };
    if has_windows_lines(earlier) { text.replace('\n', "\r\n") } else { text }
}
