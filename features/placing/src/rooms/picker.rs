//! Chooses the members of a room among the windows and the installed apps.

use std::{cell::RefCell, rc::Rc};

use deskhand_core::{
    Error, Result,
    chords::SECONDARY,
    command::{Args, Caller},
    icon::Symbol,
    screen::{Action, Input, Row, Screen, Section, Traits},
};
use deskhand_desktop::{Client, Whereabouts};
use deskhand_search::{Entry, Index, Query};
use serde_json::json;

use super::{
    Room, SYMBOL, Scene,
    cards::Showing,
    record::{Member, Seen},
};
use crate::named::Named;

const MOST_APPS: usize = 30;

/// A window, or an app that is to be opened.
#[derive(Clone)]
struct Pick {
    id: String,
    member: Member,
    window: Option<Rc<Client>>,
}

struct Choosing {
    scene: Scene,
    room: Room,
    /// `None` for a new room.
    id: Option<String>,
    chosen: RefCell<Vec<Pick>>,
}

pub struct Picker {
    choosing: Rc<Choosing>,
    cards: Showing,
    /// The windows, and then the members that had none at the start.
    offered: Vec<Pick>,
    rows: Vec<Pick>,
}

impl Picker {
    pub fn new(scene: Scene, room: Room, id: Option<String>) -> Result<Self> {
        let (recent, mut open) = (
            scene.rooms.host.desktop.display.windows.list(),
            scene.sight.candidates(&scene.sight.survey),
        );
        open.sort_by_key(|it| {
            (it.whereabouts as u8, recent.iter().position(|window| window.id == it.id))
        });
        let of_window = |client: Rc<Client>, member| Pick {
            id: client.id.0.to_string(),
            member,
            window: Some(client),
        };
        let members = scene
            .cast(&room, &scene.sight.survey)
            .into_iter()
            .zip(room.windows.clone())
            .enumerate();
        let chosen = Vec::from_iter(members.map(|(at, (window, member))| match window {
            Some(client) => of_window(client, member),
            None => Pick { id: format!("member.{at}"), member, window: None },
        }));
        let windows = open.into_iter().map(|it| {
            of_window(
                it.clone(),
                Member { app: scene.apps.of(&it), title: it.title.clone(), ..Member::default() },
            )
        });
        let offered =
            windows.chain(chosen.iter().filter(|it| it.window.is_none()).cloned()).collect();
        let cards = scene.rooms.cards()?.showing();
        Ok(Self {
            choosing: Rc::new(Choosing { scene, room, id, chosen: chosen.into() }),
            cards,
            offered,
            rows: Vec::new(),
        })
    }
}

impl Choosing {
    fn number_of(&self, pick: &Pick) -> Option<usize> {
        self.chosen.borrow().iter().position(|it| it.id == pick.id)
    }

    fn room(&self) -> Room {
        let mut room = self.room.clone();
        room.windows = self.chosen.borrow().iter().map(|it| it.member.clone()).collect();
        room
    }

    async fn save_and_enter(&self) -> Result<()> {
        let (host, room) = (&self.scene.rooms.host, self.room());
        let windows = Vec::from_iter(self.chosen.borrow().iter().map(|it| it.window.clone()));
        let is_empty =
            || windows.is_empty().then(|| "The room has no windows. Choose one with Enter".into());
        if let Some(objection) =
            Room::objection_to(host, room.name(), self.id.as_deref()).or_else(is_empty)
        {
            return Err(Error::failed(objection));
        }
        match &self.id {
            Some(id) => Room::RECORDS.change(host, id, json!({ "windows": room.windows })).await?,
            None => {
                Room::RECORDS
                    .add(host, vec![json!({ "name": room.name(), "windows": room.windows })])
                    .await?
            }
        }
        let saved = Room::usable(host).into_iter().find(|it| it.name() == room.name());
        let saved = saved
            .ok_or_else(|| Error::failed("config.toml does not load. Run `deskhand check`"))?;
        self.scene.keep(&saved, |kept| kept.windows = Seen::all(&saved, &windows));
        host.run(&saved.command_id(), Args::default(), Caller::Palette).await.map(drop)
    }
}

impl Screen for Picker {
    fn traits(&self) -> Traits {
        Traits {
            title: self.choosing.room.name().into(),
            icon: Some(SYMBOL.into()),
            placeholder: "Choose windows or apps, then Ctrl+Enter…".into(),
            empty: "No Windows".into(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let Choosing { scene, chosen, .. } = &*self.choosing;
        let is_new = |pick: &&Pick| self.offered.iter().all(|it| it.id != pick.id);
        self.offered.extend(Vec::from_iter(chosen.borrow().iter().filter(is_new).cloned()));
        let (names, layouts) = (
            Vec::from_iter(self.offered.iter().map(|it| scene.apps.title(&it.member.app))),
            scene.rooms.host.desktop.display.keyboard.layouts(),
        );
        let (is_searching, query) = (!query.trim().is_empty(), Query::new(query).layouts(&layouts));
        let entries = self.offered.iter().zip(&names).map(|(it, app)| Entry {
            title: &it.member.title,
            subtitle: Some(app),
            ..Entry::default()
        });
        self.rows = Index::new(entries)
            .filter(&query)
            .into_iter()
            .map(|at| self.offered[at].clone())
            .collect();
        self.rows.sort_by_key(|it| it.window.is_none());
        let windows = self.rows.iter().filter(|it| it.window.is_some()).count();
        if is_searching {
            let all = scene.apps.0.all();
            let index = Index::new(all.iter().map(|app| Entry {
                title: &app.name,
                keywords: &app.keywords,
                ..Entry::default()
            }));
            for app in index.filter(&query).into_iter().take(MOST_APPS).map(|at| all[at].id.clone())
            {
                let pick = Pick {
                    id: format!("app.{app}"),
                    member: Member { app, ..Member::default() },
                    window: None,
                };
                self.rows
                    .extend(Some(pick).filter(|pick| self.rows.iter().all(|it| it.id != pick.id)));
            }
        }
        vec![
            Section::titled("Windows", windows),
            Section::titled("Apps", self.rows.len() - windows),
        ]
    }

    fn row(&self, index: usize) -> Row {
        let (pick, apps) = (&self.rows[index], &self.choosing.scene.apps);
        let (app, title) = (apps.title(&pick.member.app), pick.member.title.trim());
        let state = pick.window.as_ref().and_then(|it| match it.whereabouts {
            Whereabouts::Shown => None,
            Whereabouts::Minimized => Some("Minimized"),
            Whereabouts::Parked | Whereabouts::Elsewhere => Some("Out of View"),
        });
        let number = self.choosing.number_of(pick);
        Row {
            id: pick.id.clone(),
            subtitle: Some(app.clone()).filter(|_| !title.is_empty() && title != app),
            title: if title.is_empty() { app } else { title.into() },
            icon: Some(apps.icon(&pick.member.app)),
            alias: number.map(|at| (at + 1).to_string()),
            detail: if number == Some(0) { Some("Main Window") } else { state }.map(String::from),
            ..Row::default()
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.rows.iter().position(|it| it.id == id)
    }

    fn selected(&self, _index: Option<usize>) {
        let Choosing { scene, chosen, .. } = &*self.choosing;
        let cast = chosen.borrow().iter().map(|it| it.window.clone()).collect();
        self.cards.show(&scene.sight, scene.outlines(&self.choosing.room(), &cast));
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let toggle = index.map(|at| {
            let (choosing, pick) = (self.choosing.clone(), self.rows[at].clone());
            let (title, symbol) = if choosing.number_of(&pick).is_some() {
                ("Remove from Room", Symbol::Minus)
            } else {
                ("Add to Room", Symbol::Plus)
            };
            let toggle = Action::new(title, async move |Input { host, .. }| {
                match choosing.number_of(&pick) {
                    Some(at) => drop(choosing.chosen.borrow_mut().remove(at)),
                    None => choosing.chosen.borrow_mut().push(pick.clone()),
                }
                host.palette().refresh();
                Ok(())
            });
            toggle.icon(symbol)
        });
        let choosing = self.choosing.clone();
        let save = Action::new("Save and Enter", async move |_| choosing.save_and_enter().await);
        toggle.into_iter().chain([save.icon(SYMBOL).chord(SECONDARY)]).collect()
    }
}
