//! Keys and swipes that a mode takes, even from the window manager.
//!
//! A key can be grabbed once through the core protocol and once through XInput 2, and the newer grab
//! wins. So we use whichever is free. The other program may grab again at any time, and so a
//! contested key is grabbed afresh whenever a modifier goes down.

use deskhand_desktop::{
    Chord, Claim, Claimed, Clash, Direction, Event, KeyCode, Modifiers, SurfaceEvent, SurfaceId,
};
use deskhand_xkb::OFFSET;
use x11rb::{
    CURRENT_TIME, NONE,
    protocol::{
        Event as XEvent,
        xinput::{
            self, ConnectionExt as _, GestureSwipeEventFlags, GrabMode22, GrabOwner, GrabType,
            XIEventMask,
        },
        xproto::{ConnectionExt as _, GrabMode},
    },
};

use crate::{
    X11,
    keyboard::Keys,
    server::{Server, XResult},
};

const ANY_MODIFIER: u32 = 1 << 31;
/// In the pointer's units.
const SHORTEST_SWIPE: f32 = 40.0;

#[derive(Default)]
pub struct Claims {
    wanted: Claim,
    grabs: Vec<Grab>,
    /// The claimed key that is down.
    held: Option<u8>,
    modifiers: Modifiers,
    has_swipes: bool,
    swiped: (f32, f32),
}

#[derive(PartialEq)]
struct Place {
    chord: Chord,
    keycode: u8,
    /// With each mix of the lock keys.
    masks: Vec<u32>,
}

struct Grab {
    place: Place,
    /// `None` if both are taken.
    protocol: Option<Protocol>,
    is_contested: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    Core,
    XInput,
}

impl Place {
    /// A key that one of our own hotkeys is on has none.
    fn of(chord: Chord, keys: &Keys) -> Option<Self> {
        let keycode = u8::try_from(u32::from(KeyCode::of(chord.key)?.0) + OFFSET).ok()?;
        let masks = keys.masks_of(chord.modifiers);
        (!keys.is_bound((keycode, masks[0] as u16))).then_some(Self { chord, keycode, masks })
    }

    /// What it gives waits for the server, and says whether it has granted them all.
    fn grab<'a>(
        &self,
        server: &'a Server,
        protocol: Protocol,
    ) -> XResult<Box<dyn FnOnce() -> bool + 'a>> {
        let (connection, mode) = (&*server.connection, GrabMode::ASYNC);
        if protocol == Protocol::XInput {
            let events = XIEventMask::KEY_PRESS | XIEventMask::KEY_RELEASE;
            return grab_through_xinput(
                server,
                GrabType::KEYCODE,
                self.keycode,
                events,
                &self.masks,
            );
        }
        let grab = |mask: &u32| {
            connection.grab_key(false, server.root, (*mask as u16).into(), self.keycode, mode, mode)
        };
        let asked = self.masks.iter().map(grab).collect::<Result<Vec<_>, _>>()?;
        Ok(Box::new(|| asked.into_iter().all(|asked| asked.check().is_ok())))
    }

    fn ungrab(&self, server: &Server, protocol: Protocol) -> XResult<()> {
        if protocol == Protocol::XInput {
            return ungrab_through_xinput(server, GrabType::KEYCODE, self.keycode, &self.masks);
        }
        for mask in &self.masks {
            server.connection.ungrab_key(self.keycode, server.root, (*mask as u16).into())?;
        }
        Ok(())
    }
}

/// Where there is no XInput 2, nothing is granted.
pub fn grab_through_xinput<'a>(
    server: &'a Server,
    kind: GrabType,
    keycode: u8,
    events: XIEventMask,
    masks: &[u32],
) -> XResult<Box<dyn FnOnce() -> bool + 'a>> {
    let (events, devices) = (u32::from(events), xinput::Device::ALL_MASTER);
    // The mask of a swipe's end lies in a second word.
    let events = if kind == GrabType::KEYCODE { vec![events] } else { vec![events, 1] };
    let asked = server.connection.xinput_xi_passive_grab_device(
        CURRENT_TIME,
        server.root,
        NONE,
        keycode.into(),
        devices,
        kind,
        GrabMode22::ASYNC,
        GrabMode::ASYNC,
        GrabOwner::NO_OWNER,
        &events,
        masks,
    );
    Ok(Box::new(|| asked.is_ok_and(|asked| asked.reply().is_ok_and(|it| it.modifiers.is_empty()))))
}

pub fn ungrab_through_xinput(
    server: &Server,
    kind: GrabType,
    keycode: u8,
    masks: &[u32],
) -> XResult<()> {
    let (root, devices) = (server.root, xinput::Device::ALL_MASTER);
    let _no_xinput = server.connection.xinput_xi_passive_ungrab_device(
        root,
        keycode.into(),
        devices,
        kind,
        masks,
    );
    Ok(())
}

impl Claims {
    pub fn is_empty(&self) -> bool {
        self.wanted.chords.is_empty()
    }

    /// Grabs and releases until the grabs are those that are wanted under this keymap.
    pub fn settle(&mut self, server: &Server, keys: &Keys) -> XResult<()> {
        let mut places: Vec<_> =
            self.wanted.chords.iter().filter_map(|it| Place::of(*it, keys)).collect();
        for Grab { place, protocol, .. } in
            self.grabs.extract_if(.., |it| !places.contains(&it.place))
        {
            protocol.map(|protocol| place.ungrab(server, protocol)).transpose()?;
        }
        places.retain(|place| self.grabs.iter().all(|grab| grab.place != *place));
        let mut asked = Vec::new();
        for place in places {
            let core = place.grab(server, Protocol::Core)?;
            place.ungrab(server, Protocol::Core)?;
            asked.push((core, place.grab(server, Protocol::XInput)?, place));
        }
        for (core, xinput, place) in asked {
            let (is_core_free, has_xinput) = (core(), xinput());
            let mut protocol = Some(Protocol::XInput);
            if !has_xinput {
                place.ungrab(server, Protocol::XInput)?;
                protocol = (is_core_free && place.grab(server, Protocol::Core)?())
                    .then_some(Protocol::Core);
            }
            self.grabs.push(Grab { place, protocol, is_contested: !is_core_free || !has_xinput });
        }
        if std::mem::replace(&mut self.has_swipes, self.wanted.swipes) != self.has_swipes {
            let kind = GrabType::GESTURE_SWIPE_BEGIN;
            let events = (0b11 << xinput::GESTURE_SWIPE_BEGIN_EVENT) as u32;
            match self.has_swipes {
                true => drop(grab_through_xinput(server, kind, 0, events.into(), &[ANY_MODIFIER])?),
                false => ungrab_through_xinput(server, kind, 0, &[ANY_MODIFIER])?,
            }
        }
        Ok(())
    }

    /// Makes each contested grab the newer one again.
    pub fn renew(&self, server: &Server) -> XResult<()> {
        for Grab { place, protocol, .. } in self.grabs.iter().filter(|grab| grab.is_contested) {
            protocol.map(|protocol| place.grab(server, protocol)).transpose()?;
        }
        Ok(())
    }

    fn pressed(&mut self, keycode: u8, mask: u32) -> Option<Claimed> {
        let is_it = |it: &&Grab| {
            it.protocol.is_some() && it.place.keycode == keycode && it.place.masks.contains(&mask)
        };
        let chord = self.grabs.iter().find(is_it)?.place.chord;
        Some(Claimed::Chord(chord))
    }
}

impl X11 {
    pub fn set_claim(&self, claim: &Claim) -> XResult<Vec<Clash>> {
        self.claims.borrow_mut().wanted = claim.clone();
        self.follow_state(self.palette().is_some())?;
        let mut claims = self.claims.borrow_mut();
        claims.settle(&self.server, &self.keys.borrow())?;
        let contested = claims.grabs.iter().filter(|grab| grab.is_contested);
        Ok(contested
            .map(|it| Clash { chord: it.place.chord, is_won: it.protocol.is_some() })
            .collect())
    }

    pub fn claimed_modifiers_changed(&self, modifiers: Modifiers) -> XResult<()> {
        let mut claims = self.claims.borrow_mut();
        let before = std::mem::replace(&mut claims.modifiers, modifiers);
        if claims.is_empty() || before == modifiers {
            return Ok(());
        }
        self.emit(Event::Claimed(Claimed::Modifiers(modifiers)));
        if Modifiers::SHIFT.contains(modifiers - before) {
            Ok(())
        } else {
            claims.renew(&self.server)
        }
    }

    /// A palette that a claimed key has opened may be waiting for their release.
    pub fn tell_held_modifiers(&self, palette: SurfaceId) {
        let claims = self.claims.borrow();
        if !claims.is_empty() {
            self.emit(Event::Surface(palette, SurfaceEvent::Modifiers(claims.modifiers)));
        }
    }

    /// Says whether the event was a claim's.
    pub fn offer_to_claims(&self, event: &XEvent) -> bool {
        let claims = &mut *self.claims.borrow_mut();
        let claimed = match event {
            XEvent::XinputKeyPress(key)
                if !key.flags.contains(xinput::KeyEventFlags::KEY_REPEAT) =>
            {
                self.keys.borrow_mut().note_input(key.time);
                claims.pressed(key.detail as u8, key.mods.effective & 0xff)
            }
            XEvent::KeyPress(key) if key.event == self.server.root => {
                let Some(claimed) = claims.pressed(key.detail, u32::from(key.state) & 0xff) else {
                    return claims.held.is_some();
                };
                self.keys.borrow_mut().note_input(key.time);
                Some(claimed).filter(|_| claims.held.replace(key.detail) != Some(key.detail))
            }
            XEvent::KeyRelease(key) if claims.held.is_some() && key.event == self.server.root => {
                // The grab ends with the key that began it, and the others' releases go elsewhere.
                claims.held = None;
                None
            }
            XEvent::XinputGestureSwipeUpdate(it) => {
                let units = |fixed: i32| fixed as f32 / 65536.0;
                claims.swiped =
                    (claims.swiped.0 + units(it.delta_x), claims.swiped.1 + units(it.delta_y));
                None
            }
            XEvent::XinputGestureSwipeEnd(it) => {
                let is_cancelled =
                    it.flags.contains(GestureSwipeEventFlags::GESTURE_SWIPE_CANCELLED);
                let direction =
                    direction_of(std::mem::take(&mut claims.swiped)).filter(|_| !is_cancelled);
                direction.map(|direction| Claimed::Swipe { fingers: it.detail as u8, direction })
            }
            _ => return false,
        };
        claimed.into_iter().for_each(|claimed| self.emit(Event::Claimed(claimed)));
        true
    }
}

fn direction_of((x, y): (f32, f32)) -> Option<Direction> {
    let along = |side: &Direction| if side.is_horizontal() { x } else { y } * side.sign() as f32;
    let longest =
        Direction::ALL.into_iter().max_by(|one, other| along(one).total_cmp(&along(other)));
    longest.filter(|side| along(side) >= SHORTEST_SWIPE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swipe_goes_the_way_that_it_went_furthest_unless_it_was_short() {
        let found = [(-90.0, 60.0), (10.0, 45.0), (30.0, -30.0)].map(direction_of);
        assert_eq!(found, [Some(Direction::Left), Some(Direction::Down), None]);
    }
}
