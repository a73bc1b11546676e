//! The running mode: surveys go into the engine and its writes out at once, and everything else
//! follows when the event loop has nothing more.

mod input;
mod problems;
mod tiler;

use std::{
    cell::{Cell, OnceCell, Ref, RefCell},
    rc::{Rc, Weak},
    time::{Duration, Instant},
};

use async_channel::{Receiver, Sender};
use deskhand_core::{
    Error, Host, Registration, Result, Service, Signal,
    command::{Args, Caller},
    config::{Hotkey, assigned_keys},
    hotkeys::Hotkeys,
    tasks::Task,
};
use deskhand_desktop::{Claim, Clash, Modifiers, Presence};
use deskhand_services::{Attendance, Placement};
use deskhand_spatial_engine::{Command, Model, Outcome, World};

use crate::{
    SpatialSettings,
    apps::Apps,
    keymap::{Binding, Keymap},
    memory::{Memory, SAVING_DELAY},
    shell::{Shell, Sight},
    wire::Publisher,
};

/// At login, the window manager may start after us.
const RETRIES: [Duration; 4] = [
    Duration::from_millis(500),
    Duration::from_secs(1),
    Duration::from_secs(3),
    Duration::from_secs(10),
];
/// How long a command waits for the first survey.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Mode {
    pub host: Host,
    pub apps: Apps,
    pub publisher: Publisher,
    pub memory: RefCell<Memory>,
    /// The model may be another.
    pub changed: Signal,
    /// Alive while the overview or the app switcher is, with the id of the command that opened it.
    pub open_screen: RefCell<Weak<String>>,
    /// Those of the claimed key whose command is running, but for Shift.
    pub held: Cell<Modifiers>,
    me: Weak<Self>,
    placement: Rc<Placement>,
    hold: Cell<Option<Registration>>,
    attendance: Rc<Attendance>,
    hotkeys: Rc<Hotkeys>,
    world: OnceCell<RefCell<World>>,
    started: Instant,
    /// Closes once there is a world, or no hope of one.
    readiness: (Sender<()>, Receiver<()>),
    failure: RefCell<Option<Error>>,
    is_locked: Cell<bool>,
    /// As at the last write.
    had_keyboard: Cell<bool>,
    is_dirty: Cell<bool>,
    keymap: RefCell<Rc<Keymap>>,
    /// The bindings whose keys the config gives to other commands.
    yielded: RefCell<Keymap>,
    claim: RefCell<(Claim, Vec<Clash>)>,
    shell: RefCell<Shell>,
    timers: Timers,
    _subscriptions: [Registration; 6],
}

#[derive(Default)]
struct Timers {
    starting: Cell<Option<Task>>,
    saving: RefCell<Option<Task>>,
    drawing: Cell<Option<Task>>,
    modifiers: Cell<Option<Task>>,
    pointer_rest: Cell<Option<Task>>,
}

impl Service for Mode {
    fn start(host: &Host) -> Rc<Self> {
        let mode = Rc::new_cyclic(|me: &Weak<Self>| {
            let on = |signal: &Signal, react: fn(&Self)| {
                let me = me.clone();
                signal.subscribe(move || me.upgrade().iter().for_each(|mode| react(mode)))
            };
            let (placement, weak) = (host.service::<Placement>(), me.clone());
            let attendance = host.service::<Attendance>();
            Self {
                _subscriptions: [
                    on(&attendance.changed, Self::survey),
                    on(&placement.changed, Self::survey),
                    on(&host.config.changed, Self::configure),
                    on(&host.resting, Self::rest),
                    on(&host.ending, Self::end),
                    host.desktop_events.subscribe(move |event| {
                        weak.upgrade().iter().for_each(|it| it.hear(event))
                    }),
                ],
                host: host.clone(),
                apps: Apps::new(host),
                publisher: Publisher::default(),
                memory: RefCell::default(),
                changed: Signal::default(),
                open_screen: RefCell::default(),
                held: Cell::default(),
                me: me.clone(),
                placement,
                hold: Cell::default(),
                attendance,
                hotkeys: host.service(),
                world: OnceCell::new(),
                started: Instant::now(),
                readiness: async_channel::bounded(1),
                failure: RefCell::default(),
                is_locked: Cell::new(true),
                had_keyboard: Cell::new(false),
                is_dirty: Cell::new(false),
                keymap: RefCell::default(),
                yielded: RefCell::default(),
                claim: RefCell::default(),
                shell: Shell::new(host).into(),
                timers: Timers::default(),
            }
        });
        mode.configure();
        mode.timers.starting.set(Some(host.tasks.spawn(begin(host.clone(), Rc::downgrade(&mode)))));
        mode
    }
}

async fn begin(host: Host, me: Weak<Mode>) {
    // Routing needs to know each window's app.
    host.loaded().await;
    for pause in RETRIES.map(Some).into_iter().chain([None]) {
        let Some(mode) = me.upgrade() else { return };
        let failure =
            mode.placement.hand_to(me.clone()).map(|hold| mode.hold.set(Some(hold))).err();
        mode.failure.replace(failure.clone());
        match (failure, pause) {
            (None, _) => return mode.survey(),
            (Some(failure), None) => host.report(&failure),
            (Some(_), Some(pause)) => {
                drop(mode);
                host.tasks.sleep(pause).await;
            }
        }
    }
}

impl Drop for Mode {
    fn drop(&mut self) {
        self.end();
        self.hotkeys.reserve(Vec::new());
    }
}

impl Mode {
    /// The mode, once it has seen the windows.
    pub async fn ready(host: &Host) -> Result<Rc<Self>> {
        if !host.config.get::<SpatialSettings>().enabled {
            return Err(Error::failed("Spatial mode is off. Run `spatial.toggle`"));
        }
        let mode = host.service::<Self>();
        if mode.world.get().is_none() {
            let ready = async { mode.readiness.1.recv().await.unwrap_or_default() };
            futures_lite::future::or(ready, host.tasks.sleep(PATIENCE)).await;
        }
        let waiting = || {
            Error::failed(
                "Spatial mode has not seen the windows yet. Unlock the screen, or try again",
            )
        };
        match mode.world.get() {
            Some(_) => Ok(mode),
            None => Err(mode.failure.borrow().clone().unwrap_or_else(waiting)),
        }
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.world.get().expect("only a mode that is ready is handed out").borrow()
    }

    pub fn keymap(&self) -> Rc<Keymap> {
        self.keymap.borrow().clone()
    }

    pub fn clashes(&self) -> Vec<Clash> {
        self.claim.borrow().1.clone()
    }

    pub fn is_locked(&self) -> bool {
        self.is_locked.get()
    }

    pub fn with_shell<T>(&self, change: impl FnOnce(&mut Shell) -> T) -> T {
        self.is_dirty.set(true);
        change(&mut self.shell.borrow_mut())
    }

    pub fn edit_layout(&self, name: &str) -> Result<()> {
        self.with_shell(|shell| shell.edit_layout(self.world().model(), name))
    }

    pub async fn run(&self, command: Command) -> Result<Outcome> {
        self.conclude(self.apply(command, World::run)).await
    }

    /// For what the user does with the pointer, which then stays where it is.
    pub async fn run_in_place(&self, command: Command) -> Result<Outcome> {
        self.conclude(self.apply(command, World::run_in_place)).await
    }

    fn apply(&self, command: Command, run: fn(&mut World, Command) -> Outcome) -> Outcome {
        let Some(world) = self.world.get().filter(|_| !self.is_locked()) else {
            return Outcome::Noop("The screen is locked");
        };
        if world.borrow().model().screen().monitor.is_away {
            return Outcome::Noop("Spatial mode is paused on this desktop");
        }
        self.timers.pointer_rest.take();
        let outcome = run(&mut world.borrow_mut(), command);
        self.write();
        outcome
    }

    /// Does what the engine has left to its caller.
    async fn conclude(&self, outcome: Outcome) -> Result<Outcome> {
        match &outcome {
            Outcome::Close(window) => self.host.desktop.display.windows.close(*window)?,
            Outcome::Launch(app) if self.apps.index.get(&app.key).is_none() => {
                return Err(Error::failed(format!(
                    "{} is not an installed app. Start it yourself, or close its tab",
                    app.name
                )));
            }
            Outcome::Launch(app) => drop(
                self.host
                    .run(&format!("app.{}", app.key), Args::default(), Caller::Palette)
                    .await?,
            ),
            _ => {}
        }
        Ok(outcome)
    }

    fn settings(&self) -> Rc<SpatialSettings> {
        self.host.config.get()
    }

    fn configure(&self) {
        let settings = self.settings();
        if !settings.enabled {
            return;
        }
        let mut keymap = Keymap::of(&settings);
        self.hotkeys.reserve(keymap.chords());
        // A key that the user has given to a command is that command's.
        let (palette, commands) = (self.host.config.get(), self.host.config.get());
        let assigned = assigned_keys(&palette, &commands);
        let is_given =
            |it: &mut Binding| assigned.iter().any(|(key, _)| **key == Hotkey::Chord(it.chord));
        self.yielded.replace(Keymap(keymap.0.extract_if(.., is_given).collect()));
        self.keymap.replace(keymap.into());
        self.memory.borrow_mut().switch(&self.host, settings.persist_state);
        self.host.desktop.display.arranging.follow_pointer(settings.focus_follows_mouse);
        if let Some(world) = self.world.get() {
            world.borrow_mut().set_options(settings.options());
            self.survey();
        }
    }

    fn survey(&self) {
        let is_attended = self.attendance.presence() == Presence::Here;
        let survey = (is_attended && self.placement.tiler().is_some())
            .then(|| self.placement.survey())
            .flatten();
        self.is_locked.set(survey.is_none());
        let Some(survey) = survey else { return };
        if self.world.get().is_none() {
            let (options, saved) = (self.settings().options(), self.memory.borrow().recall());
            let Some(model) =
                Model::new(options, &survey.monitors, &saved, |key| self.apps.of_key(key))
            else {
                return;
            };
            self.world.get_or_init(|| World::new(model).into());
            self.readiness.0.close();
        }
        if let Some(mut world) = self.world.get().map(RefCell::borrow_mut) {
            world.observe(&survey, self.started.elapsed(), |client| self.apps.of_client(client));
            self.placement.take_charge(&survey, |window| world.resting_frame(window));
        }
        self.write();
    }

    fn has_keyboard(&self) -> bool {
        self.host.palette().is_visible()
            || self.host.palette().is_asking()
            || self.shell.borrow().has_keyboard()
    }

    fn write(&self) {
        let Some(mut world) =
            self.world.get().filter(|_| !self.is_locked()).map(RefCell::borrow_mut)
        else {
            return;
        };
        let (now, has_keyboard) = (self.started.elapsed(), self.has_keyboard());
        self.had_keyboard.set(has_keyboard);
        self.placement
            .write(world.writes(now, !has_keyboard, |window| self.placement.may_park(window)));
        world.wake_at().into_iter().for_each(|at| self.placement.remind_in(at.saturating_sub(now)));
        self.is_dirty.set(true);
    }

    /// Runs `then` after a pause, unless the task has been dropped.
    fn after(&self, pause: Duration, then: fn(&Self)) -> Task {
        let (me, pause) = (self.me.clone(), self.host.tasks.sleep(pause));
        self.host.tasks.spawn(async move {
            pause.await;
            me.upgrade().iter().for_each(|mode| then(mode));
        })
    }

    fn rest(&self) {
        if self.world.get().is_none() || self.is_locked() {
            return;
        }
        if self.host.palette().is_visible() {
            self.shell.borrow_mut().make_way();
        }
        if self.had_keyboard.get() != self.has_keyboard() {
            self.write();
        }
        let is_dirty = self.is_dirty.take();
        if is_dirty || self.shell.borrow().is_outdated() {
            self.settle_claim();
            self.draw();
        }
        if is_dirty {
            self.publisher.publish(self);
            self.changed.notify();
            self.save_soon();
        }
    }

    fn with_sight<T>(&self, look: impl FnOnce(Sight) -> T) -> T {
        let (world, settings, keymap) = (&self.world(), &self.settings(), &self.keymap());
        look(Sight { world, model: world.model(), settings, keymap, problems: &self.problems() })
    }

    fn draw(&self) {
        let again_at = self.with_sight(|sight| self.shell.borrow_mut().draw(sight));
        let pause = again_at.map(|at| at.saturating_duration_since(Instant::now()));
        self.timers
            .drawing
            .set(pause.map(|pause| self.after(pause, |mode| mode.is_dirty.set(true))));
    }

    fn save_soon(&self) {
        if self.memory.borrow().is_kept() && self.timers.saving.borrow().is_none() {
            self.timers.saving.replace(Some(self.after(SAVING_DELAY, |mode| {
                mode.timers.saving.take();
                mode.memory.borrow().keep(mode.world().model(), false);
            })));
        }
    }

    fn end(&self) {
        if let Some(world) = self.world.get() {
            self.memory.borrow().keep(world.borrow().model(), true);
        }
        self.host.desktop.display.arranging.follow_pointer(false);
        self.set_claim(Claim::default());
    }
}
