//! Many lines of text that scroll, to read or to edit.

use std::{
    cell::{Cell, RefCell},
    ops::Range,
    rc::Rc,
};

use accesskit::Role;
use deskhand_core::preview::Passage;
use deskhand_desktop::Rect;
use iced_core::{
    Length, Point, Rectangle, Size, Widget,
    layout::{Layout, Limits, Node},
    mouse,
    renderer::Style,
    widget::Tree,
};

use super::{Preedit, field::CARET_WIDTH};
use crate::{
    access::{Description, Entry},
    editor::Editor,
    scene::{EditedText, Element, Scene},
    text::{Flow, Line},
    theme::{Theme, text_size},
};

/// How much a screen reader is told, in bytes on each side of what is in view.
const READ_OUT: usize = 2048;

/// Where a page has scrolled to. It outlasts the widget.
#[derive(Default)]
pub struct Scroller {
    /// A byte of the first line in view.
    top: Cell<usize>,
    /// Lines that the wheel has asked for since it was drawn.
    wanted: Cell<f32>,
    /// The user has scrolled away from the caret, or from the end.
    is_astray: Cell<bool>,
    /// As it was last drawn.
    pub flow: RefCell<Option<Flow>>,
}

impl Scroller {
    pub fn scroll(&self, pixels: f32) {
        self.wanted.update(|lines| lines + pixels / (text_size::SMALL * 1.35));
    }

    pub fn show_caret(&self) {
        self.is_astray.set(false);
    }

    /// The lines in view, of which there is room for `count`.
    fn settle(
        &self,
        flow: &Flow,
        passage: &Passage,
        count: usize,
        caret: Option<usize>,
    ) -> Vec<Line> {
        let from = |top| {
            let lines = std::iter::successors(Some(top), |line| flow.below(passage, line));
            lines.take(count).collect::<Vec<_>>()
        };
        let ending_at =
            |byte| from(flow.step(passage, flow.line_at(passage, byte), 1 - count as isize));
        let step = self.wanted.replace(self.wanted.get().fract()) as isize;
        self.is_astray.update(|was| was || step != 0);
        let mut lines = from(flow.step(passage, flow.line_at(passage, self.top.get()), step));
        let (end, last) = (passage.text.len(), lines.last().map_or(0, |it| it.bytes.end));
        match caret.or(passage.is_output.then_some(end)).filter(|_| !self.is_astray.get()) {
            Some(byte) if byte < lines[0].bytes.start => lines = from(flow.line_at(passage, byte)),
            Some(byte) if byte >= last => lines = ending_at(byte),
            _ if lines.len() < count => lines = ending_at(end),
            _ => {}
        }
        if passage.is_output && last > end {
            self.is_astray.set(false);
        }
        self.top.set(lines[0].bytes.start);
        lines
    }
}

pub struct Page<T> {
    target: T,
    theme: Theme,
    passage: Passage,
    scroller: Rc<Scroller>,
    editing: Option<Editing>,
}

struct Editing {
    title: String,
    anchor: usize,
    caret: usize,
    unfinished: Range<usize>,
    focused: bool,
}

impl<T> Page<T> {
    pub fn to_read(target: T, passage: Passage, scroller: &Rc<Scroller>, theme: Theme) -> Self {
        Self { target, theme, passage, scroller: scroller.clone(), editing: None }
    }

    /// It has the keyboard if there is a `preedit`.
    pub fn to_edit(
        target: T,
        editor: &Editor,
        title: &str,
        preedit: Option<&Preedit>,
        theme: Theme,
    ) -> Self {
        let (mut text, mut anchor, mut caret) =
            (editor.text().to_owned(), editor.anchor(), editor.caret());
        let unfinished = preedit.map_or(0..0, |it| it.insert(&mut text, &mut anchor, &mut caret));
        let editing =
            Editing { title: title.into(), anchor, caret, unfinished, focused: preedit.is_some() };
        let passage = Passage { text: text.into(), ..Passage::default() };
        Self { target, theme, passage, scroller: editor.page.clone(), editing: Some(editing) }
    }

    fn description(&self, top: usize) -> Description {
        let (text, middle) = (&self.passage.text, self.editing.as_ref().map_or(top, |it| it.caret));
        let start = text.floor_char_boundary(middle.saturating_sub(READ_OUT));
        let part = &text[start..text.floor_char_boundary(middle + READ_OUT)];
        let Some(Editing { title, anchor, caret, focused, .. }) = &self.editing else {
            return Description {
                detail: part.into(),
                ..Description::new(Role::Document, "Preview")
            };
        };
        let characters =
            |byte: &usize| part.char_indices().take_while(|it| start + it.0 < *byte).count();
        let entry =
            Entry { text: part.into(), anchor: characters(anchor), caret: characters(caret) };
        let description = Description::new(Role::MultilineTextInput, title);
        Description { focused: *focused, entry: Some(entry), ..description }
    }

    fn draw_line(&self, scene: &mut Scene<T>, line: &Line, bounds: Rectangle) -> EditedText {
        let rect = scene.to_device(bounds);
        let strip = |span: Range<f32>, top: i32| {
            let edge = |offset: f32| rect.x + offset.round() as i32;
            Rect::from_edges(edge(span.start), top, edge(span.end), rect.bottom())
        };
        let spans = |from: usize, to: usize| {
            line.typeset.spans(from.saturating_sub(line.origin)..to.saturating_sub(line.origin))
        };
        let editing = self.editing.as_ref().filter(|it| it.focused);
        if let Some(&Editing { anchor, caret, ref unfinished, .. }) = editing {
            for span in spans(anchor.min(caret), anchor.max(caret)) {
                scene.fill_rect(strip(span, rect.y), self.theme.selected_text());
            }
            for span in spans(unfinished.start, unfinished.end) {
                let underline = rect.bottom() - scene.line_width(1.0) as i32;
                scene.fill_rect(strip(span, underline), self.theme.text());
            }
        }
        scene.fill_text(&line.typeset, bounds.position(), self.theme.text());
        if let Some(Editing { anchor, caret, .. }) =
            editing.filter(|it| line.bytes.contains(&it.caret))
        {
            let x = line.caret_x(*caret);
            let bar = strip(x..x + scene.line_width(CARET_WIDTH), rect.y);
            if anchor == caret {
                scene.fill_rect(bar, Theme::ACCENT);
            }
            scene.caret = Some(bar);
        }
        EditedText { typeset: line.typeset.clone(), x: rect.x, first_byte: line.origin }
    }
}

impl<T: Clone> Widget<T, (), Scene<T>> for Page<T> {
    fn size(&self) -> Size<Length> {
        Size::new(Length::Fill, Length::Fill)
    }

    fn layout(&mut self, _: &mut Tree, _: &Scene<T>, limits: &Limits) -> Node {
        Node::new(limits.max())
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
        let size = if self.passage.is_output { text_size::CAPTION } else { text_size::SMALL };
        let flow = scene.flow(size, bounds.width - CARET_WIDTH);
        let height = crate::text::line_height(flow.size) / scene.scale;
        let (count, caret) =
            ((bounds.height / height) as usize, self.editing.as_ref().map(|it| it.caret));
        let lines = self.scroller.settle(&flow, &self.passage, count.max(1), caret);
        self.scroller.flow.replace(Some(flow));
        let description = self.description(self.scroller.top.get());
        scene.region(self.target.clone(), bounds, Some(description), |scene| {
            for (nth, line) in lines.iter().enumerate() {
                let bounds = Rectangle::new(
                    Point::new(bounds.x, bounds.y + nth as f32 * height),
                    Size::new(bounds.width, height),
                );
                scene.region(self.target.clone(), bounds, None, |scene| {
                    Some(self.draw_line(scene, line, bounds)).filter(|_| caret.is_some())
                });
            }
            None
        });
    }
}

impl<T: Clone + 'static> From<Page<T>> for Element<T> {
    fn from(page: Page<T>) -> Self {
        Self::new(page)
    }
}
