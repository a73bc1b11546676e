//! Global keys through a helper.

use deskhand_desktop::{
    Chord, Claim, Claimed, Clash, Error, Event, Key, KeyCode, Modifiers, Result,
};
use deskhand_xkb::{OFFSET, keysym_name};

use super::{
    Helper, Shell,
    wire::{Order, Screens},
};

#[derive(Default)]
pub struct Keys {
    bound: Vec<Chord>,
    /// Each with whether it was taken from the desktop; `None` if we do not have it.
    claimed: Vec<(Chord, Option<bool>)>,
    /// Keys go to us since a hotkey, whether or not it opens the palette.
    is_catching: bool,
    /// As they were at that hotkey.
    pub(super) screens: Option<Screens>,
}

/// Each with its name in GTK, and its bit in Clutter.
const MODIFIERS: [(Modifiers, &str, u32); 4] = [
    (Modifiers::CTRL, "<Control>", 4),
    (Modifiers::ALT, "<Alt>", 8),
    (Modifiers::SHIFT, "<Shift>", 1),
    (Modifiers::SUPER, "<Super>", 64),
];

fn xkb_code(key: Key) -> Option<u32> {
    Some(u32::from(KeyCode::of(key)?.0) + OFFSET)
}

/// As GTK writes it. A claimed character goes by its place.
fn accelerator(chord: Chord, is_claimed: bool) -> Option<String> {
    let held = String::from_iter(
        MODIFIERS.iter().filter(|it| chord.modifiers.contains(it.0)).map(|it| it.1),
    );
    match chord.key {
        Key::Char(_) if is_claimed => Some(format!("{held}{:#04x}", xkb_code(chord.key)?)),
        key => Some(held + keysym_name(key)?),
    }
}

impl Helper {
    fn grab(&mut self, chord: Chord, is_claimed: bool) -> Result<Option<bool>> {
        let Some(accelerator) = accelerator(chord, is_claimed) else { return Ok(None) };
        let mask =
            MODIFIERS.iter().filter(|it| chord.modifiers.contains(it.0)).map(|it| it.2).sum();
        let claim = xkb_code(chord.key).filter(|_| is_claimed).zip(Some(mask));
        self.ask(&[Order::Grab { key: chord.to_string(), accelerator, claim }])
    }

    /// It waits, since the program may be about to end.
    fn ungrab(&mut self, chord: Chord) {
        let _went_with_the_helper = self.have_done(&[Order::Ungrab { key: chord.to_string() }]);
    }

    pub fn bind(&mut self, chord: Chord) -> Result<()> {
        if !self.keys.bound.contains(&chord) {
            // The user's own choice comes before a mode's.
            if self.keys.claimed.iter().any(|it| it.0 == chord && it.1.is_some()) {
                self.keys.claimed.retain(|it| it.0 != chord);
                self.ungrab(chord);
            }
            self.grab(chord, false)?.ok_or(Error::ChordTaken(chord))?;
            self.keys.bound.push(chord);
        }
        Ok(())
    }

    pub fn unbind(&mut self, chord: Chord) {
        if self.keys.bound.extract_if(.., |it| *it == chord).count() > 0 {
            self.ungrab(chord);
        }
    }

    pub fn claim(&mut self, claim: &Claim) -> Vec<Clash> {
        let unwanted = Vec::from_iter(
            self.keys.claimed.extract_if(.., |it| it.1.is_none() || !claim.chords.contains(&it.0)),
        );
        unwanted.into_iter().filter(|it| it.1.is_some()).for_each(|it| self.ungrab(it.0));
        for &chord in &claim.chords {
            if self.keys.claimed.iter().all(|it| it.0 != chord) {
                let is_bound = self.keys.bound.contains(&chord);
                let outcome = if is_bound { None } else { self.grab(chord, true).ok().flatten() };
                self.keys.claimed.push((chord, outcome));
            }
        }
        let clashes = self.keys.claimed.iter().filter(|it| it.1 != Some(false));
        clashes.map(|&(chord, outcome)| Clash { chord, is_won: outcome.is_some() }).collect()
    }

    /// Hotkeys are bound again by their owner.
    pub(super) fn grab_again(&mut self) {
        let chords = std::mem::take(&mut self.keys).claimed.into_iter().map(|it| it.0).collect();
        self.claim(&Claim { chords, swipes: false });
    }

    pub(super) fn pressed(&mut self, key: &str, screens: Option<Screens>) -> Option<Event> {
        let chord = key.parse().ok()?;
        let is_bound = self.keys.bound.contains(&chord);
        self.keys.is_catching |= is_bound && self.shell == Shell::Gnome;
        self.keys.screens = screens;
        Some(if is_bound { Event::Hotkey(chord) } else { Event::Claimed(Claimed::Chord(chord)) })
    }

    /// For once a hotkey has had its effect. It waits, so that keys which we send next reach the app.
    pub fn stop_catching(&mut self) {
        self.keys.screens = None;
        if std::mem::take(&mut self.keys.is_catching) && self.stage.palette().is_none() {
            let _went_with_the_helper = self.have_done(&[Order::Uncatch]);
        }
    }
}
