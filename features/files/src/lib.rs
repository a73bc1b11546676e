//! File search: an index of the names under some folders, and a screen that searches it.

mod actions;
mod index;
mod preview;
mod screen;
mod tree;

use deskhand_core::{
    Error, Feature, Host, Result,
    command::{Arg, ArgType, Call, Command, Effects},
    config::{Declaration, Settings},
    icon::Symbol,
    tasks::on_worker,
};
use deskhand_desktop::{FileKind, Finding};
use deskhand_services::opener;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    index::{Found, Index},
    screen::FileScreen,
};

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<FileSettings>()],
    enabled: |config| config.get::<FileSettings>().enabled,
    commands,
    start: |scope| scope.keep(scope.service::<Index>()),
    ..Feature::named("files")
};

/// What Ctrl+F offers, and what `files.find` takes in lower case.
const FILTERS: [(&str, Option<FileKind>); 7] = [
    ("All Types", None),
    ("Folders", Some(FileKind::Folder)),
    ("Documents", Some(FileKind::Document)),
    ("Images", Some(FileKind::Image)),
    ("Audio", Some(FileKind::Audio)),
    ("Videos", Some(FileKind::Video)),
    ("Archives", Some(FileKind::Archive)),
];

/// File search.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct FileSettings {
    /// Whether files can be searched.
    enabled: bool,
    /// The folders to search, with all below them.
    scopes: Vec<String>,
    /// Names or paths to leave out, besides `node_modules`, `target`, `build` and `dist`.
    ignore: Vec<String>,
}

impl Default for FileSettings {
    fn default() -> Self {
        Self { enabled: true, scopes: vec!["~".into()], ignore: Vec::new() }
    }
}

impl Settings for FileSettings {
    const TABLE: &str = "files";
}

fn commands() -> Vec<Command> {
    let query = || Arg::optional("query", "Query", ArgType::Text).without_field();
    vec![
        Command::new("files.search", screen::TITLE, Effects::OPENS_SCREEN, async |call| {
            call.open(FileScreen::new(&call.host), call.args.text("query"));
            Ok(())
        })
        .arg(query())
        .icon(Symbol::FileSearch)
        .keywords(&["find", "folders", "documents"])
        .fallback()
        .suggested(),
        Command::new("files.find", "Find Files", Effects::READS_PRIVATE, find)
            .arg(query())
            .arg(Arg::optional("type", "Type", ArgType::Text))
            .for_scripts(),
    ]
}

/// What is known of the scopes. None is touched for this.
pub fn diagnose(host: &Host) -> Vec<Finding> {
    let fix = "Check the folder, or `scopes` under [files]";
    let faults = (FEATURE.enabled)(&host.config).then(|| host.service::<Index>().faults());
    faults.into_iter().flatten().map(|fault| Finding::fails("File search", fault, fix)).collect()
}

async fn find(call: Call) -> Result<Vec<Value>> {
    let (index, query) = (call.host.service::<Index>(), call.args.text("query").to_owned());
    let kind = match call.args.text("type") {
        "" => None,
        named => {
            FILTERS.iter().find(|it| it.0.eq_ignore_ascii_case(named)).map(|it| it.1).ok_or_else(
                || {
                    Error::wrong_call(
                        "`type` must be folders, documents, images, audio, videos or archives",
                    )
                },
            )?
        }
    };
    call.unless_cancelled(index.catch_up()).await?;
    let view = index.view();
    let described = |Found { path, .. }| match path.to_str() {
        Some(path) => json!({ "path": path }),
        None => json!({ "path": path.to_string_lossy(), "url": opener::address(&path) }),
    };
    on_worker(move || view.search(&query, kind).into_iter().map(described).collect()).await
}
