//! The one way to place and park other programs' windows, so that none is ever lost.

mod record;

use std::{
    cell::{Cell, RefCell},
    collections::HashSet,
    rc::{Rc, Weak},
    time::{Duration, Instant},
};

use deskhand_core::{Error, Host, Registration, Result, Service, Signal, tasks::Task};
use deskhand_desktop::{
    Arranging, Change, Event, Monitor, Presence, Rect, Survey, Whereabouts, WindowId, Write,
};
use record::WayBack;
pub use record::{has_parking_record, recover_windows};

use crate::Attendance;

/// Titles are read no more often than this.
const TITLE_PACE: Duration = Duration::from_millis(100);

pub struct Placement {
    host: Host,
    me: Weak<Self>,
    attendance: Rc<Attendance>,
    has_begun: Cell<bool>,
    ways: RefCell<Vec<WayBack>>,
    /// The windows whose way back is on disk.
    recorded: RefCell<HashSet<WindowId>>,
    is_saving: Cell<bool>,
    is_unsaved: Cell<bool>,
    failure: RefCell<Option<String>>,
    surveyed: Cell<Option<Instant>>,
    /// How often to survey a desktop that reports no moves.
    refresh_interval: Cell<Duration>,
    reminder: RefCell<Option<(Instant, Task)>>,
    /// A survey may have a new answer, or another window can now be parked.
    pub changed: Signal,
    _subscriptions: [Registration; 3],
}

impl Service for Placement {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new_cyclic(|me: &Weak<Self>| {
            let on = |signal: &Signal, react: fn(&Self)| {
                let me = me.clone();
                signal.subscribe(move || me.upgrade().iter().for_each(|it| react(it)))
            };
            let (attendance, weak) = (host.service::<Attendance>(), me.clone());
            let hear = move |event: &Event| weak.upgrade().iter().for_each(|it| it.hear(event));
            Self {
                host: host.clone(),
                me: me.clone(),
                _subscriptions: [
                    on(&attendance.changed, |it| it.changed.notify()),
                    on(&host.ending, Self::end),
                    host.desktop_events.subscribe(hear),
                ],
                attendance,
                has_begun: Cell::new(false),
                ways: RefCell::default(),
                recorded: RefCell::default(),
                is_saving: Cell::new(false),
                is_unsaved: Cell::new(false),
                failure: RefCell::default(),
                surveyed: Cell::new(None),
                refresh_interval: Cell::new(Duration::from_secs(1)),
                reminder: RefCell::default(),
                changed: Signal::default(),
            }
        })
    }
}

impl Drop for Placement {
    fn drop(&mut self) {
        self.end();
    }
}

impl Placement {
    /// Every window is given back when the service ends.
    pub fn begin(&self) -> Result<()> {
        if !self.has_begun.get() {
            recover_windows(&self.host.paths, self.arranging());
            self.arranging().begin()?;
            self.has_begun.set(true);
            self.save();
        }
        Ok(())
    }

    pub fn set_refresh_interval(&self, interval: Duration) {
        self.refresh_interval.set(interval);
    }

    /// `None` while the screen is locked or every monitor is off, when nothing must be written.
    pub fn survey(&self) -> Option<Survey> {
        self.reminder.take();
        if !self.has_begun.get() || self.attendance.presence() != Presence::Here {
            return None;
        }
        let survey = self
            .arranging()
            .survey()
            .ok()
            .filter(|it| !it.looks_locked && !it.monitors.is_empty())?;
        self.surveyed.set(Some(Instant::now()));
        let refresh = (!self.arranging().reports_moves()).then(|| self.refresh_interval.get());
        survey.again_in.or(refresh).into_iter().for_each(|pause| self.remind_in(pause));
        Some(survey)
    }

    /// Has [`changed`](Self::changed) notified by then, unless a survey comes first.
    pub fn remind_in(&self, pause: Duration) {
        let (due, mut reminder) = (Instant::now() + pause, self.reminder.borrow_mut());
        if reminder.as_ref().is_none_or(|(earlier, _)| due < *earlier) {
            let (me, pause) = (self.me.clone(), self.host.tasks.sleep(pause));
            let remind = async move {
                pause.await;
                me.upgrade().iter().for_each(|me| me.changed.notify());
            };
            *reminder = Some((due, self.host.tasks.spawn(remind)));
        }
    }

    /// Records the way back of each window that has a `frame`, ahead of the need to park it.
    pub fn take_charge(&self, survey: &Survey, frame: impl Fn(WindowId) -> Option<Rect>) {
        let mut ways = self.ways.borrow_mut();
        let count = ways.len();
        ways.retain(|way| survey.clients.iter().any(|client| client.id == way.window));
        let mut has_changed = ways.len() != count;
        for (client, frame) in survey.clients.iter().filter_map(|it| Some((it, frame(it.id)?))) {
            let holding = Monitor::holding(&survey.monitors, client.frame);
            let Some(monitor) = survey.monitors.get(holding.unwrap_or(0)) else { break };
            let way = match ways.iter().position(|way| way.window == client.id) {
                Some(known) => &mut ways[known],
                None => {
                    has_changed = true;
                    ways.push_mut(WayBack::of(client, monitor))
                }
            };
            if client.whereabouts == Whereabouts::Shown && !survey.is_busy {
                has_changed |=
                    std::mem::replace(&mut way.monitor, monitor.id.clone()) != monitor.id;
                way.frame = Some(frame);
            }
        }
        drop(ways);
        if has_changed {
            self.save();
        }
    }

    pub fn may_park(&self, window: WindowId) -> bool {
        self.recorded.borrow().contains(&window)
    }

    /// Why no more windows can be parked.
    pub fn failure(&self) -> Option<String> {
        self.failure.borrow().clone()
    }

    pub fn write(&self, mut writes: Vec<Write>) {
        writes.retain(|write| !matches!(write, Write::Park(window) if !self.may_park(*window)));
        if self.has_begun.get() && !writes.is_empty() {
            self.arranging().write(&writes);
        }
    }

    fn arranging(&self) -> &dyn Arranging {
        self.host.desktop.display.arranging.as_ref()
    }

    fn hear(&self, event: &Event) {
        match (event, self.surveyed.get().and_then(|at| TITLE_PACE.checked_sub(at.elapsed()))) {
            (Event::DeskChanged(Change::Title), Some(left)) => self.remind_in(left),
            (Event::DeskChanged(_), _) => self.changed.notify(),
            _ => {}
        }
    }

    /// One write at a time: changes that come meanwhile share the next.
    fn save(&self) {
        if self.is_saving.replace(true) {
            return self.is_unsaved.set(true);
        }
        let (ways, file) =
            (self.ways.borrow(), record::file_of(&self.host.paths, self.arranging()));
        let windows: HashSet<_> = ways.iter().map(|way| way.window).collect();
        let (me, saved) =
            (self.me.clone(), self.host.storage.in_order(record::saving(file.clone(), &ways)));
        self.host.perform(async move {
            let (saved, Some(me)) = (saved.await?, me.upgrade()) else { return Ok(()) };
            let failure = saved.err().map(|error| {
                format!(
                    "Cannot save {}: {}. Until it can be, new windows stay in view",
                    file.display(),
                    error.kind()
                )
            });
            if failure.is_none() {
                me.recorded.replace(windows);
            }
            let is_news = me.failure.replace(failure.clone()) != failure;
            me.is_saving.set(false);
            if me.is_unsaved.take() && me.has_begun.get() {
                me.save();
            }
            me.changed.notify();
            failure.filter(|_| is_news).map_or(Ok(()), |failure| Err(Error::failed(failure)))
        });
    }

    fn end(&self) {
        if self.has_begun.take() {
            self.host.storage.flush();
            let file = record::file_of(&self.host.paths, self.arranging());
            record::give_back(self.arranging(), &self.ways.take(), &file);
        }
    }
}
