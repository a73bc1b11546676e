//! Symbols and pictures.

use std::rc::Rc;

use deskhand_core::icon::{Bitmap, Symbol};
use iced_core::{
    Color, Length, Rectangle, Size, Widget,
    layout::{Layout, Limits, Node},
    mouse,
    renderer::Style,
    widget::Tree,
};

use crate::scene::{Element, Scene};

enum Source {
    Symbol(Symbol),
    Bitmap(Rc<Bitmap>),
}

struct Framed {
    source: Source,
    room: Size,
    color: Color,
}

pub fn symbol<T>(symbol: Symbol, side: f32, color: Color) -> Element<T> {
    Element::new(Framed { source: Source::Symbol(symbol), room: Size::new(side, side), color })
}

/// `color` is for a symbolic one.
pub fn picture<T>(bitmap: Rc<Bitmap>, room: impl Into<Size>, color: Color) -> Element<T> {
    Element::new(Framed { source: Source::Bitmap(bitmap), room: room.into(), color })
}

impl<T> Widget<T, (), Scene<T>> for Framed {
    fn size(&self) -> Size<Length> {
        Size::new(self.room.width.into(), self.room.height.into())
    }

    fn layout(&mut self, _: &mut Tree, _: &Scene<T>, _: &Limits) -> Node {
        Node::new(self.room)
    }

    fn draw(
        &self,
        _: &Tree,
        scene: &mut Scene<T>,
        _: &(),
        _: &Style,
        layout: Layout<'_>,
        _: mouse::Cursor,
        _: &Rectangle,
    ) {
        let bitmap = match &self.source {
            Source::Symbol(symbol) => scene.symbol(*symbol, self.room.width),
            Source::Bitmap(bitmap) => bitmap.clone(),
        };
        scene.fill_bitmap(bitmap, layout.bounds(), self.color);
    }
}
