//! One ordered stream over two routes, the kernel and the compositor's socket.
//!
//! At each change of route we wait for the compositor's answer to a sync. It reads all its sources
//! in each turn of its loop, so by then it has handled what went before, whichever way that went.

use std::{collections::VecDeque, os::fd::AsFd, sync::Arc};

use deskhand_desktop::{Error, KeyCode, Motion, Output, PortEvent, Result, TextRoute};
use deskhand_evdev::OwnKeyboard;

use super::{backlog::Backlog, compositor::Compositor};

/// The kernel keeps only 32 key events for a reader, and drops them all when it overflows.
const EVENTS_BETWEEN_SYNCS: u32 = 12;

pub struct Outbox {
    pub own: OwnKeyboard,
    pub compositor: Compositor,
    pub backlog: Backlog,
    knows_layout: bool,
    waiting: VecDeque<Item>,
    went_to_kernel: bool,
    since_sync: u32,
    owes_caps_lock: bool,
    refusals: Vec<&'static str>,
    failure: Option<Error>,
}

#[derive(Clone)]
enum Item {
    Output(Output),
    TextBegan(Arc<str>),
}

impl Outbox {
    pub fn new(own: OwnKeyboard, compositor: Compositor, knows_layout: bool) -> Self {
        Self {
            own,
            backlog: Backlog::of(compositor.as_fd()),
            compositor,
            knows_layout,
            waiting: VecDeque::with_capacity(64),
            went_to_kernel: true,
            since_sync: 0,
            owes_caps_lock: false,
            refusals: Vec::new(),
            failure: None,
        }
    }

    pub fn has_room(&self) -> bool {
        self.waiting.is_empty()
            && !self.compositor.is_syncing()
            && self.backlog.deadline().is_none()
    }

    pub fn start_text(&mut self, text: &Arc<str>, is_in_layout: bool) -> TextRoute {
        let is_plain = is_in_layout && self.knows_layout && !self.own.is_caps_locked();
        // Each change of keyboard makes the app load a keymap, so a text keeps to one.
        if !is_plain && self.compositor.can_type() {
            self.waiting.push_back(Item::TextBegan(text.clone()));
            return TextRoute::Characters;
        }
        if !is_in_layout {
            return TextRoute::None;
        }
        self.owes_caps_lock = self.own.is_caps_locked();
        self.toggle_caps_lock();
        TextRoute::KeysFirst
    }

    fn toggle_caps_lock(&mut self) {
        if self.owes_caps_lock {
            let tap =
                [Motion::Press, Motion::Release].map(|it| Output::Key(KeyCode::CAPS_LOCK, it));
            self.waiting.extend(tap.map(Item::Output));
        }
    }

    pub fn send(&mut self, output: Output) {
        if output == Output::Aborted {
            self.waiting.retain(|item| !matches!(item, Item::Output(Output::Character(_))));
        }
        if matches!(output, Output::TextEnded | Output::Aborted) {
            self.toggle_caps_lock();
            self.owes_caps_lock = false;
        } else {
            self.waiting.push_back(Item::Output(output));
        }
        self.drain();
    }

    pub fn release_all(&mut self) {
        self.waiting.clear();
        self.own.release_all();
        self.send(Output::Aborted);
        self.compositor.release_buttons();
    }

    pub fn flush(&mut self, input: &mut Vec<PortEvent>) -> Result<()> {
        self.refusals.dedup();
        input.extend(self.refusals.drain(..).map(|reason| PortEvent::Refused(reason.into())));
        self.failure.take().map_or_else(|| self.compositor.flush(), Err)
    }

    pub fn hear(&mut self, input: &mut Vec<PortEvent>) -> Result<()> {
        self.compositor.hear()?;
        input.extend(self.backlog.follow().err().map(|_| PortEvent::Stalled));
        self.drain();
        Ok(())
    }

    fn drain(&mut self) {
        while let Some(item) = self.waiting.front().cloned() {
            let is_for_kernel = matches!(item, Item::Output(Output::Key(..)));
            if std::mem::replace(&mut self.went_to_kernel, is_for_kernel) != is_for_kernel {
                self.compositor.raise_barrier();
            }
            if self.compositor.has_barrier() {
                return;
            }
            self.waiting.pop_front();
            let outcome = match item {
                Item::Output(Output::Key(code, motion)) => self.own.key(code, motion),
                Item::Output(Output::Character(character)) => {
                    self.compositor.type_character(character)
                }
                Item::Output(output) => {
                    let refusal = "This compositor does not let Deskhand move or click the pointer";
                    self.refusals.extend((!self.compositor.point(output)).then_some(refusal));
                    Ok(())
                }
                Item::TextBegan(text) => {
                    self.compositor.expect(text);
                    Ok(())
                }
            };
            if let Err(error) = outcome {
                self.failure = Some(Error::Failed(format!("Cannot send a key: {error}")));
            }
            self.backlog.count_event();
            self.since_sync = (self.since_sync + 1) % EVENTS_BETWEEN_SYNCS;
            if self.since_sync == 0 {
                self.compositor.sync();
            }
        }
    }
}
