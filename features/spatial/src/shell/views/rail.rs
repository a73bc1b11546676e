//! The stack of workspaces at the side.

use deskhand_core::icon::Symbol;
use deskhand_spatial_engine::{App, Row};
use deskhand_ui::{
    Color, Element, Length, Size, Style,
    theme::Theme,
    widgets::{Flex, Layers, Spot, column, label, row, symbol},
};

use super::{
    Cues, LARGE_ICON, SMALL_ICON, Scroll, accent, app_icon, block, category_of, dot,
    needs_attention, symbol_of,
};
use crate::{
    apps::apps_in,
    settings::{RailIconStyle, RailSide},
    shell::{Sight, Target},
};

const MARGIN: f32 = 4.0;
const BUTTON: f32 = 34.0;
const TILE: f32 = 52.0;
const RADIUS: f32 = 9.0;
const COUNT_SIZE: f32 = 10.0;
const COUNT_HEIGHT: f32 = 14.0;

/// While it slides out, `room` is narrower than the rail.
pub fn view(
    sight: Sight,
    screen: usize,
    cues: Cues,
    scroll: &mut Scroll,
    style: Style,
    room: Size,
) -> Element<Target> {
    let (own, theme) = (&sight.model.screens[screen], style.theme);
    let (width, top) = (sight.settings.rail_width() as f32, sight.settings.bar_height() as f32);
    let (left, rule) = if sight.settings.rail_side == RailSide::Left {
        (room.width - width, room.width - 1.0)
    } else {
        (0.0, 0.0)
    };
    let inner = width - 2.0 * MARGIN;
    let button = |target, drawing, color, height: f32| {
        let fill = style.tint(false, cues.hovered == Some(target));
        block(inner, height)
            .plate(fill, RADIUS)
            .centred()
            .target(target, None)
            .push(symbol(drawing, 16.0, color))
    };

    let has_minimized = sight.model.tabs().any(|tab| tab.is_minimized && tab.is_listed());
    let tray =
        has_minimized.then(|| button(Target::Tray, Symbol::Inbox, theme.secondary(), BUTTON));
    let problems = (!sight.problems.is_empty())
        .then(|| button(Target::Problems, Symbol::TriangleAlert, Theme::WARNING, BUTTON));
    let footer: Vec<_> = tray.into_iter().chain(problems).collect();
    let footer_top = room.height - MARGIN - footer.len() as f32 * BUTTON;

    let (pitch, last) = (TILE + MARGIN, own.rows.len() - 1);
    let active = own.active_index() as f32 * pitch;
    let offset = scroll.follow(
        Some((active, active + TILE)),
        last as f32 * pitch + BUTTON + 2.0 * MARGIN,
        footer_top - top,
    );
    let mut stack = Layers::fading(MARGIN);
    for (index, each) in own.rows.iter().enumerate() {
        let (target, is_active) = (Target::Row(each.id), index == own.active_index());
        let is_hovered = cues.hovered == Some(target);
        let fill = match is_active {
            true => accent(if sight.model.focus.screen == screen { 0.3 } else { 0.14 }),
            false => style.tint(cues.dragged == Some(target), is_hovered),
        };
        let tile = match index == last {
            true => button(
                target,
                Symbol::Plus,
                if is_active { theme.text() } else { theme.secondary() },
                BUTTON,
            ),
            false => block(inner, TILE).target(target, None).push(tile(sight, each, style, inner)),
        };
        let is_drop = is_hovered && cues.dragged.is_some_and(|dragged| dragged != target);
        let tile = tile.plate(fill, RADIUS).outline(if is_drop {
            Theme::ACCENT
        } else {
            Color::TRANSPARENT
        });
        stack.push(Spot::At(MARGIN, MARGIN + index as f32 * pitch - offset), tile);
    }

    let mut layers = Layers::new();
    layers.push(
        Spot::At(left + MARGIN, 3.0),
        button(Target::Search, Symbol::Search, theme.secondary(), top - 6.0),
    );
    layers.push(Spot::At(left, top), block(width, footer_top - top).push(stack));
    layers.push(Spot::At(left + MARGIN, footer_top), column().extend(footer));
    layers.push(
        Spot::At(rule, 0.0),
        row().width(1).height(Length::Fill).plate(theme.selection(), 0.0),
    );
    block(room.width, room.height).target(Target::Rail(screen), None).push(layers).into()
}

fn tile(sight: Sight, own: &Row, style: Style, width: f32) -> Layers<Target> {
    let (apps, theme) = (apps_in(own), style.theme);
    let tint = category_of(own)
        .and_then(|it| sight.settings.category_colors.get(&it))
        .map_or(theme.secondary(), |it| it.0);
    let icons = |apps: &[&App]| {
        row()
            .width(width)
            .centred()
            .spacing(1.0)
            .extend(apps.iter().map(|app| app_icon(app, SMALL_ICON, style)))
    };
    let emblem = |drawing, size| row().width(width).centred().push(symbol(drawing, size, tint));
    let picture: Flex<Target> = match (sight.settings.rail_icon_style, symbol_of(own), &apps[..]) {
        (_, drawing, []) => emblem(drawing.unwrap_or(Symbol::LayoutGrid), 20.0),
        (RailIconStyle::Category, Some(drawing), _) => emblem(drawing, 20.0),
        (RailIconStyle::Hybrid, Some(drawing), _) => column()
            .spacing(1.0)
            .push(emblem(drawing, SMALL_ICON))
            .push(icons(&apps[..apps.len().min(2)])),
        (.., [only]) => row().width(width).centred().push(app_icon(only, LARGE_ICON, style)),
        _ => column().spacing(1.0).extend(apps.chunks(2).take(2).map(icons)),
    };
    let count = own.listed().count();
    let count = (count > 0).then(|| {
        block(width, COUNT_HEIGHT).centred().push(label(
            &count.to_string(),
            COUNT_SIZE,
            theme.secondary(),
        ))
    });
    let mut layers = Layers::new();
    layers.push(Spot::Middle, column().push(picture).extend(count));
    if own.tabs.iter().any(|tab| needs_attention(sight, tab)) {
        layers.push(Spot::At(width - 10.0, TILE - 12.0), dot(Theme::FAILURE));
    }
    layers
}
