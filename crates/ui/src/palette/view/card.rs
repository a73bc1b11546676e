//! A row that answers the query: what was asked at the left, and the answer at the right.

use accesskit::Role;
use deskhand_core::{
    icon::{Icon, Symbol},
    screen::{Card, Row},
};
use iced_core::{Color, Length};

use super::Style;
use crate::{
    access::{Choice, Description},
    palette::{list::CARD_HEIGHT, pointer::Target},
    theme::{ROW_RADIUS, text_size},
    widgets::{Flex, Label, column, label, row, symbol},
};

/// A longer text is set smaller, and may take two lines.
const LONGEST_LARGE: usize = 24;

pub fn view(
    Row { title: answer, icon, .. }: &Row,
    card: &Card,
    choice: Choice,
    is_hovered: bool,
    style: Style<'_>,
) -> Flex<Target> {
    let theme = style.theme;
    let half = |text: &str, badge: Option<&str>| {
        let (line, ink) = (
            || row().width(Length::Fill).centred(),
            if badge.is_some() { theme.text() } else { theme.secondary() },
        );
        let text = match text.chars().count() <= LONGEST_LARGE && badge.is_some() {
            true => label(text, text_size::ANSWER, ink),
            false => Label::wrapped(text, text_size::HEADING, ink, 2),
        };
        let badge = badge.map(|badge| {
            line().push(row().height(20).padding([0, 8]).plate(theme.hover(), 6.0).push(label(
                badge,
                text_size::CAPTION,
                theme.secondary(),
            )))
        });
        column().width(Length::Fill).spacing(8.0).push(line().push(text)).extend(badge)
    };
    let description = Description {
        detail: card.input.clone(),
        choice: Some(choice),
        ..Description::new(Role::ListBoxOption, answer)
    };
    row()
        .width(Length::Fill)
        .height(CARD_HEIGHT)
        .padding([0, 16])
        .spacing(12.0)
        .plate(style.tint(choice.selected, is_hovered), ROW_RADIUS)
        .target(Target::Row(choice.position), description)
        .push(half(&card.input, Some(card.input_badge)))
        .push(match *icon {
            Some(Icon::Color([red, green, blue, alpha])) => {
                let color = Color::from_rgba8(red, green, blue, f32::from(alpha) / 255.0);
                row().width(56).height(56).plate(color, 28.0).outline(theme.border())
            }
            _ => row().push(symbol(
                if card.badge.is_some() { Symbol::ArrowRight } else { Symbol::Info },
                20.0,
                theme.hint(),
            )),
        })
        .push(half(answer, card.badge))
}
