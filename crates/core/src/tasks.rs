//! Futures on the main thread, and workers for whatever would block it.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    future::poll_fn,
    panic::AssertUnwindSafe,
    rc::Rc,
    sync::mpsc,
    task::{Poll, Waker},
    time::{Duration, Instant},
};

use async_channel::{Receiver, Sender};
use async_task::Runnable;
use deskhand_desktop::Watch;
use futures_lite::FutureExt;

use crate::{Error, Registration, Result};

/// Dropping a task cancels it, unless it was detached.
pub type Task = async_task::Task<()>;

pub type LocalFuture<T> = futures_lite::future::BoxedLocal<T>;

type Timers = Rc<RefCell<BTreeMap<(Instant, u64), Waker>>>;

pub struct Tasks {
    ready: mpsc::Receiver<Runnable>,
    schedule: mpsc::Sender<Runnable>,
    main_thread: Waker,
    timers: Timers,
    timers_made: Cell<u64>,
}

impl Tasks {
    pub(crate) fn new(main_thread: Waker) -> Self {
        let (schedule, ready) = mpsc::channel();
        Self { ready, schedule, main_thread, timers: Timers::default(), timers_made: Cell::new(0) }
    }

    /// The future first runs when the caller has returned to the event loop. A panic ends it alone.
    pub fn spawn(&self, future: impl Future<Output = ()> + 'static) -> Task {
        let (schedule, main_thread) = (self.schedule.clone(), self.main_thread.clone());
        let guarded = async move { drop(AssertUnwindSafe(future).catch_unwind().await) };
        let (runnable, task) = async_task::spawn_local(guarded, move |runnable| {
            match schedule.send(runnable) {
                Ok(()) => main_thread.wake_by_ref(),
                // The loop has ended, and a local future must not be dropped on another thread.
                Err(unsent) => std::mem::forget(unsent),
            }
        });
        runnable.schedule();
        task
    }

    /// Dropping the future removes its timer, so it wakes nothing.
    pub fn sleep(&self, duration: Duration) -> impl Future<Output = ()> + use<> {
        let key = (Instant::now() + duration, self.timers_made.get());
        self.timers_made.set(key.1 + 1);
        let timers = self.timers.clone();
        let cleanup = Registration::on_drop({
            let timers = timers.clone();
            move || drop(timers.borrow_mut().remove(&key))
        });
        poll_fn(move |context| {
            let _ = &cleanup;
            if Instant::now() >= key.0 {
                return Poll::Ready(());
            }
            timers.borrow_mut().insert(key, context.waker().clone());
            Poll::Pending
        })
    }

    /// `None` if `future` takes longer.
    pub async fn within<T>(&self, limit: Duration, future: impl Future<Output = T>) -> Option<T> {
        let too_late = async {
            self.sleep(limit).await;
            None
        };
        async { Some(future.await) }.or(too_late).await
    }

    /// Brings what a watch tells on its own thread to `hear` on this one, until it is dropped.
    pub fn follow<T: Send + 'static>(
        &self,
        watch: impl FnOnce(Box<dyn Fn(T) + Send + Sync>) -> Watch,
        hear: impl Fn(T) + 'static,
    ) -> Task {
        let (changed, changes) = async_channel::unbounded();
        let watch = watch(Box::new(move |news| drop(changed.try_send(news))));
        self.spawn(async move {
            let _watch = watch;
            while let Ok(news) = changes.recv().await {
                hear(news);
            }
        })
    }

    /// Waits for a message, and then until none has come for `quiet`. False once it is closed.
    pub async fn settled(&self, changes: &Receiver<()>, quiet: Duration) -> bool {
        if changes.recv().await.is_err() {
            return false;
        }
        while let Some(Ok(())) = self.within(quiet, changes.recv()).await {}
        true
    }

    /// Runs what is due until all tasks wait again, and says whether anything was.
    pub fn run_ready(&self) -> bool {
        let later = self.timers.borrow_mut().split_off(&(Instant::now(), u64::MAX));
        self.timers.replace(later).into_values().for_each(Waker::wake);
        self.ready.try_iter().map(Runnable::run).count() > 0
    }

    /// How long the main thread may sleep.
    pub fn until_next_timer(&self) -> Option<Duration> {
        let timers = self.timers.borrow();
        timers.keys().next().map(|(due, _)| due.saturating_duration_since(Instant::now()))
    }
}

/// Lets tasks take turns at something that spans an `await`.
pub struct Lock(Sender<()>, Receiver<()>);

impl Default for Lock {
    fn default() -> Self {
        let (sender, receiver) = async_channel::bounded(1);
        Self(sender, receiver)
    }
}

impl Lock {
    /// It is held until the result is dropped.
    pub async fn take(&self) -> Registration {
        let _never_closed = self.0.send(()).await;
        let held = self.1.clone();
        Registration::on_drop(move || held.try_recv().unwrap_or_default())
    }
}

/// Starts `work` now, on a thread that ends with it. Dropping the future drops the result.
pub fn on_worker<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = Result<T>> {
    let (job, result) = with_result(work);
    // If no thread can be had the job is dropped, which the result reports.
    drop(std::thread::Builder::new().name("worker".into()).spawn(job));
    result
}

/// Splits `work` into a job for another thread and the future of what it returns.
pub(crate) fn with_result<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> (impl FnOnce() + Send, impl Future<Output = Result<T>>) {
    let (sender, receiver) = async_channel::bounded(1);
    let job = move || drop(sender.try_send(work()));
    (job, async move { receiver.recv().await.map_err(|_| Error::fault("A background job")) })
}
