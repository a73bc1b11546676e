//! What a workspace holds, beside the rail, and what is being dragged, beside the pointer.

use deskhand_core::icon::Symbol;
use deskhand_spatial_engine::Row;
use deskhand_ui::{
    Element, Length, Size, Style,
    theme::{Theme, text_size},
    widgets::{Flex, column, keycaps, label, row, symbol},
};

use super::{Cues, SMALL_ICON, app_icon, dot, needs_attention, symbol_of};
use crate::{
    apps::{name_of, title_of},
    shell::{Sight, Target},
};

pub const GHOST: Size = Size::new(190.0, 28.0);
const LINE: f32 = 26.0;
const PADDING: f32 = 8.0;
const MOST_LINES: usize = 12;

pub fn size(row: &Row) -> Size {
    Size::new(280.0, (row.listed().count().min(MOST_LINES) + 1) as f32 * LINE + 2.0 * PADDING)
}

fn line() -> Flex<Target> {
    row().width(Length::Fill).height(LINE).spacing(8.0)
}

pub fn view(sight: Sight, screen: usize, index: usize, style: Style) -> Element<Target> {
    let (rows, theme) = (&sight.model.screens[screen].rows, style.theme);
    let (own, count) = (&rows[index], rows[index].listed().count());
    let name = if index + 1 == rows.len() { "New Workspace".into() } else { name_of(own, index) };
    let key = sight.keymap.chord_of(&format!("workspace.{}", index + 1));
    let heading = line()
        .push(row().width(Length::Fill).push(label(&name, text_size::SMALL, theme.text())))
        .extend(key.map(|key| keycaps(key, theme)));
    let shown = if count > MOST_LINES { MOST_LINES - 1 } else { count };
    let tabs = own.listed().take(shown).map(|tab| {
        let color = if tab.usable().is_some() { theme.secondary() } else { theme.hint() };
        line()
            .push(app_icon(&tab.app, SMALL_ICON, style))
            .push(row().width(Length::Fill).push(label(title_of(tab), text_size::CAPTION, color)))
            .extend(needs_attention(sight, tab).then(|| dot(Theme::FAILURE)))
    });
    let more = (shown < count).then(|| {
        line().push(label(&format!("{} more", count - shown), text_size::CAPTION, theme.hint()))
    });
    column()
        .width(Length::Fill)
        .padding([PADDING, 12.0])
        .push(heading)
        .extend(tabs)
        .extend(more)
        .into()
}

pub fn ghost(
    Sight { model, .. }: Sight,
    dragged: Target,
    cues: Cues,
    style: Style,
) -> Element<Target> {
    let tab = model.tabs().find(|tab| Target::Tab(tab.id) == dragged).map(|tab| {
        let text =
            if cues.takes_app { format!("All of {}", tab.app.name) } else { title_of(tab).into() };
        (app_icon(&tab.app, SMALL_ICON, style), text)
    });
    let workspace = model.find_row(|row| Target::Row(row.id) == dragged).map(|(screen, index)| {
        let own = &model.screens[screen].rows[index];
        (
            symbol(
                symbol_of(own).unwrap_or(Symbol::LayoutGrid),
                SMALL_ICON,
                style.theme.secondary(),
            ),
            name_of(own, index),
        )
    });
    let ghost = line().height(Length::Fill).padding([0.0, PADDING]);
    tab.or(workspace)
        .into_iter()
        .fold(ghost, |it, (icon, text)| {
            it.push(icon).push(label(&text, text_size::CAPTION, style.theme.text()))
        })
        .into()
}
