//! What a row shows at its left.

use std::rc::Rc;

use deskhand_desktop::Size;
/// The line drawings that Deskhand carries.
pub use lucide_icons::Icon as Symbol;

#[derive(Clone)]
pub enum Icon {
    Symbol(Symbol),
    /// The same without its tile, for rows that are content rather than commands.
    Plain(Symbol),
    /// A name in the user's icon theme, or an absolute path.
    Themed(Rc<str>),
    /// The first letter of the row's title on a tile, as a [`Themed`](Self::Themed) icon that
    /// cannot be found is drawn too.
    Initial,
    /// An emoji, or a letter or two.
    Text(Rc<str>),
    /// A swatch of red, green, blue and alpha.
    Color([u8; 4]),
    /// A screen on a tile, with a part of it filled: its left, top, width and height, from 0 to 1.
    Part([f32; 4]),
    Drawn(Rc<dyn Drawing>),
}

/// A picture that a feature supplies itself.
pub trait Drawing {
    /// No larger than `room`. It is called in each frame, and never waits.
    fn get(&self, room: Size) -> IconLookup;
}

impl Icon {
    /// As the config names one; `None` if it is blank.
    pub fn chosen(written: &str) -> Option<Self> {
        let file =
            written.starts_with('~').then(|| crate::paths::from_home(written).ok()).flatten();
        let name = file.as_ref().map_or(written.trim().into(), |file| file.to_string_lossy());
        (!name.is_empty()).then(|| Self::Themed(name.into()))
    }
}

impl From<Symbol> for Icon {
    fn from(symbol: Symbol) -> Self {
        Self::Symbol(symbol)
    }
}

/// A picture in rows of `0xAARRGGBB` with premultiplied alpha.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    pub size: Size,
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
