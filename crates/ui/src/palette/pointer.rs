//! What the mouse does. Hovering only tints a row: the selection stays with the keyboard.

use std::time::{Duration, Instant};

use deskhand_core::screen::Layout;
use deskhand_desktop::{Button, Offer, Scroll};

use super::{menu::MenuKind, model::Model};
use crate::{panel::Panel, theme::ROW_HEIGHT};

const DOUBLE_CLICK: Duration = Duration::from_millis(400);

/// How far a pressed pointer moves before it drags, in logical pixels.
const DRAG_DISTANCE: f32 = 6.0;

const ROWS_PER_NOTCH: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Query,
    Argument(usize),
    Back,
    Filter,
    List,
    Row(usize),
    Preview,
    Fact(usize),
    /// One of a form's.
    Control(usize),
    Fault,
    Primary,
    Actions,
    Menu,
    MenuQuery,
    MenuList,
    MenuItem(usize),
    /// Everything behind a menu or a dialog.
    Outside,
    Dialog,
    Answer(usize),
}

#[derive(Default)]
pub struct Pointer {
    pub hovered: Option<Target>,
    /// The same, but it outlasts a key or a turn of the wheel.
    over: Option<Target>,
    at: (f32, f32),
    /// What the primary button went down on, and where.
    pressed: Option<(Target, (f32, f32))>,
    last_click: Option<(Target, Instant)>,
    is_double: bool,
}

impl Pointer {
    /// Rows may now pass under it, which is not hovering.
    pub fn rest(&mut self) {
        (self.hovered, self.pressed) = (None, None);
    }
}

impl Model {
    pub fn is_over_text(&self) -> bool {
        let form = self.front().and_then(|front| front.form.as_ref());
        match self.pointer.hovered {
            Some(Target::Control(at)) => {
                form.and_then(|it| it.slots.get(at)).is_some_and(|it| it.editor.is_some())
            }
            other => matches!(other, Some(Target::Query | Target::Argument(_) | Target::MenuQuery)),
        }
    }

    /// Returns what to drag, when the move starts a drag.
    pub fn pointer_moved(&mut self, panel: &Panel<Target>, x: f32, y: f32) -> Option<Offer> {
        self.pointer.at = (x, y);
        self.pointer.hovered = panel.region_at(x, y).map(|region| region.target);
        self.pointer.over = self.pointer.hovered;
        let (pressed, (from_x, from_y)) = self.pointer.pressed?;
        let has_left = (x - from_x).hypot(y - from_y) > DRAG_DISTANCE * panel.monitor_scale;
        match pressed {
            Target::Row(index) if has_left => {
                let front = self.front().filter(|front| index < front.list.len())?;
                front.ask(|screen| screen.drag(index)).inspect(|_| self.pointer.rest())
            }
            _ => {
                let byte = byte_under(panel, pressed, x, y).filter(|_| has_left)?;
                self.editor()?.move_to(byte, true);
                None
            }
        }
    }

    pub fn button(&mut self, panel: &Panel<Target>, button: Button, pressed: bool) {
        let (x, y) = self.pointer.at;
        let under = panel.region_at(x, y).map(|region| region.target);
        match (button, pressed, under) {
            (Button::Primary, true, Some(target)) => {
                self.pointer.pressed = Some((target, (x, y)));
                self.focus(target);
                let last = self.pointer.last_click.replace((target, Instant::now()));
                self.pointer.is_double =
                    last.is_some_and(|(on, at)| on == target && at.elapsed() < DOUBLE_CLICK);
                self.place_caret(byte_under(panel, target, x, y));
            }
            (Button::Primary, false, _) => {
                let pressed = self.pointer.pressed.take().map(|(target, _)| target);
                let selects = self.front().is_some_and(|it| it.traits.layout == Layout::Split)
                    && matches!(pressed, Some(Target::Row(_)))
                    && !self.pointer.is_double;
                pressed
                    .filter(|_| pressed == under && !selects)
                    .into_iter()
                    .for_each(|it| self.click(it));
            }
            (Button::Secondary, true, Some(target @ Target::Row(_))) => {
                self.focus(target);
                self.toggle_menu(MenuKind::Actions);
            }
            (Button::Secondary, true, Some(Target::Outside)) => self.menu = None,
            _ => {}
        }
    }

    pub fn scroll(&mut self, scroll: Scroll) {
        let pixels = match scroll {
            Scroll::Notches(notches) => notches * ROWS_PER_NOTCH * ROW_HEIGHT,
            Scroll::Pixels(pixels) => pixels,
        };
        let (under, is_asking) = (self.pointer.over, self.dialog.is_some());
        self.pointer.rest();
        if let Some(menu) = &mut self.menu {
            menu.list.scroll_by(pixels);
        } else if let Some(front) = self.front_mut().filter(|_| !is_asking) {
            match (&mut front.form, under) {
                (Some(form), Some(Target::Control(at)))
                    if at == form.focused && form.is_in_lines() =>
                {
                    form.slot().editor.iter().for_each(|editor| editor.page.scroll(pixels));
                }
                (Some(form), _) => {
                    (form.scrolled, form.follows_focus) = (form.scrolled + pixels, false)
                }
                (None, Some(Target::Preview)) => front.reading.scroll(pixels),
                (None, _) => front.list.scroll_by(pixels),
            }
        }
    }

    pub fn focus(&mut self, target: Target) {
        if let (Target::MenuItem(row), Some(menu)) = (target, &mut self.menu) {
            menu.list.select(row);
        }
        let Some(front) = self.front_mut() else { return };
        match target {
            Target::Query => front.in_field = None,
            Target::Argument(field) => front.in_field = Some(field),
            Target::Control(at) => front.form.iter_mut().for_each(|form| form.focus(at)),
            Target::Row(index) => front.choose(|list| list.select(index)),
            _ => {}
        }
    }

    /// The target has been given the [`focus`](Self::focus).
    pub fn click(&mut self, target: Target) {
        match target {
            Target::Row(_) | Target::Primary => self.act_first(),
            Target::Control(_) => self.type_in_form(" "),
            Target::Back => self.back(),
            Target::Filter => self.toggle_menu(MenuKind::Filters),
            Target::Actions => self.toggle_menu(MenuKind::Actions),
            Target::MenuItem(row) => self.choose_from_menu(row),
            Target::Outside => self.menu = None,
            Target::Answer(answer) => self.answer(answer),
            _ => {}
        }
    }

    fn place_caret(&mut self, byte: Option<usize>) {
        let is_double = self.pointer.is_double;
        match (byte, self.editor()) {
            (Some(byte), Some(editor)) if is_double => editor.select_word_at(byte),
            (Some(byte), Some(editor)) => editor.move_to(byte, false),
            _ => {}
        }
    }
}

/// In the line of the field that is nearest.
fn byte_under(panel: &Panel<Target>, field: Target, x: f32, y: f32) -> Option<usize> {
    let lines = panel.regions.iter().filter(|it| it.target == field && it.text.is_some());
    let nearest = lines.min_by_key(|line| line.bounds.centre().y.abs_diff(y as i32))?;
    nearest.text.as_ref().map(|text| text.byte_at(x))
}
