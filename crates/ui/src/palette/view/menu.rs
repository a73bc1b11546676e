//! The action menu at the bottom right, and the filter menu under its button.

use accesskit::Role;
use deskhand_core::icon::{Icon, IconLookup};
use iced_core::{Alignment, Length, Padding, Size};

use super::{FOOTER, INSET, SEARCH_BAR, Style, rows};
use crate::{
    access::{Choice, Description},
    palette::{
        list::{Item, MARGIN},
        menu::{Menu, MenuItem, MenuKind},
        pointer::Target,
    },
    theme::{ICON_SIZE, ROW_HEIGHT, text_size},
    widgets::{Field, Flex, Layers, Preedit, Spot, column, keycaps, label, picture, row, symbol},
};

const RADIUS: f32 = 16.0;
/// Half a row shows that there are more.
const MAX_ROWS: f32 = 5.5;
const TITLE_HEIGHT: f32 = 28.0;
const FIELD_HEIGHT: f32 = 38.0;

/// Returns the height of the menu's list.
pub fn fit(menu: &mut Menu, room: Size) -> f32 {
    let wanted = match menu.list.len().max(1) as f32 {
        rows if rows > MAX_ROWS => MAX_ROWS * ROW_HEIGHT + MARGIN,
        rows => rows * ROW_HEIGHT + 2.0 * MARGIN,
    };
    let height = wanted.min(room.height - FOOTER - TITLE_HEIGHT - FIELD_HEIGHT - INSET).max(0.0);
    menu.list.fit(height);
    height
}

pub fn view(
    menu: &Menu,
    list_height: f32,
    typing: Option<&Preedit>,
    hovered: Option<Target>,
    style: Style<'_>,
) -> (Spot, Flex<Target>) {
    let theme = style.theme;
    let mut layers = Layers::fading(MARGIN);
    for (y, item) in menu.list.in_view(0.0) {
        let Item::Row(position) = item else { continue };
        let selected = menu.list.selected() == Some(position);
        let choice = Choice { position, among: menu.list.len(), selected };
        let line = menu.item(position).map(|item| entry(item, choice, hovered, style));
        layers.push(Spot::Down(y), row().width(Length::Fill).padding([0.0, MARGIN]).extend(line));
    }
    if menu.list.len() == 0 {
        layers.push(Spot::Middle, label("No Results", text_size::SMALL, theme.hint()));
    }
    let list = row()
        .width(Length::Fill)
        .height(list_height)
        .target(Target::MenuList, Description::new(Role::ListBox, &menu.title))
        .push(layers);
    let title = row()
        .height(TITLE_HEIGHT)
        .padding(Padding::new(14.0).top(12.0).bottom(0.0))
        .push(label(&menu.title, text_size::CAPTION, theme.secondary()));
    let (width, hint, spot, room) = match menu.kind {
        MenuKind::Actions => (
            320,
            "Search for actions…",
            Spot::Bottom(Alignment::End),
            Padding::ZERO.bottom(FOOTER - 4.0),
        ),
        MenuKind::Choices => (320, "Search…", Spot::Middle, Padding::ZERO),
        MenuKind::Filters => {
            (200, "Search…", Spot::Top(Alignment::End), Padding::ZERO.top(SEARCH_BAR - INSET))
        }
    };
    let field = Field::new(Target::MenuQuery, &menu.query, hint, text_size::SMALL, theme);
    let field =
        row().width(Length::Fill).height(FIELD_HEIGHT).padding([0, 14]).push(field.focus(typing));

    // The field comes before the list for screen readers, wherever it is drawn.
    let mut parts = Layers::new();
    let (field_y, list_y) = match menu.kind {
        MenuKind::Actions => {
            parts.push(Spot::Down(0.0), title);
            (TITLE_HEIGHT + list_height, TITLE_HEIGHT)
        }
        MenuKind::Filters | MenuKind::Choices => (0.0, FIELD_HEIGHT),
    };
    let rule = row().width(Length::Fill).height(1).plate(theme.selection(), 0.0);
    parts.push(Spot::Down(field_y), field);
    parts.push(Spot::Down(list_y), list);
    parts.push(Spot::Down(field_y.max(list_y)), rule);
    let card = column()
        .width(width)
        .height((field_y + FIELD_HEIGHT).max(list_y + list_height))
        .plate(theme.raised(), RADIUS)
        .outline(theme.border())
        .shadow(theme.shadow(), 14.0)
        .target(Target::Menu, None)
        .push(parts);
    (spot, row().padding(room.right(12.0)).push(card))
}

fn entry(
    item: &MenuItem,
    choice: Choice,
    hovered: Option<Target>,
    style: Style<'_>,
) -> Flex<Target> {
    let theme = style.theme;
    let icon = match &item.icon {
        Some(Icon::Symbol(drawing)) => Some(symbol(*drawing, 16.0, theme.secondary())),
        Some(Icon::Themed(name)) => match style.look_up(name, ICON_SIZE) {
            IconLookup::Ready(bitmap) => Some(picture(bitmap, [ICON_SIZE; 2], theme.secondary())),
            IconLookup::Loading | IconLookup::Missing => None,
        },
        _ => None,
    };
    let description = Description {
        detail: item.chord.map(|chord| chord.to_string()).unwrap_or_default(),
        choice: Some(choice),
        ..Description::new(Role::ListBoxOption, &item.title)
    };
    rows::line(Target::MenuItem(choice.position), choice.selected, hovered, description, style)
        .spacing(6.0)
        .padding(Padding::ZERO.left(4.0).right(8.0))
        .push(row().width(ICON_SIZE).centred().extend(icon))
        .push(row().width(Length::Fill).push(label(&item.title, text_size::SMALL, theme.text())))
        .extend(item.chord.map(|chord| keycaps(chord, theme)))
}
