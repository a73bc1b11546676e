//! Quicklinks: addresses and paths with blanks to fill in, each as the command `quicklink.<id>`.

mod destination;
mod form;
mod library;
mod sharing;
#[cfg(test)]
mod tests;

use deskhand_core::{
    Feature, Scope,
    command::{Arg, ArgType, Command, Effects},
    config::{Declaration, Flaw, Records, Review, Settings, record_id},
    icon::Symbol,
};
use deskhand_services::{Delivery, collection};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{destination::Link, library::Library};

pub const FEATURE: Feature = Feature {
    settings: &[Declaration::of::<Quicklinks>()],
    commands,
    id_prefixes: &[RECORDS.prefix],
    start,
    ..Feature::named("quicklinks")
};

const RECORDS: Records =
    Records { table: Quicklinks::TABLE, prefix: "quicklink.", id_of_name: str::to_owned };

/// Links that open from the palette.
#[derive(Default, Deserialize, JsonSchema)]
struct Quicklinks(Vec<Quicklink>);

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Quicklink {
    /// Its command is `quicklink.` and this; its name, if it has none.
    #[serde(default)]
    id: String,
    /// What it is found by.
    name: String,
    /// An address or a path, which may have tokens such as `{argument}`.
    #[schemars(with = "String")]
    link: Link,
    /// The id of the app that opens it, in place of the default one.
    #[serde(default)]
    open_with: String,
    /// A name in the icon theme, or a file.
    #[serde(default)]
    icon: String,
    /// List it before the others.
    #[serde(default)]
    pinned: bool,
    /// Whether it has a row and a key.
    #[serde(default = "yes")]
    enabled: bool,
    /// Whether the root search lists it too.
    #[serde(default = "yes")]
    show_in_root: bool,
}

fn yes() -> bool {
    true
}

impl Quicklink {
    fn id(&self) -> &str {
        record_id(&self.id, &self.name)
    }
}

impl Settings for Quicklinks {
    const TABLE: &str = "quicklink";

    fn review(config: &Review) -> Vec<Flaw> {
        RECORDS.flaws(config, config.get::<Self>().0.iter().map(Quicklink::id))
    }
}

fn start(scope: &Scope) {
    scope.keep(scope.service::<Delivery>());
    scope.provide(collection::root_rows(scope.service::<Library>()));
}

fn commands() -> Vec<Command> {
    let path = |arg: fn(&str, &str, ArgType) -> Arg| arg("path", "File", ArgType::Text);
    let mut all = collection::commands::<Library>("quicklinks.search");
    all.extend([
        Command::new("quicklinks.import", "Import Quicklinks", Effects::CHANGES, sharing::import)
            .arg(path(Arg::required))
            .icon(Symbol::Import)
            .unlinkable(),
        Command::new(
            "quicklinks.export",
            "Export Quicklinks",
            Effects::CHANGES | Effects::READS_PRIVATE,
            sharing::export,
        )
        .arg(path(Arg::required))
        .icon(Symbol::Share)
        .unlinkable(),
    ]);
    all
}
