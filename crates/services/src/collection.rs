//! Things that the user makes and runs, such as snippets: the screen that lists them, and what their
//! rows in the root search can do.

use std::{cell::RefCell, rc::Rc};

use deskhand_core::{
    Host, Result, Service,
    chords::{DELETE, EDIT, NEW, PIN},
    command::{Arg, ArgType, Caller, Command, CommandGroup, Effects},
    config::CommandSettings,
    form::Form,
    hotkeys::Hotkeys,
    icon::Symbol,
    palette::Notice,
    preview::{Body, Passage, Preview},
    provider::Provider,
    screen::{Action, Input, Layout, Row, Screen, Section, Traits},
};
use deskhand_search::{Entry, Index, Query};
use serde_json::{Value, json};

pub trait Collection: 'static {
    /// As in "Edit Snippet".
    const NOUN: &str;
    /// What `palette.state` calls its form.
    const FORM: &str;
    const SYMBOL: Symbol;
    const HAS_PINS: bool = true;

    /// The same `Rc` until they change.
    fn members(&self) -> Rc<[Member]>;

    /// For a new one, or for the one at that position.
    fn form(self: Rc<Self>, at: Option<usize>) -> Form;

    /// Those that follow the first, and that only this kind has.
    fn actions(self: Rc<Self>, _at: usize) -> Vec<Action> {
        Vec::new()
    }

    /// This and pinning take the id of its command.
    fn delete(&self, id: &str) -> impl Future<Output = Result<()>>;

    fn set_pinned(&self, _id: &str, _is_pinned: bool) -> impl Future<Output = Result<()>> {
        std::future::ready(Ok(()))
    }
}

pub struct Member {
    /// It is registered only if it is enabled.
    pub command: Rc<Command>,
    pub is_enabled: bool,
    pub is_pinned: bool,
    /// Beside its name, and not searched.
    pub hint: Option<String>,
    /// As the user wrote it.
    pub source: Rc<str>,
}

/// The members, and the commands of those that are enabled.
pub struct Members {
    all: RefCell<Rc<[Member]>>,
    group: CommandGroup,
}

impl Members {
    pub fn new(host: &Host) -> Self {
        Self { all: RefCell::default(), group: host.command_group() }
    }

    pub fn get(&self) -> Rc<[Member]> {
        self.all.borrow().clone()
    }

    pub fn replace(&self, members: impl IntoIterator<Item = Member>) {
        self.all.replace(members.into_iter().collect());
        let all = self.get();
        self.group.replace(
            all.iter().filter(|it| it.is_enabled).map(|it| Command::clone(&it.command)).collect(),
        );
    }
}

fn create<C: Collection>(collection: &Rc<C>) -> Action {
    let collection = collection.clone();
    let create = Action::push(format!("Create {}", C::NOUN), C::FORM, move |_| {
        collection.clone().form(None)
    });
    create.icon(Symbol::Plus).chord(NEW)
}

fn position<C: Collection>(collection: &C, id: &str) -> Option<usize> {
    collection.members().iter().position(|member| member.command.id == id)
}

/// Editing and deleting, after the kind's own.
fn actions_of<C: Collection>(collection: &Rc<C>, at: usize) -> Vec<Action> {
    let Member { command, is_enabled, .. } = &collection.members()[at];
    let mut actions = if *is_enabled { collection.clone().actions(at) } else { Vec::new() };
    let (all, own) = (collection.clone(), command.clone());
    let edit = Action::push(format!("Edit {}", C::NOUN), C::FORM, move |_| {
        all.clone().form(position(&*all, &own.id))
    });
    actions.push(edit.icon(Symbol::Pencil).chord(EDIT));
    let (all, own) = (collection.clone(), command.clone());
    let delete = Action::new(format!("Delete {}", C::NOUN), async move |Input { host, .. }| {
        host.confirm(format!("Delete “{}”?", own.title), "This cannot be undone.", "Delete")
            .await?;
        all.delete(&own.id).await
    });
    actions.push(delete.icon(Symbol::Trash2).chord(DELETE));
    actions
}

/// What the members add to their rows in the root search.
pub fn root_rows<C: Collection>(collection: Rc<C>) -> Rc<dyn Provider> {
    Rc::new(RootRows(collection))
}

struct RootRows<C>(Rc<C>);

impl<C: Collection> RootRows<C> {
    fn position(&self, command: &Command) -> Option<usize> {
        let is_of_kind = self.0.members().first().is_some_and(|it| it.command.kind == command.kind);
        is_of_kind.then(|| position(&*self.0, &command.id))?
    }
}

impl<C: Collection> Provider for RootRows<C> {
    fn decorate(&self, command: &Command, row: &mut Row) {
        if let Some(at) = self.position(command) {
            row.subtitle.clone_from(&self.0.members()[at].hint);
        }
    }

    fn actions(&self, command: &Command) -> Vec<Action> {
        self.position(command).map(|at| actions_of(&self.0, at)).unwrap_or_default()
    }
}

/// The commands that open its list and its form.
pub fn commands<C: Collection + Service>(search: &str) -> Vec<Command> {
    vec![
        Command::new(search, format!("Search {}s", C::NOUN), Effects::OPENS_SCREEN, async |call| {
            call.open(
                CollectionScreen::<C>::new(&call.host, call.host.service()),
                call.args.text("query"),
            );
            Ok(())
        })
        .arg(Arg::optional("query", "Query", ArgType::Text).without_field())
        .icon(C::SYMBOL),
        Command::new(C::FORM, format!("Create {}", C::NOUN), Effects::OPENS_SCREEN, async |call| {
            call.open(call.host.service::<C>().form(None), "");
            Ok(())
        })
        .icon(C::SYMBOL)
        .keywords(&["new", "add"]),
    ]
}

/// Says how an import went, and gives that for a script. `unfit` is what the invalid ones were not.
pub fn report_import(
    host: &Host,
    [imported, duplicates, invalid]: [usize; 3],
    unfit: &str,
) -> Value {
    let skipped = [(duplicates, "there already".into()), (invalid, format!("not {unfit}"))];
    let skipped =
        skipped.into_iter().filter(|it| it.0 > 0).map(|(count, why)| format!("; {count} {why}"));
    host.palette()
        .notify(Notice::success(format!("{imported} imported{}", String::from_iter(skipped))));
    json!({ "imported": imported, "duplicates": duplicates, "invalid": invalid })
}

struct CollectionScreen<C> {
    host: Host,
    collection: Rc<C>,
    members: Rc<[Member]>,
    /// Positions of the members: pins first, and each part by name.
    order: Vec<usize>,
    found: Vec<usize>,
}

impl<C: Collection> CollectionScreen<C> {
    fn new(host: &Host, collection: Rc<C>) -> Self {
        Self {
            host: host.clone(),
            collection,
            members: Rc::default(),
            order: Vec::new(),
            found: Vec::new(),
        }
    }

    fn member(&self, index: Option<usize>) -> Option<&Member> {
        Some(&self.members[*self.found.get(index?)?])
    }
}

impl<C: Collection> Screen for CollectionScreen<C> {
    fn traits(&self) -> Traits {
        let plural = format!("{}s", C::NOUN);
        Traits {
            icon: Some(C::SYMBOL.into()),
            layout: Layout::Split,
            placeholder: format!("Search {}…", plural.to_lowercase()),
            empty: if self.members.is_empty() {
                format!("No {plural} Yet")
            } else {
                "No Results".into()
            },
            title: plural,
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let (members, choices) =
            (self.collection.members(), self.host.config.get::<CommandSettings>());
        if !Rc::ptr_eq(&members, &self.members) {
            self.order = (0..members.len()).collect();
            self.order.sort_by_cached_key(|at| {
                (!members[*at].is_pinned, members[*at].command.title.to_lowercase())
            });
            self.members = members.clone();
        }
        let index =
            Index::new(self.order.iter().map(|at| &members[*at].command).map(|command| Entry {
                title: &command.title,
                alternates: &command.alternates,
                alias: choices.alias(&command.id),
                ..Entry::default()
            }));
        let found =
            index.filter(&Query::new(query).layouts(&self.host.desktop.display.keyboard.layouts()));
        self.found = found.into_iter().map(|place| self.order[place]).collect();
        let pins =
            self.found.iter().take_while(|at| query.is_empty() && members[**at].is_pinned).count();
        vec![
            Section::titled("Pinned", pins),
            Section::titled(format!("{}s", C::NOUN), self.found.len() - pins),
        ]
    }

    fn row(&self, index: usize) -> Row {
        let Member { command, is_enabled, .. } = &self.members[self.found[index]];
        let row = command.row();
        Row {
            subtitle: command.alternates.first().cloned(),
            key: self.host.service::<Hotkeys>().key_of(&command.id).map(|key| key.to_string()),
            detail: (!is_enabled).then(|| "Off".into()),
            fields: if *is_enabled { row.fields.clone() } else { Vec::new() },
            ..row
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.found.iter().position(|at| self.members[*at].command.id == id)
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let member = self
            .member(index)
            .and_then(|it| Some((it, position(&*self.collection, &it.command.id)?)));
        let Some((Member { command, is_enabled, is_pinned, .. }, at)) = member else {
            return vec![create(&self.collection)];
        };
        let id = command.id.clone();
        let run = Action::new(command.kind.verb, async move |Input { host, args, .. }| {
            host.run(&id, args, Caller::Palette).await.map(drop)
        });
        let mut actions = Vec::from_iter(is_enabled.then(|| run.icon(Symbol::CornerDownLeft)));
        actions.extend(actions_of(&self.collection, at));
        let (all, id, is_pinned) = (self.collection.clone(), command.id.clone(), *is_pinned);
        let pin = Action::new(if is_pinned { "Unpin" } else { "Pin" }, async move |_| {
            all.set_pinned(&id, !is_pinned).await
        });
        actions
            .extend(C::HAS_PINS.then(|| {
                pin.icon(if is_pinned { Symbol::PinOff } else { Symbol::Pin }).chord(PIN)
            }));
        actions.push(create(&self.collection));
        actions
    }

    fn preview(&self, index: Option<usize>) -> Option<Preview> {
        let text = self.member(index)?.source.clone();
        Some(Preview {
            body: Body::Text(Passage { text, ..Passage::default() }),
            facts: Vec::new(),
        })
    }
}
