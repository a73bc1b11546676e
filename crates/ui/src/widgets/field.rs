//! Draws an [`Editor`]: its text, caret and selection, and what the input method has not finished.

use std::{cell::Cell, ops::Range, rc::Rc};

use accesskit::Role;
use deskhand_desktop::Rect;
use iced_core::{
    Color, Length, Point, Rectangle, Size, Widget,
    layout::{Layout, Limits, Node},
    mouse,
    renderer::Style,
    widget::Tree,
};

use crate::{
    access::{Description, Entry},
    editor::Editor,
    scene::{EditedText, Element, Scene},
    text::{Fit, Typeset, on_one_line},
    theme::Theme,
};

/// Only this many bytes on each side of the caret are shaped, which is more than can be seen.
const REACH: usize = 1024;

pub const CARET_WIDTH: f32 = 2.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preedit {
    pub text: String,
    /// A byte offset.
    pub caret: usize,
}

impl Preedit {
    /// Puts it into a text at the caret, and gives where it is.
    pub(super) fn insert(
        &self,
        text: &mut String,
        anchor: &mut usize,
        caret: &mut usize,
    ) -> Range<usize> {
        let start = *caret;
        if !self.text.is_empty() {
            text.insert_str(start, &self.text);
            *caret += self.text.floor_char_boundary(self.caret);
            *anchor = *caret;
        }
        start..start + self.text.len()
    }
}

pub struct Field<T> {
    target: T,
    theme: Theme,
    size: f32,
    width: Length,
    placeholder: Rc<str>,
    /// What a screen reader calls one that is not for searching.
    name: Option<String>,
    /// What is drawn, with the positions in it that follow.
    text: String,
    anchor: usize,
    caret: usize,
    unfinished: Range<usize>,
    /// Where `text` starts in the editor.
    first_byte: usize,
    focused: bool,
    secret: bool,
    scrolled: Rc<Cell<f32>>,
}

impl<T> Field<T> {
    pub fn new(target: T, editor: &Editor, placeholder: &str, size: f32, theme: Theme) -> Self {
        let (text, caret) = (editor.text(), editor.caret());
        // In steps, so that the part drawn does not shift with each key.
        let start = text.floor_char_boundary((caret / REACH).saturating_sub(1) * REACH);
        let end = text.floor_char_boundary(caret + REACH);
        Self {
            target,
            theme,
            size,
            width: Length::Fill,
            placeholder: on_one_line(placeholder.chars().take(REACH)).into(),
            name: None,
            text: text[start..end].into(),
            anchor: editor.anchor().clamp(start, end) - start,
            caret: caret - start,
            unfinished: 0..0,
            first_byte: start,
            focused: false,
            secret: false,
            scrolled: editor.scrolled.clone(),
        }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// As wide as its text, so that something can follow it.
    pub fn snug(self) -> Self {
        Self { width: Length::Shrink, ..self }
    }

    /// It has the keyboard if there is a `preedit`, which is empty outside an input method.
    pub fn focus(mut self, preedit: Option<&Preedit>) -> Self {
        self.focused = preedit.is_some();
        if let Some(preedit) = preedit {
            self.unfinished = preedit.insert(&mut self.text, &mut self.anchor, &mut self.caret);
        }
        self
    }

    /// Shows a dot for each character. It comes after [`focus`](Self::focus).
    pub fn secret(self, secret: bool) -> Self {
        const DOT: &str = "•";
        if !secret {
            return self;
        }
        let dots = |byte: usize| self.text[..byte].chars().count() * DOT.len();
        let (anchor, caret) = (dots(self.anchor), dots(self.caret));
        let text = DOT.repeat(self.text.chars().count());
        Self { text, anchor, caret, unfinished: 0..0, secret, ..self }
    }

    fn typeset(&self, scene: &Scene<T>) -> Rc<Typeset> {
        scene.typeset(&self.text.as_str().into(), self.size, Fit::Editable)
    }

    fn hint(&self, scene: &Scene<T>, room: f32) -> Option<Rc<Typeset>> {
        let fit = Fit::Within { width: scene.pixels(room - CARET_WIDTH), lines: 1 };
        self.text.is_empty().then(|| scene.typeset(&self.placeholder, self.size, fit))
    }

    fn description(&self) -> Description {
        let characters = |byte: usize| self.text[..byte].chars().count();
        let (anchor, caret) = (characters(self.anchor), characters(self.caret));
        let role = match self.name {
            _ if self.secret => Role::PasswordInput,
            Some(_) => Role::TextInput,
            None => Role::SearchInput,
        };
        Description {
            focused: self.focused,
            entry: Some(Entry { text: self.text.clone(), anchor, caret }),
            ..Description::new(role, self.name.as_deref().unwrap_or(&self.placeholder))
        }
    }

    /// Scrolls as little as keeps the caret in view. All is in device pixels.
    fn scroll(&self, typeset: &Typeset, room: f32) -> f32 {
        let caret = typeset.caret_x(self.caret);
        let scrolled = self.scrolled.get().min(typeset.width - room).min(caret).max(caret - room);
        self.scrolled.set(scrolled.max(0.0).ceil());
        self.scrolled.get()
    }

    fn draw_text(&self, scene: &mut Scene<T>, bounds: Rectangle) -> EditedText {
        let (typeset, rect) = (self.typeset(scene), scene.to_device(bounds));
        let caret_width = scene.line_width(CARET_WIDTH);
        let scrolled = self.scroll(&typeset, (rect.width as f32 - caret_width).max(0.0));
        let x = rect.x - scrolled as i32;
        let strip = |span: Range<f32>, top: i32| {
            let edge = |offset: f32| x + offset.round() as i32;
            Rect::from_edges(edge(span.start), top, edge(span.end), rect.bottom())
        };
        let fill = |scene: &mut Scene<T>, bytes, top, color: Color| {
            for span in typeset.spans(bytes) {
                scene.fill_rect(strip(span, top), color);
            }
        };

        if self.focused {
            let selection = self.anchor.min(self.caret)..self.anchor.max(self.caret);
            fill(scene, selection, rect.y, self.theme.selected_text());
        }
        let underline = rect.bottom() - scene.line_width(1.0) as i32;
        fill(scene, self.unfinished.clone(), underline, self.theme.text());
        match self.hint(scene, bounds.width) {
            Some(hint) => {
                let corner = Point::new(bounds.x + CARET_WIDTH, bounds.y);
                scene.fill_text(&hint, corner, self.theme.hint());
            }
            None => {
                let corner = Point::new(bounds.x - scrolled / scene.scale, bounds.y);
                scene.fill_text(&typeset, corner, self.theme.text());
            }
        }
        // It does not blink, so an open palette wakes nothing either.
        if self.focused {
            let at = typeset.caret_x(self.caret);
            let caret = strip(at..at + caret_width, rect.y);
            if self.anchor == self.caret {
                scene.fill_rect(caret, Theme::ACCENT);
            }
            // An input method would show and remember a password.
            scene.caret = Some(caret).filter(|_| !self.secret);
        }
        EditedText { typeset, x, first_byte: self.first_byte }
    }
}

impl<T: Clone> Widget<T, (), Scene<T>> for Field<T> {
    fn size(&self) -> Size<Length> {
        Size::new(self.width, Length::Shrink)
    }

    fn layout(&mut self, _: &mut Tree, scene: &Scene<T>, limits: &Limits) -> Node {
        let typeset = self.hint(scene, limits.max().width).unwrap_or_else(|| self.typeset(scene));
        let wanted = scene.size_of(&typeset).expand([CARET_WIDTH + 1.0, 0.0]);
        Node::new(limits.resolve(self.width, Length::Shrink, wanted))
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
        let bounds = layout.bounds();
        scene.region(self.target.clone(), bounds, Some(self.description()), |scene| {
            let mut drawn = None;
            // Tall scripts reach past the line.
            let window = bounds.expand([self.size / 4.0, 0.0]);
            scene.clipped(window, 0.0, |scene| drawn = Some(self.draw_text(scene, bounds)));
            drawn.filter(|_| !self.secret)
        });
    }
}

impl<T: Clone + 'static> From<Field<T>> for Element<T> {
    fn from(field: Field<T>) -> Self {
        Self::new(field)
    }
}
