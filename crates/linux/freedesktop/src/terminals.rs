//! What the programs in a terminal emulator are doing, as its pseudo-terminals show it.

use std::fs;

use rustix::{
    fs::{Mode, OFlags},
    termios::{LocalModes, tcgetattr},
};

/// So `sudo`, `ssh` and `read -s` ask. An editor or a shell has no echo either, but reads key by key.
pub fn hides_a_line(emulator: u32) -> bool {
    let threads = fs::read_dir(format!("/proc/{emulator}/task")).into_iter().flatten().flatten();
    let children =
        String::from_iter(threads.flat_map(|it| fs::read_to_string(it.path().join("children"))));
    let inputs =
        children.split_whitespace().flat_map(|child| fs::read_link(format!("/proc/{child}/fd/0")));
    let flags = OFlags::RDONLY | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    inputs
        .filter(|input| input.starts_with("/dev/pts"))
        .flat_map(|input| tcgetattr(rustix::fs::open(input, flags, Mode::empty())?))
        .any(|it| it.local_modes & (LocalModes::ICANON | LocalModes::ECHO) == LocalModes::ICANON)
}
