//! Asking a selection's owner. Each request has a window of its own, so that a late answer is never
//! taken for another's.

use std::time::Instant;

use async_channel::Sender;
use deskhand_desktop::{Board, CLIPBOARD_PATIENCE, Error, Offered, Result};
use x11rb::{
    CURRENT_TIME, NONE,
    protocol::xproto::{
        Atom, AtomEnum, ConnectionExt as _, CreateWindowAux, EventMask, Property,
        PropertyNotifyEvent, SelectionNotifyEvent, Window,
    },
};

use crate::{
    X11,
    server::{XResult, decode, failed},
};

/// Targets that ask the owner to do something, or are about the selection itself.
const NOT_CONTENT: [&str; 7] = [
    "TARGETS",
    "TIMESTAMP",
    "MULTIPLE",
    "SAVE_TARGETS",
    "DELETE",
    "INSERT_SELECTION",
    "INSERT_PROPERTY",
];

const MOST_TYPES: usize = 1024;

/// A request that we have given up on is still seen to its end, since many owners serve one client
/// at a time, and crash if its window goes. Only so many are kept.
const MOST_ABANDONED: usize = 16;

pub enum Wanted {
    Types(Sender<Result<Offered>>),
    Content { reply: Sender<Result<Vec<u8>>>, limit: usize },
}

pub struct Request {
    window: Window,
    board: Board,
    /// `None` once it is abandoned.
    wanted: Option<Wanted>,
    deadline: Instant,
    /// What has come so far, once the owner has said that it sends in parts.
    parts: Option<Vec<u8>>,
}

impl Wanted {
    fn fail(self, error: Error) {
        match self {
            Self::Types(reply) => drop(reply.try_send(Err(error))),
            Self::Content { reply, .. } => drop(reply.try_send(Err(error))),
        }
    }
}

impl Request {
    fn abandon(&mut self, error: Error) {
        self.parts.iter_mut().for_each(|parts| *parts = Vec::new());
        self.wanted.take().into_iter().for_each(|wanted| wanted.fail(error.clone()));
    }

    fn limit(&self) -> usize {
        match self.wanted {
            Some(Wanted::Content { limit, .. }) => limit,
            Some(Wanted::Types(_)) => 4 * MOST_TYPES,
            None => 0,
        }
    }
}

impl X11 {
    pub(super) fn convert(&self, board: Board, target: &str, wanted: Wanted) {
        let (server, selection) = (&self.server, self.selection_of(board));
        let ask = || {
            let target = server.connection.intern_atom(false, target.as_bytes())?.reply()?.atom;
            let wishes = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
            let (window, property) = (server.create_invisible(&wishes)?, server.atoms.CLIPBOARD);
            server.connection.convert_selection(
                window,
                selection,
                target,
                property,
                CURRENT_TIME,
            )?;
            XResult::Ok(window)
        };
        let window = match ask() {
            Ok(window) => window,
            Err(error) => return wanted.fail(failed(error)),
        };
        let (requests, deadline) =
            (&mut self.selections.borrow_mut().requests, Instant::now() + CLIPBOARD_PATIENCE);
        if requests.iter().filter(|it| it.wanted.is_none()).count() > MOST_ABANDONED
            && let Some(oldest) = requests.iter().position(|it| it.wanted.is_none())
        {
            let _ = server.connection.destroy_window(requests.remove(oldest).window);
        }
        requests.push(Request { window, board, wanted: Some(wanted), deadline, parts: None });
    }

    /// A request that has no answer yet may have gone to the new owner, whose content was not
    /// asked for.
    pub(super) fn overtake_requests(&self) {
        let mut selections = self.selections.borrow_mut();
        let open = selections.requests.iter_mut();
        let open = open.filter(|it| it.board == Board::Clipboard && it.parts.is_none());
        let overtaken: Vec<_> = open.filter_map(|request| request.wanted.take()).collect();
        drop(selections);
        for wanted in overtaken {
            match wanted {
                Wanted::Types(_) => self.convert(Board::Clipboard, "TARGETS", wanted),
                Wanted::Content { .. } => wanted.fail(Error::ClipboardChanged),
            }
        }
    }

    pub fn request_answered(&self, answer: &SelectionNotifyEvent) -> XResult<()> {
        match answer.property {
            NONE => self.finish_request(answer.requestor, None),
            _ => self.take_part(answer.requestor),
        }
    }

    pub fn request_continued(&self, change: &PropertyNotifyEvent) -> XResult<()> {
        let is_it = |it: &Request| it.window == change.window && it.parts.is_some();
        let is_part = self.selections.borrow().requests.iter().any(is_it);
        if is_part && change.state == Property::NEW_VALUE {
            self.take_part(change.window)?;
        }
        Ok(())
    }

    fn take_part(&self, window: Window) -> XResult<()> {
        let (server, mut selections) = (&self.server, self.selections.borrow_mut());
        let request = selections.requests.iter_mut().find(|it| it.window == window);
        let Some(request) = request else { return Ok(()) };
        let (name, limit) = (server.atoms.CLIPBOARD, request.limit());
        let words = u32::try_from(limit / 4 + 1).unwrap_or(u32::MAX);
        let asked = server.connection.get_property(false, window, name, AtomEnum::ANY, 0, words);
        let read = asked?.reply()?;
        // This is also what asks for the next part.
        server.connection.delete_property(window, name)?;
        request.deadline = Instant::now() + CLIPBOARD_PATIENCE;
        if read.type_ == server.atoms.INCR {
            request.parts = Some(Vec::new());
            return Ok(());
        }
        let has_more = request.parts.is_some() && !read.value.is_empty();
        let parts = request.parts.get_or_insert_default();
        parts.extend(read.value);
        if parts.len() > limit {
            request.abandon(Error::ClipboardOver(limit));
        }
        drop(selections);
        if has_more { Ok(()) } else { self.finish_request(window, Some(read.type_)) }
    }

    /// `kind` is `None` for a refusal.
    fn finish_request(&self, window: Window, kind: Option<Atom>) -> XResult<()> {
        let mut selections = self.selections.borrow_mut();
        let found = selections.requests.extract_if(.., |it| it.window == window).next();
        let Some(Request { board, wanted, parts, .. }) = found else { return Ok(()) };
        let (serial, bytes, atoms) =
            (selections.changes, parts.unwrap_or_default(), &self.server.atoms);
        self.server.connection.destroy_window(window)?;
        match (wanted, kind) {
            (Some(Wanted::Types(reply)), _) => {
                let offered = self.describe_offer(board, serial, kind.map(|_| &bytes[..]));
                drop(reply.try_send(offered.map_err(failed)));
            }
            (Some(Wanted::Content { reply, .. }), Some(kind)) => {
                let is_old_text = [AtomEnum::STRING.into(), atoms.COMPOUND_TEXT].contains(&kind);
                let bytes = if is_old_text { decode(kind, &bytes).into() } else { bytes };
                drop(reply.try_send(Ok(bytes)));
            }
            (Some(wanted), None) => wanted.fail(Error::Failed(
                "The app that holds the clipboard would not give it. Copy again".into(),
            )),
            (None, _) => {}
        }
        Ok(())
    }

    fn describe_offer(
        &self,
        board: Board,
        serial: u64,
        targets: Option<&[u8]>,
    ) -> XResult<Offered> {
        let connection = &self.server.connection;
        let owner = connection.get_selection_owner(self.selection_of(board))?;
        let atoms = targets.unwrap_or_default().as_chunks().0.iter();
        let names = atoms.map(|atom| connection.get_atom_name(u32::from_ne_bytes(*atom)));
        let names = names.collect::<Result<Vec<_>, _>>()?.into_iter().flat_map(|it| it.reply());
        let mut types: Vec<String> =
            names.map(|it| String::from_utf8_lossy(&it.name).into()).collect();
        types.retain(|name| !NOT_CONTENT.contains(&name.as_str()));
        let owner = owner.reply()?.owner;
        // The oldest programs list nothing, and have only text.
        types.extend((targets.is_none() && owner != NONE).then(|| "STRING".into()));
        let (is_ours, owner_windows) =
            (owner == self.server.helper, self.windows_of_client(owner)?);
        let is_unknown = owner_windows.is_empty() && !is_ours;
        let owners_hidden_window =
            if is_unknown { self.hidden_window_of_client(owner)? } else { None };
        Ok(Offered { board, serial, types, is_ours, owner_windows, owners_hidden_window })
    }

    pub fn request_deadline(&self) -> Option<Instant> {
        let selections = self.selections.borrow();
        selections.requests.iter().filter(|it| it.wanted.is_some()).map(|it| it.deadline).min()
    }

    pub fn expire_requests(&self) {
        for request in &mut self.selections.borrow_mut().requests {
            if request.wanted.is_some() && request.deadline <= Instant::now() {
                request.abandon(Error::clipboard_stalled());
            }
        }
    }
}
