//! KGlobalAccel. What it is given outlives the giver, so each name says which connection made it.

use deskhand_desktop::{Chord, Key, Modifiers};
use zbus::{
    Message,
    blocking::Connection,
    message::Flags,
    zvariant::{DynamicType, OwnedObjectPath},
};

use super::SCRIPTING;
use crate::helper::{
    bus::{BUS, call, listen, owner_of},
    install::NAME,
};

const SERVICE: &str = "org.kde.kglobalaccel";
const COMPONENT: &str = "org.kde.kglobalaccel.Component";
const PRESSED: &str = "globalShortcutPressed";

/// It is in use now, and is this key whatever was saved for it.
const PRESENT_AS_GIVEN: u32 = 2 | 4;

pub struct Shortcuts {
    pub bus: Connection,
    /// Of our script and its doorbell. A key's is this, a space and the chord.
    pub name: String,
    /// What all names from this run of the bus begin with.
    prefix: String,
    owner: Option<String>,
}

/// As Qt numbers it.
fn qt_key(Chord { modifiers, key }: Chord) -> Option<i32> {
    const SPECIAL: i32 = 0x0100_0000;
    const KEYPAD: i32 = 0x2000_0000;
    let special = [
        (Key::Escape, 0x00),
        (Key::Tab, 0x01),
        (Key::Backspace, 0x03),
        (Key::Enter, 0x04),
        (Key::Insert, 0x06),
        (Key::Delete, 0x07),
        (Key::Pause, 0x08),
        (Key::PrintScreen, 0x09),
        (Key::Home, 0x10),
        (Key::End, 0x11),
        (Key::Left, 0x12),
        (Key::Up, 0x13),
        (Key::Right, 0x14),
        (Key::Down, 0x15),
        (Key::PageUp, 0x16),
        (Key::PageDown, 0x17),
        (Key::CapsLock, 0x24),
        (Key::NumLock, 0x25),
        (Key::ScrollLock, 0x26),
        (Key::Menu, 0x55),
    ];
    let mut modifiers = modifiers;
    let code = match key {
        Key::Space => ' ' as i32,
        // KWin counts Shift as used up by a symbol.
        Key::Char(plain)
            if modifiers.contains(Modifiers::SHIFT) && !plain.is_ascii_alphabetic() =>
        {
            modifiers.remove(Modifiers::SHIFT);
            deskhand_desktop::KeyCode::us_typing_keys()
                .find(|it| it.1 == plain)
                .map_or(plain, |it| it.2) as i32
        }
        Key::Char(character) => character.to_ascii_uppercase() as i32,
        Key::Keypad(character) => KEYPAD | character as i32,
        Key::F(number) => SPECIAL + 0x2f + i32::from(number),
        key => SPECIAL + special.iter().find(|it| it.0 == key)?.1,
    };
    let bits =
        [Modifiers::SHIFT, Modifiers::CTRL, Modifiers::ALT, Modifiers::SUPER].into_iter().zip(25..);
    Some(bits.filter(|it| modifiers.contains(it.0)).fold(code, |code, it| code | 1 << it.1))
}

impl Shortcuts {
    pub fn new(bus: Connection) -> zbus::Result<Self> {
        let run: String = call(&bus, BUS, "GetId", &())?.body().deserialize()?;
        let prefix = format!("{NAME}@{run:.8}");
        let name = format!("{prefix}{}", bus.unique_name().map_or("", |it| it.as_str()));
        listen(&bus, &format!("interface='{COMPONENT}',member='{PRESSED}',arg0='{NAME}'"))?;
        Ok(Self { owner: owner_of(&bus, SERVICE).ok(), bus, name, prefix })
    }

    fn call(
        &self,
        method: &str,
        arguments: &(impl serde::Serialize + DynamicType),
    ) -> zbus::Result<Message> {
        call(&self.bus, (SERVICE, "/kglobalaccel", "org.kde.KGlobalAccel"), method, arguments)
    }

    /// False if something else has it.
    pub fn grab(&self, key: &str) -> zbus::Result<bool> {
        let Some(code) = key.parse().ok().and_then(qt_key) else { return Ok(false) };
        let (sequence, name) = ((vec![code, 0, 0, 0],), format!("{} {key}", self.name));
        if !self.call("globalShortcutAvailable", &(&sequence, ""))?.body().deserialize::<bool>()? {
            return Ok(false);
        }
        let action = vec![NAME, &name, "Deskhand", "Set in config.toml"];
        self.call("doRegister", &(&action,))?;
        let given: Vec<(Vec<i32>,)> = self
            .call("setShortcutKeys", &(&action, vec![&sequence], PRESENT_AS_GIVEN))?
            .body()
            .deserialize()?;
        Ok(given.contains(&sequence) || self.ungrab(key).map(|_| false)?)
    }

    pub fn ungrab(&self, key: &str) -> zbus::Result<bool> {
        self.call("unregister", &(NAME, format!("{} {key}", self.name)))?.body().deserialize()
    }

    /// The chord, if the signal is about one of ours.
    pub fn pressed(&self, signal: &Message) -> Option<String> {
        let header = signal.header();
        let (_, name, _): (String, String, i64) = signal.body().deserialize().ok()?;
        let is_genuine =
            header.member()? == PRESSED && Some(header.sender()?.as_str()) == self.owner.as_deref();
        Some(name.strip_prefix(&self.name)?.strip_prefix(' ').filter(|_| is_genuine)?.into())
    }

    /// Has the script ask for its orders.
    pub fn ring(&self) -> zbus::Result<()> {
        let call = Message::method_call("/component/kwin", "invokeShortcut")?
            .destination(SERVICE)?
            .interface(COMPONENT)?;
        self.bus.send(&call.with_flags(Flags::NoReplyExpected)?.build(&self.name)?)
    }

    /// Removes what connections have left that are gone, and with `is_ending` what we have made.
    pub fn sweep(&self, is_ending: bool) {
        let is_left_over = |name: &String| {
            let maker = name.split(' ').next().unwrap_or_default();
            let is_there = |unique| owner_of(&self.bus, unique).is_ok();
            maker.starts_with(&format!("{NAME}@"))
                && if maker == self.name {
                    is_ending
                } else {
                    !maker.strip_prefix(&self.prefix).is_some_and(is_there)
                }
        };
        for component in [NAME, "kwin"] {
            let names = self.call("getComponent", &component).and_then(|reply| {
                let path: OwnedObjectPath = reply.body().deserialize()?;
                call(&self.bus, (SERVICE, &path, COMPONENT), "shortcutNames", &())?
                    .body()
                    .deserialize::<Vec<String>>()
            });
            for name in names.into_iter().flatten().filter(is_left_over) {
                if component != NAME {
                    let _was_not_loaded = call(&self.bus, SCRIPTING, "unloadScript", &name);
                }
                let _is_gone_already = self.call("unregister", &(component, &name));
            }
        }
    }
}
