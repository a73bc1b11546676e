//! What sway's IPC adds to Wayland: global keys, and windows with their workspaces.

mod bindings;
mod claims;
mod config;
mod desk;
mod inputs;
mod ipc;
mod tree;

use std::{
    os::fd::{AsFd, BorrowedFd},
    path::{Path, PathBuf},
};

use deskhand_desktop::{Change, Event, Interest, Result, SurfaceEvent};
use serde::Deserialize;

pub use self::{bindings::free_sway, desk::Desk, inputs::reads_own_keyboard};
use self::{
    bindings::{Bindings, Pressed},
    ipc::{Ipc, Kind},
    tree::{Node, Tree},
};
use crate::State;

pub struct Sway {
    pub socket: PathBuf,
    requests: Ipc,
    events: Ipc,
    bindings: Bindings,
    claims: claims::Claims,
    /// `None` unless windows are being arranged.
    pub desk: Option<Desk>,
    tree: Tree,
    /// `None` from a change until it is next needed.
    active_layout: Option<usize>,
}

/// The fields that we use, of all kinds of event.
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
        let kinds = r#"["binding", "input", "mode", "window", "workspace"]"#;
        events.ask::<serde::de::IgnoredAny>(Kind::SUBSCRIBE, kinds)?;
        let (bindings, claims, desk, tree, active_layout) = Default::default();
        let mut sway = Self {
            socket: socket.into(),
            requests,
            events,
            bindings,
            claims,
            desk,
            tree,
            active_layout,
        };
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
                    let command = news.binding.map(|it| it.command).unwrap_or_default();
                    self.events.extend(claims::claimed_by(&command).map(Event::Claimed));
                    // One of the user's may have moved a window, of which there is no other news.
                    let is_users = !command.starts_with("nop deskhand");
                    sway.desk
                        .iter_mut()
                        .for_each(|it| it.is_browsing = command.starts_with("workspace"));
                    match Pressed::of(&command) {
                        None if is_users => self.desk_changed(Change::Any),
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
                (Kind::INPUT_EVENT, _) => {
                    sway.active_layout = None;
                    self.key_context_changed(Interest::Context);
                }
                (Kind::MODE_EVENT, bindings::MODE) => {}
                (Kind::MODE_EVENT, _) => self.catch_ended(),
                (Kind::WORKSPACE_EVENT, "reload") => {
                    sway.bind_again();
                    sway.claim_again();
                    self.catch_ended();
                }
                (_, change) => {
                    // sway leaves the keyboard with the palette when the user turns away.
                    if sway.tree.follow(change, news.container, news.current) {
                        self.tell_palette(SurfaceEvent::FocusLost);
                    }
                    self.events.extend((change == "close").then_some(Event::WindowClosed));
                    self.windows_changed();
                    let is_title = change == "title";
                    self.desk_changed(if is_title { Change::Title } else { Change::Any });
                    self.key_context_changed(if is_title {
                        Interest::ContextAndTitles
                    } else {
                        Interest::Context
                    });
                }
            }
        }
        Ok(())
    }
}
