//! The key thread's connection to the compositor, with its virtual keyboard and pointer.

use std::{
    fs::File,
    io::{self, Write},
    os::fd::{AsFd, BorrowedFd},
    path::Path,
    sync::Arc,
    time::Duration,
};

use deskhand_desktop::{Button, KeyCode, Motion, Output, Result};
use rustix::{
    fs::{MemfdFlags, memfd_create},
    time::{ClockId, clock_gettime},
};
use wayland_client::{
    Connection, Dispatch, EventQueue, QueueHandle, WEnum, delegate_noop,
    globals::GlobalListContents,
    protocol::{
        wl_callback::{self, WlCallback},
        wl_keyboard::{self, KeyState, KeymapFormat, WlKeyboard},
        wl_pointer::{Axis, AxisSource, ButtonState},
        wl_registry::{self, WlRegistry},
        wl_seat::{self, Capability, WlSeat},
    },
};
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::{
    zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1 as KeyboardManager,
    zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1 as Keyboard,
};
use wayland_protocols_wlr::virtual_pointer::v1::client::{
    zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1 as PointerManager,
    zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1 as Pointer,
};

use super::text_keymap::{TextKeymap, chord_keymap, modifier_mask};
use crate::{
    connection::{lost, open, unless_busy},
    keyboard::{RepeatTiming, repeat_timing},
};

/// How far libinput says that a notch scrolls.
const NOTCH_DISTANCE: f64 = 15.0;
/// The kernel's code for the first mouse button.
const LEFT_BUTTON: u32 = 0x110;

/// Whenever a device comes or goes, Chromium lets go of its keyboard and asks for it again. It drops the
/// keys in between, and nothing tells when it is ready.
const TIME_TO_NOTICE: Duration = Duration::from_millis(150);

pub struct Compositor {
    connection: Connection,
    queue: EventQueue<Heard>,
    asked: u64,
    heard: Heard,
    /// The sync that later output waits for.
    barrier: u64,
    keyboard_maker: Option<(KeyboardManager, WlSeat)>,
    keyboard: Option<Keyboard>,
    keymap: TextKeymap,
    /// `None` unless the keyboard has the keymap for chords.
    held_modifiers: Option<u32>,
    pointer: Option<Pointer>,
    buttons_down: Vec<Button>,
}

#[derive(Default)]
struct Heard {
    syncs: u64,
    /// Only to hear of the rate of repeat. With no surface, it gets no key.
    keyboard: Option<WlKeyboard>,
    repeat_timing: RepeatTiming,
}

/// On the clock of the kernel's own events, by which programs tell a double click.
fn now() -> u32 {
    let time = clock_gettime(ClockId::Monotonic);
    (time.tv_sec * 1000 + time.tv_nsec / 1_000_000) as u32
}

impl Compositor {
    pub fn connect(socket: &Path) -> Result<Self> {
        let (connection, globals, queue) = open(socket)?;
        let handle = &queue.handle();
        let seat: Option<WlSeat> = globals.bind(handle, 4..=4, ()).ok();
        let pointers: Option<PointerManager> = globals.bind(handle, 1..=1, ()).ok();
        Ok(Self {
            pointer: pointers.map(|it| it.create_virtual_pointer(seat.as_ref(), handle, ())),
            keyboard_maker: globals.bind(handle, 1..=1, ()).ok().zip(seat),
            keyboard: None,
            keymap: TextKeymap::default(),
            held_modifiers: None,
            buttons_down: Vec::new(),
            asked: 0,
            heard: Heard::default(),
            barrier: 0,
            connection,
            queue,
        })
    }

    pub fn flush(&self) -> Result<()> {
        unless_busy(self.connection.flush())
    }

    pub fn hear(&mut self) -> Result<()> {
        self.queue.prepare_read().map_or(Ok(()), |reading| unless_busy(reading.read()))?;
        self.queue.dispatch_pending(&mut self.heard).map(drop).map_err(lost)
    }

    pub fn repeat_timing(&self) -> RepeatTiming {
        self.heard.repeat_timing
    }

    pub fn sync(&mut self) {
        self.asked += 1;
        self.connection.display().sync(&self.queue.handle(), ());
    }

    pub fn is_syncing(&self) -> bool {
        self.heard.syncs < self.asked
    }

    pub fn raise_barrier(&mut self) {
        self.sync();
        self.barrier = self.asked;
    }

    pub fn has_barrier(&self) -> bool {
        self.heard.syncs < self.barrier
    }

    pub fn can_type(&self) -> bool {
        self.keyboard_maker.is_some()
    }

    pub fn expect(&mut self, text: Arc<str>) {
        self.keymap = TextKeymap::new(text);
    }

    pub fn type_character(&mut self, character: char) -> io::Result<()> {
        self.held_modifiers = None;
        let (key, keymap) = self.keymap.next(character);
        let Some(keyboard) = self.keyboard_with(keymap)? else { return Ok(()) };
        for state in [KeyState::Pressed, KeyState::Released] {
            keyboard.key(now(), key.0.into(), state.into());
        }
        Ok(())
    }

    /// A key by its place on a US keyboard, whatever the user's layout is.
    pub fn press(&mut self, key: KeyCode, motion: Motion) -> io::Result<()> {
        let (before, mask) = (self.held_modifiers, modifier_mask(key));
        let held = before.unwrap_or(0) & !mask | if motion == Motion::Release { 0 } else { mask };
        self.held_modifiers = Some(held);
        let Some(keyboard) = self.keyboard_with(before.is_none().then(chord_keymap))? else {
            return Ok(());
        };
        let state = if motion == Motion::Release { KeyState::Released } else { KeyState::Pressed };
        keyboard.key(now(), key.0.into(), state.into());
        // The compositor works out no modifiers for a virtual keyboard.
        if mask != 0 {
            keyboard.modifiers(held, 0, 0, 0);
        }
        Ok(())
    }

    /// The virtual keyboard, once it has loaded `keymap`.
    fn keyboard_with(&mut self, keymap: Option<String>) -> io::Result<Option<&Keyboard>> {
        let Some((maker, seat)) = &self.keyboard_maker else { return Ok(None) };
        let make = || maker.create_virtual_keyboard(seat, &self.queue.handle(), ());
        let is_new = self.keyboard.is_none();
        let keyboard = self.keyboard.get_or_insert_with(make);
        if let Some(keymap) = keymap {
            let mut file = File::from(memfd_create("keymap", MemfdFlags::CLOEXEC)?);
            file.write_all(keymap.as_bytes())?;
            keyboard.keymap(KeymapFormat::XkbV1.into(), file.as_fd(), keymap.len() as u32);
            keyboard.modifiers(0, 0, 0, 0);
        }
        if is_new {
            let _the_next_flush_tells = self.connection.flush();
            std::thread::sleep(TIME_TO_NOTICE);
        }
        Ok(Some(keyboard))
    }

    /// False if the compositor has no way to.
    pub fn point(&mut self, output: Output) -> bool {
        let Some(pointer) = &self.pointer else { return false };
        match output {
            Output::Button { button, down } => {
                self.buttons_down.retain(|held| *held != button);
                self.buttons_down.extend(down.then_some(button));
                let state = if down { ButtonState::Pressed } else { ButtonState::Released };
                pointer.button(now(), LEFT_BUTTON + button as u32, state);
            }
            Output::Move { right, down } => pointer.motion(now(), right.into(), down.into()),
            Output::Scroll { right, up } => {
                let axes = [(Axis::HorizontalScroll, right), (Axis::VerticalScroll, -up)];
                for (axis, parts) in axes.into_iter().filter(|(_, parts)| *parts != 0) {
                    let distance = NOTCH_DISTANCE * f64::from(parts) / f64::from(Output::NOTCH);
                    if parts % Output::NOTCH == 0 {
                        pointer.axis_discrete(now(), axis, distance, parts / Output::NOTCH);
                    } else {
                        pointer.axis(now(), axis, distance);
                        pointer.axis_source(AxisSource::Continuous);
                    }
                }
            }
            _ => {}
        }
        pointer.frame();
        true
    }

    pub fn release_buttons(&mut self) {
        while let Some(&button) = self.buttons_down.last() {
            self.point(Output::Button { button, down: false });
        }
        let _is_gone = self.flush();
    }
}

impl AsFd for Compositor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.connection.as_fd()
    }
}

impl Dispatch<WlCallback, ()> for Heard {
    fn event(
        heard: &mut Self,
        _: &WlCallback,
        _: wl_callback::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        heard.syncs += 1;
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Heard {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

impl Dispatch<WlSeat, ()> for Heard {
    fn event(
        heard: &mut Self,
        seat: &WlSeat,
        event: wl_seat::Event,
        (): &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        if let wl_seat::Event::Capabilities { capabilities: WEnum::Value(has) } = event {
            let known = heard.keyboard.take();
            let keyboard = || known.unwrap_or_else(|| seat.get_keyboard(queue, ()));
            heard.keyboard = has.contains(Capability::Keyboard).then(keyboard);
        }
    }
}

impl Dispatch<WlKeyboard, ()> for Heard {
    fn event(
        heard: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_keyboard::Event::RepeatInfo { rate, delay } = event {
            heard.repeat_timing = repeat_timing(rate, delay);
        }
    }
}

delegate_noop!(Heard: Keyboard);
delegate_noop!(Heard: KeyboardManager);
delegate_noop!(Heard: Pointer);
delegate_noop!(Heard: PointerManager);
