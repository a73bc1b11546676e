//! A question, over the palette or on its own.

use accesskit::Role;
use deskhand_core::palette::Question;
use iced_core::{Color, Length, Padding};

use super::Style;
use crate::{
    access::Description,
    palette::{model::Dialog, pointer::Target},
    theme::{Theme, text_size},
    widgets::{Flex, Label, column, label, row},
};

pub const WIDTH: f32 = 420.0;
pub const RADIUS: f32 = 20.0;

pub fn view(dialog: &Dialog, hovered: Option<Target>, style: Style<'_>) -> Flex<Target> {
    let (Question { title, body, answers, .. }, theme) = (&dialog.question, style.theme);
    let buttons = answers.iter().enumerate().map(|(at, answer)| {
        let (focused, target) = (at == dialog.focused, Target::Answer(at));
        let (fill, ink) = match focused {
            true => (Theme::ACCENT, Color::WHITE),
            false if hovered == Some(target) => (theme.border(), theme.text()),
            false => (theme.selection(), theme.text()),
        };
        row()
            .width(Length::Fill)
            .height(32)
            .padding([0, 8])
            .centred()
            .plate(fill, 10.0)
            .target(target, Description { focused, ..Description::new(Role::Button, answer) })
            .push(label(answer, text_size::SMALL, ink))
    });
    let description =
        Description { detail: body.clone(), ..Description::new(Role::AlertDialog, title) };
    column()
        .width(WIDTH)
        .padding(20)
        .spacing(8.0)
        .target(Target::Dialog, description)
        .push(Label::wrapped(title, text_size::HEADING, theme.text(), 2))
        .push(Label::wrapped(body, text_size::SMALL, theme.secondary(), 8))
        .push(
            row().width(Length::Fill).padding(Padding::ZERO.top(12.0)).spacing(8.0).extend(buttons),
        )
}
