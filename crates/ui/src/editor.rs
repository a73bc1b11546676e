//! Text with a caret, a selection and undo. Of how it is drawn, it knows only where lines wrap.

use std::{cell::Cell, ops::Range, rc::Rc};

use deskhand_core::preview::Passage;
use deskhand_desktop::{Chord, Key, Modifiers};
use unicode_bidi::Direction;
use unicode_segmentation::UnicodeSegmentation;

use crate::{text::on_one_line, widgets::Scroller};

/// As much as a link may carry.
pub const MAX_BYTES: usize = 64 * 1024;

/// Where there can be several lines: as much as the config can hold.
pub const MAX_BYTES_IN_LINES: usize = 2 * 1024 * 1024;

const MAX_UNDO_STEPS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
struct State {
    text: String,
    /// The end of the selection that stays when the caret moves.
    anchor: usize,
    caret: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    Typing,
    Erasing,
    /// Always a step of its own.
    Other,
}

#[derive(Default)]
pub struct Editor {
    now: State,
    undo: Vec<State>,
    redo: Vec<State>,
    /// A run of changes of one kind is undone as one.
    run: Option<Change>,
    /// How far its field has scrolled, which only drawing can know.
    pub scrolled: Rc<Cell<f32>>,
    has_lines: bool,
    pub page: Rc<Scroller>,
    /// Where a run of Up and Down started, in device pixels from the left.
    column: Option<f32>,
}

impl Editor {
    /// With the caret at the end, and nothing to undo.
    pub fn holding(text: &str, has_lines: bool) -> Self {
        let now = State { text: text.into(), anchor: text.len(), caret: text.len() };
        Self { now, has_lines, ..Self::default() }
    }

    pub fn limit(&self) -> usize {
        if self.has_lines { MAX_BYTES_IN_LINES } else { MAX_BYTES }
    }

    pub fn text(&self) -> &str {
        &self.now.text
    }

    pub fn caret(&self) -> usize {
        self.now.caret
    }

    pub fn anchor(&self) -> usize {
        self.now.anchor
    }

    pub fn selection(&self) -> Range<usize> {
        self.now.anchor.min(self.now.caret)..self.now.anchor.max(self.now.caret)
    }

    pub fn selected_text(&self) -> &str {
        &self.now.text[self.selection()]
    }

    pub fn set_text(&mut self, text: &str) {
        self.replace(0..self.now.text.len(), text, Change::Other);
    }

    pub fn type_text(&mut self, text: &str) {
        self.replace(self.selection(), text, Change::Typing);
    }

    /// A copied line brings its line break along, which nobody means to search for.
    pub fn paste(&mut self, text: &str) {
        let text = if self.has_lines { text } else { text.trim_matches(['\r', '\n']) };
        let text = text.replace("\r\n", "\n");
        self.replace(self.selection(), &text, Change::Other);
    }

    /// Puts the caret at `byte`, or at the nearest place before it where one can stand.
    pub fn move_to(&mut self, byte: usize, selecting: bool) {
        self.now.caret = self.stops(byte).take_while(|stop| *stop <= byte).last().unwrap_or(0);
        self.column = None;
        self.page.show_caret();
        if !selecting {
            self.now.anchor = self.now.caret;
        }
        self.run = None;
    }

    pub fn select(&mut self, range: Range<usize>) {
        self.move_to(range.start, false);
        self.move_to(range.end, true);
    }

    pub fn select_word_at(&mut self, byte: usize) {
        let words = self.text().split_word_bound_indices();
        if let Some((start, word)) = words.take_while(|(start, _)| *start <= byte).last() {
            self.select(start..start + word.len());
        }
    }

    /// Whether the chord is one of those that edit. The clipboard's are left to the caller.
    pub fn press(&mut self, Chord { modifiers, key }: Chord) -> bool {
        let (by_word, shift) =
            (modifiers.contains(Modifiers::CTRL), modifiers.contains(Modifiers::SHIFT));
        let end = self.now.text.len();
        match key {
            _ if modifiers.intersects(Modifiers::ALT | Modifiers::SUPER) => return false,
            Key::Left | Key::Right => {
                let is_rtl = unicode_bidi::get_base_direction(self.text()) == Direction::Rtl;
                self.step((key == Key::Right) != is_rtl, by_word, shift);
            }
            Key::Up | Key::Down if self.has_lines => {
                return self.move_by_line(if key == Key::Up { -1 } else { 1 }, None, shift);
            }
            Key::Home if self.has_lines && !by_word => _ = self.move_by_line(0, Some(0.0), shift),
            Key::End if self.has_lines && !by_word => _ = self.move_by_line(0, Some(1e6), shift),
            Key::Home => self.move_to(0, shift),
            Key::End => self.move_to(end, shift),
            Key::Backspace => self.erase_to(self.next_stop(false, by_word)),
            Key::Delete => self.erase_to(self.next_stop(true, by_word)),
            Key::Char('w') if by_word => self.erase_to(self.next_stop(false, true)),
            Key::Char('u') if by_word => self.erase_to(0),
            Key::Char('a') if by_word => self.select(0..end),
            Key::Char('z') if by_word => self.travel(shift),
            Key::Char('y') if by_word => self.travel(true),
            _ => return false,
        }
        true
    }

    fn step(&mut self, forward: bool, by_word: bool, selecting: bool) {
        let selection = self.selection();
        let to = match selection.is_empty() || selecting || by_word {
            true => self.next_stop(forward, by_word),
            false if forward => selection.end,
            false => selection.start,
        };
        self.move_to(to, selecting);
    }

    /// Goes to `x`, or else stays in its column. False if there is no such line.
    fn move_by_line(&mut self, lines: isize, x: Option<f32>, selecting: bool) -> bool {
        let Some(flow) = self.page.flow.borrow().clone() else { return false };
        let passage = Passage { text: self.text().into(), ..Passage::default() };
        let from = flow.line_at(&passage, self.caret());
        let column = x.or(self.column).unwrap_or_else(|| from.caret_x(self.caret()));
        let to = flow.step(&passage, from.clone(), lines);
        self.move_to(to.byte_at(column), selecting);
        self.column = x.is_none().then_some(column);
        to.bytes != from.bytes
    }

    /// Where a caret can stand, from the line before that of `near` on.
    fn stops(&self, near: usize) -> impl Iterator<Item = usize> {
        let (text, before) = (self.text(), self.text().floor_char_boundary(near.saturating_sub(1)));
        let from = text[..before].rfind('\n').map_or(0, |at| at + 1);
        text[from..].grapheme_indices(true).map(move |(at, _)| from + at).chain([text.len()])
    }

    fn next_stop(&self, forward: bool, by_word: bool) -> usize {
        let (text, caret) = (self.text(), self.now.caret);
        let mut words = text.unicode_word_indices().map(|(at, word)| at..at + word.len());
        let found = match (forward, by_word) {
            (true, true) => words.find(|word| word.end > caret).map(|word| word.end),
            (false, true) => words.rfind(|word| word.start < caret).map(|word| word.start),
            (true, false) => self.stops(caret).find(|stop| *stop > caret),
            (false, false) => self.stops(caret).take_while(|stop| *stop < caret).last(),
        };
        found.unwrap_or(if forward { text.len() } else { 0 })
    }

    /// Erases the selection instead, if there is one.
    fn erase_to(&mut self, stop: usize) {
        let (selection, caret) = (self.selection(), self.now.caret);
        let range = if selection.is_empty() { stop.min(caret)..stop.max(caret) } else { selection };
        self.replace(range, "", Change::Erasing);
    }

    fn replace(&mut self, range: Range<usize>, with: &str, change: Change) {
        let (limit, kept) = (self.limit(), self.now.text.len() - range.len());
        let with = with.chars().take(limit);
        let mut with = if self.has_lines { with.collect() } else { on_one_line(with) };
        with.truncate(with.floor_char_boundary(limit.saturating_sub(kept)));
        self.column = None;
        self.page.show_caret();
        if range.is_empty() && with.is_empty() {
            return;
        }
        if self.run.replace(change) != Some(change) || change == Change::Other {
            self.undo.push(self.now.clone());
            self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
        }
        self.redo.clear();
        let caret = range.start + with.len();
        self.now.text.replace_range(range, &with);
        (self.now.anchor, self.now.caret) = (caret, caret);
    }

    fn travel(&mut self, forward: bool) {
        let (from, to) = match forward {
            true => (&mut self.redo, &mut self.undo),
            false => (&mut self.undo, &mut self.redo),
        };
        if let Some(state) = from.pop() {
            to.push(std::mem::replace(&mut self.now, state));
        }
        self.run = None;
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// Each step is a chord, or text to type in quotes. `|` marks the caret in the result.
    fn after(steps: &[&str]) -> String {
        let mut editor = Editor::default();
        steps.iter().for_each(|step| apply(&mut editor, step));
        let (before, after) = editor.text().split_at(editor.caret());
        format!("{before}|{after}")
    }

    fn apply(editor: &mut Editor, step: &str) {
        match step.strip_prefix('"') {
            Some(text) => editor.type_text(text.trim_end_matches('"')),
            None => assert!(editor.press(step.parse().unwrap()), "{step}"),
        }
    }

    #[test]
    fn the_caret_moves_by_what_looks_like_one_character() {
        assert_eq!(after(&["\"a👨‍👩‍👧e\u{301}\"", "Left", "Back"]), "a|e\u{301}");
    }

    #[test]
    fn ctrl_moves_and_erases_by_word() {
        assert_eq!(after(&["\"one two  \"", "Ctrl-Back"]), "one |");
        assert_eq!(after(&["\"one two\"", "Home", "Ctrl-Right", "Ctrl-Delete"]), "one|");
    }

    #[test]
    fn typing_replaces_the_selection() {
        assert_eq!(after(&["\"one two\"", "Ctrl-Shift-Left", "\"2\""]), "one 2|");
        assert_eq!(after(&["\"one\"", "Ctrl-A", "Left", "\"n\""]), "n|one");
    }

    #[test]
    fn left_goes_forward_in_text_that_runs_from_the_right() {
        assert_eq!(after(&["\"אב\"", "Home", "Left"]), "א|ב");
    }

    #[test]
    fn a_run_of_typing_is_undone_as_one() {
        let typed_then_erased = ["\"a\"", "\"b\"", "Back", "Back"];
        assert_eq!(after(&[&typed_then_erased[..], &["Ctrl-Z"]].concat()), "ab|");
        assert_eq!(after(&["\"a\"", "\"b\"", "Ctrl-Z"]), "|");
        assert_eq!(after(&["\"a\"", "Ctrl-Z", "Ctrl-Shift-Z"]), "a|");
    }

    #[test]
    fn pasted_lines_become_one() {
        let mut editor = Editor::default();
        editor.paste("one\r\ntwo\tthree\n");
        assert_eq!(editor.text(), "one two three");
    }

    #[test]
    fn text_stops_at_the_limit_between_characters() {
        let mut editor = Editor::default();
        editor.type_text(&"é".repeat(MAX_BYTES / 2 - 1));
        editor.type_text("aé");
        assert_eq!(editor.text().len(), MAX_BYTES - 1);
    }

    const STEPS: &[&str] = &[
        "\"a\"",
        "\"two words\"",
        "\"\u{301}\"",
        "\"👍🏽\"",
        "\"אב\"",
        "Left",
        "Right",
        "Shift-Left",
        "Ctrl-Shift-Right",
        "Ctrl-Left",
        "Home",
        "Shift-End",
        "Back",
        "Delete",
        "Ctrl-Back",
        "Ctrl-A",
        "Ctrl-U",
        "Ctrl-Z",
        "Ctrl-Y",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_edits_undo_to_the_empty_field(
            steps in prop::collection::vec(prop::sample::select(STEPS), 0..40),
        ) {
            let mut editor = Editor::default();
            for step in &steps {
                apply(&mut editor, step);
                prop_assert!(editor.text().get(editor.selection()).is_some());
            }
            steps.iter().for_each(|_| apply(&mut editor, "Ctrl-Z"));
            prop_assert_eq!(editor.text(), "");
        }
    }
}
