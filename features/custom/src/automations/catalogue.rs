//! The last list of each source, as commands. It is stored, so that their keys work from the start.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashSet},
    rc::{Rc, Weak},
    time::Duration,
};

use async_channel::{Receiver, Sender};
use deskhand_core::{
    Error, Host, Registration, Result, Service,
    command::{Command, CommandGroup, Effects, Kind},
    icon::Symbol,
    storage::{Store, Stored},
    tasks::Task,
};
use serde::{Deserialize, Serialize};

use super::{
    AutomationSettings, PREFIX, running,
    source::{Entry, Source},
};

/// The palette's first frame comes first.
const AFTER_OPENING: Duration = Duration::from_millis(50);

const KIND: &Kind = &Kind {
    id: "automation",
    label: "Automation",
    verb: "Run Automation",
    section: "Automations",
    section_order: 82,
    tie_order: 20,
};

/// By the source's key.
#[derive(Default, Serialize, Deserialize)]
struct Lists(BTreeMap<String, List>);

impl Stored for Lists {
    const NAME: &str = "automations";
    const VERSION: u32 = 1;
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct List {
    entries: Vec<Entry>,
    /// The source has listed nothing since. It may only be out of reach, so they keep their keys.
    is_outdated: bool,
}

pub struct Catalogue {
    host: Host,
    lists: Rc<Store<Lists>>,
    group: CommandGroup,
    /// Those that the commands were made with.
    settings: RefCell<AutomationSettings>,
    /// For each source, so that a slow one holds up no other.
    readers: RefCell<Vec<(Sender<()>, Task)>>,
    me: Weak<Self>,
    _subscriptions: [Registration; 2],
}

impl Service for Catalogue {
    fn start(host: &Host) -> Rc<Self> {
        let catalogue = Rc::new_cyclic(|me| Self {
            host: host.clone(),
            lists: Store::open(host),
            group: host.command_group(),
            settings: AutomationSettings::clone(&host.config.get()).into(),
            readers: RefCell::default(),
            me: me.clone(),
            _subscriptions: [
                host.palette_shown.call(me, Self::wish_for_reload),
                host.config.changed.call(me, Self::follow_config),
            ],
        });
        catalogue.start_readers();
        catalogue
    }
}

async fn read_on_wish(
    host: Host,
    catalogue: Weak<Catalogue>,
    source: Source,
    wished: Receiver<()>,
) {
    let mut has_failed = false;
    while wished.recv().await.is_ok() {
        host.tasks.sleep(AFTER_OPENING).await;
        let outcome = source.read(&host).await;
        match (&outcome, catalogue.upgrade()) {
            (Ok(entries), Some(catalogue)) => catalogue.keep(&source, entries),
            (Err(error), _) if !has_failed => tracing::warn!("{}", named(&source, error)),
            _ => {}
        }
        has_failed = outcome.is_err();
    }
}

fn named(source: &Source, error: &Error) -> Error {
    Error::failed(format!("The automations of `{}`: {error}", source.name()))
}

impl Catalogue {
    /// Reads every source, and gives the first failure.
    pub async fn reload(&self) -> Result<()> {
        let (sources, mut outcome) = (self.settings.borrow().all_sources(), Ok(()));
        for source in sources {
            let kept = source.read(&self.host).await.map(|entries| self.keep(&source, &entries));
            outcome = outcome.and(kept.map_err(|error| named(&source, &error)));
        }
        outcome
    }

    fn start_readers(&self) {
        let readers = self.settings.borrow().all_sources().into_iter().map(|source| {
            let (wishes, wished) = async_channel::bounded(1);
            (
                wishes,
                self.host.tasks.spawn(read_on_wish(
                    self.host.clone(),
                    self.me.clone(),
                    source,
                    wished,
                )),
            )
        });
        self.readers.replace(readers.collect());
        self.register();
        self.wish_for_reload();
    }

    fn wish_for_reload(&self) {
        self.readers
            .borrow()
            .iter()
            .for_each(|(wishes, _)| wishes.try_send(()).unwrap_or_default());
    }

    fn follow_config(&self) {
        let settings = AutomationSettings::clone(&self.host.config.get());
        if settings.enabled && self.settings.replace(settings.clone()) != settings {
            self.start_readers();
        }
    }

    fn keep(&self, source: &Source, entries: &[Entry]) {
        let before = self.lists.get().0.get(&source.key()).cloned().unwrap_or_default();
        let list = match entries {
            [] => List { is_outdated: !before.entries.is_empty(), ..before.clone() },
            _ => List { entries: entries.into(), is_outdated: false },
        };
        if list != before {
            self.lists.update(|lists| drop(lists.0.insert(source.key(), list)));
            self.register();
        }
    }

    /// Of two with one id, the first counts.
    fn register(&self) {
        let mut commands = Vec::new();
        for source in self.settings.borrow().all_sources() {
            if let Some(list) = self.lists.get().0.get(&source.key()) {
                commands
                    .extend(list.entries.iter().map(|it| command(&source, it, !list.is_outdated)));
            }
        }
        let mut ids = HashSet::new();
        commands.retain(|it: &Command| ids.insert(it.id.clone()));
        self.group.replace(commands);
        self.host.palette().refresh();
    }
}

fn command(source: &Source, entry: &Entry, listed: bool) -> Command {
    let id = format!("{PREFIX}{}.{}", source.name(), entry.id);
    let (line, journal) = (source.command(entry), source.journal(entry));
    let run = async move |call| running::run(call, line.clone(), journal.clone()).await;
    let mut command = Command::new(id, &entry.name, Effects::CHANGES | Effects::RUNS_ANYTHING, run);
    (command.kind, command.subtitle, command.listed) = (KIND, Some(source.name().into()), listed);
    command.icon(Symbol::Workflow)
}
