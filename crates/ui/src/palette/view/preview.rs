//! What is shown of the selected row beside the list, or of a screen that has no list.

use accesskit::Role;
use deskhand_core::{
    icon::{IconLookup, Symbol},
    preview::{Body, Preview},
};
use iced_core::{Color, Length, Padding, Size};

use super::{Style, rows};
use crate::{
    access::Description,
    palette::{pointer::Target, visit::Visit},
    scene::Element,
    theme::text_size,
    widgets::{Flex, Layers, Page, Spot, column, label, picture, row},
};

const PADDING: f32 = 16.0;
const FACT_HEIGHT: f32 = 22.0;

pub fn view(
    front: &Visit,
    Preview { body, facts }: Preview,
    style: Style<'_>,
    size: Size,
) -> Flex<Target> {
    let theme = style.theme;
    let below = if facts.is_empty() { 0.0 } else { facts.len() as f32 * FACT_HEIGHT + 17.0 };
    let room = Size::new(size.width - 2.0 * PADDING, (size.height - below - 6.0).max(0.0));
    let in_the_middle = |shown: Element<Target>| {
        let mut layers = Layers::new();
        layers.push(Spot::Middle, shown);
        Element::from(layers)
    };
    let shown = match body {
        Body::Text(passage) => {
            Page::to_read(Target::Preview, passage, &front.reading, theme).into()
        }
        Body::Color([red, green, blue, alpha]) => {
            let color = Color::from_rgba8(red, green, blue, f32::from(alpha) / 255.0);
            in_the_middle(
                row().width(140).height(140).plate(color, 70.0).outline(theme.border()).into(),
            )
        }
        Body::Message(drawing, text) => in_the_middle(rows::message(drawing, &text, theme).into()),
        Body::Floor(floor) => crate::floor::view(&floor, room, style),
        Body::Picture(drawing) => in_the_middle(match drawing.get(style.pixels(room)) {
            IconLookup::Ready(bitmap) => picture(bitmap, room, theme.text()),
            IconLookup::Loading => row().into(),
            IconLookup::Missing => rows::message(
                Symbol::ImageOff,
                "This cannot be shown. It may be damaged or too large",
                theme,
            )
            .into(),
        }),
    };
    let rule = row().width(Length::Fill).height(1).plate(theme.selection(), 0.0);
    let rule = (!facts.is_empty()).then(|| row().width(Length::Fill).height(17).push(rule));
    let facts = facts.iter().enumerate().map(|(at, (name, value))| {
        row()
            .width(Length::Fill)
            .height(FACT_HEIGHT)
            .target(Target::Fact(at), Description::new(Role::Label, format!("{name}: {value}")))
            .push(row().width(Length::Fill).push(label(
                name,
                text_size::CAPTION,
                theme.secondary(),
            )))
            .push(row().max_width(room.width - 90.0).push(label(
                value,
                text_size::CAPTION,
                theme.text(),
            )))
    });
    column()
        .width(size.width)
        .height(size.height)
        .padding(Padding::new(PADDING).top(6.0).bottom(0.0))
        .target(Target::Preview, None)
        .push(row().width(room.width).height(room.height).push(shown))
        .extend(rule)
        .extend(facts)
}
