//! Which key runs which command: the preset's, and then the user's.

use deskhand_core::{
    command::Args,
    config::{Flaw, Review, Settings},
};
use deskhand_desktop::{BadChord, Chord, Direction, Key, KeyCode, Modifiers};

use crate::{
    actions::{self, arrow_of, letter_of},
    settings::{Preset, SpatialSettings},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub chord: Chord,
    pub id: String,
    pub args: Args,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keymap(pub Vec<Binding>);

impl Binding {
    pub fn new(chord: Chord, command: &str) -> Self {
        let (id, args) = Self::parse(command);
        Self { chord, id, args }
    }

    /// `command` is an id and its arguments: `layout.set id=grid`. An id may have spaces in it.
    pub fn parse(command: &str) -> (String, Args) {
        let words = command.split_whitespace();
        let id = words.clone().filter(|word| !word.contains('=')).collect::<Vec<_>>().join(" ");
        let args = words
            .filter_map(|word| word.split_once('='))
            .fold(Args::default(), |args, (name, it)| args.with(name, it));
        (id, args)
    }
}

pub fn parse_chord(text: &str) -> Result<Chord, BadChord> {
    let chord: Chord = text.parse()?;
    let (cause, advice) = match chord.key {
        key if KeyCode::of(key).is_none() => {
            ("has no place of its own on a US keyboard", "write Shift and the key that it is on")
        }
        Key::F(_) => return Ok(chord),
        _ if Modifiers::SHIFT.contains(chord.modifiers) => {
            ("could no longer be typed", "add `Ctrl`, `Alt` or `Super`")
        }
        _ => return Ok(chord),
    };
    Err(BadChord { cause: format!("`{chord}` {cause}"), advice: advice.into() })
}

impl Keymap {
    pub fn of_preset(preset: Preset) -> Self {
        let mut bindings = Vec::new();
        for action in
            actions::all().into_iter().filter(|it| preset == Preset::Super || !it.needs_super)
        {
            let Some((held, key)) = action.key else { continue };
            // Ctrl is part of the other prefix, so Super stands in for it.
            let extra = if preset == Preset::CtrlAlt && held == Modifiers::CTRL {
                Modifiers::SUPER
            } else {
                held
            };
            let way = Direction::ALL.into_iter().find(|way| letter_of(*way) == key);
            let arrow = way
                .filter(|_| preset == Preset::CtrlAlt && Modifiers::SHIFT.contains(held))
                .map(arrow_of);
            let chords =
                [key].into_iter().chain(arrow).map(|key| Chord::new(preset.prefix() | extra, key));
            bindings.extend(chords.map(|chord| Binding::new(chord, &action.id)));
        }
        Self(bindings)
    }

    pub fn of(settings: &SpatialSettings) -> Self {
        let Self(mut bindings) = Self::of_preset(settings.keybinding_preset);
        for (chord, command) in
            settings.keys.iter().filter_map(|(key, it)| Some((parse_chord(key).ok()?, it)))
        {
            bindings.retain(|binding| binding.chord != chord);
            bindings.extend(
                Some(Binding::new(chord, command)).filter(|binding| !binding.id.is_empty()),
            );
        }
        Self(bindings)
    }

    pub fn review(settings: &SpatialSettings, config: &Review) -> Vec<Flaw> {
        let flaws = settings.keys.iter().filter_map(|(key, command)| {
            let path = [SpatialSettings::TABLE, "keys", key];
            match parse_chord(key).map(|chord| Binding::new(chord, command).id) {
                Err(BadChord { cause, advice }) => Some(Flaw::at(&path, cause, advice)),
                Ok(id) if id.is_empty() => None,
                Ok(id) => config.unknown_command(&id, &path),
            }
        });
        flaws.collect()
    }

    pub fn chords(&self) -> Vec<Chord> {
        self.0.iter().map(|binding| binding.chord).collect()
    }

    pub fn on(&self, chord: Chord) -> Option<&Binding> {
        self.0.iter().find(|binding| binding.chord == chord)
    }

    pub fn chord_of(&self, id: &str) -> Option<Chord> {
        self.0
            .iter()
            .find(|binding| binding.id == id && binding.args.0.is_empty())
            .map(|it| it.chord)
    }
}
