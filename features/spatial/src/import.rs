//! Brings a SpacialShell config over. What cannot come is listed by its name, never by its value.

use std::path::{Path, PathBuf};

use deskhand_core::{
    Error, Result,
    command::{Arg, ArgType, Call, Command, Effects},
    config::{Edit, LiveConfig, Settings, read_values},
    icon::Symbol,
    palette::Notice,
};
use deskhand_desktop::Chord;
use deskhand_services::AppIndex;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{
    SpatialSettings, actions,
    keymap::{Binding, Keymap, parse_chord},
    settings::{Preset, SymbolName, with_records},
};

const USUAL_PATH: &str = "~/.config/spacial-shell/config.toml";
const RECORDS: [&str; 6] = ["layout", "workspace", "ephemeral", "float", "ignore", "tile"];

pub fn command() -> Command {
    Command::new("import.spacialshell", "Import SpacialShell Settings", Effects::CHANGES, run)
        .arg(Arg::optional("path", "Path", ArgType::Text))
        .icon(Symbol::Import)
        .unlinkable()
}

#[derive(Default, Serialize)]
struct Report {
    imported: Vec<String>,
    skipped: Vec<String>,
    /// Named by a rule or a category, as macOS knows them.
    not_installed: Vec<String>,
}

async fn run(Call { host, args, .. }: Call) -> Result<Report> {
    let given = Some(args.text("path").trim()).filter(|it| !it.is_empty()).unwrap_or(USUAL_PATH);
    let home = std::env::home_dir().unwrap_or_default();
    let path: PathBuf = home.join(given.strip_prefix("~/").unwrap_or(given));
    let file = path.clone();
    let theirs = deskhand_core::tasks::on_worker(move || read_values(&file)).await?;
    let theirs = theirs.map_err(|problem| Error::failed(problem.in_file(Path::new(&path))))?;
    let absent =
        || Error::failed(format!("There is no file {}. Name one with `path`", path.display()));

    let mut import = Import {
        preset: host.config.get::<SpatialSettings>().keybinding_preset,
        ..Import::default()
    };
    import.read(theirs.as_ref().and_then(Value::as_object).ok_or_else(absent)?);
    let Import { edits, mut report, mut apps, .. } = import;
    host.service::<LiveConfig>().edit_all(edits).await?;
    let index = host.service::<AppIndex>();
    host.loaded().await;
    apps.retain(|app| index.of_class(app, None).is_none());
    apps.sort();
    apps.dedup();
    report.not_installed = apps;

    let mut news = format!("Imported {} settings", report.imported.len());
    for (words, names) in [("Skipped", &report.skipped), ("Not installed", &report.not_installed)] {
        news.extend((!names.is_empty()).then(|| format!(". {words}: {}", names.join(", "))));
    }
    host.palette().notify(Notice::success(news));
    Ok(report)
}

struct Import {
    preset: Preset,
    edits: Vec<Edit>,
    report: Report,
    apps: Vec<String>,
}

impl Default for Import {
    fn default() -> Self {
        Self {
            preset: Preset::Super,
            edits: Vec::new(),
            report: Report::default(),
            apps: Vec::new(),
        }
    }
}

fn is_accepted(key: &str, value: &Value) -> bool {
    key != "enabled" && serde_json::from_value::<SpatialSettings>(json!({ key: value })).is_ok()
}

fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

impl Import {
    fn read(&mut self, theirs: &Map<String, Value>) {
        for (name, value) in theirs
            .iter()
            .filter(|(name, _)| !["keybindings", "keybinding-overrides"].contains(&name.as_str()))
        {
            let key =
                if name == "dock-attention" { "attention".into() } else { name.replace('-', "_") };
            match value {
                Value::Array(records) if RECORDS.contains(&key.as_str()) => {
                    self.records(&key, records)
                }
                Value::Object(_) if is_accepted(&key, &json!({})) => {
                    for (inner, value) in entries(value) {
                        let is_sound = is_accepted(&key, &json!({ inner: value }));
                        self.note(
                            format!("{name}.{inner}"),
                            is_sound.then_some((vec![&key, inner], value.clone())),
                        );
                        self.apps
                            .extend((is_sound && key == "app_categories").then(|| inner.clone()));
                    }
                }
                _ => {
                    let value = if key == "keybinding_preset" && value == "fn" {
                        "super".into()
                    } else {
                        value.clone()
                    };
                    let preset = serde_json::from_value(value.clone())
                        .ok()
                        .filter(|_| key == "keybinding_preset");
                    self.preset = preset.unwrap_or(self.preset);
                    self.note(
                        name.clone(),
                        is_accepted(&key, &value).then_some((vec![&key], value)),
                    );
                }
            }
        }
        let table = |name| theirs.get(name).into_iter().flat_map(entries);
        for (name, chord) in table("keybinding-overrides") {
            let (chord, command) =
                (chord.as_str().and_then(chord_of), actions::from_spacialshell(name));
            let Keymap(usual) = Keymap::of_preset(self.preset);
            let is_replaced = |it: &&Binding| {
                chord.is_some_and(|new| new != it.chord) && Some(&it.id) == command.as_ref()
            };
            for old in usual.iter().filter(is_replaced) {
                // Another override may have been given that key already.
                let path = [SpatialSettings::TABLE, "keys", &old.chord.to_string()];
                self.edits.push(Edit::new(&path, |given| given.or(Some("".into()))));
            }
            self.key(format!("keybinding-overrides.{name}"), chord, command);
        }
        for (chord, name) in table("keybindings") {
            self.key(
                format!("keybindings.{chord}"),
                chord_of(chord),
                name.as_str().and_then(actions::from_spacialshell),
            );
        }
    }

    fn note(&mut self, name: String, setting: Option<(Vec<&str>, Value)>) {
        let Some((mut path, value)) = setting else { return self.report.skipped.push(name) };
        path.insert(0, SpatialSettings::TABLE);
        self.edits.push(Edit::new(&path, |_| Some(value)));
        self.report.imported.push(name);
    }

    fn key(&mut self, name: String, chord: Option<Chord>, command: Option<String>) {
        let chord = chord.map(|chord| chord.to_string());
        self.note(
            name,
            chord.as_deref().zip(command).map(|(chord, it)| (vec!["keys", chord], it.into())),
        );
    }

    /// They join those that are there, and replace one with the same id or name.
    fn records(&mut self, key: &str, records: &[Value]) {
        let mut sound = Vec::new();
        for (at, record) in (1..).zip(records) {
            let mut fields = Map::new();
            for (field, value) in entries(record) {
                let symbol = value.as_str().and_then(|it| SymbolName::try_from(it.to_owned()).ok());
                match (field.as_str(), symbol.filter(|_| key == "workspace")) {
                    ("symbol", Some(symbol)) => drop(fields.insert(field.clone(), symbol.0.into())),
                    ("symbol", None) => self.report.skipped.push(format!("{key} {at}: symbol")),
                    ("bundle-id", _) => drop(fields.insert("app".into(), value.clone())),
                    _ => drop(fields.insert(field.replace('-', "_"), value.clone())),
                }
            }
            let is_sound = is_accepted(key, &json!([fields]));
            if is_sound { &mut self.report.imported } else { &mut self.report.skipped }
                .push(format!("{key} {at}"));
            self.apps.extend(
                fields.get("app").and_then(Value::as_str).filter(|_| is_sound).map(String::from),
            );
            sound.extend(is_sound.then_some(Value::Object(fields)));
        }
        let identity =
            |record: &Value| record.get("id").or(record.get("name")).unwrap_or(record).clone();
        let put = move |ours| with_records(ours, sound, identity);
        self.edits.push(Edit::new(&[SpatialSettings::TABLE, key], put));
    }
}

fn chord_of(theirs: &str) -> Option<Chord> {
    let words = theirs.split('-').map(|word| match word.trim().to_lowercase().as_str() {
        "fn" | "cmd" | "command" => "Super",
        "option" => "Alt",
        "leftsquarebracket" => "OpenBracket",
        "rightsquarebracket" => "CloseBracket",
        "backtick" => "BackQuote",
        _ => word,
    });
    parse_chord(&words.collect::<Vec<_>>().join("-")).ok()
}
