//! The clipboard through the Shell. Content goes both ways as files in memory.

use std::{
    fs::File,
    io::{self, Read, Write},
    os::fd::AsRawFd,
    sync::Arc,
    task::Waker,
};

use deskhand_desktop::{
    Board, Clipboard, ClipboardEvent, Error, Event, Offer, Offered, Pending, Result, pending,
};
use rustix::fs::{MemfdFlags, memfd_create};
use serde::Deserialize;
use serde_json::Value;

use super::{Gnome, Stage, lender::Lender};
use crate::helper::{unanswered, wire::Order};

#[derive(Deserialize)]
struct Held {
    serial: u64,
    types: Vec<String>,
    /// Whatever it holds, Mutter has put back.
    refilled: bool,
    /// Then it has lost its mark.
    secret: bool,
}

#[derive(Default)]
pub struct Boards {
    pub is_followed: bool,
    lender: Option<Arc<Lender>>,
    /// By [`Board`], the serial of what we last put there.
    pub own: [Option<u64>; 2],
}

impl Stage {
    pub fn served(&self) -> Option<Event> {
        let was_served = self.boards.lender.as_ref()?.was_served();
        (was_served && self.boards.is_followed).then_some(Event::Clipboard(ClipboardEvent::Served))
    }
}

impl Boards {
    fn lend(&mut self, offer: &Offer, waker: Waker) -> zbus::Result<()> {
        let lender = self.lender.take().map_or_else(|| Lender::start(waker), Ok)?;
        self.lender.insert(lender).offer(offer.clone())
    }
}

fn name_of(board: Board) -> String {
    format!("{board:?}").to_lowercase()
}

fn file_with(bytes: &[u8]) -> Result<File> {
    let make = || -> io::Result<File> {
        let mut file = File::from(memfd_create("copy", MemfdFlags::CLOEXEC)?);
        file.write_all(bytes).map(|()| file)
    };
    make().map_err(|error| Error::Failed(format!("There is no memory for the copy: {error}")))
}

impl Gnome {
    fn fetch<T: Send + 'static>(
        &self,
        order: Order,
        then: impl FnOnce(Result<Value>) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (reply, answer) = pending();
        match self.with(|helper| {
            helper.link()?.send(&[order], move |outcome| drop(reply.try_send(then(outcome))))
        }) {
            Ok(()) => answer,
            Err(error) => Box::pin(std::future::ready(Err(error))),
        }
    }
}

impl Clipboard for Gnome {
    fn put(&self, board: Board, offer: Option<Offer>) -> Result<()> {
        let offer = offer.map(Offer::with_aliases);
        self.with(|helper| {
            let lend =
                |offer| {
                    helper.stage.boards.lend(offer, self.0.sleeper.waker()).inspect_err(|error| {
                        tracing::warn!("a copy has only its first form: {error}")
                    })
                };
            let is_lent =
                offer.as_ref().filter(|_| board == Board::Clipboard).map(lend) == Some(Ok(()));
            if !is_lent && offer.iter().flat_map(|it| &it.0).any(|form| form.0 == Offer::SECRET) {
                return Err(Error::Failed("GNOME does not let Deskhand mark this copy as secret. Allow remote desktop sessions".into()));
            }
            let first = offer.as_ref().and_then(|it| it.0.first()).filter(|_| !is_lent);
            let file = first.map(|(_, bytes)| file_with(bytes)).transpose()?;
            let form = first
                .zip(file.as_ref())
                .map(|((mime_type, _), file)| (mime_type.clone(), file.as_raw_fd()));
            let orders = [
                Order::Put { board: name_of(board), form },
                Order::Offered { board: name_of(board) },
            ];
            let held: Held = helper.ask(&orders[usize::from(is_lent)..])?;
            helper.stage.boards.own[board as usize] = Some(held.serial);
            Ok(())
        })
    }

    fn offered(&self, board: Board) -> Pending<Offered> {
        let own = self.with(|helper| helper.stage.boards.own[board as usize]);
        self.fetch(Order::Offered { board: name_of(board) }, move |answer| {
            let Held { serial, mut types, refilled, secret } =
                serde_json::from_value(answer?).map_err(unanswered)?;
            if refilled && own != Some(serial) && !types.is_empty() {
                types.extend(
                    [Offer::REFILL]
                        .into_iter()
                        .chain(secret.then_some(Offer::SECRET))
                        .map(String::from),
                );
            }
            Ok(Offered {
                board,
                serial,
                is_ours: own == Some(serial) && !types.is_empty(),
                types,
                ..Offered::default()
            })
        })
    }

    fn read(&self, offered: &Offered, mime_type: &str, limit: usize) -> Pending<Vec<u8>> {
        if mime_type == Offer::REFILL {
            return Box::pin(std::future::ready(Ok(b"1".into())));
        }
        let mut file = match file_with(&[]) {
            Ok(file) => file,
            Err(error) => return Box::pin(std::future::ready(Err(error))),
        };
        let (board, serial, most) = (
            name_of(offered.board),
            offered.serial,
            limit.saturating_add(1).min(i32::MAX as usize),
        );
        self.fetch(
            Order::Read {
                board,
                serial,
                mime_type: mime_type.into(),
                file: file.as_raw_fd(),
                most,
            },
            move |answer| {
                if answer.map_err(|_| Error::clipboard_stalled())? != true {
                    return Err(Error::ClipboardChanged);
                }
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes).map_err(unanswered)?;
                if bytes.len() > limit { Err(Error::ClipboardOver(limit)) } else { Ok(bytes) }
            },
        )
    }

    fn can_follow(&self) -> bool {
        true
    }

    fn follow(&self, is_wanted: bool) {
        self.with(|helper| {
            helper.stage.boards.is_followed = is_wanted;
            helper.tell(&[Order::Follow { on: is_wanted }]);
        });
    }
}
