//! Standing between the keyboards and the desktop.

mod key_code;
mod layout;

use std::{sync::Arc, task::Waker, time::Duration};

pub use key_code::KeyCode;
pub use layout::{Layout, Level};

use crate::{Button, Result};

/// What the key engine needs of the desktop. This part belongs to the main thread.
pub trait Remapping {
    /// For the key thread. It takes no keyboard until it is asked to.
    fn port(&self) -> Result<Box<dyn KeyPort>>;

    /// For typing while the key thread does not. It is opened with every keyboard ignored.
    fn typist(&self) -> Result<Box<dyn KeyPort>>;

    /// Gets ready for a typist's keys, and gives the layout that they will be read under.
    fn make_way(&self) -> Arc<Layout>;

    /// Starts or stops sending [`Event::KeyContextChanged`](crate::Event::KeyContextChanged).
    fn follow(&self, interest: Interest);

    /// Only meaningful while it is followed.
    fn context(&self) -> KeyContext;

    /// Whether something like a locker has the screen and the keyboard now. It needs no `follow`.
    fn finds_locker(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    #[default]
    Nothing,
    /// All but changes of title, which some programs make many times a second.
    Context,
    ContextAndTitles,
}

/// What decides the meaning of a key, besides the keys before it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyContext {
    /// The window that has the keyboard or, while the palette does, that had it last.
    pub focus: Option<Focus>,
    /// Whatever is typed from now on goes to the palette.
    pub palette_has_keyboard: bool,
    /// Something that looks like a screen locker covers the screen.
    pub looks_locked: bool,
    pub layout: Arc<Layout>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    /// All that its program is known by: first the app id or class, then the instance and the
    /// executable.
    pub names: Vec<String>,
    pub title: String,
}

/// The keyboards on one side, and a keyboard and pointer of our own on the other. No call but
/// `open` and `wait` waits for another program, unless that is the display server.
pub trait KeyPort: Send {
    /// Ends the current or the next [`wait`](Self::wait), from any thread.
    fn waker(&self) -> Waker;

    /// Makes the output work, and then takes each keyboard that `wishes` allow, as soon as none of
    /// its keys is down. Calling it again only changes the wishes.
    fn open(&mut self, wishes: Wishes) -> Result<()>;

    /// Releases whatever it holds down, and drops the output that is still waiting.
    fn release_all(&mut self);

    /// Does that, and gives the keyboards back.
    fn close(&mut self);

    /// Whether closing it can cost a key that the user is typing.
    fn is_best_left_open(&self) -> bool {
        false
    }

    /// Flushes the output, then sleeps until there is input, a wake or the timeout. If it fails,
    /// the port has closed.
    fn wait(&mut self, timeout: Option<Duration>, input: &mut Vec<PortEvent>) -> Result<()>;

    /// Everything arrives in the order sent, whichever way it goes.
    fn send(&mut self, output: Output);

    /// Returns once the keys that have been sent are past the reach of a change of focus, where the
    /// desktop can tell.
    fn catch_up(&mut self) {}

    /// Whether the desktop has kept up with the output. If not, `wait` returns once it has.
    fn has_room(&self) -> bool;

    /// Gets ready for a text, and says how to send it. [`Output::TextEnded`] must follow.
    fn start_text(&mut self, text: &Arc<str>, is_in_layout: bool) -> TextRoute;

    /// Makes programs take the keys for up that the user holds on keyboards which we do not have,
    /// or the modifiers among them for down again.
    fn set_aside_held_keys(&mut self, _are_aside: bool) {}
}

#[derive(Clone)]
pub struct Wishes {
    pub is_ignored: Arc<dyn Fn(&Device) -> bool + Send + Sync>,
    /// Whether to report [`PortEvent::PointerUsed`].
    pub watches_pointers: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PortEvent {
    Key(DeviceId, KeyCode, Motion),
    /// A button or a wheel.
    PointerUsed,
    /// All the keyboards that there are now.
    Devices(Vec<(Device, Hold)>),
    /// The program in focus has stopped reading, so no more than typing should be sent.
    Stalled,
    /// Some output could not be sent, for this reason.
    Refused(String),
}

/// Stands for one keyboard for as long as it is plugged in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DeviceId(pub u16);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Device {
    pub id: DeviceId,
    pub name: String,
    pub vendor: u16,
    pub product: u16,
}

/// Whether a keyboard's keys come to us.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hold {
    Grabbed,
    /// Until its keys are up.
    Waiting,
    Ignored,
    /// Another program has grabbed it.
    Taken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Press,
    Repeat,
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Key(KeyCode, Motion),
    Button {
        button: Button,
        down: bool,
    },
    /// In pixels.
    Move {
        right: i32,
        down: i32,
    },
    /// In parts of a [`NOTCH`](Self::NOTCH).
    Scroll {
        right: i32,
        up: i32,
    },
    /// Only within a text whose route allows it.
    Character(char),
    TextEnded,
    /// Ends any text, and drops its characters that are still waiting.
    Aborted,
}

impl Output {
    pub const NOTCH: i32 = 120;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextRoute {
    /// The layout's keys where it has the character, and else [`Output::Character`].
    KeysFirst,
    /// [`Output::Character`] throughout.
    Characters,
    /// It cannot be typed here.
    None,
}
