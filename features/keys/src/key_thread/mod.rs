//! The thread that reads, decides and writes keys. It sleeps in one place, shares no lock, and
//! leaves all else, even logging, to the main thread.

#[cfg(test)]
mod tests;
mod worker;

use std::{
    future::poll_fn,
    sync::{Arc, mpsc},
    task::{Poll, Waker},
    time::Duration,
};

use atomic_waker::AtomicWaker;
use deskhand_core::{Error, Result};
use deskhand_desktop::{Device, Hold, KeyPort, Layout, Output, Presence, Wishes};
use deskhand_key_engine::{Control, Keywords, Mode, News, Request, Rules, Situation, Step, Stroke};

use self::worker::Worker;

const PATIENCE_AT_END: Duration = Duration::from_secs(1);

pub enum Order {
    Configure(Arc<Rules>, Wishes),
    /// As that, but modifiers that are held go on working.
    Edit(Arc<Rules>, Wishes),
    Replay(Vec<Step>),
    SendLate(Stroke),
    Wishes(Wishes),
    Situation(Situation),
    Layout(Arc<Layout>),
    Presence(Presence),
    Trace(bool),
    Control(Control),
    PaletteOpened,
    /// Takes the keys since then out of the macro.
    UnrecordPalette,
    /// Ends a pause, and tries again for keyboards that could not be had.
    Resume,
    Answer(u32),
    Insert {
        steps: Vec<Step>,
        turn: Option<u32>,
        number: u32,
    },
    Keywords(Option<Arc<Keywords>>),
    /// Comes back as [`Report::CaughtUp`].
    CatchUp(u32),
}

#[derive(Debug)]
pub enum Report {
    State(State),
    Devices(Vec<(Device, Hold)>),
    News(News),
    /// Only while tracing.
    Sent(Output),
    /// Only while tracing: nothing more is waiting to go out.
    Played,
    Request(Arc<Request>, u32),
    Refused(String),
    /// The port closed by itself, and will be opened again.
    Lost(String),
    /// The engine panicked, and has been replaced.
    Fault,
    CaughtUp(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    Running(Mode),
    /// Another login has the keyboards, or it is not known yet whose they are.
    Away,
    Unavailable(String),
}

/// The main thread's end. Dropping it gives the keyboards back.
pub struct KeyThread {
    orders: Option<mpsc::Sender<Order>>,
    waker: Waker,
    /// Closes when the thread has ended.
    ended: mpsc::Receiver<()>,
}

pub struct Reports(mpsc::Receiver<Report>, Arc<AtomicWaker>);

impl Reports {
    pub async fn next(&self) -> Option<Report> {
        poll_fn(|context| {
            self.1.register(context.waker());
            match self.0.try_recv() {
                Err(mpsc::TryRecvError::Empty) => Poll::Pending,
                outcome => Poll::Ready(outcome.ok()),
            }
        })
        .await
    }
}

impl KeyThread {
    pub fn start(port: Box<dyn KeyPort>) -> Result<(Self, Reports)> {
        let ((orders, inbox), (outbox, reports)) = (mpsc::channel(), mpsc::channel());
        let ((alive, ended), waker, reader) = (mpsc::channel(), port.waker(), Arc::default());
        let main_thread = Arc::clone(&reader);
        let run = move || {
            let _alive: mpsc::Sender<()> = alive;
            Worker::new(port, outbox, main_thread).run(&inbox);
        };
        let thread = std::thread::Builder::new().name("keys".into()).spawn(run);
        thread.map_err(|error| Error::failed(format!("Cannot start a thread: {error}")))?;
        Ok((Self { orders: Some(orders), waker, ended }, Reports(reports, reader)))
    }

    pub fn send(&self, order: Order) {
        if self.orders.as_ref().is_some_and(|orders| orders.send(order).is_ok()) {
            self.waker.wake_by_ref();
        }
    }
}

impl Drop for KeyThread {
    /// It waits, since whoever comes next would find the keyboards taken.
    fn drop(&mut self) {
        self.orders = None;
        self.waker.wake_by_ref();
        let _left_to_the_watchdog = self.ended.recv_timeout(PATIENCE_AT_END);
    }
}
