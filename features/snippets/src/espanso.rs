//! Turns espanso's matches into snippets, and says which it could not.

use std::{collections::HashSet, path::Path};

use deskhand_core::{
    Error, Result,
    command::{Call, Caller},
    icon::Symbol,
    palette::Notice,
    preview::{Body, Preview},
    screen::{Action, Layout, Screen, Traits},
    storage::read_text,
};
use deskhand_template::Template;
use serde::Serialize;
use serde_json::Value;

use crate::{
    file::{Snippet, keyword_fault},
    folder,
    library::Library,
};

const MAX_FILE_BYTES: usize = 8 << 20;

/// Each of strftime's fields that LDML has too.
const DATE_FIELDS: &str = "Y:yyyy y:yy G:YYYY m:MM -m:M b:MMM h:MMM B:MMMM d:dd -d:d e:d a:EEE A:EEEE u:e \
    j:DDD V:ww H:HH -H:H k:H I:hh -I:h l:h M:mm S:ss p:a z:xx :z:xxx Z:z F:yyyy-MM-dd D:MM/dd/yy x:MM/dd/yy \
    T:HH:mm:ss X:HH:mm:ss R:HH:mm";

#[derive(Default, Serialize)]
pub struct Report {
    imported: usize,
    not_carried_over: Vec<Loss>,
}

#[derive(Serialize)]
struct Loss {
    /// A trigger, or a file.
    what: String,
    why: String,
}

pub async fn import(call: Call) -> Result<Value> {
    let (host, library) = (&call.host, call.host.service::<Library>());
    host.loaded().await;
    let usual = || host.paths.config.with_file_name("espanso");
    let source = if call.args.text("path").is_empty() { usual() } else { call.path("path")? };
    let existing = library.shelf().snippets.iter().map(|it| it.stored.snippet.clone()).collect();
    let root = library.folder();
    let report = library
        .edit(move || convert_all(&source, existing, |snippet| folder::create(&root, snippet)))
        .await?;
    if matches!(call.caller, Caller::Client(_)) {
        return Ok(serde_json::to_value(report)?);
    }
    host.palette().notify(Notice::success(format!("Imported {} snippets", report.imported)));
    if !report.not_carried_over.is_empty() {
        call.open(report, "");
    }
    Ok(Value::Null)
}

fn convert_all(
    source: &Path,
    existing: Vec<Snippet>,
    save: impl Fn(&Snippet) -> Result<()>,
) -> Result<Report> {
    let matches = Some(source.join("match")).filter(|it| it.is_dir());
    let files = match source.is_dir() {
        true => folder::files_under(matches.as_deref().unwrap_or(source), &["yml", "yaml"]).0,
        false => Vec::from_iter(source.exists().then(|| source.to_owned())),
    };
    let (mut report, mut documents) = (Report::default(), Vec::new());
    let mut lose = |what: &str, why: &str| {
        report.not_carried_over.push(Loss { what: what.into(), why: why.into() })
    };
    for file in &files {
        match read(file) {
            Ok(document) => documents.push(document),
            Err(why) if files.len() == 1 => {
                return Err(Error::failed(format!("{}: {why}", file.display())));
            }
            Err(why) => lose(&file.display().to_string(), &why),
        }
    }
    if files.is_empty() {
        return Err(Error::failed(format!(
            "There are no matches in {}. Give their file or folder",
            source.display()
        )));
    }
    let each = |key| documents.iter().flat_map(move |document| list(&document[key]));
    each("imports")
        .for_each(|it| lose(&text(it), "it is an import. If it lies elsewhere, import it too"));
    let globals: Vec<_> = each("global_vars").collect();
    let identity = |it: &Snippet| {
        if it.keyword.is_empty() {
            format!("{}\0{}", it.name, it.body)
        } else {
            it.keyword.to_lowercase()
        }
    };
    let (mut taken, mut imported): (HashSet<_>, _) = (existing.iter().map(identity).collect(), 0);
    for found in each("matches") {
        let triggers = list(&found["triggers"])
            .chain([&found["trigger"]])
            .map(text)
            .filter(|it| !it.is_empty());
        let triggers: Vec<_> = triggers.collect();
        let body = match convert(found, &globals) {
            _ if triggers.is_empty() => Err("it has no plain trigger".into()),
            outcome => outcome,
        };
        let Ok(body) =
            body.inspect_err(|why| lose(triggers.first().unwrap_or(&text(&found["regex"])), why))
        else {
            continue;
        };
        for trigger in triggers {
            // Without the ends of words to go by, `teh` would fire in `Tehran`.
            let is_word = ["word", "left_word", "right_word"].iter().any(|key| found[key] == true);
            let keyword = if is_word || keyword_fault(&trigger).is_some() {
                String::new()
            } else {
                trigger.clone()
            };
            let name =
                Some(text(&found["label"])).filter(|it| !it.is_empty()).unwrap_or(trigger.clone());
            let snippet = Snippet {
                name,
                keyword,
                is_enabled: true,
                body: body.clone(),
                ..Snippet::default()
            };
            if !taken.insert(identity(&snippet)) {
                lose(&trigger, "there is such a snippet already");
            } else if let Err(error) = save(&snippet) {
                lose(&trigger, &error.message);
            } else {
                imported += 1;
                if snippet.keyword.is_empty() {
                    lose(&trigger, "it has no keyword now, since keywords fire within words too");
                } else if found["propagate_case"] == true {
                    lose(&trigger, "its text no longer follows the case of what is typed");
                }
            }
        }
    }
    Ok(Report { imported, ..report })
}

fn read(file: &Path) -> Result<Value, String> {
    let options = serde_saphyr::options! { strict_booleans: true };
    let document: Value =
        serde_saphyr::from_str_with_options(&read_text(file, MAX_FILE_BYTES)?, options).map_err(
            |error| {
                format!(
                    "line {} is not YAML that can be read. Mend it",
                    error.location().map_or(1, |at| at.line())
                )
            },
        )?;
    let is_espansos = document.is_null()
        || ["matches", "global_vars", "imports"].iter().any(|key| document.get(key).is_some());
    is_espansos
        .then_some(document)
        .ok_or("it has no `matches`. Give one of espanso's match files".into())
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => String::new(),
    }
}

/// Its text as a template.
fn convert(found: &Value, globals: &[&Value]) -> Result<String, String> {
    let replacement =
        found.get("replace").map(text).ok_or("it is a form, a picture or rich text")?;
    let (mut template, mut rest) = (String::new(), replacement.as_str());
    while let Some((before, after)) = rest.split_once("{{")
        && let Some((name, after)) = after.split_once("}}")
    {
        let all = || list(&found["vars"]).chain(globals.iter().copied());
        let variable = all().find(|it| it["name"] == name.trim() && it["type"] != "global");
        template += &literal(before)?;
        template += &token(variable.ok_or(format!("`{name:.40}` is not one of its variables"))?)?;
        rest = after;
    }
    Ok(template + &literal(rest)?)
}

fn literal(text: &str) -> Result<String, String> {
    let text = text.replace("\\{", "{").replace("\\}", "}");
    let is_plain =
        Template::of_snippet(&text, 0, &|_| Some((1, ""))).is_ok_and(|it| it.outline("") == text);
    is_plain
        .then(|| text.replace("$|$", "{cursor}"))
        .ok_or("its text has braces that would be taken for a token".into())
}

fn token(variable: &Value) -> Result<String, String> {
    let parameters = &variable["params"];
    match text(&variable["type"]).as_str() {
        "clipboard" => Ok("{clipboard}".into()),
        "echo" if !text(&parameters["echo"]).contains("{{") => literal(&text(&parameters["echo"])),
        "date" if parameters["tz"].is_null() && parameters["locale"].is_null() => {
            let format = Some(text(&parameters["format"])).filter(|it| !it.is_empty());
            let format = ldml(format.as_deref().unwrap_or("%a, %d %b %Y %T %z"))
                .ok_or("its date format has no equal here")?;
            let minutes = text(&parameters["offset"]).parse::<i64>().unwrap_or(0) / 60;
            let offset =
                if minutes == 0 { String::new() } else { format!(" offset=\"{minutes:+}m\"") };
            Ok(format!("{{date format=\"{}\"{offset}}}", format.replace('"', "\\\"")))
        }
        kind => Err(format!("it has a `{kind:.20}` variable that has no equal here")),
    }
}

fn ldml(mut format: &str) -> Option<String> {
    let quoted = |plain: &str| match plain.replace('\'', "''") {
        plain if plain.contains(|it: char| it.is_ascii_alphabetic()) => format!("'{plain}'"),
        plain => plain,
    };
    let mut pattern = String::new();
    while let Some((plain, after)) = format.split_once('%') {
        let mut fields = DATE_FIELDS.split(' ').chain(["%:%"]).filter_map(|field| {
            let (own, other) = field.split_at(1 + field[1..].find(':')?);
            Some((&other[1..], after.strip_prefix(own)?))
        });
        let (field, rest) = fields.next()?;
        pattern += &(quoted(plain) + field);
        format = rest;
    }
    Some(pattern + &quoted(format))
}

impl Screen for Report {
    fn traits(&self) -> Traits {
        let (title, icon) = ("Not Carried Over from Espanso".into(), Some(Symbol::Import.into()));
        Traits { title, icon, layout: Layout::Detail, ..Traits::default() }
    }

    fn actions(&self, _index: Option<usize>) -> Vec<Action> {
        vec![Action::copy("Copy List", self.lines())]
    }

    fn preview(&self, _index: Option<usize>) -> Option<Preview> {
        Some(Preview {
            body: Body::text(self.lines()),
            facts: vec![("Imported", self.imported.to_string())],
        })
    }
}

impl Report {
    fn lines(&self) -> String {
        self.not_carried_over
            .iter()
            .map(|Loss { what, why }| format!("{what}  –  {why}\n"))
            .collect()
    }
}
