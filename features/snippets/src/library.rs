//! The snippets that there are now, each as a command, and their keywords.

use std::{
    cell::RefCell,
    collections::HashMap,
    path::PathBuf,
    rc::{Rc, Weak},
    sync::Arc,
};

use async_channel::Sender;
use deskhand_core::{
    Error, Host, Registration, Result, Service,
    command::{Command, Effects, Kind},
    form::Form,
    icon::Symbol,
    palette::Notice,
    paths::from_home,
    screen::Action,
    tasks::{Lock, Task, on_worker},
    watch::QUIET,
};
use deskhand_key_engine::Keywords;
use deskhand_services::{
    KeyStream, Listener,
    collection::{Collection, Member, Members},
    templates::{args_of, too_large},
};
use deskhand_template::Template;

use crate::{
    PREFIX, SnippetSettings,
    file::Snippet,
    folder::{self, Contents, Stored},
    form, inserting,
};

const KIND: &Kind = &Kind {
    id: "snippet",
    label: "Snippet",
    verb: "Paste Snippet",
    section: "Snippets",
    section_order: 40,
    tie_order: 30,
};

pub struct Library {
    pub host: Host,
    shelf: RefCell<Rc<Shelf>>,
    members: Members,
    changed: Sender<()>,
    /// So that an older reading never replaces a newer.
    reading: Lock,
    listening: RefCell<Option<Registration>>,
    _following: (Task, Registration),
}

/// One reading of the folder.
#[derive(Default)]
pub struct Shelf {
    folder: PathBuf,
    pub snippets: Vec<Rc<Loaded>>,
    /// In the same order.
    problems: Vec<Error>,
    _watch: Option<deskhand_desktop::Watch>,
}

pub struct Loaded {
    pub stored: Stored,
    pub template: Template,
}

impl Service for Library {
    fn start(host: &Host) -> Rc<Self> {
        let ((changed, changes), loading) = (async_channel::bounded(1), host.loading());
        Rc::new_cyclic(|me: &Weak<Self>| {
            let (weak, follower) = (me.clone(), host.clone());
            let follow = async move {
                let mut loading = Some(loading);
                while let Some(library) = weak.upgrade() {
                    library.reload().await;
                    drop((library, loading.take()));
                    follower.tasks.settled(&changes, QUIET).await;
                }
            };
            Self {
                host: host.clone(),
                shelf: RefCell::default(),
                members: Members::new(host),
                changed,
                reading: Lock::default(),
                listening: RefCell::default(),
                _following: (
                    host.tasks.spawn(follow),
                    host.config.changed.call(me, Self::follow_config),
                ),
            }
        })
    }
}

impl Library {
    pub fn folder(&self) -> PathBuf {
        let (chosen, beside) =
            (&self.host.config.get::<SnippetSettings>().folder, &self.host.paths.config);
        match chosen.trim() {
            "" => beside.join("snippets"),
            chosen if chosen.starts_with('~') => from_home(chosen).unwrap_or_default(),
            chosen => beside.join(chosen),
        }
    }

    pub fn shelf(&self) -> Rc<Shelf> {
        self.shelf.borrow().clone()
    }

    pub fn problems(&self) -> Vec<Error> {
        self.shelf().problems.clone()
    }

    /// Changes files, and returns once the snippets show it.
    pub async fn edit<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let outcome = self.host.storage.in_order(work).await?;
        self.reload().await;
        outcome
    }

    fn follow_config(&self) {
        if self.folder() != self.shelf().folder {
            let _already_told = self.changed.try_send(());
        }
        self.listen();
    }

    async fn reload(&self) {
        let _alone = self.reading.take().await;
        let (folder, changed) = (self.folder(), self.changed.clone());
        let root = folder.clone();
        let Ok((loaded, problems, _watch)) =
            on_worker(move || load(folder::read(&root, changed))).await
        else {
            return;
        };
        let snippets: Vec<_> = loaded.into_iter().map(Rc::new).collect();
        let members = Vec::from_iter(snippets.iter().map(member));
        if let ([first, rest @ ..], true) = (&problems[..], problems != self.shelf().problems) {
            problems.iter().for_each(|problem| tracing::warn!("{problem}"));
            let count =
                if rest.is_empty() { String::new() } else { format!(" (1 of {})", problems.len()) };
            self.host.palette().notify(Notice::failure(format!("{first}{count}")));
        }
        self.shelf.replace(Rc::new(Shelf { folder, snippets, problems, _watch }));
        self.members.replace(members);
        self.listen();
    }

    fn listen(&self) {
        let (settings, stream) =
            (self.host.config.get::<SnippetSettings>(), self.host.service::<KeyStream>());
        let mut heard = if settings.expand { self.shelf().snippets.clone() } else { Vec::new() };
        heard.retain(|it| has_keyword(&it.stored.snippet));
        let (keywords, host) =
            (Keywords::new(heard.iter().map(|it| &*it.stored.snippet.keyword)), self.host.clone());
        let listener = (!heard.is_empty()).then(|| Listener {
            keywords: Arc::new(keywords),
            excluded_apps: settings.excluded_apps.clone(),
            heard: Box::new(move |found, turn| {
                if let Some(snippet) = heard.get(found.keyword) {
                    host.perform(inserting::replace_keyword(
                        host.clone(),
                        snippet.clone(),
                        found.length,
                        turn,
                    ));
                }
            }),
        });
        // The new one comes before the old one goes, or the keyboards would be let go in between.
        let listening = listener.map(|listener| stream.listen(listener));
        drop(self.listening.replace(listening));
    }

    fn stored(&self, id: &str) -> Result<Stored> {
        let found = self
            .shelf()
            .snippets
            .iter()
            .find(|it| id.strip_prefix(PREFIX) == Some(&it.stored.id))
            .cloned();
        found.map(|it| it.stored.clone()).ok_or_else(|| Error::failed("Its file has gone"))
    }
}

fn has_keyword(snippet: &Snippet) -> bool {
    snippet.is_enabled && !snippet.keyword.is_empty()
}

/// Resolves references, and finds the keywords that could never fire.
fn load(
    Contents { snippets, mut problems, _watch }: Contents,
) -> (Vec<Loaded>, Vec<Error>, Option<deskhand_desktop::Watch>) {
    let all = || snippets.iter().enumerate().rev();
    let by_keyword =
        all().map(|(at, it)| (it.snippet.keyword.to_lowercase(), at)).filter(|it| !it.0.is_empty());
    let places: HashMap<_, _> =
        by_keyword.chain(all().map(|(at, it)| (it.name().to_lowercase(), at))).collect();
    let find =
        |name: &str| places.get(&name.to_lowercase()).map(|at| (*at, &*snippets[*at].snippet.body));
    let templates = snippets
        .iter()
        .enumerate()
        .map(|(at, it)| Template::of_snippet(&it.snippet.body, at, &find));
    let templates: Vec<_> = templates.collect();

    let typed: Vec<_> = snippets.iter().filter(|it| has_keyword(&it.snippet)).collect();
    let keywords = Keywords::new(typed.iter().map(|it| &*it.snippet.keyword));
    for (at, Stored { id, snippet: Snippet { keyword, .. }, .. }) in typed.iter().enumerate() {
        let mut starts = keyword.char_indices().map(|(at, last)| &keyword[..at + last.len_utf8()]);
        if let Some(first) =
            starts.find_map(|start| keywords.ending(start.chars())).filter(|it| it.keyword != at)
        {
            let other = &typed[first.keyword].id;
            problems.push(Error::failed(format!(
                "Snippet {id}.md: the keyword of {other}.md fires before its own. Change one"
            )));
        }
    }
    let loaded = snippets.into_iter().zip(templates).filter_map(|(stored, template)| {
        let refuse = |it| {
            problems.push(Error::failed(format!("Snippet {}.md: {}", stored.id, too_large(it))))
        };
        Some(Loaded { template: template.map_err(refuse).ok()?, stored })
    });
    (loaded.collect(), problems, _watch)
}

fn member(loaded: &Rc<Loaded>) -> Member {
    let (Loaded { stored, template }, own) = (&**loaded, loaded.clone());
    let paste = async move |call| inserting::paste(call, &own).await;
    let mut command =
        Command::new([PREFIX, &stored.id].concat(), stored.name(), Effects::TYPES, paste)
            .icon(Library::SYMBOL);
    let Snippet { keyword, is_enabled, is_pinned, body, .. } = &stored.snippet;
    let hint = Some(keyword.clone()).filter(|it| !it.is_empty());
    (command.kind, command.args, command.alternates) =
        (KIND, args_of(template), Vec::from_iter(hint.clone()));
    Member {
        command: command.into(),
        is_enabled: *is_enabled,
        is_pinned: *is_pinned,
        hint,
        source: body.as_str().into(),
    }
}

impl Collection for Library {
    const NOUN: &str = "Snippet";
    const FORM: &str = "snippets.create";
    const SYMBOL: Symbol = Symbol::TextCursorInput;

    fn members(&self) -> Rc<[Member]> {
        self.members.get()
    }

    fn form(self: Rc<Self>, at: Option<usize>) -> Form {
        let earlier = at.and_then(|at| Some(self.shelf().snippets.get(at)?.stored.clone()));
        form::of(self, earlier)
    }

    fn actions(self: Rc<Self>, at: usize) -> Vec<Action> {
        let shelf = self.shelf();
        inserting::actions(&shelf.snippets[at], &self.members()[at].command)
    }

    async fn set_pinned(&self, id: &str, is_pinned: bool) -> Result<()> {
        let stored = self.stored(id)?;
        self.edit(move || folder::save(&stored, &Snippet { is_pinned, ..stored.snippet.clone() }))
            .await
    }

    async fn delete(&self, id: &str) -> Result<()> {
        let path = self.stored(id)?.path;
        let delete = move || {
            std::fs::remove_file(&path)
                .map_err(|it| Error::failed(format!("Cannot delete {}: {it}", path.display())))
        };
        self.edit(delete).await
    }
}
