//! Selections: serving what we offer, and reading the clipboard's text.

use std::{collections::HashMap, sync::Arc, time::Instant};

use async_channel::Sender;
use deskhand_desktop::{CLIPBOARD_PATIENCE, Clipboard, Error, Offer, Pending, Result, pending};
use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::xproto::{
        Atom, AtomEnum, ConnectionExt as _, EventMask, PropMode, Property, PropertyNotifyEvent,
        SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent,
    },
    wrapper::ConnectionExt as _,
};

use crate::{
    X11,
    server::{XResult, decode, failed},
};

/// A target, and the content under it.
type Form = (Atom, Arc<[u8]>);

#[derive(Default)]
pub struct Selections {
    /// By selection.
    owned: HashMap<Atom, Vec<Form>>,
    paste: Option<Paste>,
}

struct Paste {
    reply: Sender<Result<String>>,
    limit: usize,
    deadline: Instant,
    /// What has come so far, once the owner has said that it sends in parts.
    parts: Option<Vec<u8>>,
}

impl Clipboard for X11 {
    fn set(&self, offer: Offer) -> Result<()> {
        self.own_selection(self.server.atoms.CLIPBOARD, offer).map(drop).map_err(failed)
    }

    fn text(&self, limit: usize) -> Pending<String> {
        let (reply, answer) = pending();
        let deadline = Instant::now() + CLIPBOARD_PATIENCE;
        self.selections.borrow_mut().paste = Some(Paste { reply, limit, deadline, parts: None });
        if let Err(error) = self.ask_clipboard_for(self.server.atoms.UTF8_STRING) {
            self.finish_paste(Err(failed(error)));
        }
        answer
    }
}

impl X11 {
    /// Gives the targets that it is served under.
    pub fn own_selection(&self, selection: Atom, offer: Offer) -> XResult<Vec<Atom>> {
        let (connection, atoms) = (&self.server.connection, &self.server.atoms);
        let mut forms = Vec::new();
        for (mime_type, bytes) in offer.0 {
            let mut targets =
                vec![connection.intern_atom(false, mime_type.as_bytes())?.reply()?.atom];
            if mime_type == Offer::TEXT {
                targets.extend([atoms.UTF8_STRING, atoms.TEXT]);
                targets.extend(bytes.is_ascii().then_some(Atom::from(AtomEnum::STRING)));
            }
            forms.extend(targets.into_iter().map(|target| (target, bytes.clone())));
        }
        let targets = forms.iter().map(|(target, _)| *target).collect();
        self.selections.borrow_mut().owned.insert(selection, forms);
        connection.set_selection_owner(self.server.helper, selection, CURRENT_TIME)?;
        connection.flush()?;
        Ok(targets)
    }

    pub fn selection_lost(&self, selection: Atom) -> XResult<()> {
        // We may have taken it again since.
        if self.server.connection.get_selection_owner(selection)?.reply()?.owner
            != self.server.helper
        {
            self.selections.borrow_mut().owned.remove(&selection);
        }
        Ok(())
    }

    pub fn serve_selection(&self, request: &SelectionRequestEvent) -> XResult<()> {
        let (connection, atoms) = (&self.server.connection, &self.server.atoms);
        let SelectionRequestEvent { requestor, selection, target, time, .. } = *request;
        // The oldest clients name no property.
        let mut property = if request.property == NONE { target } else { request.property };
        let selections = self.selections.borrow();
        let forms = selections.owned.get(&selection).map_or(&[][..], Vec::as_slice);
        if target == atoms.TARGETS {
            let all: Vec<_> = forms.iter().map(|(it, _)| *it).chain([atoms.TARGETS]).collect();
            connection.change_property32(
                PropMode::REPLACE,
                requestor,
                property,
                AtomEnum::ATOM,
                &all,
            )?;
        } else if let Some((_, bytes)) = forms.iter().find(|(offered, _)| *offered == target) {
            let kind = if target == atoms.TEXT { atoms.UTF8_STRING } else { target };
            connection.change_property8(PropMode::REPLACE, requestor, property, kind, bytes)?;
        } else {
            property = NONE;
        }
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time,
            requestor,
            selection,
            target,
            property,
        };
        connection.send_event(false, requestor, EventMask::NO_EVENT, answer)?;
        Ok(())
    }

    fn ask_clipboard_for(&self, target: Atom) -> XResult<()> {
        let (server, clipboard) = (&self.server, self.server.atoms.CLIPBOARD);
        server.connection.convert_selection(
            server.helper,
            clipboard,
            target,
            clipboard,
            CURRENT_TIME,
        )?;
        Ok(())
    }

    pub fn paste_answered(&self, answer: &SelectionNotifyEvent) -> XResult<()> {
        match answer.property {
            NONE if answer.target == self.server.atoms.UTF8_STRING => {
                self.ask_clipboard_for(AtomEnum::STRING.into())?;
            }
            NONE => self.finish_paste(Ok(String::new())),
            _ => self.read_paste()?,
        }
        Ok(())
    }

    pub fn paste_continued(&self, change: &PropertyNotifyEvent) -> XResult<()> {
        let in_parts = self.selections.borrow().paste.as_ref().is_some_and(|it| it.parts.is_some());
        let is_part =
            change.atom == self.server.atoms.CLIPBOARD && change.state == Property::NEW_VALUE;
        if in_parts && is_part { self.read_paste() } else { Ok(()) }
    }

    fn read_paste(&self) -> XResult<()> {
        let (server, mut selections) = (&self.server, self.selections.borrow_mut());
        let Some(paste) = &mut selections.paste else { return Ok(()) };
        let (name, words) = (server.atoms.CLIPBOARD, (paste.limit / 4 + 1) as u32);
        let asked =
            server.connection.get_property(false, server.helper, name, AtomEnum::ANY, 0, words);
        let read = asked?.reply()?;
        // This is also what asks for the next part.
        server.connection.delete_property(server.helper, name)?;
        paste.deadline = Instant::now() + CLIPBOARD_PATIENCE;
        if read.type_ == server.atoms.INCR {
            paste.parts = Some(Vec::new());
            return Ok(());
        }
        let has_more = paste.parts.is_some() && !read.value.is_empty();
        let bytes = paste.parts.get_or_insert_default();
        bytes.extend(read.value);
        let outcome = match bytes.len() > paste.limit {
            true => Err(Error::clipboard_over(paste.limit)),
            false if has_more => return Ok(()),
            false => Ok(decode(read.type_, bytes)),
        };
        drop(selections);
        self.finish_paste(outcome);
        Ok(())
    }

    pub fn paste_deadline(&self) -> Option<Instant> {
        self.selections.borrow().paste.as_ref().map(|paste| paste.deadline)
    }

    pub fn expire_paste(&self) {
        if self.paste_deadline().is_some_and(|deadline| deadline <= Instant::now()) {
            self.finish_paste(Err(Error::clipboard_stalled()));
        }
    }

    fn finish_paste(&self, outcome: Result<String>) {
        if let Some(paste) = self.selections.borrow_mut().paste.take() {
            let _asker_gone = paste.reply.try_send(outcome);
        }
    }
}
