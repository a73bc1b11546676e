//! Keys and swipes that a mode takes, even from the user's config.
//!
//! sway tries a binding by keycode before one by name, so ours only lie over most of the user's.
//! One that is by keycode itself is replaced, and made again afterwards.

use deskhand_desktop::{Chord, Claim, Claimed, Clash, Direction, Key, KeyCode, Result};
use deskhand_xkb::OFFSET;

use super::{Sway, bindings::prefix, config};

const MARK: &str = "nop deskhand-claim ";
const FINGERS: [u8; 2] = [3, 4];

#[derive(Default)]
pub struct Claims {
    pub wanted: Claim,
    made: Vec<Made>,
    has_swipes: bool,
}

struct Made {
    chord: Chord,
    /// The commands that take it back; empty if the user's binding was left alone.
    undo: String,
    is_contested: bool,
}

/// From the command of a binding that sway has run.
pub fn claimed_by(command: &str) -> Option<Claimed> {
    match command.strip_prefix(MARK)?.split(' ').collect::<Vec<_>>()[..] {
        [chord] => chord.parse().ok().map(Claimed::Chord),
        [fingers, way] => {
            let direction = Direction::ALL.into_iter().find(|it| it.name() == way)?;
            Some(Claimed::Swipe { fingers: fingers.parse().ok()?, direction })
        }
        _ => None,
    }
}

fn keycode(key: Key) -> Option<u32> {
    KeyCode::of(key).map(|place| u32::from(place.0) + OFFSET)
}

fn swipes(each: impl Fn(String, String) -> String) -> String {
    let all = FINGERS.iter().flat_map(|fingers| Direction::ALL.map(|it| (fingers, it.name())));
    all.map(|(fingers, way)| {
        each(format!("swipe:{fingers}:{way}"), format!("{MARK}{fingers} {way}"))
    })
    .collect()
}

impl Claims {
    /// A sway that has no gestures stops at the first, so they come last.
    pub fn undoing_all(&self) -> String {
        let keys: String = self.made.iter().map(|made| made.undo.as_str()).collect();
        if self.has_swipes {
            keys + &swipes(|swipe, _| format!("mode default unbindgesture {swipe};"))
        } else {
            keys
        }
    }
}

impl Sway {
    pub fn claims(&self) -> &Claims {
        &self.claims
    }

    pub fn claim(&mut self, claim: &Claim) -> Result<Vec<Clash>> {
        let Claims { wanted, made, has_swipes } = &mut self.claims;
        *wanted = claim.clone();
        let mut commands: String =
            made.extract_if(.., |it| !claim.chords.contains(&it.chord)).map(|it| it.undo).collect();
        let new: Vec<_> =
            claim.chords.iter().filter(|it| made.iter().all(|made| made.chord != **it)).collect();
        let users = if new.is_empty() {
            config::UserBindings::default()
        } else {
            config::read(&mut self.requests)?
        };
        for (&chord, code) in new.into_iter().filter_map(|chord| Some((chord, keycode(chord.key)?)))
        {
            let (keys, theirs) =
                (format!("{}{code}", prefix(chord.modifiers)), users.on(chord, Some(code)));
            let replaced = theirs.filter(|it| it.is_by_keycode).map(|it| it.statement.as_str());
            let mut undo = String::new();
            // Sent back to sway, a list of commands would be run rather than bound.
            if !replaced.is_some_and(|statement| statement.contains([';', ','])) {
                commands +=
                    &format!("mode default bindcode --no-warn --no-repeat {keys} {MARK}{chord};");
                undo = format!("mode default unbindcode {keys};");
                undo.extend(replaced.map(|statement| format!("mode default {statement};")));
            }
            made.push(Made { chord, undo, is_contested: theirs.is_some() });
        }
        let outcome = if commands.is_empty() { Ok(()) } else { self.requests.run(&commands) };
        // The user's own gestures could not be given back.
        if claim.swipes && !*has_swipes && !config::read(&mut self.requests)?.has_gestures {
            let binding = swipes(|swipe, command| {
                format!("mode default bindgesture --no-warn {swipe} {command};")
            });
            *has_swipes = self.requests.run(&binding).is_ok();
        } else if !claim.swipes && std::mem::take(has_swipes) {
            self.requests.run(&Claims { has_swipes: true, ..Claims::default() }.undoing_all())?;
        }
        let contested = made.iter().filter(|made| made.is_contested);
        outcome.map(|()| {
            contested.map(|it| Clash { chord: it.chord, is_won: !it.undo.is_empty() }).collect()
        })
    }

    /// A reload drops every binding that the config does not make.
    pub(super) fn claim_again(&mut self) {
        let wanted = std::mem::take(&mut self.claims).wanted;
        if let Err(error) = self.claim(&wanted) {
            tracing::warn!("since sway's reload, {error}");
        }
    }
}
