use std::{
    borrow::Borrow,
    cell::{Cell, RefCell},
    hash::{Hash, Hasher},
    rc::Rc,
};

use deskhand_desktop::closest;
use indexmap::IndexSet;

use super::Command;
use crate::{Error, Host, Signal};

#[derive(Default)]
pub struct Registry {
    entries: RefCell<IndexSet<Entry>>,
    groups_made: Cell<u32>,
    pub changed: Signal,
}

/// Found by its command's id.
struct Entry {
    command: Rc<Command>,
    group: u32,
}

impl Borrow<str> for Entry {
    fn borrow(&self) -> &str {
        &self.command.id
    }
}

impl Hash for Entry {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.command.id.hash(state);
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.command.id == other.command.id
    }
}

impl Eq for Entry {}

impl Registry {
    pub fn get(&self, id: &str) -> Option<Rc<Command>> {
        self.entries.borrow().get(id).map(|entry| entry.command.clone())
    }

    pub fn all(&self) -> Vec<Rc<Command>> {
        self.entries.borrow().iter().map(|entry| entry.command.clone()).collect()
    }

    pub fn of_verb(&self, verb: &str) -> Option<Rc<Command>> {
        let entries = self.entries.borrow();
        // Every id has a dot.
        let mut all =
            entries.iter().map(|entry| &entry.command).take_while(|_| !verb.contains('.'));
        all.find(|command| command.verb == Some(verb)).cloned()
    }

    /// As [`get`](Self::get), with an error that suggests the closest id.
    pub fn find(&self, id: &str) -> Result<Rc<Command>, Error> {
        self.get(id).ok_or_else(|| {
            let entries = self.entries.borrow();
            let advice = closest(id, entries.iter().map(|entry| entry.command.id.as_str()))
                .map_or("`deskhand commands` lists them".into(), |id| {
                    format!("did you mean `{id}`?")
                });
            Error::wrong_call(format!("There is no command `{id:.80}`; {advice}"))
        })
    }
}

/// Commands that come and go together, such as the installed apps. Dropping it removes them.
pub struct CommandGroup {
    host: Host,
    group: u32,
}

impl Host {
    pub fn command_group(&self) -> CommandGroup {
        let group = self.commands.groups_made.get();
        self.commands.groups_made.set(group + 1);
        CommandGroup { host: self.clone(), group }
    }
}

impl CommandGroup {
    /// An id that is taken stays with the command that has it.
    pub fn replace(&self, commands: Vec<Command>) {
        let registry = &self.host.commands;
        let mut entries = registry.entries.borrow_mut();
        entries.retain(|entry| entry.group != self.group);
        entries.reserve(commands.len());
        for command in commands {
            let command = Rc::new(command);
            if !entries.insert(Entry { command: command.clone(), group: self.group }) {
                tracing::warn!("two commands are called `{}`; the later is left out", command.id);
            }
        }
        drop(entries);
        registry.changed.notify();
    }
}

impl Drop for CommandGroup {
    fn drop(&mut self) {
        self.replace(Vec::new());
    }
}
