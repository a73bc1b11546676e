//! Changes values in the user's file and leaves the rest as they wrote it.

use std::path::Path;

use serde_json::Value;
use toml_edit::{Array, ArrayOfTables, Item, Table, TableLike};

use super::{comments::Comments, parse};
use crate::{Error, Result, storage::write_atomically};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A longer list of tables gets a line for each.
const LONGEST_LINE: usize = 100;

type Changed = Result<Option<Value>>;

/// A change to the value at a path.
pub struct Edit {
    path: Vec<String>,
    change: Box<dyn FnOnce(Option<Value>) -> Changed + Send>,
}

impl Edit {
    /// `change` gets the value that the file has at that moment; `None` is an absent key.
    pub fn new(
        path: &[&str],
        change: impl FnOnce(Option<Value>) -> Option<Value> + Send + 'static,
    ) -> Self {
        Self::fallible(path, |written| Ok(change(written)))
    }

    /// If `change` fails, the file stays as it is.
    pub fn fallible(
        path: &[&str],
        change: impl FnOnce(Option<Value>) -> Changed + Send + 'static,
    ) -> Self {
        Self { path: path.iter().map(|key| (*key).into()).collect(), change: Box::new(change) }
    }
}

pub(super) fn edit_file(file: &Path, edits: Vec<Edit>) -> Result<()> {
    let unusable = |problem: super::Problem| {
        Error::failed(format!("Mend {}", problem.in_file(Path::new("config.toml"))))
    };
    let before = parse::read(file).map_err(unusable)?.unwrap_or_default();
    let mut document = parse::syntax(&before).map_err(unusable)?.into_mut();
    // Comments with no setting after them would otherwise sink below the new table.
    let heading = if document.is_empty() { before.trim_start_matches(BYTE_ORDER_MARK) } else { "" };
    if !heading.is_empty() {
        document.set_trailing("");
    }
    let comments = Comments::above_tables(&mut document);
    for Edit { path, change } in edits {
        edit_table(document.as_table_mut(), &path, change)?;
    }
    comments.rescue(&mut document);

    let gap = if heading.is_empty() || heading.ends_with('\n') { "" } else { "\n" };
    let mut after = format!("{heading}{gap}{document}");
    if before.contains("\r\n") {
        after = after.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if before.starts_with(BYTE_ORDER_MARK) && !after.starts_with(BYTE_ORDER_MARK) {
        after.insert_str(0, BYTE_ORDER_MARK);
    }
    if after.len() as u64 > parse::MAX_FILE_BYTES {
        return Err(Error::failed("config.toml would be over 2 MB. Remove something from it"));
    }
    if after == before {
        return Ok(());
    }
    write_atomically(file, after.as_bytes())
        .map_err(|error| Error::failed(format!("Cannot change {}: {error}", file.display())))
}

fn edit_table(
    table: &mut dyn TableLike,
    path: &[String],
    change: impl FnOnce(Option<Value>) -> Changed,
) -> Result<()> {
    let Some((key, rest)) = path.split_first() else { return Ok(()) };
    if rest.is_empty() {
        let new = change(table.get(key).map(parse::to_json))?;
        match (new, table.get_mut(key)) {
            (None, _) => drop(table.remove(key)),
            (Some(new), Some(Item::Value(old))) => *old = to_toml(&new, Some(old)),
            (Some(new), old) => {
                let item = to_records(&new, old.and_then(|old| old.as_array_of_tables()));
                table.insert(key, item.unwrap_or_else(|| Item::Value(to_toml(&new, None))));
            }
        }
        return Ok(());
    }
    if !table.contains_key(key) {
        let mut made = Table::new();
        made.set_implicit(true);
        table.insert(key, Item::Table(made));
    }
    let not_a_table = || Error::failed(format!("Mend config.toml: `{key}` must be a table"));
    let item = table.get_mut(key).ok_or_else(not_a_table)?;
    let inner = item.as_table_like_mut().ok_or_else(not_a_table)?;
    let before = inner.len();
    edit_table(inner, rest, change)?;
    let is_empty = inner.is_empty();
    // One that has grown has the space before its closing brace in its middle.
    item.as_inline_table_mut().into_iter().filter(|it| it.len() > before).for_each(|it| it.fmt());
    if is_empty && !item.as_table().is_some_and(has_comment) {
        table.remove(key);
    }
    Ok(())
}

fn has_comment(table: &Table) -> bool {
    let around = [table.decor().prefix(), table.decor().suffix()];
    around.into_iter().flatten().filter_map(|raw| raw.as_str()).any(|text| text.contains('#'))
}

/// A list of tables as `[[name]]` blocks. Each stays as it was written, but for the keys that differ.
fn to_records(value: &Value, old: Option<&ArrayOfTables>) -> Option<Item> {
    let new = value.as_array().filter(|records| !records.is_empty())?;
    let old: Vec<_> = old
        .into_iter()
        .flatten()
        .map(|it| (it, parse::to_json(&Item::Table(it.clone()))))
        .collect();
    let records = new.iter().enumerate().map(|(at, record)| {
        let in_its_place =
            || old.get(at).filter(|it| old.len() == new.len() && !new.contains(&it.1));
        let earlier = old.iter().find(|it| it.1 == *record).or_else(in_its_place);
        let (mut table, fields) =
            (earlier.map(|it| it.0.clone()).unwrap_or_default(), record.as_object()?);
        table.retain(|key, _| fields.contains_key(key));
        for (key, value) in
            fields.iter().filter(|(key, it)| earlier.is_none_or(|old| old.1[key] != **it))
        {
            table[key] = to_toml(value, table.get(key).and_then(Item::as_value)).into();
        }
        Some(table)
    });
    records.collect::<Option<_>>().map(Item::ArrayOfTables)
}

/// `value` with the comments and layout of the `old` one that it replaces.
fn to_toml(value: &Value, old: Option<&toml_edit::Value>) -> toml_edit::Value {
    let mut new: toml_edit::Value = match value {
        Value::Null => "".into(),
        Value::Bool(switch) => (*switch).into(),
        Value::String(text) => text.as_str().into(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Into::into)
        }
        Value::Array(values) => to_array(values, old.and_then(|old| old.as_array())).into(),
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| (key.as_str(), to_toml(value, None))).collect()
        }
    };
    if let Some(old) = old {
        *new.decor_mut() = old.decor().clone();
    }
    new
}

fn to_array(values: &[Value], old: Option<&Array>) -> Array {
    let spacing = |value: &toml_edit::Value| {
        value.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default().to_owned()
    };
    let Some(old) = old.filter(|old| old.iter().any(|value| spacing(value).contains('\n'))) else {
        let mut array = Array::from_iter(values.iter().map(|value| to_toml(value, None)));
        if values.iter().all(Value::is_object) && array.to_string().len() > LONGEST_LINE {
            array.iter_mut().for_each(|value| value.decor_mut().set_prefix("\n  "));
            array.set_trailing("\n");
            array.set_trailing_comma(true);
        }
        return array;
    };
    // One value a line. The parser hands the comment after a value to the next one, so the text
    // between values is cut at its first line break to let each take its own comments along.
    let trailing = old.trailing().as_str().unwrap_or_default().to_owned();
    let gaps: Vec<String> = old.iter().map(spacing).chain([trailing]).collect();
    let cut = |gap: usize| gaps[gap].split_at(gaps[gap].find('\n').unwrap_or(0));
    let indent = gaps[old.len() - 1].rsplit('\n').next().unwrap_or_default();
    let own_line = format!("\n{indent}");

    let mut array = Array::new();
    let mut after_previous = cut(0).0;
    let earlier = Vec::from_iter(old.iter().map(|it| parse::to_json(&Item::Value(it.clone()))));
    for (at, value) in values.iter().enumerate() {
        let is_changed =
            value.is_object() && earlier.len() == values.len() && !values.contains(&earlier[at]);
        let was = earlier.iter().position(|old| old == value).or(is_changed.then_some(at));
        let before = was.map(|at| cut(at).1).filter(|gap| gap.contains('\n')).unwrap_or(&own_line);
        array.push_formatted(
            to_toml(value, None).decorated(format!("{after_previous}{before}"), ""),
        );
        after_previous = was.map_or("", |at| cut(at + 1).0);
    }
    let closing = Some(cut(old.len()).1).filter(|gap| gap.contains('\n')).unwrap_or("\n");
    array.set_trailing(format!("{after_previous}{closing}"));
    array.set_trailing_comma(!values.is_empty());
    array
}
