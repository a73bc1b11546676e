//! KGlobalAccel. What it is given outlives the giver, so each name says which connection made it.

use deskhand_desktop::{Chord, Key, Modifiers};
use zbus::{
    Message,
    blocking::Connection,
    message::Flags,
    zvariant::{DynamicType, OwnedObjectPath},
};

use super::SCRIPTING;
use crate::{
    bus::{BUS, call, listen, owner_of},
    install::NAME,
};

const SERVICE: &str = "org.kde.kglobalaccel";
const COMPONENT: &str = "org.kde.kglobalaccel.Component";
pub const PRESSED: &str = "globalShortcutPressed";

/// It is in use now, and is this key whatever was saved for it.
const PRESENT_AS_GIVEN: u32 = 2 | 4;

pub struct Shortcuts {
    pub bus: Connection,
    /// Of our script and its doorbell. A key's is this, a space and the chord. If the key is
    /// borrowed, `|component|action` follows, so that whoever sweeps up can give it back.
    pub name: String,
    /// What all names from this run of the bus begin with.
    prefix: String,
    owner: Option<String>,
}

/// Qt's, of four keys in a row.
type Sequence = (Vec<i32>,);

fn sequence_of(key: &str) -> Option<Sequence> {
    Some((vec![qt_key(key.parse().ok()?)?, 0, 0, 0],))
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
        for signal in [PRESSED, "globalShortcutReleased"] {
            listen(&bus, &format!("interface='{COMPONENT}',member='{signal}',arg0='{NAME}'"))?;
        }
        Ok(Self { owner: owner_of(&bus, SERVICE).ok(), bus, name, prefix })
    }

    fn call(
        &self,
        method: &str,
        arguments: &(impl serde::Serialize + DynamicType),
    ) -> zbus::Result<Message> {
        call(&self.bus, (SERVICE, "/kglobalaccel", "org.kde.KGlobalAccel"), method, arguments)
    }

    /// Gives whether it was borrowed, or `None` if something else keeps it.
    pub fn grab(&self, key: &str, may_borrow: bool) -> zbus::Result<Option<bool>> {
        let Some(sequence) = sequence_of(key) else { return Ok(None) };
        let holder: Vec<String> = self.call("actionList", &(&sequence,))?.body().deserialize()?;
        let name = match &holder[..] {
            [component, action, ..] if may_borrow && component != NAME => {
                format!("{} {key}|{component}|{action}", self.name)
            }
            [] => format!("{} {key}", self.name),
            _ => return Ok(None),
        };
        let action = vec![NAME, &name, "Deskhand", "Set in config.toml"];
        self.call("doRegister", &(&action,))?;
        self.lend(&name, true)?;
        let given: Vec<Sequence> = self
            .call("setShortcutKeys", &(&action, vec![&sequence], PRESENT_AS_GIVEN))?
            .body()
            .deserialize()?;
        match given.contains(&sequence) {
            true => Ok(Some(!holder.is_empty())),
            false => self.remove(&name).map(|()| None),
        }
    }

    pub fn ungrab(&self, key: &str) -> zbus::Result<()> {
        self.names_in(NAME)?
            .iter()
            .filter(|it| self.key_in(it) == Some(key))
            .try_for_each(|it| self.remove(it))
    }

    fn key_in<'a>(&self, name: &'a str) -> Option<&'a str> {
        name.strip_prefix(&self.name)?.strip_prefix(' ')?.split('|').next()
    }

    fn remove(&self, name: &str) -> zbus::Result<()> {
        self.call("unregister", &(NAME, name))?;
        self.lend(name, false)
    }

    /// Takes the key from the action that `name` tells of, or gives it back.
    fn lend(&self, name: &str, is_lent: bool) -> zbus::Result<()> {
        let parts = Vec::from_iter(name.split_once(' ').map_or("", |it| it.1).splitn(3, '|'));
        let (&[_, component, action], Some(sequence)) = (&parts[..], sequence_of(parts[0])) else {
            return Ok(());
        };
        let holder = vec![component, action, "", ""];
        let mut keys: Vec<Sequence> =
            self.call("shortcutKeys", &(&holder,))?.body().deserialize()?;
        keys.retain(|it| *it != sequence && it.0.iter().any(|code| *code != 0));
        keys.splice(..0, (!is_lent).then_some(sequence));
        self.call("setForeignShortcutKeys", &(&holder, keys)).map(drop)
    }

    fn names_in(&self, component: &str) -> zbus::Result<Vec<String>> {
        let path: OwnedObjectPath = self.call("getComponent", &component)?.body().deserialize()?;
        call(&self.bus, (SERVICE, &path, COMPONENT), "shortcutNames", &())?.body().deserialize()
    }

    /// The chord, if the signal is about one of ours.
    pub fn key_of(&self, signal: &Message) -> Option<String> {
        let header = signal.header();
        let (_, name, _): (String, String, i64) = signal.body().deserialize().ok()?;
        let is_genuine = Some(header.sender()?.as_str()) == self.owner.as_deref();
        Some(self.key_in(&name).filter(|_| is_genuine)?.into())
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
        let left_in =
            |component| self.names_in(component).into_iter().flatten().filter(&is_left_over);
        for name in left_in(NAME) {
            let _is_gone_already = self.remove(&name);
        }
        for name in left_in("kwin") {
            let _was_not_loaded = call(&self.bus, SCRIPTING, "unloadScript", &name);
            let _is_gone_already = self.call("unregister", &("kwin", &name));
        }
    }
}
