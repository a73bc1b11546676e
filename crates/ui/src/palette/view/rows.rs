//! The rows of the screen in front that are in view.

use accesskit::Role;
use deskhand_core::{chords, icon::Symbol, screen::Row};
use iced_core::{Alignment, Length, Padding};

use super::{INSET, Style};
use crate::{
    access::{Choice, Description},
    palette::{
        list::{HEADER_HEIGHT, Item, MARGIN},
        model::Model,
        pointer::Target,
        visit::Visit,
    },
    scene::Element,
    theme::{ICON_SIZE, ROW_HEIGHT, ROW_RADIUS, Theme, text_size},
    widgets::{Flex, Layers, Spot, keycaps, label, row, symbol},
};

/// How far the rows reach under each bar, fading out.
pub const OVERLAP: f32 = 10.0;

pub fn view(model: &Model, front: &Visit, style: Style<'_>, viewport: f32) -> Flex<Target> {
    let (theme, list) = (style.theme, &front.list);
    let mut layers = Layers::fading(OVERLAP + MARGIN);
    for (y, item) in list.in_view(OVERLAP) {
        let line = match item {
            Item::Header(title) => row()
                .height(HEADER_HEIGHT)
                .padding(Padding::new(8.0).top(12.0).bottom(4.0))
                .push(label(title, text_size::CAPTION, theme.secondary())),
            Item::Row(index) => {
                let selected = list.selected() == Some(index);
                let choice = Choice { position: index, among: list.len(), selected };
                entry(model, &front.row(index), choice, style)
            }
        };
        layers.push(
            Spot::Down(OVERLAP + y),
            row().width(Length::Fill).padding([0.0, INSET]).push(line),
        );
    }
    if let Some((top, share)) = list.thumb() {
        let track = viewport - 2.0 * MARGIN;
        let thumb = row().width(3).height(track * share).plate(theme.border(), 1.5);
        let at = Padding::ZERO.top(OVERLAP + MARGIN + track * top).right(3.0);
        layers.push(Spot::Top(Alignment::End), row().padding(at).push(thumb));
    }
    let mut description = Description::new(Role::ListBox, &front.traits.title);
    if list.len() == 0 && !front.traits.empty.is_empty() && !model.host.is_loading() {
        layers.push(Spot::Middle, nothing(&front.traits.empty, theme));
        description.detail = front.traits.empty.clone();
    }
    row()
        .width(Length::Fill)
        .height(viewport + 2.0 * OVERLAP)
        .target(Target::List, description)
        .push(layers)
}

fn entry(model: &Model, data: &Row, choice: Choice, style: Style<'_>) -> Flex<Target> {
    let (theme, target) = (style.theme, Target::Row(choice.position));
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

fn nothing(text: &str, theme: Theme) -> Flex<Target> {
    let line = || row().width(Length::Fill).centred();
    crate::widgets::column()
        .width(Length::Fill)
        .padding([0, 40])
        .spacing(12.0)
        .push(line().push(symbol(Symbol::Search, 32.0, theme.hint())))
        .push(line().push(label(text, text_size::BODY, theme.secondary())))
}
