//! Follows the config file while Deskhand runs.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    path::{Path, PathBuf},
    rc::Rc,
};

use async_channel::Sender;
use deskhand_desktop::Watch;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Config, Edit, Problem, edit, parse};
use crate::{
    Host, Result, Service, Signal,
    palette::Notice,
    paths::create_private_folder,
    storage::{Store, Stored},
    tasks::{Task, on_worker},
    watch::{self, QUIET},
};

/// The values that last loaded, which stand in for a broken file across restarts too.
#[derive(Default, Serialize, Deserialize)]
struct LastGood(Map<String, Value>);

impl Stored for LastGood {
    const NAME: &str = "last-good-config";
    const VERSION: u32 = 1;
}

pub struct LiveConfig {
    host: Host,
    last_good: Rc<Store<LastGood>>,
    problems: RefCell<Vec<Problem>>,
    first_start: bool,
    /// The file has been TOML, or absent, at some time in this run.
    has_loaded: Cell<bool>,
    watching: RefCell<Option<Task>>,
    /// At the start, and whenever `config.toml` or `config.py` may have changed.
    pub looked: Signal,
}

impl Service for LiveConfig {
    fn start(host: &Host) -> Rc<Self> {
        let text = parse::read(&host.paths.config_file());
        let last_good = Store::open(host);
        let first_start = !last_good.existed() && text == Ok(None);
        let live = Rc::new(Self {
            host: host.clone(),
            last_good,
            problems: RefCell::default(),
            first_start,
            has_loaded: Cell::new(false),
            watching: RefCell::default(),
            looked: Signal::default(),
        });
        if !live.load(text) && first_start {
            live.last_good.update(|_| {});
        }
        let weak = Rc::downgrade(&live);
        let host = host.clone();
        live.watching.replace(Some(live.host.tasks.spawn(async move {
            let (changed, changes) = async_channel::bounded(1);
            loop {
                // Made anew each time, because the file may now be a link to somewhere else.
                let (files, changed) =
                    ([host.paths.config_file(), host.paths.script_file()], changed.clone());
                let Ok(_watcher) = on_worker(move || watch(&files, changed)).await else { return };
                let Some(live) = weak.upgrade() else { return };
                live.reload().await;
                live.looked.notify();
                drop(live);
                host.tasks.settled(&changes, QUIET).await;
            }
        })));
        live
    }
}

impl LiveConfig {
    /// There is no config, and Deskhand has not run before.
    pub fn is_first_start(&self) -> bool {
        self.first_start
    }

    pub fn problems(&self) -> Vec<Problem> {
        self.problems.borrow().clone()
    }

    /// Makes one [`Edit`] to the file, and applies it.
    pub async fn edit(
        &self,
        path: &[&str],
        change: impl FnOnce(Option<Value>) -> Option<Value> + Send + 'static,
    ) -> Result<()> {
        self.edit_all(vec![Edit::new(path, change)]).await
    }

    /// The same for a list of texts. An empty one is removed.
    pub async fn edit_list(
        &self,
        path: &[&str],
        change: impl FnOnce(&mut Vec<Value>) + Send + 'static,
    ) -> Result<()> {
        let edit = move |written: Option<Value>| {
            let mut list = match written {
                Some(Value::Array(list)) => list,
                // One text written without its brackets.
                other => other.into_iter().filter(Value::is_string).collect(),
            };
            change(&mut list);
            (!list.is_empty()).then(|| list.into())
        };
        self.edit(path, edit).await
    }

    /// Two texts of a list change places.
    pub async fn swap(&self, path: &[&str], pair: [String; 2]) -> Result<()> {
        let change = move |list: &mut Vec<Value>| {
            if let [Some(a), Some(b)] = pair.map(|text| list.iter().position(|it| *it == text)) {
                list.swap(a, b);
            }
        };
        self.edit_list(path, change).await
    }

    /// All of them, or none.
    pub async fn edit_all(&self, edits: Vec<Edit>) -> Result<()> {
        let file = self.host.paths.config_file();
        self.host.storage.in_order(move || edit::edit_file(&file, edits)).await??;
        self.reload().await;
        Ok(())
    }

    pub async fn reload(&self) {
        let file = self.host.paths.config_file();
        if let Ok(text) = self.host.storage.in_order(move || parse::read(&file)).await {
            self.load(text);
        }
    }

    /// Whether the last good config had to be saved.
    fn load(&self, text: Result<Option<String>, Problem>) -> bool {
        let last_good = self.last_good.get().0.clone();
        let config = &self.host.config;
        let parse::Parsed { values, problems, is_toml, mut in_doubt } =
            config.evaluate(text, &last_good);
        self.has_loaded.update(|before| before || is_toml);
        if !self.has_loaded.get() && !self.last_good.existed() {
            in_doubt = config.declarations().map(|it| it.table.into()).collect();
        }
        let has_other_doubts = config.in_doubt.replace(in_doubt.clone()) != in_doubt;
        if config.apply(&values) {
            self.host.events.emit("config.changed", json!({}));
        } else if has_other_doubts {
            config.changed.notify();
        }
        if *self.problems.borrow() != problems {
            self.announce(&problems);
            self.problems.replace(problems);
        }
        let differs = values != last_good;
        if differs {
            self.last_good.update(|last_good| last_good.0 = values);
        }
        differs
    }

    fn announce(&self, problems: &[Problem]) {
        let file = self.host.paths.config_file();
        problems.iter().for_each(|problem| tracing::warn!("{}", problem.in_file(&file)));
        let notice = match problems {
            [] => Notice::success("config.toml has no problems now"),
            [first, rest @ ..] => {
                let count =
                    if rest.is_empty() { "".into() } else { format!(" (1 of {})", problems.len()) };
                Notice::failure(first.in_file(Path::new("config.toml")) + &count)
            }
        };
        self.host.palette().notify(notice);
    }
}

pub struct Loaded {
    pub problems: Vec<Problem>,
    /// If not, none of it applies.
    pub is_usable: bool,
}

impl Config {
    fn evaluate(
        &self,
        text: Result<Option<String>, Problem>,
        last_good: &Map<String, Value>,
    ) -> parse::Parsed {
        let text = match text {
            Ok(text) => text.unwrap_or_default(),
            Err(problem) => return parse::Parsed::unreadable(problem, last_good),
        };
        let parsed = parse::parse(self, &text, last_good);
        if parsed.is_toml {
            self.text.replace(text);
        }
        parsed
    }

    /// Applies a file once, for a short-lived process that leaves the stored state to the daemon.
    pub fn load_once(&self, file: &Path) -> Loaded {
        let parse::Parsed { values, problems, is_toml, in_doubt } =
            self.evaluate(parse::read(file), &Map::new());
        self.in_doubt.replace(in_doubt);
        self.apply(&values);
        Loaded { problems, is_usable: is_toml }
    }
}

/// Watches folders rather than the file, since most editors replace it: the one that holds it,
/// and those of the links that lead from it.
fn watch(files: &[PathBuf], changed: Sender<()>) -> Option<Watch> {
    const MAX_LINKS: usize = 8;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = |file: &PathBuf| std::iter::successors(Some(file.clone()), follow).take(MAX_LINKS);
    // Where the folder cannot be made there is no file to follow either.
    create_private_folder(files.first()?.parent()?).ok()?;
    let mut folders = BTreeSet::new();
    let mut wanted = BTreeSet::new();
    for step in files.iter().flat_map(chain) {
        let Some(folder) = step.parent().and_then(|folder| folder.canonicalize().ok()) else {
            continue;
        };
        wanted.extend([folder.join(step.file_name()?), folder.clone()]);
        folders.insert(folder);
    }

    watch::folders(&folders, move |path| wanted.contains(path), changed)
}
