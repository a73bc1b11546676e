//! One load of the script, for as long as its Python lives.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::{Rc, Weak},
    time::{Duration, Instant},
};

use async_channel::Sender;
use deskhand_core::{
    Broadcast, Error, Host, Result,
    journal::{self, Level},
    tasks::Task,
};
use deskhand_desktop::WindowId;
use deskhand_key_engine::{Callback, Situation, Step, Stroke};
use deskhand_services::{KeyStream, Pasteboard, Saved, ScriptRules};

use crate::{
    chooser::News,
    judging::Judging,
    python::Child,
    runs::RunState,
    service::Script,
    tables::without_python,
    wire::{Envelope, Event, Focus, Message},
};

/// The key of a function that has failed is still sent, if it is no older than this.
const STILL_FRESH: Duration = Duration::from_millis(500);
/// After this the console shows where a function is, and Esc interrupts it.
const OVERDUE: Duration = Duration::from_secs(2);
const MOST_OPEN_CALLS: usize = 256;
/// After so many messages in a row the rest of the program gets a turn, and a flood has to wait.
const BURST: (usize, Duration) = (100, Duration::from_millis(5));
/// How many of a function's number's bits are the script's own.
const FUNCTION_BITS: u32 = 24;

struct OpenCall {
    function: u32,
    stroke: Option<Stroke>,
    since: Instant,
    window: Option<WindowId>,
}

pub struct Process {
    pub host: Host,
    script: Weak<Script>,
    pub stream: Rc<KeyStream>,
    child: Child,
    first_function: u32,
    pub rules: RefCell<Option<Rc<ScriptRules>>>,
    /// Gets how the load has gone.
    loaded: Sender<Result<()>>,
    judging: RefCell<Judging>,
    pub reads_controls: Cell<bool>,
    /// The oldest first.
    calls: RefCell<VecDeque<OpenCall>>,
    minding: Cell<Option<Task>>,
    is_overdue: Cell<bool>,
    /// The names of the actions that are running.
    running: RefCell<Vec<String>>,
    /// What lets go of the keys and buttons that it holds.
    pub releases: RefCell<Vec<Step>>,
    pub saved_clipboards: RefCell<Vec<Saved>>,
    pub chooser_news: Broadcast<News>,
    /// Its visit, and the verdict that holds while it is open.
    pub open_chooser: Cell<Option<(u64, u32)>>,
    pub has_ended: Cell<bool>,
    _hearing: Task,
}

/// It stays out of the log file, since a script may print anything.
pub fn to_console(level: u8, text: &str) {
    let level = [(40, Level::ERROR), (30, Level::WARN), (20, Level::INFO)]
        .into_iter()
        .find(|it| level >= it.0);
    // The console has the latest at the top.
    text.lines()
        .rev()
        .filter(|it| !it.trim().is_empty())
        .for_each(|line| journal::write(level.map_or(Level::DEBUG, |it| it.1), line));
}

impl Process {
    pub fn start(
        script: &Rc<Script>,
        child: Child,
        load: u8,
        loaded: Sender<Result<()>>,
    ) -> Rc<Self> {
        let (host, inbox) = (script.host.clone(), child.inbox.clone());
        Rc::new_cyclic(|me: &Weak<Self>| {
            let (me, tasks) = (me.clone(), host.clone());
            let hear = async move {
                let mut in_a_row = 0;
                while let (Ok(envelope), Some(me)) = (inbox.recv().await, me.upgrade()) {
                    me.hear(envelope);
                    drop(me);
                    in_a_row += 1;
                    if in_a_row >= BURST.0 && !inbox.is_empty() {
                        in_a_row = 0;
                        tasks.tasks.sleep(BURST.1).await;
                    }
                }
                me.upgrade().iter().for_each(|me| me.end());
            };
            Self {
                _hearing: host.tasks.spawn(hear),
                script: Rc::downgrade(script),
                stream: host.service(),
                host,
                child,
                first_function: u32::from(load) << FUNCTION_BITS,
                rules: RefCell::default(),
                loaded,
                judging: RefCell::default(),
                reads_controls: Cell::new(false),
                calls: RefCell::default(),
                minding: Cell::default(),
                is_overdue: Cell::new(false),
                running: RefCell::default(),
                releases: RefCell::default(),
                saved_clipboards: RefCell::default(),
                chooser_news: Broadcast::default(),
                open_chooser: Cell::new(None),
                has_ended: Cell::new(false),
            }
        })
    }

    pub fn id(&self) -> Option<u32> {
        self.child.id().filter(|_| !self.has_ended.get())
    }

    pub fn send(&self, event: &Event) -> bool {
        !self.has_ended.get() && self.child.send(event)
    }

    pub fn is_busy(&self) -> bool {
        self.is_overdue.get() || !self.running.borrow().is_empty()
    }

    /// For an action that we start, so that Esc cancels it from now on.
    pub fn expect_run(&self, name: &str) {
        self.running.borrow_mut().push(name.into());
        self.stream.script_changed.notify();
    }

    /// Esc is the app's again afterwards, even if the function goes on.
    pub fn cancel(&self) {
        self.send(&Event::Cancel { name: None });
        if self.is_overdue.take() {
            self.stream.script_changed.notify();
        }
    }

    fn focused(&self) -> Option<WindowId> {
        self.host.desktop.display.windows.focused()
    }

    pub fn verdicts(&self, situation: &Situation) -> Vec<u32> {
        let rules = self
            .rules
            .borrow()
            .clone()
            .filter(|it| it.rules.tables.iter().any(|table| table.condition.verdict.is_some()));
        let Some(script) = rules else { return Vec::new() };
        let (verdicts, question) =
            self.judging.borrow_mut().verdicts(&script.rules, situation, self.focused());
        question.iter().for_each(|question| _ = self.send(question));
        verdicts.into_iter().chain(self.open_chooser.get().map(|it| it.1)).collect()
    }

    pub fn call(
        self: &Rc<Self>,
        Callback { function, is_repeat, stroke }: Callback,
        situation: &Situation,
    ) {
        let (own, window, mut calls) =
            (function.wrapping_sub(self.first_function), self.focused(), self.calls.borrow_mut());
        if is_repeat && calls.iter().any(|it| it.function == own) {
            return;
        }
        let is_ours = own >> FUNCTION_BITS == 0 && calls.len() < MOST_OPEN_CALLS;
        if !is_ours
            || !self.send(&Event::Call { function: own, focus: Focus::of(situation, window) })
        {
            return stroke.into_iter().for_each(|stroke| self.stream.send_late(stroke));
        }
        calls.push_back(OpenCall { function: own, stroke, since: Instant::now(), window });
        if calls.len() == 1 {
            self.mind_the_time();
        }
    }

    fn mind_the_time(self: &Rc<Self>) {
        let (me, pause) = (Rc::downgrade(self), self.host.tasks.sleep(OVERDUE));
        self.minding.set(Some(self.host.tasks.spawn(async move {
            pause.await;
            if let Some(me) = me.upgrade().filter(|me| me.send(&Event::Overdue)) {
                me.is_overdue.set(true);
                me.stream.script_changed.notify();
            }
        })));
    }

    fn finish_call(self: &Rc<Self>, has_failed: bool) {
        let Some(call) = self.calls.borrow_mut().pop_front() else { return };
        if let Some(stroke) = call.stroke.filter(|_| {
            has_failed && call.since.elapsed() < STILL_FRESH && call.window == self.focused()
        }) {
            self.stream.send_late(stroke);
        }
        self.minding.take();
        if !self.calls.borrow().is_empty() {
            self.mind_the_time();
        }
        if self.is_overdue.take() {
            self.stream.script_changed.notify();
        }
    }

    fn hear(self: &Rc<Self>, Envelope { n, message }: Envelope) {
        let Some(script) = self.script.upgrade() else { return };
        match message {
            Message::Tables(tables) => {
                let (rules, mistakes) = tables.read(self.first_function);
                script.tell_of(mistakes);
                // A condition's function may itself edit a table.
                let conditions = |it: &ScriptRules| {
                    Vec::from_iter(it.rules.tables.iter().filter_map(|it| it.condition.verdict))
                };
                let now = conditions(&rules);
                if self
                    .rules
                    .replace(Some(rules.into()))
                    .is_none_or(|before| conditions(&before) != now)
                {
                    self.judging.borrow_mut().ask_again();
                }
                let _is_an_edit = self.loaded.try_send(Ok(()));
                self.stream.script_changed.notify();
            }
            Message::Failed { traceback } => {
                drop(self.loaded.try_send(Err(Error::failed(traceback))))
            }
            Message::Done { raised } => self.finish_call(raised),
            Message::Verdicts { serial, hold, reads_controls } => {
                self.reads_controls.update(|before| before || reads_controls);
                if self.judging.borrow_mut().hear(serial, hold) {
                    self.stream.script_changed.notify();
                }
            }
            Message::Log { level, text, run } => {
                to_console(level, &text);
                run.iter().for_each(|name| script.runs.borrow_mut().write(name, level, &text));
            }
            Message::Run { name, state } => {
                let mut running = self.running.borrow_mut();
                match running.iter().position(|it| *it == name) {
                    _ if state == RunState::Running => running.push(name.clone()),
                    Some(at) => drop(running.remove(at)),
                    None => {}
                }
                drop(running);
                script.set_run(&name, state);
                self.stream.script_changed.notify();
            }
            Message::Rows { visit, page, rows, is_last } => {
                self.chooser_news.send(&News::Rows { visit, page, rows, is_last })
            }
            Message::Preview { visit, row, text } => {
                self.chooser_news.send(&News::Preview { visit, row, text })
            }
            Message::Removed { visit, row } => {
                self.chooser_news.send(&News::Removed { visit, row })
            }
            Message::Notation { .. } => {}
            Message::Request { request } => {
                let me = self.clone();
                self.host.perform(async move {
                    let outcome = me.serve(request).await;
                    Ok(n.map(|n| me.send(&Event::answer(n, outcome))))
                });
            }
        }
    }

    /// Its plain bindings stay.
    pub fn end(self: &Rc<Self>) {
        if self.has_ended.replace(true) {
            return;
        }
        let _was_loaded =
            self.loaded.try_send(Err(Error::failed("Python has ended while it ran the script")));
        while !self.calls.borrow().is_empty() {
            self.finish_call(true);
        }
        self.rules.replace_with(|rules| rules.as_deref().map(without_python).map(Rc::new));
        self.let_go();
        if let Some(script) = self.script.upgrade() {
            self.running.take().iter().for_each(|name| script.set_run(name, RunState::Failed));
            script.follow_end(self);
        }
        self.stream.script_changed.notify();
    }

    pub fn let_go(&self) {
        let (releases, stream) = (self.releases.take(), self.stream.clone());
        if !releases.is_empty() {
            self.host.perform(async move { stream.send(releases, None).await });
        }
        if let Some(saved) = self.saved_clipboards.take().into_iter().next() {
            let board = self.host.service::<Pasteboard>();
            self.host.perform(async move { board.restore(saved, &board.offered().await?).await });
        }
    }
}
