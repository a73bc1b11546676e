//! The `[spatial]` table.

mod values;

use std::{collections::BTreeMap, time::Duration};

use deskhand_core::config::{Flaw, Review, Settings};
use deskhand_desktop::{Category, closest};
use deskhand_spatial_engine::{Insets, Layout, Options, Pattern, Rule, Rules, Seed, Verdict, Zone};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
pub use values::*;

use crate::keymap::Keymap;

const LONGEST_BAR: usize = 8;
const MOST_ZONES: usize = 64;
const WIDEST_GAP: u16 = 200;

/// Rows of tiled windows. Lengths are logical pixels.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SpatialSettings {
    /// Arrange windows.
    pub enabled: bool,
    /// What is held for each of the mode's keys.
    pub keybinding_preset: Preset,
    /// More keys, each with its command; `""` frees one.
    pub keys: IndexMap<String, String>,
    /// Between tiles.
    pub gap: u16,
    /// Around the tiles, if it is to differ from `gap`.
    pub screen_gap: Option<u16>,
    /// The layout of a new workspace.
    pub default_layout: String,
    /// The layouts that are cycled through, eight at most.
    pub layout_bar: Vec<String>,
    /// Layouts of your own.
    pub layout: Vec<DrawnLayout>,
    /// Workspaces that each display always has.
    pub workspace: Vec<PinnedWorkspace>,
    /// Up from the first workspace goes to the last, and back.
    pub workspace_wrap: bool,
    /// The pointer follows a command to another display.
    pub pointer_warp: bool,
    /// Windows that visit: in no workspace, centred, and never put away.
    pub ephemeral: Vec<WindowRule>,
    /// Windows that keep a frame of their own.
    pub float: Vec<WindowRule>,
    /// Windows that are never touched.
    pub ignore: Vec<WindowRule>,
    /// Windows that are tiled whatever they look like.
    pub tile: Vec<WindowRule>,
    /// The kinds of app that share a workspace, from the top; `[]` turns routing off.
    pub category_order: Vec<Category>,
    /// The category of an app, in place of its own.
    pub app_categories: BTreeMap<String, Category>,
    /// The colour of a category's symbol in the rail.
    pub category_colors: BTreeMap<Category, HexColor>,
    /// An app that starts with more windows than this gets a workspace of its own.
    pub crowd_threshold: u16,
    /// Routing makes no more workspaces on a display than this.
    pub max_workspaces: u16,
    /// Remember workspaces and tabs from one run to the next.
    pub persist_state: bool,
    /// How often to look for windows that have been moved, on a desktop that does not tell.
    pub refresh_interval_ms: u32,
    /// Show the rail and the tab bar.
    pub show_panels: bool,
    /// Of the rail, from 40 to 120.
    pub panel_width: u16,
    /// Of the tab bar, from 26 to 80.
    pub panel_height: u16,
    /// Of both panels, in place of the theme's.
    pub panel_color: Option<HexColor>,
    /// From 0 to 1, where there is a compositor.
    pub panel_opacity: Option<f32>,
    /// The edge that the rail is on.
    pub rail_side: RailSide,
    /// What stands for a workspace in the rail.
    pub rail_icon_style: RailIconStyle,
    /// Hide the rail until the pointer touches its edge.
    pub rail_autohide: bool,
    /// What a tab shows.
    pub tab_style: TabStyle,
    /// `fit` sizes each tab to its title; `equal` makes them all alike.
    pub tab_sizing: TabSizing,
    /// Mark windows that ask for attention.
    pub attention: bool,
    /// Show the keys on an empty workspace.
    pub empty_cheatsheet: bool,
    /// Focus the tile that the pointer comes to rest on.
    pub focus_follows_mouse: bool,
    /// How long it has to rest, from 50 to 2000.
    pub focus_follows_mouse_delay_ms: u32,
    /// Slide windows and the hidden rail into view.
    pub animations: bool,
    /// Three fingers move through windows and workspaces; four change the layout.
    pub gestures: bool,
}

impl Default for SpatialSettings {
    fn default() -> Self {
        let Options { default_layout, layout_bar, .. } = Options::default();
        Self {
            enabled: false,
            keybinding_preset: Preset::Super,
            keys: IndexMap::new(),
            gap: 8,
            screen_gap: None,
            default_layout,
            layout_bar,
            layout: Vec::new(),
            workspace: Vec::new(),
            workspace_wrap: false,
            pointer_warp: true,
            ephemeral: Vec::new(),
            float: Vec::new(),
            ignore: Vec::new(),
            tile: Vec::new(),
            category_order: Category::ALL[..5].into(),
            app_categories: BTreeMap::new(),
            category_colors: BTreeMap::new(),
            crowd_threshold: 8,
            max_workspaces: 12,
            persist_state: true,
            refresh_interval_ms: 1000,
            show_panels: true,
            panel_width: 48,
            panel_height: 34,
            panel_color: None,
            panel_opacity: None,
            rail_side: RailSide::Left,
            rail_icon_style: RailIconStyle::App,
            rail_autohide: false,
            tab_style: TabStyle::Full,
            tab_sizing: TabSizing::Fit,
            attention: true,
            empty_cheatsheet: true,
            focus_follows_mouse: false,
            focus_follows_mouse_delay_ms: 150,
            animations: true,
            gestures: true,
        }
    }
}

impl Settings for SpatialSettings {
    const TABLE: &str = "spatial";

    fn review(config: &Review) -> Vec<Flaw> {
        let settings = config.get::<Self>();
        let (layouts, mut flaws) = settings.layouts();
        let ids = || layouts.iter().map(|layout| layout.id.as_str());
        let mut named = vec![(&settings.default_layout, vec!["default_layout".to_owned()])];
        named.extend(settings.layout_bar.iter().map(|id| (id, vec!["layout_bar".into()])));
        let pinned = settings.workspace.iter().enumerate();
        named.extend(pinned.filter_map(|(at, it)| {
            Some((it.layout.as_ref()?, vec!["workspace".into(), at.to_string()]))
        }));
        for (id, mut path) in named.into_iter().filter(|(id, _)| !ids().any(|known| known == *id)) {
            let advice = closest(id, ids()).map_or_else(
                || format!("use one of `{}`", ids().collect::<Vec<_>>().join("`, `")),
                |id| format!("did you mean `{id}`?"),
            );
            path.insert(0, Self::TABLE.into());
            flaws.push(Flaw { path, cause: format!("there is no layout `{id:.80}`"), advice });
        }
        if settings.layout_bar.len() > LONGEST_BAR {
            flaws.push(Flaw::at(
                &[Self::TABLE, "layout_bar"],
                "only its first eight layouts count",
                "shorten it",
            ));
        }
        flaws.extend(Keymap::review(&settings, config));
        flaws
    }
}

impl SpatialSettings {
    pub fn rail_width(&self) -> u32 {
        self.panel_width.clamp(40, 120).into()
    }

    pub fn bar_height(&self) -> u32 {
        self.panel_height.clamp(26, 80).into()
    }

    pub fn refresh_interval(&self) -> Duration {
        Duration::from_millis(self.refresh_interval_ms.max(100).into())
    }

    pub fn pointer_rest(&self) -> Duration {
        Duration::from_millis(self.focus_follows_mouse_delay_ms.clamp(50, 2000).into())
    }

    pub fn options(&self) -> Options {
        let (layouts, _) = self.layouts();
        let known =
            self.layout_bar.iter().filter(|id| layouts.iter().any(|layout| layout.id == **id));
        let rail = |side| {
            if self.rail_side == side && !self.rail_autohide { self.rail_width() } else { 0 }
        };
        let panels = Insets {
            left: rail(RailSide::Left),
            right: rail(RailSide::Right),
            top: self.bar_height(),
        };
        let kinds = [
            (&self.ephemeral, Verdict::Visitor),
            (&self.float, Verdict::Float),
            (&self.ignore, Verdict::Ignore),
            (&self.tile, Verdict::Tile),
        ];
        let rules = kinds.into_iter().flat_map(|(rules, verdict)| {
            rules.iter().filter_map(move |it| {
                Some((Rule::new(&it.app, it.title_regex.as_ref().map(|it| &*it.0)).ok()?, verdict))
            })
        });
        let seeds =
            self.workspace.iter().cloned().map(|PinnedWorkspace { name, symbol, layout }| Seed {
                name,
                symbol: symbol.map(|symbol| symbol.0),
                layout,
            });
        Options {
            gap: self.gap.min(WIDEST_GAP).into(),
            screen_gap: self.screen_gap.unwrap_or(self.gap).min(WIDEST_GAP).into(),
            panels: if self.show_panels { panels } else { Insets::default() },
            default_layout: self.default_layout.clone(),
            layout_bar: known.take(LONGEST_BAR).cloned().collect(),
            layouts,
            wraps: self.workspace_wrap,
            warps_pointer: self.pointer_warp,
            slides: self.animations,
            rules: Rules(rules.collect()),
            category_order: self.category_order.clone(),
            crowd_threshold: self.crowd_threshold.into(),
            max_rows: self.max_workspaces.into(),
            seeds: seeds.collect(),
        }
    }

    /// With a flaw for each that is skipped.
    fn layouts(&self) -> (Vec<Layout>, Vec<Flaw>) {
        let (mut layouts, mut flaws) = (Layout::built_in(), Vec::new());
        for (at, DrawnLayout { id, name, zones }) in self.layout.iter().enumerate() {
            let zones: Vec<_> =
                zones.iter().filter_map(|it| Zone::new(it.x, it.y, it.w, it.h)).collect();
            let (cause, advice) = if layouts.iter().any(|layout| layout.id == *id) {
                ("has the id of another", "give it its own")
            } else if zones.is_empty() {
                ("has no zone on the display", "write zones = [{ x = 0, y = 0, w = 0.5, h = 1 }]")
            } else if zones.len() > MOST_ZONES {
                ("has over 64 zones", "use fewer")
            } else {
                let name = name.clone().unwrap_or_else(|| id.clone());
                layouts.push(Layout { id: id.clone(), name, pattern: Pattern::Drawn(zones) });
                continue;
            };
            let cause = format!("the layout `{id:.80}` {cause}, and is skipped");
            flaws.push(Flaw::at(&[Self::TABLE, "layout", &at.to_string()], cause, advice));
        }
        (layouts, flaws)
    }
}

/// For an edit of a list in the file: each record replaces the one with its identity, or is added.
pub fn with_records(
    list: Option<Value>,
    records: impl IntoIterator<Item = Value>,
    identity: impl Fn(&Value) -> Value,
) -> Option<Value> {
    let mut all = list.and_then(|it| it.as_array().cloned()).unwrap_or_default();
    for record in records {
        match all.iter_mut().find(|earlier| identity(earlier) == identity(&record)) {
            Some(earlier) => *earlier = record,
            None => all.push(record),
        }
    }
    (!all.is_empty()).then(|| all.into())
}
