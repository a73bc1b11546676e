//! The one way to place and park other programs' windows, so that none is ever lost.

mod keeping;
mod record;
mod tiler;

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
    time::{Duration, Instant},
};

use deskhand_core::{Error, Host, Registration, Result, Service, Signal, tasks::Task};
use deskhand_desktop::{Arranging, Change, Event, Purpose, Survey, WindowId, Write};

pub use self::{
    record::{has_parking_record, recover_windows},
    tiler::{RoomOrder, Tiler},
};

/// Titles are read no more often than this.
const TITLE_PACE: Duration = Duration::from_millis(100);

pub struct Placement {
    host: Host,
    me: Weak<Self>,
    holds: RefCell<Vec<Purpose>>,
    /// The greatest of them, once that has begun.
    purpose: Cell<Option<Purpose>>,
    tiler: RefCell<Option<Weak<dyn Tiler>>>,
    keeping: RefCell<keeping::Keeping>,
    surveyed: Cell<Option<Instant>>,
    /// What a survey for [`until`](Self::until) has told, and is meant for whoever has parked it.
    summoned: Cell<Option<WindowId>>,
    requests: Cell<u64>,
    reminder: RefCell<Option<(Instant, Task)>>,
    /// A survey may have a new answer, or another window can now be parked.
    pub changed: Signal,
    /// A tiler is about to take over, or has let go.
    pub changing_hands: Signal,
    _subscriptions: [Registration; 2],
}

impl Service for Placement {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new_cyclic(|me: &Weak<Self>| {
            let weak = me.clone();
            let hear = move |event: &Event| weak.upgrade().iter().for_each(|it| it.hear(event));
            let end = |it: &Self| {
                it.holds.take();
                it.end();
            };
            Self {
                host: host.clone(),
                me: me.clone(),
                holds: RefCell::default(),
                purpose: Cell::default(),
                tiler: RefCell::default(),
                keeping: RefCell::default(),
                surveyed: Cell::default(),
                summoned: Cell::default(),
                requests: Cell::default(),
                reminder: RefCell::default(),
                changed: Signal::default(),
                changing_hands: Signal::default(),
                _subscriptions: [host.ending.call(me, end), host.desktop_events.subscribe(hear)],
            }
        })
    }
}

impl Placement {
    /// Windows can be surveyed and written for as long as the result is kept. All are given back when
    /// the last hold that could park them ends.
    pub fn hold(self: &Rc<Self>, purpose: Purpose) -> Result<Registration> {
        let changes_hands = move |me: &Self| {
            if purpose == Purpose::Tiling && !me.holds.borrow().contains(&purpose) {
                me.changing_hands.notify();
            }
        };
        changes_hands(self);
        self.holds.borrow_mut().push(purpose);
        let me = self.clone();
        let hold = Registration::on_drop(move || {
            let own = me.holds.borrow().iter().position(|it| *it == purpose);
            own.map(|at| me.holds.borrow_mut().remove(at));
            let _told_to_the_next_holder = me.follow_holds();
            changes_hands(&me);
        });
        self.follow_holds().map(|()| hold)
    }

    /// A hold under which the tiler owns every frame.
    pub fn hand_to(self: &Rc<Self>, tiler: Weak<impl Tiler + 'static>) -> Result<Registration> {
        let hold = self.hold(Purpose::Tiling)?;
        self.tiler.replace(Some(tiler));
        Ok(hold)
    }

    pub fn tiler(&self) -> Option<Rc<dyn Tiler>> {
        self.tiler.borrow().as_ref()?.upgrade()
    }

    /// For whoever parks. `None` while the screen is locked or every monitor is off, when nothing must
    /// be written.
    pub fn survey(&self) -> Option<Survey> {
        self.reminder.take();
        let mut survey = self.look().ok()?;
        survey.summoned = self.summoned.take();
        self.surveyed.set(Some(Instant::now()));
        let refresh = self
            .tiler()
            .filter(|_| !self.arranging().reports_moves())
            .map(|it| it.refresh_interval());
        survey.again_in.or(refresh).into_iter().for_each(|pause| self.remind_in(pause));
        Some(survey)
    }

    /// The first survey that shows every write and `is_reached`, or else the one at the limit.
    pub async fn until(
        &self,
        limit: Duration,
        is_reached: impl Fn(&Survey) -> bool,
    ) -> Result<Survey> {
        let (deadline, (news, _listening)) = (Instant::now() + limit, self.news());
        loop {
            let (survey, left) = (self.look()?, deadline.saturating_duration_since(Instant::now()));
            if left.is_zero() || !survey.is_busy && is_reached(&survey) {
                return Ok(survey);
            }
            self.host
                .tasks
                .within(survey.again_in.map_or(left, |it| it.min(left)), news.recv())
                .await;
        }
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

    /// For the owner of the frames. Others [`request`](Self::request).
    pub fn write(&self, mut writes: Vec<Write>) {
        writes.retain(|write| !matches!(write, Write::Park(window) if !self.may_park(*window)));
        if self.purpose.get().is_some() && !writes.is_empty() {
            self.arranging().write(&writes);
        }
    }

    /// Writes through the tiler if there is one, so that it does not undo them.
    pub fn request(&self, writes: Vec<Write>) {
        self.requests.update(|count| count + 1);
        self.write(match self.tiler() {
            Some(tiler) => tiler.absorb(writes),
            None => writes,
        });
    }

    /// How many there have been, which tells whether somebody else has moved windows meanwhile.
    pub fn requests(&self) -> u64 {
        self.requests.get()
    }

    fn arranging(&self) -> &dyn Arranging {
        self.host.desktop.display.arranging.as_ref()
    }

    fn look(&self) -> Result<Survey> {
        let mut survey =
            self.purpose.get().map(|_| self.arranging().survey()).transpose()?.unwrap_or_default();
        self.summoned.update(|earlier| survey.summoned.take().or(earlier));
        match survey.looks_locked || survey.monitors.is_empty() {
            true => Err(Error::failed("The screen is locked or off. Try again when it is back")),
            false => Ok(survey),
        }
    }

    fn news(&self) -> (async_channel::Receiver<()>, Registration) {
        let (tell, news) = async_channel::bounded(1);
        (news, self.changed.subscribe(move || _ = tell.try_send(())))
    }

    fn hear(&self, event: &Event) {
        match (event, self.surveyed.get().and_then(|at| TITLE_PACE.checked_sub(at.elapsed()))) {
            (Event::DeskChanged(Change::Title), Some(left)) => self.remind_in(left),
            (Event::DeskChanged(_), _) => self.changed.notify(),
            _ => {}
        }
    }

    fn follow_holds(&self) -> Result<()> {
        let either = |one: Purpose, other: Purpose| {
            if one == other { one } else { one.max(other).max(Purpose::Moving) }
        };
        let wanted = self.holds.borrow().iter().copied().reduce(either);
        if wanted != self.purpose.get() {
            self.end();
            if wanted > Some(Purpose::Moving) {
                recover_windows(&self.host.paths, self.arranging());
            }
            wanted.map(|purpose| self.arranging().begin(purpose)).transpose()?;
            self.purpose.set(wanted);
            // The file tells the watchdog that there is something to undo.
            if wanted == Some(Purpose::Tiling) {
                self.save();
            }
        }
        Ok(())
    }

    fn end(&self) {
        self.reminder.take();
        self.summoned.take();
        match self.purpose.take() {
            None => {}
            Some(Purpose::MovingOne(_) | Purpose::Moving) => self.arranging().end(&[]),
            Some(_) => self.give_back(),
        }
    }
}
