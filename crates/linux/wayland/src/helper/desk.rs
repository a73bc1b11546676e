//! Arranging through a helper.

use std::{
    collections::HashSet,
    rc::Rc,
    time::{Duration, Instant},
};

use deskhand_desktop::{
    Client, Manner, Monitor, Point, Purpose, Rect, Result, Size, Survey, Whereabouts, WindowId,
    WindowState, Write,
};

use super::{
    Helper,
    wire::{self, Condition, Order, Report, Screens},
};
use crate::outputs::Output;

/// A window has its new frame only once its app has drawn at that size. One that refuses says nothing.
const ANSWERING: Duration = Duration::from_millis(300);
/// After an answer with another frame, which may be to an earlier order.
const SECOND_ANSWER: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Desk {
    pub purpose: Purpose,
    /// The workspace on which windows are arranged.
    home: String,
    /// Those of the last survey.
    clients: Vec<Rc<Client>>,
    awaited: Vec<Awaited>,
    parked: HashSet<WindowId>,
    lifted: HashSet<WindowId>,
    pub(super) summoned: Option<WindowId>,
    was_held: bool,
}

struct Awaited {
    window: WindowId,
    /// `None` where the desktop chooses it.
    asked: Option<Rect>,
    /// As it last was.
    seen: Rect,
    deadline: Instant,
}

impl Desk {
    /// GNOME's helper brings them back when it loses us, which is no wish of the user's.
    pub(super) fn forget_parked(&mut self) {
        self.parked.clear();
    }

    fn describe(&self, window: &wire::Window) -> Client {
        let whereabouts = match &window.workspace {
            _ if window.parked && !window.minimized => Whereabouts::Parked,
            Some(own) if *own != self.home && !window.parked => Whereabouts::Elsewhere,
            _ if window.minimized => Whereabouts::Minimized,
            _ => Whereabouts::Shown,
        };
        // Recovery takes for home whatever workspace is in view by then.
        let workspace = match whereabouts {
            Whereabouts::Elsewhere => window.workspace.clone(),
            _ => window
                .workspace
                .as_ref()
                .filter(|_| self.purpose > Purpose::Moving)
                .map(|_| self.home.clone()),
        };
        Client {
            id: window.id,
            app_id: window.app.clone(),
            instance: window.instance(),
            title: window.title.clone(),
            process: window.process(),
            kind: window.kind,
            owner: window.owner,
            is_attached: window.owner.is_some(),
            is_modal: window.modal,
            is_fixed_size: window.fixed,
            is_sticky: window.workspace.is_none(),
            is_unlisted: window.unlisted,
            is_urgent: window.urgent,
            is_fullscreen: window.fullscreen,
            is_maximized: window.maximized.contains(&true),
            is_half_maximized: window.maximized[0] != window.maximized[1],
            is_tiled: false,
            least_size: Size { width: window.least[0] as u32, height: window.least[1] as u32 },
            frame: window.frame,
            whereabouts,
            manner: Manner { workspace, ..Manner::default() },
        }
    }

    /// Gives the time until the last of them is given up on.
    fn follow_answers(&mut self, report: &Report) -> Option<Duration> {
        let now = Instant::now();
        self.awaited.retain_mut(|awaited| {
            let Some(frame) = report.window(awaited.window).map(|it| it.frame) else {
                return false;
            };
            if std::mem::replace(&mut awaited.seen, frame).size() != frame.size() {
                awaited.deadline = awaited.deadline.min(now + SECOND_ANSWER);
            }
            awaited.asked != Some(frame) && awaited.deadline > now
        });
        self.awaited.iter().map(|it| it.deadline - now).max()
    }

    fn expect(&mut self, window: &wire::Window, asked: Option<Rect>) {
        self.awaited.retain(|it| it.window != window.id);
        self.awaited.push(Awaited {
            window: window.id,
            asked,
            seen: window.frame,
            deadline: Instant::now() + ANSWERING,
        });
    }

    fn orders(&mut self, write: &Write, report: &Report) -> Option<Vec<Order>> {
        let set = |window, state, on| Order::Set { window, state, on };
        Some(match *write {
            Write::Show { window, frame, is_tile, .. } => {
                let (known, mut orders) = (report.window(window)?, Vec::new());
                orders.extend(
                    (is_tile && self.lifted.remove(&window))
                        .then(|| set(window, Condition::Above, false)),
                );
                let is_there = |frame: &Rect| {
                    *frame == known.frame
                        && known.maximized == [false; 2]
                        && self.awaited.iter().all(|it| it.window != window)
                };
                // It is placed before it comes into view.
                if let Some(frame) = frame.filter(|it| !is_there(it)) {
                    let stays_fullscreen =
                        known.fullscreen && self.awaited.iter().all(|it| it.window != window);
                    orders.extend(
                        stays_fullscreen.then(|| set(window, Condition::Fullscreen, false)),
                    );
                    orders.push(Order::Place { window, frame });
                    orders
                        .extend(stays_fullscreen.then(|| set(window, Condition::Fullscreen, true)));
                    self.expect(known, Some(frame));
                }
                let is_parked = self.parked.remove(&window) || known.parked;
                let is_fetched = report.workspace == self.home
                    && known.workspace.as_ref().is_some_and(|it| *it != self.home);
                orders.extend(
                    (is_parked || is_fetched)
                        .then(|| Order::Send { window, workspace: self.home.clone() }),
                );
                orders.extend(is_parked.then(|| set(window, Condition::Parked, false)));
                orders.extend(known.minimized.then(|| set(window, Condition::Minimized, false)));
                orders
            }
            Write::SetState(window, state, is_on) => {
                let state = match state {
                    WindowState::Tiled => return None,
                    WindowState::Minimized => {
                        return Some(vec![set(window, Condition::Minimized, true)]);
                    }
                    WindowState::Maximized => Condition::Maximized,
                    WindowState::Fullscreen => Condition::Fullscreen,
                };
                self.expect(report.window(window)?, None);
                vec![set(window, state, is_on)]
            }
            Write::Park(window) => {
                self.parked.insert(window);
                vec![set(window, Condition::Parked, true)]
            }
            Write::Lift(window) => Vec::from_iter(
                self.lifted.insert(window).then(|| set(window, Condition::Above, true)),
            ),
            Write::Focus(window) => vec![Order::Focus { window: Some(window) }],
            Write::FocusMonitor(_) => vec![Order::Focus { window: None }],
            Write::Raise(window) => vec![Order::Raise { window }],
            Write::Detach(_) | Write::WarpPointer(_) => return None,
        })
    }
}

impl Helper {
    pub fn begin(&mut self, purpose: Purpose) -> Result<()> {
        if purpose > Purpose::Moving {
            self.order(&[Order::Lot { on: true }]);
        }
        let report = self.report()?;
        let is_on_lot = !report.workspaces.contains(&report.workspace);
        let home =
            report.workspaces.first().filter(|_| is_on_lot).unwrap_or(&report.workspace).clone();
        self.desk = Some(Desk { purpose, home, ..Desk::default() });
        Ok(())
    }

    pub fn has_leftovers(&mut self) -> Result<bool> {
        Ok(self.report()?.windows.iter().any(|it| it.parked))
    }

    pub fn pointer(&mut self) -> Option<Point> {
        Some(self.ask::<Screens>(&[Order::Screens]).ok()?.pointer)
    }

    pub fn survey(&mut self, outputs: &[Output]) -> Result<Survey> {
        let mut report = self.report()?;
        let Some(desk) = &mut self.desk else { return Ok(Survey::default()) };
        if !report.workspaces.contains(&desk.home) && report.workspaces.contains(&report.workspace)
        {
            desk.home.clone_from(&report.workspace);
        }
        // KWin goes to the desktop of a window that is asked for, and the Shell restores it.
        if desk.purpose > Purpose::Moving && !report.workspaces.contains(&report.workspace) {
            desk.summoned = report.in_use().filter(|it| desk.parked.contains(it));
            let workspace = desk.home.clone();
            self.order(&[Order::Go { workspace }]);
            report = self.report()?;
        }
        let Some(desk) = &mut self.desk else { return Ok(Survey::default()) };
        let was_parked = |id: &WindowId| {
            desk.clients.iter().any(|it| it.id == *id && it.whereabouts == Whereabouts::Parked)
        };
        let has_returned =
            |id: &WindowId| was_parked(id) && report.window(*id).is_some_and(|it| !it.parked);
        let returned = desk.parked.iter().copied().find(has_returned);
        desk.parked.retain(|it| Some(*it) != returned && report.window(*it).is_some());

        let clients = report.windows.iter().filter(|it| !it.is_ours()).map(|window| {
            let client = desk.describe(window);
            desk.clients
                .iter()
                .find(|it| it.id == client.id && ***it == client)
                .cloned()
                .unwrap_or_else(|| client.into())
        });
        desk.clients = clients.collect();
        let monitors = report.screens.monitors.iter().enumerate().map(|(at, it)| {
            let output = outputs
                .iter()
                .find(|output| (output.frame.x, output.frame.y) == (it.frame.x, it.frame.y));
            let connector: Rc<str> = output
                .and_then(|it| it.connector.clone())
                .unwrap_or_else(|| (at + 1).to_string())
                .into();
            let is_away = report.workspace != desk.home;
            Monitor {
                id: connector.clone(),
                connector,
                frame: it.frame,
                work_area: it.area,
                scale: it.scale,
                is_primary: it.primary,
                is_away,
            }
        });
        let (monitors, again_in) = (monitors.collect(), desk.follow_answers(&report));
        Ok(Survey {
            monitors,
            clients: desk.clients.clone(),
            focused: report.in_use(),
            workspaces_in_view: vec![report.workspace.clone()],
            summoned: desk.summoned.take().or(returned),
            is_busy: again_in.is_some(),
            is_held: report.held,
            pointer: (std::mem::replace(&mut desk.was_held, report.held) || report.held)
                .then_some(report.screens.pointer),
            again_in,
            ..Survey::default()
        })
    }

    pub fn settle(&mut self) {
        while let (Ok(report), Some(desk)) = (self.report(), &mut self.desk)
            && desk.follow_answers(&report).is_some()
        {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn write(&mut self, writes: &[Write]) -> Result<()> {
        let (report, Some(desk)) = (self.report()?, &mut self.desk) else { return Ok(()) };
        let orders =
            Vec::from_iter(writes.iter().filter_map(|write| desk.orders(write, &report)).flatten());
        self.order(&orders);
        Ok(())
    }

    pub fn end(&mut self, manners: &[(WindowId, Manner)]) -> Result<()> {
        let Some(desk) = self.desk.take().filter(|it| it.purpose > Purpose::Moving) else {
            return Ok(());
        };
        let report = self.report()?;
        let mut orders = Vec::from_iter(desk.lifted.iter().map(|&window| Order::Set {
            window,
            state: Condition::Above,
            on: false,
        }));
        for &wire::Window { id: window, parked, workspace: ref now, .. } in &report.windows {
            // Under a tiler, one that is elsewhere now was sent there by the user.
            let is_at_home = parked || now.as_ref() == Some(&desk.home);
            let own = manners
                .iter()
                .find(|it| it.0 == window && is_at_home)
                .and_then(|it| it.1.workspace.as_ref());
            let own =
                own.filter(|it| report.workspaces.contains(it)).or(parked.then_some(&desk.home));
            orders.extend(
                own.filter(|it| Some(*it) != now.as_ref())
                    .map(|it| Order::Send { window, workspace: it.clone() }),
            );
            orders.extend(parked.then_some(Order::Set {
                window,
                state: Condition::Parked,
                on: false,
            }));
        }
        orders.push(Order::Lot { on: false });
        self.report = None;
        self.have_done(&orders)
    }
}
