//! Which windows a room's members are now, and where its layout puts them.

use std::rc::Rc;

use deskhand_core::preview::Outline;
use deskhand_desktop::{Client, Rect, Survey};
use deskhand_frames::{
    Stage,
    rooms::{self, Candidate, Layout, Wanted, match_members},
};

use super::{
    Room, Scene,
    record::{Kept, Member, Seen},
};
use crate::named::Named;

/// A window for each member, if it has one.
pub type Cast = Vec<Option<Rc<Client>>>;

/// Some members of a room on a display.
pub struct Troupe {
    pub stage: Stage,
    /// Their positions in the room.
    pub present: Vec<usize>,
    members: Vec<rooms::Member>,
    is_complete: bool,
}

impl Troupe {
    pub fn room(&self) -> rooms::Room<'_> {
        rooms::Room { stage: self.stage, members: &self.members, is_complete: self.is_complete }
    }
}

impl Scene {
    pub fn kept(&self, room: &Room) -> Kept {
        self.rooms.memory.get().0.get(&room.id()).cloned().unwrap_or_default()
    }

    /// What is kept of rooms that are gone goes too.
    pub fn keep(&self, room: &Room, change: impl FnOnce(&mut Kept)) {
        let (mut kept, all) = (self.kept(room), Room::usable(&self.rooms.host));
        change(&mut kept);
        if kept != self.kept(room) {
            self.rooms.memory.update(|memory| {
                memory.0.retain(|id, _| all.iter().any(|it| it.id() == *id));
                memory.0.insert(room.id(), kept);
            });
        }
    }

    pub fn layout_of(&self, room: &Room) -> Layout {
        let choice = self.kept(room).layouts.remove(&*self.sight.monitors[self.sight.here].id);
        choice.filter(|it| it.instead_of == room.layout).map_or(room.layout, |it| it.chosen)
    }

    pub fn cast(&self, room: &Room, survey: &Survey) -> Cast {
        let mut open = self.sight.candidates(survey);
        open.sort_by_key(|it| it.whereabouts as u8);
        let others = Room::usable(&self.rooms.host).into_iter().filter(|it| it.id() != room.id());
        let others = Vec::from_iter(others.map(|it| (self.kept(&it).windows, it.windows)));
        let is_in_another_room = |client: &Client| {
            let is_it = |it: &Member| {
                !it.title.is_empty()
                    && it.title == client.title
                    && self.apps.has_key(client, &self.apps.key(&it.app))
            };
            others.iter().any(|(windows, members)| {
                members.iter().any(|it| is_it(it) || windows.contains(&Some(Seen::of(it, client))))
            })
        };
        let candidates = open.iter().map(|it| Candidate {
            window: it.id,
            title: &it.title,
            is_in_another_room: is_in_another_room(it),
        });
        let (earlier, keys) = (
            self.kept(room).windows,
            Vec::from_iter(room.windows.iter().map(|it| self.apps.key(&it.app))),
        );
        let wanted = room.windows.iter().enumerate().map(|(at, it)| Wanted {
            window: open
                .iter()
                .find(|client| earlier.get(at) == Some(&Some(Seen::of(it, client))))
                .map(|it| it.id),
            title: &it.title,
        });
        let found = match_members(
            &Vec::from_iter(wanted),
            &Vec::from_iter(candidates),
            |member, window| self.apps.has_key(&open[window], &keys[member]),
            |title| String::from_utf8_lossy(&deskhand_search::folded(title.as_bytes())).into(),
        );
        found.into_iter().map(|at| Some(open[at?].clone())).collect()
    }

    /// The members that have a window, and with `counts_on_launches` those that can get one.
    pub fn troupe(
        &self,
        room: &Room,
        cast: &Cast,
        display: usize,
        counts_on_launches: bool,
    ) -> Troupe {
        let is_present = |at: &usize| {
            cast[*at].is_some()
                || counts_on_launches && self.apps.installed(&room.windows[*at].app).is_some()
        };
        let (present, learned) =
            (Vec::from_iter((0..cast.len()).filter(is_present)), self.rooms.least_sizes.borrow());
        let members = present.iter().map(|at| {
            let Member { app, cell, frame, .. } = &room.windows[*at];
            let hinted = cast[*at].as_ref().map(|it| it.least_size).unwrap_or_default();
            let least = hinted.max(learned.get(&self.apps.key(app)).copied().unwrap_or_default());
            rooms::Member {
                least,
                cell: cell.and_then(|it| it.tile()),
                shares: frame.map(|it| it.shares()),
            }
        });
        Troupe {
            stage: self.sight.stages[display],
            members: members.collect(),
            is_complete: present.len() == cast.len(),
            present,
        }
    }

    /// How the room would look if it were entered, the main window first.
    pub fn outlines(&self, room: &Room, cast: &Cast) -> Vec<Outline> {
        let troupe = self.troupe(room, cast, self.sight.here, true);
        let outline = |(at, frame): (&usize, Rect)| {
            let app = &room.windows[*at].app;
            Outline {
                shares: troupe.stage.without_gap().shares_of(frame).map(|it| it as f32),
                icon: self.apps.icon(app),
                title: self.apps.title(app),
                caption: cast[*at].as_ref().map_or("Will be opened".into(), |it| it.title.clone()),
                is_marked: troupe.present.first() == Some(at),
            }
        };
        troupe
            .present
            .iter()
            .zip(troupe.room().plan(self.layout_of(room)).frames)
            .map(outline)
            .collect()
    }
}
