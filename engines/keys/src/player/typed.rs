//! What the app has been typed lately, kept only to find keywords in.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use deskhand_desktop::{KeyCode, Layout, Level};

use crate::{Found, Held, Keywords, Time};

const FORGOTTEN_AFTER: Duration = Duration::from_secs(15);

/// What a dead key types before a space, by the mark that it adds to a letter.
const ALONE: [(char, char); 5] =
    [('\u{300}', '`'), ('\u{301}', '\''), ('\u{302}', '^'), ('\u{303}', '~'), ('\u{308}', '"')];

pub struct Typed {
    /// Nothing is kept without them.
    pub keywords: Option<Arc<Keywords>>,
    characters: VecDeque<char>,
    /// Of the dead key that was pressed last.
    mark: Option<char>,
    last_key: Time,
}

impl Typed {
    pub fn new() -> Self {
        let characters = VecDeque::with_capacity(Keywords::LONGEST);
        Self { keywords: None, characters, mark: None, last_key: Time::ZERO }
    }

    pub fn forget(&mut self) {
        self.characters.clear();
        self.mark = None;
    }

    /// A key that the app gets while `held` are down.
    pub fn press(
        &mut self,
        now: Time,
        code: KeyCode,
        held: Held,
        layout: &Layout,
    ) -> Option<Found> {
        self.keywords.as_ref()?;
        if now.saturating_sub(std::mem::replace(&mut self.last_key, now)) > FORGOTTEN_AFTER {
            self.forget();
        }
        let (level, mark) = (level(held, layout), self.mark.take());
        let character = level.and_then(|level| layout.character_at(code, level));
        let typed = match (character.filter(|it| !it.is_control()), mark) {
            (Some(' '), Some(mark)) => ALONE.iter().find(|it| it.0 == mark).map(|it| it.1),
            (Some(letter), Some(mark)) => unicode_normalization::char::compose(letter, mark),
            (Some(character), None) => Some(character),
            (None, None) if level.is_some() && code == KeyCode::BACKSPACE => {
                return self.characters.pop_back().and(None);
            }
            (None, None) if code == KeyCode::CAPS_LOCK => return None,
            (None, _) => None,
        };
        let Some(typed) = typed else {
            self.mark = level.and_then(|it| layout.mark_at(code, it)).filter(|_| mark.is_none());
            if self.mark.is_none() {
                self.forget();
            }
            return None;
        };
        if self.characters.len() == Keywords::LONGEST {
            self.characters.pop_front();
        }
        self.characters.push_back(typed);
        let found = self.keywords.as_ref()?.ending(self.characters.iter().copied());
        found.inspect(|_| self.forget())
    }
}

/// `None` under a modifier that makes a chord.
fn level(held: Held, layout: &Layout) -> Option<Level> {
    let alt_gr = if layout.has_alt_gr { Held::RIGHT_ALT } else { Held::NONE };
    let shift = Held::LEFT_SHIFT.both_sides();
    (shift | alt_gr).contains(held).then(|| match (held.overlaps(shift), held.overlaps(alt_gr)) {
        (false, false) => Level::Plain,
        (true, false) => Level::Shift,
        (false, true) => Level::AltGr,
        (true, true) => Level::ShiftAltGr,
    })
}
