//! Windows as cards on a display, to scale.

use deskhand_core::preview::{Floor, Outline};
use iced_core::{Alignment, Color, Length, Size};

use crate::{
    scene::Element,
    style::Style,
    theme::{ICON_SIZE, Theme, text_size},
    widgets::{Layers, Spot, column, label, row},
};

const TAB_HEIGHT: f32 = 26.0;
const TITLE_BAR: f32 = 32.0;
const SPACING: f32 = 10.0;
/// Around the windows, inside the display's own outline.
const BEZEL: f32 = 4.0;

/// They fill `room`, and each is smaller than its window by `inset`, so that neighbours stand apart.
fn cards<T: Clone + 'static>(
    windows: &[Outline],
    room: Size,
    (inset, radius): (f32, f32),
    theme: Theme,
    face: impl Fn(&Outline, Size) -> Element<T>,
) -> Layers<T> {
    let mut layers = Layers::new();
    for window @ Outline { shares: [x, y, width, height], is_marked, .. } in windows {
        let span = |from: f32, length: f32, room: f32| {
            let start = (from * room).round() + inset;
            (start, (((from + length) * room).round() - inset - start).max(2.0))
        };
        let ((left, width), (top, height)) =
            (span(*x, *width, room.width), span(*y, *height, room.height));
        let (tint, border) = match is_marked {
            true => (Theme::ACCENT.scale_alpha(0.18), Theme::ACCENT),
            false => (Color::TRANSPARENT, theme.border()),
        };
        let (card, face) =
            (|| row().width(width).height(height), face(window, Size::new(width, height)));
        layers.push(
            Spot::At(left, top),
            card()
                .plate(theme.raised(), radius)
                .push(card().plate(tint, radius).outline(border).push(face)),
        );
    }
    layers
}

/// At full size behind the palette, so each has its name in the corner that is furthest from that.
pub fn outlines<T: Clone + 'static>(
    windows: &[Outline],
    room: Size,
    style: Style<'_>,
) -> Layers<T> {
    cards(
        windows,
        room,
        (5.0, 12.0),
        style.theme,
        |Outline { shares: [x, y, width, _], icon, title, caption, .. }, size| {
            let name = row()
                .max_width(size.width)
                .height(TITLE_BAR)
                .padding([0, 10])
                .spacing(8.0)
                .push(style.sized_icon(icon, title, 20.0))
                .push(label(title, text_size::BODY, style.theme.text()))
                .push(label(caption, text_size::SMALL, style.theme.secondary()));
            let (side, mut layers) = (
                if x + width / 2.0 > 0.55 { Alignment::End } else { Alignment::Start },
                Layers::new(),
            );
            layers.push(if *y > 0.3 { Spot::Bottom(side) } else { Spot::Top(side) }, name);
            layers.into()
        },
    )
}

fn small_face<T: Clone + 'static>(
    Outline { icon, title, caption, .. }: &Outline,
    Size { width, height }: Size,
    style: Style<'_>,
) -> Element<T> {
    let line = || row().width(Length::Fill).padding([0, 6]).centred();
    let lines = if width < 60.0 { 0 } else { ((height - ICON_SIZE - 8.0) / 20.0) as usize };
    let words =
        [(title, style.theme.text()), (caption, style.theme.secondary())].into_iter().take(lines);
    column()
        .width(Length::Fill)
        .spacing(3.0)
        .extend((width.min(height) > ICON_SIZE + 4.0).then(|| line().push(style.icon(icon, title))))
        .extend(words.map(|(text, color)| line().push(label(text, text_size::CAPTION, color))))
        .into()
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
    let display = display.plate(theme.floor(), 10.0).outline(theme.border()).push(cards(
        windows,
        inside,
        (1.0, 6.0),
        theme,
        |window, size| small_face(window, size, style),
    ));
    layers.push(
        Spot::At(
            ((across - inside.width) / 2.0).round(),
            TAB_HEIGHT + SPACING + ((down - height) / 2.0).round(),
        ),
        display,
    );
    layers.into()
}
