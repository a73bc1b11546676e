//! A connection to a helper.

use std::{
    io::{ErrorKind, Read, Write},
    os::{
        fd::{AsFd, BorrowedFd},
        unix::net::UnixStream,
    },
    time::{Duration, Instant},
};

use deskhand_desktop::{Error, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    silent, unanswered,
    wire::{Errand, News, Order},
};

/// A compositor that is silent for this long is showing the user nothing either.
const PATIENCE: Duration = Duration::from_secs(3);

type Then = Box<dyn FnOnce(Result<Value>) + Send>;

pub struct Link {
    stream: UnixStream,
    unread: Vec<u8>,
    news: Vec<News>,
    asked: u64,
    awaited: Vec<(u64, Then)>,
    /// The last answer that nobody awaited, with `changes` at that time.
    answer: Option<(u64, Result<Value>, u64)>,
    changes: u64,
}

impl Link {
    pub fn new(stream: UnixStream) -> Result<Self> {
        stream.set_write_timeout(Some(PATIENCE)).map_err(unanswered)?;
        let (unread, news, asked, awaited, answer, changes) = Default::default();
        Ok(Self { stream, unread, news, asked, awaited, answer, changes })
    }

    pub fn tell(&mut self, orders: &[Order]) -> Result<()> {
        self.write(None, orders)
    }

    /// `then` is dropped if the link is. It is what keeps open the files that the orders name.
    pub fn send(
        &mut self,
        orders: &[Order],
        then: impl FnOnce(Result<Value>) + Send + 'static,
    ) -> Result<()> {
        self.asked += 1;
        self.awaited.push((self.asked, Box::new(then)));
        self.write(Some(self.asked), orders)
    }

    /// Waits for the answer. With it comes the count of the changes that were announced before.
    pub fn ask<T: DeserializeOwned>(&mut self, orders: &[Order]) -> Result<(T, u64)> {
        self.asked += 1;
        self.write(Some(self.asked), orders)?;
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some((_, answer, changes)) = self.answer.take().filter(|it| it.0 == self.asked) {
                return Ok((serde_json::from_value(answer?).map_err(unanswered)?, changes));
            }
            self.read(deadline.checked_duration_since(Instant::now()).ok_or_else(silent)?)?;
        }
    }

    pub fn is_awaiting(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// How many have been announced so far.
    pub fn changes(&mut self) -> Result<u64> {
        self.catch_up().map(|()| self.changes)
    }

    /// What follows a hotkey is left for the next call, by when the palette is there to take it.
    pub fn take_news(&mut self) -> Result<Vec<News>> {
        self.catch_up()?;
        let hotkey = self.news.iter().position(|it| matches!(it, News::Pressed { .. }));
        Ok(self.news.drain(..hotkey.map_or(self.news.len(), |at| at + 1)).collect())
    }

    pub fn has_news(&self) -> bool {
        !self.news.is_empty()
    }

    fn catch_up(&mut self) -> Result<()> {
        while self.read(Duration::ZERO)? {}
        Ok(())
    }

    fn write(&mut self, n: Option<u64>, orders: &[Order]) -> Result<()> {
        let mut line = serde_json::to_vec(&Errand { n, orders }).map_err(unanswered)?;
        line.push(b'\n');
        // Half a line would spoil the next.
        self.stream
            .write_all(&line)
            .inspect_err(|_| drop(self.stream.shutdown(std::net::Shutdown::Both)))
            .map_err(unanswered)
    }

    /// Says whether anything came.
    fn read(&mut self, patience: Duration) -> Result<bool> {
        if poll(
            &mut [PollFd::new(&self.stream, PollFlags::IN)],
            Timespec::try_from(patience).ok().as_ref(),
        ) != Ok(1)
        {
            return Ok(false);
        }
        let mut chunk = [0; 16 * 1024];
        match self.stream.read(&mut chunk) {
            Ok(0) => return Err(unanswered("it has ended")),
            Ok(count) => self.unread.extend(&chunk[..count]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(unanswered(error)),
        }
        while let Some(end) = self.unread.iter().position(|byte| *byte == b'\n') {
            let news = serde_json::from_slice(self.unread.drain(..=end).as_slice());
            match news {
                Ok(news) => self.sort(news),
                Err(error) => {
                    tracing::warn!("the helper's news cannot be read: {:?}", error.classify())
                }
            }
        }
        Ok(true)
    }

    fn sort(&mut self, news: News) {
        self.changes += u64::from(matches!(news, News::Changed { .. }));
        let News::Done { n, result, error } = news else { return self.news.push(news) };
        let answer = error.map_or(Ok(result), |error| Err(Error::Failed(error)));
        match self.awaited.iter().position(|it| it.0 == n) {
            Some(at) => self.awaited.remove(at).1(answer),
            None => self.answer = Some((n, answer, self.changes)),
        }
    }
}

impl AsFd for Link {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.stream.as_fd()
    }
}
