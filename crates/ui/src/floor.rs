//! Windows as cards on a display, to scale.

use deskhand_core::preview::{Floor, Outline};
use iced_core::{Color, Length, Size};

use crate::{
    scene::Element,
    style::Style,
    theme::{Theme, text_size},
    widgets::{Layers, Spot, column, label, row},
};

const TAB_HEIGHT: f32 = 26.0;
const SPACING: f32 = 10.0;
/// Around the windows, inside the display's own outline.
const BEZEL: f32 = 4.0;

/// They fill `room`, and each is smaller than its window by `inset`, so that neighbours stand apart.
pub fn outlines<T: Clone + 'static>(
    windows: &[Outline],
    room: Size,
    inset: f32,
    style: Style<'_>,
) -> Layers<T> {
    let (theme, mut layers) = (style.theme, Layers::new());
    for Outline { shares: [x, y, width, height], icon, title, caption, is_marked } in windows {
        let span = |from: f32, length: f32, room: f32| {
            let start = (from * room).round() + inset;
            (start, (((from + length) * room).round() - inset - start).max(2.0))
        };
        let ((left, width), (top, height)) =
            (span(*x, *width, room.width), span(*y, *height, room.height));
        let (side, radius, size) = match width.min(height) {
            200.0.. => (48.0, 14.0, text_size::HEADING),
            _ => (24.0, 6.0, text_size::CAPTION),
        };
        let line = || row().width(Length::Fill).padding([0, 6]).centred();
        let words = [(title, size, theme.text()), (caption, size - 2.0, theme.secondary())];
        let lines = if width < 60.0 { 0 } else { ((height - side - 8.0) / (size + 8.0)) as usize };
        let words = words.into_iter().filter(|it| !it.0.is_empty()).take(lines);
        let face = column()
            .width(Length::Fill)
            .spacing(side / 8.0)
            .extend(
                (width.min(height) > side + 4.0)
                    .then(|| line().push(style.sized_icon(icon, title, side))),
            )
            .extend(words.map(|(text, size, color)| line().push(label(text, size, color))));
        let (tint, border) = match is_marked {
            true => (Theme::ACCENT.scale_alpha(0.18), Theme::ACCENT),
            false => (Color::TRANSPARENT, theme.border()),
        };
        let card = || row().width(width).height(height);
        layers.push(
            Spot::At(left, top),
            card()
                .plate(theme.raised(), radius)
                .push(card().plate(tint, radius).outline(border).push(face)),
        );
    }
    layers
}

pub fn view<T: Clone + 'static>(
    Floor { tabs: (names, chosen), aspect, windows }: &Floor,
    room: Size,
    style: Style<'_>,
) -> Element<T> {
    let (theme, mut layers) = (style.theme, Layers::new());
    let tabs = names.iter().enumerate().map(|(at, name)| {
        let color = if at == *chosen { theme.text() } else { theme.secondary() };
        let tab = row()
            .max_width(room.width / names.len() as f32 - 4.0)
            .height(TAB_HEIGHT)
            .padding([0, 10]);
        tab.plate(style.tint(at == *chosen, false), 8.0).push(label(
            name,
            text_size::CAPTION,
            color,
        ))
    });
    layers.push(Spot::Down(0.0), row().width(room.width).spacing(4.0).centred().extend(tabs));
    let (across, down) =
        (room.width - 2.0 * BEZEL, room.height - TAB_HEIGHT - SPACING - 2.0 * BEZEL);
    let height = down.min(across / aspect).floor().max(0.0);
    let inside = Size::new((height * aspect).floor(), height);
    let display =
        row().width(inside.width + 2.0 * BEZEL).height(height + 2.0 * BEZEL).padding(BEZEL);
    let display = display
        .plate(theme.floor(), 10.0)
        .outline(theme.border())
        .push(outlines(windows, inside, 1.0, style));
    layers.push(
        Spot::At(
            ((across - inside.width) / 2.0).round(),
            TAB_HEIGHT + SPACING + ((down - height) / 2.0).round(),
        ),
        display,
    );
    layers.into()
}
