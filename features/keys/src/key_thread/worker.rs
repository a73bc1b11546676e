//! The key thread's loop.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use atomic_waker::AtomicWaker;
use deskhand_desktop::{Hold, KeyPort, Motion, Output, PortEvent, Presence, TextRoute, Wishes};
use deskhand_key_engine::{Engine, Mode, News, Occasion, Request, Sink};

use super::{Order, Report, State};

/// A port that is lost this soon after it was opened is tried again only after as long.
const SHORTEST_LIFE: Duration = Duration::from_secs(1);

struct Outlet {
    port: Box<dyn KeyPort>,
    outbox: mpsc::Sender<Report>,
    reader: Arc<AtomicWaker>,
    is_tracing: bool,
}

impl Outlet {
    fn report(&self, report: Report) {
        let _nobody_listens = self.outbox.send(report);
        self.reader.wake();
    }
}

impl Sink for Outlet {
    fn send(&mut self, output: Output) {
        self.port.send(output);
        if self.is_tracing {
            self.report(Report::Sent(output));
        }
    }

    fn has_room(&self) -> bool {
        self.port.has_room()
    }

    fn start_text(&mut self, text: &Arc<str>, is_in_layout: bool) -> TextRoute {
        self.port.start_text(text, is_in_layout)
    }

    fn request(&mut self, request: Arc<Request>, ticket: u32) {
        self.report(Report::Request(request, ticket));
    }

    fn tell(&mut self, news: News) {
        // The palette may open next, and would get the last of those keys.
        if matches!(news, News::Turn(_, Occasion::Inserted(_))) {
            self.port.catch_up();
        }
        self.report(Report::News(news));
    }
}

enum Port {
    Closed,
    Open {
        since: Instant,
    },
    Lost {
        until: Instant,
    },
    /// Until there is a reason to try again.
    Failed(String),
}

pub struct Worker {
    engine: Engine,
    outlet: Outlet,
    port: Port,
    wishes: Option<Wishes>,
    presence: Presence,
    wants_trace: bool,
    told: Option<State>,
    origin: Instant,
}

impl Worker {
    pub fn new(
        port: Box<dyn KeyPort>,
        outbox: mpsc::Sender<Report>,
        reader: Arc<AtomicWaker>,
    ) -> Self {
        Self {
            engine: Engine::new(Arc::default()),
            outlet: Outlet { port, outbox, reader, is_tracing: false },
            port: Port::Closed,
            wishes: None,
            presence: Presence::Away,
            wants_trace: false,
            told: None,
            origin: Instant::now(),
        }
    }

    /// A panic in the port costs the keyboards for a moment, and no more.
    pub fn run(mut self, orders: &mpsc::Receiver<Order>) {
        while catch_unwind(AssertUnwindSafe(|| self.serve(orders))).is_err() {
            self.engine = self.engine.afresh();
            self.closed(Port::Lost { until: Instant::now() + SHORTEST_LIFE });
            self.outlet.report(Report::Fault);
        }
    }

    fn serve(&mut self, orders: &mpsc::Receiver<Order>) {
        let mut events = Vec::with_capacity(256);
        loop {
            // A lock or a new focus applies to the keys that came with it.
            loop {
                match orders.try_recv() {
                    Ok(order) => self.guarded(None, |worker| worker.obey(order)),
                    Err(mpsc::TryRecvError::Empty) => break,
                    Err(mpsc::TryRecvError::Disconnected) => return self.outlet.port.close(),
                }
            }
            for event in events.drain(..) {
                self.guarded(Some(&event), |worker| worker.handle(&event));
            }
            self.guarded(None, Self::play);
            self.settle_port();
            if let Err(error) = self.outlet.port.wait(self.timeout(), &mut events) {
                events.clear();
                let until = match self.port {
                    Port::Open { since } => since + SHORTEST_LIFE,
                    _ => Instant::now() + SHORTEST_LIFE,
                };
                self.closed(Port::Lost { until });
                self.outlet.report(Report::Lost(error.to_string()));
            }
        }
    }

    /// After a panic, all that was held is released and the event goes on as it came.
    fn guarded(&mut self, event: Option<&PortEvent>, work: impl FnOnce(&mut Self)) {
        if catch_unwind(AssertUnwindSafe(|| work(self))).is_ok() {
            return;
        }
        self.outlet.port.release_all();
        self.engine = self.engine.afresh();
        if let Some(&PortEvent::Key(device, code, Motion::Press)) = event {
            self.engine.press_untouched(device, code);
        }
        self.outlet.report(Report::Fault);
    }

    fn play(&mut self) {
        self.outlet.is_tracing = self.wants_trace && self.engine.mode() == Mode::Active;
        self.engine.run(self.origin.elapsed(), &mut self.outlet);
        if self.outlet.is_tracing && self.engine.has_played_all() {
            self.outlet.report(Report::Played);
        }
    }

    fn handle(&mut self, event: &PortEvent) {
        match event {
            &PortEvent::Key(device, code, motion) => {
                self.engine.key(self.origin.elapsed(), device, code, motion);
            }
            PortEvent::PointerUsed => self.engine.pointer_used(self.origin.elapsed()),
            PortEvent::Devices(devices) => {
                let grabbed = devices.iter().filter(|(_, hold)| *hold == Hold::Grabbed);
                self.engine.set_devices(grabbed.map(|(device, _)| device.clone()).collect());
                self.outlet.report(Report::Devices(devices.clone()));
            }
            PortEvent::Stalled => {
                self.engine.abort_batches();
                let reason = "The app has stopped taking keys, so the rest was not typed";
                self.outlet.report(Report::Refused(reason.into()));
            }
            PortEvent::Refused(reason) => self.outlet.report(Report::Refused(reason.clone())),
        }
        self.play();
    }

    fn obey(&mut self, order: Order) {
        match order {
            Order::Configure(rules, wishes) => {
                self.engine.set_rules(rules);
                self.obey(Order::Wishes(wishes));
            }
            Order::Edit(rules, wishes) => {
                self.engine.edit_rules(rules);
                self.obey(Order::Wishes(wishes));
            }
            Order::Replay(steps) => self.engine.replay(&steps),
            Order::SendLate(stroke) => self.engine.send_late(stroke),
            Order::Wishes(wishes) => {
                self.wishes = Some(wishes);
                self.try_again();
            }
            Order::Situation(situation) => self.engine.set_situation(situation),
            Order::Layout(layout) => self.engine.set_layout(layout),
            Order::Presence(presence) if presence == self.presence => {}
            Order::Presence(presence) => {
                self.presence = presence;
                if self.engine.mode() != Mode::Paused {
                    self.follow_presence();
                }
                if matches!(self.port, Port::Failed(_)) {
                    self.try_again();
                }
            }
            Order::Trace(on) => {
                self.wants_trace = on;
                self.engine.set_tracing(on);
            }
            Order::Control(control) => self.engine.control(control),
            Order::PaletteOpened => self.engine.note_palette_opened(),
            Order::UnrecordPalette => self.engine.unrecord_palette(),
            Order::Resume => {
                self.follow_presence();
                self.try_again();
            }
            Order::Answer(ticket) => self.engine.answer(ticket),
            Order::Insert { steps, turn, number } => self.engine.insert(&steps, turn, number),
            Order::Keywords(keywords) => self.engine.set_keywords(keywords),
            Order::CatchUp(ticket) => {
                self.play();
                self.settle_port();
                self.outlet.report(Report::CaughtUp(ticket));
            }
        }
    }

    fn follow_presence(&mut self) {
        let is_here = self.presence == Presence::Here;
        self.engine.set_mode(if is_here { Mode::Active } else { Mode::Locked });
    }

    fn try_again(&mut self) {
        match self.port {
            Port::Open { .. } => self.open(),
            _ => self.port = Port::Closed,
        }
    }

    fn open(&mut self) {
        let Some(wishes) = self.wishes.clone() else { return };
        match self.outlet.port.open(wishes) {
            Ok(()) => self.port = Port::Open { since: Instant::now() },
            Err(error) => self.closed(Port::Failed(error.to_string())),
        }
    }

    fn closed(&mut self, port: Port) {
        self.outlet.port.close();
        self.engine.forget_keys();
        self.port = port;
        self.handle(&PortEvent::Devices(Vec::new()));
    }

    fn settle_port(&mut self) {
        let (is_paused, is_away) =
            (self.engine.mode() == Mode::Paused, self.presence == Presence::Away);
        match self.port {
            // The keys of the escape chord would repeat in some window if it let go under them.
            Port::Open { .. } if is_away || is_paused && self.engine.is_still() => {
                self.closed(Port::Closed);
            }
            Port::Lost { .. } if is_away || is_paused => self.port = Port::Closed,
            Port::Lost { until } if until <= Instant::now() => self.open(),
            Port::Closed if !is_away && !is_paused => self.open(),
            _ => {}
        }
        let state = match &self.port {
            Port::Failed(reason) => State::Unavailable(reason.clone()),
            _ if is_away && !is_paused => State::Away,
            _ => State::Running(self.engine.mode()),
        };
        if self.told.as_ref() != Some(&state) {
            self.told = Some(state.clone());
            self.outlet.report(Report::State(state));
        }
    }

    fn timeout(&self) -> Option<Duration> {
        match self.port {
            Port::Lost { until } => Some(until.saturating_duration_since(Instant::now())),
            _ => self.engine.deadline().map(|due| due.saturating_sub(self.origin.elapsed())),
        }
    }
}
