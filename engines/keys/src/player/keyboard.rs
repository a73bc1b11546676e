//! The keyboard that programs see: what is down on it, and why.

use std::rc::Rc;

use deskhand_desktop::{Button, KeyCode, Motion, Output};

use super::Sink;
use crate::{Held, KeyName, Places};

const BUTTONS: [Button; 3] = [Button::Primary, Button::Secondary, Button::Middle];

pub struct Keyboard {
    pub places: Rc<Places>,
    pub mask_key: KeyName,
    /// All but the modifiers.
    keys: Box<[KeyState; KeyCode::COUNT as usize]>,
    buttons: [bool; BUTTONS.len()],
    down: Held,
    /// The key by which each modifier went down, since the layout may change under it.
    pressed_as: [KeyCode; 8],
    fingers: Held,
    /// Held by a step, until another step releases them.
    pinned: Held,
    /// The modifier that went down last, if nothing has since, and whether it has had a use.
    lone: Option<(Held, bool)>,
}

#[derive(Clone, Copy, Default)]
struct KeyState {
    is_down: bool,
    is_pinned: bool,
    /// Two keys can be replaced by one, and two keyboards have the same keys.
    fingers: u8,
}

impl Keyboard {
    pub fn new(places: Rc<Places>, mask_key: KeyName) -> Self {
        Self {
            places,
            mask_key,
            keys: Box::new([KeyState::default(); KeyCode::COUNT as usize]),
            buttons: Default::default(),
            down: Held::NONE,
            pressed_as: Default::default(),
            fingers: Held::NONE,
            pinned: Held::NONE,
            lone: None,
        }
    }

    /// `None` for a phantom key.
    fn key(&mut self, code: KeyCode) -> Option<&mut KeyState> {
        self.keys.get_mut(usize::from(code.0))
    }

    pub fn down(&self) -> Held {
        self.down
    }

    pub fn is_down(&self, code: KeyCode) -> bool {
        self.keys.get(usize::from(code.0)).is_some_and(|key| key.is_down)
    }

    pub fn is_pinned(&self, code: KeyCode) -> bool {
        self.pinned.overlaps(self.places.modifier_at(code))
            || self.keys.get(usize::from(code.0)).is_some_and(|key| key.is_pinned)
    }

    /// The one change of modifiers after which a tap may look like what it is.
    pub fn follow_fingers(&mut self, fingers: Held, sink: &mut impl Sink) {
        self.fingers = fingers;
        self.change_modifiers(fingers | self.pinned, false, sink);
    }

    pub fn note_use(&mut self) {
        self.lone.iter_mut().for_each(|(_, was_used)| *was_used = true);
    }

    pub fn restore(&mut self, sink: &mut impl Sink) {
        self.hold_exactly(self.fingers | self.pinned, sink);
    }

    pub fn hold_exactly(&mut self, wanted: Held, sink: &mut impl Sink) {
        self.change_modifiers(wanted, true, sink);
    }

    fn change_modifiers(&mut self, wanted: Held, is_our_doing: bool, sink: &mut impl Sink) {
        for one in (wanted - self.down).each() {
            let code = self.places.code(KeyName::Modifier(one));
            self.lift(code, sink);
            sink.send(Output::Key(code, Motion::Press));
            (self.pressed_as[one.position()], self.lone) = (code, Some((one, is_our_doing)));
            self.down = self.down | one;
        }
        for one in (self.down - wanted).each() {
            let lone = self.lone.take_if(|(lone, _)| *lone == one);
            if lone.is_some_and(|(_, was_used)| was_used || is_our_doing)
                && one.overlaps(Held::OPEN_MENUS)
            {
                self.mask(sink);
            }
            sink.send(Output::Key(self.pressed_as[one.position()], Motion::Release));
            self.down = self.down - one;
        }
    }

    fn mask(&mut self, sink: &mut impl Sink) {
        let code = self.places.code(self.mask_key);
        // One that is down already shows that the tap is not alone.
        if self.key(code).is_some_and(|key| !key.is_down) && !self.is_modifier_key_down(code) {
            sink.send(Output::Key(code, Motion::Press));
            sink.send(Output::Key(code, Motion::Release));
        }
    }

    fn is_modifier_key_down(&self, code: KeyCode) -> bool {
        self.down.each().any(|one| self.pressed_as[one.position()] == code)
    }

    /// A key that is down already goes up first, or the press would not count.
    fn strike(&mut self, code: KeyCode, sink: &mut impl Sink) {
        self.lift(code, sink);
        if !self.is_modifier_key_down(code)
            && let Some(key) = self.key(code)
        {
            key.is_down = true;
            self.lone = None;
            sink.send(Output::Key(code, Motion::Press));
        }
    }

    fn lift(&mut self, code: KeyCode, sink: &mut impl Sink) {
        if let Some(key) = self.key(code).filter(|key| key.is_down) {
            (key.is_down, key.is_pinned) = (false, false);
            sink.send(Output::Key(code, Motion::Release));
        }
    }

    pub fn pass(&mut self, code: KeyCode, motion: Motion, sink: &mut impl Sink) {
        let Some(key) = self.key(code) else { return self.note_use() };
        match motion {
            Motion::Press => {
                key.fingers = key.fingers.saturating_add(1);
                self.strike(code, sink);
            }
            Motion::Repeat if key.is_down => sink.send(Output::Key(code, motion)),
            Motion::Repeat => {}
            Motion::Release => {
                key.fingers = key.fingers.saturating_sub(1);
                if key.fingers == 0 && !key.is_pinned {
                    self.lift(code, sink);
                }
            }
        }
    }

    pub fn tap(&mut self, modifiers: Held, code: KeyCode, sink: &mut impl Sink) {
        let own = self.places.modifier_at(code);
        let others = (modifiers - own) | self.pinned;
        if own.is_empty() {
            return self.type_key(others, code, sink);
        }
        // Here a lone tap is what was asked for.
        self.hold_exactly(others, sink);
        self.change_modifiers(others | own, false, sink);
        self.change_modifiers(others, false, sink);
    }

    pub fn type_key(&mut self, modifiers: Held, code: KeyCode, sink: &mut impl Sink) {
        self.hold_exactly(modifiers, sink);
        self.strike(code, sink);
        self.lift(code, sink);
    }

    pub fn press(&mut self, modifiers: Held, code: KeyCode, sink: &mut impl Sink) {
        let own = self.places.modifier_at(code);
        self.hold_exactly(modifiers | self.pinned | (self.down & own), sink);
        if !own.is_empty() {
            self.pinned = self.pinned | own;
            return self.change_modifiers(self.down | own, false, sink);
        }
        match self.is_pinned(code) {
            true => sink.send(Output::Key(code, Motion::Repeat)),
            false => self.strike(code, sink),
        }
        self.key(code).into_iter().for_each(|key| key.is_pinned = key.is_down);
    }

    pub fn release(&mut self, code: KeyCode, sink: &mut impl Sink) {
        let own = self.places.modifier_at(code);
        self.pinned = self.pinned - own;
        self.change_modifiers(self.down - own, false, sink);
        self.lift(code, sink);
    }

    pub fn button(&mut self, button: Button, down: bool, sink: &mut impl Sink) {
        if std::mem::replace(&mut self.buttons[button as usize], down) != down {
            self.unmodified(Output::Button { button, down }, sink);
        }
    }

    pub fn unmodified(&mut self, output: Output, sink: &mut impl Sink) {
        self.hold_exactly(self.pinned, sink);
        sink.send(output);
    }

    pub fn release_all(&mut self, sink: &mut impl Sink) {
        for code in (0..KeyCode::COUNT).map(KeyCode) {
            self.lift(code, sink);
        }
        self.keys.fill(KeyState::default());
        (self.fingers, self.pinned) = (Held::NONE, Held::NONE);
        self.restore(sink);
        BUTTONS.into_iter().for_each(|button| self.button(button, false, sink));
    }
}
