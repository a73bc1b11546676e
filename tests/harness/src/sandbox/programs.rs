//! Finding the programs that a session runs.

use std::path::{Path, PathBuf};

/// The system's own folders. The caller's `PATH` may lead into a home that a session cannot read.
pub(super) const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// Where distributions keep helpers that are not on the `PATH`.
const HELPER_PATH: &str = "/usr/libexec:/usr/lib:/usr/lib/at-spi2-core:/usr/sbin:/sbin";

/// The programs whose Debian package has another name.
const PACKAGES: &[(&str, &[&str])] = &[
    ("at-spi2-core", &["at-spi-bus-launcher"]),
    ("bubblewrap", &["bwrap"]),
    ("busybox-static", &["busybox"]),
    ("dbus-bin", &["dbus-send", "dbus-monitor"]),
    ("ibus", &["ibus-daemon"]),
    ("kwin-wayland", &["kwin_wayland"]),
    ("kmod", &["modprobe"]),
    ("libglib2.0-bin", &["gdbus", "gio", "gsettings"]),
    ("plocate", &["updatedb.plocate"]),
    ("poppler-utils", &["pdftoppm", "pdftotext"]),
    ("procps", &["pgrep"]),
    ("pulseaudio-utils", &["pactl"]),
    ("qemu-system-x86", &["qemu-system-x86_64"]),
    ("i3-wm", &["i3"]),
    ("suckless-tools", &["dmenu"]),
    ("sway", &["swaymsg"]),
    ("tesseract-ocr", &["tesseract"]),
    ("udev", &["udevadm"]),
    ("wl-clipboard", &["wl-copy", "wl-paste"]),
    ("x11-utils", &["xev", "xprop", "xwininfo"]),
    ("x11-xkb-utils", &["setxkbmap", "xkbcomp"]),
    ("x11-xserver-utils", &["xrandr", "xrdb", "xset", "xsetroot"]),
    ("xdg-utils", &["xdg-mime", "xdg-open"]),
    ("xserver-xorg-video-dummy", &["Xorg"]),
    ("xvfb", &["Xvfb"]),
];

/// The path of an installed program. A missing one fails the test and names its package.
#[track_caller]
pub fn require(program: &str) -> PathBuf {
    let folders = SYSTEM_PATH.split(':').chain(HELPER_PATH.split(':'));
    if let Some(path) = folders.map(|dir| Path::new(dir).join(program)).find(|path| path.is_file())
    {
        return path;
    }
    let package = PACKAGES
        .iter()
        .find(|(_, programs)| programs.contains(&program))
        .map_or(program, |(package, _)| package);
    panic!("`{program}` is missing: install the Debian package {package}, or run scripts/setup");
}
