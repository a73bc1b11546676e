//! The theme, the icons and the scale that a view is drawn with.

use deskhand_core::icon::{Icon, IconLookup, IconSource, Symbol};
use iced_core::{Color, Size};

use crate::{
    scene::Element,
    theme::{ICON_SIZE, Theme},
    widgets::{Layers, Spot, label, picture, row, symbol},
};

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub theme: Theme,
    pub icons: Option<&'a dyn IconSource>,
    /// Device pixels to a logical one.
    pub scale: f32,
}

impl Style<'_> {
    /// What stands at the left of a row. `title` gives the initial of one that has no picture.
    pub fn icon<T: Clone + 'static>(self, icon: &Icon, title: &str) -> Element<T> {
        self.sized_icon(icon, title, ICON_SIZE)
    }

    pub fn sized_icon<T: Clone + 'static>(self, icon: &Icon, title: &str, size: f32) -> Element<T> {
        let part = |of_usual: f32| (of_usual * size / ICON_SIZE).round();
        let tile = |character| {
            let side = size - 2.0;
            row().width(side).height(side).centred().plate(Theme::tile(character), part(6.0))
        };
        let initial = || {
            let first = title.chars().find(|it| it.is_alphanumeric()).unwrap_or('?');
            tile(first).push(label(&first.to_uppercase().to_string(), part(13.0), Color::WHITE))
        };
        let slot = row().width(size).height(size).centred();
        match icon {
            Icon::Symbol(drawing) => {
                slot.push(tile(drawing.unicode()).push(symbol(*drawing, part(14.0), Color::WHITE)))
            }
            Icon::Plain(drawing) => slot.push(symbol(*drawing, part(16.0), self.theme.secondary())),
            Icon::Text(text) => slot.push(label(text, part(16.0), self.theme.text())),
            Icon::Initial => slot.push(initial()),
            &Icon::Color([red, green, blue, alpha]) => {
                let (color, side) =
                    (Color::from_rgba8(red, green, blue, f32::from(alpha) / 255.0), part(20.0));
                slot.push(
                    row()
                        .width(side)
                        .height(side)
                        .plate(color, side / 2.0)
                        .outline(self.theme.border()),
                )
            }
            &Icon::Part([x, y, width, height]) => {
                let (across, down, mut layers) = (part(16.0), part(12.0), Layers::new());
                let (left, top) = ((x * across).round(), (y * down).round());
                let (right, bottom) =
                    (((x + width) * across).round(), ((y + height) * down).round());
                let filled = row().width((right - left).max(1.0)).height((bottom - top).max(1.0));
                layers.push(Spot::At(left, top), filled.plate(Color::WHITE, part(2.0)));
                let screen = row()
                    .width(across)
                    .height(down)
                    .plate(Color::WHITE.scale_alpha(0.3), part(2.0));
                slot.push(tile(' ').plate(Theme::ACCENT, part(6.0)).push(screen.push(layers)))
            }
            Icon::Drawn(drawing) => match drawing.get(self.pixels([size; 2].into())) {
                IconLookup::Ready(bitmap) => {
                    slot.push(picture(bitmap, [size; 2], self.theme.text()))
                }
                IconLookup::Loading => slot,
                IconLookup::Missing => {
                    slot.push(symbol(Symbol::ImageOff, part(16.0), self.theme.hint()))
                }
            },
            Icon::Themed(name) => match self.look_up(name, size) {
                IconLookup::Ready(bitmap) => {
                    slot.push(picture(bitmap, [size; 2], self.theme.text()))
                }
                IconLookup::Loading => slot,
                IconLookup::Missing => slot.push(initial()),
            },
        }
        .into()
    }

    pub(crate) fn pixels(self, size: Size) -> deskhand_desktop::Size {
        let [width, height] = [size.width, size.height].map(|it| (it * self.scale).round() as u32);
        deskhand_desktop::Size { width, height }
    }

    pub(crate) fn icon_pixels(self) -> u32 {
        (ICON_SIZE * self.scale).round() as u32
    }

    pub(crate) fn look_up(self, name: &str, size: f32) -> IconLookup {
        self.icons.map_or(IconLookup::Missing, |icons| {
            icons.get(name, (size * self.scale).round() as u32)
        })
    }

    /// The background of something that can be selected and pointed at.
    pub fn tint(self, selected: bool, hovered: bool) -> Color {
        match (selected, hovered) {
            (true, _) => self.theme.selection(),
            (false, true) => self.theme.hover(),
            (false, false) => Color::TRANSPARENT,
        }
    }
}
