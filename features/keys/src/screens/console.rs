//! The console: the engine's switch, the names to write in a config, and the log.

use std::{cell::RefCell, rc::Rc};

use deskhand_core::{
    Registration,
    icon::Symbol,
    journal::{self, Level, Line},
    screen::{Action, Input, Row, Screen, Section, Traits},
    tasks::Task,
};
use deskhand_key_engine::focus_path;
use serde_json::Value;

use super::has_words;
use crate::Keys;

/// The least severe level that each shows.
const FILTERS: [(&str, Level); 4] = [
    ("All Lines", Level::TRACE),
    ("Information", Level::INFO),
    ("Warnings", Level::WARN),
    ("Errors", Level::ERROR),
];

/// These work the console itself, and would replace the key that is about to be copied.
const OWN_KEYS: [&str; 3] = ["Return", "Up", "Down"];

pub struct Console {
    keys: Rc<Keys>,
    last_key: Rc<RefCell<Option<String>>>,
    rows: Vec<(Row, Vec<Action>)>,
    _following: ([Task; 2], Registration),
}

impl Console {
    pub const TITLE: &str = "Show Console";

    pub fn new(keys: Rc<Keys>) -> Self {
        let (host, last_key) = (keys.host.clone(), Rc::<RefCell<_>>::default());
        let refresh = move || host.palette().refresh();
        let (lines, on_line) = (journal::listen(), refresh.clone());
        let log = keys.host.tasks.spawn(async move {
            while lines.recv().await.is_ok() {
                on_line();
            }
        });
        let (listener, pressed, on_key) = (keys.clone(), last_key.clone(), refresh.clone());
        let presses = keys.host.tasks.spawn(async move {
            let (events, _listening) = listener.listen(false);
            while let Ok(traced) = events.recv().await {
                // A console that was dismissed can linger, and must not learn other apps' keys.
                let is_ours = listener.context.borrow().palette_has_keyboard;
                if is_ours && traced.event.starts_with('+') && !OWN_KEYS.contains(&&*traced.key) {
                    pressed.replace(Some(traced.key));
                    on_key();
                }
            }
        });
        let _following = ([log, presses], keys.changed.subscribe(refresh));
        Self { keys, last_key, rows: Vec::new(), _following }
    }

    fn engine_rows(&self) -> Vec<(Row, Vec<Action>)> {
        let (health, keys) = (self.keys.health(), self.keys.clone());
        let row = |id: &str, title: &str, subtitle: &str, icon: Symbol| Row {
            id: id.into(),
            title: title.into(),
            subtitle: Some(subtitle.into()),
            icon: Some(icon.into()),
            ..Row::default()
        };
        let is_on = health.state == "active";
        let (verb, icon) = if is_on { ("Pause", Symbol::Pause) } else { ("Resume", Symbol::Play) };
        let switch = Action::new(format!("{verb} Remapping"), async move |_: Input| {
            keys.set_paused(is_on);
            Ok(())
        });
        let lever = if is_on { Symbol::ToggleRight } else { Symbol::ToggleLeft };
        let detail = Some(if is_on { "On" } else { "Off" }.into());
        let engine = Row { detail, ..row("engine", "Key Engine", &health.detail, lever) };
        let switch = (health.state != "off").then(|| switch.icon(icon));
        let mut rows = vec![(engine, Vec::from_iter(switch))];

        let copy = |what: &str, text| Action::copy(format!("Copy {what}"), text).icon(Symbol::Copy);
        if is_on {
            let key = self.last_key.borrow().clone();
            let hint = key.as_deref().unwrap_or("Press one to see its name");
            let last = row("key", "Last Key", hint, Symbol::Keyboard);
            let action = key.clone().map(|key| copy("Key", key));
            rows.push((Row { key, ..last }, Vec::from_iter(action)));
        }
        if let Some(focus) = self.keys.host.desktop.display.remapping.context().focus {
            let setting = |name, value: &str| format!("{name} = {}", Value::from(value));
            let (path, app) = (
                focus_path(&focus, &self.keys.controls()),
                focus.names.first().map_or("", String::as_str),
            );
            let actions =
                vec![copy("Path", setting("path", &path)), copy("App", setting("app", app))];
            rows.push((row("focus", "Focus", &path, Symbol::AppWindow), actions));
        }
        rows
    }
}

/// `folder` is that of the config, which would fill the row.
fn log_row(Line { number, time, level, text }: Line, folder: &str) -> (Row, Vec<Action>) {
    let icon = match level {
        Level::ERROR => Symbol::CircleX,
        Level::WARN => Symbol::TriangleAlert,
        Level::INFO => Symbol::Info,
        _ => Symbol::Bug,
    };
    let age = match time.elapsed().as_secs() / 60 {
        0 => "Just now".into(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes => format!("{} h ago", minutes / 60),
    };
    let row = Row {
        id: number.to_string(),
        title: text.replace(folder, ""),
        icon: Some(icon.into()),
        detail: Some(age),
        ..Row::default()
    };
    (row, vec![Action::copy("Copy Line", text).icon(Symbol::Copy)])
}

impl Screen for Console {
    fn traits(&self) -> Traits {
        Traits {
            title: "Console".into(),
            icon: Some(Symbol::SquareTerminal.into()),
            placeholder: "Search the log…".into(),
            filters: FILTERS.map(|(name, _)| name.into()).into(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, filter: usize) -> Vec<Section> {
        self.rows = self.engine_rows();
        let (own, mut lines) = (self.rows.len(), journal::lines());
        lines.retain(|line| line.level <= FILTERS[filter].1 && has_words(query, &[&line.text]));
        let folder = format!("{}/", self.keys.host.paths.config.display());
        self.rows.extend(lines.into_iter().map(|line| log_row(line, &folder)));
        vec![Section::titled("Keys", own), Section::titled("Log", self.rows.len() - own)]
    }

    fn row(&self, index: usize) -> Row {
        self.rows[index].0.clone()
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.rows.iter().position(|(row, _)| row.id == id)
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        index.map(|index| self.rows[index].1.clone()).unwrap_or_default()
    }
}
