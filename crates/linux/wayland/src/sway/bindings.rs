//! Global keys, as bindings that sway tells us of.
//!
//! The palette gets the keyboard a few milliseconds after its key. So that nothing typed meanwhile
//! reaches the window behind, each binding also puts sway into a mode that catches the typing keys
//! and reports them. Esc always leaves that mode.

use std::{collections::HashSet, path::Path};

use deskhand_desktop::{Chord, Error, Key, Modifiers, Result};
use deskhand_xkb::keysym_name;

use super::{
    Sway, config,
    ipc::{Ipc, Kind},
};

pub const MODE: &str = "deskhand";
const ESCAPE: u32 = 9;
const LEAVE_MODE: &str = "mode default";

#[derive(Default)]
pub struct Bindings {
    pub bound: HashSet<Chord>,
    has_mode: bool,
}

#[derive(serde::Deserialize)]
struct ActiveMode {
    name: String,
}

pub enum Pressed {
    Hotkey(Chord),
    Caught(u32, Modifiers),
}

impl Pressed {
    /// From the command of a binding that sway has run.
    pub fn of(command: &str) -> Option<Self> {
        let words: Vec<_> = command.split(';').next()?.split(' ').collect();
        match words[..] {
            ["nop", "deskhand", chord] => Some(Self::Hotkey(chord.parse().ok()?)),
            ["nop", "deskhand", keycode, modifiers] => Some(Self::Caught(
                keycode.parse().ok()?,
                Modifiers::from_bits(modifiers.parse().ok()?)?,
            )),
            _ => None,
        }
    }
}

pub fn prefix(modifiers: Modifiers) -> String {
    let names = config::MODIFIER_NAMES.iter().filter(|(it, _)| modifiers.contains(*it));
    names.map(|(_, names)| format!("{}+", names[0])).collect()
}

/// The flags and keys of each binding that a chord needs.
fn combinations(chord: Chord) -> Vec<String> {
    let keys = keysym_name(chord.key).map(|name| prefix(chord.modifiers) + name);
    // By its place too, so that it works under a layout that lacks the letter.
    let by_place = keys.clone().filter(|_| matches!(chord.key, Key::Char(_)));
    let plain = keys.map(|keys| format!("--no-repeat {keys}"));
    plain.into_iter().chain(by_place.map(|keys| format!("--no-repeat --to-code {keys}"))).collect()
}

/// To be run within the mode.
fn catchers() -> String {
    const MODIFIER_KEYS: [u32; 4] = [37, 50, 62, 64];
    const ARROWS_AND_EXTRA_KEYS: [u32; 7] = [94, 97, 104, 111, 113, 114, 116];
    let keycodes = (10..=65).filter(|it| !MODIFIER_KEYS.contains(it)).chain(ARROWS_AND_EXTRA_KEYS);
    let catchers = keycodes.flat_map(|keycode| {
        [Modifiers::empty(), Modifiers::SHIFT, Modifiers::CTRL].map(|held| {
            let (prefix, bits) = (prefix(held), held.bits());
            format!("bindcode --no-warn {prefix}{keycode} nop deskhand {keycode} {bits};")
        })
    });
    let escape = format!("bindcode --no-warn {ESCAPE} \"nop deskhand {ESCAPE} 0; {LEAVE_MODE}\";");
    catchers.chain([escape]).collect()
}

fn unbinding(chord: Chord) -> String {
    let both = |keys| format!("mode default unbindsym {keys}; mode {MODE} unbindsym {keys};");
    combinations(chord).into_iter().map(both).collect()
}

/// For the watchdog: leaves our mode, and runs `unbinding`.
pub fn free_sway(socket: &Path, unbinding: &str) {
    let Ok(mut sway) = Ipc::connect(socket) else { return };
    let is_catching =
        sway.ask(Kind::GET_BINDING_STATE, "").is_ok_and(|it: ActiveMode| it.name == MODE);
    let leave = if is_catching { LEAVE_MODE } else { "nop" };
    let _not_bound = sway.run(&format!("{leave}; {unbinding}"));
}

impl Sway {
    pub fn bound(&self) -> &HashSet<Chord> {
        &self.bindings.bound
    }

    pub fn unbinding_all(&self) -> String {
        self.bound().iter().copied().map(unbinding).chain([self.claims.undoing_all()]).collect()
    }

    pub fn bind(&mut self, chord: Chord) -> Result<()> {
        // sway would replace the user's own binding without a word.
        match config::read(&mut self.requests)?.on(chord, None) {
            Some(theirs) if theirs.statement.ends_with("deskhand") => return Ok(()),
            Some(_) => return Err(Error::ChordTaken(chord)),
            None => {}
        }
        self.bindings.bound.insert(chord);
        self.add_binding(chord).inspect_err(|_| self.unbind(chord))
    }

    pub fn unbind(&mut self, chord: Chord) {
        if self.bindings.bound.remove(&chord) {
            let _not_bound = self.requests.run(&unbinding(chord));
        }
    }

    /// A reload drops every binding that the config does not make.
    pub(super) fn bind_again(&mut self) {
        self.bindings.has_mode = false;
        for chord in std::mem::take(&mut self.bindings.bound) {
            if let Err(error) = self.bind(chord) {
                tracing::warn!("since sway's reload, {error}");
            }
        }
    }

    pub fn stop_catching(&mut self) {
        if let Err(error) = self.requests.run(LEAVE_MODE) {
            tracing::warn!("{error}");
        }
    }

    /// A binding goes into the mode that is active. Naming its mode instead would keep the quotes
    /// that two commands in one binding need.
    fn add_binding(&mut self, chord: Chord) -> Result<()> {
        let mut commands = String::new();
        if !std::mem::replace(&mut self.bindings.has_mode, true) {
            commands =
                format!("mode {MODE} bindcode --no-warn {ESCAPE} nop; mode {MODE}; {}", catchers());
        }
        commands += &format!("{LEAVE_MODE};");
        for keys in combinations(chord) {
            let (bind, report) =
                (format!("bindsym --no-warn {keys}"), format!("nop deskhand {chord}"));
            commands += &format!("{bind} \"{report}; mode {MODE}\"; mode {MODE} {bind} {report};");
        }
        let ActiveMode { name } = self.requests.ask(Kind::GET_BINDING_STATE, "")?;
        let outcome = self.requests.run(&commands);
        // sway stops at a command that it cannot parse, which may be within our mode.
        outcome.and(self.requests.run(&format!("mode \"{name}\"")))
    }
}
