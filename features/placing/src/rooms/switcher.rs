//! The list of rooms, with the selected one drawn behind the palette.

use deskhand_core::{
    Result,
    chords::{NEW, plain, shift},
    command::Args,
    icon::Symbol,
    screen::{Action, Input, Row, Screen, Section, Traits},
};
use deskhand_desktop::Key;
use deskhand_frames::rooms::Layout;
use deskhand_search::{Entry, Index, Query};

use super::{CREATE, EDIT, LEAVE, Room, SYMBOL, Scene, cards::Showing, record::Choice};
use crate::named::{self, Named};

pub struct Switcher {
    scene: Scene,
    cards: Showing,
    /// Each with the names of its apps.
    rows: Vec<(Room, String)>,
    has_rooms: bool,
}

pub fn title_of(layout: Layout) -> String {
    format!("{layout:?}")
}

impl Switcher {
    pub fn new(scene: Scene) -> Result<Self> {
        Ok(Self {
            cards: scene.rooms.cards()?.showing(),
            scene,
            rows: Vec::new(),
            has_rooms: false,
        })
    }

    fn stepping(&self, title: &str, room: &Room, step: isize) -> Action {
        let (scene, room) = (self.scene.clone(), room.clone());
        let action = Action::new(title, async move |Input { host, .. }| {
            let (sight, current) = (&scene.sight, scene.layout_of(&room));
            let choices = scene
                .troupe(&room, &scene.cast(&room, &sight.survey), sight.here, true)
                .room()
                .choices(current);
            let at = choices.iter().position(|it| *it == current).unwrap_or(0) as isize;
            let choice = Choice {
                chosen: choices[(at + step).rem_euclid(choices.len() as isize) as usize],
                instead_of: room.layout,
            };
            scene.keep(&room, |kept| {
                _ = kept.layouts.insert(sight.monitors[sight.here].id.to_string(), choice)
            });
            host.palette().refresh();
            Ok(())
        });
        action.icon(Symbol::LayoutDashboard)
    }
}

impl Screen for Switcher {
    fn traits(&self) -> Traits {
        Traits {
            title: "Rooms".into(),
            icon: Some(SYMBOL.into()),
            placeholder: "Search rooms…".into(),
            empty: if self.has_rooms { "No Results" } else { "No Rooms Yet" }.into(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let host = &self.scene.rooms.host;
        let mut all = Vec::from_iter(Room::usable(host).into_iter().map(|room| {
            let mut apps = Vec::<String>::new();
            for app in room.windows.iter().map(|it| self.scene.apps.title(&it.app)) {
                apps.extend(Some(app).filter(|it| !apps.contains(it)));
            }
            (room, apps.join(", "))
        }));
        all.sort_by_cached_key(|(room, _)| std::cmp::Reverse(self.scene.kept(room).entered));
        let index = Index::new(all.iter().map(|(room, apps)| Entry {
            title: room.name(),
            subtitle: Some(apps),
            ..Entry::default()
        }));
        let found =
            index.filter(&Query::new(query).layouts(&host.desktop.display.keyboard.layouts()));
        (self.rows, self.has_rooms) =
            (found.into_iter().map(|at| all[at].clone()).collect(), !all.is_empty());
        vec![Section::titled("Rooms", self.rows.len())]
    }

    fn row(&self, index: usize) -> Row {
        let (room, apps) = &self.rows[index];
        Row {
            id: room.id(),
            title: room.name().into(),
            subtitle: Some(apps.clone()),
            icon: Some(
                room.windows.first().map_or(SYMBOL.into(), |it| self.scene.apps.icon(&it.app)),
            ),
            detail: Some(title_of(self.scene.layout_of(room))),
            running: self.scene.rooms.current() == Some(room.id()),
            ..Row::default()
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.rows.iter().position(|(room, _)| room.id() == id)
    }

    fn selected(&self, index: Option<usize>) {
        let (scene, room) = (&self.scene, index.map(|at| &self.rows[at].0));
        self.cards.show(
            &scene.sight,
            room.map(|it| scene.outlines(it, &scene.cast(it, &scene.sight.survey)))
                .unwrap_or_default(),
        );
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let create =
            Action::command("Create Room", CREATE, Args::default()).icon(Symbol::Plus).chord(NEW);
        let Some((room, _)) = index.map(|at| &self.rows[at]) else { return vec![create] };
        let mut actions =
            vec![Action::command("Enter Room", &room.command_id(), Args::default()).icon(SYMBOL)];
        actions.push(self.stepping("Next Layout", room, 1).chord(plain(Key::Tab)));
        actions.push(self.stepping("Previous Layout", room, -1).chord(shift(Key::Tab)));
        let is_in_one = self.scene.rooms.current().is_some();
        actions.extend(is_in_one.then(|| {
            Action::command("Leave Room", LEAVE, Args::default()).icon(Symbol::DoorClosed)
        }));
        actions.extend(named::edit_and_delete(room, EDIT).into_iter().chain([create]));
        actions
    }
}
