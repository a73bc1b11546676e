//! What is kept from one run to the next. This is a stored format: fields may only be added.

use std::{collections::BTreeMap, rc::Rc};

use deskhand_desktop::{Category, Monitor, WindowId};
use serde::{Deserialize, Serialize};

use super::{
    App, Focus, Home, Model, Row, RowId, Tab, TabId,
    command::SPLIT_COLUMNS,
    row::{Exile, Sizes},
};
use crate::{Layout, Options, Zone};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Saved {
    rows: Vec<SavedRow>,
    /// By app.
    homes: BTreeMap<Rc<str>, Home>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedRow {
    id: RowId,
    display: Rc<str>,
    active: bool,
    name: Option<String>,
    symbol: Option<String>,
    category: Option<Category>,
    layout: String,
    columns: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    room: Vec<Zone>,
    sizes: Vec<Sizes>,
    tabs: Vec<SavedTab>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedTab {
    app: Rc<str>,
    title: Rc<str>,
    /// `None` leaves it to the rules.
    floating: Option<bool>,
    pinned: bool,
    window: Option<WindowId>,
}

impl Saved {
    /// The same but for titles and for which rows are active, both of which change all the time.
    pub fn is_like(&self, other: &Self) -> bool {
        let outline = |saved: &Self| {
            let mut saved = saved.clone();
            for row in &mut saved.rows {
                row.active = false;
                row.tabs.iter_mut().for_each(|tab| tab.title = Rc::default());
            }
            saved
        };
        outline(self) == outline(other)
    }
}

impl Model {
    /// Each saved tab is a placeholder until its window is admitted. `None` with no monitor.
    pub fn new(
        options: Options,
        monitors: &[Monitor],
        saved: &Saved,
        app: impl Fn(&str) -> Rc<App>,
    ) -> Option<Self> {
        // A file could hold any number, and counting must go on from the highest.
        let ids = saved.rows.iter().map(|row| row.id.0).filter(|id| u32::try_from(*id).is_ok());
        let (ids_made, seeds) = (ids.max().unwrap_or(0), options.seeds.clone());
        let mut model = Self {
            screens: Vec::new(),
            visitors: Vec::new(),
            focus: Focus::default(),
            is_zen: false,
            options: Options { seeds: Vec::new(), ..options },
            used: Vec::new(),
            homes: saved.homes.clone().into_iter().collect(),
            ids_made,
            room_visit: None,
        };
        monitors.first()?;
        model.set_monitors(monitors);
        let (mut rows, primary) = (Vec::<Row>::new(), model.focus.screen);
        for saved in &saved.rows {
            let is_sound = saved.id.0 <= ids_made && rows.iter().all(|row| row.id != saved.id);
            if is_sound && (!saved.tabs.is_empty() || model.screen_of(&saved.display).is_some()) {
                rows.push(model.restored(saved, &app));
            }
        }
        rows.sort_by_key(|row| {
            row.exile.as_ref().and_then(|it| model.screen_of(&it.display)).is_none()
        });
        for row in rows {
            model.screens[primary].add_above_last(row);
            model.end_exiles();
        }
        model.options.seeds = seeds;
        model.sow();
        for at in 0..model.screens.len() {
            let mut rows = std::mem::take(&mut model.screens[at].rows);
            rows.sort_by_key(|row| model.rank_of(row.category).unwrap_or(usize::MAX));
            let screen = &mut model.screens[at];
            if rows.last().is_some_and(|last| last.id == screen.active) {
                screen.active = rows[0].id;
            }
            screen.rows = rows;
        }
        model.tidy();
        Some(model)
    }

    /// It starts as an exile, and goes home at once if its display is there.
    fn restored(&mut self, saved: &SavedRow, app: impl Fn(&str) -> Rc<App>) -> Row {
        let SavedRow {
            id,
            display,
            active,
            name,
            symbol,
            category,
            layout,
            columns,
            room,
            mut sizes,
            tabs,
        } = saved.clone();
        let is_zone = |it: &Zone| {
            (0.0..it.right).contains(&it.left)
                && (0.0..it.bottom).contains(&it.top)
                && it.right.max(it.bottom) <= 1.0
        };
        sizes.retain(|it| it.zones.len() == it.designed.len() && it.zones.iter().all(is_zone));
        let tabs = tabs.into_iter().map(|tab| Tab {
            id: TabId(self.new_id()),
            app: app(&tab.app),
            title: tab.title,
            is_floating: tab.floating.unwrap_or(false),
            is_decided: tab.floating.is_some(),
            is_pinned: tab.pinned,
            earlier_window: tab.window,
            ..Tab::default()
        });
        Row {
            name,
            symbol,
            category,
            columns: columns.clamp(*SPLIT_COLUMNS.start(), *SPLIT_COLUMNS.end()),
            room: (!room.is_empty() && room.iter().all(is_zone)).then(|| Layout::of_room(room)),
            sizes,
            tabs: tabs.collect(),
            exile: Some(Exile { display, was_active: active }),
            ..Row::new(id, layout)
        }
    }

    /// A dialog could not be opened again, so it is left out.
    pub fn saved(&self) -> Saved {
        let rows = self.screens.iter().flat_map(|screen| {
            screen.rows.iter().filter(|row| !row.is_spare()).map(|row| {
                let at_home = || Exile {
                    display: screen.monitor.id.clone(),
                    was_active: row.id == screen.active,
                };
                let Exile { display, was_active } = row.exile.clone().unwrap_or_else(at_home);
                let tabs =
                    row.tabs.iter().filter(|tab| !tab.is_dialog || tab.is_pinned).map(|tab| {
                        SavedTab {
                            app: tab.app.key.clone(),
                            title: tab.title.clone(),
                            floating: tab.is_decided.then_some(tab.is_floating),
                            pinned: tab.is_pinned,
                            window: tab.window.or(tab.earlier_window),
                        }
                    });
                SavedRow {
                    id: row.id,
                    display,
                    active: was_active,
                    name: row.name.clone(),
                    symbol: row.symbol.clone(),
                    category: row.category,
                    layout: row.layout.clone(),
                    columns: row.columns,
                    room: row.room.iter().flat_map(|it| it.pattern.zones(0)).collect(),
                    sizes: row.sizes.clone(),
                    tabs: tabs.collect(),
                }
            })
        });
        let mut homes: BTreeMap<_, _> = self.homes.clone().into_iter().collect();
        homes.retain(|_, home| self.rows().any(|row| row.id == home.row));
        Saved { rows: rows.collect(), homes }
    }
}
