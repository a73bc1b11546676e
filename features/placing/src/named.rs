//! What sizes, layouts and rooms have in common: each is a record of the config, and a command.

use std::{collections::HashSet, marker::PhantomData, rc::Rc};

use deskhand_core::{
    Error, Host, Result, Scope,
    chords::{DELETE, EDIT},
    command::{Args, Command},
    config::{Flaw, Records, Review, slug},
    icon::Symbol,
    provider::Provider,
    screen::{Action, Input},
};
use deskhand_frames::Position;

use crate::WindowSettings;

pub trait Named: Clone + 'static {
    const RECORDS: Records;
    const NOUN: &str;

    /// As they are written.
    fn id_and_name(&self) -> (&str, &str);

    fn all_in(settings: &WindowSettings) -> &[Self];

    /// Its `position` keys.
    fn positions(&self) -> Vec<&str> {
        Vec::new()
    }

    fn id(&self) -> String {
        let (id, name) = self.id_and_name();
        Self::RECORDS.id(id, name)
    }

    fn name(&self) -> &str {
        self.id_and_name().1.trim()
    }

    fn command_id(&self) -> String {
        [Self::RECORDS.prefix, &self.id()].concat()
    }

    /// Without those that have no name, or the name or id of an earlier one.
    fn usable(host: &Host) -> Vec<Self> {
        let (settings, mut ids, mut names) = (host.config.get(), HashSet::new(), HashSet::new());
        let is_sound = |it: &&Self| {
            !it.name().is_empty() & names.insert(it.name().to_lowercase()) & ids.insert(it.id())
        };
        Self::all_in(&settings).iter().filter(is_sound).cloned().collect()
    }

    /// By its id or its name.
    fn find(host: &Host, wanted: &str) -> Result<Self> {
        let (all, wanted) = (Self::usable(host), wanted.trim());
        let found = all
            .iter()
            .find(|it| it.id() == wanted)
            .or_else(|| all.iter().find(|it| is_same(it.name(), wanted)));
        found.cloned().ok_or_else(|| {
            Error::failed(format!(
                "There is no {} `{wanted:.60}`. Create it first",
                Self::NOUN.to_lowercase()
            ))
        })
    }

    /// What keeps a new one, or the one with the id `own`, from having this name.
    fn objection_to(host: &Host, name: &str, own: Option<&str>) -> Option<String> {
        let (noun, name) = (Self::NOUN.to_lowercase(), name.trim());
        match Self::usable(host).iter().any(|it| is_same(it.name(), name) && Some(&*it.id()) != own)
        {
            _ if name.is_empty() => Some(format!("The {noun} needs a name. Type one")),
            is_taken => is_taken.then(|| format!("Another {noun} has this name. Choose a new one")),
        }
    }
}

fn is_same(name: &str, other: &str) -> bool {
    name.to_lowercase() == other.to_lowercase()
}

/// A name of symbols alone has no slug.
pub fn id_of_name(name: &str) -> String {
    Some(slug(name)).filter(|it| !it.is_empty()).unwrap_or_else(|| name.trim().into())
}

pub fn position(written: &str) -> Position {
    Position::named(written).unwrap_or(Position::CENTER)
}

/// For a form.
pub fn positions() -> Vec<(String, String)> {
    let title = |name: &str| {
        Vec::from_iter(name.split('-').map(|word| word[..1].to_uppercase() + &word[1..])).join(" ")
    };
    Position::all().map(|it| (it.name().into(), title(it.name()))).collect()
}

pub fn flaws<T: Named>(config: &Review, all: &[T]) -> Vec<Flaw> {
    let (ids, mut names) = (Vec::from_iter(all.iter().map(T::id)), HashSet::new());
    let mut flaws = T::RECORDS.flaws(config, ids.iter().map(String::as_str));
    for (at, record) in all.iter().enumerate() {
        let flaw = |cause: &str, advice: &str| T::RECORDS.flaw(at, cause, advice);
        let of_name = match record.name() {
            "" => Some(flaw("has no name", "give it one")),
            name => (!names.insert(name.to_lowercase())).then(|| {
                flaw(&format!("above is called `{name:.60}` too"), "give this one another name")
            }),
        };
        if let Some(of_name) = of_name {
            flaws.retain(|it| it.path != of_name.path);
            flaws.push(of_name);
        }
        let unknown = record
            .positions()
            .into_iter()
            .filter(|it| !it.is_empty() && Position::named(it).is_none());
        flaws.extend(unknown.map(|written| {
            let known = Vec::from_iter(Position::all().map(Position::name)).join(", ");
            flaw(
                &format!("has the unknown position `{written:.60}`, which counts as center"),
                &format!("use one of {known}"),
            )
        }));
    }
    flaws
}

/// Keeps a command for each record, whose row can edit it with the command `edit`, and delete it.
pub fn offer<T: Named>(scope: &Scope, edit: &'static str, command: fn(T) -> Command) {
    let (host, group) = (scope.host.clone(), scope.command_group());
    let register = move || group.replace(T::usable(&host).into_iter().map(command).collect());
    register();
    scope.keep(scope.config.changed.subscribe(register));
    scope.provide(Rc::new(Rows::<T> { host: scope.host.clone(), edit, record: PhantomData }));
}

struct Rows<T> {
    host: Host,
    edit: &'static str,
    record: PhantomData<T>,
}

impl<T: Named> Provider for Rows<T> {
    fn actions(&self, command: &Command) -> Vec<Action> {
        let record = command
            .id
            .strip_prefix(T::RECORDS.prefix)
            .and_then(|id| T::usable(&self.host).into_iter().find(|it| it.id() == id));
        record.map(|record| edit_and_delete(&record, self.edit).into()).unwrap_or_default()
    }
}

pub fn edit_and_delete<T: Named>(record: &T, edit: &str) -> [Action; 2] {
    let (id, question) = (record.id(), format!("Delete “{}”?", record.name()));
    let edit = Action::command(format!("Edit {}", T::NOUN), edit, Args::default().with("id", &*id));
    let delete = Action::new(format!("Delete {}", T::NOUN), async move |Input { host, .. }| {
        host.confirm(question.clone(), "Its windows stay open.", "Delete").await?;
        T::RECORDS.delete(&host, &id).await
    });
    [edit.icon(Symbol::Pencil).chord(EDIT), delete.icon(Symbol::Trash2).chord(DELETE)]
}
