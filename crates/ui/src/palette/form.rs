//! A form that is being filled in, and what keys do to it.

use deskhand_core::{
    chords::{PRIMARY, SECONDARY, plain, shift},
    command::Args,
    form::{Control, Field},
    palette::Notice,
};
use deskhand_desktop::{Chord, Key};
use serde_json::{Value, json};

use super::{menu::MenuKind, model::Model};
use crate::editor::Editor;

pub struct Filling {
    pub slots: Vec<Slot>,
    pub focused: usize,
    /// What kept it from being sent, and in which field.
    pub fault: Option<(usize, String)>,
    /// In logical pixels.
    pub scrolled: f32,
    /// The focused field stays in view until the wheel takes over.
    pub follows_focus: bool,
    /// The values that leaving it now would not lose.
    safe: Args,
    /// Those with which the user has been warned of that.
    warned: Option<Args>,
}

pub struct Slot {
    /// Its control holds the value, unless that is text.
    pub field: Field,
    pub editor: Option<Editor>,
}

impl Filling {
    /// `None` for a screen that has no fields.
    pub fn of(fields: Vec<Field>) -> Option<Self> {
        let slots = fields.into_iter().map(|field| {
            let editor = match &field.control {
                Control::Line(text) => Some(Editor::holding(text, false)),
                Control::Lines(text) => Some(Editor::holding(text, true)),
                Control::Switch(_) | Control::Choice(..) => None,
            };
            Slot { field, editor }
        });
        let mut form = Self {
            slots: slots.collect(),
            focused: 0,
            fault: None,
            scrolled: 0.0,
            follows_focus: true,
            safe: Args::default(),
            warned: None,
        };
        form.safe = form.values();
        (!form.slots.is_empty()).then_some(form)
    }

    pub fn slot(&mut self) -> &mut Slot {
        &mut self.slots[self.focused]
    }

    pub fn focus(&mut self, at: usize) {
        (self.focused, self.follows_focus) = (at.min(self.slots.len() - 1), true);
    }

    /// Enter makes a new line here, and so does not send the form.
    pub fn is_in_lines(&self) -> bool {
        matches!(self.slots[self.focused].field.control, Control::Lines(_))
    }

    pub fn values(&self) -> Args {
        self.slots.iter().fold(Args::default(), |values, Slot { field, editor }| {
            let text = editor.as_ref().map(|editor| editor.text().into());
            values.with(&field.name, text.unwrap_or_else(|| field.control.value()))
        })
    }

    pub fn is_edited(&self) -> bool {
        self.values() != self.safe
    }

    /// Whether it can be sent. If not, the field that is at fault gets the keyboard.
    pub fn check(&mut self) -> bool {
        self.fault = self.slots.iter().enumerate().find_map(|(at, Slot { field, editor })| {
            Some((at, field.fault(editor.as_ref()?.text())?))
        });
        if let Some((at, _)) = self.fault {
            self.focus(at);
        }
        self.fault.is_none()
    }

    /// Flips a switch, or goes so many options on, round the ends.
    pub fn turn(&mut self, steps: isize) {
        match &mut self.slot().field.control {
            Control::Switch(is_on) => *is_on = !*is_on,
            Control::Choice(options, at) => {
                *at = (*at as isize + steps).rem_euclid(options.len().max(1) as isize) as usize;
            }
            Control::Line(_) | Control::Lines(_) => {}
        }
    }

    pub fn describe(&self) -> Value {
        json!({
            "values": self.values(),
            "focused": self.slots[self.focused].field.name,
            "fault": self.fault.as_ref().map(|it| &it.1),
        })
    }
}

impl Model {
    /// The form in front, unless something lies over it.
    pub fn form(&mut self) -> Option<&mut Filling> {
        let is_covered = self.menu.is_some() || self.dialog.is_some();
        self.front_mut().filter(|_| !is_covered)?.form.as_mut()
    }

    /// Whether the key has had its effect.
    pub fn press_in_form(&mut self, chord: Chord, repeat: bool) -> bool {
        let host = self.host.clone();
        let Some(form) = self.form() else { return false };
        let (count, at, is_in_lines) = (form.slots.len(), form.focused, form.is_in_lines());
        let has_text = form.slot().editor.is_some();
        form.follows_focus = true;
        match chord.key {
            Key::Tab if chord == shift(Key::Tab) => form.focus((at + count - 1) % count),
            Key::Tab => form.focus((at + 1) % count),
            Key::Up | Key::Down => {
                let editor = form.slot().editor.as_mut().filter(|_| is_in_lines);
                if !editor.is_some_and(|it| it.press(chord)) && chord == plain(chord.key) {
                    form.focus(if chord.key == Key::Up { at.saturating_sub(1) } else { at + 1 });
                }
            }
            Key::Left if !has_text => form.turn(-1),
            Key::Right if !has_text => form.turn(1),
            Key::Enter if is_in_lines && chord != SECONDARY => self.type_text("\n"),
            Key::Enter if !repeat && [PRIMARY, SECONDARY].contains(&chord) => self.act_first(),
            Key::Escape if !repeat && form.is_edited() => {
                let values = Some(form.values());
                if form.warned != values {
                    form.warned = values;
                    host.palette()
                        .notify(Notice::neutral("Press Esc again to discard the changes"));
                    return true;
                }
                form.safe = form.values();
                return false;
            }
            _ => return false,
        }
        true
    }

    /// Space works a switch, and any text looks for an option.
    pub fn type_in_form(&mut self, text: &str) {
        let Some(form) = self.form() else { return };
        form.fault.take_if(|(at, _)| *at == form.focused);
        form.follows_focus = true;
        match form.slot().field.control {
            Control::Switch(_) if text == " " => form.turn(1),
            Control::Choice(..) => self.toggle_menu(MenuKind::Choices),
            _ => {}
        }
    }
}
