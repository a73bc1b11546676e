//! What a recorder's thread hands to the test.

use std::{
    collections::VecDeque,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use crate::keyboard::name_of;

#[derive(Default)]
pub(super) struct Log {
    seen: Mutex<Seen>,
    arrival: Condvar,
}

#[derive(Default)]
struct Seen {
    events: VecDeque<(String, Instant)>,
    pointer: Option<(i32, i32)>,
}

impl Seen {
    fn text(&self) -> String {
        Vec::from_iter(self.events.iter().map(|(event, _)| event.as_str())).join(" ")
    }
}

impl Log {
    pub fn key(&self, code: u32, down: bool) {
        self.push(Instant::now(), &name_of(code), down);
    }

    pub fn button(&self, number: u32, down: bool) {
        self.push(Instant::now(), &format!("Mouse{number}"), down);
    }

    pub fn motion(&self, x: i32, y: i32) {
        self.seen().pointer = Some((x, y));
    }

    pub fn pointer(&self) -> Option<(i32, i32)> {
        self.seen().pointer
    }

    pub fn text(&self) -> String {
        self.seen().text()
    }

    pub fn take(&self) -> String {
        let mut seen = self.seen();
        let text = seen.text();
        seen.events.clear();
        text
    }

    pub fn next(&self, timeout: Duration) -> Option<(String, Instant)> {
        let waited =
            self.arrival.wait_timeout_while(self.seen(), timeout, |seen| seen.events.is_empty());
        waited.unwrap_or_else(PoisonError::into_inner).0.events.pop_front()
    }

    fn push(&self, arrived: Instant, name: &str, down: bool) {
        let sign = if down { '+' } else { '-' };
        self.seen().events.push_back((format!("{sign}{name}"), arrived));
        self.arrival.notify_all();
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
