//! Input methods, through text-input-v3.

use deskhand_desktop::{Rect, SurfaceEvent};
use wayland_protocols::wp::text_input::zv3::client::zwp_text_input_v3::{Event, ZwpTextInputV3};

use crate::{State, on_event};

#[derive(Default)]
pub struct TextInput {
    pub object: Option<ZwpTextInputV3>,
    /// In the panel's device pixels; `None` while nothing is being typed.
    caret: Option<Rect>,
    has_focus: bool,
    is_enabled: bool,
    /// These take effect together, with the next `done`.
    commit: Option<String>,
    preedit: (String, usize),
    has_preedit: bool,
}

impl State {
    pub fn move_caret(&mut self, caret: Option<Rect>) {
        let layout = self.palette().and_then(|palette| palette.layout);
        let input = &mut self.text_input;
        input.caret = caret;
        let Some(object) = input.object.as_ref().filter(|_| input.has_focus) else { return };
        match (std::mem::replace(&mut input.is_enabled, caret.is_some()), caret) {
            (false, None) => return,
            (false, Some(_)) => object.enable(),
            (true, None) => object.disable(),
            (true, Some(_)) => {}
        }
        if let (Some(caret), Some(layout)) = (caret, layout) {
            let logical = |pixels: i32| (pixels as f32 / layout.geometry.scale) as i32;
            let (x, y) = (layout.bounds.x + logical(caret.x), layout.bounds.y + logical(caret.y));
            object.set_cursor_rectangle(x, y, 1, logical(caret.height as i32));
        }
        object.commit();
    }

    fn text_input_event(&mut self, _: &ZwpTextInputV3, event: Event, (): &()) {
        let input = &mut self.text_input;
        match event {
            Event::Enter { .. } => {
                (input.has_focus, input.is_enabled) = (true, false);
                self.move_caret(self.text_input.caret);
            }
            Event::Leave { .. } => {
                (input.has_focus, input.commit, input.preedit) = Default::default();
                self.apply_text();
            }
            Event::CommitString { text } => input.commit = text,
            Event::PreeditString { text, cursor_end, .. } => {
                let text = text.unwrap_or_default();
                let caret = text.floor_char_boundary(cursor_end.try_into().unwrap_or(usize::MAX));
                input.preedit = (text, caret);
            }
            Event::Done { .. } => self.apply_text(),
            _ => {}
        }
    }

    fn apply_text(&mut self) {
        let input = &mut self.text_input;
        let (commit, (text, caret)) = (input.commit.take(), std::mem::take(&mut input.preedit));
        let had_preedit = std::mem::replace(&mut input.has_preedit, !text.is_empty());
        commit.into_iter().for_each(|text| self.tell_palette(SurfaceEvent::Commit(text)));
        if had_preedit || !text.is_empty() {
            self.tell_palette(SurfaceEvent::Preedit { text, caret });
        }
    }
}

on_event!(ZwpTextInputV3, (), text_input_event);
