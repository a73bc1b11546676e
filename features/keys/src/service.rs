//! The main thread's side: it starts the key thread when there is something to remap, and tells it
//! of each change in the config, the focus, the layout, the lock and the input method.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
    sync::Arc,
    time::Duration,
};

use deskhand_core::{Host, Registration, Service, Signal, hotkeys::Hotkeys, tasks::Task};
use deskhand_desktop::{Device, Focus, Hold, Interest, KeyContext, PathPart, Presence, Wishes};
use deskhand_key_engine::{Control, Mode, Places, Rules, Situation};
use deskhand_services::{Attendance, KeyStream, ScriptRules};
use futures_lite::FutureExt;

use crate::{
    KeySettings, Keymap,
    banner::Goings,
    inner_focus::InnerFocus,
    key_thread::{KeyThread, Order, State},
    stream::Listening,
    trace::Tracer,
};

/// The key thread answers at once, unless it is just making its devices.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Keys {
    pub host: Host,
    pub me: Weak<Self>,
    hotkeys: Rc<Hotkeys>,
    pub stream: Rc<KeyStream>,
    pub listening: RefCell<Listening>,
    keymap: RefCell<Rc<Keymap>>,
    running: RefCell<Option<Running>>,
    /// `None` while the engine is off.
    pub state: RefCell<Option<State>>,
    pub devices: RefCell<Vec<(Device, Hold)>>,
    pub context: RefCell<KeyContext>,
    pub ime: Cell<Option<bool>>,
    /// Those that the keymap has in it.
    script_rules: RefCell<Option<Rc<ScriptRules>>>,
    /// While a table or the script goes by them.
    pub inner_focus: RefCell<Option<InnerFocus>>,
    /// We have switched it off for a text.
    pub is_ime_suspended: Cell<bool>,
    /// A macro keeps the engine on even with nothing bound.
    pub has_macro: Cell<bool>,
    /// It outlasts the thread, so that a config that was escaped does not come back by itself.
    pub is_paused: Cell<bool>,
    pub goings: RefCell<Goings>,
    pub tracer: RefCell<Tracer>,
    /// The last ticket that was sent, and the last that has come back.
    pub catching_up: Cell<(u32, u32)>,
    /// Any of the above.
    pub changed: Signal,
    _subscriptions: [Registration; 6],
}

struct Running {
    thread: KeyThread,
    attendance: Rc<Attendance>,
    _following: Registration,
    _tasks: [Task; 2],
}

impl Service for Keys {
    fn start(host: &Host) -> Rc<Self> {
        let keys = Rc::new_cyclic(|me: &Weak<Self>| {
            let on = |signal: &Signal, react| signal.call(me, react);
            let stream = host.service::<KeyStream>();
            stream.attach(me.clone());
            Self {
                host: host.clone(),
                me: me.clone(),
                hotkeys: host.service(),
                stream: stream.clone(),
                listening: RefCell::default(),
                keymap: RefCell::default(),
                running: RefCell::default(),
                state: RefCell::default(),
                devices: RefCell::default(),
                context: RefCell::default(),
                ime: Cell::new(None),
                script_rules: RefCell::default(),
                inner_focus: RefCell::default(),
                is_ime_suspended: Cell::new(false),
                has_macro: Cell::new(false),
                is_paused: Cell::new(false),
                goings: RefCell::default(),
                tracer: RefCell::default(),
                catching_up: Cell::default(),
                changed: Signal::default(),
                _subscriptions: [
                    on(&host.config.changed, Self::reload),
                    on(&stream.listener_changed, Self::follow_listeners_coming_and_going),
                    on(&stream.script_changed, Self::follow_script),
                    on(&host.key_context_changed, Self::follow_context),
                    on(&host.palette_shown, |keys| keys.order(Order::PaletteOpened)),
                    on(&host.ending, |keys| drop(keys.running.take())),
                ],
            }
        });
        keys.reload();
        keys
    }
}

impl Keys {
    pub fn keymap(&self) -> Rc<Keymap> {
        self.keymap.borrow().clone()
    }

    pub fn places(&self) -> Places {
        Places::new(self.context.borrow().layout.clone())
    }

    pub fn order(&self, order: Order) {
        if let Some(running) = &*self.running.borrow() {
            running.thread.send(order);
        }
    }

    pub fn set_paused(&self, is_paused: bool) {
        self.is_paused.set(is_paused);
        self.order(if is_paused { Order::Control(Control::Pause) } else { Order::Resume });
        self.changed.notify();
    }

    /// Returns once the key thread has acted on all that it has been told.
    pub async fn catch_up(&self) {
        if self.running.borrow().is_some() {
            let (sent, back) = self.catching_up.get();
            self.catching_up.set((sent + 1, back));
            self.order(Order::CatchUp(sent + 1));
            self.until(PATIENCE, |keys| keys.catching_up.get().1 > sent).await;
        }
    }

    pub async fn until(&self, patience: Duration, holds: impl Fn(&Self) -> bool) {
        let (changed, changes) = async_channel::bounded(1);
        let _following = self.changed.subscribe(move || changed.try_send(()).unwrap_or_default());
        let wait = async { while !holds(self) && changes.recv().await.is_ok() {} };
        wait.or(self.host.tasks.sleep(patience)).await;
    }

    fn reload(&self) {
        self.read_keymap(Order::Configure);
    }

    fn follow_script(&self) {
        let rules = self.stream.script().and_then(|script| script.rules());
        if self.script_rules.replace(rules.clone()).as_ref().map(Rc::as_ptr)
            != rules.as_ref().map(Rc::as_ptr)
        {
            self.read_keymap(Order::Edit);
        }
        self.switch();
        self.follow_context();
    }

    fn read_keymap(&self, order: fn(Arc<Rules>, Wishes) -> Order) {
        let (mut keymap, before) = (Keymap::of(&self.host.config), self.keymap());
        if let Some(script) = self
            .script_rules
            .borrow()
            .as_ref()
            .filter(|_| self.host.config.get::<KeySettings>().enabled)
        {
            keymap = keymap.with_script(script);
        }
        // Most edits of the config are about something else, and must not release the user's keys.
        let is_same =
            keymap.rules == before.rules && keymap.ignored_devices == before.ignored_devices;
        if is_same {
            keymap.rules = before.rules.clone();
        }
        self.keymap.replace(keymap.into());
        if !is_same {
            self.configure(order);
        }
        self.switch();
    }

    fn follow_listeners_coming_and_going(&self) {
        self.switch();
        if self.running.borrow().is_some() {
            self.order(Order::Wishes(self.wishes()));
            self.follow_context();
        }
    }

    /// Starts or stops the engine, as it is needed now.
    pub fn switch(&self) {
        let is_enabled = self.host.config.get::<KeySettings>().enabled;
        let has_use = !self.keymap().rules.is_inert()
            || self.has_macro.get()
            || self.stream.has_listener()
            || self.stream.script().is_some_and(|script| script.is_busy())
            || self.tracer.borrow().is_inspecting();
        if !is_enabled || !has_use {
            if self.running.take().is_some() {
                self.host.desktop.display.remapping.follow(Interest::Nothing);
            }
            self.has_macro.set(false);
            self.goings.take();
            self.inner_focus.take();
            self.devices.take();
            self.set_state(None);
        } else if self.running.borrow().is_none() {
            match self.start_thread() {
                Ok(running) => {
                    self.running.replace(Some(running));
                    self.state.replace(Some(State::Away));
                    self.context.take();
                    self.listening.take();
                    self.set_paused(self.is_paused.get());
                    self.configure(Order::Configure);
                    self.order(Order::Trace(self.tracer.borrow().is_wanted()));
                }
                Err(error) => self.set_state(Some(State::Unavailable(error.message))),
            }
        }
    }

    pub fn set_state(&self, state: Option<State>) {
        let works = self.host.config.get::<KeySettings>().enabled
            && !matches!(state, Some(State::Unavailable(_) | State::Running(Mode::Paused)));
        if self.state.replace(state.clone()) != state
            && let Some(State::Unavailable(reason)) = &state
        {
            self.host
                .report(&deskhand_core::Error::failed(format!("Keys are not remapped. {reason}")));
        }
        self.hotkeys.set_engine_works(works);
        self.show_banner();
        self.changed.notify();
    }

    fn start_thread(&self) -> deskhand_core::Result<Running> {
        let desktop = &self.host.desktop;
        let (thread, reports) = KeyThread::start(desktop.display.remapping.port()?)?;
        let me = self.me.clone();
        let hearing = self.host.tasks.spawn(async move {
            while let (Some(report), Some(keys)) = (reports.next().await, me.upgrade()) {
                keys.hear(report);
            }
        });
        let (attendance, me) = (self.host.service::<Attendance>(), self.me.clone());
        let _following = attendance
            .changed
            .subscribe(move || me.upgrade().iter().for_each(|it| it.follow_context()));
        let me = self.me.clone();
        let ime = self.host.tasks.follow(
            |changed| desktop.input_method.watch(changed),
            move |on| {
                if let Some(keys) = me.upgrade() {
                    keys.ime.set(on);
                    keys.follow_context();
                }
            },
        );
        Ok(Running { thread, attendance, _following, _tasks: [hearing, ime] })
    }

    fn configure(&self, order: fn(Arc<Rules>, Wishes) -> Order) {
        if self.running.borrow().is_none() {
            return;
        }
        let keymap = self.keymap();
        self.order(order(keymap.rules.clone(), self.wishes()));
        let reads_titles = keymap.rules.tables.iter().any(|table| table.condition.reads_titles());
        let interest = if reads_titles { Interest::ContextAndTitles } else { Interest::Context };
        self.host.desktop.display.remapping.follow(interest);
        self.follow_context();
    }

    fn wishes(&self) -> Wishes {
        let keymap = self.keymap();
        let ignored = keymap.ignored_devices.clone();
        Wishes {
            is_ignored: Arc::new(move |device| ignored.iter().any(|it| it.matches_device(device))),
            watches_pointers: keymap.rules.minds_pointers() || self.stream.has_listener(),
        }
    }

    pub fn follow_context(&self) {
        let Some(login) = self.running.borrow().as_ref().map(|it| it.attendance.presence()) else {
            return;
        };
        let context = self.host.desktop.display.remapping.context();
        let screen = if context.looks_locked { Presence::Locked } else { Presence::Here };
        self.order(Order::Layout(context.layout.clone()));
        self.context.replace(context);
        self.follow_inner_focus();
        self.order(Order::Situation(self.situation()));
        self.order(Order::Presence(login.max(screen)));
        self.follow_listener();
        self.changed.notify();
    }

    pub fn situation(&self) -> Situation {
        let context = self.context.borrow();
        // Keyhac's configs know its own chooser by that app's name.
        let palette =
            || Focus { names: vec!["deskhand".into(), "Keyhac".into()], title: "Chooser".into() };
        match context.palette_has_keyboard {
            true => Situation {
                is_cancellable: false,
                ..self.situation_with(Some(palette()), Vec::new())
            },
            false => self.situation_with(context.focus.clone(), self.controls()),
        }
    }

    pub fn situation_with(&self, focus: Option<Focus>, controls: Vec<PathPart>) -> Situation {
        let mut situation =
            Situation { focus, controls, ime: self.ime.get(), ..Situation::default() };
        if let Some(script) = self.stream.script() {
            (situation.verdicts, situation.is_cancellable) =
                (script.verdicts(&situation), script.is_busy());
        }
        situation
    }
}
