//! Views on top of each other, each at a place of its own. It fills the room that it is given.

use iced_core::{
    Alignment, Length, Rectangle, Size, Widget,
    layout::{Layout, Limits, Node},
    mouse,
    renderer::Style,
    widget::Tree,
};

use crate::scene::{Element, Scene};

#[derive(Clone, Copy)]
pub enum Spot {
    /// This far below the top, which may be out of view.
    Down(f32),
    /// From the top left corner.
    At(f32, f32),
    Middle,
    Top(Alignment),
    Bottom(Alignment),
}

pub struct Layers<T> {
    layers: Vec<(Spot, Element<T>)>,
    fade: f32,
}

impl<T> Default for Layers<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Layers<T> {
    pub fn new() -> Self {
        Self { layers: Vec::new(), fade: 0.0 }
    }

    /// Its content fades out over this many pixels at the top and the bottom.
    pub fn fading(fade: f32) -> Self {
        Self { fade, ..Self::new() }
    }

    pub fn push(&mut self, spot: Spot, view: impl Into<Element<T>>) {
        self.layers.push((spot, view.into()));
    }
}

impl<T> Widget<T, (), Scene<T>> for Layers<T> {
    fn size(&self) -> Size<Length> {
        Size::new(Length::Fill, Length::Fill)
    }

    fn children(&self) -> Vec<Tree> {
        self.layers.iter().map(|(_, view)| Tree::new(view)).collect()
    }

    fn layout(&mut self, tree: &mut Tree, scene: &Scene<T>, limits: &Limits) -> Node {
        let room = limits.max();
        let placed = self.layers.iter_mut().zip(&mut tree.children).map(|((spot, view), tree)| {
            let node = view.as_widget_mut().layout(tree, scene, &Limits::new(Size::ZERO, room));
            match *spot {
                Spot::Down(y) => node.move_to([0.0, y]),
                Spot::At(x, y) => node.move_to([x, y]),
                Spot::Middle => node.align(Alignment::Center, Alignment::Center, room),
                Spot::Top(across) => node.align(across, Alignment::Start, room),
                Spot::Bottom(across) => node.align(across, Alignment::End, room),
            }
        });
        Node::with_children(room, placed.collect())
    }

    fn draw(
        &self,
        tree: &Tree,
        scene: &mut Scene<T>,
        _: &(),
        style: &Style,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        viewport: &Rectangle,
    ) {
        scene.clipped(layout.bounds(), self.fade, |scene| {
            let parts = self.layers.iter().zip(&tree.children).zip(layout.children());
            for (((_, view), tree), layout) in parts {
                view.as_widget().draw(tree, scene, &(), style, layout, cursor, viewport);
            }
        });
    }
}

impl<T: 'static> From<Layers<T>> for Element<T> {
    fn from(layers: Layers<T>) -> Self {
        Self::new(layers)
    }
}
