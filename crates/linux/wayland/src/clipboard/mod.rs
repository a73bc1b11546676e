//! The clipboard, and dragging out. Threads move the bytes, so a slow app holds up nothing.
//!
//! With `data_control` we see and set the boards at any time. The plain `data_device` serves only
//! while the palette has the keyboard, and for drags.

mod data_control;
mod data_device;

use std::{
    fs::File,
    io::{self, Read, Write},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::net::UnixStream,
    },
    sync::{Mutex, PoisonError},
    thread,
};

use async_channel::Sender;
use deskhand_desktop::{
    Board, CLIPBOARD_PATIENCE, Clipboard, ClipboardEvent, Error, Event, Offer, Offered, Pending,
    Result, pending,
};
use wayland_client::protocol::{
    wl_callback::{self, WlCallback},
    wl_data_device::WlDataDevice,
    wl_data_offer::WlDataOffer,
};

use self::data_control::Control;
pub use self::data_control::bind_data_control;
use crate::{State, Wayland, on_event};

#[derive(Default)]
pub struct Selection {
    pub device: Option<WlDataDevice>,
    pub control: Option<Box<dyn Control>>,
    /// `None` until it has been asked for, and false until it has told what the boards held then.
    is_control_primed: Option<bool>,
    is_followed: bool,
    /// By [`Board`].
    boards: [Held; 2],
    /// Of a drag that is over us. Destroying it before it leaves would end the drag.
    passing_offer: Option<WlDataOffer>,
    pub is_dragging: bool,
}

#[derive(Default)]
struct Held {
    offer: Option<Box<dyn Incoming>>,
    serial: u64,
    /// Those of ours that the compositor has not cancelled.
    own_sources: u32,
}

/// Another program's offer, under any of the protocols.
trait Incoming {
    fn types(&self) -> Option<&Types>;
    fn send_to(&self, mime_type: &str, sink: BorrowedFd<'_>);
    fn release(&self);
}

/// The MIME types of an offer.
#[derive(Default)]
struct Types(Mutex<Vec<String>>);

impl Types {
    fn list(&self) -> std::sync::MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What we offer. It has no board if it is dragged.
struct Source {
    offer: Offer,
    board: Option<Board>,
}

/// What is waiting for the compositor to have handled our requests so far.
enum Then {
    Prime,
    Describe(Board, Sender<Result<Offered>>),
}

impl Clipboard for Wayland {
    fn put(&self, board: Board, offer: Option<Offer>) -> Result<()> {
        let state = &mut *self.state.borrow_mut();
        state.start_control();
        let source = offer.map(|it| Source { offer: it.with_aliases(), board: Some(board) });
        state.selection.boards[board as usize].own_sources += u32::from(source.is_some());
        match &state.selection.control {
            Some(control) => control.put(board, source, &state.queue),
            None if board == Board::Clipboard => state.put_with_focus(source),
            None => {}
        }
        state.flush();
        Ok(())
    }

    fn offered(&self, board: Board) -> Pending<Offered> {
        let (state, (reply, answer)) = (&mut *self.state.borrow_mut(), pending());
        state.start_control();
        state.connection.display().sync(&state.queue, Then::Describe(board, reply));
        answer
    }

    fn read(&self, offered: &Offered, mime_type: &str, limit: usize) -> Pending<Vec<u8>> {
        let (state, (reply, answer)) = (self.state.borrow(), pending());
        let held = &state.selection.boards[offered.board as usize];
        let Some(offer) = held.offer.as_ref().filter(|_| held.serial == offered.serial) else {
            return Box::pin(std::future::ready(Err(Error::ClipboardChanged)));
        };
        let start = || {
            let (ours, theirs) = UnixStream::pair()?;
            ours.set_read_timeout(Some(CLIPBOARD_PATIENCE))?;
            offer.send_to(mime_type, theirs.as_fd());
            state.flush();
            let read = move || drop(reply.try_send(read_all(ours, limit)));
            thread::Builder::new().name("paste".into()).spawn(read)
        };
        if let Err(error) = start() {
            tracing::warn!("cannot read the clipboard: {error}");
        }
        answer
    }

    fn can_follow(&self) -> bool {
        self.state.borrow().selection.control.is_some()
    }

    fn follow(&self, is_wanted: bool) {
        let state = &mut *self.state.borrow_mut();
        state.selection.is_followed = is_wanted;
        state.start_control();
    }
}

fn read_all(stream: UnixStream, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = (&stream).take(limit as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|_| Error::clipboard_stalled())?;
    if bytes.len() > limit {
        drop(bytes);
        // An owner that is cut off may die of it, and take the copy along.
        let drain = move || io::copy(&mut stream.take(1 << 30), &mut io::sink());
        let _cut_off_after_all = thread::Builder::new().name("paste".into()).spawn(drain);
        return Err(Error::ClipboardOver(limit));
    }
    Ok(bytes)
}

impl State {
    /// Not before it is needed, since each copy and selection wakes us from then on.
    fn start_control(&mut self) {
        if let (Some(control), None) =
            (&mut self.selection.control, self.selection.is_control_primed)
        {
            control.start(&self.globals.seat, &self.queue);
            self.connection.display().sync(&self.queue, Then::Prime);
            self.selection.is_control_primed = Some(false);
        }
    }

    fn board_changed(&mut self, board: Board, offer: Option<Box<dyn Incoming>>) {
        let held = &mut self.selection.boards[board as usize];
        let earlier = std::mem::replace(&mut held.offer, offer);
        earlier.iter().for_each(|it| it.release());
        held.serial += 1;
        let event = match held.offer {
            Some(_) => ClipboardEvent::Changed,
            None => ClipboardEvent::Emptied { has_owner_quit: None },
        };
        if board == Board::Clipboard && self.selection.is_control_primed == Some(true) {
            self.tell_follower(event);
        }
    }

    fn tell_follower(&mut self, event: ClipboardEvent) {
        self.events.extend(self.selection.is_followed.then_some(Event::Clipboard(event)));
    }

    fn serve(&mut self, source: &Source, mime_type: &str, sink: OwnedFd) {
        let bytes = source.offer.get(mime_type).cloned().unwrap_or_default();
        let write = move || {
            rustix::io::ioctl_fionbio(&sink, false)?;
            File::from(sink).write_all(&bytes)
        };
        let _pasted_as_empty = thread::Builder::new().name("copy".into()).spawn(write);
        if source.board.is_some() && mime_type != Offer::SECRET {
            self.tell_follower(ClipboardEvent::Served);
        }
    }

    fn source_ended(&mut self, source: &Source) {
        match source.board {
            Some(board) => {
                let count = &mut self.selection.boards[board as usize].own_sources;
                *count = count.saturating_sub(1);
            }
            None => self.end_drag(false),
        }
    }

    fn caught_up(&mut self, _: &WlCallback, _: wl_callback::Event, then: &Then) {
        let Then::Describe(board, reply) = then else {
            self.selection.is_control_primed = Some(true);
            return;
        };
        let Held { offer, serial, own_sources } = &self.selection.boards[*board as usize];
        let _asker_gone = reply.try_send(Ok(Offered {
            board: *board,
            serial: *serial,
            types: offer
                .iter()
                .filter_map(|it| it.types())
                .flat_map(|it| it.list().clone())
                .collect(),
            is_ours: *own_sources > 0,
            ..Offered::default()
        }));
    }
}

on_event!(WlCallback, Then, caught_up);

/// The three protocols' offers are alike in all but name.
macro_rules! incoming {
    ($offer:ty, $event:path) => {
        impl Incoming for $offer {
            fn types(&self) -> Option<&Types> {
                wayland_client::Proxy::data(self)
            }

            fn send_to(&self, mime_type: &str, sink: std::os::fd::BorrowedFd<'_>) {
                self.receive(mime_type.into(), sink);
            }

            fn release(&self) {
                self.destroy();
            }
        }

        impl wayland_client::Dispatch<$offer, Types> for State {
            fn event(
                _: &mut Self,
                _: &$offer,
                event: <$offer as wayland_client::Proxy>::Event,
                types: &Types,
                _: &wayland_client::Connection,
                _: &wayland_client::QueueHandle<Self>,
            ) {
                use $event as Event;
                if let Event::Offer { mime_type } = event {
                    types.list().push(mime_type);
                }
            }
        }
    };
}
use incoming;
