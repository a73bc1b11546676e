//! A menu.

use deskhand_core::icon::{Icon, Symbol};
use deskhand_ui::{
    Choice, Description, Element, Length, Padding, Part, Size, Style,
    theme::{Theme, text_size},
    widgets::{Flex, Label, Layers, Spot, column, label, row, symbol},
};

use super::{SMALL_ICON, block, miniature};
use crate::shell::{
    Target,
    menu::{Item, Mark, Menu},
};

const MARGIN: f32 = 6.0;

fn height_of(item: &Item) -> f32 {
    match item {
        Item::Heading(_) => 26.0,
        Item::Choice { .. } => 28.0,
        Item::Problem(..) => 66.0,
    }
}

pub fn size(menu: &Menu) -> Size {
    let width = if matches!(menu.items[0], Item::Problem(..)) { 400.0 } else { 230.0 };
    Size::new(width, menu.items.iter().map(height_of).sum::<f32>() + 2.0 * MARGIN)
}

pub fn view(menu: &mut Menu, style: Style, room: Size) -> Element<Target> {
    if let Some(selected) = menu.selected {
        let fits = |first: &usize| {
            menu.items[*first..=selected].iter().map(height_of).sum::<f32>() <= room.height - MARGIN
        };
        menu.first =
            (menu.first.min(selected.saturating_sub(1))..=selected).find(fits).unwrap_or(selected);
    }
    let (mut layers, mut y) = (Layers::fading(MARGIN / 2.0), MARGIN);
    for (position, item) in menu.items.iter().enumerate().skip(menu.first) {
        let choice =
            Choice { position, among: menu.items.len(), selected: menu.selected == Some(position) };
        let line = block(room.width - 2.0 * MARGIN, height_of(item)).padding([0, 8]).spacing(10.0);
        layers.push(Spot::At(MARGIN, y), entry(line, item, choice, style));
        y += height_of(item);
    }
    let description = Description { focused: true, ..Description::new(Part::ListBox, "Menu") };
    block(room.width, room.height).target(Target::Menu, description).push(layers).into()
}

fn entry(line: Flex<Target>, item: &Item, choice: Choice, style: Style) -> Flex<Target> {
    let theme = style.theme;
    let option = |line: Flex<Target>, title: &str| {
        let description =
            Description { choice: Some(choice), ..Description::new(Part::ListBoxOption, title) };
        line.plate(style.tint(choice.selected, false), 7.0)
            .target(Target::MenuItem(choice.position), description)
    };
    match item {
        Item::Heading(title) => line.padding(Padding::from([0, 8]).top(6.0)).push(label(
            title,
            text_size::KEYCAP,
            theme.hint(),
        )),
        Item::Choice { title, mark, is_checked, .. } => {
            let mark = match mark {
                Mark::Icon(Icon::Symbol(drawing)) => {
                    symbol(*drawing, SMALL_ICON, theme.secondary())
                }
                Mark::Icon(icon) => style.sized_icon(icon, title, SMALL_ICON),
                Mark::Layout(pattern) => miniature(pattern, theme.secondary()).into(),
            };
            option(line, title)
                .push(row().width(18).centred().push(mark))
                .push(row().width(Length::Fill).push(label(title, text_size::SMALL, theme.text())))
                .extend(is_checked.then(|| symbol(Symbol::Check, 14.0, Theme::ACCENT)))
        }
        Item::Problem(cause, fix) => {
            let words = column().width(Length::Fill).push(Label::wrapped(
                cause,
                text_size::SMALL,
                theme.text(),
                2,
            ));
            option(line, &format!("{cause}. {fix}"))
                .push(symbol(Symbol::TriangleAlert, SMALL_ICON, Theme::WARNING))
                .push(words.push(label(fix, text_size::CAPTION, theme.secondary())))
        }
    }
}
