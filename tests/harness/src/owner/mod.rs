//! A program that holds the clipboard in several forms at once, which no command-line tool can.

mod wayland;
mod x11;

use std::{
    sync::{Arc, Mutex, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

use crate::{OrFail, Result, Session, process::output_of};

/// A form with no content is never answered.
type Forms = Vec<(String, Option<Vec<u8>>)>;

trait Client: Send {
    fn clear(&mut self) -> Result<()>;
    /// Answers what has been asked since the last call, and gives those types.
    fn answer(&mut self, forms: &Forms) -> Result<Vec<String>>;
}

/// It quits on drop, without clearing.
pub struct Owner {
    asked: Arc<Mutex<Vec<String>>>,
    clear: Option<mpsc::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Owner {
    /// The types whose content some program has asked for.
    pub fn asked(&self) -> Vec<String> {
        self.asked.lock().or_fail("read the requests").clone()
    }

    pub fn clear(&self) {
        self.clear.iter().for_each(|clear| clear.send(()).or_fail("clear the clipboard"));
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.clear.take();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Session {
    /// Returns once it has the clipboard.
    #[track_caller]
    pub fn offer(&self, forms: &[(&str, Option<&[u8]>)]) -> Owner {
        self.offer_from_the_tray("", forms)
    }

    /// On X11 it has a window of this class, which is not shown.
    #[track_caller]
    pub fn offer_from_the_tray(&self, class: &str, forms: &[(&str, Option<&[u8]>)]) -> Owner {
        let forms: Forms =
            forms.iter().map(|(name, bytes)| ((*name).into(), bytes.map(Vec::from))).collect();
        let client = match self.desktop() {
            desktop if desktop.is_wayland() => wayland::take(&self.wayland_socket(), &forms),
            _ => x11::take(&self.var("DISPLAY"), class),
        };
        let (mut client, (clear, orders)) = (client.or_fail("take the clipboard"), mpsc::channel());
        let asked = Arc::<Mutex<Vec<String>>>::default();
        let record = asked.clone();
        let serve = move || {
            while let Ok(types) = client.answer(&forms) {
                record.lock().or_fail("note a request").extend(types);
                match orders.recv_timeout(Duration::from_millis(2)) {
                    Ok(()) => client.clear().or_fail("clear the clipboard"),
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                }
            }
        };
        Owner { asked, clear: Some(clear), thread: Some(thread::spawn(serve)) }
    }

    /// Has xclip or wl-copy offer this, and nothing else.
    #[track_caller]
    pub fn copy_as(&self, mime_type: &str, bytes: &[u8]) {
        output_of(&mut self.clipboard_tool(false, mime_type), bytes).or_fail("copy");
    }

    /// What xclip or wl-paste gets; `None` if it is refused.
    #[track_caller]
    pub fn paste_as(&self, mime_type: &str) -> Option<Vec<u8>> {
        output_of(&mut self.clipboard_tool(true, mime_type), b"").ok()
    }

    fn clipboard_tool(&self, pastes: bool, mime_type: &str) -> std::process::Command {
        let mut command = match (self.desktop().is_wayland(), pastes) {
            (true, false) => self.command("wl-copy"),
            (_, false) => self.seat().display.copy(&self.sandbox),
            (_, true) => self.seat().display.paste(&self.sandbox),
        };
        command.args(["-t", mime_type]);
        command
    }
}
