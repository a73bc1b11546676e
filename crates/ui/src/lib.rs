//! The theme, the widgets and the palette. It draws into memory and knows no display server.
//!
//! A view is a tree of `widgets`, which iced lays out. Drawing it makes a `scene`: the marks to
//! `paint`, and the regions that the pointer and screen readers find. A `panel` shows one, and
//! the `easel` gives a feature panels of its own.

mod access;
mod easel;
mod editor;
mod floor;
mod paint;
mod palette;
mod panel;
mod scene;
#[cfg(any(test, feature = "stories"))]
pub mod stories;
mod style;
mod text;
pub mod theme;
pub mod widgets;

pub use access::{Choice, Description};
pub use accesskit::Role as Part;
pub use easel::Easel;
pub use floor::outlines;
pub use iced_core::{Alignment, Color, Length, Padding, Size};
pub use palette::Ui;
pub use panel::{Form, Ground, Panel};
pub use scene::Element;
pub use style::Style;
pub use text::EmojiPainter;
