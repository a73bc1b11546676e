//! Follows the config file while Deskhand runs.

use std::{
    cell::RefCell,
    collections::BTreeSet,
    path::{Path, PathBuf},
    rc::Rc,
    time::Duration,
};

use async_channel::Sender;
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Config, Edit, Problem, edit, parse};
use crate::{
    Host, Result, Service,
    palette::Notice,
    paths::create_private_folder,
    storage::{Store, Stored},
    tasks::{Task, on_worker},
};

/// Editors save in several steps, and the file is only read once they are done.
const QUIET: Duration = Duration::from_millis(150);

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
    watching: RefCell<Option<Task>>,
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
            watching: RefCell::default(),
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
                let (file, changed) = (host.paths.config_file(), changed.clone());
                let Ok(_watcher) = on_worker(move || watch(&file, changed)).await else { return };
                let Some(live) = weak.upgrade() else { return };
                live.reload().await;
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

    /// All of them, or none.
    pub async fn edit_all(&self, edits: Vec<Edit>) -> Result<()> {
        let file = self.host.paths.config_file();
        self.host.storage.in_order(move || edit::edit_file(&file, edits)).await??;
        self.reload().await;
        Ok(())
    }

    async fn reload(&self) {
        let file = self.host.paths.config_file();
        if let Ok(text) = self.host.storage.in_order(move || parse::read(&file)).await {
            self.load(text);
        }
    }

    /// Whether the last good config had to be saved.
    fn load(&self, text: Result<Option<String>, Problem>) -> bool {
        let last_good = self.last_good.get().0.clone();
        let parse::Parsed { values, problems, .. } = self.host.config.evaluate(text, &last_good);
        if self.host.config.apply(&values) {
            self.host.events.emit("config.changed", json!({}));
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
        let parse::Parsed { values, problems, is_toml } =
            self.evaluate(parse::read(file), &Map::new());
        self.apply(&values);
        Loaded { problems, is_usable: is_toml }
    }
}

/// Watches folders rather than the file, since most editors replace it: the one that holds it,
/// and those of the links that lead from it.
fn watch(file: &Path, changed: Sender<()>) -> Option<RecommendedWatcher> {
    const MAX_LINKS: usize = 8;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(file.to_owned()), follow).take(MAX_LINKS);
    // Where the folder cannot be made there is no file to follow either.
    create_private_folder(file.parent()?).ok()?;
    let mut folders = BTreeSet::new();
    let mut wanted = BTreeSet::new();
    for step in chain {
        let Some(folder) = step.parent().and_then(|folder| folder.canonicalize().ok()) else {
            break;
        };
        wanted.extend([folder.join(step.file_name()?), folder.clone()]);
        folders.insert(folder);
    }

    let handler = move |event: notify::Result<notify::Event>| {
        let is_ours = |event: &notify::Event| event.paths.iter().any(|path| wanted.contains(path));
        if event.is_ok_and(|event| event.need_rescan() || is_ours(&event)) {
            let _already_told = changed.try_send(());
        }
    };
    let settings = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let started = RecommendedWatcher::new(handler, settings).and_then(|mut watcher| {
        folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
        Ok(watcher)
    });
    started.inspect_err(|error| tracing::warn!("config edits need a restart: {error}")).ok()
}
