//! Colours, and the sizes that more than one view needs. Sizes are logical pixels.

use deskhand_desktop::Backdrop;
use iced_core::{Color, color};

pub const ROW_HEIGHT: f32 = 36.0;
pub const ROW_RADIUS: f32 = 10.0;
pub const ICON_SIZE: f32 = 24.0;
pub const BUTTON_HEIGHT: f32 = 28.0;

pub mod text_size {
    pub const ANSWER: f32 = 22.0;
    pub const QUERY: f32 = 20.0;
    pub const HEADING: f32 = 16.0;
    pub const BODY: f32 = 14.0;
    pub const SMALL: f32 = 13.0;
    pub const CAPTION: f32 = 12.0;
    pub const KEYCAP: f32 = 11.0;
}

/// Behind a command's symbol or an app's initial. White is readable on each.
const TILES: [Color; 8] = [
    color!(0x3d7bf5),
    color!(0x7a5af0),
    color!(0xd6478f),
    color!(0xe5534b),
    color!(0xdd7a1f),
    color!(0x2c9e5b),
    color!(0x1797a6),
    color!(0x667085),
];

/// Nearly everything is ink, which is white or black, at some opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    pub dark: bool,
}

impl Theme {
    pub const ACCENT: Color = TILES[0];
    pub const SUCCESS: Color = color!(0x30b368);
    pub const WARNING: Color = color!(0xe89a2c);
    pub const FAILURE: Color = color!(0xf0564e);

    fn either(self, dark: Color, light: Color) -> Color {
        if self.dark { dark } else { light }
    }

    fn ink(self, opacity: f32) -> Color {
        self.either(Color::WHITE, Color::BLACK).scale_alpha(opacity)
    }

    pub fn text(self) -> Color {
        self.ink(1.0)
    }

    pub fn secondary(self) -> Color {
        self.ink(0.6)
    }

    pub fn hint(self) -> Color {
        self.ink(0.4)
    }

    pub fn border(self) -> Color {
        self.ink(0.2)
    }

    pub fn selection(self) -> Color {
        self.ink(0.1)
    }

    pub fn hover(self) -> Color {
        self.ink(0.05)
    }

    pub fn selected_text(self) -> Color {
        Self::ACCENT.scale_alpha(0.4)
    }

    pub fn panel(self, backdrop: Backdrop) -> Color {
        let solid = self.either(color!(0x1c1c1f), color!(0xf7f7f8));
        match backdrop {
            Backdrop::Opaque => solid,
            Backdrop::Clear => solid.scale_alpha(0.99),
            Backdrop::Blurred => {
                self.either(Color::BLACK.scale_alpha(0.4), Color::WHITE.scale_alpha(0.55))
            }
        }
    }

    /// Of a menu or a dialog, which must hide the rows under it.
    pub fn raised(self) -> Color {
        self.either(color!(0x29292d), Color::WHITE)
    }

    /// Behind cards that stand for windows.
    pub fn floor(self) -> Color {
        self.either(color!(0x0e0e10), color!(0xd5d7dc)).scale_alpha(0.88)
    }

    pub fn shadow(self) -> Color {
        Color::BLACK.scale_alpha(if self.dark { 0.5 } else { 0.28 })
    }

    /// Over the palette while a dialog is in front of it.
    pub fn scrim(self) -> Color {
        Color::BLACK.scale_alpha(if self.dark { 0.45 } else { 0.2 })
    }

    /// Always the same for one character.
    pub fn tile(character: char) -> Color {
        TILES[character as usize % TILES.len()]
    }
}
