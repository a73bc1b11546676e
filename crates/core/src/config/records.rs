//! Lists such as `[[quicklink]]`, in which each record is known by its `id`, or else by its `name`.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::{Edit, Flaw, LiveConfig, Review};
use crate::{
    Error, Host, Result,
    command::Args,
    palette::Notice,
    screen::{Action, Input},
};

#[derive(Clone, Copy)]
pub struct Records {
    /// With dots, if it lies in another.
    pub table: &'static str,
    /// What the ids of their commands begin with.
    pub prefix: &'static str,
    /// The id of one that has only a name.
    pub id_of_name: fn(&str) -> String,
}

pub fn record_id<'a>(id: &'a str, name: &'a str) -> &'a str {
    if id.is_empty() { name } else { id }
}

/// Such as `search-docs`. It is empty for a name without letters or digits.
pub fn slug(name: &str) -> String {
    let name = format!("{name:.60}").to_lowercase();
    let words = name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

/// Such as `search-docs`, and then `search-docs-2`.
pub fn free_id(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = Some(slug(name)).filter(|it| !it.is_empty());
    let stem = stem.unwrap_or_else(|| "untitled".into());
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    [stem.clone()].into_iter().chain(numbered).find(|id| !is_taken(id)).unwrap_or_default()
}

impl Records {
    pub fn id(self, id: &str, name: &str) -> String {
        if id.is_empty() { (self.id_of_name)(name) } else { id.into() }
    }

    fn id_of(self, record: &Value) -> String {
        let text = |key| record[key].as_str().unwrap_or_default();
        self.id(text("id"), text("name"))
    }

    /// Of the record at that position. `cause` goes on from "a quicklink".
    pub fn flaw(self, at: usize, cause: &str, advice: &str) -> Flaw {
        let (at, mut path) = (at.to_string(), Vec::from_iter(self.table.split('.')));
        let noun = path[path.len() - 1].trim_end_matches('s');
        path.push(&at);
        Flaw::at(&path, format!("a {noun} {cause}"), advice)
    }

    /// Each gets an id from its name. Keys that are null are left out.
    pub async fn add(self, host: &Host, new: Vec<Value>) -> Result<()> {
        let commands = host.commands.all();
        let ids = commands.iter().filter_map(|it| it.id.strip_prefix(self.prefix));
        let mut taken: HashSet<String> = ids.map(String::from).collect();
        self.edit(host, move |all| {
            taken.extend(all.iter().map(|record| self.id_of(record)));
            for fields in new {
                let id = free_id(&self.id_of(&fields), |id| taken.contains(id));
                taken.insert(id.clone());
                all.push(patched(Map::from_iter([("id".into(), id.into())]), fields));
            }
            Ok(())
        })
        .await
    }

    /// Sets those keys, and removes the ones that are null. Its id stays, whatever its name becomes.
    pub async fn change(self, host: &Host, id: &str, fields: Value) -> Result<()> {
        let id = id.to_owned();
        self.edit(host, move |all| {
            let gone = || Error::failed("It is no longer in config.toml. Create it again");
            let at = self.position(all, &id)?.ok_or_else(gone)?;
            let record = &mut all[at];
            *record = patched(record.as_object().cloned().unwrap_or_default(), fields);
            if self.id_of(record) != id {
                record["id"] = id.into();
            }
            Ok(())
        })
        .await
    }

    pub async fn delete(self, host: &Host, id: &str) -> Result<()> {
        let id = id.to_owned();
        self.edit(host, move |all| {
            self.position(all, &id)?.map(|at| all.remove(at));
            Ok(())
        })
        .await
    }

    /// What a form does with its values: it adds a record, or changes the one with this id.
    pub fn saving(
        self,
        title: &str,
        id: Option<String>,
        record: impl Fn(&Args) -> Value + 'static,
    ) -> Action {
        Action::new(title, async move |Input { host, args, .. }| {
            match &id {
                Some(id) => self.change(&host, id, record(&args)).await?,
                None => self.add(&host, vec![record(&args)]).await?,
            }
            host.palette().back();
            host.palette().notify(Notice::success("Saved"));
            Ok(())
        })
    }

    /// Those of ids that are empty, given twice or a built-in command's.
    pub fn flaws<'a>(self, config: &Review, ids: impl Iterator<Item = &'a str>) -> Vec<Flaw> {
        let mut seen = HashSet::new();
        let flaws = ids.enumerate().filter_map(|(at, id)| {
            let (cause, advice) = match config.has_fixed_command(&[self.prefix, id].concat()) {
                _ if id.trim().is_empty() => ("has no name".into(), "give it one"),
                true => (format!("cannot have the id `{id}`, which is built in"), "choose another"),
                false if seen.insert(id) => return None,
                false => (format!("above has the id `{id:.60}` too"), "give this one another `id`"),
            };
            Some(self.flaw(at, &cause, advice))
        });
        flaws.collect()
    }

    /// Of two with one id, the first may have been refused for a mistake, so either could be meant.
    fn position(self, all: &[Value], id: &str) -> Result<Option<usize>> {
        let mut found = (0..all.len()).filter(|at| self.id_of(&all[*at]) == id);
        match (found.next(), found.next()) {
            (first, None) => Ok(first),
            _ => Err(Error::failed(format!(
                "config.toml has `{id:.60}` twice. Give one another `id` there"
            ))),
        }
    }

    async fn edit(
        self,
        host: &Host,
        change: impl FnOnce(&mut Vec<Value>) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let edit = Edit::fallible(&Vec::from_iter(self.table.split('.')), move |written| {
            let mut all = match written {
                None => Vec::new(),
                Some(Value::Array(all)) => all,
                Some(_) => {
                    let advice = format!("Mend config.toml: write [[{}]] above each", self.table);
                    return Err(Error::failed(advice));
                }
            };
            change(&mut all)?;
            Ok((!all.is_empty()).then(|| all.into()))
        });
        host.service::<LiveConfig>().edit_all(vec![edit]).await
    }
}

fn patched(mut record: Map<String, Value>, fields: Value) -> Value {
    record.extend(fields.as_object().cloned().unwrap_or_default());
    record.retain(|_, value| !value.is_null());
    record.into()
}

/// Null for what is blank or off, which need not be written.
pub fn unless_default(values: &Args, name: &str) -> Value {
    match values.0.get(name) {
        Some(Value::String(text)) if !text.trim().is_empty() => text.trim().into(),
        Some(Value::Bool(true)) => true.into(),
        _ => Value::Null,
    }
}

/// The same for a switch that is on by default.
pub fn unless_on(values: &Args, name: &str) -> Value {
    values.boolean(name).filter(|is_on| !is_on).into()
}
