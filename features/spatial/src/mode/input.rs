//! Keys, swipes and the pointer.

use deskhand_core::{
    chords::plain,
    command::{Args, Caller},
    config::{LiveConfig, Settings},
};
use deskhand_desktop::{Chord, Claim, Claimed, Direction, Event, Key, Modifiers};
use deskhand_spatial_engine::{Command, RowCommand};
use serde_json::Value;

use super::Mode;
use crate::{SpatialSettings, pointer_focus, settings::with_records, shell::Intent};

/// They close the map and the cheat sheet, which do not take the keyboard.
const CLOSING_KEYS: [Chord; 2] = [plain(Key::Escape), plain(Key::Enter)];

impl Mode {
    /// On another of the desktop's workspaces its own keys work, so that the user can come back.
    pub(super) fn settle_claim(&self) {
        let mut claim = Claim { chords: self.keymap().chords(), swipes: self.settings().gestures };
        claim.chords.extend(CLOSING_KEYS.iter().filter(|_| self.shell.borrow().awaits_closing()));
        let is_away = self.world().model().screen().monitor.is_away;
        self.set_claim(if is_away { Claim::default() } else { claim });
    }

    pub(super) fn set_claim(&self, claim: Claim) {
        if self.claim.borrow().0 != claim {
            let clashes = self.host.desktop.display.keyboard.claim(&claim);
            self.claim.replace((claim, clashes));
        }
    }

    pub(super) fn hear(&self, event: &Event) {
        if self.world.get().is_none() {
            return;
        }
        match event {
            Event::Claimed(Claimed::Chord(chord)) => self.pressed(*chord),
            Event::Claimed(Claimed::Modifiers(held)) => {
                let is_prefix = *held == self.settings().keybinding_preset.prefix();
                let pause = self.shell.borrow_mut().follow_modifiers(*held, is_prefix);
                self.timers
                    .modifiers
                    .set(pause.map(|pause| self.after(pause, |mode| mode.is_dirty.set(true))));
            }
            Event::Claimed(Claimed::Swipe { fingers, direction }) => {
                swiped(*fingers, *direction)
                    .into_iter()
                    .for_each(|it| self.fulfil(Intent::Run(it)));
            }
            Event::PointerStirred => {
                self.timers
                    .pointer_rest
                    .set(Some(self.after(self.settings().pointer_rest(), Self::pointer_rested)));
            }
            Event::Surface(surface, event) if self.shell.borrow().owns(*surface) => {
                let intent = self
                    .with_sight(|sight| self.with_shell(|it| it.handle(*surface, event, sight)));
                intent.into_iter().for_each(|intent| self.fulfil(intent));
            }
            _ => {}
        }
    }

    fn pressed(&self, chord: Chord) {
        self.with_shell(|shell| shell.key_pressed());
        let Some(binding) = self.keymap().on(chord).cloned() else {
            return self.with_shell(|shell| (shell.shows_map, shell.shows_sheet) = (false, false));
        };
        let (host, me) = (self.host.clone(), self.me.clone());
        self.host.perform(async move {
            let hold = |held| me.upgrade().iter().for_each(|mode| mode.held.set(held));
            hold(chord.modifiers - Modifiers::SHIFT);
            let outcome = host.run(&binding.id, binding.args, Caller::Key).await;
            hold(Modifiers::empty());
            outcome
        });
    }

    fn pointer_rested(&self) {
        let point = self.host.desktop.display.arranging.pointer();
        let point =
            point.filter(|point| !self.has_keyboard() && !self.shell.borrow().covers(*point));
        let command = point.and_then(|point| pointer_focus::for_rest_at(&self.world(), point));
        command.into_iter().for_each(|command| self.fulfil(Intent::Run(command)));
    }

    fn fulfil(&self, intent: Intent) {
        let (host, Some(mode)) = (self.host.clone(), self.me.upgrade()) else { return };
        self.host.perform(async move {
            match intent {
                Intent::Run(command) => mode.run_in_place(command).await.map(drop),
                Intent::Call(id) => host.run(id, Args::default(), Caller::Palette).await.map(drop),
                Intent::EditLayout(name) => mode.edit_layout(&name),
                Intent::SaveLayout(id, record) => {
                    let identity = |layout: &Value| layout["id"].clone();
                    let put = move |layouts| with_records(layouts, [record], identity);
                    host.service::<LiveConfig>()
                        .edit(&[SpatialSettings::TABLE, "layout"], put)
                        .await?;
                    mode.with_shell(|shell| shell.close_editor());
                    mode.run_in_place(Command::Row(None, RowCommand::SetLayout(id))).await.map(drop)
                }
            }
        });
    }
}

/// Sideways the windows follow the fingers. Up and down, the swipe points.
fn swiped(fingers: u8, direction: Direction) -> Option<Command> {
    let step = direction.sign() as isize;
    match (fingers, direction.is_horizontal()) {
        (3, true) => Some(Command::StepTab(-step)),
        (3, false) => Some(Command::StepRow(step)),
        (4, true) => Some(Command::Resize(direction)),
        (4, false) => Some(Command::StepLayout(-step)),
        _ => None,
    }
}
