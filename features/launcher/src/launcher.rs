//! What outlasts one visit to the root search: the index of commands, and what has been learned.

use std::{
    cell::{Ref, RefCell},
    rc::{Rc, Weak},
};

use deskhand_core::{
    Host, Registration, Service,
    command::{Command, Kind},
    config::CommandSettings,
    hotkeys::Hotkeys,
    storage::{Store, Stored},
};
use deskhand_search::{Entry, Index, Learned};
use serde::{Deserialize, Serialize};

use crate::{LauncherSettings, fallbacks};

#[derive(Default, Serialize, Deserialize)]
struct Ranking(Learned);

impl Stored for Ranking {
    const NAME: &str = "ranking";
    const VERSION: u32 = 1;
}

pub struct Launcher {
    pub host: Host,
    pub hotkeys: Rc<Hotkeys>,
    ranking: Rc<Store<Ranking>>,
    /// `None` from a change until the next search.
    catalogue: RefCell<Option<Rc<Catalogue>>>,
    _subscriptions: [Registration; 2],
}

/// The commands that have a row.
#[derive(Default)]
pub struct Catalogue {
    /// The index knows those that are not hidden, which come first.
    pub commands: Vec<Rc<Command>>,
    pub shown: usize,
    pub index: Index,
    /// Positions, in the order that the settings give.
    pub fallbacks: Vec<usize>,
    /// The kinds that the shown commands are of.
    pub kinds: Vec<&'static Kind>,
    /// The positions of the shown commands, sorted by id.
    by_id: Vec<usize>,
}

impl Service for Launcher {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new_cyclic(|me: &Weak<Self>| {
            let me = me.clone();
            let forget = move || {
                let Some(launcher) = me.upgrade() else { return };
                launcher.catalogue.take();
                launcher.host.palette().refresh();
            };
            let signals = [&host.commands.changed, &host.config.changed];
            Self {
                host: host.clone(),
                hotkeys: host.service(),
                ranking: Store::open(host),
                catalogue: RefCell::default(),
                _subscriptions: signals.map(|signal| signal.subscribe(forget.clone())),
            }
        })
    }
}

impl Launcher {
    pub fn catalogue(&self) -> Rc<Catalogue> {
        self.catalogue.borrow_mut().get_or_insert_with(|| Catalogue::of(&self.host).into()).clone()
    }

    pub fn learned(&self) -> Ref<'_, Learned> {
        Ref::map(self.ranking.get(), |ranking| &ranking.0)
    }

    pub fn change_habits(&self, change: impl FnOnce(&mut Learned)) {
        self.ranking.update(|ranking| change(&mut ranking.0));
        self.host.palette().refresh();
    }
}

impl Catalogue {
    fn of(host: &Host) -> Self {
        let choices = host.config.get::<CommandSettings>();
        let listed =
            host.commands.all().into_iter().filter(|it| it.listed && (it.shown)(&host.config));
        let (hidden, mut commands): (Vec<_>, _) = listed.partition(|it| choices.is_hidden(&it.id));
        let index = Index::new(commands.iter().map(|command| Entry {
            id: &command.id,
            title: &command.title,
            alternates: &command.alternates,
            subtitle: command.subtitle.as_deref(),
            keywords: &command.keywords,
            alias: choices.alias(&command.id),
            kind: command.kind.tie_order,
        }));
        let shown = commands.len();
        let mut by_id: Vec<_> = (0..shown).collect();
        by_id.sort_by_key(|at| &commands[*at].id);
        let fallbacks =
            fallbacks::in_order(&commands, &host.config.get::<LauncherSettings>().fallbacks);
        let mut kinds = Vec::from_iter(commands.iter().map(|command| command.kind));
        kinds.dedup();
        kinds.shrink_to_fit();
        commands.extend(hidden);
        Self { commands, shown, index, fallbacks, kinds, by_id }
    }

    /// `None` for a command that is hidden, or does not exist now.
    pub fn position(&self, id: &str) -> Option<usize> {
        let found = self.by_id.binary_search_by_key(&id, |at| &self.commands[*at].id);
        found.ok().map(|found| self.by_id[found])
    }
}
