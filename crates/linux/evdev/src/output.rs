//! The keyboard that the desktop reads in place of the grabbed ones.

use std::{
    fs::File,
    io,
    os::fd::{AsFd, BorrowedFd},
    path::PathBuf,
};

use deskhand_desktop::{KeyCode, Motion, Result};
use input_linux::{EventKind, InputId, Key, LedKind, UInputHandle, sys};
use rustix::fs::{Mode, OFlags};

use crate::{NAME, access, end_of_report, event};

pub const UINPUT: &str = "/dev/uinput";
const LIGHTS: [LedKind; 3] = [LedKind::NumLock, LedKind::CapsLock, LedKind::ScrollLock];

/// Whether each of the lock lights is on, in the order of their codes.
pub type Lights = [bool; LIGHTS.len()];

/// Buttons are left out, or it would be taken for a mouse or a joystick.
pub fn is_key(code: u16) -> bool {
    matches!(code, 1..0x100 | 0x160..0x220 | 0x230..0x2c0)
}

pub struct OwnKeyboard {
    device: UInputHandle<File>,
    pub lights: Lights,
}

impl OwnKeyboard {
    pub fn create() -> Result<Self> {
        let flags = OFlags::RDWR | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let create = || {
            let device =
                UInputHandle::new(File::from(rustix::fs::open(UINPUT, flags, Mode::empty())?));
            [EventKind::Key, EventKind::Led].into_iter().try_for_each(|it| device.set_evbit(it))?;
            Key::iter()
                .filter(|key| is_key(key.code()))
                .try_for_each(|it| device.set_keybit(it))?;
            LIGHTS.into_iter().try_for_each(|light| device.set_ledbit(light))?;
            let id = InputId { bustype: sys::BUS_VIRTUAL, vendor: 0, product: 0, version: 1 };
            device.create(&id, NAME.as_bytes(), 0, &[])?;
            Ok(Self { device, lights: Lights::default() })
        };
        create().map_err(|error: io::Error| access::refusal(UINPUT, &error))
    }

    /// The file that udev makes once it has told the desktop of this keyboard.
    pub fn udev_record(&self) -> Option<PathBuf> {
        let node = self.device.sys_path().ok()?.join(self.device.evdev_name().ok()?);
        let number = std::fs::read_to_string(node.join("dev")).ok()?;
        Some(format!("/run/udev/data/c{}", number.trim()).into())
    }

    pub fn key(&self, code: KeyCode, motion: Motion) -> io::Result<()> {
        let value = match motion {
            Motion::Release => 0,
            Motion::Press => 1,
            Motion::Repeat => 2,
        };
        self.device.write(&[event(sys::EV_KEY, code.0, value), end_of_report()]).map(drop)
    }

    /// The kernel drops the release of a key that is up.
    pub fn release_all(&self) {
        let releases = (0..KeyCode::COUNT).map(|code| event(sys::EV_KEY, code, 0));
        let _is_gone = self.device.write(&Vec::from_iter(releases.chain([end_of_report()])));
    }

    /// Takes in what the desktop has set, and says whether it has set anything.
    pub fn follow_lights(&mut self) -> bool {
        let (mut events, before) = ([end_of_report(); 16], self.lights);
        while let Ok(count @ 1..) = self.device.read(&mut events) {
            for event in events[..count].iter().filter(|it| i32::from(it.type_) == sys::EV_LED) {
                if let Some(light) = self.lights.get_mut(usize::from(event.code)) {
                    *light = event.value != 0;
                }
            }
        }
        self.lights != before
    }

    pub fn is_caps_locked(&self) -> bool {
        self.lights[LedKind::CapsLock as usize]
    }
}

impl AsFd for OwnKeyboard {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.device.as_inner().as_fd()
    }
}

impl Drop for OwnKeyboard {
    /// Closing would leave it there for as long as the watchdog has it open.
    fn drop(&mut self) {
        let _already_gone = self.device.dev_destroy();
    }
}
