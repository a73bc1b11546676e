//! What a row shows at its left.

use std::rc::Rc;

/// The line drawings that Deskhand carries.
pub use lucide_icons::Icon as Symbol;

#[derive(Clone, Debug)]
pub enum Icon {
    Symbol(Symbol),
    /// A name in the user's icon theme, or an absolute path.
    Themed(Rc<str>),
    /// The first letter of the row's title on a tile, as a [`Themed`](Self::Themed) icon that
    /// cannot be found is drawn too.
    Initial,
}

impl From<Symbol> for Icon {
    fn from(symbol: Symbol) -> Self {
        Self::Symbol(symbol)
    }
}

/// A square picture in rows of `0xAARRGGBB` with premultiplied alpha.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    pub side: u32,
    pub pixels: Box<[u32]>,
    /// Only its alpha counts: it is drawn in the colour of the text.
    pub symbolic: bool,
}

#[derive(Clone, Debug)]
pub enum IconLookup {
    Ready(Rc<Bitmap>),
    /// The source calls [`Palette::redraw`](crate::palette::Palette::redraw) when it knows more.
    Loading,
    Missing,
}

/// Turns [`Icon::Themed`] into pixels. No call waits for a file to be found or decoded.
pub trait IconSource {
    /// Called for each visible row in each frame.
    fn get(&self, name: &str, pixels: u32) -> IconLookup;

    /// Says what size rows will ask for, before the palette first opens.
    fn prepare(&self, pixels: u32);
}
