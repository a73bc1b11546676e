//! What sway's IPC adds to Wayland: global keys, and windows with their workspaces.

mod bindings;
mod config;
mod ipc;
mod tree;

use std::{
    os::fd::{AsFd, BorrowedFd},
    path::{Path, PathBuf},
};

use deskhand_desktop::{Event, Result, SurfaceEvent};
use serde::Deserialize;

use self::{
    bindings::{Bindings, Pressed},
    ipc::{Ipc, Kind},
    tree::{Node, Tree},
};
use crate::State;

pub struct Sway {
    socket: PathBuf,
    requests: Ipc,
    events: Ipc,
    bindings: Bindings,
    tree: Tree,
}

/// The fields that we use, of all four kinds of event.
#[derive(Default, Deserialize)]
#[serde(default)]
struct News {
    change: String,
    binding: Option<Binding>,
    container: Option<Node>,
    current: Option<Node>,
}

#[derive(Deserialize)]
struct Binding {
    command: String,
}

impl Sway {
    pub fn connect(socket: &Path) -> Result<Self> {
        let (requests, mut events) = (Ipc::connect(socket)?, Ipc::connect(socket)?);
        let kinds = r#"["binding", "mode", "window", "workspace"]"#;
        events.ask::<serde::de::IgnoredAny>(Kind::SUBSCRIBE, kinds)?;
        let (bindings, tree) = Default::default();
        let mut sway = Self { socket: socket.into(), requests, events, bindings, tree };
        sway.windows();
        Ok(sway)
    }

    pub fn event_source(&self) -> BorrowedFd<'_> {
        self.events.as_fd()
    }
}

impl State {
    pub fn hear_sway(&mut self) -> Result<()> {
        while let Some(sway) = &mut self.sway
            && let Some((kind, payload)) = sway.events.next_event()?
        {
            let news: News = serde_json::from_slice(&payload).unwrap_or_default();
            match (kind, news.change.as_str()) {
                (Kind::BINDING_EVENT, _) => {
                    match news.binding.and_then(|it| Pressed::of(&it.command)) {
                        // `deskhand dmenu` hears of the daemon's keys too.
                        Some(Pressed::Hotkey(chord)) if sway.bindings.bound.contains(&chord) => {
                            self.catch_started();
                            self.events.push(Event::Hotkey(chord));
                        }
                        Some(Pressed::Caught(keycode, modifiers)) => {
                            self.key_caught(keycode, modifiers)
                        }
                        _ => {}
                    }
                }
                (Kind::MODE_EVENT, bindings::MODE) => {}
                (Kind::MODE_EVENT, _) => self.catch_ended(),
                (Kind::WORKSPACE_EVENT, "reload") => {
                    sway.bind_again();
                    self.catch_ended();
                }
                (_, change) => {
                    // sway leaves the keyboard with the palette when the user turns away.
                    if sway.tree.follow(change, news.container, news.current) {
                        self.tell_palette(SurfaceEvent::FocusLost);
                    }
                    self.windows_changed();
                }
            }
        }
        Ok(())
    }
}
