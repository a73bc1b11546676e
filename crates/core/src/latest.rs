//! How a screen asks a worker for its rows or its preview.

use std::{
    sync::mpsc::{self, Receiver, TryRecvError},
    time::{Duration, Instant},
};

use crate::{
    Host,
    tasks::{Task, on_worker},
};

type Timed<A> = (A, Duration);

/// The answer to the last question. That to an earlier one never takes its place.
pub struct Latest<Q, A> {
    host: Host,
    /// Most answers come at once, and waiting so long for one saves drawing a frame of old rows.
    patience: Duration,
    answered: Option<(Q, A)>,
    open: Option<(Q, Receiver<Timed<A>>, Task)>,
    /// The last one took longer than that, and so will the next.
    is_slow: bool,
}

impl<Q: PartialEq, A: Default + Send + 'static> Latest<Q, A> {
    pub fn new(host: &Host, patience: Duration) -> Self {
        Self { host: host.clone(), patience, answered: None, open: None, is_slow: false }
    }

    /// Starts `work` unless this was the last question. The palette is refreshed for a late answer,
    /// which the next call takes in.
    pub fn ask(&mut self, question: Q, work: impl FnOnce() -> A + Send + 'static) {
        if self.answered.as_ref().is_some_and(|(last, _)| *last == question) {
            self.open = None;
        } else if let Some((_, answer, _)) = self.open.as_ref().filter(|open| open.0 == question) {
            match answer.try_recv() {
                Err(TryRecvError::Empty) => {}
                answer => self.take(question, answer.unwrap_or_default()),
            }
        } else {
            let ((reply, answer), host) = (mpsc::channel(), self.host.clone());
            let start = Instant::now();
            let done = on_worker(move || drop(reply.send((work(), start.elapsed()))));
            if let Ok(answer) = answer.recv_timeout(self.patience * u32::from(!self.is_slow)) {
                return self.take(question, answer);
            }
            let refresh = self.host.tasks.spawn(async move {
                done.await.unwrap_or_else(|error| host.report(&error));
                host.palette().refresh();
            });
            self.open = Some((question, answer, refresh));
        }
    }

    fn take(&mut self, question: Q, (answer, time): Timed<A>) {
        (self.answered, self.open, self.is_slow) =
            (Some((question, answer)), None, time > self.patience);
    }

    /// The last that came in, with its question.
    pub fn answered(&self) -> Option<&(Q, A)> {
        self.answered.as_ref()
    }

    pub fn is_waiting(&self) -> bool {
        self.open.is_some()
    }
}
