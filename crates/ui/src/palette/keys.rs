//! What each key does. The first layer that wants it takes it: a dialog, Esc and Ctrl+K, a menu,
//! the screen's own chords, moving, and last the field.

use deskhand_core::{
    chords::{self, ACTIONS, FILTER, PRIMARY, SECONDARY, ctrl, plain, shift},
    config::Escape,
    screen::Layout,
};
use deskhand_desktop::{Chord, Key, KeyPress, Modifiers, Offer};

use super::{
    list::List,
    menu::{MenuKind, position_of},
    model::Model,
};
use crate::theme::ROW_HEIGHT;

/// How far Ctrl+Home and Ctrl+End scroll a preview, since each line on the way is laid out.
const MOST_LINES: isize = 1000;

/// What must come from elsewhere before a key has had its effect. Later keys wait behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    /// The rows are still loading, and the key is to be pressed again once they are in.
    Rows,
    /// The same, for those of a search.
    Search,
    Clipboard,
}

impl Model {
    pub fn press(&mut self, press: &KeyPress) -> Option<Wait> {
        self.pointer.rest();
        self.shows_slots = false;
        if !press.text.is_empty() {
            self.type_text(&press.text);
            return None;
        }
        let chord = press.chord()?;
        if self.dialog.is_some() {
            self.press_in_dialog(chord, press.repeat);
            return None;
        }
        if self.press_in_form(chord, press.repeat) {
            return None;
        }
        if self.needs_rows_for(chord) {
            return Some(Wait::Search);
        }
        // A key that is held must not run through one screen after another.
        if !press.repeat {
            let picks = [PRIMARY, SECONDARY].contains(&chord) || chords::slot_of(chord).is_some();
            if picks && self.menu.is_none() && self.host.is_loading() {
                return Some(Wait::Rows);
            }
            if self.command(chord) {
                return None;
            }
        }
        if self.navigate(chord) { None } else { self.edit(chord) }
    }

    /// The chord would act on rows that a search is about to replace.
    fn needs_rows_for(&mut self, chord: Chord) -> bool {
        let is_in_menu = self.menu.is_some();
        let Some(front) = self.front_mut().filter(|_| !is_in_menu) else { return false };
        let edits = matches!(
            chord.key,
            Key::Backspace | Key::Delete | Key::Escape | Key::Left | Key::Right
        );
        !edits && {
            front.settle();
            front.ask(|screen| screen.is_searching())
        }
    }

    pub fn type_text(&mut self, text: &str) {
        let had_menu = self.menu.is_some();
        self.type_in_form(text);
        // The space that opens a menu is not for its field.
        let text = if had_menu == self.menu.is_some() { text } else { text.trim() };
        if let Some(editor) = self.editor() {
            editor.type_text(text);
        }
    }

    pub fn paste(&mut self, text: &str) {
        if let Some(editor) = self.editor() {
            editor.paste(text);
        }
    }

    fn press_in_dialog(&mut self, chord: Chord, repeat: bool) {
        let Some(dialog) = &mut self.dialog else { return };
        let (focused, count) = (dialog.focused, dialog.question.answers.len().max(1));
        match chord.key {
            Key::Escape if !repeat => self.dialog = None,
            Key::Enter if !repeat => self.answer(focused),
            Key::Left => dialog.focused = focused.saturating_sub(1),
            Key::Right => dialog.focused = (focused + 1).min(count - 1),
            Key::Tab if chord == shift(Key::Tab) => dialog.focused = (focused + count - 1) % count,
            Key::Tab => dialog.focused = (focused + 1) % count,
            _ => {}
        }
    }

    /// Whether the chord was one of those that act or change the screen.
    fn command(&mut self, chord: Chord) -> bool {
        let is_modal = self.front().is_some_and(|front| front.traits.modal);
        if chord == shift(Key::Escape) && !is_modal {
            self.show_root();
        } else if chord.key == Key::Escape {
            self.escape();
        } else if chord == ACTIONS {
            self.toggle_menu(MenuKind::Actions);
        } else if let Some(menu) = self.menu.as_mut().filter(|_| chord == PRIMARY) {
            menu.settle();
            menu.list.selected().into_iter().for_each(|row| self.choose_from_menu(row));
        } else if self.run_action(chord) {
        } else if chord == FILTER {
            self.toggle_menu(MenuKind::Filters);
        } else if let Some(slot) = chords::slot_of(chord) {
            let action = self.front().and_then(|front| front.ask(|screen| screen.slot(slot)));
            action.iter().for_each(|action| self.run(action));
        } else if chord == plain(Key::Backspace) && self.menu.is_none() {
            return self.backspace_out();
        } else {
            return false;
        }
        true
    }

    fn run_action(&mut self, chord: Chord) -> bool {
        let is_compact = self.is_compact();
        let actions = match &self.menu {
            Some(menu) => menu.actions.clone(),
            // The compact bar shows no row to act on.
            None if is_compact => return false,
            None => self.front_mut().map(|front| front.actions()).unwrap_or_default(),
        };
        position_of(&actions, chord).map(|position| self.act(&actions, position)).is_some()
    }

    fn escape(&mut self) {
        if let Some(menu) = &mut self.menu {
            match menu.query.text() {
                "" => self.menu = None,
                _ => menu.query.set_text(""),
            }
            return;
        }
        let (closes, can_go_back) = (self.settings().escape == Escape::Close, self.can_go_back());
        let Some(front) = self.front_mut() else { return };
        if closes || front.traits.modal {
            self.dismiss();
        } else if front.in_field.is_some() {
            front.in_field = None;
        } else if !front.query.text().is_empty() {
            front.query.set_text("");
        } else if can_go_back {
            self.back();
        } else {
            self.dismiss();
        }
    }

    /// Whether Backspace had nothing to erase, and so left the field or the screen.
    fn backspace_out(&mut self) -> bool {
        let Some(front) = self.front_mut() else { return false };
        if front.form.is_some() || front.editor().is_some_and(|it| !it.text().is_empty()) {
            return false;
        }
        if front.in_field.is_some() {
            front.walk_fields(false);
        } else {
            self.back();
        }
        true
    }

    fn navigate(&mut self, chord: Chord) -> bool {
        let step = |list: &List| match (chord.modifiers, chord.key) {
            _ if [plain(Key::Up), ctrl(Key::Char('p'))].contains(&chord) => Some(-1),
            _ if [plain(Key::Down), ctrl(Key::Char('n'))].contains(&chord) => Some(1),
            (Modifiers::SHIFT, Key::Up) => Some(-1),
            (Modifiers::SHIFT, Key::Down) => Some(1),
            (_, Key::PageUp) => Some(-list.rows_per_page()),
            (_, Key::PageDown) => Some(list.rows_per_page()),
            (Modifiers::CTRL, Key::Home) => Some(isize::MIN),
            (Modifiers::CTRL, Key::End) => Some(isize::MAX),
            _ => None,
        };
        if let Some(menu) = &mut self.menu {
            menu.settle();
            return step(&menu.list).map(|rows| menu.list.move_by(rows)).is_some();
        }
        let is_compact = self.is_compact();
        let Some(front) = self.front_mut() else { return false };
        let is_grid = matches!(front.traits.layout, Layout::Grid(_));
        let reads = chord.modifiers == Modifiers::SHIFT || front.traits.layout == Layout::Detail;
        match (step(&front.list), chord.key) {
            (Some(rows), _) if reads && front.preview().is_some() => {
                front.reading.scroll(rows.clamp(-MOST_LINES, MOST_LINES) as f32 * ROW_HEIGHT);
            }
            (Some(rows), _) if is_compact => self.expanded = rows > 0,
            (Some(rows), _) => front.choose(|list| list.move_by_lines(rows)),
            (None, Key::Left) if is_grid && chord == plain(Key::Left) => {
                front.choose(|list| list.move_by(-1))
            }
            (None, Key::Right) if is_grid && chord == plain(Key::Right) => {
                front.choose(|list| list.move_by(1))
            }
            (None, Key::Tab) => {
                if !front.walk_fields(chord != shift(Key::Tab)) {
                    front.ask(|screen| screen.flip()).iter().for_each(|flip| self.run(flip));
                }
            }
            (None, _) => return false,
        }
        true
    }

    fn edit(&mut self, chord: Chord) -> Option<Wait> {
        if [ctrl(Key::Char('v')), chords::ctrl_shift(Key::Char('v')), shift(Key::Insert)]
            .contains(&chord)
        {
            return Some(Wait::Clipboard);
        }
        let is_secret = self.front()?.traits.secret;
        let host = self.host.clone();
        let editor = self.editor()?;
        let cuts = chord == ctrl(Key::Char('x'));
        if !cuts && chord != ctrl(Key::Char('c')) {
            editor.press(chord);
        } else if !is_secret && !editor.selected_text().is_empty() {
            match host.desktop.display.clipboard.set(Offer::text(editor.selected_text())) {
                Ok(()) if cuts => editor.paste(""),
                Ok(()) => {}
                Err(error) => host.report(&error.into()),
            }
        }
        None
    }
}
