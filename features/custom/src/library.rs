//! The custom commands of the config, as commands.

use std::{cell::RefCell, rc::Rc};

use deskhand_core::{
    Host, Registration, Result, Service,
    command::{Arg, ArgType, Command, Effects, Kind},
    form::Form,
    icon::{Icon, Symbol},
};
use deskhand_services::collection::{Collection, Member, Members};

use crate::{
    Custom, CustomCommands, RECORDS, form,
    run::{self, Run},
};

const KIND: &Kind = &Kind {
    id: "custom",
    label: "Custom Command",
    verb: "Run Command",
    section: "Custom Commands",
    section_order: 80,
    tie_order: 20,
};

pub struct Library {
    host: Host,
    /// In the order of the config.
    members: Members,
    /// The last that showed its output, or failed.
    pub last_run: RefCell<Option<Rc<Run>>>,
    _following: Registration,
}

impl Service for Library {
    fn start(host: &Host) -> Rc<Self> {
        let library = Rc::new_cyclic(|me| Self {
            host: host.clone(),
            members: Members::new(host),
            last_run: RefCell::default(),
            _following: host.config.changed.call(me, Self::reload),
        });
        library.reload();
        library
    }
}

impl Library {
    fn reload(&self) {
        self.members.replace(self.host.config.get::<CustomCommands>().0.iter().map(member));
    }
}

fn member(custom: &Custom) -> Member {
    let effects = Effects::CHANGES
        | Effects::RUNS_ANYTHING
        | if custom.show_output { Effects::OPENS_SCREEN } else { Effects::empty() };
    let (id, own) = ([RECORDS.prefix, custom.id()].concat(), custom.clone());
    let mut command =
        Command::new(id, &custom.name, effects, async move |call| run::run(call, &own).await);
    let args = custom.args.0.iter().map(|it| Arg {
        required: !it.optional,
        ..Arg::required(&it.name, &it.name, ArgType::Text)
    });
    (command.kind, command.args) = (KIND, args.collect());
    command.icon = Some(Icon::chosen(&custom.icon).unwrap_or(Library::SYMBOL.into()));
    Member {
        command: command.into(),
        is_enabled: custom.enabled,
        is_pinned: false,
        hint: None,
        source: custom.run.as_str().into(),
    }
}

impl Collection for Library {
    const NOUN: &str = "Custom Command";
    const FORM: &str = "custom.create";
    const SYMBOL: Symbol = Symbol::Terminal;
    const HAS_PINS: bool = false;

    fn members(&self) -> Rc<[Member]> {
        self.members.get()
    }

    fn form(self: Rc<Self>, at: Option<usize>) -> Form {
        form::of(at.and_then(|at| self.host.config.get::<CustomCommands>().0.get(at).cloned()))
    }

    async fn delete(&self, id: &str) -> Result<()> {
        RECORDS.delete(&self.host, &id[RECORDS.prefix.len()..]).await
    }
}
