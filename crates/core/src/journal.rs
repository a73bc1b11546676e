//! The log's latest lines, for the console.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use async_channel::{Receiver, Sender};
pub use tracing::Level;

const MOST_LINES: usize = 1000;
const LONGEST_LINE: usize = 1000;

static JOURNAL: Mutex<Journal> =
    Mutex::new(Journal { lines: VecDeque::new(), written: 0, listeners: Vec::new() });

struct Journal {
    lines: VecDeque<Line>,
    written: u64,
    listeners: Vec<Sender<()>>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub number: u64,
    pub time: Instant,
    pub level: Level,
    pub text: String,
}

fn journal() -> MutexGuard<'static, Journal> {
    JOURNAL.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn write(level: Level, text: &str) {
    let mut journal = journal();
    journal.written += 1;
    let (number, text) = (journal.written, format!("{text:.LONGEST_LINE$}"));
    journal.lines.truncate(MOST_LINES - 1);
    journal.lines.push_front(Line { number, time: Instant::now(), level, text });
    journal.listeners.retain(|it| !it.try_send(()).is_err_and(|error| error.is_closed()));
}

/// The latest first.
pub fn lines() -> Vec<Line> {
    journal().lines.iter().cloned().collect()
}

/// Gets a message after new lines.
pub fn listen() -> Receiver<()> {
    let (sender, receiver) = async_channel::bounded(1);
    journal().listeners.push(sender);
    receiver
}
