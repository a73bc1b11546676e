//! What is on each pane. Sizes are logical pixels, and nothing here changes what the shell does.

pub mod card;
pub mod editor;
pub mod map;
pub mod menu;
pub mod rail;
pub mod sheet;
pub mod tab_bar;

use deskhand_core::icon::Symbol;
use deskhand_desktop::Category;
use deskhand_spatial_engine::{App, Pattern, Row, Tab, TabId, Zone};
use deskhand_ui::{
    Color, Element, Size, Style,
    theme::Theme,
    widgets::{Flex, Layers, Spot, row},
};

use super::{Sight, Target};
use crate::apps::icon_of;

/// Every app's icon is drawn ahead of time for each size in use, so there are only two.
const SMALL_ICON: f32 = 16.0;
const LARGE_ICON: f32 = 24.0;

/// What the pointer is doing.
#[derive(Clone, Copy)]
pub struct Cues {
    pub hovered: Option<Target>,
    pub dragged: Option<Target>,
    /// The tab that a dragged one would land before; `Some(None)` for the end of its row.
    pub drop_before: Option<Option<TabId>>,
    pub takes_app: bool,
}

/// Of a list that is longer than its pane.
#[derive(Default)]
pub struct Scroll {
    pub offset: f32,
    pub overflows: bool,
    /// The start and the end of what was last brought into view.
    followed: Option<(f32, f32)>,
}

impl Scroll {
    /// Brings `span` into view if it is another than last time, and gives the offset.
    fn follow(&mut self, span: Option<(f32, f32)>, length: f32, room: f32) -> f32 {
        // Part of the neighbour shows that there is more.
        const GLIMPSE: f32 = 24.0;
        let is_another = std::mem::replace(&mut self.followed, span) != span;
        if let Some((from, to)) = span.filter(|_| is_another) {
            self.offset = self.offset.max(to + GLIMPSE - room).min(from - GLIMPSE);
        }
        (self.offset, self.overflows) =
            (self.offset.min(length - room).max(0.0).round(), length > room);
        self.offset
    }
}

pub fn symbol_for(category: Category) -> Symbol {
    match category {
        Category::Web => Symbol::Globe,
        Category::Terminal => Symbol::SquareTerminal,
        Category::Coding => Symbol::CodeXml,
        Category::Media => Symbol::Music,
        Category::Utilities => Symbol::Wrench,
        Category::Communication => Symbol::MessageCircle,
        Category::Design => Symbol::PenTool,
        Category::Productivity => Symbol::BriefcaseBusiness,
    }
}

/// Its own, or else what its apps are mostly for.
fn category_of(row: &Row) -> Option<Category> {
    row.category.or_else(|| crate::apps::apps_in(row).iter().find_map(|app| app.category))
}

pub fn symbol_of(row: &Row) -> Option<Symbol> {
    let own = row.symbol.as_deref().and_then(|name| Symbol::try_from(name).ok());
    own.or_else(|| category_of(row).map(symbol_for))
}

fn app_icon(app: &App, size: f32, style: Style) -> Element<Target> {
    style.sized_icon(&icon_of(app), &app.name, size)
}

fn needs_attention(sight: Sight, tab: &Tab) -> bool {
    sight.settings.attention && tab.is_urgent && tab.window != sight.model.focus.window
}

fn dot(color: Color) -> Flex<Target> {
    row().width(7).height(7).plate(color, 3.5)
}

fn block(width: f32, height: f32) -> Flex<Target> {
    row().width(width.max(0.0)).height(height.max(0.0))
}

fn accent(opacity: f32) -> Color {
    Theme::ACCENT.scale_alpha(opacity)
}

/// The corner and the size of a zone in a picture of `size`, with `gap` between zones.
fn within(zone: Zone, size: Size, gap: f32) -> (Spot, Size) {
    let (width, height) = (f64::from(size.width + gap), f64::from(size.height + gap));
    let [left, right] = [zone.left, zone.right].map(|it| (it * width).round() as f32);
    let [top, bottom] = [zone.top, zone.bottom].map(|it| (it * height).round() as f32);
    (Spot::At(left, top), Size::new(right - left - gap, bottom - top - gap))
}

/// A layout, small enough to be its icon.
fn miniature(pattern: &Pattern, color: Color) -> Flex<Target> {
    const SIZE: Size = Size::new(17.0, 13.0);
    let count = match pattern {
        Pattern::Split => 2,
        Pattern::Grid | Pattern::Ratio => 4,
        _ => 3,
    };
    let mut layers = Layers::new();
    for (spot, size) in pattern.zones(count).into_iter().map(|zone| within(zone, SIZE, 1.0)) {
        layers.push(spot, block(size.width, size.height).plate(color, 1.5));
    }
    block(SIZE.width, SIZE.height).push(layers)
}
