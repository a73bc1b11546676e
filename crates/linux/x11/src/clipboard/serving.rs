//! Answering for the selections that we own.

use std::{collections::HashMap, sync::Arc};

use deskhand_desktop::{ClipboardEvent, Offer};
use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::xproto::{
        Atom, AtomEnum, ConnectionExt as _, EventMask, PropMode, Property, PropertyNotifyEvent,
        SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent, Window,
    },
    wrapper::ConnectionExt as _,
};

use crate::{X11, server::XResult};

/// More goes in parts of this size, which every server takes in one request.
const PART: usize = 250 * 1024;

/// A reader that stops half way says nothing, so the oldest transfers make way.
const MOST_TRANSFERS: usize = 8;

/// A target, and the content under it.
type Form = (Atom, Arc<[u8]>);

#[derive(Default)]
pub struct Owned {
    /// By selection.
    forms: HashMap<Atom, Vec<Form>>,
    transfers: Vec<Transfer>,
}

struct Transfer {
    requestor: Window,
    property: Atom,
    kind: Atom,
    bytes: Arc<[u8]>,
    sent: usize,
}

impl X11 {
    /// Gives the targets that it is served under.
    pub fn own_selection(&self, selection: Atom, offer: Offer) -> XResult<Vec<Atom>> {
        let (connection, offer) = (&self.server.connection, offer.with_aliases());
        let asked = offer.0.iter().map(|(name, _)| connection.intern_atom(false, name.as_bytes()));
        let mut forms = Vec::new();
        for (atom, (_, bytes)) in asked.collect::<Vec<_>>().into_iter().zip(&offer.0) {
            forms.push((atom?.reply()?.atom, bytes.clone()));
        }
        let targets = forms.iter().map(|(target, _)| *target).collect();
        self.selections.borrow_mut().owned.forms.insert(selection, forms);
        connection.set_selection_owner(self.server.helper, selection, CURRENT_TIME)?;
        connection.flush()?;
        Ok(targets)
    }

    pub fn selection_lost(&self, selection: Atom) -> XResult<()> {
        // We may have taken it again since.
        if self.server.connection.get_selection_owner(selection)?.reply()?.owner
            != self.server.helper
        {
            self.selections.borrow_mut().owned.forms.remove(&selection);
        }
        Ok(())
    }

    pub fn serve_selection(&self, request: &SelectionRequestEvent) -> XResult<()> {
        let (server, atoms) = (&self.server, &self.server.atoms);
        let SelectionRequestEvent { requestor, selection, target, time, .. } = *request;
        // The oldest clients name no property.
        let mut property = if request.property == NONE { target } else { request.property };
        let forms = self.selections.borrow().owned.forms.get(&selection).cloned();
        let forms = forms.unwrap_or_default();
        if target == atoms.TARGETS {
            let all: Vec<_> = forms.iter().map(|(it, _)| *it).chain([atoms.TARGETS]).collect();
            server.set_numbers(requestor, property, AtomEnum::ATOM, &all)?;
        } else if let Some((_, bytes)) = forms.into_iter().find(|(offered, _)| *offered == target) {
            let kind = if target == atoms.TEXT { atoms.UTF8_STRING } else { target };
            self.start_transfer(Transfer { requestor, property, kind, bytes, sent: 0 })?;
            if self.recent.borrow().active.is_none_or(|it| self.are_of_one_client(it, requestor)) {
                self.tell_follower(ClipboardEvent::Served);
            }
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
        server.connection.send_event(false, requestor, EventMask::NO_EVENT, answer)?;
        Ok(())
    }

    fn start_transfer(&self, transfer: Transfer) -> XResult<()> {
        let (server, Transfer { requestor, property, kind, bytes, .. }) = (&self.server, &transfer);
        let (connection, replace) = (&server.connection, PropMode::REPLACE);
        if bytes.len() <= PART {
            connection.change_property8(replace, *requestor, *property, *kind, bytes)?;
            return Ok(());
        }
        // It may be a window that we listen to already, for other reasons.
        let heard = connection.get_window_attributes(*requestor)?.reply()?.your_event_mask;
        server.listen(*requestor, heard | EventMask::PROPERTY_CHANGE)?;
        let size = [bytes.len() as u32];
        connection.change_property32(replace, *requestor, *property, server.atoms.INCR, &size)?;
        let transfers = &mut self.selections.borrow_mut().owned.transfers;
        transfers.retain(|it| (it.requestor, it.property) != (*requestor, *property));
        transfers.drain(..transfers.len().saturating_sub(MOST_TRANSFERS));
        transfers.push(transfer);
        Ok(())
    }

    /// A reader asks for the next part by deleting the last. An empty one ends it.
    pub fn continue_transfer(&self, change: &PropertyNotifyEvent) -> XResult<()> {
        let transfers = &mut self.selections.borrow_mut().owned.transfers;
        let is_it = |it: &Transfer| (it.requestor, it.property) == (change.window, change.atom);
        let found = transfers.iter().position(is_it).filter(|_| change.state == Property::DELETE);
        let Some(at) = found else { return Ok(()) };
        let Transfer { requestor, property, kind, bytes, sent } = &mut transfers[at];
        let part = &bytes[*sent..bytes.len().min(*sent + PART)];
        let connection = &self.server.connection;
        connection.change_property8(PropMode::REPLACE, *requestor, *property, *kind, part)?;
        *sent += part.len();
        if part.is_empty() {
            transfers.remove(at);
        }
        Ok(())
    }
}
