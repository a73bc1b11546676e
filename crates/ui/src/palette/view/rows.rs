//! The rows of the screen in front that are in view.

use accesskit::Role;
use deskhand_core::{chords, icon::Symbol, screen::Row};
use iced_core::{Alignment, Length, Padding, Size};

use super::{INSET, Style};
use crate::{
    access::{Choice, Description},
    palette::{
        list::{GRID_WIDTH, HEADER_HEIGHT, Item, MARGIN},
        model::Model,
        pointer::Target,
        visit::Visit,
    },
    scene::Element,
    theme::{ICON_SIZE, ROW_HEIGHT, ROW_RADIUS, Theme, text_size},
    widgets::{Flex, Label, Layers, Spot, keycaps, label, row, symbol},
};

/// How far the rows reach under each bar, fading out.
pub const OVERLAP: f32 = 10.0;

pub fn view(
    model: &Model,
    front: &Visit,
    style: Style<'_>,
    Size { width, height: viewport }: Size,
) -> Flex<Target> {
    let (theme, list) = (style.theme, &front.list);
    let mut layers = Layers::fading(OVERLAP + MARGIN);
    let choice = |position| Choice {
        position,
        among: list.len(),
        selected: list.selected() == Some(position),
    };
    for (y, item) in list.in_view(OVERLAP) {
        let line = match item {
            Item::Header(title) => row()
                .height(HEADER_HEIGHT)
                .padding(Padding::new(8.0).top(12.0).bottom(4.0))
                .push(label(title, text_size::CAPTION, theme.secondary())),
            Item::Row(index) => entry(model, &front.row(index), choice(index), style),
            Item::Cells(first, count) => {
                let cells = (first..first + count).map(|at| cell(model, front, choice(at), style));
                row().padding([0, 4]).extend(cells)
            }
        };
        layers.push(
            Spot::Down(OVERLAP + y),
            row().width(Length::Fill).padding([0.0, INSET]).push(line),
        );
    }
    list.thumb().into_iter().for_each(|thumb| add_thumb(&mut layers, thumb, viewport, theme));
    let mut description = Description::new(Role::ListBox, &front.traits.title);
    if list.len() == 0
        && !front.traits.empty.is_empty()
        && !model.host.is_loading()
        && !front.ask(|it| it.is_searching())
    {
        layers.push(Spot::Middle, message(Symbol::Search, &front.traits.empty, theme));
        description.detail = front.traits.empty.clone();
    }
    row()
        .width(width)
        .height(viewport + 2.0 * OVERLAP)
        .target(Target::List, description)
        .push(layers)
}

/// A scroll bar's, by its top and its height as shares of the viewport.
pub fn add_thumb(
    layers: &mut Layers<Target>,
    (top, share): (f32, f32),
    viewport: f32,
    theme: Theme,
) {
    let track = viewport - 2.0 * MARGIN;
    let thumb = row().width(3).height(track * share).plate(theme.border(), 1.5);
    let at = Padding::ZERO.top(OVERLAP + MARGIN + track * top).right(3.0);
    layers.push(Spot::Top(Alignment::End), row().padding(at).push(thumb));
}

fn cell(model: &Model, front: &Visit, choice: Choice, style: Style<'_>) -> Flex<Target> {
    let (data, target, list) =
        (front.row(choice.position), Target::Row(choice.position), &front.list);
    // In steps, so that few sizes of each picture have to be drawn.
    let side = (list.line_height() * 0.56 / 8.0).round() * 8.0;
    let tile = row()
        .width(Length::Fill)
        .height(Length::Fill)
        .centred()
        .plate(style.tint(choice.selected, model.pointer.hovered == Some(target)), ROW_RADIUS + 2.0)
        .extend(data.icon.as_ref().map(|icon| style.sized_icon(icon, &data.title, side)));
    let description =
        Description { choice: Some(choice), ..Description::new(Role::ListBoxOption, data.title) };
    row()
        .width(GRID_WIDTH / list.columns() as f32)
        .height(list.line_height())
        .padding(2)
        .target(target, description)
        .push(if choice.selected { tile.outline(style.theme.hint()) } else { tile })
}

fn entry(model: &Model, data: &Row, choice: Choice, style: Style<'_>) -> Flex<Target> {
    let (theme, target) = (style.theme, Target::Row(choice.position));
    if let Some(card) = &data.card {
        return super::card::view(data, card, choice, model.pointer.hovered == Some(target), style);
    }
    let alias = data.alias.as_deref().map(|alias| {
        let text = label(alias, text_size::KEYCAP, theme.secondary());
        row()
            .height(18)
            .max_width(120.0)
            .padding([0, 6])
            .plate(theme.hover(), 6.0)
            .outline(theme.border())
            .push(text)
    });
    let names = row()
        .width(Length::Fill)
        .spacing(8.0)
        .push(label(&data.title, text_size::BODY, theme.text()))
        .extend(alias)
        .extend(data.subtitle.as_deref().map(|it| label(it, text_size::SMALL, theme.secondary())));
    let slot = data.slot.filter(|_| model.shows_slots).and_then(chords::of_slot);
    let detail = |it| row().max_width(220.0).push(label(it, text_size::SMALL, theme.hint()));
    let keys =
        slot.map(|it| keycaps(it, theme)).or_else(|| Some(keycaps(data.key.as_ref()?, theme)));

    let spoken =
        [data.subtitle.as_deref(), data.detail.as_deref(), data.running.then_some("running")];
    let description = Description {
        detail: spoken.into_iter().flatten().collect::<Vec<_>>().join(", "),
        choice: Some(choice),
        ..Description::new(Role::ListBoxOption, &data.title)
    };
    line(target, choice.selected, model.pointer.hovered, description, style)
        .extend(
            data.icon
                .as_ref()
                .map(|icon| with_dot(style.icon(icon, &data.title), data.running, theme)),
        )
        .push(names)
        .extend(keys.or_else(|| data.detail.as_deref().map(detail)))
}

/// The frame of a row, in the list or in a menu.
pub fn line(
    target: Target,
    selected: bool,
    hovered: Option<Target>,
    description: Description,
    style: Style<'_>,
) -> Flex<Target> {
    row()
        .width(Length::Fill)
        .height(ROW_HEIGHT)
        .padding([0, 8])
        .spacing(10.0)
        .plate(style.tint(selected, hovered == Some(target)), ROW_RADIUS)
        .target(target, description)
}

fn with_dot(icon: Element<Target>, running: bool, theme: Theme) -> Element<Target> {
    if !running {
        return icon;
    }
    let mut layers = Layers::new();
    layers.push(Spot::Middle, icon);
    let dot = row().width(4).height(4).plate(theme.secondary(), 2.0);
    layers
        .push(Spot::Bottom(Alignment::Center), row().padding(Padding::ZERO.bottom(1.0)).push(dot));
    row().width(ICON_SIZE).height(ROW_HEIGHT).push(layers).into()
}

pub fn message(drawing: Symbol, text: &str, theme: Theme) -> Flex<Target> {
    let line = || row().width(Length::Fill).centred();
    crate::widgets::column()
        .width(Length::Fill)
        .padding([0, 40])
        .spacing(12.0)
        .push(line().push(symbol(drawing, 32.0, theme.hint())))
        .push(line().push(Label::wrapped(text, text_size::BODY, theme.secondary(), 4)))
}
