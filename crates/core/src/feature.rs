use std::{cell::RefCell, ops::Deref, panic::AssertUnwindSafe, rc::Rc};

use crate::{
    Error, Host, Registration,
    command::Command,
    config::{Config, Declaration},
    provider::Provider,
};

/// All that the binary knows of a feature.
#[derive(Clone, Copy)]
pub struct Feature {
    pub name: &'static str,
    /// Its tables in `config.toml`.
    pub settings: &'static [Declaration],
    /// Asked again whenever the config changes.
    pub enabled: fn(&Config) -> bool,
    /// The commands that it always has.
    pub commands: fn() -> Vec<Command>,
    /// What the ids begin with that it makes from other people's names, such as `app.`.
    pub id_prefixes: &'static [&'static str],
    pub start: fn(&Scope),
}

impl Feature {
    /// An empty feature that is always on, to be filled in with `..Feature::named("notes")`.
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            settings: &[],
            enabled: |_| true,
            commands: Vec::new,
            id_prefixes: &[],
            start: |_| {},
        }
    }

    fn switch_on(&self, host: &Host) -> Scope {
        let scope = Scope { host: host.clone(), kept: RefCell::default() };
        let start = AssertUnwindSafe(|| {
            let mut commands = (self.commands)();
            commands.retain(|command| (command.served)(&host.desktop));
            let group = host.command_group();
            group.replace(commands);
            scope.keep(group);
            (self.start)(&scope);
        });
        if std::panic::catch_unwind(start).is_err() {
            host.report(&Error::fault(&format!("Starting `{}`", self.name)));
        }
        scope
    }
}

/// Holds what a feature has set up, and drops it all when the feature is switched off.
pub struct Scope {
    pub host: Host,
    kept: RefCell<Vec<Registration>>,
}

impl Deref for Scope {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.host
    }
}

impl Scope {
    /// Keeps a subscription, a task, a service or a command group alive.
    pub fn keep(&self, value: impl std::any::Any) {
        self.kept.borrow_mut().push(Registration::keeping(value));
    }

    pub fn provide(&self, provider: Rc<dyn Provider>) {
        self.keep(self.host.providers.add(provider));
    }
}

impl Host {
    /// Starts the features that are on, and follows their switches from then on.
    pub fn run_features(&self, features: &[Feature]) -> Registration {
        let running: RefCell<Vec<(Feature, Option<Scope>)>> =
            RefCell::new(features.iter().map(|feature| (*feature, None)).collect());
        let host = self.clone();
        let follow_switches = move || {
            for (feature, scope) in running.borrow_mut().iter_mut() {
                match ((feature.enabled)(&host.config), &scope) {
                    (true, None) => *scope = Some(feature.switch_on(&host)),
                    (false, Some(_)) => *scope = None,
                    _ => {}
                }
            }
        };
        follow_switches();
        self.config.changed.subscribe(follow_switches)
    }
}
