//! Looking at an input device without getting in the way of a program that has grabbed it.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    mem::offset_of,
    os::{fd::AsRawFd, unix::fs::OpenOptionsExt},
    path::{Path, PathBuf},
};

use libc::input_event;

use crate::Result;

const EV_SYN: u16 = 0;
const SYN_REPORT: u16 = 0;
const SYN_CONFIG: u16 = 1;
const LED_CAPSL: u32 = 1;
const EVIOCGKEY: u32 = 0x18;
const EVIOCGLED: u32 = 0x19;

pub(super) struct Device {
    path: PathBuf,
    file: File,
}

impl Device {
    /// The device whose `attribute` in sysfs, such as `phys`, has that value.
    pub fn find(attribute: &str, value: &str) -> Option<Self> {
        fs::read_dir("/sys/class/input").ok()?.flatten().find_map(|entry| {
            let found = fs::read_to_string(entry.path().join("device").join(attribute)).ok()?;
            let path = Path::new("/dev/input").join(entry.file_name());
            (found.trim_end() == value).then_some(())?;
            Some(Self { file: File::open(&path).ok()?, path })
        })
    }

    pub fn is_down(&self, code: u32) -> Result<bool> {
        self.state(EVIOCGKEY, code)
    }

    pub fn caps_lock_light(&self) -> Result<bool> {
        self.state(EVIOCGLED, LED_CAPSL)
    }

    /// Writes an event that means nothing, and looks whether it comes back: under a grab only the
    /// grabber gets it. A trial grab could steal a key, or make the real one fail.
    pub fn is_grabbed(&self) -> Result<bool> {
        let mut options = File::options();
        let mut file =
            options.read(true).write(true).custom_flags(libc::O_NONBLOCK).open(&self.path)?;
        file.write_all(&[event(EV_SYN, SYN_CONFIG), event(EV_SYN, SYN_REPORT)].concat())?;
        match file.read(&mut [0; size_of::<input_event>()]) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(true),
            read => Ok(read? == 0),
        }
    }

    /// One bit of a state that the kernel keeps, grabbed or not.
    fn state(&self, number: u32, bit: u32) -> Result<bool> {
        let mut bits = [0_u8; 96];
        let request = libc::_IOR::<[u8; 96]>(b'E'.into(), number);
        // SAFETY: the request carries the size of the buffer, and the kernel writes no more.
        if unsafe { libc::ioctl(self.file.as_raw_fd(), request, bits.as_mut_ptr()) } < 0 {
            return Err(io::Error::last_os_error().into());
        }
        Ok(bits[bit as usize / 8] & (1 << (bit % 8)) != 0)
    }
}

fn event(kind: u16, code: u16) -> [u8; size_of::<input_event>()] {
    let mut bytes = [0; _];
    bytes[offset_of!(input_event, type_)..][..2].copy_from_slice(&kind.to_ne_bytes());
    bytes[offset_of!(input_event, code)..][..2].copy_from_slice(&code.to_ne_bytes());
    bytes
}
