//! A thread that only types. It has an engine with no rules, takes no keyboard, and ends when idle
//! if its port may.

use std::{
    cell::RefCell,
    sync::{Arc, Mutex, PoisonError},
    task::Waker,
    time::{Duration, Instant},
};

use async_channel::Sender;
use deskhand_core::{Error, Host, Result};
use deskhand_desktop::{KeyPort, Layout, Output, PortEvent, TextRoute, Wishes};
use deskhand_key_engine::{Engine, News, Occasion, Request, Rules, Sink, Step, Timing};

/// On X11 an app may look up what a key typed only some time later, and closing forgets that.
const LINGER: Duration = Duration::from_secs(5);

const KEY_DELAY: Duration = Duration::from_millis(1);

struct Errand {
    steps: Vec<Step>,
    layout: Arc<Layout>,
    done: Sender<Result<()>>,
}

/// `None` once the thread has ended.
type Inbox = Arc<Mutex<Option<Vec<Errand>>>>;

pub struct Typist {
    inbox: Inbox,
    waker: Waker,
}

impl Typist {
    pub async fn send(host: &Host, last: &RefCell<Option<Self>>, steps: Vec<Step>) -> Result<()> {
        let (remapping, (done, outcome)) =
            (&host.desktop.display.remapping, async_channel::bounded(1));
        let mut errand = Some(Errand { steps, layout: remapping.make_way(), done });
        if let Some(Self { inbox, waker }) = &*last.borrow()
            && let Some(waiting) = &mut *inbox.lock().unwrap_or_else(PoisonError::into_inner)
        {
            waiting.extend(errand.take());
            waker.wake_by_ref();
        }
        if let Some(errand) = errand {
            last.replace(Some(Self::start(remapping.typist()?, errand)?));
        }
        outcome
            .recv()
            .await
            .inspect_err(|_| drop(last.take()))
            .map_err(|_| Error::fault("Typing"))?
    }

    fn start(port: Box<dyn KeyPort>, first: Errand) -> Result<Self> {
        let (inbox, waker) = (Arc::new(Mutex::new(Some(vec![first]))), port.waker());
        let shared = inbox.clone();
        let work = move || {
            let mut outlet = Outlet { port, outcome: None };
            if let Err(error) = outlet.serve(&shared) {
                let left = shared.lock().unwrap_or_else(PoisonError::into_inner).take();
                left.into_iter()
                    .flatten()
                    .for_each(|it| drop(it.done.try_send(Err(error.clone()))));
            }
        };
        let thread = std::thread::Builder::new().name("typist".into()).spawn(work);
        thread.map_err(|error| Error::failed(format!("Cannot start a thread: {error}")))?;
        Ok(Self { inbox, waker })
    }
}

struct Outlet {
    port: Box<dyn KeyPort>,
    /// Of the errand at hand, once it is known.
    outcome: Option<Result<()>>,
}

/// Even after a panic, no key stays down.
impl Drop for Outlet {
    fn drop(&mut self) {
        self.port.close();
    }
}

impl Outlet {
    fn serve(&mut self, inbox: &Inbox) -> Result<()> {
        self.port.open(Wishes { is_ignored: Arc::new(|_| true), watches_pointers: false })?;
        // It knows what an earlier errand holds down.
        let timing = Timing { output_delay: KEY_DELAY, ..Timing::default() };
        let (mut engine, origin) =
            (Engine::new(Arc::new(Rules { timing, ..Rules::default() })), Instant::now());
        let linger = Some(LINGER).filter(|_| !self.port.is_best_left_open());
        let mut until = linger.map(|linger| Instant::now() + linger);
        loop {
            let mut waiting = inbox.lock().unwrap_or_else(PoisonError::into_inner);
            let errands = waiting.as_mut().map(std::mem::take).unwrap_or_default();
            if errands.is_empty() && until.is_some_and(|until| until <= Instant::now()) {
                *waiting = None;
                return Ok(());
            }
            drop(waiting);
            for Errand { steps, layout, done } in errands {
                let outcome = self.play(&mut engine, origin, &steps, layout);
                let _asker_gone = done.try_send(outcome.clone());
                // What it has left half done is undone by closing.
                outcome?;
                until = linger.map(|linger| Instant::now() + linger);
            }
            self.wait(until.map(|until| until.saturating_duration_since(Instant::now())))?;
        }
    }

    fn play(
        &mut self,
        engine: &mut Engine,
        origin: Instant,
        steps: &[Step],
        layout: Arc<Layout>,
    ) -> Result<()> {
        engine.set_layout(layout);
        engine.insert(steps, None, 0);
        self.outcome = None;
        self.port.set_aside_held_keys(true);
        loop {
            engine.run(origin.elapsed(), self);
            match self.outcome.clone() {
                Some(Err(error)) => return Err(error),
                Some(Ok(())) if self.port.has_room() => break,
                _ => {
                    self.wait(engine.deadline().map(|due| due.saturating_sub(origin.elapsed())))?
                }
            }
        }
        // Nothing is to wait for the turn that the insertion has opened.
        engine.pointer_used(origin.elapsed());
        self.port.set_aside_held_keys(false);
        self.wait(Some(Duration::ZERO))
    }

    fn wait(&mut self, timeout: Option<Duration>) -> Result<()> {
        let mut events = Vec::new();
        self.port.wait(timeout, &mut events)?;
        events.into_iter().try_for_each(|event| match event {
            PortEvent::Stalled => Err(Error::failed("The app has stopped taking keys")),
            PortEvent::Refused(reason) => Err(Error::failed(reason)),
            _ => Ok(()),
        })
    }
}

impl Sink for Outlet {
    fn send(&mut self, output: Output) {
        self.port.send(output);
    }

    fn has_room(&self) -> bool {
        self.port.has_room()
    }

    fn start_text(&mut self, text: &Arc<str>, is_in_layout: bool) -> TextRoute {
        self.port.start_text(text, is_in_layout)
    }

    fn request(&mut self, _: Arc<Request>, _: u32) {}

    fn tell(&mut self, news: News) {
        match news {
            News::Turn(_, Occasion::Inserted(_)) => self.outcome = Some(Ok(())),
            News::Turn(..) => self.outcome = Some(Err(super::untypable())),
            _ => {}
        }
    }
}
