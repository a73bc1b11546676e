use super::KeyCode;

/// What the keys mean under one keyboard layout. The default is the US one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Sorted, so that a character's easiest key comes first.
    characters: Vec<(char, Level, KeyCode)>,
    /// The same, sorted by key.
    keys: Vec<(KeyCode, Level, char)>,
    /// Each with the mark that it adds to the next letter, or `'\0'` for one that we do not know.
    pub dead_keys: Vec<(KeyCode, Level, char)>,
    /// Keys that the desktop has made into another modifier, each with the modifier's usual place.
    pub moved_modifiers: Vec<(KeyCode, KeyCode)>,
    /// The right Alt key chooses a third character, and is no Alt.
    pub has_alt_gr: bool,
    /// Where the key is that switches a Japanese input method.
    pub kanji_key: Option<KeyCode>,
}

/// What is held to choose one of a key's characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Plain,
    Shift,
    AltGr,
    ShiftAltGr,
}

impl Default for Layout {
    fn default() -> Self {
        Self::typing(KeyCode::us_typing_keys().flat_map(|(code, plain, shifted)| {
            [(plain, Level::Plain, code), (shifted, Level::Shift, code)]
        }))
    }
}

impl Layout {
    /// Dead keys are to be left out, since they type nothing by themselves.
    pub fn typing(characters: impl IntoIterator<Item = (char, Level, KeyCode)>) -> Self {
        let blanks = [(' ', KeyCode::SPACE), ('\t', KeyCode::TAB), ('\n', KeyCode::ENTER)];
        let blanks = blanks.map(|(blank, code)| (blank, Level::Plain, code));
        let mut characters: Vec<_> = characters.into_iter().chain(blanks).collect();
        characters.sort_unstable();
        let mut keys: Vec<_> =
            characters.iter().map(|&(it, level, code)| (code, level, it)).collect();
        keys.sort_unstable();
        Self {
            characters,
            keys,
            dead_keys: Vec::new(),
            moved_modifiers: Vec::new(),
            has_alt_gr: false,
            kanji_key: None,
        }
    }

    pub fn key_for(&self, character: char) -> Option<(KeyCode, Level)> {
        let at = self.characters.partition_point(|(other, ..)| *other < character);
        let (found, level, code) = self.characters.get(at)?;
        (*found == character).then_some((*code, *level))
    }

    pub fn character_at(&self, code: KeyCode, level: Level) -> Option<char> {
        // A space is the same under Shift.
        let level =
            if code == KeyCode::SPACE && level == Level::Shift { Level::Plain } else { level };
        let at = self.keys.binary_search_by_key(&(code, level), |it| (it.0, it.1)).ok()?;
        Some(self.keys[at].2)
    }

    pub fn mark_at(&self, code: KeyCode, level: Level) -> Option<char> {
        self.dead_keys.iter().find(|it| (it.0, it.1) == (code, level)).map(|it| it.2)
    }

    pub fn types_with(&self, code: KeyCode) -> bool {
        self.characters.iter().any(|(.., other)| *other == code)
    }
}
