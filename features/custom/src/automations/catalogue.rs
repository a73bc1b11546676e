//! The last list of each source, as commands. It is stored, so that their keys work from the start.

use std::{
    cell::RefCell,
    collections::BTreeMap,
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

/// By the source's name.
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
    wishes: Sender<()>,
    _reloading: Task,
    _subscriptions: [Registration; 2],
}

impl Service for Catalogue {
    fn start(host: &Host) -> Rc<Self> {
        let (wishes, wished) = async_channel::bounded(1);
        let catalogue = Rc::new_cyclic(|me| Self {
            host: host.clone(),
            lists: Store::open(host),
            group: host.command_group(),
            settings: AutomationSettings::clone(&host.config.get()).into(),
            wishes,
            _reloading: host.tasks.spawn(reload_on_wish(host.clone(), me.clone(), wished)),
            _subscriptions: [
                host.palette_shown.call(me, Self::wish_for_reload),
                host.config.changed.call(me, Self::follow_config),
            ],
        });
        catalogue.register();
        catalogue.wish_for_reload();
        catalogue
    }
}

async fn reload_on_wish(host: Host, catalogue: Weak<Catalogue>, wished: Receiver<()>) {
    let mut last_failure = None;
    while wished.recv().await.is_ok() {
        host.tasks.sleep(AFTER_OPENING).await;
        let Some(sources) = catalogue.upgrade().map(|it| it.settings.borrow().all_sources()) else {
            return;
        };
        let failure = read_all(&host, &catalogue, sources).await.err().map(|it| it.message);
        if let Some(message) = failure.as_ref().filter(|_| failure != last_failure) {
            tracing::warn!("{message}");
        }
        last_failure = failure;
    }
}

/// Side by side, so that a slow source holds up no other. The catalogue may end meanwhile.
async fn read_all(host: &Host, catalogue: &Weak<Catalogue>, sources: Vec<Source>) -> Result<()> {
    let (tell, outcomes) = async_channel::unbounded();
    let _reads = Vec::from_iter(sources.into_iter().map(|source| {
        let (own, tell) = (host.clone(), tell.clone());
        host.tasks.spawn(async move {
            let _nobody_waits = tell.try_send((source.read(&own).await, source));
        })
    }));
    drop(tell);
    let mut outcome = Ok(());
    while let Ok((entries, source)) = outcomes.recv().await {
        match entries {
            Ok(entries) => {
                catalogue.upgrade().into_iter().for_each(|it| it.keep(&source, &entries))
            }
            Err(error) => {
                let name = source.name();
                outcome = Err(Error::failed(format!("The automations of `{name}`: {error}")));
            }
        }
    }
    outcome
}

impl Catalogue {
    pub async fn reload(self: &Rc<Self>) -> Result<()> {
        let sources = self.settings.borrow().all_sources();
        read_all(&self.host, &Rc::downgrade(self), sources).await
    }

    fn wish_for_reload(&self) {
        let _one_is_due = self.wishes.try_send(());
    }

    fn follow_config(&self) {
        let settings = AutomationSettings::clone(&self.host.config.get());
        if settings.enabled && self.settings.replace(settings.clone()) != settings {
            self.register();
            self.wish_for_reload();
        }
    }

    fn keep(&self, source: &Source, entries: &[Entry]) {
        let before = self.lists.get().0.get(source.name()).cloned().unwrap_or_default();
        let list = match entries {
            [] => List { is_outdated: !before.entries.is_empty(), ..before.clone() },
            _ => List { entries: entries.into(), is_outdated: false },
        };
        if list != before {
            self.lists.update(|lists| drop(lists.0.insert(source.name().into(), list)));
            self.register();
        }
    }

    fn register(&self) {
        let mut commands = Vec::new();
        for source in self.settings.borrow().all_sources() {
            if let Some(list) = self.lists.get().0.get(source.name()) {
                commands
                    .extend(list.entries.iter().map(|it| command(&source, it, !list.is_outdated)));
            }
        }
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
