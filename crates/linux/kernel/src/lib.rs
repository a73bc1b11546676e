//! What the X11 and Wayland back ends both ask of the kernel: a sleep that another thread can end
//! and another process watches over, and memory to share pixels through.

mod pixels;
mod sleeper;
pub mod watchdog;

use deskhand_desktop::{Focus, Window};
pub use pixels::SharedPixels;
pub use sleeper::Sleeper;

/// The window as key tables see it, with the name of its executable.
pub fn focus_on(window: Window) -> Focus {
    let executable =
        window.process.and_then(|id| std::fs::read_link(format!("/proc/{id}/exe")).ok());
    // So the kernel marks a program that was upgraded while it ran.
    let executable = executable
        .and_then(|it| Some(it.file_name()?.to_str()?.trim_end_matches(" (deleted)").to_owned()));
    let names = [Some(window.app_id), window.instance, executable].into_iter().flatten();
    let mut names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
    names.dedup();
    Focus { names, title: window.title }
}
