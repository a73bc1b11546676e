//! Global keys, and the keys typed into the palette.
//!
//! A global key is a synchronous grab: the server holds back all later keys until we say where they
//! go. By then the palette has the focus, so no letter of a burst reaches the window behind it.

use std::{
    collections::{HashMap, HashSet},
    time::Instant,
};

use deskhand_desktop::{
    Chord, Claim, Clash, Error, Event, Interest, Keyboard, Layout, Modifiers, Result, SurfaceEvent,
};
use deskhand_xkb::{Keymap, Stroke};
use x11rb::{
    CURRENT_TIME,
    connection::RequestConnection as _,
    protocol::{
        xinput::{self, GrabType},
        xkb::{self, ConnectionExt as _, EventType, MapPart, PerClientFlag, StatePart},
        xproto::{Allow, ConnectionExt as _, GrabMode, KeyPressEvent, Timestamp},
    },
    wrapper::ConnectionExt as _,
};

use crate::{
    X11,
    claims::{grab_through_xinput, ungrab_through_xinput},
    server::{Server, XResult, failed},
};

/// A key that was last seen longer ago than this, in ms, is not repeating: we missed its release.
const LONGEST_REPEAT_DELAY: u32 = 1500;

/// A keycode and a modifier mask.
type Grab = (u8, u16);

pub struct Keys {
    keymap: Keymap,
    is_keymap_stale: bool,
    bound: HashMap<Chord, Vec<Stroke>>,
    grabs: HashSet<Grab>,
    held: Option<Held>,
    /// The key whose press gave us the keyboard. Its release gives it back.
    grabbed_by: Option<u8>,
    /// The server is waiting to hear where the next keys go.
    is_frozen: bool,
    /// We have frozen it ourselves, for a palette that no key opened.
    is_held_for_palette: bool,
    /// The server's time of the user's last key or click, and ours.
    last_input: Option<(Timestamp, Instant)>,
}

#[derive(Clone, Copy)]
struct Held {
    keycode: u8,
    last_seen: Timestamp,
    is_hotkey: bool,
    is_repeating: bool,
}

impl Keys {
    pub fn new(server: &Server) -> Result<Self> {
        use_xkb(server).map_err(failed)?;
        Ok(Self {
            keymap: Keymap::from_x11(server.connection.as_ref())?,
            is_keymap_stale: false,
            bound: HashMap::new(),
            grabs: HashSet::new(),
            held: None,
            grabbed_by: None,
            is_frozen: false,
            is_held_for_palette: false,
            last_input: None,
        })
    }

    pub fn note_input(&mut self, time: Timestamp) {
        self.last_input = Some((time, Instant::now()));
    }

    /// The server's time now, which window managers want with a request for the focus. `None`
    /// until a key or a click has told us of its clock.
    pub fn now(&self) -> Option<Timestamp> {
        self.last_input.map(|(time, at)| time.wrapping_add(at.elapsed().as_millis() as u32))
    }

    /// With every mix of the lock keys, and first with none.
    pub fn masks_of(&self, modifiers: Modifiers) -> Vec<u32> {
        let (locks, mask) = (self.keymap.lock_mask(), self.keymap.mask(modifiers));
        (0..=locks).filter(|mix| mix & !locks == 0).map(|mix| mask | mix).collect()
    }

    pub fn is_bound(&self, grab: Grab) -> bool {
        self.grabs.contains(&grab)
    }

    /// Each way to press a chord.
    fn grabs_for(&self, strokes: &[Stroke]) -> HashSet<Grab> {
        let grabs = strokes.iter().flat_map(|stroke| {
            self.masks_of(stroke.modifiers)
                .into_iter()
                .map(|mask| (stroke.keycode as u8, mask as u16))
        });
        grabs.collect()
    }

    /// Grabs and releases until the grabs are those of the bound chords. False if one was refused.
    fn settle_grabs(&mut self, server: &Server) -> XResult<bool> {
        let (connection, root) = (&server.connection, server.root);
        let wanted: HashSet<_> = self.bound.values().flat_map(|it| self.grabs_for(it)).collect();
        for &(keycode, mask) in self.grabs.difference(&wanted) {
            connection.ungrab_key(keycode, root, mask.into())?;
        }
        let grab = |&(keycode, mask): &Grab| {
            let (pointer, keyboard) = (GrabMode::ASYNC, GrabMode::SYNC);
            let asked = connection.grab_key(false, root, mask.into(), keycode, pointer, keyboard);
            asked.map(|asked| ((keycode, mask), asked))
        };
        let asked: Vec<_> = wanted.difference(&self.grabs).map(grab).collect::<Result<_, _>>()?;
        self.grabs.retain(|grab| wanted.contains(grab));
        self.grabs
            .extend(asked.into_iter().filter_map(|(it, asked)| asked.check().ok().map(|()| it)));
        Ok(self.grabs == wanted)
    }

    fn set_state(&mut self, event: &KeyPressEvent) -> u32 {
        let state = u32::from(u16::from(event.state));
        let group = (state >> 13) & 3;
        self.keymap.set_state(state & 0xff, group);
        group
    }

    fn chord_of(&mut self, event: &KeyPressEvent) -> Option<Chord> {
        let (group, keycode) = (self.set_state(event), event.detail.into());
        let stroke = Stroke { keycode, modifiers: self.keymap.modifiers(), group };
        self.bound.iter().find(|(_, strokes)| strokes.contains(&stroke)).map(|(chord, _)| *chord)
    }
}

fn use_xkb(server: &Server) -> XResult<()> {
    let (connection, keyboard) = (&server.connection, xkb::ID::USE_CORE_KBD.into());
    connection.xkb_use_extension(1, 0)?.reply()?;
    let (repeat, none) = (PerClientFlag::DETECTABLE_AUTO_REPEAT, Default::default());
    connection.xkb_per_client_flags(keyboard, repeat, repeat, none, none, none)?;
    let events = EventType::NEW_KEYBOARD_NOTIFY | EventType::MAP_NOTIFY;
    let parts = MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP;
    connection.xkb_select_events(
        keyboard,
        0u16.into(),
        events,
        parts,
        parts,
        &Default::default(),
    )?;
    Ok(())
}

/// GNOME and Xfce take their keys through XInput 2, with which a core grab never conflicts.
fn is_taken_through_xinput(server: &Server, (keycode, mask): Grab) -> XResult<bool> {
    let (kind, masks) = (GrabType::KEYCODE, [mask.into()]);
    let is_granted = grab_through_xinput(server, kind, keycode, Default::default(), &masks)?;
    ungrab_through_xinput(server, kind, keycode, &masks)?;
    let has_xinput = server.connection.extension_information(xinput::X11_EXTENSION_NAME)?.is_some();
    Ok(!is_granted() && has_xinput)
}

impl Keyboard for X11 {
    fn can_bind(&self) -> bool {
        true
    }

    fn bind(&self, chord: Chord) -> Result<()> {
        let (server, mut keys) = (&self.server, self.keys.borrow_mut());
        let strokes = keys.keymap.strokes(chord);
        let Some(first) = strokes.first() else {
            return Err(Error::Failed(format!("this keyboard has no {} key", chord.key)));
        };
        let plain = (first.keycode as u8, keys.keymap.mask(first.modifiers) as u16);
        // Where there is no XInput 2, nobody can have used it.
        if is_taken_through_xinput(server, plain).unwrap_or(false) {
            return Err(Error::ChordTaken(chord));
        }
        let needed = keys.grabs_for(&strokes);
        keys.bound.insert(chord, strokes);
        keys.settle_grabs(server).map_err(failed)?;
        if needed.is_subset(&keys.grabs) {
            return Ok(());
        }
        drop(keys);
        self.unbind(chord);
        Err(Error::ChordTaken(chord))
    }

    fn unbind(&self, chord: Chord) {
        let mut keys = self.keys.borrow_mut();
        keys.bound.remove(&chord);
        // The next `wait` reports a lost display.
        let _ = keys.settle_grabs(&self.server).and_then(|_| Ok(self.server.connection.sync()?));
    }

    fn claim(&self, claim: &Claim) -> Vec<Clash> {
        // The next `wait` reports a lost display.
        self.set_claim(claim).unwrap_or_default()
    }

    fn idle_gauge(&self, time: std::time::Duration) -> Option<Box<dyn Fn() -> bool>> {
        let (connection, root) = (self.server.connection.clone(), self.server.root);
        let idle = move || {
            let asked = x11rb::protocol::screensaver::query_info(&connection, root).ok()?;
            Some(u128::from(asked.reply().ok()?.ms_since_user_input))
        };
        idle()?;
        Some(Box::new(move || idle().is_none_or(|idle| idle >= time.as_millis())))
    }

    fn layouts(&self) -> Vec<Vec<char>> {
        self.keys.borrow().keymap.layouts()
    }
}

impl X11 {
    pub fn key_pressed(&self, event: &KeyPressEvent) -> XResult<()> {
        self.follow_keymap()?;
        let mut keys = self.keys.borrow_mut();
        let is_grabbed = event.event == self.server.root;
        let repeated = keys.held.filter(|held| {
            held.keycode == event.detail
                && event.time.wrapping_sub(held.last_seen) < LONGEST_REPEAT_DELAY
        });
        let chord = keys.chord_of(event).filter(|_| is_grabbed);
        let is_hotkey = chord.is_some() || repeated.is_some_and(|held| held.is_hotkey);
        let (keycode, is_repeating) = (event.detail, repeated.is_some());
        keys.held = Some(Held { keycode, last_seen: event.time, is_hotkey, is_repeating });
        keys.note_input(event.time);
        if is_hotkey {
            // No more input comes while the keyboard is frozen, which is all the watchdog goes by.
            self.sleeper.promise_return();
            keys.is_frozen |= is_grabbed;
            keys.grabbed_by = keys.grabbed_by.or(is_grabbed.then_some(keycode));
            chord
                .filter(|_| repeated.is_none())
                .into_iter()
                .for_each(|it| self.emit(Event::Hotkey(it)));
        } else if is_grabbed {
            // Typed while a global key was still down, or under a layout in which it is no chord.
            (keys.held, keys.grabbed_by) = (None, None);
            self.server.connection.allow_events(Allow::REPLAY_KEYBOARD, CURRENT_TIME)?;
        } else {
            drop(keys);
            if !self.forward_to_input_method(event) {
                self.type_key(event);
            }
        }
        Ok(())
    }

    pub fn key_released(&self, event: &KeyPressEvent) -> XResult<()> {
        let mut keys = self.keys.borrow_mut();
        keys.held.take_if(|held| held.keycode == event.detail);
        if event.event != self.server.root {
            drop(keys);
            self.forward_to_input_method(event);
        } else if keys.grabbed_by.take_if(|keycode| *keycode == event.detail).is_some() {
            // The releases of any other keys now go elsewhere.
            keys.held = None;
        } else {
            keys.is_frozen = true;
        }
        Ok(())
    }

    pub fn type_key(&self, event: &KeyPressEvent) {
        let mut keys = self.keys.borrow_mut();
        let repeat = keys.held.is_some_and(|it| it.keycode == event.detail && it.is_repeating);
        keys.set_state(event);
        let press = match keys.keymap.has_key(event.detail.into()) {
            true => keys.keymap.press(event.detail.into(), repeat),
            false => self.keysym_of_spare_key(event.detail).and_then(deskhand_xkb::typed_keysym),
        };
        if let Some(press) = press {
            self.tell_palette(SurfaceEvent::Key(press));
        }
    }

    /// Programs that type put a character on a keycode that has no key, which XKB leaves out.
    fn keysym_of_spare_key(&self, keycode: u8) -> Option<u32> {
        let mapping = self.server.connection.get_keyboard_mapping(keycode, 1).ok()?.reply().ok()?;
        mapping.keysyms.first().copied()
    }

    /// Holds keys back until the palette has the focus, as a global key does by itself.
    pub fn freeze_keyboard(&self) -> XResult<()> {
        let (server, mut keys) = (&self.server, self.keys.borrow_mut());
        if !std::mem::replace(&mut keys.is_frozen, true) {
            keys.is_held_for_palette = true;
            self.sleeper.promise_return();
            server.connection.grab_keyboard(
                false,
                server.root,
                CURRENT_TIME,
                GrabMode::ASYNC,
                GrabMode::SYNC,
            )?;
        }
        Ok(())
    }

    /// Called before each sleep, so once a global key has had its effect.
    pub fn thaw_keyboard(&self) -> XResult<()> {
        let (connection, mut keys) = (&self.server.connection, self.keys.borrow_mut());
        if !std::mem::take(&mut keys.is_frozen) {
            return Ok(());
        }
        if std::mem::take(&mut keys.is_held_for_palette) || self.palette().is_some() {
            keys.grabbed_by = None;
            connection.ungrab_keyboard(CURRENT_TIME)?;
        } else {
            // One key at a time, so that we see the release and can pass any other key on.
            connection.allow_events(Allow::SYNC_KEYBOARD, CURRENT_TIME)?;
        }
        Ok(())
    }

    /// Modifiers are only followed for the palette or a claim, since every Shift then wakes us.
    pub fn follow_state(&self, has_palette: bool) -> XResult<()> {
        let with_modifiers = has_palette || !self.claims.borrow().is_empty();
        let with_layout = self.following.borrow().interest != Interest::Nothing;
        let part = |part, is_wanted| if is_wanted { part } else { StatePart::default() };
        let (modifiers, layout) = (StatePart::MODIFIER_STATE, StatePart::GROUP_STATE);
        let details = xkb::SelectEventsAux::new().state_notify(xkb::SelectEventsAuxStateNotify {
            affect_state: modifiers | layout,
            state_details: part(modifiers, with_modifiers) | part(layout, with_layout),
        });
        let (keyboard, events, parts) = (xkb::ID::USE_CORE_KBD.into(), 0u16.into(), 0u16.into());
        self.server
            .connection
            .xkb_select_events(keyboard, events, events, parts, parts, &details)?;
        Ok(())
    }

    pub fn layout(&self) -> Option<Layout> {
        let state = self.server.connection.xkb_get_state(xkb::ID::USE_CORE_KBD.into()).ok()?;
        self.keys.borrow().keymap.layout(u8::from(state.reply().ok()?.group).into())
    }

    pub fn palette_has_keyboard(&self, has_it: bool) -> XResult<()> {
        self.follow_state(has_it)?;
        self.key_context_changed();
        let mut keys = self.keys.borrow_mut();
        keys.keymap.cancel_compose();
        // Unless it is grabbed, the release of a key that is down now goes to another window.
        if !keys.is_frozen {
            keys.held = None;
        }
        Ok(())
    }

    pub fn modifiers_changed(&self, state: &xkb::StateNotifyEvent) -> XResult<()> {
        if !state.changed.contains(StatePart::MODIFIER_STATE) {
            return Ok(());
        }
        let keymap = &mut self.keys.borrow_mut().keymap;
        keymap.set_state(u16::from(state.mods).into(), u8::from(state.group).into());
        self.tell_palette(SurfaceEvent::Modifiers(keymap.modifiers()));
        self.claimed_modifiers_changed(keymap.modifiers())
    }

    /// One change of layout sends several events, so the keymap is read when it is next needed.
    pub fn keymap_changed(&self) {
        self.keys.borrow_mut().is_keymap_stale = true;
    }

    pub fn follow_keymap(&self) -> XResult<()> {
        let keys = &mut *self.keys.borrow_mut();
        if !std::mem::take(&mut keys.is_keymap_stale) {
            return Ok(());
        }
        match Keymap::from_x11(self.server.connection.as_ref()) {
            Ok(keymap) => keys.keymap = keymap,
            Err(error) => tracing::warn!("{error}"),
        }
        keys.bound.iter_mut().for_each(|(chord, strokes)| *strokes = keys.keymap.strokes(*chord));
        if !keys.settle_grabs(&self.server)? {
            tracing::warn!("under this keyboard layout, another program has one of our keys");
        }
        self.claims.borrow_mut().settle(&self.server, keys)
    }
}
