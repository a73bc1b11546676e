//! Text that takes the room it needs, and ends in an ellipsis where there is less.

use std::rc::Rc;

use iced_core::{
    Color, Length, Rectangle, Size, Widget,
    layout::{Layout, Limits, Node},
    mouse,
    renderer::Style,
    widget::Tree,
};

use crate::{
    scene::{Element, Scene},
    text::{Fit, Typeset, on_one_line},
};

/// More than any line can show, and few enough to shape within a frame.
const CHARS_PER_LINE: usize = 200;

pub struct Label {
    text: String,
    size: f32,
    color: Color,
    lines: usize,
    typeset: Option<Rc<Typeset>>,
}

pub fn label(text: &str, size: f32, color: Color) -> Label {
    let text = on_one_line(text.chars().take(CHARS_PER_LINE));
    Label { text, size, color, lines: 1, typeset: None }
}

impl Label {
    /// Keeps the text's own line breaks.
    pub fn wrapped(text: &str, size: f32, color: Color, lines: usize) -> Self {
        let paragraphs = text.lines().take(lines);
        let shown = paragraphs.map(|line| on_one_line(line.chars().take(lines * CHARS_PER_LINE)));
        Self { text: shown.collect::<Vec<_>>().join("\n"), size, color, lines, typeset: None }
    }
}

impl<T> Widget<T, (), Scene<T>> for Label {
    fn size(&self) -> Size<Length> {
        Size::new(Length::Shrink, Length::Shrink)
    }

    fn layout(&mut self, _: &mut Tree, scene: &Scene<T>, limits: &Limits) -> Node {
        let room = limits.max().width;
        let fit = Fit::Within { width: scene.pixels(room), lines: self.lines };
        let typeset = scene.typeset(&self.text.as_str().into(), self.size, fit);
        let size = scene.size_of(&typeset);
        // Not even the ellipsis may fit.
        let fits = typeset.width <= scene.pixels(room) as f32 + 0.5;
        self.typeset = fits.then_some(typeset);
        Node::new(if fits { size.min(limits.max()) } else { Size::ZERO })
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
        if let Some(typeset) = &self.typeset {
            scene.fill_text(typeset, layout.position(), self.color);
        }
    }
}

impl<T> From<Label> for Element<T> {
    fn from(label: Label) -> Self {
        Self::new(label)
    }
}
