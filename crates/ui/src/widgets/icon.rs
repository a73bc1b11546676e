//! Square pictures.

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

struct Square {
    source: Source,
    side: f32,
    color: Color,
}

pub fn symbol<T>(symbol: Symbol, side: f32, color: Color) -> Element<T> {
    Element::new(Square { source: Source::Symbol(symbol), side, color })
}

/// `color` is for a symbolic one.
pub fn picture<T>(bitmap: Rc<Bitmap>, side: f32, color: Color) -> Element<T> {
    Element::new(Square { source: Source::Bitmap(bitmap), side, color })
}

impl<T> Widget<T, (), Scene<T>> for Square {
    fn size(&self) -> Size<Length> {
        Size::new(self.side.into(), self.side.into())
    }

    fn layout(&mut self, _: &mut Tree, _: &Scene<T>, _: &Limits) -> Node {
        Node::new(Size::new(self.side, self.side))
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
            Source::Symbol(symbol) => scene.symbol(*symbol, self.side),
            Source::Bitmap(bitmap) => bitmap.clone(),
        };
        scene.fill_bitmap(bitmap, layout.bounds(), self.color);
    }
}
