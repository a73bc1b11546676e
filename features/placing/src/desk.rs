//! The displays and windows, for the length of one command.

use std::{cell::RefCell, collections::HashMap, ops::Deref, rc::Rc, time::Duration};

use deskhand_core::{Host, Registration, Result, Service};
use deskhand_desktop::{
    Client, Monitor, Purpose, Rect, Size, Survey, Whereabouts, WindowId, WindowKind, WindowState,
    Write,
};
use deskhand_frames::{Aim, Stage};
use deskhand_services::Placement;
use deskhand_spatial_engine::{Rules, Verdict};

use crate::WindowSettings;

/// For one round of writes. A command makes two, and must not take over a second.
const PATIENCE: Duration = Duration::from_millis(450);

const OPENING: Duration = Duration::from_millis(200);

/// What a screen keeps of a desk.
#[derive(Clone)]
pub struct Sight {
    pub survey: Survey,
    /// By x and then y, as they were at the start. A position here is called a display.
    pub monitors: Vec<Monitor>,
    pub stages: Vec<Stage>,
    /// The display that the palette opens on.
    pub here: usize,
    /// If not, a window may answer a size late, and unannounced.
    pub reports_moves: bool,
    has_tiler: bool,
}

pub struct Desk {
    pub sight: Sight,
    pub placement: Rc<Placement>,
    refusals: Rc<Refusals>,
    _hold: Registration,
}

/// What each window has refused to go below. sway has no size hints, and tells of a refusal only if the
/// window's size changes by it, so a second one would go unseen.
#[derive(Default)]
pub struct Refusals(RefCell<HashMap<WindowId, Size>>);

impl Service for Refusals {
    fn start(_: &Host) -> Rc<Self> {
        Rc::default()
    }
}

impl Refusals {
    /// One that is smaller now has changed its mind.
    fn apply(&self, survey: &mut Survey) {
        self.0.borrow_mut().retain(|window, least| {
            let client = survey
                .clients
                .iter_mut()
                .find(|it| it.id == *window && it.frame.size().min(*least) == *least);
            client.map(|it| Rc::make_mut(it).least_size = it.least_size.max(*least)).is_some()
        });
    }
}

/// Its size along each axis on which it is larger than was asked, and else 0.
pub fn refused(is: Size, asked: Size) -> Size {
    let beyond =
        |length: u32, asked: u32| if length > asked.saturating_add(1) { length } else { 0 };
    Size { width: beyond(is.width, asked.width), height: beyond(is.height, asked.height) }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Order {
    pub window: WindowId,
    pub display: usize,
    pub aim: Aim,
}

/// A window of its own, as a layout or a room has them.
pub fn is_main(client: &Client) -> bool {
    let is_top_level =
        client.kind == WindowKind::Normal && client.owner.is_none() && !client.app_id.is_empty();
    is_top_level
        && (may_park(client)
            || client.is_sticky && may_park(&Client { is_sticky: false, ..client.clone() }))
}

/// Not a panel, a window on all workspaces or one that asks for a password.
pub fn may_park(client: &Client) -> bool {
    matches!(Rules::default().verdict(client), Verdict::Tile | Verdict::Float)
}

/// Puts these over all others, the last in front and with the focus. Only that one is focused, since an
/// app may take the focus well after it was offered.
pub fn raising(windows: &[WindowId]) -> Vec<Write> {
    match windows {
        [] => Vec::new(),
        [only] => vec![Write::Focus(*only)],
        [behind @ .., front] => [Write::Focus(*front)]
            .into_iter()
            .chain(behind.iter().copied().map(Write::Raise))
            .chain([Write::Focus(*front)])
            .collect(),
    }
}

impl Sight {
    pub fn client(&self, window: WindowId) -> Option<Rc<Client>> {
        self.survey.clients.iter().find(|it| it.id == window).cloned()
    }

    pub fn primary(&self) -> usize {
        self.monitors.iter().position(|it| it.is_primary).unwrap_or(0)
    }

    pub fn display_of(&self, frame: Rect) -> usize {
        Monitor::holding(&self.monitors, frame).unwrap_or(self.primary())
    }

    /// Away from the workspace that a room or the tiler is on, all that the user sees is "elsewhere".
    pub fn is_in_view(&self, client: &Client) -> bool {
        match client.whereabouts {
            Whereabouts::Shown => {
                client.is_sticky || !self.monitors[self.display_of(client.frame)].is_away
            }
            Whereabouts::Elsewhere => client
                .manner
                .workspace
                .as_ref()
                .is_some_and(|it| self.survey.workspaces_in_view.contains(it)),
            Whereabouts::Parked | Whereabouts::Minimized => false,
        }
    }

    /// Those that a layout or a room may take. A tiler leaves other workspaces alone.
    pub fn candidates(&self, survey: &Survey) -> Vec<Rc<Client>> {
        let is_in_reach = |it: &Client| {
            !self.has_tiler || it.whereabouts != Whereabouts::Elsewhere || self.is_in_view(it)
        };
        survey.clients.iter().filter(|it| is_main(it) && is_in_reach(it)).cloned().collect()
    }

    pub fn show(&self, window: WindowId, display: usize, frame: Option<Rect>) -> Write {
        Write::Show { window, monitor: self.monitors[display].id.clone(), frame, is_tile: false }
    }

    /// The frame that an order comes to, for a window that takes any size unless it has said otherwise.
    pub fn frame_for(&self, Order { window, aim, .. }: Order) -> Rect {
        match self.client(window) {
            Some(it) if it.is_fixed_size && !it.is_fullscreen => aim.for_size(it.frame.size()),
            Some(it) => aim.for_size(aim.frame.size().max(it.least_size)),
            None => aim.frame,
        }
    }

    pub fn writes(&self, orders: &[Order]) -> Vec<Write> {
        let each = orders.iter().flat_map(|order| {
            let is_fullscreen = self.client(order.window).is_some_and(|it| it.is_fullscreen);
            let first = is_fullscreen.then_some(Write::SetState(
                order.window,
                WindowState::Fullscreen,
                false,
            ));
            first.into_iter().chain([self.show(
                order.window,
                order.display,
                Some(self.frame_for(*order)),
            )])
        });
        each.collect()
    }
}

impl Deref for Desk {
    type Target = Sight;

    fn deref(&self) -> &Sight {
        &self.sight
    }
}

impl Desk {
    pub async fn open(host: &Host) -> Result<Self> {
        Self::open_for(host, Purpose::Moving).await
    }

    pub async fn open_for(host: &Host, purpose: Purpose) -> Result<Self> {
        let placement = host.service::<Placement>();
        let _hold = placement.hold(purpose)?;
        let (mut survey, tiler) = (placement.until(PATIENCE, |_| true).await?, placement.tiler());
        let refusals = host.service::<Refusals>();
        refusals.apply(&mut survey);
        let (mut monitors, gap) =
            (survey.monitors.clone(), host.config.get::<WindowSettings>().gap);
        monitors.sort_by_key(|it| (it.frame.x, it.frame.y));
        let stages = monitors.iter().map(|monitor| {
            let of_tiler = tiler.as_ref().and_then(|it| it.area_of(&monitor.id));
            let (area, gap) =
                of_tiler.map_or((monitor.work_area, gap), |(area, gap)| (area, gap.into()));
            Stage::new(area, gap, monitor.scale.into())
        });
        let mut sight = Sight {
            stages: stages.collect(),
            monitors,
            survey,
            here: 0,
            reports_moves: host.desktop.display.arranging.reports_moves(),
            has_tiler: tiler.is_some(),
        };
        let pointer =
            (sight.monitors.len() > 1).then(|| host.desktop.display.arranging.pointer()).flatten();
        let is_here = |it: &Monitor| {
            pointer.map_or(sight.survey.focused_monitor.as_ref() == Some(&it.id), |at| {
                it.frame.holds(at)
            })
        };
        sight.here = sight.monitors.iter().position(is_here).unwrap_or(sight.primary());
        Ok(Self { sight, placement, refusals, _hold })
    }

    pub async fn until(
        &mut self,
        limit: Duration,
        is_reached: impl Fn(&Sight, &Survey) -> bool,
    ) -> Result<()> {
        self.sight.survey =
            self.placement.until(limit, |survey| is_reached(&self.sight, survey)).await?;
        self.refusals.apply(&mut self.sight.survey);
        Ok(())
    }

    /// Ends when the survey shows what has come of them.
    pub async fn request(&mut self, writes: Vec<Write>) -> Result<()> {
        let focus = writes
            .iter()
            .rev()
            .find_map(|it| if let Write::Focus(window) = it { Some(*window) } else { None });
        self.placement.request(writes);
        self.refresh().await?;
        // xfwm4 gives the focus to a window that it restores, and still believes that the earlier one has it.
        if let Some(window) = focus.filter(|it| self.survey.focused != Some(*it)) {
            self.placement.request(vec![Write::Focus(window)]);
            self.refresh().await?;
        }
        Ok(())
    }

    pub async fn refresh(&mut self) -> Result<()> {
        self.until(PATIENCE, |_, _| true).await
    }

    /// `then` goes out with the frames. Says whether a window had to be aligned.
    pub async fn place(
        &mut self,
        orders: &[Order],
        then: impl IntoIterator<Item = Write>,
    ) -> Result<bool> {
        self.request(self.writes(orders).into_iter().chain(then).collect()).await?;
        self.align(orders).await
    }

    /// For windows that have just opened, and been placed. On sway one may yet answer the size that it
    /// opened at, which then replaces ours.
    pub async fn insist(&mut self, orders: &[Order]) -> Result<()> {
        let differs = |survey: &Survey, order: &Order| {
            survey
                .clients
                .iter()
                .any(|it| it.id == order.window && it.frame.size() != order.aim.frame.size())
        };
        if !self.reports_moves && !self.has_tiler && !orders.is_empty() {
            self.until(OPENING, |_, survey| orders.iter().all(|it| differs(survey, it))).await?;
            self.request(self.writes(&Vec::from_iter(
                orders.iter().copied().filter(|it| differs(&self.survey, it)),
            )))
            .await?;
        }
        Ok(())
    }

    /// Moves each window that has taken another size to the outer edges of its aim.
    pub async fn align(&mut self, orders: &[Order]) -> Result<bool> {
        let corrections = Vec::from_iter(orders.iter().filter_map(|order| {
            let client = self
                .client(order.window)
                .filter(|it| self.is_in_view(it) && it.pose().is_plain())?;
            let least = refused(client.frame.size(), order.aim.frame.size());
            if !self.reports_moves && least != Size::default() {
                self.refusals.0.borrow_mut().insert(client.id, least.max(client.least_size));
            }
            let aligned = order.aim.for_size(client.frame.size());
            (aligned != client.frame).then(|| self.show(order.window, order.display, Some(aligned)))
        }));
        let is_needed = !corrections.is_empty();
        if is_needed {
            self.request(corrections).await?;
        }
        Ok(is_needed)
    }
}
