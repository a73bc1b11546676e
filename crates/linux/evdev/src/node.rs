//! One file in `/dev/input`.

use std::{
    fs::File,
    io,
    os::fd::{AsFd, BorrowedFd},
    path::{Path, PathBuf},
};

use deskhand_desktop::{Button, Device, DeviceId, Hold, KeyCode, Motion, Output, PortEvent};
use input_linux::{EvdevHandle, EventKind, sys};
use rustix::fs::{Mode, OFlags};

use crate::{
    NAME, end_of_report, event,
    output::{Lights, is_key},
};

/// A bit for each code of one kind of event.
#[derive(Clone, Copy, PartialEq)]
struct Bits([u8; KeyCode::COUNT as usize / 8]);

impl Bits {
    const NONE: Self = Self([0; _]);

    fn of(codes: impl IntoIterator<Item = i32>) -> Self {
        let mut bits = Self::NONE;
        codes.into_iter().for_each(|code| bits.set(code as u16, true));
        bits
    }

    fn has(&self, code: i32) -> bool {
        self.0.get(code as usize / 8).is_some_and(|byte| byte & 1 << (code % 8) != 0)
    }

    fn set(&mut self, code: u16, is_set: bool) {
        if let Some(byte) = self.0.get_mut(usize::from(code / 8)) {
            *byte = *byte & !(1 << (code % 8)) | u8::from(is_set) << (code % 8);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Keyboard,
    /// Also one that has keys as well: grabbing it would stop the pointer.
    Pointer,
    Other,
}

pub struct Node {
    pub path: PathBuf,
    pub device: Device,
    pub kind: Kind,
    /// Made by a program, such as another remapper.
    pub is_virtual: bool,
    pub hold: Hold,
    handle: EvdevHandle<File>,
    /// As we have reported them.
    down: Bits,
    /// The kernel's buffer overflowed, and the rest of this report is not to be trusted.
    is_out_of_step: bool,
}

impl Node {
    pub fn open(path: &Path, id: DeviceId) -> io::Result<Self> {
        // A pointer is only read, and may only be readable.
        let open = |access| {
            rustix::fs::open(path, access | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())
        };
        let handle =
            EvdevHandle::new(File::from(open(OFlags::RDWR).or_else(|_| open(OFlags::RDONLY))?));
        let name =
            String::from_utf8_lossy(&handle.device_name()?).trim_end_matches('\0').to_owned();
        let (ids, mut bits) = (handle.device_id()?, [Bits::NONE; 4]);
        let kinds = [EventKind::Key, EventKind::Relative, EventKind::Absolute, EventKind::Switch];
        for (kind, bits) in kinds.into_iter().zip(&mut bits) {
            handle.event_bits_raw(kind, &mut bits.0)?;
        }
        let [keys, relative, absolute, switches] = bits;
        let mut usual_keys = (sys::KEY_ESC..=sys::KEY_VOLUMEUP).chain([sys::KEY_PLAYPAUSE]);
        let kind = if relative.has(sys::REL_X) || absolute.has(sys::ABS_X) {
            if keys.has(sys::BTN_LEFT) { Kind::Pointer } else { Kind::Other }
        } else if name != NAME && switches == Bits::NONE && usual_keys.any(|key| keys.has(key)) {
            Kind::Keyboard
        } else {
            Kind::Other
        };
        let place = Path::new("/sys/class/input").join(path.file_name().unwrap_or_default());
        Ok(Self {
            path: path.into(),
            device: Device { id, name, vendor: ids.vendor, product: ids.product },
            kind,
            is_virtual: place
                .canonicalize()
                .is_ok_and(|it| it.starts_with("/sys/devices/virtual/input")),
            hold: Hold::Ignored,
            handle,
            down: Bits::NONE,
            is_out_of_step: false,
        })
    }

    /// So that moving the pointer wakes nobody.
    pub fn hear_only_clicks(&self) -> io::Result<()> {
        let buttons = (sys::BTN_LEFT..=sys::BTN_TASK).chain([sys::BTN_TOOL_DOUBLETAP]);
        let masks = [
            (EventKind::Synchronize, Bits::of([sys::EV_KEY, sys::EV_REL])),
            (EventKind::Key, Bits::of(buttons)),
            (EventKind::Relative, Bits::of([sys::REL_WHEEL, sys::REL_HWHEEL])),
        ];
        masks.iter().try_for_each(|(kind, mask)| self.handle.set_event_mask_raw(*kind, &mask.0))
    }

    fn keys_down(&self) -> Bits {
        let mut down = Bits::NONE;
        let _unplugged = self.handle.key_state(&mut down.0);
        down
    }

    /// The desktop would never see the release of a key that is down now.
    pub fn try_grab(&mut self) {
        let is_still = |node: &Self| node.keys_down() == Bits::NONE;
        // What has come so far, the desktop has had too.
        while self.handle.read(&mut [end_of_report(); 64]).is_ok_and(|count| count > 0) {}
        self.hold = match is_still(self).then(|| self.handle.grab(true)) {
            Some(Ok(())) if is_still(self) => Hold::Grabbed,
            Some(Ok(())) => {
                let _unplugged = self.handle.grab(false);
                Hold::Waiting
            }
            Some(Err(_)) => Hold::Taken,
            None => Hold::Waiting,
        };
    }

    pub fn let_go(&mut self) {
        if std::mem::replace(&mut self.hold, Hold::Ignored) == Hold::Grabbed {
            let _unplugged = self.handle.grab(false);
        }
        self.down = Bits::NONE;
    }

    /// While it is grabbed, the desktop's own requests do not reach it.
    pub fn show(&self, lights: Lights) {
        let lights = (0..).zip(lights).map(|(code, is_on)| event(sys::EV_LED, code, is_on.into()));
        let _has_none = self.handle.write(&Vec::from_iter(lights.chain([end_of_report()])));
    }

    /// It fails once the device is gone.
    pub fn read(
        &mut self,
        input: &mut Vec<PortEvent>,
        pass_on: &mut impl FnMut(Output),
    ) -> io::Result<()> {
        let mut events = [end_of_report(); 64];
        let count = match self.handle.read(&mut events) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
            outcome => outcome?,
        };
        for event in &events[..count] {
            match (i32::from(event.type_), i32::from(event.code)) {
                (sys::EV_KEY | sys::EV_REL, _)
                    if self.kind == Kind::Pointer && event.value != 0 =>
                {
                    input.push(PortEvent::PointerUsed);
                }
                _ if self.hold != Hold::Grabbed => {}
                (sys::EV_SYN, sys::SYN_DROPPED) => self.is_out_of_step = true,
                (sys::EV_SYN, _) if self.is_out_of_step => return self.catch_up(input),
                (sys::EV_KEY, _) if !self.is_out_of_step && is_key(event.code) => {
                    let motion = match event.value {
                        0 => Motion::Release,
                        1 => Motion::Press,
                        _ => Motion::Repeat,
                    };
                    self.report(event.code, motion, input);
                }
                _ => pointing(event).into_iter().for_each(&mut *pass_on),
            }
        }
        Ok(())
    }

    /// Asking for the keys also empties the kernel's buffer of them.
    fn catch_up(&mut self, input: &mut Vec<PortEvent>) -> io::Result<()> {
        self.is_out_of_step = false;
        let (before, now) = (self.down, self.keys_down());
        for (motion, from, to) in [(Motion::Release, before, now), (Motion::Press, now, before)] {
            let changed = |code: &u16| from.has((*code).into()) && !to.has((*code).into());
            (0..KeyCode::COUNT).filter(changed).for_each(|code| self.report(code, motion, input));
        }
        Ok(())
    }

    fn report(&mut self, code: u16, motion: Motion, input: &mut Vec<PortEvent>) {
        self.down.set(code, motion != Motion::Release);
        input.push(PortEvent::Key(self.device.id, KeyCode(code), motion));
    }
}

fn pointing(event: &sys::input_event) -> Option<Output> {
    let (parts, down) = (event.value.saturating_mul(Output::NOTCH), event.value != 0);
    match (i32::from(event.type_), i32::from(event.code)) {
        (sys::EV_REL, sys::REL_WHEEL) => Some(Output::Scroll { right: 0, up: parts }),
        (sys::EV_REL, sys::REL_HWHEEL) => Some(Output::Scroll { right: parts, up: 0 }),
        (sys::EV_KEY, sys::BTN_LEFT) => Some(Output::Button { button: Button::Primary, down }),
        (sys::EV_KEY, sys::BTN_RIGHT) => Some(Output::Button { button: Button::Secondary, down }),
        (sys::EV_KEY, sys::BTN_MIDDLE) => Some(Output::Button { button: Button::Middle, down }),
        _ => None,
    }
}

impl AsFd for Node {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.handle.as_inner().as_fd()
    }
}

impl Drop for Node {
    /// Closing would not end the grab for as long as the watchdog has it open.
    fn drop(&mut self) {
        self.let_go();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grabbed_keyboards_roller_still_scrolls() {
        let (ours, kernels) = io::pipe().unwrap();
        let events = [event(sys::EV_REL, sys::REL_WHEEL as u16, -1), event(sys::EV_KEY, 30, 1)];
        EvdevHandle::new(kernels).write(&events).unwrap();
        let mut node = Node {
            path: PathBuf::new(),
            device: Device::default(),
            kind: Kind::Keyboard,
            is_virtual: false,
            hold: Hold::Grabbed,
            handle: EvdevHandle::new(std::os::fd::OwnedFd::from(ours).into()),
            down: Bits::NONE,
            is_out_of_step: false,
        };
        let (mut input, mut passed) = (Vec::new(), Vec::new());
        node.read(&mut input, &mut |output| passed.push(output)).unwrap();
        assert_eq!(passed, [Output::Scroll { right: 0, up: -Output::NOTCH }]);
        assert_eq!(input, [PortEvent::Key(DeviceId(0), KeyCode(30), Motion::Press)]);
    }
}
