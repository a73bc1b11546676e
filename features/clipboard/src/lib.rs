//! Clipboard history: `capture` reads what is copied, the `store` keeps it, and the `screen` finds it
//! again.

mod actions;
mod capture;
mod commands;
mod entry;
mod history;
mod ocr;
mod retention;
mod screen;
mod settings;
mod store;
#[cfg(test)]
mod tests;

use std::{path::Path, rc::Rc};

use deskhand_core::{
    Feature, Host, Result, Scope,
    command::{Args, Caller},
    config::Declaration,
    provider::Provider,
    screen::{Action, Input},
};
use deskhand_desktop::Finding;
use deskhand_services::Delivery;

use crate::{
    entry::Content,
    history::{History, seconds},
    settings::ClipboardSettings,
    store::Shelf,
};

/// The settings, and what works while the history is off.
pub const SWITCH: Feature = Feature {
    settings: &[Declaration::of::<ClipboardSettings>()],
    id_prefixes: &[commands::CLEAR],
    start: offer_clearing,
    ..Feature::named("clipboard")
};

pub const HISTORY: Feature =
    Feature { enabled: is_enabled, commands: commands::all, start, ..Feature::named("clipboard") };

const NO_CAPTURE: &str = "This desktop does not tell Deskhand what is copied";

fn is_enabled(config: &deskhand_core::config::Config) -> bool {
    config.get::<ClipboardSettings>().enabled
}

fn offer_clearing(scope: &Scope) {
    let (group, host) = (scope.command_group(), scope.host.clone());
    let register = move || group.replace(vec![commands::clear(is_enabled(&host.config))]);
    register();
    scope.keep(scope.config.changed.subscribe(register));
}

fn start(scope: &Scope) {
    let history = scope.service::<History>();
    scope.keep(scope.service::<Delivery>());
    scope.keep(scope.service::<commands::Walk>());
    scope.keep(scope.service::<retention::Retention>());
    scope.keep(capture::start(&history));
    scope.keep(ocr::index_while_wanted(&history));
    scope.provide(Rc::new(TabStop));
}

struct TabStop;

impl Provider for TabStop {
    fn flip(&self) -> Option<Action> {
        Some(Action::new(screen::TITLE, async |Input { host, query, .. }| {
            let args = Args::default().with("query", query);
            host.run(commands::HISTORY, args, Caller::Palette).await.map(drop)
        }))
    }
}

/// Adds texts to the history that is kept in `folder`, the first on top. It blocks.
pub fn add_texts(folder: &Path, texts: &[String]) -> Result<()> {
    let content = |text: &String| Content::Text { text: text.clone().into(), html: Vec::new() };
    let contents = Vec::from_iter(texts.iter().map(content));
    Shelf::at(folder.into()).add(|store| store.record(&contents, "", seconds())).map(drop)
}

pub fn diagnose(host: &Host) -> Option<Finding> {
    const SUBJECT: &str = "Clipboard";
    is_enabled(&host.config).then(|| match host.service::<History>().hindrance() {
        Some(why) => {
            let why = deskhand_core::Error::failed(why);
            let (cause, fix) = why.cause_and_fix();
            Finding::fails(SUBJECT, cause, fix)
        }
        None => Finding::works(SUBJECT, "copies are recorded"),
    })
}
