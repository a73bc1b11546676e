//! From text to values, keeping every key that is right and naming every one that is not.

use std::{
    cell::LazyCell,
    fs::File,
    io::{self, Read},
    ops::Range,
    path::Path,
};

use serde_json::{Map, Value, json};
use toml_edit::{Document, Item, TableLike};

use super::{Config, Flaw, Lines, Problem, Review, advice};

pub(super) const MAX_FILE_BYTES: u64 = 2 * 1024 * 1024;

/// Past this many, the file is not a config at all and more of them would help nobody.
const MAX_PROBLEMS: usize = 100;

/// `None` if there is no file.
pub(super) fn read(file: &Path) -> Result<Option<String>, Problem> {
    let problem = |cause: &str, advice: &str| {
        Err(Problem { line: None, cause: cause.into(), advice: advice.into() })
    };
    let mut text = String::new();
    let read = file.metadata().and_then(|metadata| {
        // Opening a pipe would wait for ever.
        if metadata.is_file() { File::open(file) } else { Err(io::Error::other("not a file")) }
    });
    match read.and_then(|opened| opened.take(MAX_FILE_BYTES + 1).read_to_string(&mut text)) {
        Ok(bytes) if bytes as u64 > MAX_FILE_BYTES => problem("it is over 2 MB", "shorten it"),
        Ok(_) => Ok(Some(text)),
        Err(error) => match error.kind() {
            io::ErrorKind::InvalidData => problem("it is not UTF-8 text", "save it as UTF-8"),
            io::ErrorKind::NotFound if file.is_symlink() => {
                problem("it links to a file that is missing", "restore that, or remove the link")
            }
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Ok(None),
            _ => problem(&format!("it cannot be read: {error}"), "check it and its permissions"),
        },
    }
}

/// Any TOML file, such as another program's, with the limits and the advice that ours has.
pub fn read_values(file: &Path) -> Result<Option<Value>, Problem> {
    read(file)?.map(|text| Ok(to_json(syntax(&text)?.as_item()))).transpose()
}

pub(super) struct Parsed {
    pub values: Map<String, Value>,
    pub problems: Vec<Problem>,
    pub is_toml: bool,
    /// The tables in which something was refused that had no last good value.
    pub in_doubt: Vec<String>,
}

impl Parsed {
    pub fn unreadable(problem: Problem, last_good: &Map<String, Value>) -> Self {
        Self {
            values: last_good.clone(),
            problems: vec![problem],
            is_toml: false,
            in_doubt: Vec::new(),
        }
    }
}

/// Bad syntax gives `last_good` whole, and a bad value gives its part of it.
pub(super) fn parse(config: &Config, text: &str, last_good: &Map<String, Value>) -> Parsed {
    let document = match syntax(text) {
        Ok(document) => document,
        Err(problem) => return Parsed::unreadable(problem, last_good),
    };
    let mut sieve = Sieve {
        config,
        text,
        schema: None,
        problems: Vec::new(),
        in_doubt: Vec::new(),
        dropped: Vec::new(),
    };
    let values = sieve.table(&[], document.as_table(), Some(last_good));
    let (review, lines) =
        (Review::new(&values, &config.features), LazyCell::new(|| Lines::new(text)));
    let flaws = config.declarations().flat_map(|declared| (declared.review)(&review));
    let mut problems = sieve.problems;
    // What is left of a setting that was refused has no news.
    let refused: Vec<_> = problems.iter().map(|problem| problem.line).collect();
    let found = flaws
        .map(|flaw| lines.problem(in_file(flaw, &sieve.dropped)))
        .filter(|it| !refused.contains(&it.line));
    problems.extend(found.take(MAX_PROBLEMS - refused.len()));
    problems.sort_by_key(|problem| problem.line);
    Parsed { values, problems, is_toml: true, in_doubt: sieve.in_doubt }
}

/// A review counts only the records that have loaded.
fn in_file(mut flaw: Flaw, dropped: &[(Vec<String>, usize)]) -> Flaw {
    for (list, dropped) in dropped {
        let at =
            flaw.path.strip_prefix(&list[..]).and_then(|rest| rest.first()?.parse::<usize>().ok());
        if let Some(at) = at.filter(|at| at >= dropped) {
            flaw.path[list.len()] = (at + 1).to_string();
        }
    }
    flaw
}

pub(super) fn syntax(text: &str) -> Result<Document<&str>, Problem> {
    Document::parse(text).map_err(|error| {
        let line = line_of(text, error.span());
        let source = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
        let cause = error.message().trim().replace('\n', ": ");
        Problem { line, advice: advice::for_syntax(&cause, source).into(), cause }
    })
}

fn line_of(text: &str, span: Option<Range<usize>>) -> Option<usize> {
    let before = text.as_bytes().get(..span?.start)?;
    Some(before.iter().filter(|byte| **byte == b'\n').count() + 1)
}

pub(super) fn to_json(item: &Item) -> Value {
    use toml_edit::Value as Toml;
    match item {
        Item::Value(Toml::String(text)) => json!(text.value()),
        Item::Value(Toml::Integer(number)) => json!(number.value()),
        Item::Value(Toml::Float(number)) => json!(number.value()),
        Item::Value(Toml::Boolean(switch)) => json!(switch.value()),
        Item::Value(Toml::Datetime(time)) => json!(time.value().to_string()),
        _ => match (item.as_table_like(), elements(item)) {
            (Some(table), _) => table.iter().map(|(key, item)| (key, to_json(item))).collect(),
            (_, Some(elements)) => elements.map(to_json).collect(),
            _ => Value::Null,
        },
    }
}

fn elements(item: &Item) -> Option<impl Iterator<Item = &Item>> {
    (item.is_array() || item.is_array_of_tables()).then(|| (0..).map_while(|index| item.get(index)))
}

/// Finds what is wrong by offering each table, and then each of its keys, to the declared type.
struct Sieve<'a> {
    config: &'a Config,
    text: &'a str,
    /// Only made once there is a problem.
    schema: Option<Value>,
    problems: Vec<Problem>,
    in_doubt: Vec<String>,
    /// Records that were refused: the path of their list, and their position in it.
    dropped: Vec<(Vec<String>, usize)>,
}

impl Sieve<'_> {
    /// Whether a config that holds only `value` at `path` would load.
    fn accepts(&self, path: &[&str], value: &Value) -> Result<(), String> {
        let declared = self.config.declarations().find(|it| path.first() == Some(&it.table));
        let alone =
            path.iter().skip(1).rev().fold(value.clone(), |inner, key| json!({ *key: inner }));
        (declared.ok_or("unknown table")?.read)(&alone).map(drop).map_err(|error| error.to_string())
    }

    fn table(
        &mut self,
        parent: &[&str],
        table: &dyn TableLike,
        last_good: Option<&Map<String, Value>>,
    ) -> Map<String, Value> {
        let kept = table.iter().filter_map(|(name, item)| {
            let span = table.key(name).and_then(|key| key.span()).or_else(|| item.span());
            let last_good = last_good.and_then(|table| table.get(name));
            let value = self.item(&[parent, &[name]].concat(), item, span, last_good)?;
            Some((name.to_owned(), value))
        });
        kept.collect()
    }

    fn item(
        &mut self,
        path: &[&str],
        item: &Item,
        span: Option<Range<usize>>,
        last_good: Option<&Value>,
    ) -> Option<Value> {
        let value = to_json(item);
        let Err(error) = self.accepts(path, &value) else { return Some(value) };
        if let Some(table) = item.as_table_like().filter(|_| self.accepts(path, &json!({})).is_ok())
        {
            return Some(self.table(path, table, last_good.and_then(Value::as_object)).into());
        }
        if self.is_list_of_records(path, item) {
            let records = elements(item)?.enumerate().filter_map(|(at, record)| {
                let value = to_json(record);
                let verdict = self.accepts(path, &json!([value]));
                self.dropped.extend(
                    verdict.is_err().then(|| (path.iter().map(|it| (*it).into()).collect(), at)),
                );
                verdict.map_err(|error| self.reject(path, &value, &error, record.span())).ok()?;
                Some(value)
            });
            return Some(records.collect());
        }
        self.reject(path, &value, &error, span);
        let stand_in = last_good.filter(|value| self.accepts(path, value).is_ok());
        self.in_doubt.extend(path.first().filter(|_| stand_in.is_none()).map(|it| (*it).into()));
        stand_in.cloned()
    }

    fn is_list_of_records(&mut self, path: &[&str], item: &Item) -> bool {
        let holds_tables = elements(item).is_some_and(|mut all| all.all(Item::is_table_like));
        holds_tables
            && advice::node(self.schema(), path).is_some_and(|node| node["type"] == "array")
    }

    fn schema(&mut self) -> &Value {
        self.schema.get_or_insert_with(|| self.config.schema())
    }

    fn reject(&mut self, path: &[&str], value: &Value, error: &str, span: Option<Range<usize>>) {
        if self.problems.len() < MAX_PROBLEMS {
            let (cause, advice) = advice::for_value(self.schema(), path, value, error);
            self.problems.push(Problem { line: line_of(self.text, span), cause, advice });
        }
    }
}
