//! How a screen asks a worker for its rows or its preview.

use std::{
    sync::mpsc::{self, Receiver, TryRecvError},
    time::Duration,
};

use crate::{
    Host,
    tasks::{Task, on_worker},
};

/// The answer to the last question. That to an earlier one never takes its place.
pub struct Latest<Q, A> {
    host: Host,
    /// Most answers come at once, and waiting so long for one saves drawing a frame of old rows.
    patience: Duration,
    answered: Option<(Q, A)>,
    open: Option<(Q, Receiver<A>, Task)>,
}

impl<Q: PartialEq, A: Default + Send + 'static> Latest<Q, A> {
    pub fn new(host: &Host, patience: Duration) -> Self {
        Self { host: host.clone(), patience, answered: None, open: None }
    }

    /// Starts `work` unless this was the last question. The palette is refreshed for a late answer,
    /// which the next call takes in.
    pub fn ask(&mut self, question: Q, work: impl FnOnce() -> A + Send + 'static) {
        if self.answered.as_ref().is_some_and(|(last, _)| *last == question) {
            self.open = None;
        } else if let Some((_, answer, _)) = self.open.as_ref().filter(|open| open.0 == question) {
            match answer.try_recv() {
                Err(TryRecvError::Empty) => {}
                answer => {
                    (self.answered, self.open) =
                        (Some((question, answer.unwrap_or_default())), None)
                }
            }
        } else {
            let ((reply, answer), host) = (mpsc::channel(), self.host.clone());
            let done = on_worker(move || drop(reply.send(work())));
            if let Ok(answer) = answer.recv_timeout(self.patience) {
                (self.answered, self.open) = (Some((question, answer)), None);
                return;
            }
            let refresh = self.host.tasks.spawn(async move {
                done.await.unwrap_or_else(|error| host.report(&error));
                host.palette().refresh();
            });
            self.open = Some((question, answer, refresh));
        }
    }

    /// The last that came in, with its question.
    pub fn answered(&self) -> Option<&(Q, A)> {
        self.answered.as_ref()
    }

    pub fn is_waiting(&self) -> bool {
        self.open.is_some()
    }
}
