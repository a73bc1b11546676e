//! A room as the config has it, and what is remembered of it besides.

use std::{collections::BTreeMap, rc::Rc};

use deskhand_core::{config::Records, storage::Stored};
use deskhand_desktop::{Client, WindowId};
use deskhand_frames::{Tile, rooms::Layout};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    WindowSettings,
    named::{self, Named},
};

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Room {
    /// Its command is `room.` and this. Without it, one is made from the name.
    id: String,
    /// What it is found by.
    name: String,
    /// How its windows share the display.
    pub layout: Layout,
    /// The main one first.
    pub windows: Vec<Member>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Member {
    /// An installed app's id, or what its windows call themselves.
    pub app: String,
    /// It tells the app's windows apart, and need not be exact.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// Its place in the `custom` layout, on a grid of 12 by 12.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
    /// Its place in the `saved` layout, in parts of the display from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<Frame>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cell {
    /// The first, from 0.
    column: u8,
    /// How many.
    columns: u8,
    /// The first, from 0.
    row: u8,
    /// How many.
    rows: u8,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Frame {
    /// From the left.
    x: f64,
    /// From the top.
    y: f64,
    /// Across.
    width: f64,
    /// Down.
    height: f64,
}

impl Cell {
    pub fn of(Tile([column, right], [row, bottom]): Tile) -> Self {
        Self { column, columns: right - column, row, rows: bottom - row }
    }

    /// `None` if it is empty, or off the grid.
    pub fn tile(self) -> Option<Tile> {
        let span = |from: u8, count: u8| {
            Some([from, from.checked_add(count)?]).filter(|it| count > 0 && it[1] <= Tile::PARTS)
        };
        Some(Tile(span(self.column, self.columns)?, span(self.row, self.rows)?))
    }
}

impl Frame {
    pub fn of([x, y, width, height]: [f64; 4]) -> Self {
        Self { x, y, width, height }
    }

    pub fn shares(self) -> [f64; 4] {
        [self.x, self.y, self.width, self.height].map(|it| it.clamp(0.0, 1.0))
    }
}

impl Room {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Named for Room {
    const RECORDS: Records =
        Records { table: "windows.rooms", prefix: "room.", id_of_name: named::id_of_name };
    const NOUN: &str = "Room";

    fn id_and_name(&self) -> (&str, &str) {
        (&self.id, &self.name)
    }

    fn all_in(settings: &WindowSettings) -> &[Self] {
        &settings.rooms
    }
}

/// By id.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory(pub BTreeMap<String, Kept>);

impl Stored for Memory {
    const NAME: &str = "rooms";
    const VERSION: u32 = 1;
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Kept {
    /// Higher is later.
    pub entered: u64,
    /// The window that each member was last time.
    pub windows: Vec<Option<Seen>>,
    /// By monitor.
    pub layouts: BTreeMap<String, Choice>,
}

/// It counts while the config has the same member, and the same process has the window.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    window: WindowId,
    process: Option<u32>,
    member: [String; 2],
}

impl Seen {
    pub fn of(member: &Member, client: &Client) -> Self {
        Self {
            window: client.id,
            process: client.process,
            member: [member.app.clone(), member.title.clone()],
        }
    }

    pub fn all(room: &Room, cast: &[Option<Rc<Client>>]) -> Vec<Option<Self>> {
        room.windows
            .iter()
            .zip(cast)
            .map(|(member, it)| Some(Self::of(member, it.as_ref()?)))
            .collect()
    }
}

/// It holds until the config names another layout.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub chosen: Layout,
    pub instead_of: Layout,
}
