//! Loads the script when it changes, and keeps the last that has loaded running.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
    time::{Duration, Instant, SystemTime},
};

use deskhand_core::{
    Error, Host, Registration, Result, Service, Signal,
    config::LiveConfig,
    palette::Notice,
    tasks::{Lock, Task, on_worker},
};
use deskhand_desktop::Finding;
use deskhand_key_engine::{Callback, Situation};
use deskhand_services::{KeyScript, KeyStream, ScriptRules};

use crate::{
    ScriptSettings,
    process::{Process, to_console},
    python::Child,
    runs::{RunState, Runs},
    wire::Event,
};

const TIME_TO_LOAD: Duration = Duration::from_secs(10);
/// For a script to say where it is stuck, or to finish the function that has asked for the reload.
const LAST_WORDS: Duration = Duration::from_millis(500);
/// The pause before a restart doubles from the first to the second, unless the script has lived that long.
const BACK_OFF: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(60));
const ERROR: u8 = 40;

/// All that a load depends on: the file's time and size, if there is one, and the settings.
type Source = (Option<(Option<SystemTime>, u64)>, ScriptSettings);

pub struct Script {
    pub host: Host,
    me: Weak<Self>,
    stream: Rc<KeyStream>,
    current: RefCell<Option<Rc<Process>>>,
    /// That of the last load, whether or not that has succeeded.
    source: RefCell<Option<Source>>,
    failure: RefCell<Option<Error>>,
    /// In the tables as they are now.
    pub mistakes: RefCell<Vec<String>>,
    loading: Lock,
    loads: Cell<u8>,
    /// The last pause, and when it ended.
    back_off: Cell<Option<(Duration, Instant)>>,
    restart: Cell<Option<Task>>,
    pub runs: RefCell<Runs>,
    pub runs_changed: Signal,
    _subscriptions: [Registration; 2],
}

impl Service for Script {
    fn start(host: &Host) -> Rc<Self> {
        let script = Rc::new_cyclic(|me: &Weak<Self>| {
            let stream = host.service::<KeyStream>();
            stream.attach_script(me.clone());
            let _subscriptions = [
                host.service::<LiveConfig>().looked.call(me, Self::follow_file),
                host.ending.call(me, |it: &Self| drop(it.current.take())),
            ];
            Self {
                host: host.clone(),
                me: me.clone(),
                stream,
                current: RefCell::default(),
                source: RefCell::default(),
                failure: RefCell::default(),
                mistakes: RefCell::default(),
                loading: Lock::default(),
                loads: Cell::default(),
                back_off: Cell::default(),
                restart: Cell::default(),
                runs: RefCell::default(),
                runs_changed: Signal::default(),
                _subscriptions,
            }
        });
        script.follow_file();
        script
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        self.current.take().iter().for_each(|process| process.let_go());
        self.stream.script_changed.notify();
    }
}

impl Script {
    pub fn process(&self) -> Option<Rc<Process>> {
        self.current.borrow().clone()
    }

    fn source_now(&self) -> Source {
        let file =
            self.host.paths.script_file().metadata().ok().map(|it| (it.modified().ok(), it.len()));
        (file, ScriptSettings::clone(&self.host.config.get()))
    }

    fn follow_file(&self) {
        let Some(me) = self.me.upgrade() else { return };
        self.host.perform(async move {
            let _alone = me.loading.take().await;
            if me.source.borrow().as_ref() != Some(&me.source_now()) {
                me.load_alone(false).await.map_err(for_notice)?;
            }
            Ok(())
        });
    }

    /// A failure has the whole traceback.
    pub async fn load(self: &Rc<Self>) -> Result<()> {
        let _alone = self.loading.take().await;
        self.load_alone(false).await
    }

    /// Starts a Python even without a script, or with one that does not load.
    pub async fn running(self: &Rc<Self>) -> Result<Rc<Process>> {
        let _alone = self.loading.take().await;
        if self.process().is_none_or(|it| it.has_ended.get())
            && self.load_alone(false).await.is_err()
            || self.process().is_none()
        {
            self.load_alone(true).await?;
        }
        self.process().ok_or_else(Error::cancelled)
    }

    async fn load_alone(self: &Rc<Self>, is_bare: bool) -> Result<()> {
        let (has_file, settings) = self.source.borrow_mut().insert(self.source_now()).clone();
        self.restart.take();
        let next = match has_file.is_some() || is_bare {
            true => self.start_process(settings, !is_bare).await.map(Some),
            false => Ok(None),
        };
        if !is_bare {
            self.failure.replace(next.as_ref().err().cloned());
        }
        if next.is_err()
            && self.process().is_some_and(|it| it.has_ended.get())
            && self.back_off.get().is_some_and(|it| it.0 < BACK_OFF.1)
        {
            self.restart_later();
        }
        let next = next.inspect_err(|error| to_console(ERROR, &error.message))?;
        if let Some(earlier) = self.current.replace(next) {
            let pause = self.host.tasks.sleep(LAST_WORDS);
            earlier.send(&Event::Retire);
            self.host.perform(async move {
                pause.await;
                earlier.end();
                Ok(())
            });
        }
        self.stream.script_changed.notify();
        Ok(())
    }

    async fn start_process(
        self: &Rc<Self>,
        settings: ScriptSettings,
        loads_file: bool,
    ) -> Result<Rc<Process>> {
        let (paths, (loaded, outcome)) = (self.host.paths.clone(), async_channel::bounded(1));
        let child =
            on_worker(move || Child::start(&paths, &settings, &paths.script_file(), loads_file))
                .await??;
        self.loads.update(|count| count.wrapping_add(1));
        self.mistakes.take();
        let process = Process::start(self, child, self.loads.get(), loaded);
        let outcome = match self.host.tasks.within(TIME_TO_LOAD, outcome.recv()).await {
            Some(Ok(outcome)) => outcome,
            _ => {
                process.send(&Event::Overdue);
                self.host.tasks.sleep(LAST_WORDS).await;
                Err(Error::failed("It has not returned after 10 seconds"))
            }
        };
        outcome.inspect_err(|_| process.end()).map(|()| process)
    }

    /// Each is told once, though the tables are read again with each edit.
    pub fn tell_of(&self, mistakes: Vec<String>) {
        let before = self.mistakes.replace(mistakes.clone());
        let mut new = mistakes.iter().filter(|it| !before.contains(it));
        new.next().into_iter().for_each(|first| self.host.report(&Error::failed(first)));
        new.for_each(|it| to_console(ERROR, it));
    }

    pub fn set_run(&self, name: &str, state: RunState) {
        self.runs.borrow_mut().set(name, state);
        self.runs_changed.notify();
    }

    pub fn follow_end(&self, process: &Rc<Process>) {
        if self.process().is_some_and(|current| Rc::ptr_eq(&current, process)) {
            self.host
                .palette()
                .notify(Notice::failure("The script has ended, and is started again"));
            self.restart_later();
        }
    }

    fn restart_later(&self) {
        let last = self.back_off.get().filter(|(_, at)| Instant::now() < *at + BACK_OFF.1);
        let pause = last.map_or(BACK_OFF.0, |(pause, _)| (pause * 2).min(BACK_OFF.1));
        self.back_off.set(Some((pause, Instant::now() + pause)));
        tracing::warn!("Python has ended, and is started again in {pause:?}");
        let (me, pause) = (self.me.clone(), self.host.tasks.sleep(pause));
        self.restart.set(Some(self.host.tasks.spawn(async move {
            pause.await;
            if let Some(me) = me.upgrade() {
                me.source.take();
                me.follow_file();
            }
        })));
    }
}

/// The end of a traceback, and the line of the user's that is nearest to it.
pub fn for_notice(error: Error) -> Error {
    let lines = Vec::from_iter(error.message.lines().map(str::trim).filter(|it| !it.is_empty()));
    let line = lines
        .iter()
        .rev()
        .find_map(|it| it.split_once("config.py\", line "))
        .and_then(|it| it.1.split(',').next());
    let place = line.map(|line| format!(", line {line}")).unwrap_or_default();
    Error::failed(format!(
        "config.py{place}: {}. Show Console has more",
        lines.last().map_or("", |it| it.trim_end_matches('.'))
    ))
}

impl KeyScript for Script {
    fn rules(&self) -> Option<Rc<ScriptRules>> {
        self.process()?.rules.borrow().clone()
    }

    fn verdicts(&self, situation: &Situation) -> Vec<u32> {
        self.process().map(|it| it.verdicts(situation)).unwrap_or_default()
    }

    fn reads_controls(&self) -> bool {
        self.process().is_some_and(|it| it.reads_controls.get())
    }

    fn is_busy(&self) -> bool {
        self.process().is_some_and(|it| it.is_busy())
    }

    fn call(&self, callback: Callback, situation: &Situation) {
        self.process().iter().for_each(|it| it.call(callback, situation));
    }

    fn cancel(&self) {
        self.process().iter().for_each(|it| it.cancel());
    }
}

pub async fn diagnose(host: &Host) -> Option<Finding> {
    const SUBJECT: &str = "Script";
    let script = host.config.get::<ScriptSettings>().enabled.then(|| host.service::<Script>())?;
    let _has_loaded = script.loading.take().await;
    let mistake =
        script.mistakes.borrow().first().map(|it| Error::failed(format!("{it}. Correct it")));
    Some(match script.failure.borrow().clone().map(for_notice).or(mistake) {
        Some(error) => Finding::fails(SUBJECT, error.cause_and_fix().0, error.cause_and_fix().1),
        None => Finding::works(
            SUBJECT,
            format!("config.py runs as process {}", script.process()?.id()?),
        ),
    })
}
