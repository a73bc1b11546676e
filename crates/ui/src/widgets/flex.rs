//! A row or a column, which may have a background and be something to point at.

use iced_core::{
    Alignment, Border, Color, Length, Padding, Rectangle, Renderer, Shadow, Size, Vector, Widget,
    layout::{
        Layout, Limits, Node,
        flex::{self, Axis},
    },
    mouse,
    renderer::{Quad, Style},
    widget::Tree,
};

use crate::{
    access::Description,
    scene::{Element, Scene},
};

pub struct Flex<T> {
    is_row: bool,
    children: Vec<Element<T>>,
    size: Size<Length>,
    max_width: f32,
    padding: Padding,
    spacing: f32,
    /// The children stand in the middle of a row that is wider than they are.
    centred: bool,
    fill: Color,
    border: Border,
    dashes: Option<Color>,
    shadow: Shadow,
    target: Option<(T, Option<Description>)>,
}

/// Its children are centred on its height.
pub fn row<T>() -> Flex<T> {
    Flex {
        is_row: true,
        children: Vec::new(),
        size: Size::new(Length::Shrink, Length::Shrink),
        max_width: f32::INFINITY,
        padding: Padding::ZERO,
        spacing: 0.0,
        centred: false,
        fill: Color::TRANSPARENT,
        border: Border::default(),
        dashes: None,
        shadow: Shadow::default(),
        target: None,
    }
}

pub fn column<T>() -> Flex<T> {
    Flex { is_row: false, ..row() }
}

impl<T> Flex<T> {
    pub fn push(mut self, child: impl Into<Element<T>>) -> Self {
        self.children.push(child.into());
        self
    }

    /// Takes an `Option` too.
    pub fn extend(self, children: impl IntoIterator<Item = impl Into<Element<T>>>) -> Self {
        children.into_iter().fold(self, Self::push)
    }

    pub fn width(mut self, width: impl Into<Length>) -> Self {
        self.size.width = width.into();
        self
    }

    pub fn height(mut self, height: impl Into<Length>) -> Self {
        self.size.height = height.into();
        self
    }

    pub fn max_width(self, max_width: f32) -> Self {
        Self { max_width, ..self }
    }

    pub fn padding(self, padding: impl Into<Padding>) -> Self {
        Self { padding: padding.into(), ..self }
    }

    pub fn spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }

    pub fn centred(self) -> Self {
        Self { centred: true, ..self }
    }

    pub fn plate(self, fill: Color, radius: f32) -> Self {
        Self { fill, border: self.border.rounded(radius), ..self }
    }

    pub fn outline(self, color: Color) -> Self {
        Self { border: self.border.color(color).width(1), ..self }
    }

    /// An outline of dashes, for something that is not there yet.
    pub fn dashed(self, color: Color) -> Self {
        Self { dashes: Some(color), ..self }
    }

    pub fn shadow(self, color: Color, blur_radius: f32) -> Self {
        let offset = Vector::new(0.0, blur_radius / 3.0);
        Self { shadow: Shadow { color, offset, blur_radius }, ..self }
    }

    /// Without a description it only takes the pointer.
    pub fn target(self, target: T, description: impl Into<Option<Description>>) -> Self {
        Self { target: Some((target, description.into())), ..self }
    }

    fn centre(&self, node: Node) -> Node {
        let used = node.children().last().map_or(0.0, |last| last.bounds().x + last.size().width);
        let shift = Vector::new((node.size().width - self.padding.right - used) / 2.0, 0.0);
        let children = node.children().iter().map(|child| child.clone().translate(shift));
        Node::with_children(node.size(), children.collect())
    }
}

impl<T: Clone> Widget<T, (), Scene<T>> for Flex<T> {
    fn size(&self) -> Size<Length> {
        self.size
    }

    fn children(&self) -> Vec<Tree> {
        self.children.iter().map(Tree::new).collect()
    }

    fn layout(&mut self, tree: &mut Tree, scene: &Scene<T>, limits: &Limits) -> Node {
        let (axis, across) = match self.is_row {
            true => (Axis::Horizontal, Alignment::Center),
            false => (Axis::Vertical, Alignment::Start),
        };
        let node = flex::resolve(
            axis,
            scene,
            &limits.max_width(self.max_width),
            self.size.width,
            self.size.height,
            self.padding,
            self.spacing,
            across,
            &mut self.children,
            &mut tree.children,
        );
        if self.centred { self.centre(node) } else { node }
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
        let bounds = layout.bounds();
        // Squeezed to its padding it would be an empty blob.
        if self.padding.x() > 0.0 && bounds.width <= self.padding.x() {
            return;
        }
        let quad = Quad { bounds, border: self.border, shadow: self.shadow, ..Quad::default() };
        scene.fill_quad(quad, self.fill);
        if let Some(color) = self.dashes {
            scene.fill_dashes(quad, color);
        }
        let draw_children = |scene: &mut Scene<T>| {
            let parts = self.children.iter().zip(&tree.children).zip(layout.children());
            for ((child, tree), layout) in parts {
                child.as_widget().draw(tree, scene, &(), style, layout, cursor, viewport);
            }
            None
        };
        match self.target.clone() {
            Some((target, description)) => scene.region(target, bounds, description, draw_children),
            None => drop(draw_children(scene)),
        }
    }
}

impl<T: Clone + 'static> From<Flex<T>> for Element<T> {
    fn from(flex: Flex<T>) -> Self {
        Self::new(flex)
    }
}
