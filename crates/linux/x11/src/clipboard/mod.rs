//! Selections: `serving` what we offer, `reading` what others do, and following their owners.

mod reading;
mod serving;

use deskhand_desktop::{
    Board, Clipboard, ClipboardEvent, Event, Offer, Offered, Pending, Result, WindowId, pending,
};
use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::{
        xfixes::{ConnectionExt as _, SelectionEvent, SelectionEventMask, SelectionNotifyEvent},
        xproto::{Atom, AtomEnum, ConnectionExt as _, Window},
    },
};

use self::reading::Wanted;
use crate::{
    X11,
    server::{XResult, failed},
};

#[derive(Default)]
pub struct Selections {
    owned: serving::Owned,
    requests: Vec<reading::Request>,
    is_followed: bool,
    /// How often the clipboard has been seen to change hands.
    changes: u64,
}

impl Clipboard for X11 {
    fn put(&self, board: Board, offer: Option<Offer>) -> Result<()> {
        let selection = self.selection_of(board);
        match offer {
            Some(offer) => self.own_selection(selection, offer).map(drop).map_err(failed),
            None => {
                let emptied =
                    self.server.connection.set_selection_owner(NONE, selection, CURRENT_TIME);
                emptied.map(drop).map_err(failed)
            }
        }
    }

    fn offered(&self, board: Board) -> Pending<Offered> {
        let (reply, answer) = pending();
        self.convert(board, "TARGETS", Wanted::Types(reply));
        answer
    }

    fn read(&self, offered: &Offered, mime_type: &str, limit: usize) -> Pending<Vec<u8>> {
        if offered.board == Board::Clipboard && offered.serial != self.selections.borrow().changes {
            return Box::pin(std::future::ready(Err(deskhand_desktop::Error::ClipboardChanged)));
        }
        let (reply, answer) = pending();
        self.convert(offered.board, mime_type, Wanted::Content { reply, limit });
        answer
    }

    fn can_follow(&self) -> bool {
        let version = self.server.connection.xfixes_query_version(5, 0);
        version.is_ok_and(|asked| asked.reply().is_ok())
    }

    fn follow(&self, is_wanted: bool) {
        self.selections.borrow_mut().is_followed = is_wanted;
        let all = SelectionEventMask::SET_SELECTION_OWNER
            | SelectionEventMask::SELECTION_WINDOW_DESTROY
            | SelectionEventMask::SELECTION_CLIENT_CLOSE;
        let (server, events) = (&self.server, if is_wanted { all } else { Default::default() });
        if self.can_follow() {
            let clipboard = server.atoms.CLIPBOARD;
            // The next `wait` reports a lost display.
            let _ =
                server.connection.xfixes_select_selection_input(server.helper, clipboard, events);
        }
    }
}

impl X11 {
    pub fn clipboard_changed_hands(&self, change: &SelectionNotifyEvent) {
        self.selections.borrow_mut().changes += 1;
        self.overtake_requests();
        let has_owner_quit = Some(change.subtype != SelectionEvent::SET_SELECTION_OWNER);
        self.tell_follower(match change.owner {
            NONE => ClipboardEvent::Emptied { has_owner_quit },
            _ => ClipboardEvent::Changed,
        });
    }

    fn tell_follower(&self, event: ClipboardEvent) {
        if self.selections.borrow().is_followed {
            self.emit(Event::Clipboard(event));
        }
    }

    fn selection_of(&self, board: Board) -> Atom {
        match board {
            Board::Clipboard => self.server.atoms.CLIPBOARD,
            Board::Primary => AtomEnum::PRIMARY.into(),
        }
    }

    /// The high bits of an id say which client made it.
    fn are_of_one_client(&self, one: Window, other: Window) -> bool {
        (one ^ other) & !self.server.connection.setup().resource_id_mask == 0
    }

    fn hidden_window_of_client(&self, any: Window) -> XResult<Option<deskhand_desktop::Window>> {
        let mut own = self.server.connection.query_tree(self.server.root)?.reply()?.children;
        own.retain(|it| any != NONE && self.are_of_one_client(*it, any));
        Ok(self.describe_each(&own)?.into_iter().map(|it| it.0).find(|it| !it.app_id.is_empty()))
    }

    fn windows_of_client(&self, any: Window) -> XResult<Vec<WindowId>> {
        let managed = self.server.ask(self.server.root, self.server.atoms._NET_CLIENT_LIST)?;
        let own = managed.numbers().into_iter().filter(|it| self.are_of_one_client(*it, any));
        Ok(own.map(|window| WindowId(window.into())).collect())
    }
}
