//! The keys typed into the palette, whether the compositor sends them or sway caught them first.

use std::{
    fs::File,
    os::unix::fs::FileExt,
    sync::Arc,
    time::{Duration, Instant},
};

use deskhand_desktop::{
    Chord, Claim, Clash, Error, Interest, Keyboard, Layout, Modifiers, Result, SurfaceEvent,
};
use deskhand_xkb::{Keymap, OFFSET};
use wayland_client::{
    WEnum,
    protocol::wl_keyboard::{self, KeyState, WlKeyboard},
};

use crate::{State, Wayland, catch::Catch, on_event, portal::Portal};

const MAX_KEYMAP_BYTES: u32 = 4 << 20;

/// The delay and the interval; `None` if keys do not repeat.
pub type RepeatTiming = Option<(Duration, Duration)>;

pub fn repeat_timing(rate: i32, delay: i32) -> RepeatTiming {
    let delay = Duration::from_millis(delay.max(0) as u64);
    (rate > 0).then(|| (delay, Duration::from_secs(1) / rate as u32))
}

#[derive(Default)]
pub struct Keys {
    object: Option<WlKeyboard>,
    keymap: Option<Keymap>,
    /// Those of the last keymap that was a keyboard's, and not made up by a program that types.
    pub real_layouts: Vec<Arc<Layout>>,
    /// The keymap's text, since the compositor sends it again for each change of keyboard.
    keymap_text: Vec<u8>,
    /// The modifiers that are held, those that are locked, and the layout.
    state: (u32, u32, u32),
    repeat_timing: RepeatTiming,
    repeating: Option<(u32, Instant)>,
    pub has_focus: bool,
    /// The keyboard has left the palette, and may yet come back in the same batch of events.
    has_left: bool,
    pub catch: Option<Catch>,
}

impl Keys {
    pub fn deadlines(&self) -> [Option<Instant>; 2] {
        [self.repeating.map(|(_, due)| due), self.catch.as_ref().and_then(|catch| catch.deadline)]
    }

    pub fn is_plugged_in(&self) -> bool {
        self.object.is_some()
    }

    pub fn forget_palette(&mut self) {
        (self.repeating, self.has_focus, self.has_left) = (None, false, false);
        self.keymap.iter_mut().for_each(Keymap::cancel_compose);
    }

    fn press(&mut self, keycode: u32, held: u32, repeat: bool) -> Option<SurfaceEvent> {
        let (_, locked, group) = self.state;
        self.press_with(keycode, held | locked, group, repeat)
    }

    pub fn press_with(
        &mut self,
        keycode: u32,
        mask: u32,
        group: u32,
        repeat: bool,
    ) -> Option<SurfaceEvent> {
        let keymap = self.keymap.as_mut()?;
        keymap.set_state(mask, group);
        keymap.press(keycode, repeat).map(SurfaceEvent::Key)
    }

    pub fn modifiers_of(&mut self, mask: u32, group: u32) -> Option<Modifiers> {
        let keymap = self.keymap.as_mut()?;
        keymap.set_state(mask, group);
        Some(keymap.modifiers())
    }

    fn load(&mut self, file: &File, size: u32) {
        let mut text = vec![0; size.min(MAX_KEYMAP_BYTES) as usize];
        if file.read_exact_at(&mut text, 0).is_ok() && text != self.keymap_text {
            self.keymap = Keymap::from_text(&text).inspect_err(|it| tracing::warn!("{it}")).ok();
            self.keymap_text = text;
            let layouts =
                |it: &Keymap| (0..it.groups()).map(|at| Some(it.layout(at)?.into())).collect();
            if let Some(layouts) = self.keymap.as_ref().and_then(layouts) {
                self.real_layouts = layouts;
            }
        }
    }
}

impl Keyboard for Wayland {
    fn can_bind(&self) -> bool {
        self.state.borrow().portal.as_ref().is_none_or(Portal::can_bind)
    }

    fn bind(&self, chord: Chord) -> Result<()> {
        let unsupported = || Error::Unsupported("this compositor has no way to bind keys".into());
        let state = &mut *self.state.borrow_mut();
        let outcome = match (&mut state.helper, &mut state.portal) {
            (Some(helper), _) => helper.bind(chord),
            (_, Some(portal)) => {
                portal.want(chord, true);
                Ok(())
            }
            _ => state.sway.as_mut().ok_or_else(unsupported)?.bind(chord),
        };
        self.brief_watchdog(state);
        outcome
    }

    fn unbind(&self, chord: Chord) {
        let state = &mut *self.state.borrow_mut();
        state.sway.iter_mut().for_each(|sway| sway.unbind(chord));
        state.helper.iter_mut().for_each(|helper| helper.unbind(chord));
        state.portal.iter_mut().for_each(|portal| portal.want(chord, false));
    }

    fn claim(&self, claim: &Claim) -> Vec<Clash> {
        let state = &mut *self.state.borrow_mut();
        if let Some(helper) = &mut state.helper {
            return helper.claim(claim);
        }
        let clashes = state.sway.as_mut().map(|sway| sway.claim(claim));
        self.brief_watchdog(state);
        clashes
            .and_then(|it| it.inspect_err(|error| tracing::warn!("{error}")).ok())
            .unwrap_or_default()
    }

    fn idle_gauge(&self, time: Duration) -> Option<Box<dyn Fn() -> bool>> {
        self.state.borrow().idle_gauge(time)
    }

    fn layouts(&self) -> Vec<Vec<char>> {
        self.state.borrow().keys.keymap.as_ref().map(Keymap::layouts).unwrap_or_default()
    }
}

impl State {
    pub fn plug_keyboard(&mut self, is_there: bool) {
        if is_there {
            self.keys.object.get_or_insert_with(|| self.globals.seat.get_keyboard(&self.queue, ()));
        } else if let Some(keyboard) = self.keys.object.take() {
            // An unplugged keyboard leaves too, but the user has not turned away.
            self.keys.forget_palette();
            keyboard.release();
        }
    }

    /// After each batch of events.
    pub fn settle_keyboard(&mut self) {
        if std::mem::take(&mut self.keys.has_left) {
            self.tell_palette(SurfaceEvent::FocusLost);
        }
        let now = Instant::now();
        if let (Some((keycode, due)), Some((_, interval))) =
            (self.keys.repeating, self.keys.repeat_timing)
            && due <= now
        {
            self.keys.repeating = Some((keycode, now + interval));
            self.type_key(keycode, true);
        }
    }

    pub fn type_caught_key(&mut self, keycode: u32, modifiers: Modifiers) {
        let held = self.keys.keymap.as_ref().map_or(0, |keymap| keymap.mask(modifiers));
        self.keys.press(keycode, held, false).into_iter().for_each(|it| self.tell_palette(it));
    }

    fn type_key(&mut self, keycode: u32, repeat: bool) {
        let Some(event) = self.keys.press(keycode, self.keys.state.0, repeat) else { return };
        match &mut self.keys.catch {
            Some(catch) => catch.later.push(event),
            None => self.tell_palette(event),
        }
    }

    fn keyboard_event(&mut self, _: &WlKeyboard, event: wl_keyboard::Event, (): &()) {
        use wl_keyboard::Event::*;
        if matches!(event, Keymap { .. } | Enter { .. } | Leave { .. }) {
            self.key_context_changed(Interest::Context);
        }
        match event {
            Keymap { fd, size, .. } => self.keys.load(&fd.into(), size),
            RepeatInfo { rate, delay } => self.keys.repeat_timing = repeat_timing(rate, delay),
            Enter { serial, surface, .. } if self.is_palette(&surface) => {
                (self.keys.has_focus, self.keys.has_left, self.last_serial) = (true, false, serial);
            }
            Leave { surface, .. } if self.is_palette(&surface) => {
                self.keys.forget_palette();
                // During a drag the keyboard goes to nobody.
                self.keys.has_left = !self.selection.is_dragging;
            }
            Modifiers { mods_depressed, mods_latched, mods_locked, group, .. } => {
                self.keys.state = (mods_depressed | mods_latched, mods_locked, group);
                let Some(held) = self.keys.modifiers_of(self.keys.state.0, group) else { return };
                self.tell_palette(SurfaceEvent::Modifiers(held));
            }
            Key { serial, key, state: WEnum::Value(KeyState::Pressed), .. } => {
                let (keycode, keys) = (key.saturating_add(OFFSET), &mut self.keys);
                if keys.has_focus && keys.keymap.as_ref().is_some_and(|it| it.repeats(keycode)) {
                    keys.repeating =
                        keys.repeat_timing.map(|(delay, _)| (keycode, Instant::now() + delay));
                }
                self.last_serial = serial;
                self.type_key(keycode, false);
            }
            Key { key, .. } => {
                self.keys.repeating.take_if(|(keycode, _)| *keycode == key.saturating_add(OFFSET));
            }
            _ => {}
        }
    }
}

on_event!(WlKeyboard, (), keyboard_event);
