//! Each row of the focused display as a small desktop, with the active one in the middle.

use deskhand_core::icon::Symbol;
use deskhand_spatial_engine::{Row, Tab};
use deskhand_ui::{
    Color, Element, Length, Padding, Size, Style,
    theme::{Theme, text_size},
    widgets::{Flex, Layers, Spot, column, label, row, symbol},
};

use super::{Cues, LARGE_ICON, SMALL_ICON, accent, app_icon, block, within};
use crate::{
    apps::{name_of, title_of},
    shell::{Sight, Target},
};

const SIDE: f32 = 190.0;
const SPACING: f32 = 18.0;
const INSET: f32 = 6.0;
const LINE: f32 = 24.0;

pub fn size(room: Size) -> Size {
    Size::new(room.width.min(800.0), (room.height - 32.0).min(760.0))
}

pub fn view(sight: Sight, cues: Cues, style: Style, room: Size) -> Element<Target> {
    let (screen, area) = (sight.model.screen(), sight.model.area(sight.model.focus.screen));
    let side = SIDE.min(room.width / 4.0);
    let fit = ((room.width - 2.0 * side - 2.0 * SPACING) / area.width as f32)
        .min(room.height / 3.4 / area.height as f32);
    let desktop = Size::new((area.width as f32 * fit).round(), (area.height as f32 * fit).round());
    let side = ((room.width - desktop.width) / 2.0 - SPACING).floor();
    let mut layers = Layers::fading(28.0);
    for (index, each) in screen.rows.iter().enumerate() {
        let away = index as f32 - screen.active_index() as f32;
        let y = ((room.height - desktop.height) / 2.0 + away * (desktop.height + SPACING)).round();
        if y + desktop.height < 0.0 || y > room.height {
            continue;
        }
        let (theme, is_active, is_last) =
            (style.theme, away == 0.0, index + 1 == screen.rows.len());
        let name = if is_last { "New Workspace".into() } else { name_of(each, index) };
        let layout = &sight.model.layout_of(each).name;
        let caption = column()
            .push(label(
                &name,
                text_size::BODY,
                if is_active { theme.text() } else { theme.secondary() },
            ))
            .extend((!is_last).then(|| {
                label(&format!("{} · {layout}", index + 1), text_size::CAPTION, theme.hint())
            }));
        let (tiles, others) = contents(sight, each, cues, style, desktop);
        let is_hovered = cues.hovered == Some(Target::Row(each.id));
        let picture = block(desktop.width, desktop.height)
            .plate(style.tint(is_hovered, true), 10.0)
            .padding(INSET)
            .centred();
        let picture = match (is_active, is_last) {
            (true, _) => picture.outline(Theme::ACCENT),
            (_, true) => picture.dashed(theme.border()),
            _ => picture.outline(theme.selection()),
        };
        let picture = if is_last {
            picture.push(symbol(Symbol::Plus, LARGE_ICON, theme.hint()))
        } else {
            picture.push(tiles)
        };
        let line = block(room.width, desktop.height)
            .spacing(SPACING)
            .target(Target::Row(each.id), None)
            .push(row().width(side).padding(Padding::ZERO.left(24.0)).push(caption))
            .push(picture)
            .push(others.width((side - 16.0).max(0.0)));
        layers.push(Spot::At(0.0, y), line);
    }
    block(room.width, room.height).target(Target::Map, None).push(layers).into()
}

/// The tiles that are in view, and a list of the other tabs.
fn contents(
    sight: Sight,
    own: &Row,
    cues: Cues,
    style: Style,
    desktop: Size,
) -> (Layers<Target>, Flex<Target>) {
    let (model, theme) = (sight.model, style.theme);
    let tiling = model.tiling(model.focus.screen, own);
    let focused = model.focus.window.and_then(|window| own.tab_showing(window)).map(|tab| tab.id);
    let plate = |it: Flex<Target>, tab: &Tab, resting: Color| {
        let is_hovered = cues.hovered == Some(Target::Tab(tab.id));
        let fill = if Some(tab.id) == focused {
            accent(0.3)
        } else if is_hovered {
            theme.border()
        } else {
            resting
        };
        it.plate(fill, 6.0).target(Target::Tab(tab.id), None)
    };
    let mut tiles = Layers::new();
    for (tab, zone) in
        tiling.windows.iter().filter_map(|window| own.tab(*window)).zip(&tiling.zones)
    {
        let (spot, size) = within(
            *zone,
            Size::new(desktop.width - 2.0 * INSET, desktop.height - 2.0 * INSET),
            3.0,
        );
        let line = || row().width(Length::Fill).centred();
        let icon = [LARGE_ICON, SMALL_ICON]
            .into_iter()
            .find(|side| size.width.min(size.height) >= side + 4.0);
        let title = (size.width > 64.0 && size.height > 56.0)
            .then(|| label(title_of(tab), text_size::KEYCAP, theme.secondary()));
        let face = column()
            .width(Length::Fill)
            .spacing(4.0)
            .push(line().extend(icon.map(|side| app_icon(&tab.app, side, style))))
            .extend(title.map(|title| line().padding([0, 6]).push(title)));
        tiles.push(spot, plate(block(size.width, size.height), tab, theme.selection()).push(face));
    }
    let others: Vec<_> = own
        .listed()
        .filter(|tab| tab.window.is_none_or(|it| !tiling.windows.contains(&it)))
        .collect();
    let room = ((desktop.height / LINE) as usize).max(1);
    let shown = if others.len() > room { room - 1 } else { others.len() };
    let line = || row().width(Length::Fill).height(LINE).padding([0, 6]).spacing(6.0);
    let listed = others[..shown].iter().map(|tab| {
        let color = if tab.usable().is_some() { theme.secondary() } else { theme.hint() };
        plate(line(), tab, Color::TRANSPARENT)
            .push(app_icon(&tab.app, SMALL_ICON, style))
            .push(label(title_of(tab), text_size::CAPTION, color))
    });
    let more = (shown < others.len()).then(|| {
        line().push(label(
            &format!("{} more", others.len() - shown),
            text_size::CAPTION,
            theme.hint(),
        ))
    });
    (tiles, column().extend(listed).extend(more))
}
